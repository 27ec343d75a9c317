//! Beams: unbroken thin lines of light.
//!
//! A laser or a mirror is an `emitter`, which sends one `ribbon` of rays after another. A ribbon lasts for as
//! long as its rays are straight blends of its first and its last, so a steady beam costs next to nothing.
//! What is left of a ribbon is one or more of `strip`. A `search` finds the instant at which something
//! touches one. That cuts it in two, or pins an end, which the `contact` then eats away.

mod contact;
mod emitter;
mod ribbon;
mod search;
mod strip;
mod touch;

pub use ribbon::{RAY_GAMMA, Ray, Ribbon};
pub use strip::Strip;

use super::behaviour::Stimulus;
use super::{Devices, Laser};
use crate::body::{Bodies, BodyId, Collider};
use crate::common::{DeviceMessage, Fate, Window, effort, time_after};
use crate::physics::Physics;
use crate::prediction::Predictor;
use crate::{DVec2, Event};
use emitter::{Emitter, Source, launch_from};
use ribbon::Light;
use search::{Obstacles, Sweep};
use slotmap::SlotMap;
use std::collections::BTreeSet;
use std::sync::Arc;
use strip::{End, FRONT, TAIL};
use touch::Notice;

slotmap::new_key_type! {
    struct StripId;
    pub struct EmitterId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Due {
    Strip(StripId),
    Emitter(EmitterId),
}

#[derive(Clone, Debug)]
struct LiveStrip {
    strip: Strip,
    /// The world time at which it must next be looked at, and what it then touches.
    next: (f64, Option<Collider>),
}

#[derive(Clone, Debug, Default)]
pub struct Beams {
    strips: SlotMap<StripId, LiveStrip>,
    emitters: SlotMap<EmitterId, Emitter>,
    /// The rays that have ended, for as long as someone can see them.
    past: Vec<Strip>,
    /// By the bits of its world time, all that is due.
    agenda: BTreeSet<(u64, Due)>,
    /// The strips whose next events are yet to be searched for.
    stale: Vec<StripId>,
    /// Each body that a strip is pinned to, with that strip and its end.
    lit: BTreeSet<(BodyId, StripId, usize)>,
    /// Each body that emits, with its emitter.
    sources: BTreeSet<(BodyId, EmitterId)>,
    obstacles: Option<Arc<Obstacles>>,
    beams_begun: u64,
}

impl Beams {
    /// The strips that have rays in flight.
    pub fn live(&self) -> impl Iterator<Item = &Strip> {
        self.strips.values().map(|live| &live.strip)
    }

    /// The strips whose rays have all ended, the latest last.
    pub fn past(&self) -> &[Strip] {
        &self.past
    }

    /// Drops the rays whose starts and ends have `has_passed`.
    pub(super) fn forget(&mut self, c: f64, has_passed: impl Fn(Event) -> bool) {
        self.past.retain(|Strip { ribbon, ends }| {
            let (share, expiry) = (ends[TAIL].share, ribbon.expiry(ends[TAIL].share));
            let ended = ends[FRONT].pin.map_or(expiry, |pin| pin.span.1);
            ![ribbon.birth(share), ended].into_iter().all(|time| {
                has_passed(Event::new(time, ribbon.line_around(share, time, c).at(share)))
            })
        });
    }

    /// The bodies that a beam, or the sight of one, still depends on.
    pub(super) fn bodies_in_use(&self) -> impl Iterator<Item = BodyId> {
        self.past.iter().chain(self.live()).flat_map(|strip| {
            let touched = strip
                .ends
                .iter()
                .filter_map(|end| Some(end.pin?.feature))
                .chain(strip.ribbon.mirror);
            let bodies = touched.filter_map(|feature| {
                if let Collider::Body(id) = feature.0 { Some(id) } else { None }
            });
            bodies.chain([strip.ribbon.light.sender])
        })
    }

    /// Forgets which bodies stand still, and has every strip searched anew.
    pub(super) fn survey_anew(&mut self) {
        self.obstacles = None;
        self.stale.extend(self.strips.keys());
    }

    #[inline]
    pub(super) fn next_due(&self) -> f64 {
        self.agenda.first().map_or(f64::INFINITY, |first| f64::from_bits(first.0))
    }

    /// The frequency, in its own frame, of each beam that ends on a body.
    pub(super) fn frequencies_on(&self, bodies: &Bodies, id: BodyId) -> Vec<f64> {
        let lit = self
            .lit
            .range((id, StripId::from(slotmap::KeyData::from_ffi(0)), 0)..)
            .take_while(|lit| lit.0 == id);
        let arrivals = lit.filter_map(|&(_, strip, end)| {
            self.strips[strip].strip.arrival(bodies, end, bodies.now())
        });
        arrivals.map(|(surface, ray)| surface.received(&ray)).collect()
    }

    fn emitters_on(&self, id: BodyId) -> Vec<EmitterId> {
        let from = (id, EmitterId::from(slotmap::KeyData::from_ffi(0)));
        self.sources
            .range(from..)
            .take_while(|source| source.0 == id)
            .map(|source| source.1)
            .collect()
    }

    fn add_strip(&mut self, strip: Strip) -> StripId {
        *self.stale.push_mut(self.strips.insert(LiveStrip { strip, next: (f64::INFINITY, None) }))
    }

    fn add_emitter(
        &mut self,
        bodies: &Bodies,
        source: Source,
        light: Light,
        duration: f64,
    ) -> EmitterId {
        self.beams_begun += 1;
        let emitter = Emitter {
            source,
            light,
            beam: self.beams_begun,
            strip: None,
            next_ray: None,
            duration,
            due: bodies.now(),
        };
        let id = self.emitters.insert(emitter);
        self.sources.extend(self.emitters[id].body().map(|body| (body, id)));
        self.agenda.insert((bodies.now().to_bits(), Due::Emitter(id)));
        id
    }

    /// Ends the ribbon that an emitter is sending, after this `overlap` more of its length.
    fn cut(&mut self, bodies: &Bodies, id: EmitterId, overlap: f64) {
        let (emitter, now) = (&mut self.emitters[id], bodies.now());
        self.agenda.remove(&(emitter.due.to_bits(), Due::Emitter(id)));
        emitter.next_ray = None;
        if let Some((id, LiveStrip { strip, .. })) =
            emitter.strip.take().and_then(|id| Some((id, self.strips.get_mut(id)?)))
        {
            emitter.duration = emitter
                .duration
                .min((4.0 * (now - strip.ribbon.birth(0.0))).max(emitter.light.range / bodies.c()));
            let last = strip.ribbon.share_born_at(now)
                + overlap / strip.ribbon.line(now, bodies.c()).slope.length();
            strip.ends[TAIL].share = strip.ends[TAIL].share.min(last);
            self.stale.push(id);
        }
    }

    fn remove_emitter(&mut self, bodies: &Bodies, id: EmitterId) {
        if self.emitters.contains_key(id) {
            self.cut(bodies, id, 0.0);
            if let Some(body) = self.emitters.remove(id).and_then(|emitter| emitter.body()) {
                self.sources.remove(&(body, id));
            }
        }
    }

    /// Has an emitter start its next ribbon.
    fn renew(&mut self, bodies: &Bodies, id: EmitterId) {
        let ribbon = self.emitters[id].next_ribbon(bodies).map(Arc::new);
        self.emitters[id].strip =
            ribbon.map(|ribbon| self.add_strip(Strip { ribbon, ends: [0.0, 1.0].map(End::free) }));
        self.agenda.insert((self.emitters[id].due.to_bits(), Due::Emitter(id)));
    }

    /// Switches the beam of the laser on `body`.
    pub(super) fn set_laser(&mut self, bodies: &Bodies, body: BodyId, laser: Option<&Laser>) {
        for id in self.emitters_on(body) {
            if matches!(self.emitters[id].source, Source::Laser { .. }) {
                self.remove_emitter(bodies, id);
            }
        }
        if let Some(laser) = laser {
            let source = Source::Laser {
                direction: laser.direction.normalize(),
                frequency: laser.frequency,
            };
            self.add_emitter(bodies, source, light_of(body, laser), laser.range / bodies.c());
        }
    }

    /// Sends a flash, which is a ribbon as short as any, along `direction` of the axes of `body`.
    pub(super) fn flash(&mut self, bodies: &Bodies, body: BodyId, direction: DVec2, laser: &Laser) {
        let (Some(direction), light, now) =
            (direction.try_normalize(), light_of(body, laser), bodies.now())
        else {
            return;
        };
        let mut frame = bodies.moment(body).frame;
        frame.origin.time = now;
        let first = launch_from(&frame, direction, laser.frequency, light.range / bodies.c());
        let duration = time_after(
            now,
            (light.tolerance() / bodies.c()).max(256.0 * f64::EPSILON * first.expires),
        ) - now;
        let last = ribbon::Launch {
            origin: Event::new(now + duration, first.origin.position),
            expires: first.expires + duration,
            ..first
        };
        self.beams_begun += 1;
        let rays = [first, last].map(|launch| Arc::new(Ray::new(bodies, launch, &light)));
        let ribbon = Ribbon {
            rays,
            light,
            mirror: None,
            muzzle: 0.01 * light.tolerance(),
            beam: self.beams_begun,
        };
        self.add_strip(Strip { ribbon: Arc::new(ribbon), ends: [0.0, 1.0].map(End::free) });
    }

    /// Searches anew for the events of the strips that are stale, or counted on a body that has `changed`.
    #[inline]
    pub(super) fn refresh(&mut self, bodies: &Bodies, predictor: &Predictor, changed: &[BodyId]) {
        if !self.strips.is_empty() || !self.emitters.is_empty() {
            self.follow_sources(bodies, changed);
            self.search(bodies, predictor, changed);
        }
    }

    fn follow_sources(&mut self, bodies: &Bodies, changed: &[BodyId]) {
        for &body in changed {
            for id in self.emitters_on(body) {
                let emitter = &self.emitters[id];
                let ribbon = emitter
                    .strip
                    .and_then(|strip| self.strips.get(strip))
                    .map(|live| &live.strip.ribbon);
                if bodies[body].ended().is_some() {
                    self.remove_emitter(bodies, id);
                } else if ribbon.is_some_and(|ribbon| !emitter.still_sends(bodies, ribbon)) {
                    // The overlap keeps a sensor lit from one ribbon to the next.
                    self.cut(bodies, id, 2.0 * emitter.light.tolerance());
                    self.renew(bodies, id);
                }
            }
        }
    }

    fn search(&mut self, bodies: &Bodies, predictor: &Predictor, changed: &[BodyId]) {
        let obstacles = self
            .obstacles
            .get_or_insert_with(|| Arc::new(Obstacles::new(bodies, predictor)))
            .clone();
        let mut shaped: Vec<_> =
            changed.iter().copied().filter(|&id| bodies[id].reach() > 0.0).collect();
        shaped.sort_unstable();
        let mut stale = std::mem::take(&mut self.stale);
        stale.sort_unstable();
        stale.dedup();
        let ids = if shaped.is_empty() { stale.clone() } else { self.strips.keys().collect() };
        for id in ids {
            let Some(LiveStrip { strip, next }) = self.strips.get_mut(id) else { continue };
            let known = strip.ends.iter().filter_map(|end| Some(end.pin?.feature.0)).chain(next.1);
            let is_stale = stale.binary_search(&id).is_ok()
                || known.into_iter().any(|collider| matches!(collider, Collider::Body(body) if shaped.binary_search(&body).is_ok()));
            bodies.effort().spend(effort::PAIR);
            let mut sweep = Sweep::new(
                bodies,
                predictor,
                strip,
                if is_stale { (f64::INFINITY, None) } else { *next },
            );
            if is_stale {
                sweep.try_own_changes();
                sweep.try_all(&obstacles);
            } else {
                shaped.iter().for_each(|&body| sweep.try_body(body));
            }
            let found = sweep.next;
            if found != *next || is_stale {
                self.agenda.remove(&(std::mem::replace(next, found).0.to_bits(), Due::Strip(id)));
                self.agenda.insert((found.0.to_bits(), Due::Strip(id)));
            }
        }
    }
}

fn light_of(sender: BodyId, laser: &Laser) -> Light {
    Light {
        sender,
        is_deadly: laser.deadly,
        height: laser.height.unwrap_or(f64::INFINITY),
        range: laser.range,
    }
}

impl Devices {
    /// Handles the first of the beams' events, and tells whoever it lights.
    pub(super) fn advance_beams(&mut self, physics: &mut Physics) {
        let mut notices = Vec::new();
        match self.beams.agenda.pop_first().map(|first| first.1) {
            Some(Due::Emitter(id)) => self.beams.renew(&physics.bodies, id),
            Some(Due::Strip(id)) => {
                let Self { list, by_body, .. } = self;
                let band_of = |body| {
                    by_body.get(&body).map_or(Window::default(), |&index| list[index].needs.band)
                };
                self.beams.update_strip(&physics.bodies, id, &band_of, &mut notices);
                physics.bodies.count_toward_sweep();
            }
            None => {}
        }
        for (target, notice) in notices {
            physics.bodies.log_observation(target);
            match (notice, self.index_of(target)) {
                (Notice::Struck, _) if physics.bodies.is_piloted(target) => {
                    self.outbox
                        .push_back(DeviceMessage::Defeat(physics.bodies.handle(target), Fate::Hit));
                }
                (Notice::Lit(frequency), Some(index)) => {
                    self.stimulate(physics, index, Stimulus::Light(frequency))
                }
                (Notice::Dark, Some(index)) => self.stimulate(physics, index, Stimulus::Dark),
                _ => {}
            }
        }
    }
}

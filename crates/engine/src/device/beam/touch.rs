//! What a touch, and the end of one, does to a strip.

use super::contact::cross_collider;
use super::emitter::Source;
use super::strip::{End, FRONT, Pin, Strip, TAIL, side_of};
use super::{Beams, StripId};
use crate::body::{Bodies, BodyId, Collider};
use crate::common::Window;

/// What a beam has done to a body.
#[derive(Clone, Copy, Debug)]
pub enum Notice {
    /// A deadly one has touched it.
    Struck,
    /// It is lit with this frequency.
    Lit(f64),
    Dark,
}

type Notices = Vec<(BodyId, Notice)>;

fn notify(notices: &mut Notices, collider: Collider, notice: Notice) {
    if let Collider::Body(id) = collider {
        notices.push((id, notice));
    }
}

impl Beams {
    /// Acts on whatever has become true of a strip. `band_of` gives the band of a body's device.
    pub(super) fn update_strip(
        &mut self,
        bodies: &Bodies,
        id: StripId,
        band_of: &dyn Fn(BodyId) -> Window,
        notices: &mut Notices,
    ) {
        let now = bodies.now();
        let is_spent = self.strips[id].strip.life(bodies, now) <= 0.0;
        for end in [FRONT, TAIL] {
            let strip = &mut self.strips[id].strip;
            let Some(Pin { feature: (collider, _), .. }) = strip.ends[end].pin else { continue };
            if is_spent
                || !strip.is_stopped_by(bodies, collider)
                || strip.grip(bodies, end, now) <= 0.0
            {
                self.unpin(bodies, id, end, notices);
            } else if strip.tuning(bodies, end, now) <= 0.0 {
                retune(bodies, strip, end, notices);
            }
        }
        if is_spent {
            return self.past.extend(
                self.strips
                    .remove(id)
                    .map(|live| live.strip)
                    .filter(|strip| strip.ends[FRONT].share < strip.ends[TAIL].share),
            );
        }
        self.stale.push(id);
        let live = &self.strips[id];
        if let Some(collider) =
            live.next.1.filter(|&collider| live.strip.is_stopped_by(bodies, collider))
        {
            let nearest = live.strip.nearest(bodies, collider, now);
            if nearest.gap <= 0.0 {
                self.touch(bodies, id, (collider, nearest.feature), band_of, notices);
            }
        }
    }

    /// Frees an end, and keeps the rays that it has lost for the views.
    fn unpin(&mut self, bodies: &Bodies, id: StripId, end: usize, notices: &mut Notices) {
        let (strip, now) = (&mut self.strips[id].strip, bodies.now());
        let Some(pin) = strip.ends[end].pin else { return };
        // If the feature has just jumped, it has eaten only what it had before.
        let until = now.next_down().max(pin.span.0);
        let limit = strip.ends[1 - end].share.min(strip.ribbon.share_born_at(now));
        let reached = strip.eaten_to(bodies, end, until);
        let reached = if end == FRONT { reached.min(limit) } else { reached.max(limit) };
        let mut eaten = Strip { ribbon: strip.ribbon.clone(), ends: [End::free(reached); 2] };
        eaten.ends[end] =
            End { pin: Some(Pin { span: (pin.span.0, until), ..pin }), ..strip.ends[end] };
        strip.ends[end] = End::free(reached);
        self.past.push(eaten);
        if let Collider::Body(body) = pin.feature.0 {
            self.lit.remove(&(body, id, end));
        }
        pin.reflection.into_iter().for_each(|emitter| self.remove_emitter(bodies, emitter));
        notify(notices, pin.feature.0, Notice::Dark);
    }

    /// Takes out the rays that a feature has just touched. If those are at an end, it goes on eating that.
    fn touch(
        &mut self,
        bodies: &Bodies,
        id: StripId,
        feature: (Collider, u32),
        band_of: &dyn Fn(BodyId) -> Window,
        notices: &mut Notices,
    ) {
        let (strip, now) = (&self.strips[id].strip, bodies.now());
        let (ribbon, alive) = (strip.ribbon.clone(), strip.alive(bodies, now));
        let line = ribbon.line(now, bodies.c());
        let Some(surfaces) = cross_collider(bodies, feature, (&line, now), ribbon.thickness())
            .map(|crossing| crossing.surfaces)
        else {
            return;
        };
        if ribbon.light.is_deadly {
            notify(notices, feature.0, Notice::Struck);
        }
        let slack = ribbon.resolution(bodies.c()) / line.slope.length();
        let beyond = [surfaces[1].share + slack, surfaces[0].share - slack];
        let end = match () {
            _ if surfaces[0].share <= alive[FRONT] + 2.0 * slack => FRONT,
            _ if surfaces[1].share >= alive[TAIL] - 2.0 * slack && !strip.is_growing(now) => TAIL,
            _ => {
                // The part that has got past goes on as a strip of its own.
                let front = strip.ends[FRONT];
                let ahead = self.add_strip(Strip {
                    ribbon: ribbon.clone(),
                    ends: [front, End::free(beyond[TAIL])],
                });
                if let Some(Pin { feature: (Collider::Body(body), _), .. }) = front.pin {
                    self.lit.remove(&(body, id, FRONT));
                    self.lit.insert((body, ahead, FRONT));
                }
                self.strips[id].strip.ends[FRONT] = End::free(surfaces[0].share.max(alive[FRONT]));
                FRONT
            }
        };
        self.unpin(bodies, id, end, notices);
        let band =
            if let Collider::Body(body) = feature.0 { band_of(body) } else { Window::default() };
        let strip = &mut self.strips[id].strip;
        strip.ends[end].pin = Some(Pin {
            feature,
            span: (now, f64::INFINITY),
            band: (band, std::cmp::Ordering::Equal),
            reflection: None,
        });
        if strip.grip(bodies, end, now) <= 0.0 {
            // It is drawing back faster than the light follows.
            let cut = strip.ends[end].share;
            return strip.ends[end] = End::free(if end == FRONT {
                cut.max(beyond[end]).min(ribbon.share_born_at(now))
            } else {
                cut.min(beyond[end])
            });
        }
        let is_mirror = match feature.0 {
            Collider::Body(body) => bodies[body].mirror,
            Collider::Wall(edge) => bodies.walls().edge(edge).mirror,
        };
        if is_mirror && end == FRONT && !surfaces[1].is_tip {
            let duration = ribbon.birth(1.0) - ribbon.birth(0.0);
            let reflection = self.add_emitter(
                bodies,
                Source::Mirror { incoming: ribbon.clone(), feature },
                ribbon.light,
                2.0 * duration,
            );
            self.strips[id].strip.ends[end]
                .pin
                .iter_mut()
                .for_each(|pin| pin.reflection = Some(reflection));
        } else if let Collider::Body(body) = feature.0 {
            self.lit.insert((body, id, end));
            retune(bodies, strip, end, notices);
        }
    }
}

/// Tells the body that an end is pinned to of the frequency there.
fn retune(bodies: &Bodies, strip: &mut Strip, end: usize, notices: &mut Notices) {
    if let Some(((surface, ray), pin)) =
        strip.arrival(bodies, end, bodies.now()).zip(strip.ends[end].pin.as_mut())
    {
        pin.band.1 = side_of(pin.band.0, surface.received(&ray));
        if pin.reflection.is_none() {
            notify(notices, pin.feature.0, Notice::Lit(surface.received(&ray)));
        }
    }
}

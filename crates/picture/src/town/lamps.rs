//! Finds the lamps that shine on a view's ground, and draws those of the street.

use super::people::Person;
use super::{Town, doppler, hue};
use crate::brush::{Brush, GOLD, INK, IRON, Paint, rgb};
use crate::ground::Source;
use glam::{DVec2, Vec3};
use propertime::{Event, ObjectId, ObjectView, View, Window};
use propertime_level::place::{Feature, StreetLamp};
use propertime_level::{Colour, Look, Symbol};

const GASLIGHT: Paint = rgb(0xffc070);
pub const ALWAYS: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];
/// The radius of a lamp's pool, of a fuse's flash and of a goal's beacon, in metres of the town.
const POOL: f64 = 15.0;
pub const BLAST: f64 = 24.0;
const BEACON: f64 = 15.0;
/// An open goal sends a ring of light in this many seconds, unless light is quicker than the eye.
const BEACON_PERIOD: f64 = 3.0;
const QUICKEST_SEEN: f64 = 60.0;
/// Of a lamp that blinks, no more spells than this are on their way at once.
pub const MOST_SPELLS: usize = 6;

/// The spells between two world times in which a lamp burns that is `lit` again in each `period`.
fn spells(
    lit: Window,
    period: Option<f64>,
    [from, until]: [f64; 2],
) -> impl Iterator<Item = [f64; 2]> {
    let first = [lit.min.unwrap_or(ALWAYS[0]), lit.max.unwrap_or(ALWAYS[1])];
    let period = period.filter(|&period| first[1] - first[0] < period);
    let shift = move |back: usize| {
        period.map_or(0.0, |period| (((until - first[0]) / period).floor() - back as f64) * period)
    };
    let count = if period.is_some() { MOST_SPELLS } else { 1 };
    (0..count)
        .map(move |back| first.map(|time| time + shift(back)))
        .filter(move |spell| spell[0] <= until && spell[1] >= from)
}

/// The events at which a device has turned on and off again, the latest first.
pub fn device_spells(view: &View, id: ObjectId) -> Vec<[Event; 2]> {
    let changes: Vec<_> = view.switchings(id).collect();
    // What it is set to at the start, it has been for ever.
    let dated = |event: Event| {
        if event.time <= 0.0 { Event::new(ALWAYS[0], event.position) } else { event }
    };
    let spell = |pair: &[Event]| {
        [
            dated(pair[0]),
            pair.get(1).map_or(Event::new(ALWAYS[1], pair[0].position), |&off| dated(off)),
        ]
    };
    changes.chunks(2).rev().map(spell).collect()
}

impl Town<'_> {
    pub(super) fn light_lamps(&mut self, view: &View) {
        let (world, looks) = (view.world(), self.looks);
        let own = world.objects().filter(|&id| world.swarm_of(id).is_none());
        let own: Vec<_> = own.map(|id| (id, looks.object(world, id))).collect();
        self.add_blockers(view, &own);
        for &(id, look) in &own {
            match look.symbol {
                Some(Symbol::Lamp) => {
                    view.object(id).iter().for_each(|lamp| self.light_device(view, lamp, look))
                }
                Some(Symbol::Fuse) => {
                    let colour = if look.is_deadly {
                        Vec3::new(2.6, 1.5, 0.7)
                    } else {
                        Vec3::new(1.3, 1.1, 0.8)
                    };
                    view.switchings(id).take(1).for_each(|end| self.flash(end, BLAST, colour));
                }
                _ => {}
            }
        }
        self.light_goals(view);
        let here = view.frame().origin.position;
        let mut lamps = self.street_lamps();
        lamps.sort_by(|a, b| {
            a.position.distance_squared(here).total_cmp(&b.position.distance_squared(here))
        });
        for StreetLamp { position, reach, colour, lit, period } in lamps {
            let colour = colour.map_or(GASLIGHT, |colour| hue(colour, 1.0)).truncate() * 0.95;
            for spell in spells(lit, period, self.sending_times(view, position, reach)) {
                self.lighting.add(&self.setting, Source::resting(position, reach, colour, spell));
            }
        }
    }

    /// The street lamps whose light may be on the screen. In a calm picture none blinks.
    fn street_lamps(&self) -> Vec<StreetLamp> {
        let lamps = self.layout.features.iter().filter_map(|feature| match *feature {
            Feature::Lamp(lamp) if self.style.is_calm && lamp.period.is_some() => {
                Some(StreetLamp { lit: Window::default(), period: None, ..lamp })
            }
            Feature::Lamp(lamp) => Some(lamp),
            _ => None,
        });
        lamps
            .filter(|lamp| self.cells.may_show(&self.setting, [lamp.position; 2], lamp.reach))
            .collect()
    }

    /// The world times between which the light that the view has round a lamp was sent.
    fn sending_times(&self, view: &View, position: DVec2, reach: f64) -> [f64; 2] {
        let (spacetime, now) = (view.world().spacetime(), view.frame().origin.time);
        let time = view.place(position).map_or(now, |lamp| lamp.time);
        let crossing = reach / (spacetime.c() * spacetime.chart(position).lapse);
        [time - if spacetime.is_flat() { 2.0 } else { 4.0 } * crossing, time]
    }

    fn light_device(&mut self, view: &View, lamp: &ObjectView, look: &Look) {
        let (frame, reach) = (lamp.frame(), POOL * self.setting.unit);
        let (at, colour) =
            (frame.origin, hue(look.colour.unwrap_or(Colour::Pure(1.0)), 1.0).truncate());
        let [from, _] =
            self.sending_times(view, at.position, reach * frame.velocity.gamma().powi(2));
        let spells = device_spells(view, lamp.id())
            .into_iter()
            .filter(|[on, off]| on.time <= at.time && off.time >= from);
        for [on, off] in spells.take(MOST_SPELLS) {
            let resting = Source::resting(at.position, reach, 0.62 * colour, ALWAYS);
            self.lighting
                .add(&self.setting, Source { at, beta: frame.velocity.beta(), on, off, ..resting });
        }
    }

    /// A flash from an event, which spreads at c for `reach` metres of the town.
    pub(super) fn flash(&mut self, event: Event, reach: f64, colour: Vec3) {
        let (reach, c) = (reach * self.setting.unit, self.setting.c);
        if self.cells.may_show(&self.setting, [event.position; 2], reach) {
            let colour = colour * if self.style.is_calm { 0.25 } else { 1.0 };
            let times = [event.time, event.time + 0.6 * reach / c];
            let source = Source::resting(event.position, reach, colour, times);
            self.lighting.add(&self.setting, Source { half_life: 0.08 * reach / c, ..source });
        }
    }

    fn light_goals(&mut self, view: &View) {
        let (world, unit) = (view.world(), self.setting.unit);
        for (goal, reached) in world.goals().iter().zip(world.goals_reached()).rev().take(2) {
            self.flash(Event::new(reached.time, goal.position), BLAST, 1.5 * GOLD.truncate());
        }
        let Some(goal) = crate::goal_terms::next_goal(view) else { return };
        let reach = goal.radius + BEACON * unit;
        let times = self.sending_times(view, goal.position, reach);
        if world.c() < QUICKEST_SEEN * unit && !self.style.is_calm {
            let rings =
                spells(Window { min: Some(-0.8), max: Some(-0.7) }, Some(BEACON_PERIOD), times);
            for spell in rings.filter(|spell| world.is_goal_open(goal, spell[0].max(0.0))) {
                let source = Source::resting(goal.position, reach, 0.22 * GOLD.truncate(), spell);
                self.lighting.add(&self.setting, Source { front: 1.0, ..source });
            }
        }
    }

    /// Draws the street lamps and the townspeople.
    pub(super) fn draw_street(&mut self, view: &View) {
        let (unit, world) = (self.setting.unit, view.world());
        if unit * self.camera.scale < 2.0 {
            return;
        }
        for lamp in self.street_lamps() {
            let Some((placement, tone, at)) =
                self.standing_at(view, lamp.position, (0.36 * unit, 4.0))
            else {
                continue;
            };
            let is_lit = spells(lamp.lit, lamp.period, [at.time; 2]).next().is_some();
            let flame = lamp.colour.map_or_else(
                || tone.apply(&self.setting, GASLIGHT),
                |colour| hue(colour, doppler(view, &at)),
            );
            draw_lantern(
                &mut self.brush(placement, tone),
                is_lit.then_some(flame),
                world.is_side_view(),
            );
        }
        let people =
            self.layout.features.iter().filter_map(|feature| {
                if let Feature::Person(at) = *feature { Some(at) } else { None }
            });
        let people: Vec<_> =
            people.filter(|&at| self.cells.may_show(&self.setting, [at; 2], unit)).collect();
        for position in people {
            if let Some((placement, tone, at)) =
                self.standing_at(view, position, (0.55 * unit, 7.0))
            {
                let seed = (position / unit).dot(DVec2::new(7.0, 13.0)).abs() as u64;
                let person = Person::townsfolk(
                    seed,
                    self.age_of_townsfolk(at.time * world.spacetime().chart(position).lapse),
                    -at.position,
                );
                person.draw(
                    &mut self
                        .brush(placement, crate::brush::Tone { light: 0.85 * tone.light, ..tone }),
                );
            }
        }
    }
}

/// A street lamp, with the colour of its `flame` if it is lit.
fn draw_lantern(brush: &mut Brush, flame: Option<Paint>, is_side_view: bool) {
    let glass = flame.map_or(rgb(0x585870), |flame| crate::brush::tinted(flame, 0.65));
    flame.inspect(|flame| brush.shining().glow([0.0, 0.0], 4.5, flame.with_w(0.55)));
    if is_side_view {
        brush.line([[0.0, -0.9], [0.0, -9.3]], 0.36, rgb(0x30304a));
        brush.fill([[-0.5, -9.45], [0.5, -9.45], [0.2, -8.0], [-0.2, -8.0]], rgb(0x30304a));
        brush.shining().solid([[-0.45, -0.9], [0.45, -0.9], [0.75, 0.6], [-0.75, 0.6]], glass);
        brush.solid([[-1.0, 0.6], [1.0, 0.6], [0.0, 1.4]], IRON);
    } else {
        brush.disc([0.0, 0.0], 0.95, INK.with_w(0.35));
        brush.shining().disc([0.0, 0.0], 0.72, glass);
    }
}

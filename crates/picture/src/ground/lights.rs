//! Lamps and flashes, and what casts their shadows, as the ground's program reads them.

use super::cells::Extent;
use super::program::DELAYS_SIDE;
use super::setting::{Setting, run};
use super::{Texel, texel_of};
use glam::{DVec2, DVec3, Vec3};
use propertime::Event;
use propertime::spacetime::Spacetime;
use propertime_level::place::distance_to_segment;

/// The most lights in a picture and in a cell, and the most sides that cast the shadows of each.
const MOST_LIGHTS: usize = 160;
const MOST_IN_A_CELL: usize = 12;
const MOST_BLOCKERS: usize = 40;
/// Under gravity, the most lights whose delays are tabulated. Later ones spread as in flat spacetime.
const MOST_TABLES: usize = 8;
/// How far the soft edge of a shadow reaches, in metres of the town.
const PENUMBRA: f64 = 0.3;

/// A lamp during one spell of burning, or a flash.
#[derive(Clone, Copy, Debug)]
pub struct Source {
    /// An event on its worldline, and its velocity over c there.
    pub at: Event,
    pub beta: DVec2,
    /// The radius of its pool.
    pub reach: f64,
    pub colour: Vec3,
    /// The events of its lighting and of its going out, whose times may be infinite.
    pub on: Event,
    pub off: Event,
    /// The world time in which it loses half its brightness.
    pub half_life: f64,
    /// How much its front outshines the rest.
    pub front: f32,
}

impl Source {
    /// One at rest that burns between two world times.
    pub fn resting(position: DVec2, reach: f64, colour: Vec3, times: [f64; 2]) -> Self {
        let [on, off] = times.map(|time| Event::new(time, position));
        let at = Event::new(0.0, position);
        Self {
            at,
            beta: DVec2::ZERO,
            reach,
            colour,
            on,
            off,
            half_life: f64::INFINITY,
            front: 0.55,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// A side at rest, by its ends.
    Side([DVec2; 2]),
    /// A disc of this radius, whose centre coasts from one event to the other.
    Disc([Event; 2], f64),
}

impl Shape {
    /// The ends of the side, or of the disc's path.
    pub fn ends(self) -> [DVec2; 2] {
        match self {
            Self::Side(ends) => ends,
            Self::Disc(events, _) => events.map(|event| event.position),
        }
    }
}

/// What casts shadows between two world times.
#[derive(Clone, Copy, Debug)]
pub struct Blocker {
    pub shape: Shape,
    pub times: [f64; 2],
}

/// A blocker as one light meets it.
#[derive(Debug)]
struct Occluder {
    texels: [Texel; 2],
    /// Its ends, or those of its path.
    ends: [DVec2; 2],
    /// 0 for a side.
    radius: f64,
}

impl Occluder {
    fn new(setting: &Setting, Blocker { shape, times }: Blocker, light: DVec2) -> Self {
        let (ends, [from, until]) =
            (shape.ends().map(|end| setting.place(end)), times.map(|time| setting.time(time)));
        let Shape::Disc(events, radius) = shape else {
            return Self {
                texels: [texel_of(ends), [from as f32, until as f32, 0.0, 0.0]],
                ends,
                radius: 0.0,
            };
        };
        // It blocks as much as its diameter across the light does.
        let radius = radius / setting.unit;
        let across = (ends[1] - light).normalize_or(DVec2::X).perp() * radius;
        let beta = (ends[1] - ends[0]) / (setting.time(events[1].time) - from);
        let texels = [
            texel_of([ends[0] - across, ends[0] + across]),
            texel_of([DVec2::new(from, until), beta]),
        ];
        Self { texels, ends, radius }
    }
}

#[derive(Debug)]
struct Light {
    texels: [Texel; 5],
    at: DVec3,
    beta: DVec2,
    reach: f64,
    /// The times between which it may light something.
    times: [f64; 2],
    is_steady: bool,
    occluders: Vec<Occluder>,
}

/// All the light in a picture but the sky's.
#[derive(Debug, Default)]
pub struct Lighting {
    lights: Vec<Light>,
    blockers: Vec<Blocker>,
    /// All the lights as one list, for what stands on the ground.
    whole: Vec<Texel>,
}

impl Lighting {
    /// Affects the lights that are added later.
    pub fn set_blockers(&mut self, blockers: Vec<Blocker>) {
        self.blockers = blockers;
    }

    pub fn add(&mut self, setting: &Setting, source: Source) {
        if self.lights.len() == MOST_LIGHTS {
            return;
        }
        let Source { beta, colour, front, .. } = source;
        let (mut at, reach) = (setting.event(source.at), source.reach / setting.unit);
        at.z *= f64::from(beta != DVec2::ZERO);
        let beta = beta.clamp_length_max(0.9999);
        let [on, off] = [source.on, source.off].map(|event| setting.event(event));
        let decay = (setting.time(source.half_life) - setting.time(0.0)).recip();
        let decay = if source.half_life.is_finite() { decay.min(1e6) } else { 0.0 };
        let texels = [
            at.with_z(reach).as_vec3().extend(0.0),
            colour.extend(decay as f32),
            on.as_vec3().extend(0.0),
            off.as_vec3().extend(front),
            beta.extend(at.z).as_vec3().extend(0.0),
        ]
        .map(|texel| texel.to_array());

        let distance = |blocker: &Blocker| {
            let [from, to] = blocker.shape.ends();
            distance_to_segment(source.at.position, from, to)
        };
        let mut near: Vec<_> = self
            .blockers
            .iter()
            .filter(|blocker| distance(blocker) < source.reach * (1.0 + beta.length()))
            .collect();
        near.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let occluders = near
            .into_iter()
            .take(MOST_BLOCKERS)
            .map(|&blocker| Occluder::new(setting, blocker, at.truncate()))
            .collect();
        let is_steady = source.on.time.is_infinite() && source.off.time.is_infinite();
        let light = Light { texels, at, beta, reach, times: [on.z, off.z], is_steady, occluders };
        // A disc would shade its own centre.
        light.write(0, |occluder| occluder.radius == 0.0, &mut self.whole);
        self.lights.push(light);
    }

    /// The light that falls on an event.
    pub fn at(&self, setting: &Setting, event: Event) -> Vec3 {
        let (event, count) = (setting.event(event).as_vec3().to_array(), self.lights.len() as u32);
        run(&setting.stage, &self.whole, |program| {
            program
                .lamplight(0u32, count, event, [0.5f32, 0.0, 0.0], [0.0f32, 0.5, 0.0])
                .to_array()
                .into()
        })
    }

    /// Adds to `texels` how gravity delays each light that is lit or put out. Returns the index of each
    /// light's table, or 0.
    pub(super) fn add_delays(
        &self,
        setting: &Setting,
        spacetime: &Spacetime,
        texels: &mut Vec<Texel>,
    ) -> Vec<u32> {
        let (side, mut tables) = (DELAYS_SIDE.0, Vec::new());
        let table = |light: &Light| {
            // All the spells of one lamp share a table.
            let pool = light.at.with_z(light.reach);
            if let Some(&(_, first)) = tables.iter().find(|table: &&(DVec3, u32)| table.0 == pool) {
                return first;
            } else if spacetime.is_flat() || light.is_steady || tables.len() == MOST_TABLES {
                return 0;
            }
            tables.push((pool, texels.len() as u32));
            let (first, from) = (texels.len() as u32, setting.position(light.at.truncate()));
            texels.extend((0..side * side).map(|index| {
                let at = DVec2::new((index % side).into(), (index / side).into())
                    * (2.0 / f64::from(side - 1))
                    - 1.0;
                let to = from + (at + 1e-3) * (light.reach * setting.unit);
                let factor =
                    spacetime.rough_light_time(from, to) * spacetime.c() / from.distance(to);
                [factor.min(8.0) as f32, 0.0, 0.0, 0.0]
            }));
            first
        };
        self.lights.iter().map(table).collect()
    }

    pub(super) fn may_reach(&self, light: usize, extent: &Extent) -> bool {
        let light = &self.lights[light];
        light.reach > 2.0 * extent.blur
            && light.times[0] < extent.high.z
            && extent.is_near(light.path(extent), light.reach)
    }

    /// Adds the list of a cell's lights to `texels`, and returns their number. Each comes with the index of its delays.
    pub(super) fn list(
        &self,
        lights: &[(usize, u32)],
        extent: &Extent,
        texels: &mut Vec<Texel>,
    ) -> usize {
        for &(light, delays) in lights.iter().take(MOST_IN_A_CELL) {
            let light = &self.lights[light];
            let [first, last] = light.path(extent);
            let low = extent.low.min(first.min(last).extend(0.0));
            let rays =
                Extent { low, high: extent.high.max(first.max(last).extend(0.0)), ..*extent };
            let may_block = |&Occluder { ends: [from, to], radius, .. }: &Occluder| {
                if radius > 0.0 {
                    let width = 1.2 * radius + PENUMBRA + from.distance(to) + first.distance(last);
                    return distance_to_segment(to, last, extent.middle())
                        < width + extent.half().length();
                }
                let normal = (to - from).perp().normalize_or_zero();
                let [least, most] = extent.along(normal, from);
                let sides = [least, most, normal.dot(first - from), normal.dot(last - from)];
                let is_between =
                    sides.iter().any(|&side| side < 0.0) && sides.iter().any(|&side| side > 0.0);
                is_between && rays.is_near([from, to], PENUMBRA + 4.0 * extent.blur)
            };
            light.write(delays, may_block, texels);
        }
        lights.len().min(MOST_IN_A_CELL)
    }
}

impl Light {
    /// The stretch of its path from which light may reach a cell.
    fn path(&self, extent: &Extent) -> [DVec2; 2] {
        [extent.low.z - self.reach, extent.high.z]
            .map(|time| self.at.truncate() + self.beta * (time - self.at.z))
    }

    fn write(&self, delays: u32, may_block: impl Fn(&Occluder) -> bool, texels: &mut Vec<Texel>) {
        let first = texels.len();
        texels.extend(self.texels);
        texels.extend(
            self.occluders
                .iter()
                .filter(|occluder| may_block(occluder))
                .flat_map(|occluder| occluder.texels),
        );
        texels[first][3] = ((texels.len() - first - self.texels.len()) / 2) as f32;
        texels[first + 2][3] = delays as f32;
    }
}

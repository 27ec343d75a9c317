//! Builds a town round the streets of a level that is seen from above. Each choice is a function of its
//! place, so that a change to a level moves only the scenery near it.

use super::plane::{self, contains, sides};
use super::{Capsule, District, Feature, Layout, Material, Place, StreetLamp};
use propertime::{DVec2, Window, World};

/// Nothing is added farther than this from where play starts.
const REACH: DVec2 = DVec2::new(420.0, 130.0);
/// A level with more obstacles than this is left bare.
const MOST_OBSTACLES: usize = 1500;
const LAMP_SPACING: f64 = 25.0;
/// Every second lamp is put out and lit again in this many seconds, so that light is always seen on its way.
const LAMP_PERIOD: f64 = 8.0;

/// Four numbers from 0 to 1 that depend only on a position in the town's metres, and on `salt`.
pub(super) fn dice(position: DVec2, salt: u64) -> [f64; 4] {
    let [x, y] = position.round().to_array().map(|coordinate| coordinate as i64 as u64);
    let mut random = fastrand::Rng::with_seed(x << 40 ^ y << 16 ^ salt);
    [(); 4].map(|()| random.f64())
}

/// The ground that a feature takes up; for an area, only its edge.
pub(super) fn footprint(feature: &Feature) -> Vec<Capsule> {
    let along = |ends: (DVec2, DVec2), radius| Capsule { ends: ends.into(), radius };
    match *feature {
        Feature::Area(_, ref outline) => sides(outline).map(|ends| along(ends, 0.0)).collect(),
        Feature::Track { ref path, width } => {
            path.windows(2).map(|ends| along((ends[0], ends[1]), 0.7 * width)).collect()
        }
        Feature::House { position, size, axis } => {
            let ridge = axis * (0.5 * size.x - 0.32 * size.y).max(0.0);
            vec![along((position - ridge, position + ridge), 0.56 * size.y)]
        }
        Feature::Tree { position, radius } => vec![Capsule::disc(position, 0.72 * radius)],
        Feature::Lamp(StreetLamp { position, .. }) | Feature::Person(position) => {
            vec![Capsule::disc(position, 0.0)]
        }
    }
}

/// The lamp with this number in a row. `c` is the speed of light.
pub(super) fn street_lamp(position: DVec2, number: usize, unit: f64, c: f64) -> Feature {
    // Where light is too quick to be seen on its way, a lamp that went out would only blink.
    let is_tended = number % 2 == 1 && c < 40.0 * unit;
    let lights = -0.7 + 0.25 * LAMP_PERIOD * (number / 2 % 4) as f64;
    let lit = Window { min: Some(lights), max: Some(lights + 0.65 * LAMP_PERIOD) };
    Feature::Lamp(StreetLamp {
        position,
        reach: 12.0 * unit,
        colour: None,
        lit: if is_tended { lit } else { Window::default() },
        period: is_tended.then_some(LAMP_PERIOD),
    })
}

struct Builder<'a> {
    layout: &'a mut Layout,
    /// Whatever a new feature must keep clear of.
    taken: Vec<Capsule>,
    /// The corners of the box in which features are added.
    site: [DVec2; 2],
}

pub(super) fn dress(layout: &mut Layout, place: &Place, world: &World, streets: &[Vec<DVec2>]) {
    let unit = layout.unit;
    let widened = |capsule: &Capsule| Capsule { radius: capsule.radius + 1.4 * unit, ..*capsule };
    let edges = layout
        .areas
        .iter()
        .map(|area| &area.outline)
        .chain(world.pits().iter().map(|pit| &pit.path));
    let taken: Vec<_> = (edges
        .flat_map(|outline| sides(outline))
        .map(|ends| Capsule { ends: ends.into(), radius: 0.9 * unit }))
    .chain(layout.masonry.iter().map(|side| Capsule { ends: side.ends, radius: 0.9 * unit }))
    .chain(layout.features.iter().flat_map(footprint))
    .chain(place.things.iter().chain(&place.lanes).map(widened))
    .chain(world.goals().iter().map(|goal| widened(&Capsule::disc(goal.position, goal.radius))))
    .collect();
    if taken.len() > MOST_OBSTACLES {
        return;
    }
    let start = place.things.first().map_or(DVec2::ZERO, |thing| thing.ends[0]);
    let [low, high] = layout.clearing;
    let site = [
        (low + 2.5 * unit).max(start - REACH * unit),
        (high - 2.5 * unit).min(start + REACH * unit),
    ];

    let mut builder = Builder { layout, taken, site };
    let mut lamps = 0;
    for street in streets {
        let outward = -plane::winding(street);
        for (from, to) in sides(street) {
            let normal = (to - from).normalize_or_zero().perp() * outward;
            builder.line_with_houses([from, to], normal);
            for position in builder
                .places_along([from, to], LAMP_SPACING, 0.25)
                .filter(|&position| !place.has_lamp_near(position))
            {
                let position = position - normal * (0.3 * unit);
                let is_near = |thing: &Capsule| thing.ends[0].distance(position) < 2.5 * unit;
                if !place.things.iter().any(is_near)
                    && !world.pits().iter().any(|pit| contains(&pit.path, position))
                {
                    lamps += 1;
                    builder.layout.add(street_lamp(position, lamps, unit, world.c()));
                }
            }
        }
    }
    builder.fill();
}

impl Builder<'_> {
    /// Places on the site along a side, about `spacing` apart. The first is the part `phase` of that from its start.
    fn places_along(
        &self,
        [from, to]: [DVec2; 2],
        spacing: f64,
        phase: f64,
    ) -> impl Iterator<Item = DVec2> + use<> {
        let count = (from.distance(to) / (spacing * self.layout.unit)).round();
        let ([low, high], step) = (self.site, (to - from) / count);
        let nearest = (low.midpoint(high) - from).dot(step) / step.length_squared();
        let most = (REACH.length() / spacing).ceil();
        let first = (nearest.round() - most).max(0.0);
        let phase = if count == 1.0 { 0.5 } else { phase };
        (0..(count - first).min(2.0 * most) as u32)
            .map(move |index| from + step * (first + f64::from(index) + phase))
            .filter(move |place| place.cmpge(low).all() && place.cmple(high).all())
    }

    /// Whether a place has only grass. On a lawn in a room a tree would look like an obstacle.
    fn is_open_ground(&self, place: DVec2) -> bool {
        let mut areas = self.layout.areas.iter().filter(|area| contains(&area.outline, place));
        areas.all(|area| area.material == Material::Lawn)
    }

    /// Adds a feature if there is room for it, and returns whether there was.
    fn try_add(&mut self, feature: Feature, footprint: Capsule) -> bool {
        let ([low, high], [from, to]) = (self.site, footprint.ends);
        let is_free = (from.min(to) - footprint.radius).cmpge(low).all()
            && (from.max(to) + footprint.radius).cmple(high).all()
            && !self.taken.iter().any(|taken| taken.overlaps(&footprint))
            && self.is_open_ground(from);
        if is_free {
            self.taken.push(footprint);
            self.layout.add(feature);
        }
        is_free
    }

    fn try_to_stand(&mut self, feature: Feature) -> bool {
        let footprint = footprint(&feature)[0];
        self.try_add(feature, footprint)
    }

    fn line_with_houses(&mut self, side: [DVec2; 2], outward: DVec2) {
        let unit = self.layout.unit;
        for plot in self.places_along(side, 10.5, 0.5) {
            let [chance, width, depth, setback] = dice(plot / unit, 1);
            let size = DVec2::new(7.0 + 2.0 * width, 5.0 + 1.4 * depth) * unit;
            let front = plot + outward * ((2.6 + 1.2 * setback) * unit);
            let house = Feature::House {
                position: front + outward * (0.5 * size.y),
                size,
                axis: outward.perp(),
            };
            if chance < 0.74 && self.try_to_stand(house) && chance < 0.3 {
                let door =
                    plot + outward * (1.75 * unit) + outward.perp() * ((4.0 * depth - 2.0) * unit);
                self.try_add(Feature::Person(door), Capsule::disc(door, 0.2 * unit));
            }
        }
    }

    /// Fills what is left of the site with ponds, then houses, then trees.
    fn fill(&mut self) {
        let unit = self.layout.unit;
        let wetness = if matches!(self.layout.district, District::Canal | District::Harbour) {
            0.7
        } else {
            0.35
        };
        for (position, [chance, size, ..]) in self.lattice(21.0) {
            let (radius, reach) =
                ((2.2 + 1.2 * size) * unit, DVec2::new(2.4 * size, chance) * unit);
            let pond =
                Capsule { ends: [position - reach, position + reach], radius: radius + 0.6 * unit };
            if chance < wetness {
                self.try_add(
                    Feature::Area(Material::Water, plane::strip(&pond.ends, radius)),
                    pond,
                );
            }
        }
        for (position, [chance, width, ..]) in
            self.lattice(11.0).into_iter().filter(|plot| plot.1[0] < 0.55)
        {
            let axis = if chance < 0.18 { DVec2::Y } else { DVec2::X };
            let size = DVec2::new(7.0 + 3.0 * width, 5.6) * unit;
            let house = Feature::House { position, size, axis };
            let garden = Capsule { radius: 4.2 * unit, ..footprint(&house)[0] };
            self.try_add(house, garden);
        }
        for (position, [chance, size, ..]) in self.lattice(4.0) {
            let is_wooded = dice(position / (13.0 * unit), 2)[0] < 0.5;
            if chance < if is_wooded { 0.75 } else { 0.2 } {
                self.try_to_stand(Feature::Tree { position, radius: (1.1 + 1.5 * size) * unit });
            }
        }
    }

    /// A place in each square of this side on the site, with its dice.
    fn lattice(&self, side: f64) -> Vec<(DVec2, [f64; 4])> {
        let step = side * self.layout.unit;
        let [low, high] = self.site.map(|corner| (corner / step).round());
        let counts = (high - low).as_uvec2();
        let squares = (0..counts.y)
            .flat_map(|row| (0..counts.x).map(move |column| DVec2::new(column.into(), row.into())));
        let place = |square: DVec2| {
            let dice = dice(low + square, side as u64);
            ((low + square + 0.15 + 0.7 * DVec2::new(dice[2], dice[3])) * step, dice)
        };
        squares.map(place).collect()
    }
}

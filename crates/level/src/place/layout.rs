//! A level's scenery in full: the floors and the thickness that its walls imply, what it asks for, and what is
//! added round that.

use super::plane::{self, bounds, contains};
use super::{District, Feature, Material, Place, dressing, side_view};
use propertime::{DVec2, Gravity, Wall, World};

/// Half the thickness of a wall that has something solid behind it, and of one that stands free.
pub(super) const THICK: f64 = 0.36;
const THIN: f64 = 0.17;
const NEARBY: f64 = 13.0;
/// The endless town is built in square blocks of this side.
const BLOCK: f64 = 32.0;
/// With more walls than this, none is taken for a room.
const MOST_WALLS: usize = 500;

/// A piece of ground.
#[derive(Clone, Debug, PartialEq)]
pub struct Area {
    /// What covers it.
    pub material: Material,
    /// Its corners.
    pub outline: Vec<DVec2>,
    /// The same as triangles, three indices each.
    pub triangles: Vec<u32>,
}

/// One straight side of a wall, with its thickness.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Masonry {
    /// The index of the wall.
    pub wall: usize,
    /// The ends of its middle line.
    pub ends: [DVec2; 2],
    /// Half its thickness.
    pub half_width: f64,
}

/// All that is at rest in a level and is only looked at. Lengths are the level's.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Layout {
    /// Which palette it has.
    pub district: District,
    /// The level's metres in one metre of the town.
    pub unit: f64,
    /// From the bottom up.
    pub areas: Vec<Area>,
    /// The sides of all walls.
    pub masonry: Vec<Masonry>,
    /// Whatever stands on the areas.
    pub features: Vec<Feature>,
    /// The corners of the box outside which the town goes on for ever.
    pub clearing: [DVec2; 2],
    /// The corners of the box round the rooms and the goals, if there are rooms.
    pub stage: Option<[DVec2; 2]>,
    /// In a side view, the height on which the distant town stands.
    pub skyline: f64,
}

/// Whether a wall goes most of the way round something.
fn encloses(wall: &Wall) -> bool {
    let length: f64 = wall.edges().map(|(from, to)| from.distance(to)).sum();
    let gap = wall.path[0].distance(wall.path[wall.path.len() - 1]);
    wall.height.is_none() && wall.path.len() >= 3 && (wall.closed || gap < 0.4 * length)
}

impl Layout {
    pub(super) fn new(place: &Place, world: &World) -> Self {
        let mut layout = Self { district: place.district, unit: place.unit, ..Self::default() };
        let goals = world.goals().iter().map(|goal| goal.position);
        let things: Vec<_> = place.things.iter().map(|thing| thing.ends[0]).chain(goals).collect();
        let corners = world
            .walls()
            .iter()
            .map(|wall| &wall.path)
            .chain(world.pits().iter().map(|pit| &pit.path));
        let mut content: Vec<_> = corners.flatten().chain(&things).copied().collect();
        let mut star_court = None;
        if let Gravity::Star { gm } = world.spacetime().gravity() {
            let radius = 8.0 * gm / world.c().powi(2);
            content.extend([-radius, radius].map(DVec2::splat));
            star_court = Some(Area::new(Material::Paving, plane::strip(&[DVec2::ZERO], radius)));
        }
        let content = bounds(content).unwrap_or_default();

        let (rooms, is_enclosed) = match world.is_side_view() {
            true => (side_view::build(&mut layout, world, &things), true),
            false => layout.build_rooms(world, &things),
        };
        // What stands just outside the rooms is part of the play too.
        layout.stage = layout.stage.and_then(|[low, high]| {
            let is_near =
                |thing: &DVec2| thing.distance(thing.clamp(low, high)) < NEARBY * place.unit;
            bounds(things.iter().copied().filter(is_near).chain([low, high]))
        });
        let is_paved = |feature: &Feature| matches!(feature, Feature::Area(Material::Paving, _));
        let mut streets = rooms;
        layout.areas.splice(..0, star_court.filter(|_| is_enclosed));
        if !is_enclosed && !place.features.iter().any(is_paved) {
            streets.push(town_square(content, place.unit));
            layout.areas.insert(0, Area::new(Material::Paving, streets[streets.len() - 1].clone()));
        }
        place.features.iter().for_each(|feature| layout.add(feature.clone()));

        let built = layout.areas.iter().flat_map(|area| &area.outline).copied();
        let standing =
            layout.features.iter().flat_map(dressing::footprint).flat_map(|capsule| capsule.ends);
        let [low, high] = bounds(built.chain(standing).chain(content)).unwrap_or_default();
        let block = BLOCK * place.unit;
        layout.clearing =
            [(low / block - 0.4).floor() * block, (high / block + 0.4).ceil() * block];
        match (place.is_dressed, world.is_side_view()) {
            (true, true) => side_view::dress(&mut layout, place, world),
            (true, false) => dressing::dress(&mut layout, place, world, &streets),
            (false, _) => {}
        }
        world
            .pits()
            .iter()
            .for_each(|pit| layout.add(Feature::Area(Material::Pit, pit.path.clone())));
        layout
    }

    pub(super) fn add(&mut self, feature: Feature) {
        match feature {
            Feature::Area(material, outline) => self.areas.push(Area::new(material, outline)),
            feature => self.features.push(feature),
        }
    }

    /// Adds a wall whose thickness lies to its left if `side` is 1, to its right if -1, and on both if 0.
    pub(super) fn add_masonry(&mut self, (index, wall): (usize, &Wall), side: f64) {
        let half_width = self.unit * if side == 0.0 { THIN } else { THICK };
        let middle = plane::offset(&wall.path, wall.closed, side * half_width);
        let sides = plane::sides(&middle).take(middle.len() - usize::from(!wall.closed));
        self.masonry.extend(sides.map(|ends| Masonry {
            wall: index,
            ends: ends.into(),
            half_width,
        }));
    }

    /// Paves the rooms of a level that is seen from above. Returns their outlines, and whether the first of
    /// the `things` is in one.
    fn build_rooms(&mut self, world: &World, things: &[DVec2]) -> (Vec<Vec<DVec2>>, bool) {
        let walls = world.walls();
        let enclosures: Vec<_> =
            walls.iter().filter(|wall| walls.len() <= MOST_WALLS && encloses(wall)).collect();
        let holds_observer =
            |wall: &Wall| things.first().is_none_or(|&first| contains(&wall.path, first));
        let (mut rooms, mut blocks) = (Vec::new(), Vec::new());
        for (index, wall) in walls.iter().enumerate() {
            if !enclosures.iter().any(|&known| std::ptr::eq(known, wall)) {
                self.add_masonry((index, wall), 0.0);
                continue;
            }
            let (inward, inside) =
                (plane::winding(&wall.path), wall.path[0].lerp(wall.path[2], 0.4));
            let size = plane::area(&wall.path).abs();
            let is_around = |other: &&Wall| {
                plane::area(&other.path).abs() > size && contains(&other.path, inside)
            };
            let is_inner = enclosures.iter().any(is_around);
            let side = match (wall.closed, is_inner) {
                (true, _) if !holds_observer(wall) => inward,
                (false, true) => 0.0,
                _ => -inward,
            };
            self.add_masonry((index, wall), if wall.mirror { 0.0 } else { side });
            if side == inward && !things.iter().any(|&thing| contains(&wall.path, thing)) {
                blocks.push(Area::new(Material::Lawn, wall.path.clone()));
            } else if !is_inner {
                rooms.push(wall.path.clone());
            }
        }
        self.areas.extend(
            rooms.iter().map(|room| Area::new(Material::Paving, room.clone())).chain(blocks),
        );
        let is_enclosed = enclosures.iter().any(|wall| holds_observer(wall));
        let goals = world.goals().iter().map(|goal| goal.position);
        self.stage = bounds(rooms.iter().flatten().copied().chain(goals)).filter(|_| is_enclosed);
        (rooms, is_enclosed)
    }
}

impl Area {
    pub(super) fn new(material: Material, outline: Vec<DVec2>) -> Self {
        Self { material, triangles: plane::triangles(&outline), outline }
    }
}

/// The outline of a square with cut corners, for a level whose `content` has no walls round it.
fn town_square([low, high]: [DVec2; 2], unit: f64) -> Vec<DVec2> {
    let half = (0.5 * (high - low) + 5.0 * unit).max(DVec2::new(17.0, 9.0) * unit);
    let corner = |sign: DVec2| {
        let (tip, cut) = (low.midpoint(high) + half * sign, sign * (4.0 * unit));
        let pair = [tip - cut.with_x(0.0), tip - cut.with_y(0.0)];
        if sign.x == sign.y { pair } else { [pair[1], pair[0]] }
    };
    [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]]
        .map(DVec2::from)
        .into_iter()
        .flat_map(corner)
        .collect()
}

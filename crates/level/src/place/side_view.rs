//! The scenery of a level that is seen from the side: earth under its floors, and rooms cut open.

use super::dressing::{dice, street_lamp};
use super::plane::{self, bounds, contains};
use super::{Area, Feature, Layout, Material, Place};
use propertime::{DVec2, World};

/// How far the earth reaches beyond a floor, in metres of the town.
const FAR: f64 = 3000.0;
const LAMP_SPACING: f64 = 13.0;
const LAMP_HEIGHT: f64 = 3.4;
/// The most lamps and trees along one side of a wall, and in all.
const MOST_FEATURES: usize = 200;

/// Adds the earth, the rooms and the walls, and returns the outlines of the rooms.
pub(super) fn build(layout: &mut Layout, world: &World, things: &[DVec2]) -> Vec<Vec<DVec2>> {
    let (far, walls) = (FAR * layout.unit, world.walls());
    let corners = || walls.iter().flat_map(|wall| &wall.path).copied();
    layout.stage = bounds(corners());
    let [low, high] = layout.stage.or(bounds(things.iter().copied())).unwrap_or_default();
    let visited: Vec<_> = things
        .iter()
        .copied()
        .take(1)
        .chain(world.goals().iter().map(|goal| goal.position))
        .collect();
    let (mut rooms, mut lowest_floor) = (Vec::new(), None::<f64>);
    for (index, wall) in walls.iter().enumerate() {
        let mut path = wall.path.clone();
        if wall.closed {
            let (is_room, inward) =
                (things.iter().any(|&thing| contains(&path, thing)), plane::winding(&path));
            layout.add_masonry((index, wall), if is_room { -inward } else { inward });
            if is_room {
                rooms.push(path)
            } else {
                layout.add(Feature::Area(Material::Earth, path))
            }
            continue;
        }
        // A wall is solid below, and beyond its ends, if it is a floor with nothing under it.
        let rightward = (path[path.len() - 1].x - path[0].x).signum();
        if rightward < 0.0 {
            path.reverse();
        }
        let (first, last) = (path[0], path[path.len() - 1]);
        let left = if first.x <= low.x { first.x - far } else { first.x };
        let right = if last.x >= high.x { last.x + far } else { last.x };
        let depth = low.y - far;
        path.extend(
            [[right, last.y], [right, depth], [left, depth], [left, first.y]].map(DVec2::from),
        );
        path.dedup();
        let others = walls.iter().take(MOST_FEATURES).filter(|other| !std::ptr::eq(*other, wall));
        let middles = others.flat_map(|other| other.edges()).map(|(from, to)| from.midpoint(to));
        let is_indoors = walls
            .iter()
            .take(MOST_FEATURES)
            .any(|room| room.closed && contains(&room.path, first.midpoint(last)));
        let is_ground = first.x < last.x
            && !is_indoors
            && !middles.chain(visited.iter().copied()).any(|point| contains(&path, point));
        layout.add_masonry((index, wall), if first.x < last.x { -rightward } else { 0.0 });
        if is_ground {
            let floors = wall.edges().filter(|(from, to)| from.y == to.y).map(|(from, _)| from.y);
            lowest_floor = floors.chain(lowest_floor).reduce(f64::min);
            layout.add(Feature::Area(Material::Earth, path));
        }
    }
    layout.skyline = lowest_floor.unwrap_or(low.y);
    if !rooms.is_empty() && lowest_floor.is_none() {
        // A room stands on the ground, and what lies under the start is its cellar.
        layout.skyline = things
            .first()
            .map_or(low.y, |first| (first.y - 0.5 * layout.unit).clamp(low.y, high.y));
        let (left, right, top) = (low.x - far, high.x + far, layout.skyline);
        let earth =
            [[left, top], [left, top - far], [right, top - far], [right, top]].map(DVec2::from);
        layout.areas.insert(0, Area::new(Material::Earth, earth.into()));
    }
    let solid = layout.areas.split_off(usize::from(!rooms.is_empty() && lowest_floor.is_none()));
    layout
        .areas
        .extend(rooms.iter().map(|room| Area::new(Material::Brick, room.clone())).chain(solid));
    rooms
}

/// Stands lamps on the level floors, and trees on those in the open.
pub(super) fn dress(layout: &mut Layout, place: &Place, world: &World) {
    let unit = layout.unit;

    let level_sides =
        world.walls().iter().flat_map(|wall| wall.edges()).filter(|(from, to)| from.y == to.y);
    let places = level_sides.flat_map(|(from, to)| {
        let count = (from.distance(to) / (LAMP_SPACING * unit)).round();
        (0..(count as usize).min(MOST_FEATURES))
            .map(move |index| from.lerp(to, (index as f64 + 0.4) / count))
    });
    for (number, foot) in places.take(MOST_FEATURES).enumerate() {
        let flame = foot + DVec2::Y * (LAMP_HEIGHT * unit);
        let behind = layout
            .areas
            .iter()
            .rev()
            .find(|area| contains(&area.outline, flame))
            .map(|area| area.material);
        let is_under_roof = world.walls().iter().any(|wall| wall.closed);
        if behind == Some(Material::Earth) || (behind.is_none() && is_under_roof) {
            continue;
        }
        if !place.has_lamp_near(flame) {
            layout.add(street_lamp(flame, number, unit, world.c()));
        }
        let [chance, size, ..] = dice(foot / unit, 3);
        let is_clear = place
            .things
            .iter()
            .all(|thing| (thing.ends[0].x - foot.x).abs() > thing.radius + 6.0 * unit);
        if behind.is_none() && foot.y == layout.skyline && is_clear && chance < 0.7 {
            let radius = (1.5 + 0.8 * size) * unit;
            layout.add(Feature::Tree {
                position: foot + DVec2::new(-3.2 * unit, 1.8 * radius),
                radius,
            });
        }
    }
}

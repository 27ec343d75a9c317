//! Finds what casts shadows: walls, houses, doors, fixed outlines, and discs along their worldlines.

use super::Town;
use super::lamps::{ALWAYS, BLAST, MOST_SPELLS, device_spells};
use crate::ground::{Blocker, Shape};
use glam::DVec2;
use propertime::{Event, ObjectId, ObjectView, View};
use propertime_level::place::Feature;
use propertime_level::{Look, Symbol};

/// With more sides than this in view, nothing casts a shadow.
const MOST_SIDES: usize = 1500;
/// The most edges of one object, and the most discs, that do.
const MOST_EDGES: usize = 64;
const MOST_DISCS: usize = 14;
/// A disc's recent worldline is followed in this many straight pieces, for as long as light needs to go this many
/// metres of the town.
const PIECES: u32 = 6;
const RECENT: f64 = 20.0;

fn at_rest(ends: [DVec2; 2], times: [f64; 2]) -> Blocker {
    Blocker { shape: Shape::Side(ends), times }
}

/// The edges of an object that never moves. A door's are there between the spells in which it is open.
fn fixed_sides(view: &View, object: &ObjectView) -> Vec<Blocker> {
    let open = device_spells(view, object.id())
        .into_iter()
        .take(MOST_SPELLS)
        .flat_map(|[on, off]| [off.time, on.time]);
    let bounds: Vec<_> = [ALWAYS[1]].into_iter().chain(open).chain([ALWAYS[0]]).collect();
    let shut = || {
        bounds
            .as_chunks()
            .0
            .iter()
            .filter(|[until, since]| since < until)
            .map(|&[until, since]| [since, until])
    };
    let frame = object.frame();
    let points: Vec<_> = object
        .points()
        .map(|point| point.0)
        .zip(object.rest_points())
        .take(2 * MOST_EDGES)
        .collect();
    let place = |name| {
        points
            .iter()
            .find(|point| point.0 == name)
            .map(|point| frame.origin.position + frame.turn.rotate(point.1))
    };
    let sides =
        object.edges().take(MOST_EDGES).filter_map(|edge| place(edge.from).zip(place(edge.to)));
    sides.flat_map(|ends| shut().map(move |times| at_rest(ends.into(), times))).collect()
}

/// A disc where it has been for the last `duration` of world time. Light that passed it then is still on its way.
fn disc_along_worldline(object: &ObjectView, radius: f64, duration: f64) -> Vec<Blocker> {
    let now = object.frame().origin.time;
    let event = |back: u32| {
        let time = now - duration * (f64::from(back) / f64::from(PIECES)).powi(2);
        Event::new(time, object.position_at(time))
    };
    let mut events = vec![event(0), event(1)];
    for next in (2..=PIECES).map(event) {
        let [.., first, middle] = events[..] else { continue };
        let straight = first
            .position
            .lerp(next.position, (middle.time - first.time) / (next.time - first.time));
        events.truncate(
            events.len() - usize::from(straight.distance(middle.position) < 0.03 * radius),
        );
        events.push(next);
    }
    let piece = |pair: &[Event]| {
        // Its far side is in view a little later than its centre.
        let until = if pair[0].time == now { now + 0.1 * duration } else { pair[0].time };
        Blocker { shape: Shape::Disc([pair[1], pair[0]], radius), times: [pair[1].time, until] }
    };
    events.windows(2).filter(|pair| pair[1].time < pair[0].time).map(piece).collect()
}

impl Town<'_> {
    pub(super) fn add_blockers(&mut self, view: &View, objects: &[(ObjectId, &Look)]) {
        let (world, unit) = (view.world(), self.setting.unit);
        let walls = world.walls().iter().filter(|wall| wall.height.is_none());
        let mut blockers: Vec<_> =
            walls.flat_map(|wall| wall.edges()).map(|ends| at_rest(ends.into(), ALWAYS)).collect();
        for feature in self.layout.features.iter().filter(|_| !world.is_side_view()) {
            if let Feature::House { position, size, axis } = *feature {
                let corners = [[0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5], [0.5, -0.5], [0.5, 0.5]];
                let corners =
                    corners.map(|corner| position + axis.rotate(size * DVec2::from(corner)));
                blockers.extend(corners.windows(2).map(|ends| at_rest([ends[0], ends[1]], ALWAYS)));
            }
        }
        let mut discs = 0..MOST_DISCS;
        let may_block = |(_, look): &&(ObjectId, &Look)| {
            look.symbol.is_none_or(|symbol| symbol == Symbol::Door)
        };
        for object in objects
            .iter()
            .filter(may_block)
            .take(MOST_SIDES)
            .filter_map(|object| view.object(object.0))
        {
            if object.is_fixture() && (object.is_solid() || object.has_device()) && !object.is_low()
            {
                blockers.extend(fixed_sides(view, &object));
            }
            let is_near = |_: &f64| {
                self.cells.may_show(
                    &self.setting,
                    [object.frame().origin.position; 2],
                    RECENT * unit,
                )
            };
            if let Some(radius) = object
                .radius()
                .filter(is_near)
                .filter(|_| !object.has_device() && discs.next().is_some())
            {
                blockers.extend(disc_along_worldline(&object, radius, RECENT * unit / world.c()));
            }
        }
        blockers.retain(|blocker| {
            self.cells.may_show(&self.setting, blocker.shape.ends(), BLAST * unit)
        });
        if blockers.len() <= MOST_SIDES {
            self.lighting.set_blockers(blockers);
        }
    }
}

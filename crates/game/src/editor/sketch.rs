//! The outline and the handles of a thing, read from the draft, so that even a level with a fault
//! can be seen and mended.

use super::draft::{Change, Draft, Place};
use super::things::Thing;
use super::values::{self, items, read_number, read_text, read_vector, read_velocity};
use crate::geometry::distance_to_segment;
use propertime::DVec2;
use std::collections::BTreeMap;

/// The arrow of a velocity of c is this long, in points. It starts this far from the centre.
const ARROW: (f64, f64) = (130.0, 22.0);
const TOP_SPEED: f64 = 0.99;

/// What dragging a handle changes.
#[derive(Clone, Debug, PartialEq)]
pub enum Grip {
    /// A vector that is measured from this origin.
    Point(DVec2),
    /// A distance from this centre.
    Radius(DVec2),
    Velocity(DVec2),
    /// The radius of the edge between these ends.
    Bend(DVec2, DVec2),
    /// A new corner before this index of a path.
    Split(usize),
}

#[derive(Clone, Debug)]
pub struct Handle {
    pub at: DVec2,
    pub place: Place,
    pub grip: Grip,
}

#[derive(Clone, Debug)]
pub struct Sketch {
    pub thing: Thing,
    pub centre: Option<DVec2>,
    pub radius: f64,
    pub lines: Vec<Vec<DVec2>>,
    /// By name, where they are in the level.
    pub points: Vec<(String, DVec2)>,
    pub handles: Vec<Handle>,
}

/// From `from` to `to`, along the shorter arc that bulges left.
fn arc(from: DVec2, to: DVec2, radius: Option<f64>) -> Vec<DVec2> {
    let (middle, half) = (from.midpoint(to), 0.5 * (to - from));
    let Some(radius) = radius.filter(|radius| radius.abs() >= half.length() && half != DVec2::ZERO)
    else {
        return vec![from, middle, to];
    };
    let angle = (half.length() / radius).asin();
    let point = |share: f64| {
        middle
            + half
                .normalize()
                .rotate(DVec2::new((share * angle).sin(), (share * angle).cos() - angle.cos()))
                * radius
    };
    (-8..=8).map(|step| point(f64::from(step) / 8.0)).collect()
}

impl Sketch {
    /// Of every thing. `scale` is points for each metre.
    pub fn all(draft: &Draft, scale: f64) -> Vec<Self> {
        let mut sketches: Vec<_> =
            Thing::all(draft.root()).map(|thing| Self::of(draft, thing, scale)).collect();
        let by_id = Self::by_id(&sketches, draft);
        let end = |name: &str| {
            by_id.get(name).and_then(|sketch| sketch.centre).or_else(|| {
                name.rmatch_indices('.').find_map(|(dot, _)| {
                    let points = &by_id.get(&name[..dot])?.points;
                    Some(points.iter().find(|point| point.0 == name[dot + 1..])?.1)
                })
            })
        };
        let line = |rope: &Self| {
            ["from", "to"]
                .into_iter()
                .filter_map(|key| end(read_text(rope.thing.get(draft, key))?))
                .collect()
        };
        let is_rope = |sketch: &Self| sketch.thing.kind == "rope";
        let lines: Vec<Vec<DVec2>> =
            sketches.iter().filter(|sketch| is_rope(sketch)).map(line).collect();
        for (rope, line) in sketches.iter_mut().filter(|sketch| is_rope(sketch)).zip(lines) {
            rope.lines = vec![line];
        }
        sketches
    }

    pub fn by_id<'s>(sketches: &'s [Self], draft: &'s Draft) -> BTreeMap<&'s str, &'s Self> {
        sketches.iter().rev().filter_map(|sketch| Some((sketch.thing.id(draft)?, sketch))).collect()
    }

    fn of(draft: &Draft, thing: Thing, scale: f64) -> Self {
        let mut sketch = Self {
            thing,
            centre: None,
            radius: 0.0,
            lines: Vec::new(),
            points: Vec::new(),
            handles: Vec::new(),
        };
        let anchors = thing.anchors(draft);
        match (thing.kind, anchors.first()) {
            ("wall" | "pit", _) => sketch.path(
                anchors,
                thing.kind == "pit"
                    || thing.get(draft, "closed").and_then(|closed| closed.as_bool()) == Some(true),
            ),
            ("swarm", Some(&(_, origin))) => sketch.swarm(draft, origin),
            (_, Some(&(_, centre))) => sketch.body(draft, centre, scale),
            _ => {}
        }
        sketch
    }

    fn handle(&mut self, at: DVec2, place: Place, grip: Grip) {
        self.handles.push(Handle { at, place, grip });
    }

    fn path(&mut self, corners: Vec<(Place, DVec2)>, is_closed: bool) {
        let line: Vec<_> = corners
            .iter()
            .chain(corners.first().filter(|_| is_closed))
            .map(|corner| corner.1)
            .collect();
        for (index, ends) in line.windows(2).enumerate() {
            self.handle(
                ends[0].midpoint(ends[1]),
                self.thing.place().key("path"),
                Grip::Split(index + 1),
            );
        }
        corners
            .into_iter()
            .for_each(|(place, at)| self.handle(at, place, Grip::Point(DVec2::ZERO)));
        self.lines.push(line);
    }

    fn swarm(&mut self, draft: &Draft, origin: DVec2) {
        let number = |key, default| read_number(self.thing.get(draft, key)).unwrap_or(default);
        let radius = number("radius", 0.5);
        let extent = (DVec2::new(number("columns", 1.0), number("rows", 1.0)) - 1.0)
            * number("pitch", 4.0 * radius);
        let (low, high) = (origin - radius, origin + extent + radius);
        self.lines.push(vec![low, low.with_x(high.x), high, low.with_y(high.y), low]);
        (self.centre, self.radius) = (Some(origin + 0.5 * extent), 0.5 * extent.min_element());
    }

    fn body(&mut self, draft: &Draft, centre: DVec2, scale: f64) {
        let (thing, place) = (self.thing, self.thing.place());
        let usual = [("goal", 1.5), ("player", 0.5), ("twin", 0.5)]
            .into_iter()
            .find(|usual| usual.0 == thing.kind)
            .map(|usual| usual.1);
        self.centre = Some(centre);
        if let Some(radius) = read_number(thing.get(draft, "radius")).or(usual) {
            self.radius = radius;
            self.handle(centre + DVec2::NEG_Y * radius, place.key("radius"), Grip::Radius(centre));
        }
        if let Some(direction) = read_vector(thing.get(draft, "direction")) {
            self.handle(
                centre + direction.normalize_or_zero() * (70.0 / scale),
                place.key("direction"),
                Grip::Point(centre),
            );
        }
        if matches!(thing.kind, "object" | "player" | "twin") {
            let c = read_number(draft.root().get("c")).unwrap_or(10.0);
            let beta = read_velocity(thing.get(draft, "velocity"), c).unwrap_or_default();
            let tip = (beta * ARROW.0 + beta.normalize_or(DVec2::X) * ARROW.1) / scale;
            self.handle(centre + tip, place.key("velocity"), Grip::Velocity(centre));
        }
        for (name, point) in thing
            .get(draft, "points")
            .and_then(|points| points.as_table_like())
            .into_iter()
            .flat_map(|points| points.iter())
        {
            let (fixed, moving) =
                (place.key("points").key(name), place.key("points").key(name).index(0).key("at"));
            let place = if read_vector(Some(point)).is_some() { fixed } else { moving };
            let at = centre + read_vector(draft.get(&place)).unwrap_or_default();
            self.points.push((name.into(), at));
            self.handle(at, place, Grip::Point(centre));
        }
        let places: BTreeMap<_, _> = self.points.iter().cloned().collect();
        for (index, edge) in items(thing.get(draft, "edges")).enumerate() {
            let end = |key| places.get(read_text(edge.get(key))?).copied();
            let Some((from, to)) = end("from").zip(end("to")) else { continue };
            let line = arc(from, to, read_number(edge.get("radius")));
            self.handle(
                line[line.len() / 2],
                place.key("edges").index(index).key("radius"),
                Grip::Bend(from, to),
            );
            self.lines.push(line);
        }
    }

    /// The points that a box around it must hold.
    pub fn extremes(&self) -> impl Iterator<Item = DVec2> {
        let disc =
            self.centre.into_iter().flat_map(|centre| [centre - self.radius, centre + self.radius]);
        disc.chain(self.lines.iter().flatten().copied())
    }

    /// How far `at` is from it. Inside a large disc counts as a little off, so that what lies on
    /// that disc can be picked.
    pub fn distance(&self, at: DVec2, reach: f64) -> f64 {
        // A rope ends in the middle of a body, and a click there means the body.
        let least = if self.thing.kind == "rope" { 0.95 * reach } else { 0.0 };
        let to_segment = |ends: &[DVec2]| distance_to_segment(at, ends[0], ends[1]).max(least);
        let to_disc = |centre: DVec2| {
            (at.distance(centre) - self.radius).max(0.9 * reach).min(0.6 * at.distance(centre))
        };
        self.lines
            .iter()
            .flat_map(|line| line.windows(2))
            .map(to_segment)
            .chain(self.centre.map(to_disc))
            .fold(f64::INFINITY, f64::min)
    }
}

impl Handle {
    /// What it means to drag it to `pointer`. `snap` brings a length onto the grid.
    pub fn drag(&mut self, pointer: DVec2, scale: f64, snap: impl Fn(f64) -> f64) -> Change {
        let (place, snapped) = (self.place.clone(), pointer.map(&snap));
        match self.grip {
            Grip::Point(origin) => Change::Set(place, values::vector(snapped - origin)),
            Grip::Radius(centre) => Change::Set(
                place,
                values::number(
                    (snap(4.0 * pointer.distance(centre)) / 4.0).max(snap(40.0 / scale) / 10.0),
                ),
            ),
            Grip::Velocity(centre) => {
                let reach = (pointer - centre) * scale;
                let beta = reach.normalize_or_zero()
                    * ((reach.length() - ARROW.1) / ARROW.0).clamp(0.0, TOP_SPEED);
                // Near an axis it keeps to that axis, and rounding never takes it up to c.
                let part = |part: f64| {
                    if part.abs() < 0.08 * beta.length() {
                        0.0
                    } else {
                        (part * 100.0).trunc() / 100.0
                    }
                };
                Change::Set(
                    place,
                    beta.to_array().map(part).map(values::part_of_c).into_iter().collect(),
                )
            }
            Grip::Bend(from, to) => {
                let half = 0.5 * from.distance(to);
                let bulge =
                    (to - from).normalize_or_zero().perp_dot(pointer - from).clamp(-half, half);
                let radius = (half * half + bulge * bulge) / (2.0 * bulge.abs());
                let step = 10_f64.powf(radius.log10().floor() - 2.0);
                match bulge.abs() * scale < 5.0 {
                    true => Change::Remove(place),
                    false => Change::Set(
                        place,
                        values::number(((radius / step).ceil() * step).copysign(bulge)),
                    ),
                }
            }
            Grip::Split(index) => {
                (self.place, self.grip) = (place.index(index), Grip::Point(DVec2::ZERO));
                Change::Insert(place, index, values::vector(snapped))
            }
        }
    }
}

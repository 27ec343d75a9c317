//! The outline and drag handles of an entity. They are read from the draft's TOML, so that a level
//! with an error can still be seen and fixed.

use super::draft::{Change, Draft, KeyPath};
use super::entities::Entity;
use super::values::{self, items, read_text};
use propertime::DVec2;
use propertime_level::place::distance_to_segment;
use propertime_level::units::Dimension;
use std::collections::BTreeMap;

/// A velocity arrow's length in UI points: what a speed of c adds, and the length at rest.
const ARROW: (f64, f64) = (130.0, 22.0);
const TOP_SPEED: f64 = 0.99;

/// The radius of the ring that stands for a hinge, in UI points.
const HINGE_RADIUS: f64 = 7.0;

/// What dragging a handle changes.
#[derive(Clone, Debug, PartialEq)]
pub enum HandleKind {
    /// A vector that is measured from this origin.
    Point(DVec2),
    /// A distance from this centre.
    Radius(DVec2),
    /// The velocity of the body at this centre.
    Velocity(DVec2),
    /// The radius of the edge between these ends.
    Bend(DVec2, DVec2),
    /// A new corner before this index of a path.
    Split(usize),
}

#[derive(Clone, Debug)]
pub struct Handle {
    pub at: DVec2,
    pub key_path: KeyPath,
    pub kind: HandleKind,
}

#[derive(Clone, Debug)]
pub struct Gizmo {
    pub entity: Entity,
    pub centre: Option<DVec2>,
    pub radius: f64,
    pub lines: Vec<Vec<DVec2>>,
    /// The object's named points, in level coordinates.
    pub points: Vec<(String, DVec2)>,
    pub handles: Vec<Handle>,
}

/// A polyline from `from` to `to` along the shorter arc, which bulges left for a positive radius.
/// It is straight if the radius is missing or too small.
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

impl Gizmo {
    /// The gizmos of all entities, from back to front. `scale` is UI points for each metre.
    pub fn all(draft: &Draft, scale: f64) -> Vec<Self> {
        let mut gizmos: Vec<_> =
            Entity::all(draft.root()).map(|entity| Self::of(draft, entity, scale)).collect();
        let by_id = Self::by_id(&gizmos, draft);
        let end = |name: &str| {
            by_id.get(name).and_then(|gizmo| gizmo.centre).or_else(|| {
                name.rmatch_indices('.').find_map(|(dot, _)| {
                    let points = &by_id.get(&name[..dot])?.points;
                    Some(points.iter().find(|point| point.0 == name[dot + 1..])?.1)
                })
            })
        };
        let lines = |joint: &Self| {
            let ends: Vec<_> = ["from", "to"]
                .into_iter()
                .filter_map(|key| end(read_text(joint.entity.get(draft, key))?))
                .collect();
            // A hinge's ends are at one place, so it is a ring. A line shows if they have come apart.
            let ring = |&at: &DVec2| {
                (0..=16)
                    .map(|step| {
                        at + DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 16.0)
                            * (HINGE_RADIUS / scale)
                    })
                    .collect()
            };
            ends.first()
                .filter(|_| joint.entity.kind == "hinge")
                .map(ring)
                .into_iter()
                .chain([ends])
                .collect()
        };
        let is_joint = |gizmo: &Self| gizmo.entity.is_joint();
        let all: Vec<Vec<Vec<DVec2>>> =
            gizmos.iter().filter(|gizmo| is_joint(gizmo)).map(lines).collect();
        for (joint, lines) in gizmos.iter_mut().filter(|gizmo| is_joint(gizmo)).zip(all) {
            joint.lines = lines;
        }
        gizmos
    }

    pub fn by_id<'s>(gizmos: &'s [Self], draft: &'s Draft) -> BTreeMap<&'s str, &'s Self> {
        gizmos.iter().rev().filter_map(|gizmo| Some((gizmo.entity.id(draft)?, gizmo))).collect()
    }

    fn of(draft: &Draft, entity: Entity, scale: f64) -> Self {
        let mut gizmo = Self {
            entity,
            centre: None,
            radius: 0.0,
            lines: Vec::new(),
            points: Vec::new(),
            handles: Vec::new(),
        };
        let anchors = entity.anchors(draft);
        match (entity.kind, anchors.first()) {
            _ if entity.has_path(draft) => gizmo.path(
                anchors,
                entity.kind == "pit"
                    || (entity.kind == "scenery" && entity.get(draft, "width").is_none())
                    || entity.get(draft, "closed").and_then(|closed| closed.as_bool())
                        == Some(true),
            ),
            ("swarm", Some(&(_, origin))) => gizmo.swarm(draft, origin),
            ("scenery", Some(&(_, centre)))
                if let Some(size) = draft.point(entity.get(draft, "size")) =>
            {
                gizmo.house(draft, centre, size)
            }
            (_, Some(&(_, centre))) => gizmo.body(draft, centre, scale),
            _ => {}
        }
        gizmo
    }

    fn handle(&mut self, at: DVec2, key_path: KeyPath, kind: HandleKind) {
        self.handles.push(Handle { at, key_path, kind });
    }

    fn path(&mut self, corners: Vec<(KeyPath, DVec2)>, is_closed: bool) {
        let line: Vec<_> = corners
            .iter()
            .chain(corners.first().filter(|_| is_closed))
            .map(|corner| corner.1)
            .collect();
        for (index, ends) in line.windows(2).enumerate() {
            self.handle(
                ends[0].midpoint(ends[1]),
                self.entity.key_path().key("path"),
                HandleKind::Split(index + 1),
            );
        }
        corners
            .into_iter()
            .for_each(|(key_path, at)| self.handle(at, key_path, HandleKind::Point(DVec2::ZERO)));
        self.lines.push(line);
    }

    fn house(&mut self, draft: &Draft, centre: DVec2, size: DVec2) {
        let axis = DVec2::from_angle(
            draft.quantity(self.entity.get(draft, "angle"), Dimension::Angle).unwrap_or(0.0),
        );
        let corners = [[0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5], [0.5, -0.5], [0.5, 0.5]];
        self.lines
            .push(corners.map(|corner| centre + axis.rotate(size * DVec2::from(corner))).into());
        (self.centre, self.radius) = (Some(centre), 0.5 * size.min_element());
    }

    fn swarm(&mut self, draft: &Draft, origin: DVec2) {
        let number = |key, default| draft.length(self.entity.get(draft, key)).unwrap_or(default);
        let radius = number("radius", 0.5);
        let extent = (DVec2::new(number("columns", 1.0), number("rows", 1.0)) - 1.0)
            * number("pitch", 4.0 * radius);
        let (low, high) = (origin - radius, origin + extent + radius);
        self.lines.push(vec![low, low.with_x(high.x), high, low.with_y(high.y), low]);
        (self.centre, self.radius) = (Some(origin + 0.5 * extent), 0.5 * extent.min_element());
    }

    fn body(&mut self, draft: &Draft, centre: DVec2, scale: f64) {
        let (entity, key_path) = (self.entity, self.entity.key_path());
        let usual = [("goal", 1.5), ("player", 0.5), ("twin", 0.5)]
            .into_iter()
            .find(|usual| usual.0 == entity.kind)
            .map(|usual| usual.1);
        self.centre = Some(centre);
        if let Some(radius) = draft.length(entity.get(draft, "radius")).or(usual) {
            self.radius = radius;
            self.handle(
                centre + DVec2::NEG_Y * radius,
                key_path.key("radius"),
                HandleKind::Radius(centre),
            );
        }
        if let Some(direction) = draft.point(entity.get(draft, "direction")) {
            self.handle(
                centre + direction.normalize_or_zero() * (70.0 / scale),
                key_path.key("direction"),
                HandleKind::Point(centre),
            );
        }
        if matches!(entity.kind, "object" | "player" | "twin")
            && entity.get(draft, "energy").is_none()
        {
            let beta = draft.beta(entity.get(draft, "velocity")).unwrap_or_default();
            let tip = (beta * ARROW.0 + beta.normalize_or(DVec2::X) * ARROW.1) / scale;
            self.handle(centre + tip, key_path.key("velocity"), HandleKind::Velocity(centre));
        }
        for (name, point) in entity
            .get(draft, "points")
            .and_then(|points| points.as_table_like())
            .into_iter()
            .flat_map(|points| points.iter())
        {
            let (fixed, moving) = (
                key_path.key("points").key(name),
                key_path.key("points").key(name).index(0).key("at"),
            );
            let key_path = if draft.point(Some(point)).is_some() { fixed } else { moving };
            let at = centre + draft.point(draft.get(&key_path)).unwrap_or_default();
            self.points.push((name.into(), at));
            self.handle(at, key_path, HandleKind::Point(centre));
        }
        let places: BTreeMap<_, _> = self.points.iter().cloned().collect();
        for (index, edge) in items(entity.get(draft, "edges")).enumerate() {
            let end = |key| places.get(read_text(edge.get(key))?).copied();
            let Some((from, to)) = end("from").zip(end("to")) else { continue };
            let line = arc(from, to, draft.length(edge.get("radius")));
            self.handle(
                line[line.len() / 2],
                key_path.key("edges").index(index).key("radius"),
                HandleKind::Bend(from, to),
            );
            self.lines.push(line);
        }
    }

    /// Points whose bounding box contains the gizmo.
    pub fn bounding_points(&self) -> impl Iterator<Item = DVec2> {
        let disc =
            self.centre.into_iter().flat_map(|centre| [centre - self.radius, centre + self.radius]);
        disc.chain(self.lines.iter().flatten().copied())
    }

    /// Whether `at` is on the body's disc or within its outline, or no farther than `reach` from either.
    pub fn covers(&self, at: DVec2, reach: f64) -> bool {
        let sides = || self.lines.iter().flat_map(|line| line.windows(2));
        let crosses_ray = |ends: &&[DVec2]| {
            (ends[0].y > at.y) != (ends[1].y > at.y)
                && ((ends[1] - ends[0]).perp_dot(at - ends[0]) > 0.0) == (ends[1].y > at.y)
        };
        self.centre.is_some_and(|centre| centre.distance(at) <= self.radius + reach)
            || sides().any(|ends| distance_to_segment(at, ends[0], ends[1]) <= reach)
            || (sides().filter(crosses_ray).count() % 2 == 1 && sides().count() > 2)
    }

    /// The distance from `at` for picking, in metres. Most of a large disc counts as just within
    /// `reach`, so that an entity lying on the disc is picked first.
    pub fn distance(&self, at: DVec2, reach: f64) -> f64 {
        // A rope ends in the middle of a body, and a click there means the body.
        let least = if self.entity.kind == "rope" { 0.95 * reach } else { 0.0 };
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
    /// The edit made by dragging the handle to `pointer`. `snap` rounds a length to the grid.
    pub fn drag(&mut self, pointer: DVec2, scale: f64, snap: impl Fn(f64) -> f64) -> Change {
        let (key_path, snapped) = (self.key_path.clone(), pointer.map(&snap));
        match self.kind {
            HandleKind::Point(origin) => Change::Set(key_path, values::vector(snapped - origin)),
            HandleKind::Radius(centre) => Change::Set(
                key_path,
                values::number(
                    (snap(4.0 * pointer.distance(centre)) / 4.0).max(snap(40.0 / scale) / 10.0),
                ),
            ),
            HandleKind::Velocity(centre) => {
                let reach = (pointer - centre) * scale;
                let beta = reach.normalize_or_zero()
                    * ((reach.length() - ARROW.1) / ARROW.0).clamp(0.0, TOP_SPEED);
                // Snap to an axis when near one, and round toward zero so that the speed stays below c.
                let part = |part: f64| {
                    if part.abs() < 0.08 * beta.length() {
                        0.0
                    } else {
                        (part * 100.0).trunc() / 100.0
                    }
                };
                Change::Set(
                    key_path,
                    beta.to_array().map(part).map(values::part_of_c).into_iter().collect(),
                )
            }
            HandleKind::Bend(from, to) => {
                let half = 0.5 * from.distance(to);
                let bulge =
                    (to - from).normalize_or_zero().perp_dot(pointer - from).clamp(-half, half);
                let radius = (half * half + bulge * bulge) / (2.0 * bulge.abs());
                let step = 10_f64.powf(radius.log10().floor() - 2.0);
                match bulge.abs() * scale < 5.0 {
                    true => Change::Remove(key_path),
                    false => Change::Set(
                        key_path,
                        values::number(((radius / step).ceil() * step).copysign(bulge)),
                    ),
                }
            }
            HandleKind::Split(index) => {
                (self.key_path, self.kind) =
                    (key_path.index(index), HandleKind::Point(DVec2::ZERO));
                Change::Insert(key_path, index, values::vector(snapped))
            }
        }
    }
}

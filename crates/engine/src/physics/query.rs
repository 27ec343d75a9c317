//! What a shape overlaps, and what it meets first along a line, at one world time.

use super::Physics;
use crate::DVec2;
use crate::body::{BodyId, Role};
use crate::common::{BuildError, Found, Groups, KeyPath, Look, ObjectId, Obstacle, first_time};
use crate::geometry::Silhouette;
use crate::shape::segment_distance;

/// A shape to ask about. It is at rest in the world's frame, and laid out about the place that a query gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A disc of this radius.
    Disc(f64),
    /// A filled polygon with these corners. One corner makes a point, and two a line.
    Polygon(Vec<DVec2>),
}

impl Shape {
    /// A polygon with these corners.
    pub fn polygon(corners: impl IntoIterator<Item = impl Into<DVec2>>) -> Self {
        Self::Polygon(corners.into_iter().map(Into::into).collect())
    }

    /// A single point.
    pub fn point() -> Self {
        Self::Polygon(vec![DVec2::ZERO])
    }

    pub(crate) fn check(&self) -> Result<(), BuildError> {
        let at = KeyPath::root("shape");
        match self {
            Self::Disc(radius) => at.not_negative(*radius).map(drop),
            Self::Polygon(corners) => {
                at.require(!corners.is_empty(), "this list needs at least one entry")?;
                corners.iter().try_for_each(|&corner| at.vector(corner).map(drop))
            }
        }
    }

    fn reach(&self) -> f64 {
        match self {
            Self::Disc(radius) => *radius,
            Self::Polygon(corners) => {
                corners.iter().map(|corner| corner.length()).fold(0.0, f64::max)
            }
        }
    }

    fn at(&self, place: DVec2) -> Silhouette {
        match self {
            Self::Disc(radius) => Silhouette::disc(place, *radius),
            Self::Polygon(corners) => Silhouette::polygon(
                &corners.iter().map(|corner| place + corner).collect::<Vec<_>>(),
            ),
        }
    }
}

/// What a query can find. By default that is every wall and every solid object.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct QueryFilter {
    groups: Groups,
    except: Option<ObjectId>,
    sensors: bool,
}

impl QueryFilter {
    crate::common::setters! {
        /// Only what a body with these groups would meet.
        groups: Groups;
        /// Not this object, nor what it carries.
        except: ObjectId => Some;
        /// Whether sensors count too.
        sensors: bool;
    }
}

/// Where a shape first touches something; see [`World::cast`](crate::World::cast).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShapeHit {
    /// What it touches.
    pub obstacle: Obstacle,
    /// How far it has come; 0 if it overlaps that from the start.
    pub distance: f64,
    /// The place where they touch.
    pub point: DVec2,
    /// The obstacle's unit normal there; zero if they overlap from the start.
    pub normal: DVec2,
}

impl Physics {
    /// Calls `found` with each thing that passes `filter` and may come within `reach` of a segment.
    fn visit_silhouettes(
        &self,
        (ends, reach): ([DVec2; 2], f64),
        filter: QueryFilter,
        time: f64,
        mut found: impl FnMut(Obstacle, Silhouette),
    ) {
        let bodies = &self.bodies;
        bodies.walls().visit_near(ends, reach, |edge| {
            let edge = bodies.walls().edge(edge);
            if filter.groups.meets(edge.groups) {
                found(Obstacle::Wall(edge.wall), Silhouette::polygon(&edge.ends));
            }
        });
        let except = filter.except.and_then(|id| bodies.resolve(id)).map(|body| body.family);
        let is_near = |id: BodyId| {
            let proxy = self.predictor.proxy(id);
            bodies[id].is_solid()
                && segment_distance(proxy.at(time), ends[0], ends[1]) <= proxy.radius + reach
        };
        for (id, body) in
            bodies.iter().filter(|(_, body)| !body.is_part() && body.ended().is_none())
        {
            let parts = self.links.parts_of(body);
            let counts = match body.role {
                _ if body.is_sensor => filter.sensors,
                Role::Elastic => parts.clone().any(is_near),
                _ => is_near(id),
            };
            if counts && Some(body.family) != except && filter.groups.meets(body.groups) {
                found(Obstacle::Object(bodies.handle(id)), Silhouette::of(bodies, id, parts, time));
            }
        }
    }

    pub fn overlapping(
        &self,
        shape: &Shape,
        place: DVec2,
        filter: QueryFilter,
        time: f64,
    ) -> Vec<Obstacle> {
        let (own, mut found) = (shape.at(place), Vec::new());
        self.visit_silhouettes(([place; 2], shape.reach()), filter, time, |obstacle, other| {
            if own.against(&other, &self.bodies).gap <= 0.0 && !found.contains(&obstacle) {
                found.push(obstacle);
            }
        });
        found
    }

    pub fn cast(
        &self,
        shape: &Shape,
        [from, to]: [DVec2; 2],
        filter: QueryFilter,
        time: f64,
    ) -> Option<ShapeHit> {
        /// A gap of this part of the lengths involved is a touch. Two thin things never get any nearer than 0.
        const TOUCH: f64 = 1e-12;
        let (direction, length) = ((to - from).normalize_or_zero(), from.distance(to));
        let skin = TOUCH * (length + shape.reach() + from.length());
        let mut first: Option<ShapeHit> = None;
        self.visit_silhouettes(([from, to], shape.reach()), filter, time, |obstacle, other| {
            let at =
                |distance: f64| shape.at(from + direction * distance).against(&other, &self.bodies);
            let look = |distance| {
                let gap = at(distance).gap;
                Look { gap: gap - skin, safe: gap - 0.5 * skin, smooth: 1e-3 * length }
            };
            let (mut clear, until) = (0.0, first.map_or(length, |hit| hit.distance));
            loop {
                match first_time((clear, until), look) {
                    Found::NotBefore(further) if further < until => clear = further,
                    Found::NotBefore(_) => return,
                    Found::At(distance) => {
                        let touch = at(distance);
                        let normal = if distance > 0.0 { touch.normal } else { DVec2::ZERO };
                        return first =
                            Some(ShapeHit { obstacle, distance, point: touch.point, normal });
                    }
                }
            }
        });
        first
    }
}

//! The contact points of a crowd. Two discs and two small convex polygons have a quick way, which places
//! each outline once for all its neighbours. All else takes the general narrow phase.

use super::gather::{Crowd, LIVELY, Member, TOP_SPEED};
use crate::DVec2;
use crate::body::{Bodies, Collider, Pair};
use crate::contact::overlap::SLOP;
use crate::geometry::{PairFrame, Pose, WHOLE_POLYGONS, in_order};
use crate::prediction::{Predictor, materials, outlasts};
use crate::shape::segment_distance;
use std::ops::Range;

/// Points are kept within this part of a pair's size, and whatever the pair can close in a step.
pub const SPECULATION: f64 = 0.1;
/// The most corners of a polygon that takes the quick way.
const MOST_CORNERS: usize = 8;

#[derive(Clone, Copy)]
pub struct HeapPoint {
    /// The indices of the members. The second is `None` for a collider that does not yield.
    pub first: usize,
    pub second: Option<usize>,
    pub other: Collider,
    pub point: DVec2,
    /// From the second toward the first.
    pub normal: DVec2,
    pub gap: f64,
    pub size: f64,
    /// The proper velocity, over `c`, of a surface that does not yield.
    pub surface: DVec2,
    pub feature: u64,
    pub friction: f64,
    /// The speed, over `c`, with which it is to part if it closes in this step.
    pub rebound: f64,
    /// Whether it is new, and closes fast enough to count as an impact.
    pub is_impact: bool,
    /// The normal impulse and that of friction in one tick.
    pub impulses: [f64; 2],
    pub total_impulse: f64,
    pub has_pushed: bool,
}

/// A corner of a polygon, and the outward normal of the face that starts there.
#[derive(Clone, Copy)]
struct Face {
    at: DVec2,
    normal: DVec2,
}

enum Placed {
    Disc,
    Polygon(Range<usize>),
    Other,
}

fn place(bodies: &Bodies, member: &Member, faces: &mut Vec<Face>) -> Placed {
    let body = &bodies[member.body.id];
    let Some(outline) = body.solid_graph().map(|graph| &graph.outline) else { return Placed::Disc };
    let is_hollow = body.extras.as_ref().is_some_and(|extras| extras.has_cargo);
    if outline.parts.len() != 1
        || outline.sides.len() != outline.ring.len()
        || outline.ring.len() > MOST_CORNERS
        || body.has_solid_disc()
        || is_hollow
    {
        return Placed::Other;
    }
    let (pose, start) = (Pose::new(body, member.body.start, bodies.c()), faces.len());
    let corner = |index: usize| {
        pose.centre + pose.matrix * outline.vertices[outline.ring[index % outline.ring.len()]].at
    };
    faces.extend((0..outline.ring.len()).map(|index| Face {
        at: corner(index),
        normal: (corner(index) - corner(index + 1)).perp().normalize(),
    }));
    Placed::Polygon(start..faces.len())
}

/// The face of `reference` that `incident` lies farthest beyond, and how far. It stops at one beyond `margin`.
#[inline]
fn widest_face(reference: &[Face], incident: &[Face], margin: f64) -> (usize, f64) {
    let mut widest = (0, f64::NEG_INFINITY);
    for (index, face) in reference.iter().enumerate() {
        let lowest = incident
            .iter()
            .map(|corner| face.normal.dot(corner.at - face.at))
            .fold(f64::INFINITY, |a, b| if b < a { b } else { a });
        if lowest > widest.1 {
            widest = (index, lowest);
            if lowest > margin {
                break;
            }
        }
    }
    widest
}

/// Calls `found` with the place, the normal and the gap of each contact point of two polygons.
#[inline]
fn polygons(pair: [&[Face]; 2], margin: f64, size: f64, mut found: impl FnMut(DVec2, DVec2, f64)) {
    let ours = widest_face(pair[0], pair[1], margin);
    if ours.1 > margin {
        return;
    }
    let theirs = widest_face(pair[1], pair[0], margin);
    // The first is favoured a little, so that the choice does not flicker between steps.
    let (reference, incident, (face, widest), sign) = if theirs.1 > ours.1 + 1e-3 * size {
        (pair[1], pair[0], theirs, 1.0)
    } else {
        (pair[0], pair[1], ours, -1.0)
    };
    if widest > margin {
        return;
    }
    let next = |faces: &[Face], index: usize| {
        faces[if index + 1 == faces.len() { 0 } else { index + 1 }].at
    };
    let Face { at: origin, normal } = reference[face];
    let facing = (1..incident.len()).fold(0, |best, index| {
        if incident[index].normal.dot(normal) < incident[best].normal.dot(normal) {
            index
        } else {
            best
        }
    });
    let (ends, along) = ([next(incident, facing), incident[facing].at], normal.perp());
    let ([low, high], length) =
        (ends.map(|end| along.dot(end - origin)), along.dot(next(reference, face) - origin));
    for place in [low.max(0.0), high.min(length)]
        .into_iter()
        .filter(|_| low < length && high > 0.0 && low < high)
    {
        let point = ends[0].lerp(ends[1], (place - low) / (high - low));
        let gap = normal.dot(point - origin);
        if gap <= margin {
            found(point, normal * sign, gap);
        }
    }
}

impl Crowd {
    /// A point's pair in order, with its normal and its offset from the first of that pair.
    #[inline]
    pub fn in_order(&self, point: &HeapPoint) -> (Pair, DVec2, DVec2) {
        let first = &self.members[point.first];
        match point
            .second
            .map(|second| &self.members[second])
            .filter(|second| second.body.id < first.body.id)
        {
            Some(second) => (
                (second.body.id, Collider::Body(first.body.id)),
                -point.normal,
                point.point - second.position,
            ),
            None => ((first.body.id, point.other), point.normal, point.point - first.position),
        }
    }

    /// A contact point that carries no force.
    #[inline]
    fn point(
        &self,
        first: usize,
        (second, other): (Option<usize>, Collider),
        (point, normal, gap): (DVec2, DVec2, f64),
        feature: u64,
    ) -> HeapPoint {
        let size = self.members[first]
            .size
            .min(second.map_or(f64::INFINITY, |second| self.members[second].size));
        HeapPoint {
            first,
            second,
            other,
            point,
            normal,
            gap,
            size,
            feature,
            surface: DVec2::ZERO,
            friction: 0.0,
            rebound: 0.0,
            is_impact: false,
            impulses: [0.0; 2],
            total_impulse: 0.0,
            has_pushed: false,
        }
    }

    /// Finds the contact points, and marks the members that rest on something or are blocked.
    pub fn find_points(&mut self, bodies: &Bodies, predictor: &Predictor) -> Vec<HeapPoint> {
        let mut points = Vec::with_capacity(2 * self.pairs.len());
        self.add_inner_points(bodies, predictor, &mut points);
        self.add_outer_points(bodies, predictor, &mut points);
        let gravity = bodies.spacetime().pull(DVec2::ZERO).length();
        for point in &mut points {
            let ((pair, _, offset), first) = (self.in_order(point), &self.members[point.first]);
            let (theirs, (restitution, friction)) =
                match point.second.map(|second| &self.members[second]) {
                    Some(second) => (
                        second.body.velocity.proper(),
                        (
                            first.restitution.min(second.restitution),
                            first.friction.min(second.friction),
                        ),
                    ),
                    None => (point.surface, materials(bodies, pair)),
                };
            let known = predictor.recall_at(bodies.now(), pair, point.feature, offset);
            let known = known.filter(|known| {
                known.offset.distance_squared(offset) < (0.25 * point.size).powi(2)
            });
            (point.friction, point.impulses) =
                (friction, known.map_or([0.0; 2], |known| known.impulses_for(self.level.step())));
            let closing = point.normal.dot(theirs - first.body.velocity.proper());
            let gets_clear =
                |speed: f64| speed > 0.0 && outlasts(speed * bodies.c(), gravity, point.size);
            point.is_impact = gets_clear(closing) && point.impulses[0] == 0.0;
            if gets_clear(restitution * closing) {
                point.rebound = restitution * closing;
                self.members[point.first].is_blocked |=
                    restitution > LIVELY && point.gap < closing * bodies.c() * self.duration;
            }
        }
        points
    }

    fn add_inner_points(
        &self,
        bodies: &Bodies,
        predictor: &Predictor,
        points: &mut Vec<HeapPoint>,
    ) {
        let (mut faces, mut general) = (Vec::new(), Vec::new());
        let shapes: Vec<_> =
            self.members.iter().map(|member| place(bodies, member, &mut faces)).collect();
        for &[a, b] in &self.pairs {
            let (ours, theirs) = (&self.members[a], &self.members[b]);
            let (size, other, apart) = (
                ours.size.min(theirs.size),
                Collider::Body(theirs.body.id),
                ours.position - theirs.position,
            );
            let (distance, relative) = (
                apart.length(),
                (ours.body.velocity.proper() - theirs.body.velocity.proper()) * bodies.c(),
            );
            let margin = SPECULATION * size
                + (relative.length() + ours.edge_speed + theirs.edge_speed) * self.duration;
            if distance > ours.reach + theirs.reach + margin
                || predictor.filter().ignores(ours.body.id, other)
                || bodies.are_filtered(ours.body.id, other)
            {
                continue;
            }
            let mut add =
                |found, feature| points.push(self.point(a, (Some(b), other), found, feature));
            match (&shapes[a], &shapes[b]) {
                (Placed::Disc, Placed::Disc) => {
                    let normal = if distance > 0.0 { apart / distance } else { DVec2::Y };
                    let [near, far] = [ours, theirs].map(|disc| {
                        disc.reach * (1.0 - (normal.dot(disc.velocity) / bodies.c()).powi(2)).sqrt()
                    });
                    add(
                        (
                            theirs.position + normal * (0.5 * (distance + far - near)),
                            normal,
                            distance - near - far,
                        ),
                        0,
                    );
                }
                (Placed::Polygon(own), Placed::Polygon(their)) => {
                    let pair = [&faces[own.clone()], &faces[their.clone()]];
                    polygons(pair, margin, size, |point, normal, gap| {
                        add((point, normal, gap), WHOLE_POLYGONS)
                    });
                }
                _ => {
                    let pair = in_order(bodies, ours.body.id, other);
                    predictor.find_contacts(bodies, pair, margin, &mut general);
                    let sign = if pair.0 == ours.body.id { 1.0 } else { -1.0 };
                    general.iter().for_each(|found| {
                        add((found.point, found.normal * sign, found.gap), found.feature)
                    });
                }
            }
        }
    }

    fn add_outer_points(
        &mut self,
        bodies: &Bodies,
        predictor: &Predictor,
        points: &mut Vec<HeapPoint>,
    ) {
        let (mut general, mut outlines) = (Vec::new(), rustc_hash::FxHashMap::default());
        // A member may be struck in this step, and must not then get through a wall.
        let top_speed = self
            .members
            .iter()
            .map(|member| member.velocity.length_squared())
            .fold(0.0, f64::max)
            .sqrt();
        for (index, other) in std::mem::take(&mut self.outsiders) {
            let (own, yields) = (&self.members[index], bodies.yielding(other).is_some());
            let (sides, speed) = outlines
                .entry(other)
                .or_insert_with(|| (few_sides(bodies, other), predictor.top_speed(other)));
            let sweep =
                if yields { 0.0 } else { (top_speed + own.edge_speed + *speed) * self.duration };
            let margin = SPECULATION * own.size + sweep;
            let is_far = |&[from, to]: &[DVec2; 2]| {
                segment_distance(own.position, from, to) > own.reach + margin
            };
            if sides.as_ref().is_some_and(|sides| sides.iter().all(is_far))
                || matches!(other, Collider::Body(id) if bodies[id].is_probe())
            {
                continue;
            }
            predictor.find_contacts(
                bodies,
                in_order(bodies, own.body.id, other),
                margin,
                &mut general,
            );
            for found in &general {
                let (surface, own) = (found.velocities[1], &mut self.members[index]);
                own.is_blocked |=
                    yields || found.gap < -0.5 * own.size || surface.beta().length() > TOP_SPEED;
                own.is_resting |= found.gap < SLOP * own.size;
                let point = self.point(
                    index,
                    (None, other),
                    (found.point, found.normal, found.gap),
                    found.feature,
                );
                points.push(HeapPoint { surface: surface.proper(), ..point });
            }
        }
    }
}

/// The straight sides of a collider that does not yield, if it has nothing else and only a few of them.
fn few_sides(bodies: &Bodies, collider: Collider) -> Option<Vec<[DVec2; 2]>> {
    let body = match collider {
        Collider::Wall(edge) => return Some(vec![bodies.walls().edge(edge).ends]),
        Collider::Body(id) => &bodies[id],
    };
    let outline = PairFrame::new(bodies, bodies.now())
        .outline(body, true)
        .filter(|_| !body.yields() && !body.has_solid_disc())?;
    let sides = outline.graph.outline.sides.len();
    (sides == outline.graph.edges.len() && sides <= 4 * MOST_CORNERS)
        .then(|| outline.sides().collect())
}

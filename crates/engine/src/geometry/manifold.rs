//! Finds all the touches of a pair at one world time, whatever their shapes.

use super::disc_disc::{ContractedDisc, Pairing};
use super::pair_frame::PairFrame;
use super::point::{ContactPoint, FLIPPED};
use crate::body::{Bodies, Body, BodyId, Collider, Role};
use crate::common::effort;

/// Collects the touches that lie within a margin.
pub struct ManifoldBuilder<'t> {
    margin: f64,
    touches: &'t mut Vec<ContactPoint>,
    /// The colliders are at least this far apart.
    clearance: f64,
    is_flipped: bool,
    /// Which pairing of parts is being tried.
    part: u32,
    /// How many distances have been measured.
    looks: u64,
}

impl ManifoldBuilder<'_> {
    /// Notes that two features are at least `distance` apart, and says whether to look closer.
    #[inline]
    pub fn is_near(&mut self, distance: f64) -> bool {
        (self.clearance, self.looks) = (self.clearance.min(distance), self.looks + 1);
        distance <= self.margin
    }

    #[inline]
    pub fn add(&mut self, mut touch: ContactPoint) {
        touch.feature |= self.part << 30 | if self.is_flipped { FLIPPED } else { 0 };
        self.touches.push(if self.is_flipped { touch.flipped() } else { touch });
    }

    /// For touches that are found with the second collider first.
    pub fn flipped(&mut self, find: impl FnOnce(&mut Self)) {
        self.is_flipped = !self.is_flipped;
        find(self);
        self.is_flipped = !self.is_flipped;
    }
}

impl PairFrame<'_> {
    fn body_and_wall(&self, body: &Body, edge: u32, out: &mut ManifoldBuilder) {
        if let Some(disc) = self.disc(body) {
            self.disc_and_wall(&disc, edge, out);
        }
        out.part = 1;
        if let Some(graph) = body.solid_graph() {
            self.outlines(&self.outline(body, graph), &self.wall_outline(edge), graph.reach, out);
        } else if let Some(ends) = self.strut(body) {
            for corner in self.wall_outline(edge).corners {
                out.flipped(|out| self.disc_and_strut(&corner.round(0.0), ends, body.radius, out));
                out.part += 1;
            }
        }
    }

    #[inline]
    fn bodies(&self, a: &Body, b: &Body, out: &mut ManifoldBuilder) {
        let discs = [self.disc(a), self.disc(b)];
        if let [Some(a), Some(b)] = &discs
            && out.is_near((a.position - b.position).length_squared().sqrt() - a.radius - b.radius)
        {
            out.add(Pairing::new(a, b).touch(self.c));
        }
        if a.graph.is_none() && b.graph.is_none() && discs.iter().all(Option::is_some) {
            return;
        }
        self.against_edges(a, discs[0], b, out);
        out.flipped(|out| self.against_edges(b, discs[1], a, out));
        if let (Some(ours), Some(theirs)) = (a.solid_graph(), b.solid_graph()) {
            out.part = 3;
            self.outlines(
                &self.outline(a, ours),
                &self.outline(b, theirs),
                ours.reach.min(theirs.reach),
                out,
            );
        }
    }

    /// The disc of `a` against the edges of `b`, and the corners of `a` if `b` is a strut.
    fn against_edges(
        &self,
        a: &Body,
        disc: Option<ContractedDisc>,
        b: &Body,
        out: &mut ManifoldBuilder,
    ) {
        out.part = 1;
        if let (Some(disc), Some(graph)) = (&disc, b.solid_graph()) {
            self.disc_and_graph(disc, b, graph, out);
        }
        let Some(ends) = self.strut(b) else { return };
        let corners =
            a.solid_graph().map(|graph| self.outline(a, graph).corners).unwrap_or_default();
        for (feature, round) in
            (0..).zip(corners.iter().map(|corner| corner.round(0.0)).chain(disc))
        {
            let found = out.touches.len();
            self.disc_and_strut(&round, ends, b.radius, out);
            out.touches[found..].iter_mut().for_each(|touch| touch.feature |= feature);
        }
    }
}

/// Replaces `touches` by the contact points of a pair that lie within about `margin`, and returns a
/// distance by which the two are at least apart.
#[inline]
pub fn find_all_contacts(
    bodies: &Bodies,
    (a, b): (BodyId, Collider),
    time: f64,
    margin: f64,
    touches: &mut Vec<ContactPoint>,
) -> f64 {
    let size = |id| {
        bodies[id].solid_graph().map_or(0, |graph| (graph.points.len() + graph.edges.len()) as u64)
    };
    let features = size(a) + if let Collider::Body(b) = b { size(b) } else { 0 };
    touches.clear();
    let mut out = ManifoldBuilder {
        margin,
        touches,
        clearance: f64::INFINITY,
        is_flipped: false,
        part: 0,
        looks: 0,
    };
    let pair_frame = PairFrame::of_pair(bodies, (a, b), time);
    match b {
        Collider::Wall(edge) => pair_frame.body_and_wall(&bodies[a], edge, &mut out),
        Collider::Body(b) => pair_frame.bodies(&bodies[a], &bodies[b], &mut out),
    }
    // The features of a large outline are sorted into a tree of boxes.
    let sorting = 1 + u64::from((1 + features / 16).ilog2());
    bodies.effort().spend(
        effort::PAIR + effort::PAIR / 3 * features * sorting + effort::NEIGHBOUR * out.looks,
    );
    for (side, collider) in [Collider::Body(a), b].into_iter().enumerate() {
        if let Collider::Body(id) = collider
            && bodies[id].role == Role::Photon
        {
            let velocity = bodies[id].at(time, bodies.c()).frame.velocity;
            out.touches.iter_mut().for_each(|touch| touch.set_velocity(side, velocity, bodies.c()));
        }
    }
    if let Some((_, chart)) = pair_frame.anchor {
        out.touches.iter_mut().for_each(|touch| pair_frame.localise(touch, chart));
        out.clearance /= chart.distortion();
    }
    if jumps_over(bodies, (a, b), time) {
        out.touches.clear();
    }
    out.clearance
}

/// Whether one of a pair is a jumper or a beam that passes above the other.
fn jumps_over(bodies: &Bodies, (a, b): (BodyId, Collider), time: f64) -> bool {
    let clears = |jumper, height: f64| {
        let is_high_beam =
            || bodies[jumper].role == Role::Photon && bodies[jumper].height.is_infinite();
        height.is_finite()
            && (is_high_beam() || bodies.height_at_time(bodies.root(jumper), time) > height)
    };
    match b {
        Collider::Wall(edge) => clears(a, bodies.walls().edge(edge).height),
        Collider::Body(b) => clears(a, bodies[b].height) || clears(b, bodies[a].height),
    }
}

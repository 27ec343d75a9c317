//! Finds all the touches of a pair at one world time, whatever their shapes.

use super::discs::{Pairing, Round};
use super::stage::Stage;
use super::{Party, Touch};
use crate::World;
use crate::body::{Body, BodyId, Role};
use crate::world::effort;

/// Collects the touches that lie within a margin.
pub struct Gathering<'t> {
    margin: f64,
    touches: &'t mut Vec<Touch>,
    /// The parties are at least this far apart.
    clearance: f64,
    is_flipped: bool,
    /// Which pairing of parts is being tried.
    part: u32,
    /// How many distances have been measured.
    looks: u64,
}

impl Gathering<'_> {
    /// Notes that two features are at least `distance` apart, and says whether to look closer.
    #[inline]
    pub fn is_near(&mut self, distance: f64) -> bool {
        (self.clearance, self.looks) = (self.clearance.min(distance), self.looks + 1);
        distance <= self.margin
    }

    #[inline]
    pub fn add(&mut self, mut touch: Touch) {
        touch.feature |= self.part << 30 | if self.is_flipped { super::touch::FLIPPED } else { 0 };
        self.touches.push(if self.is_flipped { touch.flipped() } else { touch });
    }

    /// For touches that are found with the second party first.
    pub fn flipped(&mut self, find: impl FnOnce(&mut Self)) {
        self.is_flipped = !self.is_flipped;
        find(self);
        self.is_flipped = !self.is_flipped;
    }
}

impl Stage<'_> {
    fn body_and_wall(&self, body: &Body, edge: u32, out: &mut Gathering) {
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
    fn bodies(&self, a: &Body, b: &Body, out: &mut Gathering) {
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
    fn against_edges(&self, a: &Body, disc: Option<Round>, b: &Body, out: &mut Gathering) {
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

impl World {
    /// Replaces `touches` by those of a pair that lie within about `margin`, and returns a distance
    /// by which the two are at least apart.
    #[inline]
    pub(super) fn gather(
        &self,
        pair: (BodyId, Party),
        time: f64,
        margin: f64,
        touches: &mut Vec<Touch>,
    ) -> f64 {
        let clearance = self.gather_all(pair, time, margin, touches);
        self.contacts.partings.remove_ignored(pair, time, touches);
        clearance
    }

    /// With those that are being ignored.
    #[inline]
    pub(super) fn gather_all(
        &self,
        (a, b): (BodyId, Party),
        time: f64,
        margin: f64,
        touches: &mut Vec<Touch>,
    ) -> f64 {
        let size = |id| {
            self.body(id)
                .solid_graph()
                .map_or(0, |graph| (graph.points.len() + graph.edges.len()) as u64)
        };
        let features = size(a) + if let Party::Body(b) = b { size(b) } else { 0 };
        touches.clear();
        let mut out = Gathering {
            margin,
            touches,
            clearance: f64::INFINITY,
            is_flipped: false,
            part: 0,
            looks: 0,
        };
        let stage = Stage::of_pair(self, (a, b), time);
        match b {
            Party::Wall(edge) => stage.body_and_wall(self.body(a), edge, &mut out),
            Party::Body(b) => stage.bodies(self.body(a), self.body(b), &mut out),
        }
        // Many features are sorted into boxes.
        let sorting = 1 + u64::from((1 + features / 16).ilog2());
        self.effort.spend(
            effort::PAIR + effort::PAIR / 3 * features * sorting + effort::NEIGHBOUR * out.looks,
        );
        for (side, party) in
            [Party::Body(a), b].into_iter().enumerate().filter(|_| !self.network.photons.is_empty())
        {
            if let Party::Body(id) = party
                && self.body(id).role == Role::Photon
            {
                let velocity = self.body(id).at(time, self.c()).frame.velocity;
                out.touches
                    .iter_mut()
                    .for_each(|touch| touch.set_velocity(side, velocity, self.c()));
            }
        }
        if let Some((_, chart)) = stage.anchor {
            out.touches.iter_mut().for_each(|touch| stage.localise(touch, chart));
            out.clearance /= chart.distortion();
        }
        if (!self.pilots.is_empty() || !self.network.photons.is_empty())
            && self.jumps_over((a, b), time)
        {
            out.touches.clear();
        }
        out.clearance
    }

    pub(crate) fn overlap(&self, a: BodyId, b: BodyId) -> bool {
        let mut touches = Vec::new();
        self.gather((a, Party::Body(b)), self.now, 0.0, &mut touches);
        // Two sides that cross may have no corner near enough to count as a touch.
        let stage = Stage::new(self, self.now).around(self.body(b));
        let [ours, theirs] = [a, b]
            .map(|id| self.body(id).solid_graph().map(|graph| stage.outline(self.body(id), graph)));
        touches.iter().any(|touch| touch.gap < 0.0)
            || ours.zip(theirs).is_some_and(|(ours, theirs)| ours.crosses(&theirs))
    }

    fn jumps_over(&self, (a, b): (BodyId, Party), time: f64) -> bool {
        let clears = |jumper, height: f64| {
            let is_high_beam =
                || self.body(jumper).role == Role::Photon && self.body(jumper).height.is_infinite();
            height.is_finite()
                && (is_high_beam() || self.height_at_time(self.root(jumper), time) > height)
        };
        match b {
            Party::Wall(edge) => clears(a, self.scenery.edges.edge(edge).height),
            Party::Body(b) => clears(a, self.body(b).height) || clears(b, self.body(a).height),
        }
    }

    pub(super) fn may_touch(&self, a: BodyId, b: Party) -> bool {
        let ours = self.body(a);
        match b {
            Party::Wall(_) => ours.yields(),
            Party::Body(b) => {
                (ours.yields() || self.body(b).yields())
                    && ours.family != self.body(b).family
                    && !(ours.is_probe() && self.body(b).is_probe())
            }
        }
    }

    /// The length against which a pair's gaps count as small.
    #[inline]
    pub(super) fn pair_size(&self, (a, b): (BodyId, Party)) -> f64 {
        let size = |id| match self.body(id).role {
            Role::Strut { ends } => self.body(ends[0]).size(),
            _ => self.body(id).size(),
        };
        let smaller = if let Party::Body(b) = b { size(a).min(size(b)) } else { size(a) };
        if smaller.is_finite() { smaller } else { 1.0 }
    }
}

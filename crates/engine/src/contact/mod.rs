//! Collisions: which colliders may meet, when they touch, and what follows.
//!
//! - Broad phase: `proxy`, `grid`, `walls` and `filter`.
//! - Narrow phase: `manifold` picks among `disc_disc`, `disc_edge` and `outline_outline`.
//! - Time of impact: `predict` runs a `hit_query`, which uses `closed_form` or `time_of_impact`.
//! - Response: `response` picks among `bounce`, `resting` and `jam`; `fast_path` is for plain discs.
//!
//! Each solid body has one entry in the [`Agenda`]: its next hit, its next change of grid cell, or
//! the end of the time for which it was predicted. A change of course marks a body, and
//! `predict_marked` then renews its entry. Entries that count on the old course are found stale by
//! their stamp when they come due.

mod bounce;
mod closed_form;
mod constraint;
mod contraction_shift;
mod disc_disc;
mod disc_edge;
mod fast_path;
mod filter;
mod grid;
mod hit_query;
mod jam;
mod manifold;
mod outline;
mod outline_outline;
mod pair_frame;
mod point;
mod predict;
mod prefetch;
mod proxy;
mod raycast;
mod response;
mod resting;
mod time_of_impact;
mod vertex_edge;
mod walls;

pub(crate) use constraint::SolverBodies;
pub(crate) use filter::Ignore;
pub(crate) use point::{Collider, ContactPoint};
pub(crate) use proxy::{Proxy, later};
pub use raycast::RayHit;
pub(crate) use walls::Walls;

use crate::agenda::Agenda;
use crate::body::{Body, BodyId, Role};
use filter::ContactFilter;
use grid::Grid;
use proxy::Prediction;

#[derive(Clone, Debug, Default)]
pub(crate) struct Contacts {
    pub agenda: Agenda,
    pub filter: ContactFilter,
    pub proxies: Vec<Proxy>,
    predictions: Vec<Prediction>,
    /// Holds the small solid bodies, if there are enough of them for that to pay.
    grid: Option<Grid>,
    /// How many bodies there were when the grid was laid out.
    laid_out_for: usize,
    /// The solid bodies that are not in the grid. Everything is tried against them.
    oversized: Vec<BodyId>,
    marked: Vec<BodyId>,
    /// The impulse and the grip of each resting contact at the last tick, in order of key.
    resting: Vec<(constraint::Key, f64, f64)>,
    /// The contact points of the pair that collided last.
    latest_manifold: Vec<ContactPoint>,
}

impl Contacts {
    /// Notes that a body's course has changed.
    #[inline]
    pub fn mark(&mut self, id: BodyId) {
        // A body that is still being built has no prediction, and is marked when it is admitted.
        if let Some(prediction) = self.predictions.get_mut(id as usize)
            && !std::mem::replace(&mut prediction.marked, true)
        {
            self.marked.push(id);
        }
    }

    #[inline]
    pub fn marked(&self) -> &[BodyId] {
        &self.marked
    }

    #[inline]
    pub fn is_marked(&self, id: BodyId) -> bool {
        self.predictions[id as usize].marked
    }

    /// Makes room for new bodies, and lays the grid out anew whenever their number has doubled.
    pub fn make_room(&mut self, bodies: &[Body], walls: &Walls, now: f64, c: f64) {
        self.proxies.resize(bodies.len(), Proxy::default());
        self.predictions.resize(bodies.len(), Prediction::default());
        self.agenda.grow(bodies.len());
        if bodies.len() < 2 * self.laid_out_for {
            return;
        }
        self.laid_out_for = bodies.len();
        let place = |body: &Body| body.at(now, c).frame.origin.position;
        // A strut's own worldline is not kept up.
        let circle = |body: &Body| match body.role {
            Role::Strut { ends } => {
                let [from, to] = ends.map(|end| place(&bodies[end as usize]));
                (from.midpoint(to), 0.5 * from.distance(to) + body.radius)
            }
            _ => (place(body), body.reach()),
        };
        self.grid = Grid::lay_out(bodies.iter().filter(|body| body.is_solid()).map(circle), walls);
        self.oversized.clear();
        for id in 0..bodies.len() {
            self.predictions[id].home = proxy::Home::Nowhere;
            self.mark(id as BodyId);
        }
    }
}

//! Collisions: who may meet whom, when they touch, and what follows.
//!
//! Each solid body has one entry in the [`Agenda`]: its next hit, its next change of grid cell, or
//! the end of the time for which it was predicted. A change of course marks a body, and
//! `predict_marked` then renews its entry. Entries that count on the old course are found stale by
//! their stamp when they come due.

mod bounce;
mod closed_form;
mod constraint;
mod corners;
mod discs;
mod faces;
mod gather;
mod grid;
mod jam;
mod meet;
mod mover;
mod outline;
mod parting;
mod plain;
mod poke;
mod predict;
mod ray;
mod resting;
mod search;
mod seeker;
mod stage;
mod throw;
mod touch;
mod walls;
mod warm;

pub(crate) use constraint::Mobiles;
pub(crate) use mover::{Mover, later};
pub(crate) use parting::Ignore;
pub use ray::RayHit;
pub(crate) use touch::{Party, Touch};
pub(crate) use walls::Walls;

use crate::agenda::Agenda;
use crate::body::{Body, BodyId, Role};
use grid::Grid;
use mover::Outlook;
use parting::Partings;

#[derive(Clone, Debug, Default)]
pub(crate) struct Contacts {
    pub agenda: Agenda,
    pub partings: Partings,
    pub movers: Vec<Mover>,
    outlooks: Vec<Outlook>,
    /// Holds the small solid bodies, if there are enough of them for that to pay.
    grid: Option<Grid>,
    /// How many bodies there were when the grid was laid out.
    laid_out_for: usize,
    /// The solid bodies that are not in the grid. Everything is tried against them.
    roamers: Vec<BodyId>,
    marked: Vec<BodyId>,
    /// The impulse and the grip of each resting contact at the last tick, in order of key.
    resting: Vec<(constraint::Key, f64, f64)>,
    /// All those of the pair that met last.
    latest_touches: Vec<Touch>,
}

impl Contacts {
    /// Notes that a body's course has changed.
    #[inline]
    pub fn mark(&mut self, id: BodyId) {
        // A body that is still being built has no outlook, and is marked when it is admitted.
        if let Some(outlook) = self.outlooks.get_mut(id as usize)
            && !std::mem::replace(&mut outlook.marked, true)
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
        self.outlooks[id as usize].marked
    }

    /// Makes room for new bodies, and lays the grid out anew whenever their number has doubled.
    pub fn make_room(&mut self, bodies: &[Body], walls: &Walls, now: f64, c: f64) {
        self.movers.resize(bodies.len(), Mover::default());
        self.outlooks.resize(bodies.len(), Outlook::default());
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
        self.roamers.clear();
        for id in 0..bodies.len() {
            self.outlooks[id].home = mover::Home::Nowhere;
            self.mark(id as BodyId);
        }
    }
}

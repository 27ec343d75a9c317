//! Predicts when each body next needs attention, and answers questions about what is near what.
//!
//! - Broad phase: each body has a `proxy` in the `grid`. The `filter` holds pairs to ignore.
//! - `lasting` remembers contacts from tick to tick, and `thresholds` says which can wait for a tick.
//! - Time of impact: `predict` runs a `hit_query`, which uses `closed_form` or `time_of_impact`.
//! - Queries: `query` finds contact points now, and `raycast` the first thing along a line.
//!
//! Each body has one entry in the agenda: its next hit, its next change of grid cell, or the end of the
//! time for which it was predicted. [`Predictor::refresh`] replaces the entries of the bodies in the
//! change log. An entry that relied on another body's old course is found to be stale when it comes
//! due, by that body's generation. This layer only reads bodies.

mod closed_form;

mod filter;
mod grid;
mod hit_query;
mod lasting;
mod predict;
mod prefetch;
mod proxy;
mod query;
mod raycast;
mod thresholds;
mod time_of_impact;

pub(crate) use closed_form::angle_of_hit;
pub(crate) use filter::move_together;
pub(crate) use hit_query::TICK_MARGIN;
pub(crate) use lasting::LastingContact;
pub(crate) use predict::DueEvent;
pub use raycast::RayHit;
pub(crate) use thresholds::{can_wait, keeps_bounce, materials, outlasts};
pub(crate) use time_of_impact::MARGIN;

use crate::body::{Bodies, Body, BodyId, Collider, Role};
use crate::common::{Agenda, refill};
use filter::ContactFilter;
use grid::Grid;
pub(crate) use proxy::Proxy;
use proxy::{Placement, Prediction};
use std::collections::BTreeSet;

#[derive(Clone, Debug, Default)]
pub struct Predictor {
    agenda: Agenda,
    filter: ContactFilter,
    /// The lasting contacts of each body that is the first of a pair, up to the last body that has had any.
    lasting: Vec<Vec<LastingContact>>,
    proxies: Vec<Proxy>,
    predictions: Vec<Prediction>,
    /// Holds the small solid bodies, if there are enough of them for that to pay.
    grid: Option<Grid>,
    /// How many bodies there were when the grid was laid out.
    laid_out_for: usize,
    /// The solid bodies that are not in the grid. Everything is tried against them.
    oversized: Vec<BodyId>,
}

impl Predictor {
    /// A copy that takes over the storage of a `spare` one.
    pub fn fork(&self, spare: Option<Self>) -> Self {
        let (proxies, predictions) = spare.map(|spare| (spare.proxies, spare.predictions)).unzip();
        Self {
            agenda: self.agenda.clone(),
            filter: self.filter.clone(),
            lasting: self.lasting.clone(),
            proxies: refill(proxies, self.proxies.iter().copied()),
            predictions: refill(predictions, self.predictions.iter().copied()),
            grid: self.grid.clone(),
            laid_out_for: self.laid_out_for,
            oversized: self.oversized.clone(),
        }
    }

    /// The world time at which a body next needs attention, and that body.
    #[inline]
    pub fn next_due(&self) -> (f64, BodyId) {
        self.agenda.first()
    }

    #[inline]
    pub fn proxy(&self, id: BodyId) -> &Proxy {
        &self.proxies[id as usize]
    }

    #[inline]
    pub fn filter(&self) -> &ContactFilter {
        &self.filter
    }

    pub fn filter_mut(&mut self) -> &mut ContactFilter {
        &mut self.filter
    }

    /// Drops what is remembered of bodies that have been freed.
    pub fn forget(&mut self, freed: &BTreeSet<BodyId>) {
        self.filter.forget(freed);
        let is_freed = |collider| matches!(collider, Collider::Body(id) if freed.contains(&id));
        for (id, contacts) in (0..).zip(&mut self.lasting) {
            contacts.retain(|contact| !is_freed(contact.other) && !freed.contains(&id));
        }
    }

    /// Makes room for new bodies. Whenever their number has doubled it lays the grid out anew, and
    /// returns true: every body must then be refreshed.
    #[must_use]
    pub fn make_room(&mut self, bodies: &Bodies) -> bool {
        // A stale prediction may still name a slot that the bodies have dropped.
        let count = bodies.len().max(self.proxies.len());
        self.proxies.resize(count, Proxy::default());
        self.predictions.resize(count, Prediction::default());
        self.agenda.grow(bodies.len());
        if bodies.len() < 2 * self.laid_out_for {
            return false;
        }
        self.laid_out_for = bodies.len();
        let place = |id| bodies.moment(id).frame.origin.position;
        // A strut's own worldline is never updated, so use its particles.
        let circle = |(id, body): (BodyId, &Body)| match body.role {
            Role::Strut { ends } => {
                let [from, to] = ends.map(place);
                (from.midpoint(to), 0.5 * from.distance(to) + body.radius)
            }
            _ => (place(id), body.reach()),
        };
        let solid = bodies.iter().filter(|(_, body)| body.is_solid());
        self.grid = Grid::lay_out(solid.map(circle), bodies.walls());
        self.oversized.clear();
        self.predictions
            .iter_mut()
            .for_each(|prediction| prediction.placement = Placement::Nowhere);
        true
    }
}

//! Photons: points of light that hit things. Each has its next hit worked out by `search`, and gets its
//! rebound from `scatter`. They stay out of the broad phase, since nothing can run into one.

mod scatter;
mod search;

use crate::body::{Bodies, BodyId, Collider};
use crate::common::Contact;
use crate::prediction::Predictor;
use search::{Hit, Parting, Search};

#[derive(Clone, Debug)]
struct Flight {
    photon: BodyId,
    /// The world time of its next hit, or else that at which to search again.
    due: f64,
    hit: Option<Hit>,
    left: Option<Parting>,
}

#[derive(Clone, Debug, Default)]
pub struct Photons {
    flights: Vec<Flight>,
    /// The index of the flight that is due first.
    first: usize,
}

impl Photons {
    /// Follows a photon, from when it is next logged as changed.
    pub fn add(&mut self, photon: BodyId) {
        self.flights.push(Flight { photon, due: f64::INFINITY, hit: None, left: None });
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.flights.is_empty()
    }

    #[inline]
    pub fn next_due(&self) -> f64 {
        self.flights.get(self.first).map_or(f64::INFINITY, |flight| flight.due)
    }

    /// Searches anew for the photons that have `changed` or were to hit something that has, and tries the others
    /// against what has changed.
    pub fn refresh(&mut self, bodies: &Bodies, predictor: &Predictor, changed: &[BodyId]) {
        self.flights.retain(|flight| bodies[flight.photon].ended().is_none());
        let has_changed = |id: BodyId| bodies[id].changed_in == bodies.batch();
        for flight in &mut self.flights {
            let target = flight.hit.map(|hit| hit.collider);
            let is_stale = has_changed(flight.photon)
                || matches!(target, Some(Collider::Body(id)) if has_changed(id));
            let mut search = Search::new(bodies, predictor, flight.photon, flight.left);
            if is_stale {
                search.try_walls();
                (0..bodies.next_id()).for_each(|id| search.try_body(id));
            } else {
                (search.due, search.hit) = (flight.due, flight.hit);
                changed.iter().for_each(|&id| search.try_body(id));
            }
            (flight.due, flight.hit) = (search.due, search.hit);
        }
        let due = |index: &usize| self.flights[*index].due;
        self.first = (0..self.flights.len()).min_by(|a, b| due(a).total_cmp(&due(b))).unwrap_or(0);
    }

    /// Acts on the photon that is due, and returns its impact if it has had one.
    pub fn handle_due(&mut self, bodies: &mut Bodies) -> Option<Contact> {
        let flight = self.flights.get_mut(self.first)?;
        bodies.log_change(flight.photon);
        let hit = flight.hit?;
        let (contact, may_hit_again) = scatter::scatter(bodies, flight.photon, hit)?;
        flight.left = Some(Parting { hit, time: bodies.now(), may_hit_again });
        contact
    }
}

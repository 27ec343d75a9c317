//! Finds the named events on the worldlines that a world has kept.

use super::View;
use crate::build::{Cue, Place};
use crate::world::World;
use crate::{DVec2, Event};
use std::f64::consts::TAU;

/// The search for a meeting looks at least this often, once more in each piece of worldline, and more often if a body spins.
const LOOKS: f64 = 1024.0;
const LOOKS_PER_TURN: f64 = 32.0;
const MOST_LOOKS: f64 = 1e6;

/// The first time in a span at which `holds` does, to the last digit. It must hold at the end, and not at the start.
fn bisect((mut low, mut high): (f64, f64), holds: impl Fn(f64) -> bool) -> f64 {
    loop {
        let middle = low.midpoint(high);
        if middle <= low || middle >= high {
            return high;
        }
        *(if holds(middle) { &mut high } else { &mut low }) = middle;
    }
}

impl World {
    /// Each [named event](crate::WorldBuilder::event) in the order of the description, with its coordinates if it has
    /// happened by the present world time. Every call searches anew.
    pub fn named_events(&self) -> Vec<(&str, Option<Event>)> {
        let mut found: Vec<(&str, Option<Event>)> = Vec::new();
        for (name, cue) in self.layers().events.iter() {
            let event = match *cue {
                Cue::At(event) => Some(event),
                Cue::Clock(id, tau) => {
                    let body = &self.bodies()[id];
                    let has_lived = body.parent().is_none()
                        && (body.exists_at(tau)
                            || body.ended().is_some_and(|end| (tau - end).abs() <= 1e-12 * end));
                    has_lived.then(|| body.worldline.at_tau(tau, self.c()).origin)
                }
                Cue::Meeting(places, after) => self.meeting(places, after),
                Cue::Sight(place, seen) => found[seen].1.and_then(|sent| self.sight(place, sent)),
            };
            // An event at the very time that was asked for must not be lost to rounding.
            found.push((name, event.filter(|event| event.time <= self.time() * (1.0 + 1e-14))));
        }
        found
    }

    /// The position and the velocity of a place at a world time.
    fn locate(&self, Place { body, point }: Place, time: f64) -> Option<(DVec2, DVec2)> {
        let Some(point) = point else {
            let frame = self.bodies()[body].at(time, self.c()).frame;
            return Some((frame.origin.position, frame.velocity.beta() * self.c()));
        };
        let view = View { extrapolates: true, ..View::from_rest(self, time) };
        let sighting = view.body(body)?.numbered_point(point)?;
        Some((sighting.position, sighting.velocity))
    }

    /// The world times between which a place has existed so far.
    fn lifetime(&self, place: Place) -> Option<(f64, f64)> {
        let body = Some(&self.bodies()[place.body]).filter(|body| body.parent().is_none())?;
        let time = |tau| body.worldline.at_tau(tau, self.c()).origin.time;
        let born = if body.is_spawned() { time(0.0) } else { f64::NEG_INFINITY };
        Some((born, body.ended().map_or(self.time(), time)))
    }

    fn sight(&self, place: Place, sent: Event) -> Option<Event> {
        let (born, last) = self.lifetime(place)?;
        let lateness = |time: f64| {
            Some(
                time - sent.time
                    - self.spacetime().light_time(sent.position, self.locate(place, time)?.0),
            )
        };
        let (first, has_arrived) =
            (sent.time.max(born), |time| lateness(time).is_some_and(|late| late >= 0.0));
        let time = match lateness(first)? {
            0.0 => first,
            ..0.0 if first < last && lateness(last)? >= -1e-14 * last => {
                bisect((first, last), has_arrived)
            }
            _ => return None,
        };
        Some(Event::new(time, self.locate(place, time)?.0))
    }

    fn meeting(&self, places: [Place; 2], after: f64) -> Option<Event> {
        let [ours, theirs] = [self.lifetime(places[0])?, self.lifetime(places[1])?];
        let (first, last) = (after.max(ours.0).max(theirs.0), ours.1.min(theirs.1));
        let both = |time| Some([self.locate(places[0], time)?, self.locate(places[1], time)?]);
        let event = |time| both(time).map(|[a, b]| Event::new(time, a.0.midpoint(b.0)));
        // Rounding must not pass for an approach, as between two that keep their distance.
        let nears = |time| {
            both(time).map(|[a, b]| {
                let (apart, closing) = (a.0 - b.0, b.1 - a.1);
                apart.dot(closing) > 1e-13 * apart.length() * (a.1.length() + b.1.length())
            })
        };
        if first > last || both(first).is_some_and(|[a, b]| a.0 == b.0) {
            return event(first).filter(|_| first <= last);
        }
        let mut nearing = None;
        for time in self.looks(places, (first, last)) {
            match (nears(time), nearing) {
                (Some(true), _) => nearing = Some(time),
                (Some(false), Some(before)) => {
                    return event(bisect((before, time), |time| nears(time) != Some(true)));
                }
                _ => {}
            }
        }
        None
    }

    /// World times through a span, so close that two places turn from nearing to parting at most once between two.
    fn looks(&self, places: [Place; 2], (first, last): (f64, f64)) -> Vec<f64> {
        let (mut times, mut count) = (vec![last], LOOKS);
        for place in places {
            let body = &self.bodies()[place.body];
            let particle = self.layers().physics.links.elastic(body).zip(place.point);
            let worldline = particle.map_or(&body.worldline, |(elastic, point)| {
                &self.bodies()[elastic.particles.start + point as u32].worldline
            });
            let starts: Vec<_> = (0..worldline.piece_count())
                .map(|index| worldline.piece(index).start_time())
                .collect();
            // Just before a kick, the place still has the velocity that it came with.
            times.extend(starts.iter().flat_map(|&start| [start.next_down(), start]));
            let angle = |time| body.spin_at(body.at(time, self.c()).tau).0;
            count += place
                .point
                .map_or(0.0, |_| LOOKS_PER_TURN * (angle(last) - angle(first)).abs() / TAU);
        }
        let count = count.min(MOST_LOOKS);
        times
            .extend((0..count as u32).map(|look| first + (last - first) * f64::from(look) / count));
        times.retain(|time| (first..=last).contains(time));
        times.sort_by(f64::total_cmp);
        times
    }
}

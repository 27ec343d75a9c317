//! What a device sees, now or at a later time if everything keeps its course.

use super::Devices;
use super::schedule::arrival;
use crate::Sight;
use crate::body::{Bodies, BodyId};
use crate::common::{Look, Window, effort};
use crate::eye::{Eye, Sighting};
use crate::spacetime::Frame;
use std::cell::Cell;

pub struct Watch<'w> {
    pub bodies: &'w Bodies,
    pub devices: &'w Devices,
    /// The device's own body.
    pub body: BodyId,
    /// The last answer of `colour_within`, whose three conditions are asked for in turn.
    pub last_colour: Cell<Option<(BodyId, f64, [Look; 3])>>,
}

impl Watch<'_> {
    /// The world times for which its own course and that of `other` are known.
    pub fn span(&self, other: BodyId) -> (f64, f64) {
        (self.bodies.now(), self.bodies.course_ends(self.body).min(self.bodies.course_ends(other)))
    }

    /// Its past light cone when its clock reads `tau`.
    pub fn eye(&self, tau: f64) -> Eye {
        let frame = self.bodies[self.body].worldline.at_tau(tau, self.bodies.c());
        Eye::new(self.bodies.spacetime(), frame, Sight::Seen)
    }

    /// A body's centre, by the light that arrives when its own clock reads `tau`.
    pub fn see(&self, id: BodyId, tau: f64) -> Option<Sighting> {
        self.see_ever(id, tau).filter(|seen| self.bodies[id].exists_at(seen.tau))
    }

    /// The same, also before the body's start and after its end.
    fn see_ever(&self, id: BodyId, tau: f64) -> Option<Sighting> {
        self.bodies.effort().spend(if self.bodies.spacetime().is_flat() {
            effort::PAIR
        } else {
            effort::CURVE
        });
        let eye = self.eye(tau);
        let crossing = if id == self.body {
            eye.own_crossing(tau)
        } else {
            eye.cross(&self.bodies[id].worldline)?
        };
        Some(eye.sighting(crossing))
    }

    /// The frequency at which a body's light arrives, and whether there is any.
    pub fn colour(&self, id: BodyId, seen: &Sighting) -> (f64, bool) {
        let lamp =
            self.devices.of(id).and_then(|state| Some((state.frequency?, state.was_on(seen.tau))));
        let (frequency, is_lit) = lamp.unwrap_or((1.0, true));
        (frequency * seen.doppler, is_lit && self.bodies[id].exists_at(seen.tau))
    }

    /// The three conditions that a body's light arrives within a `band` at a world time: that there is
    /// any, that it is not below, and that it is not above.
    pub fn colour_within(&self, id: BodyId, band: Window, time: f64) -> [Look; 3] {
        let known = self.last_colour.get().filter(|known| (known.0, known.1) == (id, time));
        let looks = known.map_or_else(|| self.look_at_colour(id, band, time), |known| known.2);
        self.last_colour.set(Some((id, time, looks)));
        looks
    }

    fn look_at_colour(&self, id: BodyId, band: Window, time: f64) -> [Look; 3] {
        let (bodies, c) = (self.bodies, self.bodies.c());
        let (own, pace) = (bodies[self.body].at(time, c), bodies.pace(self.body, time));
        let seen = self.see_ever(id, own.tau);
        let Some(seen) = seen.filter(|seen| bodies[id].ended().is_none_or(|end| seen.tau < end))
        else {
            let smooth = if bodies[id].ended().is_some() { f64::INFINITY } else { pace.steady_for };
            return [Look { smooth, ..Look::lasting(false, 0.0) }; 3];
        };
        // The colour can jump where the light of a new piece of worldline, a switching or the end arrives.
        let (source, lamp) =
            (&bodies[id], self.devices.of(id).filter(|state| state.frequency.is_some()));
        // At the very instant of a jump, rounding decides which side of it is seen, so it counts as still to come.
        let passed = seen.tau - 1e-13 * (seen.tau.abs() + time - seen.time);
        let index = source.worldline.latest_index(|piece| piece.start_tau() <= passed);
        let piece = source.worldline.span(index);
        let switchings = lamp.map_or(&[][..], |lamp| &lamp.changes);
        let switched =
            switchings.get(switchings.partition_point(|change| change.0 <= passed.max(0.0)));
        let jumps = [Some(piece.1), switched.map(|change| change.0), source.ended(), Some(0.0)];
        let jump =
            jumps.into_iter().flatten().filter(|&tau| tau > passed).fold(f64::INFINITY, f64::min);
        let wait = |frame: Frame| arrival(bodies, frame.origin, self.body, time) - time;
        let until_jump = match jump.is_finite().then(|| wait(source.worldline.at_tau(jump, c))) {
            // A contact has nudged it nearer, so the next piece's light has come before the end of this one's.
            Some(..=0.0) if jump == piece.1 => {
                wait(source.worldline.piece(index).frame_at(jump, c))
            }
            wait => wait.unwrap_or(f64::INFINITY),
        };
        // The two ways of timing that light agree only to this part of its delay.
        let until_jump = until_jump.max(1e-11 * (time - seen.time));
        // In between it changes with either velocity, and with the direction of the light.
        let theirs = bodies.pace(id, seen.time);
        let sent_gamma = source.at(seen.time, c).frame.velocity.gamma();
        let pacing = own.frame.velocity.gamma() / (seen.doppler * sent_gamma);
        let turning = 0.1 * seen.position.length() / seen.velocity.length()
            * own.frame.velocity.gamma()
            / seen.doppler.max(1.0);
        let accelerating = if source.worldline.piece_at_time(seen.time).steady_velocity(c).is_some()
        {
            f64::INFINITY
        } else {
            theirs.steady_for.max(0.0) * pacing
        };
        let smooth = pace.steady_for.min(turning).min(accelerating).min(until_jump);
        let (frequency, is_lit) = self.colour(id, &seen);
        let [low, high] = band.gaps(frequency).map(|gap| Look::smooth(gap, smooth));
        [Look::lasting(is_lit, until_jump), low, high]
    }
}

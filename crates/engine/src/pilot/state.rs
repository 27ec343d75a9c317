//! One pilot's state, and what it does when its time comes.

use super::autopilot::Autopilot;
use super::grapple::Hook;
use super::handling::Handling;
use super::input::Input;
use crate::body::{Bodies, BodyId};
use crate::common::{PilotMessage, Who};
use crate::physics::Physics;
use crate::spacetime::Moment;
use std::collections::VecDeque;

#[derive(Clone, Debug)]
pub struct Pilot {
    /// `None` for a pilot that has no goals, and whose loss decides nothing.
    pub who: Option<Who>,
    pub body: BodyId,
    pub handling: Handling,
    /// The queued inputs, each with the reading of the pilot's clock at which it is due.
    pub(super) inputs: VecDeque<(f64, Input)>,
    /// The reading of the pilot's clock for the last input that was queued.
    pub(super) latest_input: f64,
    pub inputs_are_closed: bool,
    /// The rest of its latest manoeuvre. It counts only while the body is still manoeuvring.
    pub(super) autopilot: Option<Autopilot>,
    /// The reading of its clock at which its jump ends; infinite on the floor.
    pub(super) landing: f64,
    /// The world time of its last jump from the side; negative if there has been none.
    pub(super) pushed_off: f64,
    pub hook: Hook,
    /// The world time and the body of each throw whose hook is still kept, the oldest first.
    pub(super) throws: VecDeque<(f64, BodyId)>,
    /// The direction of the thrust that it was last told to hold, and the part of its full thrust that it uses.
    pub(super) heading: crate::DVec2,
    pub throttle: f64,
    /// The reel's setting, from -1 (in) to 1 (out).
    pub(super) reel: f64,
    /// What it carries or is lifting.
    pub held: Option<BodyId>,
    /// The world time at which its load was last checked for overlaps.
    pub(super) load_checked: f64,
    /// Its axes when it last drew in a load that it had not yet gripped.
    pub(super) turn_at_last_pull: crate::DVec2,
}

impl Pilot {
    pub fn new(who: Option<Who>, body: BodyId, handling: Handling) -> Self {
        Self {
            who,
            body,
            handling,
            inputs: VecDeque::new(),
            latest_input: 0.0,
            inputs_are_closed: false,
            autopilot: None,
            landing: f64::INFINITY,
            pushed_off: f64::NEG_INFINITY,
            hook: Hook::Idle,
            throws: VecDeque::new(),
            heading: crate::DVec2::ZERO,
            throttle: 1.0,
            reel: 0.0,
            held: None,
            load_checked: f64::NEG_INFINITY,
            turn_at_last_pull: crate::DVec2::X,
        }
    }

    /// The reading of the pilot's clock at which its course must be planned again.
    fn replan_tau(&self, bodies: &Bodies) -> f64 {
        bodies[self.body].motor().map_or(f64::INFINITY, |motor| motor.replan_tau)
    }

    /// The reading of its clock at which something is next due.
    fn next_tau(&self, bodies: &Bodies) -> f64 {
        let input = self.inputs.front().map_or(f64::INFINITY, |input| input.0);
        self.replan_tau(bodies).min(self.landing).min(self.hook.expiry_tau()).min(input)
    }

    /// The world time at which `act` must be called.
    pub(super) fn next_action(&self, bodies: &Bodies) -> f64 {
        let (body, tau) = (&bodies[self.body], self.next_tau(bodies));
        if tau == f64::INFINITY || body.ended().is_some() {
            return f64::INFINITY;
        }
        body.worldline.last().time_at(tau, bodies.c()).clamp(0.0, f64::INFINITY)
    }

    /// Does the one thing that is due.
    #[must_use]
    pub fn act(&mut self, physics: &mut Physics) -> Option<PilotMessage> {
        let bodies = &mut physics.bodies;
        let (due, piece) = (self.next_tau(bodies), bodies[self.body].worldline.last());
        // Starting from the clock, not from the world time, keeps the stamp of an input exact.
        let tau = due.max(piece.start_tau());
        let mut frame = piece.frame_at(tau, bodies.c());
        frame.origin.time = frame.origin.time.min(bodies.now());
        let moment = Moment { frame, tau };
        if due == self.replan_tau(bodies) {
            self.continue_flight(bodies, moment);
        } else if due == self.landing {
            self.land(bodies);
        } else if due == self.hook.expiry_tau() {
            self.release(physics);
        } else if let Some((_, input)) = self.inputs.pop_front() {
            return self.apply_input(physics, input, moment);
        }
        None
    }
}

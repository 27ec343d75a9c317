//! Flies the steps of a route, a cruise or a brake.

use super::handling::Transition;
use super::input::Waypoint;
use super::preview::plan_route;
use super::state::Pilot;
use crate::DVec2;
use crate::body::{Bodies, Join, Stage};
use crate::spacetime::{Drive, FourVelocity, Frame, Moment, Spacetime};
use std::collections::VecDeque;

#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// Changes to this velocity in the world.
    Reach(FourVelocity),
    /// Coasts for this long on the pilot's clock.
    Coast(f64),
}

#[derive(Clone, Debug)]
pub struct Autopilot {
    steps: VecDeque<Step>,
    transition: Transition,
    /// The frame that the steps so far would have led to in flat spacetime. Under gravity the pilot
    /// makes the same moves along its own axes, so its path is the flat one rolled over the curve.
    planned: Frame,
}

impl Autopilot {
    pub fn new(steps: Vec<Step>, transition: Transition, departure: Frame) -> Self {
        Self { steps: steps.into(), transition, planned: departure }
    }

    /// Takes steps until one of them lasts some time, starting from the pilot's `frame`, and returns
    /// that stage.
    pub fn next_stage(&mut self, frame: Frame, spacetime: &Spacetime) -> Stage {
        let mut stage =
            Stage { frame, join: Join::Smooth, drive: Drive::default(), duration: None };
        while let (None, Some(&step)) = (stage.duration, self.steps.front()) {
            self.steps.pop_front();
            stage.frame = self.without_rounding(stage.frame, spacetime);
            match step {
                Step::Coast(duration) => stage.duration = Some(duration),
                Step::Reach(velocity) if velocity == self.planned.velocity => {}
                Step::Reach(velocity) => {
                    let change = self.planned.own_velocity(velocity);
                    if let Transition::Accelerate(acceleration) = self.transition {
                        stage.drive.thrust = change.proper().normalize_or_zero() * acceleration;
                        stage.duration = Some(change.rapidity() * spacetime.c() / acceleration);
                    } else {
                        (stage.frame, stage.join) = (stage.frame.boosted(change), Join::Kick);
                    }
                    self.planned = self.planned.boosted_to(velocity);
                }
            }
        }
        stage.drive.supported = stage.duration.is_some();
        if stage.duration.is_none() {
            stage.frame = self.without_rounding(stage.frame, spacetime);
        }
        stage
    }

    /// Sets the velocity to exactly what was planned, where that is known.
    fn without_rounding(&self, frame: Frame, spacetime: &Spacetime) -> Frame {
        let is_known = spacetime.is_flat() || self.planned.velocity == FourVelocity::REST;
        if is_known { frame.boosted_to(self.planned.velocity) } else { frame }
    }
}

impl Pilot {
    /// Changes to a velocity in the world, by the level's transition.
    pub fn change_velocity(&mut self, bodies: &mut Bodies, velocity: FourVelocity, moment: Moment) {
        self.start_autopilot(bodies, vec![Step::Reach(velocity)], moment);
    }

    /// Comes to rest, and flies through places in the level, each at its speed.
    pub fn fly_through(&mut self, bodies: &mut Bodies, legs: &[(DVec2, f64)], moment: Moment) {
        let (spacetime, mut start) = (bodies.spacetime(), moment);
        // Under gravity the route's own aiming allows for the stop.
        if spacetime.is_flat() {
            let (velocity, c) = (moment.frame.velocity, spacetime.c());
            start.frame = Frame::at_rest(moment.frame.origin);
            if let Transition::Accelerate(acceleration) = self.handling.transition {
                start.frame.origin.position += velocity.proper().normalize_or_zero()
                    * (c * c / acceleration * (velocity.gamma() - 1.0));
            }
        }
        let from = start.frame.origin.position;
        let waypoint = |&(place, speed): &(DVec2, f64)| {
            Waypoint::at_speed(spacetime.chart(from).to_local(place - from), speed)
        };
        let waypoints: Vec<_> = legs.iter().map(waypoint).collect();
        let route = plan_route(spacetime, start, &waypoints, &self.handling);
        self.start_autopilot(
            bodies,
            [vec![Step::Reach(FourVelocity::REST)], route].concat(),
            moment,
        );
    }

    pub(super) fn start_autopilot(
        &mut self,
        bodies: &mut Bodies,
        steps: Vec<Step>,
        moment: Moment,
    ) {
        self.autopilot = Some(Autopilot::new(steps, self.handling.transition, moment.frame));
        self.heading = DVec2::ZERO;
        bodies.begin_manoeuvre(self.body);
        self.continue_flight(bodies, moment);
    }

    /// Starts the manoeuvre's next stage, or else has the motor set a new course.
    pub(super) fn continue_flight(&mut self, bodies: &mut Bodies, moment: Moment) {
        match self.autopilot.as_mut().filter(|_| bodies.is_manoeuvring(self.body)) {
            Some(autopilot) => {
                let stage = autopilot.next_stage(moment.frame, bodies.spacetime());
                bodies.fly_stage(self.body, stage, moment.tau);
            }
            None => bodies.set_course(self.body, moment, Join::Smooth),
        }
    }
}

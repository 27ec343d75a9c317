//! Flies the steps of a route, a cruise or a brake.

use crate::body::BodyId;
use crate::spacetime::{Drive, FourVelocity, Frame, Moment, Spacetime};
use crate::world::Join;
use crate::{DVec2, Transition, Who, World};
use std::collections::VecDeque;

#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// Changes to this velocity in the world.
    Reach(FourVelocity),
    /// For this long on the player's clock.
    Coast(f64),
}

#[derive(Clone, Debug)]
pub struct Autopilot {
    steps: VecDeque<Step>,
    transition: Transition,
    /// The frame that the steps so far would have led to in flat spacetime. Under gravity the player
    /// makes the same moves along its own axes, so its path is the flat one rolled over the curve.
    planned: Frame,
}

/// How to fly on from one change to the next.
pub struct Stage {
    pub frame: Frame,
    pub join: Join,
    pub drive: Drive,
    /// On the player's clock; `None` once all steps are done.
    pub duration: Option<f64>,
}

impl Autopilot {
    pub fn new(steps: Vec<Step>, transition: Transition, departure: Frame) -> Self {
        Self { steps: steps.into(), transition, planned: departure }
    }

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

impl World {
    #[inline]
    pub(crate) fn is_on_autopilot(&self, id: BodyId) -> bool {
        self.pilots.of(id).is_some_and(|pilot| pilot.autopilot.is_some())
    }

    /// Takes effect with the pilot's next change of course.
    #[inline]
    pub(crate) fn stop_autopilot(&mut self, id: BodyId) {
        if let Some(pilot) = self.pilots.all.iter_mut().find(|pilot| pilot.body == id) {
            pilot.autopilot = None;
        }
    }

    pub(super) fn engage(&mut self, who: Who, steps: Vec<Step>, moment: Moment) {
        let pilot = &mut self.pilots[who];
        pilot.thrust = DVec2::ZERO;
        pilot.autopilot = Some(Autopilot::new(steps, pilot.handling.transition, moment.frame));
        self.bodies[pilot.body as usize].pressed = 0;
        self.forces.forget_bias(pilot.body);
        self.fly_on(who, moment);
    }

    /// Starts the autopilot's next stage, or else steers by the keys afresh.
    pub(super) fn fly_on(&mut self, who: Who, Moment { mut frame, tau }: Moment) {
        let pilot = &mut self.pilots[who];
        let (id, mut join) = (pilot.body, Join::Smooth);
        if let Some(autopilot) = &mut pilot.autopilot {
            let stage = autopilot.next_stage(frame, &self.spacetime);
            (frame, join) = (stage.frame, stage.join);
            self.bodies[id as usize].drive = stage.drive;
            match stage.duration {
                Some(duration) => pilot.review = tau + duration,
                None => pilot.autopilot = None,
            }
        }
        self.set_course(id, Moment { frame, tau }, join);
    }
}

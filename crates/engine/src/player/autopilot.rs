//! Flies the steps of a route, a cruise or a brake.

use crate::body::BodyId;
use crate::spacetime::{Drive, FourVelocity, Frame, Moment};
use crate::world::Join;
use crate::{DVec2, Transition, World};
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
    /// The velocity that the present transition ends at. Setting it exactly removes the rounding.
    reaching: Option<FourVelocity>,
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
    pub fn new(steps: Vec<Step>, transition: Transition) -> Self {
        Self { steps: steps.into(), transition, reaching: None }
    }

    pub fn next_stage(&mut self, frame: Frame, c: f64) -> Stage {
        let frame = self.reaching.take().map_or(frame, |velocity| frame.boosted_to(velocity));
        let mut stage =
            Stage { frame, join: Join::Smooth, drive: Drive::default(), duration: None };
        while let (None, Some(&step)) = (stage.duration, self.steps.front()) {
            self.steps.pop_front();
            match (step, self.transition) {
                (Step::Coast(duration), _) => stage.duration = Some(duration),
                (Step::Reach(velocity), _) if velocity == stage.frame.velocity => {}
                (Step::Reach(velocity), Transition::Instant) => {
                    (stage.frame, stage.join) = (stage.frame.boosted_to(velocity), Join::Kick)
                }
                (Step::Reach(velocity), Transition::Accelerate(acceleration)) => {
                    let change = stage.frame.own_velocity(velocity);
                    stage.drive.thrust = change.proper().normalize_or_zero() * acceleration;
                    stage.duration = Some(change.rapidity() * c / acceleration);
                    self.reaching = Some(velocity);
                }
            }
        }
        stage.drive.supported = stage.duration.is_some();
        stage
    }
}

impl World {
    #[inline]
    pub(crate) fn is_on_autopilot(&self, id: BodyId) -> bool {
        self.pilot.as_ref().is_some_and(|pilot| pilot.body == id && pilot.autopilot.is_some())
    }

    /// Takes effect with the player's next change of course.
    #[inline]
    pub(crate) fn stop_autopilot(&mut self, id: BodyId) {
        if let Some(pilot) = self.pilot.as_mut().filter(|pilot| pilot.body == id) {
            pilot.autopilot = None;
        }
    }

    pub(super) fn engage(&mut self, steps: Vec<Step>, moment: Moment) {
        let Some(pilot) = &mut self.pilot else { return };
        pilot.thrust = DVec2::ZERO;
        pilot.autopilot = Some(Autopilot::new(steps, pilot.handling.transition));
        self.bodies[pilot.body as usize].pressed = 0;
        self.forces.forget_nudge(pilot.body);
        self.fly_on(moment);
    }

    /// Starts the autopilot's next stage, or else steers by the keys afresh.
    pub(super) fn fly_on(&mut self, Moment { mut frame, tau }: Moment) {
        let Some(pilot) = &mut self.pilot else { return };
        let (id, mut join) = (pilot.body, Join::Smooth);
        if let Some(autopilot) = &mut pilot.autopilot {
            let stage = autopilot.next_stage(frame, self.spacetime.c());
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

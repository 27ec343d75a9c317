//! A motor: a thrust that is held until it is changed. A pilot's is kept within a speed limit.

use super::course::Join;
use super::state::Body;
use super::{Bodies, BodyId};
use crate::DVec2;
use crate::spacetime::{Drive, FourVector, FourVelocity, Frame, Moment, Spacetime};

/// At the speed limit, the course is set anew once the thrust could have changed the rapidity by this
/// part of the limit's, or of 1 if that is less.
const TURNING_STEP: f64 = 1.0 / 50.0;
/// Iterations in `whole_turn`. Each at least halves the error in the final heading.
const AIMING_ROUNDS: u32 = 10;

/// How thrust turns a body that is at its speed limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turning {
    /// In short pieces, which keep it at the limit.
    Stepwise,
    /// In one piece, which dips below the limit. Ships turn so because each piece is sent to clients.
    InOnePiece,
}

#[derive(Clone, Copy, Debug)]
pub struct Motor {
    /// The proper acceleration that is asked for, along the body's own axes.
    pub thrust: DVec2,
    /// The greatest `gamma v / c` that it may reach; infinite unless it is a pilot's.
    limit: f64,
    turning: Turning,
    /// Whether it is in the middle of a turn in one piece, and so below the limit only for now.
    pub is_turning: bool,
    /// Whether an autopilot sets its drive. Any push from outside ends that.
    is_manoeuvring: bool,
    /// The reading of the body's clock at which its course must be planned again.
    pub replan_tau: f64,
}

impl Motor {
    pub fn new(limit: f64, turning: Turning) -> Self {
        let (thrust, replan_tau) = (DVec2::ZERO, f64::INFINITY);
        Self { thrust, limit, turning, is_turning: false, is_manoeuvring: false, replan_tau }
    }

    /// The proper time of one step of a turn at the speed limit.
    fn turning_step(&self, c: f64) -> f64 {
        TURNING_STEP * libm::asinh(self.limit).min(1.0) * c / self.thrust.length()
    }

    /// The thrust for a piece that starts in `frame`, and the proper time for which it holds.
    fn steer(&mut self, frame: &Frame, spacetime: &Spacetime) -> (DVec2, f64) {
        let Some(direction) = self.thrust.try_normalize() else {
            return (self.thrust, f64::INFINITY);
        };
        let free_for =
            headroom(frame, direction, self.limit) * spacetime.c() / self.thrust.length();
        let step = self.turning_step(spacetime.c());
        if free_for > 0.1 * step && !self.is_turning {
            // Gravity changes the speed too, so plan again soon unless the limit is out of reach.
            let is_foreseeable = spacetime.is_flat() || self.limit > 1e6;
            return (self.thrust, if is_foreseeable { free_for } else { free_for.min(3.0 * step) });
        }
        let turn = match self.turning {
            Turning::Stepwise => self.next_step_of_turn(frame, spacetime.c()),
            Turning::InOnePiece => self.whole_turn(frame, direction, spacetime.c()),
        };
        self.is_turning = turn.is_some() && self.turning == Turning::InOnePiece;
        turn.unwrap_or((DVec2::ZERO, if spacetime.is_flat() { f64::INFINITY } else { step }))
    }

    /// The thrust and the proper time of one short step of a turn at the speed limit; `None` if the
    /// turn is over. A straight path between two velocities at the limit stays below it.
    fn next_step_of_turn(&self, frame: &Frame, c: f64) -> Option<(DVec2, f64)> {
        let step = self.turning_step(c);
        let wanted = FourVelocity::from_rapidity(self.thrust * (step / c));
        let change =
            frame.own_velocity(limited(frame.world_velocity(wanted), frame.velocity, self.limit));
        let noise =
            1e-7 * wanted.rapidity() + 4.0 * f64::EPSILON * frame.velocity.proper().length();
        let acceleration = (change.rapidity() * c / step).min(self.thrust.length());
        (change.rapidity() > noise).then(|| (change.proper().normalize() * acceleration, step))
    }

    /// The thrust and the proper time that lead straight to the top speed along `direction`. `None` if
    /// that takes less than one step, which is not worth a piece.
    fn whole_turn(&self, frame: &Frame, direction: DVec2, c: f64) -> Option<(DVec2, f64)> {
        let top_along = |heading: DVec2| FourVelocity::from_proper(heading * self.limit);
        // The turn rotates the body's axes the other way (Wigner), so it aims where `direction` will
        // point at the end. Half steps make that iteration converge at any speed.
        let mut heading = frame.turn.rotate(direction);
        for _ in 0..AIMING_ROUNDS {
            let at_end = frame.boosted_to(top_along(heading)).turn.rotate(direction);
            heading = (heading + at_end).normalize_or(heading);
        }
        let top = top_along(heading);
        let (change, acceleration) = (frame.own_velocity(top), self.thrust.length());
        let duration = change.rapidity() * c / acceleration;
        (duration > self.turning_step(c))
            .then(|| (change.proper().normalize() * acceleration, duration))
    }

    /// A stepped body's `velocity` after thrusting along the axes of `frame` for `duration`.
    pub fn accelerate(
        &self,
        frame: Frame,
        velocity: FourVelocity,
        duration: f64,
        c: f64,
    ) -> FourVelocity {
        if self.thrust == DVec2::ZERO {
            return velocity;
        }
        // As a force, so that a wall can cancel exactly the part of it that points at the wall.
        let force = frame.to_world(FourVector::spatial(self.thrust)).space / frame.velocity.gamma();
        let wanted = FourVelocity::from_proper(velocity.proper() + force * (duration / c));
        limited(wanted, velocity, self.limit)
    }
}

/// The rapidity that `frame` can gain along its own `direction` before its `gamma v / c` passes
/// `limit`, or its present one if that is higher.
pub fn headroom(frame: &Frame, direction: DVec2, limit: f64) -> f64 {
    // The proper velocity across the thrust stays as it is, and that along it is k sinh(eta).
    let (direction, u) = (frame.turn.rotate(direction), frame.velocity.proper());
    let (along, across) = (direction.dot(u), direction.perp_dot(u));
    let k = libm::hypot(1.0, across);
    let at_limit = ((limit - across) * (limit + across)).max(along * along).sqrt();
    libm::asinh(at_limit / k) - libm::asinh(along / k)
}

/// `wanted`, slowed if need be to `limit` or to the speed of `present`, whichever is higher.
pub fn limited(wanted: FourVelocity, present: FourVelocity, limit: f64) -> FourVelocity {
    FourVelocity::from_proper(
        wanted.proper().clamp_length_max(limit.max(present.proper().length())),
    )
}

impl Bodies {
    #[inline]
    fn motor_mut(&mut self, id: BodyId) -> Option<&mut Motor> {
        self.body_mut(id).extras.as_mut()?.motor.as_mut()
    }

    #[inline]
    pub fn is_piloted(&self, id: BodyId) -> bool {
        self[id].motor().is_some_and(|motor| motor.limit.is_finite())
    }

    #[inline]
    pub fn is_manoeuvring(&self, id: BodyId) -> bool {
        self[id].motor().is_some_and(|motor| motor.is_manoeuvring)
    }

    /// Sets a body's drive from its motor, for a piece that begins at `start`. Does nothing while an
    /// autopilot sets the drive.
    #[inline]
    pub(super) fn run_motor(&mut self, id: BodyId, start: Moment) {
        let Body { extras: Some(extras), drive, stepped, .. } = &mut self.list[id as usize] else {
            return;
        };
        let Some(motor) = extras.motor.as_mut().filter(|motor| !motor.is_manoeuvring) else {
            return;
        };
        let (thrust, duration) = match stepped {
            true => (motor.thrust, f64::INFINITY),
            false => motor.steer(&start.frame, &self.spacetime),
        };
        (*drive, motor.replan_tau) = (Drive { thrust, supported: false }, start.tau + duration);
    }

    /// Holds `thrust` from `start` on. A thrust that is already held changes nothing.
    pub fn hold_thrust(&mut self, id: BodyId, thrust: DVec2, start: Moment) {
        self.body_mut(id)
            .extras_mut()
            .motor
            .get_or_insert(Motor::new(f64::INFINITY, Turning::Stepwise));
        if let Some(motor) = self.motor_mut(id).filter(|motor| motor.thrust != thrust) {
            (motor.thrust, motor.is_turning, motor.is_manoeuvring) = (thrust, false, false);
            self.update_stepped(id, start.frame.velocity, true);
            self.set_course(id, start, Join::Smooth);
        }
    }

    /// Puts a body into the middle of a one-piece turn, so that a client's copy of a ship matches the
    /// server's.
    pub fn resume_turn(&mut self, id: BodyId) {
        if let Some(motor) = self.motor_mut(id) {
            motor.is_turning = true;
            self.relaunch(id);
        }
    }

    /// Lets go of the thrust and hands the body to an autopilot, which then calls `fly_stage`.
    pub fn begin_manoeuvre(&mut self, id: BodyId) {
        if let Some(motor) = self.motor_mut(id) {
            (motor.thrust, motor.is_turning, motor.is_manoeuvring) = (DVec2::ZERO, false, true);
        }
        self.unpress(id);
    }

    /// Flies one stage of a manoeuvre, which begins when the body's clock reads `tau`.
    pub fn fly_stage(&mut self, id: BodyId, stage: Stage, tau: f64) {
        self.body_mut(id).drive = stage.drive;
        match (self.motor_mut(id), stage.duration) {
            (Some(motor), Some(duration)) => motor.replan_tau = tau + duration,
            _ => self.end_manoeuvre(id),
        }
        self.set_course(id, Moment { frame: stage.frame, tau }, stage.join);
    }

    /// Takes a body from its autopilot. This takes effect with the body's next change of course.
    #[inline]
    pub fn end_manoeuvre(&mut self, id: BodyId) {
        if let Some(motor) = self.motor_mut(id) {
            motor.is_manoeuvring = false;
        }
    }
}

/// A part of a manoeuvre with one drive.
pub struct Stage {
    pub frame: Frame,
    pub join: Join,
    pub drive: Drive,
    /// How long the stage lasts on the body's clock; `None` once the manoeuvre is over.
    pub duration: Option<f64>,
}

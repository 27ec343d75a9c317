use crate::{DVec2, Event, FourVelocity, Frame, Moment};

/// A stretch of worldline under one law of motion. It lasts until the next piece starts.
#[derive(Clone, Debug)]
pub struct Piece {
    start: Frame,
    tau: f64,
    motion: Motion,
    /// How many kicks lie before this piece. Points of a rigid body are continuous only between
    /// pieces with the same count.
    pub(crate) kicks: u32,
}

#[derive(Clone, Debug)]
enum Motion {
    Coast,
    Thrust(DVec2),
}

impl Piece {
    /// Motion at constant velocity in flat spacetime, from `start` with the clock at `tau`.
    #[inline]
    pub fn coasting(start: Frame, tau: f64) -> Self {
        Self { start, tau, motion: Motion::Coast, kicks: 0 }
    }

    /// Constant proper acceleration `thrust` along the body's own axes, in flat spacetime.
    #[inline]
    pub fn thrusting(start: Frame, tau: f64, thrust: DVec2) -> Self {
        let idle = thrust.length_squared() == 0.0;
        Self {
            start,
            tau,
            motion: if idle { Motion::Coast } else { Motion::Thrust(thrust) },
            kicks: 0,
        }
    }

    /// The body's frame where the piece starts.
    #[inline]
    pub fn start(&self) -> &Frame {
        &self.start
    }

    /// The body's clock where the piece starts.
    #[inline]
    pub fn start_tau(&self) -> f64 {
        self.tau
    }

    /// The world time at which the piece starts.
    #[inline]
    pub fn start_time(&self) -> f64 {
        self.start.origin.time
    }

    /// Whether this is a straight line in flat spacetime.
    #[inline]
    pub fn is_coasting(&self) -> bool {
        matches!(self.motion, Motion::Coast)
    }

    /// The proper acceleration along the body's own axes.
    #[inline]
    pub fn thrust(&self) -> DVec2 {
        match self.motion {
            Motion::Coast => DVec2::ZERO,
            Motion::Thrust(thrust) => thrust,
        }
    }

    /// The body's frame when its clock reads `tau`.
    #[inline]
    pub fn frame_at(&self, tau: f64, c: f64) -> Frame {
        let elapsed = tau - self.tau;
        let drifted = |velocity: FourVelocity, duration: f64| {
            let Event { time, position } = self.start.origin;
            Event::new(
                time + velocity.gamma() * duration,
                position + velocity.proper() * (c * duration),
            )
        };
        match self.motion {
            Motion::Coast => Frame { origin: drifted(self.start.velocity, elapsed), ..self.start },
            Motion::Thrust(thrust) => {
                // A chord of the hyperbola is parallel to the tangent at its middle and has the
                // proper time (2c/a) sinh(eta/2). Unlike cosh(eta) - 1, this never cancels.
                let a = thrust.length_squared().sqrt();
                let direction = thrust / a;
                let sinh = libm::sinh(0.5 * a * elapsed / c);
                let half = FourVelocity::from_proper(direction * sinh);
                let origin = drifted(self.start.world_velocity(half), 2.0 * c * sinh / a);
                let whole = FourVelocity::from_proper(direction * (2.0 * sinh * half.gamma()));
                Frame { origin, ..self.start.boosted(whole) }
            }
        }
    }

    /// The world time at which the body's clock reads `tau`; infinite if that overflows.
    #[inline]
    pub fn time_at(&self, tau: f64, c: f64) -> f64 {
        let time = self.frame_at(tau, c).origin.time;
        if time.is_nan() { f64::INFINITY } else { time }
    }

    /// The reading of the body's clock at world time `time`.
    #[inline]
    pub fn tau_at(&self, time: f64, c: f64) -> f64 {
        let elapsed = time - self.start_time();
        let velocity = self.start.velocity;
        match self.motion {
            Motion::Coast => self.tau + elapsed / velocity.gamma(),
            Motion::Thrust(thrust) => {
                // With w the proper velocity along the thrust, gamma = k cosh(eta) and
                // w = k sinh(eta) for a constant k, and w grows by a/c in each second of world time.
                let a = thrust.length_squared().sqrt();
                let direction = self.start.turn.rotate(thrust) / a;
                let across = direction.perp_dot(velocity.proper());
                let k = (1.0 + across * across).sqrt();
                let from = direction.dot(velocity.proper()) / k;
                self.tau + c / a * asinh_difference(from, a * elapsed / (c * k))
            }
        }
    }

    /// The body's frame and clock at world time `time`.
    #[inline]
    pub fn moment_at(&self, time: f64, c: f64) -> Moment {
        let tau = self.tau_at(time, c);
        let mut frame = self.frame_at(tau, c);
        frame.origin.time = time;
        Moment { frame, tau }
    }
}

/// `asinh(from + step) - asinh(from)`, without cancellation.
fn asinh_difference(from: f64, step: f64) -> f64 {
    let to = from + step;
    let (cosh_from, cosh_to) = ((1.0 + from * from).sqrt(), (1.0 + to * to).sqrt());
    libm::asinh(if from * to > 0.0 {
        step * (to + from) / (to * cosh_from + from * cosh_to)
    } else {
        to * cosh_from - from * cosh_to
    })
}

//! One piece of a worldline: coasting, constant thrust or an integrated step.

use crate::curved::{Curve, Past};
use crate::{DVec2, Event, FourVelocity, Frame, Moment};
use std::sync::Arc;

/// A stretch of worldline under one law of motion. It lasts until the next piece starts.
#[derive(Clone, Debug)]
pub struct Piece {
    start: Frame,
    tau: f64,
    pub(crate) motion: Motion,
    /// How many kicks lie before this piece. Points of a rigid body are continuous only between
    /// pieces with the same count.
    pub(crate) kicks: u32,
}

#[derive(Clone, Debug)]
pub(crate) enum Motion {
    Coast,
    Thrust(DVec2),
    /// A straight line in world coordinates, under gravity.
    Glide {
        velocity: DVec2,
        clock_rate: f64,
    },
    Curve(Arc<Curve>),
    Past(Arc<Past>),
}

impl Piece {
    #[inline]
    pub(crate) fn new(start: Frame, tau: f64, motion: Motion) -> Self {
        Self { start, tau, motion, kicks: 0 }
    }

    /// Motion at constant velocity in flat spacetime, from `start` with the clock at `tau`.
    #[inline]
    pub fn coasting(start: Frame, tau: f64) -> Self {
        Self::new(start, tau, Motion::Coast)
    }

    /// Constant proper acceleration `thrust` along the body's own axes, in flat spacetime.
    #[inline]
    pub fn thrusting(start: Frame, tau: f64, thrust: DVec2) -> Self {
        let idle = thrust.length_squared() == 0.0;
        Self::new(start, tau, if idle { Motion::Coast } else { Motion::Thrust(thrust) })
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
        match &self.motion {
            Motion::Thrust(thrust) => *thrust,
            Motion::Curve(curve) => curve.drive.thrust,
            _ => DVec2::ZERO,
        }
    }

    /// The world time up to which the piece is valid; infinite unless it was integrated.
    #[inline]
    pub fn end_time(&self) -> f64 {
        if let Motion::Curve(curve) = &self.motion {
            curve.end.frame.origin.time
        } else {
            f64::INFINITY
        }
    }

    /// Whether the body's past is known at `time`. It is not if the backward integration reaches a
    /// horizon, or its limit on steps, first.
    pub(crate) fn reaches_back_to(&self, time: f64) -> bool {
        let Motion::Past(past) = &self.motion else { return true };
        past.read(|end| end.frame.origin.time > time, |curve| curve.end.frame.origin.time <= time)
    }

    /// Whether this is a past under gravity that a search has needed further back than it can be followed.
    pub fn is_cut_short(&self) -> bool {
        matches!(&self.motion, Motion::Past(past) if past.is_cut_short())
    }

    pub(crate) fn end_tau(&self) -> f64 {
        if let Motion::Curve(curve) = &self.motion { curve.end.tau } else { f64::INFINITY }
    }

    /// The body's velocity in world coordinates, in m/s, if that is constant.
    #[inline]
    pub fn steady_velocity(&self, c: f64) -> Option<DVec2> {
        match self.motion {
            Motion::Coast => Some(self.start.velocity.beta() * c),
            Motion::Glide { velocity, .. } => Some(velocity),
            _ => None,
        }
    }

    /// A bound on the body's speed in world coordinates between two world times, in m/s.
    pub fn top_speed(&self, from: f64, to: f64, c: f64) -> f64 {
        match &self.motion {
            Motion::Curve(curve) => curve.top_speed,
            Motion::Glide { velocity, .. } => velocity.length(),
            // Along a hyperbola the speed has no maximum inside.
            _ => [from, to]
                .map(|time| self.moment_at(time, c).frame.velocity.beta().length() * c)
                .into_iter()
                .fold(0.0, f64::max),
        }
    }

    fn curved_moment(&self, time: f64) -> Moment {
        match &self.motion {
            Motion::Curve(curve) => curve.at(time).0,
            Motion::Past(past) => {
                past.read(|end| end.frame.origin.time > time, |curve| curve.at(time).0)
            }
            Motion::Glide { velocity, clock_rate } => {
                let elapsed = time - self.start_time();
                let origin = Event::new(time, self.start.origin.position + *velocity * elapsed);
                Moment {
                    frame: Frame { origin, ..self.start },
                    tau: self.tau + clock_rate * elapsed,
                }
            }
            Motion::Coast | Motion::Thrust(_) => unreachable!("a flat piece has a closed form"),
        }
    }

    fn curved_time(&self, tau: f64) -> f64 {
        match &self.motion {
            Motion::Curve(curve) => curve.time_at(tau),
            Motion::Past(past) => past.read(|end| end.tau > tau, |curve| curve.time_at(tau)),
            Motion::Glide { clock_rate, .. } => self.start_time() + (tau - self.tau) / clock_rate,
            Motion::Coast | Motion::Thrust(_) => unreachable!("a flat piece has a closed form"),
        }
    }

    /// The event at which the body's clock reads `tau`, and the boost along its own axes that has
    /// brought it there from the start. Only for pieces in flat spacetime.
    #[inline(always)]
    fn flat_step(&self, tau: f64, c: f64) -> (Event, Option<FourVelocity>) {
        let elapsed = tau - self.tau;
        let drifted = |velocity: FourVelocity, duration: f64| {
            let Event { time, position } = self.start.origin;
            Event::new(
                time + velocity.gamma() * duration,
                position + velocity.proper() * (c * duration),
            )
        };
        let Motion::Thrust(thrust) = self.motion else {
            return (drifted(self.start.velocity, elapsed), None);
        };
        // A chord of the hyperbola is parallel to the tangent at its middle and has the proper time
        // (2c/a) sinh(eta/2). Unlike cosh(eta) - 1, this never cancels.
        let a = thrust.length_squared().sqrt();
        let (direction, sinh) = (thrust / a, libm::sinh(0.5 * a * elapsed / c));
        let half = FourVelocity::from_proper(direction * sinh);
        let whole = FourVelocity::from_proper(direction * (2.0 * sinh * half.gamma()));
        (drifted(self.start.world_velocity(half), 2.0 * c * sinh / a), Some(whole))
    }

    /// Like [`frame_at`](Self::frame_at) in flat spacetime, without the work for the axes.
    #[inline(always)]
    pub(crate) fn event_at(&self, tau: f64, c: f64) -> (Event, FourVelocity) {
        let (event, boost) = self.flat_step(tau, c);
        (event, boost.map_or(self.start.velocity, |boost| self.start.world_velocity(boost)))
    }

    /// The body's frame when its clock reads `tau`.
    #[inline]
    pub fn frame_at(&self, tau: f64, c: f64) -> Frame {
        if !matches!(self.motion, Motion::Coast | Motion::Thrust(_)) {
            return self.curved_moment(self.curved_time(tau)).frame;
        }
        let (origin, boost) = self.flat_step(tau, c);
        Frame { origin, ..boost.map_or(self.start, |boost| self.start.boosted(boost)) }
    }

    /// The world time at which the body's clock reads `tau`; infinite if that overflows, or lies
    /// beyond the piece's end.
    #[inline]
    pub fn time_at(&self, tau: f64, c: f64) -> f64 {
        let time =
            if tau > self.end_tau() { f64::INFINITY } else { self.frame_at(tau, c).origin.time };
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
            _ => self.curved_moment(time).tau,
        }
    }

    /// The body's frame and clock at world time `time`.
    #[inline]
    pub fn moment_at(&self, time: f64, c: f64) -> Moment {
        if !matches!(self.motion, Motion::Coast | Motion::Thrust(_)) {
            return self.curved_moment(time);
        }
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

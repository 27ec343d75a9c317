//! One step of a worldline under gravity, with its error held to a bound.

use super::chebyshev::{Lanes, NODES, Series, TABLES, evaluate};
use crate::metric::{HORIZON_LAPSE, Rates};
use crate::{
    DVec2, Drive, Ending, Event, FourVector, FourVelocity, Frame, Gravity, Moment, Spacetime,
    find_root,
};

/// A body that comes within this many metres of the cone's tip ends there.
pub const TIP_RADIUS: f64 = 1e-9;
/// The least first step, as a part of the world time and of `c` over the acceleration.
const LEAST_FIRST_STEP: [f64; 2] = [1e-6, 1e-30];
const MAX_ITERATIONS: u32 = 40;

// Indices into `Lanes`. Each lane holds a change since the start of the step: of position, proper
// velocity, clock, lapse, and the (cos, sin) of the body's rotation.
const POSITION: usize = 0;
const VELOCITY: usize = 2;
const CLOCK: usize = 4;
const LAPSE: usize = 5;
const TURN: usize = 6;

fn pair(lanes: &Lanes, first: usize) -> DVec2 {
    DVec2::new(lanes[first], lanes[first + 1])
}

/// One integrated step of a worldline, as a Chebyshev series in world time.
#[derive(Clone, Debug)]
pub struct Curve {
    pub start: Moment,
    pub end: Moment,
    pub drive: Drive,
    /// A bound on the body's speed in world coordinates during the step, in m/s.
    pub top_speed: f64,
    /// The lapse at the start.
    lapse: f64,
    /// The world time that the series covers; negative if it runs into the past.
    step: f64,
    series: Series,
    /// The length in world time to try for the following step.
    next_step: f64,
    /// Why no step follows this one, if none does.
    ending: Option<Ending>,
}

impl Curve {
    /// The first step from `start`. `direction` is 1 for the future and -1 for the past.
    pub fn first(spacetime: &Spacetime, start: Moment, drive: Drive, direction: f64) -> Self {
        // A step's error is relative to all that it covers, so one that went far beyond the size of the start's
        // own coordinates would lose the digits of a short hop.
        let (Event { time, position }, c) = (start.frame.origin, spacetime.c());
        let acceleration = spacetime.pull(position).length() + drive.thrust.length();
        let speed = c * start.frame.velocity.beta().length();
        let doubling = (position.length() / acceleration).sqrt().min(position.length() / speed);
        let least = (LEAST_FIRST_STEP[0] * time.abs()).max(if doubling > 0.0 {
            0.0
        } else {
            LEAST_FIRST_STEP[1] * c / acceleration
        });
        let longest = (2.0 * doubling).max(least);
        Self::integrate(spacetime, start, drive, longest * direction)
    }

    pub fn next(&self, spacetime: &Spacetime) -> Result<Self, Ending> {
        self.ending.map_or_else(
            || Ok(Self::integrate(spacetime, self.end, self.drive, self.next_step)),
            Err,
        )
    }

    /// Takes the longest step, up to `longest` seconds, that meets the spacetime's tolerance. If none
    /// does, the result has no length and has an `ending`.
    fn integrate(spacetime: &Spacetime, start: Moment, drive: Drive, longest: f64) -> Self {
        let (Event { time, position }, c) = (start.frame.origin, spacetime.c());
        let lapse = spacetime.chart(position).lapse;
        let mut curve = Self {
            start,
            end: start,
            drive,
            top_speed: 0.0,
            lapse,
            step: 0.0,
            series: [[0.0; 8]; NODES + 1],
            next_step: 0.0,
            ending: None,
        };
        // No step may jump over the origin, where the metric has its scale.
        let reach = if matches!(spacetime.gravity(), Gravity::Uniform { .. }) {
            f64::INFINITY
        } else {
            position.length()
        };
        let speed = spacetime.rates(position, lapse, start.frame.velocity.beta()).position.length();
        let acceleration = spacetime.pull(position).length() * f64::from(!drive.supported)
            + drive.thrust.length() * lapse / start.frame.velocity.gamma();
        let mut step = longest
            .abs()
            .min(0.5 * reach / speed)
            .min(0.5 * (reach / (acceleration * lapse)).sqrt())
            .min(c / acceleration)
            .copysign(longest);
        for _ in 0..if spacetime.is_beyond_reach(position) { 0 } else { 40 } {
            // Round the step so that `time + step` is exactly representable.
            curve.step = (time + step) - time;
            if curve.step.abs() <= 64.0 * f64::EPSILON * time.abs() {
                break;
            }
            let error = curve.solve(spacetime, reach) / spacetime.tolerance;
            if error <= 1.0 {
                curve.next_step =
                    curve.step * (0.9 * libm::pow(error, -1.0 / NODES as f64)).min(3.0);
                curve.finish();
                return curve;
            }
            step *= 0.6;
        }
        let is_swallowed = spacetime.is_beyond_reach(position)
            || (spacetime.pull(position) == DVec2::ZERO
                && reach < 1e3 * f64::EPSILON * speed * time.abs());
        Self {
            step: 0.0,
            ending: Some(if is_swallowed { Ending::Swallowed } else { Ending::Inaccurate }),
            ..curve
        }
    }

    /// The derivative of each lane by world time, in the state that is `change` from the start.
    #[inline]
    fn rates(&self, spacetime: &Spacetime, change: &Lanes) -> Lanes {
        let (Frame { origin, velocity, turn }, lapse) =
            (self.frame_after(change), self.lapse + change[LAPSE]);
        let (u, gamma) = (velocity.proper(), velocity.gamma());
        let Rates { position, lapse: lapse_rate, fall, turning } =
            spacetime.rates(origin.position, lapse, velocity.beta());
        let fall = if self.drive.supported { DVec2::ZERO } else { fall };
        let push = velocity.boost(FourVector::spatial(turn.rotate(self.drive.thrust))).space
            * (lapse / (gamma * spacetime.c()));
        // Thomas precession under thrust, and its counterpart in free fall, which with `turning` makes
        // up de Sitter's.
        let precession = turning + u.perp_dot(fall - push) / (1.0 + gamma);
        let (gain, swing) = (fall * gamma + push + u.perp() * turning, turn.perp() * precession);
        [position.x, position.y, gain.x, gain.y, lapse / gamma, lapse_rate, swing.x, swing.y]
    }

    /// Fills in the series by Picard iteration and returns its relative error, which is infinite if the
    /// iteration does not converge.
    fn solve(&mut self, spacetime: &Spacetime, reach: f64) -> f64 {
        let (half, mut changes) = (0.5 * self.step, [[0.0; 8]; NODES]);
        for _ in 0..MAX_ITERATIONS {
            let samples = changes
                .each_ref()
                .map(|change| self.rates(spacetime, change).map(|rate| rate * half));
            let better = TABLES.integrals_at_nodes(&samples);
            let size = |first| {
                better
                    .iter()
                    .map(|change| pair(change, first).abs().max_element())
                    .fold(f64::MIN_POSITIVE, f64::max)
            };
            let (length, speed) = (
                size(POSITION) + if reach.is_finite() { reach } else { 0.0 },
                size(VELOCITY) + self.start.frame.velocity.proper().length(),
            );
            let scales = [
                length,
                length,
                speed,
                speed,
                better[NODES - 1][CLOCK].abs(),
                self.lapse + better[NODES - 1][LAPSE].abs(),
                1.0,
                1.0,
            ];
            let relative =
                |errors: Lanes| (0..8).map(|lane| errors[lane].abs() / scales[lane]).sum::<f64>();
            let correction: f64 = [NODES / 2, NODES - 1]
                .map(|node| {
                    relative(std::array::from_fn(|lane| better[node][lane] - changes[node][lane]))
                })
                .iter()
                .sum();
            changes = better;
            if correction.is_nan() {
                break;
            }
            if correction <= (0.1 * spacetime.tolerance).max(16.0 * f64::EPSILON) {
                let (series, tail) = TABLES.integral(&samples);
                self.series = series;
                self.top_speed = samples
                    .iter()
                    .map(|rates| 1.05 * pair(rates, POSITION).length() / half.abs())
                    .fold(0.0, f64::max);
                return relative(tail).max(f64::EPSILON);
            }
        }
        f64::INFINITY
    }

    /// Sets `end`, and cuts the step short if the body reaches a horizon within it.
    fn finish(&mut self) {
        let is_outside = |x: f64| self.lapse + evaluate(&self.series, x)[LAPSE] > HORIZON_LAPSE;
        let (mut outside, mut x) = (-1.0_f64, 1.0);
        if !is_outside(x) {
            for _ in 0..50 {
                let middle = outside.midpoint(x);
                *(if is_outside(middle) { &mut outside } else { &mut x }) = middle;
            }
            self.ending = Some(Ending::Swallowed);
        }
        self.end = self.interpolate(self.start.frame.origin.time + 0.5 * (x + 1.0) * self.step).0;
        self.end.frame.turn = self.end.frame.turn.normalize();
    }

    #[inline]
    fn frame_after(&self, change: &Lanes) -> Frame {
        let Frame { origin, velocity, turn } = self.start.frame;
        Frame {
            origin: Event::new(origin.time, origin.position + pair(change, POSITION)),
            velocity: FourVelocity::from_proper(velocity.proper() + pair(change, VELOCITY)),
            turn: turn + pair(change, TURN),
        }
    }

    /// The body's state at a world time within the step, and its clock's rate against world time.
    #[inline]
    fn interpolate(&self, time: f64) -> (Moment, f64) {
        let since = time - self.start.frame.origin.time;
        let change = if since == 0.0 {
            [0.0; 8]
        } else {
            evaluate(&self.series, 2.0 * since / self.step - 1.0)
        };
        let mut frame = self.frame_after(&change);
        frame.origin.time = time;
        (
            Moment { frame, tau: self.start.tau + change[CLOCK] },
            (self.lapse + change[LAPSE]) / frame.velocity.gamma(),
        )
    }

    /// The body's state at a world time, and its clock's rate against world time. Outside the step the
    /// body stays at the nearer end, and only its clock goes on.
    #[inline]
    pub fn at(&self, time: f64) -> (Moment, f64) {
        let [from, to] = [self.start, self.end].map(|moment| moment.frame.origin.time);
        let nearest = time.max(from.min(to)).min(from.max(to));
        let (mut moment, clock_rate) = self.interpolate(nearest);
        moment.frame.origin.time = time;
        moment.tau += (time - nearest) * clock_rate;
        (moment, clock_rate)
    }

    /// The world time at which the body's clock reads `tau`.
    pub fn time_at(&self, tau: f64) -> f64 {
        let [from, to] = [self.start, self.end].map(|moment| moment.frame.origin.time);
        let share =
            if from == to { 0.0 } else { (tau - self.start.tau) / (self.end.tau - self.start.tau) };
        let guess = from + (to - from) * share;
        let lead = |time| {
            let (moment, clock_rate) = self.at(time);
            (moment.tau - tau, clock_rate)
        };
        find_root(
            lead,
            (f64::NEG_INFINITY, f64::INFINITY),
            guess,
            4.0 * f64::EPSILON * self.step.abs(),
        )
        .unwrap_or(guess)
    }
}

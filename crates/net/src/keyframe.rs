//! Dead reckoning. A [`Keyframe`] is a body's quantised state as it is sent, and a [`Trajectory`] is the
//! worldline extrapolated from keyframes. A room keeps the same trajectory as its clients, and sends a
//! new keyframe whenever that strays from the true motion.

use crate::protocol::{Angle, Millis, millis, seconds};
use propertime::spacetime::{Drive, FourVelocity, Frame, Moment, Spacetime, Worldline};
use propertime::{DVec2, Event};
use serde::{Deserialize, Serialize};

/// Quantisation steps per unit of `gamma v / c` under a ship's thrust, which soon changes anyway.
const COARSE_STEPS: f64 = 4096.0;
/// Quantisation steps per unit of `gamma v / c` for other motion, which may be extrapolated for long.
const FINE_STEPS: f64 = 1_048_576.0;
/// From this `gamma v / c` on, only the direction and the energy are sent.
const LIGHT_THRESHOLD: f64 = 1000.0;
/// A flash of green light has this gamma, and other colours in proportion.
pub const GREEN_GAMMA: f64 = 1e5;
/// A jump in velocity above this fraction of c is recorded in the worldline as a kick.
const KICK_THRESHOLD: f64 = 0.02;
/// In quanta: twice the error that a keyframe may have.
const HORIZON_MARGIN: f64 = 8.0;
/// Under gravity, the most integration steps by which one call extends a trajectory.
const MAX_STEPS: u32 = 200;

/// The constants of a room's level that both ends need to encode and decode keyframes.
#[derive(Clone, Copy, Debug)]
pub struct Units {
    pub spacetime: Spacetime,
    /// The step to which positions are rounded, in metres.
    pub quantum: f64,
    /// The proper acceleration of a ship.
    pub thrust: f64,
    /// Seconds of the past that are kept, so that light can cross the sight areas.
    pub history: f64,
}
impl Units {
    pub fn quanta(&self, place: DVec2) -> [i64; 2] {
        (place / self.quantum).round().to_array().map(|count| count as i64)
    }

    /// Whether a place is so near a horizon that a keyframe could put it beyond. A ship is lost there.
    pub fn is_at_horizon(&self, place: DVec2) -> bool {
        let steps = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y]
            .map(|way| way * (HORIZON_MARGIN * self.quantum));
        !self.spacetime.is_flat()
            && steps.into_iter().any(|step| self.spacetime.is_beyond_reach(place + step))
    }

    pub fn place(&self, quanta: [i64; 2]) -> DVec2 {
        DVec2::from(quanta.map(|count| count as f64)) * self.quantum
    }
}

/// A quantised velocity, as `gamma v / c`, and thrust, in the shortest encoding that fits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Motion {
    Coast([i32; 2]),
    /// The velocity, and the direction of a ship's standard thrust.
    Thrust([i32; 2], Angle),
    /// Any other thrust, or support against gravity.
    Driven {
        proper: [i32; 2],
        thrust: [f32; 2],
        is_supported: bool,
    },
    /// A body too fast for fixed-point velocities, such as a flash of a beam.
    Light([f32; 2]),
    /// A player's shot: its direction, and its frequency in eighths of an octave above green.
    Shot(Angle, i8),
    /// The velocity of a coasting body that turns, its angle, and its spin in radians per second.
    Spinning([i32; 2], Angle, f32),
}

/// A body's quantised state at one world time, from which its motion is extrapolated.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Keyframe {
    pub time: Millis,
    /// The position, in units of [`Units::quantum`].
    position: [i64; 2],
    motion: Motion,
    /// The orientation of the body's axes.
    turn: Angle,
    /// The body's proper time. With `None`, the clock runs on from the previous keyframe.
    pub tau: Option<Millis>,
}

impl Keyframe {
    pub fn new(time: Millis, Moment { frame, tau }: Moment, drive: Drive, units: &Units) -> Self {
        let proper = frame.velocity.proper();
        let steps = |steps: f64| (proper * steps).round().to_array().map(|count| count as i32);
        let is_supported = drive.supported && !units.spacetime.is_flat();
        let motion = match drive.thrust.length() {
            _ if proper.length() >= LIGHT_THRESHOLD => {
                Motion::Light(proper.clamp_length_max(1e30).to_array().map(|part| part as f32))
            }
            0.0 if !is_supported => Motion::Coast(steps(FINE_STEPS)),
            thrust if !is_supported && (thrust - units.thrust).abs() < 1e-9 * thrust => {
                Motion::Thrust(steps(COARSE_STEPS), Angle::of(drive.thrust))
            }
            _ => Motion::Driven {
                proper: steps(FINE_STEPS),
                thrust: drive.thrust.to_array().map(|part| part as f32),
                is_supported,
            },
        };
        Self {
            time,
            position: units.quanta(frame.origin.position),
            motion,
            turn: Angle::of(frame.turn),
            tau: Some(millis(tau - 5e-4)),
        }
    }

    /// Adds the angle and the spin of a coasting body.
    pub fn with_spin(self, spin: Option<(f64, f64)>) -> Self {
        match (self.motion, spin) {
            (Motion::Coast(proper), Some((angle, rate))) => Self {
                motion: Motion::Spinning(proper, Angle::of(DVec2::from_angle(angle)), rate as f32),
                ..self
            },
            _ => self,
        }
    }

    /// The change of spin that it starts, when the body's clock reads `tau`.
    fn spin(&self, tau: f64) -> Option<[f64; 3]> {
        let Motion::Spinning(_, angle, rate) = self.motion else { return None };
        Some([tau, angle.direction().to_angle(), rate.into()])
    }

    /// Converts between absolute coordinates and the wire's, which count back from the frame's `time`
    /// and from `centre`. The conversion is its own inverse.
    pub fn toggle_relative(self, time: Millis, centre: [i64; 2]) -> Self {
        Self {
            time: time.saturating_sub(self.time),
            position: [0, 1].map(|axis| centre[axis].wrapping_sub(self.position[axis])),
            ..self
        }
    }

    pub fn with_tau(self, tau: f64) -> Self {
        Self { tau: Some(millis(tau - 5e-4)), ..self }
    }

    pub fn event(&self, units: &Units) -> Event {
        Event::new(seconds(self.time), units.place(self.position))
    }

    pub fn is_light(&self) -> bool {
        matches!(self.motion, Motion::Light(_) | Motion::Shot(..))
    }

    /// False if the keyframe holds a NaN or a number larger than any that a room sends.
    pub fn is_valid(&self) -> bool {
        match self.motion {
            Motion::Driven { thrust: parts, .. } | Motion::Light(parts) => {
                parts.iter().all(|part| part.abs() <= 1e31)
            }
            Motion::Spinning(_, _, rate) => rate.abs() <= 1e31,
            _ => true,
        }
    }

    fn decode_motion(&self, units: &Units) -> (FourVelocity, Drive) {
        let from_ints = |parts: [i32; 2]| DVec2::from(parts.map(f64::from));
        let from_floats = |parts: [f32; 2]| DVec2::from(parts.map(f64::from));
        let (proper, thrust, supported) = match self.motion {
            Motion::Coast(proper) | Motion::Spinning(proper, ..) => {
                (from_ints(proper) / FINE_STEPS, DVec2::ZERO, false)
            }
            Motion::Thrust(proper, angle) => {
                (from_ints(proper) / COARSE_STEPS, angle.direction() * units.thrust, false)
            }
            Motion::Driven { proper, thrust, is_supported } => {
                (from_ints(proper) / FINE_STEPS, from_floats(thrust), is_supported)
            }
            Motion::Light(proper) => (from_floats(proper), DVec2::ZERO, false),
            Motion::Shot(angle, eighths) => (
                angle.direction() * GREEN_GAMMA * libm::exp2(f64::from(eighths) / 8.0),
                DVec2::ZERO,
                false,
            ),
        };
        (FourVelocity::from_proper(proper), Drive { thrust, supported })
    }
}

/// A worldline that is extrapolated from keyframes.
#[derive(Clone, Debug)]
pub struct Trajectory {
    pub worldline: Worldline,
    pub drive: Drive,
    /// Each a reading of the clock, with the angle and the rate of spin from then on.
    pub spins: Vec<[f64; 3]>,
}

impl Trajectory {
    /// Starts at `keyframe`, displaced by `offset`. Before the keyframe the body is taken to have
    /// coasted, or, for a keyframe at time 0, to have the past that the level gives it.
    pub fn new(keyframe: &Keyframe, offset: DVec2, units: &Units) -> Self {
        let ((frame, drive), tau) =
            (initial_state(keyframe, offset, units), seconds(keyframe.tau.unwrap_or(0)));
        let mut worldline = match keyframe.time {
            0 => units.spacetime.worldline(frame, drive.supported),
            _ => Worldline::new(units.spacetime.glide(frame, tau, 0.0)),
        };
        worldline.extend(units.spacetime.launch(frame, tau, drive));
        Self { worldline, drive, spins: Vec::from_iter(keyframe.spin(tau)) }
    }

    /// Appends a later keyframe, displaced by `offset`, and returns the body's proper time there.
    pub fn push(&mut self, keyframe: &Keyframe, offset: DVec2, units: &Units) -> f64 {
        let ((frame, drive), before) =
            (initial_state(keyframe, offset, units), self.at(seconds(keyframe.time), units));
        let tau = keyframe.tau.map_or(before.tau, seconds).max(self.worldline.last().start_tau());
        let piece = units.spacetime.launch(frame, tau, drive);
        if frame.velocity.relative_to(before.frame.velocity).proper().length() > KICK_THRESHOLD {
            self.worldline.kick(piece);
        } else {
            self.worldline.extend(piece);
        }
        self.drive = drive;
        if let Some(spin) = keyframe.spin(tau) {
            // A body that has not spun before has stood at the angle 0.
            self.spins.extend(self.spins.is_empty().then_some([f64::MIN, 0.0, 0.0]));
            self.spins.push(spin);
        }
        tau
    }

    /// The body's angle when its clock reads `tau`, if its spin stays as it was last given.
    pub fn angle_at(&self, tau: f64) -> f64 {
        self.spins.last().map_or(0.0, |&[since, angle, rate]| angle + rate * (tau - since))
    }

    /// Drops what ended before a world time.
    pub fn forget_before(&mut self, time: f64) {
        self.worldline.forget_while(|event| event.time < time);
        let oldest = self.worldline.piece(0).start_tau();
        self.spins.drain(..self.spins.partition_point(|spin| spin[0] <= oldest).saturating_sub(1));
    }

    /// The body's state at a world time. Under gravity, this first integrates the worldline that far.
    pub fn at(&mut self, time: f64, units: &Units) -> Moment {
        for _ in 0..MAX_STEPS {
            let is_short = self.worldline.last().end_time() < time;
            let Some(Ok(piece)) = is_short.then(|| units.spacetime.carry_on(self.worldline.last()))
            else {
                break;
            };
            self.worldline.extend(piece);
        }
        self.worldline.at_time(time.min(self.worldline.last().end_time()), units.spacetime.c())
    }
}

fn initial_state(keyframe: &Keyframe, offset: DVec2, units: &Units) -> (Frame, Drive) {
    let ((velocity, drive), event) = (keyframe.decode_motion(units), keyframe.event(units));
    (
        Frame {
            origin: Event::new(event.time, event.position + offset),
            velocity,
            turn: keyframe.turn.direction(),
        },
        drive,
    )
}

/// The keyframe of a shot fired from `frame`, with `direction` along that frame's axes.
pub fn shot(time: Millis, frame: &Frame, direction: DVec2, units: &Units) -> Keyframe {
    let velocity = frame.world_velocity(FourVelocity::from_proper(direction * GREEN_GAMMA));
    let eighths =
        (8.0 * libm::log2(velocity.gamma() / GREEN_GAMMA)).round().clamp(-40.0, 40.0) as i8;
    Keyframe {
        time,
        position: units.quanta(frame.origin.position),
        motion: Motion::Shot(Angle::of(velocity.proper()), eighths),
        turn: Angle::default(),
        tau: None,
    }
}

//! A piece of worldline as it is sent, and the line that such pieces make. A room keeps the same line
//! as its clients, and sends a new piece whenever that strays from the truth.

use crate::protocol::{Angle, Millis, millis, seconds};
use propertime::spacetime::{Drive, FourVelocity, Frame, Moment, Spacetime, Worldline};
use propertime::{DVec2, Event};
use serde::{Deserialize, Serialize};

/// Steps for each unit of `gamma v / c`: few under thrust, which soon changes, and many for coasting.
const COARSE: f64 = 4096.0;
const FINE: f64 = 1_048_576.0;
/// From this `gamma v / c` on, only the direction and the energy are sent.
const LIGHT_FROM: f64 = 1000.0;
/// A flash of green light has this gamma, and other colours in proportion.
pub const GREEN_GAMMA: f64 = 1e5;
/// A change of velocity above this part of c tears a rigid body.
const KICK: f64 = 0.02;
/// Under gravity, the most steps that a line is carried on by at once.
const MOST_STEPS: u32 = 200;

/// What both ends know of a room's level.
#[derive(Clone, Copy, Debug)]
pub struct Units {
    pub spacetime: Spacetime,
    /// Metres to which places are rounded.
    pub quantum: f64,
    /// The proper acceleration of a ship.
    pub thrust: f64,
}

impl Units {
    pub fn quanta(&self, place: DVec2) -> [i64; 2] {
        (place / self.quantum).round().to_array().map(|count| count as i64)
    }

    pub fn place(&self, quanta: [i64; 2]) -> DVec2 {
        DVec2::from(quanta.map(|count| count as f64)) * self.quantum
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Pace {
    Coast([i32; 2]),
    /// With a ship's own thrust.
    Thrust([i32; 2], Angle),
    Driven {
        proper: [i32; 2],
        thrust: [f32; 2],
        is_supported: bool,
    },
    Light([f32; 2]),
    /// With its frequency in eighths of an octave above green.
    Shot(Angle, i8),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Course {
    pub time: Millis,
    at: [i64; 2],
    pace: Pace,
    turn: Angle,
    /// Its clock; `None` goes on from the piece before.
    pub tau: Option<Millis>,
}

impl Course {
    pub fn new(time: Millis, Moment { frame, tau }: Moment, drive: Drive, units: &Units) -> Self {
        let proper = frame.velocity.proper();
        let steps = |steps: f64| (proper * steps).round().to_array().map(|count| count as i32);
        let is_supported = drive.supported && !units.spacetime.is_flat();
        let pace = match drive.thrust.length() {
            _ if proper.length() >= LIGHT_FROM => {
                Pace::Light(proper.clamp_length_max(1e30).to_array().map(|part| part as f32))
            }
            0.0 if !is_supported => Pace::Coast(steps(FINE)),
            thrust if !is_supported && (thrust - units.thrust).abs() < 1e-9 * thrust => {
                Pace::Thrust(steps(COARSE), Angle::of(drive.thrust))
            }
            _ => Pace::Driven {
                proper: steps(FINE),
                thrust: drive.thrust.to_array().map(|part| part as f32),
                is_supported,
            },
        };
        Self {
            time,
            at: units.quanta(frame.origin.position),
            pace,
            turn: Angle::of(frame.turn),
            tau: Some(millis(tau - 5e-4)),
        }
    }

    /// Between what a room keeps and what a frame at `time` holds; it is its own inverse.
    pub fn mirrored(self, time: Millis, centre: [i64; 2]) -> Self {
        Self {
            time: time.saturating_sub(self.time),
            at: [0, 1].map(|axis| centre[axis].wrapping_sub(self.at[axis])),
            ..self
        }
    }

    pub fn with_clock(self, tau: f64) -> Self {
        Self { tau: Some(millis(tau - 5e-4)), ..self }
    }

    pub fn event(&self, units: &Units) -> Event {
        Event::new(seconds(self.time), units.place(self.at))
    }

    pub fn is_light(&self) -> bool {
        matches!(self.pace, Pace::Light(_) | Pace::Shot(..))
    }

    /// Whether it has only numbers that a room can send.
    pub fn is_sound(&self) -> bool {
        match self.pace {
            Pace::Driven { thrust: parts, .. } | Pace::Light(parts) => {
                parts.iter().all(|part| part.abs() <= 1e31)
            }
            _ => true,
        }
    }

    fn motion(&self, units: &Units) -> (FourVelocity, Drive) {
        let whole = |parts: [i32; 2]| DVec2::from(parts.map(f64::from));
        let real = |parts: [f32; 2]| DVec2::from(parts.map(f64::from));
        let (proper, thrust, supported) = match self.pace {
            Pace::Coast(proper) => (whole(proper) / FINE, DVec2::ZERO, false),
            Pace::Thrust(proper, angle) => {
                (whole(proper) / COARSE, angle.direction() * units.thrust, false)
            }
            Pace::Driven { proper, thrust, is_supported } => {
                (whole(proper) / FINE, real(thrust), is_supported)
            }
            Pace::Light(proper) => (real(proper), DVec2::ZERO, false),
            Pace::Shot(angle, eighths) => (
                angle.direction() * GREEN_GAMMA * libm::exp2(f64::from(eighths) / 8.0),
                DVec2::ZERO,
                false,
            ),
        };
        (FourVelocity::from_proper(proper), Drive { thrust, supported })
    }
}

/// A worldline that is made of courses.
#[derive(Clone, Debug)]
pub struct Line {
    pub worldline: Worldline,
    pub drive: Drive,
}

impl Line {
    /// `shift` moves it in space. Before its first course it coasts, or at time 0 has the level's past.
    pub fn new(course: &Course, shift: DVec2, units: &Units) -> Self {
        let ((frame, drive), tau) = (start(course, shift, units), seconds(course.tau.unwrap_or(0)));
        let mut worldline = match course.time {
            0 => units.spacetime.worldline(frame, drive.supported),
            _ => Worldline::new(units.spacetime.glide(frame, tau, 0.0)),
        };
        worldline.extend(units.spacetime.launch(frame, tau, drive));
        Self { worldline, drive }
    }

    /// Goes on with a later course, and returns the reading of the clock there.
    pub fn push(&mut self, course: &Course, shift: DVec2, units: &Units) -> f64 {
        let ((frame, drive), before) =
            (start(course, shift, units), self.at(seconds(course.time), units));
        let tau = course.tau.map_or(before.tau, seconds).max(self.worldline.last().start_tau());
        let piece = units.spacetime.launch(frame, tau, drive);
        if frame.velocity.relative_to(before.frame.velocity).proper().length() > KICK {
            self.worldline.kick(piece);
        } else {
            self.worldline.extend(piece);
        }
        self.drive = drive;
        tau
    }

    /// The moment at a world time, to which it is first carried on if gravity makes that necessary.
    pub fn at(&mut self, time: f64, units: &Units) -> Moment {
        for _ in 0..MOST_STEPS {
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

fn start(course: &Course, shift: DVec2, units: &Units) -> (Frame, Drive) {
    let ((velocity, drive), event) = (course.motion(units), course.event(units));
    (
        Frame {
            origin: Event::new(event.time, event.position + shift),
            velocity,
            turn: course.turn.direction(),
        },
        drive,
    )
}

/// The course of a flash that is sent from `frame` in a direction along its own axes.
pub fn shot(time: Millis, frame: &Frame, direction: DVec2, units: &Units) -> Course {
    let velocity = frame.world_velocity(FourVelocity::from_proper(direction * GREEN_GAMMA));
    let eighths =
        (8.0 * libm::log2(velocity.gamma() / GREEN_GAMMA)).round().clamp(-40.0, 40.0) as i8;
    Course {
        time,
        at: units.quanta(frame.origin.position),
        pace: Pace::Shot(Angle::of(velocity.proper()), eighths),
        turn: Angle::default(),
        tau: None,
    }
}

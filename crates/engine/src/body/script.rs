//! Scripted motion, which is written into the worldline in advance.

use crate::DVec2;
use crate::spacetime::{Drive, FourVelocity, Moment, Spacetime, Worldline};
use std::sync::Arc;

/// Beyond this Lorentz factor a script is refused, and a repeating one stops repeating.
pub const MAX_GAMMA: f64 = 1e30;

#[derive(Clone, Copy, Debug)]
pub enum ScriptStep {
    Thrust(DVec2, f64),
    Kick(FourVelocity),
}

/// Writes a scripted body's worldline ahead of the present, one round (a pass through its steps) at a
/// time.
#[derive(Clone, Debug)]
pub struct Script {
    steps: Arc<[ScriptStep]>,
    repeats: bool,
    /// Whether it waits to be released.
    is_held: bool,
    /// The body's state at the end of what has been written.
    end: Moment,
    /// The world time at which the latest written round begins.
    last_round: f64,
    /// The greatest `gamma v / c` in what has been written.
    pub top_speed: f64,
}

impl Script {
    pub fn new(steps: Vec<ScriptStep>, repeats: bool, start: Moment) -> Self {
        let top_speed = start.frame.velocity.proper().length();
        Self {
            steps: steps.into(),
            repeats,
            is_held: false,
            end: start,
            last_round: start.frame.origin.time,
            top_speed,
        }
    }

    pub fn held(self) -> Self {
        Self { is_held: true, ..self }
    }

    pub fn release(&mut self, start: Moment, worldline: &mut Worldline, spacetime: &Spacetime) {
        if std::mem::take(&mut self.is_held) {
            self.end = start;
            self.append_round(worldline, spacetime);
        }
    }

    /// The world time up to which the worldline is final.
    pub fn final_until(&self) -> f64 {
        if self.repeats { self.end.frame.origin.time } else { f64::INFINITY }
    }

    /// The world time at which to append the next round, so that there is always one ahead.
    pub fn due(&self) -> f64 {
        if self.repeats && !self.is_held { self.last_round } else { f64::INFINITY }
    }

    /// Appends one round to `worldline`. Returns the index of the step that passed `MAX_GAMMA`, if one
    /// did.
    pub fn append_round(
        &mut self,
        worldline: &mut Worldline,
        spacetime: &Spacetime,
    ) -> Option<usize> {
        let drive = |thrust| Drive { thrust, supported: true };
        self.last_round = self.end.frame.origin.time;
        let mut too_fast = None;
        for (index, &step) in self.steps.iter().enumerate() {
            let Moment { frame, tau } = self.end;
            let boost = match step {
                ScriptStep::Kick(velocity) => velocity,
                ScriptStep::Thrust(thrust, duration) => {
                    FourVelocity::from_rapidity(thrust * (duration / spacetime.c()))
                }
            };
            let reached = frame.boosted(boost);
            if reached.velocity.gamma().is_nan() || reached.velocity.gamma() > MAX_GAMMA {
                too_fast = Some(index);
                break;
            }
            self.top_speed = self.top_speed.max(reached.velocity.proper().length());
            if let ScriptStep::Thrust(thrust, duration) = step {
                let Ok(frame) = spacetime.fly(worldline, self.end, drive(thrust), tau + duration)
                else {
                    // The last piece records why it ends, and the world acts on that when it gets
                    // there.
                    self.repeats = false;
                    return None;
                };
                // A body that has braked to within rounding of rest is held still.
                let is_still = !spacetime.is_flat()
                    && frame.velocity.proper().length() < 1e-11 * self.top_speed;
                self.end = Moment {
                    frame: if is_still { frame.boosted_to(FourVelocity::REST) } else { frame },
                    tau: tau + duration,
                };
            } else {
                self.end.frame = reached;
                worldline.kick(spacetime.launch(reached, tau, drive(DVec2::ZERO)));
            }
        }
        worldline.extend(spacetime.launch(self.end.frame, self.end.tau, drive(DVec2::ZERO)));
        self.repeats &= too_fast.is_none() && self.end.frame.origin.time > self.last_round;
        too_fast
    }
}

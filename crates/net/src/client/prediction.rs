//! The player's own motion, from the room's latest word and the inputs that it has yet to carry out.

use super::Stay;

use crate::protocol::{Doing, Input, Millis, seconds};
use crate::room::steer;
use propertime::shared::{Activity, Authority, PartId, Replica};
use propertime::spacetime::Moment;

/// The most events for one step, and the most seconds that are foreseen when frames have stopped.
const WORK: u64 = 20_000;
const FARTHEST: f64 = 5.0;

/// It knows the walls, the gravity and the scripted bodies in sight, but nothing that yields.
#[derive(Clone, Debug)]
pub struct Prediction {
    alone: Authority,
    ship: PartId,

    /// The frame that it starts from, and how many of the pending inputs it has taken.
    pub base: Millis,
    taken: usize,
}

impl Prediction {
    pub fn new(stay: &mut Stay, known: &Replica) -> Option<Self> {
        let moment = stay.own_moment()?;
        let (mut alone, ship) = stay.rules.authority.alone(moment, known);
        if let (Some(input), Doing::AsTold | Doing::Turning) = stay.obeyed {
            steer(&mut alone, ship, input);
        }
        if stay.obeyed.1 == Doing::Turning {
            alone.resume_turn(ship);
        }
        Some(Self { alone, ship, base: stay.latest.0, taken: 0 })
    }

    /// Steers at the same moments as the room will. `time` never goes back.
    pub fn at(
        &mut self,
        pending: impl Iterator<Item = (Millis, Input)>,
        time: f64,
    ) -> Option<Moment> {
        let time = time.clamp(seconds(self.base), seconds(self.base) + FARTHEST);
        for (due, input) in pending.skip(self.taken).take_while(|input| seconds(input.0) <= time) {
            self.alone.advance_to(seconds(due), WORK, drop).ok()?;
            steer(&mut self.alone, self.ship, input);
            self.taken += 1;
        }
        self.alone.advance_to(time, WORK, drop).ok()?;
        self.past(time)
    }

    /// At a time that it has reached.
    pub fn past(&self, time: f64) -> Option<Moment> {
        let part = self.alone.part(self.ship)?;
        Some(part.worldline.at_time(
            time.max(seconds(self.base)).min(part.ended.unwrap_or(time)),
            self.alone.world().c(),
        ))
    }

    pub fn thrust(&self) -> propertime::DVec2 {
        match self.alone.activity(self.ship) {
            Activity::Thrusting(direction) | Activity::Turning(direction) => direction,
            Activity::Coasting | Activity::Manoeuvring => propertime::DVec2::ZERO,
        }
    }
}

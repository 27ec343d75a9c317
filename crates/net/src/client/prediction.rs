//! Client-side prediction: replays the player's unacknowledged inputs from the room's latest frame.

use super::Session;
use crate::protocol::{Input, Millis, ShipState, seconds};
use crate::room::steer;
use propertime::multiplayer::{Activity, Authority, PartId, Replica};
use propertime::spacetime::Moment;

/// The most engine events for one step of the prediction.
const MAX_EVENTS: u64 = 20_000;
/// The most seconds that are predicted past the latest frame.
const MAX_PREDICTION_TIME: f64 = 5.0;

/// A local simulation of the player's ship among the walls, the gravity and the replicated scripted
/// bodies. It has no free bodies, so collisions with those arrive as corrections.
#[derive(Clone, Debug)]
pub struct Prediction {
    simulation: Authority,
    ship: PartId,
    /// The time of the frame that the prediction starts from.
    pub base: Millis,
    /// How many of the pending inputs have been applied.
    applied: usize,
}

impl Prediction {
    pub fn new(session: &mut Session, replica: &Replica) -> Option<Self> {
        let moment = session.own_moment()?;
        let (mut simulation, ship) = session.rules.authority.alone(moment, replica);
        if let (Some(input), ShipState::FollowingInput | ShipState::Turning) = session.last_steering
        {
            steer(&mut simulation, ship, input);
        }
        if session.last_steering.1 == ShipState::Turning {
            simulation.resume_turn(ship);
        }
        Some(Self { simulation, ship, base: session.latest.0, applied: 0 })
    }

    /// Advances to the world time `time`, applying each pending input at its timestamp as the room will,
    /// and returns the ship's state there. `time` must not decrease between calls.
    pub fn at(
        &mut self,
        pending: impl Iterator<Item = (Millis, Input)>,
        time: f64,
    ) -> Option<Moment> {
        let time = time.clamp(seconds(self.base), seconds(self.base) + MAX_PREDICTION_TIME);
        for (due, input) in pending.skip(self.applied).take_while(|input| seconds(input.0) <= time)
        {
            self.simulation.advance_to(seconds(due), MAX_EVENTS, drop).ok()?;
            steer(&mut self.simulation, self.ship, input);
            self.applied += 1;
        }
        self.simulation.advance_to(time, MAX_EVENTS, drop).ok()?;
        self.past(time)
    }

    /// The ship's state at a world time that the prediction has already reached.
    pub fn past(&self, time: f64) -> Option<Moment> {
        let part = self.simulation.part(self.ship)?;
        Some(part.worldline.at_time(
            time.max(seconds(self.base)).min(part.ended.unwrap_or(time)),
            self.simulation.world().c(),
        ))
    }

    pub fn thrust(&self) -> propertime::DVec2 {
        match self.simulation.activity(self.ship) {
            Activity::Thrusting(direction) | Activity::Turning(direction) => direction,
            Activity::Coasting | Activity::Manoeuvring => propertime::DVec2::ZERO,
        }
    }
}

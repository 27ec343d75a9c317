//! Client-side prediction: replays the player's unacknowledged inputs from the room's latest frame.

use super::Session;
use crate::input::Input;
use crate::protocol::{Millis, ShipState, TrackId, TrackKind, seconds};
use propertime::multiplayer::{Activity, Authority, Part, PartId, Replica};
use propertime::spacetime::Moment;
use propertime::{Aim, DVec2};

/// The most engine events for one step of the prediction.
const MAX_EVENTS: u64 = 20_000;
/// The most seconds that are predicted past the latest frame.
const MAX_PREDICTION_TIME: f64 = 5.0;
/// A prediction agrees with the room if it is within this many quanta of it: three times a keyframe's tolerance.
const AGREEMENT: f64 = 12.0;
/// A hook that is slower than this fraction of c has caught.
const CAUGHT_SPEED: f64 = 0.5;

/// A local simulation of the player's ship among the walls, the gravity and the replicated scripted
/// bodies. It has no free bodies, so collisions with those arrive as corrections.
#[derive(Clone, Debug)]
pub struct Prediction {
    simulation: Authority,
    ship: PartId,
    track: Option<TrackId>,
    /// The time of the latest frame that it agrees with.
    pub base: Millis,
    /// How many of the session's inputs it has had.
    applied: usize,
}

/// The place that the player's hook holds, if its light has told of a catch.
fn anchor(session: &mut Session) -> Option<DVec2> {
    let own = TrackKind::Hook(session.own?);
    let hook = session.tracks.values_mut().find(|body| body.kind == own && body.ended.is_none())?;
    let frame = hook.trajectory.as_mut()?.at(seconds(session.latest.0), &session.units).frame;
    (frame.velocity.beta().length() < CAUGHT_SPEED).then_some(frame.origin.position)
}

impl Prediction {
    pub fn new(session: &mut Session, replica: &Replica) -> Option<Self> {
        let (moment, anchor) = (session.own_moment()?, anchor(session));
        let Session { rules, controls, .. } = &*session;
        let (mut simulation, ship) = rules.authority.alone(moment, replica);
        controls.held.iter().flatten().for_each(|input| input.steer(&mut simulation, ship, rules));
        if let Some(rope) = controls.aloft {
            if let Some((anchor, length)) = anchor.zip(rope.filter(|length| length.is_finite())) {
                simulation.resume_swing(ship, anchor, length.into());
            }
            let takeoff = session.tracks.get(&session.own?)?.pose_at(f64::INFINITY).takeoff;
            takeoff.into_iter().for_each(|takeoff| simulation.resume_jump(ship, takeoff));
        }
        // Where on a route it has got to is not known, so there it only coasts on.
        let steering = controls.steering.as_ref().filter(|input| !matches!(input, Input::Route(_)));
        if let Some(input) = steering.filter(|_| controls.state != ShipState::Coasting) {
            input.steer(&mut simulation, ship, rules);
        }
        if controls.state == ShipState::Turning {
            simulation.resume_turn(ship);
        }
        Some(Self {
            simulation,
            ship,
            track: session.own,
            base: session.latest.0,
            applied: session.inputs_applied,
        })
    }

    /// Goes on from the latest frame, if the ship is busy and that frame has it where this does. Returns whether it has.
    pub fn carry_on(&mut self, session: &mut Session) -> bool {
        let time = seconds(session.latest.0);
        let is_abreast = self.track == session.own
            && self.applied >= session.inputs_applied
            && (time..time + 1.0).contains(&self.simulation.world().time());
        let places = [self.past(time), session.own_moment()]
            .map(|moment| moment.map(|moment| moment.frame.origin.position));
        let agrees = places[0].zip(places[1]).is_some_and(|(ours, theirs)| {
            ours.distance(theirs) <= AGREEMENT * session.units.quantum
        });
        let goes_on = session.controls.is_busy() && is_abreast && agrees;
        if goes_on {
            self.base = session.latest.0;
            self.simulation.forget();
        }
        goes_on
    }

    /// Advances to the world time `time`, applying each pending input at its timestamp as the room will,
    /// and returns the ship's state there. `time` must not decrease between calls.
    pub fn at(&mut self, session: &Session, time: f64) -> Option<Moment> {
        let time = time.clamp(seconds(self.base), seconds(self.base) + MAX_PREDICTION_TIME);
        // The room ends the ship here, and each further step would cost more than the last.
        let reached = self.past(self.simulation.world().time())?;
        if session.units.is_at_horizon(reached.frame.origin.position) {
            return Some(reached);
        }
        let pending =
            session.pending.iter().skip(self.applied.saturating_sub(session.inputs_applied));
        for (due, input) in pending.take_while(|input| seconds(input.0) <= time) {
            self.simulation.advance_to(seconds(*due), MAX_EVENTS, drop).ok()?;
            input.steer(&mut self.simulation, self.ship, &session.rules);
            self.applied += 1;
        }
        self.simulation.advance_to(time, MAX_EVENTS, drop).ok()?;
        self.past(time)
    }

    /// The ship's state at a world time that the prediction has already reached.
    pub fn past(&self, time: f64) -> Option<Moment> {
        let (part, world) = (self.simulation.part(self.ship)?, self.simulation.world());
        Some(
            part.worldline
                .at_time(time.max(seconds(self.base)).min(part.ended.unwrap_or(time)), world.c()),
        )
    }

    pub fn thrust(&self) -> DVec2 {
        match self.simulation.activity(self.ship) {
            Activity::Thrusting(direction) | Activity::Turning(direction) => direction,
            Activity::Coasting | Activity::Manoeuvring => DVec2::ZERO,
        }
    }

    pub fn takeoff(&self) -> Option<f64> {
        self.simulation.pose(self.ship).takeoff
    }

    /// The latest hook that has been thrown within the prediction.
    pub fn hook(&self) -> Option<Part<'_>> {
        self.simulation.part(self.simulation.hooks().next_back()?.0)
    }

    pub fn aim(&self, place: DVec2) -> Option<Aim> {
        self.simulation.aim(self.ship, place)
    }
}

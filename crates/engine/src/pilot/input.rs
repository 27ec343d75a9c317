//! A pilot's inputs: what they are, how they are checked and queued, and what each sets going.

use super::handling::Ability;
use super::preview::{MAX_AIMED_WAYPOINTS, plan_route};
use super::route::cruise_velocity;
use super::state::Pilot;
use crate::DVec2;
use crate::body::Bodies;
use crate::common::{BuildError, KeyPath, PilotMessage, WorldError, effort};
use crate::physics::Physics;
use crate::spacetime::{FourVelocity, Frame, Moment, Spacetime};
use serde::{Deserialize, Serialize};

/// Something that a pilot does. Directions and points are in the pilot's frame at that moment
/// (the departure frame), along its own axes and from its centre. Under gravity, a cruise and a route
/// are instead measured by an observer at rest where the pilot is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Input {
    /// Holds the level's proper acceleration, times the throttle, in this direction, whatever its length. Zero ends it.
    Thrust(DVec2),
    /// Sets the throttle, from 0 to 1, for the thrust that is held and for all later ones. It starts at 1.
    Throttle(f64),
    /// Comes to rest in the level's frame.
    Brake,
    /// Goes to the waypoint's speed toward it, and coasts on.
    Cruise(Waypoint),
    /// Passes through the waypoints and stops on the last, at rest in the departure frame.
    Route(Vec<Waypoint>),
    /// Jumps, unless in the air.
    Jump,
    /// Throws the hook in this direction.
    Grapple(DVec2),
    /// Lets go of the hook or the rope.
    Release,
    /// Holds the reel: from -1 (in) through 0 (still) to 1 (out).
    Reel(f64),
    /// Operates the nearest device; with none in reach, drops the load or picks up what is nearest.
    Use,
}

/// A point to head for, and how fast.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waypoint {
    /// The point, in the departure frame.
    pub at: DVec2,
    /// The speed of the leg that leads there, in the departure frame; `None` for the level's default.
    pub speed: Option<f64>,
}

impl Waypoint {
    /// A waypoint that is approached at the level's default speed.
    pub fn new(at: impl Into<DVec2>) -> Self {
        Self { at: at.into(), speed: None }
    }

    /// A waypoint that is approached at `speed`.
    pub fn at_speed(at: impl Into<DVec2>, speed: f64) -> Self {
        Self { at: at.into(), speed: Some(speed) }
    }
}

impl Input {
    /// The ability that it needs. Operating a device needs none.
    pub fn ability(&self) -> Ability {
        match self {
            Self::Thrust(_) | Self::Throttle(_) => Ability::Thrust,
            Self::Brake => Ability::Brake,
            Self::Cruise(_) => Ability::Cruise,
            Self::Route(_) => Ability::Route,
            Self::Jump => Ability::Jump,
            Self::Grapple(_) | Self::Release | Self::Reel(_) => Ability::Grapple,
            Self::Use => Ability::Carry,
        }
    }

    pub(crate) fn check(&self, spacetime: &Spacetime) -> Result<(), BuildError> {
        let c = spacetime.c();
        let aimed = |key, direction: DVec2| {
            let at = KeyPath::root(key);
            at.require(at.vector(direction)?.try_normalize().is_some(), "[0, 0] gives no direction")
        };
        let speed = |waypoint: &Waypoint, at: KeyPath| {
            waypoint.speed.map_or(Ok(()), |speed| at.speed(speed, c).map(drop))
        };
        match self {
            Self::Thrust(direction) => KeyPath::root("thrust").vector(*direction).map(drop),
            Self::Throttle(part) => KeyPath::root("throttle").fraction(*part).map(drop),
            Self::Cruise(waypoint) => {
                aimed("cruise", waypoint.at).and(speed(waypoint, KeyPath::root("speed")))
            }
            Self::Route(waypoints) => {
                KeyPath::root("route")
                    .require(!waypoints.is_empty(), "a route needs at least one point")?;
                KeyPath::root("route").require(
                    spacetime.is_flat() || waypoints.len() <= MAX_AIMED_WAYPOINTS,
                    "under gravity a route has at most 100 points",
                )?;
                waypoints.iter().enumerate().try_for_each(|(leg, waypoint)| {
                    KeyPath::root("route").index(leg).vector(waypoint.at)?;
                    speed(waypoint, KeyPath::root("speed").index(leg))
                })
            }
            Self::Grapple(direction) => aimed("grapple", *direction),
            Self::Reel(rate) => {
                KeyPath::root("reel").within(*rate, rate.abs() <= 1.0, "from -1 to 1").map(drop)
            }
            Self::Brake | Self::Jump | Self::Release | Self::Use => Ok(()),
        }
    }
}

impl Pilot {
    /// Queues `input` for when its clock reads `tau`. The world has been advanced to `time`.
    pub fn queue(
        &mut self,
        bodies: &Bodies,
        time: f64,
        tau: f64,
        input: Input,
    ) -> Result<(), WorldError> {
        if self.inputs_are_closed {
            return Err(WorldError::InputsClosed);
        }
        KeyPath::root("tau").not_negative(tau)?;
        input.check(bodies.spacetime())?;
        let (body, c) = (&bodies[self.body], bodies.c());
        // The clock is worked out from the world time, so it may be a rounding error ahead.
        let clock = body.clock(time, c);
        let is_past = tau < clock * (1.0 - 1e-12) && body.worldline.last().time_at(tau, c) < time;
        if tau < self.latest_input || is_past {
            return Err(WorldError::InputTooLate { tau, earliest: clock.max(self.latest_input) });
        }
        self.latest_input = tau;
        self.inputs.push_back((tau, input));
        Ok(())
    }

    /// Drops the last `count` inputs, if they are all still queued.
    pub fn withdraw(&mut self, count: usize) -> Result<(), WorldError> {
        if self.inputs_are_closed {
            return Err(WorldError::InputsClosed);
        }
        self.inputs
            .truncate(self.inputs.len().checked_sub(count).ok_or(WorldError::InputCarriedOut)?);
        self.latest_input = self.inputs.back().map_or(0.0, |input| input.0);
        Ok(())
    }

    pub fn allows(&self, ability: Ability) -> bool {
        !self.handling.switched_off.contains(&ability)
    }

    /// Carries out an input that has been checked, at the pilot's present `moment`.
    #[must_use]
    pub fn apply_input(
        &mut self,
        physics: &mut Physics,
        input: Input,
        moment: Moment,
    ) -> Option<PilotMessage> {
        let (bodies, handling) = (&mut physics.bodies, &self.handling);
        match input {
            Input::Use => return Some(PilotMessage::Use(bodies.handle(self.body))),
            _ if !self.allows(input.ability()) => {}
            Input::Thrust(direction) => {
                self.heading = direction.normalize_or_zero();
                bodies.hold_thrust(
                    self.body,
                    self.heading * (handling.thrust * self.throttle),
                    moment,
                );
            }
            Input::Throttle(part) => {
                self.throttle = part;
                bodies.hold_thrust(self.body, self.heading * (handling.thrust * part), moment);
            }
            Input::Brake => self.change_velocity(bodies, FourVelocity::REST, moment),
            Input::Cruise(waypoint) => {
                let measuring = match bodies.spacetime().is_flat() {
                    true => moment.frame,
                    false => Frame::at_rest(moment.frame.origin),
                };
                let velocity = cruise_velocity(&measuring, waypoint, handling, bodies.c());
                self.change_velocity(bodies, velocity, moment);
            }
            Input::Route(waypoints) => {
                let flights = if bodies.spacetime().is_flat() { 0 } else { waypoints.len().pow(2) };
                bodies.effort().spend(effort::CURVE / 2 * flights as u64);
                let steps = plan_route(bodies.spacetime(), moment, &waypoints, handling);
                self.start_autopilot(bodies, steps, moment);
            }
            Input::Jump => self.jump(physics, moment),
            Input::Grapple(direction) => self.throw_hook(physics, direction, moment),
            Input::Release => self.release(physics),
            Input::Reel(rate) => {
                self.reel = rate;
                bodies.wake_ticks_of(self.body);
            }
        }
        None
    }
}

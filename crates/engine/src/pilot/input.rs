//! A pilot's inputs: what they are, how they are checked and queued, and what each sets going.

use super::autopilot::Step;
use super::{flight, route};
use crate::error::At;
use crate::spacetime::{FourVelocity, Frame, Moment, Spacetime};
use crate::world::{Join, effort};
use crate::{Ability, BuildError, DVec2, Who, World, WorldError};

/// Something that a pilot does. Directions and points are in the pilot's frame at that moment
/// (the departure frame), along its own axes and from its centre. Under gravity, a cruise and a route
/// are instead measured by an observer at rest where the pilot is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// Holds the level's proper acceleration in this direction, whatever its length. Zero ends it.
    Thrust(DVec2),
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
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    /// In the departure frame.
    pub at: DVec2,
    /// Of the leg that leads there, in the departure frame; `None` for the level's.
    pub speed: Option<f64>,
}

impl Waypoint {
    /// To be reached at the level's speed.
    pub fn new(at: impl Into<DVec2>) -> Self {
        Self { at: at.into(), speed: None }
    }

    /// To be reached at `speed`.
    pub fn at_speed(at: impl Into<DVec2>, speed: f64) -> Self {
        Self { at: at.into(), speed: Some(speed) }
    }
}

impl Input {
    /// The ability that it needs. Operating a device needs none.
    pub fn ability(&self) -> Ability {
        match self {
            Self::Thrust(_) => Ability::Thrust,
            Self::Brake => Ability::Brake,
            Self::Cruise(_) => Ability::Cruise,
            Self::Route(_) => Ability::Route,
            Self::Jump => Ability::Jump,
            Self::Grapple(_) | Self::Release | Self::Reel(_) => Ability::Grapple,
            Self::Use => Ability::Carry,
        }
    }

    pub(super) fn check(&self, spacetime: &Spacetime) -> Result<(), BuildError> {
        let c = spacetime.c();
        let aimed = |key, direction: DVec2| {
            let at = At::root(key);
            at.require(at.vector(direction)?.try_normalize().is_some(), "[0, 0] gives no direction")
        };
        let speed = |waypoint: &Waypoint, at: At| {
            waypoint.speed.map_or(Ok(()), |speed| at.speed(speed, c).map(drop))
        };
        match self {
            Self::Thrust(direction) => At::root("thrust").vector(*direction).map(drop),
            Self::Cruise(waypoint) => {
                aimed("cruise", waypoint.at).and(speed(waypoint, At::root("speed")))
            }
            Self::Route(waypoints) => {
                At::root("route")
                    .require(!waypoints.is_empty(), "a route needs at least one point")?;
                At::root("route").require(
                    spacetime.is_flat() || waypoints.len() <= flight::MOST_AIMED_WAYPOINTS,
                    "under gravity a route has at most 100 points",
                )?;
                waypoints.iter().enumerate().try_for_each(|(leg, waypoint)| {
                    At::root("route").index(leg).vector(waypoint.at)?;
                    speed(waypoint, At::root("speed").index(leg))
                })
            }
            Self::Grapple(direction) => aimed("grapple", *direction),
            Self::Reel(rate) => {
                At::root("reel").within(*rate, rate.abs() <= 1.0, "from -1 to 1").map(drop)
            }
            Self::Brake | Self::Jump | Self::Release | Self::Use => Ok(()),
        }
    }
}

impl World {
    /// Has the player do `input` when its clock reads `tau`. Inputs are given in order, and not in
    /// the past. One that the level has switched off is accepted, and does nothing.
    pub fn input(&mut self, tau: f64, input: Input) -> Result<(), WorldError> {
        self.input_for(Who::Player, tau, input)
    }

    /// Like [`input`](Self::input), for either pilot. `tau` is on that pilot's clock.
    pub fn input_for(&mut self, who: Who, tau: f64, input: Input) -> Result<(), WorldError> {
        let (pilot, c) = (self.pilots.get(who)?, self.c());
        if pilot.inputs_are_closed {
            return Err(WorldError::InputsClosed);
        }
        At::root("tau").not_negative(tau)?;
        input.check(&self.spacetime)?;
        let clock = self.clock(crate::ObjectId(pilot.body))?;
        // The clock is worked out from the world time, so it may be a rounding error ahead.
        let piece = self.body(pilot.body).worldline.last();
        if tau < pilot.latest_input
            || (tau < clock * (1.0 - 1e-12) && piece.time_at(tau, c) < self.time)
        {
            return Err(WorldError::InputTooLate { tau, earliest: clock.max(pilot.latest_input) });
        }
        self.pilots[who].latest_input = tau;
        self.pilots[who].inputs.push_back((tau, input));
        self.schedule_pilot(who);
        Ok(())
    }

    /// Promises that no more inputs will come. The pilots' future is then decided, and other
    /// objects' views may show it.
    pub fn close_inputs(&mut self) {
        self.pilots.each().for_each(|who| self.close_inputs_for(who));
    }

    /// Like [`close_inputs`](Self::close_inputs), for one pilot, if the world has it. The other then
    /// sees it as it sees any body.
    pub fn close_inputs_for(&mut self, who: Who) {
        if self.pilots.get(who).is_ok() {
            self.pilots[who].inputs_are_closed = true;
        }
    }

    pub(super) fn obey(&mut self, who: Who, input: Input, moment: Moment) {
        if input == Input::Use && self.use_device(self.pilots[who].body) {
            return;
        }
        let (c, pilot) = (self.c(), &mut self.pilots[who]);
        if pilot.handling.switched_off.contains(&input.ability()) {
            return;
        }
        let (id, handling) = (pilot.body, &pilot.handling);
        let steps = match input {
            Input::Thrust(direction) => {
                let thrust = direction.normalize_or_zero() * handling.thrust;
                if std::mem::replace(&mut pilot.thrust, thrust) != thrust {
                    self.stop_autopilot(id);
                    self.set_course(id, moment, Join::Smooth);
                }
                return;
            }
            Input::Brake => vec![Step::Reach(FourVelocity::REST)],
            Input::Cruise(waypoint) => {
                let measuring = if self.spacetime.is_flat() {
                    moment.frame
                } else {
                    Frame::at_rest(moment.frame.origin)
                };
                vec![Step::Reach(route::cruise_velocity(&measuring, waypoint, handling, c))]
            }
            Input::Route(waypoints) => {
                let flights = if self.spacetime.is_flat() { 0 } else { waypoints.len().pow(2) };
                self.effort.spend(effort::CURVE / 2 * flights as u64);
                flight::plan(&self.spacetime, moment, &waypoints, handling)
            }
            Input::Jump => return self.jump(who, moment),
            Input::Grapple(direction) => return self.throw_hook(who, direction, moment),
            Input::Release => return self.release(who),
            Input::Reel(rate) => return pilot.reel = rate,
            Input::Use => return self.use_nearest(who),
        };
        self.engage(who, steps, moment);
    }
}

//! Steers one ship of an [`Authority`], and asks what it is doing.

use super::{Authority, PartId};
use crate::DVec2;
use crate::body::Body;
use crate::common::WorldError;
use crate::link::End;
use crate::pilot::{Aim, GrappleState, Input};
use crate::spacetime::FourVelocity;

/// What a ship's own controls are doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Activity {
    /// Nothing.
    #[default]
    Coasting,
    /// Holding thrust in this direction along its own axes.
    Thrusting(DVec2),
    /// The same at the speed limit, and swinging its velocity round to that direction.
    Turning(DVec2),
    /// Flying a route, or the transition of a cruise or a brake.
    Manoeuvring,
}

/// What can be seen of a ship, besides its motion.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Pose {
    /// What it holds or is picking up.
    pub load: Option<PartId>,
    /// The reading of its clock at its latest take-off.
    pub takeoff: Option<f64>,
}

impl Authority {
    /// Has a ship do `input` at the present world time.
    pub fn input(&mut self, ship: PartId, input: Input) -> Result<(), WorldError> {
        input.check(self.world.spacetime())?;
        let (is_throw, is_release) = (matches!(input, Input::Grapple(_)), input == Input::Release);
        self.world
            .command(ship, |pilot, physics, moment| pilot.apply_input(physics, input, moment));
        if is_throw {
            self.throws.start(self.world.layers(), ship, self.world.time());
        } else if is_release {
            self.throws.end(ship, self.world.time());
        }
        Ok(())
    }

    /// Has a ship come to rest, and then fly through places in the level, each at its speed.
    pub fn route(&mut self, ship: PartId, legs: &[(DVec2, f64)]) {
        self.world.command(ship, |pilot, physics, moment| {
            pilot.fly_through(&mut physics.bodies, legs, moment);
            None
        });
    }

    /// Puts a ship into the jump that began when its clock read `takeoff`, unless that is over.
    pub fn resume_jump(&mut self, ship: PartId, takeoff: f64) {
        self.world.command(ship, |pilot, physics, moment| {
            if (takeoff..takeoff + pilot.handling.jump.duration()).contains(&moment.tau) {
                pilot.take_off(&mut physics.bodies, takeoff);
            }
            None
        });
    }

    /// Hangs a ship from a place in the level, on a rope of this rest length.
    pub fn resume_swing(&mut self, ship: PartId, anchor: DVec2, length: f64) {
        self.world.command(ship, |pilot, physics, _| {
            pilot.tie(physics, End::Fixed(anchor), length);
            None
        });
    }

    /// Has a ship change to a velocity in the world, by the level's transition.
    pub fn change_velocity(&mut self, ship: PartId, velocity: FourVelocity) {
        self.world.command(ship, |pilot, physics, moment| {
            pilot.change_velocity(&mut physics.bodies, velocity, moment);
            None
        });
    }

    /// Puts a thrusting ship into the middle of a turn, so that a client's prediction matches the
    /// server's ship.
    pub fn resume_turn(&mut self, ship: PartId) {
        self.world.command(ship, |_, physics, _| {
            physics.bodies.resume_turn(ship);
            None
        });
    }

    /// What a ship's own controls are doing.
    pub fn activity(&self, ship: PartId) -> Activity {
        let bodies = self.world.bodies();
        let Some(motor) = bodies.get(ship).and_then(Body::motor) else { return Activity::Coasting };
        match motor.thrust.try_normalize() {
            _ if bodies.is_manoeuvring(ship) => Activity::Manoeuvring,
            Some(direction) if motor.is_turning => Activity::Turning(direction),
            Some(direction) => Activity::Thrusting(direction),
            None => Activity::Coasting,
        }
    }

    /// What a ship holds, and when it last jumped.
    pub fn pose(&self, ship: PartId) -> Pose {
        let load = self.world.layers().pilots.of(ship).map(|pilot| pilot.held);
        load.map_or(Pose::default(), |load| Pose {
            load,
            takeoff: self.world.bodies().last_takeoff(ship),
        })
    }

    /// Whether a ship is in the air or has its hook out.
    pub fn is_aloft(&self, ship: PartId) -> bool {
        let layers = self.world.layers();
        layers.pilots.of(ship).is_some_and(|pilot| {
            layers.physics.bodies.is_in_the_air(ship)
                || pilot.grapple_state(&layers.physics) != GrappleState::Idle
        })
    }

    /// The rest length of the rope that a ship hangs on.
    pub fn rope_length(&self, ship: PartId) -> Option<f64> {
        let layers = self.world.layers();
        Some(layers.pilots.of(ship)?.rope(&layers.physics.links)?.1.length)
    }

    /// Like [`World::aim_grapple`](crate::World::aim_grapple), for a ship.
    pub fn aim(&self, ship: PartId, place: DVec2) -> Option<Aim> {
        let layers = self.world.layers();
        layers.pilots.of(ship)?.aim(&layers.physics, self.world.time(), place)
    }

    /// The hooks that are out or were lately, the oldest first: each with its ship, and the world time of its throw.
    pub fn hooks(&self) -> impl DoubleEndedIterator<Item = (PartId, PartId, f64)> {
        self.throws.iter().map(|(id, throw)| (id, throw.ship, throw.thrown))
    }
}

//! The world of a room, on the server.

use super::PartId;
use super::replica::Replica;
use super::tracers::{Tracer, Tracers};
use crate::DVec2;
use crate::body::{Body, Collider, History, Motor, Role, Spin, Turning};
use crate::build::Layers;
use crate::common::{Happening, ObjectId, Obstacle, Who, WorldError};
use crate::physics::Physics;
use crate::pilot::{Ability, Handling, Input};
use crate::spacetime::{Drive, FourVelocity, Moment, Worldline};
use crate::world::World;

/// Seconds of the past that are kept, besides what devices can still see.
const HISTORY_SECONDS: f64 = 2.0;

/// A world in which any number of ships take the place of the player. Each is a pilot with the
/// player's disc and handling. Devices take it for the player, but only a horizon can end it.
#[derive(Clone, Debug)]
pub struct Authority {
    world: World,
    /// The body that each new ship is a copy of.
    ship_template: Body,
    handling: Handling,
    /// The ids below this are the bodies that the level starts with.
    level_parts: PartId,
    ships: Vec<PartId>,
    tracers: Tracers,
}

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

/// One body of an [`Authority`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Part<'w> {
    /// Its worldline, for at least the last two seconds.
    pub worldline: &'w Worldline,
    /// The rest radius of a circle that holds it.
    pub reach: f64,
    /// Whether something holds it up against gravity.
    pub is_supported: bool,
    /// The world time at which it ended.
    pub ended: Option<f64>,
    /// Its device's output.
    pub is_on: bool,
    body: Option<&'w Body>,
}

impl Part<'_> {
    /// Its angle and its rate of spin when its clock reads `tau`, if it turns freely and has ever spun.
    pub fn spin_at(&self, tau: f64) -> Option<(f64, f64)> {
        self.body
            .filter(|body| matches!(body.spin(), Some(Spin::Free(_))))
            .map(|body| body.spin_at(tau))
    }
}

impl Authority {
    /// Takes over a world at time 0.
    pub fn new(mut world: World) -> Result<Self, WorldError> {
        let player = world.layers().pilots.get(Who::Player)?;
        if world.pilot(Who::Twin).is_some() {
            return Err(WorldError::SharedTwin);
        } else if !(world.layers().physics.photons.is_empty()
            && world.layers().physics.decays.is_empty())
        {
            return Err(WorldError::SharedParticles);
        }
        let (id, handling) =
            (player.body, Handling { switched_off: Vec::new(), ..player.handling.clone() });
        let mut ship_template = Body {
            link_count: 0,
            pressed: 0,
            stepped: false,
            graph: None,
            ..world.bodies()[id].clone()
        };
        ship_template.extras_mut().motor = Some(Motor::new(handling.limit, Turning::InOnePiece));
        let physics = &mut world.layers_mut().physics;
        physics.bodies.set_history(History::All);
        physics.contacts.is_reporting = true;
        world.remove(world.bodies().handle(id))?;
        let level_parts = world.bodies().next_id();
        Ok(Self {
            world,
            ship_template,
            handling,
            level_parts,
            ships: Vec::new(),
            tracers: Tracers::default(),
        })
    }

    /// Switches `ability` off for the ships that are launched from now on. They start with all.
    #[must_use]
    pub fn without(mut self, ability: Ability) -> Self {
        self.handling.switched_off.push(ability);
        self
    }

    /// The world, in which the level's own player has ended.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Where the level puts its player.
    pub fn start(&self) -> Moment {
        self.ship_template.at(0.0, self.world.c())
    }

    /// The rest radius of a ship.
    pub fn ship_radius(&self) -> f64 {
        self.ship_template.reach()
    }

    /// The proper acceleration of a ship's thrust.
    pub fn ship_thrust(&self) -> f64 {
        self.handling.thrust
    }

    /// The highest speed that a ship's own orders reach.
    pub fn top_speed(&self) -> f64 {
        self.world.c() * self.handling.limit / libm::hypot(1.0, self.handling.limit)
    }

    /// Like [`World::advance_to_within`]. `touched` is told of each two bodies that collide.
    pub fn advance_to(
        &mut self,
        time: f64,
        work: u64,
        mut touched: impl FnMut([PartId; 2]),
    ) -> Result<bool, WorldError> {
        let has_arrived = self.world.advance_to_within(time, work);
        for happening in self.world.take_happenings() {
            if let Happening::Contact(contact) = happening
                && let Obstacle::Object(other) = contact.obstacle
            {
                touched([contact.object.0, other.0]);
            }
        }
        self.tracers.follow(
            self.world.bodies(),
            self.world.layers().devices.beams(),
            self.world.time(),
        );
        has_arrived
    }

    /// Drops the past that nothing needs any more.
    pub fn forget(&mut self) {
        let (time, Layers { physics: Physics { bodies, .. }, devices, .. }) =
            (self.world.time(), self.world.layers_mut());
        let mut memory = HISTORY_SECONDS;
        if !devices.is_empty() {
            let named = devices
                .iter()
                .flat_map(|device| device.named.iter().map(|id| id.0).chain([device.body]));
            let places = named
                .filter(|&id| bodies[id].ended().is_none())
                .map(|id| bodies.moment(id).frame.origin.position);
            let corners = places
                .fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(low, high), place| {
                    (low.min(place), high.max(place))
                });
            if corners.0.is_finite() {
                // What is watched may since have come nearer.
                memory += 2.0 * bodies.spacetime().longest_delay(corners.0, corners);
                devices.drop_old_changes(bodies, corners);
            }
        }
        bodies.forget_before(time - memory);
    }

    /// Whether a ship at `place` would touch nothing, and have no wall or object of the level between
    /// it and the start.
    pub fn has_room_at(&self, place: DVec2) -> bool {
        let (physics, time) = (&self.world.layers().physics, self.world.time());
        let (bodies, clearance) = (&physics.bodies, 1.5 * self.ship_radius());
        let is_level = |collider| !matches!(collider, Collider::Body(id) if bodies.is_piloted(id));
        let is_open = |from, to| physics.raycast((from, to), time, is_level).is_none();
        let is_apart = |(id, body): (PartId, &Body)| {
            body.radius == 0.0
                || !body.is_solid()
                || physics.predictor.proxy(id).at(time).distance(place) > body.radius + clearance
        };
        !bodies.spacetime().is_beyond_reach(place)
            && bodies.iter().all(is_apart)
            && is_open(self.start().frame.origin.position, place)
            && [DVec2::X, DVec2::Y]
                .into_iter()
                .all(|axis| is_open(place - axis * clearance, place + axis * clearance))
    }

    /// Adds a ship at the present world time, with the place, velocity, axes and clock of `moment`.
    /// It may get the number of one that has ended.
    pub fn launch(&mut self, mut moment: Moment) -> PartId {
        moment.frame.origin.time = self.world.time();
        let bodies = self.world.bodies();
        let spent = self.ships.iter().copied().find(|&id| bodies[id].ended().is_some());
        let id = spent.unwrap_or_else(|| *self.ships.push_mut(bodies.next_id()));
        let piece = bodies.spacetime().launch(moment.frame, moment.tau, Drive::default());
        let body = self.ship_template.copied_as(id, Worldline::new(piece));
        self.world.add_ship(id, body, self.handling.clone());
        id
    }

    /// Ends a ship.
    pub fn retire(&mut self, ship: PartId) {
        let _ = self.world.remove(ObjectId(ship, 0));
    }

    /// Has a ship do `input` at the present world time.
    pub fn input(&mut self, ship: PartId, input: Input) -> Result<(), WorldError> {
        input.check(self.world.spacetime())?;
        self.world
            .command(ship, |pilot, physics, moment| pilot.apply_input(physics, input, moment));
        Ok(())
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

    /// A world at the time of `moment` with the walls, the gravity, the scripted bodies that `known`
    /// shows and one ship, in which a player can foresee its own motion. Open doors are left out.
    pub fn alone(&self, moment: Moment, known: &Replica) -> (Self, PartId) {
        let is_foreseeable = |&(id, body): &(PartId, &Body)| {
            body.role == Role::Scripted
                && body.worldline.last().end_time() == f64::INFINITY
                && body.is_solid()
                && !known.world().is_on(known.world().bodies().handle(id))
        };
        let obstacles = known.world().bodies().iter().filter(is_foreseeable).map(|(_, body)| body);
        let mut alone = Self {
            world: self.world.with_only(moment.frame.origin.time, obstacles),
            ship_template: self.ship_template.clone(),
            handling: self.handling.clone(),
            level_parts: 0,
            ships: Vec::new(),
            tracers: Tracers::default(),
        };
        let ship = alone.launch(moment);
        (alone, ship)
    }

    /// The bodies that the level starts with, but for its player.
    pub fn level_parts(&self) -> impl Iterator<Item = PartId> {
        (0..self.level_parts).filter(|&id| {
            !self.world.bodies().is_piloted(id)
                && !matches!(self.world.bodies()[id].role, Role::Strut { .. })
        })
    }

    /// Single rays of the level's beams, lit or lately spent: each with the world time at which it was
    /// sent, and its frequency for each unit of its gamma.
    pub fn flashes(&self) -> impl Iterator<Item = (PartId, f64, f64)> {
        self.tracers.iter().map(|(id, tracer)| (id, tracer.sent, tracer.frequency))
    }

    /// Each rope or spring that has snapped, with the bodies at its ends.
    pub fn snapped(&self) -> impl Iterator<Item = (u32, PartId)> {
        let broken = (0..)
            .zip(self.world.layers().physics.links.iter().map(|(_, link)| link))
            .filter(|(_, link)| link.broken <= self.world.time());
        broken.flat_map(|(index, link)| {
            link.ends.into_iter().filter_map(move |end| Some((index, end.body()?)))
        })
    }

    /// The body with this id, if there is one.
    pub fn part(&self, id: PartId) -> Option<Part<'_>> {
        if let Some(Tracer { worldline, ended, .. }) = self.tracers.get(id) {
            return Some(Part {
                worldline,
                reach: 0.0,
                is_supported: false,
                ended: *ended,
                is_on: false,
                body: None,
            });
        }
        let body = self.world.bodies().get(id)?;
        Some(Part {
            body: Some(body),
            worldline: &body.worldline,
            reach: body.graph.as_ref().map_or(0.0, |graph| graph.reach).max(body.radius),
            is_supported: body.drive.supported,
            ended: body.ended().map(|tau| body.worldline.at_tau(tau, self.world.c()).origin.time),
            is_on: body.has_device && self.world.is_on(self.world.bodies().handle(id)),
        })
    }
}

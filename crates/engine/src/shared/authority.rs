use super::{PartId, Replica};
use crate::body::{Body, Role};
use crate::contact::Collider;
use crate::spacetime::{Drive, Moment, Worldline};
use crate::{DVec2, Happening, History, ObjectId, Obstacle, World, WorldError};
use std::sync::Arc;

/// Seconds of the past that are kept, without devices and with them: a sensor looks into it.
const MEMORY: (f64, f64) = (2.0, 30.0);

/// A world in which any number of ships take the place of the player. Each is a copy of its disc,
/// and devices take it for the player, but nothing in the level can end it except a horizon.
#[derive(Clone, Debug)]
pub struct Authority {
    pub(super) world: World,
    pattern: Body,
    level_parts: PartId,
    ships: Vec<PartId>,
}

/// One body of an [`Authority`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Part<'w> {
    /// The last two seconds of it, at least.
    pub worldline: &'w Worldline,
    /// The rest radius of a circle that holds it.
    pub reach: f64,
    /// Whether something holds it up against gravity.
    pub is_supported: bool,
    /// The world time at which it ended.
    pub ended: Option<f64>,
    /// Its device's output.
    pub is_on: bool,
}

impl Authority {
    /// Takes over a world at time 0.
    pub fn new(mut world: World) -> Result<Self, WorldError> {
        let player = world.player().ok_or(WorldError::NoPlayer)?;
        if world.pilot(crate::Who::Twin).is_some() {
            return Err(WorldError::SharedTwin);
        }
        let pattern = Body {
            ties: 0,
            pressed: 0,
            stepped: false,
            is_ship: true,
            graph: None,
            ..world.body(player.0).clone()
        };
        (world.history, world.report_contacts) = (History::All, true);
        world.remove(player)?;
        let level_parts =
            world.network.photons.iter().next().map_or(world.next_id(), |photon| photon.body);
        Ok(Self { world, pattern, level_parts, ships: Vec::new() })
    }

    /// The world, in which the level's own player has ended.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Where the level puts its player.
    pub fn start(&self) -> Moment {
        self.pattern.at(0.0, self.world.c())
    }

    /// The rest radius of a ship.
    pub fn ship_radius(&self) -> f64 {
        self.pattern.reach()
    }

    /// The proper acceleration of a ship's thrust.
    pub fn ship_thrust(&self) -> f64 {
        self.handling().thrust
    }

    /// The highest speed that a ship's own orders reach.
    pub fn top_speed(&self) -> f64 {
        self.world.c() * self.handling().limit / libm::hypot(1.0, self.handling().limit)
    }

    /// Like [`World::advance_to_within`]. `touched` is told of each two bodies that collide.
    pub fn advance_to(
        &mut self,
        time: f64,
        work: u64,
        mut touched: impl FnMut([PartId; 2]),
    ) -> Result<bool, WorldError> {
        let has_arrived = self.world.advance_to_within(time, work);
        for happening in self.world.happenings.drain(..) {
            if let Happening::Contact(contact) = happening
                && let Obstacle::Object(other) = contact.obstacle
            {
                touched([contact.object.0, other.0]);
            }
        }
        has_arrived
    }

    /// Drops the past that nothing needs any more.
    pub fn forget(&mut self) {
        let oldest = self.world.time
            - if self.world.network.devices.is_empty() { MEMORY.0 } else { MEMORY.1 };
        for body in &mut self.world.bodies {
            body.forget_while(|event| event.time < oldest);
        }
    }

    /// Whether a ship at `place` would touch nothing, and have no wall or object of the level between
    /// it and the start.
    pub fn has_room_at(&self, place: DVec2) -> bool {
        let (world, clearance) = (&self.world, 1.5 * self.ship_radius());
        let is_level = |collider| !matches!(collider, Collider::Body(id) if world.body(id).is_ship);
        let is_open = |from, to| world.cast((from, to), world.time, is_level).is_none();
        let is_apart = |(body, proxy): (&Body, &crate::contact::Proxy)| {
            body.radius == 0.0
                || !body.is_solid()
                || proxy.at(world.time).distance(place) > body.radius + clearance
        };
        !world.spacetime.is_beyond_reach(place)
            && world.bodies.iter().zip(&world.contacts.proxies).all(is_apart)
            && is_open(self.start().frame.origin.position, place)
            && [DVec2::X, DVec2::Y]
                .into_iter()
                .all(|axis| is_open(place - axis * clearance, place + axis * clearance))
    }

    /// Adds a ship at the present world time, with the place, velocity, axes and clock of `moment`.
    /// It may get the number of one that has ended.
    pub fn launch(&mut self, mut moment: Moment) -> PartId {
        let world = &mut self.world;
        (world.now, moment.frame.origin.time) = (world.time, world.time);
        let spent = self.ships.iter().copied().find(|&id| world.body(id).ended().is_some());
        let id = spent.unwrap_or(world.next_id());
        let worldline =
            Worldline::new(world.spacetime.launch(moment.frame, moment.tau, Drive::default()));
        let body = Body { worldline, family: id, last_partner: id, ..self.pattern.clone() };
        match spent {
            Some(_) => *world.body_mut(id) = body,
            None => {
                world.bodies.push(body);
                self.ships.push(id);
            }
        }
        world.contacts.make_room(&world.bodies, &world.scenery.edges, world.now, world.c());
        world.admit_to_zones([id]);
        world.intervene(|world| {
            world.contacts.mark(id);
            if world.wants_steps(id) {
                world.relaunch(id);
            }
        });
        id
    }

    /// Ends a ship.
    pub fn retire(&mut self, ship: PartId) {
        let _ = self.world.remove(ObjectId(ship));
    }

    /// Has a ship use the nearest device in its reach.
    pub fn operate(&mut self, ship: PartId) {
        if self.world.living(ObjectId(ship)).is_ok() {
            self.world.intervene(|world| _ = world.use_device(ship));
        }
    }

    /// A world at the time of `moment` with the walls, the gravity, the scripted bodies that `known`
    /// shows and one ship, in which a player can foresee its own motion. Open doors are left out.
    pub fn alone(&self, moment: Moment, known: &Replica) -> (Self, PartId) {
        let mut world =
            World::empty(self.world.spacetime, Arc::clone(&self.world.scenery), History::All);
        (world.forces.drag, world.forces.friction) =
            (self.world.forces.drag, self.world.forces.friction);
        (world.pilots, world.time) = (self.world.pilots.clone(), moment.frame.origin.time);
        world.bodies.extend(self.world.player().map(|player| self.world.body(player.0).clone()));
        for (id, body) in (0..).zip(&known.world().bodies) {
            let is_foreseeable =
                body.role == Role::Scripted && body.worldline.last().end_time() == f64::INFINITY;
            if is_foreseeable && body.is_solid() && !known.world().is_on(ObjectId(id)) {
                let (id, worldline) =
                    (world.next_id(), Worldline::new(body.worldline.last().clone()));
                world.bodies.push(Body {
                    worldline,
                    family: id,
                    last_partner: id,
                    has_device: false,
                    ..body.clone()
                });
            }
        }
        let mut alone =
            Self { world, pattern: self.pattern.clone(), level_parts: 1, ships: Vec::new() };
        let ship = alone.launch(moment);
        (alone, ship)
    }

    /// The bodies that the level starts with, but for its player.
    pub fn level_parts(&self) -> impl Iterator<Item = PartId> {
        (0..self.level_parts).filter(|&id| {
            !self.world.is_piloted(id) && !matches!(self.world.body(id).role, Role::Strut { .. })
        })
    }

    /// The flashes of the level's beams, lit or lately spent: each with the world time at which it was
    /// sent, and its frequency for each unit of its gamma.
    pub fn flashes(&self) -> impl Iterator<Item = (PartId, f64, f64)> {
        let at_rest = crate::spacetime::FourVelocity::REST;
        self.world
            .network
            .photons
            .iter()
            .map(move |photon| (photon.body, photon.sent, photon.frequency_at(at_rest)))
    }

    /// Each rope or spring that has snapped, with the bodies at its ends.
    pub fn snapped(&self) -> impl Iterator<Item = (u32, PartId)> {
        let broken =
            (0..).zip(&self.world.forces.links).filter(|(_, link)| link.broken <= self.world.time);
        broken.flat_map(|(index, link)| {
            link.ends.into_iter().filter_map(move |end| Some((index, end.body()?)))
        })
    }

    /// `None` for a number that names nothing.
    pub fn part(&self, id: PartId) -> Option<Part<'_>> {
        let body = self.world.bodies.get(id as usize)?;
        Some(Part {
            worldline: &body.worldline,
            reach: body.graph.as_ref().map_or(0.0, |graph| graph.reach).max(body.radius),
            is_supported: body.drive.supported,
            ended: body.ended().map(|tau| body.worldline.at_tau(tau, self.world.c()).origin.time),
            is_on: body.has_device && self.world.is_on(ObjectId(id)),
        })
    }
}

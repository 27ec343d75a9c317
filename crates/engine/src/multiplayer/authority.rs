//! The world of a room, on the server.

use super::PartId;
use super::replica::Replica;
use super::throws::Throws;
use super::tracers::{Tracer, Tracers};
use crate::DVec2;
use crate::body::{Body, Collider, History, Motor, Role, Spin, Turning};
use crate::build::Layers;
use crate::common::{Fate, Happening, Obstacle, Who, WorldError};
use crate::physics::Physics;
use crate::pilot::Handling;
use crate::spacetime::{Drive, Moment, Worldline};
use crate::world::World;

/// Seconds of the past that are kept, besides what devices can still see.
const HISTORY_SECONDS: f64 = 2.0;
/// A ship that has flown far off makes devices keep no more seconds than this.
const LONGEST_LOOK: f64 = 30.0;

/// A world in which any number of ships take the place of the player. Each is a pilot with the
/// player's disc and handling and all abilities. Devices take it for the player or the twin.
#[derive(Clone, Debug)]
pub struct Authority {
    pub(super) world: World,
    /// The body that each new ship is a copy of.
    ship_template: Body,
    handling: Handling,
    /// The ids below this are the bodies that the level starts with.
    level_parts: PartId,
    ships: Vec<PartId>,
    tracers: Tracers,
    pub(super) throws: Throws,
}

/// Something that has happened while an [`Authority`] advanced.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Report {
    /// These two bodies have collided.
    Touched([PartId; 2]),
    /// A decay has made this body, at this world time.
    Born(PartId, f64),
    /// This ship has met its end.
    Lost(PartId, Fate),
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
        for pilot in world.pilots().map(|pilot| pilot.id().0).collect::<Vec<_>>() {
            world.end_pilot(pilot);
        }
        let level_parts = world.bodies().next_id();
        Ok(Self {
            world,
            ship_template,
            handling,
            level_parts,
            ships: Vec::new(),
            tracers: Tracers::default(),
            throws: Throws::default(),
        })
    }

    /// The world, in which the level's own player and twin have ended.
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

    /// Like [`World::advance_to_within`]. `report` is told of what happens.
    pub fn advance_to(
        &mut self,
        time: f64,
        work: u64,
        mut report: impl FnMut(Report),
    ) -> Result<bool, WorldError> {
        let has_arrived = self.world.advance_to_within(time, work);
        for happening in self.world.take_happenings() {
            match happening {
                Happening::Contact(contact) if let Obstacle::Object(other) = contact.obstacle => {
                    report(Report::Touched([contact.object.0, other.0]))
                }
                Happening::Decayed { event, products, .. } => products
                    .into_iter()
                    .for_each(|product| report(Report::Born(product.0, event.time))),
                Happening::Lost(ship, fate) => report(Report::Lost(ship.0, fate)),
                _ => {}
            }
        }
        self.throws.follow(self.world.layers(), self.world.time());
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
            let named: Vec<_> = devices
                .iter()
                .flat_map(|device| device.named.iter().map(|id| id.0).chain([device.body]))
                .collect();
            let corners = |ships: &[PartId]| {
                named
                    .iter()
                    .chain(ships)
                    .copied()
                    .filter(|&id| bodies[id].ended().is_none())
                    .map(|id| bodies.moment(id).frame.origin.position)
                    .fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(low, high), place| {
                        (low.min(place), high.max(place))
                    })
            };
            let [own, all] = [corners(&[]), corners(&self.ships)];
            if own.0.is_finite() {
                // What is watched may since have come nearer.
                let [near, far] = [own, all]
                    .map(|corners| 2.0 * bodies.spacetime().longest_delay(own.0, corners));
                memory += near.max(far.min(LONGEST_LOOK));
                devices.drop_old_changes(bodies, own);
            }
        }
        self.throws.forget_before(time - HISTORY_SECONDS);
        bodies.forget_before(time - memory);
    }

    /// Whether no wall or object of the level lies between two places.
    pub fn is_open_between(&self, from: DVec2, to: DVec2) -> bool {
        let physics = &self.world.layers().physics;
        let is_level =
            |collider| !matches!(collider, Collider::Body(id) if physics.bodies.is_piloted(id));
        physics.raycast((from, to), self.world.time(), is_level).is_none()
    }

    /// Whether a ship at `place` would stay this many of its radii from everything, pits and horizons too.
    pub fn has_room_at(&self, place: DVec2, radii: f64) -> bool {
        let (Layers { physics, scenery, .. }, time) = (self.world.layers(), self.world.time());
        let (bodies, clearance) = (&physics.bodies, radii * self.ship_radius());
        let is_apart = |(id, body): (PartId, &Body)| {
            body.radius == 0.0
                || !body.is_solid()
                || physics.predictor.proxy(id).at(time).distance(place) > body.radius + clearance
        };
        !bodies.spacetime().is_beyond_reach(place)
            && bodies.iter().all(is_apart)
            && (scenery.pits.is_empty() || scenery.distance_to_pits(place) > clearance)
            && [DVec2::X, DVec2::Y].into_iter().all(|axis| {
                self.is_open_between(place - axis * clearance, place + axis * clearance)
            })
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
        self.world.end_pilot(ship);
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
            throws: Throws::default(),
        };
        let ship = alone.launch(moment);
        (alone, ship)
    }

    /// The bodies that the level starts with, but for its pilots.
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

    /// The body with this id, if there is one and it has been born.
    pub fn part(&self, id: PartId) -> Option<Part<'_>> {
        let tracer =
            self.tracers.get(id).map(|Tracer { worldline, ended, .. }| (worldline, *ended, false));
        let hook = || self.throws.get(id).map(|throw| (&throw.worldline, throw.ended, true));
        if let Some((worldline, ended, is_supported)) = tracer.or_else(hook) {
            return Some(Part {
                worldline,
                reach: 0.0,
                is_supported,
                ended,
                is_on: false,
                body: None,
            });
        }
        let body = self.world.bodies().get(id).filter(|body| body.parent().is_none())?;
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

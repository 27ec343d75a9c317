//! The running world. It owns the layers, runs the event loop, and carries messages between pilots and
//! devices. Its public methods check their arguments and delegate.

mod advance;
mod apply;
mod edit;
mod hash;
mod hosting;
mod journal;
mod lookahead;
mod pilots;
mod queries;
mod reclaim;
mod save;

pub use journal::SaveError;
pub(crate) use lookahead::Kept;
pub use pilots::PilotView;

use crate::DVec2;
use crate::body::{Bodies, Body, Role};
use crate::build::{Layers, WorldBuilder};
use crate::common::{BuildError, Goal, Happening, ObjectId, Pit, Wall, WorldError};
use crate::spacetime::{Frame, Moment, Spacetime, Worldline};
use journal::Journal;
use lookahead::Lookahead;
use reclaim::Reclaimer;
use std::borrow::Cow;

/// Objects and their worldlines, up to the present world time.
///
/// A clone is a snapshot: given the same inputs it goes on exactly as the original does.
#[derive(Clone, Debug)]
pub struct World {
    layers: Layers,
    /// How far the caller has advanced. It may be later than the latest event, and no result depends on
    /// it.
    time: f64,
    /// Why it cannot advance any further.
    failure: Option<WorldError>,
    reclaimer: Reclaimer,
    /// How often it has been changed from outside in a way that no copy which runs ahead could foresee.
    edits: u64,
    lookahead: Lookahead,
    journal: Option<Journal>,
}

impl WorldBuilder {
    /// Checks the description and makes the world at time 0.
    pub fn build(&self) -> Result<World, BuildError> {
        let mut world = World::of_layers(self.assemble()?, 0.0);
        world.journal = self.saveable.then(|| Journal::new(self));
        world.start();
        match world.failure {
            Some(WorldError::TooBusy(_)) => Err(self.overcrowded()),
            _ => Ok(world),
        }
    }
}

/// An object's centre of mass at the present world time, as observers at rest measure it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct State {
    /// In the world's coordinates.
    pub position: DVec2,
    /// In metres per second.
    pub velocity: DVec2,
    /// The Lorentz factor.
    pub gamma: f64,
    /// The reading of its clock.
    pub tau: f64,
    /// Rest mass, with any heat and internal energy.
    pub mass: f64,
    /// Anticlockwise, in radians per second of its own clock; 0 for an elastic body.
    pub spin: f64,
    /// The angle through which it has spun, from its own axes.
    pub angle: f64,
    /// `gamma m v`.
    pub momentum: DVec2,
    /// `gamma m c^2`.
    pub energy: f64,
    /// Its proper acceleration along its own axes, from its motion or its pilot's inputs.
    pub thrust: DVec2,
    /// Its event, velocity and own axes.
    pub frame: Frame,
}

impl World {
    /// Starts to describe a world in which light has the speed `c`, from 1e-20 to 1e20 m/s.
    pub fn builder(c: f64) -> WorldBuilder {
        WorldBuilder::new(c)
    }

    fn of_layers(layers: Layers, time: f64) -> Self {
        let (reclaimer, lookahead) = Default::default();
        Self { layers, time, failure: None, reclaimer, edits: 0, lookahead, journal: None }
    }

    /// The speed of light.
    #[inline]
    pub fn c(&self) -> f64 {
        self.bodies().c()
    }

    /// The spacetime that everything moves in.
    #[inline]
    pub fn spacetime(&self) -> &Spacetime {
        self.bodies().spacetime()
    }

    /// Whether the world is seen from the side, as it is under uniform gravity, and not from above.
    pub fn is_side_view(&self) -> bool {
        self.bodies().is_side_view()
    }

    /// The present world time.
    #[inline]
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The number of impacts so far, walls included. Resting and sliding add none.
    pub fn collisions(&self) -> u64 {
        self.layers.physics.contacts.impacts()
    }

    /// The work that its events have taken so far, in units of roughly three nanoseconds. It is counted,
    /// not timed, and so is the same on every machine.
    pub fn effort(&self) -> u64 {
        self.bodies().effort().total()
    }

    /// The object with this name.
    pub fn id(&self, name: &str) -> Result<ObjectId, WorldError> {
        self.layers.id(name).ok_or_else(|| WorldError::UnknownName(name.to_owned()))
    }

    /// The name of an object; empty if it has none, or has been freed.
    pub fn name(&self, id: ObjectId) -> Cow<'_, str> {
        self.layers.object(id).and_then(|_| self.layers.roster.name(id.0)).unwrap_or_default()
    }

    /// What an error calls an object.
    pub(crate) fn label(&self, id: ObjectId) -> String {
        match self.name(id) {
            name if name.is_empty() => format!("#{}", id.0),
            name => name.into_owned(),
        }
    }

    /// The swarm that an object belongs to, if any.
    pub fn swarm_of(&self, id: ObjectId) -> Option<&str> {
        self.layers.object(id).and_then(|_| self.layers.roster.swarm(id.0))
    }

    /// Every object, with those that a decay will make and those that have ended but are not yet freed. They are in the
    /// order in which they were added, except that a new one may take the place of one that was freed.
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> + '_ {
        self.layers.roster.slots().map(|slot| self.bodies().handle(slot))
    }

    /// The objects that are there at the present world time.
    pub fn living(&self) -> impl Iterator<Item = ObjectId> + '_ {
        self.objects().filter(|&id| self.is_alive(id))
    }

    /// Whether an object is there at the present world time.
    #[inline]
    pub fn is_alive(&self, id: ObjectId) -> bool {
        self.layers.object(id).is_some_and(|body| body.ended().is_none())
    }

    /// Your own number for an object; see [`Object::user_data`](crate::Object::user_data).
    pub fn user_data(&self, id: ObjectId) -> Result<u128, WorldError> {
        self.checked_body(id).map(Body::user_data)
    }

    /// The player, or else the first object that has a frame to observe from.
    pub fn default_observer(&self) -> Option<ObjectId> {
        self.player().or_else(|| {
            self.objects().find(|id| {
                self.bodies()[id.0].role != Role::Light && self.bodies()[id.0].parent().is_none()
            })
        })
    }

    /// The walls that the world was built with. One that has been removed has no corners left.
    pub fn walls(&self) -> &[Wall] {
        &self.layers.scenery.walls
    }

    /// The pits that there are now.
    pub fn pits(&self) -> &[Pit] {
        &self.layers.scenery.pits
    }

    /// The goals, with those that have been reached or removed.
    pub fn goals(&self) -> &[Goal] {
        &self.layers.scenery.goals
    }

    /// The rest radius of a circle about an object's centre that holds all of it.
    pub fn reach(&self, id: ObjectId) -> Result<f64, WorldError> {
        let body = self.checked_body(id)?;
        Ok(body.graph.as_ref().map_or(0.0, |graph| graph.reach).max(body.radius))
    }

    /// An object's centre of mass at the present world time.
    pub fn state(&self, id: ObjectId) -> Result<State, WorldError> {
        let (body, c) = (self.living_body(id)?, self.c());
        let Moment { frame, tau } = body.at(self.time, c);
        let (mass, gamma) = (body.rest_mass(tau), frame.velocity.gamma());
        let (angle, spin) = if body.role == Role::Elastic { (0.0, 0.0) } else { body.spin_at(tau) };
        Ok(State {
            position: frame.origin.position,
            velocity: frame.velocity.beta() * c,
            gamma,
            tau,
            mass: if body.role == Role::Light { 0.0 } else { mass },
            spin,
            angle,
            momentum: frame.velocity.proper() * (mass * c),
            energy: gamma * mass * c * c,
            thrust: if body.stepped {
                body.drive.thrust
            } else {
                body.worldline.piece_at_time(self.time).thrust()
            },
            frame,
        })
    }

    /// An object's energy with its potential: what it keeps as it falls. Without gravity it is
    /// [`State::energy`]. The parts of a spinning elastic body carry it at other heights than its centre's.
    pub fn conserved_energy(&self, id: ObjectId) -> Result<f64, WorldError> {
        self.living_body(id)?;
        let links = &self.layers.physics.links;
        Ok(links.energy_with_potential(self.bodies(), id.0, self.time) * self.c().powi(2))
    }

    /// Where an object's centre, and then each of its points, is at the present world time. The points
    /// are laid out as they are for contacts, so this needs none of the future.
    pub fn outline(&self, id: ObjectId) -> Result<Vec<DVec2>, WorldError> {
        self.living_body(id)?;
        Ok(self.layers.physics.links.outline(self.bodies(), id.0, self.time))
    }

    /// The reading of an object's clock at the present world time, or when it ended.
    pub fn clock(&self, id: ObjectId) -> Result<f64, WorldError> {
        let body = self.checked_body(id)?;
        Ok(body.clock(self.time, self.c()))
    }

    /// As much of the worldline of an object's centre as is kept. A free body's is final only up to
    /// the present.
    pub fn worldline(&self, id: ObjectId) -> Result<&Worldline, WorldError> {
        self.checked_body(id).map(|body| &body.worldline)
    }

    /// Hands over what has happened since the last call, oldest first.
    pub fn take_happenings(&mut self) -> Vec<Happening> {
        std::mem::take(&mut self.layers.physics.happenings)
    }

    /// The layers, to read.
    #[inline]
    pub(crate) fn layers(&self) -> &Layers {
        &self.layers
    }

    pub(crate) fn edits(&self) -> u64 {
        self.edits
    }

    pub(crate) fn lookahead(&self) -> &Lookahead {
        &self.lookahead
    }

    #[inline]
    pub(crate) fn bodies(&self) -> &Bodies {
        &self.layers.physics.bodies
    }

    #[inline]
    pub(crate) fn checked_body(&self, id: ObjectId) -> Result<&Body, WorldError> {
        self.layers.object(id).ok_or(WorldError::UnknownId)
    }

    pub(crate) fn living_body(&self, id: ObjectId) -> Result<&Body, WorldError> {
        let body = self.checked_body(id)?;
        match body.ended() {
            Some(_) if body.parent().is_some() => Err(WorldError::Unborn(self.label(id))),
            Some(tau) => Err(WorldError::Ended { name: self.label(id), tau }),
            None => Ok(body),
        }
    }
}

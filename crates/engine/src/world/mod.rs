//! The running world: its state, and the ways to ask about it.

mod advance;
mod edit;
pub(crate) mod effort;
mod hash;
mod history;
mod motion;

pub(crate) use advance::Until;
pub use history::History;
pub(crate) use motion::Join;

use crate::body::{Body, BodyId};
use crate::contact::{Contacts, Walls};
use crate::device::Network;
use crate::force::{End, Forces};
use crate::pilot::Pilots;
use crate::roster::Roster;
use crate::spacetime::{Frame, Moment, Spacetime, Worldline};
use crate::{DVec2, Goal, Happening, ObjectId, Pit, Wall, WorldError};
use std::borrow::Cow;
use std::sync::Arc;

/// Objects and their worldlines, up to the present world time.
///
/// A clone is a snapshot: given the same inputs it goes on exactly as the original does.
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) spacetime: Spacetime,
    /// The time of the latest event. Everything that decides the future reads this and never
    /// `time`, so that the spacing of calls cannot change a result.
    pub(crate) now: f64,
    /// How far the caller has advanced.
    pub(crate) time: f64,
    pub(crate) bodies: Vec<Body>,
    pub(crate) roster: Arc<Roster>,
    pub(crate) scenery: Arc<Scenery>,
    pub(crate) contacts: Contacts,
    pub(crate) forces: Forces,
    pub(crate) pilots: Pilots,
    pub(crate) network: Network,
    /// Whether this is a copy that runs ahead for a view.
    pub(crate) is_forecast: bool,
    pub(crate) history: History,
    pub(crate) pieces_since_sweep: usize,
    pub(crate) collisions: u64,
    pub(crate) effort: effort::Effort,
    /// Counts what a copy that runs ahead without the player could not have foreseen.
    pub(crate) disturbances: u64,
    pub(crate) report_contacts: bool,
    pub(crate) happenings: Vec<Happening>,
    /// Why it cannot advance any further.
    pub(crate) failure: Option<WorldError>,
}

/// What never moves or changes.
#[derive(Debug)]
pub(crate) struct Scenery {
    pub walls: Vec<Wall>,
    pub edges: Walls,
    pub pits: Vec<Pit>,
    pub goals: Vec<Goal>,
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
    pub(crate) fn empty(spacetime: Spacetime, scenery: Arc<Scenery>, history: History) -> Self {
        Self {
            spacetime,
            now: 0.0,
            time: 0.0,
            bodies: Vec::new(),
            roster: Arc::default(),
            scenery,
            contacts: Contacts::default(),
            forces: Forces::default(),
            pilots: Pilots::default(),
            network: Network::default(),
            is_forecast: false,
            history,
            pieces_since_sweep: 0,
            collisions: 0,
            effort: effort::Effort::default(),
            disturbances: 0,
            report_contacts: false,
            happenings: Vec::new(),
            failure: None,
        }
    }

    /// The speed of light.
    #[inline]
    pub fn c(&self) -> f64 {
        self.spacetime.c()
    }

    /// The spacetime that everything moves in.
    pub fn spacetime(&self) -> &Spacetime {
        &self.spacetime
    }

    /// Whether the world is seen from the side, as it is under uniform gravity, and not from above.
    #[inline]
    pub fn is_side_view(&self) -> bool {
        matches!(self.spacetime.gravity(), crate::Gravity::Uniform { .. })
    }

    /// The present world time.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The number of impacts so far, walls included. Resting and sliding add none.
    pub fn collisions(&self) -> u64 {
        self.collisions
    }

    /// The work that its events have taken so far, in units of roughly three nanoseconds. It is counted,
    /// not timed, and so is the same on every machine.
    pub fn effort(&self) -> u64 {
        self.effort.total()
    }

    /// The object with this name.
    pub fn id(&self, name: &str) -> Result<ObjectId, WorldError> {
        self.roster.id(name).ok_or_else(|| WorldError::UnknownName(name.to_owned()))
    }

    /// The name of an object; empty for an id from another world.
    pub fn name(&self, id: ObjectId) -> Cow<'_, str> {
        self.roster.name(id).unwrap_or_default()
    }

    /// The swarm that an object belongs to, if any.
    pub fn swarm_of(&self, id: ObjectId) -> Option<&str> {
        self.roster.swarm(id)
    }

    /// Every object that there has been, in the order in which they were added.
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> + '_ {
        self.roster.ids()
    }

    /// The player, or else the first object that has a frame to observe from.
    pub fn default_observer(&self) -> Option<ObjectId> {
        self.objects().find(|id| self.body(id.0).role != crate::body::Role::Light)
    }

    /// The walls, as described.
    pub fn walls(&self) -> &[Wall] {
        &self.scenery.walls
    }

    /// The pits, as described.
    pub fn pits(&self) -> &[Pit] {
        &self.scenery.pits
    }

    /// The goals, as described.
    pub fn goals(&self) -> &[Goal] {
        &self.scenery.goals
    }

    /// An object's centre of mass at the present world time.
    pub fn state(&self, id: ObjectId) -> Result<State, WorldError> {
        let (body, c) = (self.living(id)?, self.c());
        let Moment { frame, tau } = body.at(self.time, c);
        let (mass, gamma) = (body.mass, frame.velocity.gamma());
        Ok(State {
            position: frame.origin.position,
            velocity: frame.velocity.beta() * c,
            gamma,
            tau,
            mass,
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

    /// Where an object's centre, and then each of its points, is at the present world time. The points
    /// are laid out as they are for contacts, so this needs none of the future.
    pub fn outline(&self, id: ObjectId) -> Result<Vec<DVec2>, WorldError> {
        let body = self.living(id)?;
        let Moment { frame, tau } = body.at(self.time, self.c());
        let point = |(index, path): (u32, &crate::shape::Keyframes<DVec2>)| match body.role {
            crate::body::Role::Elastic(elastic) => {
                End::centre(self.forces.elastics[elastic as usize].particles.start + index)
            }
            _ => End::On(id.0, path.at(tau).0),
        };
        let points = body
            .graph
            .iter()
            .flat_map(|graph| (0..).zip(&graph.points))
            .map(|path| self.end_at(point(path), self.time).0);
        Ok([frame.origin.position].into_iter().chain(points).collect())
    }

    /// The reading of an object's clock at the present world time, or when it ended.
    pub fn clock(&self, id: ObjectId) -> Result<f64, WorldError> {
        let body = self.known(id)?;
        Ok(body.ended().unwrap_or_else(|| body.at(self.time, self.c()).tau))
    }

    /// As much of the worldline of an object's centre as is kept. A free body's is final only up to
    /// the present.
    pub fn worldline(&self, id: ObjectId) -> Result<&Worldline, WorldError> {
        self.known(id).map(|body| &body.worldline)
    }

    /// Hands over what has happened since the last call, oldest first.
    pub fn take_happenings(&mut self) -> Vec<Happening> {
        std::mem::take(&mut self.happenings)
    }

    #[inline]
    pub(crate) fn body(&self, id: BodyId) -> &Body {
        &self.bodies[id as usize]
    }

    #[inline]
    pub(crate) fn body_mut(&mut self, id: BodyId) -> &mut Body {
        &mut self.bodies[id as usize]
    }

    /// A body's frame and clock at the latest event.
    #[inline]
    pub(crate) fn moment(&self, id: BodyId) -> Moment {
        self.body(id).at(self.now, self.c())
    }

    pub(crate) fn next_id(&self) -> BodyId {
        self.bodies.len() as BodyId
    }

    pub(crate) fn known(&self, id: ObjectId) -> Result<&Body, WorldError> {
        self.bodies.get(id.index()).ok_or(WorldError::UnknownId)
    }

    pub(crate) fn living(&self, id: ObjectId) -> Result<&Body, WorldError> {
        let body = self.known(id)?;
        match body.ended() {
            Some(tau) => Err(WorldError::Ended { name: self.name(id).into_owned(), tau }),
            None => Ok(body),
        }
    }
}

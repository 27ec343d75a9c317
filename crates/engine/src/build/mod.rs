//! Checks a description and turns it into a world.

mod elastic;
mod graph;
mod gravity;
mod limits;
mod object;
mod player;
mod reach;
mod rope;
mod scenery;
mod swarm;

use crate::describe::setters;
use crate::error::At;
use crate::spacetime::Spacetime;
use crate::{
    BuildError, Goal, Gravity, History, Object, Pit, Player, Pulse, Rope, Swarm, Wall, Who, World,
};

/// Describes a [`World`]. It can be cloned and built any number of times.
#[derive(Clone, Debug, PartialEq)]
pub struct WorldBuilder {
    c: f64,
    objects: Vec<Object>,
    swarms: Vec<Swarm>,
    walls: Vec<Wall>,
    pits: Vec<Pit>,
    goals: Vec<Goal>,
    ropes: Vec<Rope>,
    player: Option<Player>,
    twin: Option<Player>,
    pulses: Vec<Pulse>,
    gravity: Gravity,
    tolerance: f64,
    friction: f64,
    drag: f64,
    history: History,
    report_contacts: bool,
}

/// Writes builder methods that each add to a list.
macro_rules! adders {
    ($($(#[$doc:meta])* $name:ident: $type:ty => $list:ident;)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(mut self, $name: $type) -> Self {
            self.$list.push($name);
            self
        }
    )*};
}

impl World {
    /// Starts to describe a world in which light has the speed `c`, from 0.001 to 1e9 m/s.
    pub fn builder(c: f64) -> WorldBuilder {
        WorldBuilder {
            c,
            objects: Vec::new(),
            swarms: Vec::new(),
            walls: Vec::new(),
            pits: Vec::new(),
            goals: Vec::new(),
            ropes: Vec::new(),
            player: None,
            twin: None,
            pulses: Vec::new(),
            gravity: Gravity::None,
            tolerance: Spacetime::TOLERANCE,
            friction: 0.0,
            drag: 0.0,
            history: History::Visible,
            report_contacts: false,
        }
    }
}

impl WorldBuilder {
    adders! {
        /// Adds an object.
        object: Object => objects;
        /// Adds a swarm of discs.
        swarm: Swarm => swarms;
        /// Adds a wall.
        wall: Wall => walls;
        /// Adds a pit.
        pit: Pit => pits;
        /// Adds a goal, to be reached after those before it.
        goal: Goal => goals;
        /// Adds a rope.
        rope: Rope => ropes;
        /// Adds a flash of light.
        pulse: Pulse => pulses;
    }

    setters! {
        /// Gives the world its player.
        player: Player => Some;
        /// Gives it a second player, the object `twin`.
        twin: Player => Some;
        /// Curves the spacetime.
        gravity: Gravity;
        /// The relative error that each step of a path under gravity may have; 1e-13 by default.
        tolerance: f64;
        /// Bodies that rest or slide on something are held back by up to this part of the force that
        /// presses them together. Impacts have no friction.
        friction: f64;
        /// The floor takes this part of every free body's momentum in each second of world time.
        /// Under uniform gravity, which is seen from the side, only while the body touches something.
        drag: f64;
        /// How much of the past is kept.
        history: History;
        /// Whether each impact is reported as a [`Happening`](crate::Happening).
        report_contacts: bool;
    }

    /// Changes the speed of light. Every other speed stays as it is in metres per second, the
    /// player's defaults too.
    #[must_use]
    pub fn c(mut self, c: f64) -> Self {
        self.player = self.player.map(|player| player.with_defaults_for(self.c));
        self.twin = self.twin.map(|twin| twin.with_defaults_for(self.c));
        Self { c, ..self }
    }

    fn pilots(&self) -> impl Iterator<Item = (Who, &Player)> {
        Who::ALL
            .into_iter()
            .zip([&self.player, &self.twin])
            .filter_map(|(who, player)| Some((who, player.as_ref()?)))
    }

    /// Checks the description and makes the world at time 0.
    pub fn build(&self) -> Result<World, BuildError> {
        let c =
            At::root("c").within(self.c, (1e-3..=1e9).contains(&self.c), "from 0.001 to 1e9")?;
        self.check_limits()?;
        let scenery = scenery::check(&self.walls, &self.pits, &self.goals, c)?;
        let mut world = World::empty(
            gravity::spacetime(c, self.gravity, self.tolerance)?,
            scenery.into(),
            self.history,
        );
        world.check_scenery()?;
        world.forces.friction = At::root("friction").not_negative(self.friction)?;
        world.report_contacts = self.report_contacts;
        world.forces.drag = At::root("drag").not_negative(self.drag)?;
        At::root("twin")
            .require(self.twin.is_none() || self.player.is_some(), "a twin needs a player")?;
        for (who, player) in self.pilots() {
            world.add_pilot(who, player)?;
        }
        for (index, goal) in self.goals.iter().enumerate() {
            At::root("goal")
                .index(index)
                .key("who")
                .require(goal.who != Who::Twin || self.twin.is_some(), "this world has no twin")?;
        }
        for (index, object) in self.objects.iter().enumerate() {
            world.add_object(object, &At::root("object").index(index))?;
        }
        for (index, swarm) in self.swarms.iter().enumerate() {
            world.add_swarm(swarm, &At::root("swarm").index(index))?;
        }
        for (index, pulse) in self.pulses.iter().enumerate() {
            world.add_pulse(pulse, &At::root("pulse").index(index))?;
        }
        for (index, rope) in self.ropes.iter().enumerate() {
            world.add_rope(rope, &At::root("rope").index(index))?;
        }
        for (index, object) in self.objects.iter().enumerate() {
            let id = world.roster.id(&object.id).map_or(0, |id| id.0);
            world.wire(id, object, &At::root("object").index(index))?;
        }
        for (index, name) in self
            .goals
            .iter()
            .enumerate()
            .filter_map(|(index, goal)| Some((index, goal.input.as_ref()?)))
        {
            world.device_named(name, &At::root("goal").index(index).key("input"))?;
        }
        world.start();
        let is_calm = !matches!(world.failure, Some(crate::WorldError::TooBusy(_)));
        At::root(if self.swarms.is_empty() { "object" } else { "swarm" }).require(
            is_calm,
            "so many bodies start in one place that the limit on work is passed",
        )?;
        Ok(world)
    }
}

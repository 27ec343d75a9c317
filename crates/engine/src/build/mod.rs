//! Checks a description, and fills the layers of a world from it.

mod decay;
mod elastic;
mod event;
mod graph;
mod gravity;
mod hinge;
mod layers;
mod limits;
mod names;
mod object;
mod player;
mod pulse;
mod reach;
mod rope;
mod scenery;
mod spawn;
mod swarm;
mod wiring;

pub(crate) use event::Cue;
pub(crate) use gravity::check_place;
pub(crate) use layers::Layers;
pub(crate) use names::Place;
pub(crate) use spawn::{Added, add_part, add_wall};

use crate::Gravity;
use crate::body::{History, Walls};
use crate::common::{BuildError, Cause, Goal, KeyPath, Pit, Scenery, Wall, Who, setters};
use crate::contact::Contacts;
use crate::describe::{Decay, Hinge, Object, Occasion, Player, Pulse, Rope, Swarm};
use crate::device::Devices;
use serde::{Deserialize, Serialize};

use crate::physics::Physics;
use crate::pilot::{Pilots, Progress};
use crate::spacetime::Spacetime;
use gravity::check_spacetime;
use hinge::add_hinge;
use layers::Defaults;
use object::add_object;
use player::add_pilot;
use pulse::add_pulse;
use rope::add_rope;
use scenery::{check_goal, check_pit, check_wall};
use std::sync::Arc;
use swarm::add_swarm;
use wiring::{Wiring, goal_source, wire_goal};

/// Describes a [`World`](crate::World). It can be cloned and built any number of times.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorldBuilder {
    c: f64,
    objects: Vec<Object>,
    swarms: Vec<Swarm>,
    walls: Vec<Wall>,
    pits: Vec<Pit>,
    goals: Vec<Goal>,
    ropes: Vec<Rope>,
    hinges: Vec<Hinge>,
    player: Option<Player>,
    twin: Option<Player>,
    pulses: Vec<Pulse>,
    decays: Vec<Decay>,
    events: Vec<(String, Occasion)>,
    gravity: Gravity,
    tolerance: f64,
    lowers_to_caps: bool,
    uses_behind_walls: bool,
    turns: bool,
    friction: f64,
    drag: f64,
    history: History,
    report_contacts: bool,
    pub(crate) saveable: bool,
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

impl WorldBuilder {
    pub(crate) fn new(c: f64) -> Self {
        Self {
            c,
            objects: Vec::new(),
            swarms: Vec::new(),
            walls: Vec::new(),
            pits: Vec::new(),
            goals: Vec::new(),
            ropes: Vec::new(),
            hinges: Vec::new(),
            player: None,
            twin: None,
            pulses: Vec::new(),
            decays: Vec::new(),
            events: Vec::new(),
            gravity: Gravity::None,
            tolerance: Spacetime::TOLERANCE,
            lowers_to_caps: false,
            uses_behind_walls: false,
            turns: true,
            friction: 0.0,
            drag: 0.0,
            history: History::Visible,
            report_contacts: false,
            saveable: false,
        }
    }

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
        /// Adds a hinge.
        hinge: Hinge => hinges;
        /// Adds a pulse of light.
        pulse: Pulse => pulses;
        /// Adds a decay. Its object may be a product of an earlier one.
        decay: Decay => decays;
    }

    /// Names an event, for [`World::named_events`](crate::World::named_events) to find. All the past of the objects that it
    /// names is kept.
    #[must_use]
    pub fn event(mut self, name: impl Into<String>, occasion: Occasion) -> Self {
        self.events.push((name.into(), occasion));
        self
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
        /// Whether an elastic edge's stiffness or damping is lowered to the most that keeps sound below c/4.
        /// By default one above that is refused.
        lowers_to_caps: bool;
        /// Whether a device just behind a wall, by up to 1.2 of the user's radii, counts as mounted on it and can be
        /// used. Levels of format 1 placed switches so. By default nothing is used through a wall.
        uses_behind_walls: bool;
        /// Whether free rigid bodies turn, unless they say otherwise. They do by default.
        turns: bool;
        /// Coulomb's coefficient of friction, for the objects and walls that have none of their own. It
        /// acts in impacts only if one of the bodies turns.
        friction: f64;
        /// The floor takes this part of every free body's momentum in each second of world time.
        /// Under uniform gravity, which is seen from the side, only while the body touches something.
        drag: f64;
        /// How much of the past is kept.
        history: History;
        /// Whether each impact is reported as a [`Happening`](crate::Happening).
        report_contacts: bool;
        /// Whether the world keeps a log of all that is done to it, which [`World::save`](crate::World::save) needs.
        saveable: bool;
    }

    /// Every object in the description, the pilots too.
    pub(crate) fn objects_mut(&mut self) -> impl Iterator<Item = &mut Object> {
        let pilots = self.player.iter_mut().chain(&mut self.twin).map(|pilot| &mut pilot.object);
        pilots.chain(&mut self.objects)
    }

    /// Changes the speed of light. Every other speed stays as it is in metres per second, the
    /// player's defaults too.
    #[must_use]
    pub fn c(mut self, c: f64) -> Self {
        self.player = self.player.map(|player| player.with_defaults_for(self.c));
        self.twin = self.twin.map(|twin| twin.with_defaults_for(self.c));
        self.objects.iter_mut().for_each(|object| object.fix_velocity(self.c));
        Self { c, ..self }
    }

    fn pilots(&self) -> impl Iterator<Item = (Who, &Player)> {
        Who::ALL
            .into_iter()
            .zip([&self.player, &self.twin])
            .filter_map(|(who, player)| Some((who, player.as_ref()?)))
    }

    /// Checks the description, and makes layers in which nothing has been set going yet.
    pub(crate) fn assemble(&self) -> Result<Layers, BuildError> {
        let c = KeyPath::root("c").within(
            self.c,
            (1e-20..=1e20).contains(&self.c),
            "from 1e-20 to 1e20",
        )?;
        self.check_limits()?;
        let spacetime = check_spacetime(c, self.gravity, self.tolerance)?;
        each("wall", &self.walls, |wall, at| check_wall(wall, &spacetime, at))?;
        each("pit", &self.pits, check_pit)?;
        each("goal", &self.goals, |goal, at| {
            check_goal(goal, &spacetime, self.twin.is_some(), at)
        })?;
        let scenery =
            Arc::new(Scenery::new(self.walls.clone(), self.pits.clone(), self.goals.clone()));
        let defaults = Defaults {
            lowers_to_caps: self.lowers_to_caps,
            turns: self.turns,
            friction: KeyPath::root("friction").not_negative(self.friction)?,
        };
        let contacts = Contacts::new(self.report_contacts);
        let drag = KeyPath::root("drag").not_negative(self.drag)?;
        KeyPath::root("twin")
            .require(self.twin.is_none() || self.player.is_some(), "a twin needs a player")?;
        let walls = Arc::new(Walls::new(&self.walls, self.friction));
        let mut layers = Layers {
            roster: Arc::default(),
            defaults,
            events: Arc::default(),
            physics: Physics::new(spacetime, walls, self.history, contacts, drag),
            pilots: Pilots::new(Progress::new(scenery.clone())),
            devices: Devices::new(self.uses_behind_walls),
            scenery,
        };
        self.fill(&mut layers)?;
        Ok(layers)
    }

    /// Adds each kind of part after those that it can refer to.
    fn fill(&self, layers: &mut Layers) -> Result<(), BuildError> {
        let mut objects = Vec::new();
        for (who, player) in self.pilots() {
            let at = KeyPath::root(who.name());
            objects.push((add_pilot(layers, Some(who), player, &at)?, &player.object, at));
        }
        for (index, object) in self.objects.iter().enumerate() {
            let at = KeyPath::root("object").index(index);
            objects.push((add_object(layers, object, &at)?, object, at));
        }
        each("swarm", &self.swarms, |swarm, at| add_swarm(layers, swarm, at))?;
        each("pulse", &self.pulses, |pulse, at| add_pulse(layers, pulse, at))?;
        each("rope", &self.ropes, |rope, at| add_rope(layers, rope, f64::NEG_INFINITY, at))?;
        for (id, object, at) in objects {
            Wiring::of(layers, object, &at)?.connect(layers, id);
        }
        each("hinge", &self.hinges, |hinge, at| add_hinge(layers, hinge, at))?;
        each("decay", &self.decays, |decay, at| decay::add_decay(layers, decay, at))?;
        layers.events = Arc::new(event::check_events(layers, &self.events)?);
        let sources = each("goal", &self.goals, |goal, at| goal_source(layers, goal, at))?;
        sources
            .into_iter()
            .enumerate()
            .for_each(|(index, source)| wire_goal(layers, index, source));
        Ok(())
    }

    /// The error for a world whose start alone passes the limit on work.
    pub(crate) fn overcrowded(&self) -> BuildError {
        KeyPath::root(if self.swarms.is_empty() { "object" } else { "swarm" }).error(
            Cause::Inconsistent(
                "so many bodies start in one place that the limit on work is passed",
            ),
        )
    }
}

/// Checks or adds each entry of the list that has this key.
fn each<T, Made>(
    key: &str,
    list: &[T],
    mut add: impl FnMut(&T, &KeyPath) -> Result<Made, BuildError>,
) -> Result<Vec<Made>, BuildError> {
    list.iter()
        .enumerate()
        .map(|(index, entry)| add(entry, &KeyPath::root(key).index(index)))
        .collect()
}

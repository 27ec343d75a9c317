//! How a level's objects and walls are drawn: colours, labels and device symbols.

use crate::place::{District, Layout, Place};
use crate::units::Units;
use crate::value::{Result, Table, Value};
use crate::{Language, Text, phrase};
use propertime::{DVec2, ObjectId, Who, Window, World};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The light that something gives off, in its own frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Colour {
    /// One frequency, as a multiple of green's. The game's spectrum is wider than the eye's: red
    /// is 0.5 and violet is 2.
    Pure(f64),
    /// A broad band around green.
    White,
}

impl Colour {
    /// The colours that have names in a level file.
    pub const NAMED: [(&'static str, Self); 8] = [
        ("red", Self::Pure(0.5)),
        ("orange", Self::Pure(0.63)),
        ("yellow", Self::Pure(0.8)),
        ("green", Self::Pure(1.0)),
        ("cyan", Self::Pure(1.25)),
        ("blue", Self::Pure(1.6)),
        ("violet", Self::Pure(2.0)),
        ("white", Self::White),
    ];

    pub(crate) fn read(value: Value) -> Result<Self> {
        if value.is_text() && !value.is_formula() {
            return value.keyword(&Self::NAMED);
        }
        Some(value.number()?)
            .filter(|&frequency| frequency > 0.0)
            .map(Self::Pure)
            .ok_or_else(|| value.error(phrase!("a frequency must be above 0")))
    }
}

/// Which device an object has, and so how it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named as in a level file")]
pub enum Symbol {
    Laser,
    Lamp,
    Sensor,
    Turret,
    Switch,
    Plate,
    Door,
    Platform,
    Clock,
    Fuse,
    Lock,
    Scale,
    Judge,
    And,
    Or,
    Not,
    Delay,
    Latch,
    Character,
    Trigger,
}

/// What an object is drawn as, in the town.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named as in a level file")]
pub enum Figure {
    Courier,
    Person,
    Parcel,
    Carriage,
    House,
    Cheese,
    Milk,
    Key,
    Bell,
    Weight,
}

/// What a lock asks of its key, or a scale or a judge measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named as in a level file")]
pub enum Condition {
    Age,
    Lag,
    Angle,
    Band,
    Weight,
    Gap,
}

/// How a level wants something drawn. None of it touches the physics.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// `None` for the default colour of that kind of object.
    pub colour: Option<Colour>,
    /// The text that is drawn beside the object.
    pub label: Option<Text>,
    /// What the inspector and diagrams call the object, if not its label.
    pub name: Option<Text>,
    /// The kind of device that the object has.
    pub symbol: Option<Symbol>,
    /// What a character or a trigger says.
    pub say: Option<Text>,
    /// The frequencies that a sensor or a lock accepts, as multiples of green's.
    pub band: Option<Window>,
    /// Whether a clock face is drawn. By default it is, except on swarms, pulses and most devices.
    pub clock: Option<bool>,
    /// What it is drawn as, if not by its shape alone.
    pub figure: Option<Figure>,
    /// The id of a lock's key, unless that is a pilot.
    pub key: Option<String>,
    /// The id of the object that a lock compares its key with, unless that is the lock itself.
    pub with: Option<String>,
    /// What a lock, a scale or a judge measures, each with the range that it accepts.
    pub conditions: Vec<(Condition, Window)>,
    /// The way in which a laser points, along its own axes.
    pub direction: Option<DVec2>,
    /// Whether its device can lose the level.
    pub is_deadly: bool,
    /// Whether it is a pulse or a photon, which has no clock or frame.
    pub is_light: bool,
}

impl Look {
    pub(crate) fn read(table: Table) -> Result<Self> {
        let figures = [
            ("courier", Figure::Courier),
            ("person", Figure::Person),
            ("parcel", Figure::Parcel),
            ("carriage", Figure::Carriage),
            ("house", Figure::House),
            ("cheese", Figure::Cheese),
            ("milk", Figure::Milk),
            ("key", Figure::Key),
            ("bell", Figure::Bell),
            ("weight", Figure::Weight),
        ];
        Ok(Self {
            colour: table.optional("colour", Colour::read)?,
            label: table.optional("label", Text::read)?,
            name: table.optional("name", Text::read)?,
            say: table.optional("say", Text::read)?,
            band: table.optional("band", crate::device::band)?,
            clock: table.optional("clock", Value::boolean)?,
            figure: table.optional("figure", |figure| figure.keyword(&figures))?,
            ..Self::default()
        })
    }

    /// Adds what the keys of a device show.
    pub(crate) fn with_device(mut self, symbol: Option<Symbol>, table: Table) -> Result<Self> {
        let is_deadly = matches!(symbol, Some(Symbol::Laser | Symbol::Turret));
        self.symbol = symbol;
        self.is_deadly = table.optional("deadly", Value::boolean)?.unwrap_or(is_deadly);
        self.direction = table.optional("direction", Value::vector)?;
        self.key = table.optional("key", Value::text)?.map(str::to_owned);
        self.with = table.optional("with", Value::text)?.map(str::to_owned);
        for (key, condition) in [
            ("age", Condition::Age),
            ("lag", Condition::Lag),
            ("angle", Condition::Angle),
            ("weight", Condition::Weight),
            ("gap", Condition::Gap),
        ] {
            let range =
                table.optional(key, |range| crate::scenery::window(range, Value::number))?;
            self.conditions.extend(range.map(|range| (condition, range)));
        }
        self.conditions.extend(
            self.band.filter(|_| symbol == Some(Symbol::Lock)).map(|band| (Condition::Band, band)),
        );
        Ok(self)
    }
}

/// The looks of all objects and walls in a level.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Looks {
    pub(crate) units: Units,
    /// The seconds of the observer's clock in each second of play, if the level says.
    pub time_scale: Option<f64>,
    pub(crate) by_id: BTreeMap<String, Look>,
    pub(crate) walls: Vec<Look>,
    pub(crate) events: Vec<crate::NamedEvent>,
    /// `None` for a world that has no level.
    pub(crate) place: Option<Arc<Place>>,
    /// The look of anything that has none of its own.
    fallback: Look,
}

impl Looks {
    /// See [`Level::time_scale`](crate::Level::time_scale).
    pub fn time_scale(&self) -> f64 {
        self.time_scale.unwrap_or(1.0)
    }

    /// The units in which figures are shown.
    pub fn units(&self) -> &Units {
        &self.units
    }

    /// The level's named events, in the order of its file.
    pub fn events(&self) -> &[crate::NamedEvent] {
        &self.events
    }

    /// The part of the town that the level is set in.
    #[doc(hidden)]
    pub fn district(&self) -> District {
        self.place.as_ref().map(|place| place.district).unwrap_or_default()
    }

    /// The scenery round `world`. One that has no level gets a bare town, for a picture of `range` metres.
    #[doc(hidden)]
    pub fn layout(&self, world: &World, range: f64) -> Cow<'_, Layout> {
        match &self.place {
            Some(place) => Cow::Borrowed(place.layout(world)),
            None => Cow::Owned(Layout::bare(world, range)),
        }
    }

    /// The look of an object, or of its swarm.
    pub fn object(&self, world: &World, id: ObjectId) -> &Look {
        let look = match world.swarm_of(id) {
            Some(swarm) => self.by_id.get(swarm),
            None => self.by_id.get(world.name(id).as_ref()),
        };
        look.unwrap_or(&self.fallback)
    }

    /// What players call an object: its name, or else its label, or else its id.
    pub fn name(&self, world: &World, id: ObjectId, language: Language) -> String {
        let look = self.object(world, id);
        match look.name.as_ref().or(look.label.as_ref()) {
            Some(name) => name.get(language).into(),
            None if let Some(pilot) = world.pilots().find(|pilot| pilot.id() == id) => {
                // Where there are two, both are the player's.
                let is_courier = pilot.who() == Who::Player && world.pilot(Who::Twin).is_some();
                language.words().get(&format!(
                    "the-{}",
                    if is_courier { "courier" } else { pilot.who().name() }
                ))
            }
            None => world.name(id).into_owned(),
        }
    }

    /// Gives the object with this id a look.
    pub fn set(&mut self, id: &str, look: Look) {
        self.by_id.insert(id.into(), look);
    }

    /// The look of the wall with this index.
    pub fn wall(&self, index: usize) -> &Look {
        self.walls.get(index).unwrap_or(&self.fallback)
    }
}

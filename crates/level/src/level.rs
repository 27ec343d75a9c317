//! `Level`: a parsed level file, and the reader of its top-level table.

use crate::fields::level::{LEVEL, SWARM, WALL};
use crate::fields::particles::PULSE;
use crate::format::Format;
use crate::lesson::{Reader, Step};
use crate::place::Place;
use crate::source::Source;
use crate::units::Units;
use crate::value::{Result, Table, Value, apply_keys};
use crate::{
    Look, Looks, Parameters, Proof, Text, device, event, files, gravity, object, particle, phrase,
    player, scenery,
};
use propertime::{Object, Sight, Who, World, WorldBuilder};
use std::path::Path;
use std::sync::Arc;

/// What a level is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// It shows one effect, and may say what to press.
    Lesson,
    /// It asks for an idea, and says only what is wanted.
    Puzzle,
    /// It is there to be played with.
    Sandbox,
}

/// A level file that has been parsed and validated.
#[derive(Clone, Debug)]
pub struct Level {
    source: Arc<str>,
    kind: Kind,
    title: Option<Text>,
    text: Option<Text>,
    hints: Vec<Text>,
    proof: Option<Proof>,
    sight: Sight,
    range: f64,
    duration: Option<f64>,
    steps: Arc<[Step]>,
    parameters: Parameters,
    looks: Looks,
    builder: WorldBuilder,
    start: World,
}

impl Level {
    /// The newest version of the level format that this crate reads.
    pub const FORMAT: u32 = 2;

    /// Reads and checks the file at `path`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&path.as_ref().display().to_string(), &files::read(path.as_ref())?)
    }

    /// Parses and validates `text`. `name` is the file name that errors show.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let source = Source::new(name, text);
        let document = source.document(Self::FORMAT)?;
        let root = Value::root(&source, &document);
        if let Some(input) = root.child("input") {
            return Err(input.error(phrase!("this is a replay, where a level was expected")));
        }
        let parameters = Parameters::read(root.fields(&[LEVEL])?)?;
        let (root, c) = (root.with_parameters(&parameters), parameters.c());
        let table = root.fields(&[LEVEL])?;
        let mut looks = Looks::default();
        let builder = read_world(table, c, &mut looks)?;
        looks.units =
            table.optional("units", |units| Units::read(units, c))?.unwrap_or(Units::new(c));
        looks.time_scale = table.optional("time_scale", Value::number)?;
        table.allow_only_if(
            "time_scale",
            (1e-20..=1e20).contains(&looks.time_scale()),
            phrase!("must be from 1e-20 to 1e20"),
        )?;
        let range = table.optional("range", Value::number)?.unwrap_or(15.0);
        table.allow_only_if(
            "range",
            (1e-6..=1e20).contains(&range),
            phrase!("must be from 1e-6 to 1e20"),
        )?;
        let sights = [("now", Sight::Now), ("seen", Sight::Seen)];
        let start = builder.build().map_err(|error| root.locate_build_error(&error))?;
        looks.place = Some(Arc::new(Place::read(table, &start, range)?));
        let kinds =
            [("lesson", Kind::Lesson), ("puzzle", Kind::Puzzle), ("sandbox", Kind::Sandbox)];
        let steps =
            Reader { world: &start, looks: &looks, parameters: &parameters, range }.steps(table)?;
        let duration = table.optional("duration", Value::number)?;
        table.allow_only_if(
            "duration",
            duration.is_some_and(|time| (1e-20..=1e20).contains(&time)),
            phrase!("must be from 1e-20 to 1e20"),
        )?;
        table.allow_only_if(
            "step",
            steps.is_empty() || duration.is_some(),
            phrase!("a level with steps needs a `duration`, above its first [table]"),
        )?;
        let usual_kind = match (steps.is_empty(), start.goals().is_empty()) {
            (false, _) => Kind::Lesson,
            (true, true) => Kind::Sandbox,
            (true, false) => Kind::Puzzle,
        };
        Ok(Self {
            source: source.text().into(),
            kind: table.optional("kind", |kind| kind.keyword(&kinds))?.unwrap_or(usual_kind),
            title: table.optional("title", Text::read)?,
            text: table.optional("text", Text::read)?,
            hints: table.optional("hints", |hints| hints.map_list(Text::read))?.unwrap_or_default(),
            proof: table.optional("proof", |proof| Proof::read(proof, root, c))?,
            sight: table.optional("view", |view| view.keyword(&sights))?.unwrap_or(Sight::Now),
            range,
            duration,
            steps: steps.into(),
            parameters,
            looks,
            start,
            builder,
        })
    }

    /// The first stiffness or damping that was lowered to its cap, which only format 1 does, as the error
    /// that a later format would give. `name` is the file name that it shows.
    pub fn lowered_value(&self, name: &str) -> Option<crate::FileError> {
        let error = self.builder.clone().lowers_to_caps(false).build().err()?;
        let source = Source::new(name, &self.source);
        Some(Value::root(&source, &source.document(Self::FORMAT).ok()?).locate_build_error(&error))
    }

    /// The text of the level file.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// What it is for.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// A fresh world at time 0.
    pub fn world(&self) -> World {
        self.start.clone()
    }

    /// The description of the world, to build with other settings.
    pub fn into_builder(self) -> WorldBuilder {
        self.builder
    }

    /// The speed of light, in m/s.
    pub fn c(&self) -> f64 {
        self.start.c()
    }

    /// The title that players see.
    pub fn title(&self) -> Option<&Text> {
        self.title.as_ref()
    }

    /// The line at the bottom of the screen.
    pub fn text(&self) -> Option<&Text> {
        self.text.as_ref()
    }

    /// The hints, in order from a small nudge to the full explanation.
    pub fn hints(&self) -> &[Text] {
        &self.hints
    }

    /// The argument that no play could win the level in a Newtonian world.
    pub fn proof(&self) -> Option<&Proof> {
        self.proof.as_ref()
    }

    /// The same level with another speed of light, and every other speed as it is in m/s.
    pub fn with_c(&self, c: f64) -> std::result::Result<Self, propertime::BuildError> {
        let builder = self.builder.clone().c(c);
        Ok(Self { start: builder.build()?, builder, ..self.clone() })
    }

    /// The same level with light a million times faster, if it can be built so.
    pub fn newtonian(&self) -> Option<Self> {
        self.with_c((1e6 * self.c()).min(1e20)).ok()
    }

    /// The view that the level opens in.
    pub fn sight(&self) -> Sight {
        self.sight
    }

    /// The starting zoom: metres from the middle of the screen to its nearer edge.
    pub fn range(&self) -> f64 {
        self.range
    }

    /// The seconds of the observer's clock that pass in each second of play.
    pub fn time_scale(&self) -> f64 {
        self.looks.time_scale()
    }

    /// The world time that its diagrams, plots and steps cover, if it names one.
    pub fn duration(&self) -> Option<f64> {
        self.duration
    }

    /// The world time that passes in each second in the lab, for a run of this `duration`.
    pub fn lab_time_scale(&self, duration: f64) -> f64 {
        self.looks.time_scale.filter(|_| !self.steps.is_empty()).unwrap_or(0.1 * duration)
    }

    /// Its steps. A level that has any opens in the lab.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Its parameters.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// How the level's objects and walls are drawn.
    pub fn looks(&self) -> &Looks {
        &self.looks
    }
}

/// Reads the top-level table into a description of the world, and fills in `looks` on the way.
fn read_world(table: Table, c: f64, looks: &mut Looks) -> Result<WorldBuilder> {
    let (format, names) = (Format::of(table)?, crate::groups::Names::read(table)?);
    let mut builder = apply_keys!(format.migrate_world(World::builder(c)), table, { drag: Value::number, friction: Value::number, turns: Value::boolean });
    if let Some(value) = table.get("gravity") {
        builder = gravity::gravity(builder, value)?;
    }
    for who in Who::ALL {
        if let Some(table) = table.optional(who.name(), |value| player::table(who, value))? {
            let pilot = player::player(who, table, format, &names)?;
            builder = match who {
                Who::Player => builder.player(pilot),
                Who::Twin => builder.twin(pilot),
            };
            looks.by_id.insert(who.name().into(), Look::read(table)?);
        }
    }
    for item in table.items("object")? {
        let (table, symbol) = device::table(item)?;
        let id = table.required("id")?.text()?;
        let object = names.apply(object::object(Object::new(id), table, format)?, table)?;
        builder = builder.object(if let Some(symbol) = symbol {
            device::attach(object, symbol, table)?
        } else {
            object
        });
        looks.by_id.insert(id.into(), Look::read(table)?.with_device(symbol, table)?);
    }
    for item in table.items("swarm")? {
        let table = item.fields(&[SWARM])?;
        builder = builder.swarm(object::swarm(table)?.groups(names.groups(table)?));
        looks.by_id.insert(table.required("id")?.text()?.into(), Look::read(table)?);
    }
    for item in table.items("pulse")? {
        let table = item.fields(&[PULSE])?;
        builder = builder.pulse(particle::pulse(table)?);
        looks.by_id.insert(
            table.required("id")?.text()?.into(),
            Look { is_light: true, ..Look::read(table)? },
        );
    }
    for item in table.items("decay")? {
        builder = builder.decay(particle::decay(item, looks)?);
    }
    for item in table.items("event")? {
        let event = event::event(item)?;
        builder = builder.event(&event.id, event.occasion.clone());
        looks.events.push(event);
    }
    for item in table.items("wall")? {
        let table = item.fields(&[WALL])?;
        builder = builder.wall(scenery::wall(table)?.groups(names.groups(table)?));
        looks.walls.push(Look::read(table)?);
    }
    for item in table.items("rope")? {
        builder = builder.rope(object::rope(item)?);
    }
    for item in table.items("hinge")? {
        builder = builder.hinge(object::hinge(item)?);
    }
    for item in table.items("pit")? {
        builder = builder.pit(scenery::pit(item)?);
    }
    for item in table.items("goal")? {
        builder = builder.goal(scenery::goal(item)?);
    }
    Ok(builder)
}

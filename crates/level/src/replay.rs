//! Reads and writes replay files, which list the pilots' inputs by proper time.

use crate::source::Source;
use crate::units::Dimension;
use crate::value::{Result, Table, Value};
use crate::{files, phrase};
use propertime::{DVec2, Input, Waypoint, Who, World, WorldError};
use std::path::Path;

/// Enough for a new input in every frame for over eighty minutes, at 60 frames a second.
const MAX_INPUTS: usize = 300_000;
const ACTIONS: &[&str] = &[
    "thrust", "throttle", "cruise", "route", "brake", "jump", "grapple", "release", "reel", "use",
];

/// An input, with who gives it and when.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Entry {
    /// The pilot who gives the input.
    pub who: Who,
    /// The reading of that pilot's clock, in seconds.
    pub tau: f64,
    /// What the pilot does.
    pub input: Input,
}

impl Entry {
    /// Queues the input in `world`, in which the pilot's clock must not have passed `tau`.
    pub fn feed(&self, world: &mut World) -> std::result::Result<(), WorldError> {
        world.input_for(self.who, self.tau, self.input.clone())
    }
}

/// The inputs of the player and its twin.
#[derive(Clone, Debug)]
pub struct Replay {
    /// Each entry, with its index in the file's `input` list so that errors can name its line.
    entries: Vec<(usize, Entry)>,
    source: Source,
}

impl Replay {
    /// The newest version of the replay format that this crate reads, and the one that it writes.
    pub const FORMAT: u32 = 1;

    /// Reads the file at `path`, for a level whose speed of light is `c`.
    pub fn load(path: impl AsRef<Path>, c: f64) -> Result<Self> {
        Self::parse(&path.as_ref().display().to_string(), &files::read(path.as_ref())?, c)
    }

    /// Parses `text`, for a level whose speed of light is `c`. `name` is the file name that errors
    /// show.
    pub fn parse(name: &str, text: &str, c: f64) -> Result<Self> {
        let (source, mut entries) = (Source::new(name, text), Vec::new());
        let document = source.document(Self::FORMAT)?;
        let keys = [&["tau", "who", "speed"], ACTIONS].concat();
        for (index, item) in Value::root(&source, &document)
            .with_parameters(&crate::Parameters::none(c))
            .table(&["format", "input"])?
            .items("input")?
            .into_iter()
            .enumerate()
        {
            if index == MAX_INPUTS {
                return Err(
                    item.error(phrase!("a replay has at most {most} inputs", most = MAX_INPUTS))
                );
            }
            let table = item.table(&keys)?;
            let tau = table.required("tau")?.of(Dimension::Time).number()?;
            let who = table.optional("who", crate::player::who)?.unwrap_or_default();
            entries.extend(read_input(table)?.map(|input| (index, Entry { who, tau, input })));
        }
        drop(document);
        Ok(Self { entries, source })
    }

    /// The text of a replay file that holds exactly these entries. A cruise or a leg with no speed is
    /// written with the cruise speed of its pilot in `world`.
    pub fn write<'e>(entries: impl IntoIterator<Item = &'e Entry>, world: &World) -> String {
        let line = |Entry { who, tau, input }: &Entry| {
            let default_speed = world.pilot(*who).map_or(0.0, |pilot| pilot.cruise_speed());
            let who = if *who == Who::Player {
                String::new()
            } else {
                format!("who = {:?}, ", who.name())
            };
            format!("  {{ {who}tau = {tau:?}, {} }},\n", format_input(input, default_speed))
        };
        format!(
            "format = {}\ninput = [\n{}]\n",
            Self::FORMAT,
            entries.into_iter().map(line).collect::<String>()
        )
    }

    /// The text of the replay file.
    pub fn source(&self) -> &str {
        self.source.text()
    }

    /// The entries, in the order of the file.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().map(|(_, entry)| entry)
    }

    /// Reads `text`, and checks that the pilots of `level` can take all its inputs.
    pub fn for_level(name: &str, text: &str, level: &crate::Level) -> Result<Self> {
        let replay = Self::parse(name, text, level.c())?;
        replay.feed(&mut level.world()).map(|()| replay)
    }

    /// Gives all the inputs to a world that has not yet passed the first of them.
    pub fn feed(&self, world: &mut World) -> Result<()> {
        for (index, entry) in &self.entries {
            if let Err(error) = entry.feed(world) {
                let document = self.source.document(Self::FORMAT)?;
                let entry = Value::root(&self.source, &document)
                    .table(&["format", "input"])?
                    .items("input")?[*index];
                return Err(match error {
                    WorldError::Invalid(error) => entry.locate_build_error(&error),
                    WorldError::NoPlayer => {
                        entry.error(phrase!("the level has no [player] to take it"))
                    }
                    WorldError::NoTwin => {
                        entry.error(phrase!("the level has no [twin] to take it"))
                    }
                    error => entry.error((&error).into()),
                });
            }
        }
        Ok(())
    }
}

/// An input as TOML keys. `default_speed`, in m/s, is for waypoints that have no speed.
// The lint makes a new kind of input fail the build until it is handled here.
#[deny(clippy::wildcard_enum_match_arm)]
fn format_input(input: &Input, default_speed: f64) -> String {
    let point = |at: DVec2| format!("[{:?}, {:?}]", at.x, at.y);
    match input {
        Input::Thrust(direction) => format!("thrust = {}", point(*direction)),
        Input::Grapple(direction) => format!("grapple = {}", point(*direction)),
        Input::Throttle(part) => format!("throttle = {part:?}"),
        Input::Reel(rate) => format!("reel = {rate:?}"),
        Input::Cruise(to) => {
            format!("cruise = {}, speed = {:?}", point(to.at), to.speed.unwrap_or(default_speed))
        }
        Input::Route(legs) => {
            let points: Vec<_> = legs.iter().map(|leg| point(leg.at)).collect();
            let speeds: Vec<_> =
                legs.iter().map(|leg| leg.speed.unwrap_or(default_speed)).collect();
            format!("route = [{}], speed = {speeds:?}", points.join(", "))
        }
        Input::Brake => "brake = true".into(),
        Input::Jump => "jump = true".into(),
        Input::Release => "release = true".into(),
        Input::Use => "use = true".into(),
        _ => unreachable!("{input:?} has no written form"),
    }
}

/// Reads the action of one entry. Returns `None` for a button that is written as `false`.
fn read_input(table: Table) -> Result<Option<Input>> {
    let (action, value) = table.one_of(ACTIONS)?;
    table.allow_only_if(
        "speed",
        matches!(action, "cruise" | "route"),
        phrase!("only a `cruise` or a `route` takes this"),
    )?;
    let pressed = |input| Ok(value.boolean()?.then_some(input));
    Ok(Some(match action {
        "thrust" => Input::Thrust(value.vector()?),
        "cruise" => Input::Cruise(waypoints(vec![value], table)?[0]),
        "route" => Input::Route(waypoints(value.list()?, table)?),
        "grapple" => Input::Grapple(value.vector()?),
        "throttle" => Input::Throttle(value.number()?),
        "reel" => Input::Reel(value.number()?),
        "brake" => return pressed(Input::Brake),
        "jump" => return pressed(Input::Jump),
        "release" => return pressed(Input::Release),
        _ => return pressed(Input::Use),
    }))
}

/// Pairs `points` with the entry's `speed`, which is missing, one for all, or a list with one for each.
fn waypoints(points: Vec<Value>, table: Table) -> Result<Vec<Waypoint>> {
    let speeds = match table.get("speed") {
        Some(list) if list.is_list() => {
            let speeds = list.map_list(|speed| speed.of(Dimension::Speed).number().map(Some))?;
            if speeds.len() != points.len() {
                return Err(list.error(phrase!(
                    "{speeds} speeds are given for {legs} legs; give one, or one a leg",
                    speeds = speeds.len(),
                    legs = points.len()
                )));
            }
            speeds
        }
        speed => {
            vec![speed.map(|speed| speed.of(Dimension::Speed).number()).transpose()?; points.len()]
        }
    };
    points
        .into_iter()
        .zip(speeds)
        .map(|(point, speed)| Ok(Waypoint { at: point.of(Dimension::Length).vector()?, speed }))
        .collect()
}

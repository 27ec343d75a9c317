//! Serialises a chronicle.

use super::{Chronicle, Incident, Interval};
use propertime::{DVec2, Event, Obstacle, World};
use serde::ser::{Serialize, SerializeMap, Serializer};

/// Serialises as the JSON of `propertime events`.
#[derive(serde::Serialize)]
pub struct ChronicleReport<'a> {
    #[serde(serialize_with = "as_map")]
    events: Vec<(&'a str, Option<Coordinates>)>,
    log: Vec<LogEntry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    interval: Option<Interval>,
}

fn as_map<S: Serializer>(
    events: &[(&str, Option<Coordinates>)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(events.iter().copied())
}

#[derive(Clone, Copy, serde::Serialize)]
struct Coordinates {
    time: f64,
    position: [f64; 2],
}

impl From<Event> for Coordinates {
    fn from(event: Event) -> Self {
        // Adding zero turns -0 into 0.
        Self { time: event.time + 0.0, position: (event.position + DVec2::ZERO).to_array() }
    }
}

struct LogEntry<'a>(&'a World, Coordinates, &'a Incident);

impl Serialize for LogEntry<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Self(world, at, incident), mut map) = (self, serializer.serialize_map(None)?);
        let (kind, object) = match **incident {
            Incident::Impact(id, _) => ("impact", Some(id)),
            Incident::Decay(id, _) => ("decay", Some(id)),
            Incident::Entry(id, _) => ("entry", Some(id)),
            Incident::Exit(id, _) => ("exit", Some(id)),
            Incident::Snap => ("snap", None),
            Incident::Switch(id, _) => ("switch", Some(id)),
        };
        map.serialize_entry("kind", kind)?;
        map.serialize_entry("time", &at.time)?;
        map.serialize_entry("position", &at.position)?;
        object.into_iter().try_for_each(|id| map.serialize_entry("object", &world.name(id)))?;
        match **incident {
            Incident::Impact(_, Obstacle::Object(other)) => {
                map.serialize_entry("other", &world.name(other))?
            }
            Incident::Impact(_, Obstacle::Wall(wall)) => map.serialize_entry("wall", &wall)?,
            Incident::Decay(_, products) => {
                map.serialize_entry("into", &products.map(|id| world.name(id)))?
            }
            Incident::Entry(_, sensor) | Incident::Exit(_, sensor) => {
                map.serialize_entry("sensor", &world.name(sensor))?
            }
            Incident::Switch(_, is_on) => map.serialize_entry("on", &is_on)?,
            _ => {}
        }
        map.end()
    }
}

impl<'a> ChronicleReport<'a> {
    /// The events and the log of a chronicle, with the `interval` between two events if one was asked for.
    pub fn new(chronicle: &'a Chronicle, interval: Option<Interval>) -> Self {
        let entry =
            |(event, incident): (Event, _)| LogEntry(chronicle.world(), event.into(), incident);
        Self {
            events: chronicle
                .events()
                .into_iter()
                .map(|(name, event)| (name, event.map(Coordinates::from)))
                .collect(),
            log: chronicle.log().into_iter().map(entry).collect(),
            interval,
        }
    }
}

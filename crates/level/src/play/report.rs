//! Serialises a view. Objects are written one at a time, so a large swarm needs no extra memory.

use propertime::{BodyKind, DVec2, Fate, ObjectId, ObjectView, Sight, View};
use serde::ser::{Serialize, SerializeMap, Serializer};

/// Serialises as the JSON of `propertime run` and `observe`.
pub struct Report<'a>(pub &'a View<'a>);

impl Serialize for Report<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (view, world) = (self.0, self.0.world());
        let mut map = serializer.serialize_map(None)?;
        if view.observer().is_none() {
            map.serialize_entry("hash", &format!("{:016x}", world.hash()))?;
            map.serialize_entry("collisions", &world.collisions())?;
            if !world.goals().is_empty() || world.outcome().is_some() {
                map.serialize_entry("goals_reached", &world.goals_reached().len())?;
                let outcome = world.outcome().map(|outcome| OutcomeReport {
                    fate: fate_name(outcome.fate),
                    time: outcome.at.time,
                    tau: outcome.at.tau,
                    who: (world.pilots().count() > 1).then(|| outcome.who.name()),
                });
                map.serialize_entry("outcome", &outcome)?;
            }
        }
        map.serialize_entry("totals", &super::Totals::of(view))?;
        map.serialize_entry("objects", &Objects(view))?;
        map.end()
    }
}

/// The name of `fate` in reports and in the catalogue of texts.
// The lint makes a new fate fail the build until it is named here.
#[deny(clippy::wildcard_enum_match_arm)]
pub fn fate_name(fate: Fate) -> &'static str {
    match fate {
        Fate::Won => "won",
        Fate::Fell => "fell",
        Fate::Hit => "hit",
        Fate::Crushed => "crushed",
        Fate::Swallowed => "swallowed",
        _ => unreachable!("{fate:?} has no name"),
    }
}

#[derive(serde::Serialize)]
struct OutcomeReport {
    fate: &'static str,
    time: f64,
    tau: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    who: Option<&'static str>,
}

struct Objects<'a>(&'a View<'a>);

impl Serialize for Objects<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (view, world) = (self.0, self.0.world());
        serializer
            .collect_map(world.objects().map(|id| (world.name(id), ObjectReport::of(view, id))))
    }
}

#[derive(serde::Serialize)]
struct ObjectReport<'a> {
    position: [f64; 2],
    velocity: [f64; 2],
    tau: f64,
    mass: f64,
    energy: f64,
    momentum: [f64; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    spin: Option<f64>,
    points: Points<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    edges: Vec<EdgeReport<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    doppler: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    height: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    on: Option<bool>,
}

#[derive(serde::Serialize)]
struct EdgeReport<'a> {
    from: &'a str,
    to: &'a str,
    strain: f64,
    broken: bool,
}

/// `[x, y]`, with zero added to turn -0 into 0.
fn components(vector: DVec2) -> [f64; 2] {
    (vector + 0.0).to_array()
}

impl<'a> ObjectReport<'a> {
    fn of(view: &'a View<'a>, id: ObjectId) -> Option<Self> {
        let object = view.object(id)?;
        let centre = object.centre()?;
        Some(Self {
            position: components(centre.position),
            velocity: components(centre.velocity),
            tau: centre.tau + 0.0,
            mass: object.mass(),
            energy: object.energy(),
            momentum: components(object.momentum()),
            spin: matches!(object.kind(), BodyKind::Scripted | BodyKind::Free)
                .then(|| object.spin() + 0.0),
            edges: object
                .edges()
                .map(|edge| EdgeReport {
                    from: edge.from,
                    to: edge.to,
                    strain: edge.strain,
                    broken: edge.broken,
                })
                .collect(),
            doppler: (view.sight() == Sight::Seen).then_some(centre.doppler),
            height: view.world().pilots().any(|pilot| pilot.id() == id).then(|| object.height()),
            on: object.has_device().then(|| object.is_on()),
            points: Points(object),
        })
    }
}

struct Points<'a>(ObjectView<'a>);

impl Serialize for Points<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(
            self.0
                .points()
                .map(|(name, point)| (name, point.map(|point| components(point.position)))),
        )
    }
}

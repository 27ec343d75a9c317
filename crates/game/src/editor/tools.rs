//! What each tool adds to the draft.

use super::draft::{Change, Draft};
use super::entities::{self, Entity, free_id};
use super::gizmo::Gizmo;
use super::values::{items, parse_literal, read_text, vector};
use propertime::DVec2;
use propertime_level::fields::object_fields;
use toml_edit::{InlineTable, Table, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Select,
    Area,
    Wall,
    Shape,
    Ball,
    Clock,
    Goal,
    Device(&'static str),
    /// Scenery of the kind with this name.
    Scenery(&'static str),
    Wire,
    Rope,
    Hinge,
    Pit,
    Swarm,
    Pulse,
    Player,
    Twin,
}

impl Tool {
    /// The tool bar's tools, each with its name in the text catalogue.
    pub const ALL: [(Self, &str); 16] = [
        (Self::Select, "select"),
        (Self::Area, "area"),
        (Self::Wall, "wall"),
        (Self::Shape, "shape"),
        (Self::Ball, "ball"),
        (Self::Clock, "clock"),
        (Self::Goal, "goal"),
        (Self::Device("character"), "dialogue"),
        (Self::Wire, "wire"),
        (Self::Rope, "rope"),
        (Self::Hinge, "hinge"),
        (Self::Pit, "pit"),
        (Self::Swarm, "swarm"),
        (Self::Pulse, "pulse"),
        (Self::Player, "player"),
        (Self::Twin, "twin"),
    ];

    pub fn draws_path(self) -> bool {
        match self {
            Self::Scenery(kind) => !matches!(kind, "house" | "tree" | "lamp" | "person"),
            _ => matches!(self, Self::Wall | Self::Shape | Self::Pit),
        }
    }

    /// The id of the message that says how to use the tool.
    pub fn advice(self) -> &'static str {
        match self {
            Self::Select => "advice-select",
            Self::Area => "advice-area",
            Self::Wire => "advice-wire",
            Self::Rope => "advice-rope",
            Self::Hinge => "advice-hinge",
            _ if self.draws_path() => "advice-path",
            _ => "advice-place",
        }
    }

    /// Adds the tool's entity at `at`. `None` for a tool that does not place one with a single click.
    pub fn place(self, draft: &mut Draft, at: DVec2) -> Option<Entity> {
        let (kind, stem, rest): (_, _, &[(&str, &str)]) = match self {
            Self::Ball => ("object", "ball", &[("body", "\"free\""), ("radius", "1")]),
            Self::Clock => ("object", "clock", &[]),
            Self::Goal => ("goal", "", &[("radius", "2")]),
            Self::Swarm => {
                ("swarm", "gas", &[("columns", "4"), ("rows", "4"), ("speed", "\"0.3c\"")])
            }
            Self::Pulse => ("pulse", "ray", &[("direction", "[1, 0]")]),
            Self::Player | Self::Twin => {
                // A twin needs a player, so the first to be placed is that.
                let is_twin = self == Self::Twin && Entity::named(draft, "player").is_some();
                let kind = if is_twin { "twin" } else { "player" };
                if let Some(pilot) = Entity::named(draft, kind) {
                    draft.apply([Change::Set(pilot.key_path().key("position"), vector(at))]);
                    return Some(pilot);
                }
                (kind, "", &[])
            }
            Self::Scenery(_) if self.draws_path() => return None,
            Self::Scenery("house") => ("scenery", "", &[("size", "[8, 6]")]),
            Self::Scenery("tree") => ("scenery", "", &[("radius", "2")]),
            Self::Scenery(_) => ("scenery", "", &[]),
            Self::Device(name @ ("door" | "platform")) => (
                "object",
                name,
                &[
                    ("points", "{ a = [0, -2], b = [0, 2] }"),
                    ("edges", "[{ from = \"a\", to = \"b\" }]"),
                ],
            ),
            Self::Device(name @ ("character" | "trigger")) => {
                ("object", name, &[("say", "\"Hello.\""), ("when", "\"touched\"")])
            }
            Self::Device(name) => ("object", name, &[]),
            _ => return None,
        };
        let mut table = Table::new();
        table.extend((!stem.is_empty()).then(|| ("id", free_id(draft, stem))));
        if let Self::Scenery(kind) = self {
            table.insert("kind", kind.into());
        }
        table.insert(if kind == "swarm" { "origin" } else { "position" }, vector(at).into());
        if let Self::Device(name) = self {
            table.insert("device", name.into());
            let needed = object_fields(Some(name))
                .into_iter()
                .flatten()
                .filter(|field| field.is_required && field.key != "id");
            table.extend(needed.map(|field| (field.key, parse_literal(field.example))));
        }
        table.extend(rest.iter().map(|(key, value)| (*key, parse_literal(value))));
        Some(entities::add(draft, kind, table))
    }

    /// Adds a wall, pit, shape or piece of ground through `corners`. `None` if there are too few.
    pub fn draw(self, draft: &mut Draft, corners: &[DVec2], is_closed: bool) -> Option<Entity> {
        let mut table = Table::new();
        if corners.len() < if self == Self::Pit { 3 } else { 2 } {
            return None;
        } else if let Self::Scenery(kind) = self {
            table.insert("kind", kind.into());
            table.insert("path", corners.iter().copied().map(vector).collect::<Value>().into());
            // An open line is a road, a stream or a track.
            table.extend(
                (!is_closed || corners.len() < 3 || kind == "track").then_some(("width", 3)),
            );
            return Some(entities::add(draft, "scenery", table));
        } else if self != Self::Shape {
            table.insert("path", corners.iter().copied().map(vector).collect::<Value>().into());
            table.extend((self == Self::Wall && is_closed).then_some(("closed", true)));
            return Some(entities::add(
                draft,
                if self == Self::Wall { "wall" } else { "pit" },
                table,
            ));
        }
        let (low, high) =
            corners.iter().fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(low, high), &at| {
                (low.min(at), high.max(at))
            });
        let (centre, name) =
            (low.midpoint(high), |index: usize| format!("p{}", index % corners.len() + 1));
        let points: InlineTable = corners
            .iter()
            .enumerate()
            .map(|(index, &at)| (name(index), vector(at - centre)))
            .collect();
        let edge = |index| InlineTable::from_iter([("from", name(index)), ("to", name(index + 1))]);
        let edges = (0..corners.len() - usize::from(!is_closed)).map(edge).collect();
        table.extend([
            ("id", free_id(draft, "shape").into()),
            ("position", vector(centre)),
            ("solid", true.into()),
            ("points", points.into()),
            ("edges", edges),
        ]);
        Some(entities::add(draft, "object", table))
    }
}

/// Toggles the wire from the device `from` to the input of `to`. `None` if they cannot be wired.
pub fn wire(draft: &mut Draft, from: Entity, to: Entity) -> Option<Entity> {
    from.get(draft, "device")?;
    let (id, key_path, input) =
        (from.id(draft)?, to.key_path().key("input"), to.get(draft, "input"));
    let mut names: Vec<_> =
        read_text(input).into_iter().chain(items(input).filter_map(|name| name.as_str())).collect();
    match names.iter().position(|name| *name == id) {
        Some(index) => _ = names.remove(index),
        None if to.kind == "goal" => names = vec![id],
        None => names.push(to.get(draft, "device").map(|_| id)?),
    }
    let change = match names[..] {
        [] => Change::Remove(key_path),
        [only] => Change::Set(key_path, only.into()),
        _ => Change::Set(key_path, names.into_iter().collect()),
    };
    draft.apply([change]);
    Some(to)
}

/// Adds a rope. Each end is an id, or `id.point`.
pub fn rope(draft: &mut Draft, from: String, to: String) -> Entity {
    entities::add(draft, "rope", Table::from_iter([("from", from), ("to", to)]))
}

/// Hinges the topmost free body at `at` to the next object there, or else to a new post. `None` if there
/// is no free body.
pub fn hinge(draft: &mut Draft, gizmos: &[Gizmo], at: DVec2, reach: f64) -> Option<Entity> {
    let mut there: Vec<_> = gizmos
        .iter()
        .rev()
        .filter(|gizmo| gizmo.entity.kind == "object" && gizmo.covers(at, reach))
        .collect();
    let free =
        there.iter().position(|gizmo| read_text(gizmo.entity.get(draft, "body")) == Some("free"));
    let free = there.remove(free?);
    let from = hinge_end(draft, free, at)?;
    let to = match there.first() {
        Some(other) => hinge_end(draft, other, at)?,
        None => {
            let id = free_id(draft, "post");
            let post =
                [("id", Value::from(&id)), ("position", vector(at)), ("clock", false.into())];
            entities::add(draft, "object", Table::from_iter(post));
            id
        }
    };
    Some(entities::add(draft, "hinge", Table::from_iter([("from", from), ("to", to)])))
}

/// The name of the place `at` on an object, which is given a point there if need be.
fn hinge_end(draft: &mut Draft, gizmo: &Gizmo, at: DVec2) -> Option<String> {
    let (id, centre) = (gizmo.entity.id(draft)?.to_owned(), gizmo.centre?);
    let is_there = |place: DVec2| place.distance(at) <= 1e-9 * at.distance(centre);
    if at == centre {
        return Some(id);
    } else if let Some((name, _)) = gizmo.points.iter().find(|point| is_there(point.1)) {
        return Some(format!("{id}.{name}"));
    }
    let name = (1..)
        .map(|number| format!("hinge{number}"))
        .find(|name| gizmo.points.iter().all(|point| point.0 != *name))?;
    let (points, offset) = (gizmo.entity.key_path().key("points"), vector(at - centre));
    let change = match draft.get(&points) {
        Some(_) => Change::Set(points.key(&name), offset),
        None => Change::Set(points, InlineTable::from_iter([(&name, offset)]).into()),
    };
    draft.apply([change]);
    Some(format!("{id}.{name}"))
}

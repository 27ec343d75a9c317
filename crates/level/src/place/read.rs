//! Reads a level's `district`, `dressing` and `[[scenery]]`.

use super::{Capsule, District, Feature, Material, Place, StreetLamp, plane, unit_for};
use crate::fields::level::SCENERY;
use crate::value::{Result, Table, Value};
use crate::{Colour, phrase, scenery};
use propertime::{DVec2, World};
use std::sync::OnceLock;

const DISTRICTS: [(&str, District); 10] = [
    ("green", District::Green),
    ("sidings", District::Sidings),
    ("market", District::Market),
    ("square", District::Square),
    ("lanterns", District::Lanterns),
    ("canal", District::Canal),
    ("foundry", District::Foundry),
    ("fair", District::Fair),
    ("observatory", District::Observatory),
    ("harbour", District::Harbour),
];
pub const DISTRICT_NAMES: [&str; 10] = names(DISTRICTS);

impl District {
    /// Its name in a level file.
    pub fn name(self) -> &'static str {
        DISTRICT_NAMES[self as usize]
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Area(Material),
    Track,
    House,
    Tree,
    Lamp,
    Person,
}

const KINDS: [(&str, Kind); 10] = [
    ("paving", Kind::Area(Material::Paving)),
    ("planks", Kind::Area(Material::Planks)),
    ("sand", Kind::Area(Material::Sand)),
    ("lawn", Kind::Area(Material::Lawn)),
    ("water", Kind::Area(Material::Water)),
    ("track", Kind::Track),
    ("house", Kind::House),
    ("tree", Kind::Tree),
    ("lamp", Kind::Lamp),
    ("person", Kind::Person),
];
pub const KIND_NAMES: [&str; 10] = names(KINDS);

/// The most pieces of scenery in a level, and the most corners of each.
const MOST: usize = 1000;
/// The way of an object that starts in motion is kept clear for this many metres of the town.
const LANE_LENGTH: f64 = 400.0;

const fn names<T: Copy, const N: usize>(keywords: [(&str, T); N]) -> [&str; N] {
    let (mut names, mut index) = ([""; N], 0);
    while index < N {
        names[index] = keywords[index].0;
        index += 1;
    }
    names
}

impl Place {
    /// `start` is the level's world at time 0, and `range` its starting zoom.
    pub(crate) fn read(level: Table, start: &World, range: f64) -> Result<Self> {
        let unit = unit_for(range);
        let (mut things, mut lanes) = (Vec::new(), Vec::new());
        for id in start.objects().filter(|&id| start.swarm_of(id).is_none()).take(MOST) {
            let (Ok(state), Ok(radius)) = (start.state(id), start.reach(id)) else { continue };
            things.push(Capsule::disc(state.position, radius));
            lanes.extend(state.velocity.try_normalize().map(|heading| Capsule {
                ends: [state.position, state.position + heading * (LANE_LENGTH * unit)],
                radius: radius.min(3.0 * unit),
            }));
        }
        let items = level.optional("scenery", limited)?.unwrap_or_default();
        Ok(Self {
            district: level
                .optional("district", |name| name.keyword(&DISTRICTS))?
                .unwrap_or_default(),
            unit,
            is_dressed: level.optional("dressing", Value::boolean)?.unwrap_or(true),
            features: items.into_iter().map(|item| feature(item, unit)).collect::<Result<_>>()?,
            things,
            lanes,
            layout: OnceLock::new(),
        })
    }
}

fn limited(list: Value) -> Result<Vec<Value>> {
    Some(list.list()?).filter(|items| items.len() <= MOST).ok_or_else(|| {
        list.error(phrase!("this list has more than the limit of {most} entries", most = MOST))
    })
}

fn positive(value: Value) -> Result<f64> {
    Some(value.number()?)
        .filter(|number| (1e-20..=1e20).contains(number))
        .ok_or_else(|| value.error(phrase!("must be from 1e-20 to 1e20")))
}

fn point(value: Value) -> Result<DVec2> {
    Some(value.vector()?)
        .filter(|point| point.abs().max_element() <= 1e20)
        .ok_or_else(|| value.error(phrase!("each coordinate must be from -1e20 to 1e20")))
}

fn path(value: Value, fewest: usize) -> Result<Vec<DVec2>> {
    let mut corners = limited(value)?.into_iter().map(point).collect::<Result<Vec<_>>>()?;
    corners.dedup();
    Some(corners).filter(|corners| corners.len() >= fewest).ok_or_else(|| {
        value.error(phrase!("needs at least {fewest} different corners", fewest = fewest))
    })
}

fn feature(item: Value, unit: f64) -> Result<Feature> {
    let table = item.fields(&[SCENERY])?;
    let kind = table.required("kind")?.keyword(&KINDS)?;
    let is_area_along_path = table.get("path").is_some();
    let own_keys: &[_] = match kind {
        Kind::Area(_) if !is_area_along_path => &["position", "radius"],
        Kind::Area(_) | Kind::Track => &["path", "width"],
        Kind::House => &["position", "size", "angle"],
        Kind::Tree => &["position", "radius"],
        Kind::Lamp => &["position", "radius", "colour", "lit", "period"],
        Kind::Person => &["position"],
    };
    for field in SCENERY.iter().filter(|field| field.key != "kind") {
        let refusal = phrase!(
            "does not apply here; this scenery takes `{keys}`",
            keys = own_keys.join("`, `")
        );
        table.allow_only_if(field.key, own_keys.contains(&field.key), refusal)?;
    }
    let position = || point(table.required("position")?);
    let length = |key, usual: f64| Ok(table.optional(key, positive)?.unwrap_or(usual * unit));
    Ok(match kind {
        Kind::Area(material) => Feature::Area(
            material,
            match (table.get("path"), table.optional("width", positive)?) {
                (None, _) => plane::strip(&[position()?], length("radius", 4.0)?),
                (Some(corners), None) => path(corners, 3)?,
                (Some(corners), Some(width)) => plane::strip(&path(corners, 2)?, 0.5 * width),
            },
        ),
        Kind::Track => {
            Feature::Track { path: path(table.required("path")?, 2)?, width: length("width", 2.4)? }
        }
        Kind::House => Feature::House {
            position: position()?,
            size: table
                .optional("size", |size| size.pair(positive))?
                .unwrap_or(DVec2::new(8.0, 6.0) * unit),
            axis: DVec2::from_angle(table.optional("angle", Value::number)?.unwrap_or(0.0)),
        },
        Kind::Tree => Feature::Tree { position: position()?, radius: length("radius", 2.0)? },
        Kind::Lamp => {
            let lit = table
                .optional("lit", |lit| scenery::window(lit, Value::number))?
                .unwrap_or_default();
            let can_repeat = lit.min.is_some() && lit.max.is_some();
            table.allow_only_if(
                "period",
                can_repeat,
                phrase!("needs `lit` with both `min` and `max`"),
            )?;
            Feature::Lamp(StreetLamp {
                position: position()?,
                reach: length("radius", 12.0)?,
                colour: table.optional("colour", Colour::read)?,
                lit,
                period: table.optional("period", positive)?,
            })
        }
        Kind::Person => Feature::Person(position()?),
    })
}

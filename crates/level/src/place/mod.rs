//! Where a level is set: its district and its scenery. None of it touches the physics.

mod dressing;
mod layout;
mod plane;
mod read;
mod side_view;

pub use layout::{Area, Layout, Masonry};
pub(crate) use plane::contains;
pub use plane::{distance_to_segment, triangles};
pub(crate) use read::{DISTRICT_NAMES, KIND_NAMES};

use crate::Colour;
use propertime::{DVec2, Window, World};
use std::sync::OnceLock;

/// A part of the town. Dusk deepens from the first to the last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named as in a level file")]
pub enum District {
    Green,
    Sidings,
    #[default]
    Market,
    Square,
    Lanterns,
    Canal,
    Foundry,
    Fair,
    Observatory,
    Harbour,
}

/// What covers a piece of ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names are plain")]
pub enum Material {
    Paving,
    Planks,
    Sand,
    Lawn,
    Water,
    Pit,
    /// The ground in a side view.
    Earth,
    /// The back wall of a room in a side view.
    Brick,
}

/// A street lamp.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StreetLamp {
    /// Where its flame is.
    pub position: DVec2,
    /// The radius of its pool of light.
    pub reach: f64,
    /// `None` for gaslight.
    pub colour: Option<Colour>,
    /// The world times between which it burns.
    pub lit: Window,
    /// The world time after which that repeats, if it does.
    pub period: Option<f64>,
}

/// One piece of scenery.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the fields are named as in a level file")]
pub enum Feature {
    /// A polygon of ground.
    Area(Material, Vec<DVec2>),
    /// Rails along a path.
    Track {
        path: Vec<DVec2>,
        width: f64,
    },
    /// `axis` is the direction of its ridge.
    House {
        position: DVec2,
        size: DVec2,
        axis: DVec2,
    },
    Tree {
        position: DVec2,
        radius: f64,
    },
    Lamp(StreetLamp),
    Person(DVec2),
}

/// The points within `radius` of a segment.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Capsule {
    ends: [DVec2; 2],
    radius: f64,
}

/// What a level says about its setting.
#[derive(Clone, Debug)]
pub struct Place {
    pub(crate) district: District,
    /// The level's metres in one metre of the town.
    unit: f64,
    /// Whether houses, trees and lamps are added to its own scenery.
    is_dressed: bool,
    features: Vec<Feature>,
    /// Where the objects start, the default observer first.
    things: Vec<Capsule>,
    /// The ways on which they set off.
    lanes: Vec<Capsule>,
    layout: OnceLock<Layout>,
}

impl Place {
    fn has_lamp_near(&self, position: DVec2) -> bool {
        let is_near = |lamp: &StreetLamp| lamp.position.distance(position) < 0.6 * lamp.reach;
        self.features.iter().any(|feature| matches!(feature, Feature::Lamp(lamp) if is_near(lamp)))
    }

    /// The scenery in full. `world` is the level's, at any time.
    pub fn layout(&self, world: &World) -> &Layout {
        self.layout.get_or_init(|| Layout::new(self, world))
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        let key = |place: &Self| (place.district, place.unit, place.is_dressed);
        key(self) == key(other) && self.features == other.features
    }
}

impl Layout {
    /// The setting of a world that has no level, for a picture of `range` metres.
    pub fn bare(world: &World, range: f64) -> Self {
        let place = Place {
            district: District::default(),
            unit: unit_for(range),
            is_dressed: false,
            features: Vec::new(),
            things: Vec::new(),
            lanes: Vec::new(),
            layout: OnceLock::new(),
        };
        Self::new(&place, world)
    }
}

/// The town is life size in a level of about its own scale. Around a muon or a star it shrinks or grows to fit.
fn unit_for(range: f64) -> f64 {
    if (4.0..=120.0).contains(&range) { 1.0 } else { range / 20.0 }
}

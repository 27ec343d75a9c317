//! The description of an object and its edges.

use super::Anchor;
use crate::DVec2;
use crate::common::{Groups, setters};
use crate::device::Device;
use serde::{Deserialize, Serialize};

/// What decides how an object moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BodyKind {
    /// Rigid, and follows its [`Motion`]s whatever hits it.
    #[default]
    Scripted,
    /// Rigid, and moved by collisions, ropes and gravity.
    Free,
    /// Its points share the mass, and its edges are damped springs.
    Elastic,
    /// A [`Pulse`](crate::Pulse). An [`Object`] cannot be one.
    Light,
}

/// One step of a scripted object's motion. Times are on its own clock and vectors along its own
/// axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Motion {
    /// Keeps its velocity for this long.
    Coast(f64),
    /// A constant proper acceleration, and for how long.
    Thrust(DVec2, f64),
    /// Changes at once to this velocity.
    Kick(DVec2),
}

/// A part of an object's description that can start again when it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Repeat {
    /// The list of [`Motion`]s.
    Motion,
    /// The rest coordinates of each moving point, which must end where they began.
    Points,
    /// A changing spin, which must end at the rate with which it began.
    Spin,
}

/// A weighted graph of points and edges around a centre of mass, with or without a solid disc.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Object {
    pub(crate) id: Option<String>,
    pub(crate) body: BodyKind,
    pub(crate) position: DVec2,
    pub(crate) velocity: DVec2,
    /// A total energy and a heading, which take the place of `velocity`.
    pub(crate) energy: Option<(f64, DVec2)>,
    pub(crate) mass: f64,
    pub(crate) radius: Option<f64>,
    pub(crate) solid: Option<bool>,
    pub(crate) solid_edges: Option<bool>,
    pub(crate) turns: Option<bool>,
    pub(crate) inertia: Option<f64>,
    pub(crate) friction: Option<f64>,
    pub(crate) opaque: bool,
    pub(crate) mirror: bool,
    #[serde(with = "crate::device::field")]
    pub(crate) device: Option<Box<dyn Device>>,
    pub(crate) inputs: Vec<String>,
    pub(crate) portable: bool,
    pub(crate) restitution: f64,
    pub(crate) height: Option<f64>,
    pub(crate) spin: Vec<(f64, f64)>,
    pub(crate) points: Vec<(String, Vec<(f64, DVec2)>)>,
    pub(crate) edges: Vec<Edge>,
    pub(crate) motion: Vec<Motion>,
    pub(crate) repeats: Vec<Repeat>,
    pub(crate) relative_to: Option<Anchor>,
    pub(crate) groups: Groups,
    pub(crate) ignores: Vec<Anchor>,
    pub(crate) sensor: bool,
    pub(crate) filled: bool,
    pub(crate) user_data: u128,
}

impl Object {
    /// A scripted point of 1 kg, at rest at the origin, with a name.
    pub fn new(id: impl Into<String>) -> Self {
        Self::scripted().name(id)
    }

    /// The same without a name. Only its [`Motion`]s and your calls move it.
    pub fn scripted() -> Self {
        Self {
            id: None,
            body: BodyKind::Scripted,
            position: DVec2::ZERO,
            velocity: DVec2::ZERO,
            energy: None,
            mass: 1.0,
            radius: None,
            solid: None,
            solid_edges: None,
            turns: None,
            inertia: None,
            friction: None,
            opaque: false,
            mirror: false,
            device: None,
            inputs: Vec::new(),
            portable: true,
            restitution: 1.0,
            height: None,
            spin: vec![(0.0, 0.0)],
            points: Vec::new(),
            edges: Vec::new(),
            motion: Vec::new(),
            repeats: Vec::new(),
            relative_to: None,
            groups: Groups::ALL,
            ignores: Vec::new(),
            sensor: false,
            filled: false,
            user_data: 0,
        }
    }

    /// A free point of 1 kg without a name. Give it a [`radius`](Self::radius) or a [`polygon`](Self::polygon).
    pub fn free() -> Self {
        Self::scripted().body(BodyKind::Free)
    }

    /// Names it, for [`World::id`](crate::World::id), ropes and wires.
    #[must_use]
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { id: Some(name.into()), ..self }
    }

    /// Takes its position and velocity as measured by another object: from that one's centre, along its own axes, in
    /// its rest frame. The axes do not spin with the object.
    #[must_use]
    pub fn relative_to(self, object: impl Into<Anchor>) -> Self {
        Self { relative_to: Some(object.into()), ..self }
    }

    /// Has it pass through another object, whatever their groups.
    #[must_use]
    pub fn ignore(mut self, object: impl Into<Anchor>) -> Self {
        self.ignores.push(object.into());
        self
    }

    /// Adds a [`filled`](Self::filled) rectangle about its centre.
    #[must_use]
    pub fn rectangle(self, width: f64, height: f64) -> Self {
        let (x, y) = (0.5 * width, 0.5 * height);
        self.filled(true).polygon([[-x, -y], [x, -y], [x, y], [-x, y]])
    }

    /// A free, solid disc with a name.
    pub fn disc(id: impl Into<String>, radius: f64) -> Self {
        Self::new(id).body(BodyKind::Free).radius(radius)
    }

    /// Sets it going along `heading` with this total energy, in place of a velocity. That keeps its digits at any gamma.
    #[must_use]
    pub fn energy(self, energy: f64, heading: impl Into<DVec2>) -> Self {
        Self { energy: Some((energy, heading.into())), ..self }
    }

    /// Replaces its energy by the velocity that it means at the speed of light `c`, if there is one.
    pub(crate) fn fix_velocity(&mut self, c: f64) {
        let rest = self.mass * c * c;
        if let Some((energy, heading)) = self.energy.take_if(|given| given.0 >= rest) {
            self.velocity = heading.normalize() * (c * (1.0 - (rest / energy).powi(2)).sqrt());
        }
    }

    setters! {
        /// What decides how it moves.
        body: BodyKind;
        /// The position of its centre of mass when it starts, in metres.
        position: impl Into<DVec2> => Into::into;
        /// Its velocity when it starts, in m/s.
        velocity: impl Into<DVec2> => Into::into;
        /// Its rest mass, in kilograms.
        mass: f64;
        /// Makes it a solid disc. For an elastic body, makes each point one.
        radius: f64 => Some;
        /// Whether it collides. By default a disc or a free body does, and nothing else.
        solid: bool => Some;
        /// Whether its points and edges collide, whatever its disc does.
        solid_edges: bool => Some;
        /// Whether impacts, friction, ropes and hinges change the spin of this free rigid body. By
        /// default it is as the world says, but a player does not turn.
        turns: bool => Some;
        /// Its moment of inertia about the centre, in kg m², up to its mass times its reach squared. By
        /// default that of a uniform disc, of a uniform plate for a closed outline, or of uniform rods.
        inertia: f64 => Some;
        /// Its coefficient of friction, in place of the world's. A pair uses the lower of the two.
        friction: f64 => Some;
        /// Whether faces that are turned away from the viewer are hidden.
        opaque: bool;
        /// Whether it reflects beams, where it is solid.
        mirror: bool;
        /// Whether the player may carry it, if it is free. By default the player may.
        portable: bool;
        /// From 0 (sticks) to 1 (loses nothing). A pair uses the lower of the two.
        restitution: f64;
        /// Makes it low: a player who jumps higher than this passes over it.
        height: f64 => Some;
        /// What it collides with; by default everything.
        groups: Groups;
        /// Makes it stop nothing, and report each object that starts or ceases to overlap it, as
        /// [`Happening::Entered`](crate::Happening::Entered) and `Left`. It must be rigid, and have a disc or edges.
        sensor: bool;
        /// Makes a scripted body's closed outline a solid block, out of which whatever gets in is eased. Without this it is
        /// hollow, like a room. A free body's is always filled.
        filled: bool;
        /// A number of your own, such as a kind or an index. It is 0 by default.
        user_data: u128;
    }

    /// Fits it with a device.
    #[must_use]
    pub fn device(mut self, device: impl Device + 'static) -> Self {
        self.device = Some(Box::new(device));
        self
    }

    /// Adds the output of the device with this id to its own device's inputs.
    #[must_use]
    pub fn input(mut self, source: impl Into<String>) -> Self {
        self.inputs.push(source.into());
        self
    }

    /// Its spin, anticlockwise, in radians per second of its own clock. That is constant, unless the body
    /// turns.
    #[must_use]
    pub fn spin(self, rate: f64) -> Self {
        self.changing_spin([(0.0, rate)])
    }

    /// Pairs of clock reading and spin: linear between them, held outside. A change of spin cannot
    /// be rigid, so the edges report their strain.
    #[must_use]
    pub fn changing_spin(mut self, rates: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.spin = rates.into_iter().collect();
        self
    }

    /// Adds a point with constant rest coordinates.
    #[must_use]
    pub fn point(self, name: impl Into<String>, at: impl Into<DVec2>) -> Self {
        self.moving_point(name, [(0.0, at.into())])
    }

    /// Adds a point from pairs of clock reading and rest coordinates: linear between them, held
    /// outside.
    #[must_use]
    pub fn moving_point(
        mut self,
        name: impl Into<String>,
        path: impl IntoIterator<Item = (f64, impl Into<DVec2>)>,
    ) -> Self {
        self.points
            .push((name.into(), path.into_iter().map(|(tau, at)| (tau, at.into())).collect()));
        self
    }

    /// Adds an edge.
    #[must_use]
    pub fn edge(mut self, edge: Edge) -> Self {
        self.edges.push(edge);
        self
    }

    /// Adds a rod along its own x axis, from the point `tail` to the point `nose`.
    #[must_use]
    pub fn rod(self, length: f64) -> Self {
        self.point("tail", [-0.5 * length, 0.0])
            .point("nose", [0.5 * length, 0.0])
            .edge(Edge::new("tail", "nose"))
    }

    /// Adds a closed loop of straight edges through `corners`, named `p0`, `p1` and so on from the
    /// number of points that it has already.
    #[must_use]
    pub fn polygon(mut self, corners: impl IntoIterator<Item = impl Into<DVec2>>) -> Self {
        let first = self.points.len();
        for corner in corners {
            let name = format!("p{}", self.points.len());
            self = self.point(name, corner);
        }
        let end = self.points.len();
        let side = |from: usize| {
            let to = if from + 1 == end { first } else { from + 1 };
            Edge::new(format!("p{from}"), format!("p{to}"))
        };
        self.edges.extend((first..end).map(side));
        self
    }

    /// Adds a step to its motion. After the last one it coasts.
    #[must_use]
    pub fn then(mut self, motion: Motion) -> Self {
        self.motion.push(motion);
        self
    }

    /// Makes `part` start again whenever it ends.
    #[must_use]
    pub fn repeat(mut self, part: Repeat) -> Self {
        self.repeats.push(part);
        self
    }
}

/// Joins two points of an [`Object`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    pub(crate) from: String,
    pub(crate) to: String,
    pub(crate) length: Option<f64>,
    pub(crate) radius: Option<f64>,
    pub(crate) stiffness: Option<f64>,
    pub(crate) damping: Option<f64>,
    pub(crate) breaks_at: Option<f64>,
}

impl Edge {
    /// A straight edge between the points with these names.
    pub fn new(from: impl Into<String>, to: impl Into<String>) -> Self {
        let (from, to) = (from.into(), to.into());
        Self {
            from,
            to,
            length: None,
            radius: None,
            stiffness: None,
            damping: None,
            breaks_at: None,
        }
    }

    setters! {
        /// Its weight: the rest length, or an arc's chord. In a rigid body it must agree with the
        /// points.
        length: f64 => Some;
        /// Makes it the shorter arc of a circle, bulging to the left; to the right if negative.
        radius: f64 => Some;
        /// For an elastic body, in N/m; 100 by default. Capped so that sound is no faster than c/4.
        stiffness: f64 => Some;
        /// For an elastic body, in N s/m; light by default.
        damping: f64 => Some;
        /// For an elastic body: the strain at which it snaps.
        breaks_at: f64 => Some;
    }
}

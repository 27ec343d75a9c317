//! Seeded scenes of a few bodies in a closed room, as level files.

use fastrand::Rng;
use propertime::DVec2;
use std::f64::consts::TAU;

pub const C: f64 = 10.0;
/// The half width of the square room, and the radius of the round one.
pub const ROOM: f64 = 7.0;
/// No body reaches farther than this from its centre.
pub const REACH: f64 = 1.3;
/// How far a bow's top is above its chord, as a multiple of how far its centre is.
pub const BOW_TOP: f64 = 1.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Disc,
    Crate,
    /// A closed outline that is not convex.
    Notched,
    /// A closed outline of two arcs.
    Lens,
    /// One open arc.
    Bow,
    Rod,
    Jelly,
}

#[derive(Clone, Debug)]
pub struct Body {
    pub kind: Kind,
    pub position: DVec2,
    pub velocity: DVec2,
    pub restitution: f64,
    /// Its other keys.
    keys: String,
}

#[derive(Clone, Debug)]
pub struct Scene {
    /// They are named `b0`, `b1` and so on.
    pub bodies: Vec<Body>,
    pub is_round: bool,
    pub g: f64,
    /// The keys at the top of the file, and its ropes and hinges.
    head: String,
    joints: String,
}

fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.f64()
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

pub fn velocity(rng: &mut Rng, top: f64) -> DVec2 {
    DVec2::from_angle(between(rng, 0.0, TAU)) * (top * C * between(rng, 0.3, 1.0))
}

/// The `points` and `edges` keys of a graph. An edge is two indices and the radius of its arc, or 0.
fn graph(points: &[DVec2], edges: &[(usize, usize, f64)], edge_keys: &str) -> String {
    let points = points.iter().enumerate().map(|(index, at)| format!("p{index} = {at}"));
    let edges = edges.iter().map(|&(from, to, radius)| {
        let arc = if radius == 0.0 { String::new() } else { format!(", radius = {radius}") };
        format!("{{ from = \"p{from}\", to = \"p{to}\"{arc}{edge_keys} }}")
    });
    format!(
        "points = {{ {} }}\nedges = [{}]\n",
        points.collect::<Vec<_>>().join(", "),
        edges.collect::<Vec<_>>().join(", ")
    )
}

impl Body {
    pub fn random(rng: &mut Rng, kind: Kind, position: DVec2, velocity: DVec2) -> Self {
        let (size, angle) =
            (between(rng, 0.5, 0.9), if rng.bool() { between(rng, 0.0, TAU) } else { 0.0 });
        let placed = |points: &[[f64; 2]]| -> Vec<_> {
            points.iter().map(|&at| DVec2::from_angle(angle).rotate(at.into()) * size).collect()
        };
        let ring = |count: usize| -> Vec<_> {
            (0..count).map(|from| (from, (from + 1) % count, 0.0)).collect()
        };
        let square = placed(&[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]);
        let ends = placed(&[[-1.3, 0.0], [1.3, 0.0]]);
        let shape = match kind {
            Kind::Disc => format!("radius = {size}\n"),
            Kind::Crate => graph(&square, &ring(4), ""),
            Kind::Notched => graph(
                &placed(&[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [0.0, 0.4], [-1.0, 1.0]]),
                &ring(5),
                "",
            ),
            Kind::Lens => graph(&ends, &[(0, 1, 1.6 * size), (1, 0, 1.6 * size)], ""),
            Kind::Bow => graph(&placed(&[[-1.2, -0.3], [1.2, -0.3]]), &[(0, 1, 1.6 * size)], ""),
            Kind::Rod => graph(&ends, &[(0, 1, 0.0)], ""),
            Kind::Jelly => {
                let edges = [ring(4), vec![(0, 2, 0.0), (1, 3, 0.0)]].concat();
                graph(&square, &edges, pick(rng, &["", ", damping = 0"]))
                    + pick(rng, &["", "radius = 0.1\n"])
            }
        };
        let body = if kind == Kind::Jelly { "elastic" } else { "free" };
        let (mass, lossy) = (pick(rng, &[1.0, 1.0, 0.3, 10.0]), rng.f64());
        let restitution = pick(rng, &[1.0, 1.0, 1.0, 0.0, lossy]);
        let keys = format!("body = \"{body}\"\nmass = {mass}\n{shape}");
        Self { kind, position, velocity, restitution, keys }
    }

    fn text(&self, index: usize) -> String {
        let Self { position, velocity, restitution, keys, .. } = self;
        format!(
            "[[object]]\nid = \"b{index}\"\nposition = {position}\nvelocity = {velocity}\nrestitution = {restitution}\n{keys}"
        )
    }
}

impl Scene {
    pub fn random(seed: u64) -> Self {
        use Kind::*;
        let rng = &mut Rng::with_seed(seed);
        let top = pick(rng, &[0.1, 0.5, 0.9, 0.99]);
        let mut places =
            [[-3.0, 0.0], [0.0, 0.0], [3.0, 0.0], [0.0, 3.0], [0.0, -3.0]].map(DVec2::from);
        rng.shuffle(&mut places);
        let body = |place: &DVec2| {
            let kind = pick(rng, &[Disc, Disc, Crate, Crate, Notched, Lens, Bow, Rod, Jelly]);
            let (position, velocity) = (*place + velocity(rng, 0.01), velocity(rng, top));
            Body::random(rng, kind, position, velocity)
        };
        let mut bodies: Vec<_> = places.iter().map(body).collect();
        bodies.truncate(rng.usize(2..=4));
        let end = |rng: &mut Rng, index: usize| match bodies[index].kind {
            Jelly => format!("b{index}.p0"),
            Disc => format!("b{index}"),
            _ => format!("b{index}{}", pick(rng, &["", ".p0"])),
        };
        let joints = match rng.u32(..5) {
            0 => format!(
                "[[rope]]\nfrom = \"{}\"\nto = \"{}\"\ndamping = {}\n",
                end(rng, 0),
                end(rng, 1),
                pick(rng, &[0, 0, 5])
            ),
            1 if bodies[0].kind != Jelly => {
                // A flap shares the first body's velocity, and is hinged by its end to that body's centre.
                let Body { position, velocity, .. } = bodies[0];
                let arm = velocity.perp().normalize() * 0.6;
                let keys = format!("body = \"free\"\n{}", graph(&[-arm, arm], &[(0, 1, 0.0)], ""));
                bodies.push(Body {
                    kind: Rod,
                    position: position + arm,
                    velocity,
                    restitution: 1.0,
                    keys,
                });
                format!("[[hinge]]\nfrom = \"b0\"\nto = \"b{}.p0\"\n", bodies.len() - 1)
            }
            _ => String::new(),
        };
        let head =
            format!("turns = {}\nfriction = {}\n", rng.u32(..3) > 0, pick(rng, &[0.0, 0.0, 0.5]));
        Self { bodies, is_round: rng.bool(), g: pick(rng, &[0.0, 0.0, 0.0, 1.0]), head, joints }
    }

    /// Two bodies in empty space.
    pub fn pair(bodies: [Body; 2], turns: bool) -> Self {
        let head = format!("turns = {turns}\n");
        Self { bodies: bodies.into(), is_round: false, g: 0.0, head, joints: String::new() }
    }

    /// The level without its room, with the objects in this order.
    pub fn without_room(&self, order: impl Iterator<Item = usize>) -> String {
        let gravity = if self.g > 0.0 {
            format!("[gravity]\nkind = \"uniform\"\ng = {}\n", self.g)
        } else {
            String::new()
        };
        let objects: String = order.map(|index| self.bodies[index].text(index)).collect();
        format!("format = 2\nc = {C}\n{}{gravity}{objects}{}", self.head, self.joints)
    }

    /// The level, with the objects in this order.
    pub fn text(&self, order: impl Iterator<Item = usize>) -> String {
        let room = if self.is_round {
            let ends = [DVec2::NEG_X * ROOM, DVec2::X * ROOM];
            format!(
                "[[object]]\nid = \"room\"\nsolid = true\n{}",
                graph(&ends, &[(0, 1, ROOM), (1, 0, ROOM)], "")
            )
        } else {
            let corners = [[-ROOM, -ROOM], [ROOM, -ROOM], [ROOM, ROOM], [-ROOM, ROOM]];
            format!("[[wall]]\npath = {corners:?}\nclosed = true\n")
        };
        self.without_room(order) + &room
    }

    pub fn are_hinged(&self, a: usize, b: usize) -> bool {
        self.joints.starts_with("[[hinge]]") && a.min(b) == 0 && a.max(b) == self.bodies.len() - 1
    }

    pub fn is_in_room(&self, place: DVec2) -> bool {
        ROOM > if self.is_round { place.length() } else { place.abs().max_element() }
    }
}

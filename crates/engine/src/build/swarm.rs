//! Checks a swarm, and adds its discs.

use super::Layers;
use super::gravity::check_place;
use super::names::check_name;
use crate::body::{Body, BodyId, Role};
use crate::common::{BuildError, KeyPath};
use crate::describe::Swarm;
use crate::spacetime::Frame;
use crate::{DVec2, Event};

const MAX_DISCS: f64 = 2e6;

/// Returns the first disc. Changes nothing if it is refused.
pub fn add_swarm(layers: &mut Layers, swarm: &Swarm, at: &KeyPath) -> Result<BodyId, BuildError> {
    at.key("columns").positive(swarm.columns.into())?;
    at.key("rows").positive(swarm.rows.into())?;
    let total =
        f64::from(swarm.columns) * f64::from(swarm.rows) + layers.physics.bodies.len() as f64;
    at.key("rows").require(total <= MAX_DISCS, "a world holds at most 2,000,000 discs")?;
    let count = swarm.columns * swarm.rows;
    check_name(layers, Some(&swarm.id), Some(count), at)?;
    let origin = at.key("origin").vector(swarm.origin)?;
    let radius = at.key("radius").positive(swarm.radius)?;
    let pitch = at.key("pitch").positive(swarm.pitch.unwrap_or(4.0 * radius))?;
    let mass = at.key("mass").positive(swarm.mass)?;
    let restitution = at.key("restitution").fraction(swarm.restitution)?;
    let friction =
        at.key("friction").not_negative(swarm.friction.unwrap_or(layers.defaults.friction))?;
    let hoop = if swarm.turns.unwrap_or(layers.defaults.turns) { 0.5 * mass } else { 0.0 };
    let speed = at.key("speed").not_negative(swarm.speed)?;
    let eastward = at.key("speed").velocity(DVec2::X * speed, layers.physics.bodies.c())?;

    let bodies = &mut layers.physics.bodies;
    let place = |number: u32| {
        origin
            + DVec2::new((number % swarm.columns).into(), (number / swarm.columns).into()) * pitch
    };
    if let Some(place) =
        (0..count).map(place).find(|&place| bodies.spacetime().is_beyond_reach(place))
    {
        check_place(bodies.spacetime(), place, &at.key("origin"))?;
    }
    let first = bodies.find_slots(count as usize);
    std::sync::Arc::make_mut(&mut layers.roster).add(&swarm.id, first, Some(count));
    bodies.reserve((first + count).saturating_sub(bodies.next_id()) as usize);
    for number in 0..count {
        let (sin, cos) = libm::sincos(std::f64::consts::TAU * random_fraction(swarm.seed, number));
        let frame = Frame::new(
            Event::new(bodies.now(), place(number)),
            eastward.turned(DVec2::new(cos, sin)),
        );
        let body =
            Body::new(first + number, Role::Free, bodies.spacetime().worldline(frame, false), mass);
        bodies.insert(
            first + number,
            Body {
                radius,
                restitution,
                friction,
                hoop,
                portable: true,
                groups: swarm.groups,
                ..body
            },
        );
    }
    Ok(first)
}

/// SplitMix64. It is spelled out because saved replays depend on these exact numbers.
fn random_fraction(seed: u64, number: u32) -> f64 {
    let mut bits = seed.wrapping_add((u64::from(number) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    ((bits ^ (bits >> 31)) >> 11) as f64 / (1u64 << 53) as f64
}

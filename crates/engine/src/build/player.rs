//! Checks the player's or the twin's settings, and adds that pilot.

use super::Layers;
use super::object::add_object;
use crate::DVec2;
use crate::body::{Jump, Motor, Turning};
use crate::common::{BuildError, KeyPath, ObjectId, Who};
use crate::describe::{Object, Player};
use crate::pilot::{Handling, Pilot, Transition};

/// Without a `max_speed`, `gamma v / c` stops here, where a position still resolves the player.
const HIGHEST_PROPER_SPEED: f64 = 1e9;

pub fn add_pilot(layers: &mut Layers, who: Who, player: &Player) -> Result<(), BuildError> {
    let (c, at) = (layers.physics.bodies.c(), &KeyPath::root(who.name()));
    let player = &player.clone().with_defaults_for(c);
    let body = add_object(
        layers,
        &Object {
            id: who.name().into(),
            turns: player.object.turns.or(Some(false)),
            ..player.object.clone()
        },
        at,
    )?;
    let limit = match player.max_speed {
        Some(limit) => {
            let at = at.key("max_speed");
            let velocity = at.velocity(DVec2::X * at.speed(limit, c)?, c)?;
            let starts_below = player.object.velocity.length() <= limit * (1.0 + 1e-12);
            at.require(starts_below, "the player's `velocity` is above this")?;
            velocity.proper().x
        }
        None => HIGHEST_PROPER_SPEED,
    };
    if let Transition::Accelerate(acceleration) = player.transition {
        at.key("transition").positive(acceleration)?;
    }
    let (Jump::Quadratic { a, scale } | Jump::Dynamic { a, scale }) = player.jump;
    at.key("jump").key("a").positive(a)?;
    at.key("jump").key("scale").positive(scale)?;

    let (grapple, at_grapple) = (player.grapple, at.key("grapple"));

    super::rope::check_rates(grapple.stiffness, grapple.damping, &at_grapple)?;
    at_grapple.key("reel_speed").not_negative(grapple.reel_speed)?;
    let shortest = at_grapple.key("min_length").positive(grapple.min_length)?;
    let longest = grapple.max_length;
    at_grapple.key("max_length").within(longest, longest >= shortest, "at least `min_length`")?;
    grapple.breaks_at.map(|strain| at_grapple.key("breaks_at").positive(strain)).transpose()?;

    let handling = Handling {
        thrust: at.key("thrust").not_negative(player.thrust.unwrap_or_default())?,
        speed: at.key("speed").speed(player.speed.unwrap_or_default(), c)?,
        limit,
        transition: player.transition,
        jump: player.jump,
        grapple,
        switched_off: player.switched_off.clone(),
    };
    layers.physics.bodies.overwrite(body, |body| {
        (body.portable, body.extras_mut().motor) =
            (false, Some(Motor::new(limit, Turning::Stepwise)));
    });
    layers.pilots.add(Pilot::new(Some(who), body, handling));
    layers.devices.add_main_pilot(ObjectId(body));
    Ok(())
}

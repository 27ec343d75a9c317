//! Checks the player's or the twin's settings, and adds that pilot.

use super::Layers;
use super::object::add_object;
use crate::DVec2;
use crate::body::{BodyId, Jump, Motor, Turning};
use crate::common::{BuildError, KeyPath, Who};
use crate::describe::{Object, Player};
use crate::pilot::{Handling, Pilot, Transition};

/// Without a `max_speed`, `gamma v / c` stops here, where a position still resolves the player.
const HIGHEST_PROPER_SPEED: f64 = 1e9;

/// A pilot with no `who` has no name and no goals. Changes nothing if it is refused.
pub fn add_pilot(
    layers: &mut Layers,
    who: Option<Who>,
    player: &Player,
    at: &KeyPath,
) -> Result<BodyId, BuildError> {
    let player = &player.clone().with_defaults_for(layers.physics.bodies.c());
    let handling = check_handling(player, layers.physics.bodies.c(), at)?;
    let id = who.map(|who| who.name().into());
    let body = add_object(
        layers,
        &Object { id, turns: player.object.turns.or(Some(false)), ..player.object.clone() },
        at,
    )?;
    layers.physics.bodies.overwrite(body, |body| {
        (body.portable, body.extras_mut().motor) =
            (false, Some(Motor::new(handling.limit, Turning::Stepwise)));
    });
    layers.pilots.add(Pilot::new(who, body, handling));
    who.inspect(|&who| layers.devices.set_main_pilot(who, layers.physics.bodies.handle(body)));
    Ok(body)
}

fn check_handling(player: &Player, c: f64, at: &KeyPath) -> Result<Handling, BuildError> {
    at.key("velocity").velocity(player.object.velocity, c)?;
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

    Ok(Handling {
        thrust: at.key("thrust").not_negative(player.thrust.unwrap_or_default())?,
        speed: at.key("speed").speed(player.speed.unwrap_or_default(), c)?,
        limit,
        transition: player.transition,
        jump: player.jump,
        grapple,
        switched_off: player.switched_off.clone(),
    })
}

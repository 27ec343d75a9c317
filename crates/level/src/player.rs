//! Reads `[player]` and `[twin]`.

use crate::fields::objects::{BODY, GRAPPLE, JUMP, MOTION, PLAYER, PLAYER_ID, TWIN_ID};
use crate::format::Format;
use crate::groups::Names;
use crate::object::object;
use crate::phrase;
use crate::value::{Result, Table, Value, apply_keys};
use propertime::{Ability, Grapple, Jump, Object, Player, Transition, Who};

const ABILITIES: &[(&str, Ability)] = &[
    ("thrust", Ability::Thrust),
    ("brake", Ability::Brake),
    ("route", Ability::Route),
    ("cruise", Ability::Cruise),
    ("jump", Ability::Jump),
    ("grapple", Ability::Grapple),
    ("carry", Ability::Carry),
];

pub fn who(value: Value) -> Result<Who> {
    value.keyword(&Who::ALL.map(|who| (who.name(), who)))
}

/// Checks the keys of a pilot's table.
pub fn table(who: Who, value: Value) -> Result<Table> {
    value.fields(match who {
        Who::Player => &[BODY, MOTION, PLAYER, PLAYER_ID],
        Who::Twin => &[BODY, MOTION, PLAYER, TWIN_ID],
    })
}

pub fn player(who: Who, table: Table, format: Format, names: &Names) -> Result<Player> {
    for (key, only) in [("id", who.name()), ("body", "free")] {
        let agrees =
            table.optional(key, Value::text)?.is_none_or(|text| text.eq_ignore_ascii_case(only));
        table.allow_only_if(
            key,
            agrees,
            phrase!("this is always {only}", only = format!("{only:?}")),
        )?;
    }
    table.allow_only_if(
        "motion",
        false,
        phrase!("a player or twin has no motion laid down in advance; give it inputs in a replay"),
    )?;
    let body = names.apply(object(Object::disc("player", 0.5), table, format)?, table)?;
    let player = apply_keys!(Player::new().object(|_| body), table, {
        thrust: Value::number,
        speed: Value::number,
        max_speed: Value::number,
        transition: transition,
        jump: jump,
        grapple: grapple,
    });
    let allowed =
        table.optional("abilities", |list| list.map_list(|ability| ability.keyword(ABILITIES)))?;
    let switched_off = ABILITIES
        .iter()
        .filter(|ability| allowed.as_ref().is_some_and(|allowed| !allowed.contains(&ability.1)));
    Ok(switched_off.fold(player, |player, ability| player.without(ability.1)))
}

fn transition(value: Value) -> Result<Transition> {
    if !value.is_formula()
        && value.text().is_ok_and(|text| crate::units::split_quantity(text).is_none())
    {
        value.keyword(&[("instant", Transition::Instant)])
    } else {
        value.number().map(Transition::Accelerate)
    }
}

fn jump(value: Value) -> Result<Jump> {
    let table = value.fields(&[JUMP])?;
    let a = table.optional("a", Value::number)?.unwrap_or(1.0);
    let scale = table.optional("scale", Value::number)?.unwrap_or(4.0);
    let kinds =
        [("quadratic", Jump::Quadratic { a, scale }), ("dynamic", Jump::Dynamic { a, scale })];
    Ok(table.optional("kind", |kind| kind.keyword(&kinds))?.unwrap_or(kinds[0].1))
}

fn grapple(value: Value) -> Result<Grapple> {
    let table = value.fields(&[GRAPPLE])?;
    Ok(apply_keys!(Grapple::default(), table, {
        stiffness: Value::number,
        damping: Value::number,
        min_length: Value::number,
        max_length: Value::number,
        reel_speed: Value::number,
        breaks_at: Value::number,
    }))
}

//! The spacetime, and what it rules out.

use crate::common::{BuildError, Cause, KeyPath};
use crate::shape::nearest_share;
use crate::spacetime::Spacetime;
use crate::{DVec2, Gravity};

pub fn check_spacetime(c: f64, gravity: Gravity, tolerance: f64) -> Result<Spacetime, BuildError> {
    let at = KeyPath::root("gravity");
    let strength = match gravity {
        Gravity::Uniform { g } => at.key("g").not_negative(g)?,
        Gravity::Star { gm } => at.key("gm").not_negative(gm)?,
        Gravity::Cone { deficit } => at.key("deficit").within(
            deficit,
            (0.0..std::f64::consts::TAU).contains(&deficit),
            "from 0 to less than a full turn (2π)",
        )?,
        _ => 0.0,
    };
    at.key("tolerance").within(
        tolerance,
        tolerance > 0.0 && tolerance <= 1e-3,
        "above 0 and at most 1e-3",
    )?;
    Ok(Spacetime::new(c, if strength > 1e-100 { gravity } else { Gravity::None }, tolerance))
}

/// Refuses a position at which nothing can start, or be held still.
pub fn check_place(
    spacetime: &Spacetime,
    position: DVec2,
    at: &KeyPath,
) -> Result<DVec2, BuildError> {
    let c = spacetime.c();
    let cause = match spacetime.gravity() {
        _ if !spacetime.is_beyond_reach(at.vector(position)?) => return Ok(position),
        Gravity::Uniform { g } => Cause::BehindHorizon { coordinate: "y", horizon: -c * c / g },
        Gravity::Star { gm } => {
            Cause::BehindHorizon { coordinate: "r", horizon: 2.0 * gm / (c * c) }
        }
        _ => Cause::Inconsistent("this is on the cone's tip, where there are no directions"),
    };
    Err(at.error(cause))
}

/// Refuses a straight edge that reaches behind a horizon. It may pass over the cone's tip.
pub fn check_edge(
    spacetime: &Spacetime,
    (from, to): (DVec2, DVec2),
    at: &KeyPath,
) -> Result<(), BuildError> {
    let innermost = from.lerp(to, nearest_share(DVec2::ZERO, from, to));
    let has_horizon = !matches!(spacetime.gravity(), Gravity::Cone { .. });
    [from, to, innermost]
        .into_iter()
        .filter(|_| has_horizon)
        .try_for_each(|place| check_place(spacetime, place, at).map(drop))
}

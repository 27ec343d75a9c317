//! The spacetime, and what it rules out.

use crate::body::{Body, Role};
use crate::error::At;
use crate::shape::nearest_share;
use crate::spacetime::{FourVelocity, Frame, Spacetime};
use crate::{BuildError, Cause, DVec2, Event, Gravity, Pulse, World};

/// A pulse is a body with this `gamma v / c`, which no `f64` can tell from light.
const LIGHT: f64 = 1e20;

pub fn spacetime(c: f64, gravity: Gravity, tolerance: f64) -> Result<Spacetime, BuildError> {
    let at = At::root("gravity");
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

impl World {
    /// Refuses a position at which nothing can start, or be held still.
    pub(super) fn check_place(&self, position: DVec2, at: &At) -> Result<DVec2, BuildError> {
        let c = self.c();
        let cause = match self.spacetime.gravity() {
            _ if !self.spacetime.is_beyond_reach(at.vector(position)?) => return Ok(position),
            Gravity::Uniform { g } => Cause::BehindHorizon { coordinate: "y", horizon: -c * c / g },
            Gravity::Star { gm } => {
                Cause::BehindHorizon { coordinate: "r", horizon: 2.0 * gm / (c * c) }
            }
            _ => Cause::Inconsistent("this is on the cone's tip, where there are no directions"),
        };
        Err(at.error(cause))
    }

    /// Refuses a straight edge that reaches behind a horizon. It may pass over the cone's tip.
    pub(super) fn check_edge(&self, (from, to): (DVec2, DVec2), at: &At) -> Result<(), BuildError> {
        let innermost = from.lerp(to, nearest_share(DVec2::ZERO, from, to));
        let has_horizon = !matches!(self.spacetime.gravity(), Gravity::Cone { .. });
        [from, to, innermost]
            .into_iter()
            .filter(|_| has_horizon)
            .try_for_each(|place| self.check_place(place, at).map(drop))
    }

    pub(super) fn check_scenery(&self) -> Result<(), BuildError> {
        for (index, wall) in self.walls().iter().enumerate() {
            wall.edges().try_for_each(|edge| {
                self.check_edge(edge, &At::root("wall").index(index).key("path"))
            })?;
        }
        for (index, goal) in self.goals().iter().enumerate() {
            self.check_edge(
                (goal.position, goal.position),
                &At::root("goal").index(index).key("position"),
            )?;
        }
        Ok(())
    }

    pub(super) fn add_pulse(&mut self, pulse: &Pulse, at: &At) -> Result<(), BuildError> {
        self.check_name(&pulse.id, None, at)?;
        let origin = Event::new(0.0, self.check_place(pulse.position, &at.key("position"))?);
        let direction = at.key("direction").vector(pulse.direction)?.normalize_or_zero();
        at.key("direction").require(direction != DVec2::ZERO, "[0, 0] gives no direction")?;
        let (id, frame) =
            (self.next_id(), Frame::new(origin, FourVelocity::from_proper(direction * LIGHT)));
        let mut body = Body::new(id, Role::Light, self.spacetime.worldline(frame, false), 0.0);
        body.rare_mut().spawned = true;
        self.bodies.push(body);
        std::sync::Arc::make_mut(&mut self.roster).add(&pulse.id, id, None);
        Ok(())
    }
}

//! The description of the player or its twin.

use super::object::{BodyKind, Object};
use crate::body::Jump;
use crate::common::setters;
use crate::pilot::{Ability, Grapple, Transition};
use serde::{Deserialize, Serialize};

/// The player or its twin: a free disc that [`Input`](crate::Input)s steer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub(crate) object: Object,
    pub(crate) thrust: Option<f64>,
    pub(crate) speed: Option<f64>,
    pub(crate) max_speed: Option<f64>,
    pub(crate) transition: Transition,
    pub(crate) jump: Jump,
    pub(crate) grapple: Grapple,
    pub(crate) switched_off: Vec<Ability>,
}

impl Default for Player {
    fn default() -> Self {
        Self::new()
    }
}

impl Player {
    /// A disc of radius 0.5 m, at rest at the origin, with every ability.
    pub fn new() -> Self {
        Self {
            object: Object::disc("player", 0.5),
            thrust: None,
            speed: None,
            max_speed: None,
            transition: Transition::Instant,
            jump: Jump::Quadratic { a: 1.0, scale: 4.0 },
            grapple: Grapple::default(),
            switched_off: Vec::new(),
        }
    }

    /// Changes what the player has in common with any object: position, velocity, radius and so on.
    #[must_use]
    pub fn object(mut self, change: impl FnOnce(Object) -> Object) -> Self {
        self.object = Object { body: BodyKind::Free, ..change(self.object) };
        self
    }

    setters! {
        /// The proper acceleration of [`Input::Thrust`](crate::Input::Thrust). By default 5 m/s²,
        /// or half of c each second if that is less.
        thrust: f64 => Some;
        /// The speed of a route or a cruise that gives none. By default 0.6c, or 60 m/s if that is
        /// less.
        speed: f64 => Some;
        /// The highest speed that the player's own inputs can reach, in the level's frame.
        max_speed: f64 => Some;
        /// How a route, a cruise and the brake change velocity.
        transition: Transition;
        /// The curve of a jump; by default 1 m high and 1 s long.
        jump: Jump;
        /// The hook and rope.
        grapple: Grapple;
    }

    pub(crate) fn with_defaults_for(mut self, c: f64) -> Self {
        self.thrust.get_or_insert((0.5 * c).min(5.0));
        self.speed.get_or_insert((0.6 * c).min(60.0));
        self.object.fix_velocity(c);
        self
    }

    /// Switches `ability` off, so that its inputs do nothing.
    #[must_use]
    pub fn without(mut self, ability: Ability) -> Self {
        self.switched_off.push(ability);
        self
    }
}

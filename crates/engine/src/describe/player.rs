use crate::{BodyKind, Object};

/// How a route, a cruise and the brake change the player's velocity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Transition {
    /// At once.
    #[default]
    Instant,
    /// With this constant proper acceleration.
    Accelerate(f64),
}

/// Something that the player can do, and that a level can switch off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named after its input")]
pub enum Ability {
    Thrust,
    Brake,
    Route,
    Cruise,
    Jump,
    Grapple,
    Carry,
}

/// The height of a jump, as a function of the player's own time `s` since take-off.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the formulas name the fields")]
pub enum Jump {
    /// `scale s (a - s)`, landing at `s = a`.
    Quadratic { a: f64, scale: f64 },
    /// `scale (a s^2/2 - s^3/3)`, highest at `s = a` and landing at `s = 3a/2`.
    Dynamic { a: f64, scale: f64 },
}

impl Jump {
    /// The player's own time in the air.
    pub fn duration(self) -> f64 {
        match self {
            Self::Quadratic { a, .. } => a,
            Self::Dynamic { a, .. } => 1.5 * a,
        }
    }

    /// The height `s` seconds after take-off; 0 before it and after landing.
    pub fn height(self, s: f64) -> f64 {
        match self {
            _ if s <= 0.0 || s >= self.duration() => 0.0,
            Self::Quadratic { a, scale } => scale * s * (a - s),
            Self::Dynamic { a, scale } => scale * s * s * (a / 2.0 - s / 3.0),
        }
    }
}

/// The player's hook and rope.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grapple {
    pub(crate) stiffness: f64,
    pub(crate) damping: f64,
    pub(crate) min_length: f64,
    pub(crate) max_length: f64,
    pub(crate) reel_speed: f64,
    pub(crate) breaks_at: Option<f64>,
}

impl Default for Grapple {
    fn default() -> Self {
        Self {
            stiffness: 100.0,
            damping: 5.0,
            min_length: 2.0,
            max_length: 20.0,
            reel_speed: 10.0,
            breaks_at: None,
        }
    }
}

impl Grapple {
    setters! {
        /// In N/m; 100 by default.
        stiffness: f64;
        /// In N s/m; 5 by default.
        damping: f64;
        /// The shortest that it can be reeled in to; 2 m by default.
        min_length: f64;
        /// Its range, and the longest that it can be let out to; 20 m by default.
        max_length: f64;
        /// Metres of rope per second of the player's clock; 10 by default.
        reel_speed: f64;
        /// The strain at which the rope snaps; by default it holds.
        breaks_at: f64 => Some;
    }
}

/// The player or its twin: a free disc that [`Input`](crate::Input)s steer.
#[derive(Clone, Debug, PartialEq)]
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
        self.object = Object { id: "player".into(), body: BodyKind::Free, ..change(self.object) };
        self
    }

    setters! {
        /// The proper acceleration of [`Input::Thrust`](crate::Input::Thrust). By default 5 m/s²,
        /// or half of c each second if that is less.
        thrust: f64 => Some;
        /// Of a route or a cruise that gives none. By default 0.6c, or 60 m/s if that is less.
        speed: f64 => Some;
        /// The most that the player's own doing can reach, in the level's frame.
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
        self
    }

    /// Switches `ability` off, so that its inputs do nothing.
    #[must_use]
    pub fn without(mut self, ability: Ability) -> Self {
        self.switched_off.push(ability);
        self
    }
}

/// One of a world's pilots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Who {
    /// The object `player`.
    #[default]
    Player,
    /// The object `twin`: a second [`Player`], under the same rules.
    Twin,
}

impl Who {
    /// Both, the player first.
    pub const ALL: [Self; 2] = [Self::Player, Self::Twin];

    /// The id of its object.
    pub fn name(self) -> &'static str {
        match self {
            Self::Player => "player",
            Self::Twin => "twin",
        }
    }
}

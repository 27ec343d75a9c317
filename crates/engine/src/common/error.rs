//! The engine's errors, and the checks of single values that raise them.

use crate::DVec2;
use std::fmt;

/// A description that cannot become a world: where the fault is, and what it is.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}: {cause}", DottedPath(path))]
#[non_exhaustive]
pub struct BuildError {
    /// The way to the faulty value, spelled like the keys of a level file.
    pub path: Vec<PathStep>,
    /// What is wrong with it.
    pub cause: Cause,
}

/// One step of the way to a faulty value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathStep {
    /// A named part.
    Key(String),
    /// A place in a list, from 0.
    Index(usize),
}

struct DottedPath<'a>(&'a [PathStep]);

impl fmt::Display for DottedPath<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(place, step)| match step {
            PathStep::Key(key) if place == 0 => write!(out, "{key}"),
            PathStep::Key(key) => write!(out, ".{key}"),
            PathStep::Index(index) => write!(out, "[{index}]"),
        })
    }
}

/// Why a value is refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Cause {
    #[error("{0} is not a finite number")]
    NotFinite(f64),
    #[error("must be {expected}, but is {value:?}")]
    OutOfRange { value: f64, expected: &'static str },
    #[error("{what} {speed} m/s, and must stay below the speed of light ({c} m/s)")]
    FasterThanLight { what: &'static str, speed: f64, c: f64 },
    #[error("the id {0:?} is already taken")]
    RepeatedId(String),
    #[error("there is no point named {0:?} in this object")]
    UnknownPoint(String),
    #[error("there is no object named {0:?}")]
    UnknownObject(String),
    #[error("no event before this one is named {0:?}")]
    UnknownEvent(String),
    #[error(
        "the products have {sum:?} kg of rest mass, which leaves no energy of the parent's {mass:?} kg"
    )]
    HeavierThanParent { sum: f64, mass: f64 },
    #[error("the total energy, {energy:?} J, is below the rest energy, {rest:?} J")]
    BelowRestEnergy { energy: f64, rest: f64 },
    #[error("the arc's chord ({chord} m) exceeds its diameter ({diameter} m)")]
    ChordExceedsDiameter { chord: f64, diameter: f64 },
    #[error(
        "the length {weight} m contradicts the rigid body's points, which are {distance} m apart"
    )]
    WeightContradictsPoints { weight: f64, distance: f64 },
    #[error(
        "this is at or behind the horizon ({coordinate} = {horizon} m), where nothing can start or stay still"
    )]
    BehindHorizon { coordinate: &'static str, horizon: f64 },
    #[error(
        "{value} is above the cap that keeps sound in an elastic body below c/4; the largest value allowed here is {cap}"
    )]
    AboveCap { value: f64, cap: f64 },
    /// Values that are each fine do not go together.
    #[error("{0}")]
    Inconsistent(&'static str),
}

/// A request that a running world cannot carry out. The world is left as it was, or as far as it
/// had got.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum WorldError {
    #[error("there is no object named {0:?}")]
    UnknownName(String),
    #[error("it has been removed and freed, or does not belong to this world")]
    UnknownId,
    #[error("{name:?} ended when its clock read {tau} s")]
    Ended { name: String, tau: f64 },
    #[error("{0:?} does not exist until its parent has decayed")]
    Unborn(String),
    #[error("{0:?} is not a free rigid body, so it cannot be pushed")]
    NotFree(String),
    #[error("{0:?} does not turn, so it takes no torque and no spin")]
    DoesNotTurn(String),
    #[error("{name:?} cannot be moved from outside: {why}")]
    Immovable { name: String, why: &'static str },
    #[error("{0:?} is no pilot, so it takes no inputs")]
    NotPiloted(String),
    #[error(
        "the path of {name:?} cannot be followed within its error bound beyond world time {time} s"
    )]
    Inaccurate { name: String, time: f64 },
    #[error(
        "at world time {0} s the level needs more work than the limit allows; look for many bodies in one place, or for something that bounces or switches millions of times a second"
    )]
    TooBusy(f64),
    #[error("{0:?} is light, which has no clock and no frame to observe from")]
    NoFrame(String),
    #[error("this world has no player")]
    NoPlayer,
    /// The world was built without a twin.
    #[error("this world has no twin")]
    NoTwin,
    #[error("an input that has been carried out cannot be withdrawn")]
    InputCarriedOut,
    #[error("the inputs have been closed")]
    InputsClosed,
    #[error(
        "an input at {tau} s comes too late: inputs go in order, and the earliest is now {earliest} s"
    )]
    InputTooLate { tau: f64, earliest: f64 },
    #[error("the world has not yet been advanced to {0} s")]
    NotYet(f64),
    #[error(
        "this view has {name:?} so far ahead, near world time {time} s, that working it out passes the limit of 20,000,000 events"
    )]
    TooFarAhead { name: String, time: f64 },
    #[error(
        "this view has {0:?} so long before time 0 that following its path back passes the limit of 50,000 steps"
    )]
    TooFarBack(String),
    #[error(transparent)]
    Invalid(#[from] BuildError),
}

/// The path of keys and indices to a value in a description. Its methods check a value, and put the
/// path in the error.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeyPath(Vec<PathStep>);

/// No length, time, mass or acceleration is larger than this, so that their products stay finite.
const LARGEST: f64 = 1e40;

impl KeyPath {
    pub fn root(key: &str) -> Self {
        Self::default().key(key)
    }

    pub fn key(&self, key: &str) -> Self {
        self.then(PathStep::Key(key.to_owned()))
    }

    pub fn index(&self, index: usize) -> Self {
        self.then(PathStep::Index(index))
    }

    fn then(&self, step: PathStep) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    pub fn error(&self, cause: Cause) -> BuildError {
        BuildError { path: self.0.clone(), cause }
    }

    pub fn require(&self, holds: bool, otherwise: &'static str) -> Result<(), BuildError> {
        if holds { Ok(()) } else { Err(self.error(Cause::Inconsistent(otherwise))) }
    }

    /// Refuses `value` unless `holds` is true and it is finite and at most `LARGEST` in size.
    /// `expected` describes the valid range in the error.
    pub fn within(
        &self,
        value: f64,
        holds: bool,
        expected: &'static str,
    ) -> Result<f64, BuildError> {
        let refusal = |expected| Err(self.error(Cause::OutOfRange { value, expected }));
        match value {
            _ if !value.is_finite() => Err(self.error(Cause::NotFinite(value))),
            _ if !holds => refusal(expected),
            _ if value.abs() > LARGEST => refusal("no larger than 1e40"),
            _ => Ok(value),
        }
    }

    pub fn finite(&self, value: f64) -> Result<f64, BuildError> {
        self.within(value, true, "")
    }

    pub fn positive(&self, value: f64) -> Result<f64, BuildError> {
        self.within(value, value > 0.0, "above 0")?;
        self.within(value, value >= 1.0 / LARGEST, "at least 1e-40")
    }

    pub fn not_negative(&self, value: f64) -> Result<f64, BuildError> {
        self.within(value, value >= 0.0, "0 or more")
    }

    pub fn fraction(&self, value: f64) -> Result<f64, BuildError> {
        self.within(value, (0.0..=1.0).contains(&value), "from 0 to 1")
    }

    pub fn vector(&self, value: DVec2) -> Result<DVec2, BuildError> {
        self.finite(value.x).and(self.finite(value.y)).map(|_| value)
    }

    /// `value` as a unit vector.
    pub fn direction(&self, value: DVec2) -> Result<DVec2, BuildError> {
        self.vector(value)?
            .try_normalize()
            .ok_or_else(|| self.error(Cause::Inconsistent("[0, 0] gives no direction")))
    }

    pub fn below_light(&self, what: &'static str, speed: f64, c: f64) -> Result<f64, BuildError> {
        if self.finite(speed)? < c {
            Ok(speed)
        } else {
            Err(self.error(Cause::FasterThanLight { what, speed, c }))
        }
    }

    pub fn speed(&self, speed: f64, c: f64) -> Result<f64, BuildError> {
        self.below_light("the speed is", self.positive(speed)?, c)
    }

    pub fn velocity(
        &self,
        velocity: DVec2,
        c: f64,
    ) -> Result<crate::spacetime::FourVelocity, BuildError> {
        let speed = self.vector(velocity)?.length();
        crate::spacetime::FourVelocity::from_beta(velocity / c)
            .filter(|_| speed < c)
            .ok_or_else(|| self.error(Cause::FasterThanLight { what: "the speed is", speed, c }))
    }
}

//! What the names in a step and in its formulas stand for.

use super::Observable;
use crate::formula::{Formula, Name};
use crate::lesson::Axis;
use crate::parameter::Parameters;
use crate::units::{Dimension, Quantity};
use crate::value::nearest;
use crate::{Looks, Phrase, phrase};
use propertime::{ObjectId, World};

/// Of a level's objects, only this many are searched for a name that is like a wrong one.
const MOST_SUGGESTED: usize = 1000;

#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    Time,
    EventTime(usize),
    EventPlace(usize, Axis),
    /// Of an object, or with `None` of all together; perhaps at the time of an event.
    Property(Option<ObjectId>, Observable, Option<usize>),
}

fn with_suggestion(cause: Phrase, name: &str, known: &[&str]) -> Phrase {
    match nearest(name, known) {
        Some(nearest) => {
            let hint =
                phrase!("did you mean `{nearest}`?", nearest = nearest.escape_debug().to_string());
            phrase!("{cause}; {hint}", cause = cause, hint = hint)
        }
        None => cause,
    }
}

/// The object with this id. The error suggests one that is like it.
pub fn find_object(world: &World, name: &str) -> Result<ObjectId, Phrase> {
    world.id(name).map_err(|error| {
        let known: Vec<_> = world.objects().take(MOST_SUGGESTED).map(|id| world.name(id)).collect();
        with_suggestion((&error).into(), name, &known.iter().map(AsRef::as_ref).collect::<Vec<_>>())
    })
}

/// The object with this id, unless it is light.
pub fn find_observer(world: &World, looks: &Looks, name: &str) -> Result<ObjectId, Phrase> {
    let id = find_object(world, name)?;
    if looks.object(world, id).is_light {
        Err((&propertime::WorldError::NoFrame(name.into())).into())
    } else {
        Ok(id)
    }
}

/// The object with this id, if it has an inertial frame that reaches across the world.
pub fn find_frame(world: &World, looks: &Looks, name: &str) -> Result<ObjectId, Phrase> {
    let id = find_observer(world, looks, name)?;
    if world.spacetime().is_flat() { Ok(id) } else { Err(no_frames_under_gravity()) }
}

pub fn no_frames_under_gravity() -> Phrase {
    phrase!(
        "under gravity no inertial frame reaches across the world, so only the world's coordinates can be used"
    )
}

/// The index of the named event with this id.
pub fn find_event(looks: &Looks, name: &str) -> Result<usize, Phrase> {
    looks.events().iter().position(|event| event.id == name).ok_or_else(|| {
        let known: Vec<_> = looks.events().iter().map(|event| event.id.as_str()).collect();
        with_suggestion(
            phrase!("there is no event named {name}", name = format!("{name:?}")),
            name,
            &known,
        )
    })
}

/// Checks a formula against a level's world. Returns a quantity of the kind that it gives.
pub fn kind_of(
    formula: &Formula,
    world: &World,
    looks: &Looks,
    parameters: &Parameters,
) -> Result<Quantity, Phrase> {
    formula.evaluate(&|name| Ok(Meaning::of(name, world, looks, Some(parameters))?.kind()))
}

impl Meaning {
    /// With `parameters`, an error lists them.
    pub fn of(
        Name { id, property, at }: &Name,
        world: &World,
        looks: &Looks,
        parameters: Option<&Parameters>,
    ) -> Result<Self, Phrase> {
        let (event, at) =
            (find_event(looks, id), at.as_ref().map(|at| find_event(looks, at)).transpose()?);
        let is_object = world.id(id).is_ok();
        let Some(property) = property.as_deref() else {
            return match (id.as_str(), at) {
                ("time", None) => Ok(Self::Time),
                ("time", Some(event)) => Ok(Self::EventTime(event)),
                _ if is_object || event.is_ok() => Err(phrase!(
                    "say what is wanted of it, as in `{example}`",
                    example = format!("{}.x", id.escape_debug())
                )),
                _ => Err(phrase!(
                    "{cause}; {hint}",
                    cause = parameters.unwrap_or(Parameters::NONE).unknown(id),
                    hint = phrase!("an id with a hyphen or a space goes in braces")
                )),
            };
        };
        match (event, property) {
            (Ok(event), "time" | "t") if at.is_none() => return Ok(Self::EventTime(event)),
            // An event may share its id with an object, which then keeps its own properties.
            _ if is_object => {}
            (Ok(event), "x") if at.is_none() => return Ok(Self::EventPlace(event, Axis::X)),
            (Ok(event), "y") if at.is_none() => return Ok(Self::EventPlace(event, Axis::Y)),
            (Ok(_), _) => {
                return Err(phrase!(
                    "an event has a `time`, an `x` and a `y`; for more, write `OBJECT.PROPERTY at EVENT`"
                ));
            }
            (Err(cause), "time" | "t") => return Err(cause),
            (Err(_), _) => {}
        }
        let (owner, observable) = (
            (is_object || id != "total").then(|| find_object(world, id)).transpose()?,
            Observable::named(property)?,
        );
        if owner.is_none() && !observable.has_total() {
            return Err(phrase!(
                "`total` has `energy`, `kinetic`, `momentum`, `px`, `py` and `mass`"
            ));
        }
        Ok(Self::Property(owner, observable, at))
    }

    /// A quantity of its kind, with no value.
    pub fn kind(self) -> Quantity {
        match self {
            Self::Time | Self::EventTime(_) => Quantity::new(f64::NAN, Dimension::Time),
            Self::EventPlace(..) => Quantity::new(f64::NAN, Dimension::Length),
            Self::Property(_, observable, _) => observable.kind(),
        }
    }
}

//! Checks the named events, and has the past of their objects kept.

use super::Layers;
use super::names::{Place, named_place};
use crate::Event;
use crate::body::{BodyId, Role};
use crate::common::{BuildError, Cause, KeyPath};
use crate::describe::Occasion;
use std::collections::BTreeMap;

/// An [`Occasion`] whose names have been looked up.
#[derive(Clone, Copy, Debug)]
pub enum Cue {
    At(Event),
    Clock(BodyId, f64),
    Meeting([Place; 2], f64),
    /// With the index of the event that is seen, which is an earlier one.
    Sight(Place, usize),
}

pub fn check_events(
    layers: &mut Layers,
    events: &[(String, Occasion)],
) -> Result<Vec<(String, Cue)>, BuildError> {
    let (mut indices, mut cues) = (BTreeMap::new(), Vec::new());
    for (index, (name, occasion)) in events.iter().enumerate() {
        let at = KeyPath::root("event").index(index);
        let cue = match occasion {
            Occasion::At(event) => {
                let position = at.key("position").vector(event.position)?;
                Cue::At(Event::new(at.key("time").finite(event.time)?, position))
            }
            Occasion::Clock { object, tau } => {
                let Place { body, point } = recorded_place(layers, object, &at.key("object"))?;
                let has_clock = point.is_none() && layers.physics.bodies[body].role != Role::Light;
                at.key("object")
                    .require(has_clock, "light has no clock, and nor has a point of an object")?;
                Cue::Clock(body, at.key("tau").finite(*tau)?)
            }
            Occasion::Meeting { places: [first, second], after } => {
                at.key("meet").require(first != second, "a meeting needs two different places")?;
                let first = recorded_place(layers, first, &at.key("meet").index(0))?;
                let second = recorded_place(layers, second, &at.key("meet").index(1))?;
                Cue::Meeting([first, second], at.key("after").not_negative(*after)?)
            }
            Occasion::Sight { object, sees } => {
                let unknown = || at.key("sees").error(Cause::UnknownEvent(sees.clone()));
                let seen = *indices.get(sees).ok_or_else(unknown)?;
                Cue::Sight(recorded_place(layers, object, &at.key("object"))?, seen)
            }
        };
        at.key("id").require(!name.is_empty(), "an id cannot be empty")?;
        if indices.insert(name, index).is_some() {
            return Err(at.key("id").error(Cause::RepeatedId(name.clone())));
        }
        cues.push((name.clone(), cue));
    }
    Ok(cues)
}

fn recorded_place(layers: &mut Layers, name: &str, at: &KeyPath) -> Result<Place, BuildError> {
    let place = named_place(layers, name, at)?;
    let physics = &mut layers.physics;
    let particles =
        physics.links.elastic(&physics.bodies[place.body]).map(|elastic| elastic.particles.clone());
    for id in particles.into_iter().flatten().chain([place.body]) {
        physics.bodies.overwrite(id, |body| body.extras_mut().is_recorded = true);
    }
    Ok(place)
}

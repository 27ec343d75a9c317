//! Changes a level by rewriting values in its text, so that a link, an export and the editor all get the change.

use crate::fields::LEVEL;
use crate::formula::body_of;
use crate::parameter::Parameters;
use crate::source::Source;
use crate::units::{Dimension, Quantity, join_unit, split_quantity, without_noise};
use crate::value::{Result, Value};
use crate::{FileError, Level, phrase};
use propertime::DVec2;
use std::ops::Range;

type Edit = (Range<usize>, String);

/// Where to put a named event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placement {
    /// At this time and position in the world's frame. For an event with `time`.
    At(propertime::Event),
    /// At this reading of its object's clock. For an event with `tau`.
    Clock(f64),
}

fn rewrite(
    name: &str,
    text: &str,
    edits: impl FnOnce(Value, &Parameters) -> Result<Vec<Edit>>,
) -> Result<String> {
    let source = Source::new(name, text);
    let document = source.document(Level::FORMAT)?;
    let root = Value::root(&source, &document);
    let mut edits = edits(root, &Parameters::read(root.fields(&[LEVEL])?)?)?;
    // From the end, so that no edit moves another. Of two edits of one value, the later counts.
    edits.sort_by_key(|edit| edit.0.start);
    edits.reverse();
    edits.dedup_by_key(|edit| edit.0.clone());
    let mut text = source.text().to_owned();
    edits.into_iter().for_each(|(place, new)| text.replace_range(place, &new));
    Ok(text)
}

fn entry<'d>(root: Value<'d>, list: &str, id: &str) -> Option<Value<'d>> {
    let mut entries = root.child(list)?.list().ok()?.into_iter();
    entries.find(|entry| entry.child("id").is_some_and(|own| own.text() == Ok(id)))
}

/// A number or a quantity as TOML.
fn literal(written: &str) -> String {
    match written.parse::<f64>() {
        Ok(_) => written.into(),
        Err(_) => toml::Value::from(written).to_string(),
    }
}

/// A level's text with the parameters of these names given these values. `name` is the file name that errors show.
pub fn with_settings(name: &str, text: &str, settings: &[(String, String)]) -> Result<String> {
    let text = rewrite(name, text, |root, parameters| {
        let edit = |(id, setting): &(String, String)| {
            let place = entry(root, "parameter", id).and_then(|entry| entry.child("value"));
            let (parameter, place) =
                parameters.get(id).zip(place).ok_or_else(|| parameters.unknown(id))?;
            let number = parameter.number_of(setting, parameters.c());
            let number = number
                .map_err(|cause| phrase!("`{key}`: {cause}", key = id.as_str(), cause = cause))?;
            Ok((place.span(), literal(&parameter.written(number))))
        };
        settings
            .iter()
            .map(|setting| {
                edit(setting).map_err(|cause: crate::Phrase| FileError::new(name, cause))
            })
            .collect()
    })?;
    // A value that is out of range is the setting's fault, and not that of a line.
    Parameters::of_text(name, &text).map_err(|error| FileError::new(name, error.cause))?;
    Ok(text)
}

/// The edit that gives `old` a new value in SI, in the unit that it is written in. A lone parameter is set instead, within its
/// range, and any other formula stays.
fn moved(root: Value, old: Value, new: Quantity, parameters: &Parameters) -> Option<Edit> {
    let (text, c) = (old.text().unwrap_or("0"), parameters.c());
    if let Some(formula) = body_of(text) {
        let parameter = parameters.get(formula)?;
        let new = if parameter.value.is_plain() { Quantity::plain(new.value) } else { new };
        let ([least, most], number) = (parameter.range?, parameter.number_like(new, c).ok()?);
        let place = entry(root, "parameter", formula)?.child("value")?;
        return Some((place.span(), literal(&parameter.written(number.clamp(least, most)))));
    }
    let unit = split_quantity(text)?.1;
    let number = without_noise(new.value / Quantity::unit(unit, c).ok()?.value);
    Some((old.span(), literal(&join_unit(&format!("{number:?}"), unit))))
}

impl Level {
    /// The same level with the parameters of these names given these values, such as `"0.6c"`. A bare number is in the unit in
    /// which the level writes that parameter. `name` is the file name that errors show.
    pub fn with_settings(&self, name: &str, settings: &[(String, String)]) -> Result<Self> {
        Self::parse(name, &with_settings(name, self.source(), settings)?)
    }

    /// The same level with one of its named events moved, as far as the formulas in that event allow.
    pub fn with_event_moved(&self, name: &str, id: &str, placement: Placement) -> Result<Self> {
        let text = rewrite(name, self.source(), |root, parameters| {
            let Some(event) = entry(root, "event", id) else { return Ok(Vec::new()) };
            let edit = |old: Value, new, dimension| {
                moved(root, old, Quantity::new(new, dimension), parameters)
            };
            let (key, time, position) = match placement {
                Placement::At(event) => ("time", event.time, Some(event.position)),
                Placement::Clock(tau) => ("tau", tau, None),
            };
            let Some(old_time) = event.child(key) else { return Ok(Vec::new()) };
            let mut edits = Vec::from_iter(edit(old_time, time, Dimension::Time));
            match (position, event.child("position")) {
                (Some(new), Some(old)) => {
                    let parts = old.list()?.into_iter().zip(new.to_array());
                    edits.extend(parts.filter_map(|(old, new)| edit(old, new, Dimension::Length)));
                }
                (Some(DVec2 { x, y }), None) => {
                    let is_inline = self.source()[event.span()].starts_with('{');
                    let (end, separator) =
                        (old_time.span().end, if is_inline { ", " } else { "\n" });
                    edits.push((end..end, format!("{separator}position = [{x:?}, {y:?}]")));
                }
                (None, _) => {}
            }
            Ok(edits)
        })?;
        Self::parse(name, &text)
    }
}

//! Carries a new id into the formulas and the steps that use the old one.

use super::draft::{Change, KeyPath};
use super::entities::Entity;
use super::values::items;
use propertime_level::formula::{body_of, renamed};
use propertime_level::lesson::Prose;
use toml_edit::Item;

/// The keys of a step that name events, and those that name objects.
pub const EVENT_KEYS: [&str; 7] =
    ["at", "print_at", "cones", "events", "through", "centre", "sees"];
const OBJECT_KEYS: [&str; 5] = ["frame", "axes", "objects", "from", "to"];

/// Every string under `item`, with its path and the keys that lead to it.
fn strings<'d>(
    item: &'d Item,
    key_path: KeyPath,
    keys: Vec<&'d str>,
) -> Vec<(KeyPath, Vec<&'d str>, &'d str)> {
    match (item.as_str(), item.as_table_like()) {
        (Some(text), _) => vec![(key_path, keys, text)],
        (_, Some(table)) => table
            .iter()
            .flat_map(|(key, item)| strings(item, key_path.key(key), [&keys[..], &[key]].concat()))
            .collect(),
        _ => items(Some(item))
            .enumerate()
            .flat_map(|(index, item)| strings(item, key_path.index(index), keys.clone()))
            .collect(),
    }
}

pub fn changes(root: &Item, entity: Entity, (old, new): (&str, &str)) -> Vec<Change> {
    let reference_keys: &[_] = match entity.kind {
        "parameter" => &[],
        "event" => &EVENT_KEYS,
        _ => &OBJECT_KEYS,
    };
    let change = |(key_path, keys, text): (KeyPath, Vec<&str>, &str)| {
        let (is_in_step, is_parameter) = (keys[0] == "step", entity.kind == "parameter");
        let changed = match *keys.iter().rfind(|key| !matches!(**key, "en" | "ko"))? {
            "text" | "question" | "answer" if is_in_step => {
                Prose::with_formulas_changed(text, |formula| renamed(formula, old, new))
            }
            "value" | "curves" | "against" if is_in_step => renamed(text, old, new),
            "id" | "title" | "text" | "label" | "name" | "hints" | "say" | "why" => return None,
            key if is_in_step && reference_keys.contains(&key) && text == old => new.into(),
            _ if is_parameter && body_of(text).is_some() => renamed(text, old, new),
            _ => return None,
        };
        (changed != text).then(|| Change::Set(key_path, changed.into()))
    };
    strings(root, KeyPath::default(), Vec::new()).into_iter().filter_map(change).collect()
}

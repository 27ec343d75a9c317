//! Reads `group` and `passes_through`. Each name of a group gets a bit, and all that is in none shares the lowest.

use crate::phrase;
use crate::value::{Result, Table, Value};
use propertime::{Groups, Object, Who};
use std::collections::BTreeSet;

const MOST_GROUPS: usize = 31;

/// All that a `passes_through` can name.
pub struct Names<'d> {
    groups: Vec<&'d str>,
    objects: BTreeSet<&'d str>,
}

impl<'d> Names<'d> {
    pub fn read(level: Table<'d>) -> Result<Self> {
        let mut names = Self { groups: Vec::new(), objects: BTreeSet::new() };
        let pilots =
            Who::ALL.map(Who::name).into_iter().filter_map(|name| Some((name, level.get(name)?)));
        let (objects, mut members) = (level.items("object")?, Vec::new());
        for (name, pilot) in pilots {
            names.objects.insert(name);
            members.push(pilot);
        }
        names.objects.extend(objects.iter().filter_map(|object| object.child("id")?.text().ok()));
        members.extend([objects, level.items("swarm")?, level.items("wall")?].concat());
        for value in members.iter().filter_map(|member| member.child("group")) {
            let name = value.text()?;
            if names.bit(name).is_none() {
                if names.groups.len() == MOST_GROUPS {
                    return Err(value
                        .error(phrase!("a level has at most {most} groups", most = MOST_GROUPS)));
                }
                names.groups.push(name);
            }
        }
        Ok(names)
    }

    fn bit(&self, group: &str) -> Option<u32> {
        self.groups.iter().position(|&known| known == group).map(|place| 2 << place)
    }

    /// The groups of a swarm or a wall.
    pub fn groups(&self, table: Table) -> Result<Groups> {
        self.groups_beside(table, |_| false)
    }

    /// Gives an object its groups, and the objects that it ignores.
    pub fn apply(&self, object: Object, table: Table) -> Result<Object> {
        let object = object.groups(self.groups_beside(table, |name| self.objects.contains(name))?);
        let names = table.items("passes_through")?.into_iter().filter_map(|item| item.text().ok());
        Ok(names.filter(|name| self.objects.contains(name)).fold(object, Object::ignore))
    }

    fn groups_beside(&self, table: Table, is_object: impl Fn(&str) -> bool) -> Result<Groups> {
        if self.groups.is_empty() && table.get("passes_through").is_none() {
            return Ok(Groups::ALL);
        }
        let own = table.optional("group", Value::text)?.and_then(|name| self.bit(name));
        let mut groups = Groups::new(own.unwrap_or(1), u32::MAX);
        for item in table.items("passes_through")? {
            let name = item.text()?;
            match self.bit(name) {
                Some(bit) => groups.filter &= !bit,
                None if is_object(name) => {}
                None if self.objects.contains(name) => {
                    return Err(item.error(phrase!(
                        "a swarm or a wall passes only through groups; give this object a `group`"
                    )));
                }
                None => {
                    return Err(item.error(phrase!(
                        "no group and no object is named {name}",
                        name = format!("{name:?}")
                    )));
                }
            }
        }
        Ok(groups)
    }
}

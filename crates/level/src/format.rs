//! The versions of the level format. They have the same keys, and differ only in their defaults, so a
//! level is migrated here as it is read, by writing out what the defaults of its version were.

use crate::value::{Result, Table, Value};
use propertime::{Object, WorldBuilder};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format(u32);

impl Format {
    pub fn of(level: Table) -> Result<Self> {
        level.required("format")?.integer().map(Self)
    }

    /// Applies to a world that has yet to be given the level's keys.
    pub fn migrate_world(self, world: WorldBuilder) -> WorldBuilder {
        if self.0 == 1 {
            world.turns(false).lowers_to_caps(true).uses_behind_walls(true)
        } else {
            world
        }
    }

    /// Applies to an object that has been given the keys of its `table`.
    pub fn migrate_object(self, object: Object, table: Table) -> Result<Object> {
        if self.0 > 1 {
            return Ok(object);
        }
        // `solid` was about points and edges alone, and a disc was always solid.
        Ok(object
            .solid(true)
            .solid_edges(table.optional("solid", Value::boolean)?.unwrap_or(false)))
    }
}

//! Checks walls, pits and goals.

use crate::DVec2;
use crate::common::{BuildError, Goal, KeyPath, Pit, Scenery, Wall, Window};

pub fn check_scenery(
    walls: &[Wall],
    pits: &[Pit],
    goals: &[Goal],
    c: f64,
) -> Result<Scenery, BuildError> {
    for (index, wall) in walls.iter().enumerate() {
        let at = KeyPath::root("wall").index(index);
        check_path(&wall.path, &at)?;
        let has_length = wall.edges().any(|(from, to)| from != to);
        at.key("path").require(has_length, "a wall needs at least two different corners")?;
        at.key("restitution").fraction(wall.restitution)?;
        at.key("friction").not_negative(wall.friction.unwrap_or(0.0))?;
        wall.height.map(|height| at.key("height").positive(height)).transpose()?;
    }
    for (index, pit) in pits.iter().enumerate() {
        let at = KeyPath::root("pit").index(index);
        check_path(&pit.path, &at)?;
        at.key("path").require(pit.path.len() >= 3, "a pit needs at least three corners")?;
    }
    for (index, goal) in goals.iter().enumerate() {
        let at = KeyPath::root("goal").index(index);
        at.key("position").vector(goal.position)?;
        at.key("radius").positive(goal.radius)?;
        check_window(goal.own_time, &at.key("own_time"))?;
        check_window(goal.world_time, &at.key("world_time"))?;
        check_window(goal.speed, &at.key("speed"))?;
        at.key("speed").key("min").below_light("the speed is", goal.speed.min.unwrap_or(0.0), c)?;
    }
    Ok(Scenery::new(walls.to_vec(), pits.to_vec(), goals.to_vec()))
}

fn check_path(path: &[DVec2], at: &KeyPath) -> Result<(), BuildError> {
    let at = at.key("path");
    path.iter()
        .enumerate()
        .try_for_each(|(index, &corner)| at.index(index).vector(corner).map(drop))
}

fn check_window(window: Window, at: &KeyPath) -> Result<(), BuildError> {
    let min = at.key("min").not_negative(window.min.unwrap_or(0.0))?;
    at.key("max").not_negative(window.max.unwrap_or(0.0))?;
    at.require(!window.is_past(min), "`min` is above `max`")
}

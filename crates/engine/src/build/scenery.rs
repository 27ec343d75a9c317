//! Checks walls, pits and goals.

use super::gravity::check_edge;
use crate::DVec2;
use crate::common::{BuildError, Goal, KeyPath, Pit, Wall, Who, Window};
use crate::describe::{Edge, Object};
use crate::spacetime::Spacetime;

pub fn check_wall(wall: &Wall, spacetime: &Spacetime, at: &KeyPath) -> Result<(), BuildError> {
    check_path(&wall.path, at)?;
    let has_length = wall.edges().any(|(from, to)| from != to);
    at.key("path").require(has_length, "a wall needs at least two different corners")?;
    at.key("restitution").fraction(wall.restitution)?;
    at.key("friction").not_negative(wall.friction.unwrap_or(0.0))?;
    wall.height.map(|height| at.key("height").positive(height)).transpose()?;
    let at = at.key("path");
    wall.edges().try_for_each(|edge| check_edge(spacetime, edge, &at))
}

pub fn check_pit(pit: &Pit, at: &KeyPath) -> Result<(), BuildError> {
    check_path(&pit.path, at)?;
    at.key("path").require(pit.path.len() >= 3, "a pit needs at least three corners")
}

pub fn check_goal(
    goal: &Goal,
    spacetime: &Spacetime,
    has_twin: bool,
    at: &KeyPath,
) -> Result<(), BuildError> {
    at.key("position").vector(goal.position)?;
    at.key("radius").positive(goal.radius)?;
    check_window(goal.own_time, &at.key("own_time"))?;
    check_window(goal.world_time, &at.key("world_time"))?;
    check_window(goal.speed, &at.key("speed"))?;
    at.key("speed").key("min").below_light(
        "the speed is",
        goal.speed.min.unwrap_or(0.0),
        spacetime.c(),
    )?;
    check_edge(spacetime, (goal.position, goal.position), &at.key("position"))?;
    at.key("who").require(goal.who != Who::Twin || has_twin, "this world has no twin")
}

/// A wall as a scripted object, which unlike a built wall has a start and an end.
pub fn wall_as_object(wall: &Wall, spacetime: &Spacetime) -> Object {
    let (centre, name) = (wall.path[0], |index: usize| format!("p{index}"));
    let (chart, mut corners) = (spacetime.chart(centre), wall.path.clone());
    corners.dedup();
    let is_closed = corners.pop_if(|last| *last == centre).is_some() || wall.closed;
    let count = corners.len();
    let sides = if is_closed && count > 2 { count } else { count - 1 };
    Object {
        position: centre,
        solid: Some(true),
        restitution: wall.restitution,
        friction: wall.friction,
        height: wall.height,
        mirror: wall.mirror,
        groups: wall.groups,
        points: (corners.iter().enumerate())
            .map(|(index, corner)| (name(index), vec![(0.0, chart.to_local(corner - centre))]))
            .collect(),
        edges: (0..sides).map(|from| Edge::new(name(from), name((from + 1) % count))).collect(),
        ..Object::scripted()
    }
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

//! Flies the player's course ahead of time: to show it, and to aim a route under gravity.

use super::autopilot::{Autopilot, Step};
use super::{Handling, route};
use crate::spacetime::{Drive, FourVelocity, Frame, Moment, Sight, Spacetime, Surface, Worldline};
use crate::{DVec2, Event, Input, Obstacle, Waypoint, World, WorldError};

/// To aim a waypoint, the whole route up to it is flown several times.
pub const MOST_AIMED_WAYPOINTS: usize = 100;

/// Where and when a route would take the player if nothing were in the way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RoutePreview {
    /// Events along it, from the start to the end.
    pub path: Vec<Event>,
    /// The place in the level, and the world time, at which it ends.
    pub end: Event,
    /// The player's clock there.
    pub tau: f64,
}

/// Returns the worldline and where it ends, early if it is swallowed.
fn rehearse(
    spacetime: &Spacetime,
    start: Moment,
    steps: Vec<Step>,
    handling: &Handling,
) -> (Worldline, Moment) {
    let (mut autopilot, mut end) = (Autopilot::new(steps, handling.transition, start.frame), start);
    let mut worldline = Worldline::new(spacetime.glide(start.frame, start.tau, 0.0));
    loop {
        let stage = autopilot.next_stage(end.frame, spacetime);
        let Some(tau) = stage.duration.map(|duration| end.tau + duration) else {
            return (worldline, end);
        };
        match spacetime.fly(&mut worldline, Moment { frame: stage.frame, ..end }, stage.drive, tau)
        {
            Ok(frame) => end = Moment { frame, tau },
            Err(_) => {
                let end = worldline.at_time(worldline.last().end_time(), spacetime.c());
                return (worldline, end);
            }
        }
    }
}

/// Under gravity a route starts from rest and its legs bend with space, so each waypoint in turn is
/// moved by Newton's method until the player would stop on the place that was meant.
pub fn plan(
    spacetime: &Spacetime,
    start: Moment,
    waypoints: &[Waypoint],
    handling: &Handling,
) -> Vec<Step> {
    if spacetime.is_flat() {
        return route::plan(&start.frame, waypoints, handling, spacetime.c());
    }
    let steps = |aimed: &[Waypoint]| {
        let legs = route::plan(&Frame::at_rest(start.frame.origin), aimed, handling, spacetime.c());
        [vec![Step::Reach(FourVelocity::REST)], legs].concat()
    };
    let (from, mut aimed, mut shift) = (start.frame.origin.position, Vec::new(), DVec2::ZERO);
    for (leg, waypoint) in waypoints.iter().enumerate() {
        let target = from + spacetime.chart(from).to_map(waypoint.at);
        let allowed = waypoint.at.length() * if leg + 1 == waypoints.len() { 1e-11 } else { 1e-3 };
        aimed.push(*waypoint);
        let mut miss = |at: DVec2| {
            aimed[leg].at = at;
            rehearse(spacetime, start, steps(&aimed), handling).1.frame.origin.position - target
        };
        let (mut at, mut stride) = (waypoint.at + shift, 1.0);
        let mut best = miss(at);
        for _ in 0..12 {
            if best.length() <= allowed {
                break;
            }
            let bias = 1e-6 * (at.length() + best.length());
            let [x, y] = [DVec2::X, DVec2::Y].map(|axis| (miss(at + axis * bias) - best) / bias);
            let step = DVec2::new(y.perp_dot(best), best.perp_dot(x)) / x.perp_dot(y);
            let tried = at
                + if step.is_finite() {
                    step.clamp_length_max(2.0 * best.length()) * stride
                } else {
                    DVec2::ZERO
                };
            match miss(tried) {
                nearer if nearer.length() < best.length() => {
                    (at, best, stride) = (tried, nearer, 1.0)
                }
                _ => stride *= 0.5,
            }
        }
        (aimed[leg].at, shift) = (at, at - waypoint.at);
    }
    steps(&aimed)
}

/// Events from `start` to the clock reading `until`, several for each piece.
fn path(worldline: &Worldline, start: Moment, until: f64, c: f64) -> Vec<Event> {
    const SAMPLES: u32 = 16;
    let mut path = vec![start.frame.origin];
    for index in 1..worldline.piece_count() {
        let (from, to) = worldline.span(index);
        let at = |sample| {
            worldline
                .piece(index)
                .frame_at(from + (to.min(until) - from) * f64::from(sample) / f64::from(SAMPLES), c)
                .origin
        };
        path.extend((1..=SAMPLES).map(at));
    }
    path
}

impl World {
    /// The point of a [`Waypoint`] that means this place in the level, for a player who sets off now.
    pub fn departure_point(&self, place: DVec2) -> Result<DVec2, WorldError> {
        let frame =
            self.body(self.pilots.get(crate::Who::Player)?.body).at(self.time, self.c()).frame;
        Ok(match self.spacetime.is_flat() {
            true => Surface::new(frame, Sight::Now, self.c()).place(place).offset.space,
            false => {
                self.spacetime.chart(frame.origin.position).to_local(place - frame.origin.position)
            }
        })
    }

    /// What [`Input::Route`] with these waypoints would do, if it were given now.
    pub fn preview_route(&self, waypoints: &[Waypoint]) -> Result<RoutePreview, WorldError> {
        let (pilot, c) = (self.pilots.get(crate::Who::Player)?, self.c());
        Input::Route(waypoints.to_vec()).check(&self.spacetime)?;
        let start = self.body(pilot.body).at(self.time, c);
        let steps = plan(&self.spacetime, start, waypoints, &pilot.handling);
        let (worldline, end) = rehearse(&self.spacetime, start, steps, &pilot.handling);
        Ok(RoutePreview {
            path: path(&worldline, start, end.tau, c),
            end: end.frame.origin,
            tau: end.tau,
        })
    }

    /// The path on which the player would fall for `duration` of its own time, with no thrust and no
    /// rope. It ends early at a wall or a horizon.
    pub fn preview_fall(&self, duration: f64) -> Result<Vec<Event>, WorldError> {
        let (id, c) = (self.pilots.get(crate::Who::Player)?.body, self.c());
        let start = self.living(crate::ObjectId(id))?.at(self.time, c);
        let mut worldline = Worldline::new(self.spacetime.glide(start.frame, start.tau, 0.0));
        let mut until = start.tau + crate::error::At::root("duration").not_negative(duration)?;
        if self.spacetime.fly(&mut worldline, start, Drive::default(), until).is_err() {
            until = worldline.at_time(worldline.last().end_time(), c).tau;
        }
        let mut path = path(&worldline, start, until, c);
        let is_wall = |collider| matches!(self.obstacle(collider), Obstacle::Wall(_));
        let hit = (1..path.len()).find_map(|end| {
            Some((
                end,
                self.cast((path[end - 1].position, path[end].position), self.time, is_wall)?,
            ))
        });
        if let Some((end, hit)) = hit {
            path[end].position = hit.point;
            path.truncate(end + 1);
        }
        Ok(path)
    }
}

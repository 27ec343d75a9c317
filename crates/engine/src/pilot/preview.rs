//! Simulates a pilot's course ahead of time: to preview it, and to aim a route under gravity.

use super::autopilot::{Autopilot, Step};
use super::handling::Handling;
use super::input::Waypoint;
use super::route::plan_legs;
use super::state::Pilot;
use crate::body::{Bodies, Collider};
use crate::physics::Physics;
use crate::spacetime::{Drive, FourVelocity, Frame, Moment, Spacetime, Surface, Worldline};
use crate::{DVec2, Event, Sight};

/// The most waypoints in a route under gravity. To aim each, the whole route up to it is simulated
/// several times.
pub const MAX_AIMED_WAYPOINTS: usize = 100;

/// Where and when a route would take the player if nothing were in the way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RoutePreview {
    /// Events along it, from the start to the end.
    pub path: Vec<Event>,
    /// The place in the level, and the world time, at which it ends.
    pub end: Event,
    /// The pilot's clock there.
    pub tau: f64,
    /// The readings of that clock at which it has flown each leg, and begins to turn or to stop.
    pub corners: Vec<f64>,
}

/// Flies `steps` with nothing in the way. Returns the worldline, its end, which comes early at a
/// horizon, and the clock's reading after each coast.
fn simulate_steps(
    spacetime: &Spacetime,
    start: Moment,
    steps: Vec<Step>,
    handling: &Handling,
) -> (Worldline, Moment, Vec<f64>) {
    let mut corners = Vec::new();
    let (mut autopilot, mut end) = (Autopilot::new(steps, handling.transition, start.frame), start);
    let mut worldline = Worldline::new(spacetime.glide(start.frame, start.tau, 0.0));
    loop {
        let stage = autopilot.next_stage(end.frame, spacetime);
        let Some(tau) = stage.duration.map(|duration| end.tau + duration) else {
            return (worldline, end, corners);
        };
        corners.extend((stage.drive.thrust == DVec2::ZERO).then_some(tau));
        match spacetime.fly(&mut worldline, Moment { frame: stage.frame, ..end }, stage.drive, tau)
        {
            Ok(frame) => end = Moment { frame, tau },
            Err(_) => {
                let end = worldline.at_time(worldline.last().end_time(), spacetime.c());
                return (worldline, end, corners);
            }
        }
    }
}

/// The autopilot's steps for a route. Under gravity a route starts from rest and its legs bend with
/// space, so each waypoint in turn is moved by Newton's method until the pilot would stop on the place
/// that was meant.
pub fn plan_route(
    spacetime: &Spacetime,
    start: Moment,
    waypoints: &[Waypoint],
    handling: &Handling,
) -> Vec<Step> {
    if spacetime.is_flat() {
        return plan_legs(&start.frame, waypoints, handling, spacetime.c());
    }
    let steps = |aimed: &[Waypoint]| {
        let legs = plan_legs(&Frame::at_rest(start.frame.origin), aimed, handling, spacetime.c());
        [vec![Step::Reach(FourVelocity::REST)], legs].concat()
    };
    let (from, mut aimed, mut shift) = (start.frame.origin.position, Vec::new(), DVec2::ZERO);
    for (leg, waypoint) in waypoints.iter().enumerate() {
        let target = from + spacetime.chart(from).to_map(waypoint.at);
        let allowed = waypoint.at.length() * if leg + 1 == waypoints.len() { 1e-11 } else { 1e-3 };
        aimed.push(*waypoint);
        let mut miss = |at: DVec2| {
            aimed[leg].at = at;
            simulate_steps(spacetime, start, steps(&aimed), handling).1.frame.origin.position
                - target
        };
        let (mut at, mut stride) = (waypoint.at + shift, 1.0);
        let mut best = miss(at);
        for _ in 0..12 {
            if best.length() <= allowed {
                break;
            }
            let nudge = 1e-6 * (at.length() + best.length());
            let [x, y] = [DVec2::X, DVec2::Y].map(|axis| (miss(at + axis * nudge) - best) / nudge);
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

impl Pilot {
    /// The point of a [`Waypoint`] that means `place` in the level, if it sets off at `time`.
    pub fn departure_point(&self, bodies: &Bodies, time: f64, place: DVec2) -> DVec2 {
        let frame = bodies[self.body].at(time, bodies.c()).frame;
        match bodies.spacetime().is_flat() {
            true => Surface::new(frame, Sight::Now, bodies.c()).place(place).offset.space,
            false => bodies
                .spacetime()
                .chart(frame.origin.position)
                .to_local(place - frame.origin.position),
        }
    }

    /// What a route that has been checked would do, if it were given at `time`.
    pub fn preview_route(
        &self,
        bodies: &Bodies,
        time: f64,
        waypoints: &[Waypoint],
    ) -> RoutePreview {
        let (spacetime, start) = (bodies.spacetime(), bodies[self.body].at(time, bodies.c()));
        let steps = plan_route(spacetime, start, waypoints, &self.handling);
        let (worldline, end, corners) = simulate_steps(spacetime, start, steps, &self.handling);
        let path = path(&worldline, start, end.tau, bodies.c());
        RoutePreview { path, end: end.frame.origin, tau: end.tau, corners }
    }

    /// The pilot's free fall from `time` on, for `duration` of its own time or as far as a wall or a
    /// horizon.
    pub fn preview_fall(&self, physics: &Physics, time: f64, duration: f64) -> Vec<Event> {
        let (spacetime, c) = (physics.bodies.spacetime(), physics.bodies.c());
        let start = physics.bodies[self.body].at(time, c);
        let mut worldline = Worldline::new(spacetime.glide(start.frame, start.tau, 0.0));
        let mut until = start.tau + duration;
        if spacetime.fly(&mut worldline, start, Drive::default(), until).is_err() {
            until = worldline.at_time(worldline.last().end_time(), c).tau;
        }
        let mut path = path(&worldline, start, until, c);
        let is_wall = |collider| matches!(collider, Collider::Wall(_));
        let hit = (1..path.len()).find_map(|end| {
            Some((
                end,
                physics.raycast((path[end - 1].position, path[end].position), time, is_wall)?,
            ))
        });
        if let Some((end, hit)) = hit {
            path[end].position = hit.point;
            path.truncate(end + 1);
        }
        path
    }
}

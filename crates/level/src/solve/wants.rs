//! How far a world is from what its goals and locks want, which gives the numerical search a slope.

use super::survey::{Socket, Survey};
use crate::Condition;
use propertime::{PilotView, Window, World};

/// How far a value lies outside a range, as a part of the bound that it misses.
fn miss(range: Window, value: f64) -> f64 {
    let part = |gap: f64, bound: f64| (gap / (bound.abs() + gap.abs())).max(0.0);
    range.min.map_or(0.0, |min| part(min - value, min))
        + range.max.map_or(0.0, |max| part(value - max, max))
}

/// The shortfall of each pilot's next goal, and then of each socket. It is infinite for what is done or gone.
pub fn shortfalls<'a>(survey: &'a Survey, world: &'a World) -> impl Iterator<Item = f64> + 'a {
    let goals = world.pilots().map(|pilot| of_goal(survey, world, pilot));
    let sockets = survey.sockets.iter().map(|socket| of_socket(survey, world, socket));
    goals.chain(sockets).map(|shortfall| shortfall.unwrap_or(f64::INFINITY))
}

fn of_goal(survey: &Survey, world: &World, pilot: PilotView) -> Option<f64> {
    let ((_, goal), state) = (pilot.goals_left().next()?, world.state(pilot.id()).ok()?);
    let distance = (state.position.distance(goal.position) - goal.radius).max(0.0) / survey.size;
    let timing = miss(goal.own_time, state.tau) + miss(goal.world_time, world.time());
    // Where one clock must be ahead of the other, waiting is no use until it is.
    let lead = goal.world_time.min.zip(goal.own_time.max).map(|(world, own)| world - own);
    let lag =
        miss(Window { min: lead.filter(|&lead| lead > 0.0), max: None }, world.time() - state.tau);
    Some(distance + timing + 2.0 * lag + miss(goal.speed, state.velocity.length()))
}

fn of_socket(survey: &Survey, world: &World, socket: &Socket) -> Option<f64> {
    let (ours, theirs) = (world.state(socket.device).ok()?, world.state(socket.key).ok()?);
    let standard = socket.with.map_or(Some(ours), |with| world.state(with).ok())?;
    let missed = |&(condition, range): &(Condition, Window)| match condition {
        Condition::Age => miss(range, theirs.tau),
        Condition::Lag => miss(range, standard.tau - theirs.tau),
        Condition::Angle => miss(range, standard.frame.axes_of(&theirs.frame).turn.to_angle()),
        Condition::Weight => miss(range, theirs.mass * theirs.gamma),
        Condition::Band | Condition::Gap => 0.0,
    };
    let outside = |place| (ours.position.distance(place) - socket.zone).max(0.0) / survey.size;
    let distance = outside(theirs.position) + outside(standard.position);
    (!world.is_on(socket.device))
        .then(|| distance + 2.0 * socket.conditions.iter().map(missed).sum::<f64>())
}

//! Turns one pilot's plan into inputs, as a world runs.

use super::{Part, Step};
use propertime::{Ability, DVec2, Input, PilotView, State, Waypoint, Who, World};
use std::collections::VecDeque;

/// The seconds for which a pilot stands before and after it uses something, as a person would.
const PAUSE: f64 = 0.2;
/// The longest that it waits for a load to come into its hands, in pauses.
const PATIENCE: u32 = 10;
/// What is done in passing comes this part of the clock's reading before the corner.
const LEAD: f64 = 1e-9;

/// What a pilot does when its clock has come to the reading that it waits for.
#[derive(Debug)]
pub enum Deed {
    Give(Input),
    /// Its next step is done.
    Finish,
    Nothing,
}

#[derive(Debug)]
enum Task {
    Begin(usize),
    Give(Input),
    Finish,
    /// Waits for this reading of its clock.
    Until(f64),
    For(f64),
    /// Waits for the brake, and then sets off on the route that starts with this step.
    SetOff(usize),
    /// Waits for a load, for at most this many more pauses.
    Grip(u32),
}

#[derive(Debug)]
pub struct Follower {
    pub part: Part,
    tasks: VecDeque<Task>,
    /// The reading of the pilot's clock that it waits for.
    pub wakes: f64,
    /// The reading at which the route that it flies should end.
    route_ends: f64,
    /// How many steps it has finished.
    finished: usize,
}

impl Follower {
    pub fn new(part: Part) -> Self {
        Self {
            wakes: part.from,
            tasks: [Task::Begin(0)].into(),
            part,
            route_ends: 0.0,
            finished: 0,
        }
    }

    pub fn who(&self) -> Who {
        self.part.who
    }

    pub fn is_done(&self) -> bool {
        self.tasks.is_empty()
    }

    /// Whether it is on a route that should go on beyond the clock reading `tau`.
    pub fn is_under_way(&self, tau: f64) -> bool {
        tau < self.route_ends * (1.0 - LEAD)
    }

    pub fn give_up(&mut self) {
        (self.tasks, self.route_ends) = (VecDeque::new(), 0.0);
    }

    /// Takes the waypoint that it was making for as reached, and goes on from there.
    pub fn skip_leg(&mut self, tau: f64) {
        self.tasks = [Task::Finish, Task::For(PAUSE), Task::Begin(self.finished + 1)].into();
        (self.wakes, self.route_ends) = (tau, 0.0);
    }

    fn then(&mut self, tasks: impl IntoIterator<Item = Task, IntoIter: DoubleEndedIterator>) {
        tasks.into_iter().rev().for_each(|task| self.tasks.push_front(task));
    }

    /// Does its next task. The pilot's clock must have come to `wakes`.
    pub fn act(&mut self, world: &World, pilot: PilotView, state: &State) -> Deed {
        match self.tasks.pop_front() {
            Some(Task::Give(input)) => return Deed::Give(input),
            Some(Task::Finish) => {
                self.finished += 1;
                return Deed::Finish;
            }
            Some(Task::Until(tau)) => self.wakes = self.wakes.max(tau),
            Some(Task::For(duration)) => self.wakes += duration,
            Some(Task::Begin(step)) => self.begin(step, world, pilot, state),
            Some(Task::SetOff(step)) if pilot.is_manoeuvring() => {
                self.then([Task::For(PAUSE), Task::SetOff(step)])
            }
            Some(Task::SetOff(step)) => {
                return self.set_off(step, pilot, state.position).map_or(Deed::Nothing, Deed::Give);
            }
            Some(Task::Grip(left)) => {
                let load = pilot.load().and_then(|load| world.state(load).ok());
                if left > 0 && load.is_some_and(|load| load.velocity != state.velocity) {
                    self.then([Task::For(PAUSE), Task::Grip(left - 1)]);
                }
            }
            None => {}
        }
        Deed::Nothing
    }

    fn begin(&mut self, step: usize, world: &World, pilot: PilotView, state: &State) {
        use Task::{Begin, Finish, For, Give, Grip, SetOff};
        // A route ends at rest in the frame in which it began, unless there is gravity.
        let brakes = state.velocity != DVec2::ZERO
            && world.spacetime().is_flat()
            && pilot.allows(Ability::Brake);
        let brake = brakes.then_some(Give(Input::Brake));
        let tasks = match self.part.steps.get(step) {
            None => return,
            Some(Step::Go { .. }) => return self.then(brake.into_iter().chain([SetOff(step)])),
            Some(&Step::Wait(duration)) => brake.into_iter().chain([For(duration)]).collect(),
            Some(Step::Use) => brake
                .into_iter()
                .chain([For(PAUSE), Give(Input::Use), For(PAUSE), Grip(PATIENCE)])
                .collect(),
            Some(Step::Throw) => vec![Give(Input::Use)],
            Some(Step::Jump) => vec![Give(Input::Jump)],
        };
        self.then(tasks.into_iter().chain([Finish, Begin(step + 1)]));
    }

    /// Starts a route through all the waypoints from the step `first` up to the next stop.
    fn set_off(&mut self, first: usize, pilot: PilotView, mut from: DVec2) -> Option<Input> {
        let is_in_flight = |step: &&Step| !matches!(step, Step::Wait(_) | Step::Use);
        let flight: Vec<_> =
            self.part.steps[first..].iter().take_while(is_in_flight).copied().collect();
        let leg = |step: &Step| match *step {
            Step::Go { place, speed }
                if std::mem::replace(&mut from, place).distance(place) > LEAD * place.length() =>
            {
                Some(Waypoint::at_speed(pilot.departure_point(place), speed))
            }
            _ => None,
        };
        let legs: Vec<_> = flight.iter().map(leg).collect();
        let waypoints: Vec<_> = legs.iter().flatten().copied().collect();
        let (mut route, mut tasks, mut corners) = (None, Vec::new(), Vec::new().into_iter());
        if !waypoints.is_empty() {
            let Ok(preview) = pilot.preview_route(&waypoints) else {
                self.give_up();
                return None;
            };
            route = Some(Input::Route(waypoints));
            (self.route_ends, corners) = (preview.tau, preview.corners.into_iter());
        }
        for (index, (step, leg)) in flight.iter().zip(legs).enumerate() {
            tasks.extend(match step {
                Step::Throw => Some(Task::Give(Input::Use)),
                Step::Jump => Some(Task::Give(Input::Jump)),
                _ => leg.and_then(|_| corners.next()).map(|tau| Task::Until(tau * (1.0 - LEAD))),
            });
            // The last waypoint is reached only when the pilot has stopped on it.
            if index + 1 == flight.len() && matches!(step, Step::Go { .. }) {
                tasks.push(Task::Until(self.route_ends * (1.0 + LEAD)));
            }
            tasks.push(Task::Finish);
        }
        tasks.extend([
            Task::Until(self.route_ends * (1.0 + LEAD)),
            Task::Begin(first + flight.len()),
        ]);
        self.then(tasks);
        route
    }
}

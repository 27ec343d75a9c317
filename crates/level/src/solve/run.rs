//! Carries out a plan in a world, a beat at a time, and notes how near it comes to what the level wants.

use super::inputs::{Hands, rounded};
use super::plan::{Act, Step, Until};
use super::survey::Survey;
use super::wants;
use crate::Entry;
use propertime::{
    DVec2, Fate, GrappleState, Happening, Input, ObjectId, PilotView, State, Who, World,
};
use std::collections::{BTreeSet, VecDeque};

/// The most events in one beat, and the [effort](World::effort) that looking at a beat counts as.
const EVENTS_PER_BEAT: u64 = 2000;
const BEAT_EFFORT: u64 = 300;
/// The effort that turning an act into inputs counts as.
const ACT_EFFORT: u64 = 3000;

/// Something that a play has brought about, and that would not have happened without it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Goal(usize),
    Switched(ObjectId, bool),
    Took(ObjectId),
    Hooked,
}

#[derive(Clone, Debug)]
pub enum Order {
    Act(Act),
    /// An [`Act::Go`] for a pilot who has already braked.
    Travel(Act),
    Await(Until),
    /// Waits until it must brake to stop where it was heading.
    AwaitBraking,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Busy,
    /// The step is done.
    Ready,
    Won,
    Lost,
}

#[derive(Clone, Debug)]
pub struct Run {
    pub world: World,
    pub entries: Vec<Entry>,
    pub marks: BTreeSet<Mark>,
    /// The least that each of the level's wants has fallen short since the last mark.
    pub shortfalls: Vec<f64>,
    who: Who,
    orders: VecDeque<Order>,
    /// The pilot's clock and the number of marks when the present wait began.
    waiting_since: Option<(f64, usize)>,
    /// The ends of the straight way on which it last set off.
    way: [DVec2; 2],
}

impl Run {
    pub fn new(survey: &Survey) -> Self {
        Self {
            world: survey.start.clone(),
            entries: Vec::new(),
            marks: BTreeSet::new(),
            shortfalls: wants::shortfalls(survey, &survey.start).collect(),
            who: Who::Player,
            orders: VecDeque::new(),
            waiting_since: None,
            way: [DVec2::ZERO; 2],
        }
    }

    pub fn begin(&mut self, step: &Step) {
        // Each input comes at a round reading of its pilot's clock, which the first wait goes on to.
        let orders =
            [Order::Await(Until::For(0.0)), Order::Act(step.act.clone()), Order::Await(step.until)];
        (self.who, self.orders, self.waiting_since) = (step.who, orders.into(), None);
    }

    /// Does a bounded amount of the step, and adds that to `effort`.
    pub fn advance(&mut self, survey: &Survey, effort: &mut u64) -> Status {
        let before = self.world.effort();
        let status = self.obey(survey, effort).unwrap_or(Status::Lost);
        *effort += BEAT_EFFORT + self.world.effort() - before;
        match self.world.outcome() {
            Some(outcome) if outcome.fate == Fate::Won => Status::Won,
            None if !self.world.pilots().any(|pilot| is_too_late(&self.world, pilot)) => status,
            _ => Status::Lost,
        }
    }

    fn obey(&mut self, survey: &Survey, effort: &mut u64) -> Option<Status> {
        let Some(order) = self.orders.pop_front() else { return Some(Status::Ready) };
        let pilot = self.world.pilot(self.who)?;
        let (id, state) = (pilot.id(), self.world.state(pilot.id()).ok()?);
        let hands = Hands { survey, world: &self.world, pilot, state };
        let (input, next) = match &order {
            Order::Act(act) => hands.carry_out(act, &mut self.way),
            Order::Travel(act) => hands.travel(act, &mut self.way),
            Order::Await(_) | Order::AwaitBraking => {
                let since = *self.waiting_since.get_or_insert((state.tau, self.marks.len()));
                let (wait, grain) =
                    (self.time_left(&hands, &order, since), 0.1_f64.powi(survey.decimals[0]));
                // A wait that is over still goes on to a round reading.
                let tau = rounded(
                    state.tau + wait.clamp(0.0, survey.beat) + 0.499 * grain,
                    survey.decimals[0],
                );
                if wait <= 1e-3 * grain && tau <= state.tau + 2e-3 * grain {
                    self.waiting_since = None;
                } else {
                    self.orders.push_front(order);
                    let tau = if tau > state.tau + 2e-3 * grain {
                        tau
                    } else {
                        rounded(tau + grain, survey.decimals[0])
                    };
                    self.world.advance_to_clock_within(id, tau, EVENTS_PER_BEAT).ok()?;
                    self.take_notes(survey);
                }
                return Some(Status::Busy);
            }
        };
        *effort += ACT_EFFORT;
        next.into_iter().rev().for_each(|order| self.orders.push_front(order));
        if let Some(input) = input {
            self.give(input, [rounded(state.tau, survey.decimals[0]), state.tau])?;
        }
        Some(Status::Busy)
    }

    /// Gives an input at the first of two readings that the world accepts.
    fn give(&mut self, input: Input, readings: [f64; 2]) -> Option<()> {
        let entries = readings.map(|tau| Entry { who: self.who, tau, input: input.clone() });
        let entry = entries.into_iter().find(|entry| entry.feed(&mut self.world).is_ok())?;
        self.world
            .advance_to_clock_within(self.world.pilot(self.who)?.id(), entry.tau, EVENTS_PER_BEAT)
            .ok()?;
        self.entries.push(entry);
        Some(())
    }

    /// At most how much longer a wait lasts that began at the clock reading `since`, with this many `marks`.
    fn time_left(&self, hands: &Hands, order: &Order, (since, marks): (f64, usize)) -> f64 {
        let (State { position, velocity, gamma, tau, .. }, survey) = (hands.state, hands.survey);
        let (waited, [from, to]) = (tau - since, self.way);
        let to_cover = |part: f64, short: f64| {
            let direction = (to - from).normalize_or_zero();
            let (left, pace) = (
                (from.lerp(to, part) - position).dot(direction) - short,
                gamma * velocity.dot(direction),
            );
            let is_stuck = pace <= 0.0 && waited > survey.beat && !hands.pilot.is_manoeuvring();
            if left <= 0.0 || is_stuck { 0.0 } else { left / pace.max(0.0) }
        };
        let unless = |is_over: bool| if is_over { 0.0 } else { f64::INFINITY };
        let left = match *order {
            Order::Await(Until::For(duration)) => return duration - waited,
            Order::Await(Until::News(longest)) => {
                return unless(self.marks.len() > marks).min(longest - waited);
            }
            Order::Await(Until::Covered(part)) => to_cover(part, 0.0),
            Order::Await(Until::Brink(lead)) => {
                let ahead = position + velocity * (gamma * (lead + survey.beat));
                to_cover(1.0, 0.0).min(unless(survey.paths.needs_a_jump(position, ahead)))
            }
            Order::AwaitBraking => to_cover(1.0, hands.braking_distance()),
            _ => unless(!hands.pilot.is_manoeuvring()),
        };
        left.min(2.0 * survey.horizon - waited)
    }

    fn take_notes(&mut self, survey: &Survey) {
        let known = self.marks.len();
        self.marks.extend(self.world.take_happenings().into_iter().filter_map(|happening| {
            match happening {
                Happening::GoalReached(index) => Some(Mark::Goal(index)),
                Happening::Switched(id, is_on, _)
                    if !survey.idle_changes.contains(&(id, is_on)) =>
                {
                    Some(Mark::Switched(id, is_on))
                }
                _ => None,
            }
        }));
        for pilot in self.world.pilots() {
            self.marks.extend(pilot.load().map(Mark::Took));
            self.marks
                .extend((pilot.grapple_state() == GrappleState::Swinging).then_some(Mark::Hooked));
        }
        for (least, now) in self.shortfalls.iter_mut().zip(wants::shortfalls(survey, &self.world)) {
            *least = if self.marks.len() > known { now } else { least.min(now) };
        }
    }
}

fn is_too_late(world: &World, pilot: PilotView) -> bool {
    let tau = world.clock(pilot.id()).unwrap_or(f64::INFINITY);
    pilot
        .goals_left()
        .any(|(_, goal)| goal.own_time.is_past(tau) || goal.world_time.is_past(world.time()))
}

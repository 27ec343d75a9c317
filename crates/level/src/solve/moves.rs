//! Makes up moves that mean something in a level, and varies those of a plan.

use super::plan::{Act, Step, Target, Until};
use super::survey::{Survey, Thing};
use fastrand::Rng;
use propertime::{Ability, DVec2, GrappleState, Input, PilotView, Who, World};
use std::f64::consts::TAU;

/// The fastest speed that is tried, over c. It is the fastest that a player's keys can choose.
const TOP_SPEED: f64 = 0.99;

/// Draws moves for one pilot, as it is in `world`.
pub struct Dice<'a> {
    survey: &'a Survey,
    world: &'a World,
    pilot: PilotView<'a>,
    rng: &'a mut Rng,
}

impl<'a> Dice<'a> {
    /// For either pilot.
    pub fn new(survey: &'a Survey, world: &'a World, rng: &'a mut Rng) -> Option<Self> {
        let pilot = world.pilots().nth(rng.usize(..world.pilots().count().max(1)))?;
        Some(Self { survey, world, pilot, rng })
    }

    fn chance(&mut self, odds: f64) -> bool {
        self.rng.f64() < odds
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.rng.f64()
    }

    /// A number between two, of which each factor of ten is as likely.
    fn magnitude(&mut self, low: f64, high: f64) -> f64 {
        low * (high / low).powf(self.rng.f64())
    }

    /// One of `choices`, each as likely as its weight.
    fn pick<T: Copy>(&mut self, choices: &[(u32, T)]) -> Option<T> {
        let mut lot = self.rng.u32(..choices.iter().map(|choice| choice.0).sum::<u32>().max(1));
        choices
            .iter()
            .find(|choice| lot.checked_sub(choice.0).map(|rest| lot = rest).is_none())
            .map(|choice| choice.1)
    }

    fn step(&self, act: Act, until: Until) -> Step {
        Step { who: self.pilot.who(), act, until }
    }

    fn give(&self, input: Input, until: Until) -> Step {
        self.step(Act::Give(input), until)
    }

    fn speed(&mut self) -> f64 {
        let part = match self.rng.u8(..10) {
            0..3 => return self.pilot.cruise_speed(),
            3..5 => TOP_SPEED,
            5..9 => f64::from(self.rng.u8(1..10)) / 10.0,
            _ => self.between(0.02, TOP_SPEED),
        };
        (part * self.survey.light).min(self.pilot.max_speed())
    }

    fn duration(&mut self) -> f64 {
        let (beat, horizon) = (self.survey.beat, self.survey.horizon);
        match self.rng.u8(..4) {
            0 => self.between(0.0, 0.6 * horizon),
            1 => self.between(0.0, 100.0 * beat),
            _ => self.magnitude(2.0 * beat, 0.5 * horizon),
        }
    }

    fn here(&self) -> DVec2 {
        self.world.state(self.pilot.id()).map_or(DVec2::ZERO, |state| state.position)
    }

    /// A direction, often along an axis, as most rooms are.
    fn bearing(&mut self) -> DVec2 {
        let axis = self
            .rng
            .choice([DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y])
            .filter(|_| self.chance(0.6));
        axis.unwrap_or_else(|| DVec2::from_angle(TAU * self.rng.f64()))
    }

    fn anywhere(&mut self) -> DVec2 {
        let [low, high] = self.survey.bounds;
        low + (high - low) * DVec2::new(self.rng.f64(), self.rng.f64())
    }

    /// A place that can be reached straight from `from`.
    fn in_sight_of(&mut self, from: DVec2) -> DVec2 {
        let far = self.survey.paths.as_far_as(from, from + self.bearing() * self.survey.size);
        from.lerp(far, self.between(0.2, 1.4).min(0.97))
    }

    fn one_of(&mut self, things: &[Thing]) -> Option<Target> {
        self.rng.choice(things).map(|thing| Target::Object(thing.id, DVec2::ZERO))
    }

    /// One of the level's own things.
    fn thing(&mut self) -> Target {
        let survey = self.survey;
        let other = self.world.pilots().find(|pilot| pilot.who() != self.pilot.who());
        let lists =
            [(3, &survey.usable[..]), (3, &survey.free), (3, &survey.zones), (2, &survey.others)];
        let mut lists: Vec<_> = lists.into_iter().filter(|list| !list.1.is_empty()).collect();
        lists.push((4, &[]));
        let twin =
            other.filter(|_| self.chance(0.1)).map(|pilot| Target::Object(pilot.id(), DVec2::ZERO));
        twin.or_else(|| self.pick(&lists).and_then(|things| self.one_of(things)))
            .unwrap_or(Target::Goal(DVec2::ZERO))
    }

    fn target(&mut self) -> Target {
        match self.rng.u8(..12) {
            0 => Target::Place(self.anywhere()),
            1 | 2 => Target::Place(self.in_sight_of(self.here())),
            3 => Target::Offset(self.bearing() * self.survey.size),
            4 => {
                let mut target = self.thing();
                self.shift(&mut target, 0.1);
                target
            }
            _ => self.thing(),
        }
    }

    fn go(&mut self, to: Target) -> Step {
        // A twin need not wait for the other to arrive.
        let is_hasty = self.chance(if self.world.pilot(Who::Twin).is_some() { 0.4 } else { 0.0 });
        let act = Act::Go { via: Vec::new(), laps: 1, to, speed: self.speed() };
        self.step(act, if is_hasty { Until::For(0.0) } else { Until::Steady })
    }

    fn allows(&self, ability: Ability) -> u32 {
        self.pilot.allows(ability).into()
    }

    /// 1 if it can go where it likes, and else 0.
    fn can_steer(&self) -> u32 {
        self.allows(Ability::Route) | self.allows(Ability::Cruise) | self.allows(Ability::Thrust)
    }

    /// The inputs without aim that would do something now.
    fn buttons(&self) -> Vec<Input> {
        let is_roped = self.pilot.grapple_state() != GrappleState::Idle;
        let has_use = !self.survey.usable.is_empty()
            || !self.survey.zones.is_empty()
            || !self.survey.free.is_empty();
        let buttons = [
            (has_use, Input::Use),
            (self.pilot.allows(Ability::Brake), Input::Brake),
            (self.pilot.allows(Ability::Jump), Input::Jump),
            (is_roped, Input::Release),
            (is_roped, Input::Reel(-1.0)),
            (is_roped, Input::Reel(1.0)),
        ];
        buttons.into_iter().filter_map(|(works, input)| works.then_some(input)).collect()
    }

    /// One move at one of the level's things, made without thought.
    pub fn blind_move(&mut self) -> Step {
        let (target, speed, pause) = (self.thing(), self.speed(), Until::For(self.duration()));
        let weights = [
            3 * self.can_steer(),
            2 * self.allows(Ability::Cruise),
            self.allows(Ability::Thrust),
            2 * self.allows(Ability::Grapple),
            4,
            1,
        ];
        let choices: Vec<_> = weights.into_iter().zip(0..).collect();
        match self.pick(&choices) {
            Some(0) => self.go(target),
            Some(1) => self.step(Act::Head(target, speed), pause),
            Some(2) => self.step(Act::Thrust(target), pause),
            Some(3) => self.step(Act::Grapple(target), pause),
            Some(4) => {
                let button = self.rng.choice(self.buttons());
                self.step(button.map_or(Act::Wait, Act::Give), pause)
            }
            _ => self.step(Act::Wait, pause),
        }
    }

    /// A few steps that belong together.
    pub fn manoeuvre(&mut self) -> Vec<Step> {
        type Maker<'a> = fn(&mut Dice<'a>) -> Vec<Step>;
        let (steers, is_laden) = (self.can_steer(), u32::from(self.pilot.load().is_some()));
        let can_take =
            self.allows(Ability::Carry) * u32::from(!self.survey.free.is_empty()) * (1 - is_laden);
        let makers: [(u32, Maker<'a>); 11] = [
            (5 * steers, Self::visit),
            (4 * u32::from(!self.survey.usable.is_empty()), Self::operate),
            (5 * can_take, Self::fetch),
            (4 * steers * is_laden, Self::throw),
            (3 * steers * is_laden, Self::put_down),
            (5 * steers, Self::dash),
            (3 * (self.allows(Ability::Route) | self.allows(Ability::Cruise)), Self::tour),
            (2 * self.allows(Ability::Thrust), Self::burn),
            (4 * self.allows(Ability::Grapple), Self::swing),
            (4, Self::press),
            (4, Self::wait),
        ];
        self.pick(&makers).map_or(Vec::new(), |maker| maker(self))
    }

    /// Makes for the next goal, and waits there.
    pub fn finish(&mut self) -> Vec<Step> {
        let goal = Target::Goal(DVec2::ZERO);
        let mut steps = match self.rng.u8(..3) {
            _ if self.can_steer() == 0 => Vec::new(),
            0 => self.dash_at(goal),
            _ => vec![self.go(goal)],
        };
        steps.push(self.step(Act::Wait, Until::News(self.survey.horizon)));
        steps
    }

    fn visit(&mut self) -> Vec<Step> {
        let target = self.target();
        vec![self.go(target)]
    }

    /// Goes to one of `things`, perhaps waits, and uses it.
    fn use_one_of(&mut self, things: &[Thing]) -> Vec<Step> {
        let mut steps: Vec<_> = self
            .one_of(things)
            .filter(|_| self.can_steer() > 0 && self.chance(0.6))
            .map(|thing| self.go(thing))
            .into_iter()
            .collect();
        let pause = if self.chance(0.4) { self.duration() } else { 0.0 };
        steps.push(self.step(Act::Wait, Until::For(pause)));
        let after = self.between(0.0, 8.0 * self.survey.beat);
        steps.push(self.give(Input::Use, Until::For(after)));
        steps
    }

    fn operate(&mut self) -> Vec<Step> {
        self.use_one_of(&self.survey.usable)
    }

    fn fetch(&mut self) -> Vec<Step> {
        self.use_one_of(&self.survey.free)
    }

    fn throw(&mut self) -> Vec<Step> {
        let (head, run_up) =
            (Act::Head(self.target(), self.speed()), self.magnitude(1.0, 25.0) * self.survey.beat);
        let drop = self.give(Input::Use, Until::For(self.survey.beat));
        vec![self.step(head, Until::For(run_up)), drop, self.give(Input::Brake, Until::Steady)]
    }

    fn put_down(&mut self) -> Vec<Step> {
        [self.visit(), vec![self.give(Input::Use, Until::For(self.survey.beat))]].concat()
    }

    fn dash(&mut self) -> Vec<Step> {
        let target = self.target();
        self.dash_at(target)
    }

    fn dash_at(&mut self, target: Target) -> Vec<Step> {
        let head = Act::Head(target, self.speed());
        let until = match self.rng.u8(..4) {
            0 => Until::For(self.duration()),
            1 => Until::Covered(self.between(0.1, 1.3)),
            _ => Until::Covered(1.0),
        };
        if !(self.pilot.allows(Ability::Jump) && self.chance(0.5)) {
            return vec![self.step(head, until)];
        }
        let lead = self.magnitude(0.2, 10.0) * self.survey.beat;
        vec![self.step(head, Until::Brink(lead)), self.give(Input::Jump, until)]
    }

    /// A roundabout way, which ages and turns the pilot.
    fn tour(&mut self) -> Vec<Step> {
        let mut via = vec![self.in_sight_of(self.here())];
        while via.len() < 3 && self.chance(0.5) {
            via.push(self.in_sight_of(via[via.len() - 1]));
        }
        let to = if self.chance(0.5) { Target::Offset(DVec2::ZERO) } else { self.thing() };
        let act = Act::Go {
            via,
            laps: self.magnitude(0.5, 8.0).max(1.0) as u32,
            to,
            speed: self.speed(),
        };
        vec![self.step(act, Until::Steady)]
    }

    fn burn(&mut self) -> Vec<Step> {
        let (thrust, durations) =
            (Act::Thrust(self.target()), [self.duration(), self.duration()].map(Until::For));
        let coast = self.chance(0.5).then(|| self.give(Input::Thrust(DVec2::ZERO), durations[1]));
        [self.step(thrust, durations[0])].into_iter().chain(coast).collect()
    }

    fn swing(&mut self) -> Vec<Step> {
        let (hook, durations) =
            (Act::Grapple(self.thing()), [self.duration(), self.duration()].map(Until::For));
        let then = self
            .rng
            .choice([Input::Release, Input::Reel(1.0), Input::Reel(-1.0)])
            .filter(|_| self.chance(0.7));
        [self.step(hook, durations[0])]
            .into_iter()
            .chain(then.map(|input| self.give(input, durations[1])))
            .collect()
    }

    fn press(&mut self) -> Vec<Step> {
        let (button, pause) = (self.rng.choice(self.buttons()), Until::For(self.duration()));
        button.map(|input| self.give(input, pause)).into_iter().collect()
    }

    fn wait(&mut self) -> Vec<Step> {
        let until = if self.chance(0.5) {
            Until::For(self.duration())
        } else {
            Until::News(self.survey.horizon)
        };
        vec![self.step(Act::Wait, until)]
    }

    /// A change to either side, of a size from a hundredth of `most` up to all of it.
    fn nudge(&mut self, most: f64) -> f64 {
        self.magnitude(0.01, 1.0) * if self.rng.bool() { most } else { -most }
    }

    fn displacement(&mut self, part: f64) -> DVec2 {
        self.bearing() * self.nudge(part * self.survey.size)
    }

    fn shift(&mut self, target: &mut Target, part: f64) {
        let (Target::Place(at) | Target::Offset(at) | Target::Object(_, at) | Target::Goal(at)) =
            target;
        *at += self.displacement(part);
    }

    fn vary_speed(&mut self, speed: &mut f64) {
        let rapidity = (*speed / self.survey.light).atanh() * self.nudge(0.7).exp();
        *speed = if self.chance(0.3) {
            self.speed()
        } else {
            rapidity.tanh().min(TOP_SPEED) * self.survey.light
        };
    }

    /// Changes one number of a step.
    pub fn vary(&mut self, step: &mut Step) {
        let is_timed = !matches!(step.until, Until::Steady | Until::News(_));
        match (&mut step.act, self.rng.u8(..if is_timed { 6 } else { 4 })) {
            (Act::Go { via, .. }, 0 | 1) if !via.is_empty() => {
                let index = self.rng.usize(..via.len());
                via[index] += self.displacement(0.3);
            }
            (Act::Go { via, laps, .. }, 2) if !via.is_empty() && self.chance(0.5) => {
                *laps = (*laps + self.rng.u32(..4)).saturating_sub(1).clamp(1, 12);
            }
            (Act::Go { via, .. }, 1) if self.chance(0.3) => via.push(self.anywhere()),
            (Act::Go { speed, .. } | Act::Head(_, speed), 2 | 3) => self.vary_speed(speed),
            (Act::Go { to, .. } | Act::Head(to, _) | Act::Thrust(to) | Act::Grapple(to), 0 | 1) => {
                self.shift(to, 0.3)
            }
            _ => {
                step.until = match step.until {
                    Until::For(time) if self.chance(0.85) => Until::For(
                        (time + self.nudge(time + 10.0 * self.survey.beat))
                            .clamp(0.0, self.survey.horizon),
                    ),
                    Until::Covered(part) => Until::Covered(part + self.nudge(0.5)),
                    Until::Brink(lead) => Until::Brink(lead * self.nudge(1.5).exp()),
                    _ => Until::For(self.duration()),
                }
            }
        }
    }
}

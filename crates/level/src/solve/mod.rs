//! Searches for a winning replay from a level alone.
//!
//! ```
//! use propertime_level::{Level, solve::Solver};
//!
//! let level = Level::parse("trip.toml", "format = 2\n[player]\n[[goal]]\nposition = [40, 0]\nown_time = { max = 3 }")?;
//! let mut solver = Solver::new(&level, 0);
//! while !solver.is_finished() {
//!     solver.work(10_000_000);
//! }
//! assert_eq!(solver.solution().map(<[_]>::len), Some(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod archive;
mod blind;
mod inputs;
mod moves;
mod paths;
mod plan;
mod run;
mod simplify;
mod survey;
mod wants;

pub use blind::BlindPlay;

use crate::{Entry, Level};
use archive::{Archive, Node};
use fastrand::Rng;
use moves::Dice;
use plan::Step;
use run::{Run, Status};
use simplify::{Simplifier, Solution};
use std::collections::VecDeque;
use std::sync::Arc;
use survey::Survey;

/// A plan has at most this many steps.
const LONGEST_PLAN: usize = 40;
/// After its last improvement, a solver looks for a shorter solution for as long again as it has searched, and this
/// much effort more.
const POLISH: u64 = 300_000_000;
/// A play is given up after this much effort, and one part in this many of all so far. So costly plays come late.
const PATIENCE: (u64, u64) = (10_000_000, 100);
/// The effort that keeping or copying a play counts as, for each object.
const COPY_EFFORT: u64 = 600;

/// A plan that is being tried.
#[derive(Debug)]
struct Trial {
    run: Run,
    /// The play so far, the step that is under way, and those to come.
    node: Arc<Node>,
    step: Option<Step>,
    steps: VecDeque<Step>,
    /// How many manoeuvres are made up once those have run out, and whether the last makes for the goal.
    manoeuvres: u32,
    finishes: bool,
    /// The stage that it is charged to, and the effort at which it is given up.
    stage: usize,
    deadline: u64,
}

/// A search for inputs that win a level. It does as much work as it is given, so it needs no thread, and the same
/// level and seed always give the same result.
///
/// It goes on from plays that have brought something new about, by moves such as going to a thing, throwing it or waiting for
/// a device. It also varies the speeds, places and times of the plays that came nearest to a goal or a lock.
#[derive(Debug)]
pub struct Solver {
    survey: Survey,
    rng: Rng,
    archive: Archive,
    trial: Option<Trial>,
    /// The simplest solution, and of those the quickest, with the play that found it.
    best: Option<(Simplifier, Arc<Node>)>,
    effort: u64,
    /// The effort at which the search ends.
    enough: u64,
    plays: u64,
    most_goals: usize,
}

impl Solver {
    /// A search of `level`. Those with different seeds can share the work.
    pub fn new(level: &Level, seed: u64) -> Self {
        Self::of(Survey::new(level, level.c()), seed)
    }

    /// A search of the [Newtonian](Level::newtonian) level, with the speeds that the level itself allows.
    pub fn newtonian(level: &Level, seed: u64) -> Option<Self> {
        Some(Self::of(Survey::new(&level.newtonian()?, level.c()), seed))
    }

    fn of(survey: Survey, seed: u64) -> Self {
        let mut archive = Archive::default();
        archive.offer(&survey, &Run::new(&survey), None, false);
        let can_be_won = survey.start.player().is_some() && !survey.start.goals().is_empty();
        let (rng, enough) = (Rng::with_seed(seed), if can_be_won { u64::MAX } else { 0 });
        Self {
            survey,
            rng,
            archive,
            trial: None,
            best: None,
            effort: 0,
            enough,
            plays: 0,
            most_goals: 0,
        }
    }

    /// Searches for about this much [effort](propertime::World::effort), or until it is finished.
    pub fn work(&mut self, effort: u64) {
        let limit = self.effort.saturating_add(effort);
        while self.effort < limit && !self.is_finished() {
            match (&mut self.best, self.trial.take()) {
                (Some((simplifier, _)), _) if !simplifier.is_done() => {
                    simplifier.advance(&self.survey, &mut self.effort)
                }
                (_, Some(trial)) => self.go_on(trial, limit),
                (_, None) => {
                    self.trial = self.next_trial();
                    self.plays += 1;
                }
            }
        }
    }

    /// The simplest winning inputs so far.
    pub fn solution(&self) -> Option<&[Entry]> {
        self.best.as_ref().map(|best| &best.0.solution.entries[..])
    }

    /// The solution with the fewest inputs that any of several searches has.
    pub fn simplest(solvers: &[Self]) -> Option<&[Entry]> {
        solvers.iter().filter_map(Self::solution).min_by_key(|entries| entries.len())
    }

    /// Whether it has a solution and has given up on a simpler one, or the level has no player or no goal.
    pub fn is_finished(&self) -> bool {
        let is_simplest =
            |best: &(Simplifier, _)| best.0.solution.size() <= (1, 1) || self.effort >= self.enough;
        self.best.as_ref().map_or(self.enough == 0, |best| {
            best.0.is_done() && self.trial.is_none() && is_simplest(best)
        })
    }

    /// How many plays it has tried.
    pub fn plays(&self) -> u64 {
        self.plays
    }

    /// The most goals that any of them has reached.
    pub fn most_goals(&self) -> usize {
        self.most_goals
    }

    fn copy_effort(&self) -> u64 {
        COPY_EFFORT * (10 + self.survey.start.objects().count() as u64)
    }

    fn next_trial(&mut self) -> Option<Trial> {
        let mut pick = self.archive.pick(&mut self.rng)?;
        if let Some(best) = self.best.as_ref().filter(|_| self.rng.bool()) {
            (pick.node, pick.is_near) = (best.1.clone(), true);
        }
        let (mut node, rng) = (pick.node, &mut self.rng);
        let varies = node.length > 0 && rng.f64() < if pick.is_near { 0.75 } else { 0.25 };
        let changed = if varies { rng.usize(..node.length) } else { node.length };
        let (mut steps, length) = (VecDeque::new(), node.length);
        // It starts from the last copy of the world that is still kept from before the change.
        let run = loop {
            match (node.run.upgrade().filter(|_| node.length <= changed), node.before.clone()) {
                (Some(run), _) => break Run::clone(&run),
                (None, None) => break Run::new(&self.survey),
                (None, Some((before, step))) => {
                    steps.push_front(step);
                    node = before;
                }
            }
        };
        if varies {
            let (index, kind) = (changed - node.length, rng.u8(..10));
            let also = rng.usize(index..steps.len());
            let mut dice = Dice::new(&self.survey, &run.world, rng)?;
            match kind {
                0 | 1 => drop(steps.remove(index)),
                2 => dice.manoeuvre().into_iter().rev().for_each(|step| steps.insert(index, step)),
                3 | 4 => [index, also].into_iter().for_each(|index| dice.vary(&mut steps[index])),
                _ => dice.vary(&mut steps[index]),
            }
        }
        let manoeuvres = if varies || length >= LONGEST_PLAN { 0 } else { rng.u32(..3) };
        let finishes = (!varies && manoeuvres == 0) || rng.bool();
        self.effort += self.copy_effort();
        self.archive.charge(pick.stage, self.copy_effort());
        let deadline = self.effort + PATIENCE.0 + self.effort / PATIENCE.1;
        Some(Trial {
            run,
            node,
            step: None,
            steps,
            manoeuvres,
            finishes,
            stage: pick.stage,
            deadline,
        })
    }

    /// Plays a trial until it ends or the effort reaches `limit`.
    fn go_on(&mut self, mut trial: Trial, limit: u64) {
        let (before, stage) = (self.effort, trial.stage);
        loop {
            let status = match trial.run.advance(&self.survey, &mut self.effort) {
                Status::Busy if self.effort > trial.deadline => Status::Lost,
                status => status,
            };
            self.most_goals = self.most_goals.max(trial.run.world.goals_reached().len());
            if status != Status::Busy && !self.end_step(&mut trial, status) {
                break;
            } else if self.effort >= limit {
                self.trial = Some(trial);
                break;
            }
        }
        self.archive.charge(stage, self.effort - before);
    }

    /// Keeps what a step has led to, and begins the next. Returns whether there is one.
    fn end_step(&mut self, trial: &mut Trial, status: Status) -> bool {
        let Trial { run, node, step, steps, .. } = trial;
        let before = step.take().map(|step| (node.clone(), step));
        if status == Status::Won {
            let solution =
                Solution { entries: std::mem::take(&mut run.entries), time: run.world.time() };
            let known =
                self.best.as_ref().map(|best| (best.0.solution.size(), best.0.solution.time));
            if known.is_none_or(|known| solution.size() < known.0) {
                self.enough = 2 * self.effort + POLISH;
            }
            if known.is_none_or(|known| (solution.size(), solution.time) < known) {
                let node = Node { before, run: Default::default(), length: node.length + 1 };
                self.best = Some((Simplifier::new(solution), Arc::new(node)));
            }
            return false;
        } else if before.is_some() {
            *node = self.archive.offer(&self.survey, run, before, status == Status::Lost);
            self.effort += self.copy_effort();
        }
        let is_too_long = node.length > LONGEST_PLAN
            || self.solution().is_some_and(|best| run.entries.len() > best.len());
        if status == Status::Lost || is_too_long {
            return false;
        }
        while let Some(mut dice) =
            Dice::new(&self.survey, &run.world, &mut self.rng).filter(|_| steps.is_empty())
        {
            if let Some(left) = trial.manoeuvres.checked_sub(1) {
                (*steps, trial.manoeuvres) = (dice.manoeuvre().into(), left);
            } else if std::mem::take(&mut trial.finishes) {
                *steps = dice.finish().into();
            } else {
                break;
            }
        }
        *step = steps.pop_front().inspect(|step| run.begin(step));
        step.is_some()
    }
}

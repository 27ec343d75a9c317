//! The room's copy of a pair's play, against which their inputs are checked.

use super::messages::{Plan, Revision};
use crate::limits;
use propertime::{Input, Who, World};
use propertime_level::plan::{Rehearsal, Step};
use propertime_level::{Entry, Level, Replay};

/// The most events in one tick, and in going back to a moment.
const EVENTS: (u64, u64) = (20_000, 2_000_000);
/// The longest wait in a plan, in seconds.
const LONGEST_WAIT: f64 = 3600.0;

#[derive(Debug)]
pub struct Play {
    pub level: Level,
    pub entries: [Vec<Entry>; 2],
    /// The world time that the pair have reached.
    pub time: f64,
    /// The world as of [`limits::REVISION`] before that, with all the inputs. What it has passed can no longer change.
    settled: World,
}

fn weight(entry: &Entry) -> usize {
    if let Input::Route(waypoints) = &entry.input { waypoints.len() } else { 1 }
}

fn fed(mut world: World, entries: [&[Entry]; 2]) -> World {
    // Each has been accepted before, in this order.
    entries.into_iter().flatten().for_each(|entry| _ = entry.feed(&mut world));
    world
}

impl Play {
    pub fn new(level: Level, entries: [Vec<Entry>; 2], time: f64) -> Self {
        Self { settled: fed(level.world(), [&entries[0], &entries[1]]), level, entries, time }
    }

    /// Runs on for this many seconds of the wall clock. Returns false once the level has been won or lost, or cannot go on.
    pub fn advance(&mut self, seconds: f64) -> bool {
        self.time += seconds * self.level.time_scale();
        let settled = self.time - limits::REVISION * self.level.time_scale();
        let is_sound = settled <= self.settled.time()
            || self.settled.advance_to_within(settled, EVENTS.0).is_ok();
        self.settled.take_happenings();
        is_sound && self.settled.outcome().is_none()
    }

    /// Returns false, and changes nothing, if it is invalid or comes too late.
    pub fn revise(&mut self, revision: &Revision) -> bool {
        let (list, mut world) = (&mut self.entries[revision.who as usize], self.settled.clone());
        let Some(kept) = list.len().checked_sub(revision.withdrawn) else { return false };
        let is_valid = revision.added.iter().all(|entry| entry.who == revision.who)
            && list[..kept].iter().chain(&revision.added).map(weight).sum::<usize>()
                <= limits::INPUTS
            && revision.feed(&mut world).is_ok();
        if is_valid {
            revision.apply(list);
            self.settled = world;
        }
        is_valid
    }

    /// Whether a plan is one that the game could have laid for `who`.
    pub fn allows(&self, who: Who, Plan { part, .. }: &Plan) -> bool {
        let is_valid = |step: &Step| match *step {
            Step::Go { place, speed } => place.is_finite() && speed > 0.0 && speed < self.level.c(),
            Step::Wait(seconds) => (0.0..=LONGEST_WAIT).contains(&seconds),
            _ => true,
        };
        part.who == who
            && (0.0..f64::MAX).contains(&part.from)
            && part.steps.len() <= limits::PLAN_STEPS
            && part.steps.iter().all(is_valid)
    }

    /// Turns the plans into inputs. They are tried out together, since one twin may open a door for the other.
    pub fn run(&mut self, plans: [Option<Plan>; 2]) {
        let before = Who::ALL.map(|who| {
            let (list, plan) = (&self.entries[who as usize], plans[who as usize].as_ref());
            &list[..plan.map_or(list.len(), |plan| plan.kept.min(list.len()))]
        });
        let Ok(world) = self.level.clone().into_builder().report_contacts(true).build() else {
            return;
        };
        let (kept, parts) =
            (before.map(<[_]>::len), plans.into_iter().flatten().map(|plan| plan.part));
        let mut rehearsal = Rehearsal::new(&self.level, fed(world, before), parts);
        rehearsal.finish();
        for who in Who::ALL {
            let added =
                rehearsal.entries().iter().filter(|entry| entry.who == who).cloned().collect();
            self.revise(&Revision {
                who,
                withdrawn: self.entries[who as usize].len() - kept[who as usize],
                added,
            });
        }
    }

    /// The text of a replay file with all the inputs.
    pub fn replay(&self) -> String {
        Replay::write(self.entries.iter().flatten(), &self.settled)
    }

    /// Goes back to a world time, and drops the inputs from then on.
    pub fn rewind(&mut self, time: f64) {
        let mut world = fed(self.level.world(), [&self.entries[0], &self.entries[1]]);
        _ = world.advance_to_within(time, EVENTS.1);
        let mut entries = std::mem::take(&mut self.entries);
        for pilot in world.pilots() {
            let clock = world.clock(pilot.id()).unwrap_or(0.0);
            entries[pilot.who() as usize].retain(|entry| entry.tau < clock);
        }
        *self = Self::new(self.level.clone(), entries, world.time());
    }
}

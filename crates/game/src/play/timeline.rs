//! The inputs and world snapshots of a play, from which any past moment can be rebuilt.

use propertime::{Input, ObjectId, Outcome, RoutePreview, Who, World};
use propertime_level::Entry;

/// Beyond this many snapshots every second one is dropped, so memory stays flat.
const MAX_SNAPSHOTS: usize = 48;

struct Snapshot {
    tau: f64,
    /// How many of the inputs it has been given.
    inputs: usize,
    world: World,
}

pub struct Timeline {
    /// The pilot whose inputs and clock these are.
    who: Who,
    inputs: Vec<Entry>,
    /// The proper time at which each manoeuvre began, with its course if it is a route.
    manoeuvres: Vec<(f64, Option<RoutePreview>)>,
    snapshots: Vec<Snapshot>,
    /// Seconds of proper time between snapshots.
    interval: f64,
    /// The latest proper time that has been played.
    pub end: f64,
}

impl Timeline {
    /// `interval` is the proper time between snapshots, at first.
    pub fn new(world: &World, who: Who, interval: f64) -> Self {
        Self {
            who,
            inputs: Vec::new(),
            manoeuvres: Vec::new(),
            snapshots: vec![Snapshot { tau: 0.0, inputs: 0, world: world.clone() }],
            interval,
            end: 0.0,
        }
    }

    /// Discards what was played after `tau`. Call it before play goes on from there.
    pub fn truncate(&mut self, tau: f64) {
        if tau < self.end {
            self.inputs.retain(|input| input.tau < tau);
            self.manoeuvres.retain(|manoeuvre| manoeuvre.0 < tau);
            self.snapshots.retain(|snapshot| snapshot.tau <= tau);
            self.end = tau;
        }
    }

    /// The inputs that the world has at `tau`.
    pub fn entries_until(&self, tau: f64) -> Vec<Entry> {
        self.inputs[..self.count_until(tau)].to_vec()
    }

    pub fn count_until(&self, tau: f64) -> usize {
        self.inputs.partition_point(|input| input.tau < tau || tau >= self.end)
    }

    /// Makes a change to the other twin's inputs in each snapshot, and drops those from the first that refuses it.
    /// Returns whether any is left.
    pub fn revise(&mut self, change: impl Fn(&mut World) -> bool) -> bool {
        let kept = self
            .snapshots
            .iter_mut()
            .map(|snapshot| change(&mut snapshot.world))
            .take_while(|&is_made| is_made)
            .count();
        self.snapshots.truncate(kept);
        kept > 0
    }

    /// Records an input that `world` has just accepted at proper time `tau`.
    pub fn record_input(&mut self, tau: f64, input: Input, world: &World) {
        match &input {
            Input::Route(legs) => self.manoeuvres.push((
                tau,
                world.pilot(self.who).and_then(|pilot| pilot.preview_route(legs).ok()),
            )),
            Input::Cruise(_) | Input::Brake => self.manoeuvres.push((tau, None)),
            _ => {}
        }
        self.inputs.push(Entry { who: self.who, tau, input });
    }

    /// The last manoeuvre up to `tau`, if that was a route.
    pub fn route_at(&self, tau: f64) -> Option<&RoutePreview> {
        self.manoeuvres.iter().rfind(|manoeuvre| manoeuvre.0 <= tau)?.1.as_ref()
    }

    /// Ends the timeline at `outcome`, which the last frame overshot, and returns the world at that
    /// instant.
    pub fn end_at(&mut self, outcome: Outcome) -> World {
        let mut world = self.restore(self.snapshots.len() - 1, f64::INFINITY);
        let _ = world.advance_to(outcome.at.time);
        world.take_happenings();
        // Rounding may put the outcome a hair before the last input, which must stay on the timeline.
        let twin = world.pilot(self.who).filter(|_| self.who == Who::Twin);
        self.end = self
            .end
            .max(twin.and_then(|twin| world.clock(twin.id()).ok()).unwrap_or(outcome.at.tau));
        self.snapshots.push(Snapshot {
            tau: self.end,
            inputs: self.inputs.len(),
            world: world.clone(),
        });
        world
    }

    /// Records that `world` has reached proper time `tau`, and takes a snapshot if one is due.
    pub fn record_advance(&mut self, tau: f64, world: &World) {
        self.end = tau;
        if self.snapshots.last().is_none_or(|last| tau >= last.tau + self.interval) {
            self.snapshots.push(Snapshot { tau, inputs: self.inputs.len(), world: world.clone() });
        }
        if self.snapshots.len() > MAX_SNAPSHOTS {
            self.snapshots = std::mem::take(&mut self.snapshots).into_iter().step_by(2).collect();
            self.interval *= 2.0;
        }
    }

    /// The world as it was when the clock of `observer` read `tau`.
    pub fn world_at(&self, observer: ObjectId, tau: f64) -> World {
        let later = self.snapshots.partition_point(|snapshot| snapshot.tau <= tau);
        let mut world = self.restore(later.saturating_sub(1), tau);
        if world.outcome().is_none() {
            let _ = world.advance_to_clock(observer, tau);
        }
        world.take_happenings();
        world
    }

    /// A snapshot's world, given the inputs that came after it and that the world has at `tau`.
    fn restore(&self, index: usize, tau: f64) -> World {
        let Snapshot { inputs, world, .. } = &self.snapshots[index];
        let mut world = world.clone();
        // Errors are ignored: these inputs were all played before, and can fail only as they did then.
        for entry in self.inputs.iter().take(self.count_until(tau)).skip(*inputs) {
            let _ = entry.feed(&mut world);
        }
        world
    }
}

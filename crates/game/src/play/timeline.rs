//! What has been played so far, so that it can be gone back over.

use propertime::{Input, ObjectId, World};

/// Beyond this many snapshots every second one is dropped, so memory stays flat.
const MOST_SNAPSHOTS: usize = 48;

struct Snapshot {
    tau: f64,
    /// How many of the inputs it has been given.
    inputs: usize,
    world: World,
}

pub struct Timeline {
    inputs: Vec<(f64, Input)>,
    snapshots: Vec<Snapshot>,
    interval: f64,
    /// The latest reading of the clock that has been played.
    pub end: f64,
}

impl Timeline {
    pub fn new(world: &World) -> Self {
        Self {
            inputs: Vec::new(),
            snapshots: vec![Snapshot { tau: 0.0, inputs: 0, world: world.clone() }],
            interval: 1.0,
            end: 0.0,
        }
    }

    /// Forgets what was played after `tau`, if play goes on from there.
    pub fn branch(&mut self, tau: f64) {
        if tau < self.end {
            self.inputs.retain(|input| input.0 < tau);
            self.snapshots.retain(|snapshot| snapshot.tau <= tau);
            self.end = tau;
        }
    }

    pub fn inputs(&self) -> &[(f64, Input)] {
        &self.inputs
    }

    pub fn note_input(&mut self, tau: f64, input: Input) {
        self.inputs.push((tau, input));
    }

    /// `world` has just been advanced to `tau`.
    pub fn note_advance(&mut self, tau: f64, world: &World) {
        self.end = tau;
        if self.snapshots.last().is_none_or(|last| tau >= last.tau + self.interval) {
            self.snapshots.push(Snapshot { tau, inputs: self.inputs.len(), world: world.clone() });
        }
        if self.snapshots.len() > MOST_SNAPSHOTS {
            self.snapshots = std::mem::take(&mut self.snapshots).into_iter().step_by(2).collect();
            self.interval *= 2.0;
        }
    }

    /// The world as it was when the clock of `observer` read `tau`.
    pub fn world_at(&self, observer: ObjectId, tau: f64) -> World {
        let snapshot = &self.snapshots
            [self.snapshots.partition_point(|snapshot| snapshot.tau <= tau).saturating_sub(1)];
        let mut world = snapshot.world.clone();
        // It has all been played once, and the only way for it to fail is as it did then.
        for (stamp, input) in
            self.inputs[snapshot.inputs..].iter().take_while(|input| input.0 < tau)
        {
            let _ = world.input(*stamp, input.clone());
        }
        let _ = world.advance_to_clock(observer, tau);
        world.take_happenings();
        world
    }
}

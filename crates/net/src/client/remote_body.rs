//! What a client has been told of one body.

use crate::keyframe::{Keyframe, Trajectory, Units};
use crate::protocol::{Millis, SendReason, StateChange, TrackKind, seconds};
use propertime::multiplayer::Pose;
use propertime::{DVec2, Event};
use std::collections::VecDeque;

/// A keyframe is kept for this many seconds after the light of the next one has reached the player.
const LINGER: f64 = 3.0;
const MAX_ENTRIES: usize = 4096;

#[derive(Clone, Debug)]
pub struct RemoteBody {
    pub kind: TrackKind,
    pub reason: SendReason,
    /// The recent keyframes, oldest first, with their proper times filled in.
    keyframes: VecDeque<Keyframe>,
    pub trajectory: Option<Trajectory>,
    /// The world times at which the body's device changed its output, starting from off.
    pub switches: Vec<f64>,
    /// The links that have broken, each with the world time.
    pub snapped: Vec<(u32, f64)>,
    /// A ship's latest poses, each with the world time from which it holds.
    pub poses: Vec<(f64, Pose)>,
    pub ended: Option<f64>,
    /// How many keyframes have arrived.
    pub revision: u32,
}

impl RemoteBody {
    pub fn new(kind: TrackKind, reason: SendReason) -> Self {
        Self {
            kind,
            reason,
            keyframes: VecDeque::new(),
            trajectory: None,
            switches: Vec::new(),
            snapped: Vec::new(),
            poses: Vec::new(),
            ended: None,
            revision: 0,
        }
    }

    /// The world time of the oldest keyframe that is kept.
    pub fn since(&self) -> f64 {
        self.keyframes.front().map_or(f64::INFINITY, |keyframe| seconds(keyframe.time))
    }

    /// Adds a keyframe, and drops those long out of sight from the player's event `here`. Returns false
    /// for one that is out of order or invalid.
    pub fn push(&mut self, mut keyframe: Keyframe, here: Event, units: &Units) -> bool {
        if self.keyframes.back().is_some_and(|last| last.time > keyframe.time)
            || !keyframe.is_valid()
        {
            return false;
        }
        match &mut self.trajectory {
            Some(trajectory) => {
                keyframe = keyframe.with_tau(trajectory.push(&keyframe, DVec2::ZERO, units))
            }
            None => self.trajectory = Some(Trajectory::new(&keyframe, DVec2::ZERO, units)),
        }
        self.keyframes.push_back(keyframe);
        self.revision = self.revision.wrapping_add(1);
        let is_stale = |event: Event| {
            event.time + units.spacetime.light_time(event.position, here.position) + LINGER
                < here.time
        };
        while self.keyframes.len() > MAX_ENTRIES
            || self.keyframes.get(1).is_some_and(|next| is_stale(next.event(units)))
        {
            self.keyframes.pop_front();
        }
        let since = self.since();
        if let Some(trajectory) = &mut self.trajectory {
            trajectory.forget_before(since);
        }
        true
    }

    pub fn apply_change(&mut self, time: Millis, change: StateChange) {
        match change {
            StateChange::Switched(is_on) if is_on != (self.switches.len() % 2 == 1) => {
                self.switches.push(seconds(time))
            }
            StateChange::Switched(_) => {}
            StateChange::Snapped(link) => self.snapped.push((link, seconds(time))),
            StateChange::Posed(pose) => self.poses.push((seconds(time), pose)),
            StateChange::Ended => self.ended = Some(seconds(time)),
        }
        self.switches.drain(..self.switches.len().saturating_sub(64) / 2 * 2);
        self.snapped.truncate(MAX_ENTRIES);
        self.poses.drain(..self.poses.len().saturating_sub(32));
    }

    /// A ship's pose at a world time.
    pub fn pose_at(&self, time: f64) -> Pose {
        self.poses.iter().rfind(|pose| pose.0 <= time).map_or(Pose::default(), |pose| pose.1)
    }

    /// The body's trajectory, displaced by `offset`.
    pub fn displaced(&self, offset: DVec2, units: &Units) -> Option<Trajectory> {
        let mut trajectory = Trajectory::new(self.keyframes.front()?, offset, units);
        self.keyframes
            .iter()
            .skip(1)
            .for_each(|keyframe| _ = trajectory.push(keyframe, offset, units));
        Some(trajectory)
    }
}

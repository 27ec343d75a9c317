//! A session that follows inputs, of a replay or a plan, until the player takes over; and the replay of any session.

use super::plan::Plan;
use super::twins::Partner;
use super::{RunState, Session};
use propertime::{Input, Who};
use propertime_level::{Entry, Replay};

/// While fast-forwarding, one frame takes at most this many steps, of this many seconds of proper time.
const FAST_FORWARD: (u32, f64) = (40, 0.05);
/// A change of twins fast-forwards at once for as long as this many frames would.
const FRAMES_AT_ONCE: u32 = 60;

/// Whose the inputs are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    /// A replay's, so that a win is not the player's.
    Replay,
    /// The player's own earlier play, which ends at the target time.
    Bookmark,
    /// The player's own plan, or what the player gave this twin before.
    Player,
}

pub(super) struct Playback {
    entries: Vec<Entry>,
    /// How many of them the world has been given.
    given: usize,
    /// The proper time to fast-forward to, and pause at.
    target_tau: Option<f64>,
    source: Source,
}

impl Playback {
    /// Whether it has given a thrust or a reel, which last until they are let go. A plan gives neither.
    pub fn may_hold_inputs(&self) -> bool {
        let is_held = |entry: &Entry| matches!(entry.input, Input::Thrust(_) | Input::Reel(_));
        self.entries.iter().take(self.given).any(is_held)
    }

    /// Goes back to when this many of its inputs had been given.
    pub fn rewind_to(&mut self, given: usize) {
        (self.given, self.target_tau) = (given.min(self.entries.len()), None);
    }

    pub fn is_spent(&self) -> bool {
        self.given == self.entries.len()
    }
}

impl Session {
    /// Restarts and plays `replay`. With a `target_tau`, it fast-forwards to that proper time and
    /// pauses.
    pub fn watch(&mut self, replay: &Replay, target_tau: Option<f64>) {
        let (entries, twins) =
            replay.entries().cloned().partition(|entry| entry.who == Who::Player);
        (self.who, self.plan) = (Who::Player, Plan::default());
        self.partner = Some(Partner { entries: twins, ..Partner::of(Who::Player) });
        self.start_afresh();
        self.playback = Some(Playback { entries, given: 0, target_tau, source: Source::Replay });
        self.run_state = RunState::Running;
    }

    /// Restores the player's own play from `replay`, paused at `tau` with the player in control.
    pub fn resume(&mut self, replay: &Replay, tau: f64) {
        self.watch(replay, Some(tau));
        // With a twin, what comes after `tau` may be what the twin was playing beside.
        let source = if self.has_twin() { Source::Player } else { Source::Bookmark };
        self.playback.iter_mut().for_each(|playback| playback.source = source);
    }

    /// Has the pilot give these inputs next, in place of any that it was going to.
    pub(super) fn follow(&mut self, planned: Vec<Entry>) {
        let past = self.timeline.entries_until(self.tau());
        let (given, entries) = (past.len(), [past, planned].concat());
        self.playback = Some(Playback { entries, given, target_tau: None, source: Source::Player });
    }

    /// Plays the level again with these inputs for the pilot, and the partner's as they now are, and pauses at `tau`.
    pub(super) fn rebuild(&mut self, entries: Vec<Entry>, tau: f64) {
        let source = if self.is_watching() { Source::Replay } else { Source::Player };
        let plan = std::mem::take(&mut self.plan);
        self.start_afresh();
        self.playback = Some(Playback { entries, given: 0, target_tau: Some(tau), source });
        self.run_state = RunState::Running;
        (0..FRAMES_AT_ONCE).for_each(|_| self.advance_or_fast_forward(0.0));
        (self.plan, self.sounds) = (plan, Default::default());
    }

    /// Whether the inputs are a replay's, and not the player's.
    pub fn is_watching(&self) -> bool {
        self.is_onlooker()
            || self.playback.as_ref().is_some_and(|playback| playback.source != Source::Player)
    }

    /// Whether the pilot follows a replay or a plan, and not the keys.
    pub fn is_following(&self) -> bool {
        self.playback.is_some()
    }

    /// Like [`advance`](Self::advance), but a replay with a target time first fast-forwards to it.
    pub fn advance_or_fast_forward(&mut self, seconds: f64) {
        let Some(target_tau) = self.playback.as_ref().and_then(|playback| playback.target_tau)
        else {
            return self.advance(seconds);
        };
        for _ in 0..FAST_FORWARD.0 {
            let has_arrived = self.is_running()
                && self
                    .play_to(target_tau.min(self.tau() + FAST_FORWARD.1 * self.level.time_scale()));
            if self.tau() >= target_tau || !self.is_running() {
                if let Some(playback) = &mut self.playback {
                    playback.target_tau = None;
                }
                if self.playback.take_if(|playback| playback.source == Source::Bookmark).is_some() {
                    self.forget_held_inputs();
                }
                return self.pause();
            } else if !has_arrived {
                return;
            }
        }
    }

    /// Advances to `tau`, feeding in any inputs that it follows on the way. Returns whether it got there
    /// within one frame's work budget.
    pub(super) fn play_to(&mut self, tau: f64) -> bool {
        let next = |playback: &Playback| {
            playback.entries.get(playback.given).filter(|entry| entry.tau < tau).cloned()
        };
        while let Some(entry) = self.playback.as_ref().and_then(next) {
            if entry.tau > self.tau() && !self.advance_to(entry.tau) {
                return false;
            }
            self.apply_input(entry.input);
            if let Some(playback) = &mut self.playback {
                playback.given += 1;
            }
        }
        self.advance_to(tau)
    }

    /// All the inputs of the pilot who is being flown, with those that it is going to follow.
    pub fn own_entries(&self) -> Vec<Entry> {
        self.playback.as_ref().map_or_else(
            || self.timeline.entries_until(f64::INFINITY),
            |playback| playback.entries.clone(),
        )
    }

    /// The inputs of the player, and then those of the twin.
    pub fn entries(&self) -> Vec<Entry> {
        let mut entries = self.own_entries();
        entries.extend(self.partner.iter().flat_map(Partner::all_entries).cloned());
        entries.sort_by_key(|entry| entry.who as usize);
        entries
    }

    /// The text of a replay file with all that has been played, or that is being watched.
    pub fn replay(&self) -> String {
        Replay::write(&self.entries(), &self.world)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use propertime_level::Level;

    #[test]
    fn a_replays_twin_flies_on_through_a_rewind_and_stays_in_the_replay() {
        let level =
            Level::parse("twins", "format = 1\n[player]\n[twin]\nposition = [0, 5]").unwrap();
        let text = "format = 1\ninput = [{ who = 'twin', tau = 1, cruise = [1, 0], speed = 6 }]";
        let (replay, mut session) =
            (Replay::for_level("twins", text, &level).unwrap(), Session::new(level).unwrap());
        let twin_x = |session: &Session| {
            session.world.state(session.world.id("twin").unwrap()).unwrap().position.x
        };
        session.resume(&replay, 3.0);
        (0..5).for_each(|_| session.advance_or_fast_forward(0.01));
        assert!(!session.is_watching() && (twin_x(&session) - 12.0).abs() < 1e-9);
        session.seek(2.0);
        assert!((twin_x(&session) - 6.0).abs() < 1e-9);
        let kept = Replay::parse("kept", &session.replay(), 10.0).unwrap();
        assert!(kept.entries().eq(replay.entries()));
    }
}

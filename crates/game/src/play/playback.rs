//! A session that follows a replay until the player takes over, and the replay of any session.

use super::{RunState, Session};
use propertime::{Input, Who};
use propertime_level::{Entry, Replay};

/// While fast-forwarding, one frame takes at most this many steps, of this many seconds of proper time.
const FAST_FORWARD: (u32, f64) = (40, 0.05);

pub(super) struct Playback {
    inputs: Vec<(f64, Input)>,
    /// How many of them the world has been given.
    given: usize,
    /// The proper time to fast-forward to, and pause at.
    target_tau: Option<f64>,
    /// Whether this is the player's own play being resumed, so that playback ends at the target.
    is_resuming: bool,
}

impl Playback {
    pub fn rewind_to(&mut self, tau: f64) {
        (self.given, self.target_tau) = (self.inputs.partition_point(|input| input.0 < tau), None);
    }
}

impl Session {
    /// Restarts and plays `replay`. With a `target_tau`, it fast-forwards to that proper time and
    /// pauses.
    pub fn watch(&mut self, replay: &Replay, target_tau: Option<f64>) {
        let (own, twins): (Vec<_>, _) =
            replay.entries().cloned().partition(|entry| entry.who == Who::Player);
        self.restart_with_twin_inputs(twins);
        let inputs = own.into_iter().map(|entry| (entry.tau, entry.input)).collect();
        self.playback = Some(Playback { inputs, given: 0, target_tau, is_resuming: false });
        self.run_state = RunState::Running;
    }

    /// Restores the player's own play from `replay`, paused at `tau` with the player in control.
    pub fn resume(&mut self, replay: &Replay, tau: f64) {
        self.watch(replay, Some(tau));
        self.playback.iter_mut().for_each(|playback| playback.is_resuming = true);
    }

    pub fn is_watching(&self) -> bool {
        self.playback.is_some()
    }

    /// Like [`advance`](Self::advance), but a replay with a target time first fast-forwards to it.
    pub fn advance_or_fast_forward(&mut self, seconds: f64) {
        let Some(target_tau) = self.playback.as_ref().and_then(|playback| playback.target_tau)
        else {
            return self.advance(seconds);
        };
        for _ in 0..FAST_FORWARD.0 {
            let has_arrived =
                self.is_running() && self.play_to(target_tau.min(self.tau() + FAST_FORWARD.1));
            if self.tau() >= target_tau || !self.is_running() {
                if let Some(playback) = &mut self.playback {
                    playback.target_tau = None;
                }
                if self.playback.take_if(|playback| playback.is_resuming).is_some() {
                    self.forget_held_inputs();
                }
                return self.pause();
            } else if !has_arrived {
                return;
            }
        }
    }

    /// Advances to `tau`, feeding in any replay inputs on the way. Returns whether it got there
    /// within one frame's work budget.
    pub(super) fn play_to(&mut self, tau: f64) -> bool {
        let next = |playback: &Playback| {
            playback.inputs.get(playback.given).filter(|input| input.0 < tau).cloned()
        };
        while let Some((stamp, input)) = self.playback.as_ref().and_then(next) {
            if stamp > self.tau() && !self.advance_to(stamp) {
                return false;
            }
            self.apply_input(input);
            if let Some(playback) = &mut self.playback {
                playback.given += 1;
            }
        }
        self.advance_to(tau)
    }

    /// The text of a replay file with all that has been played, or that is being watched.
    pub fn replay(&self) -> String {
        let inputs =
            self.playback.as_ref().map_or(self.timeline.inputs(), |playback| &playback.inputs);
        let entry = |(tau, input): &(f64, Input)| Entry {
            who: Who::Player,
            tau: *tau,
            input: input.clone(),
        };
        let own: Vec<_> = inputs.iter().map(entry).collect();
        Replay::write(own.iter().chain(&self.twin_entries), &self.world)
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

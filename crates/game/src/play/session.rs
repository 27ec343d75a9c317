//! A world, and the clock that drives it.

use super::playback::Playback;
use super::timeline::Timeline;
use crate::instruments::Stopwatch;
use crate::sound::Listener;
use propertime::{
    Contact, DVec2, Forecast, Happening, Input, ObjectId, RoutePreview, Sight, Who, World,
    WorldError,
};
use propertime::{Fate, Stamp, View};
use propertime_level::{Entry, play::Target};
use propertime_level::{Language, Level, Look};
use propertime_picture::Trails;
use std::collections::VecDeque;

/// The most events that one frame may take. Beyond that, play slows down and the window stays alive.
const WORK_PER_FRAME: u64 = 60_000;
/// Seconds of play for which something that is said stays on the screen.
const DIALOGUE_TIME: f64 = 12.0;
const CONTACTS_KEPT: usize = 400;
/// In world time.
const TRAIL_INTERVAL: f64 = 0.04;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// The clock waits for the player's first move.
    Waiting,
    Running,
    Paused,
}

pub struct Session {
    pub level: Level,
    pub world: World,
    pub forecast: Forecast,
    /// The player, or else the first object.
    pub observer: ObjectId,
    /// The observer's clock. It is kept here because it is exact, while the world's is derived.
    tau: f64,
    /// Whose view is shown: the observer's, unless the player rides along with something.
    pub eye: ObjectId,
    pub(super) timeline: Timeline,
    pub(super) playback: Option<Playback>,
    /// Like the timeline, they keep what was played after the present moment until play goes on from it.
    pub trails: Trails,
    pub stopwatch: Stopwatch,
    pub listener: Listener,
    /// Who spoke last, and when.
    speaker: Option<(ObjectId, f64)>,
    pub pace: Pace,
    pub sight: Sight,
    /// For the next cruise or leg.
    pub speed: f64,
    /// Places in the level, each with the speed of the leg that leads there.
    pub waypoints: Vec<(DVec2, f64)>,

    pub contacts: VecDeque<Contact>,
    /// Why the world cannot go on.
    pub trouble: Option<WorldError>,
    /// The world has had all of these from the start.
    pub(super) twin_entries: Vec<Entry>,
    /// The last of each held input that the world was given.
    thrust: DVec2,
    reel: f64,
    /// Whether the player was steering in the last frame.
    was_steering: bool,
}

impl Session {
    pub fn new(level: Level) -> Result<Self, WorldError> {
        Self::beside_twin(level, Vec::new())
    }

    /// One in which the twin, if the level has one, flies by `twin_entries`.
    fn beside_twin(level: Level, twin_entries: Vec<Entry>) -> Result<Self, WorldError> {
        let mut world = level.clone().into_builder().report_contacts(true).build()?;
        twin_entries.iter().try_for_each(|entry| entry.feed(&mut world))?;
        world.close_inputs_for(Who::Twin);
        let observer = world.default_observer().ok_or(WorldError::NoPlayer)?;
        let spoke =
            |happening| if let Happening::Spoke(id) = happening { Some((id, 0.0)) } else { None };
        let mut trails = Trails::new(TRAIL_INTERVAL);
        trails.follow(&world);
        Ok(Self {
            sight: level.sight(),
            speed: world.cruise_speed().unwrap_or(0.0),
            pace: if world.goals().is_empty() { Pace::Running } else { Pace::Waiting },
            speaker: world.take_happenings().into_iter().filter_map(spoke).next_back(),
            eye: observer,
            timeline: Timeline::new(&world),
            playback: None,
            twin_entries,
            trails,
            stopwatch: Stopwatch::Away,
            listener: Listener::default(),
            level,
            world,
            forecast: Forecast::default(),
            observer,
            tau: 0.0,
            waypoints: Vec::new(),

            contacts: VecDeque::new(),
            trouble: None,
            thrust: DVec2::ZERO,
            reel: 0.0,
            was_steering: false,
        })
    }

    /// Starts again, with the same view and speed.
    pub fn restart(&mut self) {
        self.restart_beside_twin(Vec::new());
    }

    pub(super) fn restart_beside_twin(&mut self, twin_entries: Vec<Entry>) {
        if let Ok(fresh) = Self::beside_twin(self.level.clone(), twin_entries) {
            *self = Self { sight: self.sight, speed: self.speed, ..fresh };
        }
    }

    pub fn tau(&self) -> f64 {
        self.tau
    }

    pub fn stamp(&self) -> Stamp {
        let tau = self.world.clock(self.observer).unwrap_or(self.tau);
        self.world.outcome().map_or(Stamp { time: self.world.time(), tau }, |outcome| outcome.at)
    }

    /// The route that is being flown.
    pub fn flying(&self) -> Option<&RoutePreview> {
        self.timeline.route_at(self.tau).filter(|_| self.world.is_manoeuvring())
    }

    pub fn timeline_end(&self) -> f64 {
        self.timeline.end
    }

    /// Goes back, or forward again, to a moment that has been played. What came after is kept until
    /// play goes on from there.
    pub fn seek(&mut self, tau: f64) {
        self.tau = tau.clamp(0.0, self.timeline.end);
        self.world = self.timeline.world_at(self.observer, self.tau);
        (self.pace, self.trouble, self.listener) = (Pace::Waiting, None, Listener::default());
        self.stopwatch.rewind_to(self.stamp());
        self.forget_held_inputs();
        self.contacts.retain(|contact| contact.event.time <= self.world.time());
        if let Some(playback) = &mut self.playback {
            playback.rewind_to(self.tau);
        }
        self.forecast.clear();
    }

    /// Whatever the world holds is let go in the next frame, unless the player holds it too.
    pub(super) fn forget_held_inputs(&mut self) {
        (self.thrust, self.reel) = (DVec2::NAN, f64::NAN);
    }

    pub fn ride(&mut self, id: ObjectId) {
        if self.world.scenery_view(id, self.sight).is_ok() {
            self.eye = id;
        }
    }

    pub fn name(&self, id: ObjectId, language: Language) -> String {
        self.level.looks().name(&self.world, id, language)
    }

    /// The look of whoever has lately spoken, which holds what was said.
    pub fn speaker(&self) -> Option<&Look> {
        let is_recent = |&(_, since): &(_, f64)| (since..since + DIALOGUE_TIME).contains(&self.tau);
        Some(self.level.looks().object(&self.world, self.speaker.filter(is_recent)?.0))
    }

    /// The view with nothing of the future worked out: enough to find places in the level.
    pub fn scenery(&self, sight: Sight) -> Option<View<'_>> {
        self.world.scenery_view(self.eye, sight).ok()
    }

    pub fn pause(&mut self) {
        if self.pace == Pace::Running {
            self.pace = Pace::Paused;
        }
    }

    pub fn is_running(&self) -> bool {
        self.pace == Pace::Running && !self.is_over()
    }

    pub fn win(&self) -> Option<Stamp> {
        self.world.outcome().filter(|outcome| outcome.fate == Fate::Won).map(|outcome| outcome.at)
    }

    pub fn is_over(&self) -> bool {
        self.world.outcome().is_some() || self.trouble.is_some()
    }

    /// Whether the time for the next goal has run out.
    pub fn is_too_late(&self) -> bool {
        self.world.next_goal().is_some_and(|goal| {
            goal.own_time.is_past(self.tau) || goal.world_time.is_past(self.world.time())
        })
    }

    /// One second of play is one second of the observer's clock.
    pub fn advance(&mut self, seconds: f64) {
        if self.is_running() {
            self.follow_to(self.tau + seconds);
        }
    }

    /// Returns whether it got there within one frame's work.
    pub(super) fn advance_to(&mut self, tau: f64) -> bool {
        self.timeline.branch(self.tau);
        self.tau = tau;
        let advance = Target::clock(self.observer, tau).approach(&mut self.world, WORK_PER_FRAME);
        match advance.arrived {
            Ok(true) | Err(WorldError::Ended { .. }) => {}
            // A hair later, so that an input comes after the events that have been handled.
            Ok(false) => {
                self.tau = self.world.clock(self.observer).map_or(self.tau, |clock| clock + 1e-9)
            }
            Err(error) => self.trouble = Some(error),
        }
        for happening in advance.happenings {
            self.listener.note(&self.world, &happening);
            match happening {
                Happening::Contact(contact) => self.contacts.push_back(contact),
                Happening::Spoke(id) => self.speaker = Some((id, self.tau)),
                _ => {}
            }
        }
        match self.world.outcome() {
            Some(outcome) => {
                self.world = self.timeline.end_at(outcome);
                self.tau = self.timeline.end;
                self.forecast.clear();
            }
            None => self.timeline.note_advance(self.tau, &self.world),
        }
        self.trails.follow(&self.world);
        if self.world.state(self.eye).is_err() {
            self.eye = self.observer;
        }
        self.contacts.drain(..self.contacts.len().saturating_sub(CONTACTS_KEPT));
        self.tau == tau && !self.is_over()
    }

    /// Stamps an input with the clock of the frame on screen, so that it shows in the next one. It
    /// sets a waiting or paused world going.
    pub fn act(&mut self, input: Input) {
        let is_possible = self.world.allows(input.ability())
            || (input == Input::Use && self.world.usable().is_some());
        if is_possible && !self.is_over() && self.give(input) {
            // The player has taken over, and lets go of what the replay held.
            if self.playback.take().is_some() {
                self.forget_held_inputs();
            }
            self.pace = Pace::Running;
        }
    }

    pub(super) fn give(&mut self, input: Input) -> bool {
        let is_taken = self.world.input(self.tau, input.clone()).is_ok();
        if is_taken {
            self.timeline.branch(self.tau);
            self.timeline.note_input(self.tau, input, &self.world);
        }
        is_taken
    }

    /// Passes on the held keys whenever they change. Starting to steer ends a pause, but steering that
    /// has gone on since before the pause does not.
    pub fn hold(&mut self, thrust: DVec2, reel: f64) {
        let is_steering = thrust != DVec2::ZERO || reel != 0.0;
        let was_steering = std::mem::replace(&mut self.was_steering, is_steering);
        match self.pace {
            Pace::Paused if is_steering && !was_steering => self.forget_held_inputs(),
            Pace::Paused => return,
            Pace::Running if !self.is_watching() => {}
            _ if !is_steering => return,
            _ => {}
        }
        if std::mem::replace(&mut self.thrust, thrust) != thrust {
            self.act(Input::Thrust(thrust));
        }
        if std::mem::replace(&mut self.reel, reel) != reel {
            self.act(Input::Reel(reel));
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn session(player: &str) -> Session {
        Session::new(Level::parse("test", &format!("format = 1\n[player]\n{player}")).unwrap())
            .unwrap()
    }

    fn play(session: &mut Session, seconds: u32, rate: u32) {
        (0..seconds * rate).for_each(|_| session.advance(1.0 / f64::from(rate)));
    }

    #[test]
    fn play_has_the_same_speed_at_any_frame_rate() {
        for rate in [30, 60, 144] {
            let mut session = session("");
            session.hold(DVec2::X, 0.0);
            play(&mut session, 2, rate);
            let state = session.world.state(session.observer).unwrap();
            assert!((state.tau - 2.0).abs() < 1e-9 && (state.gamma - 1.0_f64.cosh()).abs() < 1e-9);
        }
    }

    #[test]
    fn a_jump_back_and_forward_keeps_the_worldline_and_the_route() {
        let mut session = session("");
        session.waypoints = vec![(DVec2::new(20.0, 0.0), 6.0), (DVec2::new(-20.0, 0.0), 6.0)];
        session.run_route();
        play(&mut session, 6, 50);
        let farthest = |session: &Session| {
            let trails = session.trails.up_to(&session.world);
            trails.path(session.observer).map(|event| event.position.x).fold(0.0, f64::max)
        };
        // At 0.6c the player covers 7.5 m in each of its seconds, and the trail has a sample every 0.3 m.
        for (tau, reach) in [(1.0, 7.5), (5.5, 20.0)] {
            session.seek(tau);
            assert!(
                (farthest(&session) - reach).abs() < 0.3 && session.flying().is_some(),
                "{tau}"
            );
        }
        session.act(Input::Brake);
        assert!(session.flying().is_none());
    }

    #[test]
    fn scrubbing_back_and_forth_gives_the_worlds_that_were_played() {
        let mut session = session("[[wall]]\npath = [[9, -50], [9, 50]]");
        let mut hashes = Vec::new();
        for step in 0..200 {
            session.hold(DVec2::from_angle(f64::from(step / 20)), 0.0);
            session.advance(0.5);
            hashes.push(session.world.hash());
        }
        for step in [150, 3, 199, 77] {
            session.seek(0.5 * (step + 1) as f64);
            assert_eq!(session.world.hash(), hashes[step]);
        }
        session.act(Input::Brake);
        session.advance(1.0);
        assert_eq!(
            (session.timeline_end(), session.world.state(session.observer).unwrap().velocity),
            (40.0, DVec2::ZERO)
        );
    }
}

//! A level in play: its world, the clock that drives it, and the player's inputs.

use super::company::{Ask, Company};
use super::plan::Plan;
use super::playback::Playback;
use super::timeline::Timeline;
use super::twins::Partner;
use crate::instruments::Stopwatch;
use crate::sound::SoundEffects;
use propertime::{Ability, Fate, PilotView, Stamp, View};
use propertime::{
    Contact, DVec2, Forecast, Happening, Input, ObjectId, RoutePreview, Sight, Who, World,
    WorldError,
};
use propertime_level::{Language, Level, Look};
use propertime_level::{plan::Rehearsal, play::Target};

use propertime_net::Wish;
use propertime_picture::Trails;
use std::collections::VecDeque;

/// The most events that one frame may take. Beyond that, play slows down and the window stays alive.
const WORK_PER_FRAME: u64 = 60_000;
/// Seconds of play for which something that is said stays on the screen.
const DIALOGUE_TIME: f64 = 12.0;
/// With company, a thrust that turns by fewer radians is left as it is: each input makes the other's game go back.
const LEAST_SHARED_TURN: f64 = 0.05;
const MAX_CONTACTS: usize = 400;
/// Seconds of world time between the samples of a trail.
const TRAIL_INTERVAL: f64 = 0.04;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunState {
    /// The clock waits for the player's first move.
    Waiting,
    Running,
    Paused,
}

pub struct Session {
    pub level: Level,
    pub world: World,
    pub forecast: Forecast,
    /// The twin who is being flown.
    pub who: Who,
    /// That pilot, or else the first object.
    pub observer: ObjectId,
    /// The observer's proper time. It is kept here because it is exact, while the world's is derived.
    tau: f64,
    /// Whose view is shown: the observer's, unless the player rides along with something.
    pub eye: ObjectId,
    pub(super) timeline: Timeline,
    pub(super) playback: Option<Playback>,
    /// The objects' past worldlines. After a rewind they keep their later part until play resumes.
    pub trails: Trails,
    pub stopwatch: Stopwatch,
    pub sounds: SoundEffects,
    /// The character that spoke last, and the observer's proper time then.
    speaker: Option<(ObjectId, f64)>,
    pub run_state: RunState,
    pub sight: Sight,
    /// The speed of the next cruise or route leg, in m/s.
    pub speed: f64,
    pub(super) plan: Plan,
    /// What would come of the plans, if that has been worked out since they or the world last changed.
    pub rehearsal: Option<Rehearsal>,

    pub contacts: VecDeque<Contact>,
    /// The error that stopped the simulation.
    pub error: Option<WorldError>,
    /// The other twin, all of whose inputs the world was given at the start.
    pub(super) partner: Option<Partner>,
    /// In a room for a pair, where the room runs the clocks.
    pub company: Option<Company>,
    /// The last values of the held inputs, thrust and reel, that the world was given.
    thrust: DVec2,
    reel: f64,
    /// Whether the player was steering in the last frame.
    was_steering: bool,
}

impl Session {
    pub fn new(level: Level) -> Result<Self, WorldError> {
        Self::flying(level, Who::Player, Some(Partner::of(Who::Player)))
    }

    pub(super) fn flying(
        level: Level,
        who: Who,
        partner: Option<Partner>,
    ) -> Result<Self, WorldError> {
        let mut world = level.clone().into_builder().report_contacts(true).build()?;
        let partner = partner.filter(|_| world.pilot(Who::Twin).is_some());
        if let Some(partner) = &partner {
            partner.all_entries().try_for_each(|entry| entry.feed(&mut world))?;
            if !partner.is_remote {
                world.close_inputs_for(partner.who);
            }
        }
        // Zones find what stands in them, so that dials are right before the first move.
        world.advance_to(0.0)?;
        let observer = world
            .pilot(who)
            .map(PilotView::id)
            .or(world.default_observer())
            .ok_or(WorldError::NoPlayer)?;
        let spoke =
            |happening| if let Happening::Spoke(id) = happening { Some((id, 0.0)) } else { None };
        let mut trails = Trails::new(TRAIL_INTERVAL * level.time_scale());
        trails.follow(&world);
        Ok(Self {
            sight: level.sight(),
            speed: world.cruise_speed().unwrap_or(0.0),
            run_state: if world.goals().is_empty() { RunState::Running } else { RunState::Waiting },
            speaker: world.take_happenings().into_iter().filter_map(spoke).next_back(),
            eye: observer,
            timeline: Timeline::new(&world, who, level.time_scale()),
            playback: None,
            who,
            partner,
            company: None,
            trails,
            stopwatch: Stopwatch::Off,
            sounds: SoundEffects::default(),
            level,
            world,
            forecast: Forecast::default(),
            observer,
            tau: 0.0,
            plan: Plan::default(),
            rehearsal: None,

            contacts: VecDeque::new(),
            error: None,
            thrust: DVec2::ZERO,
            reel: 0.0,
            was_steering: false,
        })
    }

    /// Starts again. Both twins' plans are kept, unless the level is at its start already.
    pub fn restart(&mut self) {
        if self.asks(Ask::Wish(Wish::Rewind(0.0))) {
            return;
        }
        let has_begun =
            self.tau > 0.0 || self.partner.as_ref().is_some_and(|partner| partner.tau > 0.0);
        let kept = |plan: &Plan| if has_begun { plan.restarted() } else { Plan::default() };
        self.plan = kept(&self.plan);
        self.partner = self
            .partner
            .take()
            .map(|partner| Partner { plan: kept(&partner.plan), ..Partner::of(self.who) });
        self.start_afresh();
    }

    /// Builds the world anew, with the same view, speed, plan and partner.
    pub(super) fn start_afresh(&mut self) {
        if let Ok(fresh) = Self::flying(self.level.clone(), self.who, self.partner.clone()) {
            *self = Self {
                sight: self.sight,
                speed: self.speed,
                plan: std::mem::take(&mut self.plan),
                company: self.company.take(),
                ..fresh
            };
        }
    }

    pub fn pilot(&self) -> Option<PilotView<'_>> {
        self.world.pilot(self.who)
    }

    pub fn allows(&self, ability: Ability) -> bool {
        !self.is_onlooker() && self.pilot().is_some_and(|pilot| pilot.allows(ability))
    }

    /// The reading of the player's clock, by which links and exports go whichever twin is flown.
    pub fn player_tau(&self) -> f64 {
        let player = self.world.player().filter(|&player| player != self.observer);
        player.and_then(|player| self.world.clock(player).ok()).unwrap_or(self.tau)
    }

    pub fn tau(&self) -> f64 {
        self.tau
    }

    /// The present world time and proper time, or those of the outcome once the level has ended.
    pub fn stamp(&self) -> Stamp {
        let tau = self.world.clock(self.observer).unwrap_or(self.tau);
        let outcome = self.world.outcome().filter(|_| self.who == Who::Player);
        outcome.map_or(Stamp { time: self.world.time(), tau }, |outcome| outcome.at)
    }

    /// The route that is being flown.
    pub fn active_route(&self) -> Option<&RoutePreview> {
        self.timeline
            .route_at(self.tau)
            .filter(|_| self.pilot().is_some_and(PilotView::is_manoeuvring))
    }

    pub fn timeline_end(&self) -> f64 {
        self.timeline.end
    }

    /// Goes back, or forward again, to a moment that has been played. What came after is kept until
    /// play goes on from there.
    pub fn seek(&mut self, tau: f64) {
        self.tau = tau.clamp(0.0, self.timeline.end);
        self.world = self.timeline.world_at(self.observer, self.tau);
        (self.run_state, self.error, self.sounds) =
            (RunState::Waiting, None, SoundEffects::default());
        self.stopwatch.rewind_to(self.stamp());
        self.forget_held_inputs();
        self.contacts.retain(|contact| contact.event.time <= self.world.time());
        if let Some(playback) = &mut self.playback {
            playback.rewind_to(self.timeline.count_until(self.tau));
        }
        self.plan.rewind_to(self.tau);
        self.rehearsal = None;
        self.forecast.clear();
    }

    /// Makes the next frame resend the held inputs, so that the world drops any that the player
    /// does not hold. NaN differs from every value.
    pub(super) fn forget_held_inputs(&mut self) {
        (self.thrust, self.reel) = (DVec2::NAN, f64::NAN);
    }

    pub fn view_from(&mut self, id: ObjectId) {
        if self.world.scenery_view(id, self.sight).is_ok() {
            self.eye = id;
        }
    }

    pub fn name(&self, id: ObjectId, language: Language) -> String {
        self.level.looks().name(&self.world, id, language)
    }

    /// The look of the character that spoke within `DIALOGUE_TIME`, which holds its line.
    pub fn speaker(&self) -> Option<&Look> {
        let is_recent = |&(_, since): &(_, f64)| {
            (since..since + DIALOGUE_TIME * self.level.time_scale()).contains(&self.tau)
        };
        Some(self.level.looks().object(&self.world, self.speaker.filter(is_recent)?.0))
    }

    /// A cheap view without a forecast, which is enough to find places in the level.
    pub fn scenery(&self, sight: Sight) -> Option<View<'_>> {
        self.world.scenery_view(self.eye, sight).ok()
    }

    pub fn pause(&mut self) {
        if self.run_state == RunState::Running && self.company.is_none() {
            self.run_state = RunState::Paused;
        }
    }

    pub fn toggle_pause(&mut self) {
        let (wish, state) = match self.run_state {
            RunState::Running => (Wish::Pause, RunState::Paused),
            _ => (Wish::Go, RunState::Running),
        };
        if !self.asks(Ask::Wish(wish)) {
            self.run_state = state;
        }
    }

    pub fn is_steering(&self) -> bool {
        self.was_steering
    }

    pub fn is_running(&self) -> bool {
        self.run_state == RunState::Running && !self.is_over()
    }

    pub fn win(&self) -> Option<Stamp> {
        self.world.outcome().filter(|outcome| outcome.fate == Fate::Won).map(|outcome| outcome.at)
    }

    pub fn is_over(&self) -> bool {
        self.world.outcome().is_some() || self.error.is_some()
    }

    /// Whether the time for the pilot's next goal has run out.
    pub fn is_too_late(&self) -> bool {
        self.pilot().and_then(PilotView::next_goal).is_some_and(|goal| {
            goal.own_time.is_past(self.tau) || goal.world_time.is_past(self.world.time())
        })
    }

    /// Advances the observer's proper time by `seconds`, if the session is running.
    pub fn advance(&mut self, seconds: f64) {
        if self.is_running() && seconds > 0.0 && self.company.is_none() {
            self.play_to(self.tau + seconds);
        }
    }

    /// Advances the world to proper time `tau`. Returns false if the frame's work budget ran out
    /// first, or the play is over.
    pub(super) fn advance_to(&mut self, tau: f64) -> bool {
        self.timeline.truncate(self.tau);
        (self.tau, self.rehearsal) = (tau, None);
        self.plan.rewind_to(f64::INFINITY);
        let advance = Target::clock(self.observer, tau).approach(&mut self.world, WORK_PER_FRAME);
        match advance.arrived {
            Ok(true) | Err(WorldError::Ended { .. }) => {}
            // Out of budget. Stop just past the world's clock, so that inputs follow the handled events.
            Ok(false) => {
                self.tau = self
                    .world
                    .clock(self.observer)
                    .map_or(self.tau, |clock| clock + 1e-9 * self.level.time_scale())
            }
            Err(error) => self.error = Some(error),
        }
        for happening in advance.happenings {
            self.sounds.queue(&self.world, &happening);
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
            None => self.timeline.record_advance(self.tau, &self.world),
        }
        self.trails.follow(&self.world);
        if self.world.state(self.eye).is_err() {
            self.eye = self.observer;
        }
        self.contacts.drain(..self.contacts.len().saturating_sub(MAX_CONTACTS));
        self.tau == tau && !self.is_over()
    }

    /// Applies a player's input at the proper time on screen, so that it shows in the next frame.
    /// It also starts a waiting or paused session.
    pub fn act(&mut self, input: Input) {
        let is_possible = self.allows(input.ability())
            || (input == Input::Use && self.pilot().and_then(PilotView::usable).is_some());
        let is_bystander = self.is_onlooker() || (self.company.is_some() && self.is_looking_back());
        if is_possible && !is_bystander && !self.is_over() && self.apply_input(input) {
            // The player has taken over, and lets go of what the replay held.
            if self.playback.take().is_some_and(|playback| playback.may_hold_inputs()) {
                self.forget_held_inputs();
            }
            self.plan.forget_flights_from(self.tau);
            if self.run_state != RunState::Running {
                self.toggle_pause();
            }
        }
    }

    /// Gives an input to the world, and records it if it is accepted. Returns whether it was.
    pub(super) fn apply_input(&mut self, input: Input) -> bool {
        let is_accepted = self.world.input_for(self.who, self.tau, input.clone()).is_ok();
        if is_accepted {
            self.timeline.truncate(self.tau);
            self.timeline.record_input(self.tau, input, &self.world);
        }
        is_accepted
    }

    /// Passes on the held keys whenever they change. Starting to steer ends a pause, but steering that
    /// has gone on since before the pause does not.
    pub fn set_held_inputs(&mut self, thrust: DVec2, throttle: f64, reel: f64) {
        let is_slight = self.company.is_some() && thrust.distance(self.thrust) < LEAST_SHARED_TURN;
        let thrust = if is_slight { self.thrust } else { thrust };
        let is_steering = thrust != DVec2::ZERO || reel != 0.0;
        let was_steering = std::mem::replace(&mut self.was_steering, is_steering);
        match self.run_state {
            RunState::Paused if is_steering && !was_steering => self.forget_held_inputs(),
            RunState::Paused => return,
            RunState::Running if !self.is_following() => {}
            _ if !is_steering => return,
            _ => {}
        }
        if thrust != DVec2::ZERO
            && self
                .pilot()
                .is_some_and(|pilot| pilot.allows(Ability::Thrust) && pilot.throttle() != throttle)
        {
            self.act(Input::Throttle(throttle));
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
    use propertime_level::Replay;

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
            session.set_held_inputs(DVec2::X, 1.0, 0.0);
            play(&mut session, 2, rate);
            let state = session.world.state(session.observer).unwrap();
            assert!((state.tau - 2.0).abs() < 1e-9 && (state.gamma - 1.0_f64.cosh()).abs() < 1e-9);
        }
    }

    #[test]
    fn a_jump_back_and_forward_keeps_the_worldline_and_the_route() {
        let mut session = session("");
        [20.0, -20.0].into_iter().for_each(|x| session.lay_waypoint(DVec2::new(x, 0.0), 0.0));
        session.run_plans();
        play(&mut session, 6, 50);
        let farthest = |session: &Session| {
            let trails = session.trails.up_to(&session.world);
            trails.path(session.observer).map(|event| event.position.x).fold(0.0, f64::max)
        };
        // At 0.6c the player covers 7.5 m in each of its seconds, and the trail has a sample every 0.3 m.
        for (tau, reach) in [(1.0, 7.5), (5.5, 20.0)] {
            session.seek(tau);
            assert!(
                (farthest(&session) - reach).abs() < 0.3 && session.active_route().is_some(),
                "{tau}"
            );
        }
        session.act(Input::Brake);
        assert!(session.active_route().is_none());
    }

    #[test]
    fn a_throttle_is_recorded_only_when_it_changes() {
        let mut session = session("thrust = 4");
        for throttle in [1.0, 1.0, 0.25, 0.25] {
            session.set_held_inputs(DVec2::X, throttle, 0.0);
            session.advance(0.1);
            assert_eq!(session.world.state(session.observer).unwrap().thrust.x, 4.0 * throttle);
        }
        let text = Replay::write(&session.own_entries(), &session.world);
        let inputs: Vec<_> = Replay::parse("test", &text, 10.0)
            .unwrap()
            .entries()
            .map(|entry| entry.input.clone())
            .collect();
        assert_eq!(inputs, [Input::Thrust(DVec2::X), Input::Throttle(0.25)]);
    }

    #[test]
    fn scrubbing_back_and_forth_gives_the_worlds_that_were_played() {
        let mut session = session("[[wall]]\npath = [[9, -50], [9, 50]]");
        let mut hashes = Vec::new();
        for step in 0..200 {
            session.set_held_inputs(DVec2::from_angle(f64::from(step / 20)), 1.0, 0.0);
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

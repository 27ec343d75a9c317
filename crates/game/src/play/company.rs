//! A session whose other twin is flown by another player. The room runs the clocks, and what would change them is asked for.

use super::plan::Plan;
use super::twins::Partner;
use super::{RunState, Session};
use propertime::{DVec2, Sight, Who, World, WorldError};
use propertime_level::Level;
use propertime_level::plan::Part;
use propertime_net::{Cause, Pair, Revision, Wish};

/// The most steps in which one frame catches up with the room, and in which a whole play is taken over.
const STEPS: (u32, u32) = (50, 5000);
/// A step covers this many seconds, or this part of what is left, so that a change of speed cannot carry it far beyond.
const STRIDE: (f64, f64) = (0.02, 0.1);

/// Something that the player has done, for the room to act on.
#[derive(Clone, Debug, PartialEq)]
pub enum Ask {
    Wish(Wish),
    /// Agrees to whatever the other has asked for, or else asks to play on.
    Onward,
    Point(DVec2),
}

/// A place that one of the pair is pointing at.
pub struct Pointer {
    pub place: DVec2,
    pub name: String,
    /// The local time at which it began.
    pub since: f64,
}

#[derive(Default)]
pub struct Company {
    pub asks: Vec<Ask>,
    pub pointers: Vec<Pointer>,
    is_onlooker: bool,
}

impl Session {
    /// For the player of `who`, or for an onlooker.
    pub fn in_company(level: Level, who: Option<Who>) -> Result<Self, WorldError> {
        let flown = who.unwrap_or_default();
        let mut session =
            Self::flying(level, flown, Some(Partner { is_remote: true, ..Partner::of(flown) }))?;
        (session.company, session.sight) =
            (Some(Company { is_onlooker: who.is_none(), ..Company::default() }), Sight::Seen);
        Ok(session)
    }

    /// Passes something on to the room, and returns whether there is one.
    pub fn asks(&mut self, ask: Ask) -> bool {
        self.company.as_mut().map(|company| company.asks.push(ask)).is_some()
    }

    pub fn is_onlooker(&self) -> bool {
        self.company.as_ref().is_some_and(|company| company.is_onlooker)
    }

    /// Whether the screen has an earlier moment than the latest that has been played.
    pub fn is_looking_back(&self) -> bool {
        self.tau() < self.timeline.end
    }

    pub(super) fn watch_other_twin(&mut self) {
        let other = self.world.pilots().map(|pilot| pilot.id()).find(|&id| id != self.eye);
        if let Some(other) = other.filter(|_| self.is_onlooker()) {
            self.view_from(other);
        }
    }

    /// Plays the level again from the room's inputs, up to a world time.
    pub fn take_over(&mut self, pair: &Pair, cause: Cause, time: f64) {
        let (mut plan, eye, is_onlooker) =
            (std::mem::take(&mut self.plan), self.eye, self.is_onlooker());
        if cause == Cause::Planned && !plan.is_empty() {
            plan.fly(self.tau());
        }
        let (own, others): (Vec<_>, _) =
            (Who::ALL.into_iter().flat_map(|who| pair.entries(who).iter().cloned()))
                .partition(|entry| entry.who == self.who && !is_onlooker);
        self.partner = Some(Partner { entries: others, is_remote: true, ..Partner::of(self.who) });
        self.start_afresh();
        self.follow(own);
        self.step_to(time, STEPS.1);
        if self.playback.take_if(|playback| playback.is_spent()).is_some() {
            self.forget_held_inputs();
        }
        if cause == Cause::Rewound {
            plan.rewind_to(self.tau());
        }
        (self.plan, self.sounds) = (plan, Default::default());
        self.view_from(eye);
        self.take_partners_plan(pair);
    }

    /// Takes in a change to inputs that another player gives. Returns false if the play must be taken over afresh.
    pub fn hear(&mut self, revision: &Revision) -> bool {
        let change = |world: &mut World| revision.feed(world).is_ok();
        let Some(partner) = self.partner.as_mut().filter(|_| self.timeline.revise(change)) else {
            return false;
        };
        let (mut theirs, rest): (Vec<_>, Vec<_>) =
            partner.entries.drain(..).partition(|entry| entry.who == revision.who);
        revision.apply(&mut theirs);
        (partner.entries, self.rehearsal) = ([theirs, rest].concat(), None);
        if !change(&mut self.world) {
            self.world = self.timeline.world_at(self.observer, self.tau());
            self.forecast.clear();
            if !self.is_looking_back() {
                // The new past may have an outcome in it.
                self.keeping_plan(|session| _ = session.advance_to(session.tau()));
            }
        }
        true
    }

    pub fn take_partners_plan(&mut self, pair: &Pair) {
        if let Some(partner) = &mut self.partner {
            let plan = pair
                .partners_plan()
                .map(|(part, kept)| (Plan::of(part.steps.clone()), part.from, kept));
            (partner.plan, partner.tau, partner.before_plan) =
                plan.unwrap_or((Plan::default(), 0.0, usize::MAX));
            self.rehearsal = None;
        }
    }

    /// The plan that is laid while the clocks stand still, and how many inputs come before it.
    pub fn plan_to_share(&self) -> Option<(Part, usize)> {
        let part = Part { who: self.who, from: self.tau(), steps: self.plan.steps().into() };
        (self.run_state != RunState::Running && !self.plan.is_empty())
            .then(|| (part, self.timeline.count_until(self.tau())))
    }

    /// Follows the room's clocks, which have reached a world time.
    pub fn keep_up(&mut self, time: f64, is_running: bool) {
        self.run_state = match is_running {
            true => RunState::Running,
            false if time == 0.0 => RunState::Waiting,
            false => RunState::Paused,
        };
        match self.is_looking_back() {
            true => {}
            false if is_running => self.step_to(time, STEPS.0),
            false => self.keeping_plan(|session| session.step_to(time, STEPS.0)),
        }
    }

    /// Advancing clears a plan that a rewind has brought back, as the player has then gone on without it.
    fn keeping_plan(&mut self, advance: impl FnOnce(&mut Self)) {
        let plan = std::mem::take(&mut self.plan);
        advance(self);
        self.plan = plan;
    }

    fn step_to(&mut self, time: f64, steps: u32) {
        let scale = self.level.time_scale();
        for _ in 0..steps {
            let left = time - self.world.time();
            let Some(state) = self
                .world
                .state(self.observer)
                .ok()
                .filter(|_| left > 1e-6 * scale && !self.is_over())
            else {
                return;
            };
            let rate = self.world.spacetime().chart(state.position).lapse / state.gamma;
            self.play_to(
                self.tau() + (rate * left).min((STRIDE.1 * rate * left).max(STRIDE.0 * scale)),
            );
        }
    }
}

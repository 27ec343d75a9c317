//! Pilots: the player, its twin and the ships of a shared world. All run the same code.
//!
//! A [`Pilot`] takes inputs and has the abilities; [`Pilots`] schedules them and keeps the score.
//! They act through the physics, and know of devices only by messages.

mod aim;
mod autopilot;
mod carry;
mod goals;
mod grapple;
mod handling;
mod input;
mod jump;
mod preview;
mod route;
mod state;

pub use aim::Aim;
pub(crate) use goals::Progress;
pub(crate) use grapple::Hook;
pub use grapple::{GrappleState, Swing};
pub(crate) use handling::Handling;
pub use handling::{Ability, Grapple, Transition};
pub use input::{Input, Waypoint};
pub use preview::RoutePreview;
pub(crate) use state::Pilot;

use crate::body::{Bodies, BodyId, EndCause, TickLevel};
use crate::common::{Agenda, DeviceMessage, Fate, Happening, Outcome, Stamp, Who, WorldError};
use crate::link::Links;
use crate::physics::Physics;
use crate::prediction::Predictor;
use std::collections::{BTreeMap, BTreeSet};

/// What a schedule is worked out from.
pub type Scene<'w> = (&'w Bodies, &'w Predictor, &'w Links);

#[derive(Clone, Debug)]
pub struct Pilots {
    by_body: BTreeMap<BodyId, Pilot>,
    /// The bodies of the player and the twin, in the order of [`Who::ALL`].
    main_pilots: Vec<BodyId>,
    /// By body id: when each pilot next takes an input, or ends a stage of a manoeuvre, a jump or a
    /// throw.
    actions: Agenda,
    /// By body id: when each pilot must next be checked for goals, pits, a wedged load and a cut rope.
    checks: Agenda,
    /// The bodies of the pilots whose hooks have caught, and perhaps of some that have let go since.
    roped: BTreeSet<BodyId>,
    progress: Progress,
}

impl Pilots {
    pub fn new(progress: Progress) -> Self {
        let (actions, checks) = Default::default();
        Self {
            by_body: BTreeMap::new(),
            main_pilots: Vec::new(),
            actions,
            checks,
            roped: BTreeSet::new(),
            progress,
        }
    }

    /// Adds a pilot, in place of any that had the same body or the same part to play.
    pub fn add(&mut self, mut pilot: Pilot) {
        // The bodies of spent hooks go with the slot, or each new ship would need more.
        pilot
            .throws
            .extend(self.by_body.remove(&pilot.body).into_iter().flat_map(|old| old.throws));
        if let Some(who) = pilot.who {
            match self.main_pilots.get_mut(who as usize) {
                Some(old) => *old = pilot.body,
                None => self.main_pilots.push(pilot.body),
            }
        }
        self.actions.grow(pilot.body as usize + 1);
        self.checks.grow(pilot.body as usize + 1);
        self.by_body.insert(pilot.body, pilot);
    }

    /// Drops the pilots of bodies that have been freed.
    pub fn forget(&mut self, freed: &BTreeSet<BodyId>) {
        self.by_body.retain(|id, _| !freed.contains(id));
        self.roped.retain(|id| !freed.contains(id));
    }

    pub fn iter(&self) -> impl Iterator<Item = &Pilot> {
        self.by_body.values()
    }

    /// Has the goals and pits looked for anew.
    pub fn recheck(&mut self, physics: &Physics) {
        let ids: Vec<_> = self.by_body.keys().copied().collect();
        ids.into_iter().for_each(|id| self.schedule_check(physics, id));
    }

    /// The player and then the twin, as far as the world has them.
    #[inline]
    pub fn main_pilots(&self) -> impl Iterator<Item = &Pilot> {
        self.main_pilots.iter().map(|id| &self.by_body[id])
    }

    pub fn get(&self, who: Who) -> Result<&Pilot, WorldError> {
        self.main_pilots().nth(who as usize).ok_or(match who {
            Who::Player => WorldError::NoPlayer,
            Who::Twin => WorldError::NoTwin,
        })
    }

    /// The pilot whose body this is.
    #[inline]
    pub fn of(&self, id: BodyId) -> Option<&Pilot> {
        self.by_body.get(&id)
    }

    /// Whether this is the body of the player or the twin, and more inputs may come for it.
    #[inline]
    pub fn is_undecided(&self, id: BodyId) -> bool {
        self.main_pilots.contains(&id) && !self.by_body[&id].inputs_are_closed
    }

    /// Changes the pilot whose body this is, if there is one, and then schedules its next action.
    pub fn update<T>(
        &mut self,
        physics: &mut Physics,
        id: BodyId,
        change: impl FnOnce(&mut Pilot, &mut Physics) -> T,
    ) -> Option<T> {
        let pilot = self.by_body.get_mut(&id)?;
        let result = change(pilot, physics);
        if matches!(pilot.hook, Hook::Caught { .. }) {
            self.roped.insert(id);
        } else {
            self.roped.remove(&id);
        }
        self.actions.set(id, pilot.next_action(&physics.bodies));
        Some(result)
    }

    /// Sets what a pilot is shown to hold and to have thrown, for a replica.
    pub fn show(&mut self, id: BodyId, held: Option<BodyId>, hook: BodyId) {
        if let Some(pilot) = self.by_body.get_mut(&id) {
            (pilot.held, pilot.hook) =
                (held, Hook::Flying { body: hook, expiry_tau: f64::INFINITY });
        }
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    pub fn progress_mut(&mut self) -> &mut Progress {
        &mut self.progress
    }

    #[inline]
    pub fn next_action(&self) -> (f64, BodyId) {
        self.actions.first()
    }

    #[inline]
    pub fn next_check(&self) -> (f64, BodyId) {
        self.checks.first()
    }

    /// Schedules anew the pilots among the bodies that have `changed`.
    #[inline]
    pub fn refresh(&mut self, scene @ (bodies, ..): Scene, changed: &[BodyId]) {
        for &id in changed.iter().filter(|&&id| bodies.is_piloted(id)) {
            self.actions.set(id, self.by_body[&id].next_action(bodies));
            let pilot = &self.by_body[&id];
            let due = match bodies[id].ended() {
                Some(_) => f64::INFINITY,
                None => {
                    self.progress.next_check_time(bodies, pilot).min(pilot.next_load_check(bodies))
                }
            };
            self.checks.set(id, due);
        }
        for &id in &self.roped {
            self.checks.bring_forward(id, self.by_body[&id].next_rope_check(scene, Some(changed)));
        }
    }

    /// Checks a pilot for a wedged load, a cut rope, a goal and a pit.
    pub fn check(&mut self, physics: &mut Physics, id: BodyId) {
        self.update(physics, id, |pilot, physics| {
            pilot.check_load(physics);
            pilot.check_rope(physics);
        });
        if let Some(fate) = self.progress.check(physics, &self.by_body[&id]) {
            self.decide(physics, id, fate);
        }
        self.schedule_check(physics, id);
    }

    fn schedule_check(&mut self, Physics { bodies, predictor, links, .. }: &Physics, id: BodyId) {
        self.refresh((bodies, predictor, links), &[id]);
    }

    /// Reels the ropes and draws in the loads of the pilots at one level, by one step. Returns whether
    /// that needs further ticks.
    pub fn tick(&mut self, physics: &mut Physics, level: TickLevel) -> bool {
        let mut keep_awake = false;
        for pilot in self.by_body.values_mut() {
            let is_due =
                |bodies: &Bodies, id| bodies.tick_level(id) == level && !bodies[id].skips_a_tick;
            if is_due(&physics.bodies, pilot.body) {
                keep_awake |= pilot.tick_grapple(physics, level.step());
            }
            if pilot.held.is_some_and(|load| is_due(&physics.bodies, load)) {
                keep_awake |= pilot.tick_load(physics, level.step());
            }
        }
        keep_awake
    }

    pub fn receive(&mut self, physics: &mut Physics, message: DeviceMessage) {
        match message {
            DeviceMessage::Defeat(pilot, _) if physics.bodies.resolve(pilot).is_none() => {}
            DeviceMessage::Defeat(pilot, fate) => self.decide(physics, pilot.0, fate),
            DeviceMessage::Switched(source, at) => {
                if self.progress.receive_signal(&physics.bodies, source, at) {
                    self.recheck(physics);
                }
            }
        }
    }

    /// Acts on the end of a body. A pilot that has ended lets go of everything, and a load that has
    /// ended is dropped.
    pub fn note_end(&mut self, physics: &mut Physics, id: BodyId, cause: EndCause) {
        if cause == EndCause::Swallowed {
            self.decide(physics, id, Fate::Swallowed);
        }
        self.update(physics, physics.bodies[id].family, |pilot, physics| {
            if pilot.body == id {
                pilot.release(physics);
            }
            if pilot.body == id || pilot.held == Some(id) {
                pilot.drop_load(physics);
            }
        });
    }

    /// Ends the level with the fate of the player or the twin. Any fate but winning ends that body.
    fn decide(&mut self, physics: &mut Physics, id: BodyId, fate: Fate) {
        let Some(pilot) = self.of(id) else { return };
        let Some(who) = pilot.who else {
            if fate == Fate::Swallowed || physics.bodies[id].ended().is_none() {
                physics.happenings.push(Happening::Lost(physics.bodies.handle(id), fate));
                physics.end(id, EndCause::Removed);
            }
            return;
        };
        let at = Stamp {
            time: physics.bodies.now(),
            tau: physics.bodies.moment(self.main_pilots[0]).tau,
        };
        physics.happenings.extend(self.progress.conclude(Outcome { fate, at, who }));
        if fate != Fate::Won {
            physics.end(id, EndCause::Removed);
        }
    }
}

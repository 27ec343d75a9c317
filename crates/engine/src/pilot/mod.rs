//! Pilots, which are the player and its twin: their inputs, and all that they can do.

mod autopilot;
mod carry;
mod flight;
mod goals;
mod grapple;
mod input;
mod jump;
mod route;
mod steering;
mod view;

pub use flight::RoutePreview;
pub use goals::{Fate, Outcome, Stamp};
pub use grapple::{Aim, GrappleState, Swing};
pub use input::{Input, Waypoint};
pub use view::PilotView;

use crate::body::BodyId;
use crate::spacetime::Moment;
use crate::{Ability, DVec2, Grapple, Jump, ObjectId, Transition, Who, World, WorldError};
use autopilot::Autopilot;
use carry::Load;
pub(crate) use grapple::Hook;
use std::collections::VecDeque;
pub(crate) use steering::headroom;

/// What the level allows a pilot, with the defaults filled in.
#[derive(Clone, Debug)]
pub(crate) struct Handling {
    pub thrust: f64,
    pub speed: f64,
    /// The greatest `gamma v / c`.
    pub limit: f64,
    pub transition: Transition,
    pub jump: Jump,
    pub grapple: Grapple,
    pub switched_off: Vec<Ability>,
}

#[derive(Clone, Debug)]
pub(crate) struct Pilot {
    pub who: Who,
    pub body: BodyId,
    pub handling: Handling,
    inputs: VecDeque<(f64, Input)>,
    latest_input: f64,
    pub inputs_are_closed: bool,
    /// The proper acceleration that the held keys ask for.
    thrust: DVec2,
    autopilot: Option<Autopilot>,
    /// Readings of its clock at which the course, and the jump, are due for a change.
    review: f64,
    landing: f64,
    takeoffs: Vec<f64>,
    pub hook: Hook,
    /// The world time and the body of each throw whose hook is still kept, the oldest first.
    throws: VecDeque<(f64, BodyId)>,
    /// From -1 (in) to 1 (out).
    reel: f64,
    load: Option<Load>,
    /// How many of its own goals it has reached.
    pub goals_taken: usize,
    /// World times.
    pub due: f64,
    pub watch_due: f64,
}

impl Pilot {
    pub fn new(who: Who, body: BodyId, handling: Handling) -> Self {
        Self {
            who,
            body,
            handling,
            inputs: VecDeque::new(),
            latest_input: 0.0,
            inputs_are_closed: false,
            thrust: DVec2::ZERO,
            autopilot: None,
            review: f64::INFINITY,
            landing: f64::INFINITY,
            takeoffs: Vec::new(),
            hook: Hook::Idle,
            throws: VecDeque::new(),
            reel: 0.0,
            load: None,
            goals_taken: 0,
            due: f64::INFINITY,
            watch_due: f64::INFINITY,
        }
    }

    /// The reading of its clock at which something is next due.
    fn next_tau(&self) -> f64 {
        let input = self.inputs.front().map_or(f64::INFINITY, |input| input.0);
        self.review.min(self.landing).min(self.hook.gives_up()).min(input)
    }
}

/// A world's pilots, and how far they have got together.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pilots {
    /// In the order of [`Who::ALL`].
    all: Vec<Pilot>,
    /// When each goal was reached, the earliest first.
    pub reached: Vec<Stamp>,
    outcome: Option<Outcome>,
}

impl Pilots {
    pub fn add(&mut self, pilot: Pilot) {
        debug_assert_eq!(pilot.who as usize, self.all.len());
        self.all.push(pilot);
    }

    #[inline]
    pub fn iter(&self) -> std::slice::Iter<'_, Pilot> {
        self.all.iter()
    }

    /// It borrows nothing, so the world can be changed for each in turn.
    #[inline]
    pub fn each(&self) -> impl Iterator<Item = Who> + use<> {
        Who::ALL.into_iter().take(self.all.len())
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn get(&self, who: Who) -> Result<&Pilot, WorldError> {
        self.all.get(who as usize).ok_or(match who {
            Who::Player => WorldError::NoPlayer,
            Who::Twin => WorldError::NoTwin,
        })
    }

    /// The pilot whose body this is.
    #[inline]
    pub fn of(&self, id: BodyId) -> Option<&Pilot> {
        self.all.iter().find(|pilot| pilot.body == id)
    }
}

impl std::ops::Index<Who> for Pilots {
    type Output = Pilot;

    fn index(&self, who: Who) -> &Pilot {
        &self.all[who as usize]
    }
}

impl std::ops::IndexMut<Who> for Pilots {
    fn index_mut(&mut self, who: Who) -> &mut Pilot {
        &mut self.all[who as usize]
    }
}

impl World {
    /// The player, if this world has one.
    pub fn player(&self) -> Option<ObjectId> {
        self.pilot(Who::Player).map(PilotView::id)
    }

    /// Whether there is a player, and the level leaves it this ability.
    pub fn allows(&self, ability: Ability) -> bool {
        self.pilot(Who::Player).is_some_and(|player| player.allows(ability))
    }

    /// The speed of the player's route or cruise, where its input gives none.
    pub fn cruise_speed(&self) -> Result<f64, WorldError> {
        self.pilots.get(Who::Player).map(|player| player.handling.speed)
    }

    /// Whether the player is in the middle of a route, or of the transition of a cruise or a brake.
    pub fn is_manoeuvring(&self) -> bool {
        self.pilot(Who::Player).is_some_and(PilotView::is_manoeuvring)
    }

    #[inline]
    pub(crate) fn is_piloted(&self, id: BodyId) -> bool {
        self.pilots.of(id).is_some()
    }

    pub(crate) fn schedule_pilot(&mut self, who: Who) {
        let pilot = &mut self.pilots[who];
        let (body, tau) = (&self.bodies[pilot.body as usize], pilot.next_tau());
        let is_idle = tau == f64::INFINITY || body.ended().is_some();
        pilot.due = if is_idle {
            f64::INFINITY
        } else {
            body.worldline.last().time_at(tau, self.spacetime.c())
        };
    }

    pub(crate) fn attend_pilot(&mut self, who: Who) {
        let pilot = &mut self.pilots[who];
        let (id, due) = (pilot.body, pilot.next_tau());
        // Starting from the clock, not from the world time, keeps the stamp of an input exact.
        let piece = self.bodies[id as usize].worldline.last();
        let tau = due.max(piece.start_tau());
        let mut frame = piece.frame_at(tau, self.spacetime.c());
        frame.origin.time = frame.origin.time.min(self.now);
        let moment = Moment { frame, tau };
        if due == pilot.review {
            self.fly_on(who, moment);
        } else if due == pilot.landing {
            self.land(who);
        } else if due == pilot.hook.gives_up() {
            self.release(who);
        } else if let Some((_, input)) = pilot.inputs.pop_front() {
            self.obey(who, input, moment);
        }
        self.schedule_pilot(who);
    }

    /// Looks after what the pilots hold. Returns whether that needs further ticks.
    pub(crate) fn tend_pilots(&mut self, tick: f64) -> bool {
        let mut restless = false;
        for who in self.pilots.each() {
            restless |= self.tend_grapple(who, tick) | self.tend_load(who, tick);
        }
        self.settle();
        restless
    }

    /// Frees the pilots of a body that is about to end. A pilot that ends lets go of everything.
    pub(crate) fn let_go_of(&mut self, id: BodyId) {
        for who in self.pilots.each() {
            let is_own = self.pilots[who].body == id;
            if is_own {
                self.stop_autopilot(id);
                self.release(who);
            }
            if is_own || self.pilots[who].held() == Some(id) {
                self.drop_load(who);
            }
        }
    }
}

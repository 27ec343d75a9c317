//! The player: its inputs, and all that it can do.

mod autopilot;
mod carry;
mod flight;
mod grapple;
mod input;
mod jump;
mod route;
mod steering;
mod watch;

pub use flight::RoutePreview;
pub use grapple::{Aim, GrappleState, Swing};
pub use input::{Input, Waypoint};
pub use watch::{Fate, Outcome, Stamp};

use crate::body::BodyId;
use crate::spacetime::Moment;
use crate::{Ability, DVec2, Grapple, Jump, ObjectId, Transition, World, WorldError};
use autopilot::Autopilot;
use carry::Load;
pub(crate) use grapple::Hook;
use std::collections::VecDeque;
pub(crate) use steering::headroom;

/// What the level allows the player, with the defaults filled in.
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
    pub body: BodyId,
    pub handling: Handling,
    inputs: VecDeque<(f64, Input)>,
    latest_input: f64,
    pub inputs_are_closed: bool,
    /// The proper acceleration that the held keys ask for.
    thrust: DVec2,
    autopilot: Option<Autopilot>,
    /// Readings of the player's clock at which the course, and the jump, are due for a change.
    review: f64,
    landing: f64,
    takeoffs: Vec<f64>,
    pub hook: Hook,
    /// The world time and the body of each throw whose hook is still kept, the oldest first.
    throws: VecDeque<(f64, BodyId)>,
    /// From -1 (in) to 1 (out).
    reel: f64,
    load: Option<Load>,
    pub reached: Vec<Stamp>,
    outcome: Option<Outcome>,
    /// World times.
    pub due: f64,
    pub watch_due: f64,
}

impl Pilot {
    pub fn new(body: BodyId, handling: Handling) -> Self {
        Self {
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
            reached: Vec::new(),
            outcome: None,
            due: f64::INFINITY,
            watch_due: f64::INFINITY,
        }
    }

    /// The reading of the player's clock at which something is next due.
    fn next_tau(&self) -> f64 {
        let input = self.inputs.front().map_or(f64::INFINITY, |input| input.0);
        self.review.min(self.landing).min(self.hook.gives_up()).min(input)
    }
}

impl World {
    /// The player, if this world has one.
    pub fn player(&self) -> Option<ObjectId> {
        self.pilot.as_ref().map(|pilot| ObjectId(pilot.body))
    }

    /// Whether there is a player, and the level leaves it this ability.
    pub fn allows(&self, ability: Ability) -> bool {
        self.pilot.as_ref().is_some_and(|pilot| !pilot.handling.switched_off.contains(&ability))
    }

    /// The speed of a route or a cruise whose input gives none.
    pub fn cruise_speed(&self) -> Result<f64, WorldError> {
        self.pilot().map(|pilot| pilot.handling.speed)
    }

    /// Whether the player is in the middle of a route, or of the transition of a cruise or a brake.
    pub fn is_manoeuvring(&self) -> bool {
        self.pilot.as_ref().is_some_and(|pilot| pilot.autopilot.is_some())
    }

    fn pilot(&self) -> Result<&Pilot, WorldError> {
        self.pilot.as_deref().ok_or(WorldError::NoPlayer)
    }

    #[inline]
    pub(crate) fn is_player(&self, id: BodyId) -> bool {
        self.pilot.as_ref().is_some_and(|pilot| pilot.body == id)
    }

    pub(crate) fn schedule_pilot(&mut self) {
        let Some(pilot) = &mut self.pilot else { return };
        let (body, tau) = (&self.bodies[pilot.body as usize], pilot.next_tau());
        let is_idle = tau == f64::INFINITY || body.ended().is_some();
        pilot.due = if is_idle {
            f64::INFINITY
        } else {
            body.worldline.last().time_at(tau, self.spacetime.c())
        };
    }

    pub(crate) fn attend_pilot(&mut self) {
        let Some(pilot) = &mut self.pilot else { return };
        let (id, due) = (pilot.body, pilot.next_tau());
        // Starting from the clock, not from the world time, keeps the stamp of an input exact.
        let piece = self.bodies[id as usize].worldline.last();
        let tau = due.max(piece.start_tau());
        let mut frame = piece.frame_at(tau, self.spacetime.c());
        frame.origin.time = frame.origin.time.min(self.now);
        let moment = Moment { frame, tau };
        if due == pilot.review {
            self.fly_on(moment);
        } else if due == pilot.landing {
            self.land();
        } else if due == pilot.hook.gives_up() {
            self.release();
        } else if let Some((_, input)) = pilot.inputs.pop_front() {
            self.obey(input, moment);
        }
        self.schedule_pilot();
    }

    /// Looks after what the player holds. Returns whether that needs further ticks.
    pub(crate) fn tend_player(&mut self, tick: f64) -> bool {
        let restless = self.tend_grapple(tick) | self.tend_load(tick);
        self.settle();
        restless
    }

    /// Frees the player of a body that is about to end, or of everything if it is the player.
    pub(crate) fn let_go_of(&mut self, id: BodyId) {
        if self.is_player(id) {
            self.stop_autopilot(id);
            self.release();
        }
        if self.is_player(id) || self.held() == Some(id) {
            self.drop_load();
        }
    }
}

//! What can be asked about one pilot.

use super::{GrappleState, Hook, Pilot, Swing};
use crate::{Ability, Goal, ObjectId, Who, World};

/// The player or its twin, at the present world time.
#[derive(Clone, Copy, Debug)]
pub struct PilotView<'a> {
    world: &'a World,
    pilot: &'a Pilot,
}

impl World {
    /// The player or the twin, if this world has it.
    pub fn pilot(&self, who: Who) -> Option<PilotView<'_>> {
        self.pilots().nth(who as usize)
    }

    /// The player and then the twin, as far as this world has them.
    pub fn pilots(&self) -> impl Iterator<Item = PilotView<'_>> {
        self.pilots.iter().map(|pilot| PilotView { world: self, pilot })
    }
}

impl<'a> PilotView<'a> {
    /// Which of the two it is.
    pub fn who(self) -> Who {
        self.pilot.who
    }

    /// Its object.
    pub fn id(self) -> ObjectId {
        ObjectId(self.pilot.body)
    }

    /// Whether the level leaves it this ability.
    pub fn allows(self, ability: Ability) -> bool {
        !self.pilot.handling.switched_off.contains(&ability)
    }

    /// The speed of a route or a cruise whose input gives none.
    pub fn cruise_speed(self) -> f64 {
        self.pilot.handling.speed
    }

    /// Whether it is in the middle of a route, or of the transition of a cruise or a brake.
    pub fn is_manoeuvring(self) -> bool {
        self.pilot.autopilot.is_some()
    }

    /// The object that it holds or is picking up.
    pub fn load(self) -> Option<ObjectId> {
        self.pilot.held().map(ObjectId)
    }

    /// The read-outs of its rope, while it is attached.
    pub fn swing(self) -> Option<Swing> {
        self.world.swing_of(self.pilot)
    }

    /// What its grapple is doing.
    pub fn grapple_state(self) -> GrappleState {
        match self.swing() {
            Some(swing) if self.pilot.reel == 0.0 && swing.centripetal > 1e-6 => {
                GrappleState::Swinging
            }
            Some(_) => GrappleState::Grappling,
            None if matches!(self.pilot.hook, Hook::Flying { .. }) => GrappleState::Aiming,
            None => GrappleState::Idle,
        }
    }

    /// The goals that it has yet to reach, in order, each with its index in [`World::goals`].
    pub fn goals_left(self) -> impl Iterator<Item = (usize, &'a Goal)> {
        let goals = self.world.goals().iter().enumerate();
        goals.filter(move |(_, goal)| goal.who == self.who()).skip(self.pilot.goals_taken)
    }
}

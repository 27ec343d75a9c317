//! The public inputs of the player and the twin, and the questions about them.

use super::World;
use crate::body::BodyId;
use crate::build::Layers;
use crate::common::{Goal, KeyPath, ObjectId, Outcome, Stamp, Who, WorldError};
use crate::describe::Edit;
use crate::pilot::{
    Ability, Aim, GrappleState, Input, Pilot, RoutePreview, Swing, Transition, Waypoint,
};
use crate::{DVec2, Event};

impl World {
    /// Has the player do `input` when its clock reads `tau`. Inputs are given in order, and not in
    /// the past. One that the level has switched off is accepted, and does nothing.
    pub fn input(&mut self, tau: f64, input: Input) -> Result<(), WorldError> {
        self.input_for(Who::Player, tau, input)
    }

    /// Like [`input`](Self::input), for either pilot. `tau` is on that pilot's clock.
    pub fn input_for(&mut self, who: Who, tau: f64, input: Input) -> Result<(), WorldError> {
        self.apply(Edit::Input(who, tau, input)).map(drop)
    }

    /// Takes back a pilot's last `count` inputs, none of which may have been carried out yet.
    pub fn withdraw_inputs(&mut self, who: Who, count: usize) -> Result<(), WorldError> {
        self.apply(Edit::WithdrawInputs(who, count)).map(drop)
    }

    /// Promises that no more inputs will come. The pilots' future is then decided, and other
    /// objects' views may show it.
    pub fn close_inputs(&mut self) {
        Who::ALL.into_iter().for_each(|who| self.close_inputs_for(who));
    }

    /// Like [`close_inputs`](Self::close_inputs), for one pilot, if the world has it. The other then
    /// sees it as it sees any body.
    pub fn close_inputs_for(&mut self, who: Who) {
        _ = self.apply(Edit::CloseInputs(who));
    }

    /// Whether a body's future hangs on inputs that have yet to come, so that a fork leaves it out.
    #[inline]
    pub(crate) fn is_undecided(&self, id: BodyId) -> bool {
        self.layers.pilots.is_undecided(self.bodies()[id].family)
    }

    /// The player or the twin, if this world has it.
    pub fn pilot(&self, who: Who) -> Option<PilotView<'_>> {
        self.pilots().nth(who as usize)
    }

    /// The player and then the twin, as far as this world has them.
    pub fn pilots(&self) -> impl Iterator<Item = PilotView<'_>> {
        self.layers.pilots.main_pilots().zip(Who::ALL).map(|(pilot, who)| PilotView {
            world: self,
            pilot,
            who,
        })
    }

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
        self.layers.pilots.get(Who::Player).map(|player| player.handling.speed)
    }

    /// Whether the player is in the middle of a route, or of the transition of a cruise or a brake.
    pub fn is_manoeuvring(&self) -> bool {
        self.pilot(Who::Player).is_some_and(PilotView::is_manoeuvring)
    }

    /// The object that the player holds or is picking up.
    pub fn load(&self) -> Option<ObjectId> {
        self.pilot(Who::Player)?.load()
    }

    /// Each pilot that holds or is picking up an object, with that object.
    pub fn loads(&self) -> impl Iterator<Item = [ObjectId; 2]> {
        let pairs = self.layers.pilots.iter().filter_map(|pilot| Some([pilot.body, pilot.held?]));
        pairs.map(|pair| pair.map(|id| self.bodies().handle(id)))
    }

    /// The object that [`Input::Use`] would pick up now.
    pub fn within_reach(&self) -> Option<ObjectId> {
        self.pilot(Who::Player)?.within_reach()
    }

    /// What the player's grapple is doing.
    pub fn grapple_state(&self) -> GrappleState {
        self.pilot(Who::Player).map_or(GrappleState::Idle, PilotView::grapple_state)
    }

    /// The rope's read-outs, while the player is attached.
    pub fn swing(&self) -> Option<Swing> {
        self.pilot(Who::Player)?.swing()
    }

    /// The throw that reaches `place` in the level, or a disc near the line to it. It allows for the
    /// player's motion and the disc's.
    pub fn aim_grapple(&self, place: DVec2) -> Option<Aim> {
        self.pilot(Who::Player)?.aim_grapple(place)
    }

    /// The point of a [`Waypoint`] that means this place in the level, for a player who sets off now.
    pub fn departure_point(&self, place: DVec2) -> Result<DVec2, WorldError> {
        Ok(self.pilot(Who::Player).ok_or(WorldError::NoPlayer)?.departure_point(place))
    }

    /// What [`Input::Route`] with these waypoints would do, if it were given now.
    pub fn preview_route(&self, waypoints: &[Waypoint]) -> Result<RoutePreview, WorldError> {
        self.pilot(Who::Player).ok_or(WorldError::NoPlayer)?.preview_route(waypoints)
    }

    /// The path on which the player would fall for `duration` of its own time, with no thrust and no
    /// rope. It ends early at a wall or a horizon.
    pub fn preview_fall(&self, duration: f64) -> Result<Vec<Event>, WorldError> {
        self.pilot(Who::Player).ok_or(WorldError::NoPlayer)?.preview_fall(duration)
    }

    /// When each goal so far was reached, the earliest first. Each `tau` is that of the pilot who took
    /// it.
    pub fn goals_reached(&self) -> &[Stamp] {
        self.layers.pilots.progress().reached()
    }

    /// The goal that the player must reach next.
    pub fn next_goal(&self) -> Option<&Goal> {
        self.pilot(Who::Player)?.next_goal()
    }

    /// How the level ended, once it has. The first outcome stands.
    pub fn outcome(&self) -> Option<Outcome> {
        self.layers.pilots.progress().outcome()
    }
}

/// The player or its twin, at the present world time.
#[derive(Clone, Copy, Debug)]
pub struct PilotView<'a> {
    world: &'a World,
    pilot: &'a Pilot,
    who: Who,
}

impl<'a> PilotView<'a> {
    /// Which of the two it is.
    pub fn who(self) -> Who {
        self.who
    }

    /// Its object.
    pub fn id(self) -> ObjectId {
        self.world.bodies().handle(self.pilot.body)
    }

    /// Whether the level leaves it this ability.
    pub fn allows(self, ability: Ability) -> bool {
        self.pilot.allows(ability)
    }

    /// The speed of a route or a cruise whose input gives none.
    pub fn cruise_speed(self) -> f64 {
        self.pilot.handling.speed
    }

    /// The part of its full thrust that it uses; see [`Input::Throttle`].
    pub fn throttle(self) -> f64 {
        self.pilot.throttle
    }

    /// The greatest speed that its own inputs reach, in the level's frame; c if there is no limit.
    pub fn max_speed(self) -> f64 {
        self.world.c() / (1.0 + self.pilot.handling.limit.powi(-2)).sqrt()
    }

    /// How a route, a cruise and the brake change its velocity.
    pub fn transition(self) -> Transition {
        self.pilot.handling.transition
    }

    /// Like [`World::departure_point`], for this pilot.
    pub fn departure_point(self, place: DVec2) -> DVec2 {
        self.pilot.departure_point(self.world.bodies(), self.world.time, place)
    }

    /// Like [`World::preview_route`], for this pilot.
    pub fn preview_route(self, waypoints: &[Waypoint]) -> Result<RoutePreview, WorldError> {
        Input::Route(waypoints.to_vec()).check(self.world.spacetime())?;
        Ok(self.pilot.preview_route(self.world.bodies(), self.world.time, waypoints))
    }

    /// Like [`World::preview_fall`], for this pilot.
    pub fn preview_fall(self, duration: f64) -> Result<Vec<Event>, WorldError> {
        self.world.living_body(self.id())?;
        let duration = KeyPath::root("duration").not_negative(duration)?;
        Ok(self.pilot.preview_fall(&self.world.layers.physics, self.world.time, duration))
    }

    /// Like [`World::within_reach`], for this pilot.
    pub fn within_reach(self) -> Option<ObjectId> {
        let nearest = || self.pilot.within_reach(&self.world.layers.physics, self.world.time);
        self.pilot.held.is_none().then(nearest)?.map(|id| self.world.bodies().handle(id))
    }

    /// Like [`World::usable`], for this pilot.
    pub fn usable(self) -> Option<ObjectId> {
        let Layers { devices, physics, .. } = &self.world.layers;
        devices.usable(physics, self.pilot.body, self.world.time)
    }

    /// The goal that it must reach next.
    pub fn next_goal(self) -> Option<&'a Goal> {
        Some(self.goals_left().next()?.1)
    }

    /// Like [`World::aim_grapple`], for this pilot.
    pub fn aim_grapple(self, place: DVec2) -> Option<Aim> {
        self.pilot.aim(&self.world.layers.physics, self.world.time, place)
    }

    /// Whether it is in the middle of a route, or of the transition of a cruise or a brake.
    pub fn is_manoeuvring(self) -> bool {
        self.world.bodies().is_manoeuvring(self.pilot.body)
    }

    /// The object that it holds or is picking up.
    pub fn load(self) -> Option<ObjectId> {
        self.pilot.held.map(|id| self.world.bodies().handle(id))
    }

    /// The read-outs of its rope, while it is attached.
    pub fn swing(self) -> Option<Swing> {
        self.pilot.swing(&self.world.layers.physics)
    }

    /// What its grapple is doing.
    pub fn grapple_state(self) -> GrappleState {
        self.pilot.grapple_state(&self.world.layers.physics)
    }

    /// The goals that it has yet to reach, in order, each with its index in [`World::goals`].
    pub fn goals_left(self) -> impl Iterator<Item = (usize, &'a Goal)> {
        self.world.layers.pilots.progress().goals_left(self.who)
    }
}

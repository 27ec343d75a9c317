//! What a device can know and do at one event.

use super::state::DeviceState;
use super::{Devices, Laser};
use crate::body::{BodyId, Collider, EndCause};
use crate::common::{DeviceMessage, Fate, Happening, ObjectId};
use crate::eye::{Eye, Sighting};
use crate::physics::Physics;
use crate::spacetime::{Frame, Moment};
use crate::{DVec2, Sight};

/// No signal arrives sooner than this, so that a loop cannot hang.
pub const REACTION_TIME: f64 = 1e-3;

/// A device's object, at the event of a [`Stimulus`](super::Stimulus). It offers only what could be
/// known there.
#[derive(Debug)]
pub struct Host<'w> {
    pub(super) devices: &'w mut Devices,
    pub(super) physics: &'w mut Physics,
    pub(super) index: usize,
    pub(super) body: BodyId,
    pub(super) moment: Moment,
}

impl Host<'_> {
    fn state(&self) -> &DeviceState {
        &self.devices.list[self.index]
    }

    fn eye(&self) -> Eye {
        let bodies = &self.physics.bodies;
        Eye::new(
            bodies.spacetime(),
            bodies[self.body].worldline.at_tau(self.tau(), bodies.c()),
            Sight::Seen,
        )
    }

    /// The reading of its own clock.
    pub fn tau(&self) -> f64 {
        self.moment.tau
    }

    /// Its event, velocity and axes.
    pub fn frame(&self) -> &Frame {
        &self.moment.frame
    }

    /// The speed of light.
    pub fn c(&self) -> f64 {
        self.physics.bodies.c()
    }

    /// The player and the twin, as far as the world has them.
    pub fn pilots(&self) -> Vec<ObjectId> {
        self.devices.main_pilots.clone()
    }

    /// Whether `visitor` is `wanted`, or is a ship that stands in for it in a shared world.
    pub fn counts_as(&self, visitor: ObjectId, wanted: ObjectId) -> bool {
        let is_piloted =
            self.physics.bodies.get(visitor.0).is_some_and(|body| body.motor().is_some());
        let is_ship = is_piloted && !self.devices.main_pilots.contains(&visitor);
        visitor == wanted || (is_ship && self.devices.main_pilots.first() == Some(&wanted))
    }

    /// The object at this place in [`Needs::names`](super::Needs::names).
    pub fn named(&self, place: usize) -> Option<ObjectId> {
        self.state().named.get(place).copied()
    }

    /// The value of each input, as its light has last brought it.
    pub fn inputs(&self) -> &[bool] {
        &self.state().inputs
    }

    /// Whether it has no inputs, or any of them is on.
    pub fn is_powered(&self) -> bool {
        self.inputs().is_empty() || self.inputs().contains(&true)
    }

    /// The objects that are in its zone.
    pub fn visitors(&self) -> &[ObjectId] {
        &self.state().visitors
    }

    /// Its output.
    pub fn is_on(&self) -> bool {
        self.state().is_on()
    }

    /// Sets its output.
    pub fn set(&mut self, on: bool) {
        self.devices.set_output(self.physics, self.index, on, self.moment);
    }

    /// Asks for [`Stimulus::Alarm`](super::Stimulus::Alarm) after this long on its own clock, in place
    /// of any earlier request.
    pub fn alarm_after(&mut self, duration: f64) {
        self.devices.list[self.index].alarm = self.tau() + duration;
    }

    /// Like [`alarm_after`](Self::alarm_after), and shows the time that is left to whoever looks.
    pub fn count_down(&mut self, duration: f64) {
        self.alarm_after(duration);
        self.devices.list[self.index].countdown =
            Some((self.moment.tau, self.moment.tau + duration));
    }

    /// Gives off light of this frequency while its output is on. Anything else shines with 1.
    pub fn shine(&mut self, frequency: f64) {
        self.devices.list[self.index].frequency = Some(frequency);
    }

    /// An object's centre, by the light that arrives here now. Nothing blocks that light.
    pub fn see(&mut self, id: ObjectId) -> Option<Sighting> {
        self.physics.bodies.get(id.0)?;
        self.physics.bodies.log_observation(id.0);
        let (eye, body) = (self.eye(), &self.physics.bodies[id.0]);
        let crossing = if id.0 == self.body {
            eye.own_crossing(self.tau())
        } else {
            eye.cross(&body.worldline)?
        };
        body.exists_at(crossing.tau).then(|| eye.sighting(crossing))
    }

    /// The frequency at which the light of an object arrives; `None` for a lamp that was dark.
    pub fn colour_of(&mut self, id: ObjectId) -> Option<f64> {
        let seen = self.see(id)?;
        let lamp = self
            .devices
            .of(id.0)
            .and_then(|state| Some((state.frequency?, state.was_on(seen.tau))));
        let (frequency, is_lit) = lamp.unwrap_or((1.0, true));
        is_lit.then_some(frequency * seen.doppler)
    }

    /// Whether no wall stands between it and a place that it sees.
    pub fn has_clear_line(&self, position: DVec2) -> bool {
        let Some(target) = self.eye().event_at(position) else { return false };
        let line = (self.frame().origin.position, target.position);
        let is_wall = |collider| matches!(collider, Collider::Wall(_));
        self.physics.raycast(line, self.physics.bodies.now(), is_wall).is_none()
    }

    /// The clock and frame of a visitor, who is near enough to be asked.
    pub fn visitor(&self, id: ObjectId) -> Option<Moment> {
        self.visitors().contains(&id).then(|| self.physics.bodies.moment(id.0))
    }

    /// Sends one flash of a beam along its own axes, which turn with its spin.
    pub fn fire(&mut self, direction: DVec2, beam: &Laser) {
        let spun = self.physics.bodies[self.body].turn(self.tau());
        self.devices.emit(
            self.physics,
            self.index,
            self.moment.frame,
            spun.rotate(direction),
            beam,
        );
    }

    /// Makes its object's disc and solid edges stop things, or let them through.
    pub fn set_passable(&mut self, passable: bool) {
        self.physics.bodies.set_passable(self.body, passable);
    }

    /// Whether `pilot`, or what it carries, overlaps its object.
    pub fn overlaps(&self, pilot: ObjectId) -> bool {
        let Physics { bodies, predictor, .. } = &*self.physics;
        bodies.get(pilot.0).is_some_and(|body| body.ended().is_none())
            && bodies
                .colliders(pilot.0)
                .into_iter()
                .any(|id| predictor.overlap(bodies, id, self.body))
    }

    /// Sets its object's motion going, if that is held and has not begun.
    pub fn start_motion(&mut self) {
        self.physics.bodies.release_script(self.body, self.moment);
    }

    /// Ends the level with `pilot` lost. Any other object is left as it is.
    pub fn defeat(&mut self, pilot: ObjectId, fate: Fate) {
        self.devices.outbox.push_back(DeviceMessage::Defeat(pilot, fate));
    }

    /// Reports [`Happening::Spoke`].
    pub fn speak(&mut self) {
        self.physics.happenings.push(Happening::Spoke(ObjectId(self.body)));
    }

    /// Ends its object.
    pub fn vanish(&mut self) {
        self.physics.end(self.body, EndCause::Removed);
    }
}

//! What a device can know and do at one event.

use super::Stimulus;
use crate::body::BodyId;
use crate::contact::Collider;
use crate::spacetime::{Frame, Moment};
use crate::{DVec2, Fate, Happening, ObjectId, Sight, Sighting, World};

/// No alarm rings sooner than this, and no signal arrives sooner, so that a loop cannot hang.
pub(super) const REACTION_TIME: f64 = 1e-3;

/// A device's object, at the event of a [`Stimulus`]. It offers only what could be known there.
#[derive(Debug)]
pub struct Host<'w> {
    pub(super) world: &'w mut World,
    pub(super) index: usize,
    pub(super) body: BodyId,
    pub(super) moment: Moment,
}

impl Host<'_> {
    fn device_state(&self) -> &super::DeviceState {
        &self.world.network.devices[self.index]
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
        self.world.c()
    }

    /// The player and the twin, as far as the world has them.
    pub fn pilots(&self) -> Vec<ObjectId> {
        self.world.pilots().map(crate::PilotView::id).collect()
    }

    /// Whether `visitor` is `wanted`, or is a ship that stands in for it in a shared world.
    pub fn counts_as(&self, visitor: ObjectId, wanted: ObjectId) -> bool {
        visitor == wanted
            || (self.world.player() == Some(wanted)
                && self.world.known(visitor).is_ok_and(|body| body.is_ship))
    }

    /// The object at this place in [`Needs::names`](super::Needs::names).
    pub fn named(&self, place: usize) -> Option<ObjectId> {
        self.device_state().named.get(place).copied()
    }

    /// Its inputs, as their light has last brought them.
    pub fn inputs(&self) -> &[bool] {
        &self.device_state().heard
    }

    /// Whether it has no inputs, or any of them is on.
    pub fn is_powered(&self) -> bool {
        self.inputs().is_empty() || self.inputs().contains(&true)
    }

    /// Those who are in its zone.
    pub fn visitors(&self) -> &[ObjectId] {
        &self.device_state().visitors
    }

    /// Its output.
    pub fn is_on(&self) -> bool {
        self.device_state().is_on()
    }

    /// Sets its output.
    pub fn set(&mut self, on: bool) {
        self.world.set_output(self.index, on, self.moment);
    }

    /// Asks for [`Stimulus::Alarm`] after this long on its own clock, in place of any earlier request.
    pub fn alarm_after(&mut self, duration: f64) {
        self.world.network.devices[self.index].alarm = self.tau() + duration.max(REACTION_TIME);
    }

    /// Like [`alarm_after`](Self::alarm_after), and shows the time that is left to whoever looks.
    pub fn count_down(&mut self, duration: f64) {
        self.alarm_after(duration);
        self.world.network.devices[self.index].countdown =
            Some((self.moment.tau, self.moment.tau + duration));
    }

    /// Gives off light of this frequency while its output is on. Anything else shines with 1.
    pub fn shine(&mut self, frequency: f64) {
        self.world.network.devices[self.index].frequency = Some(frequency);
    }

    /// An object's centre, by the light that arrives here now. Nothing blocks that light.
    pub fn see(&mut self, id: ObjectId) -> Option<Sighting> {
        // A copy that runs ahead has no player to see.
        self.world.disturbances +=
            u64::from(self.world.known(id).is_ok_and(|body| self.world.is_piloted(body.family)));
        self.world
            .scenery_view_at(ObjectId(self.body), self.tau(), Sight::Seen)
            .ok()?
            .object(id)?
            .centre()
    }

    /// The frequency at which the light of an object arrives; `None` for a lamp that was dark.
    pub fn colour_of(&mut self, id: ObjectId) -> Option<f64> {
        let seen = self.see(id)?;
        let lamp = self.world.network.device_state(id.0).and_then(|device_state| {
            Some((device_state.frequency?, device_state.was_on(seen.tau)))
        });
        let (frequency, is_lit) = lamp.unwrap_or((1.0, true));
        is_lit.then_some(frequency * seen.doppler)
    }

    /// Whether no wall stands between it and a place that it sees.
    pub fn has_clear_line(&self, position: DVec2) -> bool {
        let view = self.world.scenery_view_at(ObjectId(self.body), self.tau(), Sight::Seen);
        let Some(target) = view.ok().and_then(|view| view.event_at(position)) else { return false };
        self.world
            .cast((self.frame().origin.position, target.position), self.world.now, |collider| {
                matches!(collider, Collider::Wall(_))
            })
            .is_none()
    }

    /// The clock and frame of a visitor, who is near enough to be asked.
    pub fn visitor(&self, id: ObjectId) -> Option<Moment> {
        self.visitors().contains(&id).then(|| self.world.moment(id.0))
    }

    /// Sends one flash of a beam along its own axes, which turn with its spin.
    pub fn fire(&mut self, direction: DVec2, beam: &super::Laser) {
        let spun = self
            .world
            .body(self.body)
            .graph
            .as_ref()
            .map_or(DVec2::X, |graph| graph.turn(self.tau()));
        self.world.emit(self.body, self.moment.frame, spun.rotate(direction), beam);
    }

    /// Makes its object's disc and solid edges stop things, or let them through.
    pub fn set_passable(&mut self, passable: bool) {
        self.world.body_mut(self.body).passable = passable;
        self.world.contacts.mark(self.body);
        self.world.forces.wake(self.world.now);
    }

    /// Whether `pilot`, or what it carries, overlaps its object.
    pub fn overlaps(&self, pilot: ObjectId) -> bool {
        self.world.living(pilot).is_ok()
            && self.world.colliders(pilot.0).into_iter().any(|id| self.world.overlap(id, self.body))
    }

    /// Sets its object's motion going, if that is held and has not begun.
    pub fn start_motion(&mut self) {
        self.world.release_motion(self.body, self.moment);
    }

    /// Ends the level with `pilot` lost. Any other object is left as it is.
    pub fn defeat(&mut self, pilot: ObjectId, fate: Fate) {
        self.world.decide(pilot.0, fate);
    }

    /// Reports [`Happening::Spoke`].
    pub fn speak(&mut self) {
        self.world.happenings.push(Happening::Spoke(ObjectId(self.body)));
    }

    /// Ends its object.
    pub fn vanish(&mut self) {
        self.world.end(self.body);
    }
}

impl World {
    pub(super) fn stimulate(&mut self, index: usize, stimulus: Stimulus) {
        let body = self.network.devices[index].body;
        self.network.schedule.renew(index);
        let Some(mut device) = self.network.devices[index].device.take() else { return };
        if self.body(body).ended().is_none() {
            let moment = self.moment(body);
            device.react(stimulus, &mut Host { world: self, index, body, moment });
        }
        self.network.devices[index].device = Some(device);
    }
}

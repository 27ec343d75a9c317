//! What a device can know and do at one event.

use super::state::DeviceState;
use super::watch::Watch;
use super::{Devices, Laser};
use crate::body::{BodyId, Collider, EndCause};
use crate::common::{DeviceMessage, Fate, Happening, ObjectId};
use crate::eye::{Eye, Sighting};
use crate::physics::Physics;
use crate::spacetime::{Frame, Moment};
use crate::{DVec2, Event};

/// A dial remembers this many values, for those who see it late.
const MOST_READINGS: usize = 256;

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
    pub(super) fn state(&self) -> &DeviceState {
        &self.devices.list[self.index]
    }

    fn eye(&self) -> Eye {
        self.watch().eye(self.tau())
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

    /// The player and the twin, as far as the world has them; in a shared world, its ships.
    pub fn pilots(&self) -> Vec<ObjectId> {
        let Devices { main_pilots, ships, .. } = &*self.devices;
        if ships.is_empty() { main_pilots } else { ships }.clone()
    }

    /// Whether `visitor` is `wanted`, or is another pilot that stands in for the player or the twin.
    pub fn counts_as(&self, visitor: ObjectId, wanted: ObjectId) -> bool {
        let (bodies, main_pilots) = (&self.physics.bodies, &self.devices.main_pilots);
        let is_piloted = bodies.resolve(visitor).is_some() && bodies.is_piloted(visitor.0);
        visitor == wanted
            || (is_piloted && !main_pilots.contains(&visitor) && main_pilots.contains(&wanted))
    }

    /// The object `wanted`, or the ships that have taken its place in a shared world.
    pub(super) fn stand_ins(&self, wanted: ObjectId) -> Vec<ObjectId> {
        let Devices { main_pilots, ships, .. } = &*self.devices;
        if ships.is_empty() || !main_pilots.contains(&wanted) {
            vec![wanted]
        } else {
            ships.clone()
        }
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
        self.inputs().is_empty() || self.count_on() > 0
    }

    /// How many of its inputs are on.
    pub fn count_on(&self) -> usize {
        self.state().count_on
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
        self.alarm_at(self.tau() + duration);
    }

    /// The same for when its own clock reads `tau`.
    pub fn alarm_at(&mut self, tau: f64) {
        self.devices.list[self.index].alarm = tau;
    }

    /// What it would see if everything kept its course.
    pub(super) fn watch(&self) -> Watch<'_> {
        Watch {
            bodies: &self.physics.bodies,
            devices: self.devices,
            body: self.body,
            last_colour: Default::default(),
        }
    }

    /// Asks for an alarm at a world time, or sooner if it or any of these objects changes its course or its output.
    pub(super) fn follow(&mut self, objects: &[ObjectId], time: f64) {
        self.devices.list[self.index].wakes = time;
        for id in objects.iter().map(|id| id.0).chain([self.body]) {
            self.devices.followers.insert((id, self.index));
        }
        objects.iter().for_each(|id| self.physics.bodies.log_observation(id.0));
    }

    /// Like [`alarm_after`](Self::alarm_after), and shows the time that is left to whoever looks.
    pub fn count_down(&mut self, duration: f64) {
        self.alarm_after(duration);
        self.devices.list[self.index].countdown =
            Some((self.moment.tau, self.moment.tau + duration));
    }

    /// Ends a countdown early, with no alarm.
    pub fn stop_countdown(&mut self) {
        let state = &mut self.devices.list[self.index];
        (state.alarm, state.countdown) = (f64::INFINITY, None);
    }

    /// Shows a value on its dial from now on.
    pub fn show(&mut self, value: f64) {
        let readings = &mut self.devices.list[self.index].readings;
        if readings.back().is_none_or(|last| last.1 != value) {
            readings.push_back((self.moment.tau, value));
            readings.drain(..readings.len().saturating_sub(MOST_READINGS));
        }
    }

    /// When an input sent the change that has last arrived, by its own clock and in its present frame. `None` if
    /// that input has been as it is for ever.
    pub fn time_of_signal(&self, input: usize) -> Option<f64> {
        let (spacetime, here) = (self.physics.bodies.spacetime(), self.frame().origin);
        let changes = &self.devices.of(*self.state().sources.get(input)?)?.changes;
        let under_way = self.state().in_flight[input].len();
        let (_, sent) = changes.iter().rev().nth(under_way).filter(|change| change.1.time > 0.0)?;
        let chart = spacetime.chart(here.position);
        let local = Event::new(
            here.time + (sent.time - here.time) * chart.lapse,
            here.position + chart.to_local(sent.position - here.position),
        );
        Some(self.tau() + self.frame().coordinates(local, self.c()).ct / self.c())
    }

    /// Gives off light of this frequency while its output is on. Anything else shines with 1.
    pub fn shine(&mut self, frequency: f64) {
        self.devices.list[self.index].frequency = Some(frequency);
    }

    /// An object's centre, by the light that arrives here now. Nothing blocks that light.
    pub fn see(&mut self, id: ObjectId) -> Option<Sighting> {
        self.physics.bodies.resolve(id)?;
        self.physics.bodies.log_observation(id.0);
        self.watch().see(id.0, self.tau())
    }

    /// The frequency at which the light of an object arrives; `None` for a lamp that was dark.
    pub fn colour_of(&mut self, id: ObjectId) -> Option<f64> {
        let seen = self.see(id)?;
        let (frequency, is_lit) = self.watch().colour(id.0, &seen);
        is_lit.then_some(frequency)
    }

    /// Whether no wall stands between it and a place that it sees.
    pub fn has_clear_line(&self, position: DVec2) -> bool {
        let Some(target) = self.eye().event_at(position) else { return false };
        let (bodies, here) = (&self.physics.bodies, self.frame().origin.position);
        let is_wall = |collider| matches!(collider, Collider::Body(id) if bodies[id].extras.as_ref().is_some_and(|extras| extras.is_wall));
        !bodies.walls().cross([here, target.position])
            && self.physics.raycast((here, target.position), bodies.now(), is_wall).is_none()
    }

    /// The clock and frame of a visitor, who is near enough to be asked.
    pub fn visitor(&self, id: ObjectId) -> Option<Moment> {
        self.visitors().contains(&id).then(|| self.physics.bodies.moment(id.0))
    }

    /// Sends one flash of a beam along its own axes, which turn with its spin.
    pub fn fire(&mut self, direction: DVec2, beam: &Laser) {
        let spun = self.physics.bodies[self.body].turn(self.tau());
        self.devices.beams.flash(&self.physics.bodies, self.body, spun.rotate(direction), beam);
    }

    /// Sends this laser's beam from now on, in place of any that it was sending.
    pub fn set_beam(&mut self, beam: Option<&Laser>) {
        self.devices.beams.set_laser(&self.physics.bodies, self.body, beam);
    }

    /// The frequency, in its own frame, of each beam that ends on it.
    pub fn beams(&self) -> Vec<f64> {
        self.devices.beams.frequencies_on(&self.physics.bodies, self.body)
    }

    /// Makes its object's disc and solid edges stop things, or let them through.
    pub fn set_passable(&mut self, passable: bool) {
        self.physics.bodies.set_passable(self.body, passable);
    }

    /// Whether `pilot`, or what it carries, overlaps its object.
    pub fn overlaps(&self, pilot: ObjectId) -> bool {
        let Physics { bodies, predictor, .. } = &*self.physics;
        bodies.resolve(pilot).is_some_and(|body| body.ended().is_none())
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
        self.physics.happenings.push(Happening::Spoke(self.physics.bodies.handle(self.body)));
    }

    /// Ends its object.
    pub fn vanish(&mut self) {
        self.physics.end(self.body, EndCause::Removed);
    }
}

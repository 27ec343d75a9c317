//! Fitting a device, starting it in a running world, and freeing it.

use super::behaviour::{Device, Stimulus};
use super::state::DeviceState;
use super::zone::Zone;
use super::{Devices, Gate};
use crate::body::{Bodies, BodyId};
use crate::physics::Physics;
use std::collections::BTreeSet;
use std::sync::Arc;

impl Devices {
    pub fn fit(&mut self, body: BodyId, device: &(dyn Device + 'static)) {
        let (state, index) =
            (DeviceState::new(body, device), self.vacant.pop().unwrap_or(self.list.len()));
        if state.needs.zone.is_some() {
            self.zones
                .insert(self.zones.partition_point(|zone| zone.device < index), Zone::new(index));
        }
        self.by_body.insert(body, index);
        match self.list.get_mut(index) {
            Some(old) => *old = state,
            None => self.list.push(state),
        }
        self.schedule.make_room(self.list.len());
    }

    /// Starts the device on a body that has just been spawned, if it has one. It hears each input as light has
    /// brought it there, and in time all that is still under way.
    pub fn start_spawned(&mut self, physics: &mut Physics, body: BodyId) {
        let Some(index) = self.index_of(body) else { return };
        let (bodies, here) = (&physics.bodies, physics.bodies.moment(body).frame.origin);
        self.measure_circuits();
        for port in 0..self.list[index].sources.len() {
            let Some(source) = self.of(self.list[index].sources[port]) else { continue };
            let heard = source.changes_heard(bodies.spacetime(), here);
            let under_way: Vec<_> =
                source.changes.iter().map(|change| change.1).enumerate().skip(heard).collect();
            self.list[index].inputs[port] = heard % 2 == 1;
            under_way
                .into_iter()
                .for_each(|(count, sent)| self.send(bodies, (index, port), sent, count % 2 == 0));
        }
        self.start_with_inputs(physics, index);
        self.check_zones_now(&physics.bodies);
    }

    pub(super) fn start_with_inputs(&mut self, physics: &mut Physics, index: usize) {
        let state = &mut self.list[index];
        state.count_on = state.inputs.iter().filter(|&&on| on).count();
        let signals = std::iter::repeat_n(Stimulus::Signal, state.count_on);
        [Stimulus::Start]
            .into_iter()
            .chain(signals)
            .for_each(|stimulus| self.stimulate(physics, index, stimulus));
    }

    /// Forgets what stands where. Call it when a body has been spawned, or one that stood still has been moved.
    pub fn survey_anew(&mut self, bodies: &Bodies) {
        if !self.is_empty() {
            self.usables = Some(Arc::new(self.index_usables(bodies)));
            self.beams.survey_anew();
        }
    }

    /// The bodies that living devices listen to, name or have in their zones, and those that beams depend on.
    pub fn bodies_in_use(&self, bodies: &Bodies) -> impl Iterator<Item = BodyId> {
        let living = self.iter().filter(|state| bodies[state.body].ended().is_none());
        let used = living.flat_map(|state| {
            state
                .named
                .iter()
                .chain(&state.visitors)
                .map(|id| id.0)
                .chain(state.sources.iter().copied())
        });
        used.chain(self.beams.bodies_in_use())
    }

    /// Drops the devices on bodies that have been freed, and what the others remember of those.
    pub fn forget(&mut self, bodies: &Bodies, freed: &BTreeSet<BodyId>) {
        if self.is_empty() {
            return;
        }
        let indices: BTreeSet<_> = freed.iter().filter_map(|id| self.by_body.remove(id)).collect();
        for &index in &indices {
            self.list[index] =
                DeviceState { device: None, ..DeviceState::new(self.list[index].body, &Gate::Or) };
            self.schedule.cancel(index);
        }
        for state in &mut self.list {
            state.listeners.retain(|listener| !indices.contains(&listener.0));
            state.sources.retain(|source| !freed.contains(source));
            state.named.retain(|named| !freed.contains(&named.0));
        }
        self.zones.retain(|zone| !indices.contains(&zone.device));
        self.zones.iter_mut().for_each(|zone| zone.near.retain(|id| !freed.contains(id)));
        for pairs in [&mut self.zones_of, &mut self.followers] {
            pairs.retain(|(body, index)| !freed.contains(body) && !indices.contains(index));
        }
        self.tracked.forget(freed);
        self.vacant.extend(indices);
        self.survey_anew(bodies);
    }
}

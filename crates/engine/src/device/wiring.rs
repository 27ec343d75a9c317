//! Joins devices to each other, and sends a change of output to those that listen.

use super::Devices;
use crate::body::BodyId;
use crate::common::{DeviceMessage, Happening, ObjectId};
use crate::physics::Physics;
use crate::spacetime::Moment;
use std::collections::VecDeque;

impl Devices {
    /// Gives the device on `body` its inputs, and the objects that its `needs` name.
    pub fn wire(&mut self, body: BodyId, sources: Vec<BodyId>, named: Vec<ObjectId>) {
        let Some(index) = self.index_of(body) else { return };
        for (port, &source) in sources.iter().enumerate() {
            if let Some(source) = self.index_of(source) {
                self.list[source].listeners.push((index, port));
            }
        }
        let state = &mut self.list[index];
        (state.inputs, state.in_flight) =
            (vec![false; sources.len()], vec![VecDeque::new(); sources.len()]);
        (state.sources, state.named) = (sources, named);
    }

    pub(super) fn set_output(
        &mut self,
        physics: &mut Physics,
        index: usize,
        on: bool,
        Moment { frame, tau }: Moment,
    ) {
        let (state, bodies) = (&mut self.list[index], &mut physics.bodies);
        if state.is_on() == on {
            return;
        }
        state.changes.push((tau, frame.origin));
        bodies.count_toward_sweep();
        let source = bodies.handle(state.body);
        for place in 0..state.listeners.len() {
            let listener = self.list[index].listeners[place];
            if bodies[self.list[listener.0].body].ended().is_none() {
                self.send(bodies, listener, frame.origin, on);
            }
        }
        if self.list[index].frequency.is_some() {
            self.wake_followers(source.0, bodies.now());
        }
        self.outbox.push_back(DeviceMessage::Switched(source, frame.origin));
        if bodies.now() > 0.0 {
            physics.happenings.push(Happening::Switched(source, on, frame.origin));
        }
    }
}

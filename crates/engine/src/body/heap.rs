//! Which bodies are in heaps. Those take long steps of their own, and the ticks leave them alone.

use super::{Bodies, BodyId, TickLevel};

impl Bodies {
    /// The world time at which the heaps' present step ends.
    #[inline]
    pub fn heap_due(&self) -> f64 {
        self.stepping.heap_due
    }

    pub fn set_heap_due(&mut self, time: f64) {
        (self.stepping.heap_due, self.stepping.is_heap_disturbed) = (time, false);
    }

    /// The bodies round which heaps may form, if it is time to step them.
    pub fn heap_seeds(&self) -> Option<Vec<BodyId>> {
        if self.now < self.heap_due() && !self.stepping.is_heap_disturbed {
            return None;
        }
        let is_seed =
            |&id: &BodyId| self[id].stepped && self[id].pressed > 0 && !self[id].is_asleep();
        let mut seeds: Vec<_> = self.all_members().filter(is_seed).collect();
        seeds.sort_unstable();
        seeds.dedup();
        Some(seeds)
    }

    /// Readies a body for a step in a heap, whose soft contacts take up any change of its shape.
    pub fn join_heap(&mut self, id: BodyId, level: TickLevel) {
        self.press(id);
        self.set_lag(id, glam::DMat2::IDENTITY);
        if !self[id].stepped {
            self.update_stepped(id, self.moment(id).frame.velocity, false);
        }
        self.set_tick_level(id, level);
    }

    /// Notes that a heap has set a body's course until its step ends. Any other change of course undoes that.
    pub fn coast_in_heap(&mut self, id: BodyId) {
        self.body_mut(id).is_in_heap = true;
    }

    /// Hands a body back to the ticks, and returns whether it had kept the course that its heap set.
    pub fn leave_heap(&mut self, id: BodyId) -> bool {
        std::mem::take(&mut self.body_mut(id).is_in_heap)
    }

    pub fn set_heap_grace(&mut self, id: BodyId, ticks: u8) {
        self.body_mut(id).heap_grace = ticks;
    }
}

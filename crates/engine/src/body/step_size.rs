//! How long a body's steps may be. Each bound is a ratio of the body's own quantities, so none depends
//! on the units, or on anything that the body does not touch.

use super::collider::Pair;
use super::state::Role;
use super::ticks::TickLevel;
use super::{Bodies, BodyId};
use crate::{DVec2, Gravity};

/// An acceleration times the square of the step is at most this part of a body's size.
const SAG: f64 = 6e-4;
/// A step changes a momentum by at most this part of itself under drag or on an orbit, and of `m c` in any case.
const CHANGE: f64 = 5e-3;
/// After a kick, a body that touches something moves by at most this part of its size in a step.
const STRIDE: f64 = 0.1;

/// The longest step in which an `acceleration` hardly moves a body of this `size`.
#[inline]
pub fn step_under(acceleration: f64, size: f64) -> f64 {
    if size > 0.0 { (SAG * size / acceleration.abs()).sqrt() } else { f64::INFINITY }
}

impl Bodies {
    /// The longest step that the forces on a body by itself allow; infinite if there are none.
    pub fn longest_step(&self, id: BodyId) -> f64 {
        let (body, c) = (&self[id], self.c());
        if body.role == Role::Lifted {
            return STRIDE * self[body.family].size() / c;
        }
        let start = body.worldline.last().start();
        let thrust = body.motor().map_or(0.0, |motor| motor.thrust.length())
            + body.rim_acceleration(c).abs();
        let (mut gravity, mut lapse, mut longest) = (0.0, 1.0, self.longest_step_under_drag());
        if !self.spacetime.is_flat() {
            let position = start.origin.position;
            lapse = self.spacetime.chart(position).lapse;
            gravity = self.spacetime.pull(position).length();
            if !matches!(self.spacetime.gravity(), Gravity::Uniform { .. }) {
                let radius = position.length();
                let speed = c * lapse * start.velocity.beta().length();
                longest =
                    longest.min(CHANGE * radius / (speed + (gravity * lapse * radius).sqrt()));
            }
        }
        let gain = thrust * lapse + gravity;
        longest = longest.min(CHANGE * c / gain);
        // On a free orbit a body's size does not matter.
        if body.pressed > 0 || body.link_count > 0 || thrust > 0.0 {
            let pull = if body.pressed > 0 { body.link_acceleration } else { DVec2::ZERO };
            longest = longest.min(step_under((gain + pull.length()) * lapse, body.size()));
        }
        longest
    }

    /// Between ticks a velocity is off by half a step's drag. Steps start short, so that this is little
    /// even against what the drag has done so far.
    #[inline]
    fn longest_step_under_drag(&self) -> f64 {
        let longest = CHANGE / self.drag();
        (CHANGE * self.now).clamp(longest / 64.0, longest)
    }

    /// The shortest step of the bodies of a pair that ticks may see to.
    #[inline]
    pub fn step_of_pair(&self, pair: Pair) -> f64 {
        let is_ticked = |&id: &BodyId| self[id].stepped || self[id].graph.is_some();
        let levels = self.movers_of(pair).filter(is_ticked).map(|id| self[id].tick_level);
        levels.max().unwrap_or(self.tick_level(pair.0)).step()
    }

    /// Shortens a body's steps for a course that it starts with `speed`. One that ticks have not been
    /// seeing to starts afresh. They lengthen again as far as its contacts allow.
    pub(super) fn fit_steps(&mut self, id: BodyId, speed: f64, is_fresh: bool) {
        let body = &self[id];
        if body.heap_grace > 0 && !is_fresh {
            return;
        }
        let mut longest = if body.stepped { self.longest_step(id) } else { f64::INFINITY };
        let is_hinged = body.extras.as_ref().is_some_and(|extras| !extras.hinged_to.is_empty());
        if body.size() > 0.0 && (body.pressed > 0 || is_hinged || body.solid_graph().is_some()) {
            longest = longest.min(STRIDE * body.size() / (speed + body.edge_speed()));
            // With no force and no motion, only an overlap can be left to see to.
            if longest == f64::INFINITY && is_fresh {
                longest = STRIDE * body.size() / self.c();
            }
        }
        let present = if is_fresh { body.link_level } else { body.tick_level };
        self.set_tick_level(id, present.max(TickLevel::within(longest)));
    }

    /// Keeps a body's steps short enough for its links, which need at least this level.
    pub fn set_link_level(&mut self, id: BodyId, level: TickLevel) {
        self.body_mut(id).link_level = level;
    }

    /// Moves a body that has just been kicked toward the level `wanted`, so that its next step begins where
    /// this one ends. A longer one can begin only where a fourfold step ends too.
    pub fn adapt_steps(&mut self, id: BodyId, wanted: TickLevel) {
        let level = self[id].tick_level;
        if wanted == level.halved(1) {
            self.set_tick_level(id, wanted);
            // The first tick of the shorter steps falls within this one.
            self.body_mut(id).skips_a_tick = true;
        } else {
            self.set_tick_level(id, wanted.max(level.halved(-2)));
        }
    }
}

//! Prefetches what the coming events will read. A large world waits on memory more than on arithmetic.

use super::Predictor;
use super::grid::Grid;
use super::proxy::Placement;
use crate::body::{Bodies, BodyId, Collider};
use prefetch_index::prefetch_index;

impl Predictor {
    /// Call this after the event of `id`. It is a pipeline of three stages, for bodies that are due
    /// later, soon and next. Each stage reads only what the one before has prefetched.
    #[inline]
    pub fn prefetch_upcoming(&self, bodies: &Bodies, id: BodyId) {
        let (Some([far, near, next]), Some(grid)) = (self.agenda.upcoming(id), &self.grid) else {
            return;
        };
        prefetch_index(&self.predictions, far as usize);
        prefetch_index(&self.proxies, far as usize);

        let Some(prediction) = self.predictions.get(near as usize) else { return };
        self.agenda.prefetch(near);
        if let Placement::Cell(cell) = prediction.placement {
            grid.prefetch_slots(cell);
        }
        if let Some((Collider::Body(other), _)) = prediction.expected.hit {
            prefetch_index(&self.proxies, other as usize);
            prefetch_index(&self.predictions, other as usize);
        }

        let Some(prediction) = self.predictions.get(next as usize) else { return };
        let (Placement::Cell(cell), (leaves, axis)) = (prediction.placement, self.cell_exit(next))
        else {
            return;
        };
        if leaves < prediction.expected.time {
            let step = if self.proxies[next as usize].velocity[axis] > 0.0 { 2 } else { -2 };
            return grid.prefetch_proxies(&self.proxies, Grid::ahead(cell, axis, step));
        }
        grid.prefetch_proxies(&self.proxies, Grid::around(cell));
        if let Some((Collider::Body(other), _)) = prediction.expected.hit {
            self.agenda.prefetch(other);
            prefetch_body(bodies, next);
            prefetch_body(bodies, other);
        }
    }
}

#[inline]
fn prefetch_body(bodies: &Bodies, id: BodyId) {
    // A body spans several cache lines; there is one of these in each that a bounce reads.
    let body = &bodies[id];
    prefetch_index(std::slice::from_ref(body), 0);
    prefetch_index(std::slice::from_ref(body.worldline.last()), 0);
    prefetch_index(std::slice::from_ref(&body.worldline.last().start().velocity), 0);
    prefetch_index(std::slice::from_ref(&body.mass), 0);
    prefetch_index(std::slice::from_ref(&body.extras), 0);
    prefetch_index(std::slice::from_ref(&body.pressed), 0);
}

//! Loads what the coming turns will read. A large world waits on memory more than on arithmetic.

use super::Collider;
use super::grid::Grid;
use super::proxy::Home;
use crate::World;
use crate::body::BodyId;
use prefetch_index::prefetch_index;

impl World {
    /// Called after `id` has had its turn. Each stage reads only what the one before has loaded.
    #[inline]
    pub(crate) fn prefetch_upcoming(&self, id: BodyId) {
        let contacts = &self.contacts;
        let (Some([far, near, next]), Some(grid)) = (contacts.agenda.upcoming(id), &contacts.grid)
        else {
            return;
        };
        prefetch_index(&contacts.predictions, far as usize);
        prefetch_index(&contacts.proxies, far as usize);

        let Some(prediction) = contacts.predictions.get(near as usize) else { return };
        contacts.agenda.prefetch(near);
        if let Home::Cell(cell) = prediction.home {
            grid.prefetch_slots(cell);
        }
        if let Some((Collider::Body(other), _)) = prediction.expected.hit {
            prefetch_index(&contacts.proxies, other as usize);
            prefetch_index(&contacts.predictions, other as usize);
        }

        let Some(prediction) = contacts.predictions.get(next as usize) else { return };
        let (Home::Cell(cell), (leaves, axis)) = (prediction.home, contacts.leaving(next)) else {
            return;
        };
        if leaves < prediction.expected.time {
            let step = if contacts.proxies[next as usize].velocity[axis] > 0.0 { 2 } else { -2 };
            return grid.prefetch_proxies(&contacts.proxies, Grid::ahead(cell, axis, step));
        }
        grid.prefetch_proxies(&contacts.proxies, Grid::around(cell));
        if let Some((Collider::Body(other), _)) = prediction.expected.hit {
            contacts.agenda.prefetch(other);
            self.prefetch_body(next);
            self.prefetch_body(other);
        }
    }

    #[inline]
    fn prefetch_body(&self, id: BodyId) {
        // A body spans several cache lines; these are the parts that a bounce reads.
        let body = self.body(id);
        prefetch_index(std::slice::from_ref(body), 0);
        prefetch_index(std::slice::from_ref(body.worldline.last()), 0);
        prefetch_index(std::slice::from_ref(&body.mass), 0);
        prefetch_index(std::slice::from_ref(&body.pressed), 0);
    }
}

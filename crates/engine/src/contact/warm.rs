//! Loads what the coming turns will read. A large world waits on memory more than on arithmetic.

use super::Party;
use super::grid::Grid;
use super::mover::Home;
use crate::World;
use crate::body::BodyId;
use prefetch_index::prefetch_index;

impl World {
    /// Called after `id` has had its turn. Each stage reads only what the one before has loaded.
    #[inline]
    pub(crate) fn warm_upcoming(&self, id: BodyId) {
        let contacts = &self.contacts;
        let (Some([far, near, next]), Some(grid)) = (contacts.agenda.upcoming(id), &contacts.grid)
        else {
            return;
        };
        prefetch_index(&contacts.outlooks, far as usize);
        prefetch_index(&contacts.movers, far as usize);

        let Some(outlook) = contacts.outlooks.get(near as usize) else { return };
        contacts.agenda.warm(near);
        if let Home::Cell(cell) = outlook.home {
            grid.warm_slots(cell);
        }
        if let Some((Party::Body(other), _)) = outlook.expected.hit {
            prefetch_index(&contacts.movers, other as usize);
            prefetch_index(&contacts.outlooks, other as usize);
        }

        let Some(outlook) = contacts.outlooks.get(next as usize) else { return };
        let (Home::Cell(cell), (leaves, axis)) = (outlook.home, contacts.leaving(next)) else {
            return;
        };
        if leaves < outlook.expected.time {
            let step = if contacts.movers[next as usize].velocity[axis] > 0.0 { 2 } else { -2 };
            return grid.warm_movers(&contacts.movers, Grid::ahead(cell, axis, step));
        }
        grid.warm_movers(&contacts.movers, Grid::around(cell));
        if let Some((Party::Body(other), _)) = outlook.expected.hit {
            contacts.agenda.warm(other);
            self.warm_body(next);
            self.warm_body(other);
        }
    }

    #[inline]
    fn warm_body(&self, id: BodyId) {
        // A body spans several cache lines; these are the parts that a bounce reads.
        let body = self.body(id);
        prefetch_index(std::slice::from_ref(body), 0);
        prefetch_index(std::slice::from_ref(body.worldline.last()), 0);
        prefetch_index(std::slice::from_ref(&body.mass), 0);
        prefetch_index(std::slice::from_ref(&body.pressed), 0);
    }
}

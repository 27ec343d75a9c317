//! Finds each body's next hit among its neighbours, and acts when an entry comes due.

use super::Collider;
use super::grid::Grid;
use super::hit_query::HitQuery;
use super::proxy::{Expected, Home, Proxy};
use crate::body::BodyId;
use crate::{DVec2, World};

impl World {
    #[inline]
    pub(crate) fn predict_marked(&mut self) {
        if !self.forces.elastics.is_empty() {
            self.mark_struts();
        }
        let mut marked = std::mem::take(&mut self.contacts.marked);
        for &id in &marked {
            self.refit(id);
        }
        for (count, &id) in marked.iter().enumerate() {
            // A crowd in one place can cost too much within a single event.
            if count < 4 || self.is_within_effort() {
                self.predict(id);
            }
            self.contacts.predictions[id as usize].marked = false;
        }
        marked.clear();
        self.contacts.marked = marked;
    }

    /// A strut moves with the particles at its ends.
    fn mark_struts(&mut self) {
        let marked = self.contacts.marked.iter();
        let mut struts: Vec<_> = marked.flat_map(|&id| self.struts_at(id)).copied().collect();
        struts.sort_unstable();
        struts.into_iter().for_each(|strut| self.contacts.mark(strut));
    }

    #[inline]
    pub(crate) fn attend(&mut self, id: BodyId) {
        let prediction = self.contacts.predictions[id as usize];
        let (leaves, axis) = self.contacts.leaving(id);
        if leaves < prediction.expected.time {
            return self.change_cell(id, axis);
        }
        match prediction.expected.hit {
            Some((Collider::Body(other), stamp))
                if self.contacts.proxies[other as usize].stamp != stamp =>
            {
                self.predict(id)
            }
            Some((Collider::Body(other), _)) if self.bounce_plainly([id, other]) => {}
            Some((collider, _)) => self.resolve_hit(id, collider),
            None if prediction.until <= self.now => self.renew(id),
            None => self.predict(id),
        }
    }

    fn renew(&mut self, id: BodyId) {
        let body = &mut self.bodies[id as usize];
        if let Some(script) = body.rare.as_mut().and_then(|rare| rare.script.as_mut())
            && script.due() <= self.now
        {
            let before = body.worldline.piece_count();
            script.lay_round(&mut body.worldline, &self.spacetime);
            self.pieces_since_sweep += body.worldline.piece_count() - before;
        }
        if body.worldline.last().end_time() <= self.now {
            self.carry_on(id);
        }
        self.contacts.mark(id);
    }

    /// Steps into the next cell, and tries only the three cells that have become neighbours.
    #[inline]
    fn change_cell(&mut self, id: BodyId, axis: usize) {
        let Home::Cell(mut cell) = self.contacts.predictions[id as usize].home else { return };
        let step = if self.contacts.proxies[id as usize].velocity[axis] > 0.0 { 1 } else { -1 };
        cell[axis] += step;
        if !Grid::holds(cell) {
            return self.contacts.mark(id);
        }
        self.contacts.move_home(id, Home::Cell(cell));
        let ahead = Grid::ahead(cell, axis, step);
        let mut query = HitQuery::new(self, id, self.contacts.predictions[id as usize].expected);
        if let Some(grid) = &self.contacts.grid {
            grid.visit_cells(&self.contacts.proxies, ahead, |other, proxy| {
                query.try_body(other, proxy)
            });
            for edges in grid.walls_near(cell) {
                edges.iter().for_each(|&edge| query.try_wall(edge));
            }
        }
        let expected = query.finish();
        self.expect(id, expected);
    }

    #[inline]
    pub(super) fn predict(&mut self, id: BodyId) {
        let until = self.contacts.predictions[id as usize].until;
        let mut query = HitQuery::new(self, id, Expected { time: until, hit: None });
        self.visit_neighbours(
            id,
            until,
            #[inline(always)]
            |collider, proxy| match collider {
                Collider::Body(other) => query.try_body(other, proxy),
                Collider::Wall(edge) => query.try_wall(edge),
            },
        );
        let expected = query.finish();
        self.expect(id, expected);
    }

    /// Rounding can put a graze at this instant, though it begins only at the next. The same hit would
    /// then be predicted for ever.
    pub(super) fn predict_after_miss(&mut self, id: BodyId, collider: Collider) {
        self.predict(id);
        let Expected { time, hit } = self.contacts.predictions[id as usize].expected;
        if time <= self.now && hit.is_some_and(|hit| hit.0 == collider) {
            self.expect(id, Expected { time: self.now.next_up(), hit });
        }
    }

    #[inline(always)]
    fn expect(&mut self, id: BodyId, expected: Expected) {
        self.contacts.predictions[id as usize].expected = expected;
        self.contacts.agenda.set(id, expected.time.min(self.contacts.leaving(id).0).max(self.now));
    }

    /// Visits whatever a body may meet before `until` or its next change of cell, with the other's
    /// proxy (its own, for a wall).
    #[inline]
    pub(super) fn visit_neighbours(
        &self,
        id: BodyId,
        until: f64,
        mut visit: impl FnMut(Collider, &Proxy),
    ) {
        let (proxies, own) = (&self.contacts.proxies, &self.contacts.proxies[id as usize]);
        match (self.contacts.predictions[id as usize].home, &self.contacts.grid) {
            (Home::Nowhere, _) => return,
            (Home::Cell(cell), Some(grid)) => {
                let around = Grid::around(cell);
                grid.visit_cells(
                    proxies,
                    around,
                    #[inline(always)]
                    |other, proxy| visit(Collider::Body(other), proxy),
                );
                for edges in grid.walls_near(cell) {
                    edges.iter().for_each(|&edge| visit(Collider::Wall(edge), own));
                }
            }
            (_, grid) => {
                if let Some(grid) = grid {
                    let from = own.at(self.now);
                    let to = if own.velocity == DVec2::ZERO { from } else { own.at(until) };
                    let margin = own.radius + 0.5 * grid.width;
                    let corners = grid
                        .cell_at(from.min(to) - margin)
                        .zip(grid.cell_at(from.max(to) + margin));
                    let (low, high) = corners.unwrap_or(([0; 2], [i32::MAX - 1; 2]));
                    grid.visit_box(proxies, low, high, &mut |other, proxy| {
                        visit(Collider::Body(other), proxy)
                    });
                }
                (0..self.scenery.edges.edges.len() as u32)
                    .for_each(|edge| visit(Collider::Wall(edge), own));
            }
        }
        for &other in &self.contacts.oversized {
            visit(Collider::Body(other), &proxies[other as usize]);
        }
    }
}

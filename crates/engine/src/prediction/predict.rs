//! Finds each body's next hit among its neighbours, and says what an entry means when it comes due.

use super::Predictor;
use super::grid::Grid;
use super::hit_query::HitQuery;
use super::proxy::{NextEvent, Placement, Proxy};
use crate::DVec2;
use crate::body::{Bodies, BodyId, Collider};

/// What a body's entry in the agenda has turned out to mean.
pub enum DueEvent {
    /// The predictor has dealt with the entry by itself.
    None,
    /// The body's course must be extended, and predicted afresh.
    Expired,
    Hit(Collider),
}

impl Predictor {
    /// Replaces the proxies and the predictions of the bodies that have `changed`.
    #[inline]
    pub fn refresh(&mut self, bodies: &Bodies, changed: &[BodyId]) {
        self.filter.refresh(bodies, changed);
        for &id in changed {
            self.refit(bodies, id);
        }
        for (count, &id) in changed.iter().enumerate() {
            // Stop once the effort is used up: a crowd in one place can cost too much within one event.
            if count < 4 || !bodies.is_effort_exhausted() {
                self.predict(bodies, id);
            }
            self.predictions[id as usize].is_pending = false;
        }
    }

    /// Handles the agenda entry of a body that has come due, and says what the caller must do.
    #[inline]
    pub fn handle_due(&mut self, bodies: &Bodies, id: BodyId) -> DueEvent {
        let prediction = self.predictions[id as usize];
        let (leaves, axis) = self.cell_exit(id);
        if leaves < prediction.expected.time {
            return self.change_cell(bodies, id, axis);
        }
        match prediction.expected.hit {
            Some((Collider::Body(other), generation))
                if self.proxy(other).generation != generation => {}
            Some((collider, _)) => return DueEvent::Hit(collider),
            None if prediction.until <= bodies.now() => return DueEvent::Expired,
            None => {}
        }
        self.predict(bodies, id);
        DueEvent::None
    }

    /// Steps into the next cell, and tries only the three cells that have become neighbours.
    #[inline]
    fn change_cell(&mut self, bodies: &Bodies, id: BodyId, axis: usize) -> DueEvent {
        let Placement::Cell(mut cell) = self.predictions[id as usize].placement else {
            return DueEvent::None;
        };
        let step = if self.proxies[id as usize].velocity[axis] > 0.0 { 1 } else { -1 };
        cell[axis] += step;
        if !Grid::holds(cell) {
            return DueEvent::Expired;
        }
        self.set_placement(id, Placement::Cell(cell));
        let ahead = Grid::ahead(cell, axis, step);
        let mut query = HitQuery::new(self, bodies, id, self.predictions[id as usize].expected);
        if let Some(grid) = &self.grid {
            grid.visit_cells(&self.proxies, ahead, |other, proxy| query.try_body(other, proxy));
            grid.walls_near(cell).iter().for_each(|&edge| query.try_wall(edge));
        }
        let expected = query.finish();
        self.schedule(bodies, id, expected);
        DueEvent::None
    }

    #[inline]
    fn predict(&mut self, bodies: &Bodies, id: BodyId) {
        let until = self.predictions[id as usize].until;
        let mut query =
            HitQuery::new(self, bodies, id, NextEvent { time: until, hit: None, is_tied: false });
        let has_walls = self.visit_neighbours(
            bodies,
            id,
            until,
            #[inline(always)]
            |collider, proxy| match collider {
                Collider::Body(other) => query.try_body(other, proxy),
                Collider::Wall(edge) => query.try_wall(edge),
            },
        );
        if !has_walls {
            query.try_walls();
        }
        let expected = query.finish();
        self.schedule(bodies, id, expected);
    }

    /// Predicts again after a hit has failed to happen. Rounding can put a graze at this instant though
    /// it begins only at the next, so the same hit is then put off by the least amount.
    pub fn predict_after_miss(&mut self, bodies: &Bodies, id: BodyId, collider: Collider) {
        self.predict(bodies, id);
        let NextEvent { time, hit, .. } = self.predictions[id as usize].expected;
        if time <= bodies.now() && hit.is_some_and(|hit| hit.0 == collider) {
            self.schedule(
                bodies,
                id,
                NextEvent { time: bodies.now().next_up(), hit, is_tied: true },
            );
        }
    }

    /// Stores a body's next event, and schedules it or the body's change of cell, whichever is first.
    #[inline(always)]
    fn schedule(&mut self, bodies: &Bodies, id: BodyId, expected: NextEvent) {
        self.predictions[id as usize].expected = expected;
        self.agenda.set(id, expected.time.min(self.cell_exit(id).0).max(bodies.now()));
    }

    /// Visits whatever a body may meet before `until` or its next change of cell, with the other's
    /// proxy (its own, for a wall). Returns false if the walls are not among them, and must be looked up in their tree.
    #[inline]
    pub(super) fn visit_neighbours(
        &self,
        bodies: &Bodies,
        id: BodyId,
        until: f64,
        mut visit: impl FnMut(Collider, &Proxy),
    ) -> bool {
        let (proxies, own, mut has_walls) = (&self.proxies, &self.proxies[id as usize], false);
        match (self.predictions[id as usize].placement, &self.grid) {
            (Placement::Nowhere, _) => return true,
            (Placement::Cell(cell), Some(grid)) => {
                let around = Grid::around(cell);
                grid.visit_cells(
                    proxies,
                    around,
                    #[inline(always)]
                    |other, proxy| visit(Collider::Body(other), proxy),
                );
                grid.walls_near(cell).iter().for_each(|&edge| visit(Collider::Wall(edge), own));
                has_walls = grid.lists_walls();
            }
            (_, grid) => {
                if let Some(grid) = grid {
                    let from = own.at(bodies.now());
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
            }
        }
        for &other in &self.oversized {
            visit(Collider::Body(other), &proxies[other as usize]);
        }
        has_walls
    }
}

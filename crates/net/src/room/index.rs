//! Finds the bodies that a player sees in an area. Far things are seen where they were, so each cell of
//! a grid keeps the sweeps that were made in it in order of time, and is read over the times at which
//! its light left. A search thus reads short runs of memory, and no track.

use super::sweep::{MAX_INSERT_DELAY, Query, Relevance, Sweep, SweepPack};
use super::track::AFTERGLOW;
use crate::protocol::TrackId;
use propertime::{DVec2, Event};
use std::collections::{HashMap, VecDeque};

/// A body whose bounding radius exceeds this fraction of a cell's width is left out of the index.
const MAX_BODY_RADIUS: f64 = 0.15;
/// A search that spans more cells than this, along either axis, would be slower than asking every track.
const MAX_SEARCH_CELLS: f64 = 32.0;

#[derive(Debug, Default)]
struct Cell {
    packs: VecDeque<SweepPack>,
    /// When each pack got its first sweep. Stored apart, so that skipping packs reads little memory.
    opened: VecDeque<f64>,
}

#[derive(Debug)]
pub struct InterestIndex {
    width: f64,
    c: f64,
    /// Seconds of the past that are kept.
    history: f64,
    cells: HashMap<[i64; 2], Cell>,
    /// The bounding radius of the largest body that has been inserted.
    reach: f64,
}

impl InterestIndex {
    pub fn new(width: f64, c: f64, history: f64) -> Self {
        Self { width, c, history, cells: HashMap::new(), reach: 0.0 }
    }

    pub fn accepts(&self, reach: f64) -> bool {
        reach <= MAX_BODY_RADIUS * self.width
    }

    fn cell_of(&self, place: DVec2) -> [i64; 2] {
        (place / self.width).floor().to_array().map(|count| count as i64)
    }

    fn corner(&self, cell: [i64; 2]) -> DVec2 {
        DVec2::from(cell.map(|count| count as f64)) * self.width
    }

    /// Adds a sweep to the cell of its midpoint. `now` must not decrease between calls.
    pub fn insert(&mut self, sweep: &Sweep, now: f64) {
        let key = self.cell_of(sweep.from.position.midpoint(sweep.to.position));
        let corner = self.corner(key);
        let cell = self.cells.entry(key).or_default();
        let is_old = cell.opened.back().is_some_and(|opened| now - opened > self.history);
        if is_old || cell.packs.back().is_none_or(SweepPack::is_full) {
            cell.packs.push_back(SweepPack::new());
            cell.opened.push_back(now);
        }
        if let Some((pack, &opened)) = cell.packs.back_mut().zip(cell.opened.back()) {
            pack.add(sweep, Event::new(opened, corner));
        }
        self.reach = self.reach.max(sweep.reach);
    }

    pub fn forget(&mut self, now: f64) {
        self.cells.retain(|_, cell| {
            while cell.opened.get(1).is_some_and(|&next| next < now - self.history) {
                cell.opened.pop_front();
                cell.packs.pop_front();
            }
            let last = cell.packs.back().zip(cell.opened.back());
            last.is_some_and(|(pack, opened)| opened + pack.end() >= now - self.history)
        });
    }

    /// Calls `found`, perhaps more than once, for each indexed body that is seen near the query's
    /// circles. Returns false, without searching, if the circles span too many cells.
    pub fn search(&self, query: &Query, mut found: impl FnMut(TrackId, Relevance)) -> bool {
        let Query { observer, circles, ahead, slack, .. } = *query;
        // No part of a body, at any moment of a sweep, is farther than this from the sweep's cell.
        let spill = 0.5 * self.c * MAX_INSERT_DELAY + self.reach;
        let [a, b] = circles.map(|circle| circle.widened(spill + slack));
        let (low, high) = (
            (a.centre - a.radius).min(b.centre - b.radius),
            (a.centre + a.radius).max(b.centre + b.radius),
        );
        if (high - low).max_element() > MAX_SEARCH_CELLS * self.width {
            return false;
        }
        let ([low, high], half) = ([low, high].map(|place| self.cell_of(place)), 0.5 * self.width);
        for key in (low[0]..=high[0]).flat_map(|x| (low[1]..=high[1]).map(move |y| [x, y])) {
            let corner = self.corner(key);
            let apart = |from: DVec2| (from - corner - half).abs();
            let gap = |from: DVec2| (apart(from) - half).max(DVec2::ZERO).length_squared();
            let is_reached =
                [a, b].iter().any(|circle| gap(circle.centre) <= circle.radius.powi(2));
            let Some(cell) = is_reached.then(|| self.cells.get(&key)).flatten() else { continue };
            let (nearest, farthest) = (
                gap(observer.position).sqrt(),
                (apart(observer.position) + half).length_squared().sqrt(),
            );
            let last_inserted =
                observer.time + ahead - (nearest - spill) / self.c + MAX_INSERT_DELAY;
            let first_inserted = observer.time - AFTERGLOW - (farthest + spill) / self.c;
            for (place, &opened) in cell.opened.iter().enumerate().rev() {
                if opened <= last_inserted {
                    cell.packs[place].test(query, Event::new(opened, corner), &mut found);
                }
                if opened < first_inserted {
                    break;
                }
            }
        }
        true
    }
}

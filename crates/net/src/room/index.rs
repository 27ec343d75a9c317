//! Finds the bodies that a player sees in an area. Far things are seen where they were, so each cell
//! of a grid keeps the strides that were made in it in order of time, and is read over the times at
//! which its light left. A search thus reads short runs of memory, and no track.

use super::stride::{Bundle, Nearness, Question, SPAN, Stride};
use super::track::{AFTERGLOW, HISTORY};
use crate::protocol::TrackId;
use propertime::{DVec2, Event};
use std::collections::{HashMap, VecDeque};

/// A body that reaches farther than this part of a cell is left out.
const LARGEST: f64 = 0.15;
/// A search that spans more cells than this, along either axis, would be slower than asking every track.
const WIDEST: f64 = 32.0;

#[derive(Debug, Default)]
struct Cell {
    bundles: VecDeque<Bundle>,
    /// When each took its first stride; apart, so that skipping them reads little.
    opened: VecDeque<f64>,
}

#[derive(Debug)]
pub struct Index {
    width: f64,
    c: f64,
    cells: HashMap<[i64; 2], Cell>,
    /// Of the largest body in it.
    reach: f64,
}

impl Index {
    pub fn new(width: f64, c: f64) -> Self {
        Self { width, c, cells: HashMap::new(), reach: 0.0 }
    }

    pub fn takes(&self, reach: f64) -> bool {
        reach <= LARGEST * self.width
    }

    fn cell_of(&self, place: DVec2) -> [i64; 2] {
        (place / self.width).floor().to_array().map(|count| count as i64)
    }

    fn corner(&self, cell: [i64; 2]) -> DVec2 {
        DVec2::from(cell.map(|count| count as f64)) * self.width
    }

    /// Strides must be filed in order of `now`.
    pub fn file(&mut self, stride: &Stride, now: f64) {
        let key = self.cell_of(stride.from.position.midpoint(stride.to.position));
        let corner = self.corner(key);
        let cell = self.cells.entry(key).or_default();
        let is_old = cell.opened.back().is_some_and(|opened| now - opened > HISTORY);
        if is_old || cell.bundles.back().is_none_or(Bundle::is_full) {
            cell.bundles.push_back(Bundle::new());
            cell.opened.push_back(now);
        }
        if let Some((bundle, &opened)) = cell.bundles.back_mut().zip(cell.opened.back()) {
            bundle.add(stride, Event::new(opened, corner));
        }
        self.reach = self.reach.max(stride.reach);
    }

    pub fn forget(&mut self, now: f64) {
        self.cells.retain(|_, cell| {
            while cell.opened.get(1).is_some_and(|&next| next < now - HISTORY) {
                cell.opened.pop_front();
                cell.bundles.pop_front();
            }
            let last = cell.bundles.back().zip(cell.opened.back());
            last.is_some_and(|(bundle, opened)| opened + bundle.end() >= now - HISTORY)
        });
    }

    /// Tells `found`, perhaps often, of every body in it that is near the question's circles. Returns
    /// false, having found nothing, where a grid is no help.
    pub fn search(&self, question: &Question, mut found: impl FnMut(TrackId, Nearness)) -> bool {
        let Question { eye, circles, ahead, slack, .. } = *question;
        // No part of a body, at any moment of a stride, is farther than this from the stride's cell.
        let spill = 0.5 * self.c * SPAN + self.reach;
        let [a, b] = circles.map(|circle| circle.widened(spill + slack));
        let (low, high) = (
            (a.centre - a.radius).min(b.centre - b.radius),
            (a.centre + a.radius).max(b.centre + b.radius),
        );
        if (high - low).max_element() > WIDEST * self.width {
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
            let (nearest, farthest) =
                (gap(eye.position).sqrt(), (apart(eye.position) + half).length_squared().sqrt());
            let last_filed = eye.time + ahead - (nearest - spill) / self.c + SPAN;
            let first_filed = eye.time - AFTERGLOW - (farthest + spill) / self.c;
            for (place, &opened) in cell.opened.iter().enumerate().rev() {
                if opened <= last_filed {
                    cell.bundles[place].answer(question, Event::new(opened, corner), &mut found);
                }
                if opened < first_filed {
                    break;
                }
            }
        }
        true
    }
}

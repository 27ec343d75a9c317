//! Rays to one eye from all around a star, interpolated: fast enough for every frame, and right to
//! a few parts in ten thousand of the distance. Lengths are in units of gm/c^2.
//!
//! In those units all stars are alike. So rays are traced only for a ladder of eyes, each when it is first needed, and
//! any other eye's table is blended from the four nearest.

use super::star_light::{EXACT, QUICK, StarRay};
use crate::{DVec2, find_root};
use std::f64::consts::{PI, TAU};
use std::sync::OnceLock;

/// Rows are this far apart in `ln(r - 2)`, where `r` is the source's radius.
const ROW_STEP: f64 = 0.3;
/// The first row's `ln(r - 2)`, and the number of rows.
const ROWS: (f64, usize) = (-12.0, 72);
const COLUMNS_PER_RADIAN: f64 = 5.0;
/// Extra columns on each side of the Einstein ring, where the image changes fastest.
const RING_COLUMNS: f64 = 6.0;
/// The greatest radius of an eye that can use a table. From farther away the ring is too narrow.
pub const MAX_EYE_RADIUS: f64 = 1000.0;

/// The `ln(r - 2)` of the lowest eye on the ladder, whose rungs are as far apart as rows.
const LOWEST_RUNG: f64 = -5.1;
static LADDER: [OnceLock<StarTable>; 43] = [const { OnceLock::new() }; 43];

/// A ray's `offset` and `leaving`, each divided by the sum of the two radii, and its `slowness`. These
/// are smooth everywhere, even at the eye, so they interpolate well.
type Node = [f32; 5];

#[derive(Debug)]
pub struct StarTable {
    /// The eye's radius.
    eye: f64,
    ring_width: f64,
    first_column: f64,
    /// The angle of each column. The first is the mirror image of the third.
    angles: Vec<f64>,
    /// One row for each radius of the source, made when it is first needed.
    rows: Vec<OnceLock<Vec<Node>>>,
    /// What its rows are blended from; nothing if they are traced.
    blends: Vec<Blend>,
}

/// The part that a table on the ladder has in another.
#[derive(Debug)]
struct Blend {
    table: &'static StarTable,
    /// For each column, the first of four columns of that table, and their weights.
    columns: Vec<(usize, [f32; 4])>,
}

/// Adds to `sum` four `nodes` with these weights.
#[inline]
fn add_weighted(sum: &mut Node, nodes: &[Node], weights: [f32; 4]) {
    for (node, weight) in nodes.iter().zip(weights) {
        sum.iter_mut().zip(node).for_each(|(sum, part)| *sum += weight * part);
    }
}

/// Weights for cubic interpolation through four equally spaced values, at the fraction `share` of the
/// way from the second to the third.
#[inline]
fn weights(share: f64) -> [f32; 4] {
    let t = share as f32;
    let (outer, inner) = (t * (t - 1.0) / 6.0, (t + 1.0) * (t - 2.0) / 2.0);
    [-outer * (t - 2.0), inner * (t - 1.0), -inner * t, outer * (t + 1.0)]
}

impl StarTable {
    /// The table for an eye whose radius is from 2.01 to [`MAX_EYE_RADIUS`].
    pub fn new(eye: f64) -> Self {
        let (mut own, rung) = (Self::traced(eye), ((eye - 2.0).ln() - LOWEST_RUNG) / ROW_STEP);
        let blend = |(rung, weight): (usize, f32)| {
            let eye = 2.0 + (LOWEST_RUNG + ROW_STEP * rung as f64).exp();
            let table = LADDER[rung].get_or_init(|| Self::traced(eye));
            let column = |&angle: &f64| {
                let (first, weights) = table.columns_at(angle.abs());
                (first, weights.map(|across| across * weight))
            };
            Blend { table, columns: own.angles.iter().map(column).collect() }
        };
        own.blends = (rung as usize - 1..).zip(weights(rung.fract())).map(blend).collect();
        own
    }

    fn traced(eye: f64) -> Self {
        let rows = (0..ROWS.1).map(|_| OnceLock::new()).collect();
        let mut table = Self {
            eye,
            ring_width: 2.0 * (4.0 / eye).sqrt(),
            first_column: 0.0,
            angles: Vec::new(),
            rows,
            blends: Vec::new(),
        };
        table.first_column = table.column(0.0).0 - 1.0;
        for index in 0..(table.column(TAU).0 as u32 + 3) {
            let miss = |angle| {
                let (column, rate) = table.column(angle);
                (column - f64::from(index), rate)
            };
            table.angles.push(
                find_root(miss, (-PI, 3.0 * PI), table.angles.last().copied().unwrap_or(0.0), 1e-9)
                    .unwrap_or(0.0),
            );
        }
        table
    }

    /// The fractional column index for `angle`, and its derivative by the angle.
    #[inline]
    fn column(&self, angle: f64) -> (f64, f64) {
        let (past, width) = (angle - PI, self.ring_width);
        let inverse = (past * past + width * width).sqrt().recip();
        (
            COLUMNS_PER_RADIAN * angle + RING_COLUMNS * past * inverse - self.first_column,
            COLUMNS_PER_RADIAN + RING_COLUMNS * width * width * inverse.powi(3),
        )
    }

    /// The first of the four columns round `angle`, and their weights.
    #[inline]
    fn columns_at(&self, angle: f64) -> (usize, [f32; 4]) {
        let column = self.column(angle).0.max(1.0);
        let first = (column as usize - 1).min(self.angles.len() - 4);
        (first, weights(column - (first + 1) as f64))
    }

    #[inline]
    fn row(&self, row: usize) -> &[Node] {
        self.rows[row].get_or_init(|| {
            if self.blends.is_empty() { self.trace_row(row) } else { self.blend_row(row) }
        })
    }

    fn blend_row(&self, row: usize) -> Vec<Node> {
        let mut nodes = vec![Node::default(); self.angles.len()];
        for Blend { table, columns } in &self.blends {
            let theirs = table.row(row);
            for (node, &(first, weights)) in nodes.iter_mut().zip(columns) {
                add_weighted(node, &theirs[first..first + 4], weights);
            }
        }
        // The first column lies at a negative angle.
        (nodes[0][1], nodes[0][3]) = (-nodes[0][1], -nodes[0][3]);
        nodes
    }

    fn trace_row(&self, row: usize) -> Vec<Node> {
        let source = 2.0 + (ROWS.0 + ROW_STEP * row as f64).exp();
        let mut slopes = Vec::with_capacity(self.angles.len());
        let node = |&angle: &f64| {
            let guess = if let [.., a, b, c, d] = slopes[..] {
                Some(4.0 * (b + d) - 6.0 * c - a)
            } else {
                slopes.last().copied()
            };
            let StarRay { offset, leaving, slowness, slope } =
                QUICK.ray(self.eye, source, angle.abs(), guess);
            slopes.push(slope);
            let scale = DVec2::new(1.0, angle.signum()) / (self.eye + source);
            let (offset, leaving) = (offset * scale, leaving * scale);
            [offset.x, offset.y, leaving.x, leaving.y, slowness].map(|part| part as f32)
        };
        self.angles.iter().map(node).collect()
    }

    /// The ray from the radius `source`, at `angle` from the eye. Radii beyond the table are traced exactly.
    #[inline]
    pub fn ray(&self, source: f64, angle: f64) -> StarRay {
        let row = ((source - 2.0).ln() - ROWS.0) / ROW_STEP;
        if row >= (ROWS.1 - 2) as f64 || row.is_nan() {
            return EXACT.ray(self.eye, source, angle, None);
        }
        // Still nearer to the horizon only the delay changes, by twice the fall in `ln(r - 2)`.
        let (row, climb) = (row.max(1.0), 2.0 * ROW_STEP * (1.0 - row).max(0.0));
        let (first_row, (first, across)) = (row as usize - 1, self.columns_at(angle));
        let mut sum = Node::default();
        for (row, down) in (first_row..).zip(weights(row - (first_row + 1) as f64)) {
            add_weighted(
                &mut sum,
                &self.row(row)[first..first + 4],
                across.map(|across| across * down),
            );
        }
        let [x, y, leaving_x, leaving_y, slowness] = sum.map(f64::from);
        let scale = self.eye + source;
        let offset = DVec2::new(x, y) * scale;
        StarRay {
            offset,
            leaving: DVec2::new(leaving_x, leaving_y) * scale,
            slowness: if climb > 0.0 { slowness + climb / offset.length() } else { slowness },
            slope: 0.0,
        }
    }
}

//! Finds each label of a graph a place that no other has, near its point and if possible off the lines.

use crate::captions::text_width;
use crate::sheet::{Ink, Sheet, Stroke, fitted};
use propertime::DVec2;

/// The side of the cells in which ink is counted, in points.
const CELL: f64 = 4.0;
/// The gaps between a point and its label that are tried. Beyond the third, a leader joins them.
const GAPS: [f64; 9] = [5.0, 9.0, 14.0, 24.0, 36.0, 52.0, 76.0, 110.0, 160.0];
const DIRECTIONS: u32 = 16;
/// How many points further away a label goes, to cover one cell of a line less.
const COST_OF_INK: f64 = 5.0;
const PADDING: DVec2 = DVec2::new(2.5, 1.0);

/// A label that has yet to be placed.
pub struct Label {
    pub text: String,
    /// The points that it can stand for, the best first.
    pub points: Vec<DVec2>,
    /// The direction on the sheet in which it would best lie from its point.
    pub side: DVec2,
    pub size: f64,
    pub ink: Ink,
    /// Whether it is left out, rather than moved far from its point.
    pub is_optional: bool,
}

/// What is already on a graph.
pub struct Occupancy {
    room: [DVec2; 2],
    columns: usize,
    /// The weight of the heaviest line in each cell.
    ink: Vec<f32>,
    taken: Vec<[DVec2; 2]>,
}

impl Occupancy {
    pub fn new(room: [DVec2; 2]) -> Self {
        let [columns, rows] =
            ((room[1] - room[0]) / CELL).to_array().map(|count| count as usize + 1);
        Self { room, columns, ink: vec![0.0; columns * rows], taken: Vec::new() }
    }

    fn cell(&self, point: DVec2) -> [usize; 2] {
        ((point.clamp(self.room[0], self.room[1]) - self.room[0]) / CELL)
            .to_array()
            .map(|count| count as usize)
    }

    pub fn add_line(&mut self, points: &[DVec2], weight: f32) {
        for pair in points.windows(2) {
            let steps = (2.0 * pair[0].distance(pair[1]) / CELL).ceil().max(1.0);
            for step in 0..=steps as u32 {
                let [column, row] = self.cell(pair[0].lerp(pair[1], f64::from(step) / steps));
                let ink = &mut self.ink[row * self.columns + column];
                *ink = ink.max(weight);
            }
        }
    }

    /// Keeps all labels out of a box.
    pub fn reserve(&mut self, bounds: [DVec2; 2]) {
        self.taken.push(bounds);
    }

    fn is_free(&self, [low, high]: [DVec2; 2]) -> bool {
        let is_apart = |other: &[DVec2; 2]| low.cmpge(other[1]).any() || high.cmple(other[0]).any();
        low.cmpge(self.room[0]).all()
            && high.cmple(self.room[1]).all()
            && self.taken.iter().all(is_apart)
    }

    fn ink_under(&self, bounds: [DVec2; 2]) -> f64 {
        let [[left, top], [right, bottom]] = bounds.map(|corner| self.cell(corner));
        let row = |row: usize| self.ink[row * self.columns..][left..=right].iter().sum::<f32>();
        (top..=bottom).map(row).sum::<f32>().into()
    }

    /// Writes a label, and returns whether there was room.
    pub fn place(&mut self, sheet: &mut Sheet, label: &Label) -> bool {
        let text = fitted(&label.text, label.size, 0.8 * (self.room[1].x - self.room[0].x));
        let half = 0.5 * DVec2::new(text_width(&text, label.size), label.size) + PADDING;
        let gaps = &GAPS[..if label.is_optional { 1 } else { GAPS.len() }];
        // Where other lines come near, it would be unclear which one is meant.
        let crowding = |(rank, &point): (usize, &DVec2)| {
            (point, rank as f64 + 1.5 * self.ink_under([point - 18.0, point + 18.0]))
        };
        let anchors = label.points.iter().enumerate().map(crowding);
        let around = anchors
            .flat_map(|anchor| gaps.iter().map(move |&gap| (anchor, gap)))
            .flat_map(|((point, crowding), gap)| {
                (0..DIRECTIONS).map(move |turn| {
                    let direction = DVec2::from_angle(
                        std::f64::consts::TAU * f64::from(turn) / f64::from(DIRECTIONS),
                    );
                    let middle =
                        point + gap * direction + half * direction / direction.abs().max_element();
                    (
                        [point, middle],
                        crowding + gap
                            - if label.is_optional { 40.0 } else { 4.0 }
                                * direction.dot(label.side),
                    )
                })
            });
        let cost = |(place @ [_, middle], cost): ([DVec2; 2], f64)| {
            let bounds = [middle - half, middle + half];
            self.is_free(bounds).then(|| (place, cost + COST_OF_INK * self.ink_under(bounds)))
        };
        let cheapest = |a: &([DVec2; 2], f64), b: &([DVec2; 2], f64)| a.1.total_cmp(&b.1);
        let anywhere = || {
            let [columns, rows] =
                ((self.room[1] - self.room[0]) / half).to_array().map(|count| count as u32);
            let cells = (1..rows).flat_map(|row| {
                (1..columns).map(move |column| DVec2::new(column.into(), row.into()))
            });
            let middles = cells
                .map(|cell| self.room[0] + cell * half)
                .map(|middle| ([label.points[0], middle], middle.distance(label.points[0])));
            middles.filter(|_| !label.is_optional).filter_map(cost).min_by(cheapest)
        };
        let Some(([point, middle], _)) = around.filter_map(cost).min_by(cheapest).or_else(anywhere)
        else {
            return false;
        };
        let bounds = [middle - half, middle + half];
        let nearest = point.clamp(bounds[0], bounds[1]);
        if nearest.distance(point) > GAPS[2] + 3.0 {
            let leader = [point.move_towards(nearest, 5.0), nearest];
            sheet.line(leader, Stroke::solid(label.ink.faded(0.7), 0.6));
            self.add_line(&leader, 1.0);
        }
        sheet.plate(bounds, sheet.background().faded(0.8));
        sheet.text(&text, (middle, 0.5), label.size, label.ink);
        self.reserve(bounds);
        true
    }
}

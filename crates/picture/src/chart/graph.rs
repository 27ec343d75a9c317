//! A box with two numbered axes, a heading and a legend, in which diagrams and plots are drawn.

use super::axes::{ticks, title};
use super::labels::{Label, Occupancy};
use super::legend::{Legend, Sample};
use super::{Canvas, HEADING, TYPE};
use crate::captions::text_width;
use crate::clipping::{clip_line, clip_polygon, thinned};
use crate::sheet::{Ink, Mark, Sheet, Stroke, fitted};
use propertime::DVec2;
use propertime_level::units::Unit;

const NUMBERS: f64 = TYPE - 1.0;
const MARGIN: f64 = 8.0;
/// The least points between two ticks across and up.
const TICK_SPACING: f64 = 36.0;
/// A line is kept this near to its points.
const TOLERANCE: f64 = 0.04;

/// What one axis measures.
pub struct Scale {
    pub name: String,
    pub unit: Unit,
    /// Its ends, in SI.
    pub span: [f64; 2],
}

pub struct Graph {
    pub sheet: Sheet,
    pub canvas: Canvas,
    /// The corners of the box.
    pub area: [DVec2; 2],
    pub scales: [Scale; 2],
    occupancy: Occupancy,
    labels: Vec<Label>,
}

fn widest(ticks: &[(f64, String)]) -> f64 {
    ticks.iter().map(|tick| text_width(&tick.1, NUMBERS)).fold(0.0, f64::max)
}

impl Graph {
    /// `scales` gives the axes across and up for a box of some size.
    pub fn new(
        canvas: Canvas,
        heading: &str,
        legend: Vec<(Sample, String)>,
        scales: impl Fn(DVec2) -> [Scale; 2],
    ) -> Self {
        let (size, theme) = (canvas.size, canvas.theme);
        let (legend, mut sheet) =
            (Legend::new(legend, size.x - 2.0 * MARGIN), Sheet::new(size, theme));
        let bottom = size.y - legend.height() - 2.0 * TYPE - 2.0 * MARGIN;
        let area_from = |left: f64| {
            let low = DVec2::new(left, HEADING + TYPE + 2.5 * MARGIN);
            [low, DVec2::new(size.x - 2.0 * MARGIN, bottom).max(low + 20.0)]
        };
        let ticks_of = |scale: &Scale, length: f64, spacing: f64| {
            ticks(scale.span, (scale.span[1] - scale.span[0]) * spacing / length, &scale.unit)
        };
        // The numbers up the side set the margin, and the margin the scales, so there is a trial.
        let trial = area_from(40.0)[1] - area_from(40.0)[0];
        let area = area_from(
            (widest(&ticks_of(&scales(trial)[1], trial.y, TICK_SPACING)) + 2.0 * MARGIN).max(40.0),
        );
        let (extent, [across, up]) = (area[1] - area[0], scales(area[1] - area[0]));
        let spacing = (widest(&ticks_of(&across, extent.x, TICK_SPACING)) + 10.0).max(TICK_SPACING);
        let all_ticks =
            [ticks_of(&across, extent.x, spacing), ticks_of(&up, extent.y, TICK_SPACING)];
        let text = |text: &str, size| fitted(text, size, canvas.size.x - 2.0 * MARGIN);
        sheet.text(
            &text(heading, HEADING),
            (DVec2::new(MARGIN, MARGIN + 0.5 * HEADING), 0.0),
            HEADING,
            theme.text(),
        );
        sheet.text(
            &text(&title(&up.name, &up.unit), TYPE),
            (DVec2::new(MARGIN, area[0].y - TYPE), 0.0),
            TYPE,
            theme.muted(),
        );
        sheet.text(
            &text(&title(&across.name, &across.unit), TYPE),
            (area[1] + DVec2::Y * (2.0 * TYPE + 1.0), 1.0),
            TYPE,
            theme.muted(),
        );
        legend.draw(
            &mut sheet,
            DVec2::new(MARGIN, area[1].y + 2.0 * TYPE + 1.5 * MARGIN),
            theme.muted(),
        );
        let mut graph = Self {
            sheet,
            canvas,
            area,
            scales: [across, up],
            occupancy: Occupancy::new(area),
            labels: Vec::new(),
        };
        graph.draw_ticks(all_ticks);
        graph
    }

    fn draw_ticks(&mut self, ticks: [Vec<(f64, String)>; 2]) {
        let (theme, [low, high]) = (self.canvas.theme, self.area);
        for (axis, ticks) in ticks.into_iter().enumerate() {
            for (value, text) in ticks {
                let at = self.point(DVec2::splat(value));
                let (edge, far, outward, place) = match axis {
                    0 => (DVec2::new(at.x, high.y), DVec2::new(at.x, low.y), DVec2::Y, (12.0, 0.5)),
                    _ => (DVec2::new(low.x, at.y), DVec2::new(high.x, at.y), -DVec2::X, (7.0, 1.0)),
                };
                self.sheet.line([edge, far], Stroke::solid(theme.grid(), 0.7));
                self.sheet.line([edge, edge + 4.0 * outward], Stroke::solid(theme.muted(), 0.9));
                self.sheet.text(&text, (edge + place.0 * outward, place.1), NUMBERS, theme.muted());
            }
        }
        self.sheet.outline(self.area, Stroke::solid(theme.muted().faded(0.7), 0.8));
    }

    /// Where a pair of values is on the sheet.
    pub fn point(&self, values: DVec2) -> DVec2 {
        let [low, high] =
            [0, 1].map(|end| DVec2::new(self.scales[0].span[end], self.scales[1].span[end]));
        let share = (values - low) / (high - low);
        self.area[0] + DVec2::new(share.x, 1.0 - share.y) * (self.area[1] - self.area[0])
    }

    pub fn holds(&self, point: DVec2) -> bool {
        point.cmpge(self.area[0] - 0.01).all() && point.cmple(self.area[1] + 0.01).all()
    }

    /// Draws what is in the box of a line through points of the sheet, and returns the last point of that.
    pub fn line(
        &mut self,
        points: impl IntoIterator<Item = DVec2>,
        stroke: Stroke,
    ) -> Option<DVec2> {
        let mut last = None;
        for part in clip_line(points, self.area) {
            let part = thinned(&part, TOLERANCE);
            self.occupancy
                .add_line(&part, stroke.ink.opacity * (0.5 * stroke.width as f32).min(1.0));
            last = part.last().copied();
            self.sheet.line(part, stroke);
        }
        last
    }

    /// Points that lie beyond the box both ways on a straight line.
    pub fn ends(&self, through: DVec2, direction: DVec2) -> [DVec2; 2] {
        let (middle, along) = (self.area[0].midpoint(self.area[1]), direction.normalize());
        let nearest = through + along * along.dot(middle - through);
        [-1.0, 1.0].map(|side| nearest + side * along * self.area[0].distance(self.area[1]))
    }

    /// A line right across the box, with an arrowhead and perhaps a name at its end.
    pub fn axis(&mut self, through: DVec2, direction: DVec2, name: Option<String>, stroke: Stroke) {
        let Some(tip) = self.line(self.ends(through, direction), stroke) else { return };
        let back = -8.0 * direction.normalize();
        self.sheet.add(Mark::Area(
            vec![tip, tip + back + 0.38 * back.perp(), tip + back - 0.38 * back.perp()],
            stroke.ink,
        ));
        name.into_iter().for_each(|text| {
            self.label(Label {
                text,
                points: vec![tip + back],
                side: back.normalize().perp(),
                size: TYPE + 1.0,
                ink: stroke.ink,
                is_optional: false,
            })
        });
    }

    pub fn fill(&mut self, corners: &[DVec2], ink: Ink) {
        let inside = clip_polygon(thinned(corners, TOLERANCE), self.area);
        if inside.len() > 2 {
            self.sheet.add(Mark::Area(inside, ink));
        }
    }

    pub fn dot(&mut self, point: DVec2, radius: f64, ink: Ink) {
        if self.holds(point) {
            self.sheet.add(Mark::Dot(point, radius, ink));
        }
    }

    /// A ring that no label covers.
    pub fn ring(&mut self, point: DVec2, radius: f64, ink: Ink) {
        self.dot(point, radius, ink);
        self.dot(point, radius - 1.7, self.sheet.background());
        self.occupancy.reserve([point - 1.6 * radius, point + 1.6 * radius]);
    }

    /// Adds a label if its point is in the box. Those that come later are placed first, and the optional ones last.
    pub fn label(&mut self, mut label: Label) {
        label.points.retain(|&point| self.holds(point));
        if !label.points.is_empty() {
            self.labels.push(label);
        }
    }

    /// The sheet with its labels, and how many of those had no room.
    pub fn finish(mut self) -> (Sheet, usize) {
        /// Each label is tested against all before it.
        const MOST_LABELS: usize = 300;
        self.labels.reverse();
        self.labels.sort_by_key(|label| label.is_optional);
        let labels = self.labels.iter().enumerate();
        let left_out = labels
            .filter(|&(index, label)| {
                !((index < MOST_LABELS && self.occupancy.place(&mut self.sheet, label))
                    || label.is_optional)
            })
            .count();
        (self.sheet, left_out)
    }
}

//! Where events are on a Minkowski diagram, and the lines that belong to other frames.

use super::TYPE;
use super::axes::tick_label;
use super::graph::Graph;
use super::labels::Label;
use crate::round_step;
use crate::sheet::{Stroke, corners};
use glam::DMat2;
use propertime::spacetime::{FourVector, Frame};
use propertime::{DVec2, Event};
use propertime_level::lesson::Axis;

/// The map from events to the points of a Minkowski diagram.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    pub(super) frame: Frame,
    pub(super) along: Axis,
    pub(super) c: f64,
    /// Where the frame's origin is on the sheet.
    pub(super) origin: DVec2,
    /// Points for each metre, both of distance and of c times a time.
    pub(super) scale: f64,
    /// The least and the most of x and of ct that the diagram was fitted to.
    pub(super) bounds: [DVec2; 2],
    pub(super) area: [DVec2; 2],
}

impl Projection {
    /// `(x, ct)` in the diagram's frame, of a step in the world's.
    fn flattened(&self, step: FourVector) -> DVec2 {
        let own = self.frame.to_own(step);
        DVec2::new(own.space.dot(self.along.direction()), own.ct)
    }

    /// The frame that the diagram is drawn in.
    pub fn frame(&self) -> Frame {
        self.frame
    }

    /// The direction that runs to the right.
    pub fn along(&self) -> Axis {
        self.along
    }

    /// The corners of the diagram's box on the sheet.
    pub fn area(&self) -> [DVec2; 2] {
        self.area
    }

    /// An event's `(x, ct)` in the diagram's frame.
    pub fn coordinates(&self, event: Event) -> DVec2 {
        self.flattened(event.since(self.frame.origin, self.c))
    }

    /// Where an event is on the sheet.
    pub fn point(&self, event: Event) -> DVec2 {
        self.origin + self.coordinates(event) * DVec2::new(self.scale, -self.scale)
    }

    /// The event to which `event` goes when it is dragged to a point of the sheet.
    pub fn dragged(&self, event: Event, to: DVec2) -> Event {
        let step = (to - self.point(event)) / self.scale;
        event.shifted(
            self.frame.to_world(FourVector::new(-step.y, step.x * self.along.direction())),
            self.c,
        )
    }

    /// The metres that one point of the sheet stands for.
    pub fn resolution(&self) -> f64 {
        self.scale.recip()
    }

    /// The steps on the sheet for one metre along another frame's axis of space, and of time.
    pub(super) fn basis(&self, other: &Frame) -> [DVec2; 2] {
        let units =
            [FourVector::new(0.0, self.along.direction()), FourVector::new(1.0, DVec2::ZERO)];
        units.map(|unit| self.flattened(other.to_world(unit)) * DVec2::new(self.scale, -self.scale))
    }
}

impl Graph {
    /// Draws another frame's axes with their ticks, and perhaps its grid.
    pub(super) fn tilted_axes(&mut self, projection: &Projection, frame: &Frame, has_grid: bool) {
        let (origin, basis, ink) = (
            projection.point(frame.origin),
            projection.basis(frame),
            self.canvas.theme.second_frame(),
        );
        let matrix = DMat2::from_cols(basis[0], basis[1]);
        let reaches = corners(self.area).map(|corner| matrix.inverse() * (corner - origin));
        for (axis, name) in [projection.along.name(), "t"].into_iter().enumerate() {
            let (along, across) = (basis[axis], basis[1 - axis]);
            let metres = self.scales[axis].unit.size * if axis == 1 { projection.c } else { 1.0 };
            // The faster the frame, the closer the lines of its grid lie, though its ticks spread out.
            let least = (36.0 / along.length()).max(if has_grid {
                20.0 * across.length() / matrix.determinant().abs()
            } else {
                0.0
            });
            let step = round_step(least / metres);
            let counts = reaches.map(|reach| reach[axis] / (step * metres));
            let [first, last] =
                [f64::min, f64::max].map(|pick| counts.into_iter().fold(counts[0], pick));
            let counts = (0..400)
                .map(|count| first.max(-200.0).ceil() + f64::from(count))
                .take_while(|&count| count <= last);
            for count in counts.filter(|&count| count != 0.0) {
                let (point, outward) = (
                    origin + count * step * metres * along,
                    -across.reject_from(along).normalize_or(DVec2::X),
                );
                if has_grid {
                    self.line(
                        self.ends(point, across),
                        Stroke::solid(
                            ink.faded(if self.canvas.theme == crate::Theme::Paper {
                                0.3
                            } else {
                                0.42
                            }),
                            0.7,
                        ),
                    );
                }
                self.line([point - 3.5 * outward, point + 3.5 * outward], Stroke::solid(ink, 1.1));
                self.label(Label {
                    text: tick_label(count * step, step),
                    points: vec![point],
                    side: outward,
                    size: TYPE - 2.0,
                    ink,
                    is_optional: true,
                });
            }
            self.axis(origin, along, Some(format!("{name}′")), Stroke::solid(ink, 1.1));
        }
    }

    /// Draws the branch of the hyperbola round `centre` that goes through another point of the sheet.
    pub(super) fn hyperbola(&mut self, centre: DVec2, through: DVec2, stroke: Stroke) {
        let offset = through - centre;
        let radius = ((offset.x - offset.y) * (offset.x + offset.y)).abs().sqrt().max(0.01);
        let vertex = if offset.x.abs() > offset.y.abs() {
            DVec2::X * offset.x.signum()
        } else {
            DVec2::Y * offset.y.signum()
        };
        let reach = corners(self.area)
            .map(|corner| corner.distance(centre))
            .into_iter()
            .fold(0.0, f64::max);
        let rapidities =
            (-120..=120).map(|step| f64::from(step) / 120.0 * (reach / radius).asinh());
        self.line(
            rapidities.map(|rapidity| {
                centre + radius * (vertex * rapidity.cosh() + vertex.perp() * rapidity.sinh())
            }),
            stroke,
        );
    }
}

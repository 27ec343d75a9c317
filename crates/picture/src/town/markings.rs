//! What makes a body a carriage, a house, a crate or a parcel.

use super::Town;
use super::bodies::Coat;
use crate::brush::{IRON, IVORY, rgb};
use glam::{DVec2, Vec3};
use propertime::{BodyKind, ObjectView, View};
use propertime_level::{Figure, Look};

impl Town<'_> {
    /// Draws the windows of a carriage, the ridge of a house, or the boards of a crate, within the box round its points.
    pub(super) fn draw_markings(
        &mut self,
        view: &View,
        object: &ObjectView,
        look: &Look,
        coat: Coat,
    ) {
        let points: Vec<_> = object.rest_points().collect();
        let (low, high) =
            points.iter().fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(low, high), &at| {
                (low.min(at), high.max(at))
            });
        let is_corner = |point: &&DVec2| (point.cmpeq(low) | point.cmpeq(high)).all();
        let half = 0.5 * (high - low);
        let is_box = points.iter().filter(is_corner).count() == 4 && object.edges().count() == 4;
        if half.min_element() * self.camera.scale < 4.0
            || object.kind() == BodyKind::Elastic
            || (!is_box && look.figure.is_none())
        {
            return;
        }
        // Marks are given along the longer side and across it, from -1 to 1.
        let (length, breadth) = (half.max_element(), half.min_element());
        let rest = |[along, across]: [f64; 2]| {
            low + half
                + half
                    * if half.x >= half.y {
                        DVec2::new(along, across)
                    } else {
                        DVec2::new(across, along)
                    }
        };
        let trace = |corners: &[[f64; 2]]| {
            let pieces = corners.windows(2).flat_map(|pair| {
                (0..4).map(|step| rest(pair[0]).lerp(rest(pair[1]), f64::from(step) / 4.0))
            });
            pieces
                .chain(corners.last().map(|&last| rest(last)))
                .map(|at| object.spun(at))
                .collect::<Option<Vec<_>>>()
                .unwrap_or_default()
        };
        let panel = |[from, to]: [f64; 2], [near, far]: [f64; 2]| {
            trace(&[[from, near], [to, near], [to, far], [from, far], [from, near]])
        };
        let (inset, width) = (1.0 - 0.3 * breadth / length, self.width(0.09, [1.0, 3.0]));
        match look.figure {
            Some(Figure::Carriage) => {
                self.mesh.fill(&self.coated(
                    view,
                    &panel([-inset, inset], [-0.62, 0.62]),
                    coat,
                    -0.3,
                ));
                let count = (1.1 * length / breadth).round().clamp(1.0, 12.0);
                for middle in (0..count as u32)
                    .map(|index| inset * ((f64::from(index) + 0.5) * 2.0 / count - 1.0))
                {
                    let window = panel(
                        [-0.62, 0.62].map(|side| middle + side * inset / count),
                        [-0.36, 0.36],
                    );
                    self.mesh.fill(&self.nodes(view, &window, Vec3::ONE, rgb(0xffd888)));
                }
            }
            Some(Figure::House) => {
                self.mesh.fill(&self.coated(view, &panel([-0.97, 0.97], [-0.97, 0.0]), coat, -0.3));
                for (across, tint) in
                    [(-0.66, -0.5), (-0.33, -0.5), (0.0, 0.3), (0.33, -0.22), (0.66, -0.22)]
                {
                    self.mesh.stroke(
                        &self.coated(view, &trace(&[[-0.95, across], [0.95, across]]), coat, tint),
                        width,
                    );
                }
                self.mesh.fill(&self.nodes(
                    view,
                    &panel([0.35, 0.65], [0.35, 0.65]),
                    coat.light,
                    IRON,
                ));
                self.mesh.fill(&self.nodes(
                    view,
                    &panel([-0.55, -0.1], [-0.66, -0.33]),
                    Vec3::ONE,
                    rgb(0xffd888),
                ));
            }
            Some(Figure::Parcel) => {
                for string in [[[-1.0, 0.0], [1.0, 0.0]], [[0.0, -1.0], [0.0, 1.0]]] {
                    self.mesh
                        .stroke(&self.nodes(view, &trace(&string), coat.light, IVORY), 1.5 * width);
                }
            }
            _ => {
                self.mesh.stroke(
                    &self.coated(view, &panel([-inset, inset], [-0.7, 0.7]), coat, -0.35),
                    width,
                );
                self.mesh.stroke(
                    &self.coated(view, &trace(&[[-inset, -0.7], [inset, 0.7]]), coat, -0.35),
                    width,
                );
            }
        }
    }
}

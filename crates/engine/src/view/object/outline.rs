//! An object's edges and rim, as the polylines that they are in a view.

use super::ObjectView;
use crate::DVec2;
use crate::eye::Sighting;
use crate::shape::{Graph, rotation};
use crate::view::trace::{Resolution, trace};
use std::f64::consts::PI;

/// A circle that needs more sides than this is traced, which spends none on what is out of range.
const MOST_SIDES: f64 = 128.0;
/// An edge hardly winds if its body turns by less than this many radians while light runs along it.
const SLIGHT_TURN: f64 = 0.2;

impl<'v> ObjectView<'v> {
    /// Calls `draw` with the index of each edge and each unbroken run of it that is visible. Of an
    /// opaque body, that leaves out the faces that are turned away.
    pub fn trace_edges(&self, resolution: Resolution, mut draw: impl FnMut(usize, &[Sighting])) {
        let Some(graph) = self.graph() else { return };
        for (index, edge) in graph.edges.iter().enumerate() {
            self.trace_edge(graph, index, resolution, |run| {
                self.facing(run, edge.outside, |run| draw(index, run))
            });
        }
    }

    /// Calls `fill` with the whole outline of each closed loop of edges, hidden faces too. A loop that has
    /// snapped, or that a kick has torn, is left out.
    pub fn trace_loops(&self, resolution: Resolution, mut fill: impl FnMut(&[Sighting])) {
        self.trace_rings(resolution, |ring, is_whole| {
            if is_whole {
                fill(ring)
            }
        });
    }

    /// Also gives what is in view of a rigid loop that is torn, with its gaps bridged, and says which are whole.
    pub(in crate::view) fn trace_rings(
        &self,
        resolution: Resolution,
        mut fill: impl FnMut(&[Sighting], bool),
    ) {
        let Some(graph) = self.graph() else { return };
        for edges in &graph.loops {
            let mut outline = Vec::new();
            let is_whole = edges.iter().fold(true, |is_whole, &(edge, is_forward)| {
                let (mut runs, start) = (0, outline.len());
                self.trace_edge(graph, edge, resolution, |run| {
                    runs += 1;
                    outline.extend(run);
                });
                if !is_forward {
                    outline[start..].reverse();
                }
                // Its first point is the last of the edge before.
                outline.drain(start..(start + 1).min(outline.len()));
                is_whole && runs == 1
            });
            if is_whole || self.elastic().is_none() {
                fill(&outline, is_whole);
            }
        }
    }

    /// Whether this many closed loops are all that its edges show.
    pub(in crate::view) fn is_shown_by_loops(&self, count: usize) -> bool {
        self.graph().is_some_and(|graph| {
            !self.body().opaque
                && graph.loops.len() == count
                && graph.loops.iter().map(Vec::len).sum::<usize>() == graph.edges.len()
        })
    }

    fn trace_edge(
        &self,
        graph: &'v Graph,
        index: usize,
        resolution: Resolution,
        mut draw: impl FnMut(&[Sighting]),
    ) {
        let edge = graph.edges[index];
        if self.elastic().is_some() {
            let ends = [edge.from, edge.to].map(|point| self.point(graph, point));
            if let ([Some(from), Some(to)], false) = (ends, self.edge(graph, index).broken) {
                draw(&[from, to]);
            }
        } else if self.body().is_still() {
            let (curve, segments) =
                (graph.curve(index, 0.0), if edge.radius.is_some() { 4 } else { 2 });
            trace(|share| self.at(curve.at(share).0), segments, resolution, draw);
        } else {
            let place = |share| {
                self.along(|tau| self.body().spun(graph.drawn_place(index, share, tau), tau))
            };
            // A short side of a slow body can only bow, which its middle shows. Anything else may wind.
            let (side, body) = (graph.curve(index, self.centre.tau), self.body());
            let length = side.from.distance(side.to);
            let only_bows = edge.radius.is_none()
                && !body.has_scripted_parts()
                && side.from.dot(side.to) > 0.0
                && self.spin().abs() * length < SLIGHT_TURN * self.source.c();
            trace(place, if only_bows { 1 } else { 5 }, resolution, draw);
        }
    }

    /// Like [`trace_edges`](Self::trace_edges), for the rim of its disc.
    pub fn trace_rim(&self, resolution: Resolution, mut draw: impl FnMut(&[Sighting])) {
        if let Some(radius) = self.radius() {
            self.trace_circle(radius, resolution, |run| self.facing(run, -1.0, &mut draw));
        }
    }

    /// Traces a circle of this rest radius about the centre, anticlockwise.
    pub fn trace_circle(
        &self,
        radius: f64,
        resolution: Resolution,
        mut draw: impl FnMut(&[Sighting]),
    ) {
        if let Some(run) = self.ellipse(radius, resolution) {
            return draw(&run);
        }
        // Walk round a square and project onto the circle, which needs no sine.
        const CORNERS: [DVec2; 4] = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
        let on_circle = |share: f64| {
            let side = (4.0 * share) as usize;
            let on_square =
                CORNERS[side % 4].lerp(CORNERS[(side + 1) % 4], 4.0 * share - side as f64);
            on_square * (radius / on_square.length_squared().sqrt())
        };
        trace(|share| self.at(on_circle(share)), 4, resolution, draw);
    }

    /// The same circle from three of its places, if the view only contracts it.
    fn ellipse(&self, radius: f64, resolution: Resolution) -> Option<Vec<Sighting>> {
        let (lasts, crossing) = (|tau| self.exists_at(tau), radius / self.source.c());
        let is_whole = lasts(self.centre.tau - crossing)
            && lasts(self.centre.tau + crossing)
            && radius <= self.reach();
        // A chord strays from its arc by  radius (pi / sides)^2 / 2.
        let sides = PI * (2.0 * radius / resolution.tolerance).sqrt();
        if self.view.eye.curved.is_some()
            || !is_whole
            || sides > MOST_SIDES
            || !self.locator().is_affine()
        {
            return None;
        }
        let (sides, centre) = ((sides / 4.0).ceil().max(2.0) * 4.0, self.centre()?);
        let (along_x, along_y, step) =
            (self.at(DVec2::X * radius)?, self.at(DVec2::Y * radius)?, rotation(2.0 * PI / sides));
        let place = |at: DVec2| Sighting {
            position: centre.position
                + (along_x.position - centre.position) * at.x
                + (along_y.position - centre.position) * at.y,
            time: centre.time + at.dot(DVec2::new(along_x.time, along_y.time) - centre.time),
            tau: centre.tau + at.dot(DVec2::new(along_x.tau, along_y.tau) - centre.tau),
            ..centre
        };
        let mut run = Vec::with_capacity(sides as usize + 1);
        run.extend(
            std::iter::successors(Some(DVec2::X), |at| Some(step.rotate(*at)))
                .take(sides as usize)
                .map(place),
        );
        run.push(run[0]);
        Some(run)
    }

    /// Draws the parts of `run` that are not culled as back faces. A face is turned toward the viewer,
    /// in its own rest frame at the event in view, exactly if the viewer lies on its outer side in the
    /// picture: both are the sign of one determinant.
    fn facing(&self, run: &[Sighting], outside: f64, mut draw: impl FnMut(&[Sighting])) {
        if !self.body().opaque
            || outside == 0.0
            || self.view.observer.is_none_or(|observer| observer == self.body().family)
        {
            return draw(run);
        }
        let mut start = 0;
        for end in 0..run.len() {
            let faces = run
                .get(end + 1)
                .is_some_and(|next| outside * run[end].position.perp_dot(next.position) > 0.0);
            if !faces {
                if end > start {
                    draw(&run[start..=end]);
                }
                start = end + 1;
            }
        }
    }
}

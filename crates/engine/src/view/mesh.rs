//! A whole view as coloured triangles, for any renderer.

use super::{ObjectView, Resolution, RopeView, View};
use crate::eye::Sighting;
use crate::shape::rotation;
use crate::{DVec2, Sight};
use bytemuck::{Pod, Zeroable};
use std::f64::consts::TAU;

/// What colours lean toward as light is shifted.
const BLUE: [f64; 3] = [90.0, 150.0, 255.0];
const RED: [f64; 3] = [255.0, 50.0, 30.0];

/// A corner of a triangle: 16 bytes, which `bytemuck` can cast.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In metres from the observer, along its own axes, with y up.
    pub position: [f32; 2],
    /// Red, green, blue and opacity, not premultiplied.
    pub colour: [u8; 4],
    /// Received over sent frequency, for a shader of your own.
    pub doppler: f32,
}

/// Triangles in the order in which to draw them, wound either way; see [`View::mesh`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// The corners.
    pub vertices: Vec<Vertex>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

/// Something that [`View::mesh`] asks how to paint.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Subject<'s, 'v> {
    /// An object. A wall that was spawned or removed is one too; see [`ObjectView::is_wall`].
    Object(&'s ObjectView<'v>),
    /// The wall with this index in [`World::walls`](crate::World::walls).
    Wall(usize),
    /// The pit with this index in [`World::pits`](crate::World::pits).
    Pit(usize),
    /// A goal that is yet to be reached, by its index in [`World::goals`](crate::World::goals).
    Goal(usize),
    /// A rope.
    Rope(&'s RopeView),
    /// The beams of all lasers and turrets.
    Beams,
}

/// How one [`Subject`] is drawn. Colours are red, green, blue and opacity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    line: [u8; 4],
    fill: [u8; 4],
    width: Option<f64>,
    tint: Option<f64>,
}

impl Paint {
    /// Not at all.
    pub const HIDDEN: Self = Self::line([0; 4]);

    /// As lines of this colour.
    pub const fn line(colour: [u8; 4]) -> Self {
        Self { line: colour, fill: [0; 4], width: None, tint: None }
    }

    crate::common::setters! {
        /// The colour of the inside of a disc or a closed outline.
        fill: [u8; 4];
        /// The width of its lines, in metres; by default four times the resolution's tolerance.
        width: f64 => Some;
        /// How far its colours lean toward blue or red with the Doppler factor, from 0 to 1; by default 1 in a seen view and 0
        /// in any other. This is a cue, and no spectrum.
        tint: f64 => Some;
    }

    fn vertex(&self, colour: [u8; 4], position: DVec2, doppler: f64) -> Vertex {
        // This is the speed, over c, of a source that comes straight on with that Doppler factor.
        let shift = 1.0 - 2.0 / (doppler * doppler + 1.0);
        let (toward, share) =
            (if shift > 0.0 { BLUE } else { RED }, self.tint.unwrap_or(0.0) * shift * shift);
        let [red, green, blue] = [0, 1, 2].map(|channel| {
            (f64::from(colour[channel]) * (1.0 - share) + toward[channel] * share + 0.5) as u8
        });
        Vertex {
            position: position.to_array().map(|value| value as f32),
            colour: [red, green, blue, colour[3]],
            doppler: doppler as f32,
        }
    }
}

/// White lines.
impl Default for Paint {
    fn default() -> Self {
        Self::line([255; 4])
    }
}

struct Painter {
    mesh: Mesh,
    resolution: Resolution,
    earcut: earcut::Earcut<f64>,
    triangles: Vec<u32>,
}

impl Painter {
    fn half_width(&self, paint: &Paint) -> f64 {
        0.5 * paint.width.unwrap_or(4.0 * self.resolution.tolerance)
    }

    fn fill(&mut self, ring: &[Sighting], paint: &Paint) {
        if paint.fill[3] > 0 {
            let first = self.mesh.vertices.len() as u32;
            self.earcut.earcut(
                ring.iter().map(|corner| corner.position.to_array()),
                &[],
                &mut self.triangles,
            );
            self.mesh.vertices.extend(
                ring.iter().map(|corner| paint.vertex(paint.fill, corner.position, corner.doppler)),
            );
            self.mesh.indices.extend(self.triangles.iter().map(|index| first + index));
        }
    }

    /// A strip along `run`. Its square ends close the corner with the next run, and make a dot of a run without length.
    fn stroke(&mut self, run: &[Sighting], paint: &Paint) {
        if paint.line[3] == 0 {
            return;
        }
        let (half, last) = (self.half_width(paint), run.len() - 1);
        for (index, point) in run.iter().enumerate() {
            let leg =
                |from: usize| (run[from + 1].position - run[from].position).normalize_or_zero();
            let [before, after] = [leg(index.saturating_sub(1)), leg(index.min(last - 1))];
            let heading = (before + after).normalize_or(DVec2::X);
            // A mitre keeps the width round a corner, up to a limit.
            let along = heading * (half / heading.dot(after).max(0.5));
            let centre =
                point.position + along * (f64::from(index == last) - f64::from(index == 0));
            let next = self.mesh.vertices.len() as u32;
            self.mesh.vertices.extend(
                [centre + along.perp(), centre - along.perp()]
                    .map(|at| paint.vertex(paint.line, at, point.doppler)),
            );
            if index > 0 {
                self.mesh.indices.extend([next - 2, next - 1, next, next - 1, next + 1, next]);
            }
        }
    }

    /// Draws `runs`, which are the whole of a closed outline if there are `sides` of them.
    fn outline(&mut self, runs: &[Vec<Sighting>], sides: Option<usize>, paint: &Paint) {
        if sides == Some(runs.len()) {
            self.fill(&runs.iter().flat_map(|run| &run[1..]).copied().collect::<Vec<_>>(), paint);
        }
        runs.iter().for_each(|run| self.stroke(run, paint));
    }

    fn path(&mut self, view: &View, corners: &[DVec2], is_closed: bool, paint: &Paint) {
        let mut runs = Vec::new();
        for (from, to) in crate::shape::sides(corners, is_closed) {
            view.trace(
                |share| from.lerp(to, share),
                2,
                self.resolution,
                |run| runs.push(run.to_vec()),
            );
        }
        self.outline(&runs, is_closed.then_some(corners.len()), paint);
    }

    fn object(&mut self, object: &ObjectView, paint: &Paint) {
        let resolution = self.resolution;
        let mut rings = Vec::new();
        object.trace_rings(resolution, |ring, is_whole| {
            self.fill(ring, paint);
            rings.extend(is_whole.then(|| [ring, &ring[..1]].concat()));
        });
        if let Some(radius) = object.radius().filter(|_| paint.fill[3] > 0) {
            object.trace_circle(radius, resolution, |run| self.fill(run, paint));
        }
        match object.is_shown_by_loops(rings.len()) {
            true => rings.iter().for_each(|ring| self.stroke(ring, paint)),
            false => object.trace_edges(resolution, |_, run| self.stroke(run, paint)),
        }
        object.trace_rim(resolution, |run| self.stroke(run, paint));
        if let Some(centre) = object.centre().filter(|_| object.reach() == 0.0) {
            self.stroke(&[centre; 2], &paint.width(2.0 * self.half_width(paint)));
        }
    }
}

impl View<'_> {
    /// All that is in the view as triangles: pits, goals, walls, objects, ropes and beams. `paint` says how each is
    /// drawn, and `|_| Paint::default()` gives white lines.
    pub fn mesh(&self, resolution: Resolution, mut paint: impl FnMut(Subject) -> Paint) -> Mesh {
        let usual_tint = (self.sight == Sight::Seen).then_some(1.0);
        let mut paint = |subject: Subject| {
            let own = paint(subject);
            Paint { tint: own.tint.or(usual_tint), ..own }
        };
        let mut painter = Painter {
            mesh: Mesh::default(),
            resolution,
            earcut: earcut::Earcut::new(),
            triangles: Vec::new(),
        };
        for (index, pit) in self.world.pits().iter().enumerate() {
            painter.path(self, &pit.path, true, &paint(Subject::Pit(index)));
        }
        for (index, goal) in self.world.pilots().flat_map(|pilot| pilot.goals_left()) {
            let mut runs = Vec::new();
            self.trace(
                |share| goal.position + rotation(TAU * share) * goal.radius,
                8,
                resolution,
                |run| runs.push(run.to_vec()),
            );
            painter.outline(&runs, Some(1), &paint(Subject::Goal(index)));
        }
        for (index, wall) in
            self.world.walls().iter().enumerate().filter(|(_, wall)| !wall.path.is_empty())
        {
            painter.path(self, &wall.path, wall.closed, &paint(Subject::Wall(index)));
        }
        for object in self.objects() {
            let paint = paint(Subject::Object(&object));
            if paint.line[3] > 0 || paint.fill[3] > 0 {
                painter.object(&object, &paint);
            }
        }
        for rope in self.ropes() {
            painter.stroke(&rope.ends, &paint(Subject::Rope(&rope)));
        }
        let flashes = self.flashes();
        if !flashes.is_empty() {
            let paint = paint(Subject::Beams);
            for beam in flashes.chunk_by(|_, next| next.is_joined).filter(|beam| beam.len() > 1) {
                let run: Vec<_> = beam
                    .iter()
                    .map(|flash| Sighting { doppler: flash.frequency, ..flash.at })
                    .collect();
                painter.stroke(&run, &paint);
            }
        }
        painter.mesh
    }
}

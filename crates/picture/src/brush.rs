//! Draws a figure in its own coordinates, with y up, as a view has it: contracted, turned, lit and Doppler shifted.

use crate::ground::Setting;
use crate::mesh::{Mesh, Node};
use glam::{DVec2, Vec3, Vec4};
use std::f64::consts::TAU;

/// sRGB, and an opacity by which it has not been multiplied.
pub type Paint = Vec4;

pub const fn rgb(hex: u32) -> Paint {
    let [_, red, green, blue] = hex.to_be_bytes();
    Vec4::new(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0, 1.0)
}

pub const INK: Paint = rgb(0x1c1524);
pub const IVORY: Paint = rgb(0xfff6e2);
pub const GOLD: Paint = rgb(0xffcf4a);
pub const BRASS: Paint = rgb(0xd8a848);
pub const IRON: Paint = rgb(0x4c5068);
pub const WOOD: Paint = rgb(0xc88c4c);
pub const SCARLET: Paint = rgb(0xf04438);
pub const MINT: Paint = rgb(0x6cf0a4);

/// A paint moved toward white, or toward black if `amount` is negative.
pub fn tinted(paint: Paint, amount: f32) -> Paint {
    paint.lerp(if amount > 0.0 { IVORY } else { INK }.with_w(paint.w), amount.abs())
}

/// As a mesh takes it.
pub fn premultiplied(paint: Paint) -> Vec4 {
    (paint * paint.w).with_w(paint.w)
}

/// What happens to a surface's colour on its way to the screen.
#[derive(Clone, Copy, Debug)]
pub struct Tone {
    /// The light that falls on it.
    pub light: Vec3,
    pub doppler: f64,
}

impl Tone {
    /// For what is no part of the world, or has had its colour worked out.
    pub const UNCHANGED: Self = Self { light: Vec3::ONE, doppler: 1.0 };

    pub fn apply(self, setting: &Setting, paint: Paint) -> Vec4 {
        premultiplied(
            setting
                .shifted(paint.truncate() * self.light, self.doppler)
                .min(Vec3::ONE)
                .extend(paint.w),
        )
    }
}

/// Where a figure is on the screen.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub origin: DVec2,
    /// The steps on the screen for 1 along its x and its y.
    pub axes: [DVec2; 2],
}

impl Placement {
    /// Upright, with `size` points for each unit.
    pub fn upright(origin: DVec2, size: f64) -> Self {
        Self { origin, axes: [DVec2::X * size, DVec2::NEG_Y * size] }
    }

    pub fn step(&self, step: DVec2) -> DVec2 {
        self.axes[0] * step.x + self.axes[1] * step.y
    }

    pub fn point(&self, at: impl Into<DVec2>) -> DVec2 {
        self.origin + self.step(at.into())
    }

    /// The most points for each unit.
    pub fn size(&self) -> f64 {
        self.axes[0].length().max(self.axes[1].length())
    }

    pub fn stretched(&self, factors: DVec2) -> Self {
        Self { axes: [self.axes[0] * factors.x, self.axes[1] * factors.y], ..*self }
    }

    /// A part of the figure that is moved to `at`, and whose x axis is then `axis`.
    pub fn part(&self, at: impl Into<DVec2>, axis: DVec2) -> Self {
        Self { origin: self.point(at), axes: [axis, axis.perp()].map(|axis| self.step(axis)) }
    }
}

pub struct Brush<'b> {
    pub mesh: &'b mut Mesh,
    pub setting: &'b Setting,
    pub placement: Placement,
    pub tone: Tone,
}

impl Brush<'_> {
    /// The brush for a part that is moved to `at`, and whose x axis is then `axis`.
    pub fn part(&mut self, at: impl Into<DVec2>, axis: DVec2) -> Brush<'_> {
        Brush { mesh: self.mesh, placement: self.placement.part(at, axis), ..*self }
    }

    /// The brush for a part that shines by itself.
    pub fn shining(&mut self) -> Brush<'_> {
        Brush { mesh: self.mesh, tone: Tone::UNCHANGED, ..*self }
    }

    fn nodes(&self, points: impl IntoIterator<Item = impl Into<DVec2>>, paint: Paint) -> Vec<Node> {
        let colour = self.tone.apply(self.setting, paint);
        points.into_iter().map(|at| (self.placement.point(at), colour)).collect()
    }

    pub fn fill(&mut self, points: impl IntoIterator<Item = impl Into<DVec2>>, paint: Paint) {
        self.mesh.fill(&self.nodes(points, paint));
    }

    pub fn line(
        &mut self,
        points: impl IntoIterator<Item = impl Into<DVec2>>,
        width: f64,
        paint: Paint,
    ) {
        let [across, up] = self.placement.axes;
        self.mesh.stroke(&self.nodes(points, paint), width * across.perp_dot(up).abs().sqrt());
    }

    /// Fills a shape, lighter toward the sky's light, and outlines it in ink.
    pub fn solid(&mut self, points: impl IntoIterator<Item = impl Into<DVec2>>, paint: Paint) {
        let mut nodes = self.nodes(points, paint);
        shade(&mut nodes);
        self.mesh.fill(&nodes);
        let ink = self.tone.apply(self.setting, INK.with_w(paint.w));
        outline(self.mesh, nodes, (0.075 * self.placement.size()).clamp(0.8, 2.2), ink);
    }

    /// Points along an ellipse between two angles, which are in turns.
    pub fn arc(
        &self,
        centre: impl Into<DVec2>,
        radii: impl Into<DVec2>,
        [from, to]: [f64; 2],
    ) -> Vec<DVec2> {
        let (centre, radii) = (centre.into(), radii.into());
        let sides = 3.6 * (radii.max_element() * self.placement.size()).sqrt() + 3.0;
        let count = (sides * (to - from).abs()).ceil().clamp(2.0, 96.0);
        let step = DVec2::from_angle(TAU * (to - from) / count);
        let directions =
            std::iter::successors(Some(DVec2::from_angle(TAU * from)), |at| Some(step.rotate(*at)));
        directions.take(count as usize + 1).map(|direction| centre + direction * radii).collect()
    }

    pub fn oval(&self, centre: impl Into<DVec2>, radii: impl Into<DVec2>) -> Vec<DVec2> {
        let mut points = self.arc(centre, radii, [0.0, 1.0]);
        points.pop();
        points
    }

    pub fn disc(&mut self, centre: impl Into<DVec2>, radius: f64, paint: Paint) {
        self.fill(self.oval(centre, [radius; 2]), paint);
    }

    /// A shaded disc with an outline.
    pub fn ball(&mut self, centre: impl Into<DVec2>, radius: f64, paint: Paint) {
        self.solid(self.oval(centre, [radius; 2]), paint);
    }

    /// Part of a circle about the origin, between two angles in turns.
    pub fn ring(&mut self, radius: f64, turns: [f64; 2], width: f64, paint: Paint) {
        self.line(self.arc(DVec2::ZERO, [radius; 2], turns), width, paint);
    }

    /// Adds light that fades to nothing at `radius`.
    pub fn glow(&mut self, centre: impl Into<DVec2>, radius: f64, paint: Paint) {
        let colour = self.tone.apply(self.setting, paint).with_w(0.0);
        self.mesh.glow(
            self.placement.point(centre),
            self.placement.axes.map(|axis| axis * radius),
            colour,
        );
    }

    /// The soft shadow of something round that stands on the ground.
    pub fn shadow(&mut self, radius: f64) {
        let Placement { origin, axes } = self.placement;
        let centre =
            origin + DVec2::new(0.2, 0.3) * (radius * axes[0].length().min(axes[1].length()));
        self.mesh.glow(
            centre,
            axes.map(|axis| axis * (1.75 * radius)),
            premultiplied(INK.with_w(0.85)),
        );
    }
}

/// The corners of a box with cut corners.
pub fn rounded_box(centre: impl Into<DVec2>, half: impl Into<DVec2>, radius: f64) -> Vec<DVec2> {
    let (centre, inner) = (centre.into(), half.into() - radius);
    let quarter = |(sign, axis): (DVec2, DVec2)| {
        [DVec2::X, DVec2::new(0.866, 0.5), DVec2::new(0.5, 0.866), DVec2::Y]
            .map(|at| centre + sign * inner + axis.rotate(at) * radius)
    };
    let signs = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].map(DVec2::from);
    signs
        .into_iter()
        .zip([DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y])
        .flat_map(quarter)
        .collect()
}

/// Lightens an outline toward the top left of the screen, and darkens it toward the bottom right.
pub fn shade(nodes: &mut [Node]) {
    let height = |node: &Node| node.0.dot(DVec2::new(-0.6, -0.8));
    let (low, high) = nodes
        .iter()
        .map(height)
        .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), at| (low.min(at), high.max(at)));
    for node in nodes {
        let share = ((height(node) - low) / (high - low).max(1e-9)) as f32;
        node.1 = (node.1 * (0.76 + 0.36 * share)).min(Vec4::splat(node.1.w)).with_w(node.1.w);
    }
}

/// Draws a line of one colour round a polygon.
pub fn outline(mesh: &mut Mesh, mut nodes: Vec<Node>, width: f64, colour: Vec4) {
    nodes.extend(nodes.first().copied());
    nodes.iter_mut().for_each(|node| node.1 = colour);
    mesh.stroke(&nodes, width);
}

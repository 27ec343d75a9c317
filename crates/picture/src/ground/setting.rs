//! How a view lies over the ground, in the terms of the ground's program.

use super::Texel;
use super::palette::palette;
use super::program::{self, Program, Stage};
use crate::{Camera, Style};
use glam::{DVec2, DVec3, Vec3};
use naga_rust_rt::{Vec2, Vec4, texture};
use propertime::spacetime::FourVector;
use propertime::{Event, Gravity, Sight, View};
use propertime_level::place::Layout;

/// Patterns start afresh every so many metres of the town and seconds, which keeps them within `f32`.
const PATTERN_LENGTH: f64 = 8192.0;
const PATTERN_TIME: f64 = 3600.0;
/// The ground is taken to be seen at this many frames a second, and to pass at most this far in each.
const FRAME_RATE: f64 = 60.0;
const LONGEST_SMEAR: f64 = 0.9;

struct Lists<'a>(&'a [Texel]);

impl texture::Read for Lists<'_> {
    type Coordinates = Vec2<i32>;
    type Component = f32;

    #[inline]
    fn read_texel(&self, at: Vec2<i32>, _layer: i32, _sample: i32, _mip_level: i32) -> Vec4<f32> {
        let index = at.y as usize * program::LIST_WIDTH.0 as usize + at.x as usize;
        self.0.get(index).copied().unwrap_or_default().into()
    }
}

/// Calls `task` with the program, ready to run on the CPU.
pub(super) fn run<T>(stage: &Stage, texels: &[Texel], task: impl FnOnce(&Program) -> T) -> T {
    let lists = texture::Texture2d {
        dimensions: Vec2::splat(std::num::NonZeroU32::MAX),
        mip_levels: texture::ONE,
        data: &Lists(texels) as &dyn texture::Read<Coordinates = _, Component = _>,
    };
    task(&Program { stage: *stage, lists })
}

/// The program's uniforms, and the event from which it measures.
#[derive(Clone, Debug)]
pub struct Setting {
    pub(super) stage: Stage,
    origin: Event,
    /// The level's metres in one metre of the town.
    pub unit: f64,
    pub c: f64,
}

impl Setting {
    pub fn new(view: &View, layout: &Layout, camera: &Camera, style: Style) -> Self {
        let (frame, world, unit) = (view.frame(), view.world(), layout.unit);
        let (c, spacetime, is_seen) = (world.c(), world.spacetime(), view.sight() == Sight::Seen);
        // A slice can be measured from any of its events, and the middle of the screen keeps most digits.
        let centre = if is_seen { DVec2::ZERO } else { camera.focus };
        let origin = frame.event(FourVector::spatial(centre), c);
        let mut setting = Self { stage: bytemuck::Zeroable::zeroed(), origin, unit, c };

        let proper = frame.velocity.proper();
        let heading = proper.normalize_or(DVec2::X);
        let step = |on_screen: DVec2| {
            let step = frame.turn.rotate(camera.direction_of(on_screen)) / (camera.scale * unit);
            DVec2::new(step.dot(heading), step.dot(heading.perp()))
        };
        let pair = |vector: DVec2| vector.as_vec2().to_array().into();
        let in_town = origin.position / unit;
        let horizon = if let Gravity::Star { gm } = spacetime.gravity() {
            2.0 * gm / (c * c * unit)
        } else {
            0.0
        };
        setting.stage = Stage {
            palette: palette(layout.district),
            clearing: super::texel_of(layout.clearing.map(|corner| setting.place(corner))).into(),
            star: super::texel_of([setting.place(DVec2::ZERO), DVec2::X * horizon]).into(),
            observer: pair(camera.to_screen(centre)),
            rightward: pair(step(DVec2::X)),
            downward: pair(step(DVec2::Y)),
            heading: pair(heading),
            origin: pair(in_town - (in_town / PATTERN_LENGTH).round() * PATTERN_LENGTH),
            stretch: (frame.velocity.gamma() + proper.length()).min(1e15) as f32,
            lapse_squared: spacetime.chart(frame.origin.position).lapse.powi(2) as f32,
            seconds: (origin.time % PATTERN_TIME) as f32,
            slowness: (unit / c).min(1.0) as f32,
            pixel: 1.0,
            smear: (proper.length() * c / (unit * FRAME_RATE)).min(LONGEST_SMEAR) as f32,
            skyline: setting.place(DVec2::Y * layout.skyline).y as f32,
            glare: if style.is_calm { 0.3 } else { 1.0 },
            is_seen: is_seen.into(),
            is_side_view: world.is_side_view().into(),
            size: pair(camera.size),
            ..setting.stage
        };
        setting
    }

    /// A place in the level, as the program has it.
    pub(super) fn place(&self, position: DVec2) -> DVec2 {
        (position - self.origin.position) / self.unit
    }

    /// The inverse of [`place`](Self::place).
    pub(super) fn position(&self, place: DVec2) -> DVec2 {
        self.origin.position + place * self.unit
    }

    /// A world time, as the program has it. Infinite times become very large ones.
    pub(super) fn time(&self, time: f64) -> f64 {
        ((time - self.origin.time) * self.c / self.unit).clamp(-1e30, 1e30)
    }

    pub(super) fn event(&self, event: Event) -> DVec3 {
        self.place(event.position).extend(self.time(event.time))
    }

    /// The light of the sky.
    pub fn dusk(&self) -> Vec3 {
        self.stage.palette.dusk.xyz().to_array().into()
    }

    /// The colour of a surface whose light arrives with this Doppler factor.
    pub fn shifted(&self, colour: Vec3, doppler: f64) -> Vec3 {
        if doppler == 1.0 {
            return colour;
        }
        run(&self.stage, &[], |program| {
            program.shifted(colour.to_array(), doppler as f32).to_array().into()
        })
    }
}

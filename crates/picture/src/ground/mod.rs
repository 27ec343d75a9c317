//! The ground and all that is at rest on it. Each pixel is asked which event it shows, by one program that
//! runs on a GPU or, translated, on the CPU. This module prepares the lists that it reads.

mod cells;
mod lights;
mod palette;
mod pieces;
mod program;
mod setting;

pub(crate) use cells::Cells;
pub(crate) use lights::{Blocker, Lighting, Shape, Source};
pub(crate) use setting::Setting;

use glam::{DVec2, Vec3};
use program::Stage;
#[cfg(not(target_family = "wasm"))]
use rayon::prelude::*;

type Texel = [f32; 4];

/// Two positions as one texel.
fn texel_of([from, to]: [DVec2; 2]) -> Texel {
    [from.x, from.y, to.x, to.y].map(|coordinate| coordinate as f32)
}

/// What the ground's program needs for one picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Ground {
    stage: Stage,
    /// Whole rows of [`Self::LIST_WIDTH`].
    texels: Vec<Texel>,
}

impl Ground {
    /// The program in WGSL, without entry points. `shade(cell, point)` gives the colour of a point of the
    /// screen, and `fetch(stage.first_cell + 2 * cell)` a cell's corner and side.
    pub const PROGRAM: &str = include_str!(concat!(env!("OUT_DIR"), "/ground.wgsl"));
    /// The width of the program's texture, in texels of four `f32`.
    pub const LIST_WIDTH: u32 = program::LIST_WIDTH.0;
    /// The size of the program's uniforms, in bytes.
    pub const UNIFORMS_SIZE: usize = size_of::<Stage>();

    /// The program's uniforms, for pixels that are this many points wide.
    pub fn uniforms(&self, pixel: f32) -> Vec<u8> {
        bytemuck::bytes_of(&Stage { pixel, ..self.stage }).to_vec()
    }

    /// The program's texture.
    pub fn lists(&self) -> &[u8] {
        bytemuck::cast_slice(&self.texels)
    }

    /// The number of square cells, which together cover the screen.
    pub fn cell_count(&self) -> u32 {
        self.stage.cell_count
    }

    /// Runs the program on the CPU, with one pixel for each point. Calls `put` with each pixel's column, row
    /// and colour.
    pub fn shade(&self, [width, height]: [u32; 2], mut put: impl FnMut(u32, u32, Vec3)) {
        let pixels_of = |cell: u32| {
            let [left, top, side, _] =
                self.texels[(self.stage.first_cell + 2 * cell) as usize].map(|value| value as u32);
            (top..height.min(top + side)).flat_map(move |row| {
                (left..width.min(left + side)).map(move |column| (column, row))
            })
        };
        let colours_of = |cell: u32| -> Vec<Vec3> {
            setting::run(&self.stage, &self.texels, |program| {
                let shade = |(column, row): (u32, u32)| {
                    program.shade(cell, [column as f32 + 0.5, row as f32 + 0.5])
                };
                pixels_of(cell).map(|pixel| shade(pixel).to_array().into()).collect()
            })
        };
        #[cfg(not(target_family = "wasm"))]
        let cells = (0..self.cell_count()).into_par_iter();
        #[cfg(target_family = "wasm")]
        let cells = 0..self.cell_count();
        for (cell, colours) in (0..).zip(cells.map(colours_of).collect::<Vec<_>>()) {
            pixels_of(cell)
                .zip(colours)
                .for_each(|((column, row), colour)| put(column, row, colour));
        }
    }
}

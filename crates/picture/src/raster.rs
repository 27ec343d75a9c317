//! Draws a picture's ground and mesh on the CPU, as a GPU would.

use crate::Picture;
use crate::mesh::Corner;
use glam::{I64Vec2, Vec2, Vec4};

/// Corners are snapped to this many steps in a pixel, so that neighbouring triangles share no pixel.
const SUBPIXELS: i64 = 256;

/// `pixels` has four bytes for each point of the picture, row by row.
pub fn draw(picture: &Picture, [width, height]: [u32; 2], pixels: &mut [[u8; 4]]) {
    if let Some(ground) = picture.ground() {
        ground.shade([width, height], |column, row, colour| {
            pixels[(row * width + column) as usize] = to_bytes(255.0 * colour.extend(1.0));
        });
    }
    let mesh = picture.mesh();
    for indices in mesh.indices.as_chunks::<3>().0 {
        draw_triangle(indices.map(|index| mesh.corners[index as usize]), [width, height], pixels);
    }
}

fn to_bytes(colour: Vec4) -> [u8; 4] {
    (colour + 0.5).to_array().map(|channel| channel as u8)
}

fn draw_triangle(mut corners: [Corner; 3], [width, height]: [u32; 2], pixels: &mut [[u8; 4]]) {
    let snapped = |corner: Corner| (Vec2::from(corner.at) * SUBPIXELS as f32).round().as_i64vec2();
    let area = |[a, b, c]: [I64Vec2; 3]| (b - a).perp_dot(c - a);
    if area(corners.map(snapped)) < 0 {
        corners.reverse();
    }
    let points @ [a, b, c] = corners.map(snapped);
    let (whole, colours) =
        (area(points) as f32, corners.map(|corner| Vec4::from(corner.colour.map(f32::from))));
    let low = (a.min(b).min(c) / SUBPIXELS).max(I64Vec2::ZERO);
    let high = (a.max(b).max(c) / SUBPIXELS + 1).min(I64Vec2::new(width.into(), height.into()));
    let sides = [[b, c], [c, a], [a, b]];
    // A centre that lies exactly on a side belongs to the triangle on one side of it.
    let least = sides.map(|[from, to]| i64::from((to.y, to.x) < (from.y, from.x)));
    for (row, column) in
        (low.y..high.y).flat_map(|row| (low.x..high.x).map(move |column| (row, column)))
    {
        let centre = I64Vec2::new(column, row) * SUBPIXELS + SUBPIXELS / 2;
        let weights = sides.map(|[from, to]| area([from, to, centre]));
        if whole > 0.0 && (0..3).all(|side| weights[side] >= least[side]) {
            let colour = (0..3)
                .map(|corner| colours[corner] * (weights[corner] as f32 / whole))
                .sum::<Vec4>();
            let pixel = &mut pixels[(row * i64::from(width) + column) as usize];
            *pixel = to_bytes(colour + Vec4::from(pixel.map(f32::from)) * (1.0 - colour.w / 255.0));
        }
    }
}

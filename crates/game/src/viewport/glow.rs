//! Paints a [`Picture`]'s lines and labels. Light adds up, so lines that cross burn brighter.

use eframe::egui::epaint::{Mesh, Vertex as MeshVertex};
use eframe::egui::{
    self, Align2, Color32, ColorImage, FontId, Painter, Pos2, TextureHandle, TextureOptions, Vec2,
    pos2,
};
use propertime_picture::{Light, Pen, Picture, Shape, Vertex};

const HALO_TEXELS: usize = 64;
/// The opacity of a glow right beside its line.
const HALO_STRENGTH: f32 = 0.5;

/// Paints `picture` with its top left corner at `origin`.
pub fn paint(painter: &Painter, origin: Pos2, picture: &Picture) {
    let (context, id) = (painter.ctx(), egui::Id::unique("halo"));
    let halo = context.data(|data| data.get_temp(id)).unwrap_or_else(|| halo_texture(context));
    context.data_mut(|data| data.insert_temp(id, halo.clone()));
    let (mut halos, mut cores) = (Mesh::with_texture(halo.id()), Mesh::default());
    let pixel = painter.pixels_per_point().recip();
    for (shape, vertices) in picture.shapes() {
        match shape {
            Shape::Line(pen) => {
                if pen.glow > 0.0 {
                    add_halo(&mut halos, vertices, pen);
                }
                add_core(&mut cores, vertices, pen, pixel);
            }
            Shape::Area => add_area(&mut cores, vertices),
        }
    }
    for mut mesh in [cores, halos] {
        mesh.translate(origin.to_vec2());
        painter.add(mesh);
    }
    for label in picture.labels() {
        let (hue, opacity) = label.light.core();
        let at = origin + Vec2::from(label.at);
        let text = painter.layout_no_wrap(
            label.text.clone(),
            FontId::proportional(label.size),
            colour(hue, opacity, opacity),
        );
        let plate = Align2::CENTER_CENTER.anchor_size(at, text.size());
        // The town has the plates in its mesh.
        if picture.ground().is_none() {
            painter.rect_filled(
                plate.expand2(Vec2::new(2.0, 0.0)),
                3.0,
                crate::theme::BACKDROP.get().gamma_multiply(0.7),
            );
        }
        painter.galley(plate.min, text, Color32::WHITE);
    }
}

/// A round spot. Its middle row is the cross-section of a line's glow, and its halves are the ends.
fn halo_texture(context: &egui::Context) -> TextureHandle {
    let texel = |index: usize| {
        let offset = |count: usize| (2 * count + 1) as f32 / HALO_TEXELS as f32 - 1.0;
        let distance = offset(index % HALO_TEXELS).hypot(offset(index / HALO_TEXELS));
        let value = (1.03 - 1.06 * distance).clamp(0.0, 1.0).powf(2.6);
        colour([1.0; 3], value, value)
    };
    let image =
        ColorImage::new([HALO_TEXELS; 2], (0..HALO_TEXELS * HALO_TEXELS).map(texel).collect());
    context.load_texture("halo", image, TextureOptions::LINEAR)
}

/// A premultiplied colour, so an `alpha` of 0 blends additively.
fn colour(hue: [f32; 3], brightness: f32, alpha: f32) -> Color32 {
    let [red, green, blue] = hue.map(|channel| (255.0 * channel * brightness + 0.5) as u8);
    Color32::from_rgba_premultiplied(red, green, blue, (255.0 * alpha + 0.5) as u8)
}

/// The position, unit tangent and light of a polyline at each vertex.
fn directions(vertices: &[Vertex]) -> impl Iterator<Item = (Pos2, Vec2, Light)> + '_ {
    let is_loop = is_loop(vertices);
    let last = vertices.len() - 1;
    (0..=last).map(move |index| {
        let at = |index: usize| Pos2::from(vertices[index].at);
        let before = if index == 0 && is_loop { last - 1 } else { index.saturating_sub(1) };
        let after = if index == last && is_loop { 1 } else { (index + 1).min(last) };
        let sum = (at(index) - at(before)).normalized() + (at(after) - at(index)).normalized();
        (
            at(index),
            if sum.length_sq() > 1e-6 { sum.normalized() } else { Vec2::X },
            vertices[index].light,
        )
    })
}

fn is_loop(vertices: &[Vertex]) -> bool {
    vertices.len() > 3
        && Pos2::from(vertices[0].at).distance_sq(vertices[vertices.len() - 1].at.into()) < 1e-4
}

/// Adds triangles between the last two rows of `columns` vertices. Does nothing if the last row is
/// the first of the strip, which starts at vertex `first`.
fn join_rows(mesh: &mut Mesh, columns: u32, first: usize) {
    let row = mesh.vertices.len() as u32 - columns;
    for corner in (row..row + columns - 1).filter(|_| row as usize > first) {
        mesh.indices.extend([
            corner - columns,
            corner - columns + 1,
            corner,
            corner - columns + 1,
            corner + 1,
            corner,
        ]);
    }
}

fn add_halo(mesh: &mut Mesh, vertices: &[Vertex], pen: Pen) {
    let (first, reach) = (mesh.vertices.len(), pen.glow + 0.5 * pen.width);
    for (index, (at, along, light)) in directions(vertices).enumerate() {
        let color = colour(light.hue, (HALO_STRENGTH * light.strength).min(1.0), 0.0);
        let rows = [(-1.0, index == 0), (0.0, true), (1.0, index + 1 == vertices.len())];
        for (ahead, _) in
            rows.into_iter().filter(|row| row.0 == 0.0 || (row.1 && !is_loop(vertices)))
        {
            for side in [-1.0, 1.0] {
                let pos = at + (along * ahead + along.rot90() * side) * reach;
                mesh.vertices.push(MeshVertex {
                    pos,
                    uv: pos2(0.5 + 0.5 * side, 0.5 + 0.5 * ahead),
                    color,
                });
            }
            join_rows(mesh, 2, first);
        }
    }
}

/// Adds the solid centre of a line. Its edges fade over one physical pixel, `pixel` points, to
/// antialias it.
fn add_core(mesh: &mut Mesh, vertices: &[Vertex], pen: Pen, pixel: f32) {
    let (first, is_round) = (mesh.vertices.len(), pen.glow > 0.0 && !is_loop(vertices));
    for (index, (at, along, light)) in directions(vertices).enumerate() {
        let (hue, opacity) = light.core();
        let mut row = |ahead: f32, width: f32| {
            let opacity = opacity * (width / pixel).min(1.0);
            let (lit, clear) = (
                colour(hue, opacity, if pen.glow > 0.0 { opacity } else { 0.0 }),
                Color32::TRANSPARENT,
            );
            let inner = 0.5 * (width - pixel).max(0.0);
            let columns: &[_] = match inner {
                0.0 => &[(-pixel, clear), (0.0, lit), (pixel, clear)],
                _ => {
                    &[(-inner - pixel, clear), (-inner, lit), (inner, lit), (inner + pixel, clear)]
                }
            };
            let padding = if pen.width > pixel && columns.len() == 3 { &columns[2..] } else { &[] };
            for &(side, color) in columns.iter().chain(padding) {
                mesh.colored_vertex(at + along * ahead + along.rot90() * side, color);
            }
            join_rows(mesh, (columns.len() + padding.len()) as u32, first);
        };
        let (radius, end) = (0.5 * pen.width, [(0.35, 0.93), (0.7, 0.7), (1.0, 0.3)]);
        if is_round && index == 0 {
            end.iter().rev().for_each(|&(ahead, width)| row(-ahead * radius, width * pen.width));
        }
        row(0.0, pen.width);
        if is_round && index + 1 == vertices.len() {
            end.iter().for_each(|&(ahead, width)| row(ahead * radius, width * pen.width));
        }
    }
}

fn add_area(mesh: &mut Mesh, vertices: &[Vertex]) {
    for Vertex { at, light } in vertices {
        mesh.indices.push(mesh.vertices.len() as u32);
        mesh.colored_vertex(
            (*at).into(),
            colour(light.hue, light.strength.min(1.0), light.strength.min(1.0)),
        );
    }
}

//! A rectangle of the window that shows a world. Play, the lab, the editor and rooms all draw their
//! scenes, and find what is under the pointer, through one of these.

mod glow;
mod graphics;
mod ground_pass;
mod ink;
mod quality;

pub use ink::{paint_marks, paint_sheet};
pub use quality::Quality;

use crate::geometry::to_dvec2;
use crate::profile::{Profile, Toggle};
use eframe::egui::epaint::{Mesh, Vertex, WHITE_UV};
use eframe::egui::mutex::Mutex;
use eframe::egui::{Color32, Context, Id, Painter, Pos2, Rect, Ui, pos2, vec2};
use eframe::egui_wgpu::RenderState;
use graphics::Graphics;
use propertime::spacetime::Frame;
use propertime::{DVec2, Event, View, World};
use propertime_level::Looks;
use propertime_picture::{Camera, Picture, Scene, Sheet, Style};
use std::sync::Arc;

/// Positions are clamped to this many UI points from the viewport, where `f32` is still exact to a
/// pixel.
const MAX_OFFSET: f64 = 1e5;

/// Lets the viewports of `context` draw the town's ground.
pub fn use_gpu(context: &Context, state: RenderState) {
    context.data_mut(|data| data.insert_temp(Id::NULL, Arc::new(Mutex::new(Graphics::new(state)))));
}

/// Paints a picture's lines and labels with its top left corner at `origin`: glowing, or for a projector in ink.
pub fn paint_picture(painter: &Painter, origin: Pos2, picture: &Picture) {
    match crate::theme::is_light() && picture.ground().is_none() {
        true => {
            paint_marks(painter, origin, &Sheet::of_picture(picture, crate::theme::of_figures()))
        }
        false => glow::paint(painter, origin, picture),
    }
}

pub struct Viewport {
    pub camera: Camera,
    pub rect: Rect,
    /// A painter that is clipped to `rect`.
    pub painter: Painter,
    pub style: Style,
    quality: Option<Quality>,
}

impl Viewport {
    /// Shows `range` metres from the middle of `rect` to its nearer edge.
    pub fn new(ui: &Ui, rect: Rect, range: f64, profile: &Profile) -> Self {
        let mut camera = Camera::new(to_dvec2(rect.size()).max(DVec2::ONE), range);
        camera.density = ui.pixels_per_point().into();
        Self {
            camera,
            rect,
            painter: ui.painter_at(rect),
            style: profile.style(),
            quality: profile.quality(),
        }
    }

    /// Fills `ui` with the view of an observer in `frame`. A side view is kept upright, and any other if
    /// the player has asked for that.
    pub fn following(
        ui: &Ui,
        (world, frame): (&World, &Frame),
        range: f64,
        profile: &Profile,
    ) -> Self {
        let mut viewport = Self::new(ui, ui.max_rect(), range, profile);
        if profile.has(Toggle::Upright) || world.is_side_view() {
            viewport.camera.turn = frame.turn;
        }
        viewport
    }

    pub fn with_camera(&self, camera: Camera) -> Self {
        Self { camera, painter: self.painter.clone(), ..*self }
    }

    /// The position in the view that a point of the window shows.
    pub fn position_at(&self, point: Pos2) -> DVec2 {
        self.camera.to_view(to_dvec2(point - self.rect.min))
    }

    /// The event that `view` has at a point of the window.
    pub fn event_at(&self, view: &View, point: Pos2) -> Option<Event> {
        view.event_at(self.position_at(point))
    }

    /// The point of the window that shows a position in the view.
    pub fn point_of(&self, position: DVec2) -> Pos2 {
        let offset = self.camera.to_screen(position).clamp_length_max(MAX_OFFSET);
        self.rect.min + vec2(offset.x as f32, offset.y as f32)
    }

    /// All that is in `view`, to which overlays can be added before it is painted.
    pub fn scene<'a>(&self, view: &'a View<'a>, looks: &'a Looks) -> Scene<'a> {
        Scene::draw(view, looks, self.camera, self.style)
    }

    pub fn paint(&self, picture: &Picture) {
        self.paint_with_fog(picture, None);
    }

    /// The fog covers the world, but not the observer, the badges or the labels.
    pub fn paint_with_fog(&self, picture: &Picture, fog: Option<Mesh>) {
        let context = self.painter.ctx();
        let graphics = context.data(|data| data.get_temp::<Arc<Mutex<Graphics>>>(Id::NULL));
        if let Some((ground, graphics)) = picture.ground().zip(graphics) {
            let texture =
                graphics.lock().texture_of(context, ground, self.rect.size(), self.quality);
            self.painter.image(
                texture,
                self.rect,
                Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
        let vertex = |corner: &propertime_picture::Corner| {
            let [red, green, blue, alpha] = corner.colour;
            let color = Color32::from_rgba_premultiplied(red, green, blue, alpha);
            Vertex { pos: self.rect.min + corner.at.into(), uv: WHITE_UV, color }
        };
        let layer = |indices: &[u32]| {
            let vertices = picture.mesh().corners.iter().map(vertex).collect();
            Mesh { vertices, indices: indices.into(), ..Mesh::default() }
        };
        let indices = &picture.mesh().indices;
        let layers = match fog {
            Some(fog) => {
                vec![layer(&indices[..picture.on_top()]), fog, layer(&indices[picture.on_top()..])]
            }
            None => vec![layer(indices)],
        };
        self.painter.extend(layers.into_iter().map(Into::into));
        paint_picture(&self.painter, self.rect.min, picture);
    }
}

//! The GPU's part in the viewports: a texture for the ground of each, drawn anew only when that has changed.

use super::ground_pass::GroundPass;
use super::quality::{Automatic, Quality};
use eframe::egui::{Context, TextureId, Vec2};
use eframe::egui_wgpu::RenderState;
use eframe::wgpu;
use propertime_picture::Ground;

struct Target {
    texture: wgpu::Texture,
    id: TextureId,
    /// The size that was asked for, in pixels.
    size: [u32; 2],
    shown: Ground,
    /// The last pass of the interface in which it was painted.
    used: u64,
}

pub struct Graphics {
    state: RenderState,
    pass: GroundPass,
    targets: Vec<Target>,
    automatic: Automatic,
    /// The last pass in which a ground was drawn, and its time.
    drawn: (u64, f64),
}

impl Graphics {
    pub fn new(state: RenderState) -> Self {
        let is_software = state.adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        Self {
            pass: GroundPass::new(state.device.clone(), state.queue.clone()),
            state,
            targets: Vec::new(),
            automatic: Automatic::new(if is_software { Quality::Low } else { Quality::High }),
            drawn: (0, 0.0),
        }
    }

    /// The texture that shows a ground of `size` points. With no `quality` it is automatic.
    pub fn texture_of(
        &mut self,
        context: &Context,
        ground: &Ground,
        size: Vec2,
        quality: Option<Quality>,
    ) -> TextureId {
        let (pass, time) = (context.cumulative_pass_nr(), context.input(|input| input.time));
        let density = quality.unwrap_or(self.automatic.quality).density(context.pixels_per_point());
        let size = [size.x, size.y].map(|side| (side * density).round() as u32);
        let mut renderer = self.state.renderer.write();
        self.targets
            .extract_if(.., |target| target.used + 2 < pass)
            .for_each(|stale| renderer.free_texture(&stale.id));
        if let Some(same) =
            self.targets.iter_mut().find(|target| target.size == size && target.shown == *ground)
        {
            same.used = pass;
            return same.id;
        }
        if self.drawn.0 + 1 == pass && context.requested_repaint_last_pass() {
            self.automatic.note_frame(time - self.drawn.1);
        }
        self.drawn = (pass, time);
        let spare =
            self.targets.iter().position(|target| target.size == size && target.used < pass);
        let (texture, id) = match spare.map(|index| self.targets.swap_remove(index)) {
            Some(Target { texture, id, .. }) => (texture, id),
            None => {
                let texture = self.pass.target(size);
                let view = texture.create_view(&Default::default());
                (
                    texture,
                    renderer.register_native_texture(
                        &self.state.device,
                        &view,
                        wgpu::FilterMode::Linear,
                    ),
                )
            }
        };
        self.pass.draw(ground, density.recip(), &texture);
        self.targets.push(Target { texture, id, size, shown: ground.clone(), used: pass });
        id
    }
}

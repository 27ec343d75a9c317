//! Runs the ground's program on a GPU, into a texture.

use eframe::wgpu::{self, TextureFormat, TextureUsages};
use propertime_picture::Ground;

const TEXEL_BYTES: u32 = 16;

pub struct GroundPass {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    uniforms: wgpu::Buffer,
    /// The texture for the lists, with its bindings. It grows as needed.
    lists: Option<(wgpu::Texture, wgpu::BindGroup)>,
}

impl GroundPass {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let source = [Ground::PROGRAM, include_str!("entry_points.wgsl")].concat();
        let label = Some("ground");
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty,
            count: None,
        };
        let uniforms = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let lists = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let bindings = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label,
            entries: &[entry(0, uniforms), entry(1, lists)],
        });
        let layout = wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&bindings)],
            ..Default::default()
        };
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(TextureFormat::Rgba8Unorm.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let uniforms = device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size: Ground::UNIFORMS_SIZE as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self { device, queue, pipeline, uniforms, lists: None }
    }

    /// Its sides are no longer than the device allows.
    fn texture(
        &self,
        size: [u32; 2],
        format: TextureFormat,
        usage: TextureUsages,
    ) -> wgpu::Texture {
        let [width, height] =
            size.map(|side| side.clamp(1, self.device.limits().max_texture_dimension_2d));
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("ground"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        })
    }

    /// A texture to [`draw`](Self::draw) into.
    pub fn target(&self, size: [u32; 2]) -> wgpu::Texture {
        self.texture(
            size,
            TextureFormat::Rgba8Unorm,
            TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        )
    }

    /// Fills `target` with the whole picture, in which a pixel is `pixel` points wide.
    pub fn draw(&mut self, ground: &Ground, pixel: f32, target: &wgpu::Texture) {
        let row_bytes = Ground::LIST_WIDTH * TEXEL_BYTES;
        let rows = ground.lists().len() as u32 / row_bytes;
        let (lists, bindings) =
            self.lists.take().filter(|lists| lists.0.height() >= rows).unwrap_or_else(|| {
                let lists = self.texture(
                    [Ground::LIST_WIDTH, rows.next_power_of_two()],
                    TextureFormat::Rgba32Float,
                    TextureUsages::COPY_DST,
                );
                let view = lists.create_view(&Default::default());
                let entries = &[
                    wgpu::BindGroupEntry {
                        binding: 0,
                        resource: self.uniforms.as_entire_binding(),
                    },
                    wgpu::BindGroupEntry {
                        binding: 1,
                        resource: wgpu::BindingResource::TextureView(&view),
                    },
                ];
                let layout = &self.pipeline.get_bind_group_layout(0);
                (
                    lists,
                    self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                        label: None,
                        layout,
                        entries,
                    }),
                )
            });
        self.queue.write_buffer(&self.uniforms, 0, &ground.uniforms(pixel));
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let filled = wgpu::Extent3d { height: rows.min(lists.height()), ..lists.size() };
        self.queue.write_texture(lists.as_image_copy(), ground.lists(), layout, filled);

        let (mut encoder, view) = (
            self.device.create_command_encoder(&Default::default()),
            &target.create_view(&Default::default()),
        );
        let attachment = wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..6 * ground.cell_count(), 0..1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
        self.lists = Some((lists, bindings));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use propertime::{DVec2, Sight};
    use propertime_level::Shipped;
    use propertime_picture::{Camera, Drawing, Scene, Style};

    const SIZE: [u32; 2] = [448, 280];

    fn pixels_from_gpu(pass: &mut GroundPass, ground: &Ground) -> Vec<u8> {
        let target = pass.target(SIZE);
        pass.draw(ground, 1.0, &target);
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let size = u64::from(4 * SIZE[0] * SIZE[1]);
        let buffer = &pass.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        let mut encoder = pass.device.create_command_encoder(&Default::default());
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE[0]), ..Default::default() };
        encoder.copy_texture_to_buffer(
            target.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            target.size(),
        );
        pass.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        pass.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        buffer.get_mapped_range(..).unwrap().to_vec()
    }

    #[test]
    #[ignore = "needs a graphics driver, if only a software one"]
    fn the_gpu_and_the_cpu_draw_the_same_ground() {
        let instance = wgpu::Instance::default();
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults();
        let (device, queue) = pollster::block_on(
            adapter
                .request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }),
        )
        .unwrap();
        let mut pass = GroundPass::new(device, queue);
        let mut style = Style::default();
        style.drawing = Drawing::Town;
        for shipped in Shipped::all() {
            let level = shipped.level().unwrap();
            let mut world = level.world();
            shipped
                .solution(level.c())
                .unwrap()
                .iter()
                .for_each(|replay| replay.feed(&mut world).unwrap());
            world.close_inputs();
            world.advance_to(2.5).unwrap();
            for sight in [Sight::Now, Sight::Seen] {
                let view = world.view(world.default_observer().unwrap(), sight).unwrap();
                let camera = Camera::new(DVec2::from(SIZE.map(f64::from)), level.range());
                let picture = Scene::draw(&view, level.looks(), camera, style).into_picture();
                let (ground, mut differences) = (picture.ground().unwrap(), Vec::new());
                let from_gpu = pixels_from_gpu(&mut pass, ground);
                ground.shade(SIZE, |column, row, colour| {
                    let theirs = &from_gpu[4 * (row * SIZE[0] + column) as usize..][..3];
                    let difference =
                        |(ours, &theirs): (f32, &u8)| (255.0 * ours - f32::from(theirs)).abs();
                    differences.push(
                        colour
                            .to_array()
                            .into_iter()
                            .zip(theirs)
                            .map(difference)
                            .fold(0.0, f32::max),
                    );
                });
                // Rounding may put a pixel on the other side of a hard edge, such as that between two stones.
                let unlike = differences.iter().filter(|&&difference| difference > 2.0).count();
                assert!(
                    100 * unlike < differences.len(),
                    "{} {sight:?}: {unlike} pixels differ",
                    shipped.id()
                );
            }
        }
    }
}

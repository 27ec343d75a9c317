// The entry points round the ground's program: a square for each cell, and its pixels.

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) point: vec2f,
    @location(1) @interpolate(flat, either) cell: u32,
}

@vertex
fn cell_corner(@builtin(vertex_index) index: u32) -> Fragment {
    let cell = index / 6u;
    let square = fetch(stage.first_cell + 2u * cell);
    // The bits say which of the six corners of its two triangles lie to the right, and which below.
    let corner = (vec2u(0x1au, 0x34u) >> vec2u(index % 6u)) & vec2u(1u);
    let point = square.xy + vec2f(corner) * square.z;
    return Fragment(vec4f((2.0 * point / stage.size - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0), point, cell);
}

@fragment
fn cell_pixel(fragment: Fragment) -> @location(0) vec4f {
    return vec4f(shade(fragment.cell, fragment.point), 1.0);
}

// Shapes and textures. A shape is a signed distance, negative inside.

// Toward the last of the daylight.
const SUNWARD = vec2f(-0.6, 0.8);
const WINDOW_LIGHT = vec3f(1.0, 0.76, 0.38);

fn zw(v: vec4f) -> vec2f {
    return vec2f(v.z, v.w);
}

fn pick(usual: vec2f, chosen: vec2f, condition: bool) -> vec2f {
    return select(usual, chosen, vec2<bool>(condition));
}

fn pick_colour(usual: vec3f, chosen: vec3f, condition: bool) -> vec3f {
    return select(usual, chosen, vec3<bool>(condition));
}

fn left_of(v: vec2f) -> vec2f {
    return vec2f(-v.y, v.x);
}

fn wrap(x: f32) -> f32 {
    return x - floor(x);
}

// The distance to the nearest multiple of `period`.
fn from_line(x: f32, period: f32) -> f32 {
    return abs(wrap(x / period + 0.5) - 0.5) * period;
}

// How much of a pixel of this width a shape covers.
fn cover(distance: f32, width: f32) -> f32 {
    return saturate(0.5 - distance / width);
}

// The same for a line of this half width, which fades as it gets thinner than the pixel.
fn stripe(distance: f32, half: f32, width: f32) -> f32 {
    return cover(distance - half, width) - cover(distance + half, width);
}

fn ease(x: f32) -> f32 {
    let t = saturate(x);
    return t * t * (3.0 - 2.0 * t);
}

// 1 while a pattern of this size can be made out, and then falling to 0.
fn detail(spot: Spot, size: f32) -> f32 {
    return saturate(1.6 - 3.2 * spot.grain / size);
}

// The width of the pixel across an edge with this normal.
fn width_across(spot: Spot, normal: vec2f) -> f32 {
    return length(spot.footprint * normal);
}

// Three numbers from 0 to 1 for a pair of whole numbers. Integers give the same bits on every machine.
fn dice(cell: vec2f) -> vec3f {
    let whole = clamp(cell + 65536.0, vec2f(0.0), vec2f(8388608.0));
    var bits = (u32(whole.x) * 0x9e3779b1u) ^ (u32(whole.y) * 0x7feb352du);
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    bits = bits ^ (bits >> 14u);
    return vec3f(f32(bits & 1023u), f32((bits >> 10u) & 1023u), f32((bits >> 20u) & 1023u)) / 1024.0;
}

// Smooth noise from 0 to 1, with hills about 1 apart.
fn noise(at: vec2f) -> f32 {
    let cell = floor(at);
    let x = ease(at.x - cell.x);
    let low = mix(dice(cell).x, dice(cell + vec2f(1.0, 0.0)).x, x);
    let high = mix(dice(cell + vec2f(0.0, 1.0)).x, dice(cell + 1.0).x, x);
    return mix(low, high, ease(at.y - cell.y));
}

fn box(at: vec2f, half: vec2f) -> f32 {
    let beyond = abs(at) - half;
    return length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0);
}

// The step from the nearest point of a segment to `at`.
fn from_segment(at: vec2f, ends: vec4f) -> vec2f {
    let along = zw(ends) - ends.xy;
    return at - ends.xy - along * saturate(dot(at - ends.xy, along) / max(dot(along, along), 1e-12));
}

// Courses of stones, each shifted by `bond` of a stone. Returns the factor by which they shade their colour,
// and a number from 0 to 1 for each stone.
fn courses(spot: Spot, size: vec2f, bond: f32, rounding: f32) -> vec2f {
    let row = floor(spot.map.y / size.y);
    let along = spot.map.x / size.x + bond * row;
    let own = dice(vec2f(floor(along), row));
    let local = (vec2f(wrap(along), spot.map.y / size.y - row) - 0.5) * size;
    let inset = 0.5 * size - abs(local);
    let edge = -box(local, 0.5 * size - rounding) + rounding;
    let width = select(spot.footprint.y, spot.footprint.x, inset.x < inset.y);
    let joint = stripe(max(edge, 0.0), 0.045, width);
    let shade = 0.13 * (own.x - 0.5) + 0.07 * dot(local / size, SUNWARD) + 0.03 - 0.3 * joint;
    let shown = detail(spot, min(size.x, size.y));
    return vec2f(1.0 + shade * shown, mix(0.5, own.y, shown));
}

// One dot in some squares of this side. Returns how much of the pixel it covers, and a number from 0 to 1.
fn specks(spot: Spot, side: f32, radius: f32, chance: f32) -> vec2f {
    let cell = floor(spot.map / side);
    let own = dice(cell + 77.0);
    let centre = (cell + 0.5) * side + (own.xy - 0.5) * (side - 2.4 * radius);
    let covered = cover(distance(spot.map, centre) - radius, spot.blur) * detail(spot, 3.0 * radius);
    return vec2f(select(0.0, covered, own.z < chance), own.z / chance);
}

fn opaque(colour: vec3f) -> Layer {
    return Layer(colour, 1.0, vec3f(0.0), 0.0);
}

fn over(under: Layer, above: Layer) -> Layer {
    let through = 1.0 - above.cover;
    return Layer(
        above.colour + under.colour * through,
        above.cover + under.cover * through,
        above.glow + under.glow * through,
        max(under.shadow, above.shadow),
    );
}

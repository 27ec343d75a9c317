// Light on its way from lamps and flashes. An event is lit if it lies inside the light cone of the lamp's
// lighting, outside that of its going out, and nothing stood in the way as the light passed.
//
// A light has five texels, and then two for each thing that casts a shadow:
//   its position at some time, its reach, and the number of those things
//   its colour, and the rate at which it dies away for each metre of time
//   the event of its lighting, and the index of its delays if there is gravity
//   the event of its going out, and how much its front outshines the rest
//   its velocity over c, and the time of its position
//     the ends of a side that casts a shadow
//     the times between which that is there, and its velocity over c since the first

// Under gravity a light has a square table of this side: the time of its journey over the distance.
const DELAYS_SIDE: u32 = 9;

// `at` runs from -1 to 1 over the table.
fn delay_factor(table: u32, at: vec2f) -> f32 {
    let last = f32(DELAYS_SIDE - 1u);
    let grid = clamp((at + 1.0) * (0.5 * last), vec2f(0.0), vec2f(last - 0.001));
    let cell = floor(grid);
    let first = table + u32(cell.y) * DELAYS_SIDE + u32(cell.x);
    let low = mix(fetch(first).x, fetch(first + 1u).x, grid.x - cell.x);
    let high = mix(fetch(first + DELAYS_SIDE).x, fetch(first + DELAYS_SIDE + 1u).x, grid.x - cell.x);
    return mix(low, high, grid.y - cell.y);
}

// How much of the light that has come along `ray`, in the time `delay`, gets past the sides in a list.
fn unshadowed(first: u32, count: u32, event: vec3f, ray: vec2f, delay: f32, blur: f32) -> f32 {
    var passed = 1.0;
    for (var index = 0u; index < count; index++) {
        let ends = fetch(first + 2u * index);
        let span = fetch(first + 2u * index + 1u);
        // Measured from the side as it moves, the light still runs straight.
        let path = ray - zw(span) * delay;
        let start = ends.xy + zw(span) * clamp(event.z - delay - span.x, -1e6, 1e6) - event.xy + ray;
        let side = zw(ends) - ends.xy;
        let skew = dot(left_of(path), side);
        let on_path = dot(left_of(start), side) / skew;
        if abs(skew) > 1e-9 && on_path > 0.0 && on_path < 1.0 {
            let on_side = dot(left_of(start), path) / skew;
            let miss = max(-on_side, on_side - 1.0) * abs(skew) / length(path);
            let time = event.z - (1.0 - on_path) * delay;
            let is_there = saturate(1.0 - max(span.x - time, time - span.y) / blur);
            passed = min(passed, 1.0 - is_there * saturate(1.0 - miss / (0.22 * (1.0 - on_path) + blur * on_path)));
        }
    }
    return passed;
}

// How much the time since a front passed changes across a pixel. The front spreads along `way`, and `right` and
// `below` are the steps to the events of the next pixels.
fn front_width(way: vec2f, slowing: f32, right: vec3f, below: vec3f) -> f32 {
    let slope = way * (slowing / (length(way) + 1e-9));
    return length(vec2f(right.z - dot(slope, right.xy), below.z - dot(slope, below.xy))) + 1e-5;
}

// The light at an event from the `count` lights in a list.
fn lamplight(first: u32, count: u32, event: vec3f, right: vec3f, below: vec3f) -> vec3f {
    let blur = 0.5 * (length(right) + length(below)) + 1e-5;
    var total = vec3f(0.0);
    var at = first;
    for (var index = 0u; index < count; index++) {
        let source = fetch(at);
        let motion = fetch(at + 4u);
        // The light left where the lamp was a time d earlier, with  |apart + beta d| = d.
        let apart = event.xy - source.xy - motion.xy * (event.z - motion.z);
        let slack = 1.0 - dot(motion.xy, motion.xy);
        let ahead = dot(apart, motion.xy);
        let travelled = (ahead + sqrt(ahead * ahead + slack * dot(apart, apart))) / slack;
        if travelled < source.z {
            let ray = apart + motion.xy * travelled;
            let colour = fetch(at + 1u);
            let on = fetch(at + 2u);
            let off = fetch(at + 3u);
            var slowing = 1.0;
            if on.w > 0.0 {
                slowing = delay_factor(u32(on.w), ray / source.z);
            }
            let age = event.z - on.z - slowing * distance(event.xy, on.xy);
            let left = off.z + slowing * distance(event.xy, off.xy) - event.z;
            let lit = cover(-age, front_width(event.xy - on.xy, slowing, right, below))
                * cover(-left, front_width(event.xy - off.xy, slowing, right, below));
            if lit > 0.0 {
                let out = travelled / source.z;
                let pool = (1.0 - out * out) * (0.24 + 0.9 / (1.0 + 16.0 * out * out)) * ease(4.0 - 4.0 * out);
                let front = off.w * stage.glare * (1.0 - out * out) * exp2(-2.2 * max(age, 0.0));
                let strength = lit * (pool + front) * exp2(-colour.w * clamp(age, 0.0, 1e4));
                total += colour.xyz * (strength * unshadowed(at + 5u, u32(source.w), event, ray, slowing * travelled, blur));
            }
        }
        at += 5u + 2u * u32(source.w);
    }
    return total;
}

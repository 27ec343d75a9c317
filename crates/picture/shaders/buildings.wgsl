// What stands on the ground, seen from above.

const INK = vec3f(0.1, 0.08, 0.13);

// The shadow of a shape whose distance is measured from a place moved sunward by its height.
fn dusk_shadow(distance: f32, spot: Spot) -> f32 {
    return 0.6 * cover(distance, 0.5 + spot.blur);
}

// How far inside a wall a pixel is. However far away, a wall is a few pixels thick.
fn depth_in_wall(spot: Spot, head: vec4f, ends: vec4f) -> f32 {
    let normal = left_of(normalize(zw(ends) - ends.xy));
    return max(head.x, 1.9 * width_across(spot, normal)) - length(from_segment(spot.place, ends));
}

fn wall(spot: Spot, depth: f32, head: vec4f, ends: vec4f, paint: vec3f) -> Layer {
    let direction = normalize(zw(ends) - ends.xy);
    let width = width_across(spot, left_of(direction));
    let along = dot(spot.place - ends.xy, direction) + head.y;
    let lengthwise = width_across(spot, direction);
    var covered = cover(-depth, width);
    var colour = paint * (1.0 + 0.14 * (dice(vec2f(floor(along / 1.5), 3.0)).x - 0.5) * detail(spot, 1.5));
    var glow = 0.22 * paint;
    if head.z == MASONRY {
        colour = colour * (1.0 - 0.45 * stripe(from_line(along, 1.5), 0.04, lengthwise) * detail(spot, 1.5));
    } else if head.z == FENCE {
        // Posts, with a thin rail between them.
        let post = cover(from_line(along, 1.2) - 0.2, lengthwise);
        covered = max(covered * post, cover(0.55 * head.x - depth, width));
    } else {
        glow = paint * (0.45 + 0.35 * cover(from_line(along + 1.5 * depth, 1.3) - 0.22, lengthwise));
    }
    let rim = cover(depth - max(0.06, 0.7 * width), width);
    return Layer(mix(colour, INK, 0.85 * rim) * covered, covered, glow * ((1.0 - rim) * covered), 0.0);
}

fn track(spot: Spot, head: vec4f, ends: vec4f) -> Layer {
    let direction = normalize(zw(ends) - ends.xy);
    let width = width_across(spot, left_of(direction));
    let across = length(from_segment(spot.place, ends));
    let along = dot(spot.place - ends.xy, direction) + head.y;
    let gravel = specks(spot, 0.4, 0.08, 0.6);
    var colour = vec3f(0.4, 0.37, 0.37) * (1.0 + gravel.x * (0.5 * gravel.y - 0.2));
    let sleeper = stripe(from_line(along, 1.5), 0.24, width_across(spot, direction) + stage.smear);
    colour = mix(colour, vec3f(0.3, 0.2, 0.15), mix(0.3, sleeper, detail(spot, 1.5)) * cover(across - head.x, width));
    colour = mix(colour, vec3f(0.78, 0.8, 0.86), stripe(abs(across - 0.66 * head.x), 0.07, width));
    let covered = cover(across - 1.25 * head.x, width + 0.15);
    return Layer(colour * covered, covered, vec3f(0.0), 0.0);
}

fn roof_colour(own: vec3f) -> vec3f {
    return pick_colour(stage.palette.roof.xyz, stage.palette.second_roof.xyz, own.x < 0.4) * (0.86 + 0.28 * own.y);
}

// `at` is measured from its centre.
fn roof(spot: Spot, at: vec2f, ridge: vec2f, half: vec2f, seed: f32) -> Layer {
    let own = dice(vec2f(seed, 5.0));
    let local = vec2f(dot(at, ridge), dot(at, left_of(ridge)));
    let sunward = vec2f(dot(SUNWARD, ridge), dot(SUNWARD, left_of(ridge)));
    let outside = box(local, half);
    let shadow = dusk_shadow(box(local + 0.9 * sunward, half), spot);
    if outside > spot.blur {
        // Windows throw their light on the ground along both fronts.
        let panes = cover(from_line(local.x + 1.3, 2.6) - 0.45, 0.3 + 0.4 * outside + spot.blur) * cover(abs(local.x) - half.x + 0.8, 0.5);
        return Layer(vec3f(0.0), 0.0, WINDOW_LIGHT * (0.16 * panes * ease(1.0 - outside / 1.8) * own.z), shadow);
    }
    // Half of all roofs have hips, and the others gables.
    let inset = half - abs(local) + vec2f(select(0.0, 99.0, own.z < 0.5), 0.0);
    let is_front = inset.y < inset.x;
    let slope = pick(vec2f(sign(local.x), 0.0), vec2f(0.0, sign(local.y)), is_front);
    var tiled = spot;
    tiled.map = pick(vec2f(local.y, inset.x), vec2f(local.x, inset.y), is_front) + 3.0 * seed;
    tiled.footprint = vec2f(spot.blur);
    var colour = roof_colour(own) * (0.9 + 0.2 * dot(slope, sunward)) * courses(tiled, vec2f(0.8, 0.6), 0.5, 0.14).x;
    let crest = min(0.7 * abs(inset.x - inset.y), select(99.0, abs(local.y), is_front));
    colour = colour * (1.0 + 0.25 * stripe(crest, 0.11, spot.blur));

    let stack = local - half * vec2f(select(-0.45, 0.45, own.y < 0.5), 0.36);
    colour = colour * (1.0 - 0.35 * cover(box(stack + 0.35 * sunward, vec2f(0.42)), spot.blur + 0.1));
    colour = mix(colour, 0.75 * stage.palette.stone.xyz, cover(box(stack, vec2f(0.42)), spot.blur));
    colour = mix(colour, INK, cover(length(stack) - 0.22, spot.blur));
    let skylight = local - half * vec2f(select(0.25, -0.25, own.y < 0.5), -0.5);
    let frame = box(skylight, vec2f(0.62, 0.42));
    colour = mix(colour, INK, 0.8 * max(cover(frame, spot.blur), cover(-0.1 - outside, spot.blur)));
    let pane = cover(frame + 0.1, spot.blur) * (1.0 - stripe(abs(skylight.x), 0.05, spot.blur));
    let covered = cover(outside, spot.blur);
    return Layer(colour * covered, covered, WINDOW_LIGHT * (pane * select(0.12, 0.8, own.x > 0.2)), shadow);
}

// A crown of three tiers of leaves. `at` is measured from its centre.
fn tree(spot: Spot, at: vec2f, radius: f32, seed: f32) -> Layer {
    var crown = Layer(vec3f(0.0), 0.0, vec3f(0.0), dusk_shadow(length(at + 0.35 * radius * SUNWARD) - 0.92 * radius, spot));
    if length(at) > radius + spot.blur {
        return crown;
    }
    let own = dice(vec2f(seed, 9.0));
    let turned = pick_colour(vec3f(1.0), vec3f(2.0, 1.05, 0.62), own.x < 0.16);
    let leaves = stage.palette.leaves.xyz * turned * (0.88 + 0.24 * own.y);
    let sway = 0.03 * sin(1.3 * spot.seconds + 6.0 * own.z);
    for (var tier = 0.0; tier < 3.0; tier += 1.0) {
        let local = at - (0.15 * SUNWARD + vec2f(sway, 0.0)) * (tier * radius);
        let angle = atan2(local.y, local.x + 1e-6);
        let lobes = abs(sin((4.5 - tier) * angle + 9.0 * own.z + 2.0 * tier));
        let covered = cover(length(local) - radius * (1.0 - 0.29 * tier) * (0.86 + 0.14 * lobes), spot.blur);
        let colour = leaves * (0.74 + 0.22 * tier) + vec3f(0.03, 0.02, 0.0) * tier;
        crown = over(crown, Layer(colour * covered, covered, vec3f(0.0), 0.0));
    }
    return crown;
}

const BLOCK: f32 = 32.0;

// The distance from a pixel to the box within which the level has its own scenery.
fn beyond_clearing(spot: Spot) -> f32 {
    let beyond = max(stage.clearing.xy - spot.place, spot.place - zw(stage.clearing));
    return max(beyond.x, beyond.y);
}

// The middle of the endless town's lanes is at multiples of `BLOCK`.
fn from_lane(spot: Spot) -> vec2f {
    return vec2f(from_line(spot.map.x, BLOCK), from_line(spot.map.y, BLOCK));
}

// The house or the trees on one of the four plots of a block, and the lamp at its corner.
fn plot(spot: Spot) -> Layer {
    let cell = floor(spot.map / (0.5 * BLOCK));
    let own = dice(cell + 31.0);
    let inward = 1.0 - 2.0 * (cell - 2.0 * floor(0.5 * cell));
    let at = spot.map - (cell + 0.5) * (0.5 * BLOCK) - 0.8 * inward;
    let seed = floor(1000.0 * own.y);
    var layer: Layer;
    if own.x < 0.62 {
        layer = roof(spot, at, pick(vec2f(1.0, 0.0), vec2f(0.0, 1.0), own.x < 0.22), vec2f(3.8 + 1.6 * own.z, 2.7 + 0.7 * own.y), seed);
    } else {
        let quarter = sign(at);
        let each = dice(2.0 * cell + 0.5 * quarter + 0.5);
        layer = tree(spot, at - 3.4 * quarter - (each.xy - 0.5), 1.3 + 1.1 * each.z, floor(1000.0 * each.x));
    }
    let shown = detail(spot, 7.0);
    let pool = ease(1.0 - length(from_lane(spot)) / 9.0);
    let glow = (layer.glow + WINDOW_LIGHT * (0.17 * pool * pool * (1.0 - layer.cover))) * shown;
    return Layer(mix(0.12 * stage.palette.roof.xyz, layer.colour, shown), mix(0.16, layer.cover, shown), glow, layer.shadow * shown);
}

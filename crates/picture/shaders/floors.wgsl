// What covers the ground. `border` is the distance to the edge of an area.

const PIT_DEPTHS = vec3f(0.035, 0.02, 0.06);

fn lawn(spot: Spot) -> vec3f {
    let patches = (noise(spot.map / 7.0) - 0.5) * detail(spot, 7.0);
    let tufts = (noise(spot.map * 1.3) - 0.5) * detail(spot, 0.9);
    let grass = stage.palette.grass.xyz * (1.0 + patches * vec3f(0.5, 0.3, 0.1) + 0.13 * tufts);
    let flower = specks(spot, 1.1, 0.09, 0.02 + 0.5 * saturate(patches - 0.08));
    return mix(grass, mix(vec3f(0.95, 0.9, 0.75), vec3f(0.92, 0.55, 0.62), flower.y), 0.8 * flower.x);
}

fn paving(spot: Spot) -> vec3f {
    let stone = stage.palette.paving.xyz;
    let flagged = stage.palette.paving.w;
    let stones = courses(spot, mix(vec2f(1.25, 1.0), vec2f(1.667), flagged), 0.5 - 0.5 * flagged, 0.26 - 0.16 * flagged);
    // Darker bands every 10 m show the speed where the stones are too quick to see.
    let band = max(
        stripe(from_line(spot.map.x - 5.0, 10.0), 0.3, spot.footprint.x + stage.smear),
        stripe(from_line(spot.map.y - 5.0, 10.0), 0.3, spot.footprint.y + stage.smear),
    ) * flagged;
    let wear = (noise(spot.map / 5.0 + 40.0) - 0.5) * detail(spot, 5.0);
    let tint = 1.0 + (stones.y - 0.5) * vec3f(0.09, 0.0, -0.09);
    return stone * tint * (stones.x + 0.14 * wear - 0.09 * band * detail(spot, 10.0));
}

fn planks(spot: Spot) -> vec3f {
    let boards = courses(spot, vec2f(0.8, 40.0), 0.0, 0.02);
    let figure = (noise(spot.map * vec2f(5.0, 0.5)) - 0.5) * detail(spot, 0.4);
    return vec3f(0.62, 0.45, 0.3) * (boards.x + 0.1 * figure);
}

fn sand(spot: Spot) -> vec3f {
    let drifts = (noise(spot.map * vec2f(0.4, 0.9)) - 0.5) * detail(spot, 1.5);
    let pebble = specks(spot, 0.8, 0.1, 0.3);
    return vec3f(0.72, 0.62, 0.46) * (1.0 + 0.13 * drifts + pebble.x * (0.4 * pebble.y - 0.26));
}

// Its rings and its glints run by the clock of the event.
fn water(spot: Spot, border: f32) -> Layer {
    let cell = floor(spot.map / 4.0);
    let own = dice(cell + 13.0);
    let age = wrap(spot.seconds / 3.0 + own.z);
    let radius = distance(spot.map, (cell + 0.4 + 0.2 * own.xy) * 4.0);
    let ring = min(abs(radius - 1.5 * age), abs(radius - 0.9 * age));
    let ripple = stripe(ring, 0.05, spot.blur) * (1.0 - age) * detail(spot, 0.8);
    let swell = noise(spot.map * vec2f(0.35, 1.1) + vec2f(0.25 * spot.seconds, 0.0));
    let glint = ease(7.0 * swell - 4.6) * detail(spot, 1.2);
    let colour = mix(vec3f(0.27, 0.55, 0.6), vec3f(0.11, 0.32, 0.5), ease(border / 2.0));
    return Layer(colour + 0.3 * ripple, 1.0, stage.palette.afterglow.xyz * (0.11 * glint), 0.0);
}

fn pit(spot: Spot, border: f32) -> Layer {
    let ledges = border + 0.5 * noise(spot.map * 0.9) * detail(spot, 1.0);
    let depth = 0.4 * cover(0.85 - ledges, spot.blur) + 0.35 * cover(1.4 - ledges, spot.blur) + 0.25 * cover(2.0 - ledges, spot.blur);
    return Layer(vec3f(0.3, 0.19, 0.19) * (1.0 - depth), 1.0, PIT_DEPTHS * depth, 0.0);
}

fn earth(spot: Spot, border: f32) -> vec3f {
    let strata = (noise(spot.map * vec2f(0.12, 0.7)) - 0.5) * detail(spot, 1.5);
    let pebble = specks(spot, 1.7, 0.24, 0.3);
    return vec3f(0.36, 0.26, 0.22) * (1.0 + 0.3 * strata + pebble.x * (0.15 + 0.3 * pebble.y));
}

fn brick(spot: Spot, border: f32) -> Layer {
    let bricks = courses(spot, vec2f(1.5, 0.7), 0.5, 0.08);
    let wall = stage.palette.paving.xyz * vec3f(0.82, 0.72, 0.72) * bricks.x * (0.7 + 0.3 * ease(border / 1.5));
    // An arched window shows the sky, in each bay that has room for one.
    let local = vec2f(from_line(spot.map.x - 4.0, 8.0), (wrap(spot.map.y / 6.5) - 0.45) * 6.5);
    let opening = max(length(vec2f(local.x, max(local.y - 0.3, 0.0))) - 0.8, max(-1.0 - local.y, 1.0 - border));
    let shown = detail(spot, 1.5);
    let bars = stripe(min(local.x, abs(local.y - 0.2)), 0.05, spot.blur);
    let pane = cover(opening, spot.blur) * (1.0 - bars) * shown;
    let framed = wall * (1.0 - 0.3 * cover(opening - 0.16, spot.blur) * shown);
    return Layer(framed * (1.0 - pane), 1.0, mix(stage.palette.zenith.xyz, stage.palette.afterglow.xyz, 0.35) * pane, 0.0);
}

fn floor_of(material: f32, spot: Spot, border: f32) -> Layer {
    if material == PAVING {
        return opaque(paving(spot) * (0.9 + 0.1 * ease(border / 1.5)));
    } else if material == WATER {
        return water(spot, border);
    } else if material == PIT {
        return pit(spot, border);
    } else if material == PLANKS {
        return opaque(planks(spot));
    } else if material == SAND {
        return opaque(sand(spot));
    } else if material == EARTH {
        return opaque(earth(spot, border));
    } else if material == BRICK {
        return brick(spot, border);
    }
    return opaque(lawn(spot));
}

// The edging of an area. A pit's has warning stripes, and shows at any zoom.
fn kerb(material: f32, spot: Spot, border: f32, width: f32, direction: vec2f) -> Layer {
    if material == PIT {
        let covered = cover(border - max(0.24, 1.8 * width), width);
        let period = 1.2 * exp2(max(ceil(log2(spot.blur * 9.0)), 0.0));
        // Of the two diagonals, the stripes take the one that crosses the edge.
        let slant = select(1.0, -1.0, direction.x * direction.y < -0.1);
        let yellow = cover(from_line(spot.map.x + slant * spot.map.y, period) - 0.27 * period, 1.4 * spot.blur);
        return Layer(vec3f(0.4, 0.3, 0.05) * (yellow * covered), covered, vec3f(0.62, 0.46, 0.06) * (yellow * covered), 0.0);
    }
    let covered = stripe(border, 0.14, width) * select(1.0, 0.0, material >= EARTH);
    let colour = pick_colour(0.8 * stage.palette.paving.xyz, vec3f(0.36, 0.25, 0.17), material == PLANKS);
    return Layer(colour * covered, covered, vec3f(0.0), 0.25 * stripe(border, 0.3, width + 0.2) * select(1.0, 0.0, material >= EARTH));
}

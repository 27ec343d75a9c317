// What lies behind the play in a side view: the sky, and the fronts of houses.

fn sky(spot: Spot, height: f32) -> vec3f {
    var colour = mix(stage.palette.afterglow.xyz, stage.palette.zenith.xyz, ease(sqrt(saturate(height / 26.0))));
    let cloud = noise(spot.map * vec2f(0.045, 0.3) + vec2f(0.01 * spot.seconds, 0.0)) + 0.25 * noise(spot.map * vec2f(0.2, 0.9));
    let clouded = ease(5.0 * cloud - 3.7) * detail(spot, 3.0);
    colour = mix(colour, 0.55 * (colour + stage.palette.afterglow.xyz), 0.45 * clouded);
    let star = specks(spot, 2.3, 0.06 + 0.4 * spot.blur, 0.3);
    return colour + star.x * star.y * saturate(height / 14.0 - 0.5) * (1.0 - clouded) * detail(spot, 1.5);
}

// The front of a house with a gable. `at` is measured from the middle of its foot, and `haze` is the
// part of its light that is the sky's.
fn facade(spot: Spot, at: vec2f, size: vec2f, seed: f32, haze: f32) -> Layer {
    let own = dice(vec2f(seed, 5.0));
    let gable = 0.8 * (at.y - size.y - 0.75 * (0.5 * size.x - abs(at.x)));
    let chimney = box(at - vec2f((own.z - 0.5) * 0.7 * size.x, size.y + 0.2 * size.x), vec2f(0.3, 0.24 * size.x));
    let covered = cover(min(max(max(abs(at.x) - 0.5 * size.x, -at.y), gable), chimney), spot.blur);
    var colour = mix(stage.palette.stone.xyz, roof_colour(own), 0.25 + 0.4 * own.z) * 0.62;
    colour = mix(colour, 0.6 * roof_colour(own), cover(-0.4 - gable, spot.blur));
    let bay = vec2f(size.x / max(round(size.x / 2.2), 1.0), 2.5);
    let grid = (at + vec2f(0.5 * size.x, 0.0)) / bay;
    let room = floor(grid);
    let local = (grid - room - vec2f(0.5, 0.58)) * bay;
    let pane = cover(box(local, vec2f(0.36, 0.55)), spot.blur) * (1.0 - stripe(min(abs(local.x), abs(local.y)), 0.04, spot.blur));
    let window = select(0.0, pane, (room.y + 0.9) * bay.y < size.y) * detail(spot, 1.2);
    let is_lit = dice(room + seed).x < 0.42;
    let glow = mix(stage.palette.afterglow.xyz, stage.palette.zenith.xyz, 0.62) * haze + WINDOW_LIGHT * select(0.0, 0.5 * window * (1.0 - haze), is_lit);
    return Layer(colour * ((1.0 - 0.5 * window) * (1.0 - haze) * covered), covered, glow * covered, 0.0);
}

// A row of houses with one in each `pitch`.
fn terrace(spot: Spot, height: f32, pitch: f32, tallest: f32, haze: f32) -> Layer {
    let index = floor(spot.map.x / pitch);
    let own = dice(vec2f(index, pitch));
    let size = vec2f(pitch * (0.66 + 0.3 * own.x), tallest * (0.42 + 0.58 * own.y));
    return facade(spot, vec2f(spot.map.x - (index + 0.5) * pitch, height), size, floor(1000.0 * own.z), haze);
}

fn backdrop(spot: Spot) -> Layer {
    let height = spot.place.y - stage.skyline;
    if height < 0.0 {
        let far_side = earth(spot, 0.0) * 0.45 * ease(1.0 + height / 9.0);
        return Layer(far_side, 1.0, PIT_DEPTHS, 0.0);
    }
    var layer = Layer(vec3f(0.0), 1.0, sky(spot, height), 0.0);
    if height < 13.0 {
        layer = over(layer, terrace(spot, height, 5.0, 9.5, 0.9));
        layer = over(layer, terrace(spot, height, 8.0, 5.6, 0.45));
    }
    return layer;
}

// A tree's trunk, under the crown whose centre `at` is measured from.
fn trunk(spot: Spot, at: vec2f, radius: f32) -> Layer {
    let covered = cover(box(at + vec2f(0.0, 1.1 * radius), radius * vec2f(0.1, 0.7)), spot.blur);
    return Layer(vec3f(0.3, 0.21, 0.17) * covered, covered, vec3f(0.0), 0.0);
}

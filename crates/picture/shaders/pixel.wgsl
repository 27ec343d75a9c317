// The colour of one pixel: finds the event that it shows, and asks the scenery what is there.
//
// The screen is cut into square cells, of two texels each:
//   its corner and its side in points, and the index of its bend if there is gravity
//   the index and the number of its pieces, and the same for its lights

// The event that a point of the screen would show in flat spacetime, and the Doppler factor of its light.
// A boost only scales ct + x and ct - x. In the seen view the smaller of them is found from their product,
// since a difference would lose its digits.
fn flat_event(point: vec2f) -> vec4f {
    let offset = point - stage.observer;
    let view = stage.rightward * offset.x + stage.downward * offset.y;
    let range = length(view);
    var null_pair = vec2f(view.x, -view.x);
    if stage.is_seen == 1u {
        let larger = range + abs(view.x) + 1e-12;
        null_pair = -vec2f(view.y * view.y / larger, larger);
        null_pair = pick(null_pair.yx, null_pair, view.x > 0.0);
    }
    null_pair = 0.5 * null_pair * vec2f(stage.stretch, 1.0 / stage.stretch);
    let time = null_pair.x + null_pair.y;
    let place = stage.heading * (null_pair.x - null_pair.y) + left_of(stage.heading) * view.y;
    return vec4f(place.x, place.y, time, select(1.0, (range + 1e-9) / (1e-9 + abs(time)), stage.is_seen == 1u));
}

// The weights of values at 0, 1/2 and 1 in a parabola through them.
fn parabola(t: f32) -> vec3f {
    return vec3f((1.0 - t) * (1.0 - 2.0 * t), 4.0 * t * (1.0 - t), t * (2.0 * t - 1.0));
}

// What gravity adds to the flat event, and in w the squared rate of a clock at rest there. A bend has the
// corner and the side of its square, and then three rows of three such values.
fn bend_at(bend: u32, point: vec2f) -> vec4f {
    let square = fetch(bend);
    let across = parabola((point.x - square.x) / square.z);
    let down = parabola((point.y - square.y) / square.z);
    let top = fetch(bend + 1u) * across.x + fetch(bend + 2u) * across.y + fetch(bend + 3u) * across.z;
    let middle = fetch(bend + 4u) * across.x + fetch(bend + 5u) * across.y + fetch(bend + 6u) * across.z;
    let bottom = fetch(bend + 7u) * across.x + fetch(bend + 8u) * across.y + fetch(bend + 9u) * across.z;
    return top * down.x + middle * down.y + bottom * down.z;
}

// The event at a point, and the Doppler factor of its light. That is 0 behind a horizon.
fn event_at(bend: u32, point: vec2f) -> vec4f {
    let event = flat_event(point);
    if bend == 0u {
        return event;
    }
    let added = bend_at(bend, point);
    let climb = sqrt(max(added.w, 0.0) / stage.lapse_squared);
    let doppler = select(select(0.0, 1.0, added.w > 0.0 || stage.star.z > 0.0), event.w * climb, stage.is_seen == 1u);
    return vec4f(event.x + added.x, event.y + added.y, event.z + added.z, doppler);
}

// The ground, with all that stands on it.
fn scenery(spot: Spot, first: u32, count: u32) -> Layer {
    var material = OPEN;
    var border = vec2f(1e9, 0.0);
    var bordered = OPEN;
    var border_direction = vec2f(1.0, 0.0);
    var standing = Layer(vec3f(0.0), 0.0, vec3f(0.0), 0.0);
    // Where walls meet, only the one that the pixel is deepest in is drawn.
    var depth = -1e9;
    var deepest = 0u;
    for (var at = first; at < first + 3u * count; at += 3u) {
        let head = fetch(at);
        let body = fetch(at + 1u);
        if head.w == TRIANGLE {
            let tail = fetch(at + 2u);
            if dot(head.xy, spot.place) <= head.z && dot(body.xy, spot.place) <= body.z && dot(tail.xy, spot.place) <= tail.z {
                material = body.w;
                border.x = 1e9;
            }
        } else if head.w == BORDER {
            let apart = length(from_segment(spot.place, body));
            if apart < border.x {
                border_direction = normalize(zw(body) - body.xy);
                border = vec2f(apart, width_across(spot, left_of(border_direction)));
                bordered = head.x;
            }
        } else if head.w == WALL {
            let inside = depth_in_wall(spot, head, body);
            let shadow = length(from_segment(spot.place + 0.45 * SUNWARD, body)) - head.x;
            standing.shadow = max(standing.shadow, select(0.0, dusk_shadow(shadow, spot), head.z != FENCE));
            if inside > depth {
                depth = inside;
                deepest = at;
            }
        } else if head.w == TRACK {
            standing = over(standing, track(spot, head, body));
        } else if head.w == TREE {
            if stage.is_side_view == 1u {
                standing = over(standing, trunk(spot, spot.place - body.xy, head.y));
            }
            standing = over(standing, tree(spot, spot.place - body.xy, head.y, head.x));
        } else if stage.is_side_view == 1u {
            let half = fetch(at + 2u).xy;
            standing = over(standing, facade(spot, spot.place - body.xy + vec2f(0.0, half.y), 2.0 * half, head.x, 0.2));
        } else {
            standing = over(standing, roof(spot, spot.place - body.xy, zw(body), fetch(at + 2u).xy, head.x));
        }
    }
    if depth > -spot.footprint.x - spot.footprint.y {
        standing = over(standing, wall(spot, depth, fetch(deepest), fetch(deepest + 1u), fetch(deepest + 2u).xyz));
    }
    if standing.cover > 0.999 {
        return standing;
    }
    if stage.is_side_view == 1u {
        standing.shadow = 0.0;
    } else if material == OPEN && beyond_clearing(spot) > -2.5 {
        let lanes = from_lane(spot);
        let lane = min(lanes.x, lanes.y) - 1.9;
        border = vec2f(abs(lane), select(spot.footprint.y, spot.footprint.x, lanes.x < lanes.y));
        bordered = PAVING;
        material = select(OPEN, PAVING, lane < 0.0 && spot.grain < 3.0);
        if beyond_clearing(spot) > 0.0 {
            standing = over(standing, plot(spot));
        }
    }
    var ground: Layer;
    if material == OPEN && stage.is_side_view == 1u {
        ground = backdrop(spot);
    } else {
        ground = floor_of(material, spot, border.x);
    }
    if border.x < 0.6 + 3.0 * border.y {
        ground = over(ground, kerb(bordered, spot, border.x, border.y, border_direction));
    }
    ground.colour = ground.colour * (1.0 - max(standing.shadow, ground.shadow) * vec3f(0.62, 0.6, 0.45));
    return over(ground, standing);
}

// The ground glows as it nears a star's horizon, in streaks that circle it. The seen view lenses that into a ring.
fn ember_glow(spot: Spot) -> vec4f {
    let at = (spot.place - stage.star.xy) / stage.star.z;
    let radius = length(at);
    let turn = vec2f(cos(0.5 * spot.seconds), sin(0.5 * spot.seconds));
    let streaks = noise(2.0 * (turn * at.x + left_of(turn) * at.y) / (radius + 1e-6) + 9.0 * radius);
    let near = ease(1.0 - (radius - 1.0) / 1.1);
    let glow = vec3f(1.0, 0.62, 0.3) * (near * near * (0.8 + 0.5 * streaks) * (0.5 + 0.5 * stage.glare));
    return vec4f(glow.x, glow.y, glow.z, cover(1.0 - radius, spot.blur / stage.star.z));
}

fn shade(cell: u32, point: vec2f) -> vec3f {
    let bend = u32(fetch(stage.first_cell + 2u * cell).w);
    let contents = fetch(stage.first_cell + 2u * cell + 1u);
    let event = event_at(bend, point);
    let right = event_at(bend, point + vec2f(stage.pixel, 0.0)).xyz - event.xyz;
    let below = event_at(bend, point + vec2f(0.0, stage.pixel)).xyz - event.xyz;
    let squares = right * right + below * below + 1e-10;
    let reach = vec3f(sqrt(squares.x), sqrt(squares.y), sqrt(squares.z));
    let blur = 0.5 * (reach.x + reach.y);
    let grain = max(max(reach.x, reach.y), 0.6 * stage.smear);
    let spot = Spot(event.xy, event.xy + stage.origin, reach.xy, blur, grain, stage.seconds + event.z * stage.slowness);

    let surface = scenery(spot, u32(contents.x), u32(contents.y));
    let lamps = lamplight(u32(contents.z), u32(contents.w), event.xyz, right, below);
    // Pools add up less than fully, and a little of their light is seen in the air.
    let lit = 0.85 * lamps / (1.0 + 0.55 * max(lamps.x, max(lamps.y, lamps.z)));
    var colour = surface.colour * (stage.palette.dusk.xyz + lit) + surface.glow + 0.11 * lit;
    if stage.star.z > 0.0 {
        let embers = ember_glow(spot);
        return saturate((shifted(colour, event.w) + embers.xyz) * embers.w);
    }
    return saturate(shifted(colour, event.w));
}

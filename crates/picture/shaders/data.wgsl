// What the program is given. Lengths are in metres of the town, from the observer's place along the world's
// axes. Times are distances too: c times the world time since the observer's event.
//
// These shaders are also translated to Rust, so they use no pointers, samplers or derivatives. The translation
// lacks `.zw` and a `select` of vectors by one condition, and its `fract` differs below zero: `patterns.wgsl` has
// functions for those.

// Colours are sRGB, and are mixed as they are.
struct Palette {
    // The light of the sky.
    dusk: vec4f,
    // In w, 0 for cobbles and 1 for flagstones.
    paving: vec4f,
    grass: vec4f,
    leaves: vec4f,
    roof: vec4f,
    second_roof: vec4f,
    stone: vec4f,
    zenith: vec4f,
    afterglow: vec4f,
}

struct Stage {
    palette: Palette,
    // The low and high corners of the box outside which the town goes on for ever.
    clearing: vec4f,
    // A star's position and the radius of its horizon, which is 0 if there is none.
    star: vec4f,
    // Where the observer is on the screen.
    observer: vec2f,
    // The steps in the view for a point to the right and a point down: along the observer's heading, and to
    // the left of it.
    rightward: vec2f,
    downward: vec2f,
    heading: vec2f,
    // The observer's place in the patterns of the ground.
    origin: vec2f,
    // The exponential of the observer's rapidity.
    stretch: f32,
    // The squared rate of a clock at rest beside the observer.
    lapse_squared: f32,
    // The world time for ripples, and the seconds that light takes over a metre.
    seconds: f32,
    slowness: f32,
    // Points of the screen for each pixel.
    pixel: f32,
    // How far the ground passes in a frame. Finer patterns would flicker, and are faded out.
    smear: f32,
    skyline: f32,
    // 1, or less for a calm picture.
    glare: f32,
    is_seen: u32,
    is_side_view: u32,
    first_cell: u32,
    cell_count: u32,
    size: vec2f,
}

@group(0) @binding(0) var<uniform> stage: Stage;
// Lists of cells, pieces and lights.
@group(0) @binding(1) var lists: texture_2d<f32>;

const LIST_WIDTH: u32 = 1024;

fn fetch(index: u32) -> vec4f {
    return textureLoad(lists, vec2u(index % LIST_WIDTH, index / LIST_WIDTH), 0);
}

// A piece has three texels, with its kind in the first one's w. They hold:
//   each a side's outward normal and offset, and in the second one's w the material
const TRIANGLE: f32 = 0.0;
//   the material; the ends
const BORDER: f32 = 1.0;
//   half the width, the distance along it at its start, and its build; the ends; the colour
const WALL: f32 = 2.0;
//   half the width, and the distance along it at its start; the ends
const TRACK: f32 = 3.0;
//   a seed; the centre and the direction of the ridge; half the size
const HOUSE: f32 = 4.0;
//   a seed and the radius; the centre
const TREE: f32 = 5.0;

const OPEN: f32 = 0.0;
const PAVING: f32 = 1.0;
const PLANKS: f32 = 2.0;
const SAND: f32 = 3.0;
const LAWN: f32 = 4.0;
const WATER: f32 = 5.0;
const PIT: f32 = 6.0;
const EARTH: f32 = 7.0;
const BRICK: f32 = 8.0;

const MASONRY: f32 = 0.0;
const FENCE: f32 = 1.0;
const MIRROR: f32 = 2.0;

// The event that a pixel shows.
struct Spot {
    place: vec2f,
    // The same place in the patterns.
    map: vec2f,
    // How far the pixel reaches along each axis, and their mean.
    footprint: vec2f,
    blur: f32,
    // The finest detail that can be shown.
    grain: f32,
    seconds: f32,
}

// Something that covers a pixel in part. Its colour and its glow are multiplied by `cover`.
struct Layer {
    colour: vec3f,
    cover: f32,
    // Its own light.
    glow: vec3f,
    // How much of the sky's light it takes from the ground.
    shadow: f32,
}

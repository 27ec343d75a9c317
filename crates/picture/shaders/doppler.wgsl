// The colour of a surface under a Doppler shift. The light that it reflects is thermal, so its temperature goes with
// the Doppler factor: bluer ahead and redder behind. Its own colour moves along the spectrum too.

const LUMINANCE = vec3f(0.33, 0.45, 0.22);

// How much a surface reflects above its mean, at this many octaves above green.
fn reflectance(excess: vec3f, octaves: f32) -> f32 {
    return dot(saturate(1.0 - abs(vec3f(-1.0, 0.0, 1.0) - octaves)), excess);
}

// Hue and brightness are compressed. The true brightness goes with the cube of the factor, which no screen can show.
fn shifted(colour: vec3f, doppler: f32) -> vec3f {
    let octaves = log2(max(doppler, 1e-6));
    if abs(octaves) < 1e-4 {
        return colour;
    }
    let grey = dot(colour, LUMINANCE);
    let excess = colour - grey;
    let moved = vec3f(reflectance(excess, -1.0 - octaves), reflectance(excess, -octaves), reflectance(excess, 1.0 - octaves));
    let own = max(grey + 0.35 * moved + 0.65 * excess / (1.0 + 0.8 * octaves * octaves), vec3f(0.0));
    let warmth = 1.9 * octaves / (1.0 + 0.75 * abs(octaves));
    let lit = own * exp2(vec3f(-0.42, -0.06, 0.4) * warmth + vec3f(0.0, -0.12, 0.0) * abs(warmth));
    let brightness = clamp(exp2(0.22 * stage.glare * octaves), 0.62, 1.25) * saturate(octaves / 4.5 + 2.0);
    return lit * (grey * brightness / max(dot(lit, LUMINANCE), 1e-4));
}

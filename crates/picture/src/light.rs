//! Turns an emitted colour and a Doppler factor into a hue and brightness on the screen.

use propertime_level::Colour;

/// The background colour, in sRGB.
pub const BACKGROUND: [u8; 3] = [5, 7, 18];

/// sRGB hues, by octaves of frequency above green. Beyond red and violet they stay visible, or a fast
/// player would be blind.
const SPECTRUM: [(f32, [f32; 3]); 9] = [
    (-2.5, [0.62, 0.07, 0.16]),
    (-1.0, [1.0, 0.16, 0.2]),
    (-0.667, [1.0, 0.52, 0.14]),
    (-0.322, [1.0, 0.88, 0.22]),
    (0.0, [0.25, 1.0, 0.42]),
    (0.322, [0.16, 0.86, 1.0]),
    (0.678, [0.27, 0.45, 1.0]),
    (1.0, [0.66, 0.34, 1.0]),
    (3.5, [0.9, 0.72, 1.0]),
];

/// Brightness is the Doppler factor to this power, within [`BRIGHTNESS_BOUNDS`]. The true power in two
/// dimensions of space is 3, which no screen could show.
const BRIGHTNESS_POWER: f32 = 0.6;
const BRIGHTNESS_BOUNDS: (f32, f32) = (0.38, 1.7);

/// Light fades to nothing as its Doppler shift, in octaves, falls from the second of these to the
/// first. That hides what falls to a horizon.
const FADE_OCTAVES: (f32, f32) = (-9.0, -4.5);

/// A hue and how strongly it shines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// The colour in sRGB, each channel from 0 to 1.
    pub hue: [f32; 3],
    /// The brightness. 1 is an ordinary line at rest; more is drawn whiter.
    pub strength: f32,
}

impl Light {
    /// Light that was sent as `colour`, and is received with its frequency times `doppler`.
    pub fn received(colour: Colour, doppler: f64) -> Self {
        let shift = (doppler as f32).log2();
        let strength =
            (BRIGHTNESS_POWER * shift).exp2().clamp(BRIGHTNESS_BOUNDS.0, BRIGHTNESS_BOUNDS.1)
                * ((shift - FADE_OCTAVES.0) / (FADE_OCTAVES.1 - FADE_OCTAVES.0)).clamp(0.0, 1.0);
        let hue = match colour {
            Colour::Pure(frequency) => hue_at((frequency as f32).log2() + shift),
            Colour::White => blend(
                [0.92, 0.96, 1.0],
                hue_at(shift + 0.5 * shift.signum()),
                shift.abs().min(0.85),
            ),
        };
        Self { hue, strength }
    }

    /// The same light with its strength multiplied by `factor`, which may be above 1.
    #[must_use]
    pub fn dimmed(self, factor: f32) -> Self {
        Self { strength: self.strength * factor, ..self }
    }

    /// The colour and opacity of the middle of a line. Strong light is blended toward white.
    pub fn core(self) -> ([f32; 3], f32) {
        (
            blend(self.hue, [1.0; 3], (0.55 * (self.strength - 0.5)).clamp(0.0, 0.7)),
            self.strength.min(1.0),
        )
    }
}

fn blend(from: [f32; 3], to: [f32; 3], fraction: f32) -> [f32; 3] {
    std::array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * fraction)
}

fn hue_at(octaves: f32) -> [f32; 3] {
    let after = SPECTRUM.partition_point(|stop| stop.0 < octaves).clamp(1, SPECTRUM.len() - 1);
    let (from, to) = (SPECTRUM[after - 1], SPECTRUM[after]);
    blend(from.1, to.1, ((octaves - from.0) / (to.0 - from.0)).clamp(0.0, 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lamp_brightens_in_every_channel_as_it_is_approached() {
        for received in [0.8, 1.0, 1.2] {
            // Each lamp is tuned to arrive in the same hue, so only the brightness can differ.
            let [leaving, resting, coming] = [0.5, 1.0, 2.0].map(|doppler| {
                let light = Light::received(Colour::Pure(received / doppler), doppler);
                let (core, opacity) = light.core();
                (light.strength, core.map(|channel| channel * opacity))
            });
            for (dim, bright) in [(leaving, resting), (resting, coming)] {
                assert!(bright.0 > 1.3 * dim.0);
                for (dim, bright) in dim.1.into_iter().zip(bright.1) {
                    assert!(bright > dim || dim > 0.999, "{dim} became {bright}");
                }
            }
        }
    }
}

//! The colours of sheets.

use crate::{BACKGROUND, Light};

/// A colour in sRGB, with its opacity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ink {
    /// Red, green and blue.
    pub rgb: [u8; 3],
    /// From 0 to 1.
    pub opacity: f32,
}

impl Ink {
    const fn hex(hex: u32) -> Self {
        let [_, red, green, blue] = hex.to_be_bytes();
        Self { rgb: [red, green, blue], opacity: 1.0 }
    }

    pub(crate) fn faded(self, factor: f32) -> Self {
        Self { opacity: self.opacity * factor, ..self }
    }
}

/// The colours of a diagram, a plot or a line drawing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Theme {
    /// Bright on the game's night blue.
    #[default]
    Dark,
    /// Colours on white, for a projector.
    Light,
    /// Black and grey on white. Dashes and widths tell lines apart.
    Paper,
}

impl Theme {
    fn pick(self, [dark, light, paper]: [u32; 3]) -> Ink {
        Ink::hex([dark, light, paper][self as usize])
    }

    pub(crate) fn background(self) -> Ink {
        if self == Self::Dark { Ink { rgb: BACKGROUND, opacity: 1.0 } } else { Ink::hex(0xffffff) }
    }

    pub(crate) fn text(self) -> Ink {
        self.pick([0xfff6e6, 0x15121c, 0x000000])
    }

    pub(crate) fn muted(self) -> Ink {
        self.pick([0xb8aed0, 0x4f4a5e, 0x333333])
    }

    pub(crate) fn grid(self) -> Ink {
        self.pick([0x1d1f38, 0xe6e4ec, 0xe4e4e4])
    }

    /// Of signals and light cones.
    pub(crate) fn light(self) -> Ink {
        self.pick([0xffd260, 0xb07400, 0x000000])
    }

    /// Of a second frame's axes, and of lines of simultaneity.
    pub(crate) fn second_frame(self) -> Ink {
        self.pick([0xd6a0ff, 0x7b2fbe, 0x000000])
    }

    /// Of the worldline or the curve with this index.
    pub(crate) fn series(self, index: usize) -> Ink {
        const SERIES: [[u32; 3]; 6] = [
            [0x84d8f4, 0x0b62a4, 0],
            [0xff9a62, 0xc8410b, 0],
            [0x8cf0b0, 0x12793f, 0],
            [0xff8fc0, 0xb0246d, 0],
            [0xd8d8e8, 0x44444c, 0],
            [0xc6e060, 0x667300, 0],
        ];
        self.pick(SERIES[index % SERIES.len()])
    }

    /// What takes the place of a glowing line's light. On white, the brighter the light the darker the ink.
    pub(crate) fn ink_for(self, light: Light) -> Ink {
        // Faint lines look stronger on white.
        let on_white = light.strength.min(1.0).powf(1.6);
        let (hue, opacity) = match self {
            Self::Dark => light.core(),
            Self::Light => {
                let whiteness = light.hue.into_iter().fold(1.0, f32::min);
                (light.hue.map(|channel| 0.68 * (channel - whiteness)), on_white)
            }
            Self::Paper => ([0.0; 3], on_white),
        };
        // In coarse steps, so that a line whose light hardly changes stays one line.
        Ink {
            rgb: hue.map(|channel| (channel * 15.0).round() as u8 * 17),
            opacity: (opacity * 32.0).round() / 32.0,
        }
    }
}

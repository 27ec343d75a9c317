//! How finely the ground is drawn. Figures and text always have every pixel.

/// Frames that take longer than this many seconds are slow.
const SLOW_FRAME: f64 = 1.0 / 40.0;
/// The automatic quality steps down after this many slow frames in a row, if they have also taken this long.
const PATIENCE: (u32, f64) = (4, 0.7);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    High,
    Medium,
    Low,
    Lowest,
}

impl Quality {
    /// Each with its name in the save file, from the best down.
    pub const ALL: [(Self, &'static str); 4] = [
        (Self::High, "quality-high"),
        (Self::Medium, "quality-medium"),
        (Self::Low, "quality-low"),
        (Self::Lowest, "quality-lowest"),
    ];

    /// The ground's pixels for each point, on a screen that has `density` of its own.
    pub fn density(self, density: f32) -> f32 {
        density.min(2.0) * [1.0, 0.7, 0.5, 0.3][self as usize]
    }
}

/// The quality that a device has been found to keep up with.
#[derive(Debug)]
pub struct Automatic {
    pub quality: Quality,
    /// The number of slow frames in a row, and their time.
    slow: (u32, f64),
}

impl Automatic {
    pub fn new(quality: Quality) -> Self {
        Self { quality, slow: (0, 0.0) }
    }

    /// Notes the seconds between two frames that were both asked for at once.
    pub fn note_frame(&mut self, seconds: f64) {
        self.slow =
            if seconds > SLOW_FRAME { (self.slow.0 + 1, self.slow.1 + seconds) } else { (0, 0.0) };
        if self.slow.0 >= PATIENCE.0 && self.slow.1 >= PATIENCE.1 {
            *self = Self::new(
                Quality::ALL.get(self.quality as usize + 1).map_or(self.quality, |lower| lower.0),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quality_falls_until_the_device_keeps_up_and_not_for_a_single_stall() {
        let settled = |frame_time: fn(u32, f32) -> f64| {
            let mut automatic = Automatic::new(Quality::High);
            (0..600).for_each(|frame| {
                automatic.note_frame(frame_time(frame, automatic.quality.density(1.0)))
            });
            automatic.quality
        };
        assert_eq!(
            settled(|frame, _| if frame % 50 == 0 { 1.5 } else { 1.0 / 60.0 }),
            Quality::High
        );
        assert_eq!(settled(|_, density| 0.08 * f64::from(density * density)), Quality::Low);
        assert_eq!(settled(|_, _| 0.5), Quality::Lowest);
    }
}

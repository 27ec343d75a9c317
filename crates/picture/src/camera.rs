//! The mapping between a view, in metres from the observer, and the screen.

use propertime::{DVec2, Resolution};

/// Places a view on a screen whose y points down. Lengths there are in points, which a dense
/// display draws with several pixels each.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The size of the screen, in points.
    pub size: DVec2,
    /// Points for each metre.
    pub scale: f64,
    /// Pixels for each point.
    pub density: f64,
    /// The position in the view that is in the middle of the screen.
    pub focus: DVec2,
    /// `(cos, sin)` of the angle by which the view is turned anticlockwise.
    pub turn: DVec2,
    /// The points that labels and marks keep free at the left and the top, and at the right and the bottom.
    pub insets: [DVec2; 2],
}

impl Camera {
    /// A camera centred on the observer, with `range` metres from the middle to the screen's nearer
    /// edge.
    pub fn new(size: DVec2, range: f64) -> Self {
        Self {
            size,
            scale: 0.5 * size.min_element().max(1.0) / range,
            density: 1.0,
            focus: DVec2::ZERO,
            turn: DVec2::X,
            insets: [DVec2::ZERO; 2],
        }
    }

    /// Where a position in the view is on the screen.
    #[inline]
    pub fn to_screen(&self, position: DVec2) -> DVec2 {
        0.5 * self.size
            + self.turn.rotate(position - self.focus) * DVec2::new(self.scale, -self.scale)
    }

    /// The position in the view that a point of the screen shows.
    pub fn to_view(&self, point: DVec2) -> DVec2 {
        self.focus + self.direction_of(point - 0.5 * self.size) / self.scale
    }

    /// The direction in the view that a direction on the screen shows.
    pub fn direction_of(&self, direction: DVec2) -> DVec2 {
        DVec2::new(self.turn.x, -self.turn.y).rotate(direction * DVec2::new(1.0, -1.0))
    }

    /// The corners of the screen without its insets.
    pub fn room(&self) -> [DVec2; 2] {
        let [low, high] =
            [(0, 0.3), (1, 0.6)].map(|(side, most)| self.insets[side].min(most * self.size));
        [low, self.size - high]
    }

    /// The distance from the observer within which everything on the screen lies.
    pub fn range(&self) -> f64 {
        self.focus.length() + 0.5 * self.size.length() / self.scale
    }

    /// The tolerance and range with which curves are traced to half a pixel on this screen.
    pub fn resolution(&self) -> Resolution {
        Resolution::new(0.5 / (self.scale * self.density), self.range())
    }
}

/// The least of 1, 2 and 5 times a power of ten that is no less than `least`.
pub fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * power)
}

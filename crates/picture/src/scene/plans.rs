//! A plan, and what would come of it.

use super::{CYAN, GREEN, HAIR, ORANGE, Scene};
use crate::{Light, Pen};
use propertime::DVec2;
use propertime_level::{Colour, Dial};

/// Who goes along a way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// The pilot who is being planned for.
    Own,
    /// The other pilot.
    Twin,
    /// Something loose.
    Thing,
}

/// A mark on a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pin {
    /// A place to go to.
    Waypoint,
    /// The waypoint that is being changed.
    Chosen,
    /// Two things collide here.
    Impact,
    /// A device turns on, or a goal is reached.
    Success,
    /// The plan ends badly here.
    Trouble,
}

impl Scene<'_> {
    /// Draws a line through places in the level.
    pub fn way(&mut self, places: &[DVec2], way: Way) {
        if let Some(town) = &mut self.town {
            return town.draw_way(self.view, places, way);
        }
        let style = match way {
            Way::Own => (Pen { width: 1.4, glow: 0.0 }, GREEN, 0.8),
            Way::Twin => (HAIR, CYAN, 0.8),
            Way::Thing => (HAIR, ORANGE, 0.6),
        };
        for pair in places.windows(2) {
            self.draw_static_curve(|share| pair[0].lerp(pair[1], share), 1, style);
        }
    }

    /// Marks a place in the level, with lines of text under it.
    pub fn pin(&mut self, place: DVec2, pin: Pin, lines: &[String]) {
        let Some(at) = self.on_screen(place) else { return };
        let light = Light::received(if pin == Pin::Trouble { ORANGE } else { Colour::White }, 1.0);
        match (&mut self.town, pin) {
            (Some(town), _) => town.draw_pin(at, pin),
            (None, Pin::Waypoint | Pin::Impact) => {
                self.picture.dot(Pen { width: 6.0, glow: 9.0 }, at, light)
            }
            (None, _) => self.draw_marker(at, 10.0, light),
        }
        lines
            .iter()
            .rev()
            .for_each(|line| self.notice(at + DVec2::Y * 24.0, line.as_str(), 13.0, light));
    }

    /// In the town, shows on each dial what it is going to read.
    pub fn predicted_dials(&mut self, dials: &[Dial]) {
        self.town.iter_mut().for_each(|town| town.draw_predicted_needles(dials));
    }
}

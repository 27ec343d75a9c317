//! Where a camera looks: at the whole level if that fits, and else ahead of the observer. It never zooms, so
//! that whatever changes size does so by relativity.

use crate::Camera;
use propertime::{DVec2, View};
use propertime_level::Looks;

/// The seconds in which the camera makes up all but 1/e of its way.
const LAG: f64 = 0.55;
/// At the speed of light, the camera leads by this part of half the screen.
const LEAD: f64 = 0.45;
/// The observer stays within this part of half the screen from its middle.
const LEEWAY: f64 = 0.76;
/// The metres of the town that are shown beyond a level's walls.
const SURROUND: f64 = 4.0;

/// A camera's motion from one picture to the next.
#[derive(Clone, Copy, Debug, Default)]
pub struct Framing {
    /// Where the observer is, in points from the middle of the screen.
    offset: Option<DVec2>,
    is_moving: bool,
}

impl Framing {
    /// Moves toward the best framing of `view` for this many `seconds`. The first call goes straight there.
    pub fn follow(&mut self, view: &View, looks: &Looks, camera: &Camera, seconds: f64) {
        let wanted = best_offset(view, looks, &Camera { focus: DVec2::ZERO, ..*camera });
        let offset =
            self.offset.map_or(wanted, |offset| wanted.lerp(offset, (-seconds / LAG).exp()));
        self.is_moving = offset.distance(wanted) > 1.0;
        self.offset = Some(offset);
    }

    /// Whether it has yet to arrive.
    pub fn is_moving(&self) -> bool {
        self.is_moving
    }

    /// Points `camera` where this has got to.
    pub fn aim(&self, camera: &mut Camera) {
        camera.focus = -camera.direction_of(self.offset.unwrap_or_default()) / camera.scale;
    }
}

/// `camera` has the observer in its middle.
fn best_offset(view: &View, looks: &Looks, camera: &Camera) -> DVec2 {
    let on_screen = |position: DVec2| camera.to_screen(position) - 0.5 * camera.size;
    let [top_left, bottom_right] = camera.room().map(|corner| corner - 0.5 * camera.size);
    let (middle, half, frame) =
        (top_left.midpoint(bottom_right), 0.5 * (bottom_right - top_left), view.frame());
    let heading = DVec2::new(frame.turn.x, -frame.turn.y).rotate(frame.velocity.beta());
    let lead = on_screen(heading) / camera.scale * half * LEAD;
    let layout = looks.layout(view.world(), camera.range());
    let within_leeway =
        |offset: DVec2| offset.max(middle - LEEWAY * half).min(middle + LEEWAY * half);
    let Some([low, high]) = layout.stage else {
        return within_leeway(if crate::goal_terms::next_goal(view).is_some() {
            -lead
        } else {
            DVec2::ZERO
        });
    };
    let (low, high) = (low - SURROUND * layout.unit, high + SURROUND * layout.unit);
    let beside = frame.origin.position.clamp(low, high);
    let marks = [low.x, beside.x, high.x]
        .into_iter()
        .flat_map(|x| [low.y, beside.y, high.y].map(|y| DVec2::new(x, y)));
    let marks = marks.filter_map(|mark| Some(on_screen(view.place(mark)?.position)));
    let (first, last) = marks
        .fold((DVec2::ZERO, DVec2::ZERO), |(first, last), mark| (first.min(mark), last.max(mark)));
    // Either the level is centred, or it fills the screen.
    let centred = middle - first.midpoint(last);
    let slack = (0.5 * (last - first) - half).max(DVec2::ZERO);
    within_leeway((middle - lead).max(centred - slack).min(centred + slack))
}

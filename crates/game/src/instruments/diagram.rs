//! The spacetime diagram's panel, in which it can be turned.

use crate::geometry::to_dvec2;

use crate::profile::Profile;
use crate::viewport::paint_picture;
use eframe::egui::{Sense, Slider, Ui, vec2};
use propertime::View;
use propertime_level::Looks;
use propertime_picture::Trails;

pub struct Diagram {
    shows_both_axes: bool,
    /// The angle of the direction in the level that the diagram draws to the right, in degrees.
    direction: f64,
    /// The angle by which the x-y-t view is tipped toward the viewer, in radians.
    tilt: f64,
}

impl Default for Diagram {
    fn default() -> Self {
        Self { shows_both_axes: false, direction: 0.0, tilt: 0.4 }
    }
}

impl Diagram {
    /// `now` is the observer's "now" view. `range` is the metres to each side of it, or `None` to fit
    /// the trails in.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        (now, trails, looks): (&View, &Trails, &Looks),
        range: Option<f64>,
        profile: &Profile,
    ) {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.shows_both_axes, false, "x-t");
            ui.selectable_value(&mut self.shows_both_axes, true, "x-y-t")
                .on_hover_text(profile.words.get("diagram-turn"));
            ui.spacing_mut().slider_width = 110.0;
            ui.add(
                Slider::new(&mut self.direction, -180.0..=180.0).step_by(15.0).show_value(false),
            )
            .on_hover_text(profile.words.get("diagram-direction"));
            ui.small(format!("{:.0}°", self.direction));
        });
        let size = vec2(ui.available_width(), 240.0);
        let (response, painter) = ui.allocate_painter(size, Sense::drag());
        if self.shows_both_axes {
            self.direction = (self.direction - 0.7 * f64::from(response.drag_delta().x) + 180.0)
                .rem_euclid(360.0)
                - 180.0;
            self.tilt = (self.tilt + 0.01 * f64::from(response.drag_delta().y)).clamp(0.05, 1.4);
        }
        let mut diagram = propertime_picture::Diagram::new(to_dvec2(size));
        (diagram.range, diagram.direction) = (range, self.direction.to_radians());
        diagram.tilt = if self.shows_both_axes { self.tilt } else { 0.0 };
        paint_picture(
            &painter,
            response.rect.min,
            &diagram.draw(now, trails, looks, profile.style()),
        );
    }
}

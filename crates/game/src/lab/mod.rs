//! The lab: the classic paradoxes, each in two frames side by side.

mod paradoxes;
#[cfg(test)]
mod tests;

use crate::input_field;

use crate::instruments::Ruler;
use crate::profile::Profile;
use crate::theme::{self, BORDER, CYAN, RED};
use crate::viewport::Viewport;
use crate::words::Words;
use eframe::egui::{
    Align2, FontId, RichText, ScrollArea, Sense, Slider, SliderClamping, Stroke, StrokeKind, Ui,
    vec2,
};
use paradoxes::{PARADOXES, Paradox, Setting};
use propertime::spacetime::Frame;
use propertime::{History, Sight, World};
use propertime_level::Level;
use propertime_picture::Drawing;

/// Real seconds for which a paradox plays.
const RUN_TIME: f64 = 10.0;
/// The fraction of `RUN_TIME` for which the final readings then stay before it loops.
const LINGER: f64 = 0.2;

/// In points: the height below which the page scrolls, and the room that a setting needs in its row.
const LEAST_PANE_HEIGHT: f32 = 230.0;
const SETTING_WIDTH: f32 = 290.0;

type LabError = Box<dyn std::error::Error>;

/// A paradox, run to its end.
struct Experiment {
    level: Level,
    world: World,
    /// How long each of the two observers is followed, on its own clock.
    durations: [f64; 2],
}

impl Experiment {
    fn new(paradox: &Paradox, values: &[f64]) -> Result<Self, LabError> {
        let (text, duration) = (paradox.level)(values);
        let level = Level::parse(paradox.name, &text)?;
        let mut world = level.clone().into_builder().history(History::All).build()?;
        world.advance_to(duration)?;
        let [first, second] = paradox.observers.map(|name| world.clock(world.id(name)?));
        Ok(Self { level, durations: [first?, second?], world })
    }
}

impl Setting {
    /// Shows a slider over the usual range, and a field that takes any value within the limits.
    /// Returns the new value, or an error message, if the user has entered one.
    fn show(&self, ui: &mut Ui, value: f64, words: &Words) -> Option<Result<f64, String>> {
        let mut slid = value;
        let slider =
            Slider::new(&mut slid, self.slider_range.clone()).clamping(SliderClamping::Never);
        let is_slid = ui.add(slider.show_value(false)).changed();
        let (field, edit) = input_field::number(ui, value, 0.01);
        let name = words.get(self.name);
        field.labelled_by(ui.label(&name).id);
        let (least, most) = (*self.limits.start(), *self.limits.end());
        let refusal =
            || words.with("lab-limits", &[("name", &name), ("least", &least), ("most", &most)]);
        let entered = is_slid.then(|| Ok((100.0 * slid).round() / 100.0));
        let entered = entered.or(edit.map(|edit| edit.number(words)))?;
        Some(entered.and_then(|new| self.limits.contains(&new).then_some(new).ok_or_else(refusal)))
    }
}

#[derive(Default)]
pub struct Lab {
    paradox: usize,
    values: Vec<f64>,
    /// Why the last value that was typed was not taken.
    input_error: Option<String>,
    experiment: Option<Result<Experiment, LabError>>,
    /// From 0 to 1 through the run, and up to `1 + LINGER` while the end is held.
    progress: f64,
    is_stopped: bool,
    is_seen: bool,
    ruler: Ruler,
}

impl Lab {
    /// Returns whether the player wants to leave.
    pub fn show(&mut self, ui: &mut Ui, profile: &Profile) -> bool {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.page(ui, profile)).inner
    }

    fn page(&mut self, ui: &mut Ui, profile: &Profile) -> bool {
        let (words, mut leaves) = (&profile.words, false);
        ui.horizontal_wrapped(|ui| {
            leaves = ui.button(words.get("back")).clicked();
            for (index, paradox) in PARADOXES.iter().enumerate() {
                if ui
                    .selectable_label(
                        self.paradox == index,
                        words.get(&format!("lab-{}", paradox.name)),
                    )
                    .clicked()
                {
                    *self = Self { paradox: index, ..Self::default() };
                }
            }
        });
        let paradox = &PARADOXES[self.paradox];
        ui.label(
            RichText::new(words.get(&format!("lab-{}-text", paradox.name)))
                .size(if theme::is_small(ui.ctx()) { 14.0 } else { 16.0 }),
        );
        self.controls(ui, paradox, profile);
        let experiment =
            self.experiment.take().unwrap_or_else(|| Experiment::new(paradox, &self.values));
        if let Some(error) = experiment
            .as_ref()
            .map_err(ToString::to_string)
            .and_then(|experiment| {
                self.show_frames(ui, paradox, experiment, profile)
                    .map_err(|error| error.to_string())
            })
            .err()
        {
            ui.label(RichText::new(error).color(RED));
        }
        self.experiment = Some(experiment);
        leaves
    }

    fn controls(&mut self, ui: &mut Ui, paradox: &Paradox, profile: &Profile) {
        let words = &profile.words;
        if self.values.is_empty() {
            self.values = paradox.settings.iter().map(|setting| setting.start).collect();
        }
        ui.horizontal_wrapped(|ui| {
            ui.set_min_height(30.0);
            for (setting, value) in paradox.settings.iter().zip(&mut self.values) {
                if ui.available_size_before_wrap().x < SETTING_WIDTH {
                    ui.end_row();
                }
                match setting.show(ui, *value, words) {
                    Some(Ok(new)) => {
                        (*value, self.input_error) = (new, None);
                        (self.experiment, self.ruler) = (None, Ruler::default());
                    }
                    Some(Err(input_error)) => self.input_error = Some(input_error),
                    None => {}
                }
            }
            self.input_error.iter().for_each(|input_error| _ = ui.colored_label(RED, input_error));
        });
        ui.horizontal_wrapped(|ui| {
            self.is_stopped ^= ui
                .button(words.get(if self.is_stopped { "lab-run" } else { "lab-stop" }))
                .clicked();
            ui.spacing_mut().slider_width =
                (ui.available_size_before_wrap().x - 220.0).clamp(90.0, 380.0);
            self.is_stopped |= ui
                .add(
                    Slider::new(&mut self.progress, 0.0..=1.0)
                        .clamping(SliderClamping::Edits)
                        .show_value(false)
                        .text(words.get("lab-time")),
                )
                .dragged();
            ui.selectable_value(&mut self.is_seen, false, words.get("now"));
            ui.selectable_value(&mut self.is_seen, true, words.get("seen"));
        });
        if !self.is_stopped {
            let seconds = f64::from(ui.input(|input| input.stable_dt).min(0.2));
            self.progress = (self.progress + seconds / RUN_TIME) % (1.0 + LINGER);
            ui.ctx().request_repaint();
        }
    }

    fn show_frames(
        &mut self,
        ui: &mut Ui,
        paradox: &Paradox,
        experiment: &Experiment,
        profile: &Profile,
    ) -> Result<(), LabError> {
        let (Experiment { level, world, durations }, words) = (experiment, &profile.words);
        let size = match theme::is_narrow(ui.ctx()) {
            true => vec2(ui.available_width(), LEAST_PANE_HEIGHT),
            false => vec2(
                0.5 * ui.available_width() - 6.0,
                (ui.available_height() - 135.0).max(LEAST_PANE_HEIGHT),
            ),
        };
        let panes = ui
            .horizontal_wrapped(|ui| [0, 1].map(|_| ui.allocate_response(size, Sense::click())))
            .inner;
        let mut frames = [0, 1].map(|_| (String::new(), Frame::at_rest(Default::default())));
        for (side, response) in panes.into_iter().enumerate() {
            let (name, sight) =
                (paradox.observers[side], if self.is_seen { Sight::Seen } else { Sight::Now });
            let view =
                world.view_at(world.id(name)?, self.progress.min(1.0) * durations[side], sight)?;
            let mut viewport = Viewport::new(ui, response.rect, level.range(), profile);
            // Labels keep clear of the pane's caption.
            (viewport.style.drawing, viewport.camera.insets[0].y) = (Drawing::Lines, 34.0);
            let clicked = response.interact_pointer_pos().filter(|_| response.clicked());
            if let Some(event) = clicked.and_then(|point| viewport.event_at(&view, point)) {
                self.ruler.pick(event);
            }
            let mut scene = viewport.scene(&view, level.looks());
            scene.ruler(&self.ruler.places());
            viewport.paint(&scene.into_picture());
            frames[side] = (words.get(&format!("name-{name}")), *view.frame());
            let caption = format!(
                "{}   {:.2} s",
                words.with("lab-frame", &[("name", &frames[side].0)]),
                view.tau()
            );
            let strip = response.rect.with_max_y(response.rect.min.y + 32.0);
            viewport.painter.rect_filled(strip, 6.0, theme::PANEL);
            viewport.painter.text(
                response.rect.min + vec2(12.0, 6.0),
                Align2::LEFT_TOP,
                caption,
                FontId::proportional(17.0),
                CYAN,
            );
            viewport.painter.rect_stroke(
                response.rect,
                6.0,
                Stroke::new(1.0, BORDER),
                StrokeKind::Inside,
            );
        }
        theme::panel().show(ui, |ui| {
            self.ruler.show(ui, frames, (world.c(), &Default::default()), "lab-pick", words)
        });
        Ok(())
    }
}

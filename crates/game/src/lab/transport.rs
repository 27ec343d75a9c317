//! The lab's clock: running, stopping, seeking and its time scale.

use super::experiment::Run;
use crate::theme::MUTED;
use crate::words::Words;
use eframe::egui::{Button, RichText, Slider, SliderClamping, Ui, vec2};
use propertime_level::lesson::Step;
use propertime_level::units::{Dimension, Quantity, significant};

/// Real seconds for which the end stays before a run starts again.
const LINGER: f64 = 2.0;

pub struct Transport {
    /// From 0 to 1 through the run; `None` while it rests at the step's own moment.
    progress: Option<f64>,
    is_running: bool,
    /// The real seconds for which it has been at the end.
    lingered: f64,
    /// A factor on the level's time scale.
    rate: f64,
}

impl Default for Transport {
    fn default() -> Self {
        Self { progress: None, is_running: false, lingered: 0.0, rate: 1.0 }
    }
}

impl Transport {
    /// A step with no moment of its own runs from the start, unless the student wants calm.
    pub fn open(&mut self, step: &Step, is_calm: bool) {
        self.is_running = step.at.is_none() && !is_calm;
        (self.progress, self.lingered) = (step.at.is_none().then_some(0.0), 0.0);
    }

    /// The world time that is shown.
    pub fn time(&self, run: &Run, step: &Step) -> f64 {
        self.progress.map_or(run.recording.time_or_end(step.at), |progress| {
            progress * run.recording.duration()
        })
    }

    pub fn show(&mut self, ui: &mut Ui, run: &Run, step: &Step, words: &Words) {
        let (duration, units) = (run.recording.duration(), run.recording.looks().units());
        let (mut progress, scale) =
            (self.time(run, step) / duration, self.rate * run.level.lab_time_scale(duration));
        let is_narrow = ui.available_width() < 620.0;
        let mut is_sought = false;
        let mut time_row = |ui: &mut Ui| {
            self.is_running ^= ui
                .add(
                    Button::new(words.get(if self.is_running { "lab-stop" } else { "lab-run" }))
                        .min_size(vec2(64.0, 0.0)),
                )
                .clicked();
            let name = ui.label(RichText::new(words.get("lab-time")).color(MUTED));
            ui.spacing_mut().slider_width =
                (ui.available_width() - if is_narrow { 4.0 } else { 280.0 }).max(60.0);
            let slider = Slider::new(&mut progress, 0.0..=1.0)
                .clamping(SliderClamping::Edits)
                .smart_aim(false)
                .show_value(false);
            is_sought = ui.add(slider).labelled_by(name.id).changed();
        };
        let mut scale_row = |ui: &mut Ui| {
            ui.spacing_mut().slider_width = 90.0;
            let slider = ui
                .add(Slider::new(&mut self.rate, 0.05..=20.0).logarithmic(true).show_value(false));
            let unit = units.choose(Dimension::Time, scale).size;
            let rounded =
                significant(scale / unit, 2).parse().map_or(scale, |number: f64| number * unit);
            let text = words.with(
                "lab-time-scale",
                &[("time", &units.write_briefly(Quantity::new(rounded, Dimension::Time)))],
            );
            slider.labelled_by(ui.label(RichText::new(text).small().color(MUTED)).id);
        };
        ui.horizontal(|ui| {
            time_row(ui);
            (!is_narrow).then(|| scale_row(ui))
        });
        is_narrow.then(|| ui.horizontal(scale_row));
        self.is_running &= !is_sought;
        if self.is_running {
            let seconds = f64::from(ui.input(|input| input.stable_dt).min(0.2));
            self.lingered = if progress >= 1.0 { self.lingered + seconds } else { 0.0 };
            progress = if self.lingered > LINGER {
                0.0
            } else {
                (progress + seconds * scale / duration).min(1.0)
            };
            ui.ctx().request_repaint();
        }
        if self.is_running || is_sought {
            self.progress = Some(progress);
        }
    }
}

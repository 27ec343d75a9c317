//! A slider and a field for each parameter that has a range.

use crate::input_field::{self, NumberEdit};
use crate::theme::MUTED;
use crate::words::Words;
use eframe::egui::{Align, Layout, RichText, Slider, SliderClamping, Ui};
use propertime_level::units::{significant, without_noise};
use propertime_level::{Parameter, Parameters};
use propertime_picture::round_step;

/// A slider that names no step has about this many.
const STEPS: f64 = 200.0;

/// Returns the id of the parameter that has just been changed, and its setting as typed or slid.
pub fn show(ui: &mut Ui, parameters: &Parameters, words: &Words) -> Option<(String, String)> {
    let settings = parameters.iter().filter_map(|parameter| {
        let setting = ui.push_id(&parameter.id, |ui| show_one(ui, parameter, words)).inner?;
        Some((parameter.id.clone(), setting))
    });
    settings.last()
}

fn show_one(ui: &mut Ui, parameter: &Parameter, words: &Words) -> Option<String> {
    let [least, most] = parameter.range?;
    let step = parameter.step.unwrap_or(round_step((most - least) / STEPS / 2.0));
    let name =
        parameter.label.as_ref().map_or(parameter.id.as_str(), |label| label.get(words.language));
    let head = |ui: &mut Ui| {
        ui.set_min_height(28.0);
        let label = ui.label(RichText::new(name).color(MUTED)).id;
        let field = |ui: &mut Ui| {
            ui.label(parameter.unit.as_deref().unwrap_or_default());
            let (field, edit) = input_field::number(ui, parameter.number, step);
            field.labelled_by(label);
            edit
        };
        (label, ui.with_layout(Layout::right_to_left(Align::Center), field).inner)
    };
    let ((label, edit), mut slid) = (ui.horizontal(head).inner, parameter.number);
    ui.spacing_mut().slider_width = ui.available_width();
    let is_stepped = parameter.step.is_some() || !parameter.is_logarithmic;
    let slider = Slider::new(&mut slid, least..=most)
        .clamping(SliderClamping::Edits)
        .logarithmic(parameter.is_logarithmic);
    let is_slid = ui.add(slider.show_value(false).smart_aim(false)).labelled_by(label).changed();
    let rounded = |number: f64| {
        let near = match is_stepped {
            // An arrow key moves a slider by less than a step, and must still move it.
            true if (number - parameter.number).abs() < step
                && !ui.input(|input| input.pointer.any_down() || input.pointer.any_released()) =>
            {
                ((parameter.number / step).round() + (number - parameter.number).signum()) * step
            }
            true => (number / step).round() * step,
            false => significant(number, 3).parse().unwrap_or(number),
        };
        if number <= least || number >= most { number } else { without_noise(near) }
            .clamp(least, most)
            .to_string()
    };
    match edit {
        Some(NumberEdit::Typed(text)) => Some(text),
        Some(NumberEdit::Dragged(number)) => Some(rounded(number)),
        None => (is_slid && slid != parameter.number).then(|| rounded(slid)),
    }
}

//! The settings page: language, volume, site, comfort options and key bindings.

use super::link_box::site_field;
use crate::input::{self, Action, Bindings, is_shortcut_key};
use crate::profile::{Profile, Toggle};
use crate::theme::{GOLD, MUTED, is_narrow, section};

use crate::viewport::Quality;
use eframe::egui::{Button, Event, Grid, Key, RichText, ScrollArea, Slider, Ui};

const TEXT_SIZES: [f64; 5] = [0.85, 1.0, 1.2, 1.5, 2.0];

#[derive(Debug, Default)]
pub struct SettingsPage {
    /// The action that the next key will be bound to.
    rebinding: Option<Action>,
    /// A message about the last rebinding: the key was refused, or swapped with another action's.
    message: Option<String>,
}

impl SettingsPage {
    /// Returns whether the player wants to leave.
    pub fn show(&mut self, ui: &mut Ui, profile: &mut Profile, has_sound: bool) -> bool {
        // A click, or typing in a field, cancels the rebinding.
        self.rebinding.take_if(|_| {
            ui.input(|input| input.pointer.any_pressed()) || ui.ctx().text_edit_focused()
        });
        let mut leaves = self.rebinding.is_none() && input::is_escape_pressed(ui.ctx());
        self.rebind(ui, profile);
        ui.horizontal_wrapped(|ui| {
            leaves |= ui.button(profile.words.get("back")).clicked();
            ui.heading(profile.words.get("settings"));
            self.message.iter().for_each(|message| _ = ui.colored_label(GOLD, message));
        });
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if is_narrow(ui.ctx()) {
                general(ui, profile, has_sound);
                self.keys(ui, profile);
            } else {
                ui.columns(2, |columns| {
                    general(&mut columns[0], profile, has_sound);
                    self.keys(&mut columns[1], profile);
                });
            }
            input::scroll_to_focus(ui);
        });
        leaves
    }

    fn rebind(&mut self, ui: &Ui, profile: &mut Profile) {
        let pressed = |event: &Event| match *event {
            Event::Key { key, physical_key, pressed: true, repeat: false, modifiers } => {
                Some((physical_key.unwrap_or(key), modifiers))
            }
            _ => None,
        };
        let pressed = ui.input(|input| input.events.iter().find_map(pressed));
        let Some((action, (key, modifiers))) = self.rebinding.zip(pressed) else { return };
        // Swallow the key. Otherwise Space and Enter would press the focused button, and Tab move
        // the focus.
        ui.input_mut(|input| input.events.retain(|event| !matches!(event, Event::Key { .. })));
        ui.memory_mut(|memory| memory.move_focus(eframe::egui::FocusDirection::None));
        if is_shortcut_key(key) || profile.bindings.is_shortcut(modifiers) {
            return self.message = Some(profile.words.get("shortcut-key"));
        }
        let other = (key != Key::Escape).then(|| profile.bindings.bind(action, key)).flatten();
        let swapped = |other| {
            let (label, key) = (profile.action_label(other), profile.key_name(other));
            profile.words.with("key-swapped", &[("action", &label), ("key", &key)])
        };
        (self.rebinding, self.message) = (None, other.map(swapped));
    }

    fn keys(&mut self, ui: &mut Ui, profile: &mut Profile) {
        let Profile { words, bindings, .. } = &mut *profile;
        section(ui, &words.get("keys"));
        ui.horizontal(|ui| {
            ui.selectable_value(bindings, Bindings::default(), words.get("preset-usual"));
            ui.selectable_value(bindings, Bindings::s_goes_right(), words.get("preset-other"));
        });
        Grid::new("keys").spacing([20.0, 3.0]).show(ui, |ui| {
            for action in Action::all() {
                let name = profile.action_label(action);
                ui.label(
                    name.chars()
                        .take(1)
                        .flat_map(char::to_uppercase)
                        .chain(name.chars().skip(1))
                        .collect::<String>(),
                );
                let key = if self.rebinding == Some(action) {
                    profile.words.get("press-a-key")
                } else {
                    profile.key_name(action)
                };
                let button = ui.add_sized([130.0, 20.0], Button::new(&key).small());
                ui.ctx().accesskit_node_builder(button.id, |node| node.set_description(name));
                if button.clicked() {
                    self.rebinding = Some(action);
                }
                ui.end_row();
            }
        });
    }
}

fn general(ui: &mut Ui, profile: &mut Profile, has_sound: bool) {
    section(ui, &profile.words.get("language"));
    ui.horizontal(|ui| {
        for language in propertime_level::Language::ALL {
            let name = language.words().get("own-name");
            if ui.selectable_label(profile.words.language == language, name).clicked() {
                profile.set_language(language.code());
            }
        }
    });
    section(ui, &profile.words.get("text-size"));
    ui.horizontal_wrapped(|ui| {
        for size in TEXT_SIZES {
            if ui
                .selectable_label(profile.text_size() == size, format!("{:.0}%", 100.0 * size))
                .clicked()
            {
                profile.save.text_size = Some(size);
            }
        }
    });
    let heading = section(ui, &profile.words.get("volume"));
    let mut volume = profile.volume();
    let slider = ui.add_enabled(has_sound, Slider::new(&mut volume, 0.0..=1.0).show_value(false));
    if slider.labelled_by(heading).changed() {
        profile.save.volume = Some(volume);
    }
    if !has_sound {
        ui.label(RichText::new(profile.words.get("no-sound")).small().color(MUTED));
    }
    let heading = section(ui, &profile.words.get("site"));
    site_field(ui, profile).labelled_by(heading);
    section(ui, &profile.words.get("quality"));
    ui.horizontal_wrapped(|ui| {
        let chosen = Quality::ALL.map(|(quality, name)| (Some(quality), name));
        for (quality, name) in [(None, "quality-automatic")].into_iter().chain(chosen) {
            if ui.selectable_label(profile.quality() == quality, profile.words.get(name)).clicked()
            {
                profile.set_quality(quality);
            }
        }
    });
    section(ui, &profile.words.get("comfort"));
    for (choice, name) in Toggle::ALL {
        if ui
            .checkbox(&mut profile.has(choice), profile.words.get(&format!("option-{name}")))
            .changed()
        {
            profile.toggle(choice);
        }
    }
}

use crate::bindings::{Action, Bindings};
use crate::profile::{Choice, Profile};
use crate::theme::{QUIET, section};
use crate::words::LANGUAGES;
use eframe::egui::{Button, Event, Grid, Key, RichText, ScrollArea, Slider, TextEdit, Ui};

#[derive(Debug, Default)]
pub struct SettingsPage {
    /// The action that the next key will be bound to.
    rebinding: Option<Action>,
}

impl SettingsPage {
    /// Returns whether the player wants to leave.
    pub fn show(&mut self, ui: &mut Ui, profile: &mut Profile, has_sound: bool) -> bool {
        let mut leaves = self.read_keys(ui, &mut profile.bindings);
        ui.horizontal(|ui| {
            leaves |= ui.button(profile.words.get("back")).clicked();
            ui.heading(profile.words.get("settings"));
        });
        ScrollArea::vertical().show(ui, |ui| {
            ui.columns(2, |columns| {
                general(&mut columns[0], profile, has_sound);
                self.keys(&mut columns[1], profile);
            });
        });
        leaves
    }

    fn read_keys(&mut self, ui: &Ui, bindings: &mut Bindings) -> bool {
        let pressed = |event: &Event| match *event {
            Event::Key { key, physical_key, pressed: true, repeat: false, .. } => {
                Some(physical_key.unwrap_or(key))
            }
            _ => None,
        };
        let Some(key) = ui.input(|input| input.events.iter().find_map(pressed)) else {
            return false;
        };
        match self.rebinding.take() {
            Some(action) if key != Key::Escape => bindings.bind(action, key),
            rebinding => return rebinding.is_none() && key == Key::Escape,
        }
        false
    }

    fn keys(&mut self, ui: &mut Ui, profile: &mut Profile) {
        let Profile { words, bindings, .. } = profile;
        section(ui, &words.get("keys"));
        ui.horizontal(|ui| {
            ui.selectable_value(bindings, Bindings::default(), words.get("preset-usual"));
            ui.selectable_value(bindings, Bindings::s_goes_right(), words.get("preset-other"));
        });
        Grid::new("keys").spacing([20.0, 3.0]).show(ui, |ui| {
            for action in Action::all() {
                let name = words.get(&format!("action-{}", action.name()));
                ui.label(
                    name.chars()
                        .take(1)
                        .flat_map(char::to_uppercase)
                        .chain(name.chars().skip(1))
                        .collect::<String>(),
                );
                let key = if self.rebinding == Some(action) {
                    words.get("press-a-key")
                } else {
                    bindings.key_name(action).into()
                };
                if ui.add_sized([130.0, 20.0], Button::new(key).small()).clicked() {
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
        for (language, code, name, _) in LANGUAGES {
            if ui.selectable_label(profile.words.language == language, name).clicked() {
                profile.set_language(code);
            }
        }
    });
    section(ui, &profile.words.get("volume"));
    let mut volume = profile.volume();
    if ui.add_enabled(has_sound, Slider::new(&mut volume, 0.0..=1.0).show_value(false)).changed() {
        profile.save.volume = Some(volume);
    }
    if !has_sound {
        ui.label(RichText::new(profile.words.get("no-sound")).small().color(QUIET));
    }
    section(ui, &profile.words.get("site"));
    ui.add(TextEdit::singleline(&mut profile.save.site).hint_text(crate::platform::usual_site()));
    section(ui, &profile.words.get("comfort"));
    for (choice, name) in Choice::ALL {
        if ui
            .checkbox(&mut profile.has(choice), profile.words.get(&format!("option-{name}")))
            .changed()
        {
            profile.toggle(choice);
        }
    }
}

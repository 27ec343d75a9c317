//! The menu: levels, settings and keys.

use crate::bindings::{Action, Bindings};
use crate::campaign::Entry;
use crate::settings::Settings;
use crate::theme::{self, CYAN, QUIET};
use eframe::egui::{Button, Context, Event, Grid, Id, Key, Modal, RichText, ScrollArea, Ui};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MenuChoice {
    Resume,
    Level(usize),
    Quit,
}

#[derive(Debug, Default)]
pub struct Menu {
    /// The action that the next key will be bound to.
    rebinding: Option<Action>,
}

impl Menu {
    pub fn show(
        &mut self,
        context: &Context,
        levels: &[Entry],
        current: Option<usize>,
        settings: &mut Settings,
    ) -> Option<MenuChoice> {
        let mut choice = self.read_keys(context, &mut settings.bindings);
        Modal::new(Id::unique("menu")).frame(theme::panel().inner_margin(22)).show(context, |ui| {
            ui.set_width(660.0);
            ui.label(RichText::new("Proper Time").size(32.0).color(CYAN));
            ui.separator();
            ScrollArea::vertical().max_height(context.content_rect().height() - 210.0).show(
                ui,
                |ui| {
                    ui.spacing_mut().item_spacing.x = 24.0;
                    ui.columns(2, |columns| {
                        choice = level_list(&mut columns[0], levels, current).or(choice);
                        self.settings(&mut columns[1], settings);
                    });
                },
            );
            ui.separator();
            ui.horizontal(|ui| {
                for (text, meaning) in
                    [("Resume (Esc)", MenuChoice::Resume), ("Quit", MenuChoice::Quit)]
                {
                    choice = ui.button(text).clicked().then_some(meaning).or(choice);
                }
            });
        });
        choice
    }

    fn read_keys(&mut self, context: &Context, bindings: &mut Bindings) -> Option<MenuChoice> {
        let pressed = context.input(|input| {
            input.events.iter().find_map(|event| match *event {
                Event::Key { key, physical_key, pressed: true, repeat: false, .. } => {
                    Some(physical_key.unwrap_or(key))
                }
                _ => None,
            })
        })?;
        match self.rebinding.take() {
            Some(action) if pressed != Key::Escape => bindings.bind(action, pressed),
            None if pressed == Key::Escape => return Some(MenuChoice::Resume),
            _ => {}
        }
        None
    }

    fn settings(&mut self, ui: &mut Ui, settings: &mut Settings) {
        section(ui, "settings");
        ui.checkbox(&mut settings.fixed_facing, "Face the top of the screen");
        ui.checkbox(&mut settings.upright, "Keep the world upright");
        ui.checkbox(&mut settings.show_contacts, "Show contacts");
        section(ui, "keys");
        ui.horizontal(|ui| {
            ui.selectable_value(&mut settings.bindings, Bindings::default(), "S backward");
            ui.selectable_value(
                &mut settings.bindings,
                Bindings::s_goes_right(),
                "S right, D backward",
            );
        });
        Grid::new("keys").spacing([20.0, 2.0]).show(ui, |ui| {
            for action in Action::all() {
                ui.label(action.name());
                let name = if self.rebinding == Some(action) {
                    "press a key"
                } else {
                    settings.bindings.key_name(action)
                };
                if ui.add_sized([110.0, 20.0], Button::new(name).small()).clicked() {
                    self.rebinding = Some(action);
                }
                ui.end_row();
            }
        });
    }
}

fn section(ui: &mut Ui, name: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(name.to_uppercase()).small().color(QUIET));
}

fn level_list(ui: &mut Ui, levels: &[Entry], current: Option<usize>) -> Option<MenuChoice> {
    let mut choice = None;
    for (index, entry) in levels.iter().enumerate() {
        if index == 0 || levels[index - 1].shelf != entry.shelf {
            section(ui, entry.shelf);
        }
        let button = Button::new(
            entry.level.title().map_or(entry.shelf, |title| title.get(Default::default())),
        )
        .selected(current == Some(index));
        if ui.add_sized([280.0, 26.0], button).clicked() {
            choice = Some(MenuChoice::Level(index));
        }
    }
    choice
}

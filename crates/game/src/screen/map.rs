//! The level map: a row for each chapter.

use super::Navigate;
use crate::profile::Profile;
use crate::theme::{BORDER, GOLD, MUTED, TEXT};
use eframe::egui::{Button, RichText, ScrollArea, Stroke, Ui};
use propertime_level::{Shipped, Text};

pub struct Map {
    levels: Vec<(Shipped, Text)>,
}

pub fn titled_levels() -> Vec<(Shipped, Text)> {
    Shipped::all()
        .filter_map(|shipped| Some((shipped, shipped.level().ok()?.title()?.clone())))
        .collect()
}

impl Map {
    pub fn new() -> Self {
        Self { levels: titled_levels() }
    }

    pub fn show(&self, ui: &mut Ui, profile: &Profile) -> Option<Navigate> {
        let (words, mut go) = (&profile.words, None);
        let puzzles = || self.levels.iter().filter(|level| level.0.is_puzzle());
        ui.horizontal(|ui| {
            go = ui.button(words.get("back")).clicked().then_some(Navigate::Title);
            go = ui.button(words.get("open-file")).clicked().then_some(Navigate::OpenFile).or(go);
            ui.heading(words.get("levels"));
            let won =
                puzzles().filter(|level| profile.save.best.contains_key(level.0.id())).count();
            ui.label(
                RichText::new(
                    words.with("progress", &[("won", &won), ("all", &puzzles().count())]),
                )
                .color(GOLD),
            );
        });
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for chapter in self.levels.chunk_by(|a, b| a.0.chapter() == b.0.chapter()) {
                ui.horizontal_top(|ui| {
                    ui.add_sized(
                        [130.0, 44.0],
                        eframe::egui::Label::new(
                            RichText::new(
                                words.get(&format!("chapter-{}", chapter[0].0.chapter())),
                            )
                            .color(MUTED),
                        ),
                    );
                    ui.horizontal_wrapped(|ui| {
                        for (shipped, title) in chapter {
                            go = level_button(ui, *shipped, title, profile)
                                .then_some(Navigate::Level(*shipped))
                                .or(go);
                        }
                    });
                });
            }
        });
        go
    }
}

fn level_button(ui: &mut Ui, shipped: Shipped, title: &Text, profile: &Profile) -> bool {
    let (best, title) = (profile.save.best.get(shipped.id()), title.get(profile.words.language));
    let times = best.map(|best| [best.own_time, best.world_time].map(|time| format!("{time:.1}")));
    let text = times
        .as_ref()
        .map_or(title.to_owned(), |[own, world]| format!("{title}\n★ {own} s · {world} s"));
    let (colour, edge) =
        if best.is_some() { (GOLD, GOLD.gamma_multiply(0.6)) } else { (TEXT, BORDER) };
    let response = ui.add(
        Button::new(RichText::new(text).size(15.0).color(colour))
            .stroke(Stroke::new(1.0, edge))
            .min_size([200.0, 44.0].into()),
    );
    match times {
        Some([own, world]) => {
            response.on_hover_text(profile.words.with("best", &[("own", &own), ("world", &world)]))
        }
        None => response,
    }
    .clicked()
}

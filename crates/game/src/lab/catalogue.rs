//! The list of the built-in lessons.

use crate::profile::Profile;
use crate::screen::Navigate;
use crate::theme::{self, CYAN, MUTED};
use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::{Align, Button, FontId, Layout, ScrollArea, Ui, vec2};
use propertime_level::{Level, Shipped};

const LEAST_CARD_WIDTH: f32 = 330.0;
const CARD_HEIGHT: f32 = 104.0;

pub struct Catalogue(Vec<(Shipped, Level)>);

impl Default for Catalogue {
    fn default() -> Self {
        Self(Shipped::lab().filter_map(|lesson| Some((lesson, lesson.level().ok()?))).collect())
    }
}

impl Catalogue {
    pub fn show(&self, ui: &mut Ui, profile: &mut Profile) -> Option<Navigate> {
        let mut go = None;
        ui.horizontal_wrapped(|ui| {
            go = ui.button(profile.words.get("back")).clicked().then_some(Navigate::Title);
            ui.heading(profile.words.get("lab"));
            go = ui
                .button(profile.words.get("open-file"))
                .clicked()
                .then_some(Navigate::OpenFile)
                .or(go);
            super::lesson::projector_switch(ui, profile);
        });
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let gap = ui.spacing().item_spacing.x;
            let columns = (ui.available_width() / LEAST_CARD_WIDTH).floor().max(1.0);
            let size = vec2((ui.available_width() + gap) / columns - gap, CARD_HEIGHT);
            let cards: Vec<_> = (1..).zip(&self.0).collect();
            for row in cards.chunks(columns as usize) {
                ui.horizontal_top(|ui| {
                    for &(number, (lesson, level)) in row {
                        let card = Button::new(card_text(number, level, profile))
                            .wrap()
                            .min_size(size)
                            .fill(theme::PANEL);
                        let response = ui
                            .allocate_ui_with_layout(
                                size,
                                Layout::top_down_justified(Align::LEFT),
                                |ui| ui.add(card),
                            )
                            .inner;
                        go = response.clicked().then_some(Navigate::Level(*lesson)).or(go);
                    }
                });
            }
            crate::input::scroll_to_focus(ui);
        });
        go
    }
}

fn card_text(number: u32, level: &Level, profile: &Profile) -> LayoutJob {
    let [title, text] = [level.title(), level.text()]
        .map(|text| text.map_or("", |text| text.get(profile.words.language)));
    let mut job = LayoutJob::default();
    job.append(
        &format!("{number}. {title}\n"),
        0.0,
        TextFormat::simple(FontId::proportional(19.0), CYAN.into()),
    );
    job.append(text, 0.0, TextFormat::simple(FontId::proportional(14.0), MUTED.into()));
    job
}

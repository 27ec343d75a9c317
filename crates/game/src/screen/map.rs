//! The map of the town: a district for each chapter, with a card for each level along its road.

use super::Navigate;
use super::town_plan::{self, PICTURE, Plan};
use crate::profile::{Profile, Toggle, WINS_TO_GO_ON};
use crate::theme::{self, GOLD, INK, MUTED, PANEL, TEXT};
use crate::viewport::Viewport;
use eframe::egui::{
    Align2, FontId, Frame, Image, Label, Rect, RichText, Role, ScrollArea, Sense, Stroke,
    StrokeKind, TextureHandle, TextureOptions, Ui, WidgetInfo, vec2,
};
use propertime_level::{Kind, Level, Shipped, Text};
use propertime_picture::{Drawing, Picture};

struct Card {
    shipped: Shipped,
    level: Level,
    has_twin: bool,
    picture: Option<TextureHandle>,
}

struct Chapter {
    cards: Vec<Card>,
    /// The picture of its district, once that has been in sight.
    district: Option<Picture>,
}

pub struct Map {
    chapters: Vec<Chapter>,
    /// Whether the map has yet to scroll to the first level that is not solved.
    is_new: bool,
}

pub fn titled_levels() -> Vec<(Shipped, Text)> {
    Shipped::all()
        .filter_map(|shipped| Some((shipped, shipped.level().ok()?.title()?.clone())))
        .collect()
}

impl Default for Map {
    fn default() -> Self {
        let card = |&shipped: &Shipped| {
            let level = shipped.level().ok()?;
            Some(Card {
                shipped,
                has_twin: level.world().pilots().count() > 1,
                level,
                picture: None,
            })
        };
        let all: Vec<_> = Shipped::all().collect();
        let chapter = |levels: &[Shipped]| Chapter {
            cards: levels.iter().filter_map(card).collect(),
            district: None,
        };
        Self {
            chapters: all.chunk_by(|a, b| a.chapter() == b.chapter()).map(chapter).collect(),
            is_new: true,
        }
    }
}

impl Map {
    pub fn show(&mut self, ui: &mut Ui, profile: &mut Profile) -> Option<Navigate> {
        let mut opens_all = profile.has(Toggle::OpenAll);
        let (words, mut go) = (&profile.words, None);
        let is_won = |level: &Shipped| profile.has_won(*level);
        let puzzles = || Shipped::all().filter(|level| level.is_in_campaign());
        let bar = |ui: &mut Ui| {
            go = ui.button(words.get("back")).clicked().then_some(Navigate::Title);
            go = ui.button(words.get("open-file")).clicked().then_some(Navigate::OpenFile).or(go);
            let (won, all) = (puzzles().filter(is_won).count(), puzzles().count());
            ui.label(
                RichText::new(words.with("progress", &[("won", &won), ("all", &all)])).color(GOLD),
            );
            ui.checkbox(&mut opens_all, words.get("option-open-all"));
        };
        ui.spacing_mut().item_spacing.y = 0.0;
        Frame::new().inner_margin(8).show(ui, |ui| ui.horizontal_wrapped(bar));
        let next = puzzles().find(|level| !is_won(level) && profile.is_open(*level));
        let mut may_draw = true;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for chapter in &mut self.chapters {
                let plan = Plan::new(ui.available_width(), chapter.cards.len());
                let area = ui.allocate_space(plan.size).1;
                let is_open =
                    chapter.cards.first().is_some_and(|card| profile.is_open(card.shipped));
                if ui.is_rect_visible(area) {
                    chapter.paint(ui, &plan, area, is_open, profile);
                }
                for (card, rect) in chapter.cards.iter_mut().zip(&plan.cards) {
                    let (rect, is_next) =
                        (rect.translate(area.min.to_vec2()), next == Some(card.shipped));
                    // One picture is drawn in each frame, so that the map opens at once.
                    if card.picture.is_none()
                        && ui.is_rect_visible(rect)
                        && std::mem::take(&mut may_draw)
                    {
                        let image = town_plan::picture_of(&card.level)
                            .unwrap_or_else(|| eframe::egui::ColorImage::filled([1, 1], INK.get()));
                        card.picture = Some(ui.ctx().load_texture(
                            card.shipped.id(),
                            image,
                            TextureOptions::LINEAR,
                        ));
                        ui.ctx().request_repaint();
                    }
                    if is_next && self.is_new {
                        ui.scroll_to_rect(rect, None);
                    }
                    go = card
                        .show(ui, rect, (is_next, is_open), profile)
                        .then_some(Navigate::Level(card.shipped))
                        .or(go);
                }
            }
        });
        self.is_new = false;
        if opens_all != profile.has(Toggle::OpenAll) {
            profile.toggle(Toggle::OpenAll);
        }
        go
    }
}

impl Chapter {
    fn paint(&mut self, ui: &mut Ui, plan: &Plan, area: Rect, is_open: bool, profile: &Profile) {
        let Some(first) = self.cards.first() else { return };
        let mut viewport = Viewport::new(ui, area, plan.range(), profile);
        viewport.style.drawing = Drawing::Town;
        self.district.take_if(|picture| picture.size().distance(viewport.camera.size) > 0.5);
        if self.district.is_none() {
            let draw = |level: Level| {
                viewport.scene(&level.world().snapshot(), level.looks()).into_picture()
            };
            self.district = plan.level(first.level.looks().district()).map(draw);
        }
        self.district.iter().for_each(|picture| viewport.paint(picture));
        let (words, chapter) = (&profile.words, first.shipped.chapter());
        let name = format!(
            "{} · {}",
            words.get(&format!("district-of-{chapter}")),
            words.get(&format!("chapter-{chapter}"))
        );
        let sign = ui.painter().layout_no_wrap(
            name,
            FontId::proportional(if theme::is_narrow(ui.ctx()) { 17.0 } else { 20.0 }),
            INK.get(),
        );
        let rect =
            Align2::CENTER_CENTER.anchor_size(area.center_top() + vec2(0.0, 34.0), sign.size());
        ui.painter().rect(
            rect.expand2(vec2(14.0, 5.0)),
            8.0,
            TEXT,
            Stroke::new(2.0, INK),
            StrokeKind::Outside,
        );
        ui.place(rect, Label::new(sign));
        let line = match is_open {
            true => words.get(&format!("story-of-{chapter}")),
            false => words.with("district-shut", &[("wins", &WINS_TO_GO_ON)]),
        };
        let line =
            ui.painter().layout(line, FontId::proportional(15.0), TEXT.get(), area.width() - 44.0);
        let rect =
            Align2::CENTER_TOP.anchor_size(rect.center_bottom() + vec2(0.0, 14.0), line.size());
        ui.painter().rect_filled(rect.expand2(vec2(10.0, 4.0)), 8.0, PANEL);
        ui.place(rect, Label::new(line));
    }
}

impl Card {
    /// Returns whether it has been chosen.
    fn show(
        &self,
        ui: &mut Ui,
        rect: Rect,
        (is_next, is_open): (bool, bool),
        profile: &Profile,
    ) -> bool {
        let title =
            self.level.title().map_or(self.shipped.id(), |title| title.get(profile.words.language));
        let times = profile
            .save
            .best
            .get(self.shipped.id())
            .map(|best| [best.own_time, best.world_time].map(|time| format!("{time:.1}")));
        let earned = times.as_ref().map(|[own, world]| format!("★ {own} s · {world} s"));
        let response = ui.interact(
            rect,
            ui.scope_id().with(self.shipped.id()),
            if is_open { Sense::click() } else { Sense::hover() },
        );
        response.widget_info(|| {
            let text =
                earned.as_ref().map_or(title.to_owned(), |earned| format!("{title}\n{earned}"));
            WidgetInfo::labeled(Role::Button, is_open, text)
        });
        if response.gained_focus() {
            response.scroll_to_me(None);
        }
        if ui.is_rect_visible(rect) {
            let edge = match (is_open && (response.hovered() || response.has_focus()), is_next) {
                (true, _) => Stroke::new(3.0, TEXT),
                (_, true) => Stroke::new(3.0, GOLD),
                _ => Stroke::new(1.5, MUTED),
            };
            let painter = ui.painter();
            painter.rect_filled(
                rect.translate(vec2(3.0, 5.0)),
                10.0,
                INK.get().gamma_multiply(0.45),
            );
            painter.rect(rect, 10.0, PANEL.get().to_opaque(), edge, StrokeKind::Outside);
            let picture = Rect::from_min_size(rect.min, PICTURE * (rect.width() / PICTURE.x));
            self.picture
                .iter()
                .for_each(|texture| Image::new(texture).corner_radius(10).paint_at(ui, picture));
            let status =
                earned.clone().or(is_next.then(|| format!("▶ {}", profile.words.get("play"))));
            let middle =
                picture.center_bottom() + vec2(0.0, if status.is_some() { 13.0 } else { 22.0 });
            let size = 15.0_f32.min(
                15.0 * (rect.width() - 8.0)
                    / painter
                        .layout_no_wrap(title.into(), FontId::proportional(15.0), TEXT.get())
                        .size()
                        .x,
            );
            painter.text(
                middle,
                Align2::CENTER_CENTER,
                title,
                FontId::proportional(size),
                TEXT.get(),
            );

            painter.text(
                middle + vec2(0.0, 19.0),
                Align2::CENTER_CENTER,
                status.unwrap_or_default(),
                FontId::proportional(13.0),
                GOLD.get(),
            );
            let kind = match self.level.kind() {
                Kind::Puzzle if self.has_twin => Some(("twin-puzzle", GOLD)),
                Kind::Puzzle => Some(("puzzle", GOLD)),
                Kind::Lesson => Some(("lesson", MUTED)),
                _ => None,
            };
            if let Some((key, colour)) = kind {
                let tag = painter.layout_no_wrap(
                    profile.words.get(key),
                    FontId::proportional(12.0),
                    INK.get(),
                );
                let place = Rect::from_min_size(picture.min + vec2(10.0, 7.0), tag.size());
                painter.rect_filled(place.expand2(vec2(5.0, 2.0)), 6.0, colour);
                painter.galley(place.min, tag, INK.get());
            }
            if !is_open {
                painter.rect_filled(rect, 10.0, INK.get().gamma_multiply(0.6));
            } else if earned.is_some() {
                let seal = picture.right_top() + vec2(-8.0, 8.0);
                painter.circle(seal, 15.0, GOLD, Stroke::new(2.0, INK));
                painter.text(
                    seal,
                    Align2::CENTER_CENTER,
                    "★",
                    FontId::proportional(19.0),
                    INK.get(),
                );
            }
        }
        match times {
            Some([own, world]) => response
                .on_hover_text(profile.words.with("best", &[("own", &own), ("world", &world)])),
            None => response,
        }
        .clicked()
    }
}

//! The title screen, and the menu of a paused level.

use super::Navigate;
use crate::platform::IS_BROWSER;
use crate::profile::{Profile, Toggle};
use crate::theme::{self, GOLD, INK, TEXT};
use crate::viewport::Viewport;
use eframe::egui::{Align2, Area, Button, Context, Id, Modal, RichText, Ui, vec2};
use propertime::{DVec2, Sight, World};
use propertime_level::{Level, Shipped};

const MENU_WIDTH: f32 = 320.0;

pub struct Title {
    /// The scene behind the menu.
    scene: Option<(Level, World)>,
}

impl Title {
    pub fn new() -> Self {
        Self {
            scene: Level::parse("title", include_str!("title.toml"))
                .ok()
                .map(|level| (level.clone(), level.world())),
        }
    }

    /// The scene stands still for a player who wants calm, and while the window is not in use.
    fn paint(&mut self, ui: &Ui, profile: &Profile) -> Option<()> {
        let (level, world) = self.scene.as_mut()?;
        let courier = world.default_observer()?;
        if !profile.has(Toggle::Calm)
            && !profile.has(Toggle::SteadyCamera)
            && ui.input(|input| input.focused)
        {
            let seconds = ui.input(|input| input.stable_dt).min(0.25);
            world
                .advance_to_clock(courier, world.clock(courier).ok()? + f64::from(seconds))
                .ok()?;
            ui.ctx().request_repaint();
        }
        let mut viewport = Viewport::new(ui, ui.ctx().content_rect(), level.range(), profile);
        // The courier runs beside the menu, or above it.
        let aside =
            if theme::is_narrow(ui.ctx()) { DVec2::new(0.0, -0.2) } else { DVec2::new(-0.14, 0.0) };
        viewport.camera.focus = aside * viewport.camera.size / viewport.camera.scale;
        viewport.style.hides_labels = true;
        viewport.paint(
            &viewport.scene(&world.view(courier, Sight::Seen).ok()?, level.looks()).into_picture(),
        );
        Some(())
    }

    pub fn show(&mut self, ui: &mut Ui, profile: &Profile) -> Option<Navigate> {
        self.paint(ui, profile);
        let (context, words) = (ui.ctx(), &profile.words);
        let unsolved = Shipped::all()
            .find(|level| level.is_in_campaign() && !profile.save.best.contains_key(level.id()));
        let menu = |ui: &mut Ui| {
            theme::set_dialog_width(ui, MENU_WIDTH);
            ui.label(
                RichText::new("Proper Time")
                    .size(if theme::is_small(context) { 40.0 } else { 54.0 })
                    .color(GOLD),
            );
            ui.label(RichText::new(words.get("tagline")).color(TEXT));
            ui.add_space(8.0);
            let play = RichText::new(words.get(if profile.save.best.is_empty() {
                "play"
            } else {
                "continue"
            }));
            let is_played = ui
                .add_sized(
                    [ui.available_width(), 46.0],
                    Button::new(play.size(21.0).color(INK)).fill(GOLD),
                )
                .clicked();
            let choices = [
                ("levels", Navigate::Map),
                ("together", Navigate::Lobby),
                ("lab", Navigate::Lab),
                ("editor", Navigate::Editor),
                ("settings", Navigate::Settings),
                ("quit", Navigate::Quit),
            ];
            // A page cannot close itself.
            let chosen = buttons(ui, profile, &choices[..choices.len() - usize::from(IS_BROWSER)]);
            is_played.then(|| unsolved.map_or(Navigate::Map, Navigate::Level)).or(chosen)
        };
        let (anchor, offset) = match theme::is_narrow(context) {
            true => (Align2::CENTER_BOTTOM, vec2(0.0, -16.0)),
            false => (Align2::LEFT_CENTER, vec2(0.05 * context.content_rect().width(), 0.0)),
        };
        let area = Area::new(Id::unique("title-menu")).anchor(anchor, offset).fade_in(false);
        area.show(context, |ui| theme::panel().inner_margin(16).show(ui, menu).inner).inner
    }
}

/// Buttons in two columns.
fn buttons(ui: &mut Ui, profile: &Profile, choices: &[(&str, Navigate)]) -> Option<Navigate> {
    let (size, mut go) = ([0.5 * (ui.available_width() - ui.spacing().item_spacing.x), 42.0], None);
    for row in choices.chunks(2) {
        ui.horizontal(|ui| {
            for &(key, to) in row {
                go = ui
                    .add_sized(size, Button::new(profile.words.get(key)))
                    .clicked()
                    .then_some(to)
                    .or(go);
            }
        });
    }
    go
}

pub fn pause_menu(context: &Context, profile: &Profile) -> Option<Navigate> {
    let choices = [
        ("resume", Navigate::Resume),
        ("share", Navigate::Share),
        ("edit-level", Navigate::Editor),
        ("study", Navigate::Study),
        ("levels", Navigate::Map),
        ("settings", Navigate::Settings),
        ("title-screen", Navigate::Title),
    ];
    let menu = |ui: &mut Ui| {
        theme::set_dialog_width(ui, MENU_WIDTH);
        buttons(ui, profile, &choices)
    };
    Modal::new(Id::unique("pause")).frame(theme::panel().inner_margin(16)).show(context, menu).inner
}

//! The title screen, and the menu of a paused level.

use super::Navigate;

use crate::platform::IS_BROWSER;
use crate::profile::Profile;
use crate::theme::{self, CYAN, MUTED};
use crate::viewport::Viewport;
use eframe::egui::{Button, Context, Id, Modal, RichText, Ui};
use propertime::{Object, Sight, World};
use propertime_level::{Looks, Shipped};
use propertime_picture::Picture;

/// An avenue of boxes as it is seen at 0.8c. It stands still, so an idle menu draws no frames.
fn backdrop(viewport: &Viewport) -> Option<Picture> {
    let post = |index: i32| {
        let place = [7.0 * f64::from(index / 2) - 40.0, if index % 2 == 0 { 10.8 } else { -10.8 }];
        Object::new(format!("post{index}"))
            .position(place)
            .polygon([[-2.0, -2.0], [2.0, -2.0], [2.0, 2.0], [-2.0, 2.0]])
            .solid(true)
    };
    let world = (0..18)
        .map(post)
        .fold(
            World::builder(10.0).object(Object::new("eye").velocity([8.0, 0.0])),
            |world, post| world.object(post),
        )
        .build()
        .ok()?;
    let (view, looks) =
        (world.view(world.default_observer()?, Sight::Seen).ok()?, Looks::without_clocks());
    Some(viewport.scene(&view, &looks).into_picture())
}

fn buttons(ui: &mut Ui, profile: &Profile, choices: &[(&str, Navigate)]) -> Option<Navigate> {
    let clicked = |(key, _): &&(&str, Navigate)| {
        ui.add_sized([240.0, 36.0], Button::new(RichText::new(profile.words.get(key)).size(18.0)))
            .clicked()
    };
    choices.iter().filter(clicked).map(|choice| choice.1).fold(None, |_, go| Some(go))
}

pub fn title_screen(ui: &mut Ui, profile: &Profile) -> Option<Navigate> {
    let screen = ui.ctx().content_rect();
    let viewport = Viewport::new(ui, screen, 14.0, profile);
    backdrop(&viewport).inspect(|picture| viewport.paint(picture));
    let unsolved = Shipped::all()
        .find(|level| level.is_puzzle() && !profile.save.best.contains_key(level.id()));
    let play = (
        if profile.save.best.is_empty() { "play" } else { "continue" },
        unsolved.map_or(Navigate::Map, Navigate::Level),
    );
    let column = |ui: &mut Ui| {
        ui.add_space((0.5 * screen.height() - 235.0).max(0.0));
        ui.label(RichText::new("Proper Time").size(64.0).color(CYAN));
        ui.label(RichText::new(profile.words.get("tagline")).size(18.0).color(MUTED));
        ui.add_space(18.0);
        let choices = [
            play,
            ("levels", Navigate::Map),
            ("together", Navigate::Lobby),
            ("lab", Navigate::Lab),
            ("editor", Navigate::Editor),
            ("settings", Navigate::Settings),
            ("quit", Navigate::Quit),
        ];
        // A page cannot close itself.
        buttons(ui, profile, &choices[..choices.len() - usize::from(IS_BROWSER)])
    };
    ui.vertical_centered(column).inner
}

pub fn pause_menu(context: &Context, profile: &Profile) -> Option<Navigate> {
    let choices = [
        ("resume", Navigate::Resume),
        ("share", Navigate::Share),
        ("edit-level", Navigate::Editor),
        ("levels", Navigate::Map),
        ("settings", Navigate::Settings),
        ("title-screen", Navigate::Title),
    ];
    Modal::new(Id::unique("pause"))
        .frame(theme::panel().inner_margin(22))
        .show(context, |ui| buttons(ui, profile, &choices))
        .inner
}

//! What is said when a level waits, is paused, is won or is lost.

use super::hud::corner;
use super::{Go, Origin, Stage};
use crate::input::Action;
use crate::play::Pace;
use crate::profile::Profile;
use crate::theme::{GOLD, GREEN, QUIET, RED};
use crate::words::quantity;
use eframe::egui::{Align2, Context, Label, RichText, Ui};
use propertime::Fate;
use propertime_level::play::fate_name;

pub fn show(context: &Context, stage: &mut Stage, profile: &Profile) -> Option<Go> {
    let (mut go, inset) = (None, if context.content_rect().width() < 1100.0 { 200.0 } else { 0.0 });
    if stage.session.is_over() || stage.session.is_too_late() {
        corner(context, "outcome", Align2::CENTER_TOP, inset, |ui| {
            go = verdict(ui, stage, profile)
        });
    } else if stage.session.pace != Pace::Running {
        let key = match stage.session.pace {
            _ if stage.session.is_watching() => "replay-paused",
            Pace::Waiting => "waiting",
            _ => "paused",
        };
        let text = profile.words.with(key, &[("key", &profile.control(Action::Pause))]);
        corner(context, "pace", Align2::CENTER_TOP, inset, |ui| {
            drop(ui.add(Label::new(RichText::new(text).color(GOLD)).extend()))
        });
    }
    go
}

fn verdict(ui: &mut Ui, stage: &mut Stage, profile: &Profile) -> Option<Go> {
    let (session, words) = (&stage.session, &profile.words);
    let heading = match session.world.outcome() {
        Some(outcome) if outcome.fate == Fate::Won => "solved",
        Some(outcome) => fate_name(outcome.fate),
        None if session.trouble.is_some() => "trouble",
        None => "too-late",
    };
    let win = session.win();
    ui.set_width(420.0);
    ui.label(RichText::new(words.get(heading)).heading().color(if win.is_some() {
        GOLD
    } else {
        RED
    }));
    ui.label(match (&session.trouble, win) {
        (Some(trouble), _) => words.phrase(trouble),
        (_, Some(win)) => words
            .with("took", &[("own", &quantity(win.tau, "")), ("world", &quantity(win.time, ""))]),
        _ => words.with("rewind-advice", &[("key", &profile.control(Action::Rewind))]),
    });
    if let Some(proof) = session.level.proof().filter(|_| win.is_some()) {
        ui.label(
            RichText::new(words.with("newton", &[("why", &proof.why.get(words.language))]))
                .size(14.0)
                .color(QUIET),
        );
    }
    if win.is_some() && stage.origin == Origin::Editor && !session.is_watching() {
        ui.colored_label(GREEN, words.get("solution-recorded"));
    }
    let buttons = |ui: &mut Ui| {
        let mut button = |text: &str, action| {
            ui.button(profile.with_control(&words.get(text), action)).clicked()
        };
        let onward = stage.onward().filter(|_| {
            win.is_some()
                && button(
                    if stage.origin == Origin::Editor { "to-editor" } else { "next-level" },
                    Action::RunRoute,
                )
        });
        if button("again", Action::Restart) {
            stage.session.restart();
        }
        ui.button(words.get("menu")).clicked().then_some(Go::PauseMenu).or(onward)
    };
    ui.horizontal(buttons).inner
}

//! The banner that is shown while a level waits, is paused, or has been won or lost.

use super::hud::anchored_panel;
use super::{Navigate, Origin, PlayScreen};
use crate::input::Action;
use crate::play::RunState;
use crate::profile::Profile;
use crate::theme::{GOLD, GREEN, MUTED, RED};
use crate::words::quantity;
use eframe::egui::{Align2, Context, Label, RichText, Ui};
use propertime::Fate;
use propertime_level::play::fate_name;

pub fn show(
    context: &Context,
    play_screen: &mut PlayScreen,
    profile: &Profile,
) -> Option<Navigate> {
    let (mut go, inset) = (None, if context.content_rect().width() < 1100.0 { 200.0 } else { 0.0 });
    if play_screen.session.is_over() || play_screen.session.is_too_late() {
        anchored_panel(context, "outcome", Align2::CENTER_TOP, inset, |ui| {
            go = outcome_panel(ui, play_screen, profile)
        });
    } else if play_screen.session.run_state != RunState::Running {
        let key = match play_screen.session.run_state {
            _ if play_screen.session.is_watching() => "replay-paused",
            RunState::Waiting => "waiting",
            _ => "paused",
        };
        let text = profile.words.with(key, &[("key", &profile.control(Action::Pause))]);
        anchored_panel(context, "pace", Align2::CENTER_TOP, inset, |ui| {
            drop(ui.add(Label::new(RichText::new(text).color(GOLD)).extend()))
        });
    }
    go
}

fn outcome_panel(ui: &mut Ui, play_screen: &mut PlayScreen, profile: &Profile) -> Option<Navigate> {
    let (session, words) = (&play_screen.session, &profile.words);
    let heading = match session.world.outcome() {
        Some(outcome) if outcome.fate == Fate::Won => "solved",
        Some(outcome) => fate_name(outcome.fate),
        None if session.error.is_some() => "trouble",
        None => "too-late",
    };
    let win = session.win();
    ui.set_width(420.0);
    ui.label(RichText::new(words.get(heading)).heading().color(if win.is_some() {
        GOLD
    } else {
        RED
    }));
    ui.label(match (&session.error, win) {
        (Some(error), _) => words.phrase(error),
        (_, Some(win)) => words
            .with("took", &[("own", &quantity(win.tau, "")), ("world", &quantity(win.time, ""))]),
        _ => words.with("rewind-advice", &[("key", &profile.control(Action::Rewind))]),
    });
    if let Some(proof) = session.level.proof().filter(|_| win.is_some()) {
        ui.label(
            RichText::new(words.with("newton", &[("why", &proof.why.get(words.language))]))
                .size(14.0)
                .color(MUTED),
        );
    }
    if win.is_some() && play_screen.origin == Origin::Editor && !session.is_watching() {
        ui.colored_label(GREEN, words.get("solution-recorded"));
    }
    let buttons = |ui: &mut Ui| {
        let mut button = |text: &str, action| {
            ui.button(profile.with_control(&words.get(text), action)).clicked()
        };
        let next_screen = play_screen.next_screen().filter(|_| {
            win.is_some()
                && button(
                    if play_screen.origin == Origin::Editor { "to-editor" } else { "next-level" },
                    Action::RunRoute,
                )
        });
        if button("again", Action::Restart) {
            play_screen.session.restart();
        }
        ui.button(words.get("menu")).clicked().then_some(Navigate::PauseMenu).or(next_screen)
    };
    ui.horizontal(buttons).inner
}

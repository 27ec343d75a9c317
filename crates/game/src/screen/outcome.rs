//! What the panel at the bottom says while a level waits, is paused, or has been won or lost.

use super::{Navigate, Origin, PlayScreen};
use crate::input::Action;
use crate::play::{RunState, Session};
use crate::profile::Profile;
use crate::theme::{GOLD, GREEN, MUTED, RED};
use crate::words::quantity;
use eframe::egui::{RichText, Ui};
use propertime::Fate;
use propertime_level::play::fate_name;

fn has_ended(session: &Session) -> bool {
    session.is_over() || session.is_too_late()
}

/// Says why the clocks stand still, if they do.
pub fn pace(ui: &mut Ui, session: &Session, profile: &Profile) {
    let key = match session.run_state {
        RunState::Running => return,
        _ if session.is_onlooker() => return,
        _ if session.company.is_some() => "waiting-for-both",
        _ if session.is_watching() => "replay-paused",

        RunState::Waiting => "waiting",
        RunState::Paused => "paused",
    };
    let text = profile.words.with(key, &[("key", &profile.control(Action::Pause))]);
    ui.label(RichText::new(text).size(14.0).color(GOLD));
}

/// Says how the level has ended, and returns whether it has.
pub fn describe(
    ui: &mut Ui,
    PlayScreen { session, origin, .. }: &PlayScreen,
    profile: &Profile,
) -> bool {
    let (words, win) = (&profile.words, session.win());
    let heading = match session.world.outcome() {
        _ if !has_ended(session) => return false,
        Some(outcome) if outcome.fate == Fate::Won => "solved",
        Some(outcome) => fate_name(outcome.fate),
        None if session.error.is_some() => "trouble",
        None => "too-late",
    };
    ui.horizontal_wrapped(|ui| {
        ui.label(RichText::new(words.get(heading)).size(22.0).color(if win.is_some() {
            GOLD
        } else {
            RED
        }));
        ui.label(match (&session.error, win) {
            (Some(error), _) => words.phrase(error),
            (_, Some(win)) => words.with(
                "took",
                &[("own", &quantity(win.tau, "")), ("world", &quantity(win.time, ""))],
            ),
            _ => words.with("rewind-advice", &[("key", &profile.control(Action::Rewind))]),
        });
    });
    if let Some(proof) = session.level.proof().filter(|_| win.is_some()) {
        let why = words.with("newton", &[("why", &proof.why.get(words.language))]);
        ui.label(RichText::new(why).size(14.0).color(MUTED));
    }
    if win.is_some() && *origin == Origin::Editor && !session.is_watching() {
        ui.colored_label(GREEN, words.get("solution-recorded"));
    }
    true
}

/// The ways on from a level that has ended.
pub fn buttons(ui: &mut Ui, play_screen: &mut PlayScreen, profile: &Profile) -> Option<Navigate> {
    let has_ended = has_ended(&play_screen.session);
    let buttons = |ui: &mut Ui| {
        let mut button = |text: &str, action| {
            ui.button(profile.with_control(&profile.words.get(text), action)).clicked()
        };
        let onward = if play_screen.origin == Origin::Editor { "to-editor" } else { "next-level" };
        let next_screen = play_screen
            .next_screen(profile)
            .filter(|_| play_screen.session.win().is_some() && button(onward, Action::RunRoute));
        if button("again", Action::Restart) {
            play_screen.session.restart();
        }
        if let Some(debrief) = &mut play_screen.debrief {
            ui.toggle_value(&mut debrief.is_open, profile.words.get("debrief"));
        }
        next_screen
    };
    has_ended.then(|| ui.horizontal_wrapped(buttons).inner)?
}

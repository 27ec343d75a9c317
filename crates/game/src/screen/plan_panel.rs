//! The plan as a row of steps that can be changed, and the clocks and dials that it predicts.

use crate::input::Action;
use crate::play::Session;
use crate::profile::Profile;
use crate::theme::{self, CYAN, GOLD, GREEN, MUTED, RED, TEXT};
use crate::words::{Words, quantity, speed_text};
use eframe::egui::{
    Button, Label, RichText, ScrollArea, Slider, SliderClamping, TextWrapMode, Ui, vec2,
};
use propertime::{Ability, Fate};
use propertime_level::plan::{Note, Step};
use propertime_level::play::fate_name;

/// The steps that have a key and a button of their own. Adding a wait to a wait lengthens it.
pub const ADDED_BY: [(Action, Step); 4] = [
    (Action::PlanWait, Step::Wait(1.0)),
    (Action::PlanUse, Step::Use),
    (Action::PlanThrow, Step::Throw),
    (Action::PlanJump, Step::Jump),
];
/// The range of the slider for a wait, in seconds. A longer one can be typed.
const WAITS: std::ops::RangeInclusive<f64> = 0.2..=30.0;
const LONGEST_WAIT: f64 = 3600.0;
/// No more than this many other clocks are written out, nor dials.
const MOST_PREDICTED: usize = 4;
/// The pilot's mass is written out if it would change by more than this part.
const NOTABLE_HEATING: f64 = 0.05;

pub fn step_text(step: Step, c: f64, words: &Words) -> String {
    match step {
        Step::Go { speed, .. } => speed_text(speed, c),
        Step::Wait(seconds) => words.with("step-wait", &[("seconds", &format!("{seconds:.1}"))]),
        Step::Use => words.get("step-use"),
        Step::Throw => words.get("step-throw"),
        Step::Jump => words.get("step-jump"),
    }
}

/// Adds one of the steps of [`ADDED_BY`].
pub fn add(session: &mut Session, step: Step) {
    let current = session.plan().current().and_then(|index| session.plan_mut().step_mut(index));
    match (current, step) {
        (Some(Step::Wait(seconds)), Step::Wait(more)) => *seconds += more,
        _ => session.add_step(step),
    }
}

/// The fastest leg that the pilot can be given, as a part of c.
fn top_speed(session: &Session) -> f64 {
    session.pilot().map_or(1.0, |pilot| pilot.max_speed() / session.world.c()).min(0.99)
}

/// Changes the current step by this many hundredths of c, or tenths of a second.
pub fn nudge(session: &mut Session, notches: f64) {
    let (c, top) = (session.world.c(), top_speed(session));
    match session.plan().current().and_then(|index| session.plan_mut().step_mut(index)) {
        Some(Step::Go { speed, .. }) => {
            *speed = c * (0.01 * (100.0 * *speed / c + notches).round().max(1.0)).min(top)
        }
        Some(Step::Wait(seconds)) => {
            *seconds = (0.1 * (10.0 * *seconds + notches).round()).max(*WAITS.start())
        }
        _ => {}
    }
}

fn small(text: impl Into<String>) -> RichText {
    RichText::new(text).size(14.0)
}

pub fn is_shown(session: &Session) -> bool {
    session.allows(Ability::Route)
        && !session.is_over()
        && !(session.is_running() && session.plan().is_empty())
}

/// Whether a plan is being laid on a screen so small that texts and advice must make way for it.
pub fn needs_the_room(ui: &Ui, session: &Session) -> bool {
    theme::is_small(ui.ctx()) && is_shown(session) && !session.plan().is_empty()
}

/// The steps, and under them the buttons that add, change and run them. Its height hardly depends on the plan, so
/// that the camera stays still while one is laid.
pub fn bar(ui: &mut Ui, session: &mut Session, profile: &Profile) {
    let is_narrow = theme::is_narrow(ui.ctx());
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding) = (4.0, vec2(8.0, 4.0));
        ui.spacing_mut().interact_size.y = if theme::is_small(ui.ctx()) { 30.0 } else { 26.0 };
        let is_spare = theme::is_small(ui.ctx()) && session.plan().is_empty();
        if !is_spare {
            row(ui, "plan-steps", |ui| steps(ui, session, profile));
        }
        row(ui, "plan-buttons", |ui| {
            buttons(ui, session, profile);
            if !is_narrow {
                step_editor(ui, session, profile);
            }
        });
        if is_narrow && !is_spare {
            row(ui, "plan-step", |ui| step_editor(ui, session, profile));
        }
        (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (vec2(14.0, 0.0), 18.0);
        ui.horizontal_wrapped(|ui| match session.rehearsal {
            Some(_) => prediction(ui, session, profile),
            None => super::outcome::pace(ui, session, profile),
        });
    });
}

fn row(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::horizontal()
        .id_salt(name)
        .stick_to_right(name == "plan-steps")
        .show(ui, |ui| ui.horizontal(contents));
}

fn steps(ui: &mut Ui, session: &mut Session, profile: &Profile) {
    let words = &profile.words;
    ui.label(small(words.get("plan")).color(CYAN));
    if session.plan().is_empty() {
        ui.label(
            small(words.with("plan-empty", &[("gesture", &profile.gesture("waypoint", false))]))
                .color(MUTED),
        );
    }
    let rehearsal = session.rehearsal.as_ref().filter(|rehearsal| rehearsal.is_finished());
    let (done, mut number) =
        (rehearsal.map_or(usize::MAX, |rehearsal| rehearsal.stops(session.who).count()), 0);
    for (index, step) in session.plan().steps().to_vec().into_iter().enumerate() {
        let mut text = step_text(step, session.world.c(), words);
        if matches!(step, Step::Go { .. }) {
            number += 1;
            text = format!("{number} · {text}");
        }
        let is_chosen = session.plan().chosen() == Some(index);
        if ui
            .add(
                Button::new(small(text).color(if index < done { TEXT } else { MUTED }))
                    .selected(is_chosen),
            )
            .clicked()
        {
            session.choose_step(Some(index).filter(|_| !is_chosen));
        }
    }
}

fn buttons(ui: &mut Ui, session: &mut Session, profile: &Profile) {
    let button =
        |action| Button::new(small(profile.with_control(&profile.button_label(action), action)));
    if ui.add_enabled(session.has_plans(), button(Action::RunRoute)).clicked() {
        session.run_plans();
    }
    for (action, step) in ADDED_BY {
        let meaning = profile.action_label(action);
        if session.may_plan(step) && ui.add(button(action)).on_hover_text(meaning).clicked() {
            add(session, step);
        }
    }
}

fn step_editor(ui: &mut Ui, session: &mut Session, profile: &Profile) {
    let Some(index) = session.plan().current() else { return };
    let (before, c) = (session.plan().steps()[index], session.world.c());
    let (mut step, top) = (before, top_speed(session));
    let delete = profile.with_control(&profile.words.get("delete"), Action::RemoveWaypoint);
    let [deletes, clears] =
        [delete, profile.words.get("plan-clear")].map(|text| ui.button(small(text)).clicked());
    ui.spacing_mut().slider_width = (ui.available_width() - 80.0).clamp(60.0, 260.0);
    match &mut step {
        Step::Go { speed, .. } => {
            let mut part = *speed / c;
            let slider = Slider::new(&mut part, top.min(0.01)..=top).fixed_decimals(2).suffix("c");
            if ui.add(slider.clamping(SliderClamping::Edits)).changed() {
                *speed = part * c;
            }
        }
        Step::Wait(seconds) => {
            let slider = Slider::new(seconds, WAITS).clamping(SliderClamping::Never);
            if ui.add(slider.fixed_decimals(1).smart_aim(false).suffix(" s")).changed() {
                *seconds = seconds.max(*WAITS.start()).min(LONGEST_WAIT);
            }
        }
        _ => {}
    }
    if clears {
        session.plan_mut().clear();
    } else if deletes {
        session.plan_mut().remove_current();
    } else if step != before
        && let Some(own) = session.plan_mut().step_mut(index)
    {
        *own = step;
    }
}

/// How the plan ends, and the clocks and dials after the current step.
fn prediction(ui: &mut Ui, session: &Session, profile: &Profile) {
    let (words, names) = (&profile.words, (&session.world, session.level.looks()));
    let mut say = |text: String, colour| {
        _ = ui.add(Label::new(small(text).color(colour)).wrap_mode(TextWrapMode::Extend))
    };
    let Some(rehearsal) = &session.rehearsal else { return };
    let verdict = |note: &(_, Note)| match note.1 {
        Note::Decided(outcome) if outcome.fate == Fate::Won => Some(("plan-wins", GREEN)),
        Note::Decided(outcome) => Some((fate_name(outcome.fate), RED)),
        Note::Blocked(who) if who == session.who => Some(("plan-blocked", RED)),
        _ => None,
    };
    if let Some((key, colour)) = rehearsal.notes().iter().rev().find_map(verdict) {
        say(words.with("plan-verdict", &[("ending", &words.get(key))]), colour);
    }
    let Some(stop) =
        session.plan().current().and_then(|index| rehearsal.stops(session.who).nth(index))
    else {
        return;
    };
    say(
        words.get(if session.plan().chosen().is_some() { "plan-at-step" } else { "plan-at-end" }),
        MUTED,
    );
    let own = [(words.get("own-time"), stop.tau), (words.get("world-time"), stop.event.time)];
    let others = stop
        .clocks
        .iter()
        .take(MOST_PREDICTED)
        .map(|&(id, tau)| (session.name(id, words.language), tau));
    own.into_iter()
        .chain(others)
        .for_each(|(name, time)| say(format!("{name} {}", quantity(time, "s")), GOLD));
    let mass = session.world.state(session.observer).map_or(stop.mass, |state| state.mass);
    if (stop.mass / mass - 1.0).abs() > NOTABLE_HEATING {
        say(format!("{} {}", words.get("mass"), quantity(stop.mass, "kg")), GOLD);
    }
    for dial in stop.dials.iter().take(MOST_PREDICTED) {
        let (sign, colour) = if dial.is_met() { ("✓ ", GREEN) } else { ("", TEXT) };
        say(sign.to_owned() + &dial.describe(names, words.language), colour);
    }
}

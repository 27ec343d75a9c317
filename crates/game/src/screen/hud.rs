//! The read-outs, key hints and messages around the world.

use super::StageRequest;
use crate::bindings::Action;
use crate::play::{Pace, Session};
use crate::settings::Settings;
use crate::theme::{self, CYAN, GOLD, QUIET, RED, RULE, TEXT};
use eframe::egui::{
    Align, Align2, Area, Color32, Context, Frame, Grid, Id, Layout, Margin, Rect, RichText, Sense,
    Slider, Stroke, Ui, vec2,
};
use propertime::{Ability, Fate, GrappleState, Sight};

const EDGE: f32 = 14.0;

pub fn other_sight(sight: Sight) -> Sight {
    if sight == Sight::Now { Sight::Seen } else { Sight::Now }
}

/// As a part of c, with enough digits that it never rounds up to 1; slow speeds in m/s.
pub fn speed_text(speed: f64, c: f64) -> String {
    let part = speed / c;
    match part {
        _ if part > 0.0 && part < 1e-3 && c > 1000.0 => format!("{speed:.1} m/s"),
        _ if part < 0.985 => format!("{part:.2}c"),
        _ => format!(
            "{:.*}c",
            (1.0 - (1.0 - part).max(1e-8).log10()).floor() as usize,
            part.min(1.0 - 1e-8)
        ),
    }
}

fn number_text(value: f64) -> String {
    if value.abs() < 1e5 { format!("{value:.2}") } else { format!("{value:.2e}") }
}

fn corner(
    context: &Context,
    name: &str,
    anchor: Align2,
    inset: f32,
    contents: impl FnOnce(&mut Ui),
) {
    let offset = -anchor.to_sign() * vec2(EDGE, EDGE + inset);
    Area::new(Id::unique(name))
        .anchor(anchor, offset)
        .fade_in(false)
        .show(context, |ui| theme::panel().show(ui, contents));
}

pub fn show(
    context: &Context,
    session: &mut Session,
    settings: &Settings,
    has_next: bool,
) -> Option<StageRequest> {
    let (mut request, width) = (None, context.content_rect().width());
    corner(context, "title", Align2::LEFT_TOP, 0.0, |ui| title(ui, session, settings));
    corner(context, "read-outs", Align2::RIGHT_TOP, 0.0, |ui| read_outs(ui, session));
    corner(context, "text", Align2::CENTER_BOTTOM, 0.0, |ui| {
        ui.set_width((width - 4.0 * EDGE).min(1060.0));
        if let Some(text) = session.level.text() {
            ui.label(RichText::new(text.get(Default::default())).size(18.0));
            ui.separator();
        }
        key_hints(ui, session, settings);
    });
    if session.is_over() || session.is_too_late() {
        corner(context, "outcome", Align2::CENTER_TOP, 130.0, |ui| {
            request = outcome(ui, session, settings, has_next)
        });
    } else if session.pace != Pace::Running {
        let paused = format!("Paused. {} goes on.", settings.bindings.key_name(Action::Pause));
        let text = if session.pace == Pace::Waiting {
            "The clocks start with your first move."
        } else {
            &paused
        };
        corner(
            context,
            "pace",
            Align2::CENTER_TOP,
            if width < 1050.0 { 190.0 } else { 0.0 },
            |ui| {
                ui.add(eframe::egui::Label::new(RichText::new(text).color(GOLD)).extend());
            },
        );
    }
    request
}

fn title(ui: &mut Ui, session: &mut Session, settings: &Settings) {
    ui.set_width(290.0);
    ui.label(
        RichText::new(
            session.level.title().map_or("Proper Time", |title| title.get(Default::default())),
        )
        .size(22.0),
    );
    ui.horizontal(|ui| {
        ui.selectable_value(&mut session.sight, Sight::Now, "Now");
        ui.selectable_value(&mut session.sight, Sight::Seen, "Seen");
        key_cap(ui, settings.bindings.key_name(Action::SwitchView));
    });
    let meaning = if session.sight == Sight::Now {
        "Where things are, in your frame"
    } else {
        "The light that reaches you"
    };
    ui.label(RichText::new(meaning).small().color(QUIET));
    let (goals, reached) = (session.world.goals(), session.world.goals_reached().len());
    if let Some(goal) = goals.get(reached) {
        let mut text = if goals.len() > 1 {
            format!("Reach ring {} of {}", reached + 1, goals.len())
        } else {
            "Reach the ring".into()
        };
        propertime_picture::goal_terms(goal, session.world.c(), Default::default())
            .iter()
            .for_each(|term| text += &format!(", {term}"));
        ui.label(RichText::new(text).size(15.0).color(GOLD));
    }
}

fn read_outs(ui: &mut Ui, session: &mut Session) {
    const WIDTH: f32 = 220.0;
    let (world, c) = (&session.world, session.world.c());
    let state = world.state(session.observer).ok();
    let speed = state.map_or(0.0, |state| state.velocity.length());
    let mut rows = vec![
        ("speed", speed_text(speed, c), CYAN),
        ("gamma", number_text(state.map_or(1.0, |state| state.gamma)), CYAN),
        (
            "own time",
            format!("{} s", number_text(world.clock(session.observer).unwrap_or(0.0))),
            GOLD,
        ),
        ("world time", format!("{} s", number_text(world.time())), TEXT),
    ];
    if let Some(state) =
        state.filter(|state| world.spacetime().pull(state.position) != propertime::DVec2::ZERO)
    {
        rows.push((
            "clocks here",
            format!("×{:.3}", world.spacetime().chart(state.position).lapse),
            TEXT,
        ));
    }
    if let Some(swing) = world.swing() {
        let doing =
            if world.grapple_state() == GrappleState::Swinging { "swinging" } else { "grappling" };
        rows.push((doing, format!("{:.1} m", swing.length), TEXT));
        rows.push(("tension", format!("{:.1} N", swing.tension), TEXT));
        rows.push(("v²/L", format!("{:.1} m/s²", swing.centripetal), TEXT));
    }
    ui.set_width(WIDTH);
    let bar = ui.allocate_exact_size(vec2(WIDTH, 5.0), Sense::hover()).0;
    ui.painter().rect_filled(bar, 2.0, RULE);
    ui.painter().rect_filled(
        Rect::from_min_size(bar.min, vec2(WIDTH * (speed / c) as f32, 5.0)),
        2.0,
        CYAN,
    );
    Grid::new("read-outs").num_columns(2).spacing([8.0, 2.0]).show(ui, |ui| {
        for (name, value, colour) in rows {
            ui.label(RichText::new(name).size(15.0).color(QUIET));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.label(RichText::new(value).monospace().size(17.0).color(colour))
            });
            ui.end_row();
        }
    });
    if world.allows(Ability::Route) || world.allows(Ability::Cruise) {
        ui.separator();
        ui.label(
            RichText::new(format!("next cruise or leg: {}", speed_text(session.speed, c)))
                .small()
                .color(QUIET),
        );
        let mut part = session.speed / c;
        ui.spacing_mut().slider_width = WIDTH;
        if ui.add(Slider::new(&mut part, 0.01..=0.99).show_value(false)).dragged() {
            session.speed = (part * 100.0).round() / 100.0 * c;
        }
    }
}

fn key_cap(ui: &mut Ui, name: &str) {
    let cap = Frame::new()
        .stroke(Stroke::new(1.0, RULE))
        .fill(Color32::from_rgb(18, 28, 56))
        .corner_radius(4)
        .inner_margin(Margin::symmetric(6, 1));
    cap.show(ui, |ui| ui.label(RichText::new(name).small()));
}

fn key_hints(ui: &mut Ui, session: &Session, settings: &Settings) {
    let keys = |actions: &[Action]| {
        actions
            .iter()
            .map(|&action| settings.bindings.key_name(action))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let allows = |ability| session.world.allows(ability);
    let (moves, thrust): (&[_], _) = match session.world.is_side_view() {
        true => (&[Action::Left, Action::Right], "walk"),
        false => (
            &[Action::Forward, Action::Left, Action::Backward, Action::Right],
            if settings.fixed_facing { "thrust" } else { "thrust (you face the pointer)" },
        ),
    };
    let hints = [
        (allows(Ability::Thrust), keys(moves), thrust),
        (allows(Ability::Brake), keys(&[Action::Brake]), "brake"),
        (allows(Ability::Cruise), "Double click".into(), "cruise"),
        (allows(Ability::Route), "Right or Ctrl click".into(), "waypoint"),
        (allows(Ability::Route), keys(&[Action::RunRoute]), "run route"),
        (allows(Ability::Route), keys(&[Action::RemoveWaypoint]), "remove waypoint"),
        (allows(Ability::Route) || allows(Ability::Cruise), "1…9 0".into(), "choose speed"),
        (allows(Ability::Jump), keys(&[Action::Jump]), "jump"),
        (allows(Ability::Grapple), keys(&[Action::Grapple]), "hold to grapple"),
        (allows(Ability::Grapple), keys(&[Action::ReelIn, Action::ReelOut]), "reel"),
        (allows(Ability::Carry), keys(&[Action::Use]), "carry or drop"),
        (true, "Wheel".into(), "zoom"),
        (true, keys(&[Action::Pause]), "pause"),
        (true, keys(&[Action::Restart]), "restart"),
        (true, "Esc".into(), "menu"),
    ];
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(16.0, 2.0);
        for (_, keys, meaning) in hints.into_iter().filter(|hint| hint.0) {
            let mut job = eframe::egui::text::LayoutJob::default();
            for part in [
                RichText::new(keys).color(CYAN),
                RichText::new(format!("  {meaning}")).color(QUIET),
            ] {
                part.size(14.0).append_to(&mut job, ui.style(), Default::default(), Align::Center);
            }
            ui.add(eframe::egui::Label::new(job).extend());
        }
    });
}

fn outcome(
    ui: &mut Ui,
    session: &mut Session,
    settings: &Settings,
    has_next: bool,
) -> Option<StageRequest> {
    let outcome = session.world.outcome();
    let is_won = outcome.is_some_and(|outcome| outcome.fate == Fate::Won);
    let (heading, colour) = match outcome.map(|outcome| outcome.fate) {
        Some(Fate::Won) => ("Solved", GOLD),
        Some(Fate::Swallowed) => ("No way back", RED),
        Some(_) => ("You fell", RED),
        None if session.trouble.is_some() => ("The world cannot go on", RED),
        None => ("Too late", RED),
    };
    ui.set_width(360.0);
    ui.label(RichText::new(heading).heading().color(colour));
    if let Some(trouble) = &session.trouble {
        ui.label(trouble.to_string());
    } else if let Some(outcome) = outcome.filter(|_| is_won) {
        ui.label(format!(
            "It took you {:.1} s, and the world {:.1} s.",
            outcome.at.tau, outcome.at.time
        ));
    }
    let mut request = None;
    ui.horizontal(|ui| {
        let with_key =
            |text: &str, action| format!("{text} ({})", settings.bindings.key_name(action));
        if is_won && has_next && ui.button(with_key("Next level", Action::RunRoute)).clicked() {
            request = Some(StageRequest::NextLevel);
        }
        if ui.button(with_key("Again", Action::Restart)).clicked() {
            session.restart();
        }
        if ui.button("Menu").clicked() {
            request = Some(StageRequest::Menu);
        }
    });
    request
}

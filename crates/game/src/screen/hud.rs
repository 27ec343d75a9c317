//! The read-outs, text and key hints around the world.

use super::{Navigate, Origin, PlayScreen, touch_bar};
use crate::input::{Action, Device};
use crate::play::Session;
use crate::profile::{Profile, Toggle};
use crate::theme::{self, BORDER, CYAN, GOLD, MUTED, TEXT};
use crate::words::{quantity, speed_text};
use eframe::egui::text::LayoutJob;
use eframe::egui::{
    Align, Align2, Area, Context, Id, Label, Rect, RichText, Sense, Slider, Ui, vec2,
};
use propertime::{Ability, DVec2, GrappleState, Sight, Who};

const MARGIN: f32 = 12.0;
const READ_OUT_WIDTH: f32 = 236.0;

/// Shows a panel at an edge or corner of the window, `inset` points farther from the top or bottom.
pub fn anchored_panel(
    context: &Context,
    name: &str,
    anchor: Align2,
    inset: f32,
    contents: impl FnOnce(&mut Ui),
) {
    let offset = -anchor.to_sign() * vec2(MARGIN, MARGIN + inset);
    Area::new(Id::unique(name))
        .anchor(anchor, offset)
        .fade_in(false)
        .show(context, |ui| theme::panel().show(ui, contents));
}

pub fn show(
    context: &Context,
    play_screen: &mut PlayScreen,
    profile: &Profile,
) -> Option<Navigate> {
    let (PlayScreen { session, tools, range, controls, origin, .. }, mut go) = (play_screen, None);
    anchored_panel(context, "title", Align2::LEFT_TOP, 0.0, |ui| {
        title(ui, session, profile);
        ui.horizontal(|ui| {
            let back = (*origin == Origin::Editor).then_some(("to-editor", Navigate::Editor));
            for (key, to) in
                [("menu", Navigate::PauseMenu), ("share", Navigate::Share)].into_iter().chain(back)
            {
                go = ui.small_button(profile.words.get(key)).clicked().then_some(to).or(go);
            }
        });
        if let (Some(diagram), Some(now)) = (&mut tools.diagram, session.scenery(Sight::Now)) {
            ui.separator();
            diagram.show(
                ui,
                (&now, &session.trails.up_to(&session.world), session.level.looks()),
                Some(2.0 * *range),
                profile,
            );
        }
    });
    anchored_panel(context, "read-outs", Align2::RIGHT_TOP, 0.0, |ui| {
        read_outs(ui, session, profile);
        if *origin != Origin::Editor
            && !matches!(origin, Origin::Shipped(level) if level.is_puzzle())
        {
            tools.light_speed_slider(ui, session, profile);
        }
        tools.panels(ui, session, profile);
    });
    anchored_panel(context, "text", Align2::CENTER_BOTTOM, 0.0, |ui| {
        ui.set_width(context.content_rect().width() - 2.0 * MARGIN - 30.0);
        ui.spacing_mut().item_spacing.y = 4.0;
        let filled = |text| profile.level_text(text, session.world.is_side_view());
        if let Some(text) = session.level.text() {
            ui.label(RichText::new(filled(text)).size(16.0));
        }
        if let Some(hint) =
            tools.hints_shown.checked_sub(1).and_then(|index| session.level.hints().get(index))
        {
            ui.label(RichText::new(filled(hint)).color(GOLD));
        }
        if let Some((look, line)) =
            session.speaker().and_then(|look| Some((look, look.say.as_ref()?)))
        {
            let name = look.label.as_ref().map_or(String::new(), |label| filled(label) + ": ");
            ui.label(RichText::new(name + &filled(line)).color(theme::GREEN));
        }
        controls.touches.buttons.clear();
        if profile.device == Device::Touch {
            touch_bar::show(ui, session, &mut controls.touches, profile);
        } else {
            key_hints(ui, session, profile);
        }
        tools.bar(ui, session, profile);
    });
    go
}

fn title(ui: &mut Ui, session: &mut Session, profile: &Profile) {
    let words = &profile.words;
    ui.set_width(300.0);
    ui.label(
        RichText::new(
            session.level.title().map_or("Proper Time", |title| title.get(words.language)),
        )
        .size(21.0),
    );
    ui.horizontal(|ui| {
        ui.selectable_value(&mut session.sight, Sight::Now, words.get("now"));
        ui.selectable_value(&mut session.sight, Sight::Seen, words.get("seen"));
        if profile.device != Device::Touch {
            ui.label(RichText::new(profile.control(Action::SwitchView)).size(14.0).color(CYAN));
        }
    });
    ui.label(
        RichText::new(words.get(if session.sight == Sight::Now {
            "now-meaning"
        } else {
            "seen-meaning"
        }))
        .small()
        .color(MUTED),
    );
    let goals: Vec<_> =
        session.world.goals().iter().filter(|goal| goal.who == Who::Player).collect();
    let left =
        session.world.pilot(Who::Player).map_or(goals.len(), |player| player.goals_left().count());
    let reached = goals.len() - left;
    if let Some(goal) = goals.get(reached) {
        let reach = words.with(
            if goals.len() > 1 { "reach-ring-of" } else { "reach-ring" },
            &[("next", &(reached + 1)), ("all", &goals.len())],
        );
        let terms = propertime_picture::goal_terms(goal, session.world.c(), words.language);
        ui.label(RichText::new([vec![reach], terms].concat().join(", ")).size(15.0).color(GOLD));
    }
    if session.eye != session.observer {
        ui.label(
            RichText::new(
                words.with("riding", &[("name", &session.name(session.eye, words.language))]),
            )
            .small(),
        );
        if ui.small_button(words.get("ride-back")).clicked() {
            session.view_from(session.observer);
        }
    }
}

fn read_outs(ui: &mut Ui, session: &mut Session, profile: &Profile) {
    let (world, c, words) = (&session.world, session.world.c(), &profile.words);
    let state = world.state(session.observer).ok();
    let speed = state.map_or(0.0, |state| state.velocity.length());
    let mut rows = vec![
        ("speed", speed_text(speed, c), CYAN),
        ("gamma", quantity(state.map_or(1.0, |state| state.gamma), ""), CYAN),
        ("own-time", quantity(session.stamp().tau, "s"), GOLD),
        ("world-time", quantity(session.stamp().time, "s"), TEXT),
    ];
    if let Some(state) = state.filter(|state| world.spacetime().pull(state.position) != DVec2::ZERO)
    {
        rows.push((
            "clocks-here",
            format!("×{:.3}", world.spacetime().chart(state.position).lapse),
            TEXT,
        ));
    }
    if let Some(swing) = world.swing() {
        let doing =
            if world.grapple_state() == GrappleState::Swinging { "swinging" } else { "grappling" };
        rows.extend([
            (doing, quantity(swing.length, "m"), TEXT),
            ("tension", quantity(swing.tension, "N"), TEXT),
            ("v²/L", quantity(swing.centripetal, "m/s²"), TEXT),
        ]);
    }
    ui.set_width(READ_OUT_WIDTH);
    ui.spacing_mut().slider_width = READ_OUT_WIDTH;
    let bar = ui.allocate_exact_size(vec2(READ_OUT_WIDTH, 5.0), Sense::hover()).0;
    ui.painter().rect_filled(bar, 2.0, BORDER);
    ui.painter().rect_filled(
        Rect::from_min_size(bar.min, vec2(READ_OUT_WIDTH * (speed / c) as f32, 5.0)),
        2.0,
        CYAN,
    );
    theme::read_outs(
        ui,
        "read-outs",
        rows.into_iter().map(|(key, value, colour)| (words.get(key), value, colour)),
    );
    if world.allows(Ability::Route) || world.allows(Ability::Cruise) {
        theme::section(ui, &words.with("next-speed", &[("speed", &speed_text(session.speed, c))]));
        let mut part = session.speed / c;
        if ui.add(Slider::new(&mut part, 0.01..=0.99).show_value(false)).is_pointer_button_down_on()
        {
            session.speed = (part * 100.0).round() / 100.0 * c;
        }
    }
}

/// The name of the keys or stick that thrust, and the id of the message that describes them.
pub fn thrust_hint(profile: &Profile, is_side_view: bool) -> (String, &'static str) {
    let all_ways = [Action::Forward, Action::Left, Action::Backward, Action::Right];
    match profile.device {
        Device::Keyboard if is_side_view => (profile.gesture("thrust", true), "hint-walk"),
        Device::Keyboard if !profile.has(Toggle::FixedFacing) => {
            (profile.keys(all_ways), "hint-thrust")
        }
        _ => (profile.gesture("thrust", false), "hint-thrust-fixed"),
    }
}

fn key_hints(ui: &mut Ui, session: &Session, profile: &Profile) {
    let (words, allows) = (&profile.words, |ability| session.world.allows(ability));
    let single =
        |is_shown, action| (is_shown, profile.control(action), profile.action_label(action));
    let gesture = |is_shown, name| {
        (is_shown, profile.gesture(name, false), words.get(&format!("hint-{name}")))
    };
    let (thrust, is_keyboard) =
        (thrust_hint(profile, session.world.is_side_view()), profile.device == Device::Keyboard);
    let reel = [Action::ReelIn, Action::ReelOut].map(|action| profile.control(action)).join(", ");
    let hints = [
        (allows(Ability::Thrust), thrust.0, words.get(thrust.1)),
        single(allows(Ability::Brake), Action::Brake),
        gesture(allows(Ability::Cruise), "cruise"),
        gesture(allows(Ability::Route), "waypoint"),
        single(allows(Ability::Route), Action::RunRoute),
        single(allows(Ability::Route), Action::RemoveWaypoint),
        gesture(is_keyboard && (allows(Ability::Route) || allows(Ability::Cruise)), "speed"),
        single(allows(Ability::Jump), Action::Jump),
        single(allows(Ability::Grapple), Action::Grapple),
        (allows(Ability::Grapple), reel, words.get("hint-reel")),
        single(allows(Ability::Carry) || session.world.usable().is_some(), Action::Use),
        gesture(is_keyboard, "zoom"),
        single(true, Action::Pause),
        single(true, Action::Rewind),
        single(true, Action::Restart),
        gesture(true, "menu"),
    ];
    hint_row(ui, hints.into_iter().filter(|hint| hint.0).map(|(_, keys, meaning)| (keys, meaning)));
}

/// A wrapping row of (control, description) hints.
pub fn hint_row(ui: &mut Ui, hints: impl Iterator<Item = (String, String)>) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(14.0, 0.0);
        for (keys, meaning) in hints {
            let mut job = LayoutJob::default();
            for part in
                [RichText::new(keys).color(CYAN), RichText::new(format!(" {meaning}")).color(MUTED)]
            {
                part.size(13.0).append_to(&mut job, ui.style(), Default::default(), Align::Center);
            }
            ui.add(Label::new(job).extend());
        }
    });
}

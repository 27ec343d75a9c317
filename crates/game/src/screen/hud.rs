//! The read-outs, text and key hints around the world.

use super::{Navigate, Origin, PlayScreen, outcome, plan_panel, touch_bar};
use crate::input::{Action, Device};
use crate::play::Session;
use crate::profile::{Profile, Toggle};
use crate::theme::{self, BORDER, CYAN, GOLD, MUTED, TEXT};
use crate::words::{in_units, quantity, speed_text};
use eframe::egui::text::LayoutJob;
use eframe::egui::{
    Align, Align2, Area, Context, Id, Label, RichText, ScrollArea, Sense, Slider, Ui, Vec2, vec2,
};
use propertime::{Ability, DVec2, GrappleState, PilotView, Sight, Window};
use propertime_level::Text;
use propertime_level::units::Dimension;

/// On a phone, the seconds for which a sandbox shows its text.
const READING_TIME: f64 = 10.0;
/// The widths of the panels at the top, on a screen that has room, and the greatest of the one at the bottom.
const TITLE_WIDTH: f32 = 290.0;
const READ_OUT_WIDTH: f32 = 196.0;
const TEXT_WIDTH: f32 = 1040.0;

/// The points between a panel and the edge of the window.
fn margin(context: &Context) -> f32 {
    if theme::is_small(context) { 4.0 } else { 10.0 }
}

/// The widths inside the panels at the top left, the top right and the bottom.
pub fn panel_widths(context: &Context) -> [f32; 3] {
    let (frame, margin) = (theme::panel().total_margin().sum().x, margin(context));
    let whole = context.content_rect().width() - 2.0 * margin - frame;
    let right = READ_OUT_WIDTH.min(0.42 * whole);
    [TITLE_WIDTH.min(whole - right - frame - margin), right, TEXT_WIDTH.min(whole)]
}

/// Shows a panel at an edge or a corner of the window, `inset` points farther from the top or the bottom. Returns
/// how far it reaches from there.
pub fn anchored_panel(
    context: &Context,
    name: &str,
    anchor: Align2,
    inset: f32,
    contents: impl FnOnce(&mut Ui),
) -> f32 {
    let offset = vec2(0.0, inset) + Vec2::splat(margin(context));
    let area =
        Area::new(Id::unique(name)).anchor(anchor, -anchor.to_sign() * offset).fade_in(false);
    offset.y
        + area.show(context, |ui| theme::panel().show(ui, contents)).inner.response.rect.height()
}

/// Shows part of a panel, which scrolls if it is taller than this `share` of the window.
pub fn within_height(ui: &mut Ui, name: &str, share: f32, contents: impl FnOnce(&mut Ui)) {
    let height = share * ui.ctx().content_rect().height();
    ScrollArea::vertical().id_salt(name).max_height(height).min_scrolled_height(height).show(
        ui,
        |ui| {
            contents(ui);
            crate::input::scroll_to_focus(ui);
        },
    );
}

pub fn show(
    context: &Context,
    play_screen: &mut PlayScreen,
    profile: &mut Profile,
) -> Option<Navigate> {
    let (PlayScreen { session, tools, range, origin, .. }, mut go) = (&mut *play_screen, None);
    let [left, right, bottom] = panel_widths(context);
    let mut top = 0.0;
    anchored_panel(context, "title", Align2::LEFT_TOP, 0.0, |ui| {
        ui.set_max_width(left);
        go = title(ui, session, origin, profile);
        top = ui.min_rect().bottom() + 8.0;
        if let (Some(diagram), Some(now)) = (&mut tools.diagram, session.scenery(Sight::Now)) {
            ui.set_width(left);
            let trails = session.trails.up_to(&session.world);
            diagram.show(ui, (&now, &trails, session.level.looks()), Some(2.0 * *range), profile);
        }
    });
    anchored_panel(context, "read-outs", Align2::RIGHT_TOP, 0.0, |ui| {
        ui.set_width(right);
        ui.spacing_mut().slider_width = right;
        ui.spacing_mut().item_spacing.y = 3.0;
        within_height(ui, "read-outs", 0.6, |ui| {
            read_outs(ui, session, profile);

            let is_sandbox = *origin != Origin::Editor
                && session.company.is_none()
                && !matches!(origin, Origin::Shipped(level) if level.is_in_campaign());
            if is_sandbox && (profile.has(Toggle::Numbers) || !theme::is_small(context)) {
                tools.light_speed_slider(ui, session, profile);
            }
            tools.panels(ui, session, profile);
        });
    });
    let below = anchored_panel(context, "text", Align2::CENTER_BOTTOM, 0.0, |ui| {
        ui.set_width(bottom);
        ui.spacing_mut().item_spacing.y = 4.0;
        within_height(ui, "text", 0.3, |ui| {
            if !outcome::describe(ui, play_screen, profile) {
                texts(ui, play_screen, profile);
                offer_solution(ui, play_screen, profile);
            }
        });
        go = outcome::buttons(ui, play_screen, profile).or(go);
        if has_plan_bar(ui, &play_screen.session, profile) {
            plan_panel::bar(ui, &mut play_screen.session, profile);
        }
        controls(ui, play_screen, profile);
    });
    play_screen.covered = Some([top, below]);
    go
}

/// The level's text, a hint, and what has just been said. On a phone the text makes way while the clocks run.
fn texts(ui: &mut Ui, PlayScreen { session, tools, .. }: &PlayScreen, profile: &Profile) {
    let is_small = theme::is_small(ui.ctx());
    let filled = |text: &Text| {
        // In a pair each has one twin, so advice on switching between them would mislead.
        let applies =
            |sentence: &&str| session.company.is_none() || !sentence.contains("{switch-twins}");
        let text: String =
            text.get(profile.words.language).split_inclusive(". ").filter(applies).collect();
        RichText::new(profile.level_text(&text.as_str().into(), session.world.is_side_view()))
            .size(if is_small { 14.0 } else { 16.0 })
    };
    let has_been_read = is_small
        && session.is_running()
        && (!session.world.goals().is_empty() || session.tau() > READING_TIME);
    if let Some(text) =
        session.level.text().filter(|_| !has_been_read && !plan_panel::needs_the_room(ui, session))
    {
        ui.label(filled(text));
    }
    if let Some(hint) =
        tools.hints_shown.checked_sub(1).and_then(|index| session.level.hints().get(index))
    {
        ui.label(filled(hint).color(GOLD));
    }
    if let Some((look, line)) = session.speaker().and_then(|look| Some((look, look.say.as_ref()?)))
    {
        let name = look
            .label
            .as_ref()
            .map_or(String::new(), |label| format!("{}: ", filled(label).text()));
        ui.label(RichText::new(name + filled(line).text()).color(theme::GREEN));
    }
    if !has_plan_bar(ui, session, profile) {
        outcome::pace(ui, session, profile);
    }
}

/// After the last hint, a button that plays the level's solution.
fn offer_solution(ui: &mut Ui, play_screen: &mut PlayScreen, profile: &Profile) {
    let PlayScreen { session, tools, .. } = &*play_screen;
    let is_stuck = tools.hints_shown > 0
        && tools.hints_shown == session.level.hints().len()
        && session.company.is_none()
        && !session.is_watching();
    if let Some(solution) = is_stuck.then(|| play_screen.known_solution()).flatten()
        && ui.button(profile.words.get("show-solution")).clicked()
    {
        play_screen.session.watch(&solution, None);
    }
}

fn is_phone_on_its_side(ui: &Ui, profile: &Profile) -> bool {
    profile.device == Device::Touch && theme::is_small(ui.ctx()) && !theme::is_narrow(ui.ctx())
}

/// A phone on its side has the height for the plan's buttons or the pilot's. The pilot's come first where it can be steered.
fn has_plan_bar(ui: &Ui, session: &Session, profile: &Profile) -> bool {
    let is_steered = session.allows(Ability::Thrust) || session.allows(Ability::Cruise);
    let makes_way = is_phone_on_its_side(ui, profile)
        && is_steered
        && !session.is_planning()
        && session.plan().is_empty();
    plan_panel::is_shown(session) && !makes_way
}

/// The keys or the buttons to play with, and the instruments.
fn controls(
    ui: &mut Ui,
    PlayScreen { session, tools, controls, .. }: &mut PlayScreen,
    profile: &mut Profile,
) {
    controls.touches.buttons.clear();
    if is_phone_on_its_side(ui, profile) {
        touch_bar::advise(ui, session, profile);
        if !has_plan_bar(ui, session, profile) || session.is_running() {
            touch_bar::show(ui, session, &mut controls.touches, profile, &[]);
        }
        ui.horizontal(|ui| {
            let actions =
                touch_bar::TIME_ACTIONS.map(|action| (action, profile.button_label(action)));
            touch_bar::buttons(ui, &mut controls.touches, actions.into_iter());
            tools.bar(ui, session, profile);
        });
        return;
    } else if profile.device == Device::Touch {
        touch_bar::advise(ui, session, profile);
        touch_bar::show(ui, session, &mut controls.touches, profile, &touch_bar::TIME_ACTIONS);
    } else if !(session.is_over()
        || plan_panel::needs_the_room(ui, session)
        || (theme::is_small(ui.ctx()) && session.is_running()))
    {
        key_hints(ui, session, profile);
    }
    tools.bar(ui, session, profile);
}

fn title(
    ui: &mut Ui,
    session: &mut Session,
    origin: &Origin,
    profile: &Profile,
) -> Option<Navigate> {
    let (words, is_small, mut go) = (&profile.words, theme::is_small(ui.ctx()), None);
    ui.spacing_mut().item_spacing = vec2(5.0, 4.0);
    ui.spacing_mut().button_padding = vec2(8.0, 4.0);
    let title = session.level.title().map_or("Proper Time", |title| title.get(words.language));
    ui.add(Label::new(RichText::new(title).size(if is_small { 16.0 } else { 20.0 })).truncate());
    ui.horizontal_wrapped(|ui| {
        let text = |key: &str| RichText::new(words.get(key)).size(14.0);
        let share = (!theme::is_narrow(ui.ctx())).then_some(("share", Navigate::Share));
        let back = (*origin == Origin::Editor).then_some(("to-editor", Navigate::Editor));
        for (key, to) in [("menu", Navigate::PauseMenu)].into_iter().chain(share).chain(back) {
            go = ui.button(text(key)).clicked().then_some(to).or(go);
        }
        if session.company.is_some() {
            return;
        }
        for (sight, key) in [(Sight::Now, "now"), (Sight::Seen, "seen")] {
            ui.selectable_value(&mut session.sight, sight, text(key))
                .on_hover_text(words.get(&format!("{key}-meaning")));
        }
        if profile.device != Device::Touch && !is_small {
            ui.label(RichText::new(profile.control(Action::SwitchView)).size(14.0).color(CYAN));
        }
    });
    if session.has_twin() && (session.company.is_none() || session.is_onlooker()) {
        let shown = if session.is_onlooker() { session.eye } else { session.observer };
        let other = if session.world.player() == Some(shown) {
            "switch-to-twin"
        } else {
            "switch-to-player"
        };
        if ui
            .button(
                RichText::new(profile.with_control(&words.get(other), Action::SwitchTwins))
                    .size(14.0),
            )
            .clicked()
        {
            session.switch_twins();
        }
    }
    let goals: Vec<_> =
        session.world.goals().iter().filter(|goal| goal.who == session.who).collect();
    let left =
        session.world.pilot(session.who).map_or(goals.len(), |player| player.goals_left().count());
    let reached = goals.len() - left;
    if let Some(goal) = goals.get(reached) {
        let reach = words.with(
            if goals.len() > 1 { "reach-ring-of" } else { "reach-ring" },
            &[("next", &(reached + 1)), ("all", &goals.len())],
        );
        let terms = propertime_picture::goal_terms(goal, session.world.c(), words.language);
        ui.label(RichText::new([vec![reach], terms].concat().join(", ")).size(14.0).color(GOLD));
    }
    if session.eye != session.observer && session.company.is_none() {
        ui.small(words.with("riding", &[("name", &session.name(session.eye, words.language))]));
        if ui.small_button(words.get("ride-back")).clicked() {
            session.view_from(session.observer);
        }
    }
    go
}

/// The speed and the player's clock, with whatever else a ring asks about or the player has asked to see.
fn read_outs(ui: &mut Ui, session: &mut Session, profile: &Profile) {
    let (world, c, words) = (&session.world, session.world.c(), &profile.words);
    let (state, shows_all) = (world.state(session.observer).ok(), profile.has(Toggle::Numbers));
    // One who has lost has no state, but is still shown at the last speed.
    let last =
        world.worldline(session.observer).map(|worldline| worldline.at_time(world.time(), c));
    let speed = last.map_or(0.0, |moment| moment.frame.velocity.beta().length() * c);
    let time = |time| in_units(time, Dimension::Time, session.level.looks().units());
    let mut rows =
        vec![("speed", speed_text(speed, c), CYAN), ("own-time", time(session.stamp().tau), GOLD)];
    if shows_all
        || session.is_over()
        || session.has_twin()
        || world.goals().iter().any(|goal| goal.world_time != Window::default())
    {
        rows.push(("world-time", time(session.stamp().time), TEXT));
    }
    if let Some(state) = state.filter(|_| shows_all) {
        rows.push(("gamma", quantity(state.gamma, ""), CYAN));
        if world.spacetime().pull(state.position) != DVec2::ZERO {
            rows.push((
                "clocks-here",
                format!("×{:.3}", world.spacetime().chart(state.position).lapse),
                TEXT,
            ));
        }
    }
    if let Some(swing) = session.pilot().and_then(PilotView::swing).filter(|_| shows_all) {
        let doing = if session.pilot().map(PilotView::grapple_state) == Some(GrappleState::Swinging)
        {
            "swinging"
        } else {
            "grappling"
        };
        rows.extend([
            (doing, quantity(swing.length, "m"), TEXT),
            ("tension", quantity(swing.tension, "N"), TEXT),
            ("v²/L", quantity(swing.centripetal, "m/s²"), TEXT),
        ]);
    }
    let bar = ui.allocate_exact_size(vec2(ui.available_width(), 4.0), Sense::hover()).0;
    ui.painter().rect_filled(bar, 2.0, BORDER);
    ui.painter().rect_filled(
        bar.with_max_x(bar.min.x + bar.width() * (speed / c) as f32),
        2.0,
        CYAN,
    );
    theme::read_outs(
        ui,
        "read-outs",
        rows.into_iter().map(|(key, value, colour)| (words.get(key), value, colour)),
    );
    if session.allows(Ability::Route) || session.allows(Ability::Cruise) {
        ui.horizontal(|ui| {
            let name = ui.label(
                RichText::new(
                    words.with("next-speed", &[("speed", &speed_text(session.speed, c))]),
                )
                .small()
                .color(MUTED),
            );
            ui.spacing_mut().slider_width = ui.available_width().max(30.0);
            let mut part = session.speed / c;
            if ui
                .add(Slider::new(&mut part, 0.01..=0.99).show_value(false))
                .labelled_by(name.id)
                .is_pointer_button_down_on()
            {
                session.set_speed((part * 100.0).round() / 100.0 * c);
            }
        });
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
    let (words, allows) = (&profile.words, |ability| session.allows(ability));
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
        gesture(is_keyboard && (allows(Ability::Route) || allows(Ability::Cruise)), "speed"),
        single(allows(Ability::Jump), Action::Jump),
        single(allows(Ability::Grapple), Action::Grapple),
        (allows(Ability::Grapple), reel, words.get("hint-reel")),
        single(
            allows(Ability::Carry) || session.pilot().and_then(PilotView::usable).is_some(),
            Action::Use,
        ),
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

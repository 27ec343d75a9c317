//! The buttons and the stick that stand in for a keyboard on a touch screen.

use super::hint_row;
use crate::input::{Action, Touches};
use crate::play::{RunState, Session};
use crate::profile::Profile;
use crate::theme::CYAN;

use eframe::egui::{Button, Context, LayerId, RichText, Stroke, Ui};
use propertime::Ability;
use propertime_level::plan::Step;

const STICK_RADIUS: f32 = 56.0;

pub const TIME_ACTIONS: [Action; 3] = [Action::Pause, Action::Rewind, Action::Restart];

/// Names the gestures, while the clocks stand still.
pub fn advise(ui: &mut Ui, session: &Session, profile: &Profile) {
    let allows = |ability| session.allows(ability);
    let gestures = [
        (allows(Ability::Thrust), "thrust", "hint-thrust-fixed"),
        (allows(Ability::Cruise), "cruise", "hint-cruise"),
        (allows(Ability::Route), "waypoint", "hint-waypoint"),
        (true, "zoom", "hint-zoom"),
    ];
    if session.run_state != RunState::Running
        && !session.is_over()
        && !super::plan_panel::needs_the_room(ui, session)
    {
        let advice = gestures.into_iter().filter(|gesture| gesture.0);
        hint_row(
            ui,
            advice.map(|(_, name, key)| (profile.gesture(name, false), profile.words.get(key))),
        );
    }
}

/// Shows the buttons that fly the player, and then those of `more`.
pub fn show(
    ui: &mut Ui,
    session: &Session,
    touches: &mut Touches,
    profile: &Profile,
    more: &[Action],
) {
    let allows = |ability| session.allows(ability);
    // Which buttons there are depends on the level alone, so that none moves under a thumb.
    let actions = [
        (allows(Ability::Brake), Action::Brake),
        (allows(Ability::Jump), Action::Jump),
        (session.may_plan(Step::Use), Action::Use),
        (allows(Ability::Grapple), Action::Grapple),
        (allows(Ability::Grapple), Action::ReelIn),
        (allows(Ability::Grapple), Action::ReelOut),
    ];
    let actions = actions.into_iter().filter_map(|(is_there, action)| is_there.then_some(action));
    buttons(
        ui,
        touches,
        actions.chain(more.iter().copied()).map(|action| (action, profile.button_label(action))),
    );
}

/// Draws the buttons and the virtual stick, and registers the buttons with `touches` for hit-testing.
pub fn buttons(
    ui: &mut Ui,
    touches: &mut Touches,
    actions: impl Iterator<Item = (Action, String)>,
) {
    ui.horizontal_wrapped(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (5.0, 7.0);
        for (action, text) in actions {
            let button = Button::new(RichText::new(text).size(14.0)).min_size([56.0, 42.0].into());
            touches.buttons.push((ui.add(button).rect, action));
        }
    });
    stick(ui.ctx(), touches);
}

fn stick(context: &Context, touches: &Touches) {
    if let Some((centre, reach)) = touches.stick() {
        let painter = context.layer_painter(LayerId::background());
        painter.circle_stroke(
            centre,
            STICK_RADIUS,
            Stroke::new(1.5, CYAN.get().gamma_multiply(0.5)),
        );
        painter.circle_filled(
            centre + reach.normalized() * STICK_RADIUS,
            14.0,
            CYAN.get().gamma_multiply(0.6),
        );
    }
}

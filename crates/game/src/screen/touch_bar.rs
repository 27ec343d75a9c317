//! The buttons and the stick that stand in for a keyboard on a touch screen.

use crate::bindings::Action;
use crate::play::{Session, Touches};
use crate::theme::{CYAN, QUIET};
use crate::words::Words;
use eframe::egui::{Button, Context, LayerId, RichText, Stroke, Ui};
use propertime::Ability;

const STICK_RADIUS: f32 = 56.0;

pub fn show(ui: &mut Ui, session: &Session, touches: &mut Touches, words: &Words) {
    let allows = |ability| session.world.allows(ability);
    let gestures = [
        (Ability::Thrust, "touch-thrust"),
        (Ability::Cruise, "touch-cruise"),
        (Ability::Route, "touch-waypoint"),
    ];
    let gestures =
        gestures.into_iter().filter(|gesture| allows(gesture.0)).map(|gesture| gesture.1);
    let advice: Vec<_> = gestures.chain(["touch-zoom"]).map(|key| words.get(key)).collect();
    ui.label(RichText::new(advice.join("  ·  ")).small().color(QUIET));
    let actions = [
        (allows(Ability::Brake), Action::Brake),
        (allows(Ability::Jump), Action::Jump),
        (allows(Ability::Carry) || session.world.usable().is_some(), Action::Use),
        (allows(Ability::Grapple), Action::Grapple),
        (allows(Ability::Grapple), Action::ReelIn),
        (allows(Ability::Grapple), Action::ReelOut),
        (allows(Ability::Route), Action::RunRoute),
        (allows(Ability::Route), Action::RemoveWaypoint),
        (true, Action::Pause),
        (true, Action::Rewind),
        (true, Action::Restart),
    ];
    let labelled = |action: Action| match action {
        Action::Pause if !session.is_running() => (action, "▶".to_owned()),
        _ => (action, words.get(&format!("action-{}", action.name()))),
    };
    buttons(
        ui,
        touches,
        actions.into_iter().filter(|action| action.0).map(|action| labelled(action.1)),
    );
}

pub fn buttons(
    ui: &mut Ui,
    touches: &mut Touches,
    actions: impl Iterator<Item = (Action, String)>,
) {
    ui.horizontal_wrapped(|ui| {
        for (action, text) in actions {
            touches
                .buttons
                .push((ui.add(Button::new(text).min_size([76.0, 44.0].into())).rect, action));
        }
    });
    stick(ui.ctx(), touches);
}

fn stick(context: &Context, touches: &Touches) {
    if let Some((centre, reach)) = touches.stick() {
        let painter = context.layer_painter(LayerId::background());
        painter.circle_stroke(centre, STICK_RADIUS, Stroke::new(1.5, CYAN.gamma_multiply(0.5)));
        painter.circle_filled(
            centre + reach.normalized() * STICK_RADIUS,
            14.0,
            CYAN.gamma_multiply(0.6),
        );
    }
}

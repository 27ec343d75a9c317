//! Names the player's own key, button or gesture for an action.

use super::{Action, PadReport, pad};
use crate::profile::{Profile, Toggle};
use eframe::egui::{Context, Event, Key};
use propertime_level::Text;

/// The input device that prompts are worded for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    Keyboard,
    Touch,
    Gamepad,
}

/// The placeholders of level texts that are not single actions, but gestures or groups of keys.
const GESTURES: [&str; 5] = ["thrust", "cruise", "waypoint", "speed", "fire"];

impl Device {
    /// Switches to the device that was used in this frame, if any.
    pub fn update(&mut self, context: &Context, pad: &PadReport) {
        // An on-screen keyboard sends key events too, so typing does not count as using a keyboard.
        let is_typing = context.text_edit_focused();
        *self = context.input(|input| {
            let has = |test: fn(&Event) -> bool| input.events.iter().any(test);
            if pad.is_in_use() {
                Self::Gamepad
            } else if input.any_touches() || has(|event| matches!(event, Event::Touch { .. })) {
                Self::Touch
            } else if has(|event| matches!(event, Event::PointerButton { pressed: false, .. }))
                || (!is_typing && has(|event| matches!(event, Event::Key { pressed: true, .. })))
            {
                Self::Keyboard
            } else {
                *self
            }
        });
    }

    fn name(self) -> &'static str {
        ["keyboard", "touch", "gamepad"][self as usize]
    }
}

impl Profile {
    pub fn action_label(&self, action: Action) -> String {
        match action {
            Action::Speed(hundredths) => {
                self.words.with("action-speed", &[("speed", &(f64::from(hundredths) / 100.0))])
            }
            _ => self.words.get(&format!("action-{}", action.name())),
        }
    }

    /// The label of the action's on-screen touch button.
    pub fn button_label(&self, action: Action) -> String {
        let own = self.words.find(&format!("button-{}", action.name()));
        own.unwrap_or_else(|| self.action_label(action))
    }

    pub fn key_name(&self, action: Action) -> String {
        match self.bindings.key(action) {
            key @ (Key::Equals | Key::Minus | Key::Comma | Key::Period) => {
                key.symbol_or_name().into()
            }
            key => {
                self.words.find(&format!("keyboard-{}", key.name())).unwrap_or(key.name().into())
            }
        }
    }

    /// The key or the button for `action`, on the device that is in use.
    pub fn control(&self, action: Action) -> String {
        match (self.device, action, pad::button_for(action)) {
            (Device::Keyboard, ..) => self.key_name(action),
            (_, Action::Speed(_), _) => self.gesture("speed", false),
            (Device::Gamepad, _, Some(button)) => self.words.get(&format!("pad-{button}")),
            (Device::Gamepad, _, None) => self.key_name(action),
            (Device::Touch, Action::Contacts, _) => self.words.get("in-settings"),
            (Device::Touch, ..) => {
                self.words.with("on-screen-button", &[("label", &self.button_label(action))])
            }
        }
    }

    /// The label of a button that does `action`, with its shortcut unless it is meant to be touched.
    pub fn with_control(&self, label: &str, action: Action) -> String {
        match self.device {
            Device::Touch => label.into(),
            _ => format!("{label} ({})", self.control(action)),
        }
    }

    /// The key names of several actions, separated by spaces.
    pub fn keys(&self, actions: impl IntoIterator<Item = Action>) -> String {
        actions.into_iter().map(|action| self.key_name(action)).collect::<Vec<_>>().join(" ")
    }

    /// Describes how to perform the gesture `name`, such as "cruise", on the device that is in use.
    pub fn gesture(&self, name: &str, is_side_view: bool) -> String {
        let speeds = || Action::all().filter(|action| matches!(action, Action::Speed(_)));
        match (name, self.device) {
            ("thrust", Device::Keyboard) if is_side_view => {
                self.keys([Action::Left, Action::Right])
            }
            ("thrust", Device::Keyboard) if self.has(Toggle::FixedFacing) => {
                self.keys([Action::Forward, Action::Left, Action::Backward, Action::Right])
            }
            ("speed", Device::Keyboard) if self.keys(speeds()) != "1 2 3 4 5 6 7 8 9 0" => {
                self.keys(speeds())
            }
            _ => self.words.with(
                &format!("{}-{name}", self.device.name()),
                &[("key", &self.key_name(Action::Forward))],
            ),
        }
    }

    /// A level's text in the player's language, with the player's control for each `{action}`.
    pub fn level_text(&self, text: &Text, is_side_view: bool) -> String {
        let control = |name: &str| match Action::named(name) {
            Some(action) => Some(self.control(action)),
            None => GESTURES.contains(&name).then(|| self.gesture(name, is_side_view)),
        };
        let mut parts = text.get(self.words.language).split('{');
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |filled, part| {
            match part.split_once('}').and_then(|(name, rest)| Some((control(name)?, rest))) {
                Some((control, rest)) => filled + &control + rest,
                None => filled + "{" + part,
            }
        })
    }
}

//! Which key does what. Keys are positions on the keyboard, named as on a US layout.

use eframe::egui::Key;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Forward,
    Backward,
    Left,
    Right,
    Brake,
    Jump,
    Use,
    Grapple,
    ReelIn,
    ReelOut,
    RunRoute,
    RemoveWaypoint,
    SwitchView,
    ZoomIn,
    ZoomOut,
    Pause,
    Restart,
    Contacts,
    Rewind,
    SlowMotion,
    Hint,
    Diagram,
    Measure,
    Stopwatch,
}

/// Each action with its default key and its name in the save file and the messages.
const ACTIONS: [(Action, Key, &str); 24] = [
    (Action::Forward, Key::W, "forward"),
    (Action::Backward, Key::S, "backward"),
    (Action::Left, Key::A, "left"),
    (Action::Right, Key::D, "right"),
    (Action::Brake, Key::X, "brake"),
    (Action::Jump, Key::Space, "jump"),
    (Action::Use, Key::F, "use"),
    (Action::Grapple, Key::ShiftLeft, "grapple"),
    (Action::ReelIn, Key::Q, "reel-in"),
    (Action::ReelOut, Key::E, "reel-out"),
    (Action::RunRoute, Key::Enter, "run-route"),
    (Action::RemoveWaypoint, Key::Backspace, "remove-waypoint"),
    (Action::SwitchView, Key::V, "switch-view"),
    (Action::ZoomIn, Key::Equals, "zoom-in"),
    (Action::ZoomOut, Key::Minus, "zoom-out"),
    (Action::Pause, Key::P, "pause"),
    (Action::Restart, Key::R, "restart"),
    (Action::Contacts, Key::C, "contacts"),
    (Action::Rewind, Key::Z, "rewind"),
    (Action::SlowMotion, Key::T, "slow-motion"),
    (Action::Hint, Key::H, "hint"),
    (Action::Diagram, Key::G, "diagram"),
    (Action::Measure, Key::M, "measure"),
    (Action::Stopwatch, Key::K, "stopwatch"),
];

impl Action {
    pub fn all() -> impl Iterator<Item = Self> {
        ACTIONS.into_iter().map(|entry| entry.0)
    }

    pub fn name(self) -> &'static str {
        ACTIONS[self as usize].2
    }
}

/// One key for each action, no two alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bindings([Key; ACTIONS.len()]);

impl Default for Bindings {
    fn default() -> Self {
        Self(ACTIONS.map(|entry| entry.1))
    }
}

impl Bindings {
    /// The other preset: S goes right and D backward.
    pub fn s_goes_right() -> Self {
        let mut bindings = Self::default();
        bindings.bind(Action::Right, Key::S);
        bindings
    }

    /// Names that this version does not know are passed over.
    pub fn from_names(names: &BTreeMap<String, String>) -> Self {
        let mut bindings = Self::default();
        for action in Action::all() {
            if let Some(key) = names.get(action.name()).and_then(|name| Key::from_name(name)) {
                bindings.bind(action, key);
            }
        }
        bindings
    }

    /// Those that differ from the defaults.
    pub fn names(&self) -> BTreeMap<String, String> {
        let changed = ACTIONS.into_iter().filter(|&(action, usual, _)| self.key(action) != usual);
        changed
            .map(|(action, _, name)| (name.to_owned(), self.key(action).name().to_owned()))
            .collect()
    }

    pub fn key(&self, action: Action) -> Key {
        self.0[action as usize]
    }

    pub fn action(&self, key: Key) -> Option<Action> {
        Action::all().find(|&action| self.0[action as usize] == either_side(key))
    }

    pub fn key_name(&self, action: Action) -> &'static str {
        match self.0[action as usize] {
            Key::ShiftLeft => "Shift",
            key @ (Key::Equals | Key::Minus) => key.symbol_or_name(),
            key => key.name(),
        }
    }

    /// An action that had the key gets this one's old key, so that none is left without.
    pub fn bind(&mut self, action: Action, key: Key) {
        match self.action(key) {
            Some(other) => self.0.swap(action as usize, other as usize),
            None => self.0[action as usize] = either_side(key),
        }
    }
}

fn either_side(key: Key) -> Key {
    if key == Key::ShiftRight { Key::ShiftLeft } else { key }
}

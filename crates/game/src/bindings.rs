//! Which key does what. Keys are positions on the keyboard, named as on a US layout.

use eframe::egui::Key;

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
}

/// Each action with its default key and its name.
const ACTIONS: [(Action, Key, &str); 18] = [
    (Action::Forward, Key::W, "Forward"),
    (Action::Backward, Key::S, "Backward"),
    (Action::Left, Key::A, "Left"),
    (Action::Right, Key::D, "Right"),
    (Action::Brake, Key::X, "Brake"),
    (Action::Jump, Key::Space, "Jump"),
    (Action::Use, Key::F, "Use or carry"),
    (Action::Grapple, Key::ShiftLeft, "Hold the grapple"),
    (Action::ReelIn, Key::Q, "Reel in"),
    (Action::ReelOut, Key::E, "Reel out"),
    (Action::RunRoute, Key::Enter, "Run the route"),
    (Action::RemoveWaypoint, Key::Backspace, "Remove a waypoint"),
    (Action::SwitchView, Key::V, "Switch the view"),
    (Action::ZoomIn, Key::Equals, "Zoom in"),
    (Action::ZoomOut, Key::Minus, "Zoom out"),
    (Action::Pause, Key::P, "Pause"),
    (Action::Restart, Key::R, "Restart"),
    (Action::Contacts, Key::C, "Show contacts"),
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

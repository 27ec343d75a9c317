//! Which key does what. Keys are positions on the keyboard, named as on a US layout.

use eframe::egui::{Key, Modifiers};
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
    LayWaypoint,
    RunRoute,
    RemoveWaypoint,
    PlanWait,
    PlanUse,
    PlanThrow,
    PlanJump,
    PlanLess,
    PlanMore,
    SwitchTwins,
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
    /// Sets the speed of the next cruise or route leg, in hundredths of c.
    Speed(u8),
}

/// Each action with its default key and its name in the save file, the messages and levels' texts.
const ACTIONS: [(Action, Key, &str); 42] = [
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
    (Action::LayWaypoint, Key::B, "lay-waypoint"),
    (Action::RunRoute, Key::Enter, "run-route"),
    (Action::RemoveWaypoint, Key::Backspace, "remove-waypoint"),
    (Action::PlanWait, Key::N, "plan-wait"),
    (Action::PlanUse, Key::U, "plan-use"),
    (Action::PlanThrow, Key::Y, "plan-throw"),
    (Action::PlanJump, Key::I, "plan-jump"),
    (Action::PlanLess, Key::Comma, "plan-less"),
    (Action::PlanMore, Key::Period, "plan-more"),
    (Action::SwitchTwins, Key::Tab, "switch-twins"),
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
    (Action::Speed(10), Key::Num1, "speed-0.1"),
    (Action::Speed(20), Key::Num2, "speed-0.2"),
    (Action::Speed(30), Key::Num3, "speed-0.3"),
    (Action::Speed(40), Key::Num4, "speed-0.4"),
    (Action::Speed(50), Key::Num5, "speed-0.5"),
    (Action::Speed(60), Key::Num6, "speed-0.6"),
    (Action::Speed(70), Key::Num7, "speed-0.7"),
    (Action::Speed(80), Key::Num8, "speed-0.8"),
    (Action::Speed(90), Key::Num9, "speed-0.9"),
    (Action::Speed(99), Key::Num0, "speed-0.99"),
];

impl Action {
    pub fn all() -> impl Iterator<Item = Self> {
        ACTIONS.into_iter().map(|entry| entry.0)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|action| action.name() == name)
    }

    pub fn name(self) -> &'static str {
        ACTIONS[self.index()].2
    }

    fn index(self) -> usize {
        Self::all().position(|action| action == self).expect("every action is in the table")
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

    /// The defaults, overridden by the save file's action-to-key names. Unknown names are ignored.
    pub fn from_names(names: &BTreeMap<String, String>) -> Self {
        let mut bindings = Self::default();
        for action in Action::all() {
            if let Some(key) = names.get(action.name()).and_then(|name| Key::from_name(name)) {
                bindings.bind(action, key);
            }
        }
        bindings
    }

    /// The bindings that differ from the defaults, as action and key names for the save file.
    pub fn names(&self) -> BTreeMap<String, String> {
        let changed = ACTIONS.into_iter().filter(|&(action, usual, _)| self.key(action) != usual);
        changed
            .map(|(action, _, name)| (name.to_owned(), self.key(action).name().to_owned()))
            .collect()
    }

    pub fn key(&self, action: Action) -> Key {
        self.0[action.index()]
    }

    pub fn action(&self, key: Key) -> Option<Action> {
        Action::all().zip(self.0).find(|bound| bound.1 == normalize_shift(key)).map(|bound| bound.0)
    }

    /// Binds `key` to `action`. If another action had that key, the two swap keys and the other
    /// action is returned.
    pub fn bind(&mut self, action: Action, key: Key) -> Option<Action> {
        let other = self.action(key).filter(|&other| other != action);
        match other {
            Some(other) => self.0.swap(action.index(), other.index()),
            None => self.0[action.index()] = normalize_shift(key),
        }
        other
    }

    /// Whether a key pressed with `modifiers` is a shortcut for the system or the browser. A
    /// modifier that a save file has bound to an action does not count.
    pub fn is_shortcut(&self, modifiers: Modifiers) -> bool {
        let held = [modifiers.ctrl, modifiers.alt, modifiers.mac_cmd];
        let is_free = |keys: [Key; 2]| keys.iter().all(|&key| self.action(key).is_none());
        held.into_iter().zip(SHORTCUT_KEYS).any(|(is_held, keys)| is_held && is_free(keys))
    }
}

const SHORTCUT_KEYS: [[Key; 2]; 3] = [
    [Key::ControlLeft, Key::ControlRight],
    [Key::AltLeft, Key::AltRight],
    [Key::SuperLeft, Key::SuperRight],
];

/// Whether `key` is Ctrl, Alt or Super. The settings page refuses to bind these, because with a
/// movement key they make a shortcut: Ctrl+W closes a browser's tab.
pub fn is_shortcut_key(key: Key) -> bool {
    SHORTCUT_KEYS.as_flattened().contains(&key)
}

/// Treats the two Shift keys as one.
fn normalize_shift(key: Key) -> Key {
    if key == Key::ShiftRight { Key::ShiftLeft } else { key }
}

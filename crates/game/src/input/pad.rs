//! A gamepad, and what its buttons mean.

use super::Action;
use eframe::egui::{Event, Key, Modifiers, Vec2};

/// A stick counts from this far out, and the pointer stands this many points away at its full tilt.
const DEAD_ZONE: f32 = 0.3;
const POINTER_REACH: f32 = 300.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]

pub enum Button {
    South,
    East,
    West,
    North,
    LeftShoulder,
    RightShoulder,
    LeftTrigger,
    RightTrigger,
    Select,
    Start,
    Up,
    Down,
    Left,
    Right,
    LeftStick,
    RightStick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Action(Action),
    Cruise,
    Menu,
}

/// Each with its name in the messages, and what it does in play.
const BUTTONS: [(Button, &str, Meaning); 16] = [
    (Button::South, "south", Meaning::Action(Action::Jump)),
    (Button::East, "east", Meaning::Action(Action::Brake)),
    (Button::West, "west", Meaning::Action(Action::Use)),
    (Button::North, "north", Meaning::Action(Action::RunRoute)),
    (Button::LeftShoulder, "left-shoulder", Meaning::Action(Action::Rewind)),
    (Button::RightShoulder, "right-shoulder", Meaning::Action(Action::LayWaypoint)),
    (Button::LeftTrigger, "left-trigger", Meaning::Cruise),
    (Button::RightTrigger, "right-trigger", Meaning::Action(Action::Grapple)),
    (Button::Select, "select", Meaning::Action(Action::SwitchView)),
    (Button::Start, "start", Meaning::Menu),
    (Button::Up, "up", Meaning::Action(Action::ReelIn)),
    (Button::Down, "down", Meaning::Action(Action::ReelOut)),
    (Button::Left, "left", Meaning::Action(Action::RemoveWaypoint)),
    (Button::Right, "right", Meaning::Action(Action::Hint)),
    (Button::LeftStick, "left-stick", Meaning::Action(Action::Restart)),
    (Button::RightStick, "right-stick", Meaning::Action(Action::Pause)),
];

impl Button {
    pub fn meaning(self) -> Meaning {
        BUTTONS[self as usize].2
    }
}

/// The name of the button for `action`, if it has one.
pub fn button_for(action: Action) -> Option<&'static str> {
    BUTTONS.iter().find(|button| button.2 == Meaning::Action(action)).map(|button| button.1)
}

/// What the pad reports in one frame. The sticks' y points down, as the screen's does.
#[derive(Debug, Default)]
pub struct PadReport {
    pub buttons: Vec<(Button, bool)>,
    pub left_stick: Vec2,
    pub right_stick: Vec2,
}

impl PadReport {
    /// The direction on the screen in which the left stick thrusts.
    pub fn thrust(&self) -> Option<Vec2> {
        Some(self.left_stick).filter(|stick| stick.length() > DEAD_ZONE)
    }

    /// Where the right stick points, from the middle of the screen.
    pub fn aim(&self) -> Option<Vec2> {
        (self.right_stick.length() > DEAD_ZONE).then(|| self.right_stick * POINTER_REACH)
    }

    pub fn is_in_use(&self) -> bool {
        !self.buttons.is_empty() || self.thrust().or(self.aim()).is_some()
    }

    /// In a menu the buttons are the keys that move the focus and press what has it.
    pub fn menu_keys(&self) -> impl Iterator<Item = Event> {
        self.buttons.iter().filter_map(|&(button, pressed)| {
            let key = match button {
                Button::Start | Button::East => Key::Escape,
                Button::South => Key::Enter,
                Button::Down => Key::Tab,
                Button::Up => Key::ArrowUp,
                Button::Left => Key::ArrowLeft,
                Button::Right => Key::ArrowRight,
                _ => return None,
            };
            let modifiers = Modifiers::NONE;
            Some(Event::Key { key, physical_key: Some(key), pressed, repeat: false, modifiers })
        })
    }
}

#[cfg(any(feature = "gamepad", not(target_os = "linux")))]
pub use connected::Pad;

#[cfg(any(feature = "gamepad", not(target_os = "linux")))]
mod connected {
    use super::{Button, PadReport, Vec2};
    use gilrs::{Axis, Button as Raw, EventType, Gilrs};

    const BUTTONS: [(Raw, Button); 16] = [
        (Raw::South, Button::South),
        (Raw::East, Button::East),
        (Raw::West, Button::West),
        (Raw::North, Button::North),
        (Raw::LeftTrigger, Button::LeftShoulder),
        (Raw::RightTrigger, Button::RightShoulder),
        (Raw::LeftTrigger2, Button::LeftTrigger),
        (Raw::RightTrigger2, Button::RightTrigger),
        (Raw::Select, Button::Select),
        (Raw::Start, Button::Start),
        (Raw::DPadUp, Button::Up),
        (Raw::DPadDown, Button::Down),
        (Raw::DPadLeft, Button::Left),
        (Raw::DPadRight, Button::Right),
        (Raw::LeftThumb, Button::LeftStick),
        (Raw::RightThumb, Button::RightStick),
    ];

    pub struct Pad(Gilrs);

    impl Pad {
        pub fn open() -> Option<Self> {
            Gilrs::new().ok().map(Self)
        }

        /// `None` while no pad is plugged in.
        pub fn poll(&mut self) -> Option<PadReport> {
            let change = |event: gilrs::Event| match event.event {
                EventType::ButtonPressed(raw, _) => Some((raw, true)),
                EventType::ButtonReleased(raw, _) => Some((raw, false)),
                _ => None,
            };
            let known =
                |(raw, pressed)| Some((BUTTONS.iter().find(|known| known.0 == raw)?.1, pressed));
            let buttons = std::iter::from_fn(|| self.0.next_event())
                .filter_map(change)
                .filter_map(known)
                .collect();
            self.0.gamepads().next()?;
            // Of several pads, the one that is in someone's hands.
            let stick = |x, y| {
                let tilts =
                    self.0.gamepads().map(|(_, pad)| Vec2::new(pad.value(x), -pad.value(y)));
                tilts.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default()
            };
            Some(PadReport {
                buttons,
                left_stick: stick(Axis::LeftStickX, Axis::LeftStickY),
                right_stick: stick(Axis::RightStickX, Axis::RightStickY),
            })
        }
    }
}

/// A build without gamepad support can never open one.
#[cfg(all(target_os = "linux", not(feature = "gamepad")))]
pub enum Pad {}

#[cfg(all(target_os = "linux", not(feature = "gamepad")))]
impl Pad {
    pub fn open() -> Option<Self> {
        None
    }

    pub fn poll(&mut self) -> Option<PadReport> {
        match *self {}
    }
}

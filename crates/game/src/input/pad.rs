//! A gamepad, and what its buttons mean.

use super::Action;
use eframe::egui::{Event, Key, Modifiers, Vec2};

/// A stick's tilt, from 0 to 1, is ignored up to this value.
const DEAD_ZONE: f32 = 0.3;
/// From this tilt on the throttle is full, since many sticks do not reach 1 in every direction.
const FULL_TILT: f32 = 0.9;
/// The throttle has this many steps, so that a trembling thumb does not fill the replay.
const THROTTLE_STEPS: f32 = 16.0;
/// The pointer's distance from the middle of the screen at the right stick's full tilt, in points.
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

/// What a gamepad button does during play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ButtonFunction {
    Action(Action),
    Cruise,
    Menu,
}

/// Each button with its name in the text catalogue and its function, in the order of the variants.
const BUTTONS: [(Button, &str, ButtonFunction); 16] = [
    (Button::South, "south", ButtonFunction::Action(Action::Jump)),
    (Button::East, "east", ButtonFunction::Action(Action::Brake)),
    (Button::West, "west", ButtonFunction::Action(Action::Use)),
    (Button::North, "north", ButtonFunction::Action(Action::RunRoute)),
    (Button::LeftShoulder, "left-shoulder", ButtonFunction::Action(Action::Rewind)),
    (Button::RightShoulder, "right-shoulder", ButtonFunction::Action(Action::LayWaypoint)),
    (Button::LeftTrigger, "left-trigger", ButtonFunction::Cruise),
    (Button::RightTrigger, "right-trigger", ButtonFunction::Action(Action::Grapple)),
    (Button::Select, "select", ButtonFunction::Action(Action::SwitchView)),
    (Button::Start, "start", ButtonFunction::Menu),
    (Button::Up, "up", ButtonFunction::Action(Action::ReelIn)),
    (Button::Down, "down", ButtonFunction::Action(Action::ReelOut)),
    (Button::Left, "left", ButtonFunction::Action(Action::RemoveWaypoint)),
    (Button::Right, "right", ButtonFunction::Action(Action::Hint)),
    (Button::LeftStick, "left-stick", ButtonFunction::Action(Action::Restart)),
    (Button::RightStick, "right-stick", ButtonFunction::Action(Action::Pause)),
];

/// What some buttons do instead while a plan is being laid.
const PLANNING: [(Button, Action); 7] = [
    (Button::South, Action::PlanJump),
    (Button::East, Action::PlanWait),
    (Button::West, Action::PlanUse),
    (Button::RightTrigger, Action::PlanThrow),
    (Button::LeftTrigger, Action::SwitchTwins),
    (Button::Up, Action::PlanMore),
    (Button::Down, Action::PlanLess),
];

impl Button {
    pub fn function(self, is_planning: bool) -> ButtonFunction {
        let instead = PLANNING.iter().find(|planning| is_planning && planning.0 == self);
        instead.map_or(BUTTONS[self as usize].2, |planning| ButtonFunction::Action(planning.1))
    }
}

/// The name of the button for `action`, if it has one.
pub fn button_for(action: Action) -> Option<&'static str> {
    let functions = |button: Button| [false, true].map(|is_planning| button.function(is_planning));
    let does_it = |button: Button| functions(button).contains(&ButtonFunction::Action(action));
    BUTTONS.iter().find(|button| does_it(button.0)).map(|button| button.1)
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

    /// The part of the full thrust that the left stick asks for.
    pub fn throttle(&self) -> Option<f64> {
        let tilt = ((self.thrust()?.length() - DEAD_ZONE) / (FULL_TILT - DEAD_ZONE)).min(1.0);
        Some(f64::from((tilt * THROTTLE_STEPS).ceil() / THROTTLE_STEPS))
    }

    /// Where the right stick points, from the middle of the screen.
    pub fn aim(&self) -> Option<Vec2> {
        (self.right_stick.length() > DEAD_ZONE).then(|| self.right_stick * POINTER_REACH)
    }

    pub fn is_in_use(&self) -> bool {
        !self.buttons.is_empty() || self.thrust().or(self.aim()).is_some()
    }

    /// The buttons as key events, with which a gamepad moves the focus and presses widgets in menus.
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
            // With several pads, use the stick that is tilted farthest.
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

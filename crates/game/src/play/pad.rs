//! A gamepad, as the keys and the pointer that it stands for.

use crate::bindings::{Action, Bindings};
use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2};

/// A stick counts from this far out, and the pointer stands this many points away at its full tilt.
const DEAD_ZONE: f32 = 0.3;
const POINTER_REACH: f32 = 300.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(all(target_os = "linux", not(feature = "gamepad")), allow(dead_code))]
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

    /// In a menu, where there are no `bindings`, the buttons move the focus and press what has it.
    pub fn events(&self, bindings: Option<&Bindings>, middle: Pos2) -> Vec<Event> {
        let (pos, modifiers) = (middle + self.right_stick * POINTER_REACH, Modifiers::NONE);
        let mut events: Vec<_> = bindings
            .filter(|_| self.right_stick.length() > DEAD_ZONE)
            .map(|_| Event::PointerMoved(pos))
            .into_iter()
            .collect();
        for &(button, pressed) in &self.buttons {
            let key = |key| {
                vec![Event::Key { key, physical_key: Some(key), pressed, repeat: false, modifiers }]
            };
            let click = |button, count| {
                [true, false]
                    .repeat(count * usize::from(pressed))
                    .into_iter()
                    .map(|pressed| Event::PointerButton { pos, button, pressed, modifiers })
                    .collect()
            };
            events.extend(match (button, bindings) {
                (Button::Start, _) | (Button::East, None) => key(Key::Escape),
                (Button::South, None) => key(Key::Enter),
                (Button::Down, None) => key(Key::Tab),
                (Button::Up, None) => key(Key::ArrowUp),
                (Button::Left, None) => key(Key::ArrowLeft),
                (Button::Right, None) => key(Key::ArrowRight),
                (_, None) => Vec::new(),
                (Button::RightShoulder, _) => click(PointerButton::Secondary, 1),
                (Button::LeftTrigger, _) => click(PointerButton::Primary, 2),
                (button, Some(bindings)) => key(bindings.key(action(button))),
            });
        }
        events
    }
}

fn action(button: Button) -> Action {
    match button {
        Button::South => Action::Jump,
        Button::East => Action::Brake,
        Button::West => Action::Use,
        Button::North => Action::RunRoute,
        Button::RightTrigger => Action::Grapple,
        Button::LeftShoulder => Action::Rewind,
        Button::Up => Action::ReelIn,
        Button::Down => Action::ReelOut,
        Button::Left => Action::RemoveWaypoint,
        Button::Right => Action::Hint,
        Button::LeftStick => Action::Restart,
        Button::RightStick => Action::Pause,
        _ => Action::SwitchView,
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
            let (_, pad) = self.0.gamepads().next()?;
            let stick = |x, y| Vec2::new(pad.value(x), -pad.value(y));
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::play::{Command, Controls};
    use propertime::DVec2;

    #[test]
    fn buttons_follow_the_bindings_and_the_right_stick_points() {
        let mut bindings = Bindings::default();
        bindings.bind(Action::Jump, Key::J);
        let report = PadReport {
            buttons: vec![(Button::South, true), (Button::LeftTrigger, true)],
            right_stick: Vec2::X,
            ..PadReport::default()
        };
        let commands = Controls::default().read(
            &report.events(Some(&bindings), Pos2::new(100.0, 50.0)),
            0.0,
            &bindings,
            |_| true,
        );
        let pointer = DVec2::new(400.0, 50.0);
        assert_eq!(
            commands,
            [Command::Press(Action::Jump), Command::Click(pointer), Command::Cruise(pointer)]
        );
    }
}

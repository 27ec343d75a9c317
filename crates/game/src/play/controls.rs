//! Turns the window's raw events into what the player means.

use super::Touches;
use crate::bindings::{Action, Bindings};
use crate::geometry::point;
use eframe::egui::{Context, Event, Key, MouseWheelUnit, Order, PointerButton, Pos2};
use propertime::DVec2;
use propertime_picture::Camera;

/// Two left clicks this close, in seconds and in points, are a double click.
const DOUBLE_CLICK: (f64, f32) = (0.45, 24.0);
/// Held zoom keys change the range by this many octaves a second.
const ZOOM_RATE: f64 = 1.5;
/// The keys that choose a speed, and their parts of c.
const SPEED_KEYS: [(Key, f64); 10] = [
    (Key::Num1, 0.1),
    (Key::Num2, 0.2),
    (Key::Num3, 0.3),
    (Key::Num4, 0.4),
    (Key::Num5, 0.5),
    (Key::Num6, 0.6),
    (Key::Num7, 0.7),
    (Key::Num8, 0.8),
    (Key::Num9, 0.9),
    (Key::Num0, 0.99),
];

/// Points are on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Press(Action),
    LayWaypoint(DVec2),
    Click(DVec2),
    Cruise(DVec2),
    ChooseSpeed(f64),
    /// By this factor.
    Zoom(f64),
    Menu,
    FocusLost,
}

#[derive(Debug, Default)]
pub struct Controls {
    down: Vec<Action>,
    /// Pressed in this frame. They count as held for it, even if they are already up again.
    tapped: Vec<Action>,
    pub pointer: Option<DVec2>,
    last_click: Option<(f64, Pos2)>,
    has_focus: bool,
}

impl Controls {
    /// Takes in the frame's keys, pointer and fingers.
    pub fn take(
        &mut self,
        context: &Context,
        touches: &mut Touches,
        bindings: &Bindings,
    ) -> Vec<Command> {
        let (mut events, time) = context.input(|input| (input.events.clone(), input.time));
        let is_on_world = |position| {
            context.layer_id_at(position).is_none_or(|layer| layer.order == Order::Background)
        };
        let mut commands = touches.read(&mut events, time, bindings, is_on_world);
        commands.extend(self.read(&events, time, bindings, is_on_world));
        commands
    }

    /// Clicks count only where `is_on_world` says so.
    pub(super) fn read(
        &mut self,
        events: &[Event],
        time: f64,
        bindings: &Bindings,
        is_on_world: impl Fn(Pos2) -> bool,
    ) -> Vec<Command> {
        self.tapped.clear();
        let mut commands = Vec::new();
        for event in events {
            commands.extend(match *event {
                // The position, not the letter, so that any layout or input method works.
                Event::Key { key, physical_key, pressed, repeat, .. } => {
                    self.key(physical_key.unwrap_or(key), pressed, repeat, bindings)
                }
                Event::PointerMoved(position) => {
                    self.pointer = Some(point(position));
                    None
                }
                Event::PointerButton { pos, button, pressed: true, modifiers }
                    if is_on_world(pos) =>
                {
                    self.pointer = Some(point(pos));
                    self.click(pos, button, modifiers.ctrl, time)
                }
                Event::MouseWheel { unit, delta, .. } => {
                    let notches =
                        if unit == MouseWheelUnit::Point { delta.y / 50.0 } else { delta.y };
                    Some(Command::Zoom(1.15_f64.powf(notches.into())))
                }
                Event::Zoom(factor) => Some(Command::Zoom(factor.into())),
                // A window that has just opened says that it has no focus, without having lost it.
                Event::WindowFocused(has_focus) => {
                    let is_lost = std::mem::replace(&mut self.has_focus, has_focus) && !has_focus;
                    is_lost.then(|| self.release_all()).map(|()| Command::FocusLost)
                }
                _ => None,
            });
        }
        commands
    }

    fn key(
        &mut self,
        key: Key,
        pressed: bool,
        repeat: bool,
        bindings: &Bindings,
    ) -> Option<Command> {
        let Some(action) = bindings.action(key) else {
            let speed = SPEED_KEYS
                .iter()
                .find(|entry| entry.0 == key)
                .map(|entry| Command::ChooseSpeed(entry.1));
            return speed
                .or((key == Key::Escape).then_some(Command::Menu))
                .filter(|_| pressed && !repeat);
        };
        self.has_focus = true;
        let was_down = self.down.contains(&action);
        self.down.retain(|&held| held != action);
        if pressed {
            self.down.push(action);
            self.tapped.push(action);
        }
        (pressed && !was_down).then_some(Command::Press(action))
    }

    fn click(
        &mut self,
        position: Pos2,
        button: PointerButton,
        ctrl: bool,
        time: f64,
    ) -> Option<Command> {
        match button {
            PointerButton::Secondary => Some(Command::LayWaypoint(point(position))),
            PointerButton::Primary if ctrl => Some(Command::LayWaypoint(point(position))),
            PointerButton::Primary => {
                let is_second = self.last_click.is_some_and(|(then, there)| {
                    time - then < DOUBLE_CLICK.0 && there.distance(position) < DOUBLE_CLICK.1
                });
                self.last_click = (!is_second).then_some((time, position));
                Some(if is_second {
                    Command::Cruise(point(position))
                } else {
                    Command::Click(point(position))
                })
            }
            _ => None,
        }
    }

    /// For when the release of a key will go elsewhere.
    pub fn release_all(&mut self) {
        self.down.clear();
        self.tapped.clear();
    }

    pub fn is_held(&self, action: Action) -> bool {
        self.down.contains(&action) || self.tapped.contains(&action)
    }

    /// 1 if only `positive` is held, -1 if only `negative` is, and else 0.
    pub fn axis(&self, negative: Action, positive: Action) -> f64 {
        f64::from(i8::from(self.is_held(positive)) - i8::from(self.is_held(negative)))
    }

    /// Toward the pointer, or else the top of the screen; along the player's own axes.
    pub fn facing(&self, camera: &Camera, is_fixed: bool) -> DVec2 {
        let pointed = self
            .pointer
            .filter(|_| !is_fixed)
            .and_then(|pointer| camera.to_view(pointer).try_normalize());
        pointed.unwrap_or(camera.direction_of(DVec2::NEG_Y))
    }

    /// The factor by which the held keys zoom in this many seconds.
    pub fn zoom(&self, seconds: f64) -> f64 {
        (ZOOM_RATE * self.axis(Action::ZoomOut, Action::ZoomIn) * seconds).exp2()
    }

    /// The direction that the movement keys ask for. Seen from the side, left and right walk whatever
    /// the facing.
    pub fn steering(&self, camera: &Camera, facing: DVec2, is_side_view: bool) -> DVec2 {
        self.thrust(
            facing,
            if is_side_view { camera.direction_of(DVec2::NEG_X) } else { facing.perp() },
        )
    }

    fn thrust(&self, facing: DVec2, left: DVec2) -> DVec2 {
        facing * self.axis(Action::Backward, Action::Forward)
            + left * self.axis(Action::Right, Action::Left)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use eframe::egui::{Modifiers, pos2};

    fn key(letter: Key, position: Key, pressed: bool) -> Event {
        Event::Key {
            key: letter,
            physical_key: Some(position),
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        }
    }

    fn read(controls: &mut Controls, events: &[Event]) -> Vec<Command> {
        controls.read(events, 0.0, &Bindings::default(), |_| true)
    }

    #[test]
    fn a_key_pressed_and_released_within_one_frame_counts_for_that_frame() {
        let mut controls = Controls::default();
        read(&mut controls, &[key(Key::W, Key::W, true), key(Key::W, Key::W, false)]);
        assert_eq!(controls.thrust(DVec2::Y, DVec2::NEG_X), DVec2::Y);
        read(&mut controls, &[]);
        assert_eq!(controls.thrust(DVec2::Y, DVec2::NEG_X), DVec2::ZERO);
    }

    #[test]
    fn a_key_is_not_stuck_after_the_focus_is_lost() {
        let mut controls = Controls::default();
        read(&mut controls, &[key(Key::D, Key::D, true)]);
        assert_eq!(controls.thrust(DVec2::Y, DVec2::NEG_X), DVec2::X);
        assert_eq!(read(&mut controls, &[Event::WindowFocused(false)]), [Command::FocusLost]);
        assert_eq!(controls.thrust(DVec2::Y, DVec2::NEG_X), DVec2::ZERO);
    }

    #[test]
    fn keys_go_by_position_on_an_azerty_layout() {
        let mut controls = Controls::default();
        read(&mut controls, &[key(Key::Z, Key::W, true), key(Key::Q, Key::A, true)]);
        assert_eq!(controls.thrust(DVec2::Y, DVec2::NEG_X), DVec2::new(-1.0, 1.0));
    }

    #[test]
    fn the_other_preset_has_s_right_and_d_backward() {
        for (letter, direction) in [(Key::S, DVec2::X), (Key::D, DVec2::NEG_Y)] {
            let mut controls = Controls::default();
            controls.read(&[key(letter, letter, true)], 0.0, &Bindings::s_goes_right(), |_| true);
            assert_eq!(controls.thrust(DVec2::Y, DVec2::NEG_X), direction);
        }
    }

    #[test]
    fn a_double_click_cruises_and_a_ctrl_click_lays_a_waypoint() {
        let click = |modifiers| Event::PointerButton {
            pos: pos2(3.0, 4.0),
            button: PointerButton::Primary,
            pressed: true,
            modifiers,
        };
        let (mut controls, point) = (Controls::default(), DVec2::new(3.0, 4.0));
        assert_eq!(read(&mut controls, &[click(Modifiers::NONE)]), [Command::Click(point)]);
        assert_eq!(read(&mut controls, &[click(Modifiers::NONE)]), [Command::Cruise(point)]);
        assert_eq!(read(&mut controls, &[click(Modifiers::CTRL)]), [Command::LayWaypoint(point)]);
    }
}

//! Turns raw key, pointer, touch and gamepad events into commands and held actions.

use super::touch::{FINGER_REACH, Gesture};
use super::{Action, Bindings, PadReport, Touches};
use crate::geometry::to_dvec2;
use crate::viewport::Viewport;
use eframe::egui::{
    Context, Event, Key, Modifiers, MouseWheelUnit, Order, PointerButton, Pos2, Vec2,
};
use propertime::DVec2;

/// Two clicks or taps this close, in seconds and in points, are a double one.
const DOUBLE_CLICK: (f64, f32) = (0.45, 24.0);
/// The double-click distance is this many times larger for a finger than for a mouse.
const TOUCH_DISTANCE_FACTOR: f32 = 2.5;
/// The mouse means a handle that is within this many points, and drags it once it has moved so many.
const GRAB: [f32; 2] = [14.0, 3.0];
/// Held zoom keys change the range by this many octaves a second.
const ZOOM_RATE: f64 = 1.5;

/// A one-off request from the player. Positions are in window coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Press(Action),
    LayWaypoint(Pos2),
    /// A click or a tap on the handle with this number.
    Choose(usize),
    Drag(usize, Pos2),
    Click(Pos2),
    /// The second of two quick clicks or taps.
    DoubleClick(Pos2),
    Cruise(Pos2),
    /// Zooms in by this factor.
    Zoom(f64),
    Menu,
}

#[derive(Debug, Default)]
pub struct Controls {
    pub touches: Touches,
    pub pointer: Option<Pos2>,
    /// Whether a gamepad's buttons change the plan, instead of acting at once.
    pub is_planning: bool,
    /// The held actions, each with its physical key; `None` for a touch or gamepad button.
    down: Vec<(Action, Option<Key>)>,
    /// The actions pressed in this frame. They count as held for the frame even if already released.
    tapped: Vec<Action>,
    gamepad_stick: Option<Vec2>,
    gamepad_throttle: Option<f64>,
    last_click: Option<(f64, Pos2)>,
    /// The handle that the mouse holds, and where it was pressed until it has begun to drag.
    grabbed: Option<(usize, Option<Pos2>)>,
    /// A mouse press held back from the last frame, because it may turn out to be a touch.
    deferred_press: Option<Event>,
}

impl Controls {
    /// Reads this frame's keys, pointer, touches and gamepad, and returns the resulting commands.
    pub fn take(
        &mut self,
        context: &Context,
        pad: &PadReport,
        bindings: &Bindings,
    ) -> Vec<Command> {
        if context.current_pass_index() > 0 {
            return Vec::new();
        }
        let (events, time) = context.input(|input| (input.events.clone(), input.time));
        let is_on_world = |position| {
            context.layer_id_at(position).is_none_or(|layer| layer.order == Order::Background)
        };
        let mut commands = self.read(events, time, bindings, is_on_world);
        self.read_pad(pad, context.content_rect().center(), &mut commands);
        // A long press or a deferred press must be resolved even if no further event arrives.
        if self.touches.is_down() || self.deferred_press.is_some() {
            context.request_repaint();
        }
        commands
    }

    /// Turns events into commands. Clicks and taps count only where `is_on_world` is true, not on
    /// panels.
    pub(super) fn read(
        &mut self,
        events: Vec<Event>,
        time: f64,
        bindings: &Bindings,
        is_on_world: impl Fn(Pos2) -> bool,
    ) -> Vec<Command> {
        self.tapped.clear();
        let (mut commands, events) = (Vec::new(), self.drop_emulated_mouse_events(events));
        for event in &events {
            commands.extend(match *event {
                Event::Key { key, physical_key, pressed, repeat, modifiers } => {
                    self.key_event((key, physical_key), (pressed, repeat), modifiers, bindings)
                }
                Event::PointerMoved(position) => {
                    self.pointer = Some(position);
                    self.grabbed.as_mut().and_then(|(handle, start)| {
                        start.take_if(|start| start.distance(position) > GRAB[1]);
                        start.is_none().then_some(Command::Drag(*handle, position))
                    })
                }
                Event::PointerButton { button: PointerButton::Primary, pressed: false, .. } => {
                    self.grabbed = None;
                    None
                }
                Event::PointerButton { pos, button, pressed: true, .. } if is_on_world(pos) => {
                    self.pointer = Some(pos);
                    match button {
                        PointerButton::Primary => {
                            self.grabbed = self
                                .touches
                                .handle_at(pos, GRAB[0])
                                .map(|handle| (handle, Some(pos)));
                            let chosen = self.grabbed.map(|grabbed| Command::Choose(grabbed.0));
                            chosen.or_else(|| Some(self.click(pos, time..time, DOUBLE_CLICK.1)))
                        }
                        PointerButton::Secondary => Some(Command::LayWaypoint(pos)),
                        _ => None,
                    }
                }
                Event::MouseWheel { unit, delta, .. } => {
                    let notches =
                        if unit == MouseWheelUnit::Point { delta.y / 50.0 } else { delta.y };
                    Some(Command::Zoom(1.15_f64.powf(notches.into())))
                }
                Event::Zoom(factor) => Some(Command::Zoom(factor.into())),
                _ => None,
            });
        }
        for gesture in self.touches.read(&events, time, is_on_world) {
            commands.extend(match gesture {
                Gesture::Point(at) => {
                    self.pointer = Some(at);
                    None
                }
                Gesture::Tap(at, since) => {
                    let tap = self.click(at, since..time, TOUCH_DISTANCE_FACTOR * DOUBLE_CLICK.1);
                    match (tap, self.touches.handle_at(at, FINGER_REACH)) {
                        (Command::Click(_), Some(handle)) => Some(Command::Choose(handle)),
                        _ => Some(tap),
                    }
                }
                Gesture::Drag(handle, to) => Some(Command::Drag(handle, to)),
                Gesture::LongPress(at) => Some(Command::LayWaypoint(at)),
                Gesture::Pinch(factor) => Some(Command::Zoom(factor.into())),
                Gesture::Button(action, pressed) => self.set_held(action, None, pressed),
            });
        }
        commands
    }

    /// Drops the mouse and zoom events that duplicate a touch: eframe reports a finger as a mouse
    /// too, and Safari a pinch as a zoom too. In a browser the mouse press comes a frame before the
    /// touch, so a press that ends a frame's events is deferred to the next frame.
    fn drop_emulated_mouse_events(&mut self, mut events: Vec<Event>) -> Vec<Event> {
        let earlier = self.deferred_press.take();
        let is_touch = |event: &Event| matches!(event, Event::Touch { .. });
        if self.touches.is_down() || events.iter().any(is_touch) {
            events.retain(|event| is_touch(event) || matches!(event, Event::Key { .. }));
            return events;
        }
        self.deferred_press = events.pop_if(|event| {
            matches!(
                event,
                Event::PointerButton { button: PointerButton::Primary, pressed: true, .. }
            )
        });
        earlier.into_iter().chain(events).collect()
    }

    fn key_event(
        &mut self,
        (letter, position): (Key, Option<Key>),
        (pressed, repeat): (bool, bool),
        modifiers: Modifiers,
        bindings: &Bindings,
    ) -> Option<Command> {
        // The position, not the letter, so that any layout or input method works.
        let key = position.unwrap_or(letter);
        if !pressed && matches!(key, Key::SuperLeft | Key::SuperRight) {
            // macOS reports no release of a key while Command is down.
            self.down.retain(|held| held.1.is_none());
        }
        // In a browser, releasing Ctrl produces a false release, with no position, of every held key.
        let is_real = |held: &(Action, Option<Key>)| held.1 == Some(key) && position.is_none();
        let is_false_release = !pressed && self.down.iter().any(is_real);
        match bindings.action(key) {
            _ if is_false_release || (pressed && bindings.is_shortcut(modifiers)) => None,
            Some(action) => self.set_held(action, position, pressed),
            None => (key == Key::Escape && pressed && !repeat).then_some(Command::Menu),
        }
    }

    fn set_held(&mut self, action: Action, key: Option<Key>, pressed: bool) -> Option<Command> {
        let was_down = self.down.iter().any(|held| held.0 == action);
        self.down.retain(|held| held.0 != action);
        if pressed {
            self.down.push((action, key));
            self.tapped.push(action);
        }
        (pressed && !was_down).then_some(Command::Press(action))
    }

    /// Only the pause between two clicks counts, since a browser can report the last release two frames late.
    fn click(&mut self, position: Pos2, held: std::ops::Range<f64>, max_distance: f32) -> Command {
        let is_second = self.last_click.is_some_and(|(then, there)| {
            held.start - then < DOUBLE_CLICK.0 && there.distance(position) < max_distance
        });
        self.last_click = (!is_second).then_some((held.end, position));
        if is_second { Command::DoubleClick(position) } else { Command::Click(position) }
    }

    /// Reads the sticks and buttons. The right stick puts the pointer at an offset from `middle`.
    pub(super) fn read_pad(&mut self, pad: &PadReport, middle: Pos2, commands: &mut Vec<Command>) {
        use super::pad::ButtonFunction;
        (self.gamepad_stick, self.gamepad_throttle) = (pad.thrust(), pad.throttle());
        self.pointer = pad.aim().map(|aim| middle + aim).or(self.pointer);
        for &(button, pressed) in &pad.buttons {
            // The button may have meant something else when it went down.
            if let ButtonFunction::Action(action) = button.function(!self.is_planning)
                && !pressed
            {
                self.set_held(action, None, false);
            }
            commands.extend(match button.function(self.is_planning) {
                ButtonFunction::Action(action) => self.set_held(action, None, pressed),
                ButtonFunction::Cruise => self.pointer.filter(|_| pressed).map(Command::Cruise),
                ButtonFunction::Menu => pressed.then_some(Command::Menu),
            });
        }
    }

    /// Releases every key and finger. Call it when their release events will go elsewhere.
    pub fn release_all(&mut self) {
        self.down.clear();
        self.tapped.clear();
        self.touches.release_all();
        (self.deferred_press, self.last_click, self.grabbed) = (None, None, None);
    }

    pub fn is_held(&self, action: Action) -> bool {
        self.down.iter().any(|held| held.0 == action) || self.tapped.contains(&action)
    }

    /// 1 if only `positive` is held, -1 if only `negative` is, and else 0.
    pub fn axis(&self, negative: Action, positive: Action) -> f64 {
        f64::from(i8::from(self.is_held(positive)) - i8::from(self.is_held(negative)))
    }

    /// The unit vector toward the pointer, in the player's rest frame. It points to the top of the
    /// screen if `is_fixed`, or if there is no pointer.
    pub fn facing(&self, viewport: &Viewport, is_fixed: bool) -> DVec2 {
        let pointed = self
            .pointer
            .filter(|_| !is_fixed)
            .and_then(|pointer| viewport.position_at(pointer).try_normalize());
        pointed.unwrap_or(viewport.camera.direction_of(DVec2::NEG_Y))
    }

    /// The factor by which the held keys zoom in this many seconds.
    pub fn zoom(&self, seconds: f64) -> f64 {
        (ZOOM_RATE * self.axis(Action::ZoomOut, Action::ZoomIn) * seconds).exp2()
    }

    /// The direction in which a gamepad's stick or a finger pushes.
    pub fn stick(&self, viewport: &Viewport) -> Option<DVec2> {
        let push = self.gamepad_stick.or(self.touches.stick().map(|stick| stick.1))?;
        Some(viewport.camera.direction_of(to_dvec2(push)))
    }

    /// The part of the full thrust that is asked for. Keys and fingers ask for all.
    pub fn throttle(&self) -> f64 {
        self.gamepad_throttle.unwrap_or(1.0)
    }

    /// The thrust direction that a stick or the movement keys ask for. In a side view, left and
    /// right follow the screen instead of `facing`.
    pub fn steering(&self, viewport: &Viewport, facing: DVec2, is_side_view: bool) -> DVec2 {
        let left =
            if is_side_view { viewport.camera.direction_of(DVec2::NEG_X) } else { facing.perp() };
        self.stick(viewport).unwrap_or_else(|| self.thrust(facing, left))
    }

    pub(super) fn thrust(&self, facing: DVec2, left: DVec2) -> DVec2 {
        facing * self.axis(Action::Backward, Action::Forward)
            + left * self.axis(Action::Right, Action::Left)
    }
}

//! Fingers on a screen, as the keys, the stick and the commands that they stand for.

use super::Command;
use crate::bindings::{Action, Bindings};
use crate::geometry::point;
use eframe::egui::{Event, Modifiers, Pos2, Rect, TouchId, TouchPhase, Vec2};

/// A finger that has moved this many points is steering.
const SLACK: f32 = 22.0;
/// Seconds after which a finger that stays put lays a waypoint.
const LONG_PRESS: f64 = 0.55;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Doing {
    /// On the world since this time.
    Resting(f64),
    Steering,
    Pinching,
    Holding(Action),
    Nothing,
}

#[derive(Debug)]
struct Finger {
    id: TouchId,
    start: Pos2,
    at: Pos2,
    doing: Doing,
}

#[derive(Debug, Default)]
pub struct Touches {
    /// Whether the screen has been touched since a key was last pressed.
    pub is_in_use: bool,
    /// Where the buttons were drawn. They are hit here, because widgets follow only one finger.
    pub buttons: Vec<(Rect, Action)>,
    fingers: Vec<Finger>,
}

impl Touches {
    /// Adds the keys that fingers press to `events`, and returns their other commands.
    pub fn read(
        &mut self,
        events: &mut Vec<Event>,
        time: f64,
        bindings: &Bindings,
        is_on_world: impl Fn(Pos2) -> bool,
    ) -> Vec<Command> {
        let (mut commands, mut keys, spread) = (Vec::new(), Vec::new(), self.spread());
        for event in events.iter() {
            match *event {
                Event::Touch { id, phase: TouchPhase::Start, pos, .. }
                    if self.fingers.iter().all(|finger| finger.id != id) =>
                {
                    let button =
                        self.buttons.iter().find(|button| button.0.expand(3.0).contains(pos));
                    let rests =
                        if is_on_world(pos) { Doing::Resting(time) } else { Doing::Nothing };
                    keys.extend(button.map(|button| (button.1, true)));
                    self.fingers.push(Finger {
                        id,
                        start: pos,
                        at: pos,
                        doing: button.map_or(rests, |button| Doing::Holding(button.1)),
                    });
                    self.is_in_use = true;
                }
                Event::Touch { id, phase: TouchPhase::Start | TouchPhase::Move, pos, .. } => {
                    self.fingers
                        .iter_mut()
                        .filter(|finger| finger.id == id)
                        .for_each(|finger| finger.at = pos);
                }
                Event::Touch { id, .. } => {
                    for finger in self.fingers.extract_if(.., |finger| finger.id == id) {
                        if let Doing::Holding(action) = finger.doing {
                            keys.push((action, false));
                        }
                    }
                }
                Event::Key { .. } => self.is_in_use = false,
                _ => {}
            }
        }
        let is_on_world_now =
            |finger: &&mut Finger| !matches!(finger.doing, Doing::Holding(_) | Doing::Nothing);
        let is_pinch = self.fingers.iter_mut().filter(is_on_world_now).count() > 1;
        for finger in self.fingers.iter_mut().filter(is_on_world_now) {
            finger.doing = match finger.doing {
                _ if is_pinch => Doing::Pinching,
                Doing::Resting(_) if finger.at.distance(finger.start) > SLACK => Doing::Steering,
                Doing::Resting(since) if time - since > LONG_PRESS => {
                    commands.push(Command::LayWaypoint(point(finger.start)));
                    Doing::Nothing
                }
                doing => doing,
            };
        }
        commands.extend(
            spread.zip(self.spread()).map(|(before, now)| Command::Zoom((now / before).into())),
        );
        // The aim stays where the world was last touched.
        events.retain(|event| !matches!(*event, Event::PointerMoved(at) if self.is_in_use && !is_on_world(at)));
        events.extend(keys.into_iter().map(|(action, pressed)| Event::Key {
            key: bindings.key(action),
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        }));
        commands
    }

    fn spread(&self) -> Option<f32> {
        let mut pair = self.fingers.iter().filter(|finger| finger.doing == Doing::Pinching);
        Some(pair.next()?.at.distance(pair.next()?.at).max(1.0))
    }

    /// Where the steering finger came down, and how far it has gone.
    pub fn stick(&self) -> Option<(Pos2, Vec2)> {
        let finger = self.fingers.iter().find(|finger| finger.doing == Doing::Steering)?;
        Some((finger.start, finger.at - finger.start)).filter(|stick| stick.1.length() > SLACK)
    }

    /// Whether a long press may be under way, which needs frames though nothing moves.
    pub fn is_down(&self) -> bool {
        !self.fingers.is_empty()
    }

    pub fn release_all(&mut self) {
        self.fingers.clear();
    }
}

//! Fingers on a screen, and the gestures that they make.

use super::Action;
use eframe::egui::{Event, Pos2, Rect, TouchId, TouchPhase, Vec2};

/// A finger that has moved this many points is steering.
const SLACK: f32 = 22.0;
/// Seconds after which a finger that stays put has made a long press.
const LONG_PRESS: f64 = 0.55;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    /// A finger is here on the world.
    Point(Pos2),
    Tap(Pos2),
    LongPress(Pos2),
    /// By this factor.
    Pinch(f32),
    /// Pressed or released.
    Button(Action, bool),
}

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

impl Finger {
    fn is_on_world(&self) -> bool {
        !matches!(self.doing, Doing::Holding(_) | Doing::Nothing)
    }
}

#[derive(Debug, Default)]
pub struct Touches {
    /// Where the buttons were drawn. They are hit here, because widgets follow only one finger.
    pub buttons: Vec<(Rect, Action)>,
    fingers: Vec<Finger>,
}

impl Touches {
    pub(super) fn read(
        &mut self,
        events: &[Event],
        time: f64,
        is_on_world: impl Fn(Pos2) -> bool,
    ) -> Vec<Gesture> {
        let mut gestures = Vec::new();
        for event in events {
            let Event::Touch { id, phase, pos, .. } = *event else { continue };
            match (phase, self.fingers.iter().position(|finger| finger.id == id)) {
                (TouchPhase::Start, None) => {
                    let rests =
                        if is_on_world(pos) { Doing::Resting(time) } else { Doing::Nothing };
                    gestures.extend(self.land(id, pos, rests));
                }
                (TouchPhase::Start | TouchPhase::Move, Some(index)) => {
                    gestures.extend(self.slide(index, pos))
                }
                (_, Some(index)) => gestures.extend(match self.fingers.remove(index).doing {
                    Doing::Holding(action) => Some(Gesture::Button(action, false)),
                    Doing::Resting(_) if phase == TouchPhase::End => Some(Gesture::Tap(pos)),
                    _ => None,
                }),
                (_, None) => {}
            }
        }
        for finger in &mut self.fingers {
            if matches!(finger.doing, Doing::Resting(since) if time - since > LONG_PRESS) {
                gestures.push(Gesture::LongPress(finger.start));
                finger.doing = Doing::Nothing;
            }
        }
        gestures
    }

    /// A finger comes down on a button, or else starts `doing` this.
    fn land(&mut self, id: TouchId, at: Pos2, doing: Doing) -> Option<Gesture> {
        let button = self.buttons.iter().find(|button| button.0.expand(3.0).contains(at));
        let doing = button.map_or(doing, |button| Doing::Holding(button.1));
        self.fingers.push(Finger { id, start: at, at, doing });
        if self.fingers.iter().filter(|finger| finger.is_on_world()).count() > 1 {
            for finger in self.fingers.iter_mut().filter(|finger| finger.is_on_world()) {
                finger.doing = Doing::Pinching;
            }
        }
        match self.fingers.last()?.doing {
            Doing::Holding(action) => Some(Gesture::Button(action, true)),
            Doing::Resting(_) => Some(Gesture::Point(at)),
            _ => None,
        }
    }

    fn slide(&mut self, index: usize, to: Pos2) -> Option<Gesture> {
        let (spread, finger) = (self.spread(), &mut self.fingers[index]);
        finger.at = to;
        if matches!(finger.doing, Doing::Resting(_)) && to.distance(finger.start) > SLACK {
            finger.doing = Doing::Steering;
        }
        match finger.doing {
            Doing::Steering => Some(Gesture::Point(to)),
            Doing::Pinching => Some(Gesture::Pinch(self.spread()? / spread?)),
            _ => None,
        }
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

    pub(super) fn is_down(&self) -> bool {
        !self.fingers.is_empty()
    }

    pub(super) fn release_all(&mut self) {
        self.fingers.clear();
    }
}

//! Fingers on a screen, and the gestures that they make.

use super::Action;
use eframe::egui::{Event, Pos2, Rect, TouchId, TouchPhase, Vec2};

/// A finger that has moved this many points is steering, not tapping.
const DRAG_THRESHOLD: f32 = 22.0;
/// A finger means a handle that is within this many points.
pub const FINGER_REACH: f32 = 28.0;
/// Seconds after which a finger that stays put has made a long press.
const LONG_PRESS: f64 = 0.55;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    /// A finger points at this position in the window, outside any panel.
    Point(Pos2),
    /// A finger that came down at this time has been lifted.
    Tap(Pos2, f64),
    LongPress(Pos2),
    /// The handle with this number has been dragged to a position.
    Drag(usize, Pos2),
    /// The distance between two fingers has grown by this factor.
    Pinch(f32),
    /// An on-screen button was pressed (`true`) or released.
    Button(Action, bool),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum FingerState {
    /// Down outside any panel since this time, in seconds. It may become a tap, a long press or a drag.
    Pressed(f64),
    Steering,
    /// Moving the handle with this number.
    Dragging(usize),
    Pinching,
    Holding(Action),
    /// Down on a panel, or already reported as a long press.
    Ignored,
}

#[derive(Debug)]
struct Finger {
    id: TouchId,
    start: Pos2,
    at: Pos2,
    state: FingerState,
}

impl Finger {
    fn is_on_world(&self) -> bool {
        !matches!(self.state, FingerState::Holding(_) | FingerState::Ignored)
    }
}

#[derive(Debug, Default)]
pub struct Touches {
    /// Where the on-screen buttons were drawn. They are hit-tested here, since egui follows one
    /// finger only.
    pub buttons: Vec<(Rect, Action)>,
    /// The things in the world that can be dragged, each with its number and where it was drawn.
    pub handles: Vec<(usize, Pos2)>,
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
                    let state = if is_on_world(pos) {
                        FingerState::Pressed(time)
                    } else {
                        FingerState::Ignored
                    };
                    gestures.extend(self.finger_down(id, pos, state));
                }
                (TouchPhase::Start | TouchPhase::Move, Some(index)) => {
                    gestures.extend(self.finger_moved(index, pos))
                }
                (_, Some(index)) => gestures.extend(match self.fingers.remove(index).state {
                    FingerState::Holding(action) => Some(Gesture::Button(action, false)),
                    FingerState::Pressed(since) if phase == TouchPhase::End => {
                        Some(Gesture::Tap(pos, since))
                    }
                    _ => None,
                }),
                (_, None) => {}
            }
        }
        for finger in &mut self.fingers {
            if matches!(finger.state, FingerState::Pressed(since) if time - since > LONG_PRESS) {
                gestures.push(Gesture::LongPress(finger.start));
                finger.state = FingerState::Ignored;
            }
        }
        gestures
    }

    /// Adds a finger. It holds the button under it, or starts a pinch, or else begins in `state`.
    fn finger_down(&mut self, id: TouchId, at: Pos2, state: FingerState) -> Option<Gesture> {
        let button = self.buttons.iter().find(|button| button.0.expand(3.0).contains(at));
        let state = button.map_or(state, |button| FingerState::Holding(button.1));
        self.fingers.push(Finger { id, start: at, at, state });
        if self.fingers.iter().filter(|finger| finger.is_on_world()).count() > 1 {
            for finger in self.fingers.iter_mut().filter(|finger| finger.is_on_world()) {
                finger.state = FingerState::Pinching;
            }
        }
        match self.fingers.last()?.state {
            FingerState::Holding(action) => Some(Gesture::Button(action, true)),
            FingerState::Pressed(_) => Some(Gesture::Point(at)),
            _ => None,
        }
    }

    fn finger_moved(&mut self, index: usize, to: Pos2) -> Option<Gesture> {
        let handle = self.handle_at(self.fingers[index].start, FINGER_REACH);
        let (spread, finger) = (self.pinch_distance(), &mut self.fingers[index]);
        finger.at = to;
        if matches!(finger.state, FingerState::Pressed(_))
            && to.distance(finger.start) > DRAG_THRESHOLD
        {
            finger.state = handle.map_or(FingerState::Steering, FingerState::Dragging);
        }
        match finger.state {
            FingerState::Steering => Some(Gesture::Point(to)),
            FingerState::Dragging(handle) => Some(Gesture::Drag(handle, to)),
            FingerState::Pinching => Some(Gesture::Pinch(self.pinch_distance()? / spread?)),
            _ => None,
        }
    }

    /// The number of the nearest handle within `reach` points. Of several at one place, that is the last.
    pub(super) fn handle_at(&self, at: Pos2, reach: f32) -> Option<usize> {
        let near = self.handles.iter().rev().filter(|handle| handle.1.distance(at) <= reach);
        near.min_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at))).map(|handle| handle.0)
    }

    fn pinch_distance(&self) -> Option<f32> {
        let mut pair = self.fingers.iter().filter(|finger| finger.state == FingerState::Pinching);
        Some(pair.next()?.at.distance(pair.next()?.at).max(1.0))
    }

    /// The virtual stick: where the steering finger came down, and its offset from there.
    pub fn stick(&self) -> Option<(Pos2, Vec2)> {
        let finger = self.fingers.iter().find(|finger| finger.state == FingerState::Steering)?;
        Some((finger.start, finger.at - finger.start))
            .filter(|stick| stick.1.length() > DRAG_THRESHOLD)
    }

    pub(super) fn is_down(&self) -> bool {
        !self.fingers.is_empty()
    }

    pub(super) fn release_all(&mut self) {
        self.fingers.clear();
    }
}

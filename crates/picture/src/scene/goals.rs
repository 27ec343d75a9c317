use super::{BOLD, FINE, GREEN, Scene, YELLOW};
use crate::Light;
use propertime::{DVec2, Goal, Window};
use std::f64::consts::TAU;

/// The pointer to a goal that is off the screen stays this far inside its edges.
const POINTER_INSET: DVec2 = DVec2::new(46.0, 150.0);

/// A goal's conditions, one short phrase each.
pub fn goal_terms(goal: &Goal, c: f64) -> Vec<String> {
    let term =
        |name: &str, window: Window, show: &dyn Fn(f64) -> String| match (window.min, window.max) {
            (Some(min), Some(max)) => Some(format!("{name} {} to {}", show(min), show(max))),
            (Some(min), None) => Some(format!("{name} at least {}", show(min))),
            (None, Some(max)) => Some(format!("{name} at most {}", show(max))),
            (None, None) => None,
        };
    let seconds = |value: f64| format!("{value} s");
    let part_of_c = |value: f64| format!("{}c", (value / c) as f32);
    [
        term("own time", goal.own_time, &seconds),
        term("world time", goal.world_time, &seconds),
        term("speed", goal.speed, &part_of_c),
    ]
    .into_iter()
    .flatten()
    .collect()
}

impl Scene<'_> {
    pub(super) fn goals(&mut self) {
        let world = self.view.world();
        let next = world.goals_reached().len();
        for (index, goal) in world.goals().iter().enumerate() {
            if index == next {
                self.next_goal(goal);
            } else if world.goals().get(next).is_none_or(|next| next.position != goal.position) {
                self.ring(
                    goal.position,
                    goal.radius,
                    if index < next { (FINE, GREEN, 0.6) } else { (FINE, YELLOW, 0.4) },
                );
            }
        }
    }

    fn next_goal(&mut self, goal: &Goal) {
        self.ring(goal.position, goal.radius, (BOLD, YELLOW, 1.15));
        let Some(centre) = self.view.place(goal.position) else { return };
        // It turns by its own clock, at the event that is in view.
        for arc in 0..3 {
            let start = centre.tau + TAU * f64::from(arc) / 3.0;
            self.fixed(
                |share| {
                    goal.position + DVec2::from_angle(start + 1.3 * share) * (0.68 * goal.radius)
                },
                2,
                (FINE, YELLOW, 0.8),
            );
        }
        if self.view.is_second_image() {
            return;
        }
        let (at, light) = (self.camera.to_screen(centre.position), Light::received(YELLOW, 1.0));
        let (middle, room) = (
            0.5 * self.camera.size,
            (0.5 * self.camera.size - POINTER_INSET).max(0.2 * self.camera.size),
        );
        if (at - middle).abs().cmple(middle).all() {
            for (row, term) in (0..).zip(goal_terms(goal, self.view.world().c())) {
                let below = goal.radius * self.camera.scale + 18.0 + 17.0 * f64::from(row);
                self.picture.label(at + DVec2::Y * below, term, 14.0, light);
            }
        } else {
            let tip = middle + (at - middle) / ((at - middle).abs() / room).max_element();
            let back = (middle - at).normalize() * 13.0;
            self.chevron(BOLD, tip, back, light);
            self.picture.label(
                tip + 3.0 * back,
                format!("{:.0} m", centre.position.length()),
                14.0,
                light,
            );
        }
    }
}

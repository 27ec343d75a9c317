//! Draws the goals, their conditions, and a pointer to one that is off the screen.

use super::{BOLD, FINE, GREEN, Scene, YELLOW};
use crate::Light;
use crate::goal_terms;
use propertime::{DVec2, Goal, Who};
use std::f64::consts::TAU;

/// The pointer to a goal that is off the screen stays this many points inside the edges.
const POINTER_INSET: DVec2 = DVec2::new(46.0, 150.0);

impl Scene<'_> {
    pub(super) fn draw_goals(&mut self) {
        let world = self.view.world();
        for who in Who::ALL {
            let own = world.goals().iter().enumerate().filter(|goal| goal.1.who == who);
            // A level may have goals but no pilot to reach them.
            let next = match world.pilot(who) {
                Some(pilot) => pilot.goals_left().next(),
                None => own.clone().next(),
            };
            for (index, goal) in own {
                match next {
                    Some((next, _)) if next == index => self.draw_next_goal(goal),
                    Some((_, next)) if next.position == goal.position => {}
                    Some((next, _)) if next < index => {
                        self.draw_ring(goal.position, goal.radius, (FINE, YELLOW, 0.4))
                    }
                    _ => self.draw_ring(goal.position, goal.radius, (FINE, GREEN, 0.6)),
                }
            }
        }
    }

    /// Draws the goal that a pilot must reach next, with its conditions, or a pointer if it is off the
    /// screen.
    fn draw_next_goal(&mut self, goal: &Goal) {
        let Some(centre) = self.view.place(goal.position) else { return };
        let is_open = self.view.world().is_goal_open(goal, centre.time);
        self.draw_ring(
            goal.position,
            goal.radius,
            if is_open { (BOLD, YELLOW, 1.15) } else { (FINE, YELLOW, 0.55) },
        );
        if !is_open {
            // The label goes above the middle, because the player or a lock often stands there.
            let above = DVec2::NEG_Y * (0.6 * goal.radius * self.camera.scale);
            self.label(
                self.camera.to_screen(centre.position) + above,
                self.text("picture-shut"),
                13.0,
                Light::received(YELLOW, 1.0),
            );
        }
        // An open goal has three arcs, which turn by the goal's own clock at the event that is in view.
        for arc in 0..if is_open { 3 } else { 0 } {
            let start = centre.tau + TAU * f64::from(arc) / 3.0;
            self.draw_static_curve(
                |fraction| {
                    goal.position + DVec2::from_angle(start + 1.3 * fraction) * (0.68 * goal.radius)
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
            for (row, term) in
                (0..).zip(goal_terms(goal, self.view.world().c(), self.style.language))
            {
                let below = goal.radius * self.camera.scale + 18.0 + 17.0 * f64::from(row);
                self.label(at + DVec2::Y * below, term, 14.0, light);
            }
        } else {
            let tip = middle + (at - middle) / ((at - middle).abs() / room).max_element();
            let back = (middle - at).normalize() * 13.0;
            self.draw_arrowhead(BOLD, tip, back, light);
            self.label(tip + 3.0 * back, format!("{:.0} m", centre.position.length()), 14.0, light);
        }
    }
}

//! The forces that act on each stepped body by itself: thrust, drag and gravity.
//!
//! A body that is not stepped feels thrust and gravity in closed form, through its drive. A pilot
//! in a manoeuvre is not stepped, and feels none of these.
//!
//! A new force needs its kick in [`Forces::apply`], a say in [`Forces::act_on_all`] and
//! [`Forces::bring_to_rest`], and a term in `prediction/thresholds.rs` if it can press a body against
//! something. A force between two bodies is a kind of link, and belongs in `link`.

use crate::DVec2;
use crate::body::{Bodies, Body, SolverBodies, is_side_view};
use crate::spacetime::{FourVelocity, Spacetime};

#[derive(Clone, Copy, Debug)]
pub struct Forces {
    /// The rate at which a body loses momentum to the floor, per second of world time.
    pub drag: f64,
}

impl Forces {
    /// Whether a force with no closed form acts on every free body, so that all must be stepped.
    pub fn act_on_all(&self, spacetime: &Spacetime) -> bool {
        self.drag > 0.0 && !is_side_view(spacetime)
    }

    /// Whether a force takes energy from a body that nothing drives, so that it will come to rest.
    pub fn bring_to_rest(&self, body: &Body) -> bool {
        self.drag > 0.0 && body.drive.thrust == DVec2::ZERO && body.link_acceleration == DVec2::ZERO
    }

    /// Changes the velocities of the stepped `solver_bodies` by `duration` of each force.
    pub fn apply(&self, bodies: &Bodies, solver_bodies: &mut SolverBodies, duration: f64) {
        let (spacetime, slowing) = (bodies.spacetime(), libm::exp(-self.drag * duration));
        for solver_body in &mut solver_bodies.list {
            let (body, frame) = (&bodies[solver_body.id], solver_body.start.frame);
            if !body.stepped {
                continue;
            }
            let (mut velocity, position) = (solver_body.velocity, frame.origin.position);
            if let Some(motor) = body.motor() {
                let local_duration = duration * spacetime.chart(position).lapse;
                velocity = motor.accelerate(frame, velocity, local_duration, bodies.c());
            }
            // Seen from the side, there is a floor to drag on only where something is touched.
            if !bodies.is_side_view() || body.pressed > 0 {
                velocity = FourVelocity::from_proper(velocity.proper() * slowing);
                solver_body.spin *= slowing;
            }
            velocity = spacetime.fall(position, velocity, duration);
            solver_body.forced |= velocity != solver_body.velocity;
            solver_body.velocity = velocity;
        }
    }
}

//! The forces that act on each stepped body by itself: thrust, torque, drag and gravity.
//!
//! A body that is not stepped feels thrust and gravity in closed form, through its drive. A pilot
//! in a manoeuvre is not stepped, and feels none of these.
//!
//! A new force needs its kick in [`apply_forces`], a say in [`Bodies::wants_steps`] and
//! [`Bodies::longest_step`], and a term in `prediction/thresholds.rs` if it can press a body against
//! something. A force between two bodies is a kind of link, and belongs in `link`.

use crate::body::{Bodies, SolverBodies};
use crate::spacetime::FourVelocity;

/// Changes the velocities of the stepped `solver_bodies` by `duration` of each force.
pub fn apply_forces(bodies: &Bodies, solver_bodies: &mut SolverBodies, duration: f64) {
    let (spacetime, slowing) = (bodies.spacetime(), libm::exp(-bodies.drag() * duration));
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
        if body.torque() != 0.0 {
            solver_body.spin +=
                body.torque() * duration * spacetime.chart(position).lapse / velocity.gamma();
            solver_body.forced = true;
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

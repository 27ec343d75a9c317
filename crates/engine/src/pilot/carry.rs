//! Picking up, carrying and dropping the one object that a pilot can hold.

use super::handling::Ability;
use super::state::Pilot;
use crate::DVec2;
use crate::body::{Bodies, Body, BodyId, Join, Role};
use crate::common::time_after;
use crate::physics::Physics;
use crate::shape::inverse_rotation;
use crate::spacetime::{FourVelocity, Frame, Moment};

/// How far from the carrier's rim an object can be picked up, in the carrier's radii.
const PICKUP_REACH: f64 = 3.0;
/// A load that overlaps solid things on both sides by this fraction of its size is dropped.
const WEDGED_DEPTH: f64 = 0.01;
/// A load is checked for having grown into something each time that its rapidity may have changed by this much.
const CHECK_RAPIDITY: f64 = 0.01;

/// The distance from `place` to a body's nearest edge or its disc, in its own frame at a world time.
fn distance_to_surface(body: &Body, place: DVec2, time: f64, c: f64) -> f64 {
    let Moment { frame, tau } = body.at(time, c);
    let offset = frame.velocity.stretch(place - frame.origin.position);
    let to_disc = offset.length() - body.radius;
    let Some(graph) = &body.graph else { return to_disc };
    let drawn = inverse_rotation(frame.turn.rotate(body.turn(tau))).rotate(offset);
    (0..graph.edges.len())
        .map(|edge| graph.curve(edge, tau).distance(drawn))
        .fold(to_disc, f64::min)
}

impl Pilot {
    /// The object that the pilot would pick up at a world time: the nearest one that is not behind a
    /// wall or a scripted body.
    pub fn within_reach(&self, physics: &Physics, time: f64) -> Option<BodyId> {
        let (bodies, c) = (&physics.bodies, physics.bodies.c());
        let centre = |body: &Body| body.at(time, c).frame.origin.position;
        let (holder, reach) =
            (centre(&bodies[self.body]), (1.0 + PICKUP_REACH) * bodies[self.body].size());

        (bodies.iter())
            .filter(|(_, body)| body.portable && body.role == Role::Free && body.ended().is_none())
            .map(|(id, body)| (distance_to_surface(body, holder, time, c), id))
            .filter(|&(distance, id)| distance <= reach && physics.can_reach(holder, id, 0.0, time))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|nearest| nearest.1)
    }

    /// Drops its load, or else picks up what is within reach.
    pub fn toggle_carry(&mut self, physics: &mut Physics) {
        if self.held.is_some() {
            self.drop_load(physics);
        } else if self.allows(Ability::Carry)
            && let Some(id) = self.within_reach(physics, physics.bodies.now())
        {
            (self.held, self.load_checked) = (Some(id), f64::NEG_INFINITY);
            self.turn_at_last_pull = physics.bodies.moment(self.body).frame.turn;
            physics.bodies.lift(self.body, id);
            physics.links.regroup_soon();
        }
    }

    pub(super) fn drop_load(&mut self, physics: &mut Physics) {
        let Some(load) = self.held.take() else { return };
        let Physics { bodies, predictor, links, .. } = physics;
        // The two start at one place, so they pass through each other until they are clear.
        let clear = bodies[load].reach() + bodies[self.body].reach();
        if bodies[load].role == Role::Lifted && bodies[load].ended().is_none() {
            // The speed at which it was being fetched is not the pilot's to give.
            let (moment, velocity) = (bodies.moment(load), bodies.moment(self.body).frame.velocity);
            let frame = Frame { turn: moment.frame.turn, ..moment.frame.boosted_to(velocity) };
            bodies.set_course(load, Moment { frame, ..moment }, Join::Smooth);
        }
        bodies.detach(load);
        predictor.filter_mut().ignore(bodies, [load, self.body], clear);
        links.regroup_soon();
    }

    /// Draws a lifted object toward the pilot by one tick, and grips it when it gets there. Returns
    /// whether it was still being lifted.
    pub(super) fn tick_load(&mut self, physics: &mut Physics, tick: f64) -> bool {
        let (Some(load), bodies) = (self.held, &mut physics.bodies) else { return false };
        if bodies[load].role == Role::Carried {
            if bodies[self.body].pressed > 0 {
                self.check_load(physics);
            }
            return false;
        }
        let (holder, lifted, c) = (bodies.moment(self.body).frame, bodies.moment(load), bodies.c());
        let chart = bodies.spacetime().chart(holder.origin.position);
        let apart = chart.to_local(holder.origin.position - lifted.frame.origin.position);
        let pace = 0.5 * c;
        let remaining = holder.velocity.stretch(apart);
        if remaining.length() > pace * tick * chart.lapse / holder.velocity.gamma() {
            let toward = FourVelocity::from_beta(remaining.normalize() * (pace / c))
                .unwrap_or(FourVelocity::REST);
            // Its axes turn as the carrier's do, and not by the way in which it is fetched.
            let turn = match std::mem::replace(&mut self.turn_at_last_pull, holder.turn) {
                before if before == holder.turn => lifted.frame.turn,
                before => inverse_rotation(before).rotate(holder.turn).rotate(lifted.frame.turn),
            };
            let frame = Frame { turn, ..lifted.frame.boosted_to(holder.velocity.compose(toward)) };
            bodies.set_course(load, Moment { frame, ..lifted }, Join::Smooth);
            // Nothing is solid to it on its way, so it falls from the hands before it gets to a wall.
            let next = frame.origin.position + frame.velocity.beta() * (c * tick * chart.lapse);
            let (time, carried_by) =
                (frame.origin.time, holder.velocity.beta() * (c * tick * chart.lapse));
            let mut points = physics.links.outline(&physics.bodies, load, time).into_iter().skip(1);
            let is_dragged_in = |point| physics.is_barred((point, point + carried_by), load, time);
            if !physics.can_reach(next, load, 0.0, time)
                || (carried_by != DVec2::ZERO && points.any(is_dragged_in))
            {
                self.drop_load(physics);
            }
        } else {
            bodies.attach(self.body, load);
            physics.links.regroup_soon();
        }
        true
    }

    /// The world time at which `check_load` must be called. The ticks call it for a pressed carrier.
    pub(super) fn next_load_check(&self, bodies: &Bodies) -> f64 {
        let (body, checked) = (&bodies[self.body], self.load_checked);
        let piece = body.worldline.last();
        if bodies.load_of(self.body).is_none() || body.pressed > 0 {
            return f64::INFINITY;
        } else if checked < piece.start_time() && !body.stepped {
            return bodies.now();
        }
        let acceleration = body.drive.thrust.length()
            + body.link_acceleration.length()
            + bodies.spacetime().pull(piece.start().origin.position).length()
            + bodies.drag()
                * bodies.c()
                * piece.start().velocity.beta().length()
                * f64::from(body.stepped);
        let gamma = bodies.moment(self.body).frame.velocity.gamma();
        time_after(checked.max(0.0), CHECK_RAPIDITY * gamma * bodies.c() / acceleration)
    }

    /// A load that has grown into something solid pushes the carrier clear, or is dropped if there is
    /// no room for it.
    pub(super) fn check_load(&mut self, physics: &mut Physics) {
        let bodies = &mut physics.bodies;
        let Some(load) = bodies.load_of(self.body) else { return };
        self.load_checked = bodies.now();
        let (depth, mut normals) = (WEDGED_DEPTH * bodies[load].size(), Vec::new());
        physics.predictor.visit_contacts(bodies, load, 0.0, |_, point| {
            normals.extend((point.gap < -depth).then_some(point.normal))
        });
        if normals.iter().any(|a| normals.iter().any(|b| a.dot(*b) < -0.5)) {
            self.drop_load(physics);
        } else if !normals.is_empty() && bodies[self.body].pressed == 0 {
            bodies.end_manoeuvre(self.body);
            bodies.press(self.body);
            bodies.relaunch(self.body);
        }
    }
}

//! Moves bodies out of overlaps, and lets lagging shapes grow into the room that there is. Neither
//! adds to a speed, so neither makes energy.

use super::island::Island;
use super::resting::{RestingContact, Support, skin};
use super::row::Limit;
use super::solver::{Accuracy, solve_linearly};
use super::{ContactSolver, Touch};
use crate::body::{Bodies, Body, BodyId, Collider, Role, SolverBody, TickLevel};
use crate::common::effort;
use crate::geometry::{in_order, is_within, pair_size};
use crate::prediction::{TICK_MARGIN, move_together};
use crate::spacetime::FourVelocity;
use glam::DVec3;

/// An overlap of less than this part of a pair's size is left as it is.
pub const SLOP: f64 = 1e-4;
/// In an overlap of more than this part, the side from which a moving body has come means nothing.
const DEEP: f64 = 0.5;
/// The part of an overlap that a tick removes, and the most that it may be of the pair's size.
const EASING: f64 = 0.25;
const LONGEST_SHIFT: f64 = 0.025;

/// The velocity that is left to a body once it has paid, as far as it can, for rising to a lapse that is
/// greater by the part `lift`. A shape that grows against a floor would otherwise gain energy at each bounce.
fn slowed_by(lift: f64, velocity: FourVelocity) -> FourVelocity {
    if lift <= 0.0 || velocity == FourVelocity::REST {
        return velocity;
    }
    let left = 1.0 - lift * (2.0 + lift) / velocity.proper().length_squared();
    FourVelocity::from_proper(velocity.proper() * (left.max(0.0).sqrt() / (1.0 + lift)))
}

impl Island {
    /// Shifts the island's bodies to close its hinges, lessen its overlaps and make room for shapes that
    /// must grow. Returns whether they moved too little to see.
    pub fn separate(
        &mut self,
        bodies: &Bodies,
        list: &mut [SolverBody],
        contacts: &[RestingContact],
        supports: &mut [Support],
    ) -> bool {
        let (c, tick) = (bodies.c(), self.level.step());
        let (mut rows, mut is_needed, mut is_settled) =
            (Vec::with_capacity(self.contacts.len()), false, true);
        for &(index, first) in &self.contacts {
            let (RestingContact { touch: Touch { pair, point }, hinge, .. }, mut row) =
                (&contacts[index], self.rows[first]);
            let (size, other) = (pair_size(bodies, *pair), bodies.yielding(pair.1));
            let longest = (LONGEST_SHIFT * size).min(0.1 * c * tick);
            let (growth, slop) = (
                bodies.growths(*pair, point.point, point.normal).iter().sum::<f64>(),
                (SLOP * size).min(0.5 * point.give),
            );
            // Discs that overlap under no force are left alone, as after a bounce that has made them grow.
            let is_eased = [Some(pair.0), other].into_iter().flatten().any(|id| {
                bodies[id].solid_graph().is_some()
                    || bodies[id].role == Role::Carried
                    || bodies[id].is_parting()
            }) || row.terms().iter().any(|term| list[term.slot].forced);
            row.target = if hinge.is_some() {
                -point.gap
            } else if growth > point.gap.max(0.0) {
                (growth - point.gap).min(longest)
            } else if is_eased && point.gap < -slop {
                // A thin edge must not stay on the wrong side of another.
                let easing = if point.is_thin { 1.0 } else { EASING };
                (easing * (-point.gap - 0.5 * slop)).min(longest)
            } else {
                // What is left of the gap once this tick's motion has had its part.
                (row.target - row.speed(|slot| list[slot].rates()))
                    .min(0.0)
                    .max(-point.gap.max(0.0) / (c * tick))
                    * c
                    * tick
            };
            row.impulse = 0.0;
            is_needed |= row.target > 0.0 || (hinge.is_some() && point.gap.abs() > 1e-12 * size);
            rows.push(row);
        }
        if !is_needed {
            return true;
        }
        self.slots.iter().for_each(|&slot| self.rates[slot] = DVec3::ZERO);
        let accuracy = Accuracy::within(1e-3, 2000, 2, rows.len());
        // Weighted by energy, the shifts leave the centre of energy where it is, so gravity does no work.
        let respond = |slot: usize, push: DVec3| {
            let body = &list[slot];
            let turn = if push.z == 0.0 { 0.0 } else { push.z * body.mass / body.hoop };
            push.truncate().extend(turn) / body.energy()
        };
        let work = solve_linearly(&mut rows, respond, &mut self.rates, accuracy);
        bodies.effort().spend(effort::ROW * work);
        for &slot in &self.slots {
            let (solved, shift) = (&mut list[slot], self.rates[slot]);
            let body = &bodies[solved.id];
            // In a wedge no shift would be enough, so each is cut short.
            let room = supports[slot].room.unwrap_or(f64::INFINITY);
            let shift =
                shift.clamp_length_max(room.min(2.0 * LONGEST_SHIFT * body.size()).max(0.0));
            let origin = &mut solved.start.frame.origin.position;
            let chart = bodies.spacetime().chart(*origin);
            *origin += chart.to_map(shift.truncate());
            if bodies.is_lagging(solved.id) {
                let lift = bodies.spacetime().chart(*origin).lapse / chart.lapse - 1.0;
                solved.velocity = slowed_by(lift, solved.velocity);
            }
            solved.nudge = if shift.z == 0.0 { 0.0 } else { shift.z / body.hoop_radius() };
            supports[slot].is_unsettled = shift.length() >= 0.5 * SLOP * body.size();
            is_settled &= !supports[slot].is_unsettled;
            supports[slot].is_shifted = shift != DVec3::ZERO;
        }
        for row in rows.iter().filter(|row| row.limit == Limit::Push && row.impulse > 0.0) {
            row.terms().iter().for_each(|term| supports[term.slot].is_loaded = true);
        }
        is_settled
    }
}

impl ContactSolver<'_> {
    /// Relaxes each lagging shape of one level as far as its neighbours allow. One that they hinder is
    /// pressed, so that the next tick makes room. Returns whether any has changed.
    pub fn relax_shapes(&mut self, level: TickLevel) -> bool {
        let is_due =
            |&id: &BodyId| self.bodies.tick_level(id) == level && !self.bodies[id].is_asleep();
        let (bodies, mut has_changed, mut parts) = (&*self.bodies, false, Vec::new());
        for id in bodies.lagging().filter(is_due) {
            let mut part = 1.0_f64;
            let margin = |_| Some(2.0 * bodies.longest_relaxation(id));
            self.predictor.visit_manifolds(
                bodies,
                id,
                &mut self.contacts.manifold,
                margin,
                |pair, points| {
                    for point in points {
                        let growths = bodies.growths(pair, point.point, point.normal);
                        let growth = growths[usize::from(pair.0 != id)];
                        // A shape may grow by what is too little to matter, as it does along a floor.
                        if growth > 0.01 * SLOP * pair_size(bodies, pair) {
                            part = part.min(
                                (point.gap - skin(bodies, pair, point)).max(0.0)
                                    / (growths[0].max(0.0) + growths[1].max(0.0)),
                            );
                        }
                    }
                },
            );
            parts.push((id, part));
        }
        parts.iter().for_each(|&(id, part)| self.bodies.relax_shape(id, part));
        let is_hindered = |&(id, part): &(BodyId, f64)| {
            part < 1.0 && self.bodies[id].pressed == 0 && self.is_hindered(id)
        };
        for ((id, part), is_hindered) in
            parts.iter().map(|one| (*one, is_hindered(one))).collect::<Vec<_>>()
        {
            if is_hindered {
                self.bodies.end_manoeuvre(id);
                self.bodies.press(id);
                self.bodies.relaunch(id);
            }
            has_changed |= part > 1e-3 || is_hindered || self.bodies[id].pressed == 0;
        }
        has_changed
    }

    /// Whether something that a body touches is not leaving fast enough to give it room by itself.
    fn is_hindered(&self, id: BodyId) -> bool {
        let (mut is_hindered, room) = (false, 0.1 * self.bodies.longest_relaxation(id));
        self.predictor.visit_contacts(self.bodies, id, TICK_MARGIN, |_, point| {
            is_hindered |= -point.closing * self.bodies.tick_level(id).step() < room
                && point.normal.dot(self.bodies.growth_at(id, point.point)) < 0.0;
        });
        is_hindered
    }

    /// What overlaps a body, each with its depth as a part of the pair's size.
    fn overlaps_of(&self, id: BodyId) -> Vec<(Collider, f64)> {
        let mut overlaps: Vec<(Collider, f64)> = Vec::new();
        self.predictor.visit_contacts(self.bodies, id, 0.0, |other, point| {
            let depth = -point.gap / pair_size(self.bodies, (id, other));
            match overlaps.iter_mut().find(|known| known.0 == other) {
                Some(known) => known.1 = known.1.max(depth),
                None => overlaps.extend((depth > SLOP).then_some((other, depth))),
            }
        });
        overlaps
    }

    /// Makes either of two bodies the other's cargo, if it is wholly within it and `may_hold` says so of that other.
    fn stow_either(&mut self, [a, b]: [BodyId; 2], may_hold: impl Fn(&Body) -> bool) -> bool {
        let fits = |&(cargo, container): &(_, _)| {
            may_hold(&self.bodies[container]) && is_within(self.bodies, cargo, container)
        };
        let found = [(b, a), (a, b)].into_iter().find(fits);
        found.inspect(|&(cargo, container)| self.bodies.stow(cargo, container)).is_some()
    }

    /// Sorts out what overlaps a filled outline that the world is built with. What is wholly within a closed
    /// outline is its cargo, and anything else is eased out.
    pub fn sort_out_start(&mut self, id: BodyId) {
        for (other, _) in self.overlaps_of(id) {
            if !matches!(other, Collider::Body(other) if self.stow_either([id, other], |_| true)) {
                self.bodies
                    .movers_of(in_order(self.bodies, id, other))
                    .for_each(|id| self.bodies.ease_out(id));
            }
        }
    }

    /// Sorts out what overlaps a body that has just been put into a running world. One that is deep in another
    /// and on its way passes through, and any other is eased out. Neither changes a velocity.
    pub fn sort_out_arrival(&mut self, id: BodyId) {
        for (other, depth) in self.overlaps_of(id) {
            if let Collider::Body(other) = other {
                let is_passing = !move_together(self.bodies, [id, other]);
                let has_cargo =
                    |body: &Body| body.extras.as_ref().is_some_and(|extras| extras.has_cargo);
                if self.stow_either([id, other], has_cargo) {
                    continue;
                } else if is_passing && depth > DEEP {
                    self.predictor.filter_mut().let_pass(self.bodies, [id, other]);
                    [id, other].into_iter().for_each(|id| self.bodies.log_change(id));
                    continue;
                }
            }
            self.bodies
                .movers_of(in_order(self.bodies, id, other))
                .for_each(|id| self.bodies.ease_out(id));
        }
    }
}

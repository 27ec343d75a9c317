//! Resting and sliding contact: at each tick, the least impulses that keep pressed bodies apart.

use super::ContactSolver;
use super::constraint::{Constraint, absorb};
use crate::DVec2;
use crate::body::{Collider, Role, SolverBodies, SolverBody, TickLevel};
use crate::common::UnionFind;
use crate::geometry::{ContactPoint, pair_size};
use crate::prediction::creep_speed;
use crate::spacetime::FourVelocity;
use std::collections::BTreeSet;

const SWEEPS: u32 = 60;
/// An overlap of less than this part of a pair's size is left as it is.
const SLOP: f64 = 1e-4;
/// A deeper one shrinks at this rate, per second.
const CLEARING_RATE: f64 = 12.0;
/// In a narrow wedge no speed would be enough for that. So a bias is at most this `gamma v / c` in the
/// body's own frame, and colliders that pass at more than this gamma get none.
const STRONGEST_NUDGE: f64 = 0.5;
const PASSING_GAMMA: f64 = 3.0;

/// What the contacts of one tick came to, for each solver body.
#[derive(Default)]
pub struct RestingResult {
    /// Whether it carried a force.
    pub loaded: Vec<bool>,
    /// Proper velocity that moves it out of an overlap. It lasts for one tick, so it adds no energy.
    pub biases: Vec<DVec2>,
    /// Whether anything that was touched may move by itself.
    pub keep_awake: bool,
}

impl ContactSolver<'_> {
    /// Finds the slow touches of the pressed solver bodies, and of all that those touch in turn.
    fn constraints(&self, solver_bodies: &mut SolverBodies, tick: f64) -> Vec<Constraint> {
        let mut waiting: Vec<_> = solver_bodies
            .list
            .iter()
            .map(|solver_body| solver_body.id)
            .filter(|&id| self.bodies[id].pressed > 0)
            .collect();
        let (mut done, mut constraints) = (BTreeSet::new(), Vec::new());
        while let Some(id) = waiting.pop() {
            for collider in self.bodies.colliders(id) {
                if !done.insert(collider) {
                    continue;
                }
                self.predictor.visit_contacts(self.bodies, collider, 0.05, |pair, touch| {
                    let other = self.bodies.yielding(pair.1);
                    let slow = creep_speed(self.bodies, pair, touch);

                    if touch.own_closing() >= slow
                        || touch.gap > 2.0 * slow * tick
                        || other.is_some_and(|other| done.contains(&other))
                    {
                        return;
                    }
                    let mut constraint = Constraint::new(self.bodies, solver_bodies, pair, touch);
                    waiting.extend(
                        constraint
                            .shares
                            .iter()
                            .map(|share| solver_bodies.list[share.0].id)
                            .filter(|id| !done.contains(id)),
                    );
                    // The key must not depend on which of the two was reached first.
                    if let Some(other) = other.filter(|&other| other < collider) {
                        constraint.key = (other, Collider::Body(collider), touch.flipped_feature());
                    }
                    constraints.push(constraint);
                });
            }
        }
        // Walls have the last word in each sweep, so that nothing is pressed through one.
        constraints.sort_by_key(|constraint| {
            (matches!(constraint.key.1, Collider::Wall(_)), constraint.key)
        });
        constraints
    }

    /// Corrects the velocities of `solver_bodies`, and adds to them the bodies that they press on.
    pub fn solve_resting(
        &mut self,
        solver_bodies: &mut SolverBodies,
        level: TickLevel,
    ) -> RestingResult {
        let (c, tick) = (self.bodies.c(), level.step());
        let mut constraints = self.constraints(solver_bodies, tick);
        let list = &mut solver_bodies.list;
        let mut rested = RestingResult {
            loaded: vec![false; list.len()],
            biases: vec![DVec2::ZERO; list.len()],
            keep_awake: false,
        };
        let unconstrained = list.clone();
        for constraint in &mut constraints {
            if let Ok(index) =
                self.contacts.resting.binary_search_by_key(&constraint.key, |known| known.0)
            {
                (_, constraint.impulse, constraint.grip) = self.contacts.resting[index];
                constraint.apply_grip(list, constraint.grip);
                constraint.apply(list, constraint.impulse);
            }
        }
        // Each gap may just close by the next tick. Allowing for the bend keeps a body's speed as it
        // slides round a curve.
        let allowed = |touch: &ContactPoint| {
            let tick = tick * touch.lapse;
            // A change of speed also changes a contracted body's length, so a moving row that closed
            // its gaps in one tick would overshoot and rattle.
            let carried = touch.velocities.map(|velocity| velocity.beta().dot(touch.normal).abs());
            let lag = 2.0 * touch.give * carried[0].min(carried[1]) / c;
            (touch.gap.max(0.0) / (tick + lag) + 0.5 * touch.bend * touch.sliding(c).powi(2) * tick)
                / c
        };
        solve(
            &mut constraints,
            list,
            |constraint| allowed(&constraint.touch),
            self.contacts.friction,
            c,
        );

        // The contacts of other levels are kept for their own ticks, unless this one has solved them too.
        self.contacts.resting.retain(|&((id, ..), ..)| {
            let carrier = self.bodies.carriers(id, 0.5)[0].map_or(id, |carrier| carrier.0);
            self.bodies.tick_level(carrier) != level
                && list.iter().all(|solved| solved.id != carrier)
        });
        for constraint in &constraints {
            self.bodies.share_tick_level(constraint.shares.iter().map(|share| list[share.0].id));
            let b = constraint.key.1;
            rested.keep_awake |= constraint.touch.velocities[0] != constraint.touch.velocities[1]
                || matches!(b, Collider::Body(b) if self.bodies[b].script().is_some());
            if constraint.impulse > 0.0 {
                self.contacts.resting.push((constraint.key, constraint.impulse, constraint.grip));

                for &(slot, _) in &constraint.shares {
                    rested.loaded[slot] = true;
                    list[slot].forced |= self.bodies.yielding(b).is_none();
                }
            }
        }
        self.contacts.resting.sort_by_key(|known| known.0);
        keep_energy(&constraints, &unconstrained, list);
        self.bias_apart(constraints, list, &mut rested);
        for (solver_body, &loaded) in list.iter().zip(&rested.loaded) {
            self.bodies.count_pressed_tick(solver_body.id, loaded);
            rested.keep_awake |= !loaded && self.bodies[solver_body.id].pressed > 0;
        }
        rested
    }

    /// Bodies that overlap under no outside force are left alone; the others are eased apart.
    fn bias_apart(
        &self,
        mut constraints: Vec<Constraint>,
        list: &[SolverBody],
        rested: &mut RestingResult,
    ) {
        let c = self.bodies.c();
        let depth = |constraint: &Constraint| {
            let (a, b, _) = constraint.key;
            let forced = (self.bodies[a].role == Role::Carried
                || (self.solid_graph_in((a, b)) && self.bodies.yielding(b).is_none()))
                || constraint.shares.iter().any(|share| list[share.0].forced);
            let depth = -constraint.touch.gap
                - (SLOP * pair_size(self.bodies, (a, b))).min(0.5 * constraint.touch.give);
            let [ours, theirs] = constraint.touch.velocities;
            if forced && ours.relative_to(theirs).gamma() < PASSING_GAMMA {
                depth.max(0.0)
            } else {
                0.0
            }
        };
        if constraints.iter().all(|constraint| depth(constraint) == 0.0) {
            return;
        }
        let mut nudged = list.to_vec();
        let allowed = |constraint: &Constraint| match depth(constraint) {
            0.0 => constraint.closing(list).max(0.0),
            // A speed in proportion to the depth would never quite get there.
            depth => -(CLEARING_RATE * (depth + 0.1 * SLOP * constraint.touch.give) / c).min(0.2),
        };
        constraints.iter_mut().for_each(|constraint| constraint.impulse = 0.0);
        solve(&mut constraints, &mut nudged, allowed, 0.0, c);
        for (slot, (nudged, solver_body)) in nudged.iter().zip(list).enumerate() {
            let own = nudged.velocity.relative_to(solver_body.velocity).proper();
            let nudged = match own.length() > STRONGEST_NUDGE {
                true => (solver_body.velocity)
                    .compose(FourVelocity::from_proper(own.clamp_length_max(STRONGEST_NUDGE))),
                false => nudged.velocity,
            };
            rested.biases[slot] = nudged.proper() - solver_body.velocity.proper();
            rested.loaded[slot] |= rested.biases[slot] != DVec2::ZERO;
        }
    }
}

/// Projected Gauss-Seidel.
fn solve(
    constraints: &mut [Constraint],
    solver_bodies: &mut [SolverBody],
    allowed: impl Fn(&Constraint) -> f64,
    friction: f64,
    c: f64,
) {
    let allowed: Vec<f64> = constraints.iter().map(allowed).collect();
    for _ in 0..SWEEPS {
        let changes = constraints.iter_mut().zip(&allowed).map(|(constraint, &allowed)| {
            let change = constraint.relax(solver_bodies, allowed);
            if friction > 0.0 {
                change + constraint.relax_grip(solver_bodies, friction)
            } else {
                change
            }
        });
        if changes.fold(0.0, f64::max) * c < 1e-12 {
            break;
        }
    }
}

/// In each group that only its own members have acted on, turns the lost motion into rest mass.
/// Passes `forced` on to all members of the other groups.
fn keep_energy(constraints: &[Constraint], before: &[SolverBody], after: &mut [SolverBody]) {
    let mut groups = UnionFind::new(after.len());
    for constraint in constraints.iter().filter(|constraint| constraint.impulse > 0.0) {
        constraint.shares.windows(2).for_each(|pair| groups.join(pair[0].0, pair[1].0));
    }
    for slots in groups.into_sets().into_iter().filter(|slots| slots.len() > 1) {
        if slots.iter().any(|&slot| after[slot].forced) {
            slots.iter().for_each(|&slot| after[slot].forced = true);
        } else {
            let lost = |&slot: &usize| {
                before[slot].mass
                    * (before[slot].velocity.gamma_minus_one()
                        - after[slot].velocity.gamma_minus_one())
            };
            let lost = slots.iter().map(lost).sum();
            absorb(after, &slots, lost);
        }
    }
}

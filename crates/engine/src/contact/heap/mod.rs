//! Heaps: crowds of rigid bodies that lie or tumble on each other under uniform gravity.
//!
//! A crowd has too many impacts to take one by one, so it is stepped as Box2D does it: contacts are found
//! once for several ticks, and solved softly in one substep for each tick. Each member then coasts in a
//! straight line to where that has brought it, and no impacts are predicted between members.
//!
//! Whatever else hits a member does so at its exact time, and the heap is then stepped anew from the next
//! tick. A heap that touches something that cannot join it is left to the islands.

mod gather;
mod manifold;
mod substep;

use super::ContactSolver;
use super::impact::report;
use crate::DVec2;
use crate::body::{Bodies, BodyId, Join, SolverBodies, TickLevel};
use crate::common::effort;
use crate::geometry::KnownSide;
use crate::prediction::{LastingContact, TICK_MARGIN};
use crate::spacetime::FourVelocity;
use gather::Crowd;
use glam::DVec3;
use manifold::HeapPoint;
use substep::{MemberMotion, solve_in_substeps};

/// The fewest bodies that make a heap.
pub const FEWEST_MEMBERS: usize = 48;
/// For how many ticks a body stays a member after it has left the crowd, so that a splash stays one.
pub const GRACE: u8 = 200;
/// A member counts as still if it moves by less than this part of its size in a tick: without friction,
/// and with it.
const STILL: [f64; 2] = [5e-6, 2.5e-4];

/// What the heaps remember from one step to the next.
#[derive(Clone, Debug, Default)]
pub struct Heaps {
    /// Each member, with its rates of motion at the end of the step. It coasts with their mean.
    members: Vec<(BodyId, DVec3)>,
    level: TickLevel,
}

impl Heaps {
    /// How many members they have, if they have any and are ticked at this level.
    pub fn members_at(&self, level: TickLevel) -> Option<usize> {
        (self.level == level && !self.members.is_empty()).then_some(self.members.len())
    }
}

/// Changes the velocities of solver bodies by a duration of the forces on them.
pub type ApplyForces<'a> = &'a dyn Fn(&Bodies, &mut SolverBodies, f64);

impl ContactSolver<'_> {
    /// Steps every heap that can form round the `seeds`, and returns how many members they have.
    pub fn step_heaps(&mut self, seeds: Vec<BodyId>, apply_forces: ApplyForces) -> usize {
        if seeds.is_empty() {
            std::mem::take(&mut self.contacts.heaps.members)
                .iter()
                .for_each(|member| _ = self.bodies.leave_heap(member.0));
            return 0;
        }
        let (now, mut crowd) = (self.bodies.now(), self.gather_crowd(seeds));
        let until = crowd.level.tick_after_steps(now, crowd.substeps);
        self.contacts.heaps.level = crowd.level;
        for (id, motion) in std::mem::take(&mut self.contacts.heaps.members) {
            if self.bodies.leave_heap(id) && now >= self.bodies.heap_due() {
                crowd.resume(id, motion);
            }
        }
        self.bodies.set_heap_due(until);
        let mut points = crowd.find_points(self.bodies, self.predictor);
        crowd.keep_heaps(self.bodies, &mut points);
        if crowd.members.is_empty() {
            return 0;
        }

        let mut solver = SolverBodies::new(FourVelocity::REST);
        for member in &crowd.members {
            self.bodies.join_heap(member.body.id, crowd.level);
            solver.list.push(member.body);
        }
        apply_forces(self.bodies, &mut solver, crowd.duration);
        let motions = solve_in_substeps(&crowd, &solver.list, &mut points, self.bodies.c());
        self.bodies.effort().spend(
            effort::STEP * motions.len() as u64
                + (effort::PAIR + effort::ROW * u64::from(crowd.substeps)) * points.len() as u64,
        );
        self.remember_points(&crowd, &points, until + 2.0 * crowd.level.step());
        self.move_members(&crowd, &motions, &points);
        crowd.members.len()
    }

    /// Keeps the impulses for the next step, and counts the contacts that were impacts.
    fn remember_points(&mut self, crowd: &Crowd, points: &[HeapPoint], until: f64) {
        crowd.members.iter().for_each(|member| self.predictor.lasting_mut(member.body.id).clear());
        let mut counted = None;
        for point in
            points.iter().filter(|point| point.has_pushed || point.gap < TICK_MARGIN * point.size)
        {
            let (pair, normal, offset) = crowd.in_order(point);
            self.predictor.lasting_mut(pair.0).push(LastingContact {
                other: pair.1,
                side: KnownSide { feature: point.feature, normal, gap: point.gap },
                offset,
                impulses: point.impulses,
                step: crowd.level.step(),
                load: 0.0,
                is_jammed: false,
                until,
            });
            if point.has_pushed && point.is_impact && counted.replace(pair) != Some(pair) {
                self.contacts.impacts += 1;
                if self.contacts.is_reporting {
                    let impulse = normal * (point.total_impulse * self.bodies.c());
                    self.happenings.push(report(self.bodies, pair, (point.point, normal), impulse));
                }
            }
        }
    }

    /// Starts each member on its course for this step, or puts its heap to sleep.
    fn move_members(&mut self, crowd: &Crowd, motions: &[MemberMotion], points: &[HeapPoint]) {
        let mut is_restless = vec![false; crowd.heap_count];
        for point in points.iter().filter(|point| point.has_pushed && point.surface != DVec2::ZERO)
        {
            is_restless[crowd.members[point.first].heap] = true;
        }
        for (member, motion) in crowd.members.iter().zip(motions) {
            let (id, speed) = (member.body.id, motion.mean.abs().element_sum() * self.bodies.c());
            let is_still = speed * crowd.level.step()
                < STILL[usize::from(member.friction > 0.0)] * member.size;
            is_restless[member.heap] |=
                !self.bodies.count_still_ticks(id, is_still, crowd.substeps);
        }
        let mut sleepers = vec![Vec::new(); crowd.heap_count];
        for (member, motion) in crowd.members.iter().zip(motions) {
            let (id, sleeps) = (member.body.id, !is_restless[member.heap]);
            self.bodies.commit(
                &member.moving_with(if sleeps { DVec3::ZERO } else { motion.mean }),
                Join::Smooth,
            );

            if sleeps {
                sleepers[member.heap].push(id);
                self.predictor
                    .lasting_mut(id)
                    .iter_mut()
                    .for_each(|lasting| lasting.until = f64::INFINITY);
            } else {
                self.bodies.coast_in_heap(id);
                self.contacts.heaps.members.push((id, motion.last));
            }
        }
        sleepers
            .into_iter()
            .filter(|heap| !heap.is_empty())
            .for_each(|heap| self.bodies.put_to_sleep(heap));
    }
}

//! Resting, sliding and rolling: finds the contacts that last, and has each island of them solved.

use super::island::Island;
use super::overlap::SLOP;
use super::{ContactSolver, Touch};
use crate::body::{
    Bodies, BodyId, Collider, Pair, SolverBodies, SolverBody, TickLevel, step_under,
};
use crate::common::UnionFind;
use crate::geometry::{ContactPoint, pair_size};
use crate::prediction::{LastingContact, TICK_MARGIN, can_wait};
use crate::spacetime::FourVelocity;

/// A contact that a tick has found.
pub struct RestingContact {
    pub touch: Touch,
    pub lasting: LastingContact,
    /// The hinge that it is one axis of, and that axis.
    pub hinge: Option<(usize, usize)>,
}

/// What a tick's contacts came to for one solver body.
#[derive(Clone, Copy, Default)]
pub struct Support {
    /// Whether a contact pressed on it, or moved it out of an overlap.
    pub is_loaded: bool,
    /// Whether it has been moved or turned at once.
    pub is_shifted: bool,
    /// Whether the tick has seen to every contact that it can make before the next.
    pub is_calm: bool,
    /// Whether it is still being moved out of an overlap.
    pub is_unsettled: bool,
    /// The lowest tick level that its contacts allow, if any carries a force.
    pub level: Option<TickLevel>,
    /// How far it may be shifted, if it is near something that the tick does not solve for.
    pub room: Option<f64>,
    /// Whether the tick has found all its contacts anew.
    is_looked_at: bool,
}

pub struct RestingResult {
    /// Joins the slots of the solver bodies that rest on each other.
    pub islands: UnionFind,
    /// One for each solver body.
    pub supports: Vec<Support>,
    /// The bodies of each island that is to sleep. They have been stopped.
    pub sleepers: Vec<Vec<BodyId>>,
    /// Whether the next tick may find something different, even if no velocity has changed.
    pub keep_awake: bool,
}

/// The gap that the ticks keep between two edges that have no inside. If they overlapped by even a little,
/// nothing would show which belongs on which side.
pub fn skin(bodies: &Bodies, pair: Pair, point: &ContactPoint) -> f64 {
    if point.is_thin { 3.0 * SLOP * pair_size(bodies, pair) } else { 0.0 }
}

impl Touch {
    /// The lowest tick level at which it can be left to the ticks, by how its surfaces curve and are driven.
    pub fn tick_level(&self, bodies: &Bodies) -> TickLevel {
        let thrust = match self.pair.1 {
            Collider::Body(id) => {
                bodies[id].worldline.piece_at_time(bodies.now()).thrust().length()
            }
            Collider::Wall(_) => 0.0,
        };
        TickLevel::within(
            step_under(self.point.curving.abs() + thrust, pair_size(bodies, self.pair))
                / self.point.lapse,
        )
    }
}

impl ContactSolver<'_> {
    /// Corrects the velocities and places of `solver`'s bodies, and adds to them those that they press on.
    pub fn solve_resting(&mut self, solver: &mut SolverBodies, level: TickLevel) -> RestingResult {
        let mut supports = Vec::new();
        let (mut contacts, unsolved) = self.find_resting(solver, level.step(), &mut supports);
        let mut islands = UnionFind::new(solver.list.len());
        let slots =
            |touch: &Touch| self.bodies.movers_of(touch.pair).filter_map(|id| solver.find(id));
        for contact in &contacts {
            slots(&contact.touch).reduce(|a, b| {
                islands.join(a, b);
                b
            });
        }
        let mut order: Vec<_> = (contacts.iter().enumerate())
            .map(|(index, contact)| {
                (islands.root(slots(&contact.touch).next().unwrap_or(0)), index)
            })
            .collect();
        order.sort_unstable_by(|a, b| {
            a.0.cmp(&b.0)
                .then_with(|| contacts[a.1].touch.order(&contacts[b.1].touch, self.bodies))
                .then(a.1.cmp(&b.1))
        });
        let mut result =
            RestingResult { islands, supports, sleepers: Vec::new(), keep_awake: false };
        let mut island = Island::new(solver.list.len(), level);
        for members in order.chunk_by(|a, b| a.0 == b.0) {
            let indices: Vec<_> = members.iter().map(|member| member.1).collect();
            island.solve(self, solver, &mut contacts, &indices, &mut result);
        }

        let all = || {
            contacts
                .iter()
                .filter(|contact| contact.hinge.is_none())
                .map(|contact| (contact.touch.pair.0, contact.lasting))
                .chain(unsolved.iter().copied())
        };
        let is_looked_at =
            |id| solver.find(id).is_some_and(|slot| result.supports[slot].is_looked_at);
        for solved in solver.list.iter().filter(|solved| is_looked_at(solved.id)) {
            self.bodies
                .colliders(solved.id)
                .into_iter()
                .for_each(|id| self.predictor.lasting_mut(id).clear());
        }
        // Any other body keeps its contacts with the rest.
        for (id, fresh) in all().filter(|&(id, _)| !self.bodies.movers(id).any(is_looked_at)) {
            self.predictor
                .lasting_mut(id)
                .retain(|old| old.other != fresh.other && self.bodies.now() <= old.until);
        }
        all().for_each(|(id, fresh)| self.predictor.lasting_mut(id).push(fresh));
        // The ticks may stop while nothing moves, and what they know must outlast that.
        let stands = |solved: &&SolverBody| {
            solved.start.frame.velocity == FourVelocity::REST && self.bodies[solved.id].pressed > 0
        };
        for id in solver
            .list
            .iter()
            .filter(stands)
            .map(|solved| solved.id)
            .chain(result.sleepers.iter().flatten().copied())
        {
            self.predictor
                .lasting_mut(id)
                .iter_mut()
                .for_each(|lasting| lasting.until = f64::INFINITY);
        }
        for (solved, support) in solver.list.iter().zip(&result.supports) {
            self.bodies.count_pressed_tick(solved.id, support.is_loaded);
            result.keep_awake |= !support.is_loaded && self.bodies[solved.id].pressed > 0;
        }
        result
    }

    /// Finds the hinges of the solver bodies, and the near contacts of those that are pressed and of all
    /// that those touch in turn. Returns the ones to solve, and what is to be remembered of the others.
    fn find_resting(
        &mut self,
        solver: &mut SolverBodies,
        tick: f64,
        supports: &mut Vec<Support>,
    ) -> (Vec<RestingContact>, Vec<(BodyId, LastingContact)>) {
        let (bodies, predictor) = (&*self.bodies, &*self.predictor);
        let (stepped, mut contacts, mut unsolved) = (solver.list.len(), Vec::new(), Vec::new());
        let (mut done, mut looked_at, mut restless) =
            (rustc_hash::FxHashSet::default(), Vec::new(), Vec::new());
        let is_bound = |id: &BodyId| {
            bodies[*id].pressed > 0 || self.contacts.hinges.on(bodies, *id).next().is_some()
        };
        let mut waiting: Vec<_> =
            solver.list.iter().rev().map(|solved| solved.id).filter(is_bound).collect();
        while let Some(id) = waiting.pop() {
            if done.contains(&id) {
                continue;
            }
            looked_at.push(id);
            for index in self.contacts.hinges.on(bodies, id).collect::<Vec<_>>() {
                let touches = self.contacts.hinges.touches(bodies, index);
                for mover in bodies.movers_of(touches[0].pair) {
                    solver.slot(bodies, mover);
                    waiting.push(mover);
                }
                for (axis, touch) in
                    touches.into_iter().enumerate().filter(|(_, touch)| touch.pair.0 == id)
                {
                    let impulses =
                        [self.contacts.hinges.load_mut(index).impulses_for(tick)[axis], 0.0];
                    let lasting = LastingContact {
                        impulses,
                        ..LastingContact::new(bodies, touch.pair, &touch.point, tick)
                    };
                    contacts.push(RestingContact { touch, lasting, hinge: Some((index, axis)) });
                }
            }
            for collider in bodies.colliders(id) {
                if !done.insert(collider) {
                    continue;
                }
                let margin = |other| {
                    let is_new = !matches!(other, Collider::Body(other) if done.contains(&other));
                    is_new.then(|| TICK_MARGIN * pair_size(bodies, (collider, other)))
                };
                predictor.visit_manifolds(
                    bodies,
                    collider,
                    &mut self.contacts.manifold,
                    margin,
                    |pair, points| {
                        let are_pressed = bodies.movers_of(pair).all(|id| bodies[id].pressed > 0);
                        for point in points {
                            let point = &ContactPoint {
                                gap: point.gap - skin(bodies, pair, point),
                                ..*point
                            };
                            let (known, fresh) = (
                                predictor.recall(bodies, pair, point),
                                LastingContact::new(bodies, pair, point, tick),
                            );
                            // A body in flight keeps its exact motion until it is about to touch.
                            let is_near = are_pressed
                                || point.gap
                                    <= 2.0 * point.closing.max(0.0) * tick
                                        + 10.0 * SLOP * pair_size(bodies, pair);
                            if is_near && can_wait(bodies, pair, point, known, tick) {
                                let awake =
                                    bodies.movers_of(pair).filter(|&id| !bodies[id].is_asleep());
                                for mover in awake {
                                    solver.slot(bodies, mover);
                                    waiting.push(mover);
                                }
                                let lasting = known.map_or(fresh, |known| LastingContact {
                                    impulses: known.impulses_for(tick),
                                    is_jammed: known.is_jammed,
                                    ..fresh
                                });
                                contacts.push(RestingContact {
                                    touch: Touch { pair, point: *point },
                                    lasting,
                                    hinge: None,
                                });
                            } else {
                                let room = point.gap.max(0.0) + point.give;
                                restless.extend(bodies.movers_of(pair).map(|id| (id, room)));
                                unsolved.push((pair.0, fresh));
                            }
                        }
                    },
                );
            }
        }
        supports.resize(solver.list.len(), Support::default());
        for slot in looked_at.iter().filter_map(|&id| solver.find(id)) {
            (supports[slot].is_calm, supports[slot].is_looked_at) = (slot < stepped, true);
        }
        for (slot, room) in
            restless.into_iter().filter_map(|(id, room)| Some((solver.find(id)?, room)))
        {
            let support = &mut supports[slot];
            (support.is_calm, support.room) =
                (false, Some(support.room.map_or(room, |less| less.min(room))));
        }
        (contacts, unsolved)
    }
}

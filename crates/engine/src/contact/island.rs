//! One tick of an island: bodies that rest on each other or are hinged together.

use super::crush::Demand;
use super::resting::{RestingContact, RestingResult};
use super::row::{Limit, Row, RowBuilder};
use super::solver::{Accuracy, add_impulses, apply, error_of, solve_exactly, solve_linearly};
use super::{ContactSolver, Touch};
use crate::body::{Bodies, Collider, SolverBodies, SolverBody, TickLevel, absorb};
use crate::common::effort;

use crate::prediction::materials;
use crate::spacetime::FourVelocity;
use glam::DVec3;

/// The speed that is left wrong, as a part of the most that was wrong.
const TOLERANCE: f64 = 1e-8;
/// How many visits of a row an island may make in a tick, and the fewest sweeps however large it is.
const WORK: usize = 6000;
const FEWEST_SWEEPS: usize = 4;
/// Up to this many rows are solved on the true velocities. More are solved as if velocity grew in proportion to
/// momentum, unless that changes some body's `gamma v / c` by more than `GENTLE`.
const FEW_ROWS: usize = 12;
const GENTLE: f64 = 0.05;
/// A body counts as still if it moves by less than this part of its size in the longest step that its
/// forces allow: without friction, and with it.
const STILL: [f64; 2] = [5e-9, 5e-5];

/// Space that the islands of one tick use in turn.
pub struct Island {
    pub level: TickLevel,
    /// The slots of its bodies.
    pub slots: Vec<usize>,
    pub rows: Vec<Row>,
    /// For each of its contacts, the index of the contact and of its first row.
    pub contacts: Vec<(usize, usize)>,
    /// One for each solver body, of which only its own are used.
    pub rates: Vec<DVec3>,
    totals: Vec<DVec3>,
}

impl Island {
    pub fn new(bodies: usize, level: TickLevel) -> Self {
        let (slots, rows, contacts) = Default::default();
        Self {
            level,
            slots,
            rows,
            contacts,
            rates: vec![DVec3::ZERO; bodies],
            totals: vec![DVec3::ZERO; bodies],
        }
    }

    /// Solves the island that the contacts with these `indices` make.
    pub fn solve(
        &mut self,
        context: &mut ContactSolver,
        solver: &mut SolverBodies,
        contacts: &mut [RestingContact],
        indices: &[usize],
        result: &mut RestingResult,
    ) {
        self.build_rows(context, solver, contacts, indices);
        let list = &mut solver.list;
        let before: Vec<_> = self.slots.iter().map(|&slot| list[slot]).collect();
        let is_towed = |&(index, _): &(usize, usize)| {
            contacts[index].hinge.is_some() && contacts[index].touch.is_driven(context.bodies)
        };
        let demand = (self.contacts.iter().any(is_towed))
            .then(|| Demand::new(&self.rows, list, self.slots.iter().copied()));
        self.solve_velocities(context.bodies, list);
        let torn = demand.and_then(|demand| {
            let mut towed = self.contacts.iter().copied().filter(is_towed);
            let (index, _) =
                towed.find(|&(_, row)| demand.is_refused(&self.rows[row], &self.rows, list))?;
            Some((contacts[index].hinge?.0, contacts[index].touch))
        });
        let solved = || self.slots.iter().map(|&slot| &list[slot]);
        let crushes = |touch: &Touch, bodies: &Bodies| {
            touch.would_crush(bodies, solved(), FourVelocity::REST)
        };
        let touches =
            indices.iter().map(|&index| &contacts[index]).filter(|contact| contact.hinge.is_none());
        if torn.is_some() || touches.clone().any(|contact| crushes(&contact.touch, context.bodies))
        {
            // The tick's impulses are dropped, and what is left of the island is solved at the next.
            match torn {
                Some((hinge, touch)) => context.break_hinge(hinge, &touch),
                None => _ = context.give_way_where(touches.map(|contact| &contact.touch), crushes),
            }
            self.slots.iter().zip(before).for_each(|(&slot, body)| list[slot] = body);
            indices.iter().for_each(|&index| contacts[index].lasting.impulses = [0.0; 2]);
            result.keep_awake = true;
            return;
        }
        context.bodies.share_tick_level(self.slots.iter().map(|&slot| list[slot].id));

        let (mut is_held, mut may_sleep, mut has_friction) = (false, true, false);
        for &(index, first) in &self.contacts {
            let (RestingContact { touch: Touch { pair, point }, lasting, hinge }, row) =
                (&mut contacts[index], &self.rows[first]);
            let friction =
                self.rows.get(first + 1).filter(|next| matches!(next.limit, Limit::Friction(_)));
            lasting.impulses = [row.impulse, friction.map_or(0.0, |row| row.impulse)];
            lasting.is_jammed &= row.impulse > 0.0;
            has_friction |= friction.is_some();
            let bodies = &mut *context.bodies;
            if let Some((hinge, axis)) = *hinge {
                let load = context.contacts.hinges.load_mut(hinge);
                load.impulses[axis] = row.impulse;
                load.work +=
                    row.impulse * (row.aim - point.closing / (bodies.c() * point.lapse)) / 2.0;
            } else if row.impulse > 0.0 {
                lasting.load = row.impulse * row.softness(list) * bodies.c() / self.level.step();
                row.terms().iter().for_each(|term| result.supports[term.slot].is_loaded = true);
            }
            if let Collider::Body(other) = pair.1 {
                let body = &bodies[other];
                let is_driven = body.script().is_some()
                    || body.has_scripted_parts()
                    || (!body.yields() && point.velocities[1] != FourVelocity::REST);
                (may_sleep, result.keep_awake) =
                    (may_sleep && !is_driven, result.keep_awake || is_driven);
                // A script gives way to what it cannot push aside.
                let left = row.target - row.speed(|slot| list[slot].rates());
                if is_driven
                    && hinge.is_none()
                    && !body.yields()
                    && point.gap < -point.give
                    && left > 0.1 * row.target.abs()
                {
                    context.give_way(&Touch { pair: *pair, point: *point });
                }
            }
            let bodies = &mut *context.bodies;
            if row.impulse != 0.0 {
                let level = Some(Touch { pair: *pair, point: *point }.tick_level(bodies));
                for term in row.terms() {
                    result.supports[term.slot].level = result.supports[term.slot].level.max(level);
                }
                is_held |= row.terms().len() < bodies.movers_of(*pair).count()
                    || bodies.yielding(pair.1).is_none();
                bodies.movers_of(*pair).for_each(|id| bodies.wake_island_of(id));
            }
            result.keep_awake |= point.velocities[0] != point.velocities[1];
        }

        // Among free bodies that nothing else acts on, the lost motion becomes rest mass.
        let is_forced = is_held || before.iter().any(|body| body.forced);
        if !is_forced {
            self.conserve_energy(&before, list);
        }
        self.slots.iter().for_each(|&slot| list[slot].forced |= is_forced);
        let is_settled = self.separate(context.bodies, list, contacts, &mut result.supports);

        let bodies = &mut *context.bodies;
        if may_sleep
            && self.slots.iter().all(|&slot| {
                bodies[list[slot].id].link_count == 0 && !bodies[list[slot].id].has_scripted_parts()
            })
        {
            let mut is_ready = true;
            for body in self.slots.iter().map(|&slot| &list[slot]) {
                let slowest = STILL[usize::from(has_friction)] * bodies[body.id].size()
                    / (bodies.longest_step(body.id) * bodies.c());
                let is_still =
                    is_settled && is_forced && body.rates().abs().element_sum() < slowest;
                is_ready &= bodies.count_still_ticks(body.id, is_still, 1)
                    && bodies[body.id].stepped
                    && bodies[body.id].pressed > 1;
            }
            if is_ready {
                self.slots.iter().for_each(|&slot| {
                    (list[slot].velocity, list[slot].spin) = (FourVelocity::REST, 0.0)
                });
                result.sleepers.push(self.slots.iter().map(|&slot| list[slot].id).collect());
            }
            result.keep_awake |=
                !is_ready && self.slots.iter().all(|&slot| bodies[list[slot].id].still_ticks > 0);
        }
    }

    /// Turns the motion that the rows' impulses have taken from the bodies into rest mass. Aiming round a
    /// curve can instead add a little, and the impulses are then cut back until it does not.
    fn conserve_energy(&self, before: &[SolverBody], list: &mut [SolverBody]) {
        let totals = || before.iter().zip(self.slots.iter().map(|&slot| self.totals[slot]));
        let gain =
            |part: f64| totals().map(|(body, total)| body.energy_gain(total * part)).sum::<f64>();
        // The gain is nearly  slope * part + curve * part^2.
        let (slope, mut part) =
            (totals().map(|(body, total)| body.rates().dot(total)).sum::<f64>(), 1.0);
        for _ in 0..4 {
            if gain(part) > 0.0 {
                part *=
                    (slope / (slope - gain(part) / part)).clamp(0.0, 1.0) * f64::from(slope < 0.0);
            }
        }
        for ((body, total), &slot) in totals().zip(&self.slots).filter(|_| part < 1.0) {
            list[slot] = *body;
            list[slot].push(total * part);
        }
        absorb(list, &self.slots, -gain(part));
    }

    fn build_rows(
        &mut self,
        context: &mut ContactSolver,
        solver: &mut SolverBodies,
        contacts: &[RestingContact],
        indices: &[usize],
    ) {
        self.rows.clear();
        self.contacts.clear();
        let bodies = &*context.bodies;
        let (c, mut builder) = (bodies.c(), RowBuilder { bodies, solver, pins_sleepers: true });

        for &index in indices {
            let RestingContact { touch, lasting, hinge } = &contacts[index];
            let (point, tick) = (&touch.point, self.level.step() * touch.point.lapse);
            let mut row = builder.normal_row(
                touch,
                if hinge.is_some() { Limit::None } else { Limit::Push },
                None,
            );
            // Aiming at where the surfaces will be keeps a body's speed as it goes round a curve.
            let swing = |contact: &RestingContact| -0.5 * contact.touch.point.curving * tick / c;
            if let Some((hinge, axis)) = *hinge {
                let swings = [0, 1].map(|own| swing(&contacts[index - axis + own]));
                row.aim = context.contacts.hinges.load_mut(hinge).aim(swings.into())[axis];
                row.target += row.aim;
            } else {
                row.target += swing(&contacts[index]);

                // The gap may just close by the next tick. A change of speed also changes a contracted body's
                // length, so a moving row that closed its gaps that fast would overshoot and rattle.
                let carried =
                    point.velocities.map(|velocity| velocity.beta().dot(point.normal).abs());
                let lag = 2.0 * point.give * carried[0].min(carried[1]) / c;
                row.target -= point.gap.max(0.0) / ((tick + lag) * c);
            }
            self.contacts.push((index, self.rows.len()));
            row.impulse = lasting.impulses[0];
            self.rows.push(row);
            let friction = materials(bodies, touch.pair).1;
            if friction > 0.0 && hinge.is_none() {
                let mut row = builder.friction_row(touch, friction, None);
                row.impulse = lasting.impulses[1];
                self.rows.push(row);
            }
        }
        self.slots.clear();
        self.slots.extend(self.rows.iter().flat_map(|row| row.terms()).map(|term| term.slot));
        self.slots.sort_unstable();
        self.slots.dedup();
    }

    /// Also leaves the total impulse on each body in `totals`.
    fn solve_velocities(&mut self, bodies: &Bodies, list: &mut [SolverBody]) {
        let accuracy = Accuracy::within(TOLERANCE, WORK, FEWEST_SWEEPS, self.rows.len());
        let (mut work, mut is_solved) = (10 * self.rows.len() as u64, false);
        if self.rows.len() > FEW_ROWS {
            let warm: Vec<_> = self.rows.iter().map(|row| row.impulse).collect();
            self.slots.iter().for_each(|&slot| self.rates[slot] = list[slot].rates());
            let respond = |slot: usize, impulse| list[slot].response(impulse);
            work += solve_linearly(&mut self.rows, respond, &mut self.rates, accuracy);
            self.sum_impulses();
            let is_gentle = |&slot: &usize| self.totals[slot].length() <= GENTLE * list[slot].mass;
            is_solved = self.slots.iter().all(is_gentle);
            match is_solved {
                true => self.slots.iter().for_each(|&slot| list[slot].push(self.totals[slot])),
                false => {
                    self.rows.iter_mut().zip(warm).for_each(|(row, impulse)| row.impulse = impulse)
                }
            }
        }
        if !is_solved {
            let scale = error_of(&self.rows, list);
            self.rows.iter().for_each(|row| apply(row, list, row.impulse));
            let scale = scale.max(error_of(&self.rows, list));
            work += 3 * solve_exactly(&mut self.rows, list, accuracy, scale, |_| false);
            self.sum_impulses();
        }
        bodies.effort().spend(effort::ROW * work);
    }

    fn sum_impulses(&mut self) {
        self.slots.iter().for_each(|&slot| self.totals[slot] = DVec3::ZERO);
        add_impulses(&self.rows, &mut self.totals);
    }
}

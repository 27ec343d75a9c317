//! The kicks that ropes and springs give at one tick, and the energy that they hold between ticks.
//!
//! A link pulls its ends equally and oppositely, which conserves momentum. It also keeps account of the
//! work that they do on it, and its tension comes from the extension that this work has paid for. So it
//! can give back only what it took, whatever impacts and changes of frame do to its measured length.

use super::Links;
use super::span::{Span, Stroke};
use super::state::Link;
use crate::body::{Bodies, SolverBodies, SolverBody, TickLevel, absorb};
use crate::common::Happening;
use glam::{DVec2, DVec3};

/// Fixed-point iterations for the velocities half way through the kick, on which the tensions depend.
/// Each improves them by one order in the tick.
const PASSES: u32 = 5;

/// The links' part in one tick, from their kicks until their accounts are settled.
#[derive(Default)]
pub struct LinkStep {
    spans: Vec<Span>,
    /// For each span, its excess length and its extension half a step ago.
    starts: Vec<(f64, f64)>,
    /// The solver bodies as they came to the tick.
    before: Vec<SolverBody>,
    /// Whether any link may be different at the next tick.
    pub keep_awake: bool,
}

impl LinkStep {
    pub fn link_count(&self) -> usize {
        self.spans.len()
    }
}

impl Link {
    /// The mean tension over a stroke.
    fn mean_tension(&self, (excess, from): (f64, f64), stroke: &Stroke) -> f64 {
        let to = self.next_extension(from, excess, stroke.change);
        // The part of the stroke in which the link is not slack.
        let taut = if stroke.change == 0.0 || to == from + stroke.change {
            1.0
        } else {
            (to - from) / stroke.change
        };
        let elastic = taut * self.stiffness * from.midpoint(to);
        let damping = self.damping * stroke.change / stroke.duration;
        if self.pushes { elastic + damping } else { (elastic + taut * damping).max(0.0) }
    }
}

impl Links {
    /// Kicks the linked solver bodies. [`settle`](Self::settle) must follow, once the tick has made all
    /// its other changes to their velocities.
    pub fn apply_forces(
        &mut self,
        bodies: &mut Bodies,
        happenings: &mut Vec<Happening>,
        solver: &mut SolverBodies,
        level: TickLevel,
    ) -> LinkStep {
        let (c, tick) = (bodies.c(), level.step());
        let (mut spans, keep_awake) = self.measure(bodies, happenings, solver, level);
        if spans.is_empty() {
            return LinkStep { keep_awake, ..LinkStep::default() };
        }
        let as_it_came = |body: &SolverBody| SolverBody {
            velocity: body.start.frame.velocity,
            spin: bodies.spin_momentum(body.id),
            ..*body
        };
        let before: Vec<_> = solver.list.iter().map(as_it_came).collect();
        let mut rates: Vec<_> = before.iter().map(SolverBody::rates).collect();
        let start = |span: &Span| {
            let (link, excess) =
                (&mut self.all[span.link], span.excess - 0.5 * span.stroke(&rates, c).change);
            let paid = link.extension.filter(|_| !span.is_driven);
            let extension = paid.map_or(link.extension_at(excess), |known| {
                (2.0 * span.frame.gamma() * link.energy.max(0.0) / link.stiffness)
                    .sqrt()
                    .copysign(known)
            });
            if paid.is_none() {
                link.energy = link.potential(extension) / span.frame.gamma();
            }
            (excess, extension)
        };
        let starts: Vec<_> = spans.iter().map(start).collect();

        let mut impulses = vec![DVec3::ZERO; rates.len()];
        for _ in 0..PASSES {
            for ((rates, impulse), body) in rates.iter_mut().zip(&mut impulses).zip(&solver.list) {
                let mut midway = *body;
                midway.push(0.5 * std::mem::take(impulse));
                *rates = midway.rates();
            }
            for (span, &start) in spans.iter_mut().zip(&starts) {
                let (link, stroke) = (&mut self.all[span.link], span.stroke(&rates, c));
                link.tension = link.mean_tension(start, &stroke);
                let energy = link.energy + 0.5 * link.tension * stroke.change / span.frame.gamma();
                span.weight = span.gravity * (0.5 * energy.max(0.0) * tick / c.powi(3));
                for (end, sign) in span.ends.into_iter().flatten().zip([1.0, -1.0]) {
                    let impulse = stroke.pull * (sign * link.tension * span.tick / c) + span.weight;
                    impulses[end.slot] += impulse.extend(end.arm.dot(impulse));
                }
            }
        }
        for (body, impulse) in solver.list.iter_mut().zip(impulses) {
            bodies.set_link_acceleration(body.id, impulse.truncate() * c / (body.mass * tick));
            if impulse != DVec3::ZERO {
                body.push(impulse);
                body.forced = true;
            }
        }
        LinkStep { spans, starts, before, keep_awake }
    }

    /// Books the work that each link has taken in a tick. What a damped one has taken beyond the energy of
    /// its length is heat, and becomes rest mass of its ends.
    pub fn settle(&mut self, step: &LinkStep, solver: &mut SolverBodies, c: f64) {
        let rates: Vec<_> = step
            .before
            .iter()
            .zip(&solver.list)
            .map(|(before, after)| before.mean_rates(after))
            .collect();
        let mut heats = vec![0.0; rates.len()];
        for (span, &(excess, from)) in step.spans.iter().zip(&step.starts) {
            let (link, stroke, gamma) =
                (&mut self.all[span.link], span.stroke(&rates, c), span.frame.gamma());
            link.energy += link.tension * stroke.change / gamma;
            link.extension = Some(link.next_extension(from, excess, stroke.change));
            if link.damping > 0.0 {
                let extension = link.extension_at(excess + stroke.change);
                let heat = (link.energy - link.potential(extension) / gamma).max(0.0);
                (link.energy, link.extension) = (link.energy - heat, Some(extension));
                if let [Some(a), Some(b)] = span.ends {
                    [a, b].iter().for_each(|end| heats[end.slot] += 0.5 * heat / (c * c));
                }
            }
            if span.gravity != DVec2::ZERO {
                link.unspent = span.lapse
                    * (link.energy - c * c * span.work_of_weight(&rates)).max(link.energy.min(0.0));
            }
        }
        for (slot, heat) in heats.into_iter().enumerate() {
            absorb(&mut solver.list, &[slot], heat);
        }
    }
}

//! Times of impact where there is no closed form: conservative advancement, and then Newton's method on
//! the gap.

use super::Predictor;
use crate::body::{Bodies, BodyId, Collider, Pair};
use crate::common::time_after;
use crate::geometry::{ContactPoint, KnownSide, find_all_contacts, in_order, pair_size};

/// After this many steps the search stops and is rescheduled, since the course will often have changed
/// by then.
const MAX_STEPS: u32 = 48;
/// A step below this fraction of what the colliders' distance allows counts as making no progress.
const MIN_PROGRESS: f64 = 1e-3;
/// Near each other, the colliders move by at most this fraction of their size in a step: one stride.
const STRIDE: f64 = 0.1;
/// Contact points are gathered within this fraction of the pair's size, so that no new one can arise
/// within a stride.
pub const MARGIN: f64 = 1.5 * STRIDE;

/// The part of a stride by which a step may go past a place where something is to be found.
const FINE: f64 = 1.0 / 64.0;
/// A contact is due when its gap is within this fraction of the pair's size.
const DUE: f64 = 1e-10;
impl Predictor {
    /// The first world time in `span` at which a pair hits (with `true`), or the time up to which it is
    /// known to be clear if the search ran out of steps (with `false`). `None` if there is no hit. No
    /// two points of the pair may approach faster than `speed`.
    pub(super) fn time_of_impact(
        &self,
        bodies: &Bodies,
        a: BodyId,
        b: Collider,
        span: (f64, f64),
        speed: f64,
    ) -> Option<(f64, bool)> {
        let (pair, c) = (in_order(bodies, a, b), bodies.c());
        let (stride, margin) = (STRIDE * pair_size(bodies, pair), MARGIN * pair_size(bodies, pair));
        let mut touches = Vec::new();
        let (mut before, mut time) = (span.0, span.0);
        let mut known = self.known_sides(bodies.now(), pair);

        for count in 0..MAX_STEPS {
            let clearance = find_all_contacts(bodies, pair, (time, margin), &known, &mut touches);
            if touches.iter().any(|touch| self.is_impact(bodies, pair, touch, (time, DUE))) {
                return Some((
                    self.refine_impact_time(bodies, pair, (before, time), &known, &mut touches),
                    true,
                ));
            }
            if time >= span.1 || speed == 0.0 || bodies.is_effort_exhausted() {
                return None;
            }
            let longest = clearance.least.max(stride) / speed;
            let mut step = longest.min(clearance.between_tips.max(FINE * stride) / speed);
            for touch in touches.iter().filter(|touch| touch.is_closing(c)) {
                // Just past where the gap would close: a graze is not missed, nor a thin disc crossed.
                let beyond = (0.5 * touch.give / touch.closing).min(FINE * stride / speed);
                // The closing speed can change on the way, so a very thin disc gets there in several steps.
                let slack = self.slack(bodies, pair, touch).max(0.0);
                step = step.min(slack.min(0.9 * slack + touch.give) / touch.closing + beyond);
            }
            // If the gap keeps failing to close when it should, double the step so that the search goes
            // on.
            if count >= MAX_STEPS / 2 && time - before < MIN_PROGRESS * longest {
                step = step.max(2.0 * (time - before)).min(longest);
            }
            known = touches.iter().map(KnownSide::from).collect();
            (before, time) = (time, time_after(time, step).min(span.1));
            if time == f64::INFINITY {
                return None;
            }
        }
        Some((before, false))
    }

    /// Finds the time of impact between the world times `clear` and `hit`, by Newton's method with
    /// bisection. `touches` must hold the pair's contact points at `hit`.
    fn refine_impact_time(
        &self,
        bodies: &Bodies,
        pair: Pair,
        (mut clear, mut hit): (f64, f64),
        known: &[KnownSide],
        touches: &mut Vec<ContactPoint>,
    ) -> f64 {
        let size = pair_size(bodies, pair);
        let (resolution, mut time, mut last_slack) = (1e-11 * (hit - clear), hit, f64::INFINITY);
        for _ in 0..80 {
            if hit - clear <= resolution || bodies.is_effort_exhausted() {
                break;
            }
            let mut next = f64::NAN;
            let closing = touches.iter().filter(|touch| touch.is_closing(bodies.c()));
            let slacks = closing.map(|touch| (self.slack(bodies, pair, touch), touch));
            match slacks.filter(|one| one.0.is_finite()).min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((slack, _)) if slack.abs() <= 1e-14 * size => return time,
                Some((slack, touch)) => {
                    *(if slack < 0.0 { &mut hit } else { &mut clear }) = time;
                    if slack.abs() < 0.5 * last_slack {
                        next = time + slack / touch.closing;
                    }
                    if next == time || (slack > 0.0 && time >= hit) {
                        return time + slack / touch.closing;
                    }
                    last_slack = slack.abs();
                }
                None => clear = time,
            }
            time = if clear < next && next < hit { next } else { clear.midpoint(hit) };
            if time <= clear || time >= hit {
                break;
            }
            find_all_contacts(bodies, pair, (time, MARGIN * size), known, touches);
        }
        hit
    }
}

//! Times of impact where there is no closed form: conservative advancement, and then Newton's method on
//! the gap.

use super::Predictor;
use super::thresholds::{creep_speed, is_pressed};
use crate::DVec2;
use crate::body::{Bodies, BodyId, Collider, Pair, TICK};
use crate::common::time_after;
use crate::geometry::{ContactPoint, find_all_contacts, in_order, pair_size};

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

/// A contact whose `give` is under this fraction of a stride is thin: colliders that accelerate can
/// tunnel through it.
const THIN: f64 = 0.01;
/// How often one search may step back after tunnelling through a thin contact.
const MAX_RETREATS: u32 = 64;

/// Whether the last step tunnelled: one of the `thin` contacts from before it, given by feature and
/// normal, now has its normal reversed.
fn has_tunnelled(thin: &[(u32, DVec2)], touches: &[ContactPoint]) -> bool {
    touches.iter().any(|touch| {
        let known = thin.binary_search_by_key(&touch.feature, |known| known.0);
        known.is_ok_and(|index| thin[index].1.dot(touch.normal) < -0.5)
    })
}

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
        let (mut touches, mut thin, mut retreats) = (Vec::new(), Vec::new(), 0..MAX_RETREATS);
        let (mut before, mut time) = (span.0, span.0);
        let (mut passed, mut was_aimed) = (f64::INFINITY, false);
        for count in 0..MAX_STEPS {
            let mut clearance = find_all_contacts(bodies, pair, time, margin, &mut touches);
            // A step that was aimed at the contact has only just passed it, so step back only a little.
            let mut share = if was_aimed { 0.9 } else { 0.5 };
            while has_tunnelled(&thin, &touches) && retreats.next().is_some() {
                (passed, time, share) = (time, time_after(before, share * (time - before)), 0.5);
                clearance = find_all_contacts(bodies, pair, time, margin, &mut touches);
            }
            self.filter.remove_ignored(pair, time, &mut touches);
            if due_touch(bodies, pair, time, &touches).is_some() {
                return Some((
                    self.refine_impact_time(bodies, pair, (before, time), &mut touches),
                    true,
                ));
            }
            if time >= span.1 || speed == 0.0 || bodies.is_effort_exhausted() {
                return None;
            }
            let longest = clearance.max(stride) / speed;
            let mut step = longest;
            for touch in touches.iter().filter(|touch| touch.is_closing(c)) {
                // Just past where the gap would close: a graze is not missed, nor a thin disc crossed.
                let beyond = (0.5 * touch.give / touch.closing).min(stride / (64.0 * speed));
                step = step.min(slack(bodies, pair, touch).max(0.0) / touch.closing + beyond);
            }
            // If the gap keeps failing to close when it should, double the step so that the search goes
            // on.
            if count >= MAX_STEPS / 2 && time - before < MIN_PROGRESS * longest {
                step = step.max(2.0 * (time - before)).min(longest);
            }
            was_aimed = step < longest;
            if time < passed && passed <= time + step && !retreats.is_empty() {
                (step, was_aimed) = (0.5 * (passed - time), false);
            }
            let is_thin =
                |touch: &&ContactPoint| touch.give < THIN * stride && touch.gap > -2.0 * touch.give;
            thin.clear();
            thin.extend(touches.iter().filter(is_thin).map(|touch| (touch.feature, touch.normal)));
            thin.sort_by_key(|known| known.0);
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
        touches: &mut Vec<ContactPoint>,
    ) -> f64 {
        let size = pair_size(bodies, pair);
        let (resolution, mut time, mut last_slack) = (1e-11 * (hit - clear), hit, f64::INFINITY);
        for _ in 0..80 {
            if hit - clear <= resolution || bodies.is_effort_exhausted() {
                break;
            }
            let mut next = f64::NAN;
            match tightest(bodies, pair, touches) {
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
            self.filter.find_contacts(bodies, pair, time, MARGIN * size, touches);
        }
        hit
    }
}

/// How much further a contact may close before it is an impact. A slow one between pressed bodies is
/// left to the next tick for as long as that is safe.
#[inline]
fn slack(bodies: &Bodies, pair: Pair, touch: &ContactPoint) -> f64 {
    if !is_pressed(bodies, pair) || touch.own_closing() >= creep_speed(bodies, pair, touch) {
        return touch.gap;
    }
    let to_middle = (touch.gap + 2.0 * touch.give).max(0.02 * touch.give);
    (touch.gap + touch.give).max(0.5 * to_middle - 2.0 * TICK * touch.closing)
}

/// The closing contact with the least `slack`, and that slack.
#[inline]
fn tightest(bodies: &Bodies, pair: Pair, touches: &[ContactPoint]) -> Option<(f64, ContactPoint)> {
    (touches.iter().filter(|touch| touch.is_closing(bodies.c())))
        .map(|touch| (slack(bodies, pair, touch), *touch))
        .min_by(|a, b| a.0.total_cmp(&b.0))
}

/// The contact that a hit was predicted for. Its tolerance is looser than that of `due_touch`, or noise
/// in the gap could have the same hit predicted, and found not due, for ever.
#[inline]
pub fn predicted_touch(
    bodies: &Bodies,
    pair: Pair,
    touches: &[ContactPoint],
) -> Option<ContactPoint> {
    let nearly = tightest(bodies, pair, touches)
        .filter(|tightest| tightest.0 <= 1e-4 * pair_size(bodies, pair));
    nearly.map(|tightest| tightest.1).or_else(|| due_touch(bodies, pair, bodies.now(), touches))
}

/// The touch that must bounce at `time`, if there is one.
#[inline]
fn due_touch(
    bodies: &Bodies,
    pair: Pair,
    time: f64,
    touches: &[ContactPoint],
) -> Option<ContactPoint> {
    let (slack, touch) = tightest(bodies, pair, touches)?;
    let speed =
        touch.velocities.iter().map(|velocity| velocity.beta().abs().element_sum()).sum::<f64>()
            * bodies.c();
    let rounding = 16.0 * f64::EPSILON * (touch.point.abs().element_sum() + speed * time);
    (slack <= 1e-10 * pair_size(bodies, pair) + rounding).then_some(touch)
}

//! Finds the first instant at which a condition holds, along worldlines that are known.

use super::time_after;

/// After this many steps a search stops, since a course will often have changed before it is needed again.
const MAX_STEPS: u32 = 32;
/// The part of a step over which a slope is taken.
const NUDGE: f64 = 1e-7;

/// A condition at one world time.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    /// How far it is from holding, in any unit; it holds at 0 and below.
    pub gap: f64,
    /// A time for which it cannot come to hold.
    pub safe: f64,
    /// A time in which the gap neither jumps nor dips more than once.
    pub smooth: f64,
}

impl Look {
    /// A condition that stays as it is for this long.
    pub fn lasting(holds: bool, safe: f64) -> Self {
        Self { gap: if holds { -1.0 } else { 1.0 }, safe, smooth: 0.0 }
    }

    /// A gap whose rate of change has no known bound.
    pub fn smooth(gap: f64, smooth: f64) -> Self {
        Self { gap, safe: 0.0, smooth }
    }

    pub fn holds(&self) -> bool {
        self.gap <= 0.0
    }

    /// The condition that this one does not hold. Its bounds must serve for both.
    pub fn negated(self) -> Self {
        Self { gap: (-self.gap).next_up(), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Found {
    At(f64),
    /// The condition does not hold before this time.
    NotBefore(f64),
}

impl Found {
    /// When to look again.
    pub fn time(self) -> f64 {
        let (Self::At(time) | Self::NotBefore(time)) = self;
        time
    }
}

/// The first time from `from` to `until` at which a condition holds.
pub fn first_time((from, until): (f64, f64), look: impl Fn(f64) -> Look) -> Found {
    let (mut time, mut here) = (from, look(from));
    if here.holds() {
        return Found::At(from);
    }
    let gap = |time| look(time).gap;
    for _ in 0..MAX_STEPS {
        let next = time_after(time, here.safe.max(here.smooth)).min(until);
        if next == f64::INFINITY || next <= time {
            return Found::NotBefore(next.max(from.next_up()));
        }
        let there = look(next);
        let ends = [(time, here.gap), (next, there.gap)];
        let dip = (next - time > here.safe).then(|| dip_between(ends, gap)).flatten();
        if let Some(met) = dip.or(there.holds().then_some(ends[1])) {
            return Found::At(crossing(ends[0], met, gap));
        }
        (time, here) = (next, there);
    }
    Found::NotBefore(time)
}

/// The first time from `from` to `until` at which all the conditions hold together.
pub fn first_time_of_all((from, until): (f64, f64), looks: &[&dyn Fn(f64) -> Look]) -> Found {
    let mut time = from;
    for _ in 0..MAX_STEPS {
        let Some(unmet) = looks.iter().find(|look| !look(time).holds()) else {
            return Found::At(time);
        };
        match first_time((time, until), unmet) {
            Found::At(later) => time = later,
            never => return never,
        }
    }
    Found::NotBefore(time)
}

/// A time strictly between two `ends` at which the gap is closed, with that gap. Each end is a time and its gap.
fn dip_between([from, to]: [(f64, f64); 2], gap: impl Fn(f64) -> f64) -> Option<(f64, f64)> {
    let sample = |time: f64| (time, gap(time));
    let nudge = NUDGE * (to.0 - from.0);
    // The last end may lie just past a jump, so its own gap says nothing of the slope before it.
    let last = sample((to.0 - nudge).min(to.0.next_down()).max(from.0));
    if last.1 <= 0.0 {
        return Some(last);
    } else if gap(time_after(from.0, nudge)) >= from.1
        || gap((last.0 - nudge).next_down()) >= last.1
    {
        return None;
    }
    // A golden-section search, which also finds the bottom of a sharp V.
    const GOLDEN: f64 = 0.381_966_011_250_105_1;
    let (mut low, mut high) = (from.0, last.0);
    let mut best = sample(low + GOLDEN * (high - low));
    for _ in 0..64 {
        let far = if best.0 - low > high - best.0 { low } else { high };
        let time = best.0 + GOLDEN * (far - best.0);
        if best.1 <= 0.0 || time == best.0 {
            break;
        }
        let tried = sample(time);
        let worse = if tried.1 < best.1 { std::mem::replace(&mut best, tried) } else { tried };
        *(if worse.0 < best.0 { &mut low } else { &mut high }) = worse.0;
    }
    (best.1 <= 0.0).then_some(best)
}

/// The place nearest to `open` at which the gap is closed, to the last digit. Each of `open` and `closed`
/// is a place and its gap, and they may come in either order.
pub fn crossing(mut open: (f64, f64), mut closed: (f64, f64), gap: impl Fn(f64) -> f64) -> f64 {
    // False position with the Illinois rule. Every fourth step bisects, for gaps that jump.
    let mut was_closed = None;
    for round in 1..400 {
        let (low, high) = (open.0.min(closed.0), open.0.max(closed.0));
        if low.next_up() >= high {
            break;
        }
        let secant = open.0 + (closed.0 - open.0) * (open.1 / (open.1 - closed.1));
        let place = if round % 4 == 0 || secant.is_nan() { low.midpoint(high) } else { secant };
        let place = place.clamp(low.next_up(), high.next_down());
        let found = gap(place);
        let (moved, kept) =
            if found <= 0.0 { (&mut closed, &mut open) } else { (&mut open, &mut closed) };
        *moved = (place, found);
        if was_closed.replace(found <= 0.0) == Some(found <= 0.0) {
            kept.1 *= 0.5;
        }
    }
    closed.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dip_far_narrower_than_a_step_is_found_at_its_start() {
        for width in [1e-3, 1e-6, 1e-12] {
            let sharp = |time: f64| Look::smooth((time - 0.7321).abs() - width, 0.25);
            let found = first_time((0.0, 2.0), sharp);
            assert!(matches!(found, Found::At(time) if (time - (0.7321 - width)).abs() < 1e-15));
        }
        let near_miss = |time: f64| Look::smooth((time - 0.7321).powi(2) + 1e-20, 0.25);
        assert_eq!(first_time((0.0, 2.0), near_miss), Found::NotBefore(2.0));
    }

    #[test]
    fn conditions_are_met_together_however_briefly_they_overlap() {
        let after = |time: f64| Look::smooth(1.5 - time, 1.0);
        let before = |end: f64| move |time: f64| Look::smooth(time - end, 1.0);
        assert_eq!(first_time_of_all((0.0, 9.0), &[&before(1.5), &after]), Found::At(1.5));
        assert_eq!(first_time_of_all((0.0, 9.0), &[&before(1.499), &after]), Found::NotBefore(9.0));
    }
}

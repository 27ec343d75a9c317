//! How far a graph reaches and how fast its places move, over all its keyframes.

use crate::DVec2;
use crate::common::{BuildError, KeyPath};
use crate::shape::{Graph, Keyframes};
use crate::spacetime::RestState;

/// Speeds are checked at this many places on an arc, and at this many times between two keys.
const SAMPLES: u32 = 16;
/// With more keys than this, speeds are checked only at the keys, but with the most extreme spins.
const FEW_KEYS: usize = 64;

/// The times at which any of `paths` has a key, in order. Paths that repeat meet others in ever new
/// ways, so they are followed for several rounds.
pub fn key_times(paths: &[&Keyframes<DVec2>]) -> Vec<f64> {
    let (mut times, moving) = (Vec::new(), paths.iter().filter(|path| !path.is_constant()).count());
    for path in paths {
        let period = path.keys()[path.keys().len() - 1].0 - path.keys()[0].0;
        for round in 0..if path.repeats() && moving > 1 { SAMPLES } else { 1 } {
            times.extend(path.keys().iter().map(|key| key.0 + period * f64::from(round)));
        }
    }
    times.sort_by(f64::total_cmp);
    times.dedup();
    times
}

/// The given times, and times from just inside one end to just inside the other of each gap.
fn samples_between(times: &[f64]) -> impl Iterator<Item = f64> + '_ {
    let count = if times.len() > FEW_KEYS { 1 } else { SAMPLES };
    let inside = times.windows(2).filter(|pair| pair[0] < pair[1]).flat_map(move |pair| {
        let share = move |sample| (f64::from(sample) / f64::from(count)).clamp(1e-12, 1.0 - 1e-12);
        (0..=count).map(move |sample| pair[0] + (pair[1] - pair[0]) * share(sample))
    });
    times.iter().copied().chain(inside)
}

/// Accumulates a graph's reach and inner speed over sampled places and times.
struct Survey<'g> {
    graph: &'g Graph,
    spin: &'g Keyframes<f64>,
    c: f64,
    at_spin: KeyPath,
    /// The lowest and the highest rate of spin. A place is fastest at one of the two.
    spins: [f64; 2],
    reach: f64,
    inner_speed: f64,
}

impl Survey<'_> {
    /// The times at which to look at what moves with these points, each with the spins that it may have.
    fn moments(&self, points: &[usize]) -> Vec<(f64, [f64; 2])> {
        let spin = self.spin;
        let paths: Vec<_> = points.iter().map(|&point| &self.graph.points[point]).collect();
        let mut times = key_times(&paths);
        // If the spin or a path repeats, any state of one may coincide with any state of the other.
        let is_in_step = !spin.repeats()
            && !paths.iter().any(|path| path.repeats())
            && times.len() + spin.keys().len() <= FEW_KEYS;
        if is_in_step {
            times.extend(spin.keys().iter().map(|key| key.0));
            times.sort_by(f64::total_cmp);
        }
        let spins = |tau| if is_in_step { [spin.at(tau).0; 2] } else { self.spins };
        samples_between(&times).map(|tau| (tau, spins(tau))).collect()
    }

    /// Takes one place into account, and refuses it if it reaches the speed of light at either of
    /// `spins`.
    fn note(&mut self, place: RestState, spins: [f64; 2], at: &KeyPath) -> Result<(), BuildError> {
        at.below_light("this moves at", place.rate.length(), self.c)?;
        for spin in spins {
            let speed = (place.rate + place.at.perp() * spin).length();
            self.at_spin.below_light("the rim moves at", speed, self.c)?;
            self.inner_speed = self.inner_speed.max(speed);
        }
        self.reach = self.reach.max(place.at.length());
        Ok(())
    }
}

/// Sets the graph's reach and inner speed, and refuses any place that is not slower than light.
pub fn measure(
    graph: &mut Graph,
    spin: &Keyframes<f64>,
    at: &KeyPath,
    c: f64,
) -> Result<(), BuildError> {
    let rates = || spin.keys().iter().map(|key| key.1);
    let spins = [f64::min, f64::max].map(|pick| rates().reduce(pick).unwrap_or(0.0));
    let mut survey =
        Survey { graph, spin, c, at_spin: at.key("spin"), spins, reach: 0.0, inner_speed: 0.0 };
    for (index, name) in graph.names.iter().enumerate() {
        let own = at.key("points").key(name);
        for (tau, spins) in survey.moments(&[index]) {
            let (at, rate) = graph.points[index].at(tau);
            survey.note(RestState { at, rate }, spins, &own)?;
        }
    }
    for (index, edge) in graph.edges.iter().enumerate().filter(|(_, edge)| edge.radius.is_some()) {
        let own = at.key("edges").index(index);
        for (tau, spins) in survey.moments(&[edge.from, edge.to]) {
            for share in (1..SAMPLES).map(|sample| f64::from(sample) / f64::from(SAMPLES)) {
                survey.note(graph.drawn_place(index, share, tau), spins, &own)?;
            }
            let farthest = graph.curve(index, tau).reach();
            let spin = spins[0].abs().max(spins[1].abs());
            survey.at_spin.below_light("the rim moves at", farthest * spin, c)?;
            survey.reach = survey.reach.max(farthest);
        }
    }
    (graph.reach, graph.inner_speed) = (survey.reach, survey.inner_speed);
    Ok(())
}

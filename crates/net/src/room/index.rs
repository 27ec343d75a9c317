//! Finds the bodies that a player may see in an area. Far things are seen where they were, so each cell
//! of a grid keeps its samples in order of time, and is read over the times at which its light left.
//! A search thus reads short runs of memory, and no track.

use super::track::{Eye, SAMPLING};
use crate::areas::Circle;
use crate::protocol::TrackId;
use propertime::{DVec2, Event};

/// The grid wraps round after this many cells, so it covers a level of any size.
const SIDE: i32 = 32;
/// A body that reaches farther than this part of a cell is left out.
const LARGEST: f64 = 0.15;
/// The index has every second sample, so no event is farther than this from one in time.
const GAP: f64 = SAMPLING;
/// Seconds after which samples are dated from a new epoch, to keep their digits.
const ERA: f64 = 64.0;

/// Its place is in cells, from the corner of its own. Its times are in seconds, from the epoch.
#[derive(Clone, Copy, Debug)]
struct Sample {
    at: [f32; 2],
    time: f32,
    /// The same, with the time for which it lingers in sight.
    until: f32,
    id: TrackId,
}

#[derive(Debug)]
pub struct Index {
    cell: f64,
    c: f64,
    cells: Vec<Vec<Sample>>,
    epoch: f64,
    /// Of the largest body in it.
    reach: f64,
}

fn slot([x, y]: [i32; 2]) -> usize {
    (x.rem_euclid(SIDE) * SIDE + y.rem_euclid(SIDE)) as usize
}

pub fn cells([low, high]: [[i32; 2]; 2]) -> impl Iterator<Item = [i32; 2]> {
    (low[0]..=high[0]).flat_map(move |x| (low[1]..=high[1]).map(move |y| [x, y]))
}

fn narrow(vector: DVec2) -> [f32; 2] {
    [vector.x as f32, vector.y as f32]
}

/// How many of `samples` are before `time`. It is near the end, so the search starts there.
fn count_before(samples: &[Sample], time: f32) -> usize {
    let mut from = samples.len();
    while from > 0 && samples[from - 1].time >= time {
        from = from.saturating_sub(32);
    }
    from + samples[from..samples.len().min(from + 32)].partition_point(|sample| sample.time < time)
}

impl Index {
    pub fn new(cell: f64, c: f64) -> Self {
        Self { cell, c, cells: vec![Vec::new(); (SIDE * SIDE) as usize], epoch: 0.0, reach: 0.0 }
    }

    pub fn takes(&self, reach: f64) -> bool {
        reach <= LARGEST * self.cell
    }

    fn cell_of(&self, place: DVec2) -> [i32; 2] {
        let cell = (place / self.cell).floor();
        [cell.x as i32, cell.y as i32]
    }

    /// Notes a sample of a body that stays in sight for `lingers` seconds after its light has passed.
    pub fn add(&mut self, id: TrackId, event: Event, reach: f64, lingers: f64) {
        if self.takes(reach) {
            let (slot, time) =
                (slot(self.cell_of(event.position)), (event.time - self.epoch) as f32);
            let sample = Sample {
                at: narrow((event.position / self.cell).fract_gl()),
                time,
                until: time + lingers as f32,
                id,
            };
            let place = count_before(&self.cells[slot], time.next_up());
            self.cells[slot].insert(place, sample);
            self.reach = self.reach.max(reach);
        }
    }

    /// In one of `turns` equal shares of the cells.
    pub fn forget_before(&mut self, time: f64, (turn, turns): (usize, usize)) {
        if time > self.epoch + ERA {
            self.epoch += ERA;
            self.cells.iter_mut().flatten().for_each(|sample| {
                (sample.time, sample.until) = (sample.time - ERA as f32, sample.until - ERA as f32)
            });
        }
        let oldest = (time - self.epoch) as f32;
        for samples in self.cells.iter_mut().skip(turn).step_by(turns) {
            samples.drain(..samples.partition_point(|sample| sample.time < oldest));
        }
    }

    /// Adds to `found`, perhaps often, every body in it that is seen in `circle` between now and `ahead`
    /// seconds on, and some that come within a sample's step of that. None lingers for longer than
    /// `lingers`. Returns false, having found nothing, where a grid is no help.
    pub fn search(
        &self,
        eye: &Eye,
        circle: Circle,
        (lingers, ahead): (f64, f64),
        found: &mut Vec<TrackId>,
    ) -> bool {
        let Circle { centre, radius } = circle.widened(self.c * GAP + self.reach);
        if !eye.spacetime.is_flat()
            || 2.0 * radius > f64::from(SIDE) * self.cell
            || centre.abs().max_element() > 1e9 * self.cell
        {
            return false;
        }
        // Over a gap, the arrival of a body's light moves by at most twice as much.
        let (now, slack) = (eye.at.time - self.epoch, 2.0 * GAP + self.reach / self.c);
        let (early, late, pace) =
            ((now - slack) as f32, (now + ahead + slack) as f32, (self.cell / self.c) as f32);
        let radius_squared = (radius / self.cell).powi(2) as f32;
        for cell in cells([centre - radius, centre + radius].map(|corner| self.cell_of(corner))) {
            let corner = DVec2::new(cell[0].into(), cell[1].into());
            let (eye, centre) = (eye.at.position / self.cell - corner, centre / self.cell - corner);
            let nearest = |to: DVec2| to.distance(to.clamp(DVec2::ZERO, DVec2::ONE));
            if nearest(centre) * self.cell > radius {
                continue;
            }
            let (samples, farthest) = (&self.cells[slot(cell)], ((eye - 0.5).abs() + 0.5).length());
            let samples = &samples[..count_before(samples, late - nearest(eye) as f32 * pace)];
            let samples =
                &samples[count_before(samples, early - lingers as f32 - farthest as f32 * pace)..];
            let (eye, centre, mut count) = (narrow(eye), narrow(centre), found.len());
            found.resize(count + samples.len(), 0);
            // Without a branch for each sample, which could not be predicted.
            for sample in samples {
                let squared =
                    |to: [f32; 2]| (sample.at[0] - to[0]).powi(2) + (sample.at[1] - to[1]).powi(2);
                let delay = squared(eye).sqrt() * pace;
                found[count] = sample.id;
                count += usize::from(sample.until + delay >= early)
                    & usize::from(sample.time + delay <= late)
                    & usize::from(squared(centre) <= radius_squared);
            }
            found.truncate(count);
        }
        true
    }
}

//! A tournament tree of due times, with one entry for each body, device or pilot.

use prefetch_index::prefetch_index;

const WIDTH: usize = 8;

/// One time for each id, and the earliest of them; the lowest id wins a tie.
///
/// It is a tournament tree whose nodes each fill one cache line. Unlike a heap it changes an entry
/// in place, so it never holds stale ones.
#[derive(Clone, Debug, Default)]
pub struct Agenda {
    /// From the leaves up. Each slot holds the earliest time in one node of the level below.
    levels: Vec<Level>,
    first: Option<(f64, u32)>,
}

#[derive(Clone, Debug)]
struct Level {
    times: Vec<Node>,
    /// The id behind each slot. The leaves need none.
    winners: Vec<u32>,
}

/// One cache line of times, stored as their bits. Times are never negative, so the bits sort as
/// integers, which compare without branches.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Node([u64; WIDTH]);

impl Node {
    const EMPTY: Self = Self([f64::INFINITY.to_bits(); WIDTH]);

    /// The bits of the earliest time, and its slot.
    #[inline]
    fn earliest(&self) -> (u64, usize) {
        let slot = |index: usize| (self.0[index], index);
        let earlier = |a: (u64, usize), b: (u64, usize)| {
            let second = b.0 < a.0;
            (
                std::hint::select_unpredictable(second, b.0, a.0),
                std::hint::select_unpredictable(second, b.1, a.1),
            )
        };
        let pair = |index| earlier(slot(index), slot(index + 1));
        earlier(earlier(pair(0), pair(2)), earlier(pair(4), pair(6)))
    }
}

impl Agenda {
    /// Makes room for the ids below `count`.
    pub fn grow(&mut self, count: usize) {
        let leaves = self.levels.first().map_or(&[][..], |level| &level.times);
        if count <= leaves.len() * WIDTH {
            return;
        }
        let old: Vec<u64> = leaves.iter().flat_map(|node| node.0).collect();
        self.levels.clear();
        let mut slots = count.max(2 * old.len());
        while self.levels.is_empty() || slots > 1 {
            slots = slots.div_ceil(WIDTH);
            let winners = vec![0; if self.levels.is_empty() { 0 } else { slots * WIDTH }];
            self.levels.push(Level { times: vec![Node::EMPTY; slots], winners });
        }
        for (id, bits) in old.into_iter().enumerate() {
            self.set(id as u32, f64::from_bits(bits));
        }
    }

    /// The earliest time and its id; the time is infinite if nothing is due.
    #[inline]
    pub fn first(&self) -> (f64, u32) {
        self.first.unwrap_or((f64::INFINITY, 0))
    }

    /// Clears the earliest entry and returns its id, if it is due by `now`.
    pub fn take_due(&mut self, now: f64) -> Option<u32> {
        let (time, id) = self.first();
        (time <= now).then(|| self.set(id, f64::INFINITY)).map(|()| id)
    }

    /// The earliest id in each of the three largest subtrees that hold `id`, smallest subtree first.
    /// Once `id` is handled, these are some hundreds, some tens and a few events away. `None` if the
    /// tree is too small for prefetching to pay.
    #[inline]
    pub fn upcoming(&self, id: u32) -> Option<[u32; 3]> {
        let lowest = self.levels.len().checked_sub(3).filter(|&lowest| lowest >= 2)?;
        Some(std::array::from_fn(|step| {
            let height = lowest + step;
            self.levels[height].winners[id as usize >> (WIDTH.ilog2() as usize * height)]
        }))
    }

    /// Whether nothing but `id`, which is the first, is due by `time`.
    #[inline]
    pub fn is_alone(&self, id: u32, time: f64) -> bool {
        let (mut node, mut due) = (id as usize, 0);
        for level in &self.levels {
            node /= WIDTH;
            due += level.times[node].0.iter().filter(|&&own| f64::from_bits(own) <= time).count();
        }
        due == self.levels.len()
    }

    /// Calls `found` with each id that is due by `time`, in order.
    #[inline]
    pub fn visit_due(&self, time: f64, found: &mut impl FnMut(u32)) {
        self.visit_node(self.levels.len() - 1, 0, time.to_bits(), found);
    }

    fn visit_node(&self, height: usize, node: usize, time: u64, found: &mut impl FnMut(u32)) {
        let times = self.levels[height].times[node].0.iter().enumerate();
        let mut due = times.fold(0_u32, |due, (slot, &own)| due | u32::from(own <= time) << slot);
        while due != 0 {
            let child = node * WIDTH + due.trailing_zeros() as usize;
            due &= due - 1;
            match height {
                0 => found(child as u32),
                _ => self.visit_node(height - 1, child, time, found),
            }
        }
    }

    #[inline]
    pub fn prefetch(&self, id: u32) {
        prefetch_index(&self.levels[0].times, id as usize / WIDTH);
    }

    #[inline]
    pub fn set(&mut self, id: u32, time: f64) {
        let (mut slot, mut bits, mut winner) = (id as usize, (time + 0.0).to_bits(), id);
        for level in &mut self.levels {
            let node = &mut level.times[slot / WIDTH];
            if let Some(held) = level.winners.get_mut(slot) {
                if node.0[slot % WIDTH] == bits && *held == winner {
                    return;
                }
                *held = winner;
            }
            node.0[slot % WIDTH] = bits;
            let (earliest, place) = node.earliest();
            let won = slot / WIDTH * WIDTH + place;
            (bits, winner) = (earliest, level.winners.get(won).copied().unwrap_or(won as u32));
            slot /= WIDTH;
        }
        self.first = Some((f64::from_bits(bits), winner));
    }

    /// Makes sure that an id is due no later than `time`.
    pub fn bring_forward(&mut self, id: u32, time: f64) {
        if time < f64::from_bits(self.levels[0].times[id as usize / WIDTH].0[id as usize % WIDTH]) {
            self.set(id, time);
        }
    }
}

/// `now + step`, and later than `now` however small the step.
pub fn time_after(now: f64, step: f64) -> f64 {
    (now + step).max(now.next_up())
}

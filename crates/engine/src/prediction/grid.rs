//! The broad phase: a uniform grid that wraps round, so it needs no bounds.

use super::proxy::Proxy;
use crate::DVec2;
use crate::body::{BodyId, Walls};
use crate::shape::segment_distance;
use prefetch_index::prefetch_index;
use std::sync::Arc;

/// Ends a cell's list.
pub const NO_BODY: BodyId = BodyId::MAX;
/// With fewer solid bodies than this, trying every pair is quicker.
const MIN_BODIES: usize = 32;
/// About this many of the largest bodies are left out, so that they do not set the cell size.
const OVERSIZED_COUNT: usize = 16;
/// Cells are this many mean spacings wide: fewer crossings against more neighbours to try.
const SPACINGS_PER_CELL: f64 = 1.0;
/// Cells are narrowed while a body's cell holds more than this many bodies, on average.
const MAX_OCCUPANCY: f64 = 4.0;
/// Beyond this many cells from the origin, a body leaves the grid.
const FARTHEST_CELL: f64 = 1e9;

/// The walls are listed in the cells unless they pass through more than this many for each slot and edge.
const WALL_CELLS: f64 = 2.0;

pub type Cell = [i32; 2];

/// Square cells that wrap around, so that they cover the whole plane. Distant cells that share a
/// slot only add candidates that the first test throws out.
#[derive(Clone, Debug)]
pub struct Grid {
    pub width: f64,
    /// The base-2 logarithms of the numbers of columns and of rows.
    bits: [u32; 2],
    /// The numbers of columns and of rows, each less one.
    masks: [usize; 2],
    slots: Vec<Slot>,
    walls: Arc<WallSlots>,
}

/// The bodies in one slot. The first few are stored inline, packed to the front, so that they can be
/// gathered without a branch. `more` starts a list of the rest, linked by [`Proxy::next`].
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
struct Slot {
    first: [BodyId; INLINE],
    more: BodyId,
}

const INLINE: usize = 3;

impl Slot {
    const EMPTY: Self = Self { first: [NO_BODY; INLINE], more: NO_BODY };

    #[inline]
    fn count(&self) -> usize {
        self.first.iter().map(|&id| usize::from(id != NO_BODY)).sum()
    }
}

/// The wall edges that a body in each slot can touch.
#[derive(Debug, Default)]
struct WallSlots {
    /// One bit for each slot, set if any edge is near. It stays in the cache when `starts` does not.
    any_near: Vec<u64>,
    /// For each slot, where its part of `edges` begins.
    starts: Vec<u32>,
    edges: Vec<u32>,
    /// Whether the edges are too long to be listed, and are left to the walls' own tree.
    is_unlisted: bool,
}

/// Reduces the cell `width`, but not below `least`, until the cells of `places` are not crowded. The
/// mean spacing is too wide for bodies in clusters or along lines.
fn narrowed(mut width: f64, least: f64, places: &[DVec2]) -> f64 {
    while width > least {
        let cell = |place: &DVec2| (*place / width).floor().to_array().map(|count| count as i64);
        let mut cells: Vec<_> = places.iter().map(cell).collect();
        cells.sort_unstable();
        let pairs: usize = cells.chunk_by(PartialEq::eq).map(|mates| mates.len().pow(2)).sum();
        let crowd = pairs as f64 / places.len() as f64;
        if crowd <= MAX_OCCUPANCY {
            return width;
        }
        width /= (0.5 * crowd).sqrt();
    }
    least
}

impl Grid {
    /// A grid for bodies with these positions and reaches, if there are enough of them.
    pub fn lay_out(bodies: impl Iterator<Item = (DVec2, f64)>, walls: &Walls) -> Option<Self> {
        let (places, mut reaches): (Vec<_>, Vec<_>) = bodies.unzip();
        let count = places.len();
        if count < MIN_BODIES {
            return None;
        }
        let ranked = |values: &mut [f64], rank: usize| {
            *values.select_nth_unstable_by(rank, f64::total_cmp).1
        };
        // Twice the interquartile range, which a few outliers cannot inflate.
        let extent = [0, 1].map(|axis| {
            let mut values: Vec<_> = places.iter().map(|place| place[axis]).collect();
            2.0 * (ranked(&mut values, 3 * count / 4) - ranked(&mut values, count / 4))
        });
        let usual = ranked(&mut reaches, count - OVERSIZED_COUNT);
        let largest =
            reaches.iter().copied().filter(|&reach| reach <= 2.0 * usual).fold(usual, f64::max);
        let spacing = (extent[0] * extent[1] / count as f64)
            .sqrt()
            .max(extent[0].max(extent[1]) / count as f64);
        let width = narrowed(SPACINGS_PER_CELL * spacing, 2.5 * largest, &places);
        let mut bits = extent.map(|extent| {
            ((extent / width).min(1e9) as u32 + 4).next_power_of_two().trailing_zeros()
        });
        while 1_u64 << (bits[0] + bits[1]) > 16 * count as u64 {
            bits[usize::from(bits[1] > bits[0])] -= 1;
        }
        let mut grid = Self {
            width,
            bits,
            masks: bits.map(|bits| (1 << bits) - 1),
            slots: vec![Slot::EMPTY; 1 << (bits[0] + bits[1])],
            walls: Arc::default(),
        };
        grid.walls = Arc::new(grid.slots_of(walls));
        Some(grid)
    }

    fn slots_of(&self, walls: &Walls) -> WallSlots {
        let mut slots = WallSlots::default();
        let mut pairs = Vec::new();
        let cells = walls.edges.iter().map(|edge| edge.ends[0].distance(edge.ends[1]) / self.width);
        slots.is_unlisted = cells.sum::<f64>()
            > WALL_CELLS * (self.slots.len() + walls.edges.len()) as f64
            || walls.edges.iter().flat_map(|edge| edge.ends).any(|end| self.cell_at(end).is_none());
        for (index, edge) in (0..).zip(&walls.edges).filter(|_| !slots.is_unlisted) {
            let [from, to] = edge.ends;
            let steps = (from.distance(to) / self.width).ceil();
            for [x, y] in (0..=steps as u32)
                .filter_map(|step| self.cell_at(from.lerp(to, f64::from(step) / steps)))
            {
                for cell in (-2..=2).flat_map(|dx| (-2..=2).map(move |dy| [x + dx, y + dy])) {
                    // Half a diagonal, and half a cell for the body's own radius.
                    let middle = (DVec2::new(cell[0].into(), cell[1].into()) + 0.5) * self.width;
                    if segment_distance(middle, from, to) <= 1.25 * self.width {
                        pairs.push((self.slot(cell), index));
                    }
                }
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        slots.starts = (0..=self.slots.len())
            .map(|slot| pairs.partition_point(|pair| pair.0 < slot) as u32)
            .collect();
        slots.any_near = vec![0; self.slots.len().div_ceil(64)];
        pairs.iter().for_each(|pair| slots.any_near[pair.0 / 64] |= 1 << (pair.0 % 64));
        slots.edges = pairs.into_iter().map(|pair| pair.1).collect();
        slots
    }

    #[inline]
    pub fn cell_at(&self, position: DVec2) -> Option<Cell> {
        let scaled = position / self.width;
        let floor = |value: f64| value as i32 - i32::from(value < f64::from(value as i32));
        (scaled.abs().max_element() < FARTHEST_CELL).then(|| [floor(scaled.x), floor(scaled.y)])
    }

    /// Whether `cell` is near enough to the origin for a body there to stay in the grid.
    #[inline]
    pub fn holds(cell: Cell) -> bool {
        f64::from(cell[0].abs().max(cell[1].abs())) < FARTHEST_CELL
    }

    /// A cell and its eight neighbours.
    #[inline]
    pub fn around([x, y]: Cell) -> [Cell; 9] {
        std::array::from_fn(|index| [x + index as i32 % 3 - 1, y + index as i32 / 3 - 1])
    }

    /// The three neighbours of a cell that lie a `step` along `axis`.
    #[inline]
    pub fn ahead([x, y]: Cell, axis: usize, step: i32) -> [Cell; 3] {
        [-1, 0, 1].map(|side| if axis == 0 { [x + step, y + side] } else { [x + side, y + step] })
    }

    #[inline]
    fn slot(&self, cell: Cell) -> usize {
        let wrapped = |axis: usize| cell[axis] as usize & self.masks[axis];
        wrapped(1) << self.bits[0] | wrapped(0)
    }

    /// Starts loading the slots within two rows of `cell`.
    #[inline]
    pub fn prefetch_slots(&self, [x, y]: Cell) {
        for row in y - 2..=y + 2 {
            for column in [x - 2, x + 1] {
                prefetch_index(&self.slots, self.slot([column, row]));
            }
        }
    }

    /// Starts loading the proxies of the first two bodies in each of `cells`.
    #[inline]
    pub fn prefetch_proxies<const N: usize>(&self, proxies: &[Proxy], cells: [Cell; N]) {
        for cell in cells {
            for id in &self.slots[self.slot(cell)].first[..2] {
                prefetch_index(proxies, (*id as usize).min(proxies.len() - 1));
            }
        }
    }

    #[inline]
    pub fn insert(&mut self, proxies: &mut [Proxy], id: BodyId, cell: Cell) {
        let index = self.slot(cell);
        let slot = &mut self.slots[index];
        match slot.count() {
            INLINE => proxies[id as usize].next = std::mem::replace(&mut slot.more, id),
            count => slot.first[count] = id,
        }
    }

    #[inline]
    pub fn remove(&mut self, proxies: &mut [Proxy], id: BodyId, cell: Cell) {
        let index = self.slot(cell);
        let slot = &mut self.slots[index];
        let place: usize =
            (0..INLINE).map(|place| (place + 1) * usize::from(slot.first[place] == id)).sum();
        if slot.more == NO_BODY {
            let last = slot.count() - 1;
            slot.first[place - 1] = slot.first[last];
            slot.first[last] = NO_BODY;
        } else if place > 0 || slot.more == id {
            let promoted = slot.more;
            slot.more = proxies[promoted as usize].next;
            if place > 0 {
                slot.first[place - 1] = promoted;
            }
        } else {
            let mut before = slot.more;
            while proxies[before as usize].next != id {
                before = proxies[before as usize].next;
            }
            proxies[before as usize].next = proxies[id as usize].next;
        }
    }

    /// Visits the bodies in up to nine cells. Their ids are gathered first, so that the loads of
    /// their proxies overlap.
    #[inline(always)]
    pub fn visit_cells<const N: usize>(
        &self,
        proxies: &[Proxy],
        cells: [Cell; N],
        mut visit: impl FnMut(BodyId, &Proxy),
    ) {
        let (mut ids, mut count, mut all_more) = ([NO_BODY; 9 * INLINE], 0, NO_BODY);
        for cell in cells {
            let slot = &self.slots[self.slot(cell)];
            ids[count..count + INLINE].copy_from_slice(&slot.first);
            count += slot.count();
            all_more &= slot.more;
        }
        for &id in &ids[..count] {
            visit(id, &proxies[id as usize]);
        }
        if all_more != NO_BODY {
            self.visit_chains(proxies, &cells, &mut visit);
        }
    }

    fn visit_chains(
        &self,
        proxies: &[Proxy],
        cells: &[Cell],
        visit: &mut dyn FnMut(BodyId, &Proxy),
    ) {
        for &cell in cells {
            let mut id = self.slots[self.slot(cell)].more;
            while let Some(proxy) = proxies.get(id as usize) {
                visit(id, proxy);
                id = proxy.next;
            }
        }
    }

    /// Visits the bodies in the cells from `low` to `high`, both included, each once.
    pub fn visit_box(
        &self,
        proxies: &[Proxy],
        low: Cell,
        high: Cell,
        visit: &mut impl FnMut(BodyId, &Proxy),
    ) {
        let count = |axis: usize| (high[axis] - low[axis] + 1).min(1 << self.bits[axis]);
        for y in low[1]..low[1] + count(1) {
            for x in low[0]..low[0] + count(0) {
                let slot = &self.slots[self.slot([x, y])];
                slot.first
                    .iter()
                    .take_while(|&&id| id != NO_BODY)
                    .for_each(|&id| visit(id, &proxies[id as usize]));
                if slot.more != NO_BODY {
                    self.visit_chains(proxies, &[[x, y]], visit);
                }
            }
        }
    }

    #[inline]
    pub fn lists_walls(&self) -> bool {
        !self.walls.is_unlisted
    }

    /// The wall edges that a body in `cell` can touch, if it lists them.
    #[inline(always)]
    pub fn walls_near(&self, cell: Cell) -> &[u32] {
        let (slot, walls) = (self.slot(cell), &*self.walls);
        match walls.any_near[slot / 64] >> (slot % 64) & 1 == 1 {
            true => &walls.edges[walls.starts[slot] as usize..walls.starts[slot + 1] as usize],
            false => &[],
        }
    }
}

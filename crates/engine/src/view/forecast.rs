//! The world's future, as far as a view needs it.
//!
//! Ahead of a moving observer its slice lies later in world time. All of that is outside its future
//! light cone, so it is already decided, and a copy of the world can run on to find it. The copy
//! has no pilot whose inputs are still open: a stand-in that coasted would cause collisions that
//! never happen.

use super::View;
use crate::Sight;
use crate::body::{Body, Role};
use crate::common::{ObjectId, WorldError, time_after};
use crate::spacetime::CurvedSurface;
use crate::world::{Kept, World};
use std::cell::Cell;
use std::sync::Arc;

/// An exact view fails after this many events.
const MAX_WORK: u64 = 20_000_000;
/// It first looks again after this many.
const FIRST_SLICE: u64 = 256;
/// An undisturbed copy is renewed before rounding can lead it astray: once the world has come this part of its lead, or
/// light has crossed this part of a forecast's range.
const LIFETIME: f64 = 0.5;
/// Its successor is in no hurry, and gets one in this many of the events that a view may run.
const RENEWAL_SLOWNESS: u64 = 4;
/// A copy still holds while each `gamma v / c` in it is right to this, absolutely or relatively.
const VELOCITY_TOLERANCE: f64 = 1e-7;

/// Copies of the world that have run ahead, the most recently started first.
#[derive(Clone, Debug)]
pub enum Futures<'w> {
    Borrowed(&'w [World]),
    /// The one that the world keeps for its next view.
    Shared(Arc<World>),
}

impl std::ops::Deref for Futures<'_> {
    type Target = [World];

    #[inline]
    fn deref(&self) -> &[World] {
        match self {
            Self::Borrowed(copies) => copies,
            Self::Shared(copy) => std::slice::from_ref(copy),
        }
    }
}

/// The copy that the last view of `world` has left, if it still holds, and otherwise a fresh one.
fn resume(world: &World) -> Kept {
    let holds = |kept: &Kept| {
        kept.edits == world.edits()
            && world.time() <= kept.expiry
            && still_agrees(&kept.copy, world, kept.unchecked)
    };
    let unchecked = world.bodies().batch();
    match world.lookahead().replace(None) {
        Some(kept) if holds(&kept) => Kept { unchecked, ..kept },
        stale => Kept {
            copy: Arc::new(world.fork(stale.and_then(|stale| Arc::into_inner(stale.copy)))),
            edits: world.edits(),
            unchecked,
            expiry: f64::INFINITY,
        },
    }
}

impl View<'_> {
    /// Gives this view a copy of the world that has run as far ahead as every body needs. If that fails, the
    /// view has what was reached.
    pub(super) fn complete(&mut self) -> Result<(), WorldError> {
        let (mut future, mut slice, mut work_done) = (None::<Kept>, FIRST_SLICE, 0);
        let mut waiting: Vec<_> =
            (0..self.world.bodies().next_id()).filter(|&id| !self.is_undecided(id)).collect();
        let name = |id| self.world.label(self.world.bodies().owner(id));
        let result = loop {
            let world = future.as_ref().map_or(self.world, |kept| &kept.copy);
            let (mut farthest, mut lost) = (None::<(f64, u32)>, None);
            waiting.retain(|&id| {
                let worldline = &world.bodies()[id].worldline;
                let Some(crossing) = self.cross(world, id) else {
                    lost = lost.or(worldline.piece(0).is_cut_short().then_some(id));
                    return false;
                };
                let shortfall = self.shortfall(world, id, &crossing).1;
                if shortfall > farthest.map_or(0.0, |known| known.0) {
                    farthest = Some((shortfall, id));
                }
                shortfall > 0.0
            });
            let (time, id) = match (lost, farthest) {
                (Some(id), _) => break Err(WorldError::TooFarBack(name(id))),
                (None, None) => break Ok(()),
                (None, Some((shortfall, id))) => (time_after(world.time(), 1.01 * shortfall), id),
            };
            if work_done >= MAX_WORK || !time.is_finite() {
                break Err(WorldError::TooFarAhead { name: name(id), time });
            }
            // A body that would need long if it kept its course may well turn back sooner, so the work comes in slices.
            let (mut left, copy) =
                (slice, &mut future.get_or_insert_with(|| resume(self.world)).copy);
            if copy.time() < time
                && let Err(error) = Arc::make_mut(copy).run_ahead(time, &mut left)
            {
                break Err(error);
            }
            work_done += (slice - left).max(waiting.len() as u64 + 100);
            slice = (2 * slice).min(MAX_WORK / 16);
        };
        if let Some(mut kept) = future {
            let now = self.world.time();
            kept.expiry = kept.expiry.min(now + LIFETIME * (kept.copy.time() - now));
            self.futures = Futures::Shared(kept.copy.clone());
            self.world.lookahead().replace(Some(kept));
        }
        result
    }
}

/// Whether `copy`, which has run ahead, agrees with all that `world` has logged from the batch `first`
/// on.
fn still_agrees(copy: &World, world: &World, first: u64) -> bool {
    let present = |body: &Body| {
        Some(body.at(world.time(), world.c())).filter(|moment| body.exists_at(moment.tau))
    };
    let logged =
        world.bodies().iter().filter(|(_, body)| body.changed_in.max(body.observed_in()) >= first);
    // A strut's own worldline is never updated, so leave struts out.
    logged.filter(|(_, body)| !matches!(body.role, Role::Strut { .. })).all(|(id, body)| {
        let foreseen = copy.bodies().get(id).and_then(present);
        if world.is_undecided(id) {
            // The copy must not have this body, and so none of its devices can have noticed it.
            return foreseen.is_none() && body.observed_in() < first;
        }
        match (present(body), foreseen) {
            (Some(real), Some(foreseen)) => {
                let [ours, theirs] = [real, foreseen].map(|moment| moment.frame.velocity.proper());
                let spins = [body, &copy.bodies()[id]]
                    .map(|body| body.spin_momentum(real.tau) / body.mass.max(f64::MIN_POSITIVE));
                ours.distance(theirs) + (spins[0] - spins[1]).abs()
                    <= VELOCITY_TOLERANCE * (1.0 + ours.length())
            }
            (real, foreseen) => real.is_none() && foreseen.is_none(),
        }
    })
}

/// Bounds the work of a view, for a crowd of thousands that is seen at speed. [`World::view`] is exact, and so must
/// work the future out again after each disturbance; this spreads that over several frames.
///
/// When the world stops agreeing with the copy, as after a push by the player, a fresh copy takes over
/// what is near, where the disturbance can have spread. Older copies still serve for what is far, until
/// a newer one has caught up.
#[derive(Clone, Debug)]
pub struct Forecast {
    /// Up to three copies of the world that run ahead, the most recently started first.
    copies: Vec<World>,
    /// The world time at which the newest copy was started.
    started: f64,
    /// The first batch of the world's change log that the newest copy has not been checked against.
    unchecked: u64,
    /// The world's count of edits when it was started.
    edits: u64,
    /// The budget of events for each view.
    work: u64,
    /// Whether the newest copy was started only because the one before it, which still holds, was old.
    is_renewing: bool,
    /// Storage for `View::time_offsets`, which lasts from frame to frame.
    time_offsets: Vec<[Cell<f64>; 2]>,
}

impl Default for Forecast {
    fn default() -> Self {
        Self::with_work(3000)
    }
}

impl Forecast {
    /// A forecast that runs at most about `work` events for each view.
    pub fn with_work(work: u64) -> Self {
        Self {
            copies: Vec::new(),
            started: f64::NEG_INFINITY,
            unchecked: 0,
            edits: 0,
            work,
            is_renewing: false,
            time_offsets: Vec::new(),
        }
    }

    /// Forgets the future. Call it when the world is replaced, as by a restart.
    pub fn clear(&mut self) {
        self.copies.clear();
        self.time_offsets.clear();
    }

    /// The present view from `observer`, with the future worked out for things within `range` of
    /// it. A body that could not be reached in this call is shown as if it kept its course; see [`View::known_until`]. Under
    /// gravity it is right only to what a screen can show.
    pub fn view<'a>(
        &'a mut self,
        world: &'a World,
        observer: ObjectId,
        sight: Sight,
        range: f64,
    ) -> Result<View<'a>, WorldError> {
        let mut view = View::from_object(world, observer, world.clock(observer)?, sight)?;
        let is_open = |(id, body): &(u32, &Body)| {
            let changes = !body.is_preordained() || body.final_until().is_finite();
            changes && body.ended().is_none() && !view.is_undecided(*id)
        };
        let reach = world
            .bodies()
            .iter()
            .filter(is_open)
            .map(|(_, body)| body.rigid_reach().max(body.radius));
        match reach.reduce(f64::max) {
            Some(reach) => {
                let tilt = if sight == Sight::Now {
                    view.eye.frame.velocity.proper().length()
                } else {
                    0.0
                };
                self.run_until(
                    world,
                    LIFETIME * range / world.c(),
                    world.time()
                        + (tilt * range + 2.0 * reach)
                            / (world.c()
                                * world.spacetime().chart(view.eye.frame.origin.position).lapse),
                );
            }
            None => self.copies.clear(),
        }
        self.time_offsets.resize(
            if view.eye.curved.is_some() { world.bodies().len() } else { 0 },
            Default::default(),
        );
        (view.futures, view.time_offsets) =
            (Futures::Borrowed(&self.copies[..]), &self.time_offsets);
        view.extrapolates = true;
        view.eye.curved = view.eye.curved.map(CurvedSurface::hurried);
        Ok(view)
    }

    /// Runs the copies toward the world time `needed` within the budget, and starts a new copy if the
    /// newest is wrong, or older than `lifetime`.
    fn run_until(&mut self, world: &World, lifetime: f64, needed: f64) {
        self.copies.retain(|copy| copy.time() >= world.time() && self.started <= world.time());
        let is_old = self.copies.len() == 1 && world.time() > self.started + lifetime;
        let unchecked = std::mem::replace(&mut self.unchecked, world.bodies().batch());
        let agrees = std::mem::replace(&mut self.edits, world.edits()) == world.edits()
            && self.copies.first().is_some_and(|newest| still_agrees(newest, world, unchecked));
        if is_old || !agrees {
            self.is_renewing = agrees;
            // Replace the newest copy and let the older ones finish, or under a steady push none would
            // catch up.
            let replaced = (self.copies.len() == 3).then(|| self.copies.remove(0));
            self.copies.insert(0, world.fork(replaced));
            self.started = world.time();
        }
        let mut work = self.work;
        for (place, index) in [2, 0, 1]
            .into_iter()
            .filter(|&index| index < self.copies.len())
            .collect::<Vec<_>>()
            .into_iter()
            .enumerate()
        {
            let is_unhurried = self.is_renewing && index == 0 && self.copies.len() > 1;
            let share = work
                / if is_unhurried { RENEWAL_SLOWNESS } else { (self.copies.len() - place) as u64 };
            let mut left = share;
            // A copy that cannot go on stays where it is, and the world itself fails when it gets there.
            _ = self.copies[index].run_ahead(needed, &mut left);
            work -= share - left;
        }
        if let Some(complete) = self.copies.iter().position(|copy| copy.time() >= needed) {
            self.copies.truncate(complete + 1);
        }
    }
}

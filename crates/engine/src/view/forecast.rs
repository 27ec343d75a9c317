//! The world's future, as far as a view needs it.
//!
//! Ahead of a moving observer its slice lies later in world time. All of that is outside its future
//! light cone, so it is already decided, and a copy of the world can run on to find it. The copy
//! has no pilot whose inputs are still open: a stand-in that coasted would cause collisions that
//! never happen.

use super::View;
use crate::body::{Body, Role};
use crate::spacetime::CurvedSurface;
use crate::world::Until;
use crate::{History, ObjectId, Sight, World, WorldError};
use std::borrow::Cow;
use std::cell::Cell;

/// An exact view gives up after this many events, and leaves out what it has not reached.
const MOST_WORK: u64 = 20_000_000;
/// An undisturbed copy is renewed after this much world time, before rounding can lead it astray.
const LIFETIME: f64 = 2.0;

impl World {
    /// A copy to run ahead. Its happenings go nowhere, and it keeps all the history that it makes.
    fn fork(&self) -> Self {
        let mut fork = Self {
            bodies: self.bodies.iter().map(Body::fork).collect(),
            effort: self.effort.clone(),
            roster: self.roster.clone(),
            scenery: self.scenery.clone(),
            contacts: self.contacts.clone(),
            forces: self.forces.clone(),
            pilots: self.pilots.clone(),
            history: History::All,
            report_contacts: false,
            happenings: Vec::new(),
            failure: self.failure.clone(),
            network: self.network.clone(),
            is_forecast: true,
            ..*self
        };
        for pilot in self.pilots.iter().filter(|pilot| !pilot.inputs_are_closed) {
            fork.now = fork.time;
            pilot.held().into_iter().chain([pilot.body]).for_each(|id| fork.end(id));
            fork.settle();
        }
        fork
    }

    /// A copy that cannot go on, as when an orbit cannot be integrated, just stays where it is.
    fn run_ahead(&mut self, time: f64, work: &mut u64) {
        let _ = self.run(Until::Time(time), work);
        self.happenings.clear();
    }
}

impl View<'_> {
    /// With a copy that has run as far as every body needs.
    pub(super) fn completed(mut self) -> Self {
        let (mut future, mut work) = (None::<World>, MOST_WORK);
        let mut waiting: Vec<_> =
            (0..self.world.next_id()).filter(|&id| !self.is_undecided(id)).collect();
        let mut stride = f64::INFINITY;
        while work > 0 {
            let world = future.as_ref().unwrap_or(self.world);
            let (mut least, mut most) = (f64::INFINITY, 0.0_f64);
            waiting.retain(|&id| {
                let shortfall = self
                    .cross(world, id)
                    .map_or(0.0, |crossing| self.shortfall(world, id, &crossing).1);
                if shortfall > 0.0 {
                    (least, most) = (least.min(shortfall), most.max(shortfall));
                }
                shortfall > 0.0
            });
            if waiting.is_empty() {
                break;
            }
            // A body that would need long if it kept its course may well turn back sooner.
            stride = if stride.is_finite() { 2.0 * stride } else { least.clamp(1e-3, 1.0) };
            let future = future.get_or_insert_with(|| self.world.fork());
            let before = future.time;
            future.run_ahead(before + stride.min(1.01 * most + 1e-9), &mut work);
            if future.time == before && stride > most {
                break;
            }
        }
        self.futures = Cow::Owned(future.into_iter().collect());
        self
    }
}

/// Keeps the world's future from frame to frame, at a bounded cost in each.
///
/// When the player disturbs something, a fresh copy takes over what is near, where the disturbance
/// can have spread. Older copies still serve for what is far, until a newer one has caught up.
#[derive(Clone, Debug)]
pub struct Forecast {
    /// At most three, the most recently started first.
    copies: Vec<World>,
    /// When the newest was started: the world time, and the count of disturbances.
    started: (f64, u64),
    work: u64,
    leads: Vec<[Cell<f64>; 2]>,
}

impl Default for Forecast {
    fn default() -> Self {
        Self::with_work(3000)
    }
}

impl Forecast {
    /// One that handles at most about this many events for each view.
    pub fn with_work(work: u64) -> Self {
        Self { copies: Vec::new(), started: (f64::NEG_INFINITY, 0), work, leads: Vec::new() }
    }

    /// Forgets the future. Call it when the world is replaced, as by a restart.
    pub fn clear(&mut self) {
        self.copies.clear();
        self.leads.clear();
    }

    /// The present view from `observer`, with the future worked out for things within `range` of
    /// it. What could not be reached in this call is left out; see [`View::known_until`]. Under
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
            let changes = !matches!(body.role, Role::Scripted | Role::Light)
                || body.laid_until().is_finite()
                || body.has_device;
            changes && body.ended().is_none() && !view.is_undecided(*id)
        };
        let reach = (0..)
            .zip(&world.bodies)
            .filter(is_open)
            .map(|(_, body)| body.graph.as_ref().map_or(body.radius, |graph| graph.reach));
        match reach.reduce(f64::max) {
            Some(reach) => {
                let tilt =
                    if sight == Sight::Now { view.frame.velocity.proper().length() } else { 0.0 };
                self.run_until(
                    world,
                    world.time
                        + (tilt * range + 2.0 * reach)
                            / (world.c() * world.spacetime.chart(view.frame.origin.position).lapse),
                );
            }
            None => self.copies.clear(),
        }
        self.leads
            .resize(if view.curved.is_some() { world.bodies.len() } else { 0 }, Default::default());
        (view.futures, view.leads) = (Cow::Borrowed(&self.copies[..]), &self.leads);
        view.curved = view.curved.map(CurvedSurface::hurried);
        Ok(view)
    }

    fn run_until(&mut self, world: &World, needed: f64) {
        let (since, disturbances) = self.started;
        self.copies.retain(|copy| copy.time >= world.time && since <= world.time);
        let is_old = self.copies.len() == 1 && world.time > since + LIFETIME;
        if self.copies.is_empty() || is_old || disturbances != world.disturbances {
            // The middle one is left to finish, or a steady push would never let any catch up.
            if self.copies.len() == 3 {
                self.copies.remove(0);
            }
            self.copies.insert(0, world.fork());
            self.started = (world.time, world.disturbances);
        }
        let mut work = self.work;
        for (place, index) in [2, 0, 1]
            .into_iter()
            .filter(|&index| index < self.copies.len())
            .collect::<Vec<_>>()
            .into_iter()
            .enumerate()
        {
            let share = work / (self.copies.len() - place) as u64;
            let mut left = share;
            self.copies[index].run_ahead(needed, &mut left);
            work -= share - left;
        }
        if let Some(complete) = self.copies.iter().position(|copy| copy.time >= needed) {
            self.copies.truncate(complete + 1);
        }
    }
}

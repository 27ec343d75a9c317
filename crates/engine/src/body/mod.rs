//! The bodies of a world: their worldlines, masses and shapes.
//!
//! Other layers can read any [`Body`], but change one only through the methods of [`Bodies`]. Each
//! change of a course or of what is solid goes into the [`ChangeLog`], from which predictions, zones
//! and forecasts learn what is out of date.

mod change_log;
mod collider;
mod course;
mod filters;
mod heap;
mod history;
mod jump;
mod light;
mod load;
mod motor;
mod pace;
mod script;
mod shape_lag;
mod sleep;
mod slots;
mod solver_body;
mod spin;
mod state;
mod step_size;
mod stepping;
mod teleport;
mod ticks;
mod torque;
mod walls;

pub(crate) use change_log::{EndCause, Impulse};
pub(crate) use collider::{Collider, Pair};
pub(crate) use course::Join;
pub use history::History;
pub use jump::Jump;
pub(crate) use motor::{Motor, Stage, Turning, headroom, limited};
pub(crate) use pace::Pace;
pub(crate) use script::{Script, ScriptStep};
pub(crate) use solver_body::{SolverBodies, SolverBody, absorb};
pub(crate) use spin::Spin;
pub(crate) use state::{Body, BounceRecord, Role};
pub(crate) use step_size::step_under;
pub(crate) use ticks::TickLevel;
pub(crate) use walls::Walls;

use crate::Gravity;
use crate::common::{Effort, Groups, refill};
use crate::spacetime::{Moment, Spacetime};
use change_log::ChangeLog;
use sleep::IslandId;
use slotmap::SlotMap;
use std::collections::BTreeSet;
use std::sync::Arc;
use stepping::Stepping;
use ticks::Ticks;

/// An index into [`Bodies`]. Named objects and their hidden parts share the one list.
pub type BodyId = u32;

#[derive(Clone, Debug)]
pub struct Bodies {
    spacetime: Spacetime,
    /// The time of the latest event. Everything that decides the future reads this, and never how far
    /// the caller has advanced, so that the spacing of calls cannot change a result.
    now: f64,
    list: Vec<Body>,
    /// The slots that have been freed. Each holds a body that has ended, and nothing may refer to it.
    vacant: BTreeSet<BodyId>,
    /// The generations of the freed slots beyond the end of `list`, the nearest last.
    dropped: Vec<u32>,
    /// Each body that has been moved at once, with each past that it has left behind.
    pasts: BTreeSet<(BodyId, BodyId)>,
    /// Whether anything has groups or ignores another, or a wall has been removed.
    has_filters: bool,
    walls: Arc<Walls>,
    log: ChangeLog,
    stepping: Stepping,
    ticks: Ticks,
    /// The members of each island that sleeps.
    sleeping: SlotMap<IslandId, Vec<BodyId>>,
    /// The bodies whose collision shapes have yet to relax.
    lagging: BTreeSet<BodyId>,
    history: History,
    /// Whether any body has a device. Devices look into the past, so it is then kept whatever `history`
    /// says.
    has_devices: bool,
    has_struts: bool,
    /// The greatest mass that a body which yields has started with.
    greatest_free_mass: f64,
    pieces_since_sweep: usize,
    /// How many pieces of worldline the last sweep left.
    pieces_kept: usize,
    effort: Effort,
    /// The family of a body whose motion could not be computed accurately, if there is one.
    inaccurate: Option<BodyId>,
}

impl std::ops::Index<BodyId> for Bodies {
    type Output = Body;

    #[inline]
    fn index(&self, id: BodyId) -> &Body {
        &self.list[id as usize]
    }
}

impl Bodies {
    /// `drag` is the rate at which the floor slows things.
    pub fn new(spacetime: Spacetime, walls: Arc<Walls>, history: History, drag: f64) -> Self {
        Self {
            spacetime,
            now: 0.0,
            list: Vec::new(),
            vacant: BTreeSet::new(),
            dropped: Vec::new(),
            pasts: BTreeSet::new(),
            has_filters: walls.edges.iter().any(|edge| edge.groups != Groups::ALL),
            walls,
            log: ChangeLog::default(),
            stepping: Stepping::new(drag),
            ticks: Ticks::default(),
            sleeping: SlotMap::default(),
            lagging: BTreeSet::new(),
            history,
            has_devices: false,
            has_struts: false,
            greatest_free_mass: 0.0,
            pieces_since_sweep: 0,
            pieces_kept: 0,
            effort: Effort::default(),
            inaccurate: None,
        }
    }

    /// A copy for a forecast. It leaves out the past that it cannot need, and keeps every new piece.
    /// It takes over the storage of a `spare` one.
    pub fn fork(&self, spare: Option<Self>) -> Self {
        Self {
            list: refill(spare.map(|spare| spare.list), self.list.iter().map(Body::fork)),
            vacant: self.vacant.clone(),
            dropped: self.dropped.clone(),
            pasts: self.pasts.clone(),
            walls: self.walls.clone(),
            log: self.log.clone(),
            stepping: self.stepping.clone(),
            ticks: self.ticks.clone(),
            sleeping: self.sleeping.clone(),
            lagging: self.lagging.clone(),
            effort: self.effort.clone(),
            history: History::All,
            ..*self
        }
    }

    #[inline]
    pub fn spacetime(&self) -> &Spacetime {
        &self.spacetime
    }

    #[inline]
    pub fn c(&self) -> f64 {
        self.spacetime.c()
    }

    #[inline]
    pub fn is_side_view(&self) -> bool {
        is_side_view(&self.spacetime)
    }

    /// The time of the latest event.
    #[inline]
    pub fn now(&self) -> f64 {
        self.now
    }

    /// Starts an event at the world time `now`.
    #[inline]
    pub fn begin_event(&mut self, now: f64) {
        self.now = now;
        self.effort.begin();
    }

    /// Books the effort of the event, and returns whether the world is still within its limit.
    #[inline]
    pub fn end_event(&mut self) -> bool {
        self.effort.account(self.now, self.list.len())
    }

    #[inline]
    pub fn effort(&self) -> &Effort {
        &self.effort
    }

    /// Whether the current event has cost so much that the world will fail. A long search should stop.
    #[inline]
    pub fn is_effort_exhausted(&self) -> bool {
        self.effort.is_exhausted(self.list.len())
    }

    #[inline]
    pub fn inaccurate(&self) -> Option<BodyId> {
        self.inaccurate
    }

    #[inline]
    pub fn walls(&self) -> &Arc<Walls> {
        &self.walls
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn greatest_free_mass(&self) -> f64 {
        self.greatest_free_mass
    }

    pub fn next_id(&self) -> BodyId {
        self.list.len() as BodyId
    }

    #[inline]
    pub fn get(&self, id: BodyId) -> Option<&Body> {
        self.list.get(id as usize)
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (BodyId, &Body)> {
        (0..).zip(&self.list)
    }

    /// A body's frame and clock at the latest event.
    #[inline]
    pub fn moment(&self, id: BodyId) -> Moment {
        self[id].at(self.now, self.c())
    }

    /// For an unborn body, the one that is there and whose decay leads to it.
    pub fn living_forebear(&self, id: BodyId) -> Option<BodyId> {
        let forebear = std::iter::successors(self[id].parent(), |&id| self[id].parent()).last();
        forebear.filter(|&id| self[id].ended().is_none())
    }

    /// Takes a wall out of the world. Whatever may have counted on it is logged as changed.
    pub fn remove_wall(&mut self, wall: usize) {
        (self.walls, self.has_filters) = (Arc::new(self.walls.without(wall)), true);
        self.wake_all_islands();
        self.stepping.is_heap_disturbed = true;
        (0..self.next_id()).for_each(|id| self.log_change(id));
    }

    #[inline]
    fn body_mut(&mut self, id: BodyId) -> &mut Body {
        &mut self.list[id as usize]
    }
}

/// Uniform gravity is seen from the side, and all else from above.
#[inline]
pub fn is_side_view(spacetime: &Spacetime) -> bool {
    matches!(spacetime.gravity(), Gravity::Uniform { .. })
}

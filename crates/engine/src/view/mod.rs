//! What an observer has at one moment: its plane of simultaneity, or its past light cone.

mod beam;
mod forecast;
mod locate;
mod mesh;
mod named_events;
mod object;
mod rope;
mod trace;

pub use beam::Flash;
pub use forecast::Forecast;
pub use mesh::{Mesh, Paint, Subject, Vertex};
pub use object::{EdgeState, ObjectView};
pub use rope::RopeView;
pub use trace::Resolution;

use crate::body::{BodyId, Role};
use crate::common::{KeyPath, ObjectId, WorldError};
use crate::eye::{Eye, Sighting};
use crate::spacetime::Frame;
use crate::world::World;
use crate::{DVec2, Event, Sight};
use forecast::Futures;
use std::cell::Cell;

/// The world as one observer has it. Each point is found on its own worldline, at its own event.
/// Taking a view never changes the world.
#[derive(Clone, Debug)]
pub struct View<'w> {
    world: &'w World,
    /// Copies that have run ahead, the most recently started first.
    futures: Futures<'w>,
    observer: Option<BodyId>,
    eye: Eye,
    tau: f64,
    sight: Sight,
    is_second_image: bool,
    /// Whether a body that no copy has reached is shown as if it kept its course.
    extrapolates: bool,
    /// For each body and image, the world time of its crossing in the last frame minus the observer's.
    /// It is the first guess for the search under gravity.
    time_offsets: &'w [[Cell<f64>; 2]],
}

impl World {
    /// The view from the object `observer` at the present world time.
    ///
    /// Call it in every frame. Part of a view may lie in the world's future, which is worked out as far as needed, and
    /// kept for the next call while it holds.
    pub fn view(&self, observer: ObjectId, sight: Sight) -> Result<View<'_>, WorldError> {
        self.view_at(observer, self.clock(observer)?, sight)
    }

    /// The view from the object `observer` when its clock read `tau`. Going back further than
    /// light takes to cross the world needs [`History::All`](crate::History::All).
    pub fn view_at(
        &self,
        observer: ObjectId,
        tau: f64,
        sight: Sight,
    ) -> Result<View<'_>, WorldError> {
        let mut view = View::from_object(self, observer, tau, sight)?;
        view.complete().map(|()| view)
    }

    /// The present view with none of the future worked out, which costs nothing. It has every place
    /// in the level, but only those objects that are already decided where it meets them.
    pub fn scenery_view(&self, observer: ObjectId, sight: Sight) -> Result<View<'_>, WorldError> {
        View::from_object(self, observer, self.clock(observer)?, sight)
    }

    /// The plane of simultaneity of an inertial `frame`, through its origin. No object need have that frame. It is meant for flat
    /// spacetime, and like [`view_at`](Self::view_at) works out as much of the future as it needs.
    pub fn view_in(&self, frame: Frame) -> Result<View<'_>, WorldError> {
        let time = KeyPath::root("time").finite(frame.origin.time)?;
        let mut view =
            View::new(self, None, Eye::new(self.spacetime(), frame, Sight::Now), time, Sight::Now);
        view.complete().map(|()| view)
    }

    /// The world frame at the present world time.
    pub fn snapshot(&self) -> View<'_> {
        let mut view = View::from_rest(self, self.time());
        // Only the points of a moving body look ahead here, and by less than its size.
        _ = view.complete();
        view
    }

    /// The world frame at a world time that has been reached.
    pub fn snapshot_at(&self, time: f64) -> Result<View<'_>, WorldError> {
        if KeyPath::root("time").finite(time)? > self.time() {
            return Err(WorldError::NotYet(time));
        }
        let mut view = View::from_rest(self, time);
        view.complete().map(|()| view)
    }
}

impl<'w> View<'w> {
    fn new(world: &'w World, observer: Option<BodyId>, eye: Eye, tau: f64, sight: Sight) -> Self {
        Self {
            world,
            futures: Futures::Borrowed(&[]),
            observer,
            eye,
            tau,
            sight,
            is_second_image: false,
            extrapolates: false,
            time_offsets: &[],
        }
    }

    fn from_rest(world: &'w World, time: f64) -> Self {
        Self::new(world, None, Eye::of_map(world.spacetime(), time), time, Sight::Now)
    }

    fn from_object(
        world: &'w World,
        observer: ObjectId,
        tau: f64,
        sight: Sight,
    ) -> Result<Self, WorldError> {
        let (body, bodies) = (world.checked_body(observer)?, world.bodies());
        KeyPath::root("tau").finite(tau)?;
        let past = bodies
            .pasts_of(observer.0)
            .find(|&past| !body.exists_at(tau) && bodies[past].exists_at(tau));
        let slot = past.unwrap_or(observer.0);
        let frame = bodies[slot].worldline.at_tau(tau, world.c());
        if world.bodies()[observer.0].role == Role::Light {
            return Err(WorldError::NoFrame(world.label(observer)));
        }
        if frame.origin.time > world.time() && tau > world.clock(observer)? {
            return Err(WorldError::NotYet(tau));
        }
        Ok(Self::new(world, Some(slot), Eye::new(world.spacetime(), frame, sight), tau, sight))
    }

    /// The world that is viewed.
    pub fn world(&self) -> &'w World {
        self.world
    }

    /// The object whose view this is; `None` for a snapshot.
    pub fn observer(&self) -> Option<ObjectId> {
        self.observer.map(|slot| self.handle(slot))
    }

    /// The observer's event, velocity and axes.
    pub fn frame(&self) -> &Frame {
        &self.eye.frame
    }

    /// The observer's clock.
    pub fn tau(&self) -> f64 {
        self.tau
    }

    /// Which of the two views this is.
    pub fn sight(&self) -> Sight {
        self.sight
    }

    /// Every object that is in the view. One that has been [moved at once](World::teleport) may come twice.
    pub fn objects(&self) -> impl Iterator<Item = ObjectView<'_>> {
        let pasts = self.world.bodies().pasts().map(|(_, past)| past);
        self.world.layers().roster.slots().chain(pasts).filter_map(|slot| self.body(slot))
    }

    /// One object; `None` if the view lies before its start or after its end, in the player's
    /// unplayed future, or behind a horizon. Of two images of it, this is the later.
    #[inline]
    pub fn object(&self, id: ObjectId) -> Option<ObjectView<'_>> {
        self.world.checked_body(id).ok()?;
        self.latest_image(id.0)
    }

    #[inline]
    fn latest_image(&self, slot: BodyId) -> Option<ObjectView<'_>> {
        let present = self.body(slot);
        let mut pasts = self.world.bodies().pasts_of(slot).peekable();
        if pasts.peek().is_none() {
            return present;
        }
        // One whose centre is in view goes before one of which only an edge is left.
        let rank =
            |image: &ObjectView| image.centre().map_or(f64::NEG_INFINITY, |centre| centre.tau);
        pasts
            .filter_map(|past| self.body(past))
            .chain(present)
            .max_by(|a, b| rank(a).total_cmp(&rank(b)))
    }

    #[inline]
    fn body(&self, slot: BodyId) -> Option<ObjectView<'_>> {
        let (source, crossing) = self.find(slot)?;
        ObjectView::new(self, source, slot, crossing)
    }

    /// The object that a body is, or is a past of.
    #[inline]
    fn handle(&self, slot: BodyId) -> ObjectId {
        let bodies = self.world.bodies();
        bodies.handle(bodies[slot].past_of().unwrap_or(slot))
    }

    /// A place that is at rest in the level; `None` if no light comes from it.
    #[inline]
    pub fn place(&self, position: DVec2) -> Option<Sighting> {
        self.eye.place(position)
    }

    /// The event that the view has at `position`: what a click there means. `None` in the shadow
    /// of a horizon.
    pub fn event_at(&self, position: DVec2) -> Option<Event> {
        self.eye.event_at(position)
    }

    /// Like [`event_at`](Self::event_at), for the many points of a picture. Past a star each is right to about 1e-4
    /// of its distance. In the shadow of a horizon it is on or behind that, infinitely long ago.
    pub fn rough_events_at(&self, positions: &[DVec2]) -> Vec<Event> {
        match &self.eye.curved {
            Some(curved) => curved.rough_events_at(positions),
            None => positions.iter().map(|&position| self.eye.surface.event_at(position)).collect(),
        }
    }

    /// The same view along the paths of light that go the other way round a star or a cone's tip.
    /// This view itself has the quickest paths. The observer is in the second image too.
    pub fn second_image(&self) -> Option<View<'_>> {
        let eye = self.eye.second_image()?;
        Some(View {
            futures: Futures::Borrowed(&self.futures),
            eye,
            is_second_image: true,
            ..*self
        })
    }

    /// Whether this came from [`second_image`](Self::second_image).
    pub fn is_second_image(&self) -> bool {
        self.is_second_image
    }

    /// Like [`World::is_heard_on`], for any event that is in this view.
    pub fn is_heard_on(&self, id: ObjectId, at: Event) -> bool {
        let ahead = self
            .futures
            .iter()
            .find(|future| at.time > self.world.time() && future.time() >= at.time);
        ahead.unwrap_or(self.world).is_heard_on(id, at)
    }

    /// The events at which an object's device has changed its output, as far as this view or further. It starts
    /// off. Changes whose light has long passed are left out in pairs.
    pub fn switchings(&self, id: ObjectId) -> impl Iterator<Item = Event> {
        let found = self.world.checked_body(id).ok().and_then(|_| self.find(id.0));
        let device = found.and_then(|(source, _)| source.layers().devices.of(id.0));
        device.into_iter().flat_map(|device| device.changes.iter().map(|change| change.1))
    }

    /// The world time up to which free bodies are known, if a [`Forecast`] has not yet got as far as
    /// the view needs.
    pub fn known_until(&self) -> f64 {
        self.futures.iter().map(World::time).reduce(f64::max).unwrap_or(f64::INFINITY)
    }
}

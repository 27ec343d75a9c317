//! What an observer has at one moment: its plane of simultaneity, or its past light cone.

mod beam;
mod forecast;
mod object;
mod rope;
mod trace;

pub use beam::Flash;
pub use forecast::Forecast;
pub use object::{EdgeState, ObjectView};
pub use rope::RopeView;
pub use trace::Resolution;

use crate::body::{BodyId, Role};
use crate::error::At;
use crate::spacetime::Worldline;
use crate::spacetime::{
    Arrival, Crossing, CurvedSurface, FourVector, FourVelocity, Frame, Sight, Surface,
};
use crate::{DVec2, Event, ObjectId, World, WorldError};
use std::borrow::Cow;
use std::cell::Cell;

/// One point of the world, as a [`View`] has it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sighting {
    /// Along the observer's own axes, from its centre of mass.
    pub position: DVec2,
    /// In the observer's frame.
    pub velocity: DVec2,
    /// The clock of the point's object at that event; for a place in the level, world time.
    pub tau: f64,
    /// Received over sent frequency of light from this event to the observer's place.
    pub doppler: f64,
    /// The world time of the event.
    pub time: f64,
    pub(crate) sheet: u32,
}

/// The world as one observer has it. Each point is found on its own worldline, at its own event.
/// Taking a view never changes the world.
#[derive(Clone, Debug)]
pub struct View<'w> {
    world: &'w World,
    /// Copies that have run ahead, the most recently started first.
    futures: Cow<'w, [World]>,
    observer: Option<BodyId>,
    frame: Frame,
    tau: f64,
    sight: Sight,
    surface: Surface,
    /// Takes the place of `surface` under gravity.
    curved: Option<CurvedSurface>,
    is_second_image: bool,
    /// For each body and image, how far ahead in world time it was in the last frame: a first guess.
    leads: &'w [[Cell<f64>; 2]],
}

impl World {
    /// The view from the object `observer` at the present world time.
    ///
    /// Part of it may lie in the world's future, which is worked out as far as needed. For a view in
    /// every frame of a game, a [`Forecast`] keeps that work and bounds it.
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
        Ok(View::from_object(self, observer, tau, sight)?.completed())
    }

    /// The present view with none of the future worked out, which costs nothing. It has every place
    /// in the level, but only those objects that are already decided where it meets them.
    pub fn scenery_view(&self, observer: ObjectId, sight: Sight) -> Result<View<'_>, WorldError> {
        self.scenery_view_at(observer, self.clock(observer)?, sight)
    }

    pub(crate) fn scenery_view_at(
        &self,
        observer: ObjectId,
        tau: f64,
        sight: Sight,
    ) -> Result<View<'_>, WorldError> {
        View::from_object(self, observer, tau, sight)
    }

    /// The world frame at the present world time.
    pub fn snapshot(&self) -> View<'_> {
        View::from_rest(self, self.time).completed()
    }

    /// The world frame at a world time that has been reached.
    pub fn snapshot_at(&self, time: f64) -> Result<View<'_>, WorldError> {
        if At::root("time").finite(time)? > self.time {
            return Err(WorldError::NotYet(time));
        }
        Ok(View::from_rest(self, time).completed())
    }
}

impl<'w> View<'w> {
    fn new(
        world: &'w World,
        observer: Option<BodyId>,
        frame: Frame,
        tau: f64,
        sight: Sight,
    ) -> Self {
        let surface = Surface::new(frame, sight, world.c());
        let curved = (!world.spacetime.is_flat()).then(|| match observer {
            Some(_) => CurvedSurface::new(world.spacetime, frame, sight),
            None => CurvedSurface::of_map(world.spacetime, tau),
        });
        Self {
            world,
            futures: Cow::Borrowed(&[]),
            observer,
            frame,
            tau,
            sight,
            surface,
            curved,
            is_second_image: false,
            leads: &[],
        }
    }

    fn from_rest(world: &'w World, time: f64) -> Self {
        Self::new(world, None, Frame::at_rest(Event::new(time, DVec2::ZERO)), time, Sight::Now)
    }

    fn from_object(
        world: &'w World,
        observer: ObjectId,
        tau: f64,
        sight: Sight,
    ) -> Result<Self, WorldError> {
        let frame =
            world.known(observer)?.worldline.at_tau(At::root("tau").finite(tau)?, world.c());
        if world.body(observer.0).role == Role::Light {
            return Err(WorldError::NoFrame(world.name(observer).into_owned()));
        }
        if frame.origin.time > world.time && tau > world.clock(observer)? {
            return Err(WorldError::NotYet(tau));
        }
        Ok(Self::new(world, Some(observer.0), frame, tau, sight))
    }

    /// The world that is viewed.
    pub fn world(&self) -> &'w World {
        self.world
    }

    /// The object whose view this is; `None` for a snapshot.
    pub fn observer(&self) -> Option<ObjectId> {
        self.observer.map(ObjectId)
    }

    /// The observer's event, velocity and axes.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The observer's clock.
    pub fn tau(&self) -> f64 {
        self.tau
    }

    /// Which of the two views this is.
    pub fn sight(&self) -> Sight {
        self.sight
    }

    /// Every object that is in the view.
    pub fn objects(&self) -> impl Iterator<Item = ObjectView<'_>> {
        self.world.objects().filter_map(|id| self.object(id))
    }

    /// One object; `None` if the view lies before its start or after its end, in the player's
    /// unplayed future, or beyond what a [`Forecast`] has reached.
    #[inline]
    pub fn object(&self, id: ObjectId) -> Option<ObjectView<'_>> {
        self.world.known(id).ok()?;
        let (source, crossing) = self.find(id.0)?;
        ObjectView::new(self, source, id, crossing)
    }

    /// A place that is at rest in the level; `None` if no light comes from it.
    #[inline]
    pub fn place(&self, position: DVec2) -> Option<Sighting> {
        self.curved
            .as_ref()
            .map_or_else(|| Some(self.surface.place(position)), |curved| curved.place(position))
            .map(|crossing| self.sighting(crossing))
    }

    /// The event that the view has at `position`: what a click there means. `None` in the shadow
    /// of a horizon.
    pub fn event_at(&self, position: DVec2) -> Option<Event> {
        self.curved.as_ref().map_or_else(
            || Some(self.surface.event_at(position)),
            |curved| curved.event_at(position),
        )
    }

    /// The same view along the paths of light that go the other way round a star or a cone's tip.
    /// This view itself has the quickest paths. The observer is in the second image too.
    pub fn second_image(&self) -> Option<View<'_>> {
        let curved = Some(self.curved.as_ref()?.second_image()?);
        Some(View { futures: Cow::Borrowed(&self.futures), curved, is_second_image: true, ..*self })
    }

    /// Whether this came from [`second_image`](Self::second_image).
    pub fn is_second_image(&self) -> bool {
        self.is_second_image
    }

    /// Like [`World::is_heard_on`], for any event that is in this view.
    pub fn is_heard_on(&self, id: ObjectId, at: Event) -> bool {
        let ahead =
            self.futures.iter().find(|future| at.time > self.world.time && future.time >= at.time);
        ahead.unwrap_or(self.world).is_heard_on(id, at)
    }

    /// The world time up to which free bodies are known, if a [`Forecast`] has not yet got as far as
    /// the view needs.
    pub fn known_until(&self) -> f64 {
        self.futures.iter().map(World::time).reduce(f64::max).unwrap_or(f64::INFINITY)
    }

    #[inline]
    fn time_of(&self, crossing: &Crossing) -> f64 {
        let offset = match crossing.arrival {
            Some(arrival) => return arrival.time,
            None => crossing.offset,
        };
        let Frame { origin, velocity, turn } = self.frame;
        origin.time
            + (velocity.gamma() * offset.ct + velocity.proper().dot(turn.rotate(offset.space)))
                / self.world.c()
    }

    #[inline(always)]
    fn sighting(&self, crossing: Crossing) -> Sighting {
        Sighting {
            position: crossing.offset.space,
            velocity: crossing.velocity.beta() * self.world.c(),
            tau: crossing.tau,
            doppler: crossing.doppler(),
            time: self.time_of(&crossing),
            sheet: crossing.sheet,
        }
    }

    /// Where a body's centre crosses, in the newest world that has got far enough to say.
    #[inline(always)]
    fn find(&self, id: BodyId) -> Option<(&World, Crossing)> {
        match self.cross(self.world, id) {
            Some(crossing) if self.shortfall(self.world, id, &crossing).1 <= 0.0 => {
                Some((self.world, crossing))
            }
            present => self.find_ahead(id, present),
        }
    }

    #[inline(never)]
    fn find_ahead(&self, id: BodyId, present: Option<Crossing>) -> Option<(&World, Crossing)> {
        let mut centre_only = None;
        let ahead = self.futures_of(id).filter_map(|world| Some((world, self.cross(world, id)?)));
        for (world, crossing) in
            present.map(|crossing| (self.world, crossing)).into_iter().chain(ahead)
        {
            let (centre, points) = self.shortfall(world, id, &crossing);
            if self.is_up_to_the_player(world, id, &crossing) {
                return None;
            } else if points <= 0.0 {
                return Some((world, crossing));
            } else if centre <= 0.0
                && centre_only.is_none_or(|(best, _): (&World, _)| best.time < world.time)
            {
                centre_only = Some((world, crossing));
            }
        }
        centre_only
    }

    #[inline]
    fn futures_of(&self, id: BodyId) -> impl Iterator<Item = &World> {
        let exists =
            move |future: &&World| (id as usize) < future.bodies.len() && !self.is_undecided(id);
        self.futures.iter().filter(exists)
    }

    /// Another object's slice can reach into the player's future light cone, where whatever yields or
    /// switches has yet to be decided.
    fn is_up_to_the_player(&self, world: &World, id: BodyId, crossing: &Crossing) -> bool {
        let player = self
            .world
            .player()
            .filter(|player| self.observer != Some(player.0) && self.is_undecided(player.0));
        let (body, time) = (world.body(id), self.time_of(crossing));
        player.and_then(|player| self.world.state(player).ok()).is_some_and(|player| {
            let delay = world
                .spacetime
                .light_time(player.position, body.at(time, world.c()).frame.origin.position);
            (body.role != Role::Scripted || body.has_device)
                && time > self.world.time + delay + 1e-9
        })
    }

    /// Whether a body's future hangs on inputs that have yet to come.
    #[inline]
    fn is_undecided(&self, id: BodyId) -> bool {
        self.world.pilot.as_ref().is_some_and(|pilot| {
            !pilot.inputs_are_closed && pilot.body == self.world.body(id).family
        })
    }

    #[inline(always)]
    fn cross(&self, world: &World, id: BodyId) -> Option<Crossing> {
        if self.observer == Some(id) && !self.is_second_image {
            let arrival = Some(Arrival { time: self.frame.origin.time, doppler: 1.0 });
            return Some(Crossing {
                offset: FourVector::ZERO,
                velocity: FourVelocity::REST,
                tau: self.tau,
                sheet: 0,
                arrival,
            });
        }
        let worldline = &world.body(id).worldline;
        match &self.curved {
            None => self.surface.cross(worldline),
            Some(curved) => self.cross_curved(curved, id, worldline),
        }
    }

    #[inline(never)]
    fn cross_curved(
        &self,
        curved: &CurvedSurface,
        id: BodyId,
        worldline: &Worldline,
    ) -> Option<Crossing> {
        let (now, last_lead) = (
            self.frame.origin.time,
            self.leads.get(id as usize).map(|leads| &leads[usize::from(self.is_second_image)]),
        );
        let crossing = curved.cross(worldline, now + last_lead.map_or(0.0, Cell::get))?;
        last_lead.inspect(|lead| lead.set(self.time_of(&crossing) - now));
        Some(crossing)
    }

    /// How much further `world` must run before a body's centre, and all its points, are decided.
    #[inline(always)]
    fn shortfall(&self, world: &World, id: BodyId, crossing: &Crossing) -> (f64, f64) {
        let body = world.body(id);
        let decided = match body.role {
            _ if body.ended().is_some() => f64::INFINITY,
            // A beam is drawn from one copy of the world, as far as that has got.
            Role::Photon => f64::INFINITY,
            Role::Scripted | Role::Light if !body.has_device => body.laid_until(),
            // The player is shown its own hook and load as they would go on.
            _ if self.is_undecided(id) && self.observer == Some(body.family) => f64::INFINITY,
            _ => world.time,
        };
        if decided == f64::INFINITY {
            return (f64::NEG_INFINITY, f64::NEG_INFINITY);
        }
        let time = self.time_of(crossing);
        let centre = time
            - decided
            - 1e-12 * (1.0 + time.abs() + crossing.offset.space.abs().element_sum() / world.c());
        // A point's event lies off the centre's by its reach, times the tilt between the two frames.
        let reach = body.graph.as_ref().map_or(0.0, |graph| graph.reach);
        let tilt = match self.sight {
            Sight::Now => crossing.velocity.beta().length(),
            Sight::Seen => 1.0,
        };
        (centre, centre + reach * tilt * body.worldline.last().start().velocity.gamma() / world.c())
    }
}

//! One observer's slice or past light cone, and the points at which worldlines cross it.

use crate::spacetime::{
    Arrival, Crossing, CurvedSurface, FourVector, FourVelocity, Frame, Spacetime, Surface,
    Worldline,
};
use crate::{DVec2, Event, Sight};

/// One point of the world, as a [`View`](crate::View) has it.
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

/// An observer's slice or past light cone, in flat or curved spacetime.
#[derive(Clone, Debug)]
pub struct Eye {
    pub frame: Frame,
    pub surface: Surface,
    /// The same surface in its own coordinates.
    pub at_rest: Surface,
    /// Takes the place of `surface` under gravity.
    pub curved: Option<CurvedSurface>,
    c: f64,
}

impl Eye {
    pub fn new(spacetime: &Spacetime, frame: Frame, sight: Sight) -> Self {
        let (curved, c) = (
            (!spacetime.is_flat()).then(|| CurvedSurface::new(*spacetime, frame, sight)),
            spacetime.c(),
        );
        let at_rest = Surface::new(Frame::at_rest(Event::default()), sight, c);
        Self { frame, surface: Surface::new(frame, sight, c), at_rest, curved, c }
    }

    /// The slice at one world time, in world coordinates.
    pub fn of_map(spacetime: &Spacetime, time: f64) -> Self {
        let (frame, c) = (Frame::at_rest(Event::new(time, DVec2::ZERO)), spacetime.c());
        let curved = (!spacetime.is_flat()).then(|| CurvedSurface::of_map(*spacetime, time));
        Self {
            curved,
            ..Self::new(
                &Spacetime::new(c, crate::Gravity::None, Spacetime::TOLERANCE),
                frame,
                Sight::Now,
            )
        }
    }

    /// The light cone along the paths that go the other way round a star or a cone's tip.
    pub fn second_image(&self) -> Option<Self> {
        Some(Self { curved: Some(self.curved.as_ref()?.second_image()?), ..*self })
    }

    /// The observer's own centre, whose clock reads `tau`.
    #[inline]
    pub fn own_crossing(&self, tau: f64) -> Crossing {
        let arrival = Some(Arrival { time: self.frame.origin.time, doppler: 1.0 });
        Crossing { offset: FourVector::ZERO, velocity: FourVelocity::REST, tau, sheet: 0, arrival }
    }

    pub fn cross(&self, worldline: &Worldline) -> Option<Crossing> {
        match &self.curved {
            None => self.surface.cross(worldline),
            Some(curved) => curved.cross(worldline, self.frame.origin.time),
        }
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

    /// The world time of a crossing's event.
    #[inline]
    pub fn time_of(&self, crossing: &Crossing) -> f64 {
        let offset = match crossing.arrival {
            Some(arrival) => return arrival.time,
            None => crossing.offset,
        };
        let Frame { origin, velocity, turn } = self.frame;
        origin.time
            + (velocity.gamma() * offset.ct + velocity.proper().dot(turn.rotate(offset.space)))
                / self.c
    }

    #[inline(always)]
    pub fn sighting(&self, crossing: Crossing) -> Sighting {
        Sighting {
            position: crossing.offset.space,
            velocity: crossing.velocity.beta() * self.c,
            tau: crossing.tau,
            doppler: crossing.doppler(),
            time: self.time_of(&crossing),
            sheet: crossing.sheet,
        }
    }
}

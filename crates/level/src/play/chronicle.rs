//! The named events of a play and the log of what happened in it, in the frame of one's choice.

use propertime::spacetime::Frame;
use propertime::{Event, Happening, ObjectId, Obstacle, World, WorldError};

/// One thing that has happened.
#[derive(Clone, Debug, PartialEq)]
pub enum Incident {
    /// An object has hit something.
    Impact(ObjectId, Obstacle),
    /// An object has decayed into two.
    Decay(ObjectId, [ObjectId; 2]),
    /// A rope or an edge has snapped.
    Snap,
    /// A device has turned on, or off.
    Switch(ObjectId, bool),
    /// An object has begun to overlap a sensor, which is the second.
    Entry(ObjectId, ObjectId),
    /// It has ceased to.
    Exit(ObjectId, ObjectId),
}

/// Advances a world and keeps its log. Impacts are in it if the world [reports](propertime::WorldBuilder::report_contacts) them.
#[derive(Clone, Debug)]
pub struct Chronicle {
    world: World,
    log: Vec<(Event, Incident)>,
    /// The object in whose frame events are given, and that frame once the object exists.
    observer: Option<(ObjectId, Option<Frame>)>,
}

/// Why a [`Chronicle`] cannot be kept.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ChronicleError {
    #[error(transparent)]
    World(#[from] WorldError),
    #[error(
        "under gravity no inertial frame reaches across the world, so events are given in the world's coordinates only"
    )]
    Curved,
    #[error("the log has passed 2,000,000 entries by world time {0} s")]
    TooLong(f64),
}

/// How two events lie to each other.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Interval {
    /// The second's time minus the first's, in the chronicle's frame.
    pub time: f64,
    /// The distance between them there; `None` under gravity.
    pub distance: Option<f64>,
    /// `"timelike"`, `"lightlike"` or `"spacelike"`.
    pub kind: &'static str,
    /// The time on a clock that coasts from one to the other, if one can; `None` under gravity.
    pub proper_time: Option<f64>,
    /// Their distance in a frame in which they are simultaneous, if there is one; `None` under gravity.
    pub proper_distance: Option<f64>,
    /// Whether the first can cause the second.
    pub can_cause: bool,
    /// Whether the second can cause the first.
    pub can_be_caused: bool,
}

impl Chronicle {
    const LONGEST_LOG: usize = 2_000_000;

    /// Starts on a world at time 0. With an `observer`, events are given in the inertial frame that it has when its
    /// clock reads 0, with that event as origin.
    pub fn new(world: World, observer: Option<ObjectId>) -> Result<Self, ChronicleError> {
        if observer.is_some() && !world.spacetime().is_flat() {
            return Err(ChronicleError::Curved);
        }
        let mut chronicle =
            Self { world, log: Vec::new(), observer: observer.map(|id| (id, None)) };
        chronicle.note_frame()?;
        Ok(chronicle)
    }

    fn note_frame(&mut self) -> Result<(), WorldError> {
        if let Some((id, frame @ None)) = &mut self.observer
            && self.world.state(*id).is_ok()
        {
            self.world.scenery_view(*id, propertime::Sight::Now)?;
            *frame = Some(self.world.worldline(*id)?.at_tau(0.0, self.world.c()));
        }
        Ok(())
    }

    /// Advances toward a world time by about this many events at most, and returns whether it has got there.
    pub fn advance(&mut self, until: f64, events: u64) -> Result<bool, ChronicleError> {
        // An observer's frame must be caught as it is born.
        let is_awaited = matches!(self.observer, Some((_, None)));
        let has_arrived =
            self.world.advance_to_within(until, if is_awaited { 1 } else { events })?;
        self.log.extend(self.world.take_happenings().into_iter().filter_map(entry));
        self.note_frame()?;
        match self.observer {
            _ if self.log.len() > Self::LONGEST_LOG => {
                Err(ChronicleError::TooLong(self.world.time()))
            }
            Some((id, None)) if has_arrived => Ok(self.world.state(id).map(|_| true)?),
            _ => Ok(has_arrived),
        }
    }

    /// The world, as far as it has got.
    pub fn world(&self) -> &World {
        &self.world
    }

    fn in_frame(&self, event: Event) -> Event {
        let Some((_, Some(frame))) = self.observer else { return event };
        let coordinates = frame.coordinates(event, self.world.c());
        Event::new(coordinates.ct / self.world.c(), coordinates.space)
    }

    /// The named events in its frame, each `None` until it has happened.
    pub fn events(&self) -> Vec<(&str, Option<Event>)> {
        let events = self.world.named_events().into_iter();
        events.map(|(name, event)| (name, event.map(|event| self.in_frame(event)))).collect()
    }

    /// What has happened, in its frame and in the order of that frame's time.
    pub fn log(&self) -> Vec<(Event, &Incident)> {
        let mut log: Vec<_> =
            self.log.iter().map(|(event, incident)| (self.in_frame(*event), incident)).collect();
        log.sort_by(|a, b| a.0.time.total_cmp(&b.0.time));
        log
    }

    /// How two events, given in its frame, lie to each other.
    pub fn interval(&self, first: Event, second: Event) -> Interval {
        let (spacetime, time) = (self.world.spacetime(), second.time - first.time);
        let (light_time, is_flat) =
            (spacetime.light_time(first.position, second.position), spacetime.is_flat());
        let rounding = 1e-11 * (first.time.abs() + second.time.abs() + light_time);
        let lead =
            Some(time.abs() - light_time).filter(|lead| lead.abs() > rounding).unwrap_or(0.0);
        let proper = (lead.abs() * (time.abs() + light_time)).sqrt();
        Interval {
            time,
            distance: is_flat.then(|| first.position.distance(second.position)),
            kind: match lead {
                0.0 => "lightlike",
                ..0.0 => "spacelike",
                _ => "timelike",
            },
            proper_time: (is_flat && lead >= 0.0).then_some(proper),
            proper_distance: (is_flat && lead <= 0.0).then_some(proper * self.world.c()),
            can_cause: lead >= 0.0 && time >= 0.0,
            can_be_caused: lead >= 0.0 && time <= 0.0,
        }
    }
}

fn entry(happening: Happening) -> Option<(Event, Incident)> {
    Some(match happening {
        Happening::Contact(contact) => {
            (contact.event, Incident::Impact(contact.object, contact.obstacle))
        }
        Happening::Decayed { parent, event, products } => {
            (event, Incident::Decay(parent, products))
        }
        Happening::Entered(visit) => (visit.event, Incident::Entry(visit.object, visit.sensor)),
        Happening::Left(visit) => (visit.event, Incident::Exit(visit.object, visit.sensor)),
        Happening::Snapped(event) => (event, Incident::Snap),
        Happening::Switched(id, is_on, event) => (event, Incident::Switch(id, is_on)),
        _ => return None,
    })
}

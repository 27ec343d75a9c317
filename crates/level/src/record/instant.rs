//! Measures objects at one time of one inertial frame.

use super::Observable;
use crate::play::Totals;
use propertime::spacetime::{FourVector, Frame};
use propertime::{DVec2, ObjectId, ObjectView, Sight, Sighting, View, World, WorldError};
use std::cell::OnceCell;

/// The world at one time of an inertial frame. What is seen, is seen by the frame's object, or in the world's frame by the
/// [default observer](World::default_observer).
#[derive(Debug)]
pub struct Instant<'w> {
    now: View<'w>,
    observer: Option<ObjectId>,
    seen: OnceCell<Option<View<'w>>>,
    /// The speed at which light is taken to go. It is below the world's own in a Newtonian run.
    c: f64,
}

/// What light tells an observer of an object.
struct Glimpse {
    doppler: f64,
    direction: DVec2,
    clock: f64,
}

fn angle(direction: DVec2) -> Option<f64> {
    let across =
        if direction.y.abs() < 1e-14 * direction.x.abs() { 0.0 } else { direction.y + 0.0 };
    (direction != DVec2::ZERO).then(|| libm::atan2(across, direction.x))
}

impl<'w> Instant<'w> {
    /// `frame` is an object with the inertial frame that it stands for, or `None` for the world's.
    pub fn new(
        world: &'w World,
        frame: Option<(ObjectId, Frame)>,
        time: f64,
    ) -> Result<Self, WorldError> {
        let now = match frame {
            Some((_, frame)) => {
                let origin = frame.event(FourVector::new(world.c() * time, DVec2::ZERO), world.c());
                world.view_in(Frame { origin, ..frame })?
            }
            None => world.snapshot_at(time.min(world.time()))?,
        };
        let observer = frame.map(|frame| frame.0).or(world.default_observer());
        Ok(Self { now, observer, seen: OnceCell::new(), c: world.c() })
    }

    pub(super) fn with_light_speed(self, c: f64) -> Self {
        Self { c, ..self }
    }

    fn is_newtonian(&self) -> bool {
        self.c < self.now.world().c()
    }

    /// An object's centre, if it is there.
    pub fn centre(&self, id: ObjectId) -> Option<Sighting> {
        self.now.object(id)?.centre()
    }

    /// A property in SI of an object, or with `None` of all together. It is `None` if the object is not there, or has no such property.
    pub fn read(&self, object: Option<ObjectId>, observable: Observable) -> Option<f64> {
        let value = match object {
            Some(id) => self.of_object(id, observable),
            None => self.of_all(observable),
        };
        value.filter(|value| value.is_finite()).map(|value| value + 0.0)
    }

    fn of_object(&self, id: ObjectId, observable: Observable) -> Option<f64> {
        let object = self.now.object(id);
        let centre = object.as_ref().and_then(ObjectView::centre);
        let has_clock = object.as_ref().is_some_and(|object| object.mass() > 0.0);
        Some(match observable {
            Observable::Clock => centre.filter(|_| has_clock)?.tau,
            Observable::X => centre?.position.x,
            Observable::Y => centre?.position.y,
            Observable::Speed => centre?.velocity.length(),
            Observable::Vx => centre?.velocity.x,
            Observable::Vy => centre?.velocity.y,
            Observable::Heading => angle(centre?.velocity)?,
            Observable::Doppler => self.glimpse(id)?.doppler,
            Observable::Bearing => angle(self.glimpse(id)?.direction)?,
            Observable::SeenClock => self.glimpse(id)?.clock,
            _ => centre.and(self.of_body(&object?, observable))?,
        })
    }

    fn of_body(&self, object: &ObjectView, observable: Observable) -> Option<f64> {
        let c = self.now.world().c();
        // This keeps its digits at everyday speeds, where E - mc² would not.
        let kinetic =
            || (c * object.momentum()).length_squared() / (object.energy() + object.mass() * c * c);
        Some(match observable {
            Observable::Gamma => object.energy() / (object.mass() * c * c),
            Observable::Energy if self.is_newtonian() => {
                object.mass() * self.c * self.c + kinetic()
            }
            Observable::Energy => object.energy(),
            Observable::Kinetic => kinetic(),
            Observable::Momentum => object.momentum().length(),
            Observable::Px => object.momentum().x,
            Observable::Py => object.momentum().y,
            Observable::Mass => object.mass(),
            Observable::Spin => object.spin(),
            Observable::Length => {
                let rim = (0..64).filter_map(|step| {
                    Some(object.at(object.radius()?
                        * DVec2::from_angle(std::f64::consts::TAU * f64::from(step) / 64.0)))
                });
                let places = object
                    .points()
                    .map(|point| point.1)
                    .chain(rim)
                    .flatten()
                    .map(|place| place.position.x);
                let (low, high) = places
                    .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), x| {
                        (low.min(x), high.max(x))
                    });
                high - low
            }
            _ => {
                let ropes = self
                    .now
                    .ropes()
                    .filter(|rope| rope.objects.contains(&Some(object.id())))
                    .map(|rope| rope.strain);
                object
                    .edges()
                    .filter(|edge| !edge.broken)
                    .map(|edge| edge.strain)
                    .chain(ropes)
                    .reduce(f64::max)?
            }
        })
    }

    fn of_all(&self, observable: Observable) -> Option<f64> {
        let sum =
            || self.now.world().objects().filter_map(|id| self.read(Some(id), observable)).sum();
        let totals = Totals::of(&self.now)?;
        match observable {
            Observable::Px => Some(totals.momentum?[0]),
            Observable::Py => Some(totals.momentum?[1]),
            Observable::Momentum => Some(DVec2::from(totals.momentum?).length()),
            Observable::Mass => totals.mass,
            Observable::Energy if !self.is_newtonian() => Some(totals.energy),
            _ => Some(sum()),
        }
    }

    fn glimpse(&self, id: ObjectId) -> Option<Glimpse> {
        let (world, observer) = (self.now.world(), self.observer?);
        let eye = || self.centre(observer);
        if self.is_newtonian() {
            return self.glimpse_through_ether(observer, id, eye()?.time);
        }
        let look = || {
            world.view_at(observer, eye()?.tau.min(world.clock(observer).ok()?), Sight::Seen).ok()
        };
        let centre = self.seen.get_or_init(look).as_ref()?.object(id)?.centre()?;
        (centre.position != DVec2::ZERO || id == observer).then_some(Glimpse {
            doppler: centre.doppler,
            direction: centre.position,
            clock: centre.tau,
        })
    }

    /// What Newton would see, for whom light goes at `c` through a medium that rests in the world.
    fn glimpse_through_ether(
        &self,
        observer: ObjectId,
        source: ObjectId,
        time: f64,
    ) -> Option<Glimpse> {
        let world = self.now.world();
        let motion = |id, time| {
            let frame = world.worldline(id).ok()?.at_time(time, world.c()).frame;
            Some((frame.origin.position, frame.velocity.beta() * world.c() / self.c))
        };
        let (eye, eye_beta) = motion(observer, time)?;
        let distance =
            |delay: f64| motion(source, time - delay).map_or(0.0, |sent| sent.0.distance(eye));
        let reach = (0..60)
            .map(|doubling| distance(0.0) / self.c * 2_f64.powi(doubling))
            .find(|&delay| distance(delay) <= self.c * delay)?;
        let halve = |(low, high): (f64, f64), _| {
            let middle = low.midpoint(high);
            if distance(middle) > self.c * middle { (middle, high) } else { (low, middle) }
        };
        let sent = time - (0..60).fold((0.0, reach), halve).1;
        let (place, source_beta) = motion(source, sent)?;
        let toward = (place - eye).normalize_or_zero();
        let doppler = (1.0 + eye_beta.dot(toward)) / (1.0 + source_beta.dot(toward));
        (doppler > 0.0 && (toward != DVec2::ZERO || source == observer)).then_some(Glimpse {
            doppler,
            direction: toward + eye_beta,
            clock: sent,
        })
    }
}

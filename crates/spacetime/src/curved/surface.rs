//! Finds where worldlines cross an observer's slice or past light cone under gravity.

use super::light::{Eye, Winding};
use crate::{
    Arrival, Chart, Crossing, DVec2, Event, FourVector, FourVelocity, Frame, Gravity, Moment,
    RestState, Sight, Spacetime, Worldline, find_root,
};

/// An observer's "now" or past light cone under gravity.
///
/// **Seen** puts each event in the direction from which its light arrives, at its affine distance.
///
/// **Now** has no one meaning. Here a place at the offset `x` on the observer's rulers lies
/// `v.x / c^2` later on its clock, as in flat spacetime, but scaled by `ln(1 + |x|/L) / (|x|/L)`.
/// Within the length `L` the speed of light on the map changes by less than itself, so the slice is
/// the plane of simultaneity nearby and stays outside the observer's light cones everywhere.
#[derive(Clone, Debug)]
pub struct CurvedSurface {
    spacetime: Spacetime,
    observer: Frame,
    sight: Sight,
    eye: Eye,
    /// `1 / L`.
    inverse_scale: f64,
    winding: Winding,
    /// The relative error to which crossings are found.
    precision: f64,
}

/// The event of the surface that lies at one position in the world.
struct SurfacePoint {
    /// The event's world time minus the observer's, in seconds.
    lead: f64,
    /// The displacement to the event, as an observer at rest at the eye measures it.
    offset: FourVector,
    /// Roughly the gradient of `lead` by position, times `c`, in the source's local units. For a light
    /// cone it is the direction in which the light leaves the source.
    slope: DVec2,
    arrives: bool,
}

impl CurvedSurface {
    /// The surface that `observer` takes in with `sight`, along the quickest paths of light.
    pub fn new(spacetime: Spacetime, observer: Frame, sight: Sight) -> Self {
        let (position, c) = (observer.origin.position, spacetime.c());
        let eye = Eye::new(spacetime, position);
        let twisting = if eye.chart.distortion() > 1.0 {
            2.0 * (eye.chart.distortion() - 1.0) / position.length()
        } else {
            0.0
        };
        let inverse_scale =
            2.0 * spacetime.pull(position).length() / (c * c * eye.chart.lapse) + twisting;
        Self {
            spacetime,
            observer,
            sight,
            eye,
            inverse_scale,
            winding: Winding::Short,
            precision: 1e-12,
        }
    }

    /// The slice at one world time, with positions in world coordinates.
    pub fn of_map(spacetime: Spacetime, time: f64) -> Self {
        let mut surface =
            Self::new(spacetime, Frame::at_rest(Event::new(time, DVec2::ZERO)), Sight::Now);
        (surface.eye.chart, surface.inverse_scale) = (Chart::FLAT, 0.0);
        surface
    }

    /// Makes crossings many times faster to find, and only as exact as a screen can show.
    #[must_use]
    pub fn hurried(mut self) -> Self {
        if self.sight == Sight::Seen {
            self.eye.use_ray_table();
        }
        Self { precision: 1e-4, ..self }
    }

    /// The light cone along the paths that go the other way round the origin. `None` unless this is a
    /// first image of what is seen round a star or a cone's tip.
    pub fn second_image(&self) -> Option<Self> {
        let has_centre =
            matches!(self.spacetime.gravity(), Gravity::Star { .. } | Gravity::Cone { .. });
        (has_centre && self.sight == Sight::Seen && self.winding == Winding::Short)
            .then(|| Self { winding: Winding::Long, ..self.clone() })
    }

    #[inline]
    fn point_at(&self, position: DVec2, winding: Winding) -> SurfacePoint {
        if self.sight == Sight::Seen {
            let ray = self.eye.ray(position, winding);
            let offset = FourVector::new(-ray.offset.length_squared().sqrt(), ray.offset);
            return SurfacePoint {
                lead: -ray.delay,
                offset,
                slope: ray.leaving,
                arrives: ray.arrives,
            };
        }
        let (offset, beta) =
            (self.eye.chart.to_local(position - self.eye.position), self.observer.velocity.beta());
        let far = offset.length_squared().sqrt() * self.inverse_scale;
        let taper = if far > 0.0 { far.ln_1p() / far } else { 1.0 };
        let lead = beta.dot(offset) * taper / (self.spacetime.c() * self.eye.chart.lapse);
        SurfacePoint {
            lead,
            offset: FourVector::new(beta.dot(offset), offset),
            slope: beta * taper,
            arrives: true,
        }
    }

    #[inline]
    fn crossing(
        &self,
        on_surface: &SurfacePoint,
        event: Event,
        velocity: FourVelocity,
        tau: f64,
    ) -> Option<Crossing> {
        let shift = |velocity: FourVelocity, direction: DVec2| {
            velocity.gamma() - velocity.proper().dot(direction)
        };
        let arriving = on_surface.offset.space
            * if on_surface.offset.ct < 0.0 { on_surface.offset.ct.recip() } else { 0.0 };
        let lapse = self.spacetime.chart(event.position).lapse;
        let doppler = match self.sight {
            Sight::Seen => {
                lapse / self.eye.chart.lapse * shift(self.observer.velocity, arriving)
                    / shift(velocity, on_surface.slope)
            }
            Sight::Now => lapse / self.eye.chart.lapse,
        };
        let offset = self.observer.to_own(on_surface.offset);
        (on_surface.arrives && offset.space.is_finite()).then(|| Crossing {
            offset,
            velocity: self.observer.own_velocity(velocity),
            tau,
            sheet: 0,
            arrival: Some(Arrival { time: event.time, doppler: doppler.min(f64::MAX) }),
        })
    }

    /// Where a place that is at rest in the world crosses; `tau` is the world time there.
    pub fn place(&self, position: DVec2) -> Option<Crossing> {
        let on_surface = self.point_at(position, self.winding);
        let event = Event::new(self.observer.origin.time + on_surface.lead, position);
        // The map has places behind a horizon, though no light comes from them.
        let is_dark = self.sight == Sight::Seen && self.spacetime.is_beyond_reach(position);
        self.crossing(&on_surface, event, FourVelocity::REST, event.time).filter(|_| !is_dark)
    }

    /// The event that the observer finds at `position`; `None` in the shadow of a horizon.
    pub fn event_at(&self, position: DVec2) -> Option<Event> {
        self.follow(&[position], 0.05).pop().filter(|event| event.time.is_finite())
    }

    /// The same for many positions, to about 1e-4 of their distances. In the shadow of a horizon an event is on or
    /// behind that, infinitely long ago.
    pub fn rough_events_at(&self, positions: &[DVec2]) -> Vec<Event> {
        self.follow(positions, 0.25)
    }

    fn follow(&self, positions: &[DVec2], stride: f64) -> Vec<Event> {
        let (now, is_seen) = (self.observer.origin.time, self.sight == Sight::Seen);
        let offsets = positions.iter().map(|&position| {
            let ct = if is_seen { -position.length() } else { 0.0 };
            self.observer.to_world(FourVector::new(ct, position)).space
        });
        if is_seen {
            let sources = self.eye.sources(&offsets.collect::<Vec<_>>(), stride).into_iter();
            return sources.map(|source| Event::new(now - source.delay, source.position)).collect();
        }
        let places = offsets.map(|offset| self.eye.position + self.eye.chart.to_map(offset));
        places
            .map(|place| Event::new(now + self.point_at(place, self.winding).lead, place))
            .collect()
    }

    /// Where `worldline` crosses. The search starts at the world time `near`.
    #[inline]
    pub fn cross(&self, worldline: &Worldline, near: f64) -> Option<Crossing> {
        self.solve(worldline, near, self.winding, |moment| {
            Some((moment.frame.origin, moment.frame.velocity))
        })
    }

    /// Where the point with the rest coordinates `rest` crosses, for a body whose centre crosses at
    /// about the world time `near`. It is exact in uniform gravity; otherwise the body must be small
    /// against the curvature.
    ///
    /// If `within` gives a radius for the body that keeps it clear of the origin, the point's light
    /// goes the same way round as the centre's, so that the image stays whole.
    #[inline]
    pub fn cross_point(
        &self,
        worldline: &Worldline,
        near: f64,
        within: Option<f64>,
        rest: impl Fn(f64) -> RestState,
    ) -> Option<Crossing> {
        let c = self.spacetime.c();
        let centre = within
            .filter(|_| self.sight == Sight::Seen)
            .map(|reach| (reach, worldline.at_time(near, c).frame.origin.position));
        let winding = centre
            .filter(|(reach, centre)| *reach < 0.7 * centre.length())
            .map_or(self.winding, |(_, centre)| {
                Winding::Like(self.eye.angle_to(centre, self.winding))
            });
        self.solve(worldline, near, winding, |Moment { frame, tau }| {
            let (RestState { at, rate }, chart) =
                (rest(*tau), self.spacetime.chart(frame.origin.position));
            let mut step = frame.to_world(FourVector::spatial(at));
            if let Gravity::Uniform { g } = self.spacetime.gravity() {
                let height = chart.lapse * c * c / g;
                let tilt = Some(step.ct / (height + step.space.y))
                    .filter(|tilt| tilt.abs() < 1.0 && height + step.space.y > 0.0)?;
                step.space.y -= step.ct * tilt / (1.0 + (1.0 - tilt * tilt).sqrt());
                step.ct = height * libm::atanh(tilt);
            }
            let event = Event::new(
                frame.origin.time + step.ct / (c * chart.lapse),
                frame.origin.position + chart.to_map(step.space),
            );
            let own = FourVelocity::along(FourVector::new(1.0, rate / c));
            Some((
                event,
                if rate == DVec2::ZERO { frame.velocity } else { frame.world_velocity(own) },
            ))
        })
    }

    /// Extends a known moment along its tangent to `time`, which saves evaluating the worldline again.
    /// `None` unless the surface is [`hurried`](Self::hurried) and the step is short.
    #[inline]
    fn extrapolated(&self, Moment { frame, tau }: Moment, time: f64) -> Option<Moment> {
        let (c, Event { time: known, position }) = (self.spacetime.c(), frame.origin);
        let is_short = ((time - known) * c).powi(2)
            < 0.25 * self.precision * position.distance_squared(self.eye.position);
        (is_short && self.precision > 1e-6).then(|| {
            let (chart, elapsed) = (self.spacetime.chart(position), time - known);
            let origin = Event::new(
                time,
                position + chart.to_map(frame.velocity.beta()) * (c * chart.lapse * elapsed),
            );
            Moment {
                frame: Frame { origin, ..frame },
                tau: tau + elapsed * chart.lapse / frame.velocity.gamma(),
            }
        })
    }

    /// Finds the crossing of the point that `point` derives from the centre's moment. It uses Newton's
    /// method on the centre's world time, and the secant once there are two samples.
    #[inline]
    fn solve(
        &self,
        worldline: &Worldline,
        guess: f64,
        winding: Winding,
        point: impl Fn(&Moment) -> Option<(Event, FourVelocity)>,
    ) -> Option<Crossing> {
        let (c, mut last, mut found) = (self.spacetime.c(), None, None);
        let mut looked_up: Option<Moment> = None;
        let lateness = |time: f64| {
            let near = looked_up.and_then(|known| self.extrapolated(known, time));
            let moment = near.unwrap_or_else(|| *looked_up.insert(worldline.at_time(time, c)));
            let Some((event, velocity)) = point(&moment) else { return (f64::NAN, f64::NAN) };
            let on_surface = self.point_at(event.position, winding);
            let late = event.time - self.observer.origin.time - on_surface.lead;
            let allowed = self.precision * on_surface.offset.space.abs().element_sum() / c
                + 8.0 * f64::EPSILON * (time.abs() + self.observer.origin.time.abs());
            let tangent = 1.0 - on_surface.slope.dot(velocity.beta());
            let secant = last
                .replace((time, late))
                .map(|(before, earlier)| (late - earlier) / (time - before));
            let is_exact_slope = self.sight == Sight::Seen && event.time == time;
            found = Some((on_surface, event, velocity, moment.tau, late.abs() / allowed));
            (
                if late.abs() <= allowed { 0.0 } else { late },
                secant
                    .filter(|&secant| secant > 0.0 && !is_exact_slope)
                    .unwrap_or(tangent)
                    .max(1e-9),
            )
        };
        let time = find_root(lateness, (f64::NEG_INFINITY, f64::INFINITY), guess, 0.0)?;
        if time < worldline.piece(0).start_time() && !worldline.piece(0).reaches_back_to(time) {
            return None;
        }
        // A search that converged on the discontinuity at a kick has found no crossing.
        let (on_surface, event, velocity, tau, _) =
            found.filter(|found| found.4 < 1e4 || found.4.is_nan())?;
        self.crossing(&on_surface, event, velocity, tau)
    }
}

//! Where bodies are, and how they move, in the coordinates that suit one pair.

use super::disc_disc::ContractedDisc;
use super::point::{ContactPoint, Rebound};
use crate::body::{Bodies, Body, Collider, Pair, Role};
use crate::spacetime::{Chart, FourVector, FourVelocity, Moment};
use crate::{DVec2, Event};

/// The world at one time, in the coordinates in which a pair's geometry is worked out.
pub struct PairFrame<'w> {
    pub bodies: &'w Bodies,
    pub time: f64,
    pub c: f64,
    /// Under gravity they are the local frame of an observer at rest here.
    pub anchor: Option<(DVec2, Chart)>,
}

impl<'w> PairFrame<'w> {
    #[inline]
    pub fn new(bodies: &'w Bodies, time: f64) -> Self {
        Self { bodies, time, c: bodies.c(), anchor: None }
    }

    /// Under gravity, works in the local frame at the centre of `body`, where its points are laid out.
    #[inline]
    pub fn around(self, body: &Body) -> Self {
        if self.bodies.spacetime().is_flat() {
            return self;
        }
        let centre = body.at(self.time, self.c).frame.origin.position;
        Self { anchor: Some((centre, self.bodies.spacetime().chart(centre))), ..self }
    }

    /// Under gravity, two discs are worked out where they would touch, so that neither is favoured.
    fn between(self, a: &Body, b: &Body) -> Self {
        let [from, to] = [a, b].map(|body| body.at(self.time, self.c).frame.origin.position);
        let centre = from.lerp(to, a.radius / (a.radius + b.radius));
        Self { anchor: Some((centre, self.bodies.spacetime().chart(centre))), ..self }
    }

    /// The frame in which this pair is least distorted.
    #[inline]
    pub fn of_pair(bodies: &'w Bodies, (a, b): Pair, time: f64) -> Self {
        let pair_frame = Self::new(bodies, time);
        if bodies.spacetime().is_flat() {
            return pair_frame;
        }
        // A strut's own worldline is not kept up.
        let placed =
            |id| &bodies[if let Role::Strut { ends } = bodies[id].role { ends[0] } else { id }];
        match (placed(a), b) {
            (ours, Collider::Body(b))
                if ours.solid_graph().or(placed(b).solid_graph()).is_none() =>
            {
                pair_frame.between(ours, placed(b))
            }
            (ours, Collider::Body(b)) if placed(b).reach() > ours.reach() => {
                pair_frame.around(placed(b))
            }
            (ours, _) => pair_frame.around(ours),
        }
    }

    pub fn on_map(&self, local: DVec2) -> DVec2 {
        self.anchor.map_or(local, |(centre, chart)| centre + chart.to_map(local - centre))
    }

    /// Brings a touch from these coordinates to the map, and to the local frame at its own place.
    pub fn localise(&self, touch: &mut ContactPoint, chart: Chart) {
        touch.point = self.on_map(touch.point);
        let own = self.bodies.spacetime().chart(touch.point);
        if let Rebound::Face(normal) = &mut touch.rebound {
            // The face moves with one of the colliders, and must still do so along its new normal.
            let speed = normal.ct / normal.space.length();
            let [a, b] = touch.velocities.map(FourVelocity::beta);
            let lead = |beta: DVec2| (touch.normal.dot(beta) - speed).abs();
            let face = if lead(a) < lead(b) { a } else { b };
            touch.normal = own.to_map(chart.to_local(touch.normal)).normalize();
            *normal = FourVector::new(touch.normal.dot(face), touch.normal);
        }
        touch.lapse = own.lapse;
        touch.closing = self.c
            * own.lapse
            * touch.normal.dot(touch.velocities[1].beta() - touch.velocities[0].beta());
    }

    #[inline]
    pub fn local(&self, position: DVec2) -> DVec2 {
        self.anchor.map_or(position, |(centre, chart)| centre + chart.to_local(position - centre))
    }

    #[inline]
    pub fn moment(&self, body: &Body) -> Moment {
        let mut moment = body.at(self.time, self.c);
        moment.frame.origin.position = self.local(moment.frame.origin.position);
        moment
    }

    /// A script's future is known, so its points are taken on their true worldlines. Any other body
    /// has its rest shape, contracted by its centre's present velocity.
    pub fn is_born_rigid(&self, body: &Body) -> bool {
        body.role == Role::Scripted && self.bodies.spacetime().is_flat()
    }

    /// The body's slice through `event`, which is near this time, and its proper acceleration there.
    pub fn slice_through(&self, body: &Body, event: Event) -> (Moment, DVec2) {
        if self.is_born_rigid(body) {
            return body.worldline.slice_through(event, self.c);
        }
        let Moment { mut frame, tau } = self.moment(body);
        let later = frame.coordinates(event, self.c).ct;
        frame.origin = frame.event(FourVector::new(later, DVec2::ZERO), self.c);
        (Moment { frame, tau: tau + later / self.c }, DVec2::ZERO)
    }

    #[inline]
    pub fn round(&self, body: &Body) -> ContractedDisc {
        let frame = self.moment(body).frame;

        ContractedDisc {
            position: frame.origin.position,
            velocity: frame.velocity,
            radius: body.radius,
        }
    }

    #[inline]
    pub fn disc(&self, body: &Body) -> Option<ContractedDisc> {
        (body.has_solid_disc() && !matches!(body.role, Role::Strut { .. }))
            .then(|| self.round(body))
    }

    pub fn strut(&self, body: &Body) -> Option<[ContractedDisc; 2]> {
        let Role::Strut { ends } = body.role else { return None };
        Some(ends.map(|end| self.round(&self.bodies[end])))
    }
}

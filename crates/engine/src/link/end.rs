//! The ends of links, and the distances between them.

use crate::body::{Bodies, BodyId, Role};
use crate::spacetime::{
    Crossing, FourVector, FourVelocity, Frame, Locator, Moment, Surface, find_root,
};
use crate::{DVec2, Event, Sight};

/// What a rope or a spring is tied to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    /// A place on a body, in rest coordinates before its spin.
    On(BodyId, DVec2),
    /// A place at rest.
    Fixed(DVec2),
}

impl End {
    pub fn centre(id: BodyId) -> Self {
        Self::On(id, DVec2::ZERO)
    }

    pub fn body(self) -> Option<BodyId> {
        match self {
            Self::On(id, _) => Some(id),
            Self::Fixed(_) => None,
        }
    }

    /// The body that a pull on this end moves, if any.
    pub fn yielding_body(self, bodies: &Bodies) -> Option<BodyId> {
        self.body()
            .filter(|&id| !matches!(bodies[id].role, Role::Scripted | Role::Lifted))
            .map(|id| bodies.root(id))
    }

    /// How far it moves for each unit that its body's rim does; zero unless that body turns freely.
    pub fn arm(self, bodies: &Bodies) -> DVec2 {
        match self {
            Self::On(id, at) if bodies[id].turns() && bodies[id].role == Role::Free => {
                let (body, Moment { frame, tau }) = (&bodies[id], bodies.moment(id));
                frame.velocity.contract(frame.turn.rotate(body.place(at, tau).at.perp()))
                    / body.hoop_radius()
            }
            _ => DVec2::ZERO,
        }
    }

    /// The end's position and its body's velocity, at the latest event.
    pub fn now(self, bodies: &Bodies) -> (DVec2, FourVelocity) {
        self.at(bodies, bodies.now())
    }

    /// The end's position and its body's velocity, at a world time.
    pub fn at(self, bodies: &Bodies, time: f64) -> (DVec2, FourVelocity) {
        match self {
            Self::Fixed(position) => (position, FourVelocity::REST),
            Self::On(id, at) => {
                let moment = bodies[id].at(time, bodies.c());
                let Frame { origin, velocity, turn } = moment.frame;
                let offset = velocity.contract(turn.rotate(bodies[id].place(at, moment.tau).at));
                (
                    origin.position + bodies.spacetime().chart(origin.position).to_map(offset),
                    velocity,
                )
            }
        }
    }
}

/// Where an end crosses a slice or a light cone. `None` under gravity.
fn cross(bodies: &Bodies, surface: Surface, end: End) -> Option<Crossing> {
    match end {
        _ if !bodies.spacetime().is_flat() => None,
        End::Fixed(position) => Some(surface.place(position)),
        End::On(id, DVec2::ZERO) => surface.cross(&bodies[id].worldline),
        End::On(id, at) => Locator::new(&surface, &bodies[id].worldline, at.length())
            .moving(|tau| bodies[id].place(at, tau)),
    }
}

/// Under gravity: where an anchor would now be, and its velocity, had it kept the course that its light
/// shows at `position`.
pub fn as_its_light_shows(bodies: &Bodies, anchor: End, position: DVec2) -> (DVec2, FourVelocity) {
    let (spacetime, now) = (bodies.spacetime(), bodies.now());
    if anchor.body().is_none_or(|id| bodies[id].is_fixed() && bodies[id].is_still()) {
        return anchor.now(bodies);
    }
    let lateness = |time: f64| {
        let (at, velocity) = anchor.at(bodies, time);
        (
            time + spacetime.light_time(at, position) - now,
            1.0 - velocity.beta().dot((position - at).normalize_or_zero()),
        )
    };
    let delay = spacetime.light_time(anchor.now(bodies).0, position);
    let sent =
        find_root(lateness, (f64::NEG_INFINITY, now), now - delay, 1e-9 * delay).unwrap_or(now);
    let (at, velocity) = anchor.at(bodies, sent);
    let chart = spacetime.chart(at);
    (at + chart.to_map(velocity.beta()) * (bodies.c() * chart.lapse * (now - sent)), velocity)
}

/// The offset from an anchor to `position` in the anchor's frame, and the anchor's velocity. The anchor
/// is taken to have kept the course that its light shows.
pub fn offset_from_anchor(bodies: &Bodies, anchor: End, position: DVec2) -> (DVec2, FourVelocity) {
    let cone =
        Surface::new(Frame::at_rest(Event::new(bodies.now(), position)), Sight::Seen, bodies.c());
    let (offset, velocity) = match cross(bodies, cone, anchor) {
        Some(crossing) => (-crossing.offset, crossing.velocity),
        None => {
            let (at, velocity) = as_its_light_shows(bodies, anchor, position);
            (
                FourVector::spatial(
                    bodies.spacetime().chart(position.midpoint(at)).to_local(position - at),
                ),
                velocity,
            )
        }
    };
    (velocity.unboost(offset).space, velocity)
}

/// The distance between two ends as a rope would measure it.
pub fn rest_distance(bodies: &Bodies, ends: [End; 2]) -> f64 {
    rest_distance_at(bodies, ends, bodies.now())
}

/// The same at a world time, which must be that of the latest event if either end yields.
pub fn rest_distance_at(bodies: &Bodies, ends: [End; 2], time: f64) -> f64 {
    let [(from, ours), (to, theirs)] = ends.map(|end| end.at(bodies, time));
    let apart = bodies.spacetime().chart(from.midpoint(to)).to_local(to - from);
    let in_mean_frame =
        FourVelocity::along(ours.vector() + theirs.vector()).stretch(apart).length();
    match ends.map(|end| end.yielding_body(bodies).is_some()) {
        [true, true] | [false, false] => in_mean_frame,
        [true, false] => offset_from_anchor(bodies, ends[1], from).0.length(),
        [false, true] => offset_from_anchor(bodies, ends[0], to).0.length(),
    }
}

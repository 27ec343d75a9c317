//! Finds where worldlines cross an observer's slice or past light cone in flat spacetime.

use crate::{DVec2, Event, FourVector, FourVelocity, Frame, Piece, Worldline, find_root};

/// The two ways in which an observer can take in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    /// Its plane of simultaneity: where things are.
    Now,
    /// Its past light cone: what reaches its eyes.
    Seen,
}

/// An observer's plane of simultaneity or past light cone, in flat spacetime. Every endless
/// worldline that coasts at both ends crosses it exactly once.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub(crate) observer: Frame,
    pub(crate) sight: Sight,
    pub(crate) c: f64,
}

/// Up to this gamma a plain boost loses at most six digits.
const PLAIN_GAMMA: f64 = 1e3;

/// Where a worldline meets a [`Surface`].
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    /// The event, in the observer's frame.
    pub offset: FourVector,
    /// The velocity there, in the observer's frame.
    pub velocity: FourVelocity,
    /// The clock of the body's centre, in the object slice that holds the event.
    pub tau: f64,
    /// How many kicks lie before this event. A kick tears a rigid body, so neighbouring points are
    /// joined only if they have the same count.
    pub sheet: u32,
    /// The world time and the Doppler factor, given under gravity, where `offset` and `velocity` do not
    /// determine them, and for an observer so fast that they would lose their digits.
    pub arrival: Option<Arrival>,
}

/// The event of a [`Crossing`] under gravity, and its light.
#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    /// Its world time.
    pub time: f64,
    /// Received over sent frequency.
    pub doppler: f64,
}

impl Crossing {
    /// Received over sent frequency, for light that leaves this event toward the observer's place.
    /// At the observer's own place it is the transverse value, `1 / gamma`.
    #[inline]
    pub fn doppler(&self) -> f64 {
        if let Some(arrival) = self.arrival {
            return arrival.doppler;
        }
        let distance = self.offset.space.length_squared().sqrt();
        let (u, gamma) = (self.velocity.proper(), self.velocity.gamma());
        if distance == 0.0 {
            return 1.0 / gamma;
        }
        let inverse = distance.recip();
        let receding = u.dot(self.offset.space) * inverse;
        if receding >= 0.0 {
            return 1.0 / (gamma + receding);
        }
        let across = u.perp_dot(self.offset.space) * inverse;
        (gamma - receding) / (1.0 + across * across)
    }
}

impl Surface {
    /// The surface that `observer` takes in with `sight`.
    pub fn new(observer: Frame, sight: Sight, c: f64) -> Self {
        Self { observer, sight, c }
    }

    /// How far after the surface the event at `offset` in the observer's frame lies, as `c t`; negative
    /// if it lies before.
    #[inline]
    pub(crate) fn lateness(&self, offset: FourVector) -> f64 {
        match self.sight {
            Sight::Now => offset.ct,
            Sight::Seen => offset.ct + offset.space.length_squared().sqrt(),
        }
    }

    /// The lateness at `offset`, and its rate of change along `tangent`.
    #[inline]
    pub(crate) fn lateness_along(&self, offset: FourVector, tangent: FourVector) -> (f64, f64) {
        let distance = match self.sight {
            Sight::Now => 0.0,
            Sight::Seen => offset.space.length_squared().sqrt(),
        };
        let receding =
            if distance > 0.0 { offset.space.dot(tangent.space) / distance } else { 0.0 };
        (offset.ct + distance, tangent.ct + receding)
    }

    /// The proper length along `velocity` from `offset` to the surface, all in the observer's frame.
    #[inline]
    pub(crate) fn proper_length_to(&self, offset: FourVector, velocity: FourVelocity) -> f64 {
        match self.sight {
            Sight::Now => -offset.ct / velocity.gamma(),
            Sight::Seen => {
                let rest = velocity.unboost(offset);
                -rest.ct - rest.space.length_squared().sqrt()
            }
        }
    }

    /// Estimates the multiple of `heading`, whose interval is `-norm`, that leads from `offset` to the
    /// surface. It loses digits at high speeds, so it is only a start for a search.
    #[inline]
    pub(crate) fn estimate_crossing(
        &self,
        offset: FourVector,
        heading: FourVector,
        norm: f64,
    ) -> f64 {
        match self.sight {
            Sight::Now => -offset.ct / heading.ct,
            Sight::Seen => {
                let along = offset.dot(heading);
                (along - (along * along + norm * offset.interval()).max(0.0).sqrt()) / norm
            }
        }
    }

    /// Where a place that is at rest in the world crosses; `tau` is the world time there.
    #[inline]
    pub fn place(&self, position: DVec2) -> Crossing {
        let apart = position - self.observer.origin.position;
        let ct = match self.sight {
            Sight::Now => self.observer.velocity.beta().dot(apart),
            Sight::Seen => -apart.length_squared().sqrt(),
        };
        let time = self.observer.origin.time + ct / self.c;
        self.crossing(FourVector::new(ct, apart), FourVelocity::REST, (time, 0), time)
    }

    /// The crossing at `apart` from the observer in the world's frame, of a worldline that has `velocity` there.
    #[inline(always)]
    fn crossing(
        &self,
        apart: FourVector,
        velocity: FourVelocity,
        (tau, sheet): (f64, u32),
        time: f64,
    ) -> Crossing {
        let own = self.observer.own_velocity(velocity);
        if self.is_plain() {
            return Crossing {
                offset: self.observer.to_own(apart),
                velocity: own,
                tau,
                sheet,
                arrival: None,
            };
        }
        let crossing = Crossing {
            offset: self.offset_of_line(apart, velocity, own),
            velocity: own,
            tau,
            sheet,
            arrival: None,
        };
        Crossing { arrival: Some(Arrival { time, doppler: crossing.doppler() }), ..crossing }
    }

    /// Where the straight worldline through `apart` with this velocity crosses, in the observer's frame, in
    /// which its velocity is `own`.
    ///
    /// Boosting the event itself would magnify its rounding by gamma. The line's moment and its angular
    /// momentum about the observer are boosted instead, which along the motion changes nothing.
    #[inline(never)]
    fn offset_of_line(
        &self,
        apart: FourVector,
        velocity: FourVelocity,
        own: FourVelocity,
    ) -> FourVector {
        let (eye, heading) = (self.observer.velocity, self.observer.velocity.proper().normalize());
        let moment = apart.space * velocity.gamma() - velocity.proper() * apart.ct;
        let across = eye.gamma() * heading.perp_dot(moment)
            + eye.proper().length() * apart.space.perp_dot(velocity.proper());
        let turned = heading.rotate(DVec2::new(heading.dot(moment), across)) / own.gamma();
        let present =
            DVec2::new(self.observer.turn.dot(turned), self.observer.turn.perp_dot(turned));
        if self.sight == Sight::Now || present == DVec2::ZERO {
            return FourVector::spatial(present);
        }
        let receding = present.dot(own.proper());
        let root = (receding * receding + present.length_squared()).sqrt();
        let delay = own.gamma()
            * if receding > 0.0 {
                present.length_squared() / (root + receding)
            } else {
                root - receding
            };
        FourVector::new(-delay, present - own.beta() * delay)
    }

    /// The event on the surface that the observer finds at `position`.
    pub fn event_at(&self, position: DVec2) -> Event {
        let ct = -self.lateness(FourVector::spatial(position));
        self.observer.event(FourVector::new(ct, position), self.c)
    }

    /// Where `worldline` crosses. `None` if its last piece thrusts for ever and outruns the surface.
    #[inline]
    pub fn cross(&self, worldline: &Worldline) -> Option<Crossing> {
        let index = self.piece_index(worldline);
        let piece = worldline.piece(index);
        let (tau, event, velocity) = self.cross_piece(piece, worldline.span(index))?;
        Some(self.crossing(
            event.since(self.observer.origin, self.c),
            velocity,
            (tau, piece.kicks),
            event.time,
        ))
    }

    /// The offset in the observer's frame of an event on this surface, of a worldline that has `velocity` there.
    #[inline]
    pub(crate) fn offset_of(&self, event: Event, velocity: FourVelocity) -> FourVector {
        let apart = event.since(self.observer.origin, self.c);
        match self.is_plain() {
            true => self.observer.to_own(apart),
            false => self.offset_of_line(apart, velocity, self.observer.own_velocity(velocity)),
        }
    }

    /// Whether the observer is slow enough that a plain boost keeps the digits of an event.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.observer.velocity.gamma() < PLAIN_GAMMA
    }

    /// The index of the piece in which `worldline` crosses.
    #[inline]
    pub(crate) fn piece_index(&self, worldline: &Worldline) -> usize {
        worldline.latest_index(|piece| {
            self.lateness(self.observer.coordinates(piece.start().origin, self.c)) <= 0.0
        })
    }

    /// The clock, event and world velocity at which `piece` crosses, given its `span` of clock
    /// readings.
    #[inline(always)]
    pub(crate) fn cross_piece(
        &self,
        piece: &Piece,
        span: (f64, f64),
    ) -> Option<(f64, Event, FourVelocity)> {
        let c = self.c;
        let start = piece.start();
        if piece.is_coasting() {
            let ahead = self.observer.origin.since(start.origin, c);
            let length = match self.sight {
                Sight::Now => {
                    let gamma = start.velocity.relative_to(self.observer.velocity).gamma();
                    -ahead.dot(self.observer.velocity.vector()) / gamma
                }
                // Light has no rest frame to solve it in, and the quadratic is linear.
                Sight::Seen if start.velocity.gamma() > 1e12 => {
                    let length = 0.5 * ahead.interval() / ahead.dot(start.velocity.vector());
                    Some(length).filter(|length| length * start.velocity.gamma() <= ahead.ct)?
                }
                Sight::Seen => self.proper_length_to(-ahead, start.velocity),
            };
            let tau = piece.start_tau() + length / c;
            return Some((tau, piece.event_at(tau, c).0, start.velocity));
        }
        let (elapsed, mut event, mut velocity) = self.hyperbola_guess(piece);
        let guess = piece.start_tau() + if elapsed.is_finite() { elapsed } else { 0.0 };
        let tolerance = 1e-14 * (guess.abs() + piece.start_tau().abs());
        let tangent = self.observer.to_own(velocity.vector()) * c;
        let (late, slope) = self.lateness_along(self.observer.coordinates(event, c), tangent);
        // At high speeds the closed form loses digits, and so does this test of it.
        let is_moderate =
            velocity.gamma() * start.velocity.gamma() * self.observer.velocity.gamma() < 100.0;
        if is_moderate && late.abs() <= tolerance * slope && (span.0..=span.1).contains(&guess) {
            return Some((guess, event, velocity));
        }
        let lateness = |tau| {
            (event, velocity) = piece.event_at(tau, c);
            let tangent = self.observer.own_velocity(velocity).vector() * c;
            self.lateness_along(self.observer.coordinates(event, c), tangent)
        };
        match find_root(lateness, span, guess, tolerance) {
            Some(tau) => Some((tau, event, velocity)),
            // `piece_index` has shown that a bounded piece is crossed, so rounding has put the root
            // past its end.
            None if span.1.is_finite() => {
                let tau = guess.max(span.0).min(span.1);
                let (event, velocity) = piece.event_at(tau, c);
                Some((tau, event, velocity))
            }
            None => None,
        }
    }

    /// The proper time from a thrusting piece's start to the surface, with the event and the velocity
    /// there. Exact but for cancellation.
    #[inline(always)]
    fn hyperbola_guess(&self, piece: &Piece) -> (f64, Event, FourVelocity) {
        // Lengths are in units of c^2/a.
        let (c, a) = (self.c, piece.thrust().length_squared().sqrt());
        let direction = piece.thrust() / a;
        let eye = piece.start().coordinates(self.observer.origin, c) * (a / (c * c));
        let (p, q, r) = match self.sight {
            Sight::Now => {
                let normal = piece.start().own_velocity(self.observer.velocity);
                (normal.gamma(), -normal.proper().dot(direction), eye.dot(normal.vector()))
            }
            Sight::Seen => (eye.ct, -1.0 - eye.space.dot(direction), 0.5 * eye.interval()),
        };
        let m = hyperbola_root(p, q, r);
        let cosh_less_one = 0.5 * m * m / (1.0 + m);
        let (sinh, start) = (m - cosh_less_one, piece.start());
        let (forward, sideways) =
            (start.velocity.vector(), start.to_world(FourVector::spatial(direction)));
        (
            c / a * libm::log1p(m),
            start.origin.shifted((forward * sinh + sideways * cosh_less_one) * (c * c / a), c),
            FourVelocity::from_proper(
                forward.space * (1.0 + cosh_less_one) + sideways.space * sinh,
            ),
        )
    }
}

/// Either surface meets a hyperbola where  p sinh(eta) + q (cosh(eta) - 1) + r = 0,  which for
/// m = e^eta - 1 is  (p + q) m^2 + 2 (p + r) m + 2 r = 0.  Returns the m at which that rises through 0.
#[inline]
pub(crate) fn hyperbola_root(p: f64, q: f64, r: f64) -> f64 {
    let root = ((p + r) * (p + r) - 2.0 * r * (p + q)).max(0.0).sqrt();
    if p + r > 0.0 { -2.0 * r / (p + r + root) } else { (root - p - r) / (p + q) }
}

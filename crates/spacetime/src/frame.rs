//! An observer's frame, and transformations between it and the world's.

use crate::{DVec2, Event, FourVector, FourVelocity};

/// An observer at one event: where it is, how it moves and how its own axes are turned.
///
/// Its axes are the world's, turned by `turn` and then boosted to `velocity`. Kept in this form
/// they stay at right angles however many boosts they go through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// The event at the frame's origin.
    pub origin: Event,
    /// As measured by an observer at rest there.
    pub velocity: FourVelocity,
    /// `(cos, sin)` of the angle by which its axes are turned.
    pub turn: DVec2,
}

impl Frame {
    /// The frame whose axes are the world's under the pure boost to `velocity`.
    #[inline]
    pub const fn new(origin: Event, velocity: FourVelocity) -> Self {
        Self { origin, velocity, turn: DVec2::X }
    }

    /// The frame of an observer at rest.
    #[inline]
    pub const fn at_rest(origin: Event) -> Self {
        Self::new(origin, FourVelocity::REST)
    }

    #[inline]
    fn turn_back(&self) -> DVec2 {
        DVec2::new(self.turn.x, -self.turn.y)
    }

    /// Takes a vector from this frame's axes to the world's.
    #[inline]
    pub fn to_world(&self, vector: FourVector) -> FourVector {
        self.velocity.boost(FourVector::new(vector.ct, self.turn.rotate(vector.space)))
    }

    /// Takes a vector from the world's axes to this frame's.
    #[inline]
    pub fn to_own(&self, vector: FourVector) -> FourVector {
        let boosted = self.velocity.unboost(vector);
        FourVector::new(boosted.ct, self.turn_back().rotate(boosted.space))
    }

    /// The coordinates that this frame gives to `event`, in flat spacetime.
    #[inline]
    pub fn coordinates(&self, event: Event, c: f64) -> FourVector {
        self.to_own(event.since(self.origin, c))
    }

    /// The event with these `coordinates` in this frame, in flat spacetime.
    #[inline]
    pub fn event(&self, coordinates: FourVector, c: f64) -> Event {
        self.origin.shifted(self.to_world(coordinates), c)
    }

    /// A velocity along this frame's axes, as the world measures it.
    #[inline]
    pub fn world_velocity(&self, own: FourVelocity) -> FourVelocity {
        self.velocity.compose(own.turned(self.turn))
    }

    /// A velocity in the world, as this frame measures it.
    #[inline]
    pub fn own_velocity(&self, world: FourVelocity) -> FourVelocity {
        world.relative_to(self.velocity).turned(self.turn_back())
    }

    /// This frame after a pure boost to `own`, a velocity along its own axes.
    #[inline]
    #[must_use]
    pub fn boosted(&self, own: FourVelocity) -> Self {
        let step = own.turned(self.turn);
        self.after_step(step, self.velocity.compose(step))
    }

    /// This frame after the pure boost that brings it to the world velocity `velocity`.
    #[inline]
    #[must_use]
    pub fn boosted_to(&self, velocity: FourVelocity) -> Self {
        self.after_step(velocity.relative_to(self.velocity), velocity)
    }

    /// This frame after the boost `step`, with its Wigner rotation. `velocity` is the resulting
    /// velocity.
    #[inline]
    fn after_step(&self, step: FourVelocity, velocity: FourVelocity) -> Self {
        let turn = self.velocity.wigner(step).rotate(self.turn);
        // One Newton step keeps the length at 1 over millions of boosts.
        Self { origin: self.origin, velocity, turn: turn * (1.5 - 0.5 * turn.length_squared()) }
    }

    /// The velocity and turn of `other` as this frame measures them, with the origin at zero.
    #[inline]
    pub fn axes_of(&self, other: &Self) -> Self {
        let wigner = self.velocity.reversed().wigner(other.velocity);
        Self {
            origin: Event::default(),
            velocity: self.own_velocity(other.velocity),
            turn: self.turn_back().rotate(wigner.rotate(other.turn)),
        }
    }
}

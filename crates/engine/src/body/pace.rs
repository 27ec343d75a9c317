//! Bounds on how fast a body's centre goes, for searches along its worldline.

use super::{Bodies, BodyId};

/// What a centre can do from one world time on, in world coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub speed: f64,
    /// The most by which that speed grows each second, and the most that it can reach.
    acceleration: f64,
    top_speed: f64,
    /// For how long these hold: until its worldline's next piece.
    pub lasts: f64,
    /// A time in which its velocity changes little, as a direction in spacetime.
    pub steady_for: f64,
}

impl Pace {
    /// The least time in which it can cover a distance.
    #[inline]
    pub fn time_for(&self, distance: f64) -> f64 {
        let fastest = (self.speed * self.speed + 2.0 * self.acceleration * distance).sqrt();
        // `min` passes over the NaN of no distance at no speed.
        (distance / self.speed.midpoint(fastest).min(self.top_speed)).min(self.lasts)
    }

    /// The same with `speed` added to its own.
    pub fn plus(self, speed: f64) -> Self {
        Self { speed: self.speed + speed, top_speed: self.top_speed + speed, ..self }
    }

    /// The pace of one centre against another.
    pub fn against(self, other: Self) -> Self {
        Self {
            speed: self.speed + other.speed,
            acceleration: self.acceleration + other.acceleration,
            top_speed: self.top_speed + other.top_speed,
            lasts: self.lasts.min(other.lasts),
            steady_for: self.steady_for.min(other.steady_for),
        }
    }
}

impl Bodies {
    #[inline]
    pub fn pace(&self, id: BodyId, time: f64) -> Pace {
        let (worldline, c) = (&self[id].worldline, self.c());
        let index = worldline.index_at_time(time);
        let piece = worldline.piece(index);
        let ends = match index + 1 < worldline.piece_count() {
            true => worldline.piece(index + 1).start_time(),
            false => piece.end_time(),
        };
        let (speed, lasts) = (piece.top_speed(time, time, c), ends - time);
        let steady = Pace { speed, acceleration: 0.0, top_speed: speed, lasts, steady_for: lasts };
        if piece.steady_velocity(c).is_some() {
            steady
        } else if self.spacetime.is_flat() {
            let acceleration = piece.thrust().length();
            let steady_for =
                0.1 * c * piece.moment_at(time, c).frame.velocity.gamma() / acceleration;
            Pace { acceleration, top_speed: c, steady_for: steady_for.min(lasts), ..steady }
        } else {
            // An integrated piece has a bound for all of itself, and is short enough to be smooth.
            // The past before time 0 is taken to be as smooth as the piece that follows it.
            let sample = worldline.piece(index + usize::from(time < piece.start_time()));
            Pace {
                steady_for: lasts.min(0.25 * (sample.end_time() - sample.start_time())),
                ..steady
            }
        }
    }

    /// The world time up to which a body keeps its worldline, unless it is logged as changed.
    #[inline]
    pub fn course_ends(&self, id: BodyId) -> f64 {
        if self[id].ended().is_some() {
            return f64::INFINITY;
        }
        let root = &self[self.root(id)];
        let moves =
            root.stepped && root.worldline.last().top_speed(self.now, self.now, self.c()) > 0.0;
        // A script that is held is final only for now, and is logged when it is released.
        let written = Some(self[id].final_until()).filter(|&time| time > self.now);
        written
            .unwrap_or(self[id].worldline.last().end_time())
            .min(self.spin_due(id))
            .min(if moves { self.next_tick_of(id) } else { f64::INFINITY })
    }
}

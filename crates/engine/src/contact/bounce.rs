//! What an impact does to two velocities and masses.

use crate::geometry::Rebound;
use crate::spacetime::FourVelocity;

pub struct Bounced {
    pub velocities: [FourVelocity; 2],
    /// The factor by which both rest masses grow.
    pub heating: f64,
}

/// The second mass may be infinite.
#[inline(always)]
pub fn bounce(
    [m1, m2]: [f64; 2],
    [u1, u2]: [FourVelocity; 2],
    rebound: Rebound,
    restitution: f64,
) -> Bounced {
    let (centre, total_squared) = if m2.is_finite() {
        let total_squared = m1 * m1 + m2 * m2 + 2.0 * m1 * m2 * u1.relative_to(u2).gamma();
        (
            FourVelocity::from_proper((u1.proper() * m1 + u2.proper() * m2) / total_squared.sqrt()),
            total_squared,
        )
    } else {
        (u2, f64::INFINITY)
    };
    let before = u1.relative_to(centre).proper() * m1;
    let normal = match rebound {
        Rebound::Face(normal) => centre.unboost(normal).space,
        Rebound::Angle(angle) => angle.rotate(before),
    };
    let along = before.dot(normal) / normal.length_squared();
    let after = if along < 0.0 { before - normal * ((1.0 + restitution) * along) } else { before };
    let heating = if restitution < 1.0 && m2.is_finite() {
        // The masses f m1 and f m2 with momenta +-p must still have the total mass M:
        //   D^2 f^4 - 2 M^2 S f^2 + M^2 (M^2 - 4 p^2) = 0,  with S and D the sum and difference of m^2.
        let (sum, difference) = (m1 * m1 + m2 * m2, m1 * m1 - m2 * m2);
        let p_squared = after.length_squared();
        let root = 2.0
            * (m1 * m1 * m2 * m2 + difference * difference * (p_squared / total_squared)).sqrt();
        ((total_squared - 4.0 * p_squared) / (sum + root)).sqrt().max(1.0)
    } else {
        1.0
    };
    let leaving = |momentum, mass: f64| {
        centre.compose(FourVelocity::from_proper(momentum / (heating * mass)))
    };
    Bounced {
        velocities: [leaving(after, m1), if m2.is_finite() { leaving(-after, m2) } else { u2 }],
        heating,
    }
}

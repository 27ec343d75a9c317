//! One direction in which a contact or a hinge holds bodies, as a row of the solver.
//!
//! A row's speed is the sum of `jacobian . rates` over its terms, and its impulse pushes each body by
//! `jacobian` times that. So an impulse does work in proportion to that speed, at any velocity.

use super::Touch;
use crate::DVec2;
use crate::body::{Bodies, BodyId, Collider, Pair, SolverBodies, SolverBody};
use crate::geometry::{ContactPoint, Rebound, rim_direction};
use crate::shape::inverse_rotation;
use crate::spacetime::{FourVector, FourVelocity, Moment};
use glam::DVec3;

#[derive(Clone, Copy, Debug, Default)]
pub struct Term {
    pub slot: usize,
    pub jacobian: DVec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    /// It only pushes, and keeps the speed at or above the target.
    Push,
    /// It pushes and pulls.
    None,
    /// Its impulse is at most this many times that of the row before it.
    Friction(f64),
}

/// Speeds are over `c`.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// A strut has two, and nothing else that it can meet has more than one.
    terms: [Term; 3],
    count: usize,
    pub limit: Limit,
    /// The speed that is wanted. It includes the motion of what does not yield.
    pub target: f64,
    /// The part of the target that is the speed wanted between the two ends of a hinge.
    pub aim: f64,
    pub impulse: f64,
}

impl Row {
    fn new(limit: Limit) -> Self {
        Self { terms: Default::default(), count: 0, limit, target: 0.0, aim: 0.0, impulse: 0.0 }
    }

    #[inline]
    pub fn terms(&self) -> &[Term] {
        &self.terms[..self.count]
    }

    #[inline]
    pub fn speed(&self, rates: impl Fn(usize) -> DVec3) -> f64 {
        self.terms().iter().map(|term| term.jacobian.dot(rates(term.slot))).sum()
    }

    /// The change of its speed for each unit of a small impulse: one over its effective mass.
    #[inline]
    pub fn softness(&self, bodies: &[SolverBody]) -> f64 {
        self.speed(|slot| {
            let own = self.terms().iter().filter(|term| term.slot == slot);
            bodies[slot].response(own.map(|term| term.jacobian).sum())
        })
    }

    /// Adds a term for each body that an impulse along `direction` on the collider `id` moves. `twist` is
    /// asked for the angular part only if that body turns.
    #[inline]
    fn add(
        &mut self,
        bodies: &Bodies,
        solver: &mut SolverBodies,
        (id, share): (BodyId, f64),
        direction: DVec2,
        twist: impl FnOnce() -> f64,
    ) {
        let twist = if bodies[id].turns() && bodies.root(id) == id {
            twist() / bodies[id].hoop_radius()
        } else {
            0.0
        };
        for (mover, part) in bodies.carriers(id, share).into_iter().flatten() {
            if self.count < self.terms.len() {
                self.terms[self.count] = Term {
                    slot: solver.slot(bodies, mover),
                    jacobian: (direction * part).extend(twist),
                };
                self.count += 1;
            }
        }
    }
}

/// Makes the rows of contact points.
pub struct RowBuilder<'a> {
    pub bodies: &'a Bodies,
    pub solver: &'a mut SolverBodies,
    /// Whether a body that sleeps counts as one that does not yield.
    pub pins_sleepers: bool,
}

impl RowBuilder<'_> {
    /// Each collider of a pair, as the body that it is if impulses move it, with the sign of its impulse.
    #[inline]
    fn sides(&self, (a, b): Pair) -> [(Collider, Option<BodyId>, f64); 2] {
        let moved = |collider| {
            self.bodies.yielding(collider).filter(|&id| {
                !(self.pins_sleepers && self.bodies[self.bodies.root(id)].is_asleep())
            })
        };
        [(Collider::Body(a), 1.0), (b, -1.0)]
            .map(|(collider, sign)| (collider, moved(collider), sign))
    }

    #[inline]
    fn moment(&self, id: BodyId) -> Moment {
        self.solver
            .find(id)
            .map_or_else(|| self.bodies.moment(id), |slot| self.solver.list[slot].start)
    }

    /// The normal of the touching surfaces in the solver's frame. Its length is the factor by which
    /// distances along it are shorter there than in the world.
    #[inline]
    fn normal(&self, point: &ContactPoint) -> DVec2 {
        if self.solver.frame == FourVelocity::REST {
            return point.normal;
        }
        let speed = match point.rebound {
            Rebound::Face(normal) => normal.ct / normal.space.length(),
            Rebound::Angle(_) => {
                0.5 * point.normal.dot(point.velocities[0].beta() + point.velocities[1].beta())
            }
        };
        self.solver.frame.unboost(FourVector::new(speed, point.normal)).space
    }

    /// The row along a point's normal. Its speed has the sign of the rate at which the gap opens.
    /// `direction` replaces that normal in the solver's frame, for two discs.
    #[inline]
    pub fn normal_row(&mut self, touch: &Touch, limit: Limit, direction: Option<DVec2>) -> Row {
        let (bodies, point, normal) = (self.bodies, &touch.point, self.normal(&touch.point));
        let (mut row, scale) = (Row::new(limit), normal.length().recip());
        let direction = direction.unwrap_or(normal * scale);
        for (index, (_, moved, sign)) in self.sides(touch.pair).into_iter().enumerate() {
            let Some(id) = moved else {
                row.target -=
                    sign * direction.dot(self.solver.measure(point.velocities[index]).beta());
                continue;
            };
            let (body, mut arm) = (&bodies[id], 0.0);
            // A disc's normal goes through its centre, but a hinge need not be there.
            if (body.solid_graph().is_some() || limit == Limit::None)
                && (body.turns() || !body.is_still())
            {
                let Moment { frame, tau } = self.moment(id);
                let offset = bodies.rest_offset(id, &frame, point.point);
                let swing = body.collision_shape(&frame) * offset.perp();
                // The impulse does work only on the place that it pushes, which fixes its part along time.
                let speed = direction.dot(self.solver.measure(point.velocities[index]).beta());
                arm = self.solver.frame.boost(FourVector::new(speed, direction)).space.dot(swing);
                if body.has_scripted_parts() {
                    let free = if body.turns() {
                        point.normal.dot(swing) * body.spin_at(tau).1
                            / (frame.velocity.gamma() * bodies.c())
                    } else {
                        0.0
                    };
                    let scripted =
                        point.normal.dot(point.velocities[index].beta() - frame.velocity.beta())
                            - free;
                    row.target -= sign * scripted * scale * frame.velocity.gamma()
                        / self.solver.measure(frame.velocity).gamma();
                }
            }
            row.add(bodies, self.solver, (id, point.share), direction * sign, || sign * arm);
        }
        row
    }

    /// The row that resists sliding at the point of a `normal_row`, by Coulomb's law in the rest frame of
    /// the slower surface.
    #[inline]
    pub fn friction_row(&mut self, touch: &Touch, friction: f64, direction: Option<DVec2>) -> Row {
        let (bodies, point) = (self.bodies, &touch.point);
        let normal = direction.unwrap_or_else(|| self.normal(point).normalize());
        let (mut row, tangent, mut slowest) =
            (Row::new(Limit::None), normal.perp(), None::<FourVelocity>);
        for (index, (collider, moved, sign)) in self.sides(touch.pair).into_iter().enumerate() {
            // Only the velocity of a scripted outline is given as that of its material.
            let spinning = match collider {
                Collider::Body(id) if bodies[id].yields() || bodies[id].solid_graph().is_none() => {
                    Some(id).filter(|&id| bodies[id].turns() || bodies[id].spin().is_some())
                }
                _ => None,
            };
            let place = spinning.map(|id| {
                let (body, Moment { frame, tau }) = (&bodies[id], self.moment(id));
                let offset = match body.solid_graph() {
                    Some(_) => bodies.rest_offset(id, &frame, point.point),
                    None => {
                        inverse_rotation(frame.turn)
                            .rotate(rim_direction(frame.velocity, point.normal * -sign))
                            * body.radius
                    }
                };
                let own = FourVelocity::along(FourVector::new(
                    1.0,
                    offset.perp() * (body.spin_at(tau).1 / bodies.c()),
                ));
                (frame, offset, frame.world_velocity(own))
            });
            let surface =
                self.solver.measure(place.map_or(point.velocities[index], |place| place.2));
            let speed = tangent.dot(surface.beta());
            slowest =
                slowest.filter(|slowest| slowest.gamma() <= surface.gamma()).or(Some(surface));
            let Some(id) = moved else {
                row.target -= sign * speed;
                continue;
            };
            if bodies[id].has_scripted_parts() && !bodies[id].turns() {
                row.target -= sign
                    * (speed
                        - tangent.dot(self.solver.measure(self.moment(id).frame.velocity).beta()));
            }
            // An impulse that does work on the surface alone is this four-vector, whose moment is taken in
            // the body's own frame.
            let impulse = self.solver.frame.boost(FourVector::new(speed, tangent));
            let twist = || {
                place.map_or(0.0, |(frame, offset, _)| {
                    sign * offset.perp_dot(frame.to_own(impulse).space)
                })
            };
            row.add(bodies, self.solver, (id, point.share), tangent * sign, twist);
        }
        let slowest = slowest.unwrap_or(FourVelocity::REST);
        let along = tangent.dot(slowest.proper());
        Row { limit: Limit::Friction(friction * (1.0 + along * along) / slowest.gamma()), ..row }
    }
}

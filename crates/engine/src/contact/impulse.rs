//! Gives the bodies of a cluster their impulses: in closed form if there is one, and otherwise by rows.

use super::bounce::bounce;
use super::cluster::Cluster;
use super::crush::Demand;
use super::restitution::solve_impact;
use super::row::{Limit, Row, RowBuilder};
use super::{ContactSolver, Touch};
use crate::DVec2;
use crate::body::{Bodies, BodyId, Collider, Join, Pair, SolverBodies, SolverBody, absorb};
use crate::common::effort;
use crate::geometry::{ContactPoint, Rebound};
use crate::prediction::materials;
use crate::spacetime::{FourVector, FourVelocity};

impl ContactSolver<'_> {
    /// The index of a contact that stands for its whole cluster, and has a closed form: the cluster is one
    /// pair, pushed along one normal, with nothing that the push would turn or bend.
    pub fn lone_contact(&self, cluster: &Cluster) -> Option<usize> {
        let (bodies, pair) = (&*self.bodies, cluster.touches[0].pair);
        let is_plain = |collider| match bodies.yielding(collider).map(|id| &bodies[id]) {
            Some(body) if body.turns() => {
                body.solid_graph().is_none() && materials(bodies, pair).1 == 0.0
            }
            Some(body) => !body.is_strut(),
            None => true,
        };
        let closing = |index: &usize| cluster.touches[*index].point.closing;
        (cluster.is_one_push() && is_plain(Collider::Body(pair.0)) && is_plain(pair.1))
            .then(|| (0..cluster.touches.len()).max_by(|a, b| closing(a).total_cmp(&closing(b))))?
    }

    /// Bounces a lone contact in closed form, and returns the first collider's change of momentum.
    pub fn bounce_rigid(&mut self, &Touch { pair, point }: &Touch, restitution: f64) -> DVec2 {
        let bodies = &mut *self.bodies;
        let colliders = [Some(pair.0), bodies.yielding(pair.1)];
        let masses = colliders.map(|id| {
            id.map_or(f64::INFINITY, |id| {
                bodies.mass_with_load(bodies.root(id)) * weight(bodies, id, &point)
            })
        });
        let falling = |bodies: &Bodies, side: usize, velocity, sign| {
            colliders[side]
                .map_or(velocity, |id| bodies.with_owed_fall(bodies.root(id), velocity, sign))
        };
        let velocities = [0, 1].map(|side| falling(bodies, side, point.velocities[side], 1.0));
        let bounced = bounce(masses, velocities, point.rebound, restitution);

        for (side, id) in colliders.into_iter().enumerate() {
            let Some(id) = id else { continue };
            let (before, after) =
                (point.velocities[side], falling(bodies, side, bounced.velocities[side], -1.0));
            let mut solver = SolverBodies::new(FourVelocity::REST);
            solver.slot(bodies, bodies.root(id));
            let mut solved = solver.list[0];
            // A body with a scripted spin keeps its centre's velocity against the place that was hit.
            let velocity = if bodies[id].has_scripted_parts() {
                after.compose(solved.velocity.relative_to(before))
            } else {
                after
            };
            solved.heat(bounced.heating);
            bodies.commit(&SolverBody { velocity, ..solved }, Join::Kick);
        }
        (bounced.velocities[0].proper() * bounced.heating - velocities[0].proper())
            * (masses[0] * bodies.c())
    }

    /// The frame in which a cluster is solved: that of a place that it touches and cannot move, or else
    /// its centre of momentum.
    fn frame_of(&self, cluster: &Cluster, hinges: &[Touch]) -> FourVelocity {
        let bodies = &*self.bodies;
        let mut fixed = cluster
            .touches
            .iter()
            .rev()
            .chain(hinges)
            .filter(|touch| bodies.yielding(touch.pair.1).is_none());
        fixed.next().map(|touch| touch.point.velocities[1]).unwrap_or_else(|| {
            // Summed in one member's frame, where the total keeps its digits at any speed.
            let velocity = |id: BodyId| bodies.moment(id).frame.velocity;
            let base = velocity(cluster.movers[0]);
            let momentum =
                |&id: &BodyId| velocity(id).relative_to(base).vector() * bodies.mass_with_load(id);
            base.compose(FourVelocity::along(
                cluster.movers.iter().map(momentum).fold(FourVector::ZERO, |sum, own| sum + own),
            ))
        })
    }

    /// Solves a cluster by rows, and returns the change of momentum of the first collider of each contact.
    pub fn solve_cluster(&mut self, cluster: &Cluster, restitutions: &[f64]) -> Vec<(Pair, DVec2)> {
        let bodies = &*self.bodies;
        let hinges: Vec<_> = cluster
            .hinges
            .iter()
            .flat_map(|&index| self.contacts.hinges.touches(bodies, index))
            .collect();
        let (mut solver, place) =
            (SolverBodies::new(self.frame_of(cluster, &hinges)), &cluster.touches[0].point);
        let mut builder = RowBuilder { bodies, solver: &mut solver, pins_sleepers: false };
        let mut rows: Vec<_> =
            hinges.iter().map(|touch| builder.normal_row(touch, Limit::None, None)).collect();
        let (mut row_restitutions, mut owners) = (vec![0.0; rows.len()], vec![None; rows.len()]);
        for (touch, &restitution) in cluster.touches.iter().zip(restitutions) {
            // Two discs by themselves rebound at an angle to their line of approach.
            let direction = match touch.point.rebound {
                Rebound::Angle(angle) if cluster.is_one_push() => angle
                    .rotate(builder.solver.measure(touch.point.velocities[0]).proper())
                    .try_normalize(),
                _ => None,
            };
            rows.push(builder.normal_row(touch, Limit::Push, direction));
            row_restitutions.push(restitution);
            let friction = materials(bodies, touch.pair).1;
            if friction > 0.0 && bodies.movers_of(touch.pair).any(|id| bodies[id].turns()) {
                rows.push(builder.friction_row(touch, friction, direction));
                row_restitutions.push(0.0);
            }
            owners.resize(rows.len(), Some(touch.pair));
        }
        for slot in 0..solver.list.len() {
            let SolverBody { id, start, .. } = solver.list[slot];
            let velocity = solver.measure(bodies.with_owed_fall(id, start.frame.velocity, 1.0));
            solver.list[slot] =
                SolverBody { velocity, ..solver.list[slot].scaled(weight(bodies, id, place)) };
        }
        let demand = Demand::new(&rows, &solver.list, 0..solver.list.len());
        let (lost, work) = solve_impact(&mut rows, &row_restitutions, &mut solver.list);
        bodies.effort().spend(effort::ROW * work + effort::STEP * rows.len() as u64);
        let is_torn = |axis: usize| {
            hinges[axis].is_driven(bodies) && demand.is_refused(&rows[axis], &rows, &solver.list)
        };
        let indices = cluster.hinges.iter().flat_map(|&index| [index; 2]);
        if let Some((axis, index)) = indices.enumerate().find(|(axis, _)| is_torn(*axis)) {
            self.break_hinge(index, &hinges[axis]);
            return Vec::new();
        }

        // A cluster that takes hundreds of sweeps is wedged, and so that much nearer to a jam.
        for &id in &cluster.movers {
            self.bodies.bounces_mut(id).burst += (work / (100 * rows.len() as u64)) as u32;
        }
        if self.give_way_where(&cluster.touches, |touch, bodies| {
            touch.would_crush(bodies, solver.list.iter(), solver.frame)
        }) {
            return Vec::new();
        }
        let bodies = &*self.bodies;
        // What a wall or a script takes or gives is not the bodies' own to keep.
        let is_closed = cluster
            .touches
            .iter()
            .chain(&hinges)
            .all(|touch| bodies.yielding(touch.pair.1).is_some());
        let is_lossless = rows
            .iter()
            .zip(&row_restitutions)
            .all(|(row, &own)| row.limit == Limit::None || own == 1.0);
        if is_closed && !is_lossless {
            let slots: Vec<_> = (0..solver.list.len()).collect();
            absorb(&mut solver.list, &slots, lost);
        }
        let c = bodies.c();
        for solved in &solver.list {
            let velocity =
                self.bodies.with_owed_fall(solved.id, solver.frame.compose(solved.velocity), -1.0);
            let solved = solved.scaled(weight(self.bodies, solved.id, place).recip());
            self.bodies.commit(&SolverBody { velocity, ..solved }, Join::Kick);
        }
        let in_world = |row: &Row| {
            let direction = row
                .terms()
                .first()
                .map_or(DVec2::ZERO, |term| term.jacobian.truncate().normalize_or_zero());
            solver.frame.boost(FourVector::spatial(direction * (row.impulse * c))).space
        };
        rows.iter().zip(owners).filter_map(|(row, pair)| Some((pair?, in_world(row)))).collect()
    }
}

/// The factor by which a body's mass counts in an impact at `point`. Under gravity, energy is worth less at a
/// centre that lies lower, and passing it from one centre to another must not make any.
fn weight(bodies: &Bodies, id: BodyId, point: &ContactPoint) -> f64 {
    bodies.spacetime().chart(bodies.moment(id).frame.origin.position).lapse / point.lapse
}

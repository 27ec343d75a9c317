//! The soft step of Box2D 3, on four contacts at a time.
//!
//! It works with proper velocities, for which momentum is linear. Lengths are in the size of one member,
//! masses in its mass, and times in substeps, so single precision serves at any scale. Each operation is
//! one of IEEE 754's own, so the bits are the same with or without SIMD.

use super::gather::{Crowd, Member};
use super::manifold::HeapPoint;
use crate::DVec2;
use crate::body::SolverBody;
use glam::DVec3;
use wide::f32x4;

/// A contact is a spring of this angular frequency, in radians for each substep, and of this damping ratio.
/// Against what does not yield it is twice as stiff.
const STIFFNESS: f32 = 1.0;
const DAMPING: f32 = 10.0;
/// An overlap is pushed out by at most this part of the pair's size in a substep.
const LONGEST_PUSH: f64 = 0.03;
/// No member ends a step deeper than this part of its size in what does not yield.
const DEEPEST: f64 = 0.2;

/// A member's proper velocities, of its centre and of its rim, over `c`.
pub struct MemberMotion {
    /// Over the step.
    pub mean: DVec3,
    /// At its end.
    pub last: DVec3,
}

/// The `x`, `y` and angular parts of a velocity or a shift, for four bodies.
#[derive(Clone, Copy)]
struct Lanes([f32x4; 4]);

/// One direction of four contacts.
#[derive(Clone, Copy, Default)]
struct Axis {
    direction: [f32x4; 2],
    /// The lever of each body.
    levers: [f32x4; 2],
    /// The speed of a surface that does not yield.
    surface: f32x4,
    mass: f32x4,
    impulse: f32x4,
}

/// Four contacts that share no member. Body 0 stands for all that does not yield, and fills empty lanes.
#[derive(Clone, Copy, Default)]
struct Batch {
    bodies: [[u32; 4]; 2],
    inverse_masses: [f32x4; 2],
    inverse_inertias: [f32x4; 2],
    normal: Axis,
    tangent: Axis,
    gap: f32x4,
    friction: f32x4,
    rebound: f32x4,
    longest_push: f32x4,
    /// The part of an overlap that a substep removes, and the part of the impulse that leaks away.
    bias_rate: f32x4,
    softness: f32x4,
    total_impulse: f32x4,
}

impl Axis {
    #[inline(always)]
    fn along(&self, [Lanes(a), Lanes(b)]: &[Lanes; 2]) -> f32x4 {
        (a[0] - b[0]) * self.direction[0]
            + (a[1] - b[1]) * self.direction[1]
            + a[2] * self.levers[0]
            - b[2] * self.levers[1]
    }
}

impl Batch {
    #[inline(always)]
    fn load(&self, states: &[f32x4]) -> [Lanes; 2] {
        let lanes = |[a, b, c, d]: [u32; 4]| {
            Lanes(f32x4::transpose([
                states[a as usize],
                states[b as usize],
                states[c as usize],
                states[d as usize],
            ]))
        };
        [lanes(self.bodies[0]), lanes(self.bodies[1])]
    }

    #[inline(always)]
    fn store(&self, lanes: [Lanes; 2], states: &mut [f32x4]) {
        for (bodies, Lanes(lanes)) in self.bodies.iter().zip(lanes) {
            bodies
                .iter()
                .zip(f32x4::transpose(lanes))
                .for_each(|(&body, state)| states[body as usize] = state);
        }
    }

    #[inline(always)]
    fn push(&self, axis: &Axis, impulse: f32x4, lanes: &mut [Lanes; 2]) {
        for (side, impulse) in [impulse, -impulse].into_iter().enumerate() {
            let (Lanes(own), linear) = (&mut lanes[side], impulse * self.inverse_masses[side]);
            own[0] += axis.direction[0] * linear;
            own[1] += axis.direction[1] * linear;
            own[2] += axis.levers[side] * impulse * self.inverse_inertias[side];
        }
    }

    fn warm_start(&self, velocities: &mut [f32x4]) {
        let mut lanes = self.load(velocities);
        self.push(&self.normal, self.normal.impulse, &mut lanes);
        self.push(&self.tangent, self.tangent.impulse, &mut lanes);
        self.store(lanes, velocities);
    }

    /// One sweep. An overlap pushes only if `IS_SOFT`; the sweep after takes that speed away again.
    #[inline(always)]
    fn solve<const IS_SOFT: bool>(&mut self, velocities: &mut [f32x4]) {
        let (mut lanes, zero) = (self.load(velocities), f32x4::ZERO);
        let speed = self.normal.along(&lanes) - self.normal.surface;
        let is_open = self.gap.simd_gt(zero);
        let (bias, softness) = match IS_SOFT {
            true => (
                is_open.select(self.gap, (self.bias_rate * self.gap).fast_max(-self.longest_push)),
                is_open.select(zero, self.softness),
            ),
            false => (self.gap.fast_max(zero), zero),
        };
        let impulse = ((self.normal.impulse - self.normal.mass * (speed + bias))
            * (f32x4::ONE - softness))
            .fast_max(zero);
        self.push(&self.normal, impulse - self.normal.impulse, &mut lanes);

        let (sliding, grip) =
            (self.tangent.along(&lanes) - self.tangent.surface, self.friction * impulse);
        let friction =
            (self.tangent.impulse - self.tangent.mass * sliding).fast_max(-grip).fast_min(grip);
        self.push(&self.tangent, friction - self.tangent.impulse, &mut lanes);
        (self.normal.impulse, self.tangent.impulse) = (impulse, friction);
        self.store(lanes, velocities);
    }

    /// Has each contact that has pushed in this step part with at least its rebound.
    fn bounce(&mut self, velocities: &mut [f32x4]) {
        let bounces = self.rebound.simd_gt(f32x4::ZERO) & self.total_impulse.simd_gt(f32x4::ZERO);
        if bounces.any() {
            let mut lanes = self.load(velocities);
            let wanted =
                self.normal.mass * (self.rebound + self.normal.surface - self.normal.along(&lanes));
            self.push(
                &self.normal,
                bounces.select(wanted.fast_max(f32x4::ZERO), f32x4::ZERO),
                &mut lanes,
            );
            self.store(lanes, velocities);
        }
    }
}

/// The indices of the points in groups of up to four that share no member, by greedy colouring.
fn colour(points: &[HeapPoint], members: usize) -> Vec<Vec<u32>> {
    let (mut used, mut colours) = (vec![0_u32; members], vec![Vec::new(); u32::BITS as usize]);
    for (index, point) in (0..).zip(points) {
        let second = point.second.unwrap_or(point.first);
        match (used[point.first] | used[second]).trailing_ones() {
            u32::BITS => colours.push(vec![index]),
            colour => {
                used[point.first] |= 1 << colour;
                used[second] |= 1 << colour;
                colours[colour as usize].push(index);
            }
        }
    }
    colours
}

/// The units in which a crowd is solved.
struct Units {
    length: f64,
    mass: f64,
    /// A proper velocity over `c`, in these units.
    speed: f64,
}

impl Units {
    fn state(&self, member: &Member, motion: DVec3) -> f32x4 {
        let scaled = motion * self.speed;
        f32x4::from(
            [scaled.x, scaled.y, scaled.z * self.length / member.hoop_radius, 0.0]
                .map(|part| part as f32),
        )
    }

    fn motion(&self, member: &Member, state: f32x4) -> DVec3 {
        let [x, y, spin, _] = state.to_array().map(f64::from);
        DVec3::new(x, y, spin * member.hoop_radius / self.length) / self.speed
    }

    /// A batch of up to four points. `inverses` has the inverse mass and inertia of each body.
    fn batch<'p>(
        &self,
        crowd: &Crowd,
        inverses: &[[f32; 2]],
        points: impl Iterator<Item = &'p HeapPoint>,
    ) -> Batch {
        let (mut bodies, mut rows) = ([[0; 4]; 2], [[f32x4::ZERO; 4]; 5]);
        let (per_length, per_impulse) = (self.length.recip(), self.speed / self.mass);
        for (lane, point) in points.enumerate() {
            let (first, second) =
                (&crowd.members[point.first], point.second.map(|second| &crowd.members[second]));
            let [ours, theirs] = [first, second.unwrap_or(first)]
                .map(|member| (point.point - member.position) * per_length);
            let (a, b, surface) = (
                point.first + 1,
                point.second.map_or(0, |second| second + 1),
                point.surface * self.speed,
            );
            let narrowed =
                |[a, b, c, d]: [f64; 4]| f32x4::from([a as f32, b as f32, c as f32, d as f32]);
            (bodies[0][lane], bodies[1][lane]) = (a as u32, b as u32);
            rows[0][lane] =
                f32x4::from([inverses[a][0], inverses[b][0], inverses[a][1], inverses[b][1]]);
            rows[1][lane] = narrowed([ours.x, ours.y, theirs.x, theirs.y]);
            rows[2][lane] = narrowed([point.normal.x, point.normal.y, surface.x, surface.y]);
            rows[3][lane] = narrowed([
                point.impulses[0] * per_impulse,
                point.impulses[1] * per_impulse,
                point.friction,
                point.rebound * self.speed,
            ]);
            rows[4][lane] = narrowed([
                point.gap * per_length / first.lapse,
                LONGEST_PUSH * point.size * per_length,
                if b == 0 { 2.0 } else { 1.0 },
                0.0,
            ]);
        }
        let [
            inverses,
            arms,
            [x, y, surface @ ..],
            [impulses @ .., friction, rebound],
            [gap, longest_push, stiffening, _],
        ] = rows.map(f32x4::transpose);
        let (inverse_masses, inverse_inertias) =
            ([inverses[0], inverses[1]], [inverses[2], inverses[3]]);
        let axis = |direction @ [x, y]: [f32x4; 2], index: usize| {
            let levers = [arms[0] * y - arms[1] * x, arms[2] * y - arms[3] * x];
            let softness = inverse_masses[0]
                + inverse_masses[1]
                + levers[0] * levers[0] * inverse_inertias[0]
                + levers[1] * levers[1] * inverse_inertias[1];
            let mass = softness.simd_gt(f32x4::ZERO).select(f32x4::ONE / softness, f32x4::ZERO);
            Axis {
                direction,
                levers,
                surface: surface[0] * x + surface[1] * y,
                mass,
                impulse: impulses[index],
            }
        };
        let stiffness = stiffening * STIFFNESS;
        let damped = stiffness + 2.0 * DAMPING;
        Batch {
            bodies,
            inverse_masses,
            inverse_inertias,
            normal: axis([x, y], 0),
            tangent: axis([-y, x], 1),
            gap,
            friction,
            rebound,
            longest_push,
            bias_rate: stiffness / damped,
            softness: f32x4::ONE / (f32x4::ONE + stiffness * damped),
            total_impulse: f32x4::ZERO,
        }
    }
}

/// Solves one step. `forced` are the members as the forces alone would leave them.
pub fn solve_in_substeps(
    crowd: &Crowd,
    forced: &[SolverBody],
    points: &mut [HeapPoint],
    c: f64,
) -> Vec<MemberMotion> {
    let (members, substeps) = (&crowd.members, f64::from(crowd.substeps));
    let units = Units {
        length: members[0].size,
        mass: members[0].body.mass,
        speed: c * crowd.duration / (substeps * members[0].size),
    };
    let (mut velocities, mut kicks, mut inverses) =
        (vec![f32x4::ZERO], vec![f32x4::ZERO], vec![[0.0; 2]]);
    for (member, forced) in members.iter().zip(forced) {
        let (body, motion) = (&member.body, Member::motion(&member.body));
        velocities.push(units.state(member, motion));
        kicks.push(units.state(member, (Member::motion(forced) - motion) / substeps));
        let inertia = body.hoop * (member.hoop_radius / units.length).powi(2);
        inverses.push(
            [body.rest_mass(), inertia]
                .map(|own| if own > 0.0 { (units.mass / own) as f32 } else { 0.0 }),
        );
    }
    let colours = colour(points, members.len());
    let groups = || colours.iter().flat_map(|colour| colour.chunks(4));
    let batch = |group: &[u32]| {
        units.batch(crowd, &inverses, group.iter().map(|&index| &points[index as usize]))
    };
    let (mut batches, mut shifts) =
        (Vec::with_capacity(groups().count()), vec![f32x4::ZERO; velocities.len()]);
    groups().for_each(|group| batches.push(batch(group)));

    for _ in 0..crowd.substeps {
        velocities.iter_mut().zip(&kicks).for_each(|(velocity, &kick)| *velocity += kick);
        batches.iter().for_each(|batch| batch.warm_start(&mut velocities));
        batches.iter_mut().for_each(|batch| batch.solve::<true>(&mut velocities));
        shifts.iter_mut().zip(&velocities).for_each(|(shift, &velocity)| *shift += velocity);
        for batch in &mut batches {
            batch.gap += batch.normal.along(&batch.load(&velocities)) - batch.normal.surface;
            batch.total_impulse += batch.normal.impulse;
        }
        batches.iter_mut().for_each(|batch| batch.solve::<false>(&mut velocities));
    }
    batches.iter_mut().for_each(|batch| batch.bounce(&mut velocities));

    let mut motions: Vec<_> = (members.iter().zip(shifts.iter().zip(&velocities).skip(1)))
        .map(|(member, (&shift, &last))| MemberMotion {
            mean: units.motion(member, shift) / substeps,
            last: units.motion(member, last),
        })
        .collect();
    let mut lifts = vec![DVec2::ZERO; members.len()];
    for (group, batch) in groups().zip(&batches) {
        let [normal, tangent, total, gap] =
            [batch.normal.impulse, batch.tangent.impulse, batch.total_impulse, batch.gap]
                .map(f32x4::to_array);
        for (lane, &index) in group.iter().enumerate() {
            let (point, impulse) = (&mut points[index as usize], |lanes: [f32; 4]| {
                f64::from(lanes[lane]) * units.mass / units.speed
            });
            (point.impulses, point.total_impulse, point.has_pushed) =
                ([impulse(normal), impulse(tangent)], impulse(total), total[lane] > 0.0);
            if point.second.is_none() {
                let lift = &mut lifts[point.first];
                *lift += point.normal
                    * (-f64::from(gap[lane])
                        - DEEPEST * point.size / units.length
                        - lift.dot(point.normal))
                    .max(0.0);
            }
        }
    }
    motions
        .iter_mut()
        .zip(lifts)
        .for_each(|(motion, lift)| motion.mean += lift.extend(0.0) / (substeps * units.speed));
    motions
}

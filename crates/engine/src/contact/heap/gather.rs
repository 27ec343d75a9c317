//! Finds the crowd round some bodies, and which parts of it are heaps.

use super::manifold::{HeapPoint, SPECULATION};
use super::{FEWEST_MEMBERS, GRACE};
use crate::DVec2;
use crate::body::{Bodies, BodyId, Collider, Role, SolverBody, TickLevel, step_under};
use crate::common::UnionFind;
use crate::contact::ContactSolver;
use crate::spacetime::FourVelocity;
use glam::DVec3;

/// Bodies are neighbours within this part of the smaller one's size, and whatever they close in a step.
const NEIGHBOURHOOD: f64 = 0.5;
/// No member moves or spins faster than this part of `c`. The solver leaves out terms in its square.
pub const TOP_SPEED: f64 = 0.5;
/// A soft contact cannot hold up a body that is heavier than its neighbour by more than this factor.
const MASS_RATIO: f64 = 20.0;
/// A crowd flows above this squared Froude number: speed squared over gravity times size.
const FLOW: f64 = 0.25;
/// A bounce with a higher restitution than this is always taken at its exact time.
pub const LIVELY: f64 = 0.5;

#[derive(Clone, Copy)]
pub struct Member {
    pub body: SolverBody,
    pub position: DVec2,
    /// In metres per second.
    pub velocity: DVec2,
    /// A bound on the speed of its outline against its centre.
    pub edge_speed: f64,
    pub lapse: f64,
    pub reach: f64,
    pub size: f64,
    pub hoop_radius: f64,
    pub restitution: f64,
    pub friction: f64,
    /// For how many more ticks it is a member, however small its heap.
    pub grace: u8,
    /// Whether it rests on something.
    pub is_resting: bool,
    /// Whether it touches something that a heap cannot deal with.
    pub is_blocked: bool,
    /// The index of its heap.
    pub heap: usize,
}

/// What the search for neighbours reads of a member.
#[derive(Clone, Copy)]
struct Circle {
    position: DVec2,
    velocity: DVec2,
    speed: f64,
    reach: f64,
    size: f64,
}

impl Circle {
    #[inline]
    fn is_near(&self, other: &Self, duration: f64) -> bool {
        let closing = (self.velocity - other.velocity).abs().element_sum() * duration;
        let size = if self.size < other.size { self.size } else { other.size };
        self.position.distance_squared(other.position)
            < (self.reach + other.reach + NEIGHBOURHOOD * size + closing).powi(2)
    }
}

/// Puts things in the order of their places, from the lowest up.
fn lowest_first<T: Ord>(placed: impl Iterator<Item = (DVec2, T)>) -> Vec<T> {
    let mut placed: Vec<_> = placed.collect();
    placed.sort_unstable_by(|a, b| {
        a.0.y.total_cmp(&b.0.y).then(a.0.x.total_cmp(&b.0.x)).then(a.1.cmp(&b.1))
    });
    placed.into_iter().map(|entry| entry.1).collect()
}

impl Member {
    fn circle(&self) -> Circle {
        let Self { position, velocity, reach, size, .. } = *self;
        Circle { position, velocity, speed: velocity.length(), reach, size }
    }
    /// The proper velocities of its centre and of its rim, over `c`.
    pub fn motion(body: &SolverBody) -> DVec3 {
        body.velocity.proper().extend(if body.hoop > 0.0 { body.spin / body.hoop } else { 0.0 })
    }

    pub fn moving_with(&self, motion: DVec3) -> SolverBody {
        SolverBody {
            velocity: FourVelocity::from_proper(motion.truncate()),
            spin: motion.z * self.body.hoop,
            ..self.body
        }
    }
}

#[derive(Default)]
pub struct Crowd {
    /// From the lowest up, so that the order of a level's file does not matter.
    pub members: Vec<Member>,
    /// The indices of neighbouring members, the lower first.
    pub pairs: Vec<[usize; 2]>,
    /// Each member with each collider near it that is not one.
    pub outsiders: Vec<(usize, Collider)>,
    /// The length of the step, in seconds and in ticks.
    pub duration: f64,
    pub substeps: u8,
    pub level: TickLevel,
    pub heap_count: usize,
    /// For each body, its index among the members, if it is one.
    indices: Vec<Option<u32>>,
    /// One for each member, in the order in which they were found.
    circles: Vec<Circle>,
}

impl ContactSolver<'_> {
    /// Floods from the `seeds` through all the neighbours that can be members.
    pub(super) fn gather_crowd(&mut self, seeds: Vec<BodyId>) -> Crowd {
        let mut crowd = Crowd {
            level: level_of(self.bodies, &seeds),
            indices: vec![None; self.bodies.len()],
            ..Crowd::default()
        };
        crowd.members.reserve(seeds.len());
        let seeds = lowest_first(
            seeds.into_iter().map(|id| (self.bodies.moment(id).frame.origin.position, id)),
        );
        seeds.into_iter().for_each(|id| _ = crowd.admit(self.bodies, id));
        crowd.substeps = crowd.longest_step(self.bodies);
        crowd.duration =
            crowd.level.tick_after_steps(self.bodies.now(), crowd.substeps) - self.bodies.now();
        let (seeded, duration) = (crowd.members.len(), crowd.duration);
        let (mut index, mut near) = (0, Vec::new());
        while let Some(&own) = crowd.circles.get(index) {
            let radius = own.reach + NEIGHBOURHOOD * own.size + 2.0 * own.speed * duration;
            self.predictor.gather_near(self.bodies, own.position, radius, &mut near);
            for &collider in &near {
                let other = match collider {
                    Collider::Body(id) => {
                        crowd.index_of(id).or_else(|| self.recruit(&mut crowd, &own, id))
                    }
                    Collider::Wall(_) => None,
                };
                match other.map(|other| (other, &crowd.circles[other])) {
                    None => crowd.outsiders.push((index, collider)),
                    // The faster of two searches the farther, so it is sure to find the other.
                    Some((other, theirs))
                        if (own.speed, index) > (theirs.speed, other)
                            && own.is_near(theirs, duration) =>
                    {
                        crowd.pairs.push([index, other]);
                    }
                    Some(_) => {}
                }
            }
            index += 1;
        }
        crowd.sort(seeded);
        crowd
    }

    /// Admits a body that is near a member, unless it is lively and in flight.
    fn recruit(&mut self, crowd: &mut Crowd, member: &Circle, id: BodyId) -> Option<usize> {
        let body = &self.bodies[id];
        let recruit = (body.pressed > 0 || body.restitution <= LIVELY)
            .then(|| member_of(self.bodies, id, crowd.level))??;
        if !member.is_near(&recruit.circle(), crowd.duration) {
            return None;
        }
        self.bodies.wake_island_of(id);
        crowd.admit(self.bodies, id)
    }
}

/// The tick level that gravity allows a body of the middle size among the `seeds`. Contacts sag with the
/// square of the step, which shows only at rest, so a crowd that flows takes steps twice as long.
fn level_of(bodies: &Bodies, seeds: &[BodyId]) -> TickLevel {
    let median = |of: &dyn Fn(BodyId) -> f64| {
        let mut values: Vec<_> = seeds.iter().map(|&id| of(id)).collect();
        *values.select_nth_unstable_by(seeds.len() / 2, f64::total_cmp).1
    };
    let gravity = bodies.spacetime().pull(DVec2::ZERO).length();
    let size = median(&|id| bodies[id].size());
    let speed =
        median(&|id| bodies[id].worldline.last().start().velocity.beta().length()) * bodies.c();
    let is_flowing = speed * speed > FLOW * gravity * size;
    TickLevel::within(step_under(gravity, size)).halved(-i16::from(is_flowing))
}

/// A body as a member, if it can be one: it is rigid and free, with nothing tied to it, and not too fast.
fn member_of(bodies: &Bodies, id: BodyId, level: TickLevel) -> Option<Member> {
    let body = &bodies[id];
    let is_plain = body.role == Role::Free
        && body.is_solid()
        && body.link_count == 0
        && !body.has_scripted_parts();
    if !is_plain || bodies.load_of(id).is_some() || bodies.is_manoeuvring(id) {
        return None;
    }
    let mut solved = SolverBody::new(bodies, id);
    if !body.stepped {
        // Each substep starts with a whole tick's kick, of which half is for the time before.
        solved.velocity = bodies.spacetime().fall(
            solved.start.frame.origin.position,
            solved.velocity,
            -0.5 * level.step(),
        );
    }
    (solved.rates().length() < TOP_SPEED).then(|| Member {
        body: solved,
        position: solved.start.frame.origin.position,
        velocity: solved.velocity.beta() * bodies.c(),
        edge_speed: body.edge_speed(),
        lapse: bodies.spacetime().chart(solved.start.frame.origin.position).lapse,
        reach: body.reach(),
        size: body.size(),
        hoop_radius: body.hoop_radius(),
        restitution: body.restitution,
        friction: body.friction,
        grace: body.heap_grace,
        is_resting: body.pressed > 0,
        is_blocked: false,
        heap: 0,
    })
}

impl Crowd {
    #[inline]
    fn index_of(&self, id: BodyId) -> Option<usize> {
        self.indices[id as usize].map(|index| index as usize)
    }

    fn admit(&mut self, bodies: &Bodies, id: BodyId) -> Option<usize> {
        self.members.push(member_of(bodies, id, self.level)?);
        self.circles.push(self.members[self.members.len() - 1].circle());
        self.indices[id as usize] = Some(self.members.len() as u32 - 1);
        self.index_of(id)
    }

    /// How many ticks a step can span. A crowd that has nearly stopped finds its contacts less often.
    fn longest_step(&self, bodies: &Bodies) -> u8 {
        let gravity = bodies.spacetime().pull(DVec2::ZERO).length();
        let keeps_its_contacts = |&ticks: &u8| {
            let time = f64::from(ticks) * self.level.step();
            let mut members = self.members.iter().zip(&self.circles);
            members.all(|(member, circle)| {
                (circle.speed + member.edge_speed + 0.5 * gravity * time) * time
                    < SPECULATION * member.size
            })
        };
        [16, 8]
            .into_iter()
            .find(keeps_its_contacts)
            .filter(|_| !self.members.is_empty())
            .unwrap_or(4)
    }

    /// Gives a member the motion with which it has ended its last step.
    pub fn resume(&mut self, id: BodyId, motion: DVec3) {
        if let Some(index) = self.index_of(id) {
            self.members[index].body = self.members[index].moving_with(motion);
        }
    }

    /// Sorts the members, of which the first `sorted` are in order already, and the pairs.
    fn sort(&mut self, sorted: usize) {
        let places = match sorted == self.members.len() {
            true => (0..sorted).collect(),
            false => {
                self.keep(lowest_first(self.members.iter().map(|member| member.position).zip(0..)))
            }
        };
        for pair in &mut self.pairs {
            let [a, b] = pair.map(|index| places[index]);
            *pair = [a.min(b), a.max(b)];
        }
        self.pairs.sort_unstable_by_key(|pair| (pair[0] as u64) << 32 | pair[1] as u64);
        self.outsiders.iter_mut().for_each(|outsider| outsider.0 = places[outsider.0]);
        self.outsiders.sort_unstable();
    }

    /// Keeps the members with these indices, in this order. Returns the new index of each, or `usize::MAX`.
    fn keep(&mut self, indices: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let (mut places, mut members) =
            (vec![usize::MAX; self.members.len()], Vec::with_capacity(self.members.len()));
        for index in indices {
            places[index] = members.len();
            self.indices[self.members[index].body.id as usize] = Some(members.len() as u32);
            members.push(self.members[index]);
        }
        self.members = members;
        places
    }

    /// Drops the members and the points of each connected part of the crowd that is not a heap.
    pub fn keep_heaps(&mut self, bodies: &mut Bodies, points: &mut Vec<HeapPoint>) {
        let mut parts = UnionFind::new(self.members.len());
        for &[a, b] in &self.pairs {
            let [ours, theirs] = [a, b].map(|index| self.members[index].body.mass);
            self.members[a].is_blocked |= ours.max(theirs) > MASS_RATIO * ours.min(theirs);
            parts.join(a, b);
        }
        let mut is_kept = vec![false; self.members.len()];
        for part in parts.into_sets() {
            let members = || part.iter().map(|&index| &self.members[index]);
            let is_settling = members().any(|member| member.is_resting)
                || members().all(|member| member.restitution <= LIVELY);
            let is_crowded = part.len() >= FEWEST_MEMBERS && is_settling;
            let grace = if is_crowded {
                GRACE
            } else {
                members().map(|member| member.grace.saturating_sub(self.substeps)).fold(0, u8::max)
            };
            let is_heap = grace > 0 && !members().any(|member| member.is_blocked);
            for &index in &part {
                let member = &mut self.members[index];
                (member.grace, member.heap, is_kept[index]) = (grace, self.heap_count, is_heap);
                bodies.set_heap_grace(member.body.id, if is_heap { grace } else { 0 });
            }
            self.heap_count += usize::from(is_heap);
        }
        if is_kept.contains(&false) {
            let places = self.keep((0..is_kept.len()).filter(|&index| is_kept[index]));
            points.retain(|point| is_kept[point.first]);
            for point in points {
                (point.first, point.second) =
                    (places[point.first], point.second.map(|second| places[second]));
            }
        }
    }
}

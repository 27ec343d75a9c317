//! Finds when something next happens to a strip.

use super::ribbon::Line;
use super::strip::{FRONT, Strip, TAIL};
use crate::DVec2;
use crate::body::{Bodies, BodyId, Collider};
use crate::common::{Found, Look, effort, first_time, time_after};
use crate::geometry::{extent, visit_features};
use crate::prediction::{Predictor, Proxy};
use crate::shape::{Aabb, Bvh, segment_distance, segment_gap};

/// A search takes steps in which a collider and a strip move by this part of the collider's size.
const STRIDE: f64 = 0.05;

/// The bodies that have a shape, sorted for finding those near a strip.
#[derive(Debug)]
pub struct Obstacles {
    moving: Vec<BodyId>,
    fixed: Vec<BodyId>,
    index: Bvh,
    /// The ids from this on came later.
    next_id: BodyId,
}

impl Obstacles {
    pub fn new(bodies: &Bodies, predictor: &Predictor) -> Self {
        // An open door has no proxy, so it is kept with those that move.
        let has_shape = |&id: &BodyId| bodies[id].reach() > 0.0;
        let (fixed, moving): (Vec<_>, _) = (0..bodies.next_id())
            .filter(has_shape)
            .partition(|&id| bodies[id].is_fixed() && bodies[id].is_solid());
        let bounds = |&Proxy { position, radius, .. }: &Proxy| {
            Aabb::of([position - radius, position + radius])
        };
        let index = Bvh::of_boxes(fixed.iter().map(|&id| bounds(predictor.proxy(id))).collect());
        Self { moving, fixed, index, next_id: bodies.next_id() }
    }
}

/// A strip from the present on, with bounds on how it moves.
pub struct Sweep<'w> {
    bodies: &'w Bodies,
    predictor: &'w Predictor,
    strip: &'w Strip,
    /// The speed at which its line moves aside, and those at which its ends move along it.
    aside: f64,
    along: f64,
    /// A segment that holds all that it can cover, but for that motion aside.
    reach: [DVec2; 2],
    /// The world time at which it must next be looked at, and what it then touches.
    pub next: (f64, Option<Collider>),
}

impl<'w> Sweep<'w> {
    /// Starts with `next`, or sooner if its bounds do not hold that long.
    pub fn new(
        bodies: &'w Bodies,
        predictor: &'w Predictor,
        strip: &'w Strip,
        next: (f64, Option<Collider>),
    ) -> Self {
        let (now, ribbon) = (bodies.now(), &strip.ribbon);
        let (line, [first, last]) = (ribbon.line(now, bodies.c()), &ribbon.rays);
        let direction = line.slope.normalize_or(DVec2::X);
        let light = first.velocity.length().max(last.velocity.length());
        let (aside, holds_for) = match ribbon.is_bent() {
            true => (
                2.0 * light.max(bodies.c() * bodies.spacetime().chart(line.place).lapse),
                f64::INFINITY,
            ),
            false => (
                2.0 * direction
                    .perp_dot(first.velocity)
                    .abs()
                    .max(direction.perp_dot(last.velocity).abs()),
                0.25 * line.slope.length() / first.velocity.distance(last.velocity),
            ),
        };
        // An end changes its speed when it reaches the range, and when the source stops.
        let changes =
            [ribbon.expiry(strip.ends[FRONT].share), ribbon.birth(strip.ends[TAIL].share)];
        // A strip outlasts its last ray by a little; by more, where that ray has fallen and slowed.
        let last_instant = time_after(
            ribbon.expiry(strip.ends[TAIL].share).max(now),
            8.0 * ribbon.resolution(bodies.c()) / light,
        );
        let until = changes.into_iter().filter(|&time| time > now).fold(last_instant, f64::min);
        let until = until.min(time_after(now, holds_for.min(0.25 * ribbon.light.range / aside)));
        let next = if until < next.0 { (until, None) } else { next };

        let drift = |at: &dyn Fn(f64) -> f64| {
            let place = |share: f64| ribbon.line_around(share, at(share), bodies.c()).at(share);
            place(0.0).distance(place(1.0)) / (at(1.0) - at(0.0))
        };
        let speeds =
            [FRONT, TAIL].map(|end| match (strip.ends[end].pin, strip.arrival(bodies, end, now)) {
                (Some(pin), Some((surface, _))) => {
                    let sine = surface.normal.dot(direction).abs().max(STRIDE);
                    2.0 * (predictor.top_speed(pin.feature.0) + aside) / sine
                }
                _ if changes[end] > now && end == TAIL => drift(&|share| ribbon.birth(share)),
                _ if changes[end] <= now && end == FRONT => {
                    drift(&|share| ribbon.expiry(share)).min(4.0 * light)
                }
                _ => light,
            });
        let [front, tail] = strip.alive(bodies, now).map(|share| line.at(share));
        let growth = speeds.map(|speed| (speed * (next.0 - now)).min(2.0 * ribbon.light.range));
        // The source may be inside what blocks it, and the front then lies behind it.
        let front = if (tail - front).dot(direction) < 0.0 { tail } else { front };
        let reach = [front - direction * growth[FRONT], tail + direction * growth[TAIL]];
        Self {
            bodies,
            predictor,
            strip,
            aside,
            along: speeds[FRONT].max(speeds[TAIL]),
            reach,
            next,
        }
    }

    fn offer(&mut self, found: Found, touched: Option<Collider>) {
        if found.time() < self.next.0 {
            self.next = (found.time(), touched.filter(|_| matches!(found, Found::At(_))));
        }
    }

    /// Looks for its end, the end of a pin, and a change of tuning.
    pub fn try_own_changes(&mut self) {
        let (bodies, strip) = (self.bodies, self.strip);
        let (mut until, mut smooth) = (self.next.0, f64::INFINITY);
        for collider in strip.ends.iter().filter_map(|end| Some(end.pin?.feature.0)) {
            if !strip.is_stopped_by(bodies, collider) {
                return self.offer(Found::At(bodies.now()), None);
            }
            until = until.min(self.predictor.bounded_until(collider));
            smooth = smooth.min(self.stride(collider, self.aside));
        }
        let look = |time| {
            let pins = [FRONT, TAIL]
                .map(|end| strip.grip(bodies, end, time).min(strip.tuning(bodies, end, time)));
            Look::smooth(strip.life(bodies, time).min(pins[0]).min(pins[1]), smooth.min(until))
        };
        self.offer(first_time((bodies.now(), until), look), None);
    }

    /// The time in which a collider moves by a stride against something of this `speed`.
    fn stride(&self, collider: Collider, speed: f64) -> f64 {
        let jump = match collider {
            Collider::Body(id) if self.strip.ribbon.light.height.is_finite() => {
                self.bodies.jump_duration(self.bodies.root(id))
            }
            _ => f64::INFINITY,
        };
        STRIDE
            * jump.min(extent(self.bodies, collider) / (speed + self.predictor.top_speed(collider)))
    }

    /// How far something of this `speed` can be from its reach, and still touch it before its next event.
    fn margin(&self, speed: f64) -> f64 {
        (speed + self.aside) * (self.next.0 - self.bodies.now()) + self.strip.ribbon.thickness()
    }

    pub fn try_all(&mut self, obstacles: &Obstacles) {
        let (walls, from) = (self.bodies.walls(), self.reach[TAIL]);
        let mut traversal = walls.index.traverse(from);
        while let Some(near) =
            traversal.next(|node| node.distance_to_segment(self.reach) <= self.margin(0.0))
        {
            for &edge in near {
                if segment_gap(walls.edges[edge].ends, self.reach) <= self.margin(0.0) {
                    self.try_collider(Collider::Wall(edge as u32));
                }
            }
        }
        let mut traversal = obstacles.index.traverse(from);
        while let Some(near) =
            traversal.next(|node| node.distance_to_segment(self.reach) <= self.margin(0.0))
        {
            near.iter().for_each(|&place| self.try_body(obstacles.fixed[place]));
        }
        obstacles
            .moving
            .iter()
            .copied()
            .chain(obstacles.next_id..self.bodies.next_id())
            .for_each(|id| self.try_body(id));
    }

    pub fn try_body(&mut self, id: BodyId) {
        self.bodies.effort().spend(effort::NEIGHBOUR);
        let proxy = self.predictor.proxy(id);
        let distance = segment_distance(proxy.at(self.bodies.now()), self.reach[0], self.reach[1])
            - proxy.radius;
        if distance <= self.margin(proxy.velocity.length()) {
            self.try_collider(Collider::Body(id));
        }
    }

    fn try_collider(&mut self, collider: Collider) {
        let (bodies, strip) = (self.bodies, self.strip);
        if !strip.is_stopped_by(bodies, collider) {
            return;
        }
        let across = self.aside + self.predictor.top_speed(collider);
        let smooth = self.stride(collider, self.aside + self.along);
        let look = |time| {
            let nearest = strip.nearest(bodies, collider, time);
            let safe = (nearest.distance / (across + self.along)).max(nearest.from_line / across);
            Look { gap: nearest.gap, safe: safe.min(f64::MAX), smooth }
        };
        let until = self.next.0.min(self.predictor.bounded_until(collider));
        let found = first_time((bodies.now(), until), look);
        // A collider is logged as changed when its bounds run out.
        if found != Found::NotBefore(until) {
            self.offer(found, Some(collider));
        }
    }
}

/// The feature of a collider that is nearest to a strip.
pub struct Nearest {
    pub feature: u32,
    /// They touch at 0 and below.
    pub gap: f64,
    distance: f64,
    /// The distance from the strip's whole line.
    from_line: f64,
}

impl Strip {
    /// Whether a collider is solid, and of a kind that it cannot pass over.
    pub fn is_stopped_by(&self, bodies: &Bodies, collider: Collider) -> bool {
        let light = &self.ribbon.light;
        let is_met = |height: f64| height.is_infinite() || light.height.is_finite();
        match collider {
            Collider::Wall(edge) => {
                !bodies.walls().edge(edge).is_removed && is_met(bodies.walls().edge(edge).height)
            }
            Collider::Body(id) => {
                let body = &bodies[id];
                body.is_solid()
                    && !body.is_probe()
                    && body.family != bodies[light.sender].family
                    && is_met(body.height)
            }
        }
    }

    /// The part of it that a new touch can be on at a world time, and by how much that is too short to be there.
    fn exposed(&self, bodies: &Bodies, line: &Line, time: f64) -> ([DVec2; 2], f64) {
        let (length, [mut front, mut tail]) = (line.slope.length(), self.alive(bodies, time));
        let slack = |end: usize| {
            f64::from(self.ends[end].pin.is_some()) * self.ribbon.resolution(bodies.c()) / length
        };
        front += slack(FRONT);
        tail =
            (tail - slack(TAIL)).min(self.ribbon.share_born_at(time) - self.ribbon.muzzle / length);
        ([front.min(tail), tail].map(|share| line.at(share)), (front - tail) * length)
    }

    pub fn nearest(&self, bodies: &Bodies, collider: Collider, time: f64) -> Nearest {
        let line = self.ribbon.line(time, bodies.c());
        let (ends, missing) = self.exposed(bodies, &line, time);
        let beyond = line.slope.normalize_or(DVec2::X) * (2.0 * self.ribbon.light.range);
        let (mut feature, mut distance, mut from_line) = (0, f64::INFINITY, f64::INFINITY);
        let known = [
            self.ends[FRONT].pin.map(|pin| pin.feature),
            self.ends[TAIL].pin.map(|pin| pin.feature),
            self.ribbon.mirror,
        ];
        visit_features(bodies, collider, (time, None), |number, shape| {
            if !known.contains(&Some((collider, number))) {
                from_line = from_line.min(shape.distance_to([ends[0] - beyond, ends[1] + beyond]));
                if shape.distance_to(ends) < distance {
                    (feature, distance) = (number, shape.distance_to(ends));
                }
            }
        });
        let [distance, from_line] =
            [distance, from_line].map(|own| own - 0.5 * self.ribbon.thickness());
        Nearest {
            feature,
            gap: distance.max(missing).max(self.height_over(bodies, collider, time)),
            distance,
            from_line,
        }
    }
}

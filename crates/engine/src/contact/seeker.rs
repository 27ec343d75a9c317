//! One body's search for its earliest hit, among the neighbours that it is shown.

use super::Party;
use super::closed_form::{self, Verdict};
use super::mover::{Expected, Mover};
use crate::body::BodyId;
use crate::shape::circle_entry;
use crate::world::effort;
use crate::{DVec2, World};

pub struct Seeker<'w> {
    world: &'w World,
    id: BodyId,
    mover: Mover,
    position: DVec2,
    expected: Expected,
    tried: u64,
}

impl<'w> Seeker<'w> {
    #[inline]
    pub fn new(world: &'w World, id: BodyId, expected: Expected) -> Self {
        let mover = world.contacts.movers[id as usize];
        Self { world, id, mover, position: mover.at(world.now), expected, tried: 0 }
    }

    #[inline]
    pub fn finish(self) -> Expected {
        self.world.effort.spend(self.tried * effort::NEIGHBOUR);
        self.expected
    }

    /// A contracted disc lies inside its rest circle, so circles that stay apart rule a pair out.
    #[inline(always)]
    pub fn try_body(&mut self, other: BodyId, mover: &Mover) {
        self.tried += 1;
        let (offset, velocity) =
            (self.position - mover.at(self.world.now), self.mover.velocity - mover.velocity);
        let radius = (self.mover.radius + mover.radius) * (1.0 + 1e-9);
        let (outside, receding) = (offset.length_squared() - radius * radius, offset.dot(velocity));
        let misses =
            (receding >= 0.0) | (receding * receding < outside * velocity.length_squared());
        if !((outside > 0.0) & misses) & (other != self.id) {
            self.try_near_body(other, mover, (offset, velocity, radius));
        }
    }

    #[inline(never)]
    fn try_near_body(
        &mut self,
        other: BodyId,
        mover: &Mover,
        (offset, velocity, radius): (DVec2, DVec2, f64),
    ) {
        let (world, now) = (self.world, self.world.now);
        let plain = self.mover.is_plain()
            && mover.is_plain()
            && !world.contacts.partings.concern(self.id, other);
        let verdict = match plain {
            true if self.has_just_bounced_off(other, mover) => Verdict::Miss,
            true => closed_form::discs(&self.mover, mover, now, world.c()),
            false => Verdict::Unsure,
        };
        self.follow(verdict, (Party::Body(other), mover.stamp), || {
            // A body that is yet to be predicted in this round will try this pair itself.
            let theirs = &world.contacts.outlooks[other as usize];
            let enters = now + circle_entry(offset, velocity, radius).unwrap_or(0.0).max(0.0);
            let leaves = circle_entry(offset, -velocity, radius)
                .map_or(f64::INFINITY, |before| now - before);
            (!theirs.marked).then(|| {
                (enters, leaves.max(now).min(theirs.until), velocity.length() + theirs.wander)
            })
        });
    }

    /// Two coasting discs bounce once, even if their change of shape leaves them overlapping.
    #[inline]
    fn has_just_bounced_off(&self, other: BodyId, mover: &Mover) -> bool {
        let parted_from = |id, partner| {
            let body = self.world.body(id);
            body.last_partner == partner && body.last_bounce == mover.time && body.jams == 0
        };
        self.mover.time == mover.time && parted_from(self.id, other) && parted_from(other, self.id)
    }

    #[inline(never)]
    pub fn try_wall(&mut self, edge: u32) {
        self.tried += 2;
        let (now, c, mover) = (self.world.now, self.world.c(), self.mover);
        let wall = self.world.scenery.edges.edge(edge);
        let (verdict, enters) = if mover.is_plain() {
            (closed_form::disc_and_wall(&mover, wall.ends, now, c), now)
        } else {
            match closed_form::circle_and_wall(&mover, wall.ends, now) {
                Some(enters) => (Verdict::Unsure, enters),
                None => return,
            }
        };
        self.follow(verdict, (Party::Wall(edge), 0), || {
            let speed = mover.velocity.length();
            let across = wall.ends[0].distance(wall.ends[1]) + 2.0 * mover.radius;
            Some((enters, enters + across / speed, speed))
        });
    }

    /// Takes a closed form's verdict, or else searches from when to when, and how fast, `span` says.
    #[inline]
    fn follow(
        &mut self,
        verdict: Verdict,
        hit: (Party, u32),
        span: impl FnOnce() -> Option<(f64, f64, f64)>,
    ) {
        let found = match verdict {
            Verdict::Miss => None,
            Verdict::Hit(time) => Some((time, true)),
            Verdict::Unsure if !self.world.may_touch(self.id, hit.0) => None,
            Verdict::Unsure => span()
                .filter(|span| span.0 < self.expected.time && span.0 <= span.1)
                .and_then(|(from, to, speed)| {
                    let speed = speed + self.world.contacts.outlooks[self.id as usize].wander;
                    self.world.search(self.id, hit.0, (from, to.min(self.expected.time)), speed)
                }),
        };
        if let Some((time, is_hit)) = found.filter(|found| found.0 < self.expected.time) {
            self.expected = Expected { time, hit: is_hit.then_some(hit) };
        }
    }
}

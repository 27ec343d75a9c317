//! Hinges, which hold two places together and leave the angle free.

use super::{Contacts, Touch};
use crate::DVec2;
use crate::body::{Bodies, BodyId, Collider};
use crate::geometry::{ContactPoint, PairFrame, Pose, Rebound};
use crate::spacetime::{FourVector, RestState};
use std::collections::BTreeMap;

/// Each end is a body and a place on it, as drawn. The first end yields.
#[derive(Clone, Copy, Debug)]
struct Hinge([(BodyId, DVec2); 2]);

/// What a hinge has done in the ticks so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct HingeLoad {
    /// Along each axis, in the last tick.
    pub impulses: [f64; 2],
    /// The length of that tick's step.
    pub step: f64,
    /// The work that it has done, over `c^2`. A true hinge does none.
    pub work: f64,
}

impl HingeLoad {
    /// The impulses with which the same force would start a step of this length.
    pub fn impulses_for(&mut self, step: f64) -> [f64; 2] {
        if self.step > 0.0 {
            self.impulses = self.impulses.map(|impulse| impulse * (step / self.step));
        }
        self.step = step;
        self.impulses
    }
    /// The speeds along the two axes that the next tick should leave between its ends. They are `swing`,
    /// which follows the curve of their motion, bent by up to as much again to take back the work so far.
    pub fn aim(&mut self, swing: DVec2) -> DVec2 {
        let impulse = DVec2::from(self.impulses);
        let most = impulse.length() * swing.length();
        // A greater loss is that of a jolt, and is not given back.
        self.work = self.work.max(-most);
        if most > 0.0 {
            swing - impulse * (0.5 * self.work.min(2.0 * most) / impulse.length_squared())
        } else {
            swing
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Hinges {
    /// By an index that is never used again.
    list: BTreeMap<usize, (Hinge, HingeLoad)>,
    next_index: usize,
    /// The indices of the hinges on each body that yields.
    by_body: BTreeMap<BodyId, Vec<usize>>,
}

impl Contacts {
    /// The index and the two ends of each hinge: a body, and a place on it as drawn.
    pub fn hinge_ends(&self) -> impl Iterator<Item = (usize, [(BodyId, DVec2); 2])> {
        self.hinges.list.iter().map(|(&index, (hinge, _))| (index, hinge.0))
    }

    /// Takes out a hinge, and returns its bodies if there was one. The caller must relaunch them.
    pub fn remove_hinge(&mut self, bodies: &mut Bodies, index: usize) -> Option<[BodyId; 2]> {
        let ids @ [a, b] = self.hinges.list.remove(&index)?.0.0.map(|end| end.0);
        for (own, other) in [(a, b), (b, a)] {
            bodies.overwrite(own, |body| {
                let hinged_to = &mut body.extras_mut().hinged_to;
                hinged_to.iter().position(|&id| id == other).map(|place| hinged_to.remove(place));
            });
            if let Some(indices) = self.hinges.by_body.get_mut(&own) {
                indices.retain(|&known| known != index);
                bodies.uncount_link(own);
            }
        }
        self.hinges.by_body.retain(|_, indices| !indices.is_empty());
        Some(ids)
    }

    /// Joins two places, as drawn, and returns the hinge's index. The bodies must then be admitted or relaunched.
    pub fn add_hinge(&mut self, bodies: &mut Bodies, mut ends: [(BodyId, DVec2); 2]) -> usize {
        let index = self.hinges.next_index;
        self.hinges.next_index += 1;
        ends.sort_by_key(|end| !bodies[end.0].yields());
        for (own, other) in [(ends[0].0, ends[1].0), (ends[1].0, ends[0].0)] {
            bodies.overwrite(own, |body| {
                body.portable = false;
                body.extras_mut().hinged_to.push(other);
            });
            if bodies[own].yields() {
                bodies.count_link(own);
                self.hinges.by_body.entry(own).or_default().push(index);
            }
        }
        self.hinges.list.insert(index, (Hinge(ends), HingeLoad::default()));
        index
    }
}

impl Hinges {
    /// The indices of the hinges that hold a body.
    #[inline]
    pub fn on(&self, bodies: &Bodies, id: BodyId) -> impl Iterator<Item = usize> {
        let all = self.by_body.get(&id).into_iter().flatten().copied();
        all.filter(|index| self.list[index].0.0.iter().all(|end| bodies[end.0].ended().is_none()))
    }

    pub fn load_mut(&mut self, index: usize) -> &mut HingeLoad {
        &mut self.list.get_mut(&index).expect("a tick is given only hinges that exist").1
    }

    /// A hinge as two contact points, one along each axis, whose gaps must stay 0.
    pub fn touches(&self, bodies: &Bodies, index: usize) -> [Touch; 2] {
        let ends = self.list[&index].0.0;
        let pair_frame = PairFrame::new(bodies, bodies.now()).around(&bodies[ends[0].0]);
        let [(ours, our_swing), (theirs, their_swing)] = ends.map(|(id, at)| {
            let pose = Pose::new(&bodies[id], pair_frame.moment(&bodies[id]), bodies.c());
            let corner = pose.corner(RestState { at, rate: DVec2::ZERO });
            (corner, pose.centripetal(corner.at))
        });
        let point = pair_frame.on_map(ours.at.midpoint(theirs.at));
        let lapse = bodies.spacetime().chart(point).lapse;
        [DVec2::X, DVec2::Y].map(|normal| Touch {
            pair: (ends[0].0, Collider::Body(ends[1].0)),
            point: ContactPoint {
                gap: normal.dot(ours.at - theirs.at),
                give: 0.0,
                normal,
                point,
                closing: bodies.c() * lapse * normal.dot(theirs.beta - ours.beta),
                lapse,
                velocities: [ours.velocity(), theirs.velocity()],
                rebound: Rebound::Face(FourVector::new(
                    0.5 * normal.dot(ours.beta + theirs.beta),
                    normal,
                )),
                curving: normal.dot(our_swing - their_swing),
                feature: 0,
                share: 0.0,
                is_thin: false,
            },
        })
    }
}

//! What is remembered of a contact from one tick or impact to the next.

use super::Predictor;
use crate::DVec2;
use crate::body::{Bodies, BodyId, Collider, Pair};
use crate::geometry::{ContactPoint, KnownSide};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug)]
pub struct LastingContact {
    /// The second collider of the pair.
    pub other: Collider,
    pub side: KnownSide,
    /// From the first body's centre. It tells apart the two points of one feature.
    pub offset: DVec2,
    /// The normal impulse and that of friction in the last tick, from which the next one starts.
    pub impulses: [f64; 2],
    /// The length of that tick's step.
    pub step: f64,
    /// The acceleration that the contact holds back, in m/s².
    pub load: f64,
    /// Whether it is part of a jam, and so is left to the ticks however fast it closes.
    pub is_jammed: bool,
    /// The world time after which it is out of date.
    pub until: f64,
}

/// A contact is remembered for this many steps: until the next tick, even if the steps grow fourfold.
const LASTS_FOR: f64 = 3.0;

impl LastingContact {
    /// A contact that carries no force, and that ticks with this `step` see to.
    pub fn new(bodies: &Bodies, (a, other): Pair, point: &ContactPoint, step: f64) -> Self {
        let offset = point.point - bodies[a].worldline.last().start().origin.position;
        Self {
            other,
            side: point.into(),
            offset,
            impulses: [0.0; 2],
            step,
            load: 0.0,
            is_jammed: false,
            until: bodies.now() + LASTS_FOR * step,
        }
    }

    /// The impulses with which the same force would start a step of this length.
    #[inline]
    pub fn impulses_for(&self, step: f64) -> [f64; 2] {
        self.impulses.map(|impulse| impulse * (step / self.step))
    }
}

impl Predictor {
    #[inline]
    fn lasting(&self, now: f64, (a, b): Pair) -> impl Iterator<Item = &LastingContact> {
        let all = self.lasting.get(a as usize).into_iter().flatten();
        all.filter(move |lasting| lasting.other == b && now <= lasting.until)
    }

    #[inline]
    pub(super) fn known_sides(&self, now: f64, pair: Pair) -> SmallVec<[KnownSide; 4]> {
        self.lasting(now, pair).map(|lasting| lasting.side).collect()
    }

    /// What is remembered of a contact point.
    #[inline]
    pub fn recall(
        &self,
        bodies: &Bodies,
        pair: Pair,
        point: &ContactPoint,
    ) -> Option<&LastingContact> {
        let offset = point.point - bodies[pair.0].worldline.last().start().origin.position;
        self.recall_at(bodies.now(), pair, point.feature, offset)
    }

    /// What is remembered of the point of a feature that is nearest to `offset` from the first body.
    #[inline]
    pub fn recall_at(
        &self,
        now: f64,
        pair: Pair,
        feature: u64,
        offset: DVec2,
    ) -> Option<&LastingContact> {
        let distance = |lasting: &&LastingContact| lasting.offset.distance_squared(offset);
        (self.lasting(now, pair).filter(|lasting| lasting.side.feature == feature))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The lasting contacts of the pairs that a body is the first of.
    pub fn lasting_mut(&mut self, id: BodyId) -> &mut Vec<LastingContact> {
        if self.lasting.len() <= id as usize {
            self.lasting.resize(id as usize + 1, Vec::new());
        }
        &mut self.lasting[id as usize]
    }
}

//! Colliders, and the bodies that move them: a load moves with its carrier, and a strut with its
//! particles.

use super::state::{BounceRecord, Role};
use super::{Bodies, BodyId};
use crate::common::{ObjectId, Obstacle};
use smallvec::{SmallVec, smallvec};

/// One side of a contact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Collider {
    Body(BodyId),
    /// An index into the edges of all walls.
    Wall(u32),
}

/// Two colliders, of which the first is a body.
pub type Pair = (BodyId, Collider);

impl Bodies {
    /// The collider's body, if contacts can move it.
    #[inline]
    pub fn yielding(&self, collider: Collider) -> Option<BodyId> {
        match collider {
            Collider::Body(id) if self[id].yields() => Some(id),
            _ => None,
        }
    }

    /// The bodies that take an impulse on `id`, and the part of it that each takes: a strut's two
    /// particles, for a point `share` of the way along it; the carrier of a load; or else the body
    /// itself.
    #[inline]
    pub fn carriers(&self, id: BodyId, share: f64) -> [Option<(BodyId, f64)>; 2] {
        match self[id].role {
            Role::Strut { ends } => [Some((ends[0], 1.0 - share)), Some((ends[1], share))],
            _ => [Some((self.root(id), 1.0)), None],
        }
    }

    /// The bodies that an impulse on `id` moves.
    #[inline]
    pub fn movers(&self, id: BodyId) -> impl Iterator<Item = BodyId> + use<> {
        self.carriers(id, 0.5).into_iter().flatten().map(|(id, _)| id)
    }

    /// The bodies that an impulse between a pair moves.
    #[inline]
    pub fn movers_of(&self, (a, b): Pair) -> impl Iterator<Item = BodyId> + use<> {
        self.movers(a).chain(self.yielding(b).map(|b| self.movers(b)).into_iter().flatten())
    }

    /// The solid things that move with `id`: itself, its load, and the struts that end at it.
    pub fn colliders(&self, id: BodyId) -> SmallVec<[BodyId; 4]> {
        let mut colliders = smallvec![id];
        colliders.extend(self.load_of(id));
        colliders.extend_from_slice(self.struts_at(id));
        colliders
    }

    /// The struts that end at `id`; empty unless it is a particle of a solid elastic body.
    #[inline]
    pub fn struts_at(&self, id: BodyId) -> &[BodyId] {
        self[id].extras.as_ref().map_or(&[], |extras| &extras.struts)
    }

    /// The wall or the object that a collider belongs to.
    pub fn obstacle(&self, collider: Collider) -> Obstacle {
        match collider {
            Collider::Wall(edge) => Obstacle::Wall(self.walls.edge(edge).wall),
            Collider::Body(id) => Obstacle::Object(self.owner(id)),
        }
    }

    /// The object that a body is, or is a hidden part of.
    pub fn owner(&self, id: BodyId) -> ObjectId {
        self.handle(if self[id].is_part() { self[id].family } else { id })
    }

    /// Makes a body let things through, or stop them again.
    pub fn set_passable(&mut self, id: BodyId, passable: bool) {
        self.body_mut(id).passable = passable;
        self.log_change(id);
        self.wake_all_islands();
    }

    /// Notes that `cargo` has started within the closed outline of `container`, which is hollow to it.
    pub fn stow(&mut self, cargo: BodyId, container: BodyId) {
        self.body_mut(cargo).extras_mut().cargo_of.push(container);
        self.body_mut(container).extras_mut().has_cargo = true;
        self.log_change(cargo);
    }

    #[inline]
    pub fn bounces_mut(&mut self, id: BodyId) -> &mut BounceRecord {
        &mut self.body_mut(id).bounces
    }
}

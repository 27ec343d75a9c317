//! Changes that a program makes from outside, at the present world time. One that is refused changes nothing.

use super::World;
use crate::DVec2;
use crate::common::{Groups, ObjectId, WorldError};
use crate::describe::{Change, Edit, FromHandles, Handle, Spawn};
use crate::pilot::Input;

impl World {
    /// Adds an [`Object`](crate::Object), a [`Player`](crate::Player), a [`Swarm`](crate::Swarm), a
    /// [`Pulse`](crate::Pulse), a [`Decay`](crate::Decay), a [`Rope`](crate::Rope), a [`Hinge`](crate::Hinge), a
    /// [`Wall`](crate::Wall), a [`Pit`](crate::Pit) or a [`Goal`](crate::Goal) at the present world time.
    ///
    /// A body has no past, and its clock starts at 0. If it starts deep in another and they move apart, it passes through
    /// that one until it is clear. Any other overlap is eased out. Neither changes a velocity.
    ///
    /// A wall becomes a scripted object, whose centre is its first corner. A `Player` becomes the player if there is no
    /// living one, and otherwise an unnamed pilot for [`steer`](Self::steer). A swarm gives its discs, and a decay its products.
    pub fn spawn<Part: Spawn>(&mut self, part: &Part) -> Result<Part::Id, WorldError> {
        Part::Id::from_handles(&self.apply(Edit::Spawn(part.to_part()))?)
            .ok_or(WorldError::UnknownId)
    }

    /// Ends an object, a wall, a rope, a hinge, a pit or a goal that is still open, at the present world time.
    ///
    /// An object stays in sight until its last light has passed every living object, and is then freed. Its name can be
    /// taken again at once.
    pub fn remove(&mut self, id: impl Into<Handle>) -> Result<(), WorldError> {
        self.apply(Edit::Remove(id.into())).map(drop)
    }

    /// Adds `impulse` to the momentum of a free rigid body, in the world frame. No impulse can
    /// bring it to the speed of light.
    pub fn push(&mut self, id: ObjectId, impulse: impl Into<DVec2>) -> Result<(), WorldError> {
        self.change(id, Change::Push(impulse.into()))
    }

    /// Changes the velocity of a free rigid body at once, in the world frame. A scripted body without
    /// [`Motion`](crate::Motion)s takes one too, and keeps it whatever it hits.
    pub fn set_velocity(
        &mut self,
        id: ObjectId,
        velocity: impl Into<DVec2>,
    ) -> Result<(), WorldError> {
        self.change(id, Change::Velocity(velocity.into()))
    }

    /// Changes the spin of a body that turns at once: anticlockwise, in radians per second of its own clock.
    pub fn set_spin(&mut self, id: ObjectId, rate: f64) -> Result<(), WorldError> {
        self.change(id, Change::Spin(rate))
    }

    /// Gives a free rigid body a proper acceleration, which holds until it is changed. In flight that is one exact piece of
    /// worldline. It is along the body's own axes, which do not spin with it: its nose points along
    /// `DVec2::from_angle(state.angle)`.
    pub fn set_thrust(
        &mut self,
        id: ObjectId,
        acceleration: impl Into<DVec2>,
    ) -> Result<(), WorldError> {
        self.change(id, Change::Thrust(acceleration.into()))
    }

    /// Gives a body that turns a torque in its own frame, in N m and anticlockwise, which holds until it is changed. Its
    /// rim only nears the speed of light.
    pub fn set_torque(&mut self, id: ObjectId, torque: f64) -> Result<(), WorldError> {
        self.change(id, Change::Torque(torque))
    }

    /// Moves a rigid body at once, with its velocity, its clock, its spin and its load.
    ///
    /// Its worldline ends at the old place and starts anew at the new one. A view shows each part where it meets it, so for
    /// a while the body may be in both places or in neither; see [`ObjectView::is_past`](crate::ObjectView::is_past).
    pub fn teleport(&mut self, id: ObjectId, position: impl Into<DVec2>) -> Result<(), WorldError> {
        self.change(id, Change::Teleport(position.into()))
    }

    /// Changes what an object collides with.
    pub fn set_groups(&mut self, id: ObjectId, groups: Groups) -> Result<(), WorldError> {
        self.change(id, Change::Groups(groups))
    }

    /// Has two objects pass through each other whatever their groups, or takes that back.
    pub fn set_ignored(
        &mut self,
        one: ObjectId,
        other: ObjectId,
        is_ignored: bool,
    ) -> Result<(), WorldError> {
        self.change(one, Change::Ignore(other, is_ignored))
    }

    /// Changes your own number for an object.
    pub fn set_user_data(&mut self, id: ObjectId, data: u128) -> Result<(), WorldError> {
        self.apply(Edit::SetUserData(id, data)).map(drop)
    }

    /// Has any living pilot do `input` now. [`input`](Self::input) gives the player one for a time on its clock.
    pub fn steer(&mut self, pilot: ObjectId, input: Input) -> Result<(), WorldError> {
        self.apply(Edit::Steer(pilot, input)).map(drop)
    }

    fn change(&mut self, id: ObjectId, change: Change) -> Result<(), WorldError> {
        self.apply(Edit::Change(id, change)).map(drop)
    }
}

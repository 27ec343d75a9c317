//! Carries out an edit. Every change from outside comes through here, live or from a save.

mod change;
mod parts;

use super::World;
use crate::build::Layers;
use crate::common::{ObjectId, WorldError};
use crate::describe::{Edit, Handle};
use crate::physics::Physics;
use crate::pilot::{Input, Pilot};

impl World {
    /// Returns the handles of what it has made.
    pub(super) fn apply(&mut self, edit: Edit) -> Result<Vec<Handle>, WorldError> {
        let is_event = !matches!(
            edit,
            Edit::Input(..)
                | Edit::WithdrawInputs(..)
                | Edit::CloseInputs(_)
                | Edit::SetUserData(..)
        );
        // An edit comes after all else at its instant, however the world was advanced to it.
        if is_event && self.is_unsettled() {
            self.advance_to(self.time)?;
        }
        let mut made = Vec::new();
        match edit {
            Edit::Spawn(ref part) => made = parts::spawn(self, part)?,
            Edit::Remove(handle) => parts::remove(self, handle)?,
            Edit::Change(id, change) if change::is_held_already(self, id, change) => {
                return Ok(made);
            }
            Edit::Change(id, change) => change::carry_out(self, id, change)?,
            Edit::SetUserData(id, data) => {
                self.checked_body(id)?;
                self.layers
                    .physics
                    .bodies
                    .overwrite(id.0, |body| body.extras_mut().user_data = data);
            }
            Edit::Steer(id, ref input) => steer(self, id, input.clone())?,
            Edit::Input(who, tau, ref input) => {
                let Layers { physics, pilots, .. } = &mut self.layers;
                let queue = |pilot: &mut Pilot, physics: &mut Physics| {
                    pilot.queue(&physics.bodies, self.time, tau, input.clone())
                };
                pilots.update(physics, pilots.get(who)?.body, queue).unwrap_or(Ok(()))?;
            }
            Edit::WithdrawInputs(who, count) => {
                let Layers { physics, pilots, .. } = &mut self.layers;
                let withdraw = |pilot: &mut Pilot, _: &mut Physics| pilot.withdraw(count);
                pilots.update(physics, pilots.get(who)?.body, withdraw).unwrap_or(Ok(()))?;
            }
            Edit::CloseInputs(who) => {
                let Layers { physics, pilots, .. } = &mut self.layers;
                pilots.update(physics, pilots.get(who)?.body, |pilot, _| {
                    pilot.inputs_are_closed = true
                });
            }
        }
        // A copy that runs ahead has no pilot whose inputs are open, and views read users' data from the world itself.
        self.edits += u64::from(match edit {
            Edit::Input(..) | Edit::WithdrawInputs(..) | Edit::SetUserData(..) => false,
            Edit::Steer(id, _) => !self.is_undecided(id.0),
            _ => true,
        });
        if let Some(journal) = &mut self.journal {
            journal.add_edit(self.time, edit, &made);
        }
        Ok(made)
    }
}

fn steer(world: &mut World, id: ObjectId, input: Input) -> Result<(), WorldError> {
    world.living_body(id)?;
    if world
        .layers
        .pilots
        .of(id.0)
        .ok_or_else(|| WorldError::NotPiloted(world.label(id)))?
        .inputs_are_closed
    {
        return Err(WorldError::InputsClosed);
    }
    input.check(world.spacetime())?;
    world.command(id.0, |pilot, physics, moment| pilot.apply_input(physics, input, moment));
    Ok(())
}

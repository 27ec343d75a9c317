//! Saving a world, and loading it by doing all again.

use super::World;
use super::journal::{Journal, Reader, Record, SaveError};
use crate::describe::{Edit, Object};
use crate::device::{Device, Restore, Stored, field};

impl World {
    /// The world as bytes, if it was built [`saveable`](crate::WorldBuilder::saveable). They hold its description and all
    /// that was done to it.
    pub fn save(&self) -> Result<Vec<u8>, SaveError> {
        match self.journal.as_ref().ok_or(SaveError::NotSaveable)? {
            journal if journal.is_handed_over() => Err(SaveError::HandedOver),
            journal => Ok(journal.clone().take_bytes(self.time, &self.checkpoint())),
        }
    }

    /// Saves in instalments, so that the log does not grow in memory. The first call on a world that was built or
    /// loaded gives a whole save, and each later one the bytes to append to it. [`save`](Self::save) no longer works then.
    pub fn save_increment(&mut self) -> Result<Vec<u8>, SaveError> {
        let checkpoint = self.checkpoint();
        Ok(self.journal.as_mut().ok_or(SaveError::NotSaveable)?.take_bytes(self.time, &checkpoint))
    }

    /// The world that was saved, with the same ids, clocks, light under way and happenings. It goes on to the same
    /// [`hash`](Self::hash). Loading takes about as long as its events took.
    pub fn restore(bytes: &[u8]) -> Result<Self, SaveError> {
        Self::restore_with(bytes, |_| None)
    }

    /// Like [`restore`](Self::restore), for a world with devices of your own. `restore` makes each from what
    /// [`Device::stored`] gave.
    pub fn restore_with(
        bytes: &[u8],
        restore: impl Fn(&Stored) -> Option<Box<dyn Device>>,
    ) -> Result<Self, SaveError> {
        let (mut reader, misplaced) = (Reader::new(bytes)?, || {
            SaveError::Damaged("its description is not at its start".into())
        });
        let Record::Description(mut description) =
            reader.next_record()?.ok_or(SaveError::CutShort)?
        else {
            return Err(misplaced());
        };
        description.objects_mut().try_for_each(|object| restore_device(object, &restore))?;
        let mut world =
            description.build().map_err(|error| SaveError::Damaged(error.to_string()))?;
        world.journal = None;
        let mut checkpoint = None;
        while let Some(record) = reader.next_record()? {
            checkpoint = None;
            match record {
                Record::Description(_) => return Err(misplaced()),
                // A world that had failed fails again at the same event.
                Record::Advance(time) => _ = world.advance_to(time),
                Record::Edit(mut edit, made) => {
                    if let Edit::Spawn(part) = &mut edit {
                        part.object_mut()
                            .map(|object| restore_device(object, &restore))
                            .transpose()?;
                    }
                    if world.apply(edit) != Ok(made) {
                        return Err(SaveError::Diverged(world.time));
                    }
                }
                Record::Checkpoint { hash, happenings } => {
                    let all = &mut world.layers.physics.happenings;
                    all.drain(..all.len().saturating_sub(happenings));
                    checkpoint = Some(hash);
                }
            }
        }
        match checkpoint.ok_or(SaveError::CutShort)? == world.settled_hash() {
            true => Ok(Self { journal: Some(Journal::resumed(bytes)), ..world }),
            false => Err(SaveError::Diverged(world.time)),
        }
    }

    fn checkpoint(&self) -> Record {
        Record::Checkpoint {
            hash: self.settled_hash(),
            happenings: self.layers.physics.happenings.len(),
        }
    }

    /// The hash after the events of the present instant. A bounded advance may have stopped among them.
    fn settled_hash(&self) -> u64 {
        if !self.is_unsettled() {
            return self.hash();
        }
        let mut settled = self.clone();
        _ = settled.advance_to(self.time);
        settled.hash()
    }
}

fn restore_device(object: &mut Object, restore: Restore) -> Result<(), SaveError> {
    field::restore(&mut object.device, restore).map_err(SaveError::UnknownDevice)
}

//! The log that a world is saved as, and its bytes.
//!
//! After the magic line and a version of two bytes, low byte first, come gzip members. Each holds whole records in
//! MessagePack, with names for all fields and variants. The first record is the description, and the last a checkpoint.

use crate::build::WorldBuilder;
use crate::describe::{Edit, Handle};
use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use std::io::{ErrorKind, Read, Write};
use std::sync::Arc;

const MAGIC: &[u8] = b"Proper Time world\n";
const VERSION: u16 = 1;
/// Records are packed into a member once they fill this many bytes. A clone of the world copies the rest.
const MEMBER_SIZE: usize = 1 << 16;
/// No member unpacks to more than this, which holds the largest description.
const LARGEST_MEMBER: u64 = 1 << 30;

/// Why a world cannot be saved, or bytes cannot be loaded.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum SaveError {
    #[error("this world keeps no log to save; build it with `saveable(true)`")]
    NotSaveable,
    #[error("this world has handed its log to `save_increment`, and can only add to those bytes")]
    HandedOver,
    #[error("these bytes are not a saved world")]
    NotASave,
    #[error(
        "this world was saved by a newer release, in format {0}; this one reads up to format {VERSION}"
    )]
    Newer(u16),
    #[error("this saved world is cut short")]
    CutShort,
    #[error("this saved world is damaged: {0}")]
    Damaged(String),
    #[error(
        "this saved world has a device of the kind {0:?}; give `World::restore_with` a way to make it"
    )]
    UnknownDevice(String),
    #[error("by world time {0} s this saved world does not come out as it was saved")]
    Diverged(f64),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Record {
    Description(Box<WorldBuilder>),
    /// The world was advanced to this time.
    Advance(f64),
    /// With the handles that it gave, which later records refer to.
    Edit(Edit, Vec<Handle>),
    /// The hash once all events of this instant have run, and how many happenings had yet to be taken.
    Checkpoint {
        hash: u64,
        happenings: usize,
    },
}

#[derive(Clone, Debug)]
pub struct Journal {
    members: Vec<Arc<[u8]>>,
    /// The records that are in no member yet.
    open: Vec<u8>,
    /// Whether the world has been advanced since the last record. Many calls make one record.
    has_advanced: bool,
    is_handed_over: bool,
}

impl Journal {
    pub fn new(description: &WorldBuilder) -> Self {
        let mut journal = Self {
            members: Vec::new(),
            open: Vec::new(),
            has_advanced: false,
            is_handed_over: false,
        };
        journal.write(&Record::Description(Box::new(description.clone())));
        journal
    }

    /// Goes on from a save that has been read to its end.
    pub fn resumed(bytes: &[u8]) -> Self {
        let members = vec![bytes[MAGIC.len() + size_of_val(&VERSION)..].into()];
        Self { members, open: Vec::new(), has_advanced: false, is_handed_over: false }
    }

    #[inline]
    pub fn note_advance(&mut self) {
        self.has_advanced = true;
    }

    pub fn add_edit(&mut self, time: f64, edit: Edit, made: &[Handle]) {
        self.add(time, &Record::Edit(edit, made.to_vec()));
        if self.open.len() >= MEMBER_SIZE {
            self.seal();
        }
    }

    fn add(&mut self, time: f64, record: &Record) {
        if std::mem::take(&mut self.has_advanced) {
            self.write(&Record::Advance(time));
        }
        self.write(record);
    }

    fn write(&mut self, record: &Record) {
        rmp_serde::encode::write_named(&mut self.open, record)
            .expect("a record is plain data, and memory takes any write");
    }

    fn seal(&mut self) {
        let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
        let member = packer.write_all(&self.open).and_then(|()| packer.finish());
        self.members.push(member.expect("memory takes any write").into());
        self.open.clear();
    }

    pub fn is_handed_over(&self) -> bool {
        self.is_handed_over
    }

    /// Hands over all that it holds, up to a `checkpoint` at the world time `time`.
    pub fn take_bytes(&mut self, time: f64, checkpoint: &Record) -> Vec<u8> {
        self.add(time, checkpoint);
        self.seal();
        let mut bytes = match std::mem::replace(&mut self.is_handed_over, true) {
            true => Vec::new(),
            false => [MAGIC, &VERSION.to_le_bytes()].concat(),
        };
        std::mem::take(&mut self.members).iter().for_each(|member| bytes.extend_from_slice(member));
        bytes
    }
}

/// Reads the records of a save. None is given out before the checksum of its member has passed.
pub struct Reader<'b> {
    packed: &'b [u8],
    member: Vec<u8>,
    position: usize,
}

impl<'b> Reader<'b> {
    pub fn new(bytes: &'b [u8]) -> Result<Self, SaveError> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(SaveError::NotASave)?;
        let (&version, packed) = rest.split_first_chunk().ok_or(SaveError::CutShort)?;
        match u16::from_le_bytes(version) {
            0 => Err(SaveError::NotASave),
            1..=VERSION => Ok(Self { packed, member: Vec::new(), position: 0 }),
            newer => Err(SaveError::Newer(newer)),
        }
    }

    pub fn next_record(&mut self) -> Result<Option<Record>, SaveError> {
        while self.position == self.member.len() {
            if self.packed.is_empty() {
                return Ok(None);
            }
            (self.position, _) = (0, self.member.clear());
            match GzDecoder::new(&mut self.packed)
                .take(LARGEST_MEMBER)
                .read_to_end(&mut self.member)
            {
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                    return Err(SaveError::CutShort);
                }
                Err(error) => return Err(SaveError::Damaged(error.to_string())),
                Ok(_) => {}
            }
        }
        let mut rest = &self.member[self.position..];
        let record = rmp_serde::from_read(&mut rest)
            .map_err(|error| SaveError::Damaged(error.to_string()))?;
        self.position = self.member.len() - rest.len();
        Ok(Some(record))
    }
}

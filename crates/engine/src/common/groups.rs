//! Collision groups.

use serde::{Deserialize, Serialize};

/// Which of 32 groups something is in, and which it meets, as bits. Two things collide, or set off a
/// sensor, only if each is in a group that the other meets. Light heeds no groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Groups {
    /// The groups that it is in.
    pub memberships: u32,
    /// The groups that it meets.
    pub filter: u32,
}

impl Groups {
    /// Is in every group and meets every group. It is the default.
    pub const ALL: Self = Self::new(u32::MAX, u32::MAX);
    /// Meets nothing.
    pub const NONE: Self = Self::new(0, 0);

    /// Is in the groups `memberships`, and meets those in `filter`.
    pub const fn new(memberships: u32, filter: u32) -> Self {
        Self { memberships, filter }
    }

    /// Whether each is in a group that the other meets.
    #[inline]
    pub const fn meets(self, other: Self) -> bool {
        self.memberships & other.filter != 0 && other.memberships & self.filter != 0
    }
}

impl Default for Groups {
    fn default() -> Self {
        Self::ALL
    }
}

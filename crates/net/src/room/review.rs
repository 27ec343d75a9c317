//! Gathers what is known of each track while one player's cursors are brought up to date.

use super::stride::Nearness;
use crate::protocol::TrackId;

#[derive(Clone, Copy, Debug, Default)]
pub struct Finding {
    /// As the index has it.
    pub nearness: Nearness,
    /// Whether the track must be asked, since the index may not know of it.
    pub is_doubtful: bool,
}

/// One is shared by all viewers.
#[derive(Debug, Default)]
pub struct Review {
    /// By track; blank but for those in `met`.
    findings: Vec<Finding>,
    met: Vec<TrackId>,
}

impl Review {
    pub fn begin(&mut self, tracks: usize) {
        self.findings.resize(tracks, Finding::default());
    }

    #[inline]
    fn meet(&mut self, id: TrackId) -> &mut Finding {
        let finding = &mut self.findings[id as usize];
        if finding.nearness == Nearness::Far && !finding.is_doubtful {
            self.met.push(id);
        }
        finding
    }

    #[inline]
    pub fn note(&mut self, id: TrackId, nearness: Nearness) {
        let finding = self.meet(id);
        finding.nearness = finding.nearness.max(nearness);
    }

    pub fn doubt(&mut self, id: TrackId) {
        self.meet(id).is_doubtful = true;
    }

    /// What has been found of a track that is being sent already.
    pub fn claim(&mut self, id: TrackId) -> Finding {
        std::mem::take(&mut self.findings[id as usize])
    }

    /// Ends the review with the tracks that nobody has claimed, and that may be wanted.
    pub fn newcomers(&mut self) -> impl Iterator<Item = (TrackId, Finding)> {
        let unclaimed =
            self.met.drain(..).map(|id| (id, std::mem::take(&mut self.findings[id as usize])));
        unclaimed.filter(|(_, finding)| finding.is_doubtful || finding.nearness > Nearness::Border)
    }
}

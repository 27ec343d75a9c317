//! Scratch space that collects the tracks which one player may need, during one replication pass.

use super::sweep::Relevance;
use crate::protocol::TrackId;

#[derive(Clone, Copy, Debug, Default)]
pub struct Candidate {
    /// What the interest index reported for the track.
    pub relevance: Relevance,
    /// Whether the track itself must be tested, since the index may not know of it.
    pub needs_test: bool,
}

/// The candidates of one pass. A room reuses one buffer for all its connections.
#[derive(Debug, Default)]
pub struct Candidates {
    /// Indexed by track id. All entries have the default value, except those listed in `touched`.
    entries: Vec<Candidate>,
    touched: Vec<TrackId>,
}

impl Candidates {
    pub fn begin(&mut self, tracks: usize) {
        self.entries.resize(tracks, Candidate::default());
    }

    #[inline]
    fn entry(&mut self, id: TrackId) -> &mut Candidate {
        let candidate = &mut self.entries[id as usize];
        if candidate.relevance == Relevance::Far && !candidate.needs_test {
            self.touched.push(id);
        }
        candidate
    }

    #[inline]
    pub fn report(&mut self, id: TrackId, relevance: Relevance) {
        let candidate = self.entry(id);
        candidate.relevance = candidate.relevance.max(relevance);
    }

    pub fn request_test(&mut self, id: TrackId) {
        self.entry(id).needs_test = true;
    }

    /// Removes and returns the entry of a track that is already being sent.
    pub fn take(&mut self, id: TrackId) -> Candidate {
        std::mem::take(&mut self.entries[id as usize])
    }

    /// Ends the pass, and yields the remaining tracks that may have to start being sent.
    pub fn newcomers(&mut self) -> impl Iterator<Item = (TrackId, Candidate)> {
        let unclaimed =
            self.touched.drain(..).map(|id| (id, std::mem::take(&mut self.entries[id as usize])));
        unclaimed.filter(|(_, candidate)| {
            candidate.needs_test || candidate.relevance > Relevance::Border
        })
    }
}

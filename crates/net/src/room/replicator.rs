//! Interest management: decides which bodies one connection is sent, and when.

use super::candidates::{Candidate, Candidates};
use super::cursor::Cursor;
use super::sweep::{Query, Relevance, SWEEP_TIME};
use super::track::{Observer, Track};
use super::track_store::TrackStore;
use crate::areas::{AreaAnchor, Areas, Interest};
use crate::host::TICK;
use crate::protocol::{Millis, Record, SendReason, TrackId, TrackKind, millis};
use propertime::DVec2;

/// A body goes on being sent until it is this fraction of the level's range outside the areas.
const HYSTERESIS: f64 = 0.06;

/// What replication needs to know about a connection, for one frame. Times are in seconds.
pub struct ReplicationParams {
    pub own: TrackId,
    pub facing: DVec2,
    pub range: f64,
    pub interest: Interest,
    pub round_trip: f64,
    /// How far the client's time can be ahead of the latest frame that it has received.
    pub lead: f64,
    /// Seconds between two searches of the areas.
    pub search_interval: f64,
}

impl ReplicationParams {
    /// An event is sent once its light is this many seconds from the player's position. The player may
    /// be flying to meet the light at nearly c, hence the 2.
    pub fn margin(&self) -> f64 {
        2.0 * self.lead
    }
}

/// One connection's areas of interest, and a cursor for each body that is being sent.
#[derive(Debug, Default)]
pub struct Replicator {
    anchor: AreaAnchor,
    pub areas: Areas,
    /// The centre of area B in quanta, to which keyframes on the wire are relative.
    centre: [i64; 2],
    round_trip: f64,
    next_search: f64,
    /// The serial number of the newest track at the time of the previous frame.
    last_serial: u64,
    cursors: Vec<Cursor>,
    /// Bodies that are sent wherever they are, each until a world time.
    pub forced: Vec<(TrackId, SendReason, f64)>,
}

impl Replicator {
    pub fn sent_count(&self) -> u32 {
        self.cursors.len() as u32
    }

    /// Appends to `records` all that the client needs in its frame at `time`.
    pub fn update(
        &mut self,
        tracks: &TrackStore,
        candidates: &mut Candidates,
        params: &ReplicationParams,
        time: Millis,
        records: &mut Vec<Record>,
    ) {
        let Some(own) = tracks.get(params.own) else { return };
        let (units, range) = (&tracks.units, params.range);
        let observer = Observer {
            at: propertime::Event::new(
                crate::protocol::seconds(time),
                own.present.frame.origin.position,
            ),
            spacetime: &units.spacetime,
        };
        // This search's results must last until the frame with the next search's has arrived.
        let lookahead = params.lead + params.search_interval;
        let is_due = observer.at.time >= self.next_search;
        if is_due {
            // With everything wanted, a search only clears away what has ended.
            self.next_search = observer.at.time
                + if params.interest == Interest::All { 2.0 } else { params.search_interval }
                - 0.5 * TICK;
            // Area A must be so large that no body can cross it before the client hears of the body, nor
            // be seen to enter it at an event that is too recent for the index.
            let min_radius =
                units.spacetime.c() * f64::max(2.0 * params.lead, lookahead + SWEEP_TIME);
            let anchor = AreaAnchor::new(&own.present.frame, params.facing, min_radius, range);
            if self.anchor.is_stale(&anchor, range, params.interest)
                || (self.round_trip - params.round_trip).abs() > 0.01
            {
                (self.anchor, self.areas, self.round_trip) =
                    (anchor, anchor.areas(range, params.interest), params.round_trip);
                self.centre = units.quanta(self.areas.b.centre);
                let radii = [self.areas.a.radius as f32, self.areas.b.radius as f32];
                records.push(Record::Areas {
                    centre: self.centre,
                    radii,
                    round_trip: millis(self.round_trip),
                });
            }
        }
        self.areas.a.centre = observer.at.position;
        self.update_cursors(tracks, candidates, (&observer, params), is_due, records);
        // Three passes, so that the cache misses overlap: prefetch tracks, prefetch keyframes, send.
        let (margin, mut due) = (params.margin(), Vec::with_capacity(64));
        due.extend(self.cursors.iter_mut().filter(|cursor| cursor.is_due(&observer, margin)));
        due.iter().for_each(|cursor| tracks.prefetch(cursor.id));
        due.iter().for_each(|cursor| cursor.prefetch(tracks));
        for cursor in due {
            cursor.send_due(tracks, &observer, margin, (time, self.centre), records);
        }
    }

    /// Adds cursors for the bodies that have become relevant. With `is_search`, this queries the index
    /// and also drops cursors. Otherwise it considers only new and forced tracks, and the player's own.
    fn update_cursors(
        &mut self,
        tracks: &TrackStore,
        candidates: &mut Candidates,
        (observer, params): (&Observer, &ReplicationParams),
        is_search: bool,
        records: &mut Vec<Record>,
    ) {
        let (c, lookahead) = (observer.spacetime.c(), params.lead + params.search_interval);
        // Widen A by the distance that the player may fly before the next search's results arrive.
        let circles = [self.areas.a.widened(c * lookahead), self.areas.b];
        self.forced.retain(|forced| forced.2 > observer.at.time);
        let forced = &self.forced;
        let reason = |id: TrackId, track: &Track, candidate: Candidate, slack: f64| {
            if params.interest == Interest::All && id != params.own {
                return (track.ended.is_none()
                    || observer.arrival_delay(track.present.frame.origin) > -1.0)
                    .then_some(SendReason::InView);
            }
            let is_flash = track.kind == TrackKind::Flash;
            let is_seen_now = match candidate.relevance {
                Relevance::Far | Relevance::Border => {
                    track.seen_in(observer, 2.0 * lookahead, &circles, slack)
                }
                relevance => Some(relevance == Relevance::Seen),
            };
            match is_seen_now {
                _ if id == params.own => Some(SendReason::Affects),
                Some(true) => Some(SendReason::InView),
                Some(false) => {
                    Some(if is_flash { SendReason::Attack } else { SendReason::Approaching })
                }
                None => forced.iter().find(|forced| forced.0 == id).map(|forced| forced.1),
            }
        };
        candidates.begin(tracks.ids().len());
        let last_serial = std::mem::replace(&mut self.last_serial, tracks.last_serial);
        let recent = tracks.recent.iter().rev().take_while(|recent| recent.0 > last_serial);
        // A new track that is farther off than this will be found in time by a search.
        let recent = recent
            .filter(|recent| {
                params.interest == Interest::All
                    || observer.arrives_within(recent.2, 2.0 * lookahead + 0.2)
            })
            .map(|recent| recent.1);
        recent
            .chain(forced.iter().map(|forced| forced.0))
            .chain([params.own])
            .for_each(|id| candidates.request_test(id));
        let slack = HYSTERESIS * params.range;
        if is_search {
            let query = Query {
                observer: observer.at,
                c,
                circles,
                ahead: 2.0 * lookahead,
                slack,
                history: tracks.units.history,
            };
            match tracks.index.search(&query, |id, relevance| candidates.report(id, relevance)) {
                true => tracks.unindexed.iter().for_each(|&id| candidates.request_test(id)),
                false => tracks.ids().for_each(|id| candidates.request_test(id)),
            }
        }
        let mut dropped = Vec::new();
        self.cursors.retain(|cursor| {
            let candidate = candidates.take(cursor.id);
            let is_wanted = |track| reason(cursor.id, track, candidate, slack).is_some();
            let is_kept = !is_search
                || candidate.relevance > Relevance::Far
                || (candidate.needs_test && cursor.track(tracks).is_some_and(is_wanted));
            dropped.extend((!is_kept && cursor.has_entered).then_some(cursor.id));
            is_kept
        });
        records.extend((!dropped.is_empty()).then_some(Record::Drop(dropped)));
        let newcomers: Vec<_> = candidates.newcomers().collect();
        newcomers.iter().for_each(|newcomer| tracks.prefetch(newcomer.0));
        for (id, candidate) in newcomers {
            let Some(track) = tracks.get(id) else { continue };
            let reason = reason(id, track, candidate, 0.0);
            self.cursors.extend(reason.map(|reason| Cursor::new(id, track, reason, observer)));
        }
    }
}

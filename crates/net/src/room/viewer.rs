//! Decides what one connection is told, and when.

use super::TICK;
use super::chronicle::Chronicle;
use super::cursor::Cursor;
use super::review::{Finding, Review};
use super::stride::{Nearness, Question, STRIDE_TIME};
use super::track::{Eye, Track};
use crate::areas::{Areas, Interest, Outlook};
use crate::protocol::{Kind, Millis, Reason, Record, TrackId, millis};
use propertime::DVec2;

/// What is being sent goes on being sent until it is this part of the range outside.
const HYSTERESIS: f64 = 0.06;

/// What a room knows of a connection at the moment of sending.
pub struct Standpoint {
    pub own: TrackId,
    pub facing: DVec2,
    pub range: f64,
    pub interest: Interest,
    pub round_trip: f64,
    /// How far the client's time can be ahead of the latest frame that it has.
    pub lead: f64,
    /// Seconds between two searches of the areas.
    pub review: f64,
}

impl Standpoint {
    /// Something is sent once its light is this many seconds from the player's place. The player may
    /// be flying to meet it at nearly c, hence the 2.
    pub fn margin(&self) -> f64 {
        2.0 * self.lead
    }
}

#[derive(Debug, Default)]
pub struct Viewer {
    outlook: Outlook,
    pub areas: Areas,
    centre: [i64; 2],
    round_trip: f64,
    next_review: f64,
    /// The last track that had begun at the last sending.
    last_serial: u64,
    cursors: Vec<Cursor>,
    /// Bodies that are sent wherever they are, each until a world time.
    pub exposed: Vec<(TrackId, Reason, f64)>,
}

impl Viewer {
    pub fn sent_count(&self) -> u32 {
        self.cursors.len() as u32
    }

    pub fn update(
        &mut self,
        chronicle: &Chronicle,
        review: &mut Review,
        standpoint: &Standpoint,
        time: Millis,
        records: &mut Vec<Record>,
    ) {
        let Some(own) = chronicle.get(standpoint.own) else { return };
        let (units, range) = (&chronicle.units, standpoint.range);
        let eye = Eye {
            at: propertime::Event::new(
                crate::protocol::seconds(time),
                own.present.frame.origin.position,
            ),
            spacetime: &units.spacetime,
        };
        // What this search finds must last until the frame with the next one's has arrived.
        let foresight = standpoint.lead + standpoint.review;
        let is_due = eye.at.time >= self.next_review;
        if is_due {
            // With everything wanted, a search only clears away what has ended.
            self.next_review = eye.at.time
                + if standpoint.interest == Interest::All { 2.0 } else { standpoint.review }
                - 0.5 * TICK;
            // Nothing may cross A before word of it arrives, nor be seen to enter it at an event that is
            // too recent for the index.
            let least =
                units.spacetime.c() * f64::max(2.0 * standpoint.lead, foresight + STRIDE_TIME);
            let outlook = Outlook::new(&own.present.frame, standpoint.facing, least, range);
            if self.outlook.is_stale(&outlook, range, standpoint.interest)
                || (self.round_trip - standpoint.round_trip).abs() > 0.01
            {
                (self.outlook, self.areas, self.round_trip) =
                    (outlook, outlook.areas(range, standpoint.interest), standpoint.round_trip);
                self.centre = units.quanta(self.areas.b.centre);
                let radii = [self.areas.a.radius as f32, self.areas.b.radius as f32];
                records.push(Record::Areas {
                    centre: self.centre,
                    radii,
                    round_trip: millis(self.round_trip),
                });
            }
        }
        self.areas.a.centre = eye.at.position;
        self.choose(chronicle, review, (&eye, standpoint), is_due, records);
        // In three passes, so that the tracks and then their courses load side by side.
        let (margin, mut due) = (standpoint.margin(), Vec::with_capacity(64));
        due.extend(self.cursors.iter_mut().filter(|cursor| cursor.is_due(&eye, margin)));
        due.iter().for_each(|cursor| chronicle.warm(cursor.id));
        due.iter().for_each(|cursor| cursor.warm(chronicle));
        for cursor in due {
            cursor.release(chronicle, &eye, margin, (time, self.centre), records);
        }
    }

    /// Between searches, only tracks that have just begun are looked at.
    fn choose(
        &mut self,
        chronicle: &Chronicle,
        review: &mut Review,
        (eye, standpoint): (&Eye, &Standpoint),
        is_search: bool,
        records: &mut Vec<Record>,
    ) {
        let (c, foresight) = (eye.spacetime.c(), standpoint.lead + standpoint.review);
        // A goes with the player, who may have moved by that much before the next search arrives.
        let circles = [self.areas.a.widened(c * foresight), self.areas.b];
        self.exposed.retain(|exposed| exposed.2 > eye.at.time);
        let exposed = &self.exposed;
        let reason = |id: TrackId, track: &Track, finding: Finding, slack: f64| {
            if standpoint.interest == Interest::All && id != standpoint.own {
                return (track.ended.is_none() || eye.wait_for(track.present.frame.origin) > -1.0)
                    .then_some(Reason::InView);
            }
            let is_flash = track.kind == Kind::Flash;
            let is_seen_now = match finding.nearness {
                Nearness::Far | Nearness::Border => {
                    track.meets(eye, 2.0 * foresight, &circles, slack)
                }
                nearness => Some(nearness == Nearness::Seen),
            };
            match is_seen_now {
                _ if id == standpoint.own => Some(Reason::Affects),
                Some(true) => Some(Reason::InView),
                Some(false) => Some(if is_flash { Reason::Attack } else { Reason::Approaching }),
                None => exposed.iter().find(|exposed| exposed.0 == id).map(|exposed| exposed.1),
            }
        };
        review.begin(chronicle.ids().len());
        let last_serial = std::mem::replace(&mut self.last_serial, chronicle.serials);
        let fresh = chronicle.fresh.iter().rev().take_while(|fresh| fresh.0 > last_serial);
        // What is farther off than this, a search will find in time.
        let fresh = fresh
            .filter(|fresh| {
                standpoint.interest == Interest::All
                    || eye.is_within(fresh.2, 2.0 * foresight + 0.2)
            })
            .map(|fresh| fresh.1);
        fresh
            .chain(exposed.iter().map(|exposed| exposed.0))
            .chain([standpoint.own])
            .for_each(|id| review.doubt(id));
        let slack = HYSTERESIS * standpoint.range;
        if is_search {
            let question = Question { eye: eye.at, c, circles, ahead: 2.0 * foresight, slack };
            match chronicle.index.search(&question, |id, nearness| review.note(id, nearness)) {
                true => chronicle.unindexed.iter().for_each(|&id| review.doubt(id)),
                false => chronicle.ids().for_each(|id| review.doubt(id)),
            }
        }
        let mut dropped = Vec::new();
        self.cursors.retain(|cursor| {
            let finding = review.claim(cursor.id);
            let is_wanted = |track| reason(cursor.id, track, finding, slack).is_some();
            let is_kept = !is_search
                || finding.nearness > Nearness::Far
                || (finding.is_doubtful && cursor.track(chronicle).is_some_and(is_wanted));
            dropped.extend((!is_kept && cursor.has_entered).then_some(cursor.id));
            is_kept
        });
        records.extend((!dropped.is_empty()).then_some(Record::Drop(dropped)));
        let newcomers: Vec<_> = review.newcomers().collect();
        newcomers.iter().for_each(|newcomer| chronicle.warm(newcomer.0));
        for (id, finding) in newcomers {
            let Some(track) = chronicle.get(id) else { continue };
            let reason = reason(id, track, finding, 0.0);
            self.cursors.extend(reason.map(|reason| Cursor::new(id, track, reason, eye)));
        }
    }
}

//! Decides what one connection is told, and when.

use super::TICK;
use super::chronicle::Chronicle;
use super::cursor::Cursor;
use super::track::{AFTERGLOW, Eye, SAMPLING, Track};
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

/// What the review in hand knows of each track. One is shared by all viewers, and never cleared.
#[derive(Debug, Default)]
pub struct Marks {
    /// A track's mark is less than this if it has not been met, this if it is being sent, and more
    /// once it has been met.
    review: u64,
    marks: Vec<u64>,
    found: Vec<TrackId>,
}

impl Viewer {
    pub fn sent_count(&self) -> u32 {
        self.cursors.len() as u32
    }

    pub fn update(
        &mut self,
        chronicle: &Chronicle,
        marks: &mut Marks,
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
                units.spacetime.c() * f64::max(2.0 * standpoint.lead, foresight + 2.0 * SAMPLING);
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
        self.review(chronicle, marks, (&eye, standpoint), is_due, records);
        for cursor in &mut self.cursors {
            cursor.release(chronicle, &eye, standpoint.margin(), (time, self.centre), records);
        }
    }

    /// Between searches, only tracks that have just begun are looked at.
    fn review(
        &mut self,
        chronicle: &Chronicle,
        marks: &mut Marks,
        (eye, standpoint): (&Eye, &Standpoint),
        is_search: bool,
        records: &mut Vec<Record>,
    ) {
        let (c, foresight) = (eye.spacetime.c(), standpoint.lead + standpoint.review);
        // A goes with the player, who may have moved by that much before the next search arrives.
        let circles = [self.areas.a.widened(c * foresight), self.areas.b];
        self.exposed.retain(|exposed| exposed.2 > eye.at.time);
        let exposed = &self.exposed;
        let reason = |id: TrackId, track: &Track, slack: f64| {
            if standpoint.interest == Interest::All && id != standpoint.own {
                return (track.ended.is_none() || eye.wait_for(track.present.frame.origin) > -1.0)
                    .then_some(Reason::InView);
            }
            let is_flash = track.kind == Kind::Flash;
            match track.meets(eye, 2.0 * foresight, &circles, slack) {
                _ if id == standpoint.own => Some(Reason::Affects),
                Some(true) => Some(Reason::InView),
                Some(false) => Some(if is_flash { Reason::Attack } else { Reason::Approaching }),
                None => exposed.iter().find(|exposed| exposed.0 == id).map(|exposed| exposed.1),
            }
        };
        marks.review += 2;
        marks.marks.resize(chronicle.ids().len(), 0);
        let (sent, found, marks) = (marks.review, &mut marks.found, &mut marks.marks);
        self.cursors.iter().for_each(|cursor| marks[cursor.id as usize] = sent);
        let mut newcomers = Vec::with_capacity(if is_search { 64 } else { 0 });
        // What the index finds is near enough to be kept, but a newcomer must pass the exact test.
        let mut meet = |id: TrackId, is_near: bool| {
            let mark = &mut marks[id as usize];
            if *mark < sent {
                newcomers.push(id);
            }
            *mark = if *mark == sent && !is_near { sent } else { sent + 1 };
        };
        let last_serial = std::mem::replace(&mut self.last_serial, chronicle.serials);
        let fresh = chronicle.fresh.iter().rev().take_while(|fresh| fresh.0 > last_serial);
        // What is farther off than this, a search will find in time.
        let fresh = fresh
            .filter(|fresh| {
                standpoint.interest == Interest::All
                    || eye.wait_for(fresh.2) <= 2.0 * foresight + 0.2
            })
            .map(|fresh| fresh.1);
        fresh
            .chain(exposed.iter().map(|exposed| exposed.0))
            .chain([standpoint.own])
            .for_each(|id| meet(id, false));
        if is_search {
            found.clear();
            match circles.into_iter().all(|circle| {
                chronicle.index.search(eye, circle, (AFTERGLOW, 2.0 * foresight), found)
            }) {
                true => {
                    found.iter().for_each(|&id| meet(id, true));
                    chronicle.large.iter().for_each(|&id| meet(id, false));
                }
                false => chronicle.ids().for_each(|id| meet(id, false)),
            }
            let mut dropped = Vec::new();
            self.cursors.retain(|cursor| {
                let is_wanted =
                    |track| reason(cursor.id, track, HYSTERESIS * standpoint.range).is_some();
                let is_kept = marks[cursor.id as usize] > sent
                    || cursor.track(chronicle).is_some_and(is_wanted);
                dropped.extend((!is_kept && cursor.has_entered).then_some(cursor.id));
                is_kept
            });
            records.extend((!dropped.is_empty()).then_some(Record::Drop(dropped)));
        }
        for (id, track) in newcomers.into_iter().filter_map(|id| Some((id, chronicle.get(id)?))) {
            self.cursors
                .extend(reason(id, track, 0.0).map(|reason| Cursor::new(id, track, reason, eye)));
        }
    }
}

//! A client's account of a pair's play.

use super::messages::{Cause, News, PairFrame, Plan, Request, Revision, Seating, Wish};
use crate::protocol::{Millis, encode};
use crate::{Refusal, limits};
use propertime::{DVec2, Who};
use propertime_level::plan::Part;
use propertime_level::{Entry, Level, Shipped, without_comments};

/// The most seconds for which the play runs on after the latest frame.
const LONGEST_GUESS: f64 = 0.5;
/// The least seconds between two sendings of the player's inputs or its plan.
const SENDING_INTERVAL: f64 = 0.1;
/// Bytes of a message that are left for all but its inputs.
const ENVELOPE: usize = 32;

/// Something that the game must take over from the room.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// The whole play, which [`Pair::entries`] has.
    Play(Cause),
    /// The inputs of a twin that another player flies.
    Revised(Revision),
    /// The other player's plan.
    Plan,
    /// A player has pointed at this place in the level.
    Pointed(Who, DVec2),
    /// A player has turned down what the other asked for.
    Declined(Who),
}

/// What a client knows of a room for a pair, and what it has yet to tell it.
#[derive(Clone, Debug, Default)]
pub struct Pair {
    level: Option<Level>,
    id: Option<String>,
    who: Option<Who>,
    take: u32,
    /// The number of the latest whole state on this connection; 0 before the first.
    state: u32,
    /// Whether the room has given the player the seat that it had before this connection.
    is_back: bool,
    seating: Seating,
    /// The world time in the latest frame, and the local time at which that came.
    played: (f64, f64),
    /// The inputs that the room has, or will have once it has read what was sent.
    entries: [Vec<Entry>; 2],
    /// The player's own inputs and plan, as the game has them.
    own: Vec<Entry>,
    own_plan: Option<Plan>,
    sent_plan: Option<Plan>,
    sent_at: f64,
    partners_plan: Option<Plan>,
    changes: Vec<Change>,
    requests: Vec<Request>,
}

impl Pair {
    pub(crate) fn rejoin(&mut self, is_back: bool) {
        (self.state, self.is_back, self.seating.is_running) = (0, is_back, false);
        self.requests.clear();
    }

    /// Returns the frame's time.
    pub(crate) fn apply_frame(&mut self, frame: PairFrame, now: f64) -> Result<Millis, Refusal> {
        self.played = (
            Some(frame.played)
                .filter(|time| (0.0..f64::MAX).contains(time))
                .ok_or(Refusal::Garbage)?,
            now,
        );
        for news in frame.news {
            match news {
                News::State { number, cause, who, level: (text, id), take, entries } => {
                    let is_same = self.level.as_ref().is_some_and(|level| level.source() == text)
                        && self.who == who;
                    // What it gave while the line was down is sent again, and stands unless it comes too late.
                    let keeps_own = is_same && self.state == 0 && self.is_back && self.take == take;
                    if let Some(who) = who.filter(|_| !keeps_own) {
                        self.own.clone_from(&entries[who as usize]);
                    }
                    if !is_same {
                        self.level = Some(
                            Level::parse("the room's level", &text)
                                .map_err(|_| Refusal::Version)?,
                        );
                    }
                    let cause = if is_same && !self.changes.contains(&Change::Play(Cause::Begun)) {
                        cause
                    } else {
                        Cause::Begun
                    };
                    (self.state, self.who, self.id, self.take, self.entries) =
                        (number, who, id, take, entries);
                    (self.own_plan, self.sent_plan, self.partners_plan) = (None, None, None);
                    self.changes = vec![Change::Play(cause)];
                }
                News::Seating(seating) => self.seating = seating,
                News::Revised(revision) => {
                    revision.apply(&mut self.entries[revision.who as usize]);
                    if !matches!(self.changes.first(), Some(Change::Play(_))) {
                        self.changes.push(Change::Revised(revision));
                    }
                }
                News::Plan(plan) => {
                    self.partners_plan = plan;
                    self.changes.push(Change::Plan);
                }
                News::Pointed(who, place) => self.changes.push(Change::Pointed(who, place)),
                News::Declined(who) => self.changes.push(Change::Declined(who)),
            }
        }
        Ok(frame.time)
    }

    /// What has changed since the last call, in order. Act on it before offering inputs.
    pub fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.changes)
    }

    /// The level, once the room has sent it.
    pub fn level(&self) -> Option<&Level> {
        self.level.as_ref()
    }

    /// The id that the level has on the server, if it is built in.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// The built-in level that this is, word for word.
    pub fn shipped(&self) -> Option<Shipped> {
        let (shipped, level) = (Shipped::named(self.id()?)?, self.level.as_ref()?);
        (without_comments(shipped.source()) == level.source()).then_some(shipped)
    }

    /// The twin that the player flies; `None` for a watcher.
    pub fn who(&self) -> Option<Who> {
        self.who
    }

    /// Who is there, and what they have agreed on.
    pub fn seating(&self) -> &Seating {
        &self.seating
    }

    /// One twin's inputs.
    pub fn entries(&self, who: Who) -> &[Entry] {
        if self.who == Some(who) { &self.own } else { &self.entries[who as usize] }
    }

    /// The other player's plan, and how many of that twin's inputs come before it.
    pub fn partners_plan(&self) -> Option<(&Part, usize)> {
        self.partners_plan.as_ref().map(|plan| (&plan.part, plan.kept))
    }

    /// The world time to show at the local time `now`.
    pub fn time(&self, now: f64) -> f64 {
        let is_moving = self.seating.is_running && self.seating.held_for.is_none();
        let rate = self.level.as_ref().filter(|_| is_moving).map_or(0.0, Level::time_scale);
        self.played.0 + rate * (now - self.played.1).clamp(0.0, LONGEST_GUESS)
    }

    /// Sets all the player's inputs, past and planned, and the plan that it is laying with the number of inputs before that.
    pub fn offer(&mut self, entries: Vec<Entry>, plan: Option<(Part, usize)>) {
        if self.who.is_some() && !matches!(self.changes.first(), Some(Change::Play(_))) {
            (self.own, self.own_plan) = (entries, plan.map(|(part, kept)| Plan { part, kept }));
        }
    }

    /// Asks for something, or agrees to it.
    pub fn wish(&mut self, wish: Wish) {
        self.request(Request::Wish(wish));
    }

    /// Turns down what the other has asked for, or takes back the player's own wish.
    pub fn decline(&mut self) {
        self.request(Request::Decline);
    }

    /// Points at a place in the level.
    pub fn point(&mut self, place: DVec2) {
        self.request(Request::Point(place));
    }

    fn request(&mut self, request: Request) {
        if self.who.is_some() && !self.requests.contains(&request) {
            self.requests.push(request);
        }
    }

    /// The player's inputs and plan go first, so that a wish to start comes after what it is to start.
    pub(crate) fn take_requests(&mut self, now: f64) -> Vec<Request> {
        let Some(who) =
            self.who.filter(|_| self.state > 0 && now >= self.sent_at + SENDING_INTERVAL)
        else {
            return Vec::new();
        };
        let sent = &mut self.entries[who as usize];
        let kept = sent.iter().zip(&self.own).take_while(|(sent, own)| sent == own).count();
        let (mut revisions, mut size) =
            (vec![Revision { who, withdrawn: sent.len() - kept, added: Vec::new() }], ENVELOPE);
        for entry in &self.own[kept..] {
            let length = encode(entry).len();
            if size + length > limits::MESSAGE_SIZE {
                revisions.push(Revision { who, withdrawn: 0, added: Vec::new() });
                size = ENVELOPE;
            }
            size += length;
            revisions
                .last_mut()
                .into_iter()
                .for_each(|revision| revision.added.push(entry.clone()));
        }
        revisions.retain(|revision| revision.withdrawn > 0 || !revision.added.is_empty());
        revisions.iter().for_each(|revision| revision.apply(sent));
        let mut requests: Vec<_> =
            revisions.into_iter().map(|revision| Request::Revise(self.state, revision)).collect();
        if self.sent_plan != self.own_plan {
            self.sent_plan.clone_from(&self.own_plan);
            requests.push(Request::Plan(self.state, self.own_plan.clone()));
        }
        requests.append(&mut self.requests);
        if !requests.is_empty() {
            self.sent_at = now;
        }
        requests
    }
}

//! A room for a pair: its two seats, its watchers, and what is done by agreement.

use super::messages::{Cause, News, PairFrame, Plan, Request, Seating, Wish};
use super::play::Play;
use super::{other, twin_levels};
use crate::admission::{Entrance, Ticket};
use crate::host::{TICK, tick_time};
use crate::protocol::{ClientMessage, Welcome, decode, encode, seconds};
use crate::stored::StoredPair;
use crate::{Admission, Arrival, Connection, Hello, Host, Mode, Output, Refusal, RoomStats};
use crate::{StoredPlay, StoredRoom, Unfit, limits};
use propertime::Who;
use propertime_level::{Level, Replay, Shipped, without_comments};
use std::collections::BTreeMap;

/// With no news, a frame goes out once in this many ticks.
const TICKS_PER_FRAME: u64 = 3;
/// The least seconds between two places that one player points at.
const POINTING_INTERVAL: f64 = 0.2;

#[derive(Debug)]
struct Player {
    name: String,
    ticket: Ticket,
    is_restored: bool,
    /// The room's time at which it last lost its connection.
    away_since: f64,
}

#[derive(Debug, Default)]
struct Peer {
    /// `None` for a watcher.
    who: Option<Who>,
    /// The room's time of the latest frame that it has acknowledged, and of its last pointing.
    last_ack: f64,
    pointed_at: f64,
    /// How many times it has been sent the whole play, and why that is due again.
    states: u32,
    due: Option<Cause>,
    seating: Option<Seating>,
    news: Vec<News>,
}

/// One puzzle for twins, its two players and those who watch them.
#[derive(Debug)]
pub struct PairRoom {
    play: Play,
    id: Option<String>,
    take: u32,
    hints: usize,
    is_running: bool,
    proposal: Option<(Who, Wish)>,
    plans: [Option<Plan>; 2],
    players: [Option<Player>; 2],
    peers: BTreeMap<Connection, Peer>,
    is_stored: bool,
    ticks: u64,
    outputs: Vec<Output>,
}

fn twin_level(id: Option<&str>) -> Result<Level, Unfit> {
    let shipped = id.map_or(twin_levels().first().copied(), Shipped::named);
    let level = shipped.and_then(|shipped| shipped.level().ok()).ok_or(Unfit::Unknown)?;
    twin_levels().iter().any(|known| Some(*known) == shipped).then_some(level).ok_or(Unfit::NoTwin)
}

fn id_of(level: &Level) -> Option<String> {
    twin_levels()
        .iter()
        .find(|shipped| shipped.source() == level.source())
        .map(|shipped| shipped.id().into())
}

impl PairRoom {
    /// A room with no players yet.
    pub fn new(level: Level) -> Result<Self, Unfit> {
        level.world().pilot(Who::Twin).ok_or(Unfit::NoTwin)?;
        let (proposal, plans, players, peers, outputs) = Default::default();
        Ok(Self {
            id: id_of(&level),
            play: Play::new(level, Default::default(), 0.0),
            take: 0,
            hints: 0,
            is_running: false,
            proposal,
            plans,
            players,
            peers,
            is_stored: true,
            ticks: 0,
            outputs,
        })
    }

    /// With the built-in level of this id, or else the first that has a twin.
    pub fn shipped(id: Option<&str>) -> Result<Self, Unfit> {
        Self::new(twin_level(id)?)
    }

    pub(crate) fn restore(level: Level, stored: &StoredPair) -> Result<Self, Refusal> {
        let replay =
            Replay::for_level("replay", &stored.replay, &level).map_err(|_| Refusal::Damaged)?;
        let entries = Who::ALL
            .map(|who| replay.entries().filter(|entry| entry.who == who).cloned().collect());
        let player = |(name, ticket)| Player { name, ticket, is_restored: true, away_since: 0.0 };
        Ok(Self {
            play: Play::new(level.clone(), entries, stored.time),
            id: stored.id.clone(),
            take: stored.take,
            hints: stored.hints,
            players: stored.players.clone().map(|seat| seat.map(player)),
            ..Self::new(level)?
        })
    }

    fn time(&self) -> f64 {
        seconds(tick_time(self.ticks))
    }

    fn connection_of(&self, who: Who) -> Option<Connection> {
        self.peers.iter().find(|peer| peer.1.who == Some(who)).map(|peer| *peer.0)
    }

    /// A seat for a newcomer. That of a player who is away goes to one of the same name, who may have come back on
    /// another computer, and in time to anyone.
    fn free_seat(&self, name: &str) -> Option<Who> {
        let rank = |who: Who| match &self.players[who as usize] {
            _ if self.connection_of(who).is_some() => None,
            Some(player) if player.name == name => Some((0, who)),
            None => Some((1, who)),
            Some(player) => (self.time() - player.away_since > limits::ABSENCE).then_some((2, who)),
        };
        Who::ALL.into_iter().filter_map(rank).min_by_key(|seat| seat.0).map(|seat| seat.1)
    }

    fn admit(
        &mut self,
        connection: Connection,
        hello: &Hello,
        admission: Admission,
    ) -> Result<(), Refusal> {
        let seat = |who: Who| {
            Some((
                who,
                &self.players[who as usize].as_ref()?.ticket,
                self.connection_of(who).is_some(),
            ))
        };
        let Entrance { seat, token, mut arrival } =
            admission.check(hello, Who::ALL.into_iter().filter_map(seat))?;
        let who = seat.or_else(|| self.free_seat(hello.name.trim()));
        match who {
            Some(who) => {
                if let Some(earlier) = self.connection_of(who) {
                    self.close(earlier, Refusal::Replaced);
                }
                let player = Player {
                    name: hello.name.trim().into(),
                    ticket: Ticket::of(token),
                    is_restored: false,
                    away_since: 0.0,
                };
                if self.players[who as usize]
                    .replace(player)
                    .is_some_and(|before| before.is_restored)
                {
                    arrival = Arrival::Restored;
                }
            }
            None if self.peers.len() >= limits::WATCHERS + 2 => return Err(Refusal::Full),
            // A watcher has no seat to lose.
            None => arrival = Arrival::New,
        }
        let peer =
            Peer { who, last_ack: self.time(), due: Some(Cause::Synchronised), ..Peer::default() };
        self.peers.insert(connection, peer);
        let welcome = Welcome {
            token,
            arrival,
            is_locked: admission.is_locked,
            mode: Mode::Together,
            flight: None,
        };
        self.outputs.push(Output::Send(connection, encode(&welcome)));
        Ok(())
    }

    fn tell(&mut self, news: &News, hears: impl Fn(Option<Who>) -> bool) {
        self.peers
            .values_mut()
            .filter(|peer| hears(peer.who))
            .for_each(|peer| peer.news.push(news.clone()));
    }

    fn handle(&mut self, connection: Connection, message: ClientMessage) -> Result<(), Refusal> {
        let now = self.time();
        let Some(peer) = self.peers.get_mut(&connection) else { return Ok(()) };
        let (who, request) = match (message, peer.who) {
            (ClientMessage::Heartbeat { ack, .. }, _) => {
                peer.last_ack = peer.last_ack.max(seconds(ack).min(now));
                return Ok(());
            }
            (ClientMessage::Leave, _) => return Err(Refusal::Left),
            (ClientMessage::Pair(request), Some(who)) => (who, request),
            _ => return Err(Refusal::Garbage),
        };
        match request {
            // It was sent before its client knew of a change to the whole play.
            Request::Revise(state, _) | Request::Plan(state, _)
                if state != peer.states || peer.due.is_some() => {}
            Request::Revise(_, revision) if revision.who == who && self.play.revise(&revision) => {
                self.tell(&News::Revised(revision), |hearer| hearer != Some(who))
            }
            Request::Revise(..) => peer.due = Some(Cause::Synchronised),
            Request::Plan(_, plan) => {
                self.plans[who as usize] = plan.filter(|plan| self.play.allows(who, plan));
                self.tell(&News::Plan(self.plans[who as usize].clone()), |hearer| {
                    hearer == Some(other(who))
                });
                // One who has changed its plan is not ready after all.
                self.proposal.take_if(|proposal| *proposal == (who, Wish::Go));
            }
            Request::Wish(wish)
                if self
                    .proposal
                    .take_if(|asked| *asked == (other(who), wish.clone()))
                    .is_some() =>
            {
                self.grant(wish)
            }
            Request::Wish(wish) => {
                if self.is_possible(&wish) {
                    self.proposal = Some((who, wish));
                }
            }
            Request::Decline => {
                if self.proposal.take().is_some_and(|proposal| proposal.0 != who) {
                    self.tell(&News::Declined(who), |_| true);
                }
            }
            Request::Point(place)
                if place.is_finite() && now >= peer.pointed_at + POINTING_INTERVAL =>
            {
                peer.pointed_at = now;
                self.tell(&News::Pointed(who, place), |_| true);
            }
            Request::Point(_) => {}
        }
        Ok(())
    }

    fn is_possible(&self, wish: &Wish) -> bool {
        match wish {
            Wish::Go => !self.is_running,
            Wish::Pause => self.is_running,
            Wish::Rewind(time) => (0.0..f64::MAX).contains(time),
            Wish::Hint => self.hints < self.play.level.hints().len(),
            Wish::Level(id) => twin_levels().iter().any(|shipped| shipped.id() == id),
        }
    }

    fn grant(&mut self, wish: Wish) {
        let cause = match wish {
            Wish::Hint => return self.hints += 1,
            Wish::Pause => return self.is_running = false,
            Wish::Go if self.plans == [None, None] => return self.is_running = true,
            Wish::Go => {
                self.play.run(self.plans.clone());
                Cause::Planned
            }
            Wish::Rewind(time) => {
                self.play.rewind(time.min(self.play.time));
                Cause::Rewound
            }
            Wish::Level(id) => {
                let Ok(level) = twin_level(Some(&id)) else { return };
                (self.play, self.id, self.hints) =
                    (Play::new(level, Default::default(), 0.0), Some(id), 0);
                Cause::Begun
            }
        };
        (self.is_running, self.take, self.plans) =
            (cause == Cause::Planned, self.take.wrapping_add(1), [None, None]);
        self.peers.values_mut().for_each(|peer| peer.due = Some(cause));
    }

    fn seating(&self) -> Seating {
        let lags = |peer: &&Peer| {
            self.is_running && peer.who.is_some() && self.time() - peer.last_ack > limits::LAG
        };
        let player = |who: Who| {
            Some((
                self.players[who as usize].as_ref()?.name.clone(),
                self.connection_of(who).is_some(),
            ))
        };
        Seating {
            players: Who::ALL.map(player),
            watchers: self.peers.values().filter(|peer| peer.who.is_none()).count(),
            is_running: self.is_running,
            held_for: self.peers.values().find(lags).and_then(|peer| peer.who),
            proposal: self.proposal.clone(),
            hints: self.hints,
            is_stored: self.is_stored,
        }
    }

    fn send_frames(&mut self, seating: &Seating) {
        for (&connection, peer) in &mut self.peers {
            let mut news = std::mem::take(&mut peer.news);
            if let Some(cause) = peer.due.take() {
                peer.states += 1;
                let (number, who, take, entries) =
                    (peer.states, peer.who, self.take, self.play.entries.clone());
                let level = (without_comments(self.play.level.source()), self.id.clone());
                let plan = who.map(|who| News::Plan(self.plans[other(who) as usize].clone()));
                news = [News::State { number, cause, who, level, take, entries }]
                    .into_iter()
                    .chain(plan)
                    .collect();
            }
            if peer.seating.as_ref() != Some(seating) {
                news.push(News::Seating(peer.seating.insert(seating.clone()).clone()));
            }
            if !news.is_empty() || self.ticks.is_multiple_of(TICKS_PER_FRAME) {
                let frame = PairFrame { time: tick_time(self.ticks), played: self.play.time, news };
                self.outputs.push(Output::Send(connection, encode(&frame)));
            }
        }
    }
}

impl Host for PairRoom {
    fn join(&mut self, connection: Connection, hello: &Hello, admission: Admission) {
        if let Err(refusal) = self.admit(connection, hello, admission) {
            self.outputs.push(Output::Close(connection, refusal));
        }
    }

    fn receive(&mut self, connection: Connection, bytes: &[u8], _: f64) {
        if let Err(refusal) = decode(bytes).and_then(|message| self.handle(connection, message)) {
            self.close(connection, refusal);
        }
    }

    fn disconnect(&mut self, connection: Connection) {
        if let Some(who) = self.peers.remove(&connection).and_then(|peer| peer.who) {
            (self.is_running, self.plans[who as usize]) = (false, None);
            let now = self.time();
            self.players[who as usize].iter_mut().for_each(|player| player.away_since = now);
            self.proposal.take_if(|proposal| proposal.0 == who || proposal.1 == Wish::Pause);
            self.tell(&News::Plan(None), |hearer| hearer.is_some());
        }
    }

    fn close(&mut self, connection: Connection, refusal: Refusal) {
        let Some(who) = self.peers.get(&connection).map(|peer| peer.who) else { return };
        self.disconnect(connection);
        if let Some(who) = who.filter(|_| !refusal.keeps_seat()) {
            self.players[who as usize] = None;
        }
        self.outputs.push(Output::Close(connection, refusal));
    }

    fn next_tick(&self) -> f64 {
        seconds(tick_time(self.ticks + 1))
    }

    fn tick(&mut self) -> Result<(), Refusal> {
        self.ticks += 1;
        let is_silent =
            |peer: &(&Connection, &Peer)| self.time() - peer.1.last_ack > limits::SILENCE;
        for connection in
            self.peers.iter().filter(is_silent).map(|peer| *peer.0).collect::<Vec<_>>()
        {
            self.close(connection, Refusal::Silent);
        }
        let seating = self.seating();
        if self.is_running && seating.held_for.is_none() && !self.play.advance(TICK) {
            self.is_running = false;
            self.proposal.take_if(|proposal| proposal.1 == Wish::Pause);
        }
        self.send_frames(&seating);
        Ok(())
    }

    fn take_outputs(&mut self) -> Vec<Output> {
        std::mem::take(&mut self.outputs)
    }

    fn stats(&self) -> RoomStats {
        RoomStats {
            connected: self.peers.len(),
            seated: self.players.iter().flatten().count(),
            others_in_b: 0.0,
        }
    }

    fn stored(&self) -> StoredRoom {
        let player = |player: &Player| (player.name.clone(), player.ticket.clone());
        let pair = StoredPair {
            id: self.id.clone(),
            take: self.take,
            replay: self.play.replay(),
            time: self.play.time,
            hints: self.hints,
            players: self.players.each_ref().map(|seat| seat.as_ref().map(player)),
        };
        StoredRoom { level: self.play.level.source().into(), play: StoredPlay::Pair(pair) }
    }

    fn set_stored(&mut self, is_stored: bool) {
        self.is_stored = is_stored;
    }
}

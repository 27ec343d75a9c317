//! A room and its clients on a simulated network, in virtual time.

mod abilities;
mod conduct;
mod interest;
mod pair;
mod play;
mod returning;

use crate::protocol::{ServerFrame, decode};
use crate::*;
use propertime::{DVec2, Event, Sight};
use std::collections::{BTreeMap, VecDeque};

/// Seconds between two frames on a player's screen.
const STEP: f64 = 1.0 / 60.0;
/// Clients' clocks have nothing to do with the room's.
const LOCAL_OFFSET: f64 = 1234.5;

/// The one-way latency in seconds: its minimum, and the most jitter that is added.
#[derive(Clone, Copy)]
struct Delay(f64, f64);

const SLOW: Delay = Delay(0.2, 0.05);
const USUAL: Delay = Delay(0.1, 0.04);

struct Player {
    client: Client,
    connection: Connection,
    bot: Option<Bot>,
    /// Only watched players have a world to draw.
    client_world: Option<ClientWorld>,
    is_watched: bool,
    up: VecDeque<(f64, Vec<u8>)>,
    down: VecDeque<(f64, Vec<u8>)>,
    /// A watched player's frames, decoded as the room sent them.
    frames: Vec<ServerFrame>,
    bytes: usize,
    closed: Option<Refusal>,
    is_asleep: bool,
}

/// A room whose ships' true places can be asked for.
trait Observed: Host {
    fn event_of(&self, _seat: u32) -> Option<Event> {
        None
    }
}

impl Observed for Room {
    fn event_of(&self, seat: u32) -> Option<Event> {
        self.ship(seat).map(|ship| ship.frame.origin)
    }
}

impl Observed for PairRoom {}

struct Network<H = Room> {
    room: H,
    /// The room's time 0, on the network's clock.
    opened: f64,
    players: Vec<Player>,
    delay: Delay,
    random: fastrand::Rng,
    now: f64,
    connections: Connection,
    /// Where each seat's ship truly was at each tick.
    history: BTreeMap<u32, Vec<Event>>,
}

fn rules(mode: Mode, level: &str) -> Rules {
    Rules::new(
        mode,
        propertime_level::Level::parse("test", &format!("format = 1\n{level}")).unwrap(),
    )
    .unwrap()
}

fn arena(players: u32) -> Rules {
    Rules::from_options(Mode::Tag, &RoomOptions { players, ..RoomOptions::default() }).unwrap()
}

impl Network {
    fn new(rules: Rules, interest: Interest, delay: Delay) -> Self {
        Self::of(Room::new(rules, interest), delay)
    }

    fn place(&self, index: usize) -> DVec2 {
        self.room.event_of(self.seat(index)).unwrap().position
    }
}

impl<H: Observed> Network<H> {
    fn of(room: H, delay: Delay) -> Self {
        Self {
            room,
            opened: 0.0,
            players: Vec::new(),
            delay,
            random: fastrand::Rng::with_seed(7),
            now: 0.0,
            connections: 0,
            history: BTreeMap::new(),
        }
    }

    fn add(&mut self, is_bot: bool, is_watched: bool) -> usize {
        let (index, (up, down, frames, client_world, closed)) =
            (self.players.len(), Default::default());
        let (client, bot) =
            (Client::new(Hello::new(format!("p{index}"))), is_bot.then(|| Bot::new(index as u64)));
        self.players.push(Player {
            client,
            connection: 0,
            bot,
            client_world,
            is_watched,
            up,
            down,
            frames,
            bytes: 0,
            closed,
            is_asleep: false,
        });
        self.connect(index);
        index
    }

    fn connect(&mut self, index: usize) {
        self.connections += 1;
        let player = &mut self.players[index];
        (player.connection, player.closed, player.up, player.down, player.bytes) =
            (self.connections, None, VecDeque::new(), VecDeque::new(), 0);
        player.client.connect(self.now + LOCAL_OFFSET);
    }

    fn send_input(&mut self, index: usize, act: PlayerInput) {
        assert!(self.players[index].client.send_input(act, self.now + LOCAL_OFFSET));
    }

    fn seat(&self, index: usize) -> u32 {
        self.players[index].client.status().unwrap().seat
    }

    fn client_world(&self, index: usize) -> &ClientWorld {
        self.players[index].client_world.as_ref().unwrap()
    }

    /// Drops a player's connection, with all that is under way on it, and opens another.
    fn reconnect(&mut self, index: usize) {
        self.room.disconnect(self.players[index].connection);
        self.players[index].client.disconnect();
        self.connect(index);
    }

    /// Kills the server, and starts it again with `room`.
    fn restart(&mut self, room: H) {
        (self.room, self.opened, self.history) = (room, self.now, BTreeMap::new());
        (0..self.players.len()).for_each(|index| self.reconnect(index));
    }

    fn run(&mut self, seconds: f64) {
        (0..(seconds / STEP).round() as u32).for_each(|_| self.step());
    }

    fn step(&mut self) {
        self.now += STEP;
        let (now, local, Delay(least, jitter)) = (self.now, self.now + LOCAL_OFFSET, self.delay);
        let mut arrival = || now + least + jitter * self.random.f64();
        for player in &mut self.players {
            while let Some((arrived, bytes)) = player.up.pop_front_if(|message| message.0 <= now) {
                match Hello::read(&bytes).ok().filter(|_| player.bytes == 0) {
                    Some(hello) => self.room.join(
                        player.connection,
                        &hello,
                        Admission::unlocked(player.connection.into()),
                    ),
                    None => self.room.receive(player.connection, &bytes, arrived - self.opened),
                }
            }
        }
        while self.opened + self.room.next_tick() <= now {
            self.room.tick().unwrap();
            for seat in 0..self.players.len() as u32 {
                self.history.entry(seat).or_default().extend(self.room.event_of(seat));
            }
        }
        for output in self.room.take_outputs() {
            let (Output::Send(connection, _) | Output::Close(connection, _)) = output;
            let Some(player) =
                self.players.iter_mut().find(|player| player.connection == connection)
            else {
                continue;
            };
            match output {
                Output::Send(_, bytes) => {
                    player.frames.extend(
                        decode(&bytes).ok().filter(|_| player.is_watched && player.bytes > 0),
                    );
                    player.bytes += bytes.len() + 2;
                    player.down.push_back((arrival(), bytes));
                }
                Output::Close(_, refusal) => player.closed = Some(refusal),
            }
        }
        for player in self.players.iter_mut().filter(|player| !player.is_asleep) {
            while let Some((_, bytes)) = player.down.pop_front_if(|message| message.0 <= now) {
                player.client.receive(&bytes, local).unwrap();
            }
            if let Some(bot) = &mut player.bot {
                bot.fly(&mut player.client, local);
            }
            if player.is_watched {
                ClientWorld::update(&mut player.client_world, &mut player.client, local);
            }
            player.up.extend(
                player.client.take_messages(local).into_iter().map(|bytes| (arrival(), bytes)),
            );
        }
    }

    /// Where a seat's ship truly was, if the room has got that far.
    fn truth(&self, seat: u32, time: f64) -> Option<DVec2> {
        let events = &self.history[&seat];
        let after = events.partition_point(|event| event.time < time);
        let (from, to) = (events.get(after.checked_sub(1)?)?, events.get(after)?);
        Some(from.position.lerp(to.position, (time - from.time) / (to.time - from.time)))
    }

    /// The events at which a player's screen has the other ships.
    fn sightings(&self, index: usize) -> BTreeMap<u32, Event> {
        let (client_world, world) = (self.client_world(index), self.client_world(index).world());
        let view = world.scenery_view(world.player().unwrap(), Sight::Seen).unwrap();
        client_world
            .ships()
            .filter_map(|ship| {
                Some((ship.seat, view.event_at(view.object(ship.object)?.centre()?.position)?))
            })
            .collect()
    }
}

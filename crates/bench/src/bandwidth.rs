//! The bytes that each kind of interest sends to a thousand bots. It runs in virtual time, because one
//! core cannot send everything to everyone as fast as it happens.

use crate::Outcome;
use crate::timing::verdict;
use propertime_net::{
    Admission, Bot, Hello, Host, Interest, Mode, Output, Room, RoomOptions, Rules,
};

const PLAYERS: usize = 1000;
/// Seconds before the measurement, in which light crosses the arena.
const WARM_UP: f64 = 30.0;
/// Seconds that are measured.
const MEASURED: f64 = 10.0;
/// The one-way latency, in seconds.
const DELAY: f64 = 0.01;

/// The bytes sent per player per second, including WebSocket framing.
fn bytes(interest: Interest) -> Outcome<f64> {
    let mut options = RoomOptions::default();
    options.players = PLAYERS as u32;
    let (mut room, mut bots, mut bytes) =
        (Room::new(Rules::from_options(Mode::Tag, &options)?, interest), Vec::new(), 0);
    while room.time() < WARM_UP + MEASURED {
        for number in (bots.len()..PLAYERS).take(11) {
            let hello = Hello::new(format!("bot {number}"));
            room.join(number as u64, &hello, Admission::unlocked(number as u128));
            bots.push((Bot::client(hello), Bot::new(number as u64)));
        }
        room.tick()?;
        let now = room.time() + DELAY;
        for output in room.take_outputs() {
            let Output::Send(connection, frame) = output else {
                return Err("a bot was dropped".into());
            };
            let (client, bot) = &mut bots[connection as usize];
            bytes += usize::from(room.time() > WARM_UP)
                * (frame.len() + if frame.len() < 126 { 2 } else { 4 });
            client.receive(&frame, now)?;
            bot.fly(client, now);
            client
                .take_messages(now)
                .iter()
                .for_each(|message| room.receive(connection, message, now + DELAY));
        }
    }
    let rate = bytes as f64 / MEASURED / PLAYERS as f64;
    println!(
        "{interest:?}: {rate:.0} bytes per player per second, {:.1} others in B",
        room.stats().others_in_b
    );
    Ok(rate)
}

pub fn run() -> Outcome<bool> {
    let [view, radius, all] =
        [bytes(Interest::View)?, bytes(Interest::Radius)?, bytes(Interest::All)?];
    let is_met = view <= 0.5 * radius && view <= 0.1 * all;
    println!(
        "View sends {:.3} of Radius and {:.3} of All  {}",
        view / radius,
        view / all,
        verdict(is_met)
    );
    Ok(is_met)
}

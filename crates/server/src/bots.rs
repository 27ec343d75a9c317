//! Real clients, flown by [`Bot`]s, to put a load on a server.

use crate::SocketEvent;
use crate::dial::{Stream, dial, event_of};
use futures_util::{SinkExt, StreamExt};
use propertime_net::{Bot, Client, Hello, RoomAddress};
use std::time::Duration;
use tokio::time::{Instant, sleep_until, timeout};

/// Between two bots' arrivals, and between two looks of one at its controls.
const STAGGER: Duration = Duration::from_millis(3);
const GLANCE: f64 = 0.1;

/// How a load of bots fared.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BotReport {
    /// How many were welcomed.
    pub connected: u32,
    /// How many of those lost their connection before the end.
    pub dropped: u32,
    /// Of all that they received, with WebSocket's framing.
    pub bytes_per_player_per_second: f64,
    /// Why the first one failed that did.
    pub first_failure: Option<String>,
}

#[derive(Default)]
struct Flight {
    bytes: usize,
    /// From its welcome to its last message.
    seconds: Option<f64>,
}

/// Has `players` join with `hello`, each with its number after its name, and fly for `duration` once
/// the last has set out.
pub fn run_bots(
    address: &RoomAddress,
    hello: &Hello,
    players: u32,
    duration: Duration,
) -> std::io::Result<BotReport> {
    crate::allow_sockets(players as usize);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let start = Instant::now();
    let bot = |number: u32| {
        let (address, mut hello, end) =
            (address.clone(), hello.clone(), start + STAGGER * players + duration);
        hello.name = format!("{} {}", hello.name, number + 1);
        runtime.spawn(async move {
            sleep_until(start + STAGGER * number).await;
            let mut flight = Flight::default();
            let outcome = async {
                fly(
                    dial(&address).await?,
                    Bot::client(hello),
                    Bot::new(number.into()),
                    end,
                    &mut flight,
                )
                .await
            }
            .await;
            (flight, outcome)
        })
    };
    let (mut report, mut bytes, mut seconds) = (BotReport::default(), 0, 0.0);
    for task in (0..players).map(bot).collect::<Vec<_>>() {
        let (flight, outcome) = runtime.block_on(task)?;
        report.connected += u32::from(flight.seconds.is_some());
        report.dropped += u32::from(flight.seconds.is_some() && outcome.is_err());
        report.first_failure = report.first_failure.or(outcome.err());
        (bytes, seconds) = (bytes + flight.bytes, seconds + flight.seconds.unwrap_or(0.0));
    }
    Ok(BotReport {
        bytes_per_player_per_second: bytes as f64 / f64::max(seconds, GLANCE),
        ..report
    })
}

/// A bot acts when a frame wakes it, so a thousand of them need no timers.
async fn fly(
    mut stream: Stream,
    mut client: Client,
    mut bot: Bot,
    end: Instant,
    flight: &mut Flight,
) -> Result<(), String> {
    let (start, mut welcomed, mut next_glance) = (Instant::now(), None, 0.0);
    client.connect(0.0);
    loop {
        let (now, is_over) =
            (start.elapsed().as_secs_f64(), welcomed.is_some() && Instant::now() >= end);
        if is_over {
            client.leave();
        } else if now >= next_glance {
            next_glance = now + GLANCE;
            bot.fly(&mut client, now);
        }
        for message in client.take_messages(now) {
            stream.send(message.into()).await.map_err(|error| error.to_string())?;
        }
        if is_over {
            let _ = timeout(Duration::from_secs(2), async {
                while let Some(Ok(_)) = stream.next().await {}
            })
            .await;
            return Ok(());
        }
        let message =
            timeout(Duration::from_secs_f64(propertime_net::limits::SILENCE), stream.next()).await;
        match event_of(message.map_err(|_| "the server fell silent")?) {
            Some(SocketEvent::Message(bytes, _)) => {
                let now = start.elapsed().as_secs_f64();
                client.receive(&bytes, now).map_err(|refusal| refusal.to_string())?;
                flight.bytes += bytes.len() + if bytes.len() < 126 { 2 } else { 4 };
                flight.seconds = Some(now - *welcomed.get_or_insert(now));
            }
            Some(SocketEvent::Closed(_, reason)) => return Err(reason),
            _ => {}
        }
    }
}

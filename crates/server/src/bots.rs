//! Real clients, flown by [`Bot`]s, to put a load on a server.

use crate::SocketEvent;
use crate::socket::{Stream, connect, event_of};
use futures_util::{SinkExt, StreamExt};
use propertime_net::{Bot, Client, Hello, RoomAddress};
use std::time::Duration;
use tokio::time::{Instant, sleep_until, timeout};

/// The delay between the connections of two bots.
const STAGGER: Duration = Duration::from_millis(3);
/// Seconds between two updates of a bot's controls.
const CONTROL_INTERVAL: f64 = 0.1;

/// The result of [`run_bots`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BotReport {
    /// How many bots were welcomed by the room.
    pub connected: u32,
    /// How many of those lost their connection before the end.
    pub dropped: u32,
    /// The mean rate at which a bot received data, including WebSocket framing.
    pub bytes_per_player_per_second: f64,
    /// The error of the lowest-numbered bot that failed.
    pub first_failure: Option<String>,
}

#[derive(Default)]
struct BotStats {
    bytes: usize,
    /// The time from the bot's welcome to its last message; `None` if it was never welcomed.
    seconds: Option<f64>,
}

/// Connects `players` bots to each of `addresses`, each with its number after the name in `hello`. They fly until `duration`
/// after the last one has started.
pub fn run_bots(
    addresses: &[RoomAddress],
    hello: &Hello,
    players: u32,
    duration: Duration,
) -> std::io::Result<BotReport> {
    let (each, players) = (players, players * addresses.len() as u32);
    crate::raise_file_limit(players as usize);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let start = Instant::now();
    let bot = |number: u32| {
        let (address, mut hello, end) = (
            addresses[(number / each) as usize].clone(),
            hello.clone(),
            start + STAGGER * players + duration,
        );
        hello.name = format!("{} {}", hello.name, number + 1);
        runtime.spawn(async move {
            sleep_until(start + STAGGER * number).await;
            let mut stats = BotStats::default();
            let outcome = async {
                run_bot(
                    connect(&address).await?,
                    Bot::client(hello),
                    Bot::new(number.into()),
                    end,
                    &mut stats,
                )
                .await
            }
            .await;
            (stats, outcome)
        })
    };
    let (mut report, mut bytes, mut seconds) = (BotReport::default(), 0, 0.0);
    for task in (0..players).map(bot).collect::<Vec<_>>() {
        let (stats, outcome) = runtime.block_on(task)?;
        report.connected += u32::from(stats.seconds.is_some());
        report.dropped += u32::from(stats.seconds.is_some() && outcome.is_err());
        report.first_failure = report.first_failure.or(outcome.err());
        (bytes, seconds) = (bytes + stats.bytes, seconds + stats.seconds.unwrap_or(0.0));
    }
    Ok(BotReport {
        bytes_per_player_per_second: bytes as f64 / f64::max(seconds, CONTROL_INTERVAL),
        ..report
    })
}

/// Runs one bot until `end`. It acts when a frame wakes it, so a thousand bots need no tick timers.
async fn run_bot(
    mut stream: Stream,
    mut client: Client,
    mut bot: Bot,
    end: Instant,
    stats: &mut BotStats,
) -> Result<(), String> {
    let (start, mut welcomed, mut next_control) = (Instant::now(), None, 0.0);
    client.connect(0.0);
    loop {
        let (now, is_over) =
            (start.elapsed().as_secs_f64(), welcomed.is_some() && Instant::now() >= end);
        if is_over {
            client.leave();
        } else if now >= next_control {
            next_control = now + CONTROL_INTERVAL;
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
                stats.bytes += bytes.len() + if bytes.len() < 126 { 2 } else { 4 };
                stats.seconds = Some(now - *welcomed.get_or_insert(now));
            }
            Some(SocketEvent::Closed(_, reason)) => return Err(reason),
            _ => {}
        }
    }
}

//! Bots over loopback, with the server and its store on one core and the bots on another.
//! It needs Linux, for `taskset` and `/proc`.

use crate::Outcome;
use crate::timing::verdict;
use propertime_net::{Hello, Interest, Mode};
use propertime_server::{Server, Settings, Store, StoreLimits, run_bots};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

const PLAYERS: u32 = 1000;
/// After this time the room's history is full, so its memory should stop growing.
const SETTLED: Duration = Duration::from_secs(60);
/// The fraction by which memory may still grow after `SETTLED`.
const MAX_MEMORY_GROWTH: f64 = 0.1;

/// The sizes of room at which `view` is compared with `radius`, and the seconds for which it is.
const COMPARED: ([u32; 3], u64) = ([100, 300, 600], 15);

/// The work of a child process: `serve INTEREST`, or `bots ADDRESS SECONDS ROOMS PLAYERS`.
pub fn run_child(words: &[String]) -> Outcome<()> {
    if let [_, address, seconds, rooms, players] = words {
        let mut hello = Hello::new("bot");
        (hello.options.mode, hello.options.players) = (Some(Mode::Tag), players.parse()?);
        let rooms = (0..rooms.parse::<u32>()?).map(|room| format!("{address}/room/{room}").parse());
        let (rooms, duration) =
            (rooms.collect::<Result<Vec<_>, _>>()?, Duration::from_secs(seconds.parse()?));
        let report = run_bots(&rooms, &hello, hello.options.players, duration)?;
        println!("{} {}", report.connected - report.dropped, report.bytes_per_player_per_second);
        return Ok(());
    }
    let (folder, mut settings) = (tempfile::tempdir()?, Settings::default());
    settings.store =
        Some(Arc::new(Store::open(&folder.path().join("rooms"), StoreLimits::default())?));
    settings.interest = if words.last().is_some_and(|word| word == "radius") {
        Interest::Radius
    } else {
        Interest::View
    };
    let server = Server::start("127.0.0.1:0", settings)?;
    println!("{}", server.address());
    Ok(std::io::stdin().read_to_end(&mut Vec::new()).map(drop)?)
}

fn on_core(core: &str, role: &[&str]) -> Outcome<Child> {
    let mut command = Command::new("taskset");
    command.args(["-c", core]).arg(std::env::current_exe()?).arg("--role").args(role);
    Ok(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?)
}

fn first_line(child: &mut Child) -> Outcome<String> {
    Ok(BufReader::new(child.stdout.take().ok_or("no output")?)
        .lines()
        .next()
        .ok_or("no output")??)
}

/// Fetches the metrics whose names start with `name`: the rest of each name, and its value.
fn metrics(address: &str, name: &str) -> Outcome<Vec<(String, f64)>> {
    let (mut stream, mut text) = (std::net::TcpStream::connect(address)?, String::new());
    stream.write_all(b"GET /metrics HTTP/1.0\r\n\r\n")?;
    stream.read_to_string(&mut text)?;
    let entries = text
        .lines()
        .filter_map(|line| line.strip_prefix("propertime_")?.strip_prefix(name)?.rsplit_once(' '));
    Ok(entries.filter_map(|(rest, value)| Some((rest.to_owned(), value.parse().ok()?))).collect())
}

/// A process's resident memory in megabytes, and its CPU time so far in seconds.
pub fn usage(process: u32) -> Outcome<(f64, f64)> {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat"))?;
    let fields: Vec<f64> = stat
        .rsplit(") ")
        .next()
        .unwrap_or_default()
        .split(' ')
        .map(|field| field.parse().unwrap_or(0.0))
        .collect();
    Ok((fields[21] * 4096.0 / 1e6, (fields[11] + fields[12]) / 100.0))
}

/// What has been measured of a server under load.
struct Figures {
    stayed: u32,
    in_b: f64,
    bytes: f64,
    /// Of one room.
    tick_rate: f64,
    slow_tick: f64,
    memory_growth: f64,
}

/// A thousand bots in one room.
pub fn run(seconds: u64) -> Outcome<bool> {
    let Figures { stayed, in_b, bytes, tick_rate, slow_tick, memory_growth } =
        load("view", [1, PLAYERS], seconds)?;
    let is_met = stayed == PLAYERS
        && in_b >= 50.0
        && bytes < 4000.0
        && tick_rate > 29.8
        && slow_tick <= 16.0
        && memory_growth < MAX_MEMORY_GROWTH;
    println!("  {}", verdict(is_met));
    Ok(is_met)
}

/// As many in rooms of two, for a minute.
pub fn run_pairs() -> Outcome<bool> {
    let is_met = load("view", [PLAYERS / 2, 2], 65)?.stayed == PLAYERS;
    println!("  {}", verdict(is_met));
    Ok(is_met)
}

/// What `view` sends over what `radius` does. The target is for the middle size.
pub fn run_interests() -> Outcome<bool> {
    let mut ratios = Vec::new();
    for players in COMPARED.0 {
        let [view, radius] =
            [load("view", [1, players], COMPARED.1)?, load("radius", [1, players], COMPARED.1)?];
        println!(
            "With {players} players, view sends {:.3} of radius",
            ratios.push_mut(view.bytes / radius.bytes)
        );
    }
    println!("  {}", verdict(ratios[1] <= 0.5));
    Ok(ratios[1] <= 0.5)
}

fn load(interest: &str, [rooms, players]: [u32; 2], seconds: u64) -> Outcome<Figures> {
    let mut server = on_core("0", &["serve", interest])?;
    let address = first_line(&mut server)?;
    let role = ["bots", &address, &seconds.to_string(), &rooms.to_string(), &players.to_string()];
    let (mut bots, start) = (on_core("1", &role)?, Instant::now());
    let (mut memory, mut in_b, mut last) = (Vec::new(), Vec::new(), None);
    while start.elapsed().as_secs() + 5 <= seconds {
        std::thread::sleep(Duration::from_millis(4990));
        in_b.extend(metrics(&address, "others_in_b")?.first().map(|metric| metric.1));
        let (megabytes, cpu) = usage(server.id())?;
        memory.extend(
            (start.elapsed() >= SETTLED.min(Duration::from_secs(seconds / 2))).then_some(megabytes),
        );
        last =
            Some((metrics(&address, "tick_seconds_bucket")?, cpu, start.elapsed().as_secs_f64()));
    }
    let said = first_line(&mut bots)?;
    bots.wait()?;
    server.wait()?;
    let (stayed, bytes) = said.split_once(' ').ok_or("no report")?;
    let (stayed, bytes): (u32, f64) = (stayed.parse()?, bytes.parse()?);
    let (buckets, cpu, elapsed) = last.ok_or("the run is too short")?;
    let ticks = buckets.last().ok_or("no ticks")?.1;
    let tick_rate = ticks / elapsed / f64::from(rooms);
    let under = |share: f64| {
        let bucket = buckets.iter().find(|bucket| bucket.1 >= share * ticks);
        1e3 * bucket
            .and_then(|bucket| bucket.0.split('"').nth(1)?.parse().ok())
            .unwrap_or(f64::INFINITY)
    };
    let (first, most, in_b) = (
        memory[0],
        memory.iter().copied().fold(0.0, f64::max),
        in_b.iter().sum::<f64>() / in_b.len() as f64,
    );
    println!(
        "{rooms} × {players} players, {interest}, {seconds} s: {stayed} stayed, {in_b:.1} others in B, {bytes:.0} bytes per player per second\n  {:.1} ticks a second, median under {:.0} ms, 99th percentile under {:.0} ms, {:.0}% of a core, memory {first:.1} MB and then at most {most:.1} MB",
        tick_rate,
        under(0.5),
        under(0.99),
        100.0 * cpu / elapsed
    );
    Ok(Figures {
        stayed,
        in_b,
        bytes,
        tick_rate,
        slow_tick: under(0.99),
        memory_growth: most / first - 1.0,
    })
}

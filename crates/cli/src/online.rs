//! `serve`, `join` and `bots`, with their arguments.

use crate::failure::Failure;
use crate::input::Play;
use crate::terminal::say;
use clap::{Args, ValueEnum};
use propertime_game::Start;
use propertime_level::files;
use propertime_net::{Hello, Interest, Mode, Refusal, RoomAddress, RoomOptions, limits, open_room};
use propertime_server::{Server, Settings, Store, StoreError, StoreLimits, run_bots};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

const MEGABYTE: u64 = 1_000_000;
const DAY: u64 = 86_400;

#[derive(Debug, Args)]
pub struct Serve {
    /// The address to listen on; 0.0.0.0:8080 lets other machines in
    #[arg(long, default_value = "127.0.0.1:8080", value_name = "HOST:PORT")]
    listen: String,
    /// What each player is sent
    #[arg(long, default_value = "view", ignore_case = true)]
    interest: InterestName,
    /// The game in a room whose first player asks for none
    #[arg(long, default_value = "free", ignore_case = true)]
    mode: ModeName,
    /// Likewise its level: a file, a link, or the id of a built-in one [default: the mode's own]
    #[arg(long, value_name = "LEVEL")]
    level: Option<PathBuf>,
    #[command(flatten)]
    settings: crate::arguments::Settings,
    /// The folder of the web build [default: `site`, here or beside the program, if there is one]
    #[arg(long, value_name = "FOLDER")]
    site: Option<PathBuf>,
    /// A password for every room; other users of this machine can read a command line
    #[arg(long, env = "PROPERTIME_PASSWORD", hide_env_values = true)]
    password: Option<String>,
    /// A file whose first line is that password, or - for standard input
    #[arg(long, value_name = "FILE")]
    password_file: Option<PathBuf>,
    /// The file in which rooms are kept [default: rooms-PORT.sqlite in the folder of the game's saves]
    #[arg(long, value_name = "FILE")]
    store: Option<PathBuf>,
    /// Keep no rooms across a restart
    #[arg(long, conflicts_with = "store")]
    no_store: bool,
    /// The most megabytes that the store may have
    #[arg(long, default_value_t = StoreLimits::default().bytes / MEGABYTE, value_name = "MB", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    store_limit: u64,
    /// A stored room is removed once nobody has joined it for this many days
    #[arg(long, default_value_t = StoreLimits::default().idle.as_secs() / DAY, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=100_000))]
    keep_days: u64,
    /// The most rooms at once
    #[arg(long, default_value_t = Settings::default().max_rooms, value_name = "N")]
    max_rooms: usize,
    /// The most connections at once
    #[arg(long, default_value_t = Settings::default().max_connections, value_name = "N")]
    max_connections: usize,
    /// The most connections from one address other than this machine's
    #[arg(long, default_value_t = Settings::default().max_per_address, value_name = "N")]
    max_per_address: usize,
}

#[derive(Debug, Args)]
pub struct RoomArgs {
    /// The room, as in ws://localhost:8080/room/lobby
    url: RoomAddress,
    /// The room's password, which whoever opens it sets; other users of this machine can read a command line
    #[arg(long, conflicts_with = "password_file")]
    password: Option<String>,
    /// A file whose first line is that password, or - for standard input
    #[arg(long, value_name = "FILE")]
    password_file: Option<PathBuf>,
    /// The game, if this opens the room [default: the server's; tag for bots]
    #[arg(long, ignore_case = true)]
    mode: Option<ModeName>,
    /// The id of a built-in level, if this opens the room
    #[arg(long, value_name = "ID")]
    level: Option<String>,
}

#[derive(Debug, Args)]
pub struct Join {
    #[command(flatten)]
    room: RoomArgs,
    /// The name that others see [default: the one that was last used]
    #[arg(long)]
    name: Option<String>,
}

#[derive(Debug, Args)]
pub struct Bots {
    #[command(flatten)]
    room: RoomArgs,
    /// How many bots
    #[arg(long, default_value = "10", value_name = "N", value_parser = clap::value_parser!(u32).range(1..=limits::PLAYERS as i64))]
    players: u32,
    /// For how long they fly
    #[arg(long, default_value = "10", value_name = "S", value_parser = duration)]
    seconds: Duration,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum ModeName {
    /// Free flight
    Free,
    /// Through the rings, in rounds
    Race,
    /// Laser tag
    Tag,
    /// The puzzles for twins, for two players
    Together,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum InterestName {
    /// A circle around the player, a larger one ahead, and what is coming at it
    View,
    /// One circle that reaches as far
    Radius,
    /// Everything
    All,
}

impl From<ModeName> for Mode {
    fn from(name: ModeName) -> Self {
        [Self::Free, Self::Race, Self::Tag, Self::Together][name as usize]
    }
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().filter(|seconds| (0.0..=1e7).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds, from 0 to 1e7")
}

/// The first line of `file` if there is one, or else `given`. An empty password is an error, since it
/// would leave open a room that was meant to be locked.
fn password(given: Option<&str>, file: Option<&Path>) -> Result<Option<String>, Failure> {
    let text = match file {
        Some(path) if path == "-" => {
            let line = io::stdin().lines().next().transpose();
            line.map_err(|error| files::unreadable("standard input", &error))?.unwrap_or_default()
        }
        Some(path) => files::read(path)?,
        None => return given.map(not_empty).transpose(),
    };
    not_empty(text.trim_start_matches('\u{feff}').split(['\r', '\n']).next().unwrap_or_default())
        .map(Some)
}

fn not_empty(password: &str) -> Result<String, Failure> {
    Some(password.to_owned()).filter(|password| !password.is_empty()).ok_or_else(|| {
        Failure::Usage(
            "the password is empty, and would protect nothing; for an open room, give none".into(),
        )
    })
}

impl RoomArgs {
    fn hello(&self, name: &str) -> Result<Hello, Failure> {
        let mut hello = Hello::new(name);
        hello.password =
            password(self.password.as_deref(), self.password_file.as_deref())?.unwrap_or_default();
        (hello.options.mode, hello.options.level) = (self.mode.map(Mode::from), self.level.clone());
        Ok(hello)
    }
}

impl Serve {
    /// The usual file is named for the port, so that servers on one machine do not share one. Nobody could come back
    /// to a port that the system picks, so that has none.
    fn usual_store(&self) -> Option<PathBuf> {
        let port = self.listen.rsplit(':').next()?.parse::<u16>().ok().filter(|&port| port != 0)?;
        Some(propertime_game::data_folder()?.join(format!("rooms-{port}.sqlite")))
    }

    fn open_store(&self) -> Result<Option<Store>, Failure> {
        let Some(path) =
            self.store.clone().or_else(|| self.usual_store()).filter(|_| !self.no_store)
        else {
            return Ok(None);
        };
        let limits = StoreLimits {
            bytes: self.store_limit * MEGABYTE,
            idle: Duration::from_secs(self.keep_days * DAY),
        };
        match Store::open(&path, limits) {
            Ok(store) => {
                tracing::info!(store = %path.display(), "rooms are stored");
                Ok(Some(store))
            }
            // A service often has no home to write to. Its players are told that their room is not kept.
            Err(cause @ StoreError::Unusable(_)) if self.store.is_none() && !path.exists() => {
                tracing::warn!(store = %path.display(), %cause, "rooms are not stored; name a file with --store");
                Ok(None)
            }
            Err(cause) => Err(Failure::Online(format!(
                "{}: {cause}; name another with --store",
                path.display()
            ))),
        }
    }
}

pub fn serve(call: Serve) -> Result<(), Failure> {
    let mut settings = Settings::default();
    (settings.mode, settings.interest) = (
        call.mode.into(),
        [Interest::View, Interest::Radius, Interest::All][call.interest as usize],
    );
    (settings.max_rooms, settings.max_connections, settings.max_per_address) =
        (call.max_rooms, call.max_connections, call.max_per_address);
    settings.password = password(call.password.as_deref(), call.password_file.as_deref())?;
    if let Some(path) = &call.level {
        let level = Play::open(path, None, &call.settings)?.level;
        open_room(
            settings.mode,
            &RoomOptions::default(),
            Some(settings.level.insert(level)),
            settings.interest,
        )
        .map_err(|refusal| Failure::Online(format!("--level: {refusal}")))?;
    } else {
        call.settings.expect_none()?;
    }
    let is_site = |folder: &PathBuf| folder.join("propertime_bg.wasm").is_file();
    let usual = [
        Some("site".into()),
        std::env::current_exe().ok().map(|program| program.with_file_name("site")),
    ];
    settings.site = match call.site.clone() {
        Some(folder) if !is_site(&folder) => {
            return Err(Failure::Usage(format!(
                "{}: this is not the web build; `cargo xtask site` makes it",
                folder.display()
            )));
        }
        named => named.or(usual.into_iter().flatten().find(is_site)),
    };
    let logs = tracing_subscriber::fmt()
        .with_writer(io::stderr)
        .with_target(false)
        .log_internal_errors(false);
    if io::stderr().is_terminal() {
        logs.init()
    } else {
        logs.json().flatten_event(true).init()
    }
    settings.store = call.open_store()?.map(Arc::new);
    let failure = |error| Failure::Online(format!("cannot listen on {}: {error}", call.listen));
    let server = Server::start(&call.listen, settings).map_err(failure)?;
    server
        .wait_for_signal(|| {
            _ = say(format_args!("Rooms are at http://{}/room/NAME", server.address()))
        })
        .map_err(failure)
}

pub fn join(call: Join) -> Result<(), Failure> {
    if call.name.as_deref().is_some_and(|name| !limits::is_player_name(name)) {
        return Err(Failure::Usage(Refusal::Name.to_string()));
    }
    let hello = call.room.hello(&call.name.unwrap_or_default())?;
    Ok(propertime_game::open(Start::Join(call.room.url, hello))?)
}

pub fn bots(call: &Bots) -> Result<(), Failure> {
    let mut hello = call.room.hello("bot")?;
    (hello.options.mode, hello.options.players) =
        (hello.options.mode.or(Some(Mode::Tag)), call.players);
    let report = run_bots(std::slice::from_ref(&call.room.url), &hello, call.players, call.seconds)
        .map_err(|error| Failure::Online(error.to_string()))?;
    let (connected, dropped, rate) =
        (report.connected, report.dropped, report.bytes_per_player_per_second);
    match call.json {
        true => say(
            serde_json::json!({ "connected": connected, "dropped": dropped, "bytes_per_player_per_second": rate }),
        )?,
        false => say(format_args!(
            "{connected} of {} connected, {dropped} dropped, {rate:.0} bytes per player per second",
            call.players
        ))?,
    }
    report.first_failure.map_or(Ok(()), |cause| {
        Err(Failure::Online(format!("{}: {cause}", call.room.url.socket())))
    })
}

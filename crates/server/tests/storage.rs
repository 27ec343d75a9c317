//! Rooms across a restart, and stores that are full, damaged or another's.

use propertime_level::Level;
use propertime_net::{Arrival, Claim, Client, Hello, Mode, PlayerInput};
use propertime_server::{Server, Settings, Store, StoreError, StoreLimits};
use std::net::TcpStream;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

fn start(path: &Path, limits: StoreLimits, change: impl FnOnce(&mut Settings)) -> Server {
    let mut settings = Settings::default();
    settings.store = Some(Arc::new(Store::open(path, limits).unwrap()));
    change(&mut settings);
    Server::start("127.0.0.1:0", settings).unwrap()
}

fn usual(path: &Path) -> Server {
    start(path, StoreLimits::default(), |_| {})
}

struct Player {
    socket: WebSocket<TcpStream>,
    client: Client,
    start: Instant,
}

impl Player {
    /// Returns the server's reason if it refuses.
    fn join(server: &Server, room: &str, change: impl FnOnce(&mut Hello)) -> Result<Self, String> {
        let (stream, mut hello) =
            (TcpStream::connect(server.address()).unwrap(), Hello::new("Ada"));
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        change(&mut hello);
        let socket = tungstenite::client(format!("ws://{}/room/{room}", server.address()), stream)
            .unwrap()
            .0;
        let mut player = Self { socket, client: Client::new(hello), start: Instant::now() };
        player.client.connect(0.0);
        player.until(|client, now| client.is_live(now))?;
        player.until(|_, now| now > 0.3).map(|()| player)
    }

    fn come_back(server: &Server, room: &str, token: u128) -> Result<Self, String> {
        Self::join(server, room, |hello| {
            (hello.claim, hello.opens) = (Some(Claim { token, takes_over: true }), false)
        })
    }

    fn until(&mut self, holds: impl Fn(&Client, f64) -> bool) -> Result<(), String> {
        loop {
            let now = self.start.elapsed().as_secs_f64();
            assert!(now < 60.0, "it never came to pass");
            self.client
                .take_messages(now)
                .into_iter()
                .for_each(|message| _ = self.socket.send(message.into()));
            if holds(&self.client, now) {
                return Ok(());
            }
            match self.socket.read().unwrap() {
                Message::Close(frame) => return Err(frame.unwrap().reason.to_string()),
                message => self
                    .client
                    .receive(&message.into_data(), self.start.elapsed().as_secs_f64())
                    .unwrap(),
            }
        }
    }

    fn age(&mut self) -> f32 {
        let age = |client: &Client| {
            client
                .status()?
                .scores
                .iter()
                .find(|score| score.seat == client.status().unwrap().seat)?
                .age
        };
        self.until(|client, _| age(client).is_some()).unwrap();
        age(&self.client).unwrap()
    }
}

/// The bytes of the store's files, which are all that a kill would leave.
fn files(folder: &Path) -> Vec<(std::ffi::OsString, Vec<u8>)> {
    let entries = folder.read_dir().unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name(), std::fs::read(entry.path()).unwrap())).collect()
}

#[test]
fn a_locked_room_comes_back_with_its_ship_and_its_files_hold_no_secret() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rooms");
    let server = usual(&path);
    let mut player = Player::join(&server, "7b", |hello| {
        (hello.password, hello.options.mode) = ("open sesame".into(), Some(Mode::Tag))
    })
    .unwrap();
    assert!(player.client.send_input(PlayerInput::Brake, player.start.elapsed().as_secs_f64()));
    player.until(|client, _| client.status().unwrap().scores[0].age > Some(1.9)).unwrap();
    assert_eq!(Store::open(&path, StoreLimits::default()).err(), Some(StoreError::InUse));
    let (token, age) = (player.client.token().unwrap(), player.age());
    drop(server);
    for secret in [&b"open sesame"[..], &token.to_le_bytes(), token.to_string().as_bytes()] {
        assert!(
            files(folder.path())
                .iter()
                .all(|file| !file.1.windows(secret.len()).any(|bytes| bytes == secret))
        );
    }

    let server = usual(&path);
    assert!(
        Player::join(&server, "7b", |hello| hello.password = "guess".into())
            .is_err_and(|reason| reason.contains("password"))
    );
    let mut back = Player::come_back(&server, "7b", token).unwrap();
    assert_eq!(
        (back.client.take_arrival(), back.client.rules().unwrap().mode()),
        (Some(Arrival::Restored), Mode::Tag)
    );
    assert!(back.age() >= age && back.client.is_locked() && back.client.is_stored());
    assert!(Player::join(&server, "7b", |hello| hello.password = "open sesame".into()).is_ok());
    drop(server);

    let server =
        start(&path, StoreLimits::default(), |settings| settings.password = Some("another".into()));
    assert!(
        Player::come_back(&server, "7b", token).is_err_and(|reason| reason.contains("password"))
    );
}

#[test]
fn a_room_goes_when_its_players_have_left_or_it_has_lain_idle() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rooms");
    let server = usual(&path);
    let [mut leaver, stayer] =
        ["left", "idle"].map(|room| Player::join(&server, room, |_| {}).unwrap());
    leaver.until(|_, now| now > 2.5).unwrap();
    leaver.client.leave();
    leaver.until(|_, _| false).unwrap_err();
    drop(server);
    let server = usual(&path);
    assert!(
        Player::come_back(&server, "left", 0).is_err_and(|reason| reason.contains("no such room"))
    );
    assert!(Player::come_back(&server, "idle", stayer.client.token().unwrap()).is_ok());
    drop(server);
    rusqlite::Connection::open(&path)
        .unwrap()
        .execute("UPDATE rooms SET used = used - 31 * 86400", [])
        .unwrap();
    assert!(
        Player::come_back(&usual(&path), "idle", 0)
            .is_err_and(|reason| reason.contains("no such room"))
    );
}

#[test]
fn a_room_that_does_not_fit_says_so_and_costs_the_others_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (path, limits) =
        (folder.path().join("rooms"), StoreLimits { bytes: 100_000, ..StoreLimits::default() });
    let large =
        Level::parse("large", &format!("format = 1\n[player]\n#{}", "x".repeat(200_000))).unwrap();
    let server = start(&path, limits, |settings| settings.level = Some(large));
    let mut small =
        Player::join(&server, "small", |hello| hello.options.level = Some("twins".into())).unwrap();
    Player::join(&server, "large", |_| {}).unwrap().until(|client, _| !client.is_stored()).unwrap();
    let now = small.start.elapsed().as_secs_f64();
    small.until(|_, later| later > now + 1.0).unwrap();
    assert!(small.client.is_stored());
    drop(server);
    assert!(Player::come_back(&usual(&path), "small", small.client.token().unwrap()).is_ok());
}

#[test]
fn a_store_that_is_damaged_newer_or_anothers_is_refused_and_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rooms");
    let sound = include_bytes!("format-1.sqlite");
    let changed = |sql: &str| {
        std::fs::write(&path, sound).unwrap();
        rusqlite::Connection::open(&path).unwrap().execute_batch(sql).unwrap();
        std::fs::read(&path).unwrap()
    };
    let scribbled = [&sound[..4096], &[0xaa; 4096], &sound[8192..]].concat();
    let cases = [
        (b"rooms = []\n".repeat(20), "damaged"),
        (sound[..sound.len() / 2].to_vec(), "damaged"),
        (scribbled, "damaged"),
        (changed("PRAGMA user_version = 2"), "newer release"),
        (changed("PRAGMA application_id = 0"), "another program"),
    ];
    for (bytes, cause) in cases {
        std::fs::write(&path, &bytes).unwrap();
        let error = Store::open(&path, StoreLimits::default()).unwrap_err().to_string();
        assert!(error.contains(cause) && std::fs::read(&path).unwrap() == bytes, "{error}");
    }
    changed("UPDATE rooms SET play = 'scribble', used = unixepoch() WHERE name = 'tag'");
    assert!(
        Player::join(&usual(&path), "tag", |_| {}).is_err_and(|reason| reason.contains("damaged"))
    );
    let play = rusqlite::Connection::open(&path).unwrap().query_row(
        "SELECT play FROM rooms WHERE name = 'tag'",
        [],
        |row| row.get(0),
    );
    assert_eq!(play, Ok("scribble".to_owned()));
}

#[test]
fn rooms_that_were_stored_in_format_1_still_open() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rooms");
    std::fs::write(&path, include_bytes!("format-1.sqlite")).unwrap();
    let server =
        start(&path, StoreLimits { idle: Duration::MAX, ..StoreLimits::default() }, |_| {});
    let tokens = [218406473078632941323436850553859546873, 339818619064854169943554903410067259014];
    let mut ship = Player::come_back(&server, "tag", tokens[0]).unwrap();
    assert!(ship.age() > 1.0 && ship.client.rules().unwrap().mode() == Mode::Tag);
    assert!(Player::join(&server, "tag", |hello| hello.password = "sesame".into()).is_ok());
    let twin = Player::come_back(&server, "pair", tokens[1]).unwrap();
    let pair = twin.client.pair().unwrap();
    assert_eq!((pair.id(), pair.entries(propertime::Who::Player).len()), (Some("tea-for-two"), 1));
}

//! A server on this machine's loopback, with good clients and bad ones.

use propertime_level::Level;
use propertime_net::{Client, Hello, RoomAddress};
use propertime_server::{BotReport, Server, Settings, run_bots};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

fn start(change: impl FnOnce(&mut Settings)) -> Server {
    let mut settings = Settings::default();
    change(&mut settings);
    Server::start("127.0.0.1:0", settings).unwrap()
}

fn room(server: &Server, name: &str) -> RoomAddress {
    format!("{}/room/{name}", server.address()).parse().unwrap()
}

fn bots(address: &RoomAddress, hello: &Hello, seconds: u64) -> BotReport {
    run_bots(std::slice::from_ref(address), hello, 3, Duration::from_secs(seconds)).unwrap()
}

fn get(server: &Server, path: &str) -> String {
    let (mut stream, mut answer) = (TcpStream::connect(server.address()).unwrap(), String::new());
    write!(stream, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

fn send_hello(server: &Server, name: &str) -> WebSocket<TcpStream> {
    let stream = TcpStream::connect(server.address()).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let (mut socket, mut client) = (
        tungstenite::client(room(server, name).socket(), stream).unwrap().0,
        Client::new(Hello::new("bad")),
    );
    client.connect(0.0);
    socket.send(client.take_messages(0.0).remove(0).into()).unwrap();
    socket
}

fn close_reason(mut socket: WebSocket<TcpStream>) -> String {
    loop {
        if let Message::Close(frame) = socket.read().unwrap() {
            return frame.unwrap().reason.to_string();
        }
    }
}

#[test]
fn bad_clients_are_told_why_they_are_dropped_while_the_others_play_on() {
    let server = start(|_| {});
    let address = room(&server, "a");
    let good = std::thread::spawn(move || bots(&address, &Hello::new("bot"), 13));
    let deaf = send_hello(&server, "a");
    let cases = [
        (vec![Message::binary(vec![0xff; 9])], "not be understood"),
        (vec![Message::text("hello")], "not be understood"),
        (vec![Message::binary(vec![0; 5000])], "longer than"),
        (vec![Message::Pong(Default::default()); 400], "messages a second"),
    ];
    for (messages, cause) in cases {
        let mut socket = send_hello(&server, "a");
        socket.read().unwrap();
        messages.into_iter().for_each(|message| socket.send(message).unwrap());
        assert!(close_reason(socket).contains(cause), "{cause}");
    }
    let report = good.join().unwrap();
    assert_eq!((report.connected, report.dropped), (3, 0));
    assert!(close_reason(deaf).contains("stopped reading"));
    assert!(get(&server, "/metrics").contains("propertime_closed_total{reason=\"flood\"} 1\n"));
}

#[test]
fn a_room_that_fails_takes_no_other_with_it() {
    let doomed = "format = 1\n[gravity]\nkind = 'star'\ngm = 50\ntolerance = 1e-30\n[player]\nposition = [9, 0]\nvelocity = [0, 2]";
    let server = start(|settings| settings.level = Some(Level::parse("doomed", doomed).unwrap()));
    let (address, mut hello) = (room(&server, "sound"), Hello::new("bot"));
    hello.options.level = Some("twins".into());
    let good = std::thread::spawn(move || bots(&address, &hello, 2));
    let said = close_reason(send_hello(&server, "doomed"));
    assert!(said.starts_with("the room has failed"), "{said}");
    assert_eq!(good.join().unwrap().first_failure, None);
}

#[test]
fn rooms_connections_and_passwords_have_their_limits() {
    let server = start(|settings| (settings.max_rooms, settings.max_connections) = (1, 3));
    let mut first = send_hello(&server, "a");
    first.read().unwrap();
    let _second = send_hello(&server, "a");
    assert!(close_reason(send_hello(&server, "b")).contains("full"));
    assert!(bots(&room(&server, "a"), &Hello::new("bot"), 1).connected <= 1);

    let (server, mut hello) =
        (start(|settings| settings.password = Some("sesame".into())), Hello::new("bot"));
    assert!(close_reason(send_hello(&server, "a")).contains("password"));
    hello.password = "sesame".into();
    assert_eq!(bots(&room(&server, "a"), &hello, 0).connected, 3);
}

#[test]
fn a_password_for_a_room_that_has_none_is_refused() {
    let (server, mut hello) = (start(|_| {}), Hello::new("bot"));
    let mut opener = send_hello(&server, "a");
    opener.read().unwrap();
    hello.password = "sesame".into();
    let report = bots(&room(&server, "a"), &hello, 0);
    assert!(report.connected == 0 && report.first_failure.unwrap().contains("open to anyone"));
}

#[test]
fn players_are_not_sent_the_comments_of_the_hosts_level() {
    let level = Level::parse("mine", "format = 1 # /home/ada\ntitle = 'Mine'\n[player]").unwrap();
    let server = start(|settings| settings.level = Some(level));
    let welcome = send_hello(&server, "a").read().unwrap().into_data();
    let welcome = String::from_utf8_lossy(&welcome);
    assert!(welcome.contains("Mine") && !welcome.contains("/home/ada"));
}

#[test]
fn it_reports_its_health_sends_browsers_to_the_game_and_says_goodbye() {
    let server = start(|_| {});
    assert!(get(&server, "/healthz").ends_with("ok\n"));
    assert!(get(&server, "/room/7b").contains("location: ../#room=7b"));
    assert!(get(&server, "/room/7b/").contains("location: ../../#room=7b"));
    assert!(get(&server, "/room/%3Cb%3E").starts_with("HTTP/1.0 400"));
    let mut socket = send_hello(&server, "a");
    socket.read().unwrap();
    assert!(get(&server, "/metrics").contains("propertime_rooms 1\n"));
    drop(server);
    assert!(close_reason(socket).contains("shutting down"));
}

#[test]
fn a_client_of_the_first_release_is_told_to_reload() {
    let server = start(|_| {});
    let stream = TcpStream::connect(server.address()).unwrap();
    let mut socket = tungstenite::client(room(&server, "a").socket(), stream).unwrap().0;
    // Protocol 1, the name "Ada", and no password, options or token.
    socket.send(Message::binary(b"\x01\x03Ada\0\0\0\0\0".to_vec())).unwrap();
    assert!(close_reason(socket).contains("reload the page"));
}

#[test]
fn a_link_opens_no_room_and_leaving_is_no_lost_connection() {
    let (server, mut hello) = (start(|_| {}), Hello::new("bot"));
    assert_eq!(bots(&room(&server, "a"), &hello, 1).dropped, 0);
    hello.opens = false;
    assert!(bots(&room(&server, "b"), &hello, 0).first_failure.unwrap().contains("no such room"));
    let metrics = get(&server, "/metrics");
    assert!(
        metrics.contains("closed_total{reason=\"left\"} 3\n") && !metrics.contains("lost"),
        "{metrics}"
    );
}

#[test]
fn a_browser_must_ask_whether_its_copy_of_the_site_still_holds() {
    let site = tempfile::tempdir().unwrap();
    std::fs::write(site.path().join("index.html"), "Hello").unwrap();
    let page = get(&start(|settings| settings.site = Some(site.path().into())), "/");
    assert!(page.contains("cache-control: no-cache") && page.contains("last-modified:"), "{page}");
}

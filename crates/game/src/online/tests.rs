//! The game in a room, over real sockets.

use super::*;
use crate::platform::Store;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use propertime_server::{Server, Settings};
use std::time::{Duration, Instant};

type Window = Harness<'static, (Online, Profile, Option<String>)>;

fn join(server: &Server, name: &str, password: &str) -> Window {
    let (mut profile, mut hello) = (Profile::load(Store(None)), Hello::new(name));
    profile.set_language("en");
    hello.password = password.into();
    let online = Online::new(server.address().to_string().parse().unwrap(), hello);
    let show = |ui: &mut Ui, (online, profile, said): &mut (Online, Profile, Option<String>)| {
        *said = online.show(ui, profile, &PadReport::default()).flatten()
    };
    Harness::builder()
        .with_size([1280.0, 800.0])
        .with_context_setup(crate::theme::apply)
        .build_ui_state(show, (online, profile, None))
}

fn until(windows: &mut [Window], holds: impl Fn(&[Window]) -> bool) {
    let end = Instant::now() + Duration::from_secs(60);
    while !holds(windows) {
        assert!(Instant::now() < end, "it never came to pass");
        windows.iter_mut().for_each(Harness::step);
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn players_are_told_apart_by_name_without_any_colour() {
    let server = Server::start("127.0.0.1:0", Settings::default()).unwrap();
    let mut windows = ["Ada", "<b>", "<b>"].map(|name| join(&server, name, ""));
    until(&mut windows, |windows| {
        let (online, profile, _) = windows[0].state();
        let mut picture = None;
        Harness::new_ui(|ui| {
            picture = online.picture(&Viewport::new(ui, ui.max_rect(), 20.0, profile), profile)
        })
        .step();
        let names: std::collections::BTreeSet<_> =
            picture.iter().flat_map(|picture| picture.labels()).map(|label| &label.text).collect();
        names.iter().filter(|name| name.starts_with("<b>")).count() == 2
    });
}

#[test]
fn a_refusal_is_shown_and_a_server_that_comes_back_is_joined_again() {
    let server = Server::start("127.0.0.1:0", Settings::default()).unwrap();
    let (address, mut windows) =
        (server.address().to_string(), vec![join(&server, "Ada", "sesame")]);
    let looks_like_link =
        |windows: &[Window]| windows[0].state().0.connection.client.is_live(clock());
    until(&mut windows, looks_like_link);
    windows.push(join(&server, "Eve", "guess"));
    until(&mut windows, |windows| {
        windows[1].state().2.as_ref().is_some_and(|said| said.contains("password"))
    });
    drop(server);
    until(&mut windows, |windows| windows[0].query_by_label_contains("Connecting again").is_some());
    let _server = Server::start(&address, Settings::default()).unwrap();
    until(&mut windows, looks_like_link);
}

//! The game in a room, over real sockets.

use super::*;
use crate::platform::clock;
use crate::play::Session;
use eframe::egui::Key;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use propertime::{DVec2, Fate, Input};
use propertime_level::plan::Step;
use propertime_level::{Level, Replay};
use propertime_net::{Mode, Refusal};
use propertime_server::{Server, Settings};
use std::time::{Duration, Instant};

type Window = Harness<'static, (Online, Profile, Option<Request>)>;

const DOOR: &str = "format = 1\nhints = ['Mind the lever']\n[player]\n[twin]\nposition = [4, 4]\n\
    [[object]]\nid = 'lever'\ndevice = 'switch'\nposition = [4, 3]\n\
    [[object]]\nid = 'door'\ndevice = 'door'\ninput = 'lever'\nposition = [8, 0]\nradius = 2\n[[goal]]\nposition = [14, 0]";

fn serve(address: &str, change: impl FnOnce(&mut Settings)) -> Server {
    let mut settings = Settings::default();
    change(&mut settings);
    Server::start(address, settings).unwrap()
}

fn join_with(server: &Server, hello: Hello, store: Store) -> Window {
    let mut profile = Profile::load(Store(None));
    profile.set_language("en");
    let online = Online::new(server.address().to_string().parse().unwrap(), hello, store);
    let show = |ui: &mut Ui, (online, profile, said): &mut (Online, Profile, Option<Request>)| {
        *said = online.show(ui, profile, &PadReport::default(), false).or(said.take())
    };
    Harness::builder()
        .with_size([1280.0, 800.0])
        .with_context_setup(crate::theme::apply)
        .build_ui_state(show, (online, profile, None))
}

fn join(server: &Server, name: &str, password: &str) -> Window {
    let mut hello = Hello::new(name);
    hello.password = password.into();
    join_with(server, hello, Store(None))
}

#[track_caller]
fn until(windows: &mut [Window], mut holds: impl FnMut(&mut [Window]) -> bool) {
    let end = Instant::now() + Duration::from_secs(60);
    while !holds(windows) {
        assert!(Instant::now() < end, "it never came to pass");
        windows.iter_mut().for_each(Harness::step);
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
fn until_shown(windows: &mut [Window], index: usize, text: &str) {
    until(windows, |windows| windows[index].query_all_by_label_contains(text).next().is_some());
}

fn is_live(window: &Window) -> bool {
    window.state().0.connection.borrow().client.is_live(clock())
}

fn session(window: &mut Window) -> &mut Session {
    &mut window.state_mut().0.play_screen().unwrap().session
}

/// Ada flies the courier, Bob the twin, and Cy watches.
fn pair() -> (Server, Vec<Window>) {
    let level = Level::parse("door", DOOR).unwrap();
    let server = serve("127.0.0.1:0", |settings| {
        (settings.mode, settings.level) = (Mode::Together, Some(level))
    });
    let mut windows = Vec::new();
    for (name, text) in [("Ada", "Send a friend"), ("Bob", "Ready"), ("Cy", "You are watching")] {
        windows.push(join(&server, name, ""));
        let index = windows.len() - 1;
        until_shown(&mut windows, index, text);
    }
    (server, windows)
}

/// Ada presses a key, and Bob agrees.
#[track_caller]
fn agree(windows: &mut [Window], key: Key, question: &str) {
    windows[0].key_press(key);
    until_shown(windows, 1, question);
    windows[1].key_press(Key::Enter);
    until(windows, |windows| {
        windows.iter().all(|window| window.query_by_label_contains(question).is_none())
    });
}

#[test]
fn players_are_told_apart_by_names_that_do_not_overlap() {
    let server = serve("127.0.0.1:0", |_| {});
    let mut windows = ["Ada", "<b>", "<b>", "Wolfgang Amadeus", "Maria Theresia"]
        .map(|name| join(&server, name, ""));
    until(&mut windows, |windows| {
        let ((online, profile, _), mut picture) = (windows[0].state(), None);
        let client = &online.connection.borrow().client;
        let paint = |ui: &mut Ui| {
            picture = online
                .flight
                .viewport(ui, client, profile)
                .and_then(|viewport| online.flight.picture(client, &viewport, profile))
        };
        Harness::new_ui(paint).step();
        let labels: Vec<_> = picture.iter().flat_map(|picture| picture.labels()).collect();
        for (index, label) in labels.iter().enumerate() {
            assert!(labels[..index].iter().all(|other| (other.at[0] - label.at[0]).abs() > 24.0
                || (other.at[1] - label.at[1]).abs() > 14.0));
        }
        let names: std::collections::BTreeSet<_> = labels.iter().map(|label| &label.text).collect();
        names.iter().filter(|name| name.starts_with("<b>")).count() == 2 && names.len() >= 4
    });
}

#[test]
fn a_refusal_is_shown_and_so_is_why_a_server_went_and_what_was_lost() {
    let server = serve("127.0.0.1:0", |_| {});
    let (address, mut windows) =
        (server.address().to_string(), vec![join(&server, "Ada", "sesame")]);
    until_shown(&mut windows, 0, "Not stored");
    windows.push(join(&server, "Eve", "guess"));
    until(&mut windows, |windows| {
        windows[1].state().2 == Some(Request::Fail(Some(Refusal::Password.to_string())))
    });
    drop(server);
    until_shown(&mut windows, 0, "the server is shutting down. Connecting again");
    windows[0].state_mut().1.set_language("ko");
    until_shown(&mut windows, 0, "서버가 종료되고 있습니다");
    windows[0].state_mut().1.set_language("en");
    let _server = serve(&address, |_| {});
    until_shown(&mut windows, 0, "no longer had your ship");
    assert!(is_live(&windows[0]) && windows[0].query_by_label("Locked with a password").is_some());
}

#[test]
fn the_menus_buttons_stay_in_place_from_its_first_frame_whatever_it_has_to_say() {
    let server = serve("127.0.0.1:0", |_| {});
    let mut windows = [join(&server, "Ada", "")];
    until_shown(&mut windows, 0, "▶ Ada");
    windows[0].key_press(Key::Escape);
    until_shown(&mut windows, 0, "Leave");
    let place = windows[0].get_by_label("Leave").rect();
    let stays_until_shown = |windows: &mut [Window], text: &str| {
        until(windows, |windows| {
            windows[0].step();
            assert_eq!(windows[0].get_by_label("Leave").rect(), place);
            windows[0].query_all_by_label_contains(text).next().is_some()
        })
    };
    let buttons = windows[0].get_all_by_label("Copy the link");
    buttons.last().unwrap().click();
    stays_until_shown(&mut windows, "/room/");
    drop(server);
    stays_until_shown(&mut windows, "Connecting again");
}

#[test]
fn a_window_that_is_closed_keeps_its_seat_and_one_that_leaves_does_not() {
    let (server, folder) = (serve("127.0.0.1:0", |_| {}), tempfile::tempdir().unwrap());
    let open = |password: &str| {
        let mut hello = Hello::new("Ada");
        hello.password = password.into();
        join_with(&server, hello, Store(Some(folder.path().into())))
    };
    let mut windows = vec![join(&server, "Bob", "sesame"), open("sesame")];
    until(&mut windows, |windows| {
        windows[1].query_by_label("Bob").is_some() && windows[0].query_by_label("Ada").is_some()
    });
    windows.pop();
    until_shown(&mut windows, 0, "Ada (away)");
    windows.push(open(""));
    until(&mut windows, |windows| {
        windows[1].query_by_label("▶ Ada").is_some() && windows[0].query_by_label("Ada").is_some()
    });
    windows[1].key_press(Key::Escape);
    until_shown(&mut windows, 1, "Leave");
    windows[1].get_by_label("Leave").click();
    until(&mut windows, |windows| windows[1].state().2 == Some(Request::Leave));
    windows.pop();
    until(&mut windows, |windows| windows[0].query_by_label_contains("Ada").is_none());
}

#[test]
fn no_key_reaches_the_ship_through_the_menu() {
    let server = serve("127.0.0.1:0", |settings| settings.mode = Mode::Tag);
    let mut windows = [join(&server, "Ada", "")];
    until(&mut windows, |windows| is_live(&windows[0]));
    let has_fired = [Key::Escape, Key::Escape].map(|key| {
        for key in [key, Key::Space] {
            windows[0].key_press(key);
            windows[0].run_steps(3);
        }
        windows[0].state().0.flight.has_fired()
    });
    assert_eq!(has_fired, [false, true]);
}

#[test]
fn a_pair_plan_agree_and_win_and_each_has_a_replay_that_wins() {
    let (_server, mut windows) = pair();
    agree(&mut windows, Key::H, "Ada asks for a hint");
    until_shown(&mut windows, 1, "Mind the lever");
    session(&mut windows[0]).lay_waypoint(DVec2::new(14.0, 0.0), 0.0);
    until_shown(&mut windows, 0, "in the way");
    session(&mut windows[1]).add_step(Step::Use);
    until(&mut windows, |windows| {
        windows[0].query_by_label_contains("in the way").is_none()
            && windows[0].query_by_label_contains("Forecast: Solved").is_some()
    });
    agree(&mut windows, Key::Enter, "Ada is ready");
    until(&mut windows, |windows| windows.iter_mut().all(|window| session(window).win().is_some()));
    let replays: Vec<_> = windows.iter_mut().map(|window| session(window).replay()).collect();
    assert!(replays.iter().all(|replay| *replay == replays[0]));
    assert_eq!(
        windows.iter_mut().map(|window| session(window).is_watching()).collect::<Vec<_>>(),
        [false, false, true]
    );
    let mut world = session(&mut windows[0]).level.world();
    Replay::parse("", &replays[0], 10.0).unwrap().feed(&mut world).unwrap();
    _ = world.advance_to(20.0);
    assert!(
        world.outcome().is_some_and(|outcome| outcome.fate == Fate::Won
            && Some(outcome.at) == session(&mut windows[1]).win())
    );

    agree(&mut windows, Key::R, "Ada asks to start again");
    until(&mut windows, |windows| windows.iter_mut().all(|window| session(window).tau() == 0.0));
    assert_eq!(session(&mut windows[1]).plan().steps(), [Step::Use]);
}

#[test]
fn what_each_does_by_hand_comes_out_alike_for_all_through_a_pause_and_a_rewind() {
    let (_server, mut windows) = pair();
    let wait = |windows: &mut [Window], time| {
        until(windows, |windows| session(&mut windows[2]).world.time() > time)
    };
    agree(&mut windows, Key::Enter, "Ada is ready");
    for (time, index, input) in [
        (0.3, 1, Input::Thrust(-DVec2::ONE)),
        (0.6, 0, Input::Thrust(DVec2::ONE)),
        (2.5, 0, Input::Brake),
        (2.7, 1, Input::Brake),
    ] {
        wait(&mut windows, time);
        session(&mut windows[index]).act(input);
    }
    agree(&mut windows, Key::P, "Ada asks for a pause");
    let state_at = |window: &mut Window, time| {
        let mut world = session(window).world.clone();
        world.advance_to(time).unwrap();
        (world.hash(), world.collisions(), session(window).entries().len())
    };
    until(&mut windows, |windows| {
        state_at(&mut windows[0], 100.0) == state_at(&mut windows[1], 100.0)
    });
    assert!(state_at(&mut windows[2], 100.0) == state_at(&mut windows[0], 100.0));

    session(&mut windows[0]).seek(0.1);
    until_shown(&mut windows, 1, "Ada asks to go back");
    assert!(session(&mut windows[0]).world.time() > 2.7);
    windows[1].key_press(Key::Enter);
    until(&mut windows, |windows| {
        windows.iter_mut().all(|window| (session(window).world.time() - 0.1).abs() < 1e-5)
    });
    assert!(session(&mut windows[2]).entries().iter().all(|entry| entry.tau < 0.1));

    windows.remove(1);
    until_shown(&mut windows, 0, "wait for Bob");
    windows[0].get_by_label("Take both twins").click();
    until(&mut windows, |windows| windows[0].state().2 == Some(Request::TakeBoth));
}

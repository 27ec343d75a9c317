//! Clients that vanish or misbehave.

use super::*;
use crate::input::Input;
use crate::protocol::{Angle, ClientMessage, VERSION, encode};

#[test]
fn a_player_whose_machine_slept_for_a_minute_gets_its_ship_back() {
    let mut network = Network::new(arena(0), Interest::View, SLOW);
    network.add(true, true);
    network.run(5.0);
    network.players[0].is_asleep = true;
    network.run(60.0);
    assert_eq!(
        (network.players[0].closed, network.room.stats().seated),
        (Some(Refusal::Silent), 1)
    );
    network.players[0].is_asleep = false;
    network.connect(0);
    network.run(3.0);
    assert!(
        network.players[0].closed.is_none()
            && network.room.stats().seated == 1
            && network.client_world(0).own().tau > 40.0
    );
    network.players[0].is_asleep = true;
    network.run(limits::SILENCE + limits::ABSENCE + 3.0);
    assert_eq!((network.room.stats().seated, network.room.ship(0)), (1, None));
    network.players[0].is_asleep = false;
    network.connect(0);
    network.run(3.0);
    assert!(network.client_world(0).own().tau > 200.0);
}

#[test]
fn a_bad_message_costs_its_sender_the_connection_and_nobody_else_anything() {
    let cruise =
        |speed| encode(&ClientMessage::Input(3000, Input::Cruise(Angle::default(), speed)));
    let dated = |time| encode(&ClientMessage::Input(time, Input::Brake));
    let route = |legs| encode(&ClientMessage::Input(3000, Input::Route(legs)));
    let cases = [
        (vec![vec![0xff; 40]], Refusal::Garbage),
        (vec![Vec::new()], Refusal::Garbage),
        (vec![cruise(f64::NAN)], Refusal::Speed),
        (vec![cruise(9.5)], Refusal::Speed),
        (vec![route(vec![(DVec2::NAN, 5.0)])], Refusal::Speed),
        (vec![route(vec![(DVec2::ONE, 1e-300)])], Refusal::Speed),
        (vec![route(vec![(DVec2::ONE, 5.0); 13])], Refusal::Speed),
        (vec![encode(&ClientMessage::Pair(crate::pair::Request::Decline))], Refusal::Garbage),
        (vec![dated(60_000)], Refusal::Date),
        (vec![dated(u64::MAX)], Refusal::Date),
        (vec![dated(4500); 300], Refusal::Flood),
    ];
    for (messages, refusal) in cases {
        let mut network = Network::new(arena(0), Interest::View, USUAL);
        let [good, bad] = [true, false].map(|is_bot| network.add(is_bot, true));
        network.run(3.0);
        network.players[bad].up.extend(messages.into_iter().map(|bytes| (3.0, bytes)));
        network.run(3.0);
        assert_eq!(
            [&network.players[good].closed, &network.players[bad].closed],
            [&None, &Some(refusal)]
        );
        assert!(
            network.players[good].client.is_live(network.now + LOCAL_OFFSET)
                && network.room.stats().seated == 1
        );
    }
}

#[test]
fn a_flood_of_throws_and_routes_is_mostly_ignored() {
    let level = "[gravity]\nkind = 'star'\ngm = 10\n[player]\nposition = [40, 0]";
    let effort = |rate: u32| {
        let mut network = Network::new(rules(Mode::Free, level), Interest::View, USUAL);
        let [good, bad] = [true, false].map(|is_bot| network.add(is_bot, true));
        network.run(2.0);
        let legs: Vec<_> = (0..12).map(|leg| (DVec2::new(40.0, leg.into()), 5.0)).collect();
        for step in 0..10 * rate {
            let input = if step % 2 == 0 {
                Input::Grapple(Angle::default())
            } else {
                Input::Route(legs.clone())
            };
            let time = (1000.0 * network.now) as u64;
            network.players[bad]
                .up
                .push_back((network.now, encode(&ClientMessage::Input(time, input))));
            network.run(1.0 / f64::from(rate));
        }
        assert!(network.players[good].client.is_live(network.now + LOCAL_OFFSET));
        network.room.world().effort()
    };
    let [usual, flooded] = [2, 60].map(effort);
    assert!(flooded < 2 * usual, "{flooded} against {usual}");
}

#[test]
fn the_version_and_the_name_are_checked_on_joining() {
    for version in [1, VERSION + 1] {
        assert_eq!(Hello::read(&encode(&(version, "another layout"))), Err(Refusal::Version));
    }
    for name in ["", "  ", "two\nlines", "\u{202e}backward", &"x".repeat(25)] {
        assert_eq!(Hello::read(&encode(&(VERSION, Hello::new(name)))), Err(Refusal::Name));
    }
}

#[test]
fn each_refusal_fits_a_close_frame_and_is_known_by_its_text() {
    for refusal in Refusal::all() {
        assert!(
            refusal.to_string().len() <= 123
                && Refusal::of_reason(&refusal.to_string()) == Some(refusal)
        );
    }
}

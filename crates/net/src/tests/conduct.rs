//! Clients that vanish or misbehave.

use super::*;
use crate::protocol::{Angle, ClientMessage, Input, VERSION, encode};

#[test]
fn a_player_whose_machine_slept_for_a_minute_gets_its_ship_back() {
    let mut network = Network::new(arena(0), Interest::View, SLOW);
    network.add(true, true);
    network.run(5.0);
    network.players[0].is_asleep = true;
    network.run(60.0);
    assert_eq!(
        (network.players[0].closed.clone(), network.room.stats().seated),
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
    assert_eq!(network.room.stats().seated, 0);
}

#[test]
fn a_bad_message_costs_its_sender_the_connection_and_nobody_else_anything() {
    let cruise =
        |speed| encode(&ClientMessage::Input(3000, Input::Cruise(Angle::default(), speed)));
    let dated = |time| encode(&ClientMessage::Input(time, Input::Brake));
    let cases = [
        (vec![vec![0xff; 40]], Refusal::Garbage),
        (vec![Vec::new()], Refusal::Garbage),
        (vec![cruise(f64::NAN)], Refusal::Speed),
        (vec![cruise(9.5)], Refusal::Speed),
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
fn the_version_the_name_and_the_password_are_checked_on_joining() {
    assert_eq!(
        Hello::read(&encode(&(VERSION + 1, "a layout of the future"))),
        Err(Refusal::Version(VERSION + 1))
    );
    for name in ["", "  ", "two\nlines", "\u{202e}backward", &"x".repeat(25)] {
        assert_eq!(Hello::read(&encode(&(VERSION, Hello::new(name)))), Err(Refusal::Name));
    }
    let (mut room, mut hello) =
        (Room::new(arena(0), Interest::View, "sesame"), Hello::new("쌍둥이"));
    room.join(1, &hello, 1);
    hello.password = "sesame".into();
    room.join(2, &hello, 2);
    assert!(matches!(
        room.take_outputs()[..],
        [Output::Close(1, Refusal::Password), Output::Send(2, _)]
    ));
}

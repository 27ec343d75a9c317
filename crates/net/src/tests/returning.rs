//! Players who come back: on a new connection, from another window, or to a restored room.

use super::*;
use crate::protocol::Welcome;

/// How a room answers a hello with this claim, on the connection with the number of its new token.
fn answer(
    room: &mut dyn Host,
    claim: Option<Claim>,
    admission: Admission,
) -> Result<(Arrival, u128), Refusal> {
    room.join(admission.token as u64, &Hello { claim, ..Hello::new("쌍둥이") }, admission);
    match room.take_outputs().pop().unwrap() {
        Output::Send(_, bytes) => {
            decode::<Welcome>(&bytes).map(|welcome| (welcome.arrival, welcome.token))
        }
        Output::Close(_, refusal) => Err(refusal),
    }
}

#[test]
fn a_token_opens_a_locked_room_but_takes_no_seat_from_another_window() {
    for mode in [Mode::Tag, Mode::Together] {
        let room = &mut *open_room(mode, &RoomOptions::default(), None, Interest::View).unwrap();
        let locked = |token, knows_password| Admission { token, is_locked: true, knows_password };
        let claim = |token, takes_over| Some(Claim { token, takes_over });
        assert_eq!(answer(room, None, locked(1, false)), Err(Refusal::Password));
        assert_eq!(answer(room, None, locked(2, true)), Ok((Arrival::New, 2)));
        assert_eq!(answer(room, claim(2, true), locked(3, false)), Ok((Arrival::Back, 2)));
        assert_eq!(answer(room, claim(2, false), locked(4, false)), Err(Refusal::Password));
        assert_eq!(answer(room, claim(9, true), locked(5, false)), Err(Refusal::Password));
        room.disconnect(3);
        assert_eq!(answer(room, claim(2, false), locked(6, false)), Ok((Arrival::Back, 2)));
        assert_eq!(answer(room, claim(9, true), locked(7, true)), Ok((Arrival::Forgotten, 7)));

        let mut stored = room.stored();
        stored.play.ask_for_password_again();
        let room = &mut *restore_room(&stored, Interest::View).unwrap();
        assert_eq!(answer(room, claim(2, true), locked(8, false)), Err(Refusal::Password));
        assert_eq!(answer(room, claim(2, true), locked(9, true)), Ok((Arrival::Restored, 2)));
    }
}

#[test]
fn a_restored_room_gives_each_its_ship_and_its_score_and_marks_who_is_away() {
    let mut network = Network::new(arena(0), Interest::View, USUAL);
    (0..12).for_each(|_| _ = network.add(true, true));
    network.run(120.0);
    network.players.iter_mut().for_each(|player| player.bot = None);
    (0..12).for_each(|index| network.send_input(index, PlayerInput::Brake));
    network.run(15.0);
    let points = |network: &Network| {
        let scores = network.players[0].client.status().unwrap().scores.iter();
        scores
            .map(|score| (network.players[0].client.name(score.seat).to_owned(), score.points))
            .collect::<Vec<_>>()
    };
    let (before, ships) =
        (points(&network), [0, 1].map(|index| network.room.ship(network.seat(index)).unwrap()));
    let (stored, leader) = (
        network.room.stored(),
        network.players[0]
            .client
            .status()
            .unwrap()
            .scores
            .iter()
            .find(|score| ![network.seat(0), network.seat(1)].contains(&score.seat))
            .unwrap()
            .seat,
    );
    let StoredPlay::Flight(flight) = &stored.play else { panic!() };
    network.players.truncate(2);
    network.restart(
        Room::restore(
            propertime_level::Level::parse("", &stored.level).unwrap(),
            flight,
            Interest::View,
        )
        .unwrap(),
    );
    network.run(4.0);
    assert!(before[0].1 > 0 && points(&network) == before);
    for (index, ship) in ships.into_iter().enumerate() {
        assert_eq!(network.players[index].client.take_arrival(), Some(Arrival::Restored));
        let now = network.room.ship(network.seat(index)).unwrap();
        assert!(
            now.frame.origin.position.distance(ship.frame.origin.position) < 1e-9
                && (now.tau - ship.tau - 3.9).abs() < 0.2
        );
    }
    let is_away = |network: &Network| {
        [leader, network.seat(1)].map(|seat| network.players[0].client.is_away(seat))
    };
    assert_eq!(is_away(&network), [true, false]);
}

#[test]
fn a_player_is_marked_while_it_is_away_and_told_if_its_room_has_forgotten_it() {
    let mut network = Network::new(arena(0), Interest::View, USUAL);
    (0..2).for_each(|_| _ = network.add(false, true));
    network.run(4.0);
    network.room.disconnect(network.players[1].connection);
    network.run(0.5);
    assert!(network.players[0].client.is_away(network.seat(1)));
    network.connect(1);
    network.run(0.5);
    assert!(!network.players[0].client.is_away(network.seat(1)));
    network.restart(Room::new(arena(0), Interest::View));
    network.run(0.5);
    assert_eq!(network.players[0].client.take_arrival(), Some(Arrival::Forgotten));
}

//! Prediction, smoothing and the game modes, as a player sees them.

use super::*;
use propertime_level::Shipped;

#[test]
fn the_players_own_motion_answers_in_the_next_frame_and_needs_no_correction() {
    let posts = (0..24).map(|number| {
        format!(
            "[[object]]\nid = '{number}'\nradius = 4\nposition = {:?}\n",
            (DVec2::from_angle(f64::from(number) * 0.262) * 16.0).to_array()
        )
    });
    let level = format!(
        "[player]\nmax_speed = '0.8c'\ntransition = 12\n[[wall]]\npath = [[-20, -6], [20, -6]]\n{}",
        posts.collect::<String>()
    );
    let mut network = Network::new(rules(Mode::Free, &level), Interest::View, SLOW);
    network.add(false, true);
    network.run(12.0);
    network.send_input(0, PlayerInput::Thrust(DVec2::new(1.0, 2.0)));
    network.step();
    assert!(network.client_world(0).own().frame.velocity.beta().y > 0.005);
    let mut shown = Vec::new();
    for act in [
        PlayerInput::Thrust(DVec2::X),
        PlayerInput::Thrust(DVec2::NEG_Y),
        PlayerInput::Brake,
        PlayerInput::Cruise(DVec2::NEG_X, 7.0),
    ] {
        network.send_input(0, act);
        for _ in 0..240 {
            network.step();
            shown.push(network.client_world(0).own().frame.origin);
        }
    }
    network.run(1.0);
    let worst = shown
        .iter()
        .map(|event| network.truth(0, event.time).unwrap().distance(event.position))
        .fold(0.0, f64::max);
    // The history is straight between ticks, and so cuts the corner of a bounce.
    assert!(worst < 0.2, "{worst} m");
}

#[test]
fn in_a_room_that_has_run_for_an_hour_nobody_freezes_or_jumps() {
    let mut network = Network::new(arena(0), Interest::View, SLOW);
    (0..3).for_each(|_| _ = network.add(true, false));
    network.run(3600.0);
    network.players[0].is_watched = true;
    let late = network.add(true, true);
    network.run(1.5);
    let (mut before, mut met) = (
        [0, late].map(|index| {
            (network.client_world(index).own().frame.origin, network.sightings(index))
        }),
        0,
    );
    for _ in 0..1200 {
        network.step();
        for (index, (then, ships)) in [0, late].into_iter().zip(&mut before) {
            let (now, seen) =
                (network.client_world(index).own().frame.origin, network.sightings(index));
            assert!(
                (0.89 * STEP..1.11 * STEP).contains(&(now.time - then.time))
                    && now.position.distance(then.position) < 0.6
            );
            for (old, new) in seen.iter().filter_map(|(seat, new)| Some((ships.get(seat)?, new))) {
                assert!(
                    new.time > old.time - 0.03
                        && new.position.distance(old.position)
                            < 10.0 * (new.time - old.time).abs() + 0.5
                );
                met += 1;
            }
            (*then, *ships) = (now, seen);
        }
    }
    let age = |index| network.client_world(index).own().tau;
    assert!(met > 1000 && age(late) < 22.0 && (2000.0..3400.0).contains(&age(0)));
    assert!((age(0) - network.room.ship(network.seat(0)).unwrap().tau).abs() < 0.4);
}

#[test]
fn twins_meet_again_with_different_ages_on_the_scoreboard() {
    let mut network = Network::new(rules(Mode::Free, "[player]"), Interest::View, USUAL);
    let [home, traveller] = [0, 1].map(|_| network.add(false, true));
    network.run(3.0);
    for act in [PlayerInput::Cruise(DVec2::Y, 8.0), PlayerInput::Cruise(DVec2::NEG_Y, 8.0)] {
        network.send_input(traveller, act);
        network.run(10.0);
    }
    network.send_input(traveller, PlayerInput::Brake);
    network.run(4.0);
    let ages: Vec<_> = network.players[home]
        .client
        .status()
        .unwrap()
        .scores
        .iter()
        .map(|score| score.age.unwrap())
        .collect();
    assert!(
        (ages[network.seat(home) as usize] - ages[network.seat(traveller) as usize] - 8.0).abs()
            < 0.7,
        "{ages:?}"
    );
}

#[test]
fn the_first_round_the_rings_gets_the_most_points_and_a_false_start_none() {
    let level = "[player]\nmax_speed = '0.9c'\n[[goal]]\nposition = [0, 0]\nradius = 6\n[[goal]]\nposition = [40, 0]\nradius = 9";
    let mut network = Network::new(rules(Mode::Race, level), Interest::View, USUAL);
    (0..3).for_each(|_| _ = network.add(false, true));
    network.run(2.0);
    // Start the ships from the front backwards, so that none runs into another.
    let mut order = [0, 1, 2];
    order.sort_by(|&a, &b| network.place(b).x.total_cmp(&network.place(a).x));
    for (index, speed, wait) in [(order[0], 8.0, 13.5), (order[1], 8.0, 0.0), (order[2], 6.0, 25.0)]
    {
        network.send_input(index, PlayerInput::Cruise(DVec2::X, speed));
        network.run(wait);
    }
    let points = |index: usize| {
        network.players[index]
            .client
            .status()
            .unwrap()
            .scores
            .iter()
            .find(|score| score.seat == network.seat(index))
            .unwrap()
            .points
    };
    assert_eq!(order.map(points), [0, 5, 3]);
    let places = order.map(|index| {
        let finishes = network.players[index].client.status().unwrap().finishes.iter();
        finishes.map(|finish| (finish.place, finish.seat)).collect::<Vec<_>>()
    });
    // The one who flies ahead at 0.8c has yet to hear of either.
    assert!(
        places[0].is_empty()
            && places[2] == [(1, network.seat(order[1])), (2, network.seat(order[2]))],
        "{places:?}"
    );
}

#[test]
fn a_ship_works_a_switch_and_sees_the_door_open() {
    let level = "[player]\n[[object]]\nid = 'switch'\ndevice = 'switch'\nposition = [0, 1.5]\n[[object]]\nid = 'door'\ndevice = 'door'\ninput = 'switch'\nposition = [10, 0]";
    let mut network = Network::new(rules(Mode::Free, level), Interest::View, USUAL);
    network.add(false, true);
    network.run(2.0);
    network.send_input(0, PlayerInput::Use);
    let is_seen_open = [1.9, 0.25].map(|wait| {
        network.run(wait);
        let world = network.client_world(0).world();
        world
            .scenery_view(world.player().unwrap(), Sight::Seen)
            .unwrap()
            .object(world.id("door").unwrap())
            .unwrap()
            .is_on()
    });
    assert_eq!(is_seen_open, [false, true]);
}

#[test]
fn every_shipped_level_can_be_flown_in_and_looks_as_it_does_alone() {
    let mut compared = 0;
    for shipped in Shipped::all() {
        let rules = Rules::new(Mode::Free, shipped.level().unwrap()).unwrap();
        println!("{}", shipped.id());
        let (mut alone, range) = (rules.world().clone(), rules.level().range());
        let mut network = Network::new(rules, Interest::All, USUAL);
        network.add(false, true);
        network.run(4.0);
        for pilot in alone.pilots().map(|pilot| pilot.id()).collect::<Vec<_>>() {
            alone.remove(pilot).unwrap();
        }
        alone.advance_to(5.0).unwrap();
        let world = network.client_world(0).world();
        let view = world.scenery_view(world.player().unwrap(), Sight::Seen).unwrap();
        for object in view.objects().filter(|object| {
            object.kind() == propertime::BodyKind::Scripted && !object.has_device()
        }) {
            let Some(seen) = object
                .centre()
                .and_then(|centre| view.event_at(centre.position))
                .filter(|_| world.spacetime().is_flat())
            else {
                continue;
            };
            let truth = alone
                .worldline(object.id())
                .unwrap()
                .at_time(seen.time, world.c())
                .frame
                .origin
                .position;
            assert!(
                truth.distance(seen.position) < 0.02 * range,
                "{} in {}",
                world.name(object.id()),
                shipped.id()
            );
            compared += 1;
        }
        network.players[0].bot = Some(Bot::new(3));
        network.add(true, true);
        network.run(6.0);
        assert!(network.players.iter().all(|player| player.closed.is_none()), "{}", shipped.id());
    }
    assert!(compared > 50, "{compared}");
}

#[test]
fn a_rod_that_a_ship_has_hit_is_seen_to_turn() {
    let level = "turns = true\nrange = 60\n[player]\n[[object]]\nid = 'rod'\nbody = 'free'\nsolid = true\nposition = [5, 1.5]\n\
        points = { a = [0, -2], b = [0, 2] }\nedges = [{ from = 'a', to = 'b' }]";
    let mut network = Network::new(rules(Mode::Free, level), Interest::All, USUAL);
    network.add(false, true);
    network.run(2.0);
    network.send_input(0, PlayerInput::Cruise(DVec2::X, 2.0));
    network.run(6.0);
    let (shown, truth) = (network.client_world(0).world(), network.room.world());
    let view = shown.scenery_view(shown.player().unwrap(), Sight::Seen).unwrap();
    let seen = view.object(shown.id("rod").unwrap()).unwrap();
    let rod = truth.state(truth.id("rod").unwrap()).unwrap();
    let then = rod.angle - rod.spin * (rod.tau - seen.centre().unwrap().tau);
    assert!(
        then > 1.0 && DVec2::from_angle(then).distance(DVec2::from_angle(seen.angle())) < 0.02,
        "{then} {}",
        seen.angle()
    );
}

#[test]
fn a_room_shows_what_is_more_than_half_a_minute_of_light_away() {
    let level =
        "c = 1\nrange = 60\n[player]\n[[object]]\nid = 'far'\nradius = 1\nposition = [50, 0]";
    let mut network = Network::new(rules(Mode::Free, level), Interest::Radius, USUAL);
    network.add(false, true);
    network.run(2.0);
    let world = network.client_world(0).world();
    let view = world.scenery_view(world.player().unwrap(), Sight::Seen).unwrap();
    assert!(view.object(world.id("far").unwrap()).is_some());
}

#[test]
fn what_a_decay_makes_is_seen_once_its_light_has_come() {
    let level = "[player]\n[[object]]\nid = 'pion'\nbody = 'free'\nposition = [20, 0]\n[[decay]]\nobject = 'pion'\ntau = 1\n\
        direction = [0, 1]\ninto = [{ id = 'muon', mass = 0.8 }, { id = 'flash', mass = 0 }]";
    let mut network = Network::new(rules(Mode::Free, level), Interest::All, USUAL);
    network.add(false, true);
    let seen = [2.6, 0.6].map(|wait| {
        network.run(wait);
        let world = network.client_world(0).world();
        let view = world.scenery_view(world.player().unwrap(), Sight::Seen).unwrap();
        ["pion", "muon", "flash"].map(|name| view.object(world.id(name).unwrap()).is_some())
    });
    assert_eq!(seen, [[true, false, false], [false, true, true]]);
}

#[test]
fn a_ship_that_reaches_a_horizon_stalls_nobody_and_is_replaced() {
    let options = RoomOptions { level: Some("black-hole".into()), ..RoomOptions::default() };
    let mut network =
        Network::new(Rules::from_options(Mode::Free, &options).unwrap(), Interest::View, USUAL);
    let [faller, _] = [0, 1].map(|_| network.add(false, true));
    network.run(2.0);
    network.send_input(faller, PlayerInput::Brake);
    while network.players[faller].client.status().unwrap().lost.is_none() {
        network.step();
        assert!(
            network.now < 30.0 && network.players[1].client.is_live(network.now + LOCAL_OFFSET)
        );
    }
    network.run(3.0);
    assert!(
        network.players.iter().all(|player| player.closed.is_none())
            && network.client_world(faller).own().tau < 4.0
    );
}

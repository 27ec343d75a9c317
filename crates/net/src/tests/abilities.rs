//! Each ability of a ship, as the room has it, as its own player foresees it and as another sees it.

use super::*;
use crate::protocol::{Record, TrackKind, seconds};
use propertime::{Fate, ObjectId, View};

const FLYER: usize = 0;
const WATCHER: usize = 1;

/// For each of several seeds of the jitter: a flyer at the origin, and a watcher at rest 15 m below it, who looks at it.
fn scenes(level: &str) -> impl Iterator<Item = Network> {
    (0..4).map(move |seed| {
        let mut network = Network::new(rules(Mode::Free, level), Interest::View, SLOW);
        network.random = fastrand::Rng::with_seed(seed);
        network.add(false, true);
        network.run(1.0);
        network.add(false, true);
        network.run(9.0);
        let aside = DVec2::new(network.place(WATCHER).x.signum() * 4.0, network.place(WATCHER).y);
        network.send_input(
            WATCHER,
            PlayerInput::Route(vec![
                (aside, 5.0),
                (DVec2::new(aside.x, -15.0), 5.0),
                (DVec2::new(0.0, -15.0), 5.0),
            ]),
        );
        network.players[WATCHER].client.set_facing(DVec2::Y);
        network.run(10.0);
        assert!(
            network.place(FLYER).length() < 1e-9
                && network.place(WATCHER).distance(DVec2::new(0.0, -15.0)) < 1e-6
        );
        network
    })
}

impl Network {
    /// Asks something of a player's view, and of the flyer's ship in it.
    fn look<T>(&self, index: usize, ask: impl FnOnce(&View, ObjectId) -> T) -> T {
        let (client_world, world) = (self.client_world(index), self.client_world(index).world());
        let flyer =
            client_world.ships().find(|ship| ship.seat == self.seat(FLYER)).map(|ship| ship.object);
        ask(
            &world.scenery_view(world.player().unwrap(), Sight::Seen).unwrap(),
            flyer.or(world.player()).unwrap(),
        )
    }

    /// Runs on, and returns the furthest that the flyer's own screen and the watcher's had it from where it truly was.
    fn errors_over(&mut self, seconds: f64) -> [f64; 2] {
        let mut shown = [Vec::new(), Vec::new()];
        for _ in 0..(seconds / STEP) as u32 {
            self.step();
            shown[FLYER].push(self.client_world(FLYER).own().frame.origin);
            shown[WATCHER].extend(self.sightings(WATCHER).get(&self.seat(FLYER)));
        }
        self.run(1.0);
        let error = |event: &Event| {
            self.truth(self.seat(FLYER), event.time).unwrap().distance(event.position)
        };
        shown.map(|events| events.iter().map(error).reduce(f64::max).unwrap())
    }

    /// The seconds until something holds of each player's view.
    fn waits_for(&mut self, holds: impl Fn(&View, ObjectId) -> bool) -> [f64; 2] {
        let (start, mut waits) = (self.now, [f64::INFINITY; 2]);
        while waits.contains(&f64::INFINITY) && self.now < start + 5.0 {
            self.step();
            for index in [FLYER, WATCHER].into_iter().filter(|&index| self.look(index, &holds)) {
                waits[index] = waits[index].min(self.now - start);
            }
        }
        waits
    }

    fn fate(&self) -> Option<Fate> {
        self.players[FLYER].client.status().unwrap().lost.map(|lost| lost.0)
    }
}

/// Light takes 1.5 s to the watcher.
fn assert_seen_in_time([own, watched]: [f64; 2], own_wait: f64) {
    assert!(own <= own_wait && (1.3..1.8).contains(&watched), "{own} s, {watched} s");
}

#[test]
fn a_route_is_foreseen_round_its_corners_and_ends_on_its_place() {
    for transition in ["", "transition = 12"] {
        for mut network in scenes(&format!("[player]\n{transition}")) {
            network.send_input(FLYER, PlayerInput::Cruise(DVec2::X, 4.0));
            network.run(1.0);
            let legs =
                [[8.0, 6.0], [-8.0, 6.0], [-3.0, 1.0]].map(|place| (DVec2::from(place), 7.0));
            network.send_input(FLYER, PlayerInput::Route(legs.into()));
            let errors = network.errors_over(9.0);
            assert!(errors[FLYER] < 0.2 && errors[WATCHER] < 0.2, "{errors:?}");
            assert!(network.place(FLYER).distance(legs[2].0) < 1e-6);
        }
    }
}

#[test]
fn a_jump_clears_the_pit_that_a_ship_otherwise_falls_into() {
    let level = "[player]\n[[pit]]\npath = [[-1.5, 6], [1.5, 6], [1.5, 7], [-1.5, 7]]";
    for mut network in scenes(level) {
        network.send_input(FLYER, PlayerInput::Jump);
        assert_seen_in_time(
            network
                .waits_for(|view, ship| view.object(ship).is_some_and(|ship| ship.height() > 0.0)),
            0.05,
        );
        network.run(2.0);
        network.send_input(FLYER, PlayerInput::Cruise(DVec2::Y, 5.0));
        network.run(1.1);
        network.send_input(FLYER, PlayerInput::Jump);
        network.run(2.0);
        assert!(network.fate().is_none() && network.place(FLYER).y > 10.0);
        network.send_input(FLYER, PlayerInput::Cruise(DVec2::NEG_Y, 5.0));
        network.run(5.0);
        assert_eq!(network.fate(), Some(Fate::Fell));
        assert!(network.client_world(FLYER).own().tau < 4.0 && network.place(FLYER).length() < 5.0);
    }
}

#[test]
fn a_swing_is_foreseen_and_its_rope_is_seen_through_a_reconnection() {
    for mut network in scenes("[player]\n[[object]]\nid = 'peg'\nposition = [0, 5]\nradius = 0.5") {
        let aim = network.client_world(FLYER).aim(DVec2::new(0.3, 5.0)).unwrap();
        network.send_input(FLYER, PlayerInput::Grapple(aim.direction));
        assert_seen_in_time(
            network.waits_for(|view, _| view.ropes().count() == 1).map(|wait| wait - 0.1),
            0.1,
        );
        network.send_input(FLYER, PlayerInput::Cruise(DVec2::X, 4.0));
        let errors = network.errors_over(6.0);
        assert!(errors[FLYER] < 0.2 && errors[WATCHER] < 0.2, "{errors:?}");
        [FLYER, WATCHER].into_iter().for_each(|index| network.reconnect(index));
        network.run(4.0);
        let errors = network.errors_over(4.0);
        assert!(errors[FLYER] < 0.4 && errors[WATCHER] < 0.2, "{errors:?}");
        assert!((4.5..5.5).contains(&network.place(FLYER).distance(DVec2::new(0.0, 5.0))));
        for index in [FLYER, WATCHER] {
            let anchor = network.look(index, |view, _| {
                view.event_at(view.ropes().next().unwrap().ends[1].position).unwrap()
            });
            assert!(anchor.position.distance(DVec2::new(0.0, 5.0)) < 0.02);
        }
        network.send_input(FLYER, PlayerInput::Reel(-1.0));
        network.run(1.0);
        assert!(network.place(FLYER).distance(DVec2::new(0.0, 5.0)) < 4.0);
        network.send_input(FLYER, PlayerInput::Release);
        assert!(
            network.waits_for(|view, _| view.ropes().count() == 0).iter().all(|&wait| wait < 2.6)
        );
    }
}

#[test]
fn a_load_is_seen_in_its_carriers_hands_and_stays_there_through_a_reconnection() {
    let level = "[player]\n[[object]]\nid = 'parcel'\nbody = 'free'\nportable = true\nposition = [0, 1.6]\nradius = 0.2";
    for mut network in scenes(level) {
        network.send_input(FLYER, PlayerInput::Use);
        assert_seen_in_time(
            network.waits_for(|view, ship| view.world().loads().any(|pair| pair[0] == ship)),
            0.7,
        );
        network.send_input(FLYER, PlayerInput::Cruise(DVec2::X, 2.0));
        [FLYER, WATCHER].into_iter().for_each(|index| network.reconnect(index));
        network.run(4.0);
        network.send_input(FLYER, PlayerInput::Cruise(DVec2::Y, 2.0));
        for _ in 0..120 {
            network.step();
            for index in [FLYER, WATCHER] {
                let apart = network.look(index, |view, ship| {
                    let pair = view.world().loads().find(|pair| pair[0] == ship).unwrap();
                    let [ship, load] =
                        pair.map(|id| view.object(id).unwrap().centre().unwrap().position);
                    ship.distance(load)
                });
                assert!(apart < 0.1, "{apart} m for {index}");
            }
        }
        network.send_input(FLYER, PlayerInput::Use);
        assert!(
            network
                .waits_for(|view, _| view.world().loads().count() == 0)
                .iter()
                .all(|&wait| wait < 3.0)
        );
        assert_eq!(network.room.world().loads().count(), 0);
    }
}

#[test]
fn a_hook_and_a_load_are_sent_no_sooner_than_the_margin_and_only_within_the_areas() {
    let level = "range = 10\n[player]\n[[object]]\nid = 'peg'\nposition = [0, 5]\nradius = 0.5\n\
        [[object]]\nid = 'parcel'\nbody = 'free'\nportable = true\nposition = [0, 1.6]\nradius = 0.2";
    for (depth, is_sent) in [(-25.0, true), (-90.0, false)] {
        let mut network = scenes(level).next().unwrap();
        network.send_input(WATCHER, PlayerInput::Route(vec![(DVec2::new(0.0, depth), 8.0)]));
        network.run(25.0);
        let (start, before) = (network.room.time(), network.players[WATCHER].frames.len());
        for input in
            [PlayerInput::Use, PlayerInput::Grapple(DVec2::Y), PlayerInput::Cruise(DVec2::X, 3.0)]
        {
            network.send_input(FLYER, input);
            network.run(1.0);
        }
        network.run(12.0);
        let frames = &network.players[WATCHER].frames[before..];
        let is_news = |record: &Record| {
            matches!(record, Record::Enter(..) | Record::Keyframe(..) | Record::StateChange(..))
        };
        let first = frames
            .iter()
            .find(|frame| frame.records.iter().any(is_news))
            .map(|frame| seconds(frame.time) - start);
        let has_hook = frames
            .iter()
            .flat_map(|frame| &frame.records)
            .any(|record| matches!(record, Record::Enter(_, TrackKind::Hook(_), ..)));
        // The margin is 1.6 s at most, and light takes 2.5 s.
        assert!(
            has_hook == is_sent
                && first.is_some() == is_sent
                && first.is_none_or(|first| first > 0.9),
            "{first:?}"
        );
    }
}

#[test]
fn beams_turrets_doors_and_blasts_end_a_ship_as_they_do_the_player() {
    let dangers = [
        ("device = 'laser'\nposition = [-9, 9]\ndirection = [1, 0]", Fate::Hit),
        ("device = 'turret'\nposition = [3, 14]\nrange = 7", Fate::Hit),
        (
            "device = 'fuse'\nposition = [1, 9]\nwhen = 'touched'\nlength = 1\ndeadly = true",
            Fate::Hit,
        ),
        (
            "device = 'door'\nposition = [0, 9]\nradius = 1\ninvert = true\ndeadly = true\ninput = 'plate'\n\
          [[object]]\nid = 'plate'\ndevice = 'plate'\nposition = [0, 9.5]\nzone = 1",
            Fate::Crushed,
        ),
    ];
    for (danger, fate) in dangers {
        let mut network =
            scenes(&format!("[player]\n[[object]]\nid = 'danger'\n{danger}")).next().unwrap();
        assert_eq!(network.fate(), None);
        network.send_input(FLYER, PlayerInput::Route(vec![(DVec2::new(0.0, 9.0), 5.0)]));
        network.run(6.0);
        assert_eq!(network.fate(), Some(fate), "{danger}");
    }
}

#[test]
fn locks_and_sensors_that_name_the_player_take_any_ship_for_it() {
    for device in [
        "device = 'lock'\nkey = 'player'\nage = { min = 5 }",
        "device = 'sensor'\nwatch = 'player'\nband = { min = 1.9 }\nlatch = true",
    ] {
        let mut network =
            scenes(&format!("[player]\n[[object]]\nid = 'it'\nposition = [0, 20]\n{device}"))
                .next()
                .unwrap();
        let is_on =
            |network: &Network| network.room.world().is_on(network.room.world().id("it").unwrap());
        assert!(!is_on(&network), "{device}");
        network.send_input(FLYER, PlayerInput::Route(vec![(DVec2::new(0.0, 19.0), 8.0)]));
        network.run(5.0);
        assert!(is_on(&network), "{device}");
    }
}

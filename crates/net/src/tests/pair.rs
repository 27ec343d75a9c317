//! Two players in a room for a pair.

use super::*;
use crate::pair::Request;
use crate::protocol::{ClientMessage, encode};
use propertime::{Fate, Input, Who};
use propertime_level::plan::{Part, Step};
use propertime_level::{Entry, Level};

const DOOR: &str = "format = 1\nhints = ['The lever']\n[player]\n[twin]\nposition = [10, 10]\n\
    [[object]]\nid = 'lever'\ndevice = 'switch'\nposition = [10, 9]\n\
    [[object]]\nid = 'door'\ndevice = 'door'\ninput = 'lever'\nposition = [20, 0]\nradius = 2\n[[goal]]\nposition = [30, 0]";

/// The courier's player, the twin's and a watcher.
fn three(room: PairRoom) -> Network<PairRoom> {
    let mut network = Network::of(room, SLOW);
    for _ in 0..3 {
        network.add(false, false);
        network.play(1.0);
    }
    network
}

fn door() -> Network<PairRoom> {
    three(PairRoom::new(Level::parse("door", DOOR).unwrap()).unwrap())
}

impl Network<PairRoom> {
    fn pair(&mut self, index: usize) -> &mut Pair {
        self.players[index].client.pair_mut().unwrap()
    }

    /// Runs on, with each game taking over what its client has heard.
    fn play(&mut self, seconds: f64) {
        self.run(seconds);
        self.players
            .iter_mut()
            .filter_map(|player| player.client.pair_mut())
            .for_each(|pair| _ = pair.take_changes());
    }

    fn time(&mut self) -> f64 {
        let now = self.now + LOCAL_OFFSET;
        self.pair(2).time(now)
    }

    fn agree(&mut self, wish: Wish) {
        for index in 0..2 {
            self.pair(index).wish(wish.clone());
            self.play(0.8);
        }
    }

    fn give(&mut self, who: Who, tau: f64, input: Input) {
        let pair = self.pair(who as usize);
        pair.offer([pair.entries(who), &[Entry { who, tau, input }]].concat(), None);
    }

    /// The inputs, which all must have alike.
    fn entries(&mut self) -> Vec<Entry> {
        let all = [0, 1, 2]
            .map(|index| Who::ALL.map(|who| self.pair(index).entries(who).to_vec()).concat());
        assert!(all[0] == all[1] && all[0] == all[2], "{all:?}");
        all[0].clone()
    }

    fn fate(&mut self) -> Option<Fate> {
        let mut world = self.pair(0).level().unwrap().world();
        self.entries().iter().for_each(|entry| entry.feed(&mut world).unwrap());
        _ = world.advance_to(self.time());
        world.outcome().map(|outcome| outcome.fate)
    }

    fn kill_and_restore(&mut self, stored: &StoredRoom) {
        let StoredPlay::Pair(pair) = &stored.play else { panic!() };
        self.restart(PairRoom::restore(Level::parse("", &stored.level).unwrap(), pair).unwrap());
        self.play(1.5);
    }
}

#[test]
fn every_twin_level_is_won_through_delay_a_reconnection_and_a_killed_server() {
    assert!(twin_levels().len() >= 10);
    for (seed, shipped) in (0..).zip(twin_levels()) {
        let mut network = three(PairRoom::shipped(Some(shipped.id())).unwrap());
        network.random = fastrand::Rng::with_seed(seed);
        assert_eq!(network.pair(2).shipped(), Some(*shipped));
        let solution = shipped.solution(shipped.level().unwrap().c()).unwrap().unwrap();
        let (mut stored, mut troubles) = (network.room.stored(), 0);
        // Each gives its inputs a little before they are due on the room's clock, which its own never outruns.
        for round in 0..4000 {
            if !network.pair(2).seating().is_running {
                if network.fate().is_some() {
                    break;
                }
                network.agree(Wish::Go);
            }
            let time = network.time();
            for who in Who::ALL {
                let due = solution.entries().filter(|entry| entry.who == who && entry.tau <= time);
                let due: Vec<_> = due.cloned().collect();
                if due.len() > network.pair(who as usize).entries(who).len() {
                    network.pair(who as usize).offer(due, None);
                }
            }
            match round {
                5 => stored = network.room.stored(),
                15 => network.kill_and_restore(&stored),
                25 => network.reconnect(seed as usize % 2),
                _ => troubles -= 1,
            }
            troubles += 1;
            network.play(if round == 25 { 1.5 } else { 0.1 });
        }
        assert_eq!((network.fate(), troubles), (Some(Fate::Won), 3), "{}", shipped.id());
    }
}

#[test]
fn nothing_is_done_until_both_have_asked_for_it() {
    let mut network = door();
    network.pair(0).wish(Wish::Go);
    network.pair(2).wish(Wish::Go);
    network.play(2.0);
    assert_eq!(
        (network.time(), network.pair(1).seating().proposal.clone()),
        (0.0, Some((Who::Player, Wish::Go)))
    );
    network.pair(1).decline();
    network.run(1.0);
    assert!(
        network.pair(0).take_changes().contains(&Change::Declined(Who::Twin))
            && network.pair(0).seating().proposal.is_none()
    );
    network.agree(Wish::Go);
    network.give(Who::Twin, 1.0, Input::Use);
    network.give(Who::Twin, 3.0, Input::Use);
    network.play(4.0);
    network.agree(Wish::Pause);
    let paused = network.time();
    (0..2).for_each(|_| network.agree(Wish::Hint));
    assert!(paused > 5.0 && network.time() == paused && network.pair(2).seating().hints == 1);
    network.agree(Wish::Rewind(2.0));
    assert_eq!((network.time(), network.entries().len()), (2.0, 1));
    network.agree(Wish::Level(twin_levels()[1].id().into()));
    assert_eq!(
        (network.time(), network.entries().len(), network.pair(2).shipped()),
        (0.0, 0, Some(twin_levels()[1]))
    );
}

#[test]
fn the_plans_are_run_together_so_that_one_passes_the_door_that_the_other_opens() {
    let mut network = door();
    let steps = [vec![Step::Go { place: DVec2::new(30.0, 0.0), speed: 6.0 }], vec![Step::Use]];
    for (who, steps) in Who::ALL.into_iter().zip(steps) {
        network.pair(who as usize).offer(Vec::new(), Some((Part { who, from: 0.0, steps }, 0)));
    }
    network.play(1.0);
    assert_eq!(network.pair(0).partners_plan().unwrap().0.steps, [Step::Use]);
    network.agree(Wish::Go);
    network.play(12.0);
    assert!(network.fate() == Some(Fate::Won) && !network.pair(0).seating().is_running);
}

#[test]
fn a_stalled_line_holds_the_clocks_and_loses_no_input() {
    let mut network = door();
    network.agree(Wish::Go);
    let before = network.time();
    network.give(Who::Twin, before, Input::Use);
    network.players[1].is_asleep = true;
    network.play(8.0);
    assert!(
        network.pair(0).seating().held_for == Some(Who::Twin)
            && network.time() < before + limits::LAG
    );
    network.players[1].is_asleep = false;
    network.play(3.0);
    assert!(
        network.entries().len() == 1
            && network.pair(0).seating().held_for.is_none()
            && network.time() > before + 2.5
    );
}

#[test]
fn a_liar_cannot_change_the_past_or_the_others_inputs_and_is_put_right() {
    let entry = |who, tau, input| Entry { who, tau, input };
    let lies = [
        (Who::Twin, 1, vec![]),
        (Who::Twin, 7, vec![]),
        (Who::Twin, 0, vec![entry(Who::Twin, 2.0, Input::Use)]),
        (Who::Twin, 0, vec![entry(Who::Twin, f64::NAN, Input::Use)]),
        (Who::Twin, 0, vec![entry(Who::Twin, 50.0, Input::Thrust(DVec2::NAN))]),
        (Who::Twin, 0, vec![entry(Who::Player, 50.0, Input::Use)]),
        (Who::Player, 0, vec![entry(Who::Player, 50.0, Input::Use)]),
    ];
    for (who, withdrawn, added) in lies {
        let mut network = door();
        network.give(Who::Twin, 1.0, Input::Use);
        network.agree(Wish::Go);
        network.play(8.0);
        let lie =
            encode(&ClientMessage::Pair(Request::Revise(1, Revision { who, withdrawn, added })));
        network.players[1].up.push_back((0.0, lie));
        network.run(1.0);
        let changes = [0, 1].map(|index| network.pair(index).take_changes());
        assert_eq!(changes, [vec![], vec![Change::Play(Cause::Synchronised), Change::Plan]]);
        assert!(network.entries().len() == 1 && network.pair(0).seating().is_running);
    }
}

#[test]
fn a_watcher_who_meddles_or_stalls_disturbs_nobody_and_a_seat_that_is_left_goes_to_the_next() {
    let mut network = door();
    network.agree(Wish::Go);
    network.players[2]
        .up
        .push_back((0.0, encode(&ClientMessage::Pair(Request::Wish(Wish::Pause)))));
    let sleeper = network.add(false, false);
    network.play(1.0);
    network.players[sleeper].is_asleep = true;
    network.play(12.0);
    assert_eq!(
        [network.players[2].closed, network.players[sleeper].closed],
        [Some(Refusal::Garbage), Some(Refusal::Silent)]
    );
    assert!(network.pair(0).time(0.0) > 12.5 && network.pair(0).seating().proposal.is_none());
    network.players[1].client.leave();
    network.play(1.0);
    assert!(
        network.pair(0).seating().players[1].is_none() && !network.pair(0).seating().is_running
    );
    let next = network.add(false, false);
    network.play(1.0);
    assert_eq!(network.pair(next).who(), Some(Who::Twin));
}

#[test]
fn the_seat_of_one_who_is_away_goes_to_its_namesake_and_only_later_to_a_stranger() {
    for (name, wait, seat) in [
        ("p1", 1.0, Some(Who::Twin)),
        ("Eve", 1.0, None),
        ("Eve", limits::ABSENCE + 1.0, Some(Who::Twin)),
    ] {
        let mut network = door();
        network.room.disconnect(network.players[1].connection);
        network.play(wait);
        network.players[1].client = Client::new(Hello::new(name));
        network.connect(1);
        network.play(1.0);
        assert_eq!(network.pair(1).who(), seat);
    }
}

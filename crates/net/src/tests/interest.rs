//! What is sent, and when.

use super::*;
use crate::protocol::{Record, TrackKind, seconds};

const C: f64 = 10.0;
const CROWD: usize = 120;

/// What one player had on screen in one frame.
struct Screen {
    player: usize,
    here: Event,
    areas: Areas,
    ships: BTreeMap<u32, Event>,
}

fn crowd(interest: Interest, delay: Delay) -> (Network, Vec<Screen>) {
    let (mut network, mut screens) = (Network::new(arena(400), interest, delay), Vec::new());
    (0..CROWD).for_each(|index| _ = network.add(true, index < 6));
    network.run(3.0);
    for _ in 0..400 {
        network.run(3.0 * STEP);
        for player in 0..6 {
            let client_world = network.client_world(player);
            screens.push(Screen {
                player,
                here: client_world.own().frame.origin,
                areas: client_world.areas(),
                ships: network.sightings(player),
            });
        }
    }
    network.run(1.0);
    assert!(network.players.iter().all(|player| player.closed.is_none()));
    (network, screens)
}

#[test]
fn nothing_appears_late_inside_the_confirmed_areas() {
    for delay in [USUAL, SLOW] {
        let ((network, screens), mut inside) = (crowd(Interest::View, delay), 0);
        for Screen { player, here, areas, ships } in &screens {
            assert!(
                areas.a.radius >= 2.0 * C * 2.0 * delay.0
                    && areas.a.signed_distance(areas.b.centre) > -0.5 * areas.a.radius
            );
            for (&seat, events) in
                network.history.iter().filter(|entry| *entry.0 != network.seat(*player))
            {
                let arrived = events.partition_point(|event| {
                    event.time + event.position.distance(here.position) / C <= here.time
                });
                if arrived > 1
                    && areas
                        .signed_distance(events[arrived].position)
                        .max(areas.signed_distance(events[arrived - 1].position))
                        < 0.0
                {
                    assert!(ships.contains_key(&seat), "p{player} lacks seat {seat} at {here:?}");
                    inside += 1;
                }
            }
        }
        let known: usize = screens.iter().map(|screen| screen.ships.len()).sum();
        assert!(
            inside > 20_000 && known < screens.len() * CROWD / 2,
            "{inside} inside, {known} known"
        );
    }
}

#[test]
fn what_clients_saw_agrees_with_the_rooms_history() {
    let ((network, screens), mut near) = (crowd(Interest::View, SLOW), Vec::new());
    for Screen { player, here, areas, ships } in &screens {
        for (&seat, seen) in ships {
            let error =
                network.truth(seat, seen.time).map_or(0.0, |truth| truth.distance(seen.position));
            // Nearer than this, light outruns the network and a ship's latest moments are a guess.
            if seen.position.distance(here.position) > areas.a.radius {
                assert!(error < 0.15, "seat {seat} was {error} m off for p{player} at {here:?}");
            } else {
                near.push(error);
            }
        }
        near.push(network.truth(network.seat(*player), here.time).unwrap().distance(here.position));
    }
    // The worst is a collision that the client learns of up to 0.7 s after it has shown its moment.
    near.sort_by(f64::total_cmp);
    assert!(
        near.len() > 5000
            && near[near.len() * 9 / 10] < 0.1
            && near[near.len() - 1] < 2.0 * C * 0.7,
        "{:?}",
        [near[near.len() * 9 / 10], near[near.len() - 1]]
    );
}

#[test]
fn nothing_is_sent_ahead_of_its_light_by_more_than_the_margin() {
    // The longest round trip and the jitter of both ways, each with a frame's wait, and three ticks; twice.
    let margin = 2.0 * (2.0 * (SLOW.0 + SLOW.1 + STEP) + 2.0 * (SLOW.1 + STEP) + 0.1);
    for interest in [Interest::View, Interest::All] {
        let ((network, _), mut earliest) = (crowd(interest, SLOW), f64::MIN);
        let units = network.players[0].client.rules().unwrap().units();
        for (index, player) in network.players.iter().enumerate().take(6) {
            let mut centre = [0; 2];
            for frame in &player.frames {
                let Some(here) = network.truth(network.seat(index), seconds(frame.time) + 1e-9)
                else {
                    continue;
                };
                for record in &frame.records {
                    match record {
                        Record::Areas { centre: new, .. } => centre = *new,
                        Record::Keyframe(_, keyframe) | Record::Enter(.., keyframe) => {
                            let event = keyframe.toggle_relative(frame.time, centre).event(&units);
                            earliest = earliest.max(
                                event.time + (event.position.distance(here) - 0.6) / C
                                    - seconds(frame.time),
                            );
                        }
                        _ => {}
                    }
                }
            }
        }
        assert!(
            (0.5 * margin..=margin).contains(&earliest),
            "{earliest} s ahead, with a margin of {margin}"
        );
    }
}

#[test]
fn an_attack_from_behind_always_arrives_before_it_hits() {
    let room_watched_by = |victim| {
        let mut network = Network::new(arena(400), Interest::View, SLOW);
        (0..40).for_each(|index| _ = network.add(false, index == victim));
        network.run(1.0);
        network
    };
    let layout = room_watched_by(0);
    let has_a_long_clear_shot = |&(victim, shooter): &(usize, usize)| {
        let way = layout.place(victim) - layout.place(shooter);
        let is_in_the_way = |other| {
            way.normalize().perp_dot(layout.place(other) - layout.place(shooter)).abs() < 1.0
        };
        (28.0..39.0).contains(&way.length())
            && !(0..40).any(|other| other != shooter && other != victim && is_in_the_way(other))
    };
    let pairs = (0..40).flat_map(|victim| (0..40).map(move |shooter| (victim, shooter)));
    let attacks: Vec<_> = pairs.filter(has_a_long_clear_shot).take(5).collect();
    assert_eq!(attacks.len(), 5);
    for (victim, shooter) in attacks {
        let mut network = room_watched_by(victim);
        let way = network.place(victim) - network.place(shooter);
        network.players[victim].client.set_facing(way);
        network.run(5.0);
        assert!(!network.sightings(victim).contains_key(&network.seat(shooter)));
        network.send_input(shooter, PlayerInput::Fire(way));
        let hits_at = network.client_world(victim).world().time() + (way.length() - 0.6) / C;
        while network.client_world(victim).world().time() < hits_at - 0.05 {
            network.step();
        }
        let delivered = network.players[victim].frames.len() - network.players[victim].down.len();
        let mut records =
            network.players[victim].frames[..delivered].iter().flat_map(|frame| &frame.records);
        assert!(records.any(|record| matches!(record, Record::Enter(_, TrackKind::Flash, ..))));
        network.run(0.2);
        assert!(!network.client_world(victim).beams().is_empty());
        network.run(1.2);
        assert_eq!(
            network.players[victim].client.status().unwrap().tagged.map(|tagged| tagged.0),
            Some(network.seat(shooter))
        );
        assert!(network.client_world(victim).ships().any(|ship| ship.reason == SendReason::Attack));
        // The shooter learns of its point when the light of the hit has come back.
        let points = |network: &Network| {
            network.players[shooter]
                .client
                .status()
                .unwrap()
                .scores
                .iter()
                .map(|score| score.points)
                .sum::<u32>()
        };
        assert_eq!(points(&network), 0);
        network.run(6.0);
        assert_eq!(points(&network), 1);
    }
}

#[test]
fn a_coasting_body_costs_nothing_and_one_at_a_border_does_not_flicker() {
    let level = "[player]\n[[object]]\nid = 'slow'\nposition = [9, 0]\nvelocity = [0.0123, 0.0456]
        [[object]]\nid = 'restless'\nposition = [34.7, 0]\nmotion = [{ kick = [-0.4, 0] }, { coast = 1 }, { kick = [0.8, 0] }, { coast = 1 }, { kick = [-0.4, 0] }]\nrepeat = true";
    let mut network = Network::new(rules(Mode::Free, level), Interest::View, USUAL);
    network.add(false, true);
    network.run(120.0);
    let records: Vec<_> =
        network.players[0].frames.iter().flat_map(|frame| &frame.records).collect();
    let ids = [1, 2].map(|part| {
        records
            .iter()
            .filter_map(|record| {
                if let Record::Enter(id, kind, ..) = record {
                    (*kind == TrackKind::Part(part)).then_some(*id)
                } else {
                    None
                }
            })
            .collect::<Vec<_>>()
    });
    assert_eq!((ids[0].len(), ids[1].len()), (1, 1));
    assert_eq!(
        records
            .iter()
            .filter(|record| matches!(record, Record::Keyframe(id, _) if *id == ids[0][0]))
            .count(),
        0
    );
}

//! The levels that come with the game.

use propertime::{Sight, Who};
use propertime_level::solve::BlindPlay;
use propertime_level::{Kind, Level, Replay, Shipped};
use std::collections::BTreeSet;

fn campaign() -> impl Iterator<Item = (Shipped, Level, Replay)> {
    Shipped::all().filter(|shipped| shipped.is_in_campaign()).map(|shipped| {
        let level = shipped.level().unwrap();
        let solution = shipped.solution(level.c()).unwrap().unwrap();
        (shipped, level, solution)
    })
}

#[test]
fn every_level_is_won_and_most_provably_need_relativity() {
    let mut proven = 0;
    for (shipped, level, solution) in campaign() {
        assert!(level.is_won_by(&solution), "{}", shipped.id());
        assert_eq!(level.needs_relativity(&solution), level.proof().is_some(), "{}", shipped.id());
        assert!(level.proof().is_none_or(|proof| proof.holds()), "{}", shipped.id());
        proven += usize::from(level.proof().is_some());
    }
    assert!(campaign().count() >= 40 && proven >= 32, "{proven} of {}", campaign().count());
}

#[test]
fn every_solution_survives_small_slips() {
    for (shipped, level, solution) in campaign() {
        assert_eq!(level.fatal_slips(&solution), [""; 0], "{}", shipped.id());
    }
}

#[test]
fn after_the_first_chapter_no_thoughtless_play_wins() {
    for (shipped, level, _) in
        campaign().filter(|one| one.0.chapter() != "moving" || one.1.kind() == Kind::Puzzle)
    {
        assert_eq!(level.shortcuts(), [""; 0], "{}", shipped.id());
    }
}

fn puzzles() -> impl Iterator<Item = (Shipped, Level, Replay)> {
    campaign().filter(|one| one.1.kind() == Kind::Puzzle)
}

#[test]
fn every_puzzle_has_a_proof_and_every_district_ends_with_one() {
    assert!(puzzles().all(|(_, level, _)| level.proof().is_some()));
    let for_twins = puzzles().filter(|(_, level, _)| level.world().pilot(Who::Twin).is_some());
    assert!(puzzles().count() >= 36 && for_twins.count() >= 10);
    let levels: Vec<_> = campaign().collect();
    for district in levels.chunk_by(|a, b| a.0.chapter() == b.0.chapter()) {
        assert_eq!(district.last().unwrap().1.kind(), Kind::Puzzle, "{}", district[0].0.chapter());
    }
}

/// It takes minutes, so it comes in two halves that can run side by side.
fn assert_that_blind_play_wins_no_puzzle(half: usize) {
    let is_won = |(_, level, _): &(_, Level, _)| BlindPlay::new(level).finish() > 0;
    let won: Vec<_> =
        puzzles().skip(half).step_by(2).filter(is_won).map(|one| one.0.id()).collect();
    assert_eq!(won, [""; 0]);
}

#[test]
fn blind_play_wins_no_even_puzzle() {
    assert_that_blind_play_wins_no_puzzle(0);
}

#[test]
fn blind_play_wins_no_odd_puzzle() {
    assert_that_blind_play_wins_no_puzzle(1);
}

#[test]
fn every_level_has_its_own_id_and_all_its_words_in_both_languages() {
    assert_eq!(
        Shipped::all().map(Shipped::id).collect::<BTreeSet<_>>().len(),
        Shipped::all().count()
    );
    for shipped in Shipped::all() {
        let level = shipped.level().unwrap();
        assert_eq!(
            level.hints().len(),
            if shipped.is_in_campaign() { 3 } else { 0 },
            "{}",
            shipped.id()
        );
        let world = level.world();
        for id in world.objects().filter(|&id| world.pilots().all(|pilot| pilot.id() != id)) {
            let look = level.looks().object(&world, id);
            let name = look.name.as_ref().or(look.label.as_ref());
            assert!(
                name.is_some_and(|name| name.is_translated()),
                "{}: {}",
                shipped.id(),
                world.name(id)
            );
        }
        let looks = world.objects().map(|id| level.looks().object(&world, id));
        let texts = [level.title().unwrap(), level.text().unwrap()]
            .into_iter()
            .chain(level.hints())
            .chain(level.proof().map(|proof| &proof.why));
        assert!(
            texts
                .chain(looks.flat_map(|look| look.label.iter().chain(&look.say)))
                .all(|text| text.is_translated()),
            "{}",
            shipped.id()
        );
    }
}

#[test]
fn every_sandbox_runs_and_can_be_seen() {
    for shipped in Shipped::all().filter(|shipped| !shipped.is_in_campaign()) {
        let mut world = shipped.level().unwrap().world();
        world.advance_to(8.0).unwrap();
        for sight in [Sight::Now, Sight::Seen] {
            let view = world.view(world.player().unwrap(), sight).unwrap();
            let centres: Vec<_> =
                view.objects().filter_map(|object| Some((object.id(), object.centre()?))).collect();
            assert!(centres.len() > 1, "{}", shipped.id());
            let eye = world.state(world.player().unwrap()).unwrap();
            for (id, centre) in centres {
                assert!(centre.position.is_finite(), "{}", shipped.id());
                if world.spacetime().is_flat() && sight == Sight::Seen {
                    // What is seen lies on the eye's past light cone.
                    let source =
                        world.worldline(id).unwrap().at_time(centre.time, world.c()).frame.origin;
                    let miss =
                        source.position.distance(eye.position) - world.c() * (8.0 - source.time);
                    assert!(
                        miss.abs() < 1e-9 * world.c() * 8.0,
                        "{}: {} by {miss}",
                        shipped.id(),
                        world.name(id)
                    );
                }
            }
        }
    }
}

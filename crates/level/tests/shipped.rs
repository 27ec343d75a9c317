//! The levels that come with the game.

use propertime::Sight;
use propertime_level::{Level, Replay, Shipped};
use std::collections::BTreeSet;

fn puzzles() -> impl Iterator<Item = (Shipped, Level, Replay)> {
    Shipped::all().filter(|shipped| shipped.is_in_campaign()).map(|shipped| {
        let level = shipped.level().unwrap();
        let solution = shipped.solution(level.c()).unwrap().unwrap();
        (shipped, level, solution)
    })
}

#[test]
fn every_puzzle_is_won_and_most_provably_need_relativity() {
    let mut proven = 0;
    for (shipped, level, solution) in puzzles() {
        assert!(level.is_won_by(&solution), "{}", shipped.id());
        assert_eq!(level.needs_relativity(&solution), level.proof().is_some(), "{}", shipped.id());
        assert!(level.proof().is_none_or(|proof| proof.holds()), "{}", shipped.id());
        proven += usize::from(level.proof().is_some());
    }
    assert!(puzzles().count() >= 40 && proven >= 32, "{proven} of {}", puzzles().count());
}

#[test]
fn every_solution_survives_small_slips() {
    for (shipped, level, solution) in puzzles() {
        assert_eq!(level.fatal_slips(&solution), [""; 0], "{}", shipped.id());
    }
}

#[test]
fn after_the_first_chapter_no_thoughtless_play_wins() {
    for (shipped, level, _) in puzzles().filter(|puzzle| puzzle.0.chapter() != "moving") {
        assert_eq!(level.shortcuts(), [""; 0], "{}", shipped.id());
    }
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
        for id in world.objects().filter(|&id| Some(id) != world.player()) {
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

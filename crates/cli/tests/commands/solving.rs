//! `solve`.

use super::*;

const TRIP: &str = "[player]\n[[goal]]\nposition = [40, 0]\nown_time = { max = 3 }";

#[test]
fn what_solve_writes_is_verified_and_an_older_replay_is_kept() {
    let solved = call_in(
        folder_with_replay(TRIP, "{ tau = 7, brake = true }"),
        "solve level.toml -o level.replay.toml",
    );
    assert_eq!((solved.status, solved.err.as_str()), (0, ""));
    assert!(solved.file("level.replay.toml.1.bak").contains("tau = 7"));
    let verified = call_in(solved.folder, "verify level.toml --json");
    let verdict = &serde_json::from_str::<serde_json::Value>(&verified.out).unwrap()["levels"][0];
    assert_eq!((&verdict["solved"], &verdict["kind"]), (&true.into(), &"puzzle".into()));
}

#[test]
fn solve_says_why_it_has_no_answer_and_never_writes_over_a_level() {
    let hopeless = call(
        &TRIP.replace("[player]", "[player]\nabilities = []"),
        "solve level.toml --seconds 0.2 --json",
    );
    assert!(hopeless.status == 1 && hopeless.err.contains("no solution was found"));
    assert!(hopeless.out.starts_with(r#"{"solved":false"#));
    assert!(call("[player]", "solve level.toml").err.contains("it has no goal"));
    let refused = call(TRIP, "solve level.toml -o level.toml");
    assert!(refused.status == 1 && refused.file("level.toml").contains("[[goal]]"));
}

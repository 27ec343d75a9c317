//! The solver, blind play, and the checks that rest on them.

use propertime::Who;
use propertime_level::play::{Playthrough, Verdict};
use propertime_level::solve::{BlindPlay, Solver};
use propertime_level::{Entry, Kind, Level, Replay};

/// A door that is open only while someone stands on a plate, which is too far from it for one pilot.
const HELD_DOOR: &str = r#"
wall = [{ path = [[-20, -4], [20, -4], [20, 4], [-20, 4]], closed = true, restitution = 0 }]
goal = [{ position = [16, 0] }]
player = { max_speed = "0.5c", abilities = ["route", "brake"] }
[[object]]
id = "plate"
device = "plate"
position = [-16, 0]
[[object]]
id = "door"
device = "door"
input = "plate"
position = [10, 0]
restitution = 0
points = { a = [0, -4], b = [0, 4] }
edges = [{ from = "a", to = "b" }]
"#;
const TWIN: &str =
    "[twin]\nposition = [0, 2]\nmax_speed = \"0.5c\"\nabilities = [\"route\", \"brake\"]";
/// A parcel that must be thrown over a pit, round a corner from the start.
const THROW: &str = r#"
wall = [{ path = [[-10, -12], [60, -12], [60, 4], [-10, 4]], closed = true, restitution = 0 }, { path = [[-10, -4], [6, -4]] }]
pit = [{ path = [[20, -12], [45, -12], [45, 4], [20, 4]] }]
goal = [{ position = [-6, 0], input = "lock" }]
player = { abilities = ["route", "cruise", "brake", "carry"] }
object = [
  { id = "parcel", body = "free", radius = 0.4, position = [-7, -8], restitution = 0 },
  { id = "lock", device = "lock", key = "parcel", position = [54, -8] },
]
"#;
const QUICK_TRIP: &str =
    "[player]\nmax_speed = \"0.9c\"\n[[goal]]\nposition = [40, 0]\nown_time = { max = 3 }";

fn level(text: &str) -> Level {
    Level::parse("level", &format!("format = 2\n{text}")).unwrap()
}

fn solution(level: &Level, effort: u64) -> Option<Vec<Entry>> {
    let mut solver = Solver::new(level, 0);
    solver.work(effort);
    solver.solution().map(<[_]>::to_vec)
}

fn replay(level: &Level, entries: &[Entry]) -> Replay {
    Replay::for_level("replay", &Replay::write(entries, &level.world()), level).unwrap()
}

#[test]
fn a_parcel_is_fetched_and_thrown_and_no_input_can_be_left_out() {
    let level = level(THROW);
    let entries = solution(&level, 4_000_000_000).unwrap();
    assert!(level.is_won_by(&replay(&level, &entries)));
    for index in 0..entries.len() {
        let rest = entries[..index].iter().chain(&entries[index + 1..]);
        assert_eq!(Playthrough::new(&level, rest).finish().win(), None, "{entries:?}");
    }
}

#[test]
fn twins_do_together_what_one_cannot() {
    assert_eq!(solution(&level(HELD_DOOR), 200_000_000), None);
    let level = level(&format!("{HELD_DOOR}{TWIN}"));
    let entries = solution(&level, 1_000_000_000).unwrap();
    assert!(level.is_won_by(&replay(&level, &entries)));
    assert_eq!(entries.len(), 2);
    assert!(entries.iter().any(|entry| entry.who == Who::Twin));
}

#[test]
fn a_search_gives_the_same_however_its_work_is_sliced() {
    let level = level(&format!("{HELD_DOOR}{TWIN}"));
    let found = [1_000, 50_000_000].map(|slice| {
        let mut solver = Solver::new(&level, 7);
        while !solver.is_finished() {
            solver.work(slice);
        }
        solver.solution().unwrap().to_vec()
    });
    assert_eq!(found[0], found[1]);
}

#[test]
fn a_level_without_a_goal_or_a_player_has_nothing_to_search() {
    for text in ["", "[player]", "[[object]]\nid = \"a\""] {
        let level = level(text);
        assert!(Solver::new(&level, 0).is_finished());
        assert_eq!((BlindPlay::new(&level).finish(), level.kind()), (0, Kind::Sandbox));
    }
}

#[test]
fn blind_play_wins_an_open_ring_often_and_a_shut_one_never() {
    assert!(BlindPlay::new(&level("[player]\n[[goal]]\nposition = [20, 0]")).finish() > 500);
    assert_eq!(BlindPlay::new(&level(HELD_DOOR)).finish(), 0);
}

#[test]
fn only_a_trip_that_newton_could_make_has_a_newtonian_win() {
    assert!(solution(&level(QUICK_TRIP), 100_000_000).is_some());
    assert!(!level(QUICK_TRIP).has_newtonian_win());
    assert!(level(&QUICK_TRIP.replace("max = 3", "max = 5")).has_newtonian_win());
}

#[test]
fn a_puzzle_needs_what_helps_or_hinders_and_nothing_else() {
    let rock = "\n[[object]]\nid = \"rock\"\nposition = [18, 3]\nradius = 0.5\n[[object]]\nid = \"sign\"\n";
    let level = level(&format!("{HELD_DOOR}{rock}{TWIN}"));
    let inputs = "format = 1\ninput = [{ who = \"twin\", tau = 0, route = [[-16, -2]] }, { tau = 6, route = [[16, 0]] }]";
    let verdict = Verdict::of(
        "door".into(),
        &level,
        Some(&Replay::for_level("", inputs, &level).unwrap()),
        true,
    );
    assert_eq!((verdict.kind, verdict.newtonian_win), (Kind::Puzzle, Some(true)));
    assert_eq!(verdict.spare_pieces, Some(vec!["rock".into()]));
}

//! What is too large or too busy is refused with its limit, and what is merely odd runs.

use propertime::WorldError;
use propertime_level::Level;

fn level(text: &str) -> Result<Level, String> {
    Level::parse("level", &format!("format = 1\n{text}")).map_err(|error| error.cause)
}

#[test]
fn each_limit_is_named() {
    let cases = [
        (format!("a = {}", "[".repeat(1000)), "recursion depth"),
        (format!("a = [{}]", "0,".repeat(2_600_000)), "2500000 values"),
        ("[[swarm]]\nid = 'gas'\ncolumns = 2000\nrows = 1001".into(), "2,000,000 discs"),
        (
            (0..5001).map(|id| format!("[[object]]\nid = '{id}'\ndevice = 'or'\n")).collect(),
            "5,000 devices",
        ),
        (
            "[player]\n".to_owned()
                + &(0..10_001).map(|id| format!("points.p{id} = [0, 0]\n")).collect::<String>(),
            "10,000",
        ),
        (
            "[[swarm]]\nid = 'gas'\ncolumns = 300\nrows = 300\npitch = 1e-9".into(),
            "start in one place",
        ),
    ];
    for (text, limit) in cases {
        let cause = level(&text).err().unwrap();
        assert!(cause.contains(limit), "{cause}");
    }
}

#[test]
fn a_level_that_needs_endless_work_fails_instead_of_hanging() {
    let rattle = "c = 1e9\n[player]\nvelocity = [9e8, 0]\n[[wall]]\npath = [[-1, -1], [1, -1], [1, 1], [-1, 1]]\nclosed = true";
    assert!(matches!(level(rattle).unwrap().world().advance_to(1.0), Err(WorldError::TooBusy(_))));
}

#[test]
fn bodies_that_start_overlapping_gain_no_energy_and_a_loop_of_signals_just_blinks() {
    let heap = "[[swarm]]\nid = 'gas'\ncolumns = 6\nrows = 6\npitch = 0.1\nspeed = 3\n[[object]]\nid = 'loop'\ndevice = 'not'\ninput = 'loop'";
    let mut world = level(heap).unwrap().world();
    let energy = |world: &propertime::World| {
        world.objects().map(|id| world.state(id).unwrap().energy).sum::<f64>()
    };
    let before = energy(&world);
    world.advance_to(2.0).unwrap();
    assert!((energy(&world) / before - 1.0).abs() < 1e-9 && world.take_happenings().len() > 1000);
}

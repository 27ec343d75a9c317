//! What is too large or too busy is refused with its limit, and what is merely odd runs.

use propertime::{DVec2, Input, Waypoint, WorldError};
use propertime_level::Level;
use std::f64::consts::TAU;

fn level(text: &str) -> Result<Level, String> {
    Level::parse("level", &format!("format = 1\n{text}")).map_err(|error| error.cause.to_string())
}

fn comma_separated(count: u32, item: impl Fn(u32) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

/// An object whose point `hub` moves to and fro, with this many keyframes.
fn swaying_hub(keys: u32) -> String {
    let keys = comma_separated(keys, |key| format!("{{ tau = {key}, at = [{}, 0] }}", key % 2));
    format!("[[object]]\nid = 'wheel'\npoints.hub = [{keys}]\n")
}

fn spokes(count: u32) -> String {
    let tip = |spoke| DVec2::from_angle(f64::from(spoke) * TAU / f64::from(count)) * 3.0;
    let tips: String = (0..count)
        .map(|spoke| format!("points.p{spoke} = {:?}\n", tip(spoke).to_array()))
        .collect();
    format!(
        "{tips}edges = [{}]\n",
        comma_separated(count, |spoke| format!("{{ from = 'hub', to = 'p{spoke}' }}"))
    )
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
        (format!("{}{}", swaying_hub(200), spokes(200)), "20,000 keyframes"),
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
fn bodies_that_start_overlapping_gain_no_energy_and_a_loop_of_signals_at_one_place_comes_to_rest() {
    let heap = "[[swarm]]\nid = 'gas'\ncolumns = 6\nrows = 6\npitch = 0.1\nspeed = 3\n[[object]]\nid = 'loop'\ndevice = 'not'\ninput = 'loop'";
    let mut world = level(heap).unwrap().world();
    let energy = |world: &propertime::World| {
        world.objects().map(|id| world.state(id).unwrap().energy).sum::<f64>()
    };
    let before = energy(&world);
    world.advance_to(2.0).unwrap();
    assert!((energy(&world) / before - 1.0).abs() < 1e-9 && world.take_happenings().is_empty());
}

#[test]
fn the_most_spin_keys_on_the_most_points_are_checked_against_light() {
    let wheel = |top: f64| {
        let rate = |key| if key == 7000 { top } else { f64::from(key % 2) };
        let keys = comma_separated(9999, |key| format!("{{ tau = {key}, rate = {} }}", rate(key)));
        level(&format!("{}repeat = 'spin'\nspin = [{keys}]\n{}", swaying_hub(1), spokes(9999)))
    };
    assert!(wheel(3.3).is_ok());
    assert!(wheel(3.4).err().unwrap().contains("the rim moves at"));
}

#[test]
fn two_wheels_whose_thousands_of_spokes_all_cross_are_refused() {
    let wheel = |id, x: i32| {
        let keys =
            format!("body = 'free'\nsolid = true\nposition = [{x}, 0.1]\nvelocity = [{}, 0]", -x);
        format!("[[object]]\nid = '{id}'\n{keys}\npoints.hub = [0, 0]\n{}", spokes(9000))
    };
    assert!(level(&(wheel("a", -1) + &wheel("b", 1))).err().unwrap().contains("limit on work"));
}

#[test]
fn a_route_under_gravity_has_a_limit() {
    let star = level("[gravity]\nkind = 'star'\ngm = 10\n[player]\nposition = [40, 0]").unwrap();
    let route =
        |count| Input::Route((0..count).map(|leg| Waypoint::new([f64::from(leg), 1.0])).collect());
    assert!(star.world().input(0.0, route(100)).is_ok());
    assert!(star.world().input(0.0, route(101)).unwrap_err().to_string().contains("100 points"));
}

#[test]
fn dotted_keys_and_blank_lines_count_toward_the_limits() {
    let dotted: String =
        (0..60_000).map(|index| format!("k{index}{} = 1\n", ".a".repeat(70))).collect();
    assert!(level(&dotted).unwrap_err().to_string().contains("limit of 2500000 values"));
    assert!(
        level(&"\n".repeat(10_000_001))
            .unwrap_err()
            .to_string()
            .contains("limit of 10000000 words")
    );
}

//! An invalid file is reported with its line and cause. Encodings and line endings cause no error.

use propertime_level::{Level, Replay};

/// Asserts that `level` is refused at its last line, with a message that contains `cause`.
fn assert_refused(level: &str, cause: &str) {
    let text = format!("format = 1\n{level}");
    let error = Level::parse("level.toml", &text).unwrap_err();
    assert!(error.cause.to_string().contains(cause), "{error}");
    assert_eq!(error.place.unwrap().0, text.lines().count(), "{error}");
}

#[test]
fn faulty_objects_are_refused() {
    let rod = "points = { a = [-2, 0], b = [2, 0] }";
    for (keys, cause) in [
        ("velocity = [6, 8]", "below the speed of light"),
        ("velocity = ['1c', 0]", "below the speed of light"),
        ("motion = [{ coast = 1 },\n{ kick = [0, 11] }]", "below the speed of light"),
        (&format!("{rod}\nspin = 5"), "the rim moves at 10 m/s"),
        ("radius = 2\nspin = -6", "the rim moves at 12 m/s"),
        (&format!("{rod}\nspin = [{{ tau = 0, rate = 0 }}, {{ tau = 1, rate = 6 }}]"), "the rim"),
        (
            "points = { a = [-1, 1], b = [1, 1] }\nedges = [{ from = 'a', to = 'b', radius = 1 }]\nspin = 6",
            "the rim",
        ),
        ("points.tip = [{ tau = 0, at = [0, 0] }, { tau = 1, at = [10, 0] }]", "moves at 10 m/s"),
        ("points.tip = [{ tau = 1, at = [0, 0] },\n{ tau = 1, at = [1, 0] }]", "later than"),
        (
            "repeat = true\npoints.tip = [{ tau = 0, at = [0, 0] }, { tau = 1, at = [1, 0] }]",
            "same value",
        ),
        ("position = [nan, 0]", "not a finite number"),
        ("position = [1,5, 2]", "not commas"),
        ("mass = .5", "a 0 before"),
        ("mass = -1", "must be above 0"),
        ("mass = 1,5", "decimal point"),
        ("restitution = 1.5", "from 0 to 1"),
        (&format!("{rod}\nedges = [{{ from = 'a', to = 'z' }}]"), "no point named \"z\""),
        (
            &format!("{rod}\nedges = [{{ from = 'a', to = 'b', radius = 1.9 }}]"),
            "exceeds its diameter",
        ),
        (&format!("{rod}\nedges = [{{ from = 'a', to = 'b', length = 5 }}]"), "contradicts"),
        ("[[object]]\nid = 'ship'", "already taken"),
        ("velocty = [1, 0]", "did you mean `velocity`?"),
        ("body = 'free'\nmotion = [{ coast = 1 }]", "only a scripted body"),
        ("motion = [{ thrust = [10, 0], for = 1000 }]", "gamma above"),
        ("[[rope]]\nfrom = 'ship'\nto = 'dock'", "no object named \"dock\""),
    ] {
        assert_refused(&format!("[[object]]\nid = 'ship'\n{keys}"), cause);
    }
}

#[test]
fn faulty_levels_are_refused() {
    assert_refused("c = 0", "from 1e-20 to 1e20");
    assert_refused("[player]\nspeed = '0,6c'", "decimal point");
    assert_refused("[player]\nmax_speed = 'c'", "below the speed of light");
    assert_refused("[[object]]\nid = 'gas.1'\n[[swarm]]\ncolumns = 2\nid = 'gas'", "already taken");
    assert_refused("[player]\n[[object]]\nid = 'player'", "already taken");
    assert_refused("[[wall]]\npath = [[0, 0]]", "two different corners");
}

#[test]
fn a_newer_format_is_named_before_its_unknown_keys() {
    let error = Level::parse("level.toml", "wormholes = 3\nformat = 3").unwrap_err();
    assert!(
        error.to_string().starts_with("level.toml:2:10: `format`: format 3 is newer"),
        "{error}"
    );
}

#[test]
fn faulty_replays_are_refused() {
    let level = Level::parse("level.toml", "format = 1\n[player]").unwrap();
    for (input, cause) in [
        ("{ tau = 0.5, brake = true }", "inputs go in order"),
        ("{ tau = 2, cruise = [1, 0], speed = 10 }", "below the speed of light"),
        ("{ tau = 2, route = [[1, 0]], speed = [1, 2] }", "2 speeds are given for 1 legs"),
        ("{ tau = 2, brake = true, jump = true }", "cannot share"),
    ] {
        let text = format!("format = 1\ninput = [{{ tau = 1, jump = true }},\n{input}]");
        let error = Replay::parse("run.toml", &text, 10.0)
            .and_then(|replay| replay.feed(&mut level.world()))
            .unwrap_err();
        assert!(error.cause.to_string().contains(cause) && error.place.unwrap().0 == 3, "{error}");
    }
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let clean = "format = 1\n[[object]]\nid = '우주선'\nbody = 'free'\nvelocity = ['0.6c', 0]\n";
    let loose = clean.replace("free", "Free").replace("0.6c", "0.6 C").replace('\n', "\r\n");
    let marked = format!("\u{feff}{loose}");
    let folder = tempfile::TempDir::new().unwrap();
    for bytes in [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ] {
        let path = folder.path().join("내 레벨.toml");
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(
            Level::load(path).unwrap().into_builder(),
            Level::parse("", clean).unwrap().into_builder()
        );
    }
}

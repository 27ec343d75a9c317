//! Quantities with units.

use propertime_level::units::Dimension::{self, *};
use propertime_level::units::LIGHT_SPEED;
use propertime_level::{Level, Replay};

fn level(text: &str) -> Result<Level, String> {
    Level::parse("test", &format!("format = 2\n{text}")).map_err(|error| error.to_string())
}

#[test]
fn quantities_are_read_as_people_write_them() {
    let known: [(Dimension, &str, f64); 22] = [
        (Length, "1 ly", 9.460_730_472_580_8e15),
        (Length, "1pc", 3.085_677_581_491_367e16),
        (Length, " −2.5e3\u{a0}mm ", -2.5),
        (Time, "2.2 us", 2.2e-6),
        (Time, "2.2 µs", 2.2e-6),
        (Time, "2.2 μs", 2.2e-6),
        (Time, "90 min", 5400.0),
        (Time, "2 years", 63_115_200.0),
        (Mass, "3 t", 3000.0),
        (Mass, "5 g", 0.005),
        (Mass, "510.99895069 keV", 9.109_383_713_9e-31),
        (Mass, "0.51099895069 MeV/c²", 9.109_383_713_9e-31),
        (Acceleration, "2 g", 19.6133),
        (Acceleration, "3 km/s^2", 3000.0),
        (Energy, "5eV", 8.010_883_17e-19),
        (Energy, "5e3eV", 8.010_883_17e-16),
        (Speed, "36 km/h", 10.0),
        (Speed, "-c", -LIGHT_SPEED),
        (Angle, "180°", std::f64::consts::PI),
        (Spin, "60 rpm", std::f64::consts::TAU),
        (Damping, "2 kN s/m", 2000.0),
        (Pull, "1 Msun", 1.327_124_4e20),
    ];
    for (dimension, text, value) in known {
        assert!(
            (dimension.parse(text, LIGHT_SPEED).unwrap() / value - 1.0).abs() < 1e-10,
            "{text}"
        );
    }
}

#[test]
fn a_wrong_unit_is_refused_by_name_at_its_line() {
    let cases = [
        (
            "mass = '3 ly'",
            "test:3:8: `mass`: the unit \"ly\" is of the wrong kind; expected a mass",
        ),
        ("radius = '3 furlongs'", "the unit \"furlongs\" is unknown; expected a length"),
        ("radius = '4,37 ly'", "with a decimal point"),
        ("radius = '3 m/'", "is unknown"),
        ("radius = '1e300 Pm'", "too large"),
        ("radius = '3'", "found the text \"3\""),
        ("restitution = '1 m'", "expected a number"),
        ("energy = '1 kg'\nheading = [1, 0]", "wrong kind"),
        ("energy = '99 J'\nheading = [1, 0]", "below the rest energy"),
        ("energy = 200", "`heading` is missing"),
        ("[units]\ntime = 'ly'", "wrong kind"),
    ];
    for (keys, cause) in cases {
        let error = level(&format!("[player]\n{keys}")).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_level_and_its_replay_in_units_are_the_same_as_in_si() {
    let text = |[c, length, time, mass, thrust, spin]: [&str; 6]| {
        let level = level(&format!(
            "c = {c}\n[player]\nmass = {mass}\ntransition = {thrust}\n[[goal]]\nposition = [{length}, 0]\nown_time = {{ max = {time} }}\n\
             [[object]]\nid = 'fuse'\ndevice = 'fuse'\nlength = {time}\nspin = [{{ tau = 0, rate = 0 }}, {{ tau = {time}, rate = {spin} }}]\n\
             points = {{ a = [0, {length}] }}\n[proof]\nwhy = ''\nless = '{{player.mass}}'\nthan = '{{goal.0.position.0}} + {{c}}'"
        ))
        .unwrap();
        let inputs = format!(
            "format = 1\ninput = [{{ tau = {time}, route = [[{length}, 0]], speed = '0.5c' }}]"
        );
        let mut world = level.world();
        Replay::parse("replay", &inputs, level.c()).unwrap().feed(&mut world).unwrap();
        world.advance_to(121.0).unwrap();
        (world.hash(), level.proof().cloned(), world.goals().to_vec())
    };
    assert_eq!(
        text(["'2 km/s'", "'1 ls'", "'2 min'", "'8 MJ'", "'1 km/s^2'", "'30 rad/min'"]),
        text(["2000", "2000", "120", "2", "1000", "0.5"])
    );
}

#[test]
fn an_energy_keeps_its_digits_where_a_velocity_would_not() {
    let world = level(
        "c = 'c'\n[[object]]\nid = 'ray'\nmass = '1 GeV'\nenergy = '1e9 GeV'\nheading = [3, 4]",
    )
    .unwrap()
    .world();
    assert!((world.state(world.id("ray").unwrap()).unwrap().gamma / 1e9 - 1.0).abs() < 1e-14);
}

#[test]
fn figures_get_the_levels_units_or_fitting_ones_but_slow_light_keeps_si() {
    let name = |text: &str, dimension, value| {
        level(text).unwrap().looks().units().choose(dimension, value).name
    };
    let fitting = [
        (Time, 2.2e-6, "µs"),
        (Time, 1e8, "yr"),
        (Length, 4e16, "ly"),
        (Mass, 1.88e-28, "MeV/c²"),
        (Mass, 3e3, "kg"),
        (Energy, 1e-13, "keV"),
    ];
    for (dimension, value, unit) in fitting {
        assert_eq!(name("c = 'c'", dimension, value), unit);
    }
    assert_eq!([name("", Time, 1e8), name("[units]\ntime = 'min'", Time, 1e8)], ["s", "min"]);
}

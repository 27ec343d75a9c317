//! Parameters, formulas and what they read from a run.

use propertime::{DVec2, Event};
use propertime_level::formula::Formula;
use propertime_level::lesson::PlotPanel;
use propertime_level::record::Recorder;
use propertime_level::{Level, Link, LinkError, Placement};

const PARAMETERS: &str = "[[parameter]]\nid = 'v'\nvalue = '0.6c'\nmin = 0.1\nmax = '9 m/s'\n[[parameter]]\nid = 'gap'\nvalue = '2 km'\n\
    [[parameter]]\nid = 'trip'\nvalue = '= gap / v'\n";

fn level(text: &str) -> Result<Level, String> {
    Level::parse("a.toml", &format!("format = 2\nduration = 10\n{PARAMETERS}{text}"))
        .map_err(|error| error.to_string())
}

fn position(formula: &str) -> Result<f64, String> {
    let world = level(&format!("[[object]]\nid = 'a'\nposition = ['= {formula}', 0]"))?.world();
    Ok(world.state(world.id("a").unwrap()).unwrap().position.x)
}

#[test]
fn formulas_have_the_precedence_of_mathematics_and_carry_units() {
    for (formula, value) in [
        ("-2^2 + 2^3^2 / 4 / 2 - 1 - 1", 58.0),
        ("2^-1 × 1e-3 − 1E2", -99.9995),
        ("gap / gamma(v) + 3 cm", 1600.03),
        ("0.5 * 2 m/s^2 * (3 s)^2", 9.0),
        ("1 g * (1 s)^2", 9.80665),
        ("v * trip", 2000.0),
        ("sqrt(gap * 5 m) * cos(60 deg)", 50.0),
        ("6 m/v * c", 10.0),
        ("max(0, gap - 3 km)", 0.0),
        ("2 ls", 20.0),
    ] {
        assert!((position(formula).unwrap() - value).abs() <= 1e-12 * value.abs(), "{formula}");
    }
}

#[test]
fn a_faulty_formula_is_refused_with_its_line_and_its_cause() {
    let deep = format!("{}1{}", "(".repeat(400), ")".repeat(400));
    for (formula, cause) in [
        ("gap + 4", "`+` needs two of a kind, and has a value in m and a plain number"),
        ("trip", "expected a value in m, found a value in s"),
        ("sin(v)", "`sin` needs a plain number"),
        ("gpa", "there is no parameter `gpa`; there are `v`, `gap`, `trip`"),
        ("2 gap", "to multiply by the parameter `gap`, write `*`"),
        ("2 furlongs", "the unit \"furlongs\" is unknown"),
        ("sqrt(-1)", "no finite number"),
        ("1 / 0", "no finite number"),
        ("(1 + 2", "ends too soon"),
        ("1,5", "a fault at \",5\""),
        ("min(1)", "`min` takes 2"),
        ("a.x", "only a step"),
        (&deep, "too long"),
        (&"-".repeat(900), "too long"),
    ] {
        let error = position(formula).unwrap_err();
        assert!(
            error.starts_with("a.toml:16:13: `position`: ") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn an_energy_in_a_formula_can_stand_for_a_mass() {
    let world = level("[[object]]\nid = 'a'\nmass = '= 2 * 300 J'").unwrap().world();
    assert_eq!(world.state(world.id("a").unwrap()).unwrap().mass, 6.0);
}

#[test]
fn a_setting_is_in_any_unit_and_within_its_range() {
    let set = |name: &str, value: &str| {
        let changed = level("").unwrap().with_settings("a.toml", &[(name.into(), value.into())]);
        changed
            .map(|level| level.parameters().get("trip").unwrap().value.value)
            .map_err(|error| error.to_string())
    };
    assert_eq!(
        [set("v", "0.8"), set("v", "5 m/s"), set("gap", "3"), set("gap", "60 m")],
        [250.0, 400.0, 500.0, 10.0].map(Ok)
    );
    for (name, value, cause) in [
        ("v", "0.95", "a.toml: `value`: v can be from 0.1c to 0.9c"),
        ("v", "3 kg", "expected a value in m/s, found a value in kg"),
        ("v", "0,5", "expected a value such as"),
        ("v", "0.5\"\n[player]", "is unknown"),
        ("trip", "1", "cannot be set"),
        ("w", "1", "there is no parameter `w`"),
    ] {
        assert!(set(name, value).unwrap_err().contains(cause), "{:?}", set(name, value));
    }
}

#[test]
fn a_step_is_checked_against_the_level() {
    let scene = "[[object]]\nid = 'ship'\n[[pulse]]\nid = 'ray'\ndirection = [1, 0]\n[[event]]\nid = 'go'\ntime = 1\n[[step]]\n";
    for (step, cause) in [
        ("text = '{= shpi.clock}'", "did you mean `ship`?"),
        ("text = '{= ship.clock'", "closing brace"),
        ("plot = [{ curves = ['ship.age'] }]", "an object has no `age`"),
        ("plot = [{ curves = ['ship.x', 'ship.clock'] }]", "of one kind"),
        ("plot = [{ curves = ['go.speed'] }]", "OBJECT.PROPERTY at EVENT"),
        ("figure = [{ label = 'a', value = 'ship.x at og' }]", "there is no event named \"og\""),
        (
            "figure = [{ label = 'a', value = 'ship.x', unit = 'yr' }]",
            "`unit`: expected a value in m",
        ),
        ("diagram = [{ frame = 'ray' }]", "ray"),
        ("view = [{ view = 'seen' }]", "only an object sees"),
        ("diagram = [{ axes = 'ship' }]\n[gravity]\nkind = 'uniform'\ng = 1", "under gravity"),
    ] {
        let error = level(&format!("{scene}{step}")).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_moved_event_keeps_its_units_and_its_formulas() {
    let level = level("[[event]]\nid = 'a'\ntime = '1 min' # mine\n[[event]]\nid = 'b'\ntime = 1\nposition = ['= gap / 2', '1 km']").unwrap();
    let to = Placement::At(Event::new(30.0, DVec2::new(7.0, 500.0)));
    let moved = level.with_event_moved("", "a", to).unwrap().with_event_moved("", "b", to).unwrap();
    assert!(
        moved.source().contains("time = \"0.5 min\"\nposition = [7.0, 500.0]"),
        "{}",
        moved.source()
    );
    assert!(
        moved.source().ends_with("time = 30.0\nposition = ['= gap / 2', \"0.5 km\"]"),
        "{}",
        moved.source()
    );
}

#[test]
fn a_plot_has_the_relativistic_and_the_newtonian_curve_in_any_frame() {
    let level = level("[[object]]\nid = 'eye'\n[[object]]\nid = 'lamp'\nposition = [5, 0]\nvelocity = ['= v', 0]\npoints = { a = [-1, 0], b = [1, 0] }").unwrap();
    let runs = [Recorder::new, Recorder::newtonian]
        .map(|start| start(&level, None, 10.0).unwrap().finish().unwrap());
    let lamp = level.world().id("lamp").ok();
    for (formula, frame, expected) in [
        ("lamp.doppler", None, [0.5, 0.625]),
        ("eye.doppler", lamp, [0.5, 0.4]),
        ("lamp.kinetic", None, [25.0, 18.0]),
        ("total.energy", lamp, [225.0, 218.0]),
        ("lamp.length", None, [1.6, 2.0]),
        ("lamp.length", lamp, [2.0, 2.0]),
        ("eye.vx", lamp, [-6.0, -6.0]),
    ] {
        let mut plot = PlotPanel::default();
        plot.curves.push(Formula::parse(formula, level.parameters()).unwrap().into());
        for (run, expected) in runs.iter().zip(expected) {
            let curve = run.series(&plot, frame, 7.0).curves.remove(0);
            assert!(
                curve.iter().all(|value| (value - expected).abs() < 1e-8),
                "{formula}: {:?}",
                [curve[0], curve[200]]
            );
        }
    }
}

#[test]
fn a_thread_between_scripted_bodies_snaps_at_its_strain_whichever_end_comes_first() {
    for ends in ["from = 'a'\nto = 'b'", "from = 'b'\nto = 'a'"] {
        let ship = |id, x| {
            format!(
                "[[object]]\nid = '{id}'\nposition = [{x}, 0]\nmotion = [{{ thrust = [5, 0], for = 3 }}]\n"
            )
        };
        let level =
            level(&format!("{}{}[[rope]]\nbreaks_at = 0.25\n{ends}", ship("a", 0), ship("b", 10)))
                .unwrap();
        let (run, strain) = (
            Recorder::new(&level, None, 3.0).unwrap().finish().unwrap(),
            Formula::parse("a.strain", level.parameters()).unwrap(),
        );
        // Gamma is 1.25 at 1.5 s.
        let [before, after] = [1.48, 1.52].map(|time| run.evaluate(&strain, None, time).value);
        assert!((before - 0.244).abs() < 1e-3 && after.is_nan(), "{before}, {after}");
    }
}

#[test]
fn a_short_link_to_what_is_not_there_is_refused() {
    for tail in
        ["no-such-lesson", "twin-paradox&speed=2", "twin-paradox&colour=1", "twin-paradox&speed"]
    {
        assert_eq!(
            Link::parse(&format!("https://example.org/#lab={tail}")),
            Err(LinkError::NoLesson)
        );
    }
}

//! Settings, plots and columns.

use super::*;

const FLIGHT: &str = "duration = 5\n[[parameter]]\nid = 'v'\nvalue = '0.6c'\nmin = 0\nmax = 0.9\n\
    [[object]]\nid = 'home'\n[[object]]\nid = 'ship'\nvelocity = ['= v', 0]\n";

fn last_row(csv: &str) -> Vec<f64> {
    csv.lines().last().unwrap().split(',').filter_map(|cell| cell.parse().ok()).collect()
}

fn assert_near(found: Vec<f64>, expected: &[f64]) {
    assert!(
        found.len() == expected.len()
            && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9),
        "{found:?}"
    );
}

#[test]
fn every_command_that_takes_a_level_takes_a_setting() {
    let calls = [
        "run --until 1",
        "observe --observer home --tau 1 --view now",
        "events --until 1",
        "check",
        "solve",
        "lesson",
        "render -o a.svg",
        "worldlines --until 1",
        "link",
        "play",
        "edit",
        "serve --level",
        "new b.toml --from",
    ];
    for words in calls {
        let outcome = call(FLIGHT, &format!("{words} level.toml --set v=2"));
        assert!(
            outcome.status == 2 && outcome.err.contains("v can be from 0c to 0.9c"),
            "{words}: {}",
            outcome.err
        );
    }
    let link = call(FLIGHT, "link level.toml --set v=0.8 --site https://example.org/").out;
    assert_near(
        last_row(&call("", &format!("worldlines {} --until 5", link.trim())).out),
        &[5.0, 40.0, 0.0, 8.0, 0.0, 3.0],
    );
}

#[test]
fn worldlines_have_more_columns_in_any_frame() {
    let csv = call(
        FLIGHT,
        "worldlines level.toml --until 4 --step 2 --frame ship --columns energy,doppler,strain",
    )
    .out;
    assert!(csv.starts_with("object,time,x,y,vx,vy,tau,energy,doppler,strain\n"));
    assert_near(
        last_row(&csv[..csv.rfind("ship").unwrap()]),
        &[4.0, -24.0, 0.0, -6.0, 0.0, 3.2, 125.0, 0.5],
    );
}

#[test]
fn a_plot_is_a_table_too() {
    let csv = call(FLIGHT, "render level.toml --plot ship.clock --newton -o a.csv").file("a.csv");
    assert!(csv.starts_with("time,ship.clock,newton: time,newton: ship.clock\n"));
    assert_near(last_row(&csv), &[5.0, 4.0, 5.0, 5.0]);
}

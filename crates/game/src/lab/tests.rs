//! Tests of the paradoxes against their textbook results.

use super::*;

fn experiment(name: &str, values: &[f64]) -> Experiment {
    Experiment::new(PARADOXES.iter().find(|paradox| paradox.name == name).unwrap(), values).unwrap()
}

#[test]
fn every_paradox_runs_at_every_limit_of_its_settings() {
    for paradox in &PARADOXES {
        for corner in 0..1 << paradox.settings.len() {
            let ends = paradox.settings.iter().enumerate().map(|(bit, setting)| {
                if corner >> bit & 1 == 0 { *setting.limits.start() } else { *setting.limits.end() }
            });
            let [resting, moving] = experiment(paradox.name, &ends.collect::<Vec<_>>()).durations;
            assert!(moving <= resting && moving > 0.0, "{}", paradox.name);
        }
    }
}

#[test]
fn the_twins_age_as_in_the_textbook() {
    let Experiment { durations, world, .. } = experiment("twins", &[0.8, 20.0]);
    assert!(
        (durations[0] - 5.0).abs() < 1e-9 && (durations[1] - 3.0).abs() < 1e-9,
        "{durations:?}"
    );
    assert!(world.state(world.id("traveller").unwrap()).unwrap().position.x.abs() < 1e-9);
}

#[test]
fn no_door_is_shut_through_the_pole_and_both_are_shut_round_one_that_fits() {
    for (beta, pole, barn, fits) in [
        (0.866, 10.0, 5.0, None),
        (0.87, 10.0, 5.0, Some(true)),
        (0.9, 20.0, 10.0, Some(true)),
        (0.5, 10.0, 5.0, Some(false)),
    ] {
        let Experiment { world, durations, .. } = experiment("barn", &[beta, pole, barn]);
        let mut is_shut_in = false;
        for step in 0..=5000 {
            let view = world.snapshot_at(durations[0] * f64::from(step) / 5000.0).unwrap();
            let object = |name| view.object(world.id(name).unwrap()).unwrap();
            let middle = object("pole").centre().unwrap().position.x;
            let half = 0.5 * pole * (1.0_f64 - beta * beta).sqrt();
            // A door's output is on while it is open.
            let shut = ["near", "far"].map(|name| !object(name).is_on());
            for (is_shut, inner_face) in shut.into_iter().zip([-0.5 * barn, 0.5 * barn]) {
                assert!(!is_shut || (inner_face - middle).abs() >= half, "{beta}c, step {step}");
            }
            is_shut_in |= shut == [true; 2];
        }
        assert!(fits.is_none_or(|fits| fits == is_shut_in), "{beta}c");
    }
}

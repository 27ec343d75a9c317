//! The lessons on times, lengths and velocities.

use super::*;
use std::f64::consts::PI;

fn lorentz_factor(beta: f64) -> f64 {
    1.0 / (1.0 - beta * beta).sqrt()
}

/// The Doppler factor of a head-on approach.
fn doppler_factor(beta: f64) -> f64 {
    ((1.0 + beta) / (1.0 - beta)).sqrt()
}

/// A sum of terms of the size of `scale`, which can cancel.
fn sum(value: f64, scale: f64) -> Expected {
    Expected(value, 1e-9 * scale)
}

#[test]
fn frames_differ_by_the_lorentz_transformation_and_agree_on_the_interval() {
    check("two-events", |value| {
        let (c, speed, t, x) = (value("c"), value("speed"), value("when"), value("where"));
        let gamma = lorentz_factor(speed / c);
        // The event A is at 2 s and -1 light second.
        let (dt, dx) = (t - 2.0, x + c);
        let interval = c * c * dt * dt - dx * dx;
        vec![
            sum(t, 1.0),
            sum(x, c),
            sum(gamma * (t - speed * x / (c * c)), 1.0),
            sum(gamma * (x - speed * t), c),
            sum(dt, 1.0),
            sum(gamma * (dt - speed * dx / (c * c)), 1.0),
            sum(dx, c),
            sum(gamma * (dx - speed * dt), c),
            sum(interval, c * c),
            sum(interval, c * c),
        ]
    });
}

#[test]
fn a_moving_light_clock_is_slow_by_gamma_whichever_way_it_lies() {
    check("light-clock", |value| {
        let (c, speed, gap) = (value("c"), value("speed"), value("gap"));
        let (gamma, tick) = (lorentz_factor(speed / c), 2.0 * gap / c);
        vec![
            exact(tick),
            exact(c),
            exact(gamma * gap),
            exact(gamma * tick),
            exact(tick),
            exact(gamma * tick),
            exact(gap / gamma / (c - speed)),
            exact(gap / gamma / (c + speed)),
            exact(gamma * tick),
            exact(gap / gamma),
        ]
    });
}

#[test]
fn strikes_at_one_time_on_the_platform_are_not_at_one_time_on_the_train() {
    check("train-and-lightning", |value| {
        let (c, speed, length) = (value("c"), value("speed"), value("length"));
        let lead = speed * length / (c * c);
        vec![
            zero(lead),
            exact(lead),
            exact(0.5 * length / c),
            exact(0.5 * length / c),
            zero(lead),
            exact(lead),
            exact(length / lorentz_factor(speed / c)),
            exact(length),
            exact(c * c / speed),
        ]
    });
}

#[test]
fn muons_reach_the_ground_by_a_slow_clock_or_a_short_way() {
    check("muon-flight", |value| {
        let (height, lifetime) = (value("height"), 2.2e-6);
        let gamma = value("energy") / (105.66e6 * 1.602176634e-19);
        let speed = value("c") * (1.0 - 1.0 / (gamma * gamma)).sqrt();
        let fall = height / speed;
        vec![
            exact(speed),
            exact(gamma),
            exact(fall),
            exact(fall / gamma),
            exact(speed),
            exact(height / gamma),
            exact(fall / gamma),
            exact((-fall / gamma / lifetime).exp()),
            exact((-fall / lifetime).exp()),
        ]
    });
}

#[test]
fn pole_and_barn_each_find_the_other_short_and_differ_on_the_order_of_the_doors() {
    check("barn-paradox", |value| {
        let (c, speed) = (value("c"), value("speed"));
        let (pole, barn) = (value("pole_length"), value("barn_length"));
        let gamma = lorentz_factor(speed / c);
        vec![
            exact(pole / gamma),
            exact(pole),
            exact(barn),
            exact(barn / gamma),
            sum(barn - pole / gamma, barn),
            sum(barn / gamma - pole, barn),
            sum((barn - pole / gamma) / speed, barn / speed),
            sum((barn / gamma - pole) / speed, barn / speed),
            exact(pole / gamma / (c + speed)),
            exact(pole / doppler_factor(speed / c)),
        ]
    });
}

#[test]
fn velocities_add_by_einsteins_rule_and_rapidities_simply_add() {
    check("adding-velocities", |value| {
        let (c, speed, launch) = (value("c"), value("speed"), value("launch"));
        let einstein = (speed + launch) / (1.0 + speed * launch / (c * c));
        let rapidity = (value("push") / c).atanh();
        vec![
            sum(launch, c),
            exact(c),
            sum(einstein, c),
            exact(c),
            sum(einstein, c),
            sum(speed + launch, c),
            exact(rapidity),
            exact(4.0 * rapidity),
            exact(c * (4.0 * rapidity).tanh()),
        ]
    });
}

#[test]
fn the_twin_who_turns_round_comes_back_younger_by_gamma() {
    check("twin-paradox", |value| {
        let (beta, distance) = (value("speed") / value("c"), value("distance"));
        let (gamma, leg) = (lorentz_factor(beta), distance / value("speed"));
        vec![
            exact(distance / gamma),
            exact(2.0 * leg),
            exact(2.0 * leg / gamma),
            exact(leg * (1.0 - beta * beta)),
            exact(leg * (1.0 + beta * beta)),
            exact(1.0 / doppler_factor(beta)),
            exact(leg * (1.0 - beta)),
            exact(leg * (1.0 + beta)),
        ]
    });
}

#[test]
fn motion_shifts_the_frequency_and_the_direction_of_light() {
    check("doppler-and-aberration", |value| {
        let (beta, angle) = (value("speed") / value("c"), value("angle"));
        let (gamma, cosine) = (lorentz_factor(beta), angle.cos());
        vec![
            exact(doppler_factor(beta)),
            exact(1.0 / doppler_factor(beta)),
            exact(gamma),
            exact(1.0 / gamma),
            exact(angle),
            exact(((cosine + beta) / (1.0 + beta * cosine)).acos()),
            exact(gamma * (1.0 + beta * cosine)),
        ]
    });
}

#[test]
fn a_rolling_wheel_is_narrow_covers_more_road_and_has_most_spokes_on_top() {
    check("rolling-wheel", |value| {
        let (beta, radius) = (value("speed") / value("c"), value("size"));
        let (gamma, period) = (lorentz_factor(beta), 2.0 * PI * radius / value("speed"));
        let share = 0.5 + beta * beta / PI;
        vec![
            exact(2.0 * radius),
            exact(2.0 * radius / gamma),
            exact(period),
            exact(gamma * 2.0 * PI * radius),
            exact(0.5 * period),
            exact(share * gamma * period),
            exact(0.5),
            exact(share),
        ]
    });
}

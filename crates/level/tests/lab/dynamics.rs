//! The lessons on acceleration, on energy and momentum, and on gravity.

use super::*;
use std::f64::consts::{PI, SQRT_2, TAU};

/// In joules.
const MEV: f64 = 1.602_176_634e-13;

fn lorentz_factor(beta: f64) -> f64 {
    1.0 / (1.0 - beta * beta).sqrt()
}

#[test]
fn a_steady_rocket_follows_a_hyperbola_and_outruns_light_from_beyond_its_horizon() {
    check("rocket-horizon", |value| {
        let (c, thrust, speed) = (value("c"), value("thrust"), value("speed"));
        let (rapidity, time, reach) = ((speed / c).atanh(), c / thrust, c * c / thrust);
        let redshift = (-rapidity).exp();
        vec![
            // The first step is printed at c/a, when Newton's rocket reaches c.
            exact(time),
            exact(c / SQRT_2),
            exact(reach * (SQRT_2 - 1.0)),
            exact(time * rapidity),
            exact(reach),
            exact(reach * redshift),
            exact(time * (1.0 - redshift)),
            exact(redshift),
            exact(time),
        ]
    });
}

#[test]
fn ships_that_thrust_alike_keep_their_gap_and_stretch_a_thread_by_gamma() {
    check("bells-spaceships", |value| {
        let (c, speed, gap) = (value("c"), value("speed"), value("gap"));
        let (gamma, strain) = (lorentz_factor(speed / c), value("limit") / 2.0);
        // The ends of a rigid ship follow hyperbolas about one centre, which lies c²/a behind its middle.
        let reach = c * c / 3.0;
        let ct = reach * ((1.0 + strain).powi(2) - 1.0).sqrt();
        vec![
            exact(gap),
            exact((reach + 2.0).hypot(ct) - (reach - 2.0).hypot(ct)),
            exact(c * (1.0 - 1.0 / (1.0 + strain).powi(2)).sqrt()),
            exact(strain),
            exact(gamma * speed * gap / (c * c)),
            exact(gamma * gap),
        ]
    });
}

#[test]
fn lumps_that_stick_turn_their_kinetic_energy_into_mass() {
    check("sticking-lumps", |value| {
        let (c, speed, mass) = (value("c"), value("speed"), value("mass"));
        let gamma = lorentz_factor(speed / c);
        let momentum = 2.0 * gamma * gamma * mass * speed;
        vec![
            exact(2.0 * mass),
            exact(2.0 * (gamma - 1.0) * mass * c * c),
            exact(2.0 * gamma * mass),
            exact(2.0 * speed / (1.0 + (speed / c).powi(2))),
            exact(speed),
            exact(momentum),
            exact(momentum),
        ]
    });
}

#[test]
fn the_products_of_a_decay_keep_the_invariant_mass_of_their_parent() {
    check("decay-in-flight", |value| {
        let (c, energy, cosine) = (value("c"), value("energy"), value("angle").cos());
        let (kaon, pion, life) = (497.611 * MEV, 139.57 * MEV, 89.54e-12);
        let gamma = energy / kaon;
        let beta = (1.0 - 1.0 / (gamma * gamma)).sqrt();
        // A pion's energy, and its momentum times c, in the kaon's frame.
        let half = kaon / 2.0;
        let momentum = (half * half - pion * pion).sqrt();
        vec![
            exact(gamma * beta * c * life),
            exact(half),
            exact(c * momentum / half),
            exact(gamma * (half + beta * momentum * cosine)),
            exact(gamma * (half - beta * momentum * cosine)),
            exact(gamma * (beta * half - momentum * cosine) / c),
            exact(energy),
            exact(beta * energy / c),
            exact(2.0 * pion / (c * c)),
            exact(kaon / (c * c)),
        ]
    });
}

#[test]
fn a_scattered_photon_has_comptons_shift_in_wavelength() {
    check("compton-scattering", |value| {
        let (c, energy, angle) = (value("c"), value("energy"), value("angle"));
        let (electron, hc) = (0.510_999 * MEV, 6.626_070_15e-34 * c);
        let (ratio, turn) = (energy / electron, 1.0 - angle.cos());
        let scattered = energy / (1.0 + ratio * turn);
        let recoil = -(1.0 / ((1.0 + ratio) * (angle / 2.0).tan())).atan();
        let central = energy / (1.0 + 2.0 * ratio).sqrt();
        vec![
            exact(angle),
            if recoil.abs() < 1e-9 { zero(1.0) } else { exact(recoil) },
            exact(scattered),
            exact(energy - scattered),
            exact(hc / energy),
            exact(hc / scattered),
            exact(hc / electron * turn),
            exact(central),
            exact(central),
        ]
    });
}

#[test]
fn a_fixed_target_makes_less_mass_than_colliding_beams() {
    check("production-threshold", |value| {
        let (kinetic, proton) = (value("kinetic"), 938.272 * MEV);
        let mass = (4.0 + 2.0 * kinetic).sqrt();
        vec![
            exact(kinetic * proton),
            exact((2.0 + kinetic - mass) * proton),
            exact(mass),
            exact(2.0 * kinetic * proton),
            exact(2.0 + 2.0 * kinetic),
            exact((4.0 + 2.0 * kinetic) * kinetic * proton),
        ]
    });
}

#[test]
fn a_clock_in_orbit_gains_by_its_height_and_loses_by_its_speed() {
    check("gps-clocks", |value| {
        let (c, orbit) = (value("c"), value("orbit"));
        let (gm, earth, day) = (3.986_004e14_f64, 6.371e6, 86_400.0);
        let height = gm / (c * c) * (1.0 / earth - 1.0 / orbit) * day;
        let motion = -gm / (2.0 * orbit * c * c) * day;
        // Each clock is good to the level's error bound, 1e-13 of its reading. The next order in GM/Rc² is far smaller.
        let gain = |seconds: f64, scale: f64| Expected(seconds * scale, 1e-13 * day * scale);
        vec![
            exact((gm / (orbit - 2.0 * gm / (c * c))).sqrt()),
            gain(height, 1.0),
            gain(motion, 1.0),
            gain(height + motion, 1.0),
            gain(height + motion, 1e10 / day),
            gain(height + motion, c),
        ]
    });
}

#[test]
fn a_perihelion_advances_as_in_schwarzschilds_spacetime() {
    check("mercury-precession", |value| {
        let (c, gm, e) = (value("c"), 6.6743e-11 * value("mass"), value("e"));
        let p = 0.3871 * 149_597_870_700.0 * (1.0 - e * e);
        let depth = gm / (p * c * c);
        // Darwin's integrals over one orbit r = p / (1 + e cos χ). Equal steps give all the digits of a periodic integrand.
        let (mut advance, mut period) = (0.0_f64, 0.0_f64);
        for step in 0..128 {
            let nearness = 1.0 + e * (PI * f64::from(step) / 64.0).cos();
            let turning = 1.0 / (1.0 - 2.0 * depth * (2.0 + nearness)).sqrt();
            advance += (turning - 1.0) * TAU / 128.0;
            period +=
                turning / (nearness * nearness * (1.0 - 2.0 * depth * nearness)) * TAU / 128.0;
        }
        period *=
            (p * p * p / gm * ((1.0 - 2.0 * depth).powi(2) - (2.0 * depth * e).powi(2))).sqrt();
        let orbits = 100.0 * 31_557_600.0 / period;
        // The Sun's marker is 2.2 GM/c² off centre, at an angle that is right but for order (e GM/pc²)². That moves the
        // closest approach by order e (GM/pc²)³. The steps of the path add errors of 1e-13 each, against an advance of 5e-7.
        let part = 1e-4 + 10.0 * depth * depth;
        vec![
            within(period, part),
            within(advance, part),
            within(advance, part),
            within(orbits, part),
            within(advance * orbits, part),
        ]
    });
}

//! Views under gravity.

use crate::gravity::{hole, moon};
use crate::support::*;
use propertime::{DVec2, Forecast, Gravity, Motion, Object, Pulse, Sight};
use proptest::prelude::*;

fn place() -> impl Strategy<Value = DVec2> {
    (-2.5..4.0_f64, 0.0..std::f64::consts::TAU)
        .prop_map(|(log, angle)| DVec2::from_angle(angle) * (2.0 + log.exp()))
}

fn gravity() -> impl Strategy<Value = Gravity> {
    prop::sample::select(vec![
        Gravity::Star { gm: C * C },
        Gravity::Cone { deficit: 2.0 },
        Gravity::Uniform { g: 1.7 },
    ])
}

proptest! {
    #![proptest_config(seeded(400))]

    /// The view finds rays by shooting or in closed form; a pulse is integrated like any body.
    #[test]
    fn a_pulse_sent_toward_an_image_reaches_its_source_after_the_same_delay(
        gravity in gravity(),
        eye in place(),
        lamp in place(),
    ) {
        let scene = builder().gravity(gravity).object(Object::new("eye").position(eye));
        let world = scene.build().unwrap();
        let view = world.view(world.id("eye").unwrap(), Sight::Seen).unwrap();
        for image in [Some(&view), view.second_image().as_ref()]
            .into_iter()
            .flatten()
            .filter_map(|view| view.place(lamp))
        {
            let echo = played(
                scene.clone().pulse(Pulse::new("ray", eye, image.position)),
                [],
                -image.time,
            );
            assert_at(state(&echo, "ray").position, lamp, 1e-7);
            assert_at(view.event_at(image.position).unwrap().position, lamp, 0.01);
        }
    }

    #[test]
    fn the_games_quick_view_agrees_with_the_exact_one(eye in place(), lamp in place()) {
        let (world, mut forecast) =
            (hole().object(Object::new("eye").position(eye)).build().unwrap(), Forecast::default());
        let id = world.id("eye").unwrap();
        let (exact, quick) = (
            world.view(id, Sight::Seen).unwrap(),
            forecast.view(&world, id, Sight::Seen, 50.0).unwrap(),
        );
        for (exact, quick) in
            [(&exact, &quick), (&exact.second_image().unwrap(), &quick.second_image().unwrap())]
        {
            let (exact, quick) = (exact.place(lamp).unwrap(), quick.place(lamp).unwrap());
            assert_at(
                quick.position,
                exact.position,
                5e-4 * (exact.position.length() + eye.length()),
            );
            assert_near(quick.time, exact.time, 1e-3 * (1.0 - exact.time));
        }
    }

    #[test]
    fn the_now_slice_stays_outside_the_observers_light_cones(
        gravity in gravity(),
        eye in place(),
        other in place(),
        velocity in velocity(9.999),
    ) {
        let world = builder()
            .gravity(gravity)
            .object(Object::new("eye").position(eye).velocity(velocity))
            .build()
            .unwrap();
        let [now, seen] = [Sight::Now, Sight::Seen].map(|sight| {
            world.scenery_view(world.id("eye").unwrap(), sight).unwrap().place(other).unwrap().time
        });
        prop_assert!(now.abs() < -seen);
    }
}

#[test]
fn one_lamp_is_seen_twice_around_a_point_mass_but_only_from_behind_it() {
    let images = |lamp: [f64; 2]| {
        let world = builder()
            .gravity(Gravity::Cone { deficit: 1.0 })
            .object(Object::new("eye").position([10.0, 0.0]))
            .build()
            .unwrap();
        let view = world.view(world.id("eye").unwrap(), Sight::Seen).unwrap();
        (
            view.place(lamp.into()).unwrap().position,
            view.second_image().unwrap().place(lamp.into()).map(|image| image.position),
        )
    };
    let (first, second) = images([-10.0, 0.0]);
    assert_near(first.angle_to(second.unwrap()).abs(), 0.5, 1e-12);
    assert_eq!(images([0.0, 10.0]).1, None);
}

#[test]
fn the_shadow_of_a_hole_has_the_textbook_angle() {
    let world = hole().object(Object::new("eye").position([20.0, 0.0])).build().unwrap();
    let view = world.view(world.id("eye").unwrap(), Sight::Seen).unwrap();
    let edge = (27_f64.sqrt() * 0.9_f64.sqrt() / 20.0).asin();
    assert_eq!(
        [0.99, 1.01].map(|part| view.event_at(DVec2::from_angle(edge * part) * -200.0).is_some()),
        [false, true]
    );
}

#[test]
fn before_time_0_a_free_body_followed_its_orbit() {
    let world = hole().object(moon([12.0, 0.0], [0.0, C / 10_f64.sqrt()])).build().unwrap();
    let view = world.snapshot_at(-100.0).unwrap();
    assert_at(
        view.objects().next().unwrap().centre().unwrap().position,
        DVec2::from_angle(-100.0 * C / 12_f64.powf(1.5)) * 12.0,
        1e-9,
    );
}

#[test]
fn uniform_gravity_looks_like_flat_space_from_an_accelerating_rocket() {
    let stone = moon([6.0, 3.0], [-2.0, 4.0]).rod(3.0).spin(1.0);
    let rocket = builder()
        .object(Object::new("eye").then(Motion::Thrust([0.0, 2.0].into(), 9.0)))
        .object(stone.clone());
    let ground =
        builder().gravity(Gravity::Uniform { g: 2.0 }).object(Object::new("eye")).object(stone);
    let [rocket, ground] = [rocket, ground].map(|scene| {
        let mut world = scene.build().unwrap();
        world.advance_to_clock(world.id("eye").unwrap(), 4.0).unwrap();
        let view = world.view(world.id("eye").unwrap(), Sight::Seen).unwrap();
        let stone = view.object(world.id("moon").unwrap()).unwrap();
        (stone.centre().unwrap(), stone.points().next().unwrap().1.unwrap().position)
    });
    assert_at(ground.0.position, rocket.0.position, 1e-9);
    assert_at([ground.0.tau, ground.0.doppler].into(), [rocket.0.tau, rocket.0.doppler], 1e-9);
    assert_at(ground.1, rocket.1, 1e-8);
}

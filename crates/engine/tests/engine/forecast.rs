//! The "now" view among free bodies.

use crate::support::*;
use propertime::device::{Fuse, When};
use propertime::{
    DVec2, Forecast, History, Input, Object, Player, Sight, Swarm, View, Waypoint, World,
    WorldBuilder,
};
use proptest::prelude::*;

fn arena(seed: u64, velocity: DVec2) -> WorldBuilder {
    let gas = Swarm::new("gas", 10, 10)
        .origin([-18.0, -18.0])
        .pitch(4.0)
        .radius(0.4)
        .speed(5.0)
        .seed(seed);
    builder()
        .player(Player::new().object(|body| body.velocity(velocity)))
        .wall(room(20.0))
        .swarm(gas)
        .history(History::All)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn what_a_view_showed_is_not_changed_by_later_input(
        seed: u64,
        start in velocity(9.5),
        turns in prop::collection::vec(vector(1.0), 8),
        seen: bool,
    ) {
        let sight = if seen { Sight::Seen } else { Sight::Now };
        let mut world = played(arena(seed, start), [], 1.0);
        let player = world.player().unwrap();
        let tau = world.clock(player).unwrap();
        let centres = |view: propertime::View| {
            view.objects().map(|object| object.centre().unwrap()).collect::<Vec<_>>()
        };
        let shown = centres(world.view_at(player, tau, sight).unwrap());
        for (step, &toward) in (0..).zip(&turns) {
            world
                .input(
                    tau + 1e-6 + 0.1 * f64::from(step),
                    Input::Cruise(Waypoint::at_speed(toward, 9.0)),
                )
                .unwrap();
        }
        world.advance_to(25.0).unwrap();
        let happened = centres(world.view_at(player, tau, sight).unwrap());
        prop_assert_eq!(shown.len(), 101);
        for (shown, happened) in shown.iter().zip(&happened) {
            // The price: an influence gains on light by the sizes of the bodies that pass it on.
            let event = shown.position.length();
            let lead = event * (1.0 - start.length() / C)
                / (1.0 - start.length_squared() / (C * C)).sqrt();
            prop_assert!(
                shown.position.distance(happened.position) < 1e-6
                    || (!seen && lead < 0.9 + 0.8 + 0.8),
                "{shown:?} {happened:?}"
            );
        }
    }
}

#[test]
fn watching_at_rest_or_at_speed_never_touches_the_physics() {
    let hash = |is_watched: bool| {
        let (mut world, mut forecast) =
            (arena(1, DVec2::new(9.9, 0.0)).build().unwrap(), Forecast::default());
        for frame in 0..120 {
            world.advance_to(f64::from(frame) / 30.0).unwrap();
            if is_watched {
                assert!(
                    forecast
                        .view(&world, world.player().unwrap(), Sight::Now, 30.0)
                        .unwrap()
                        .objects()
                        .count()
                        > 0
                );
            }
        }
        world.hash()
    };
    assert_eq!(hash(true), hash(false));
}

#[test]
fn a_small_budget_shows_every_body_and_catches_up_with_the_exact_view() {
    let (world, mut forecast) =
        (played(arena(2, DVec2::new(9.5, 0.0)), [], 0.01), Forecast::with_work(40));
    let player = world.player().unwrap();
    let exact = world.view(player, Sight::Now).unwrap();
    let counts: Vec<_> = (0..60)
        .map(|_| {
            let view = forecast.view(&world, player, Sight::Now, 30.0).unwrap();
            assert_eq!(view.objects().count(), 101);
            let agrees = |object: &propertime::ObjectView| {
                let (shown, right) = (
                    object.centre().unwrap(),
                    exact.object(object.id()).unwrap().centre().unwrap(),
                );
                let is_right = shown.position.distance(right.position) < 1e-9;
                assert!(is_right || shown.time > view.known_until());
                is_right
            };
            view.objects().filter(agrees).count()
        })
        .collect();
    assert!(counts[0] < 90 && counts.is_sorted() && counts[59] == 101, "{counts:?}");
}

/// Checks that, soon after `change`, a forecast that was running shows `name` as an exact view does.
/// The player flies at 0.9c, so its slice meets what is 10 m ahead 0.9 s later in world time.
fn assert_forecast_follows(scene: WorldBuilder, name: &str, change: impl FnOnce(&mut World)) {
    let mut world =
        scene.player(Player::new().object(|body| body.velocity([9.0, 0.0]))).build().unwrap();
    let (player, mut forecast) = (world.player().unwrap(), Forecast::default());
    forecast.view(&world, player, Sight::Now, 30.0).unwrap();
    let mut unchanged = world.clone();
    change(&mut world);
    [&mut world, &mut unchanged].into_iter().for_each(|world| world.advance_to(0.1).unwrap());
    let shown = |view: View| {
        let object = view.object(view.world().id(name).ok()?)?;
        Some(((object.centre()?.position * 1e6).round(), object.is_on()))
    };
    let exact = shown(world.view(player, Sight::Now).unwrap());
    assert_ne!(exact, shown(unchanged.view(player, Sight::Now).unwrap()), "nothing changed");
    assert_eq!(shown(forecast.view(&world, player, Sight::Now, 30.0).unwrap()), exact);
}

#[test]
fn a_forecast_follows_whatever_its_copy_could_not_foresee() {
    let far = || builder().object(ball("far", [12.0, 3.0], [0.0, 0.0]));
    assert_forecast_follows(far(), "far", |world| {
        world.push(world.id("far").unwrap(), [0.0, 1.0]).unwrap()
    });
    assert_forecast_follows(far(), "far", |world| world.remove(world.id("far").unwrap()).unwrap());
    assert_forecast_follows(far(), "new", |world| {
        _ = world.spawn(&ball("new", [12.0, -3.0], [1.0, 0.0]))
    });
    // The player turns into a ball, and knocks it ahead.
    let beside = builder().object(ball("ball", [1.0, 1.2], [0.0, 0.0]).mass(0.01));
    let swerve = Input::Cruise(Waypoint::at_speed([0.0, 1.0], 9.0));
    assert_forecast_follows(beside, "ball", |world| world.input(0.0, swerve).unwrap());
    // A fuse that is lit changes no body and no output until it has burned down.
    let fuse = Object::new("fuse")
        .position([4.0, 0.0])
        .radius(2.0)
        .device(Fuse::new(0.3).when(When::Used));
    assert_forecast_follows(builder().object(fuse), "fuse", |world| {
        world.input(0.0, Input::Use).unwrap()
    });
}

#[test]
fn a_view_that_reuses_the_last_ones_future_agrees_with_a_fresh_one_through_edits() {
    let mut world = arena(3, DVec2::new(9.0, 0.0)).build().unwrap();
    let player = world.player().unwrap();
    let places = |world: &World| {
        let view = world.view(player, Sight::Now).unwrap();
        view.objects()
            .map(|object| object.centre().map(|centre| centre.position))
            .collect::<Vec<_>>()
    };
    for frame in 1..120 {
        world.advance_to(f64::from(frame) / 60.0).unwrap();
        let ahead =
            world.living().max_by_key(|&id| world.state(id).unwrap().position.x as i64).unwrap();
        match frame {
            30 => world.set_thrust(ahead, [-3.0, 1.0]).unwrap(),
            60 => world.teleport(ahead, world.state(ahead).unwrap().position - 0.01).unwrap(),
            _ => {}
        }
        let (kept, fresh) = (places(&world), places(&world.clone()));
        assert_eq!(kept.len(), fresh.len());
        kept.into_iter().zip(fresh).for_each(|(kept, fresh)| {
            assert_at(kept.unwrap_or_default(), fresh.unwrap_or_default(), 1e-6)
        });
    }
}

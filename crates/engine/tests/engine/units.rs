//! The same level in other units of length, time and mass gives the same events.

use crate::support::*;
use propertime::device::{
    Clock, Door, Fuse, Gate, Lamp, Laser, Lock, Plate, Sensor, Switch, Turret, When,
};
use propertime::{
    BodyKind, DVec2, Edge, Goal, Grapple, Gravity, Happening, Input, Jump, Motion, Object, Pit,
    Player, Repeat, Rope, Transition, Wall, Waypoint, Window, World,
};
use proptest::prelude::*;

/// What a metre, a second and a kilogram become.
#[derive(Clone, Copy, Debug)]
struct Units {
    length: f64,
    time: f64,
    mass: f64,
}

const SI: Units = Units { length: 1.0, time: 1.0, mass: 1.0 };
const SECONDS: u32 = 4;

/// A level in metres, seconds and kilograms.
#[derive(Clone, Debug)]
struct Scene {
    gravity: u8,
    drag: f64,
    restitution: f64,
    velocities: Vec<DVec2>,
    inputs: Vec<Input>,
    /// Numbers from 0 to 1, for the devices' settings.
    dials: Vec<f64>,
}

fn scene() -> impl Strategy<Value = Scene> {
    let (velocities, dials) =
        (prop::collection::vec(velocity(4.0), 6), prop::collection::vec(0.0..1.0, 8));
    let inputs = prop::collection::vec(crate::player::input(), 4);
    (
        0..4_u8,
        prop_oneof![Just(0.0), 0.01..2.0],
        prop_oneof![Just(1.0), 0.0..1.0],
        velocities,
        inputs,
        dials,
    )
        .prop_map(|(gravity, drag, restitution, velocities, inputs, dials)| Scene {
            gravity,
            drag,
            restitution,
            velocities,
            inputs,
            dials,
        })
}

impl Scene {
    /// The level with every default spelled out.
    fn world(&self, Units { length, time, mass }: Units) -> World {
        let (speed, acceleration, dials) = (length / time, length / (time * time), &self.dials);
        // The room lies beside the star.
        let place = |x: f64, y: f64| DVec2::new(x + 30.0, y) * length;
        let fixed = |id: &str, x, y| Object::new(id).position(place(x, y)).mass(mass);
        let free = |id: &str, x, y, index: usize| {
            fixed(id, x, y)
                .body(BodyKind::Free)
                .velocity(self.velocities[index] * speed)
                .restitution(self.restitution)
        };
        let from = |min: f64| Window { min: Some(min), max: None };
        let outline = |half: f64| square(half).map(|corner| DVec2::from(corner) * length);
        let grapple = Grapple::default()
            .stiffness(100.0 * mass / (time * time))
            .damping(5.0 * mass / time)
            .min_length(2.0 * length)
            .max_length(20.0 * length)
            .reel_speed(10.0 * speed);
        let player = Player::new()
            .object(|body| {
                body.position(place(0.0, 0.0))
                    .radius(0.5 * length)
                    .mass(mass)
                    .restitution(self.restitution)
            })
            .thrust(5.0 * acceleration)
            .speed(6.0 * speed)
            .max_speed(9.0 * speed)
            .transition(Transition::Accelerate(30.0 * acceleration))
            .jump(Jump::Quadratic { a: time, scale: 4.0 * acceleration })
            .grapple(grapple);
        let objects = [
            free("ball", 1.5, 0.0, 0).radius(0.4 * length),
            free("crate", -4.0, 4.0, 1).polygon(outline(0.6)).mass(2.0 * mass),
            free("bob", 5.0, 3.0, 2).radius(0.3 * length),
            fixed("peg", 5.0, 6.0),
            free("jelly", -5.0, -4.0, 3)
                .body(BodyKind::Elastic)
                .point("a", [-length, 0.0])
                .point("b", [length, 0.0])
                .edge(Edge::new("a", "b").stiffness(0.7 * mass / (time * time))),
            fixed("switch", 0.0, 1.5).device(Switch::default().hold(time)),
            fixed("plate", 2.0, -1.0).device(Plate::new((1.0 + 2.0 * dials[0]) * length)),
            fixed("clock", -6.0, 0.0)
                .device(Clock::new(dials[1] * time).until(1.2 * time).period(2.0 * time)),
            fixed("not", -7.0, 7.0).device(Gate::Not).input("clock"),
            fixed("door", 3.0, -5.0).radius(0.5 * length).device(Door::default()).input("plate"),
            fixed("fuse", 7.0, 0.0)
                .device(Fuse::new((0.5 + dials[2]) * time).when(When::Signalled).zone(length))
                .input("clock"),
            fixed("lock", 0.0, 0.0)
                .device(Lock::for_pilots().zone(4.0 * length).age(from(2.0 * dials[3] * time))),
            fixed("laser", -8.0, 2.0 + dials[4])
                .device(Laser::new([1.0, 0.0]).deadly(false).range(40.0 * length))
                .input("not"),
            fixed("eye", 8.0, 2.0).radius(1.5 * length).device(Sensor::new(Window::default())),
            fixed("lamp", 0.0, -7.0)
                .device(Lamp::new(1.0))
                .then(Motion::Thrust(DVec2::X * 3.0 * acceleration, time))
                .then(Motion::Thrust(DVec2::X * -3.0 * acceleration, time))
                .repeat(Repeat::Motion),
            fixed("watch", 8.0, -7.0)
                .device(Sensor::new(from(1.05 + 0.1 * dials[5])).watch("lamp".into())),
            fixed("turret", -8.0, 8.0)
                .device(Turret::default().period((3.0 + dials[6]) * time).range(20.0 * length)),
        ];
        let gravity = match self.gravity {
            0 => Gravity::Uniform { g: 2.0 * acceleration },
            1 => Gravity::Star { gm: 100.0 * length * speed * speed },
            _ => Gravity::None,
        };
        let level = World::builder(10.0 * speed)
            .gravity(gravity)
            .drag(self.drag / time)
            .friction(0.3)
            .report_contacts(true)
            .player(player)
            .wall(Wall::new(square(10.0).map(|[x, y]| place(x, y))).closed(true))
            .pit(Pit::new([place(-3.0, -2.0), place(-2.0, -2.0), place(-2.0, -3.0)]))
            .goal(
                Goal::new(place(0.0, 0.0))
                    .radius(3.0 * length)
                    .world_time(from(2.0 * dials[7] * time)),
            )
            .goal(Goal::new(place(4.0, 0.0)).radius(2.0 * length))
            .rope(
                Rope::new("peg", "bob").stiffness(50.0 * mass / (time * time)).damping(mass / time),
            );
        let mut world =
            objects.into_iter().fold(level, |level, object| level.object(object)).build().unwrap();
        let scaled =
            |point: &Waypoint| Waypoint::at_speed(point.at * length, point.speed.unwrap() * speed);
        for (second, input) in (0..).zip(&self.inputs) {
            let input = match input {
                Input::Cruise(point) => Input::Cruise(scaled(point)),
                Input::Route(points) => Input::Route(points.iter().map(scaled).collect()),
                other => other.clone(),
            };
            world.input((0.1 + 0.7 * f64::from(second)) * time, input).unwrap();
        }
        world
    }

    /// What happens, each with the hundredth of a second in which it does, and where the bodies end up.
    fn events(&self, units: Units) -> (Vec<(u32, String)>, Vec<DVec2>) {
        let (mut world, mut events) = (self.world(units), Vec::new());
        for step in 1..=100 * SECONDS {
            world.advance_to(f64::from(step) / 100.0 * units.time).unwrap();
            events.extend(world.take_happenings().into_iter().map(|happening| {
                let name = match happening {
                    Happening::Contact(contact) => format!(
                        "impact of {} on {:?}",
                        world.name(contact.object),
                        contact.obstacle
                    ),
                    Happening::Switched(id, on, _) => format!("{} {on}", world.name(id)),
                    Happening::Decided(outcome) => format!("{:?}", outcome.fate),
                    Happening::Snapped(_) => "snap".into(),
                    other => format!("{other:?}"),
                };
                (step, name)
            }));
        }
        let places =
            world.objects().filter_map(|id| Some(world.state(id).ok()?.position / units.length));
        (events, places.collect())
    }
}

fn units(factor: impl Strategy<Value = f64> + Clone) -> impl Strategy<Value = Units> {
    (factor.clone(), factor.clone(), factor).prop_map(|(length, time, mass)| Units {
        length,
        time,
        mass,
    })
}

proptest! {
    #![proptest_config(seeded(100))]

    /// Such factors change no digit of any number, so a single constant with a dimension would show.
    #[test]
    fn units_that_are_powers_of_two_change_nothing(scene in scene(), units in units((-5..=5).prop_map(|power| 64_f64.powi(power)))) {
        let [(ours, here), (theirs, there)] = [SI, units].map(|units| scene.events(units));
        prop_assert_eq!(ours, theirs);
        prop_assert!(here.iter().zip(&there).all(|(a, b)| a.distance(*b) < 1e-9), "{here:?} {there:?}");
    }

    /// Steps then differ by up to a factor of two. Impacts magnify that, so events are compared up to the third.
    #[test]
    fn any_units_give_the_same_events_in_the_same_order(scene in scene(), units in units((-9.0..9.0).prop_map(|power| 10_f64.powf(power)))) {
        let [ours, theirs] = [SI, units].map(|units| {
            // Whether the last of a run of ever smaller bounces counts as one is within the error of a step.
            let (mut events, mut met) = (scene.events(units).0, std::collections::BTreeSet::new());
            events.retain(|event| !event.1.starts_with("impact") || met.insert(event.1.clone()));
            events
        });
        for (ours, theirs) in [(&ours, &theirs), (&theirs, &ours)] {
            let third = ours.iter().filter(|event| event.1.starts_with("impact")).nth(2);
            let early = ours.iter().take_while(|event| event.0 < third.map_or(100 * SECONDS - 1, |event| event.0));
            let mut unmatched = theirs.clone();
            for (step, name) in early {
                let place = unmatched.iter().position(|event| event.1 == *name);
                prop_assert!(place.is_some_and(|place| unmatched.remove(place).0.abs_diff(*step) <= 1), "{name} at {step}: {ours:?} {theirs:?}");
            }
        }
        prop_assert!(ours.len() >= 5);
    }
}

//! Scenes, strategies and assertions that the tests share.

use propertime::{
    DVec2, Input, Object, ObjectId, Player, Sight, Sighting, State, Wall, World, WorldBuilder,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub const C: f64 = 10.0;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1905),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Default::default()
    }
}

pub fn vector(size: f64) -> impl Strategy<Value = DVec2> {
    (-size..size, -size..size).prop_map(DVec2::from)
}

pub fn velocity(top_speed: f64) -> impl Strategy<Value = DVec2> {
    (0.0..top_speed, 0.0..std::f64::consts::TAU)
        .prop_map(|(speed, angle)| DVec2::from_angle(angle) * speed)
}

pub fn builder() -> WorldBuilder {
    World::builder(C).turns(false)
}

pub fn room(half: f64) -> Wall {
    Wall::new(square(half)).closed(true)
}

pub fn square(half: f64) -> [[f64; 2]; 4] {
    [[-half, -half], [half, -half], [half, half], [-half, half]]
}

pub fn ball(id: &str, position: impl Into<DVec2>, velocity: impl Into<DVec2>) -> Object {
    Object::disc(id, 0.5).position(position).velocity(velocity)
}

/// Builds the world, gives it the inputs and advances it.
pub fn played(
    builder: WorldBuilder,
    inputs: impl IntoIterator<Item = (f64, Input)>,
    until: f64,
) -> World {
    let mut world = builder.build().unwrap();
    inputs.into_iter().for_each(|(tau, input)| world.input(tau, input).unwrap());
    world.advance_to(until).unwrap();
    world
}

pub fn thrust(x: f64, y: f64) -> Input {
    Input::Thrust(DVec2::new(x, y))
}

pub fn state(world: &World, name: &str) -> State {
    world.state(world.id(name).unwrap()).unwrap()
}

/// The total energy over c, and momentum, of all objects.
pub fn four_momentum(world: &World) -> (f64, DVec2) {
    let states = world.objects().map(|id| world.state(id).unwrap());
    states.fold((0.0, DVec2::ZERO), |sum, state| {
        (sum.0 + state.energy / world.c(), sum.1 + state.momentum)
    })
}

pub fn centre(world: &World, observer: &str, sight: Sight, name: &str) -> Option<Sighting> {
    world
        .view(world.id(observer).unwrap(), sight)
        .unwrap()
        .object(world.id(name).unwrap())?
        .centre()
}

/// An object's points in the world frame.
pub fn points(world: &World, name: &str) -> Vec<DVec2> {
    let view = world.snapshot();
    view.object(world.id(name).unwrap())
        .unwrap()
        .points()
        .map(|point| point.1.unwrap().position)
        .collect()
}

#[track_caller]
pub fn assert_near(got: f64, want: f64, tolerance: f64) {
    assert!((got - want).abs() <= tolerance, "{got} is not within {tolerance} of {want}");
}

#[track_caller]
pub fn assert_at(got: DVec2, want: impl Into<DVec2>, tolerance: f64) {
    let want = want.into();
    assert!(got.distance(want) <= tolerance, "{got} is not within {tolerance} of {want}");
}

/// A solid polygon with this many corners.
pub fn ring(object: Object, corners: u32, radius: f64) -> Object {
    let angle = |corner| std::f64::consts::TAU * f64::from(corner) / f64::from(corners);
    object.solid(true).polygon((0..corners).map(|corner| DVec2::from_angle(angle(corner)) * radius))
}

pub fn at(id: &str, x: f64, y: f64) -> Object {
    Object::new(id).position([x, y])
}

pub fn flying(velocity: [f64; 2]) -> WorldBuilder {
    builder().player(Player::new().object(|body| body.velocity(velocity)))
}

/// The world times, to a hundredth of a second, at which a device's output changes.
pub fn changes(mut world: World, name: &str, until: u32) -> Vec<f64> {
    let id = world.id(name).unwrap();
    let mut has_changed = |step: &f64| {
        let before = world.is_on(id);
        world.advance_to(*step + 0.005).unwrap();
        world.is_on(id) != before
    };
    (0..100 * until).map(|step| f64::from(step) / 100.0).filter(|step| has_changed(step)).collect()
}

/// A world with one observer at the origin, which reports contacts.
pub fn watched() -> (World, ObjectId) {
    let world = World::builder(C).object(Object::new("eye")).report_contacts(true).build().unwrap();
    let eye = world.id("eye").unwrap();
    (world, eye)
}

pub fn disc(position: impl Into<DVec2>, velocity: impl Into<DVec2>) -> Object {
    Object::free().radius(0.5).position(position).velocity(velocity)
}

#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(result: Result<T, impl ToString>, cause: &str) {
    let message = result.map_err(|error| error.to_string()).unwrap_err();
    assert!(message.contains(cause), "{message}");
}

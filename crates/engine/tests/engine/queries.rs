//! What a shape overlaps, and what it meets first along a line.

use crate::support::*;
use propertime::{Groups, Object, Obstacle, QueryFilter, Shape, Wall, World};

fn scene() -> (World, [Obstacle; 3]) {
    let world = builder()
        .wall(Wall::new([[20.0, -9.0], [20.0, 9.0]]))
        .object(
            Object::disc("fast", 1.0)
                .position([5.0, 0.0])
                .velocity([8.0, 0.0])
                .groups(Groups::new(2, !0)),
        )
        .object(Object::free().name("crate").rectangle(4.0, 4.0).position([12.0, 0.0]))
        .object(at("zone", 0.0, 0.0).radius(2.0).sensor(true))
        .build()
        .unwrap();
    let objects = ["fast", "crate", "zone"].map(|name| Obstacle::Object(world.id(name).unwrap()));
    (world, objects)
}

#[test]
fn a_shape_overlaps_contracted_bodies_insides_and_walls() {
    let ((world, [fast, crate_, zone]), any) = (scene(), QueryFilter::default());
    let found =
        |shape: Shape, place: [f64; 2], filter| world.overlapping(&shape, place, filter).unwrap();
    assert_eq!(found(Shape::point(), [5.59, 0.0], any), [fast]);
    assert_eq!(found(Shape::point(), [5.61, 0.0], any), []);
    assert_eq!(found(Shape::Disc(0.1), [12.0, 1.0], any), [crate_]);
    assert_eq!(
        found(Shape::polygon(square(25.0)), [0.0, 0.0], any),
        [Obstacle::Wall(0), fast, crate_]
    );
    assert_eq!(
        found(Shape::Disc(15.0), [0.0, 0.0], any.sensors(true).groups(Groups::new(!0, 1))),
        [crate_, zone]
    );
    assert_refused(world.overlapping(&Shape::Disc(f64::NAN), [0.0, 0.0], any), "shape: NaN");
}

#[test]
fn a_cast_shape_stops_at_its_first_touch() {
    let ((world, [fast, crate_, _]), any) = (scene(), QueryFilter::default());
    let cast =
        |shape: Shape, y: f64, filter| world.cast(&shape, [0.0, y], [30.0, y], filter).unwrap();
    let past_the_disc = any.except(world.id("fast").unwrap());
    for (hit, obstacle, distance, x) in [
        (cast(Shape::Disc(0.5), 0.0, any), fast, 3.9, 4.4),
        (cast(Shape::polygon(square(1.0)), 0.0, past_the_disc), crate_, 9.0, 10.0),
        (cast(Shape::point(), 5.0, any), Obstacle::Wall(0), 20.0, 20.0),
    ] {
        let hit = hit.unwrap();
        assert_eq!(hit.obstacle, obstacle);
        assert_near(hit.distance, distance, 1e-8);
        assert_near(hit.point.x, x, 1e-8);
        assert_at(hit.normal, [-1.0, 0.0], 1e-3);
    }
    assert_eq!(cast(Shape::Disc(0.9), 10.0, any), None);
}

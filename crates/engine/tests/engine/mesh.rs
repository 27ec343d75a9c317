//! A view as triangles.

use crate::support::*;
use propertime::{DVec2, Mesh, Object, Paint, Resolution, Sight, Subject, Wall};
use std::f64::consts::PI;

fn area(mesh: &Mesh) -> f64 {
    let corner = |index: u32| DVec2::from(mesh.vertices[index as usize].position.map(f64::from));
    mesh.indices
        .chunks(3)
        .map(|ids| {
            0.5 * (corner(ids[1]) - corner(ids[0])).perp_dot(corner(ids[2]) - corner(ids[0])).abs()
        })
        .sum()
}

#[test]
fn triangles_cover_each_shape_as_it_is_contracted_in_its_own_colour() {
    let hook = [[-1.0, -1.0], [1.0, -1.0], [1.0, 0.0], [0.0, 0.0], [0.0, 1.0], [-1.0, 1.0]];
    let world = builder()
        .object(Object::new("eye"))
        .object(Object::free().radius(2.0).position([-10.0, 0.0]).velocity([8.0, 0.0]).user_data(1))
        .object(
            Object::free().polygon(hook).position([10.0, 0.0]).velocity([6.0, 0.0]).user_data(2),
        )
        .wall(Wall::new([[-5.0, 9.0], [5.0, 9.0]]))
        .build()
        .unwrap();
    let view = world.view(world.id("eye").unwrap(), Sight::Now).unwrap();
    let only = |data, paint| {
        view.mesh(Resolution::new(1e-3, 50.0), |subject| match subject {
            Subject::Object(object) if object.user_data() == data => paint,
            Subject::Wall(0) if data == 3 => paint,
            _ => Paint::HIDDEN,
        })
    };
    let grey = Paint::HIDDEN.fill([128, 128, 128, 255]).tint(1.0);
    let (coming, leaving, wall) =
        (only(1, grey), only(2, grey), only(3, Paint::line([1, 2, 3, 4]).width(0.2)));
    assert_near(area(&coming), 0.6 * 4.0 * PI, 0.01);
    assert_near(area(&leaving), 0.8 * 3.0, 1e-5);
    assert_near(area(&wall), 10.2 * 0.2, 1e-5);
    assert!(
        coming
            .vertices
            .iter()
            .all(|vertex| vertex.colour[2] > vertex.colour[0] && vertex.doppler > 2.5)
    );
    assert!(leaving.vertices.iter().all(|vertex| vertex.colour[0] > vertex.colour[2]));
    assert!(only(1, Paint::default()).vertices.iter().all(|vertex| vertex.colour == [255; 4]));
    assert!(wall.vertices.iter().all(|vertex| vertex.colour == [1, 2, 3, 4]));
}

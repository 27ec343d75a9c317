//! A level's scenery: what is refused, where dressing may stand, and that none of it touches the physics.

use propertime::DVec2;
use propertime_level::place::{Feature, distance_to_segment};
use propertime_level::{Level, Shipped};

#[test]
fn scenery_that_cannot_be_drawn_is_refused_with_its_cause() {
    for (keys, cause) in [
        ("kind = 'tre'", "tree"),
        ("kind = 'tree'", "`position` is missing"),
        ("kind = 'tree'\nposition = [0, 0]\nradius = 0", "from 1e-20 to 1e20"),
        ("kind = 'tree'\nposition = [1e300, 0]", "each coordinate"),
        ("kind = 'house'\nposition = [0, 0]\nradius = 2", "takes `position`, `size`, `angle`"),
        ("kind = 'water'\npath = [[0, 0], [1, 0], [1, 0]]", "at least 3 different corners"),
        ("kind = 'lamp'\nposition = [0, 0]\nperiod = 2", "needs `lit`"),
    ] {
        let error = Level::parse("a.toml", &format!("format = 2\n[[scenery]]\n{keys}"))
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }
    let forest = "[[scenery]]\nkind = 'tree'\nposition = [0, 0]\n".repeat(1001);
    assert!(
        Level::parse("a.toml", &format!("format = 2\n{forest}"))
            .unwrap_err()
            .to_string()
            .contains("limit of 1000")
    );
}

#[test]
fn a_ball_passes_through_scenery_as_if_it_were_not_there() {
    let hash = |scenery: &str| {
        let mut world =
            Level::parse("a.toml", &format!("format = 2\n[player]\nvelocity = [5, 0]\n{scenery}"))
                .unwrap()
                .world();
        world.advance_to(9.0).unwrap();
        world.hash()
    };
    let in_the_way = ["house", "tree", "water", "lamp", "person"]
        .map(|kind| format!("[[scenery]]\nkind = '{kind}'\nposition = [9, 0]\n"));
    assert_eq!(hash(&in_the_way.concat()), hash(""));
}

#[test]
fn every_level_has_lamps_and_no_tree_or_house_on_a_wall_or_in_a_ring() {
    for shipped in Shipped::all() {
        let level = shipped.level().unwrap();
        let world = level.world();
        let layout = level.looks().layout(&world, level.range());
        assert!(
            layout.features.iter().any(|feature| matches!(feature, Feature::Lamp(_))),
            "{}",
            shipped.id()
        );
        for feature in layout.features.iter().filter(|_| !world.is_side_view()) {
            let (position, radius): (DVec2, _) = match *feature {
                Feature::Tree { position, radius } => (position, radius),
                Feature::House { position, size, .. } => (position, 0.5 * size.min_element()),
                _ => continue,
            };
            let walls = world
                .walls()
                .iter()
                .flat_map(|wall| wall.edges())
                .map(|(from, to)| distance_to_segment(position, from, to));
            let rings =
                world.goals().iter().map(|goal| goal.position.distance(position) - goal.radius);
            assert!(
                walls.chain(rings).all(|distance| distance > radius),
                "{}: {feature:?}",
                shipped.id()
            );
        }
    }
}

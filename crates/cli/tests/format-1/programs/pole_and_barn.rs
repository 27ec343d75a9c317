//! A 10 m pole at 0.8c fits into an 8 m barn, and the barn is far too short for it. Both are right.

use propertime::{Object, ObjectId, Sight, View, World};

fn length(view: &View, id: ObjectId) -> Option<f64> {
    let ends: Option<Vec<_>> = view.object(id)?.points().map(|(_, end)| end).collect();
    ends.map(|ends| ends[0].position.distance(ends[1].position))
}

pub fn main() -> Result<(), Box<dyn std::error::Error>> {
    let world = World::builder(10.0)
        .object(Object::new("barn").rod(8.0))
        .object(Object::new("pole").rod(10.0).velocity([8.0, 0.0]))
        .build()?;
    let (barn, pole) = (world.id("barn")?, world.id("pole")?);

    for (observer, expect_fit) in [(barn, true), (pole, false)] {
        let view = world.view(observer, Sight::Now)?;
        let (barn_length, pole_length) =
            length(&view, barn).zip(length(&view, pole)).ok_or("an end is out of view")?;
        // Both doors shut at world time 0, one at each end of the barn.
        let shuts = |x| {
            view.frame().coordinates(propertime::Event::new(0.0, [x, 0.0].into()), world.c()).ct
                / world.c()
        };
        println!(
            "For the {}, the barn is {barn_length:.1} m and the pole {pole_length:.1} m; the far door shuts {:.2} s before the near one.",
            world.name(observer),
            shuts(-4.0) - shuts(4.0)
        );
        assert_eq!(pole_length < barn_length, expect_fit);
    }
    Ok(())
}

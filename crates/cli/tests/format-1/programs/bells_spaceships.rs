//! Two ships burn alike. On the ground their gap never changes, and yet the thread between them snaps.

use propertime::{Happening, Motion, Object, Rope, Sight, World};

pub fn main() -> Result<(), Box<dyn std::error::Error>> {
    let burn = Motion::Thrust([2.0, 0.0].into(), 8.0);
    let mut world = World::builder(10.0)
        .object(Object::new("rear").then(burn))
        .object(Object::new("front").position([10.0, 0.0]).then(burn))
        .rope(Rope::new("rear", "front").breaks_at(0.2))
        .build()?;
    let (rear, front) = (world.id("rear")?, world.id("front")?);

    println!("rear's clock   gap on the ground   gap on board");
    let mut has_snapped = false;
    for tau in (0..=6).map(f64::from) {
        world.advance_to_clock(rear, tau)?;
        if world
            .take_happenings()
            .iter()
            .any(|happening| matches!(happening, Happening::Snapped(_)))
        {
            println!("The thread snaps.");
            has_snapped = true;
        }
        let ground = world.state(front)?.position.distance(world.state(rear)?.position);
        let view = world.view(rear, Sight::Now)?;
        let on_board = view
            .object(front)
            .and_then(|ship| ship.centre())
            .ok_or("the front ship is out of view")?;
        println!("{tau:12.1} {ground:19.2} {:14.2}", on_board.position.length());
    }
    assert!(has_snapped);
    Ok(())
}

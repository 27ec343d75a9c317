//! A program with a loop of its own: it fires a ball each second, shoves whatever a ray finds, and
//! removes what hits the far wall.

use propertime::{Happening, Object, Obstacle, Wall, World};

pub fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::builder(10.0)
        .wall(Wall::new([[30.0, -40.0], [30.0, 40.0]]))
        .object(Object::disc("target", 1.0).position([12.0, 0.6]).mass(3.0))
        .report_contacts(true)
        .build()?;

    let mut removed = 0;
    for frame in 0..600 {
        world.advance_to(f64::from(frame) / 60.0)?;
        if frame % 60 == 0 {
            world.spawn(&Object::disc(format!("ball{}", frame / 60), 0.4).velocity([8.0, 0.0]))?;
        }
        if let Some(Obstacle::Object(id)) =
            world.raycast([20.0, -5.0], [20.0, 5.0], None).map(|hit| hit.obstacle)
        {
            world.push(id, [1.0, 0.0])?;
        }
        for happening in world.take_happenings() {
            let Happening::Contact(contact) = happening else { continue };
            let (time, name) = (contact.event.time, world.name(contact.object).into_owned());
            println!("{time:5.2} s: {name} took an impulse of {:.1} N s", contact.impulse.length());
            if matches!(contact.obstacle, Obstacle::Wall(_)) {
                world.remove(contact.object)?;
                removed += 1;
            }
        }
    }
    println!("{} collisions, {removed} objects removed", world.collisions());
    assert!(removed > 0);
    Ok(())
}

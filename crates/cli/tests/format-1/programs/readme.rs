use propertime::{Object, World};

pub fn main() -> Result<(), Box<dyn std::error::Error>> {
    let twin = Object::new("twin").velocity([8.0, 0.0]);
    let mut world = World::builder(10.0).object(twin).build()?; // light at 10 m/s
    world.advance_to(5.0)?;
    let age = world.clock(world.id("twin")?)?;
    assert!((age - 3.0).abs() < 1e-12);
    println!("After 5 s at 0.8c, the twin is {age:.1} s older.");
    Ok(())
}

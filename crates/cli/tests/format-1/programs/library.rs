use propertime::{Motion, Object, Sight, World};

pub fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::builder(10.0) // light at 10 m/s
        .object(Object::new("home"))
        .object(Object::new("twin").velocity([8.0, 0.0]).then(Motion::Coast(3.0)))
        .build()?;
    world.advance_to(5.0)?;

    let (home, twin) = (world.id("home")?, world.id("twin")?);
    assert!((world.clock(twin)? - 3.0).abs() < 1e-12);

    let view = world.view(twin, Sight::Seen)?;
    let seen = view.object(home).and_then(|home| home.centre()).expect("home is in sight");
    assert!((seen.doppler - 1.0 / 3.0).abs() < 1e-12);
    Ok(())
}

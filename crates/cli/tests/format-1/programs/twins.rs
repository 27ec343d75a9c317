//! One twin stays at home; the other flies out, turns round and comes back younger.

use propertime::{DVec2, Motion, Object, Sight, World};

pub fn main() -> Result<(), Box<dyn std::error::Error>> {
    let outward = DVec2::new(4.0, 0.0);
    let traveller = Object::new("traveller")
        .then(Motion::Thrust(outward, 3.0))
        .then(Motion::Coast(2.0))
        .then(Motion::Thrust(-outward, 6.0))
        .then(Motion::Coast(2.0))
        .then(Motion::Thrust(outward, 3.0));
    let mut world = World::builder(10.0).object(Object::new("home")).object(traveller).build()?;
    let (home, traveller) = (world.id("home")?, world.id("traveller")?);

    println!("traveller's clock   home's clock now   home's clock as seen");
    for tau in (0..=16).step_by(2).map(f64::from) {
        world.advance_to_clock(traveller, tau)?;
        let home_clock = |sight| -> Result<f64, Box<dyn std::error::Error>> {
            let view = world.view(traveller, sight)?;
            Ok(view.object(home).and_then(|home| home.centre()).ok_or("home is out of view")?.tau)
        };
        println!("{tau:17.2} {:18.2} {:22.2}", home_clock(Sight::Now)?, home_clock(Sight::Seen)?);
    }
    let gained = world.clock(home)? - world.clock(traveller)?;
    println!("Together again, the traveller is {gained:.2} s younger.");
    assert!(gained > 6.0);
    Ok(())
}

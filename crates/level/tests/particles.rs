//! Photons and decays, against their closed forms and the conservation of four-momentum.

use propertime::{DVec2, Forecast, Sight, State, World, WorldError};
use propertime_level::Level;
use propertime_level::play::Totals;

fn world(text: &str) -> World {
    Level::parse("test", &format!("format = 2\n{text}")).unwrap().world()
}

fn run(text: &str, until: f64) -> World {
    let mut world = world(text);
    world.advance_to(until).unwrap();
    world
}

fn state(world: &World, name: &str) -> State {
    world.state(world.id(name).unwrap()).unwrap()
}

fn photon(position: [f64; 2], direction: [f64; 2], energy: f64) -> String {
    format!(
        "[[pulse]]\nid = 'photon'\nposition = {position:?}\ndirection = {direction:?}\nenergy = {energy:e}\n"
    )
}

fn assert_conserved(text: &str, until: f64, tolerance: f64) -> World {
    let [before, after] = [0.0, until].map(|time| Totals::of(&run(text, time).snapshot()).unwrap());
    let momentum = DVec2::from(before.momentum.unwrap()).distance(after.momentum.unwrap().into());
    let errors = [
        after.energy - before.energy,
        10.0 * momentum,
        100.0 * (after.mass.unwrap() - before.mass.unwrap()),
    ];
    assert!(
        errors.iter().all(|error| error.abs() < tolerance * before.energy),
        "{errors:?}\n{text}"
    );
    run(text, until)
}

const DISC: &str = "[[object]]\nid = 'disc'\nbody = 'free'\nradius = 1\n";
const ROOM: &str = "[[wall]]\npath = [[-9, -7], [9, -7], [11, 7], [-9, 7]]\nclosed = true\n";

#[test]
fn a_photon_obeys_comptons_formula_at_any_energy_and_in_any_frame() {
    for (energy, offset) in [1e-6, 1.0, 130.0, 1e8]
        .into_iter()
        .flat_map(|energy| [0.0, 0.3, -0.95].map(|offset| (energy, offset)))
    {
        let world = run(&format!("{DISC}{}", photon([-10.0, offset], [1.0, 0.0], energy)), 3.0);
        let after = state(&world, "photon");
        let compton = energy / (1.0 + energy / 100.0 * (1.0 - after.momentum.normalize().x));
        assert!(
            (after.energy / compton - 1.0).abs() < 1e-9 && world.collisions() == 1,
            "{energy} {offset}"
        );

        // At 0.6c toward the photon, its energy in the disc's frame is doubled.
        let moving = format!(
            "{DISC}velocity = [-6, 0]\n{}",
            photon([-10.0, offset], [1.0, 0.0], 0.5 * energy)
        );
        let other = state(&assert_conserved(&moving, 3.0, 1e-11), "photon");
        let boosted = 1.25 * (other.energy + 6.0 * other.momentum.x);
        assert!((boosted / after.energy - 1.0).abs() < 1e-8, "{energy} {offset}");
    }
}

#[test]
fn a_photon_that_misses_or_has_no_energy_goes_straight_on() {
    let pulse = "[[pulse]]\nid = 'photon'\nposition = [-10, 0]\ndirection = [1, 0]\n";
    for light in [pulse.into(), photon([-10.0, 1.000001], [1.0, 0.0], 9.0)] {
        assert!(
            (state(&run(&format!("{DISC}{light}"), 3.0), "photon").position.x - 20.0).abs() < 1e-12
        );
    }
}

#[test]
fn a_mirror_that_moves_or_accelerates_shifts_it_by_the_square_of_the_doppler_factor() {
    let mirror = "[[object]]\nid = 'mirror'\nsolid = true\npoints = { a = [0, -2], b = [0, 2] }\nedges = [{ from = 'a', to = 'b' }]\n";
    let light = photon([-10.0, 0.5], [1.0, 0.0], 7.0);
    assert!(
        (state(&run(&format!("{mirror}velocity = [-6, 0]\n{light}"), 3.0), "photon").energy - 28.0)
            .abs()
            < 1e-9
    );
    // Light from 10 m behind reaches a mirror with a horizon at 20 m when its Doppler factor is 1/2.
    let fleeing = run(&format!("{mirror}motion = [{{ thrust = [5, 0], for = 9 }}]\n{light}"), 3.0);
    assert!((state(&fleeing, "photon").energy - 1.75).abs() < 1e-9);
}

#[test]
fn a_photon_turns_a_rod_and_stretches_a_spring_and_four_momentum_is_kept() {
    let rod = "points = { a = [0, -2], b = [0, 2] }\nedges = [{ from = 'a', to = 'b' }]\n";
    let scene = |body: &str, energy| {
        format!("[[object]]\nid = 'rod'\n{body}\n{rod}{}", photon([-10.0, 1.5], [1.0, 0.0], energy))
    };
    // The impulse is 2E/c at an arm of 1.5 m, and the rod's inertia is 4/3 kg m².
    let spin = state(&assert_conserved(&scene("body = 'free'", 1e-4), 3.0, 1e-12), "rod").spin;
    assert!((spin / (-2e-5 * 1.5 * 0.75) - 1.0).abs() < 1e-4, "{spin}");
    for body in ["body = 'free'\nvelocity = [-7, 0.5]\nspin = 0.3", "body = 'free'\nturns = false"]
    {
        assert_eq!(assert_conserved(&scene(body, 60.0), 3.0, 1e-12).collisions(), 1);
    }
    assert_eq!(assert_conserved(&scene("body = 'elastic'", 5.0), 3.0, 1e-4).collisions(), 1);
}

#[test]
fn photons_stay_in_a_room_with_a_gas_and_share_their_energy_at_any_frame_rate() {
    let gas =
        "[[swarm]]\nid = 'gas'\ncolumns = 4\nrows = 3\norigin = [-4, -3]\npitch = 3\nspeed = 3\n";
    let corner = photon([0.5, 5.0], [10.5, 2.0], 1.0).replace("'photon'", "'corner'");
    let text = format!("{ROOM}{gas}{}{corner}", photon([-8.0, 0.3], [1.0, 0.2], 400.0));
    let (mut world, before) = (world(&text), Totals::of(&world(&text).snapshot()).unwrap().energy);
    for frame in 1..=600 {
        world.advance_to(0.1 * f64::from(frame)).unwrap();
        assert!(
            ["photon", "corner"].iter().all(|name| state(&world, name)
                .position
                .abs()
                .cmple(DVec2::new(11.0, 7.0))
                .all())
        );
    }
    assert!((Totals::of(&world.snapshot()).unwrap().energy / before - 1.0).abs() < 1e-10);
    assert!(state(&world, "photon").energy < 200.0);
    assert_eq!(world.hash(), run(&text, 60.0).hash());
}

#[test]
fn under_gravity_a_photon_in_a_room_keeps_its_energy_with_the_potential() {
    let text = format!(
        "[gravity]\nkind = 'uniform'\ng = 3\n{ROOM}{}",
        photon([0.0, 5.0], [1.0, -0.7], 50.0)
    );
    let world = run(&text, 30.0);
    let light = state(&world, "photon");
    assert!(world.collisions() > 15 && light.position.abs().cmple(DVec2::new(11.0, 7.0)).all());
    assert!((light.energy * (1.0 + 0.03 * light.position.y) / (50.0 * 1.15) - 1.0).abs() < 1e-9);
}

const CHAIN: &str = "[[object]]\nid = 'parent'\nmass = 4\nposition = [30, 0]\n\
    [[decay]]\nobject = 'parent'\ntau = 1\ndirection = [0, 1]\ninto = [{ id = 'child', mass = 2 }, { id = 'light', mass = 0 }]\n\
    [[decay]]\nobject = 'child'\ntau = 2\ndirection = [1, 1]\ninto = [{ id = 'a', mass = 0.5, radius = 1 }, { id = 'b', mass = 1, radius = 1 }]\n";

#[test]
fn a_chain_of_decays_goes_by_each_clock_and_keeps_four_momentum() {
    // The child has 2.5 kg of energy, so a gamma of 1.25.
    let mut early = run(CHAIN, 3.49);
    assert!(
        (state(&early, "child").velocity.y - 6.0).abs() < 1e-12
            && state(&early, "light").mass == 0.0
    );
    let unborn = early.id("a").unwrap();
    assert_eq!(early.state(unborn), Err(WorldError::Unborn("a".into())));
    early.advance_to_clock(unborn, 0.0).unwrap();
    assert!((early.time() - 3.5).abs() < 1e-12);
    assert_eq!(assert_conserved(CHAIN, 9.0, 1e-14).collisions(), 0);
}

#[test]
fn a_moving_observer_has_a_decay_ahead_of_it_before_the_world_does() {
    let world = world(&format!("[[object]]\nid = 'eye'\nvelocity = [6, 0]\n{CHAIN}"));
    let (eye, mut forecast) = (world.id("eye").unwrap(), Forecast::default());
    for view in [
        world.view(eye, Sight::Now).unwrap(),
        forecast.view(&world, eye, Sight::Now, 50.0).unwrap(),
    ] {
        let names: Vec<_> = view.objects().map(|object| world.name(object.id())).collect();
        assert_eq!(names, ["eye", "child", "light"]);
    }
}

#[test]
fn a_decay_that_cannot_be_is_refused_with_its_cause() {
    let changes = [
        ("mass = 2 }", "mass = 4 }", "leaves no energy"),
        ("mass = 0.5,", "mass = 1.5,", "leaves no energy"),
        ("object = 'child'", "object = 'light'", "only a rigid body"),
        ("object = 'child'", "object = 'parent'", "decays already"),
        ("object = 'child'", "object = 'nobody'", "no object named"),
        ("id = 'b'", "id = 'child'", "already taken"),
        (", { id = 'light', mass = 0 }", "", "two products"),
        ("mass = 0 }", "mass = 0, radius = 1 }", "no radius"),
        ("[1, 1]", "[0, 0]", "no direction"),
    ];
    for (old, new, cause) in changes {
        let error =
            Level::parse("test", &format!("format = 2\n{}", CHAIN.replace(old, new))).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_photon_leaves_the_thin_side_that_it_has_kicked_under_gravity() {
    let text = "[gravity]\nkind = 'uniform'\ng = 9.8\n[[object]]\nid = 'rod'\nbody = 'free'\nradius = 0.7\n\
        points = { a = [0, 0], b = [4, 3] }\nedges = [{ from = 'a', to = 'b' }]\n";
    for shot in 0..40 {
        let light = photon([1.0 + 0.05 * f64::from(shot), -1.0], [0.1, 1.0], 0.5);
        assert_eq!(run(&format!("{text}{light}"), 0.6).collisions(), 1, "{shot}");
    }
}

//! What must hold in every scene. Each check returns the level that fails it, with the reason.

use crate::scene::{self, Body, C, Kind, REACH, Scene};
use propertime::spacetime::{FourVector, FourVelocity, Frame};
use propertime::{DVec2, Event, Happening, History, State, World};
use propertime_level::Level;

pub type Verdict = Result<(), String>;

fn world(text: &str) -> Result<World, String> {
    let level = Level::parse("scene", text).map_err(|error| format!("# {error}\n{text}"))?;
    Ok(level.into_builder().history(History::Present).report_contacts(true).build().unwrap())
}

fn states(world: &World, count: usize) -> Vec<State> {
    (0..count).map(|index| world.state(world.id(&format!("b{index}")).unwrap()).unwrap()).collect()
}

/// Whether a place is within a closed body by more than a rigid body's give. Each kind holds a circle
/// of this radius round its centre.
fn is_deep_in(body: &Body, state: &State, place: DVec2) -> bool {
    matches!(body.kind, Kind::Crate | Kind::Notched | Kind::Lens)
        && state.frame.velocity.stretch(place - state.position).length() < 0.15
}

/// For 30 s, energy does not rise by 1% of the kinetic energy, and no centre leaves the room or enters a
/// closed body.
pub fn keeps_its_energy_and_its_bounds(seed: u64) -> Verdict {
    let scene = Scene::random(seed);
    let (count, text) = (scene.bodies.len(), scene.text(0..scene.bodies.len()));
    let mut world = world(&text)?;
    let start = states(&world, count);
    let lapse = |y: f64| 1.0 + scene.g * y / (C * C);
    let energy = |world: &World| {
        let of = |index| world.conserved_energy(world.id(&format!("b{index}")).unwrap()).unwrap();
        (0..count).map(of).sum::<f64>()
    };
    let at_first = energy(&world);
    // Under gravity, that is the kinetic energy which they would have on the floor.
    let kinetic =
        at_first - start.iter().map(|one| one.mass * C * C * lapse(-scene::ROOM)).sum::<f64>();
    for time in (1..=300).map(|tenths| 0.1 * f64::from(tenths)) {
        let fail = |why: String| Err(format!("# seed {seed}, at {time:.1} s: {why}\n{text}"));
        if let Err(error) = world.advance_to(time) {
            return fail(error.to_string());
        }
        let now = states(&world, count);
        let gain = (energy(&world) - at_first) / kinetic;
        if gain > 0.01 {
            return fail(format!("energy has risen by {gain:.3} of the kinetic energy"));
        }
        for (index, body) in scene.bodies.iter().enumerate() {
            let outline = world.outline(world.id(&format!("b{index}")).unwrap()).unwrap();
            let centres = if body.kind == Kind::Jelly { &outline[1..] } else { &outline[..1] };
            if !centres.iter().all(|&centre| scene.is_in_room(0.999 * centre)) {
                return fail(format!("b{index} has left the room"));
            }
            // A bow's centre is in the air under it, where another body may well be. Its top stands in for that.
            let top = [outline.get(1..3).map_or(outline[0], |ends| {
                ends[0].midpoint(ends[1]).lerp(outline[0], scene::BOW_TOP)
            })];
            let centres = if body.kind == Kind::Bow { &top } else { centres };
            let holds = |&other: &usize| {
                other != index
                    && !scene.are_hinged(index, other)
                    && centres
                        .iter()
                        .any(|&centre| is_deep_in(&scene.bodies[other], &now[other], centre))
            };
            if let Some(other) = (0..count).find(holds) {
                return fail(format!("b{index} is inside b{other}"));
            }
        }
    }
    Ok(())
}

/// How far apart two levels put the same bodies. Each impact magnifies rounding, so they are compared
/// over the first few.
fn disagreement(texts: [&str; 2], count: usize) -> Result<f64, String> {
    let (mut worlds, mut apart) = ([world(texts[0])?, world(texts[1])?], 0.0);
    for time in (1..=100).map(|step| 0.05 * f64::from(step)) {
        for world in &mut worlds {
            world.advance_to(time).map_err(|error| format!("# {error}\n{}", texts[0]))?;
        }
        if worlds[0].collisions() > 6 {
            break;
        }
        let [ours, theirs] = worlds.each_ref().map(|world| states(world, count));
        apart = ours
            .iter()
            .zip(&theirs)
            .map(|(a, b)| a.position.distance(b.position))
            .fold(apart, f64::max);
    }
    Ok(apart)
}

/// With its objects in the opposite order, a scene gives the same places to a micrometre. A scene that is
/// poised so finely that the last digits of its numbers change more than that may differ by as much.
pub fn does_not_depend_on_its_order(seed: u64) -> Verdict {
    let mut scene = Scene::random(seed);
    let (count, text) = (scene.bodies.len(), scene.text(0..scene.bodies.len()));
    let reversed = disagreement([&text, &scene.text((0..count).rev())], count)?;
    let (rng, mut by_rounding) = (&mut fastrand::Rng::with_seed(seed), 1e-6);
    for _ in 0..100 {
        if reversed <= by_rounding {
            return Ok(());
        }
        for body in &mut scene.bodies {
            let nudged = |part: f64| if rng.bool() { part.next_up() } else { part.next_down() };
            body.velocity = body.velocity.to_array().map(nudged).into();
        }
        by_rounding = by_rounding.max(2.0 * disagreement([&text, &scene.text(0..count)], count)?);
    }
    Err(format!(
        "# seed {seed}: reversed, it is {reversed:e} m off, and by rounding {by_rounding:e}\n{text}"
    ))
}

/// The velocity and the mass of a body, and an event on its path.
type Leaving = (FourVelocity, f64, Event);

/// What a meeting of two bodies comes to, in the frame in which it was first written.
struct Outcome {
    /// The first impact, and how the bodies leave it.
    first: Option<(Event, Vec<Leaving>)>,
    last: Vec<Leaving>,
}

/// Runs two bodies as they are written in a frame that moves with `beta`.
fn meeting(mut bodies: [Body; 2], turns: bool, beta: DVec2, until: f64) -> Result<Outcome, String> {
    let frame = Frame::new(Event::default(), FourVelocity::from_beta(beta).unwrap());
    for body in &mut bodies {
        let event = frame.coordinates(Event::new(0.0, body.position), C);
        let beta = frame.own_velocity(FourVelocity::from_beta(body.velocity / C).unwrap()).beta();
        (body.position, body.velocity) = (event.space - beta * event.ct, beta * C);
    }
    let mut world = world(&Scene::pair(bodies, turns).without_room(0..2))?;
    let mut replay = world.clone();
    world.advance_to(until).map_err(|error| error.to_string())?;
    let back = |event: Event| frame.event(FourVector::new(C * event.time, event.position), C);
    let leaving = |world: &World| {
        let of = |state: State| {
            (frame.world_velocity(state.frame.velocity), state.mass, back(state.frame.origin))
        };
        states(world, 2).into_iter().map(of).collect()
    };
    let first = world.take_happenings().into_iter().find_map(|happening| {
        let Happening::Contact(contact) = happening else { return None };
        replay.advance_to(contact.event.time.next_up()).unwrap();
        Some((back(contact.event), leaving(&replay)))
    });
    Ok(Outcome { first, last: leaving(&world) })
}

/// Two bodies that meet have the same total four-momentum afterwards in any frame. Which of their places
/// touch first can depend on the frame. If they first bounce at the same event, they leave it with the same
/// velocities, on paths that differ by no more than their summed sizes. Returns whether they did.
pub fn is_the_same_from_another_frame(seed: u64) -> Result<bool, String> {
    use Kind::*;
    let rng = &mut fastrand::Rng::with_seed(seed);
    // All moves along x, so that the change of frame turns no axes.
    let [ours, theirs, frame] = [(); 3].map(|()| DVec2::X * scene::velocity(rng, 0.9).x);
    let (miss, turns, when) =
        (DVec2::Y * (rng.f64() - 0.5), rng.bool(), 40.0 / ours.distance(theirs));
    let bodies = [(ours, miss), (theirs, DVec2::ZERO)].map(|(velocity, offset)| {
        let kind = [Disc, Crate, Notched, Lens, Bow, Rod][rng.usize(..6)];
        Body::random(rng, kind, offset - velocity * when, velocity)
    });
    let text = Scene::pair(bodies.clone(), turns).without_room(0..2);
    let fail = |why: String| format!("# seed {seed}, from a frame at {frame}: {why}\n{text}");
    let [first, second] = [DVec2::ZERO, frame / C]
        .map(|beta| meeting(bodies.clone(), turns, beta, 20.0 * when).map_err(fail));
    let (first, second) = (first?, second?);
    let total = |Outcome { last, .. }: &Outcome| {
        last[0].0.vector() * last[0].1 + last[1].0.vector() * last[1].1
    };
    let off = total(&first) - total(&second);
    if off.ct.abs() + off.space.length() > 1e-9 * total(&first).ct
        || first.first.is_some() != second.first.is_some()
    {
        return Err(fail(format!("the totals differ by {off:?}")));
    }
    let (Some((here, ours)), Some((there, theirs))) = (first.first, second.first) else {
        return Ok(false);
    };
    // A lossy impact can be followed at once by others, at places that depend on the frame.
    let is_lossy = bodies.iter().any(|body| body.restitution < 1.0);
    if is_lossy
        || here.position.distance(there.position) + C * (here.time - there.time).abs() > 1e-7
    {
        return Ok(false);
    }
    let price = 4.0 * REACH * FourVelocity::from_beta(frame / C).unwrap().gamma();
    for (a, b) in ours.iter().zip(&theirs) {
        let apart = (a.2.position - b.2.position - a.0.beta() * C * (a.2.time - b.2.time)).length();
        if a.0.beta().distance(b.0.beta()) > 1e-6 || apart > price {
            return Err(fail(format!(
                "it leaves with {} or {}, on paths {apart} m apart",
                a.0.beta(),
                b.0.beta()
            )));
        }
    }
    Ok(true)
}

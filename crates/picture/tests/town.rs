//! The town's pictures, against what the engine says that a view has.

use propertime::{DVec2, Event, Sight, View, World};
use propertime_level::{Level, Shipped};
use propertime_picture::{Camera, Drawing, Framing, Picture, Scene, Style};

const SIZE: DVec2 = DVec2::new(400.0, 240.0);
const STAR: &str = "gravity = { kind = 'star', gm = 60 }";
/// An observer at rest and at 0.9c, and at both near a star.
const OBSERVERS: [(&str, &str); 4] =
    [("", "[0, 0]"), ("", "[7.2, 5.4]"), (STAR, "[0, 0]"), (STAR, "[0, 6]")];

fn town() -> Style {
    let mut style = Style::default();
    style.drawing = Drawing::Town;
    style
}

fn level(text: &str) -> Level {
    Level::parse("test", &format!("format = 2\ndressing = false\n{text}")).unwrap()
}

/// A level with an unseen observer that passes x = 20.
fn observed((gravity, velocity): (&str, &str), rest: &str) -> Level {
    let eye = format!(
        "[[object]]\nid = 'eye'\nlabel = ''\nclock = false\nposition = [20, 0]\nvelocity = {velocity}"
    );
    level(&format!(
        "{gravity}\n{eye}\n[[scenery]]\nkind = 'paving'\nposition = [0, 0]\nradius = 900\n{rest}"
    ))
}

fn view_of(world: &World, sight: Sight) -> View<'_> {
    world.view(world.default_observer().unwrap(), sight).unwrap()
}

fn camera() -> Camera {
    Camera::new(SIZE, 10.0)
}

/// The colours of the ground at a world time, row by row.
fn ground(level: &Level, time: f64, sight: Sight) -> Vec<[u8; 4]> {
    let mut world = level.world();
    world.advance_to(time).unwrap();
    let picture =
        Scene::draw(&view_of(&world, sight), level.looks(), camera(), town()).into_picture();
    picture.to_pixels().unwrap().as_chunks().0.to_vec()
}

/// The middle of each pixel, with how much two pictures differ there.
fn differences(ours: &[[u8; 4]], theirs: &[[u8; 4]]) -> Vec<(DVec2, f64)> {
    let difference = |(index, (ours, theirs)): (usize, (&[u8; 4], &[u8; 4]))| {
        let at =
            DVec2::new((index % SIZE.x as usize) as f64, (index / SIZE.x as usize) as f64) + 0.5;
        (at, ours.iter().zip(theirs).map(|(ours, theirs)| f64::from(ours.abs_diff(*theirs))).sum())
    };
    ours.iter().zip(theirs).enumerate().map(difference).collect()
}

#[test]
fn marks_on_the_ground_are_within_a_pixel_of_where_the_view_has_their_events() {
    for (observer, sight) in
        OBSERVERS.into_iter().flat_map(|observer| [(observer, Sight::Now), (observer, Sight::Seen)])
    {
        let bare = observed(observer, "");
        let (world, without) = (bare.world(), ground(&bare, 0.0, sight));
        let view = view_of(&world, sight);
        for point in [[60.0, 50.0], [330.0, 40.0], [300.0, 200.0], [120.0, 190.0], [250.0, 110.0]] {
            let place = view.event_at(camera().to_view(point.into())).unwrap().position;
            let mark = format!(
                "[[scenery]]\nkind = 'water'\nradius = 0.3\nposition = [{}, {}]",
                place.x, place.y
            );
            let mut changed =
                differences(&ground(&observed(observer, &mark), 0.0, sight), &without);
            changed.retain(|pixel| pixel.1 > 6.0);
            let found = changed.iter().map(|pixel| pixel.0).sum::<DVec2>() / changed.len() as f64;
            assert!(
                camera().to_screen(view.place(place).unwrap().position).distance(point.into())
                    < 0.01
            );
            // The view does not keep the mark's centre in its middle, so it is asked for the whole mark.
            let near = differences(&without, &without)
                .into_iter()
                .map(|pixel| pixel.0)
                .filter(|at| at.distance(point.into()) < 70.0);
            let with_distance =
                |at| Some((view.event_at(camera().to_view(at))?.position.distance(place), at));
            let mut near: Vec<_> = near.filter_map(with_distance).collect();
            near.sort_by(|a, b| a.0.total_cmp(&b.0));
            let expected = near[..changed.len()].iter().map(|pixel| pixel.1).sum::<DVec2>()
                / changed.len() as f64;
            assert!(
                found.distance(expected) < 1.0,
                "{observer:?} {sight:?}: {found} is not {expected}"
            );
        }
    }
}

/// Checks that the picture with `lamp` is lit where `is_lit` says, as far as one with `steady` is lit at all, but for
/// a pixel on each side of the edge.
fn assert_lit_where(
    levels: [&Level; 3],
    time: f64,
    sight: Sight,
    is_lit: impl Fn(&World, Event) -> bool,
) {
    let [dark, steady, lamp] = levels.map(|level| ground(level, time, sight));
    let mut world = levels[2].world();
    world.advance_to(time).unwrap();
    let (view, mut counts) = (view_of(&world, sight), [0, 0]);
    for ((at, full), (_, lit)) in
        differences(&steady, &dark).into_iter().zip(differences(&lamp, &dark)).step_by(3)
    {
        let should_be =
            |step: DVec2| is_lit(&world, view.event_at(camera().to_view(at + step)).unwrap());
        // The figure of a lamp changes as it is lit, and its glow is no part of the ground.
        let is_plain = (15.0..400.0).contains(&full) && at.distance(0.5 * SIZE) > 8.0;
        if is_plain
            && (0..8).all(|side| {
                should_be(DVec2::from_angle(0.785 * f64::from(side))) == should_be(DVec2::ZERO)
            })
        {
            assert_eq!(
                lit > 0.5 * full,
                should_be(DVec2::ZERO),
                "{sight:?} at {at}: {lit} of {full} in {}",
                levels[2].source()
            );
            counts[usize::from(should_be(DVec2::ZERO))] += 1;
        }
    }
    assert!(
        counts[0] > 100 && counts[1] > 100,
        "{sight:?}: the edge is not in the picture: {counts:?}"
    );
}

#[test]
fn a_lamps_front_is_where_the_travel_time_of_light_puts_it() {
    for (observer, sight) in
        OBSERVERS.into_iter().flat_map(|observer| [(observer, Sight::Now), (observer, Sight::Seen)])
    {
        let world = observed(observer, "").world();
        let view = view_of(&world, sight);
        // The lamp is off the screen, and its front has just passed the observer.
        let place = view.event_at(DVec2::new(-2.0, -15.0)).unwrap().position;
        let lit = -0.2 - world.spacetime().light_time(place, DVec2::new(20.0, 0.0));
        let lamp = format!(
            "[[scenery]]\nkind = 'lamp'\nradius = 70\nposition = [{}, {}]",
            place.x, place.y
        );
        let lamp = if observer.0.is_empty() { lamp } else { lamp.replace("70", "24") };
        let levels = ["", &lamp, &format!("{lamp}\nlit = {{ min = {lit} }}")]
            .map(|rest| observed(observer, rest));
        let is_lit = |world: &World, event: Event| {
            event.time > lit + world.spacetime().light_time(place, event.position)
        };
        assert_lit_where(levels.each_ref(), 0.0, sight, is_lit);
    }
}

#[test]
fn a_wall_casts_a_shadow_and_a_doors_shadow_leaves_at_the_speed_of_light() {
    let lamp = "[[scenery]]\nkind = 'lamp'\nradius = 70\nposition = [20, -22]\n";
    let wall = "[[wall]]\npath = [[-50, -14], [90, -14]]\n";
    let door = "[[object]]\nid = 'door'\ndevice = 'door'\ninput = 'timer'\nposition = [20, -14]\n\
        points = { a = [-70, 0], b = [70, 0] }\nedges = [{ from = 'a', to = 'b' }]\n\
        [[object]]\nid = 'timer'\ndevice = 'clock'\nfrom = 1\nposition = [20, -14]\n";
    let with = |rest: &[&str]| observed(OBSERVERS[0], &rest.concat());
    assert!(
        ground(&with(&[lamp, wall]), 0.0, Sight::Now) == ground(&with(&[wall]), 0.0, Sight::Now)
    );
    let is_lit = |_: &World, event: Event| {
        let beyond_door = (event.position.y + 14.0) / (event.position.y + 22.0);
        event.time > 1.0 + beyond_door * event.position.distance(DVec2::new(20.0, -22.0)) / 10.0
    };
    assert_lit_where([&with(&[]), &with(&[lamp]), &with(&[lamp, door])], 2.5, Sight::Now, is_lit);
}

fn framed(level: &Level, view: &View, size: DVec2, style: Style) -> (Camera, Picture) {
    let (mut camera, mut framing) = (Camera::new(size, level.range()), Framing::default());
    camera.insets = [DVec2::Y * 80.0, DVec2::Y * 110.0];
    framing.follow(view, level.looks(), &camera, 0.0);
    framing.aim(&mut camera);
    (camera, Scene::draw(view, level.looks(), camera, style).into_picture())
}

#[test]
fn in_every_level_and_on_every_screen_the_courier_is_clear_of_the_panels_and_no_labels_overlap() {
    let mut style = town();
    (style.shows_numbers, style.shows_logic, style.spells_colours) = (true, true, true);
    for shipped in Shipped::all() {
        let level = shipped.level().unwrap();
        let mut world = level.world();
        shipped
            .solution(level.c())
            .unwrap()
            .iter()
            .for_each(|replay| replay.feed(&mut world).unwrap());
        world.close_inputs();
        for (time, sight) in [(0.0, Sight::Now), (3.0, Sight::Now), (3.0, Sight::Seen)] {
            world.advance_to(time).unwrap();
            for size in [[1280.0, 800.0], [390.0, 844.0], [844.0, 390.0]] {
                let (camera, picture) = framed(&level, &view_of(&world, sight), size.into(), style);
                let (courier, [low, high]) = (camera.to_screen(DVec2::ZERO), camera.room());
                assert!(
                    courier.cmpgt(low + 17.0).all() && courier.cmplt(high - 17.0).all(),
                    "{}",
                    shipped.id()
                );
                for (index, ours) in picture.labels().iter().enumerate() {
                    for theirs in &picture.labels()[..index] {
                        // No letter is narrower than a quarter of its height.
                        let width = 0.125
                            * ours.size
                            * (ours.text.chars().count() + theirs.text.chars().count()) as f32;
                        let is_apart = (ours.at[0] - theirs.at[0]).abs() > width
                            || (ours.at[1] - theirs.at[1]).abs() > ours.size;
                        assert!(is_apart, "{}: {ours:?} covers {theirs:?}", shipped.id());
                    }
                }
            }
        }
    }
}

#[test]
fn logic_has_no_figure_and_no_label_until_it_is_asked_for() {
    let [bare, wired] = ["", "[[object]]\nid = 'gate'\ndevice = 'not'\nposition = [3, 0]"]
        .map(|gate| level(&format!("[player]\n{gate}")));
    for shows_logic in [false, true] {
        let mut style = town();
        style.shows_logic = shows_logic;
        let [without, with] = [&bare, &wired]
            .map(|level| framed(level, &view_of(&level.world(), Sight::Now), SIZE, style).1);
        assert_eq!(with.labels().iter().any(|label| label.text == "not"), shows_logic);
        assert_eq!(with.mesh().corners.len() > without.mesh().corners.len(), shows_logic);
    }
}

#[test]
fn a_level_of_any_scale_and_any_speed_has_a_town_with_detail() {
    let room = |size: f64| {
        format!(
            "[[wall]]\nclosed = true\npath = [[-{size:e}, -{size:e}], [{size:e}, -{size:e}], [{size:e}, {size:e}], [-{size:e}, {size:e}]]"
        )
    };
    for (c, range, speed) in [
        (3e8, 1e-5, 0.5),
        (3e8, 1e11, 0.0),
        (1e-3, 15.0, 0.9),
        (10.0, 15.0, 0.999999),
        (3e8, 1e19, 0.99),
    ] {
        let text = format!(
            "format = 2\nc = {c:e}\nrange = {range:e}\n[player]\nradius = {:e}\nvelocity = ['{speed}c', 0]\n",
            range / 30.0
        );
        let level = Level::parse("test", &(text + &room(0.4 * range))).unwrap();
        for sight in [Sight::Now, Sight::Seen] {
            let pixels = framed(&level, &view_of(&level.world(), sight), SIZE, town())
                .1
                .to_pixels()
                .unwrap();
            let colours: std::collections::BTreeSet<_> = pixels.as_chunks::<4>().0.iter().collect();
            let black =
                pixels.as_chunks::<4>().0.iter().filter(|pixel| pixel[..3] == [0; 3]).count();
            assert!(
                colours.len() > 300 && (black == 0 || speed > 0.999),
                "{range} {sight:?}: {} colours, {black} black",
                colours.len()
            );
        }
    }
}

//! The settings for players who cannot go by hue, or whom motion makes sick.

use super::play_screen::PlayScreen;
use crate::play::Session;
use crate::profile::{Profile, Toggle};
use eframe::egui::{Key, pos2};
use egui_kittest::Harness;
use propertime::{DVec2, Input, Sight};
use propertime_level::Level;
use propertime_picture::{Camera, Scene};

fn session(text: &str) -> Session {
    Session::new(Level::parse("test", text).unwrap()).unwrap()
}

fn profile(choice: Option<Toggle>) -> Profile {
    let mut profile = Profile::load(crate::platform::Store(None));
    choice.into_iter().for_each(|choice| profile.toggle(choice));
    profile
}

#[test]
fn a_colour_puzzle_can_be_read_without_its_hues() {
    let mut session = session(include_str!("../../../../levels/05-light/1-turn-blue.toml"));
    session.cruise(DVec2::new(100.0, 0.0));
    (0..60).for_each(|_| session.advance(1.0 / 60.0));
    let view = session.world.view(session.observer, Sight::Seen).unwrap();
    let camera = Camera::new(DVec2::splat(800.0), 100.0);
    for choice in [None, Some(Toggle::SpellColours)] {
        let picture = Scene::draw(&view, session.level.looks(), camera, profile(choice).style())
            .into_picture();
        let says = |start| picture.labels().iter().any(|label| label.text.starts_with(start));
        // The shift of what lies ahead, and the frequencies that the sensor wants.
        assert_eq!([says("▲ ×1."), says("f 1.")], [choice.is_some(); 2]);
    }
}

#[test]
fn hard_turns_do_not_shake_the_camera_and_the_world_can_be_kept_upright() {
    for choice in [None, Some(Toggle::Upright)] {
        let (mut play_screen, profile) = (
            PlayScreen::new(session("format = 1\n[player]"), super::Origin::Elsewhere),
            profile(choice),
        );
        let camera = |play_screen: &PlayScreen| {
            let mut camera = None;
            Harness::new_ui(|ui| camera = Some(play_screen.viewport(ui, &profile).camera)).step();
            camera.unwrap()
        };
        let first = camera(&play_screen);
        for direction in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
            play_screen.session.set_held_inputs(direction, 1.0, 0.0);
            (0..120).for_each(|_| play_screen.session.advance(1.0 / 60.0));
            let now = camera(&play_screen);
            assert_eq!((now.focus, now.scale), (first.focus, first.scale));
        }
        play_screen.session.set_held_inputs(DVec2::ZERO, 1.0, 0.0);
        play_screen.session.act(Input::Brake);
        (0..600).for_each(|_| play_screen.session.advance(1.0 / 60.0));
        // The four boosts have turned the player, and so the level on the screen.
        let (camera, view) =
            (camera(&play_screen), play_screen.session.scenery(Sight::Now).unwrap());
        let [from, to] = [DVec2::ZERO, DVec2::X]
            .map(|place| camera.to_screen(view.place(place).unwrap().position));
        let tilt = (to - from).to_angle().abs();
        assert!(if choice.is_some() { tilt < 1e-6 } else { tilt > 0.1 }, "tilted by {tilt}");
    }
}

#[test]
fn play_never_asks_for_the_input_method_that_would_swallow_its_keys() {
    let play_screen = PlayScreen::new(session("format = 1\n[player]"), super::Origin::Elsewhere);
    let mut game = Harness::builder().with_context_setup(crate::theme::apply).build_ui_state(
        |ui, (play_screen, profile): &mut (PlayScreen, Profile)| {
            play_screen.show(ui, profile, &Default::default());
        },
        (play_screen, profile(None)),
    );
    game.hover_at(pos2(500.0, 300.0));
    for key in [Key::Tab, Key::Tab, Key::W] {
        game.key_down(key);
        game.run_steps(3);
        assert!(game.output().platform_output.ime.is_none());
    }
    let session = &game.state().0.session;
    assert!(session.world.state(session.observer).unwrap().gamma > 1.0);
}

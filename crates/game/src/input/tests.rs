//! Tests of key bindings, gestures, the gamepad and control prompts.

use super::pad::Button;
use super::*;
use crate::platform::Store;
use crate::profile::Profile;
use eframe::egui::{
    Event, Key, Modifiers, PointerButton, TouchDeviceId, TouchId, TouchPhase, Vec2, pos2,
};
use propertime::DVec2;
use propertime_level::{Language, Level, STARTER, Shipped, Text};

fn key(letter: Key, position: Option<Key>, pressed: bool, modifiers: Modifiers) -> Event {
    Event::Key { key: letter, physical_key: position, pressed, repeat: false, modifiers }
}

fn down(position: Key) -> Event {
    key(position, Some(position), true, Modifiers::NONE)
}

fn up(position: Key) -> Event {
    key(position, Some(position), false, Modifiers::NONE)
}

fn mouse(x: f32, pressed: bool, modifiers: Modifiers) -> Event {
    Event::PointerButton { pos: pos2(x, 0.0), button: PointerButton::Primary, pressed, modifiers }
}

fn touch(id: u64, phase: TouchPhase, x: f32) -> Event {
    Event::Touch {
        device_id: TouchDeviceId(0),
        id: TouchId(id),
        phase,
        pos: pos2(x, 0.0),
        force: None,
    }
}

/// The frames in which eframe reports a finger in a browser: as a pointer first, and then as a touch.
fn finger(id: u64, phase: TouchPhase, x: f32) -> Vec<Vec<Event>> {
    let echo = match phase {
        TouchPhase::Move => Event::PointerMoved(pos2(x, 0.0)),
        _ => mouse(x, phase == TouchPhase::Start, Modifiers::NONE),
    };
    let early = (phase != TouchPhase::Move).then(|| vec![echo.clone()]);
    early.into_iter().chain([vec![echo, touch(id, phase, x)]]).collect()
}

/// Feeds in the frames' events at 20 frames a second, and returns all the commands.
fn read(controls: &mut Controls, frames: impl IntoIterator<Item = Vec<Event>>) -> Vec<Command> {
    let frame = |(events, frame)| {
        controls.read(events, f64::from(frame) / 20.0, &Bindings::default(), |_| true)
    };
    frames.into_iter().zip(0..).flat_map(frame).collect()
}

fn thrust(controls: &Controls) -> DVec2 {
    controls.thrust(DVec2::Y, DVec2::NEG_X)
}

#[test]
fn a_key_pressed_and_released_within_one_frame_counts_for_that_frame() {
    let mut controls = Controls::default();
    read(&mut controls, [vec![down(Key::W), up(Key::W)]]);
    assert_eq!(thrust(&controls), DVec2::Y);
    read(&mut controls, [vec![]]);
    assert_eq!(thrust(&controls), DVec2::ZERO);
}

#[test]
fn keys_go_by_position_on_an_azerty_layout() {
    let mut controls = Controls::default();
    let azerty = |letter, position| key(letter, Some(position), true, Modifiers::NONE);
    read(&mut controls, [vec![azerty(Key::Z, Key::W), azerty(Key::Q, Key::A)]]);
    assert_eq!(thrust(&controls), DVec2::new(-1.0, 1.0));
}

#[test]
fn the_other_preset_has_s_right_and_d_backward() {
    for (letter, direction) in [(Key::S, DVec2::X), (Key::D, DVec2::NEG_Y)] {
        let mut controls = Controls::default();
        controls.read(vec![down(letter)], 0.0, &Bindings::s_goes_right(), |_| true);
        assert_eq!(thrust(&controls), direction);
    }
}

#[test]
fn ctrl_is_left_to_shortcuts_and_letting_go_of_it_drops_no_key() {
    let (mut controls, ctrl) = (Controls::default(), Modifiers::CTRL);
    read(&mut controls, [vec![down(Key::W), down(Key::ControlLeft)]]);
    let chord = vec![
        key(Key::C, Some(Key::C), true, ctrl),
        mouse(3.0, true, ctrl),
        mouse(3.0, false, ctrl),
    ];
    let let_go = vec![up(Key::ControlLeft), key(Key::W, None, false, Modifiers::NONE)];
    assert_eq!(read(&mut controls, [chord, let_go]), [Command::Click(pos2(3.0, 0.0))]);
    assert_eq!(thrust(&controls), DVec2::Y);
}

#[test]
fn a_second_click_is_a_double_one() {
    let click = [true, false].map(|pressed| vec![mouse(3.0, pressed, Modifiers::NONE)]);
    let (commands, at) =
        (read(&mut Controls::default(), [click.clone(), click].concat()), pos2(3.0, 0.0));
    assert_eq!(commands, [Command::Click(at), Command::DoubleClick(at)]);
}

#[test]
fn each_gesture_in_a_browser_has_one_meaning() {
    use TouchPhase::{End, Move, Start};
    let (at, wait) = (pos2(100.0, 0.0), vec![Vec::new(); 15]);
    let tap = [finger(0, Start, 100.0), finger(0, End, 100.0)].concat();
    let drag = [finger(0, Start, 100.0), finger(0, Move, 200.0), finger(0, End, 200.0)].concat();
    // Safari reports a pinch as a zoom too.
    let spread = vec![vec![touch(1, Move, 300.0)], vec![Event::Zoom(2.0)]];
    let pinch = [
        finger(0, Start, 100.0),
        finger(1, Start, 200.0),
        spread,
        finger(1, End, 300.0),
        finger(0, End, 100.0),
    ];
    let gestures = [
        (tap.clone(), vec![Command::Click(at)]),
        ([tap.clone(), tap.clone()].concat(), vec![Command::Click(at), Command::DoubleClick(at)]),
        (
            [tap.clone(), finger(0, Start, 100.0), wait[..8].to_vec(), finger(0, End, 100.0)]
                .concat(),
            vec![Command::Click(at), Command::DoubleClick(at)],
        ),
        ([tap.clone(), wait.clone(), tap.clone()].concat(), vec![Command::Click(at); 2]),
        ([tap, drag.clone()].concat(), vec![Command::Click(at)]),
        (drag, vec![]),
        (
            [finger(0, Start, 100.0), wait, finger(0, End, 100.0)].concat(),
            vec![Command::LayWaypoint(at)],
        ),
        (pinch.concat(), vec![Command::Zoom(2.0)]),
    ];
    for (frames, commands) in gestures {
        assert_eq!(read(&mut Controls::default(), frames.into_iter().chain([vec![]])), commands);
    }
}

#[test]
fn a_gamepad_changes_a_plan_and_lets_go_of_what_it_held_before() {
    let (mut controls, mut commands) = (Controls::default(), Vec::new());
    for (is_planning, pressed) in [(false, true), (true, false), (true, true)] {
        controls.is_planning = is_planning;
        let report =
            PadReport { buttons: vec![(Button::RightTrigger, pressed)], ..PadReport::default() };
        controls.read_pad(&report, pos2(0.0, 0.0), &mut commands);
    }
    assert_eq!(commands, [Action::Grapple, Action::PlanThrow].map(Command::Press));
    assert_eq!(controls.read(Vec::new(), 0.0, &Bindings::default(), |_| true), []);
    assert!(!controls.is_held(Action::Grapple));
}

#[test]
fn a_gamepads_buttons_act_and_its_right_stick_points() {
    let report = PadReport {
        buttons: vec![(Button::South, true), (Button::LeftTrigger, true)],
        right_stick: Vec2::X,
        ..PadReport::default()
    };
    let mut commands = Vec::new();
    Controls::default().read_pad(&report, pos2(100.0, 50.0), &mut commands);
    assert_eq!(commands, [Command::Press(Action::Jump), Command::Cruise(pos2(400.0, 50.0))]);
}

#[test]
fn the_left_sticks_tilt_is_the_throttle() {
    for (tilt, throttle) in [(0.2, 1.0), (0.31, 0.0625), (0.59, 0.5), (0.95, 1.0)] {
        let mut controls = Controls::default();
        controls.read_pad(
            &PadReport { left_stick: Vec2::Y * tilt, ..PadReport::default() },
            pos2(0.0, 0.0),
            &mut Vec::new(),
        );
        assert_eq!(controls.throttle(), throttle, "{tilt}");
    }
}

fn profile(language: &str, device: Device) -> Profile {
    let mut profile = Profile::load(Store(None));
    profile.set_language(language);
    profile.device = device;
    profile
}

#[test]
fn a_levels_text_shows_the_players_own_control() {
    let text = Text::from("{jump}, {cruise}, {speed-0.9}, {x} {");
    let mut rebound = profile("en", Device::Keyboard);
    rebound.bindings.bind(Action::Jump, Key::Num9);
    let cases = [
        (rebound, "9, double click, Space"),
        (profile("ko", Device::Keyboard), "스페이스, 더블 클릭, 9"),
        (profile("en", Device::Touch), "“jump” button, double tap, speed slider"),
        (profile("en", Device::Gamepad), "south button, left trigger, speed slider"),
    ];
    for (profile, controls) in cases {
        assert_eq!(profile.level_text(&text, false), format!("{controls}, {{x}} {{"));
    }
}

#[test]
fn no_shipped_text_names_a_fixed_key_or_an_unknown_action() {
    let levels = Shipped::all().map(|shipped| shipped.level().unwrap());
    for level in levels.chain([Level::parse("starter", STARTER).unwrap()]) {
        let world = level.world();
        let looks = || world.objects().map(|id| level.looks().object(&world, id));
        let said: Vec<_> = level
            .hints()
            .iter()
            .chain(level.text())
            .chain(looks().flat_map(|look| &look.say))
            .collect();
        for text in &said {
            for device in [Device::Keyboard, Device::Touch, Device::Gamepad] {
                let filled =
                    ["en", "ko"].map(|code| profile(code, device).level_text(text, false)).concat();
                assert!(
                    !filled.contains('{')
                        && !filled.contains(&format!("{device:?}-").to_lowercase()),
                    "{filled}"
                );
            }
        }
        for text in said.into_iter().chain(looks().flat_map(|look| &look.label)) {
            let text =
                [Language::English, Language::Korean].map(|language| text.get(language)).join(" ");
            let is_key = |word: &str| {
                ["press", "click", "shift", "backspace"].contains(&&*word.to_lowercase())
                    || (word.len() == 1 && "WSDXFQEVCPRHZ".contains(word))
            };
            let mut words = text.split(|letter: char| !letter.is_ascii_alphabetic());
            assert!(!words.any(is_key) && !text.contains("클릭"), "{text}");
        }
    }
}

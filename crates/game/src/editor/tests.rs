//! Tests of the editor's edits, undo and saving.

use super::draft::Change;
use super::opening::BLANK;
use super::*;
use crate::platform::Store;
use egui_kittest::Harness;
use propertime_level::fields::device_names;
use propertime_level::{STARTER, Shipped};

fn comments(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| Some(&line[line.find("# ")?..])).collect()
}

#[test]
fn every_shipped_level_passes_through_the_editor_unchanged() {
    let folder = tempfile::TempDir::new().unwrap();
    let (mut profile, mut file_exchange) = (Profile::load(Store(None)), FileExchange::default());
    let show = |ui: &mut Ui, (editor, saves): &mut (Editor, bool)| {
        editor.show(ui, &mut profile, &mut file_exchange);
        if std::mem::take(saves) {
            editor.save(&mut profile, &mut file_exchange);
        }
    };
    let builder =
        Harness::builder().with_size([1280.0, 800.0]).with_context_setup(crate::theme::apply);
    let mut window = builder
        .build_ui_state(show, (Editor::new(WorkInProgress::opened(BLANK, None, None)), false));
    for shipped in Shipped::all().chain(Shipped::lab()) {
        let (text, path) =
            (shipped.level().unwrap().source().to_owned(), folder.path().join("level.toml"));
        std::fs::write(&path, &text).unwrap();
        window.state_mut().0.open("level", &text, Some(path.clone()), None);
        let all: Vec<_> = Entity::all(window.state().0.draft.root()).collect();
        for entity in all.iter().copied().map(Some).chain([None]) {
            window.state_mut().0.selection = Vec::from_iter(entity);
            window.step();
        }
        // There and back again, so that the file is written from the edited document.
        let placed: Vec<_> = all
            .into_iter()
            .filter(|entity| {
                entity
                    .anchors(&window.state().0.draft)
                    .iter()
                    .all(|anchor| window.state().0.draft.get(&anchor.0).is_some())
            })
            .collect();
        for by in [3.0, -3.0] {
            entities::translate(&mut window.state_mut().0.draft, &placed, DVec2::splat(by));
        }
        window.state_mut().1 = true;
        window.step();
        assert!(!window.state().0.is_unsaved());
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text, "{}", shipped.id());
    }
}

#[test]
fn a_place_that_is_written_with_units_is_moved_in_them() {
    let mut draft = Draft::new("format = 2\nc = '2 km/s'\n[player]\nposition = ['3 ls', '4 km']\n");
    entities::translate(&mut draft, &[Entity { kind: "player", index: 0 }], DVec2::X * 1000.0);
    assert!(draft.text().ends_with("position = [\"3.5 ls\", '4 km']\n"), "{}", draft.text());
}

#[test]
fn comments_and_line_endings_outlast_edits_and_undo_restores_the_text() {
    let original = STARTER.replace('\n', "\r\n");
    let mut draft = Draft::new(&original);
    let all: Vec<_> = Entity::all(draft.root()).collect();
    entities::translate(&mut draft, &all, DVec2::new(0.1, 0.2));
    draft.apply([Change::Set(draft::KeyPath::default().key("c"), values::number(12.5))]);
    Tool::Goal.place(&mut draft, DVec2::ONE);
    assert_eq!(comments(draft.text()), comments(&original));
    assert!(
        draft.text().contains("c = 12.5      # the speed")
            && draft.text().contains("position = [40.1, 0.2]\r\n")
    );
    let edited = draft.text().to_owned();
    draft.undo();
    assert_eq!(draft.text(), original);
    draft.redo();
    assert_eq!(draft.text(), edited);
}

#[test]
fn whatever_a_tool_adds_is_a_sound_level() {
    for tool in Tool::ALL
        .map(|tool| tool.0)
        .into_iter()
        .chain(device_names().map(Tool::Device))
        .chain(propertime_level::fields::scenery_names().map(Tool::Scenery))
    {
        let (mut draft, corners) =
            (Draft::new(BLANK), [[4.0, 4.0], [8.0, 4.0], [8.0, 9.0]].map(DVec2::from));
        let made = if tool.draws_path() {
            tool.draw(&mut draft, &corners, true)
        } else {
            tool.place(&mut draft, corners[0])
        };
        assert_eq!(
            made.is_none(),
            matches!(tool, Tool::Select | Tool::Area | Tool::Wire | Tool::Rope | Tool::Hinge)
        );
        Level::parse("draft", draft.text()).unwrap();
    }
}

#[test]
fn every_key_and_device_has_a_name_in_each_language() {
    let keys = crate::words::tests::all_fields()
        .into_iter()
        .map(|field| field.key)
        .filter(|&key| !Entity::is_kind(key) && key != "format");
    for message in keys
        .map(|key| format!("key-{key}"))
        .chain(device_names().map(|name| format!("device-{name}")))
    {
        assert_ne!(propertime_level::Language::Korean.words().get(&message), message);
    }
}

#[test]
fn a_hinge_joins_what_is_under_the_click_and_goes_with_it() {
    let mut draft = Draft::new(BLANK);
    let hinge = |draft: &mut Draft, x: f64| {
        let gizmos = super::gizmo::Gizmo::all(draft, 20.0);
        tools::hinge(draft, &gizmos, DVec2::new(x, 0.0), 0.1)
    };
    let [left, _] = [5.0, 6.5].map(|x| Tool::Ball.place(&mut draft, DVec2::X * x).unwrap());
    assert_eq!(hinge(&mut draft, 9.0), None);
    let names = |draft: &Draft, hinge: Entity| {
        hinge.references(draft).iter().map(|end| end.1).collect::<Vec<_>>().join(" ")
    };
    let (between, fixed) = (hinge(&mut draft, 5.75).unwrap(), hinge(&mut draft, 5.0).unwrap());
    assert_eq!(
        [names(&draft, between), names(&draft, fixed)],
        ["ball-2.hinge1 ball.hinge1", "ball post"]
    );
    Level::parse("draft", draft.text()).unwrap();
    entities::delete(&mut draft, &[left]);
    assert!(!draft.text().contains("[[hinge]]"));
    Level::parse("draft", draft.text()).unwrap();
}

#[test]
fn wires_and_ropes_follow_a_rename_a_copy_and_a_deletion() {
    let mut draft = Draft::new(BLANK);
    let [switch, door] = [("switch", 3.0), ("door", 9.0)]
        .map(|(name, x)| Tool::Device(name).place(&mut draft, DVec2::X * x).unwrap());
    tools::wire(&mut draft, switch, door).unwrap();
    tools::rope(&mut draft, "player".into(), "door.a".into());
    entities::rename(&mut draft, door, "gate");
    let copied = entities::copy(&draft, &[switch, door]);
    let copies = entities::paste(&mut draft, &copied, DVec2::Y * 9.0);
    assert_eq!(copies[1].references(&draft)[0].1, "switch-2");
    assert!(draft.text().contains("\"gate.a\"") && Level::parse("draft", draft.text()).is_ok());
    entities::delete(&mut draft, &[door, copies[0]]);
    assert!(!draft.text().contains("rope") && !draft.text().contains("input"));
    Level::parse("draft", draft.text()).unwrap();
}

#[test]
fn a_fault_is_shown_at_the_thing_that_has_it() {
    let cases = [
        (
            "[[object]]\nid = 'a'\n[[object]]\nid = 'b'\nmass = -1\n[[object]]\nid = 'c'",
            Some(Entity { kind: "object", index: 1 }),
        ),
        ("goal = [{ position = [0, 0] }, { radius = 1 }]", Some(Entity { kind: "goal", index: 1 })),
        ("[player]\npoints.a = [1]", Some(Entity { kind: "player", index: 0 })),
        ("c = -1\n[player]", None),
    ];
    for (text, entity) in cases {
        let error =
            preview::preview(&Draft::new(&format!("format = 1\n{text}")), 1.0).err().unwrap();
        assert_eq!(error.entity, entity, "{text}");
    }
}

#[test]
fn saving_keeps_a_replay_that_something_else_has_written() {
    let folder = tempfile::TempDir::new().unwrap();
    let [level, replay, backup] =
        ["a.toml", "a.replay.toml", "a.replay.toml.1.bak"].map(|name| folder.path().join(name));
    std::fs::write(&level, BLANK).unwrap();
    let (mut editor, mut profile) =
        (Editor::new(WorkInProgress::opened(BLANK, Some(level), None)), Profile::load(Store(None)));
    std::fs::write(&replay, "theirs").unwrap();
    editor.record_solution("ours".into());
    editor.save(&mut profile, &mut FileExchange::default());
    assert_eq!(
        [&replay, &backup].map(|path| std::fs::read_to_string(path).unwrap()),
        ["ours", "theirs"]
    );
    editor.draft.set_solution(None);
    editor.save(&mut profile, &mut FileExchange::default());
    assert!(!replay.exists());
}

#[test]
fn worldlines_are_drawn_to_the_horizon_though_a_rope_swings() {
    let mut draft = Draft::new(BLANK);
    Tool::Ball.place(&mut draft, DVec2::X * 5.0);
    draft.apply([Change::Set(
        Entity { kind: "player", index: 0 }.key_path().key("velocity"),
        values::vector(DVec2::Y),
    )]);
    tools::rope(&mut draft, "player".into(), "ball".into());
    assert_eq!(
        preview::preview(&draft, HORIZON).ok().map(|preview| preview.end.time),
        Some(HORIZON)
    );
}

#[test]
fn thousands_of_wired_things_are_drawn_duplicated_and_deleted() {
    let gate = |index: u32| {
        let (x, y, input) = (index % 50 * 3, index / 50 * 3, (index + 1) % 2000);
        format!(
            "[[object]]\nid = 'g-{index}'\ndevice = 'or'\ninput = 'g-{input}'\nposition = [{x}, {y}]\n"
        )
    };
    let text = format!("format = 1\n{}", (0..2000).map(gate).collect::<String>());
    let (mut profile, mut file_exchange) = (Profile::load(Store(None)), FileExchange::default());
    let show =
        |ui: &mut Ui, editor: &mut Editor| _ = editor.show(ui, &mut profile, &mut file_exchange);
    let builder = Harness::builder().with_context_setup(crate::theme::apply);
    let mut window =
        builder.build_ui_state(show, Editor::new(WorkInProgress::opened(&text, None, None)));
    let editor = window.state_mut();
    editor.selection = Entity::all(editor.draft.root()).collect();
    editor.paste(&entities::copy(&editor.draft, &editor.selection));
    window.step();
    let editor = window.state_mut();
    assert_eq!(editor.level().unwrap().0.world().objects().count(), 4000);
    let last = editor.selection[1999];
    assert_eq!(
        (last.id(&editor.draft), last.references(&editor.draft)[0].1),
        (Some("g-3999"), "g-2000")
    );
    editor.delete();
    assert_eq!(editor.draft.text(), text);
}

#[test]
fn formulas_follow_a_rename_and_outlast_a_drag() {
    let mut draft = Draft::new(
        "format = 2\nduration = 9\n[[parameter]]\nid = 'm'\nvalue = '3 m'\n[[object]]\nid = 'ship'\nposition = ['= 2 * m', 0]\n\
         [[event]]\nid = 'go'\ntime = 1\n[[step]]\nat = 'go'\ntext = 'The ship is at {= ship.x at go}, not m.'\nplot = [{ frame = 'ship', curves = ['ship.x / m'] }]\n",
    );
    for (old, new) in [("m", "gap"), ("ship", "space ship"), ("go", "start")] {
        let entity = Entity::named(&draft, old).unwrap();
        entities::rename(&mut draft, entity, new);
    }
    entities::translate(&mut draft, &[Entity { kind: "object", index: 0 }], DVec2::ONE);
    for text in [
        "[\"= 2 * gap\", 1]",
        "The ship is at {= {space ship}.x at start}, not m.",
        "{space ship}.x / gap",
    ] {
        assert!(draft.text().contains(text), "{}", draft.text());
    }
    Level::parse("draft", draft.text()).unwrap();
}

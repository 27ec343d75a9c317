//! Every figure of the lab's lessons, against its closed form.

mod dynamics;
mod kinematics;

use propertime_level::lesson::Subject;
use propertime_level::record::Recorder;
use propertime_level::{Kind, Level, Link, Shipped, Text};

/// What a figure must be, in SI, and by how much it may miss.
struct Expected(f64, f64);

fn exact(value: f64) -> Expected {
    within(value, 1e-9)
}

/// `part` is a relative error.
fn within(value: f64, part: f64) -> Expected {
    Expected(value, part * value.abs())
}

/// Zero, beside values of the size of `scale`.
fn zero(scale: f64) -> Expected {
    Expected(0.0, 1e-9 * scale.abs())
}

/// The lesson as it comes, with all sliders at each end, and with them set in three other ways.
fn at_several_settings(id: &str) -> Vec<Level> {
    let level = Shipped::lab().find(|lesson| lesson.id() == id).unwrap().level().unwrap();
    let set = |shares: [f64; 3]| {
        let sliders =
            level.parameters().iter().filter_map(|parameter| Some((parameter, parameter.range?)));
        let settings =
            sliders.zip(shares.into_iter().cycle()).map(|((parameter, [least, most]), share)| {
                (parameter.id.clone(), (least + share * (most - least)).min(most).to_string())
            });
        level.with_settings(id, &settings.collect::<Vec<_>>()).unwrap()
    };
    let others =
        [[0.0; 3], [1.0; 3], [0.0, 1.0, 0.5], [1.0, 0.0, 0.3], [0.37, 0.61, 0.83]].map(set);
    others.into_iter().chain([level.clone()]).collect()
}

/// `closed_form` is given a look-up of the sliders' values in SI, and of `c`. It lists all the figures in the order of the file.
fn check(id: &str, closed_form: impl Fn(&dyn Fn(&str) -> f64) -> Vec<Expected>) {
    for level in at_several_settings(id) {
        let slider = |name| {
            level
                .parameters()
                .get(name)
                .filter(|parameter| parameter.range.is_some())
                .unwrap()
                .value
                .value
        };
        let expected = closed_form(&|name| {
            if name == "c" {
                level.c()
            } else {
                level.parameters().get(name).map(|parameter| slider(&parameter.id)).unwrap()
            }
        });
        let recording =
            Recorder::new(&level, None, level.duration().unwrap()).unwrap().finish().unwrap();
        let figures: Vec<_> = level
            .steps()
            .iter()
            .flat_map(|step| step.figures.iter().map(move |figure| (step, figure)))
            .collect();
        assert!(figures.len() == expected.len() && figures.len() >= 2, "{id}");
        for ((step, figure), Expected(value, allowed)) in figures.into_iter().zip(expected) {
            let found = recording.figure(figure, recording.moment_of(step)).value;
            let settings: Vec<_> = level
                .parameters()
                .iter()
                .map(|parameter| (&parameter.id, parameter.number))
                .collect();
            assert!(
                (found - value).abs() <= allowed,
                "{id}: {} is {found}, not {value}, at {settings:?}",
                figure.value.text()
            );
        }
    }
}

#[test]
fn there_is_a_course_of_lessons_and_each_has_a_closed_form() {
    let tests = [include_str!("kinematics.rs"), include_str!("dynamics.rs")].concat();
    assert!(Shipped::lab().count() >= 16);
    for lesson in Shipped::lab() {
        assert!(tests.contains(&format!("check({:?}", lesson.id())), "{}", lesson.id());
        assert_eq!(Shipped::named(lesson.id()), Some(lesson));
    }
}

#[test]
fn every_lesson_has_a_slider_a_question_and_all_its_words_in_both_languages() {
    for lesson in Shipped::lab() {
        let (level, id) = (lesson.level().unwrap(), lesson.id());
        let sliders: Vec<_> =
            level.parameters().iter().filter(|parameter| parameter.range.is_some()).collect();
        assert!(
            level.kind() == Kind::Lesson
                && !sliders.is_empty()
                && level.steps().iter().any(|step| step.answer.is_some()),
            "{id}"
        );
        let mut texts: Vec<&Text> = vec![level.title().unwrap(), level.text().unwrap()];
        texts.extend(sliders.iter().map(|parameter| parameter.label.as_ref().unwrap()));
        texts.extend(level.looks().events().iter().filter_map(|event| event.label.as_ref()));
        for step in level.steps() {
            texts.extend(
                [&step.text, &step.question, &step.answer]
                    .into_iter()
                    .flatten()
                    .map(|prose| prose.text()),
            );
            texts.extend(step.title.iter().chain(step.figures.iter().map(|figure| &figure.label)));
            for panel in &step.panels {
                let curves =
                    if let Subject::Plot(plot) = &panel.subject { &plot.curves[..] } else { &[] };
                texts.extend(
                    panel
                        .title
                        .iter()
                        .chain(curves.iter().filter_map(|curve| curve.label.as_ref())),
                );
            }
        }
        assert_eq!(texts.into_iter().find(|text| !text.is_translated()), None, "{id}");
    }
}

#[test]
fn a_short_link_opens_each_lesson_at_its_settings_and_step() {
    for level in Shipped::lab().flat_map(|lesson| at_several_settings(lesson.id())) {
        let mut link = Link::new(level.source());
        link.step = 1;
        let address = link.to_address("https://example.org/").unwrap();
        let opened = Link::parse(&address).unwrap();
        assert!(address.len() < 200 && opened.step == 1, "{address}");
        assert_eq!(Level::parse("link", &opened.level).unwrap().parameters(), level.parameters());
    }
}

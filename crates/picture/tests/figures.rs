//! Diagrams, plots and handouts.

use propertime::{DVec2, Event};
use propertime_level::lesson::{DiagramPanel, Panel};
use propertime_level::record::{Recorder, Recording};
use propertime_level::{Language, Level, Shipped};
use propertime_picture::{Canvas, Handout, Mark, Minkowski, Sheet, Still, Theme};

fn record(level: &Level) -> Recording {
    Recorder::new(level, None, level.duration().unwrap()).unwrap().finish().unwrap()
}

fn assert_that_no_texts_overlap(sheet: &Sheet, context: &str) {
    let texts: Vec<_> = sheet.texts().filter(|words| !words.text.is_empty()).collect();
    for (index, words) in texts.iter().enumerate() {
        let [low, high] = words.bounds();
        assert!(
            low.cmpge(DVec2::ZERO).all() && high.cmple(sheet.size()).all(),
            "{context}: {words:?}"
        );
        for other in &texts[..index] {
            let [other_low, other_high] = other.bounds();
            assert!(
                low.cmpge(other_high).any() || high.cmple(other_low).any(),
                "{context}: {words:?} and {other:?}"
            );
        }
    }
}

#[test]
fn no_label_of_a_lessons_diagram_or_plot_covers_another() {
    for lesson in Shipped::lab() {
        let level = lesson.level().unwrap();
        let recording = record(&level);
        let is_graph =
            |panel: &&Panel| !matches!(panel.subject, propertime_level::lesson::Subject::View(_));
        for panel in level.steps().iter().flat_map(|step| &step.panels).filter(is_graph) {
            for (size, language) in
                [([350.0, 300.0], Language::Korean), ([800.0, 480.0], Language::English)]
            {
                let mut canvas = Canvas::new(size.into(), Theme::Paper);
                canvas.language = language;
                assert_that_no_texts_overlap(
                    &canvas.draw(panel, &recording, None, 0.0).unwrap(),
                    lesson.id(),
                );
            }
        }
    }
}

#[test]
fn events_in_one_place_are_all_labelled_or_counted() {
    for (count, is_full) in [(40, false), (900, true)] {
        let events: String = (0..count)
            .map(|number| format!("[[event]]\nid = 'event {number}'\ntime = 1\n"))
            .collect();
        let recording =
            record(&Level::parse("crowd", &format!("format = 2\nduration = 2\n{events}")).unwrap());
        let (sheet, _) = Minkowski::new(&recording, None, &DiagramPanel::default())
            .draw(Canvas::new([640.0, 480.0].into(), Theme::Dark), "");
        assert_that_no_texts_overlap(&sheet, "crowd");
        let labelled = sheet.texts().filter(|words| words.text.starts_with("event ")).count();
        let note = format!("labels without room: {}", count - labelled);
        assert_eq!(
            (labelled < count, sheet.texts().any(|words| words.text == note)),
            (is_full, is_full)
        );
    }
}

#[test]
fn light_runs_at_45_degrees_and_the_frames_object_is_upright_at_any_boost() {
    let text = "format = 2\nc = 'c'\nduration = '3 us'\n[[object]]\nid = 'ship'\nvelocity = ['0.6c', 0]\n[[pulse]]\nid = 'ray'\ndirection = [-1, 0]";
    let level = Level::parse("boost", text).unwrap();
    let (recording, c) = (record(&level), level.c());
    for (rapidity, lean) in [(0.0, 0.0), (-(0.6_f64.atanh()), 0.6), (1.0, -(1_f64.tanh()))] {
        let mut panel = DiagramPanel::default();
        panel.rapidity = rapidity;
        let diagram = Minkowski::new(&recording, level.world().id("ship").ok(), &panel);
        let (sheet, projection) =
            diagram.draw(Canvas::new([500.0, 700.0].into(), Theme::Paper), "");
        let slope = |is_dashed: bool| {
            let slope_of = |mark: &Mark| match mark {
                Mark::Line(points, stroke)
                    if stroke.dashes.is_some() == is_dashed
                        && stroke.width > 1.0
                        && points[0] == projection.point(Event::default()) =>
                {
                    Some((points[1].x - points[0].x) / (points[0].y - points[1].y))
                }
                _ => None,
            };
            sheet.marks().iter().find_map(slope_of).unwrap()
        };
        assert!(
            (slope(true) + 1.0).abs() < 1e-9 && (slope(false) - lean).abs() < 1e-9,
            "{rapidity}"
        );
        let event = Event::new(1e-6, DVec2::X * 0.3e-6 * c);
        assert!(
            projection
                .dragged(Event::default(), projection.point(event))
                .position
                .distance(event.position)
                < 1e-6
        );
    }
}

#[test]
fn every_handout_is_grey_stays_on_its_pages_and_keeps_its_answers_back() {
    for lesson in Shipped::lab() {
        let level = lesson.level().unwrap();
        let recording = record(&level);
        let mut handout = Handout::new(&level, &recording);
        for (has_answers, language) in
            [(false, Language::English), (true, Language::English), (true, Language::Korean)]
        {
            (handout.has_answers, handout.language) = (has_answers, language);
            let pages = handout.pages().unwrap();
            let tells = pages
                .iter()
                .flat_map(Sheet::texts)
                .any(|words| words.text.starts_with("Answer.") || words.text.starts_with("답."));
            assert!(tells == has_answers && pages.len() <= level.steps().len(), "{}", lesson.id());
            for (page, mark) in
                pages.iter().flat_map(|page| page.marks().iter().map(move |mark| (page, mark)))
            {
                let (ink, points) = match mark {
                    Mark::Line(points, stroke) => (stroke.ink, points.clone()),
                    Mark::Area(corners, ink) => (*ink, corners.clone()),
                    Mark::Dot(at, _, ink) => (*ink, vec![*at]),
                    Mark::Text(words) => (words.ink, words.bounds().into()),
                };
                let is_inside =
                    |point: &DVec2| point.min(page.size() - *point).min_element() > 20.0;
                assert!(
                    ink.rgb == [ink.rgb[0]; 3] && points.iter().all(is_inside),
                    "{}: {mark:?}",
                    lesson.id()
                );
            }
        }
    }
}

#[test]
fn a_users_text_stays_text_in_every_kind_of_file() {
    let text = "format = 2\nduration = 1\ntitle = \"<b>&\\u001b) Tj\"\n[[object]]\nid = '=<i>'\n[[step]]\ndiagram = [{}]";
    let level = Level::parse("text", text).unwrap();
    let recording = record(&level);
    let [svg, png, pdf] = [Still::Svg, Still::Png, Still::Pdf]
        .map(|kind| Handout::new(&level, &recording).to_file(kind).unwrap());
    let svg = String::from_utf8(svg).unwrap();
    assert!(
        svg.contains(">&lt;b&gt;&amp;\u{fffd}) Tj</text>") && svg.contains(">=&lt;i&gt;</text>")
    );
    assert!(
        png.starts_with(b"\x89PNG")
            && pdf.starts_with(b"%PDF")
            && pdf.windows(10).any(|bytes| bytes == b"/ToUnicode")
    );
}

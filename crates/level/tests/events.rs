//! Named events, the log, and the intervals between events.

use propertime::{Event, History};
use propertime_level::Level;
use propertime_level::play::{Chronicle, ChronicleError, Incident};

fn chronicle(text: &str, until: f64, frame: Option<&str>) -> Result<Chronicle, ChronicleError> {
    let builder = Level::parse("test", &format!("format = 2\n{text}")).unwrap().into_builder();
    let world = builder.history(History::Present).report_contacts(true).build().unwrap();
    let observer = frame.map(|name| world.id(name).unwrap());
    let mut chronicle = Chronicle::new(world, observer)?;
    while !chronicle.advance(until, 1000)? {}
    Ok(chronicle)
}

fn events(text: &str, until: f64) -> Vec<Option<Event>> {
    chronicle(text, until, None).unwrap().events().into_iter().map(|event| event.1).collect()
}

#[track_caller]
fn assert_at(event: Option<Event>, time: f64, position: [f64; 2]) {
    let event = event.unwrap();
    assert!(
        (event.time - time).abs() + event.position.distance(position.into()) < 1e-9,
        "{event:?}"
    );
}

const TWINS: &str = "[[object]]\nid = 'home'\n[[object]]\nid = 'away'\n\
    motion = [{ kick = [8, 0] }, { coast = 3 }, { kick = [-8, 0] }, { kick = [-8, 0] }, { coast = 3 }, { kick = [8, 0] }]\n\
    [[event]]\nid = 'parting'\nmeet = ['home', 'away']\n\
    [[event]]\nid = 'turn'\nobject = 'away'\ntau = 3\n\
    [[event]]\nid = 'news'\nobject = 'home'\nsees = 'turn'\n\
    [[event]]\nid = 'reunion'\nmeet = ['home', 'away']\nafter = 1\n\
    [[event]]\nid = 'elsewhere'\ntime = 6\nposition = [-30, 0]\n";

#[test]
fn each_kind_of_event_is_found_and_none_before_its_time() {
    let expected = [
        (0.0, [0.0, 0.0]),
        (5.0, [40.0, 0.0]),
        (9.0, [0.0, 0.0]),
        (10.0, [0.0, 0.0]),
        (6.0, [-30.0, 0.0]),
    ];
    for until in [5.0, 8.9, 9.5, 12.0, 1e6] {
        for (event, (time, position)) in events(TWINS, until).into_iter().zip(expected) {
            if time <= until { assert_at(event, time, position) } else { assert_eq!(event, None) }
        }
    }
}

#[test]
fn an_interval_is_the_same_in_every_frame_and_says_what_can_cause_what() {
    for frame in [None, Some("away")] {
        let chronicle = chronicle(TWINS, 12.0, frame).unwrap();
        let events: Vec<_> = chronicle.events().into_iter().map(|event| event.1.unwrap()).collect();
        let [out, news, apart, back] =
            [(0, 1), (1, 2), (1, 4), (3, 1)].map(|(a, b)| chronicle.interval(events[a], events[b]));
        assert!(
            (out.proper_time.unwrap() - 3.0).abs() < 1e-9 && out.can_cause && !out.can_be_caused
        );
        assert_eq!((news.kind, news.proper_time, news.can_cause), ("lightlike", Some(0.0), true));
        assert!(
            (apart.proper_distance.unwrap() - 4800_f64.sqrt()).abs() < 1e-9
                && !apart.can_cause
                && !apart.can_be_caused
        );
        assert_eq!((back.kind, back.can_cause, back.can_be_caused), ("timelike", false, true));
    }
}

#[test]
fn a_free_bodys_past_is_kept_for_its_events_and_a_miss_is_found_where_it_is_closest() {
    let text = "[[wall]]\npath = [[-11, -5], [11, -5], [11, 5], [-11, 5]]\nclosed = true\n\
        [[object]]\nid = 'ball'\nbody = 'free'\nradius = 1.25\nvelocity = [6, 0]\n[[object]]\nid = 'post'\nposition = [-4, 2]\n\
        [[event]]\nid = 'a'\nobject = 'ball'\ntau = 0.8\n[[event]]\nid = 'b'\nmeet = ['ball', 'post']\n";
    let found = events(text, 20_000.0);
    assert_at(found[0], 1.0, [6.0, 0.0]);
    assert_at(found[1], 4.0, [-4.0, 1.0]);
}

#[test]
fn the_log_has_its_order_from_the_frame_which_may_be_a_products() {
    let text = "[[object]]\nid = 'left'\ndevice = 'clock'\nfrom = 2\nposition = [-20, 0]\n\
        [[object]]\nid = 'right'\ndevice = 'clock'\nfrom = 2.5\nposition = [20, 0]\n\
        [[object]]\nid = 'parent'\nmass = 2.5\n[[wall]]\npath = [[-15, -1], [-15, 1]]\n\
        [[decay]]\nobject = 'parent'\ntau = 1\ndirection = [1, 0]\ninto = [{ id = 'a', mass = 1.25 }, { id = 'b', mass = 0 }]\n";
    let kinds = |frame| {
        let chronicle = chronicle(text, 2.6, frame).unwrap();
        let kind = |(event, incident): (Event, &Incident)| {
            let name = match *incident {
                Incident::Switch(id, _) | Incident::Decay(id, _) | Incident::Impact(id, _) => {
                    chronicle.world().name(id)
                }
                ref other => format!("{other:?}").into(),
            };
            format!("{name} {:.3}", event.time + 1e-9)
        };
        chronicle.log().into_iter().map(kind).collect::<Vec<_>>()
    };
    assert_eq!(kinds(None), ["parent 1.000", "left 2.000", "b 2.500", "right 2.500"]);
    assert_eq!(kinds(Some("a")), ["parent 0.000", "right 0.375", "left 2.750", "b 3.000"]);
    assert!(
        chronicle(text, 0.5, Some("a"))
            .unwrap_err()
            .to_string()
            .contains("until its parent has decayed")
    );
    assert!(chronicle(text, 2.0, Some("b")).unwrap_err().to_string().contains("is light"));
}

#[test]
fn under_gravity_light_takes_its_own_time_and_there_is_no_other_frame() {
    let text = "[gravity]\nkind = 'uniform'\ng = 2\n[[object]]\nid = 'roof'\nposition = [0, 50]\n\
        [[event]]\nid = 'sent'\ntime = 1\n[[event]]\nid = 'seen'\nobject = 'roof'\nsees = 'sent'\n";
    assert_at(events(text, 9.0)[1], 1.0 + 5.0 * 2_f64.ln(), [0.0, 50.0]);
    assert_eq!(chronicle(text, 9.0, Some("roof")).unwrap_err(), ChronicleError::Curved);
}

#[test]
fn an_event_that_makes_no_sense_is_refused_with_its_cause() {
    let changes = [
        ("sees = 'turn'", "sees = 'reunion'", "no event before this one"),
        ("id = 'news'", "id = 'turn'", "already taken"),
        ("tau = 3", "tau = 3\ntime = 1", "cannot share"),
        ("object = 'away'\n", "", "`object` is missing"),
        ("meet = ['home', 'away']", "meet = ['home']", "two places"),
        ("meet = ['home', 'away']", "meet = ['home', 'away.nose']", "no point named"),
    ];
    for (old, new, cause) in changes {
        let error =
            Level::parse("test", &format!("format = 2\n{}", TWINS.replace(old, new))).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn groups_decide_what_collides_and_what_a_sensor_logs() {
    let text = "object = [
        { id = 'gate', sensor = true, radius = 2, passes_through = ['ghosts'] },
        { id = 'runner', radius = 1, position = [-10, 0], velocity = [8, 0] },
        { id = 'ghost', body = 'free', radius = 1, position = [10, 0], velocity = [-8, 0], group = 'ghosts', passes_through = ['runner'] }]
        wall = [{ path = [[5, -5], [5, 5]], passes_through = ['ghosts'] }, { path = [[-14.6, -5], [-14.6, 5]] }]";
    let chronicle = chronicle(text, 3.5, None).unwrap();
    let [gate, runner, ghost] =
        ["gate", "runner", "ghost"].map(|name| chronicle.world().id(name).unwrap());
    let log: Vec<_> = chronicle
        .log()
        .into_iter()
        .map(|(event, incident)| ((event.time * 1e3).round(), incident.clone()))
        .collect();
    let impact = Incident::Impact(ghost, propertime::Obstacle::Wall(1));
    assert_eq!(
        log,
        [
            (925.0, Incident::Entry(runner, gate)),
            (1575.0, Incident::Exit(runner, gate)),
            (3000.0, impact)
        ]
    );

    let error =
        Level::parse("test", &format!("format = 2\n{}", text.replace("['runner']", "['runer']")))
            .unwrap_err();
    assert!(error.to_string().contains("no group and no object is named \"runer\""), "{error}");
}

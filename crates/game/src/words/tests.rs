//! Tests that the text catalogues are complete, and of number formats.

use super::*;
use crate::input::Action;
use propertime_level::fields::{Field, LEVEL, ValueType, device_names, object_fields};
use propertime_level::{LinkError, Phrase, Shipped, SiteError};
use propertime_net::{AddressError, Refusal};
use std::collections::BTreeSet;
use std::path::Path;

fn keys(messages: &str) -> impl Iterator<Item = &str> {
    messages.lines().filter_map(|line| Some(line.split_once(" = ")?.0))
}

#[test]
fn each_language_has_every_message() {
    let own =
        |messages| keys(messages).filter(|key| !key.starts_with("phrase-")).collect::<Vec<_>>();
    assert_eq!(own(Language::English.catalogue()), own(Language::Korean.catalogue()));
    let actions = Action::all().filter(|action| !matches!(action, Action::Speed(_)));
    let actions = actions.map(|action| format!("action-{}", action.name()));
    let chapters = Shipped::all().map(|level| format!("chapter-{}", level.chapter()));
    let properties = propertime_level::record::Observable::ALL
        .iter()
        .map(|property| format!("observable-{}", property.name()));
    let wanted: Vec<_> = actions.chain(chapters).chain(properties).collect();
    for language in Language::ALL {
        for key in wanted.iter().map(String::as_str).chain(keys(language.catalogue())) {
            assert!(language.words().find(key).is_some(), "{language:?}: {key}");
        }
    }
}

/// Every key of a level file.
pub fn all_fields() -> Vec<&'static Field> {
    fn within(form: ValueType) -> Vec<&'static Field> {
        let groups = match form {
            ValueType::Table(groups) => groups.to_vec(),
            ValueType::Object => {
                device_names().flat_map(|name| object_fields(Some(name))).collect()
            }
            ValueType::List(&inner) | ValueType::Map(&inner) => return within(inner),
            ValueType::OneOf(forms) => {
                return forms.iter().flat_map(|form| within(form.0)).collect();
            }
            _ => Vec::new(),
        };
        groups
            .into_iter()
            .flatten()
            .flat_map(|field| [vec![field], within(field.form)].concat())
            .collect()
    }
    within(ValueType::Table(&[LEVEL]))
}

/// Each string in the code under `path`, with the code that stands before it.
fn strings(path: &Path) -> Vec<(String, String)> {
    if let Ok(entries) = path.read_dir() {
        return entries.flat_map(|entry| strings(&entry.unwrap().path())).collect();
    }
    let text = std::fs::read_to_string(path).unwrap();
    let lines = text.split("#[cfg(test)]").next().unwrap().lines().map(str::trim);
    let code: String = lines.filter(|line| !line.starts_with("//")).collect();
    let code = code.replace("\\\"", "'").replace("'\"'", "");
    let parts: Vec<_> = code.split('"').map(String::from).collect();
    parts.as_chunks().0.iter().map(|[before, string]| (before.clone(), string.clone())).collect()
}

/// The English of all that other crates can say to a player.
fn phrases() -> BTreeSet<String> {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let marked = ["text", "level", "picture", "game"]
        .into_iter()
        .flat_map(|name| strings(&crates.join(name).join("src")));
    let is_marked = |before: &str| {
        ["phrase!(", "keyed(", "variant!(cause,", "variant!(error,"]
            .iter()
            .any(|mark| before.trim_end().ends_with(mark))
    };
    let marked = marked.filter(|string| is_marked(&string.0));
    // The engine's refusals of a value are plain strings.
    let is_refusal = |(before, string): &(String, String)| {
        string.contains(' ')
            && !string.contains('{')
            && !["error(", "expect(", "= ", "= b"].iter().any(|mark| before.ends_with(mark))
    };
    let refusals = strings(&crates.join("engine/src")).into_iter().filter(is_refusal);
    let errors: [&dyn ToString; 10] = [
        &LinkError::NoLesson,
        &LinkError::NoLevel,
        &LinkError::CutOff,
        &LinkError::TooLarge,
        &LinkError::Newer,
        &SiteError,
        &AddressError::Server,
        &AddressError::Room,
        &propertime::WorldError::NoPlayer,
        &AddressError::Insecure,
    ];
    (marked.chain(refusals).map(|string| string.1))
        .chain(errors.map(ToString::to_string))
        .chain(Refusal::all().map(|refusal| refusal.to_string()))
        .chain(all_fields().iter().map(|field| field.description.into()))
        .collect()
}

#[test]
fn korean_has_every_phrase_of_the_other_crates_and_no_more() {
    let known: BTreeSet<_> =
        keys(Language::Korean.catalogue()).filter(|key| key.starts_with("phrase-")).collect();
    let phrases = phrases();
    let missing: Vec<_> =
        phrases.iter().filter(|phrase| !known.contains(&*Phrase::fixed(phrase).key())).collect();
    assert!(missing.is_empty(), "{missing:#?}");
    let used: BTreeSet<_> = phrases.iter().map(|phrase| Phrase::fixed(phrase).key()).collect();
    let unused: Vec<_> = known.into_iter().filter(|&key| !used.contains(key)).collect();
    assert!(unused.is_empty(), "{unused:#?}");
}

#[test]
fn a_readers_error_is_said_in_korean_and_keeps_the_users_own_words() {
    let said = |text: &str| {
        let error = Level::parse("a.toml", &format!("format = 1\n[player]\n{text}")).unwrap_err();
        assert_eq!(Language::of_locale("en").words().phrase(&error), error.to_string());
        Language::of_locale("ko").words().phrase(&error)
    };
    assert_eq!(said("mass = -1"), "a.toml:3:8: `mass`: 허용 범위는 ‘0 초과’인데 값이 -1.0입니다");
    assert_eq!(said("thurst = 1"), "a.toml:3:1: 모르는 키 `thurst`. 혹시 `thrust` 아닌가요?");
    assert!(said("mass = 'a table'").contains("\"a table\""));
}

#[test]
fn a_speed_never_rounds_up_to_c() {
    assert_eq!(
        [6.0, 9.9, 9.96, 9.9999].map(|speed| speed_text(speed, 10.0)),
        ["0.60c", "0.99c", "0.996c", "0.99999c"]
    );
}

#[test]
fn a_tiny_mass_is_not_zero() {
    assert_eq!([3.17e-27, 0.0].map(|mass| magnitude(mass, "kg")), ["3.17e-27 kg", "0.00 kg"]);
}

//! The engine's modules depend one way.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The layers, from the bottom up. A module may use those in earlier rows, and none in its own row.
const LAYERS: [&[&str]; 12] = [
    &["shape"],
    &["common"],
    &["body"],
    &["eye", "geometry"],
    &["prediction"],
    &["contact", "force", "link", "photon"],
    &["physics"],
    &["device", "pilot"],
    &["describe"],
    &["build"],
    &["world"],
    &["multiplayer", "view"],
];
/// What the crate's root takes from the crate below. Anything else must be named by its module.
const BELOW_ALL: [&str; 5] = ["DVec2", "Event", "Gravity", "Sight", "spacetime"];

fn rank(module: &str) -> Option<usize> {
    LAYERS.iter().position(|row| row.contains(&module))
}

/// Each source file but the root, with its path in `src` and its code without comments.
fn sources() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut waiting, mut found) = (vec![root.clone()], Vec::new());
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path != root.join("lib.rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text.lines().map(|line| line.split("//").next().unwrap());
            found.push((
                path.strip_prefix(&root).unwrap().into(),
                code.collect::<Vec<_>>().join(" "),
            ));
        }
    }
    found
}

/// The names that a file takes from the crate's root, by `crate::` or by enough of `super::`.
fn names_from_root<'c>(path: &Path, code: &'c str) -> BTreeSet<&'c str> {
    let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
    let own_code = code.split("#[cfg(test)]").next().unwrap();
    let rests = code.split("crate::").skip(1);
    let upward = "super::".repeat(depth);
    (rests.chain(own_code.split(&upward).skip(1)))
        .flat_map(|rest| match rest.strip_prefix('{') {
            Some(list) => list.split('}').next().unwrap().split(',').collect(),
            None => vec![rest],
        })
        .filter_map(|path| path.trim().split(|letter: char| !letter.is_alphanumeric()).next())
        .filter(|name| !name.is_empty())
        .collect()
}

fn forbidden_names<'c>(path: &Path, code: &'c str) -> Vec<&'c str> {
    let module = Path::new(path.iter().next().unwrap()).file_stem().unwrap().to_str().unwrap();
    let own = rank(module).unwrap_or_else(|| panic!("`{module}` has no place in the layers"));
    let is_allowed = |name: &str| {
        name == module || BELOW_ALL.contains(&name) || rank(name).is_some_and(|rank| rank < own)
    };
    names_from_root(path, code).into_iter().filter(|name| !is_allowed(name)).collect()
}

#[test]
fn each_module_uses_only_those_below_it() {
    for (path, code) in sources() {
        assert_eq!(forbidden_names(&path, &code), [""; 0], "in {}", path.display());
    }
}

#[test]
fn a_use_of_a_higher_or_a_sibling_module_is_noticed_however_it_is_written() {
    let code = "use crate::{DVec2, World}; use crate::body::Body; use super::Pilots; \
        fn f() { crate::device::g(); super::super::view::h() }";
    assert_eq!(forbidden_names(Path::new("pilot/jump.rs"), code), ["World", "device", "view"]);
}

#[test]
fn at_most_a_dozen_files_add_methods_to_the_world() {
    let count = sources().iter().filter(|(_, code)| code.contains("impl World {")).count();
    assert!((1..=12).contains(&count), "{count}");
}

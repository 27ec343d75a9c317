//! Autosave files that let the editor's work survive a crash or a reload. Each open editor has its own.

use super::opening::SavedState;
use crate::platform::{self, FileLock};
use crate::profile::Profile;
use propertime_level::{Level, Text, parse_versioned};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

const FORMAT: u32 = 1;

/// A level as it was left in the editor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WorkInProgress {
    pub text: String,
    pub solution: Option<String>,
    #[serde(flatten)]
    pub original: SavedState,
}

impl WorkInProgress {
    pub fn is_unsaved(&self) -> bool {
        self.text != self.original.saved || self.solution != self.original.saved_solution
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    format: u32,
    /// In seconds since 1970.
    /// When the work was last changed, in seconds since 1970.
    #[serde(default)]
    changed: f64,
    #[serde(flatten)]
    work: WorkInProgress,
}

/// `draft.toml`, `draft-2.toml` and so on.
fn name_of(number: u32) -> String {
    if number == 1 { "draft.toml".into() } else { format!("draft-{number}.toml") }
}

fn is_draft(name: &str) -> bool {
    let number = name.strip_prefix("draft-").and_then(|rest| rest.strip_suffix(".toml"));
    name == name_of(1) || number.is_some_and(|number| number.parse::<u32>().is_ok())
}

/// The unsaved work of another editor.
#[derive(Clone)]
pub struct OtherDraft {
    /// The name of its recovery file.
    pub name: String,
    pub title: Option<Text>,
    pub work: WorkInProgress,
}

#[derive(Default)]
pub struct Recovery {
    /// This editor's recovery file: its name, its lock, and its text as last read or written.
    own: Option<(String, FileLock, Option<String>)>,
    /// The work as it was last stored or loaded.
    last_stored: WorkInProgress,
    /// The unsaved work in other recovery files, newest first.
    pub others: Vec<OtherDraft>,
    /// Recovery files whose work this editor has opened, to be removed once it has written its own.
    adopted: Vec<String>,
}

impl Recovery {
    /// Finds the work to resume: the newest recovery file that no open editor has locked, or else a
    /// copy of the newest, or else `blank`.
    pub fn resume(profile: &mut Profile, blank: WorkInProgress) -> (Self, WorkInProgress) {
        let mut found: Vec<(String, Stored)> = Vec::new();
        for name in profile.store.names().into_iter().filter(|name| is_draft(name)) {
            let stored = profile.read(&name, |text| parse_versioned(&name, text, FORMAT).map(Some));
            found.extend(stored.flatten().map(|stored| (name, stored)));
        }
        found.sort_by(|a, b| b.1.changed.total_cmp(&a.1.changed));
        let locked =
            found.iter().find_map(|found| Some((found, profile.store.try_lock(&found.0)?)));
        let start = locked.as_ref().map(|locked| locked.0).or(found.first());
        let work = start.map_or(blank, |start| start.1.work.clone());
        let own = locked
            .map(|((name, _), lock)| (name.clone(), lock, profile.store.read(name).ok().flatten()));
        found.retain(|(_, stored)| stored.work.is_unsaved() && stored.work != work);
        let other = |(name, Stored { work, .. }): (String, _)| {
            let title =
                Level::parse(&name, &work.text).ok().and_then(|level| level.title().cloned());
            OtherDraft { name, title, work }
        };
        let others = found.into_iter().map(other).collect();
        (Self { own, last_stored: work.clone(), others, adopted: Vec::new() }, work)
    }

    /// Notes that the editor has opened the work in one of the `others`.
    pub fn adopt(&mut self, name: String) {
        self.others.retain(|other| other.name != name);
        self.adopted.push(name);
    }

    /// Writes `work` to this editor's recovery file if it has changed.
    pub fn autosave(&mut self, work: WorkInProgress, profile: &mut Profile) {
        if work == self.last_stored {
            return;
        }
        self.last_stored = work.clone();
        let mut stored = Stored { format: FORMAT, changed: platform::unix_time(), work };
        // TOML cannot hold a path that is not Unicode, so store the work without it.
        stored.work.original.path.take_if(|path: &mut PathBuf| path.to_str().is_none());
        let Ok(text) = toml::to_string(&stored) else { return };
        // Give up the file if another tab has written to it, as can happen while a browser suspends
        // this page.
        let store = &profile.store;
        self.own.take_if(|(name, _, last)| {
            store.read(name).is_ok_and(|now| now.is_some() && now != *last)
        });
        let names = store.names();
        let mut free = (1..1000).map(name_of).filter(|name| !names.contains(name));
        self.own = self
            .own
            .take()
            .or_else(|| free.find_map(|name| store.try_lock(&name).map(|lock| (name, lock, None))));
        if let Some((name, _, last)) = &mut self.own
            && profile.write(name, &text)
        {
            *last = Some(text);
            self.adopted.drain(..).for_each(|name| profile.store.remove(&name));
        }
    }
}

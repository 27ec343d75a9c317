//! The player's settings and progress, and the file that keeps them.

use crate::bindings::Bindings;
use crate::words::Words;
use propertime_level::{Save, SaveError};
use propertime_picture::Style;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    FixedFacing,
    Upright,
    Calm,
    SpellColours,
    Contacts,
}

impl Choice {
    /// Each with its name in the save file.
    pub const ALL: [(Self, &'static str); 5] = [
        (Self::FixedFacing, "fixed-facing"),
        (Self::Upright, "upright"),
        (Self::Calm, "calm"),
        (Self::SpellColours, "spell-colours"),
        (Self::Contacts, "contacts"),
    ];
}

pub struct Profile {
    pub save: Save,
    pub bindings: Bindings,
    pub words: Words,
    /// What the player should know about the save file.
    pub notice: Option<String>,
    /// `None` if there is nowhere to save, or the file there must not be written over.
    path: Option<PathBuf>,
    stored: Save,
}

/// In the platform's folder for application data.
pub fn usual_path() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("propertime").join("save.toml"))
}

impl Profile {
    pub fn load(mut path: Option<PathBuf>) -> Self {
        let loaded = path.as_deref().map_or(Ok(Save::default()), Save::load);
        let save = loaded.as_ref().cloned().unwrap_or_default();
        let words = Words::new(&if save.language.is_empty() {
            std::env::var("LANG").unwrap_or_default()
        } else {
            save.language.clone()
        });
        let notice = loaded.err().map(|error| match error {
            SaveError::SetAside { error, kept_at } => words
                .with("save-set-aside", &[("cause", &error.cause), ("path", &kept_at.display())]),
            error => {
                path = None;
                words.with("save-untouched", &[("cause", &error)])
            }
        });
        Self {
            bindings: Bindings::from_names(&save.keys),
            stored: save.clone(),
            save,
            words,
            notice,
            path,
        }
    }

    pub fn has(&self, choice: Choice) -> bool {
        self.save.options.iter().any(|name| name == Choice::ALL[choice as usize].1)
    }

    pub fn toggle(&mut self, choice: Choice) {
        let name = Choice::ALL[choice as usize].1;
        if self.has(choice) {
            self.save.options.retain(|option| option != name)
        } else {
            self.save.options.push(name.into())
        }
    }

    pub fn set_language(&mut self, code: &str) {
        (self.save.language, self.words) = (code.into(), Words::new(code));
    }

    pub fn volume(&self) -> f64 {
        self.save.volume.filter(|volume| (0.0..=1.0).contains(volume)).unwrap_or(0.6)
    }

    pub fn style(&self) -> Style {
        let mut style = Style::default();
        (style.language, style.is_calm, style.spells_colours) =
            (self.words.language, self.has(Choice::Calm), self.has(Choice::SpellColours));
        style
    }

    /// Writes the file if anything has changed.
    pub fn store(&mut self) {
        self.save.keys = self.bindings.names();
        if self.save != self.stored {
            self.stored = self.save.clone();
            if let Some(Err(error)) = self.path.as_deref().map(|path| self.save.store(path)) {
                self.notice = Some(self.words.with("save-failed", &[("cause", &error)]));
            }
        }
    }
}

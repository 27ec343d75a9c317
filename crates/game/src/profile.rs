//! The player's settings and progress, and the file that keeps them.

use crate::bindings::Bindings;
use crate::platform::{self, Store};
use crate::words::Words;
use propertime_level::{Save, SaveError};
use propertime_picture::Style;
use std::io::ErrorKind;

pub const FILE: &str = "save.toml";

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
    /// What the player should be told, until it is dismissed.
    pub notice: Option<String>,
    pub store: Store,
    /// What the file holds; `None` if it must not be written over.
    stored: Option<Save>,
}

pub fn site_of(save: &Save) -> String {
    Some(save.site.trim())
        .filter(|site| !site.is_empty())
        .map_or_else(platform::usual_site, str::to_owned)
}

impl Profile {
    pub fn load(store: Store) -> Self {
        let words = Words::new(&platform::locale());
        let mut profile = Self {
            save: Save::default(),
            bindings: Bindings::default(),
            words,
            notice: None,
            store,
            stored: None,
        };
        profile.stored = profile.read(FILE, |text| Save::parse(FILE, text));
        profile.save = profile.stored.clone().unwrap_or_default();
        profile.bindings = Bindings::from_names(&profile.save.keys);
        if !profile.save.language.is_empty() {
            profile.words = Words::new(&profile.save.language);
        }
        profile
    }

    /// Reads one of the game's own files, and sets it aside if it is damaged. `None` means that it
    /// must not be written over.
    pub fn read<T: Default>(
        &mut self,
        name: &str,
        parse: impl FnOnce(&str) -> Result<T, SaveError>,
    ) -> Option<T> {
        let (cause, is_damaged) = match self.store.read(name).map(|text| text.as_deref().map(parse))
        {
            Ok(None) => return Some(T::default()),
            Ok(Some(Ok(contents))) => return Some(contents),
            Ok(Some(Err(error))) => (error.to_string(), matches!(error, SaveError::Damaged(_))),
            Err(error) => (format!("{name}: {error}"), error.kind() == ErrorKind::InvalidData),
        };
        let kept_at = is_damaged.then(|| self.store.set_aside(name).ok()).flatten();
        self.notice = Some(match &kept_at {
            Some(path) => self.words.with("save-set-aside", &[("cause", &cause), ("path", path)]),
            None => self.words.with("save-untouched", &[("cause", &cause)]),
        });
        kept_at.map(|_| T::default())
    }

    pub fn write(&mut self, name: &str, text: &str) {
        if let Err(error) = self.store.write(name, text) {
            self.notice = Some(self.words.with("save-failed", &[("cause", &error)]));
        }
    }

    /// The address that links point to.
    pub fn site(&self) -> String {
        site_of(&self.save)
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
        if self.stored.as_ref().is_some_and(|stored| *stored != self.save) {
            // Another tab or window may have won levels meanwhile.
            let theirs =
                self.store.read(FILE).ok().flatten().and_then(|text| Save::parse(FILE, &text).ok());
            theirs
                .into_iter()
                .flat_map(|save| save.best)
                .for_each(|(level, best)| self.save.record(&level, best));
            self.stored = Some(self.save.clone());
            self.write(FILE, &self.save.to_text());
        }
    }
}

//! The player's settings and progress, and the file that keeps them.

use crate::input::{Bindings, Device};
use crate::platform::{self, Store};
use crate::viewport::Quality;
use crate::words::Words;
use propertime_level::{FileError, Language, Save, SaveError, Shipped, Site, SiteError};
use propertime_picture::{Drawing, Style};

pub const FILE: &str = "save.toml";
/// A district opens once this many levels of the one before it are won.
pub const WINS_TO_GO_ON: usize = 4;

/// An on/off option on the settings page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Toggle {
    FixedFacing,
    Upright,
    Calm,
    SpellColours,
    Contacts,
    Numbers,
    Logic,
    SteadyCamera,
    Lines,
    NoMusic,
    OpenAll,
    Projector,
}

impl Toggle {
    /// Each option with its name in the save file, in the order of the variants.
    pub const ALL: [(Self, &'static str); 12] = [
        (Self::FixedFacing, "fixed-facing"),
        (Self::Upright, "upright"),
        (Self::Calm, "calm"),
        (Self::SpellColours, "spell-colours"),
        (Self::Contacts, "contacts"),
        (Self::Numbers, "numbers"),
        (Self::Logic, "logic"),
        (Self::SteadyCamera, "steady-camera"),
        (Self::Lines, "lines"),
        (Self::NoMusic, "no-music"),
        (Self::OpenAll, "open-all"),
        (Self::Projector, "projector"),
    ];
}

/// The user's state that all screens share: settings, progress, language and storage.
pub struct Profile {
    pub save: Save,
    pub bindings: Bindings,
    /// The translated texts in the player's language.
    pub words: Words,
    /// The input device that the player last used.
    pub device: Device,
    /// A message that is shown in a dialog until the player dismisses it.
    pub notice: Option<String>,
    pub store: Store,
    /// The save file as last read or written; `None` if the file must not be overwritten.
    stored: Option<Save>,
}

/// The site that shared links point to: the one in the settings, or else the default site unless
/// that is a local address.
pub fn site_of(save: &Save) -> Result<Option<Site>, SiteError> {
    match save.site.trim() {
        "" => Ok(platform::default_site().filter(|site| !site.is_local())),
        site => site.parse().map(Some),
    }
}

impl Profile {
    pub fn load(store: Store) -> Self {
        let words = Language::of_locale(&platform::locale()).words();
        let mut profile = Self {
            save: Save::default(),
            bindings: Bindings::default(),
            words,
            device: if platform::is_touch_screen() { Device::Touch } else { Device::Keyboard },
            notice: None,
            store,
            stored: None,
        };
        profile.stored = profile.read(FILE, |text| Save::parse(FILE, text));
        profile.save = profile.stored.clone().unwrap_or_default();
        profile.apply_save();
        profile
    }

    fn apply_save(&mut self) {
        self.bindings = Bindings::from_names(&self.save.keys);
        if !self.save.language.is_empty() {
            self.words = Language::of_locale(&self.save.language).words();
        }
        platform::show_language(self.words.language.code());
    }

    pub fn report(&mut self, error: &FileError) {
        self.notice = Some(self.words.phrase(error));
    }

    /// Reads and parses a file from the store. A missing file gives the default, and so does a
    /// damaged one once it has been moved aside. `None` means that the file must not be
    /// overwritten.
    pub fn read<T: Default>(
        &mut self,
        name: &str,
        parse: impl FnOnce(&str) -> Result<T, SaveError>,
    ) -> Option<T> {
        let read = self.store.read(name).and_then(|text| text.as_deref().map(parse).transpose());
        let (cause, is_damaged) = match read {
            Ok(contents) => return Some(contents.unwrap_or_default()),
            Err(error) => {
                (self.words.phrase(error.file_error()), matches!(error, SaveError::Damaged(_)))
            }
        };
        let kept_at = is_damaged.then(|| self.store.move_to_backup(name)).flatten();
        self.notice = Some(match &kept_at {
            Some(path) => self.words.with("save-set-aside", &[("cause", &cause), ("path", path)]),
            None => self.words.with("save-untouched", &[("cause", &cause)]),
        });
        kept_at.map(|_| T::default())
    }

    /// Writes a file to the store. Returns whether that succeeded, and shows a notice if not.
    pub fn write(&mut self, name: &str, text: &str) -> bool {
        let tell = |error| {
            self.notice =
                Some(self.words.with("save-failed", &[("cause", &self.words.phrase(&error))]))
        };
        self.store.write(name, text).map_err(tell).is_ok()
    }

    pub fn has(&self, choice: Toggle) -> bool {
        self.save.options.iter().any(|name| name == Toggle::ALL[choice as usize].1)
    }

    pub fn toggle(&mut self, choice: Toggle) {
        let name = Toggle::ALL[choice as usize].1;
        if self.has(choice) {
            self.save.options.retain(|option| option != name)
        } else {
            self.save.options.push(name.into())
        }
    }

    pub fn has_won(&self, level: Shipped) -> bool {
        self.save.best.contains_key(level.id())
    }

    /// Whether the map lets the player into a level's district. Any win opens its own district and those before it.
    pub fn is_open(&self, level: Shipped) -> bool {
        let campaign: Vec<_> = Shipped::all().filter(|level| level.is_in_campaign()).collect();
        let districts: Vec<_> = campaign.chunk_by(|a, b| a.chapter() == b.chapter()).collect();
        let wins =
            |district: &[Shipped]| district.iter().filter(|&&level| self.has_won(level)).count();
        match districts.iter().position(|district| district.contains(&level)) {
            None | Some(0) => true,
            Some(index) => {
                self.has(Toggle::OpenAll)
                    || wins(districts[index - 1]) >= WINS_TO_GO_ON
                    || districts[index..].iter().any(|district| wins(district) > 0)
            }
        }
    }

    pub fn set_language(&mut self, code: &str) {
        (self.save.language, self.words) = (code.into(), Language::of_locale(code).words());
        platform::show_language(code);
    }

    pub fn volume(&self) -> f64 {
        self.save.volume.filter(|volume| (0.0..=1.0).contains(volume)).unwrap_or(0.6)
    }

    /// The size of text and controls, as a multiple of the usual one.
    pub fn text_size(&self) -> f64 {
        self.save.text_size.filter(|size| (0.5..=3.0).contains(size)).unwrap_or(1.0)
    }

    pub fn style(&self) -> Style {
        let mut style = Style::default();
        (style.language, style.is_calm, style.spells_colours) =
            (self.words.language, self.has(Toggle::Calm), self.has(Toggle::SpellColours));
        (style.shows_numbers, style.shows_logic) =
            (self.has(Toggle::Numbers), self.has(Toggle::Logic));
        style.drawing = if self.has(Toggle::Lines) || self.has(Toggle::Projector) {
            Drawing::Lines
        } else {
            Drawing::Town
        };
        style
    }

    /// `None` if it is automatic.
    pub fn quality(&self) -> Option<Quality> {
        Quality::ALL
            .into_iter()
            .find(|(_, name)| self.save.options.iter().any(|option| option == name))
            .map(|quality| quality.0)
    }

    pub fn set_quality(&mut self, quality: Option<Quality>) {
        self.save.options.retain(|option| Quality::ALL.iter().all(|quality| quality.1 != option));
        self.save.options.extend(quality.map(|quality| Quality::ALL[quality as usize].1.into()));
    }

    /// Writes the save file if the settings or the progress have changed.
    pub fn save_if_changed(&mut self) {
        self.save.keys = self.bindings.names();
        if self.stored.as_ref().is_some_and(|stored| *stored != self.save) {
            self.merge_stored_changes();
            if let Some(stored) = &mut self.stored {
                stored.clone_from(&self.save);
                self.write(FILE, &self.save.to_text());
            }
        }
    }

    /// Merges in the changes that another tab or window has made to the save file.
    pub fn merge_stored_changes(&mut self) {
        let Some(base) = self.stored.take() else { return };
        let theirs = self.read(FILE, |text| Save::parse(FILE, text).map(Some));
        self.stored = theirs.map(|theirs| theirs.unwrap_or(base.clone()));
        if let Some(theirs) = self.stored.clone().filter(|theirs| *theirs != base) {
            self.save.keys = self.bindings.names();
            self.save.merge(&base, theirs);
            self.apply_save();
        }
    }
}

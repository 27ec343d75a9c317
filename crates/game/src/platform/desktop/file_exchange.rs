//! Files on a desktop. The path can always be typed, because not every Linux has a file dialog.

use crate::platform::{Arrival, Parcel};
use crate::theme::{self, RED};
use crate::words::Words;
use eframe::egui::{Context, Id, Key, Modal, TextEdit, Ui};
use propertime_level::files;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const WATCH_INTERVAL: Duration = Duration::from_millis(400);

struct Prompt {
    path: String,
    /// `None` asks for a file to open.
    parcel: Option<Parcel>,
    /// The path that the user has been told is taken.
    taken: Option<String>,
    error: Option<String>,
}

/// When a file was last changed, and its length.
type Version = Option<(SystemTime, u64)>;

#[derive(Default)]
pub struct FileExchange {
    arrivals: Vec<Arrival>,
    prompt: Option<Prompt>,
    watched: Option<(PathBuf, Version)>,
    /// Where the user last opened or saved.
    folder: Option<PathBuf>,
}

fn version(path: &Path) -> Version {
    path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok()
}

impl FileExchange {
    pub fn fetch(&mut self, path: PathBuf) {
        self.folder = std::path::absolute(&path).ok().and_then(|path| Some(path.parent()?.into()));
        self.arrivals.push(Arrival::File {
            name: path.display().to_string(),
            text: files::read(&path),
            path: std::path::absolute(path).ok(),
        });
    }

    /// Has the file arrive again whenever it changes.
    pub fn watch(&mut self, path: Option<PathBuf>) {
        self.watched = path.map(|path| (path.clone(), version(&path)));
    }

    pub fn ask_for_file(&mut self, _context: &Context) {
        self.ask(Path::new(""), None);
    }

    pub fn hand_over(&mut self, parcel: Parcel) {
        self.ask(&parcel.name.clone(), Some(parcel));
    }

    fn ask(&mut self, name: &Path, parcel: Option<Parcel>) {
        let folder = self.folder.clone().or_else(dirs::document_dir).or_else(dirs::home_dir);
        let path = folder.unwrap_or_default().join(name).display().to_string();
        self.prompt = Some(Prompt { path, parcel, taken: None, error: None });
    }

    /// Shows any question about a path, and returns what has come in.
    pub fn attend(&mut self, context: &Context, words: &Words) -> Vec<Arrival> {
        for file in context.input(|input| input.raw.dropped_files.clone()) {
            self.fetch(file.path().into());
        }
        if let Some((path, known)) = &mut self.watched {
            context.request_repaint_after(WATCH_INTERVAL);
            // An editor may empty or remove the file for a moment while it saves.
            let now = version(path).filter(|version| version.1 > 0);
            if now.is_some() && std::mem::replace(known, now) != now {
                let path = path.clone();
                self.fetch(path);
            }
        }
        if let Some(mut prompt) = self.prompt.take() {
            let modal = Modal::new(Id::unique("path"))
                .frame(theme::panel())
                .show(context, |ui| self.show(ui, &mut prompt, words));
            self.prompt = (!modal.inner && !modal.should_close()).then_some(prompt);
        }
        std::mem::take(&mut self.arrivals)
    }

    /// Returns whether the question is settled.
    fn show(&mut self, ui: &mut Ui, prompt: &mut Prompt, words: &Words) -> bool {
        ui.set_width(520.0);
        let is_taken = prompt.taken.as_ref() == Some(&prompt.path);
        let heading =
            ui.heading(words.get(if prompt.parcel.is_some() { "save-file" } else { "open-file" }));
        let field = ui
            .add(TextEdit::singleline(&mut prompt.path).desired_width(f32::INFINITY))
            .labelled_by(heading.id);
        let mut goes_ahead = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        if let Some(warning) = prompt.error.clone().or(is_taken.then(|| words.get("file-exists"))) {
            ui.colored_label(RED, warning);
        }
        let buttons = |ui: &mut Ui| {
            goes_ahead |=
                ui.button(words.get(if is_taken { "replace" } else { "dismiss" })).clicked();
            if ui.button(words.get("browse")).clicked()
                && let Some(path) = browse(prompt)
            {
                // The system's dialog has asked about replacing.
                (prompt.path, prompt.taken, goes_ahead) = (path.clone(), Some(path), true);
            }
            ui.button(words.get("cancel")).clicked()
        };
        ui.horizontal(buttons).inner || (goes_ahead && self.settle(prompt, words))
    }

    fn settle(&mut self, prompt: &mut Prompt, words: &Words) -> bool {
        let path = PathBuf::from(prompt.path.trim());
        let Some(parcel) = &prompt.parcel else {
            self.fetch(path);
            return true;
        };
        let check = if parcel.is_draft { files::check_writable } else { files::check_export };
        prompt.error = check(&path).err().map(|error| words.phrase(&error));
        let is_confirmed = prompt.taken.as_ref() == Some(&prompt.path);
        if prompt.error.is_some() || (path.is_file() && !is_confirmed) {
            prompt.taken = prompt.error.is_none().then(|| prompt.path.clone());
            return false;
        }
        // What a level is saved over is another level, or someone else's changes to this one.
        let backed_up =
            if parcel.is_draft && path.is_file() { files::back_up(&path) } else { Ok(()) };
        if let Err(error) = backed_up.and_then(|()| files::write(&path, &parcel.bytes)) {
            prompt.error = Some(words.phrase(&error));
            return false;
        }
        self.folder = path.parent().map(Path::to_owned);
        self.arrivals
            .extend(parcel.is_draft.then(|| Arrival::Saved(std::path::absolute(path).ok())));
        true
    }
}

fn browse(prompt: &Prompt) -> Option<String> {
    let path = Path::new(&prompt.path);
    let chosen = match prompt.parcel {
        Some(_) => rfd::FileDialog::new()
            .set_directory(path.parent()?)
            .set_file_name(path.file_name()?.to_string_lossy())
            .save_file(),
        None => {
            rfd::FileDialog::new().set_directory(path).add_filter("TOML", &["toml"]).pick_file()
        }
    };
    Some(chosen?.display().to_string())
}

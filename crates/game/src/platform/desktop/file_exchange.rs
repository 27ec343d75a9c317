//! Files on a desktop. The path can always be typed, because not every Linux has a file dialog.

use crate::platform::{Incoming, OutgoingFile};
use crate::theme::{self, RED};
use crate::words::Words;
use eframe::egui::{Context, Id, Key, Modal, TextEdit, Ui};
use propertime_level::files;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const WATCH_INTERVAL: Duration = Duration::from_millis(400);

/// The dialog that asks for a path.
struct PathDialog {
    path: String,
    /// The file to save, or `None` when asking for a file to open.
    outgoing: Option<OutgoingFile>,
    /// The path of the existing file that the user has been warned about replacing.
    warned_path: Option<String>,
    error: Option<String>,
}

/// When a file was last changed, and its length.
type Version = Option<(SystemTime, u64)>;

#[derive(Default)]
pub struct FileExchange {
    incoming: Vec<Incoming>,
    dialog: Option<PathDialog>,
    watched: Option<(PathBuf, Version)>,
    /// Where the user last opened or saved.
    folder: Option<PathBuf>,
}

fn version(path: &Path) -> Version {
    path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok()
}

impl FileExchange {
    /// Reads a file, and queues it for the next [`poll`](Self::poll).
    pub fn load(&mut self, path: PathBuf) {
        self.folder = std::path::absolute(&path).ok().and_then(|path| Some(path.parent()?.into()));
        self.incoming.push(Incoming::File {
            name: path.display().to_string(),
            text: files::read(&path),
            path: std::path::absolute(path).ok(),
        });
    }

    /// Reloads the file at `path` whenever it changes. `None` stops watching.
    pub fn watch(&mut self, path: Option<PathBuf>) {
        self.watched = path.map(|path| (path.clone(), version(&path)));
    }

    pub fn ask_for_file(&mut self, _context: &Context) {
        self.ask(Path::new(""), None);
    }

    /// Asks the user where to save the file.
    pub fn save_file(&mut self, outgoing: OutgoingFile) {
        self.ask(&outgoing.name.clone(), Some(outgoing));
    }

    fn ask(&mut self, name: &Path, outgoing: Option<OutgoingFile>) {
        let folder = self.folder.clone().or_else(dirs::document_dir).or_else(dirs::home_dir);
        let path = folder.unwrap_or_default().join(name).display().to_string();
        self.dialog = Some(PathDialog { path, outgoing, warned_path: None, error: None });
    }

    /// Shows the path dialog if it is open, and returns what has come in since the last call.
    pub fn poll(&mut self, context: &Context, words: &Words) -> Vec<Incoming> {
        for file in context.input(|input| input.raw.dropped_files.clone()) {
            self.load(file.path().into());
        }
        if let Some((path, known)) = &mut self.watched {
            context.request_repaint_after(WATCH_INTERVAL);
            // An editor may empty or remove the file for a moment while it saves.
            let now = version(path).filter(|version| version.1 > 0);
            if now.is_some() && std::mem::replace(known, now) != now {
                let path = path.clone();
                self.load(path);
            }
        }
        if let Some(mut dialog) = self.dialog.take() {
            let modal = Modal::new(Id::unique("path"))
                .frame(theme::panel())
                .show(context, |ui| self.show(ui, &mut dialog, words));
            self.dialog = (!modal.inner && !modal.should_close()).then_some(dialog);
        }
        std::mem::take(&mut self.incoming)
    }

    /// Shows the dialog's contents, and returns whether it should close.
    fn show(&mut self, ui: &mut Ui, dialog: &mut PathDialog, words: &Words) -> bool {
        crate::theme::set_dialog_width(ui, 520.0);
        let is_warned = dialog.warned_path.as_ref() == Some(&dialog.path);
        let heading = ui.heading(words.get(if dialog.outgoing.is_some() {
            "save-file"
        } else {
            "open-file"
        }));
        let field = ui
            .add(TextEdit::singleline(&mut dialog.path).desired_width(f32::INFINITY))
            .labelled_by(heading.id);
        let mut is_submitted =
            field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        if let Some(warning) = dialog.error.clone().or(is_warned.then(|| words.get("file-exists")))
        {
            ui.colored_label(RED, warning);
        }
        let buttons = |ui: &mut Ui| {
            is_submitted |=
                ui.button(words.get(if is_warned { "replace" } else { "dismiss" })).clicked();
            if ui.button(words.get("browse")).clicked()
                && let Some(path) = browse(dialog)
            {
                // The system's dialog has asked about replacing.
                (dialog.path, dialog.warned_path, is_submitted) = (path.clone(), Some(path), true);
            }
            ui.button(words.get("cancel")).clicked()
        };
        ui.horizontal(buttons).inner || (is_submitted && self.submit(dialog, words))
    }

    /// Opens or saves the file at the dialog's path. Returns false on an error, or if replacing a
    /// file has yet to be confirmed.
    fn submit(&mut self, dialog: &mut PathDialog, words: &Words) -> bool {
        let path = PathBuf::from(dialog.path.trim());
        let Some(outgoing) = &dialog.outgoing else {
            self.load(path);
            return true;
        };
        let check = if outgoing.is_draft { files::check_writable } else { files::check_export };
        dialog.error = check(&path).err().map(|error| words.phrase(&error));
        let is_confirmed = dialog.warned_path.as_ref() == Some(&dialog.path);
        if dialog.error.is_some() || (path.is_file() && !is_confirmed) {
            dialog.warned_path = dialog.error.is_none().then(|| dialog.path.clone());
            return false;
        }
        // Back up the file that a level replaces: it is another level, or someone else's edit of
        // this one.
        let backed_up =
            if outgoing.is_draft && path.is_file() { files::back_up(&path) } else { Ok(()) };
        if let Err(error) = backed_up.and_then(|()| files::write(&path, &outgoing.bytes)) {
            dialog.error = Some(words.phrase(&error));
            return false;
        }
        self.folder = path.parent().map(Path::to_owned);
        self.incoming
            .extend(outgoing.is_draft.then(|| Incoming::Saved(std::path::absolute(path).ok())));
        true
    }
}

fn browse(dialog: &PathDialog) -> Option<String> {
    let path = Path::new(&dialog.path);
    let chosen = match dialog.outgoing {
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

//! The program as it is called: exit statuses, messages, tables and pictures.

mod exports;
mod links;
mod passwords;
mod reports;
mod solving;
mod teaching;
mod twins;
mod verdicts;

use std::process::{Command, Stdio};
use tempfile::TempDir;

struct Outcome {
    status: i32,
    out: String,
    err: String,
    folder: TempDir,
}

impl Outcome {
    fn file(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(name)).unwrap()
    }
}

/// A folder where `level.toml` holds `level`.
fn folder_with(level: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("level.toml"), format!("format = 1\n{level}")).unwrap();
    folder
}

/// Like [`folder_with`], and `level.replay.toml` holds `inputs`.
fn folder_with_replay(level: &str, inputs: &str) -> TempDir {
    let folder = folder_with(level);
    let replay = format!("format = 1\ninput = [{inputs}]");
    std::fs::write(folder.path().join("level.replay.toml"), replay).unwrap();
    folder
}

/// A command that runs the program in `folder` without a display. `words` are its arguments.
fn program(folder: &TempDir, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_propertime"));
    command
        .env("XDG_DATA_HOME", folder.path())
        .current_dir(folder)
        .args(words.split(' ').filter(|word| !word.is_empty()));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

fn call_in(folder: TempDir, words: &str) -> Outcome {
    let output = program(&folder, words).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
        folder,
    }
}

/// Runs the program in a new folder where `level.toml` holds `level`.
fn call(level: &str, words: &str) -> Outcome {
    call_in(folder_with(level), words)
}

//! Build chores, run as `cargo xtask`.

mod fuzz;
mod site;

use clap::Parser;
use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
enum Task {
    /// Build the game as a static site
    Site {
        /// The folder to fill
        #[arg(default_value = "site")]
        folder: PathBuf,
    },
    /// Run Clippy on the code that only the browser build has
    LintSite,
    /// Run one fuzzer; it needs a C++ compiler
    Fuzz {
        #[arg(value_parser = ["level", "replay", "link", "save", "network", "engine", "blind"])]
        name: String,
        #[arg(default_value = "600")]
        seconds: u32,
    },
}

fn root() -> PathBuf {
    Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap_or("xtask".into())).join("..")
}

fn target_folder() -> PathBuf {
    env::var_os("CARGO_TARGET_DIR").map_or(root().join("target"), PathBuf::from)
}

fn main() -> ExitCode {
    let done = match Task::parse() {
        Task::Site { folder } => site::build(&folder),
        Task::LintSite => site::lint(),
        Task::Fuzz { name, seconds } => fuzz::run(&name, seconds),
    };
    done.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

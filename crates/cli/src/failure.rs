//! The errors of commands, and their exit statuses.

use propertime::WorldError;
use propertime_level::FileError;
use std::io;
use std::process::ExitCode;

/// Why a command did not succeed.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{refused} of {total} files refused")]
    Refused { refused: usize, total: usize },
    #[error("{failed} of {total} levels failed")]
    Unverified { failed: usize, total: usize },
    #[error("{level}: {source}")]
    World { level: String, source: WorldError },
    #[error("{level}: there is nothing to solve, since it has no {missing}")]
    NothingToSolve { level: String, missing: &'static str },
    #[error(
        "{level}: no solution was found in {plays} plays, which reached {reached} of {goals} goals; more --seconds may find one"
    )]
    Unsolved { level: String, plays: u64, reached: usize, goals: usize },
    #[error("this link holds no replay to verify")]
    NoReplay,
    /// A usage error, which exits with 2.
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Online(String),
    #[error("at its present pace this would take more than a week; ask for an earlier time")]
    TooSlow,
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error(transparent)]
    Picture(propertime_picture::ExportError),
    #[error(transparent)]
    Link(#[from] propertime_level::LinkError),
    #[error(
        "{0}. Most commands need no window, among them run, observe, check, verify and render. See `propertime --help`."
    )]
    Window(#[from] propertime_game::WindowError),
}

impl Failure {
    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(if matches!(self, Self::Usage(_)) { 2 } else { 1 })
    }
}

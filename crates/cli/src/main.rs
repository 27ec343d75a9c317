//! The `propertime` program: arguments in, and text, JSON, pictures or a window out.

mod arguments;
mod commands;
mod export;
mod failure;
mod json;
mod online;
mod progress;
mod table;
mod verify;

use clap::Parser;
use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    match commands::carry_out(arguments::Arguments::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) if failure.is_closed_pipe() => ExitCode::SUCCESS,
        Err(failure) => {
            // If standard error is closed too, the exit status is all that is left to say it.
            let _ = writeln!(std::io::stderr(), "error: {failure}");
            failure.exit_code()
        }
    }
}

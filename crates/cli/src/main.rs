//! The `propertime` program: arguments in, and text, JSON, pictures or a window out.

mod arguments;
mod commands;
mod export;
mod failure;
mod input;

mod online;
mod progress;
mod table;
mod terminal;
mod verify;

use clap::Parser;
use clap::error::ErrorKind;
use failure::Failure;
use std::process::ExitCode;

fn main() -> ExitCode {
    let done = match arguments::Arguments::try_parse() {
        Ok(arguments) => commands::carry_out(arguments.command),
        Err(error) if !error.use_stderr() => error.exit(),
        Err(error) => match broken_link().filter(|_| error.kind() == ErrorKind::UnknownArgument) {
            Some(failure) => Err(failure),
            None => {
                // It quotes the arguments, which a shell may have filled in from files' names.
                error.to_string().lines().for_each(terminal::remark);
                return ExitCode::from(2);
            }
        },
    };
    done.map_or_else(
        |failure| {
            terminal::remark(format_args!("error: {failure}"));
            failure.exit_code()
        },
        |()| ExitCode::SUCCESS,
    )
}

/// A link that was broken across lines reaches the program as several arguments.
fn broken_link() -> Option<Failure> {
    let mut arguments = std::env::args_os().map(|argument| argument.to_string_lossy().into_owned());
    let link = arguments.find(|argument| propertime_level::Link::is_in(argument))?;
    propertime_level::Link::parse(&link).err().map(Failure::from)
}

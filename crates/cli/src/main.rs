//! The `propertime` program: arguments in, and text, JSON, pictures or a window out.

mod arguments;
mod columns;
mod commands;
mod events;
mod export;
mod failure;
mod input;
mod lesson;
mod online;
mod progress;
mod render;
mod render_arguments;
mod solve;
mod table;
mod terminal;
mod verify;

use clap::Parser;
use clap::error::ErrorKind;
use failure::Failure;
use std::process::ExitCode;

fn main() -> ExitCode {
    let done = match arguments::Arguments::try_parse() {
        Ok(arguments) => commands::dispatch(arguments.command),
        Err(error) if !error.use_stderr() => error.exit(),
        Err(error) => match broken_link().filter(|_| error.kind() == ErrorKind::UnknownArgument) {
            Some(failure) => Err(failure),
            None => {
                // Print clap's message escaped: it quotes the arguments, which may come from files'
                // names.
                error.to_string().lines().for_each(terminal::print_stderr);
                return ExitCode::from(2);
            }
        },
    };
    done.map_or_else(
        |failure| {
            terminal::print_stderr(format_args!("error: {failure}"));
            failure.exit_code()
        },
        |()| ExitCode::SUCCESS,
    )
}

/// The error of the first argument that is a link, if it is damaged. A link that was broken across
/// lines reaches the program as several arguments.
fn broken_link() -> Option<Failure> {
    let mut arguments = std::env::args_os().map(|argument| argument.to_string_lossy().into_owned());
    let link = arguments.find(|argument| propertime_level::Link::looks_like_link(argument))?;
    propertime_level::Link::parse(&link).err().map(Failure::from)
}

//! All that the program prints goes through here, so that users' text never acts on a terminal.

use propertime_level::printable;
use std::fmt::Display;
use std::io::{self, Write};

/// Standard output. A reader that has gone, as with `| head`, is no error, and changes no exit status.
pub struct Output;

fn unless_closed<T>(result: io::Result<T>, instead: T) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(instead),
        result => result,
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(io::stdout().write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(io::stdout().flush(), ())
    }
}

/// Prints one line on standard output.
pub fn say(line: impl Display) -> io::Result<()> {
    writeln!(Output, "{}", printable(&line.to_string()))
}

/// Prints one line on standard error. If that is closed too, only the exit status is left to tell.
pub fn remark(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}

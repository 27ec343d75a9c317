//! All that the program prints goes through here, so that users' text never acts on a terminal.

use propertime_level::{is_unprintable, printable};
use serde::Serialize;
use std::fmt::Display;
use std::io::{self, Write};

/// Standard output. A reader that has gone, as with `| head`, is no error, and changes no exit status.
pub struct Stdout;

fn ignore_broken_pipe<T>(result: io::Result<T>, instead: T) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(instead),
        result => result,
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        ignore_broken_pipe(io::stdout().write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        ignore_broken_pipe(io::stdout().flush(), ())
    }
}

/// Prints one line on standard output.
pub fn say(line: impl Display) -> io::Result<()> {
    writeln!(Stdout, "{}", printable(&line.to_string()))
}

/// Prints one line on standard error. If that is closed too, only the exit status is left to tell.
pub fn print_stderr(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}

/// Writes `value` as one line of JSON.
pub fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, EscapingFormatter))?;
    writeln!(out)
}

/// A JSON formatter that also escapes the unprintable characters that JSON would allow.
struct EscapingFormatter;

impl serde_json::ser::Formatter for EscapingFormatter {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        text.chars().try_for_each(|character| match is_unprintable(character) {
            true => write!(out, "\\u{:04x}", u32::from(character)),
            false => out.write_all(character.encode_utf8(&mut [0; 4]).as_bytes()),
        })
    }
}

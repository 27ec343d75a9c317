//! All that the program prints goes through here, so that users' text never acts on a terminal.

use propertime_level::{is_unprintable, printable};
use serde::Serialize;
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

/// As one line.
pub fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, Printable))?;
    writeln!(out)
}

/// Escapes also the control characters that JSON would let stand.
struct Printable;

impl serde_json::ser::Formatter for Printable {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        text.chars().try_for_each(|letter| match is_unprintable(letter) {
            true => write!(out, "\\u{:04x}", u32::from(letter)),
            false => out.write_all(letter.encode_utf8(&mut [0; 4]).as_bytes()),
        })
    }
}

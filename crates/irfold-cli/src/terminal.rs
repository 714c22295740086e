//! Writes reports: in colour on a terminal, and with no control codes from the input.

use std::fmt::{self, Display, Write as _};
use std::io::{self, Write as _};

use anstream::AutoStream;
use anstream::stream::RawStream;
use clap::builder::styling::{AnsiColor, Style};

use crate::diagnostic::Failure;

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const REMOVED: Style = AnsiColor::Red.on_default();
pub const ADDED: Style = AnsiColor::Green.on_default();
pub const NOTE: Style = AnsiColor::Cyan.on_default();

/// `text` in a style. Control codes and bytes that are not UTF-8 are escaped as IR escapes them.
pub fn styled(style: Style, text: impl AsRef<[u8]>) -> impl Display {
    fmt::from_fn(move |f| {
        let escape = |f: &mut fmt::Formatter<'_>, bytes: &[u8]| {
            bytes.iter().try_for_each(|byte| write!(f, "\\{byte:02X}"))
        };
        write!(f, "{style}")?;
        for chunk in text.as_ref().utf8_chunks() {
            for character in chunk.valid().chars() {
                if character.is_control() && character != '\t' {
                    escape(f, character.encode_utf8(&mut [0; 4]).as_bytes())?;
                } else {
                    f.write_char(character)?;
                }
            }
            escape(f, chunk.invalid())?;
        }
        write!(f, "{style:#}")
    })
}

pub fn plain(text: impl AsRef<[u8]>) -> impl Display {
    styled(Style::new(), text)
}

pub fn print(text: &str) -> Result<(), Failure> {
    write(io::stdout().lock(), text).map_err(|error| Failure::write("standard output", &error))
}

/// A failure here has nowhere to be reported.
pub fn eprint(text: &str) {
    let _ = write(io::stderr().lock(), text);
}

/// In one piece: the stream would flush each stretch between two colours.
fn write(mut stream: impl RawStream, text: &str) -> io::Result<()> {
    let mut adapted = AutoStream::new(Vec::new(), AutoStream::choice(&stream));
    adapted.write_all(text.as_bytes())?;
    stream.write_all(&adapted.into_inner())?;
    stream.flush()
}

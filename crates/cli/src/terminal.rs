//! Standard output and standard error, which may be terminals, files or closed pipes.

use std::io::{self, ErrorKind, Write};

use anstyle::Style;
use anyhow::{Context, Result};
use pausetrail_share::words::printable;

/// Longer lines are hard to read, and output that is not for a terminal has this width.
const WIDEST: usize = 100;

pub(crate) fn width() -> usize {
    let columns = terminal_size::terminal_size_of(io::stdout()).map(|(columns, _)| columns.0);
    columns.map_or(WIDEST, usize::from).min(WIDEST)
}

/// Colour is stripped unless a terminal will show it.
pub(crate) fn print(text: &str) -> Result<()> {
    let mut out = anstream::stdout().lock();
    written(out.write_all(text.as_bytes()).and_then(|()| out.flush()))
}

/// A reader that has had enough, such as `head`, is no error, and does not change the exit code.
pub(crate) fn written(result: io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the output"),
    }
}

/// The message may quote the input, so nothing in it is let through to the terminal as it is.
pub(crate) fn complain(kind: &str, message: &str) {
    let strong = Style::new().bold();
    let lines: Vec<String> = message.lines().map(printable).collect();
    // If standard error is closed too, there is nowhere left to say so.
    let _ = writeln!(anstream::stderr(), "{strong}{kind}:{strong:#} {}", lines.join("\n  "));
}

//! Sources that are read whole, and not line by line.

use std::io::{self, BufRead, BufReader, Read};
use std::num::NonZeroU32;

use pausetrail_model::{LineCounts, Place, SourceId};

use crate::cursor::contains;
use crate::format::beans::jolokia;
use crate::format::{profile, threads};
use crate::record::Sink;
use crate::recording::{binary, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Document {
    Recording,
    /// The output of `jfr print --json`.
    RecordingJson,
    /// Jolokia's JSON over many lines. On one line, it is a dialect.
    Jolokia,
    ThreadsJson,
    /// The text of `jcmd Thread.dump_to_file`. Other thread dumps in text are a dialect.
    ThreadsPlain,
    CollapsedStacks,
    FlameGraph,
}

impl Document {
    /// The document that a text starts, if it is one.
    pub fn sniff(head: &[u8]) -> Option<Self> {
        let head = head.trim_ascii_start();
        let opening = crate::json::opening(head);
        let is_events = opening.starts_with(b"[{\"type\":\"jdk.") && contains(head, "\"values\"");
        if opening.starts_with(b"{\"recording\":{") || is_events {
            return Some(Self::RecordingJson);
        }
        if threads::json::is_start(head) {
            return Some(Self::ThreadsJson);
        } else if threads::plain::is_start(head) {
            return Some(Self::ThreadsPlain);
        } else if profile::is_flame_graph(head) {
            return Some(Self::FlameGraph);
        } else if profile::is_collapsed(head) {
            return Some(Self::CollapsedStacks);
        }
        let first_line = head.split(|&byte| byte == b'\n').next()?.trim_ascii_end();
        let is_spread = first_line.ends_with(b"{") || first_line.ends_with(b"[");
        (is_spread && jolokia::is_response(head)).then_some(Self::Jolokia)
    }

    /// Damage is reported to the sink. An error is one of the input itself.
    pub fn read(self, input: Input<'_>, sink: &mut dyn Sink) -> io::Result<LineCounts> {
        match self {
            Self::Recording => binary::read(input, sink).map(|()| LineCounts::default()),
            Self::RecordingJson => json::read(input, sink),
            Self::ThreadsJson => threads::json::read(input, sink),
            Self::ThreadsPlain => threads::plain::read(input, sink),
            Self::CollapsedStacks => profile::read_collapsed(input, sink),
            Self::FlameGraph => profile::read_flame_graph(input, sink),
            Self::Jolokia => jolokia::read(input, sink).map(|()| LineCounts::default()),
        }
    }
}

/// The bytes of a document, and the source that they are of.
pub(crate) struct Input<'a> {
    pub bytes: &'a mut dyn Read,
    pub source: SourceId,
}

/// Hands on the lines of a document. `read` answers whether it understood one.
pub(crate) fn each_line(
    Input { bytes, source }: Input<'_>,
    read: &mut dyn FnMut(&str, Place) -> bool,
) -> io::Result<LineCounts> {
    const LONGEST_LINE: u64 = 1 << 20;
    let (mut input, mut text, mut counts) =
        (BufReader::new(bytes), Vec::new(), LineCounts::default());
    while input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut text)? > 0 {
        for line in String::from_utf8_lossy(&text).trim_end().split('\r') {
            let number = u32::try_from(counts.total() + 1).ok();
            match read(line, Place { source, line: number.and_then(NonZeroU32::new) }) {
                true => counts.understood += 1,
                false => counts.foreign += 1,
            }
        }
        text.clear();
    }
    Ok(counts)
}

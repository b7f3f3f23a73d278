//! The text of `jcmd Thread.dump_to_file`, which has virtual threads too.

use std::io;

use pausetrail_model::{LineCounts, Place, Thread};

use super::builder::{Builder, Shared};
use super::item::{self, Item};
use super::openings;
use crate::cursor::Cursor;
use crate::document::{Input, each_line};
use crate::record::{Sink, Stamp};

const LONGEST_OPENING: usize = 1 << 12;

/// Finds a pid, a time and a version, each on a line, and then the first thread.
fn opening(head: &[u8]) -> Option<(u32, Stamp, &[u8])> {
    openings(head).find_map(|text| {
        let mut text = Cursor::new(text);
        let opening = (text.skip_spaces().int()?, text.skip_spaces().date_time()?, text.word());
        text.skip_spaces().expect("#")?.integer()?;
        text.starts_with(" \"").then_some(opening)
    })
}

pub(crate) fn is_start(head: &[u8]) -> bool {
    opening(head).is_some()
}

pub(crate) fn read(input: Input<'_>, sink: &mut dyn Sink) -> io::Result<LineCounts> {
    let (mut open, mut shared) = (None::<Builder>, Shared::default());
    // The lines since the last of a thread, which may open another dump.
    let mut above = Vec::new();
    let counts = each_line(input, &mut |line, place| {
        let mut text = Cursor::new(line.trim().as_bytes());
        // JDK 21 writes no `at` before a frame.
        let item = item::item(&mut text).or_else(|| item::frame(&mut text).map(Item::Frame));
        if !line.is_empty() && above.len() < LONGEST_OPENING {
            above.extend(line.bytes().chain([b'\n']));
        }
        let Some(item) = item else { return false };
        if let Some((pid, taken, version)) = opening(&above) {
            let mut builder = Builder::new(place, taken);
            (builder.jvm.pid, builder.dump.is_whole) = (Some(pid), true);
            builder.note_version(version);
            if let Some(ended) = open.replace(builder) {
                ended.deliver(&mut shared, sink);
            }
        }
        above.clear();
        open.as_mut().map(|open| take(item, place, open, &mut shared)).is_some()
    })?;
    if let Some(open) = open {
        open.deliver(&mut shared, sink);
    }
    Ok(counts)
}

fn take(item: Item<'_>, place: Place, open: &mut Builder, shared: &mut Shared) {
    match (item, &mut open.current) {
        (Item::Header(header), _) => {
            open.begin_thread(Thread { place, ..header.thread }, shared);
        }
        (Item::Frame(frame), Some(draft)) => draft.push_frame(&frame, shared),
        (Item::Awaits(blocker, _), Some(draft)) => draft.thread.blocker = Some(blocker),
        (Item::Holds(id), Some(draft)) => draft.held.push(id),
        _ => {}
    }
}

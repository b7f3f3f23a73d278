//! The text of `jcmd Thread.dump_to_file`, which has virtual threads too.

use std::io::{self, BufRead, BufReader, Read};
use std::num::NonZeroU32;

use pausetrail_model::{LineCounts, Place, SourceId, Thread};

use super::builder::{Builder, Shared};
use super::item::{self, Item};
use crate::cursor::Cursor;
use crate::record::{Sink, Stamp};

const LONGEST_LINE: u64 = 1 << 16;

/// A pid, a time and a version, each on a line, and then the first thread.
fn opening<'a>(text: &mut Cursor<'a>) -> Option<(u32, Stamp, &'a [u8])> {
    let opening = (text.skip_spaces().int()?, text.skip_spaces().date_time()?, text.word());
    text.skip_spaces().expect("#")?.integer()?;
    text.starts_with(" \"").then_some(opening)
}

pub(crate) fn is_start(head: &[u8]) -> bool {
    opening(&mut Cursor::new(head)).is_some()
}

pub(crate) fn read(
    input: &mut dyn Read,
    source: SourceId,
    sink: &mut dyn Sink,
) -> io::Result<LineCounts> {
    let (mut input, mut shared) = (BufReader::new(input), Shared::default());
    let (mut open, mut line, mut number) = (None::<Builder>, Vec::new(), 0u32);
    // The lines since the last of a thread, which may open another dump.
    let mut above = Vec::new();
    while input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? > 0 {
        number = number.saturating_add(1);
        let place = Place { source, line: NonZeroU32::new(number) };
        let mut text = Cursor::new(line.trim_ascii());
        // JDK 21 writes no `at` before a frame.
        let item = item::item(&mut text).or_else(|| item::frame(&mut text).map(Item::Frame));
        above.extend_from_slice(&line);
        if let Some((pid, taken, version)) = opening(&mut Cursor::new(&above)) {
            let mut builder = Builder::new(place, taken);
            (builder.jvm.pid, builder.dump.is_whole) = (Some(pid), true);
            builder.note_version(version);
            if let Some(ended) = open.replace(builder) {
                ended.deliver(&mut shared, sink);
            }
        }
        if item.is_some() || above.len() as u64 > LONGEST_LINE {
            above.clear();
        }
        if let Some((open, item)) = open.as_mut().zip(item) {
            take(item, place, open, &mut shared);
        }
        line.clear();
    }
    if let Some(open) = open {
        open.deliver(&mut shared, sink);
    }
    Ok(LineCounts { understood: number.into(), ..LineCounts::default() })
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

//! Class histograms, from `jcmd GC.class_histogram` and `jmap -histo`.

use pausetrail_model::{Bytes, ClassCount, ClassHistogram, Jvm, Place, java_name};

use crate::cursor::{Cursor, find, indent};
use crate::dialect::{Claim, Dialect, Line};
use crate::record::{Sink, Stamp};

#[derive(Default)]
pub(crate) struct Histogram {
    open: Option<(Place, ClassHistogram)>,
}

impl Dialect for Histogram {
    fn keywords() -> Vec<&'static str> {
        vec!["#instances", "  [B", "  [C", "  java.lang.String"]
    }

    fn locate(raw: &[u8]) -> Option<usize> {
        header_start(raw).or(row(&mut Cursor::new(raw)).map(|_| indent(raw)))
    }

    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        let fresh = || (line.place, ClassHistogram::default());
        let (mut text, mut claim) = (Cursor::new(line.text), Claim::NotMine);
        // A line holds more than one of these if the text was flattened.
        loop {
            if text.attempt(header).is_some() {
                self.finish(sink);
                self.open = Some(fresh());
            } else if let Some((rank, class)) = text.attempt(row) {
                if rank == 1 && self.open.as_ref().is_some_and(|(_, open)| !open.classes.is_empty())
                {
                    self.finish(sink);
                }
                self.open.get_or_insert_with(fresh).1.classes.push(class);
            } else {
                let Some((_, open)) = &mut self.open else { return claim };
                if text.skip_spaces().eat("Total") && text.skip_spaces().integer().is_some() {
                    open.total_size = text.skip_spaces().integer().map(Bytes);
                    self.finish(sink);
                } else if !(open.classes.is_empty() && text.word().starts_with(b"-----")) {
                    return claim;
                }
            }
            claim = Claim::Understood;
        }
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        if let Some((place, histogram)) =
            self.open.take().filter(|(_, open)| !open.classes.is_empty())
        {
            sink.snapshot(Stamp::default(), place, Jvm::default(), histogram.into());
        }
    }
}

fn header_start(raw: &[u8]) -> Option<usize> {
    raw[..find(raw, "#instances")?].trim_ascii_end().strip_suffix(b"num").map(<[u8]>::len)
}

fn header(text: &mut Cursor<'_>) -> Option<()> {
    text.skip_spaces().expect("num")?.skip_spaces().expect("#instances")?;
    while text.skip_spaces().eat_any(&["#bytes", "class name", "Class description", "(module)"]) {}
    Some(())
}

/// `   1:   13806   6683272  [B (java.base@17.0.18)`
fn row(text: &mut Cursor<'_>) -> Option<(u64, ClassCount)> {
    let rank = text.skip_spaces().integer()?;
    let instances = text.expect(": ")?.skip_spaces().integer()?;
    let size = text.expect(" ")?.skip_spaces().integer()?;
    let class = text.expect(" ")?.word();
    let is_class = class.first().is_some_and(|first| !first.is_ascii_digit());
    text.skip_spaces().parenthesised();
    let mut next = *text.skip_spaces();
    let ends = next.is_empty()
        || next.eat_any(&["(", "Total "])
        || (next.integer().is_some() && next.eat(":"));
    // No object is smaller than its header.
    (is_class && ends && size / 8 >= instances).then(|| {
        let class = java_name(&String::from_utf8_lossy(class)).into();
        (rank, ClassCount { class, instances, size: Bytes(size) })
    })
}

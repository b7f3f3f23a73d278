//! Class histograms, from `jcmd GC.class_histogram` and `jmap -histo`.

use pausetrail_model::{Bytes, ClassCount, ClassHistogram, Layer};

use crate::cursor::{Cursor, contains};
use crate::dialect::{Claim, Dialect, Line};
use crate::record::{Record, Sink, Stamp};
use crate::recording::java_name;

#[derive(Default)]
pub(crate) struct Histogram {
    open: Option<ClassHistogram>,
}

impl Dialect for Histogram {
    fn locate(raw: &[u8]) -> Option<usize> {
        let start = raw.len() - raw.trim_ascii_start().len();
        (is_header(raw) || row(raw).is_some()).then_some(start)
    }

    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        let fresh = || ClassHistogram { place: line.place, ..ClassHistogram::default() };
        if is_header(line.text) {
            self.finish(sink);
            self.open = Some(fresh());
        } else if let Some((rank, class)) = row(line.text) {
            if rank == 1 && self.open.as_ref().is_some_and(|open| !open.classes.is_empty()) {
                self.finish(sink);
            }
            self.open.get_or_insert_with(fresh).classes.push(class);
        } else {
            let Some(open) = &mut self.open else { return Claim::NotMine };
            let mut text = Cursor::new(line.text);
            if text.skip_spaces().eat("Total") && text.skip_spaces().integer().is_some() {
                open.total_size = text.skip_spaces().integer().map(Bytes);
                self.finish(sink);
            } else if !(open.classes.is_empty() && text.starts_with("-----")) {
                return Claim::NotMine;
            }
        }
        Claim::Understood
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        if let Some(histogram) = self.open.take().filter(|open| !open.classes.is_empty()) {
            sink.push(Layer::Histogram, Stamp::default(), Record::Histogram(histogram));
        }
    }
}

fn is_header(text: &[u8]) -> bool {
    text.trim_ascii_start().starts_with(b"num") && contains(text, "#instances")
}

/// `   1:   13806   6683272  [B (java.base@17.0.18)`
fn row(text: &[u8]) -> Option<(u64, ClassCount)> {
    let mut text = Cursor::new(text);
    let rank = text.skip_spaces().integer()?;
    let instances = text.expect(": ")?.skip_spaces().integer()?;
    let size = text.expect(" ")?.skip_spaces().integer()?;
    let class = text.expect(" ")?.word();
    let is_class = class.first().is_some_and(|first| !first.is_ascii_digit());
    let ends = text.skip_spaces().is_empty() || text.starts_with("(");
    // No object is smaller than its header.
    (is_class && ends && size / 8 >= instances).then(|| {
        let class = java_name(&String::from_utf8_lossy(class)).into();
        (rank, ClassCount { class, instances, size: Bytes(size) })
    })
}

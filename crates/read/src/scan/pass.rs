//! One reading of a source's lines, in which each is accounted for.

use pausetrail_model::{LineCounts, SourceId, UnknownLine};

use super::LONGEST_LINE;
use super::route::Router;
use crate::assemble::Track;
use crate::dialect::{Claim, Line};
use crate::intake::Intake;

const UNKNOWN_LINES_KEPT: usize = 100;
const UNKNOWN_LINE_LENGTH: usize = 500;

pub(super) struct Pass {
    pub router: Router,
    source: SourceId,
    counts: LineCounts,
    unknown_lines: Vec<UnknownLine>,
    overlong_lines: u64,
}

impl Pass {
    pub fn new(source: SourceId) -> Self {
        Self {
            router: Router::new(source),
            source,
            counts: LineCounts::default(),
            unknown_lines: Vec::new(),
            overlong_lines: 0,
        }
    }

    /// `rows` is how many lines of the source make up this one.
    #[inline]
    pub fn read(&mut self, line: Line<'_>, rows: u64) {
        if line.text.len() > LONGEST_LINE {
            self.overlong_lines += 1;
            self.counts.foreign += rows;
            return;
        }
        let Some((claim, parts)) = self.router.read(&line) else { return };
        let rows = rows + parts;
        match claim {
            Claim::Understood => self.counts.understood += rows,
            Claim::NotMine => self.counts.foreign += rows,
            Claim::Unknown => self.note_unknown(&line, rows),
        }
    }

    /// Ends both readings, and answers whether this one is in order, and loses nothing by it.
    pub fn is_better_than(&mut self, other: &mut Self) -> bool {
        self.router.end();
        other.router.end();
        let (ours, theirs) = (&self.router, &other.router);
        ours.sum(|track| track.breaks) == 0
            && ours.sum(Track::steps_back) * 2 < theirs.sum(Track::steps_back)
            && ours.sum(Track::details) >= theirs.sum(Track::details)
            && self.counts.understood >= other.counts.understood
    }

    pub fn deliver(mut self, intake: &mut Intake) {
        if self.overlong_lines > 0 {
            let message = format!("Lines longer than 1 MiB were skipped: {}.", self.overlong_lines);
            intake.problem(self.source, message);
        }
        intake.source_mut(self.source).lines += self.counts;
        intake.evidence.unknown_lines.append(&mut self.unknown_lines);
        self.router.finish().for_each(|track| intake.close(track));
    }

    fn note_unknown(&mut self, line: &Line<'_>, rows: u64) {
        if self.unknown_lines.len() < UNKNOWN_LINES_KEPT {
            let start = line.text[..line.text.len().min(UNKNOWN_LINE_LENGTH)].trim_ascii_end();
            let text = String::from_utf8_lossy(start).into_owned();
            self.unknown_lines.push(UnknownLine { place: line.place, text });
        }
        self.counts.unknown += rows;
    }
}

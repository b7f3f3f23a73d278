use crate::findings::prelude::*;
use crate::verdict::completeness::{Hole, holes};

facts! {
    struct MissingEvidence {
        /// Those whose GC ids are absent, within a file or between two.
        collections: u64,
        missing_files: u64,
        damaged_files: u64,
        lines_suppressed: bool,
        /// As far as the notices say.
        suppressed_lines: u64,
        unended_pauses: u64,
        /// Torn, or of an unknown form.
        unread_stops: u64,
        ends_in: Option<PauseKind>,
        out_of_order: bool,
        mixed_jvms: bool,
        /// The time that the holes cover, as far as the clocks tell.
        unseen: Option<Nanos>,
        unanswered: bool,
    }
}

impl Rule for MissingEvidence {
    const DEFINITION: Definition = Definition {
        diagnosis: "Evidence missing",
        title: "Part of the evidence is missing",
        meaning: "The input shows that stops are missing from it, or cannot be put in order. \
            Logs lose most when the JVM is in trouble, so every count is a lower bound.",
        does_not_prove: "That anything bad happened in what is missing.",
        refuted_by: "The JVM's own log files, whole and unfiltered.",
        stage: Stage::Caveat,
        explains: &[],
    };

    fn criteria() -> String {
        "GC ids are skipped, a file is missing or damaged, a carrier dropped lines, a pause has \
         no end, the line of a stop cannot be read, or lines are out of order or of several JVMs, \
         or collect got no answer. A log may end inside an ordinary pause. Always a note, but the JVM is then not called \
         healthy and no gate passes."
            .to_owned()
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let holes = holes(context);
        let mut facts = Self::default();
        holes.iter().for_each(|&hole| facts.count(hole));
        let cited: Vec<_> = holes.iter().take(RECURRING as usize).map(|it| it.place()).collect();
        (!cited.is_empty()).then(|| context.detection(Severity::Note, facts, &cited))
    }

    fn tell(&self, words: &mut Words) {
        let clauses = self.clauses();
        words.gist = clauses.first().cloned();
        words.open_plainly(listed(&clauses));
        if self.unanswered {
            words.say("Its threads were not seen, and it may be hung or in a long pause.");
            return words.advise(&[COLLECT_PATIENTLY]);
        }
        words.say(match self.unseen {
            Some(unseen) => format!("What happened in {unseen} is unknown, so a longer stop may be among what is missing."),
            None => "A longer stop than any shown may be among what is missing.".to_owned(),
        });
        words.advise(&[if self.ends_in.is_some() { LATER_COPY } else { ORIGINAL_LOGS }]);
        if self.lines_suppressed || self.mixed_jvms || self.out_of_order {
            words.advise(&[LOG_TO_FILE]);
        }
    }
}

impl MissingEvidence {
    fn count(&mut self, hole: Hole) {
        let loss = match hole {
            Hole::Lost(loss) => loss,
            Hole::UnreadLine(_) => return self.unread_stops += 1,
            Hole::DamagedFile(_) => return self.damaged_files += 1,
        };
        match loss.kind {
            LossKind::SkippedIds { count, .. } => self.collections += u64::from(count),
            LossKind::MissingFile { collections } => {
                self.missing_files += 1;
                self.collections += collections.map_or(0, u64::from);
            }
            LossKind::SuppressedLines { count } => {
                self.lines_suppressed = true;
                self.suppressed_lines = self.suppressed_lines.saturating_add(count.unwrap_or(0));
            }
            LossKind::UnendedPause { .. } => self.unended_pauses += 1,
            LossKind::EndsInPause { kind, .. } => return self.ends_in = Some(kind),
            LossKind::TornLine { .. } => return self.unread_stops += 1,
            LossKind::OutOfOrder => return self.out_of_order = true,
            LossKind::Unanswered => return self.unanswered = true,
            LossKind::MixedJvms => return self.mixed_jvms = true,
        }
        let length = loss.span.map(Span::length).filter(|&length| length > Nanos::ZERO);
        self.unseen = self.unseen.into_iter().chain(length).reduce(|a, b| a + b);
    }

    /// What spoils most comes first.
    fn clauses(&self) -> Vec<String> {
        let are = |count| if count == 1 { "is" } else { "are" };
        let Self { collections, missing_files, damaged_files, unended_pauses, .. } = *self;
        let missing = match (missing_files, collections) {
            (0, _) => format!(
                "{} {} missing, by the GC ids",
                plural(collections, "collection"),
                are(collections)
            ),
            (_, 0) => "a rotated file is missing".to_owned(),
            _ => format!(
                "a rotated file is missing, and with it {}",
                plural(collections, "collection")
            ),
        };
        let dropped = match self.suppressed_lines {
            0 => "lines".to_owned(),
            lines => plural(lines, "line"),
        };
        let last = match self.ends_in {
            Some(PauseKind::Full) => "a Full GC",
            _ => "a pause",
        };
        let clauses = [
            (self.unanswered, "collect got no answer from the JVM".to_owned()),
            (self.mixed_jvms, "the lines of several JVMs are mixed".to_owned()),
            (self.out_of_order, "the lines are out of order".to_owned()),
            (self.ends_in.is_some(), format!("the log ends inside {last}")),
            (missing_files > 0 || collections > 0, missing),
            (
                damaged_files > 0,
                format!("{} could not be read to the end", some(damaged_files, "file")),
            ),
            (self.lines_suppressed, format!("the log's carrier dropped {dropped}")),
            (
                unended_pauses > 0,
                format!(
                    "{} began with no end logged, and {} of unknown length",
                    some(unended_pauses, "pause"),
                    are(unended_pauses)
                ),
            ),
            (
                self.unread_stops > 0,
                format!("{} could not be read", some(self.unread_stops, "stop")),
            ),
        ];
        clauses.into_iter().filter_map(|(holds, clause)| holds.then_some(clause)).collect()
    }
}

//! Sorts records out by JVM.

mod layers;

use pausetrail_model::{Axis, Evidence, Jvm, Layer, Moment, Name, Problem, Run, SourceId};

use crate::record::{Record, Sink, Stamp};

pub(crate) type Piece = Run;

/// The user's answer to an ambiguity.
#[derive(Clone)]
pub(crate) struct Attachment {
    pub source_name: Name,
    pub jvm_label: Name,
}

/// Collects the records of one stream.
pub(crate) struct Track {
    source: SourceId,
    run: Run,
    problems: Vec<String>,
    events: usize,
}

impl Track {
    pub fn new(source: SourceId, label: Name) -> Self {
        let run = Run { label, sources: vec![source], ..Run::default() };
        Self { source, run, problems: Vec::new(), events: 0 }
    }

    pub fn events(&self) -> usize {
        self.events
    }

    pub fn close(self, evidence: &mut Evidence, pieces: &mut Vec<Piece>) {
        let source = self.source;
        evidence
            .problems
            .extend(self.problems.into_iter().map(|message| Problem { source, message }));
        if !self.run.layers.is_empty() {
            pieces.push(self.run);
        }
    }
}

impl Sink for Track {
    fn push(&mut self, layer: Layer, stamp: Stamp, record: Record) {
        self.jvm(layer);
        self.events += 1;
        let run = &mut self.run;
        let at = stamp.uptime.map(|uptime| Moment(uptime.0));
        if at.is_some() {
            run.clock.axis = Axis::Uptime;
        }
        let start = at.unwrap_or_default();
        match record {
            Record::Pause(it) => run.pauses.push(pausetrail_model::Pause { start, ..it }),
            Record::Cycle(it) => run.cycles.push(pausetrail_model::Cycle { start, ..it }),
            Record::Safepoint(it) => {
                run.safepoints.push(pausetrail_model::Safepoint { start, ..it })
            }
            Record::Oom(it) => run.ooms.push(it),
            _ => {}
        }
    }

    fn last_oom(&mut self) -> Option<&mut pausetrail_model::Oom> {
        self.run.ooms.last_mut()
    }

    fn jvm(&mut self, layer: Layer) -> &mut Jvm {
        if !self.run.has(layer) {
            self.run.layers.push(layer);
        }
        &mut self.run.jvm
    }

    fn jvm_started(&mut self) {}

    fn problem(&mut self, message: String) {
        self.problems.push(message);
    }
}

pub(crate) fn into_runs(pieces: Vec<Piece>, attachments: &[Attachment], evidence: &mut Evidence) {
    evidence.runs = pieces;
    layers::join(evidence, attachments);
}

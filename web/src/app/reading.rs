//! Keeps the report true to the investigation.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use pausetrail_model::{Bytes, in_reading_order};
use web_sys::Blob;

use super::App;
use crate::browser;
use crate::investigation::{Addition, ContentId, Inputs, Kind, Origin, PASTE, Source, Subject};
use crate::protocol::{Ask, Clock, Failure, Input, Open};

/// Typing is analysed when it has paused for this long. A paste does not wait.
const TYPING_PAUSE_MS: u32 = 200;

#[derive(Default)]
pub(super) struct Reading {
    /// What the report is of.
    held: Inputs,
    /// What was last given to a worker, whatever came of it.
    tried: Inputs,
    pub addition: Option<Addition>,
    typing: Option<Timeout>,
}

impl App {
    /// Keeps some bytes, and gives the source that stands for them.
    pub fn keep(self, Input { name, blob }: Input, kind: Kind, origin: Origin) -> Source {
        let (size, mut contents) = (Bytes(blob.size() as u64), self.contents.write_value());
        contents.push(blob);
        Source::new(ContentId(contents.len() - 1), &in_reading_order(&name), size, kind, origin)
    }

    pub fn content(self, source: &Source) -> Blob {
        self.contents.read_value()[source.content.0].clone()
    }

    pub(super) fn input(self, source: &Source) -> Input {
        Input { name: source.name.to_string(), blob: self.content(source) }
    }

    pub fn set_clock(self, clock: Clock) {
        self.amend(|now| now.clock = clock);
        self.read();
    }

    /// Reads everything again, with what was left out.
    pub fn read_again(self) {
        self.amend(|now| now.sources.read_again());
        self.open(self.now(|now| now.sources.inputs()));
    }

    pub(super) fn read_after_typing(self) {
        let timer = Timeout::new(TYPING_PAUSE_MS, move || self.read());
        self.reading.write_value().typing = Some(timer);
    }

    /// Reads the input if it has changed, and otherwise asks the present question of it.
    pub(super) fn read(self) {
        let inputs = self.now(|now| now.sources.inputs());
        let (was_tried, is_held) =
            self.reading.with_value(|it| (it.tried == inputs, it.held == inputs));
        if was_tried {
            // Between two inputs the view is of the next, so the last report is left alone.
            if self.analysis.progress.read_untracked().is_none() {
                self.ask();
            }
        } else if is_held || inputs.is_empty() {
            self.analysis.abandon_reading();
            self.reading.write_value().tried = inputs;
            if is_held { self.ask() } else { self.forget_report() }
        } else {
            self.open(inputs);
        }
    }

    fn ask(self) {
        self.analysis.ask(self.now(|now| Ask { question: now.question(), clock: now.clock }));
    }

    fn open(self, inputs: Inputs) {
        let mut all: Vec<Input> = inputs.listed.iter().map(|source| self.input(source)).collect();
        if let Some(text) = &inputs.text {
            let pasted =
                Input { name: PASTE.to_owned(), blob: browser::blob_of(&(*text.text).into()) };
            all.insert(if text.is_first { 0 } else { all.len() }, pasted);
        }
        let open = Open {
            inputs: all,
            attachments: inputs.attachments.clone().into_iter().collect(),
            ..Open::default()
        };
        self.reading.write_value().tried = inputs.clone();
        self.analysis.open(
            open,
            move |report| {
                self.now(|now| Ask { question: now.question_for(report), clock: now.clock })
            },
            move |failure| match failure {
                None => self.adopt(inputs),
                Some(failure) => self.give_up(&failure),
            },
        );
    }

    fn adopt(self, inputs: Inputs) {
        let Some(report) = self.analysis.report.get_untracked() else { return };
        let addition = self.reading.write_value().addition.take();
        let addition = addition.filter(|_| untrack(|| self.has_evidence()));
        if let Some(complaint) = addition.and_then(|it| it.complaint(&inputs, &report)) {
            self.notice.set(Some(complaint));
        }
        let shares_input = inputs.shares_a_source(&self.reading.read_value().held);
        self.reading.write_value().held = inputs;
        self.amend(|now| now.carry_view(&report));
        self.settle(shares_input);
        self.ask();
    }

    fn give_up(self, failure: &Failure) {
        let held = self.reading.read_value().held.clone();
        // What was merely refused may be of use beside the next source, as a request log is.
        if !matches!(failure, Failure::Refused(_)) {
            self.amend(|now| now.sources.leave_unread(&held));
            self.reading.write_value().tried = self.now(|now| now.sources.inputs());
        }
        match self.analysis.report.get_untracked() {
            Some(report) if self.now(|now| now.sources.still_has(&held)) => {
                self.amend(|now| now.carry_view(&report));
                self.ask();
            }
            _ => self.forget_report(),
        }
    }

    fn forget_report(self) {
        self.reading.write_value().held = Inputs::default();
        self.analysis.forget();
    }

    /// Whether the report on show is of other input than the page lists.
    pub fn is_stale(self) -> bool {
        self.report().is_some() && self.sources.read().inputs() != self.reading.read_value().held
    }

    pub(super) fn follow_reports(self) {
        Effect::new(move || {
            self.analysis.report.track();
            if self.analysis.progress.read_untracked().is_none() {
                self.settle(false);
            }
        });
    }

    /// Tells the investigation which JVM is on show.
    pub(super) fn settle(self, shares_input: bool) {
        let report = self.analysis.report.get_untracked().unwrap_or_default();
        let opened = self.analysis.opened.get_untracked().unwrap_or_default();
        let subjects = Subject::all(&report, &opened.fingerprints);
        self.storing_notes(|now| now.settle(&report, &subjects, shares_input));
    }
}

//! A place for one input and its report.
//!
//! Each input is read by a fresh worker, which takes over only once it has a report. So a refusal,
//! a crash or a Cancel leaves the last report, and the worker behind it, as they were.

use std::rc::Rc;
use std::sync::Arc;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use leptos::task::spawn_local;
use pausetrail_report::{Question, Report};

use super::client::{Client, warm_up};
use super::{Call, Failure, Json, Open, Opened, Progress};
use crate::worker::Ask;

/// Starting the next worker would take a core from the drawing of a report, so it waits.
const DRAWING_MS: u32 = 300;

type Held = StoredValue<Option<Rc<Client>>, LocalStorage>;

#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub report: RwSignal<Option<Arc<Report>>>,
    /// Set anew for each input, just before its first report.
    pub opened: RwSignal<Option<Opened>>,
    /// Present while an input is being read.
    pub progress: RwSignal<Option<Progress>>,
    /// Why the latest input or question came to nothing.
    pub failure: RwSignal<Option<Failure>>,
    /// The question that `report` answers.
    answered: StoredValue<Question>,
    /// The latest question, while the worker is busy with it or with an earlier one.
    wanted: RwSignal<Option<Question>>,
    current: Held,
    reading: Held,
}

impl Slot {
    pub fn new() -> Self {
        Self {
            report: RwSignal::new(None),
            opened: RwSignal::new(None),
            progress: RwSignal::new(None),
            failure: RwSignal::new(None),
            answered: StoredValue::default(),
            wanted: RwSignal::new(None),
            current: StoredValue::new_local(None),
            reading: StoredValue::new_local(None),
        }
    }

    /// Reads an input and reports on all of it. Any reading still under way is abandoned.
    pub fn open(self, open: Open) {
        let client = match Client::start(move |progress| self.progress.set(Some(progress))) {
            Ok(client) => Rc::new(client),
            Err(failure) => return self.failure.set(Some(failure)),
        };
        replace(self.reading, Some(client.clone()));
        self.failure.set(None);
        self.progress.set(Some(Progress::default()));
        spawn_local(async move {
            let outcome = client.open(open).await;
            if !holds(self.reading, &client) {
                return;
            }
            self.reading.set_value(None);
            self.progress.set(None);
            match outcome {
                Ok((opened, Json(report))) => self.adopt(Some(client), Some(opened), Some(report)),
                Err(failure) => self.failure.set(Some(failure)),
            }
            Timeout::new(DRAWING_MS, warm_up).forget();
        });
    }

    pub fn cancel(self) {
        if let Some(client) = self.reading.get_value() {
            client.stop();
        }
    }

    pub fn close(self) {
        replace(self.reading, None);
        self.progress.set(None);
        self.failure.set(None);
        self.adopt(None, None, None);
    }

    /// Replaces the report with the answer to `question`. Questions that pile up are skipped but
    /// for the last, and an answer that is no longer wanted is never shown.
    pub fn ask(self, question: Question) {
        let idle = self.wanted.read_untracked().is_none();
        if idle && *self.answered.read_value() == question {
            return;
        }
        self.wanted.set(Some(question));
        if idle {
            spawn_local(self.answer_questions());
        }
    }

    /// Whether a newer report is on its way.
    pub fn is_busy(self) -> bool {
        self.progress.read().is_some() || self.wanted.read().is_some()
    }

    /// Whether there are events and raw lines behind the report, as there are not behind a link.
    pub fn has_evidence(self) -> bool {
        self.opened.get() == Some(Opened::Evidence)
    }

    /// Calls the worker behind the report. A call that a newer input overtakes is `Stopped`.
    pub async fn call<C: Call>(self, call: C) -> Result<C::Reply, Failure> {
        let client = self.current.get_value().ok_or(Failure::Stopped)?;
        let reply = client.call(call).await;
        if !holds(self.current, &client) {
            return Err(Failure::Stopped);
        }
        if let Err(died @ Failure::Died(_)) = &reply {
            self.failure.set(Some(died.clone()));
        }
        reply
    }

    async fn answer_questions(self) {
        while let Some(question) = self.wanted.get_untracked() {
            let answer = self.call(Ask(question.clone())).await;
            if self.wanted.read_untracked().as_ref() == Some(&question) {
                self.wanted.set(None);
                if let Ok(Json(report)) = answer {
                    self.answered.set_value(question);
                    self.report.set(Some(Arc::new(report)));
                }
            }
        }
    }

    fn adopt(self, client: Option<Rc<Client>>, opened: Option<Opened>, report: Option<Report>) {
        replace(self.current, client);
        self.answered.set_value(Question::default());
        self.opened.set(opened);
        self.report.set(report.map(Arc::new));
    }
}

fn holds(held: Held, client: &Rc<Client>) -> bool {
    held.read_value().as_ref().is_some_and(|held| Rc::ptr_eq(held, client))
}

fn replace(held: Held, client: Option<Rc<Client>>) {
    if let Some(old) = held.get_value() {
        old.stop();
    }
    held.set_value(client);
}

//! One input's report, and the worker behind it.
//!
//! Each input is read by a fresh worker, which takes over only once it has a report. So a refusal,
//! a crash or a Cancel leaves the last report, and the worker behind it, as they were.

use std::rc::Rc;
use std::sync::Arc;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use leptos::task::spawn_local;
use pausetrail_report::Report;

use super::client::warm_up;
use super::holder::Holder;
use crate::protocol::{Ask, Call, Failure, Open, Opened, Progress};

/// Starting the next worker would take a core from the drawing of a report, so it waits.
const DRAWING_MS: u32 = 300;

type Held = StoredValue<Option<Rc<Holder>>, LocalStorage>;

#[derive(Clone, Copy)]
pub(crate) struct Analysis {
    pub report: RwSignal<Option<Arc<Report>>>,
    /// Set anew for each input, just before its first report.
    pub opened: RwSignal<Option<Opened>>,
    /// Present while an input is being read.
    pub progress: RwSignal<Option<Progress>>,
    /// Why the latest input or question came to nothing.
    pub failure: RwSignal<Option<Failure>>,
    /// The question that `report` answers.
    answered: StoredValue<Ask>,
    /// The latest question, while the worker is busy with it or with an earlier one.
    wanted: RwSignal<Option<Ask>>,
    current: Held,
    reading: Held,
}

impl Analysis {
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

    /// Reads an input. `first_ask` sees the report on all of it, and says what to show instead.
    /// `done` hears the outcome, unless a later reading has taken this one's place.
    pub fn open(
        self,
        open: Open,
        first_ask: impl FnOnce(&Report) -> Ask + 'static,
        done: impl FnOnce(Option<Failure>) + 'static,
    ) {
        self.abandon_reading();
        let fail = move |failure: Failure| {
            self.failure.set(Some(failure.clone()));
            Some(failure)
        };
        let holder = match Holder::start(move |progress| self.progress.set(Some(progress))) {
            Ok(holder) => Rc::new(holder),
            Err(failure) => return done(fail(failure)),
        };
        replace(self.reading, Some(holder.clone()));
        self.progress.set(Some(Progress::default()));
        spawn_local(async move {
            let outcome = read(&holder, open, first_ask).await;
            if !holds(self.reading, &holder) {
                return;
            }
            self.reading.set_value(None);
            self.progress.set(None);
            done(outcome.map_or_else(fail, |(opened, ask, report)| {
                replace(self.current, Some(holder));
                self.wanted.set(None);
                self.opened.set(Some(opened));
                self.show(ask, report);
                None
            }));
            Timeout::new(DRAWING_MS, warm_up).forget();
        });
    }

    pub fn cancel(self) {
        if let Some(holder) = self.reading.get_value() {
            holder.stop();
        }
    }

    /// Goes back to the input that the report is of.
    pub fn abandon_reading(self) {
        replace(self.reading, None);
        self.progress.set(None);
        self.failure.set(None);
    }

    /// Takes the report away, and frees its worker.
    pub fn forget(self) {
        replace(self.current, None);
        self.wanted.set(None);
        self.opened.set(None);
        self.report.set(None);
    }

    /// Replaces the report with the answer to a question. Questions that pile up are skipped but
    /// for the last, and an answer that is no longer wanted is never shown.
    pub fn ask(self, ask: Ask) {
        let is_idle = self.wanted.read_untracked().is_none();
        let Some(holder) = self.current.get_value() else { return };
        if is_idle && *self.answered.read_value() == ask {
            return;
        }
        self.wanted.set(Some(ask));
        if is_idle {
            spawn_local(self.answer_questions(holder));
        }
    }

    /// Whether a newer report is on its way.
    pub fn is_busy(self) -> bool {
        self.progress.read().is_some() || self.wanted.read().is_some()
    }

    /// Whether there are events and raw lines behind the report, as there are not behind a link.
    pub fn has_evidence(self) -> bool {
        self.opened.read().as_ref().is_some_and(|opened| opened.has_evidence)
    }

    /// Calls the worker behind the report. A call that a newer input overtakes is `Stopped`.
    pub async fn call<C: Call>(self, call: C) -> Result<C::Reply, Failure> {
        let holder = self.current.get_value().ok_or(Failure::Stopped)?;
        self.heed(&holder, holder.call(call).await)
    }

    fn heed<T>(self, holder: &Rc<Holder>, reply: Result<T, Failure>) -> Result<T, Failure> {
        if !holds(self.current, holder) {
            return Err(Failure::Stopped);
        }
        if let Err(died @ Failure::Died(_)) = &reply {
            self.failure.set(Some(died.clone()));
        }
        reply
    }

    async fn answer_questions(self, holder: Rc<Holder>) {
        while let Some(ask) = self.wanted.get_untracked() {
            let answer = self.heed(&holder, holder.ask(ask.clone()).await);
            if !holds(self.current, &holder) {
                return;
            }
            if self.wanted.read_untracked().as_ref() == Some(&ask) {
                self.wanted.set(None);
                if let Ok(report) = answer {
                    self.show(ask, report);
                }
            }
        }
    }

    fn show(self, ask: Ask, report: Report) {
        self.answered.set_value(ask);
        self.report.set(Some(Arc::new(report)));
    }
}

async fn read(
    holder: &Holder,
    open: Open,
    first_ask: impl FnOnce(&Report) -> Ask,
) -> Result<(Opened, Ask, Report), Failure> {
    let (opened, whole) = holder.open(open).await?;
    let ask = first_ask(&whole);
    let report = if ask == Ask::default() { whole } else { holder.ask(ask.clone()).await? };
    Ok((opened, ask, report))
}

fn holds(held: Held, holder: &Rc<Holder>) -> bool {
    held.read_value().as_ref().is_some_and(|held| Rc::ptr_eq(held, holder))
}

fn replace(held: Held, holder: Option<Rc<Holder>>) {
    if let Some(old) = held.get_value() {
        old.stop();
    }
    held.set_value(holder);
}

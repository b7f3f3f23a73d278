//! All that the user has given, written and chosen, as one value. The report is a function of it.
//!
//! Nothing here touches the browser, so it is tested on the host.

mod addition;
mod history;
mod notes;
mod sources;
#[cfg(test)]
mod tests;
mod view;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use pausetrail_report::Side;
use pausetrail_report::{Assumption, Assumptions, Question, Report};

pub(crate) use self::addition::Addition;
pub(crate) use self::history::{History, ScrollPosition, Step};
pub(crate) use self::notes::{Notebook, Notes, Subject};
pub(crate) use self::sources::{ContentId, Inputs, Kind, Origin, PASTE, Source, Sources};
use self::view::JvmIdentity;
pub(crate) use self::view::{Selection, View};
use crate::protocol::Clock;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Investigation {
    pub sources: Sources,
    /// As typed, so that a field can show it again. A typed request is two of them.
    pub assumptions: BTreeMap<Assumption, String>,
    /// Indexed by [`Side`].
    pub comparison: [Compared; 2],
    pub notebook: Notebook,
    pub view: View,
    pub clock: Clock,
    /// The JVM that `view` is of. Its index may differ once the sources have changed.
    on_show: Option<JvmIdentity>,
}

/// What stands on one side of the comparison.
#[derive(Clone, Debug, Default)]
pub(crate) enum Compared {
    #[default]
    FollowsPage,
    /// The report as it was when it was pinned.
    Pinned(Arc<Report>),
    Log {
        sources: Vec<Source>,
        jvm: Option<usize>,
    },
}

/// A change that Back undoes.
#[derive(Clone, Debug)]
pub(crate) enum Action {
    /// A source with the id of a listed one takes its place.
    Add(Vec<Source>),
    /// Text goes on a line of its own at the end of the box, unless it replaces all that is there.
    Paste {
        pasted: Pasted,
        replaces: bool,
    },
    /// What the box holds after an edit.
    Type(String),
    Remove(Vec<ContentId>),
    /// Shows a source that was set aside, or with no id the user's own evidence.
    Show(Option<ContentId>),
    /// Makes the example a part of the user's own evidence.
    KeepExample,
    /// Says which JVM a source is from, as `LABEL#RUN`, or takes that back.
    Attach {
        source: String,
        jvm: Option<String>,
    },
    /// Empty text takes an assumption back.
    Assume(Assumption, String),
    Compare(Side, Compared),
    Look(Box<View>, Step),
    StartAgain,
}

#[derive(Clone, Debug)]
pub(crate) enum Pasted {
    Text(String),
    /// A link, a saved report, or text that is too long for the box.
    Listed(Source),
}

impl Investigation {
    pub fn apply(&mut self, action: Action) {
        let (shown, evidence) = (self.sources.inputs(), self.sources.evidence());
        match action {
            Action::Add(sources) => self.sources.add(sources),
            Action::Paste { pasted, replaces } => self.sources.paste(pasted, replaces),
            Action::Type(text) => self.sources.edit(&text),
            Action::Remove(ids) => self.sources.remove(&ids),
            Action::Show(id) => self.sources.show(id),
            Action::KeepExample => self.sources.keep_example(),
            Action::Attach { source, jvm } => self.sources.attach(source, jvm),
            Action::Assume(which, text) if text.trim().is_empty() => {
                self.assumptions.remove(&which);
            }
            Action::Assume(which, text) => _ = self.assumptions.insert(which, text),
            Action::Compare(side, compared) => self.comparison[side as usize] = compared,
            Action::Look(view, _) => self.view.change_to(*view),
            Action::StartAgain => {
                (self.sources, self.comparison) = Default::default();
                (self.assumptions, self.view, self.on_show) = Default::default();
            }
        }
        self.sources.tidy();
        // What was said of one log must not bend the report of another.
        if self.sources.evidence().replaces(&evidence) {
            self.assumptions.clear();
        }
        if self.sources.inputs().replaces(&shown) {
            (self.view, self.on_show) = Default::default();
        }
    }

    pub fn question(&self) -> Question {
        self.question_in(&self.view)
    }

    /// What to ask of new input, given its first report.
    pub fn question_for(&self, report: &Report) -> Question {
        self.question_in(&self.view_of(report))
    }

    /// Moves the view over to the report of new input.
    pub fn carry_view(&mut self, report: &Report) {
        self.view = self.view_of(report);
    }

    /// Notes which JVM is on show, and opens its decision record. `shares_input` says that the
    /// report is of new input, which has a source in common with the last.
    pub fn settle(&mut self, report: &Report, subjects: &[Subject], shares_input: bool) {
        self.on_show = JvmIdentity::in_focus(report);
        self.notebook.follow(subjects, report.focus, shares_input);
    }

    fn view_of(&self, report: &Report) -> View {
        let index = self.on_show.as_ref().and_then(|jvm| jvm.find(report));
        let has_notes = self.notebook.current().is_some();
        index.map(|index| self.view.carried(report, index, has_notes)).unwrap_or_default()
    }

    fn question_in(&self, view: &View) -> Question {
        let mut assumptions = Assumptions::default();
        for (&which, text) in &self.assumptions {
            // The field explains a mistake, and the report does without it.
            let _ = pausetrail_analyze::assume(&mut assumptions, which, text);
        }
        Question { focus: view.jvm, window: view.window, assumptions }
    }
}

impl PartialEq for Compared {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::FollowsPage, Self::FollowsPage) => true,
            (Self::Pinned(a), Self::Pinned(b)) => Arc::ptr_eq(a, b),
            (Self::Log { sources: a, jvm: i }, Self::Log { sources: b, jvm: j }) => {
                (a, i) == (b, j)
            }
            _ => false,
        }
    }
}

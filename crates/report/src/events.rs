//! The event table. It is asked for a page at a time, and is no part of a saved report.

use pausetrail_model::{Bytes, Moment, Nanos, PauseKind, Span};

use crate::{Location, Report};

report_types! {
    /// Which events of a JVM to list, and in what order.
    #[derive(Default)]
    pub struct EventQuery {
        pub jvm: usize,
        pub window: Option<Span>,
        /// Empty means all.
        pub kinds: Vec<EventKind>,
        /// Keeps the events whose cause or operation is exactly this. Empty is one with no name.
        pub cause: Option<String>,
        /// Keeps the events whose cause, operation or notes contain this, in any letter case.
        pub text: String,
        pub at_least: Option<Nanos>,
        pub shorter_than: Option<Nanos>,
        pub sort: EventSort,
        pub descending: bool,
    }

    #[derive(Default)]
    pub enum EventSort {
        #[default]
        Time,
        Kind,
        Cause,
        Duration,
        HeapAfter,
        Freed,
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    #[serde(rename_all = "kebab-case")]
    pub enum EventKind {
        Pause(PauseKind),
        Cycle,
        Safepoint,
        Stall,
    }

    pub struct EventRow {
        pub kind: EventKind,
        pub at: Moment,
        pub duration: Option<Nanos>,
        pub gc_id: Option<u32>,
        /// The cause, the safepoint's operation, or the stalled thread.
        pub cause: Option<String>,
        /// What the JVM stated about it, such as "evacuation failure" or "aborted".
        pub notes: Vec<String>,
        pub before: Option<Bytes>,
        pub after: Option<Bytes>,
        pub capacity: Option<Bytes>,
        pub time_to_safepoint: Option<Nanos>,
        pub phases: Vec<(String, Nanos)>,
        /// User, sys and real.
        pub cpu: Option<[Nanos; 3]>,
        pub location: Location,
    }
}

impl Report {
    /// For each JVM, the query that lists all the events behind this report.
    pub fn event_queries(&self) -> Vec<EventQuery> {
        let jvms = self.jvms.iter().enumerate();
        jvms.map(|(jvm, it)| EventQuery { jvm, window: it.window, ..EventQuery::default() })
            .collect()
    }
}

impl EventKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Pause(kind) => kind.label(),
            Self::Cycle => "Concurrent cycle",
            Self::Safepoint => "Safepoint",
            Self::Stall => "Stall",
        }
    }
}

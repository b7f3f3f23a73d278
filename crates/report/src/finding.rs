//! The verdict and the findings behind it.

use pausetrail_model::{Bytes, Moment, Nanos, Share, Span};

use crate::{FindingId, GateFigures, Location};

report_types! {
    #[derive(Default)]
    pub struct Verdict {
        pub status: Status,
        /// Words: the diagnosis, in at most 140 characters.
        #[serde(default)]
        pub headline: String,
        /// Words: the story, in at most three sentences.
        pub summary: String,
        /// Words: at most three things to do, in order.
        pub next_steps: Vec<Step>,
        /// How many JVMs the input has, and how many of them have more than a note.
        pub jvms: u32,
        pub jvms_in_trouble: u32,
        /// Absent from the reports and links of the first release.
        #[serde(default)]
        pub gate: Option<GateFigures>,
    }

    #[derive(Default)]
    pub enum Status {
        Healthy = "healthy",
        #[default]
        Inconclusive = "inconclusive",
        Warning = "warning",
        Critical = "critical",
    }

    #[derive(Default)]
    pub enum Severity {
        #[default]
        Note = "note",
        Warning = "warning",
        Critical = "critical",
    }

    #[derive(Default)]
    pub struct Finding {
        /// Stable across releases, such as `heap-exhaustion`.
        pub id: FindingId,
        pub severity: Severity,
        /// The index of the JVM.
        pub jvm: usize,
        /// The measurements that the words are written from, in the order that the finding declares.
        pub facts: Vec<NamedFact>,
        pub evidence: Vec<Location>,
        /// When it happened.
        pub span: Option<Span>,
        /// Words: the finding of the same JVM that this one is a symptom of.
        pub explained_by: Option<FindingId>,
        /// Words: what the verdict would say if this finding led it.
        #[serde(default)]
        pub headline: String,
        /// Words.
        pub title: String,
        /// Words: what was seen, with the numbers.
        pub seen: String,
        /// Words.
        pub does_not_prove: String,
        /// Words.
        pub next_steps: Vec<Step>,
        /// Words.
        pub refuted_by: String,
    }

    /// Something to do next.
    #[derive(Default)]
    pub struct Step {
        pub action: String,
        /// A command or JVM flags to copy, right for this JDK and collector.
        pub command: Option<String>,
        /// What it costs the running JVM.
        pub cost: String,
        #[serde(default)]
        pub purpose: Purpose,
        /// It changes the JVM's flags, and so takes a restart.
        #[serde(default)]
        pub sets_flags: bool,
        /// The JVM's own flags that go, where they are known. `command` has those to add.
        #[serde(default)]
        pub removes: Vec<String>,
    }

    /// What a step is for, in the order in which an incident needs them.
    #[derive(Default)]
    pub enum Purpose {
        /// Stops the harm.
        Now = "Now",
        /// Confirms the cause, or finds the culprit.
        #[default]
        Confirm = "Confirm",
        Fix = "Fix",
    }

    pub struct NamedFact {
        pub name: String,
        /// Null when the evidence does not show it.
        pub value: Option<Fact>,
    }

    #[serde(rename_all = "snake_case")]
    pub enum Fact {
        Flag(bool),
        Count(u64),
        #[serde(rename = "ms")]
        Time(Nanos),
        Bytes(Bytes),
        Share(Share),
        #[serde(rename = "at_s")]
        Moment(Moment),
        /// A word of the JVM's own vocabulary: a cause, a phase, an operation or a flag's name.
        Term(String),
        /// Private: a thread, class or method name.
        Name(String),
    }
}

/// The value alone. A moment is given in seconds, since only its JVM's clock can date it.
impl std::fmt::Display for Fact {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Flag(flag) => f.pad(if *flag { "yes" } else { "no" }),
            Self::Count(count) => pausetrail_model::Count(*count).fmt(f),
            Self::Time(time) => time.fmt(f),
            Self::Bytes(bytes) => bytes.fmt(f),
            Self::Share(share) => share.fmt(f),
            Self::Moment(moment) => f.pad(&format!("{:.3} s", moment.secs())),
            Self::Term(text) | Self::Name(text) => f.pad(text),
        }
    }
}

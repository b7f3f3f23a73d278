//! What counters, recordings and histograms add to the log.

use pausetrail_model::{Bytes, EvidenceKind, Nanos, Share, Span};

use crate::{Location, Step};

mod assumptions;
mod requests;

pub use assumptions::*;
pub use requests::*;

report_types! {
    #[derive(Default)]
    pub struct EvidenceView {
        /// One for jstat and one for the beans, where they are present.
        pub counters: Vec<CounterWindow>,
        pub cross_check: Vec<CrossCheck>,
        /// What diagnostic tools did to the JVM, as each layer shows it.
        pub observer: Vec<ObserverRow>,
        pub stacks: Vec<StackAnswer>,
        pub histogram: Option<HistogramView>,
        /// Words: all of the above, and what the evidence can prove, ready to draw.
        pub panels: Vec<Panel>,
    }

    /// What cumulative counters added between their first reading and their last.
    pub struct CounterWindow {
        pub layer: EvidenceKind,
        /// With one reading, the counters are totals since the JVM started.
        pub readings: u64,
        #[serde(rename = "length_ms")]
        pub length: Option<Nanos>,
        /// The readings carry no time, so `length` rests on an interval, given or still to give.
        pub needs_interval: bool,
        /// False where the readings hold counts alone. Every time below is then zero.
        pub has_times: bool,
        pub counters: Vec<CounterRow>,
        pub spaces: Vec<SpaceRow>,
        /// Causes that the readings name. jstat shows only the last one before each row.
        pub causes: Vec<CauseCount>,
        pub location: Location,
    }

    pub struct CounterRow {
        /// A jstat column or a bean.
        pub name: String,
        pub counts: Counted,
        pub count: u64,
        #[serde(rename = "time_ms")]
        pub time: Nanos,
    }

    /// What raises a counter, which depends on the collector.
    pub enum Counted {
        YoungPauses,
        FullPauses,
        /// The pauses inside concurrent cycles.
        CyclePauses,
        /// jstat's FGC under CMS on JDK 8.
        FullAndCyclePauses,
        /// The `ConcurrentMarkSweep` bean.
        FullPausesAndCycles,
        /// Whole cycles, whose time is mostly concurrent.
        Cycles,
        /// jstat's FGC under Shenandoah: every phase, concurrent or not.
        Phases,
        Unknown,
    }

    /// Occupancy at the instants of the readings. Shares are of committed space.
    pub struct SpaceRow {
        pub space: Space,
        pub first: Share,
        pub last: Share,
        pub lowest: Share,
        pub highest: Share,
        #[serde(rename = "last_used_bytes")]
        pub last_used: Option<Bytes>,
    }

    pub enum Space {
        Eden,
        Old,
        Metaspace,
    }

    pub struct CauseCount {
        pub cause: String,
        pub count: u64,
    }

    /// One counter beside what the log implies for the same window.
    pub struct CrossCheck {
        pub layer: EvidenceKind,
        /// What the layer counted.
        pub counter: CounterRow,
        pub implied_count: u64,
        #[serde(rename = "implied_time_ms")]
        pub implied_time: Option<Nanos>,
        pub agreement: Agreement,
    }

    pub enum Agreement {
        Agrees,
        /// The counts differ by no more than the collections at the window's edges.
        AgreesButForEdges,
        /// The counter counts something else under this collector.
        Expected,
        /// The log lacks collections that the layer counted.
        MissingFromLog,
        /// The layer lacks collections that the log has.
        MissingFromLayer,
        /// The counts agree and the times do not.
        TimesDiffer,
        /// The readings cannot be placed within the log.
        NoCommonWindow,
    }

    pub struct ObserverRow {
        pub layer: EvidenceKind,
        /// A cause, a VM operation or a counter.
        pub shown_as: String,
        pub count: u64,
        #[serde(rename = "time_ms")]
        pub time: Nanos,
        pub location: Location,
    }

    pub struct StackAnswer {
        pub question: StackQuestion,
        /// All samples that bear on the question. `rows` holds the commonest stacks.
        pub samples: u64,
        /// No sample fell inside a slow safepoint's wait, so these are from the moments before.
        pub circumstantial: bool,
        pub rows: Vec<StackRow>,
    }

    pub enum StackQuestion {
        SystemGcCallers,
        Allocation,
        BeforeSlowSafepoints,
    }

    pub struct StackRow {
        /// Private: the class allocated, or else the thread.
        pub subject: String,
        /// Private: innermost first.
        pub frames: Vec<String>,
        pub samples: u64,
        /// An estimate of the bytes allocated.
        #[serde(rename = "weight_bytes")]
        pub weight: Option<Bytes>,
        /// Of all weight, or else of all samples.
        pub share: Share,
    }

    pub struct HistogramView {
        pub histograms: u64,
        /// Of the last histogram: its total, or else the sum of the rows that it has.
        #[serde(rename = "size_bytes")]
        pub size: Bytes,
        pub cut_short: bool,
        pub largest: Vec<ClassRow>,
        /// From the first histogram to the last. Its rows hold the increase.
        pub grown: Vec<ClassRow>,
        #[serde(rename = "first_size_bytes")]
        pub first_size: Bytes,
        pub first: Location,
        pub last: Location,
    }

    pub struct ClassRow {
        /// Private.
        pub class: String,
        pub instances: u64,
        #[serde(rename = "size_bytes")]
        pub size: Bytes,
    }

    /// A titled block: paragraphs, then a table if it has rows, then small print, then a step.
    #[derive(Default)]
    pub struct Panel {
        pub title: String,
        /// The conclusion comes first.
        pub paragraphs: Vec<String>,
        pub columns: Vec<PanelColumn>,
        pub rows: Vec<PanelRow>,
        /// The limits of the evidence.
        pub notes: Vec<String>,
        pub step: Option<Step>,
        /// What the user may correct here.
        pub assumptions: Vec<AssumptionRow>,
    }

    pub struct PanelColumn {
        pub title: String,
        pub kind: CellKind,
    }

    pub enum CellKind {
        Text,
        Number,
        /// Names from the program. A stack has one method on each line.
        Code,
    }

    #[derive(Default)]
    pub struct PanelRow {
        pub cells: Vec<String>,
        /// The row shows trouble or a gap in the evidence.
        pub flagged: bool,
        pub span: Option<Span>,
        pub location: Option<Location>,
    }
}

impl Counted {
    /// Whether Full GCs raise the counter, whatever else does.
    pub fn includes_full_gcs(self) -> bool {
        matches!(self, Self::FullPauses | Self::FullAndCyclePauses | Self::FullPausesAndCycles)
    }

    /// Whether all of the counter's time is stopped time.
    pub fn is_pauses(self) -> bool {
        matches!(
            self,
            Self::YoungPauses | Self::FullPauses | Self::CyclePauses | Self::FullAndCyclePauses
        )
    }
}

impl CounterWindow {
    /// The count and time of the counters that `wanted` picks, if there are any.
    pub fn sum(&self, wanted: impl Fn(Counted) -> bool) -> Option<(u64, Nanos)> {
        let rows = self.counters.iter().filter(|row| wanted(row.counts));
        rows.map(|row| (row.count, row.time)).reduce(|a, b| (a.0.saturating_add(b.0), a.1 + b.1))
    }

    /// The same for the counters of one kind.
    pub fn sum_of(&self, kind: Counted) -> Option<(u64, Nanos)> {
        self.sum(|counts| counts == kind)
    }

    /// The share of the window spent in GC pauses.
    pub fn paused_share(&self) -> Option<Share> {
        self.sum(Counted::is_pauses).filter(|_| self.has_times)?.1.share_of(self.length?)
    }

    pub fn space(&self, space: Space) -> Option<&SpaceRow> {
        self.spaces.iter().find(|row| row.space == space)
    }
}

impl Panel {
    pub fn say(&mut self, paragraph: impl Into<String>) {
        self.paragraphs.push(paragraph.into());
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }
}

impl Agreement {
    pub fn is_gap(self) -> bool {
        matches!(self, Self::MissingFromLog | Self::MissingFromLayer | Self::TimesDiffer)
    }
}

//! What a link holds of counters, recordings and histograms.

use super::EvidenceSection;
use crate::sections::prelude::*;

records! { EvidenceSection;
    EvidenceView {
        counters: List<EvidenceSection>,
        cross_check: List<EvidenceSection>,
        observer: List<EvidenceSection>,
        stacks: List<EvidenceSection>,
        histogram: Maybe<EvidenceSection>,
        .. others
    }
    CounterWindow {
        layer: Plain,
        readings: Int,
        length: Maybe<Time>,
        needs_interval: Bit,
        has_times: Bit,
        counters: List<EvidenceSection>,
        spaces: List<EvidenceSection>,
        causes: List<EvidenceSection>,
        location: Plain,
    }
    CounterRow { name: Term, counts: Plain, count: Int, time: Time, }
    SpaceRow {
        space: Plain,
        first: Ratio,
        last: Ratio,
        lowest: Ratio,
        highest: Ratio,
        last_used: Maybe<Size>,
    }
    CauseCount { cause: Term, count: Int, }
    CrossCheck {
        layer: Plain,
        counter: EvidenceSection,
        implied_count: Int,
        implied_time: Maybe<Time>,
        agreement: Plain,
    }
    ObserverRow { layer: Plain, shown_as: Term, count: Int, time: Time, location: Plain, }
    StackAnswer { question: Plain, samples: Int, circumstantial: Bit, rows: List<EvidenceSection>, }
    StackRow {
        subject: CodeName,
        frames: List<CodeName>,
        samples: Int,
        weight: Maybe<Size>,
        share: Ratio,
    }
    HistogramView {
        histograms: Int,
        size: Size,
        cut_short: Bit,
        largest: List<EvidenceSection>,
        grown: List<EvidenceSection>,
        first_size: Size,
        first: Plain,
        last: Plain,
    }
    ClassRow { class: CodeName, instances: Int, size: Size, }
}

//! Before and after, side by side and normalised by time.

use crate::{Fact, Severity, Status};

report_types! {
    #[derive(Default)]
    pub struct Comparison {
        pub before: Status,
        pub after: Status,
        /// Words.
        pub summary: String,
        pub rows: Vec<ComparisonRow>,
        pub findings: Vec<FindingChange>,
        pub flags: Vec<FlagChange>,
        pub caveats: Vec<Caveat>,
        /// The side that the report around this comparison is of, where that is known.
        pub shown: Option<Side>,
    }

    pub enum Side {
        Before,
        After,
    }

    pub struct ComparisonRow {
        pub measure: Measure,
        pub before: Option<Fact>,
        pub after: Option<Fact>,
        pub change: Change,
    }

    pub enum Measure {
        Observed = "Time observed",
        PausesPerHour = "Pauses an hour",
        FullGcsPerHour = "Full GCs an hour",
        MedianPause = "Median pause",
        P99Pause = "p99 pause",
        MaxPause = "Longest pause",
        PausedShare = "Share of time paused",
        P99TimeToSafepoint = "p99 time to safepoint",
        MaxTimeToSafepoint = "Longest time to safepoint",
        AllocationRate = "Allocation a second",
        PromotionRate = "Promotion a second",
        LiveSet = "Largest live set",
        Headroom = "Heap left free",
        HeapGrowth = "Heap growth an hour",
        MetaspaceGrowth = "Metaspace growth an hour",
        MedianRequest = "Median request",
        SlowestRequest = "Slowest request",
        RequestsSlowedByStops = "Requests slowed by stops",
    }

    pub enum Change {
        Better = "better",
        Worse = "worse",
        /// Too small a difference to tell from noise.
        Similar = "similar",
        /// Differs, and is neither good nor bad in itself.
        Different = "different",
        /// One side did not record it.
        Unknown = "not recorded",
    }

    /// A finding on either side. A side that lacks it is null.
    pub struct FindingChange {
        pub id: crate::FindingId,
        pub before: Option<Severity>,
        pub after: Option<Severity>,
    }

    pub struct FlagChange {
        pub name: String,
        /// Private.
        pub before: Option<String>,
        /// Private.
        pub after: Option<String>,
    }

    /// A reason to doubt a comparison.
    pub enum Caveat {
        LoadDiffers,
        TooShort,
        OnlyRestarted,
        NoTimes,
        EvidenceDiffers,
        IncludesToolCollections,
        GrowthGoesOn,
        StillFull,
        LeakNotRuledOut,
    }
}

impl Caveat {
    pub fn message(self) -> &'static str {
        match self {
            Self::GrowthGoesOn => {
                "Use rises as it did in the leak. A larger limit only postpones the failure."
            }
            Self::StillFull => {
                "A space that is full cannot grow, so it hides a leak. Compare a run that has room."
            }
            Self::LeakNotRuledOut => {
                "Only a floor that stays level, for as long as the leak took to show, proves it gone."
            }
            Self::LoadDiffers => {
                "The allocation rates differ, so the load may too. Compare at the same load."
            }
            Self::TooShort => {
                "A side is too short to tell. Run for longer than the trouble took to appear."
            }
            Self::OnlyRestarted => {
                "The JVM was restarted, and the input shows no other change. A fresh heap looks better whether or not anything was fixed."
            }
            Self::NoTimes => "A side has no times, so its counts cannot be turned into rates.",
            Self::EvidenceDiffers => {
                "The sides did not record the same things, so a finding may be missing only because its evidence is."
            }
            Self::IncludesToolCollections => {
                "The figures include collections that a diagnostic tool caused."
            }
        }
    }
}

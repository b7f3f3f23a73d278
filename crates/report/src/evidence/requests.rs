//! Slow requests set against the stops of one JVM.

use pausetrail_model::{Nanos, RequestStamp, Share, Span, TimeUnit, WallTime};

use crate::{Basis, Location, Panel};

report_types! {
    #[derive(Default)]
    pub struct RequestsView {
        pub conclusion: RequestsConclusion,
        pub requests: u64,
        /// The median. What a request took beyond it is its delay.
        #[serde(rename = "usual_ms")]
        pub usual: Nanos,
        /// Slow requests in the time that the evidence covers. The counts below are of these.
        pub slow: u64,
        /// Slow requests at other times, of which nothing can be said.
        pub uncovered: u64,
        /// Those that overlap any stop, however short.
        pub overlapping: u64,
        /// Those for which stops make up at least half of the delay.
        pub explained: u64,
        /// Those that GC pauses alone explain, without other safepoints or the wait for threads.
        pub explained_by_gc: u64,
        /// How many would be explained if the same requests had come at random times.
        pub explained_by_chance: f64,
        /// How much of all their delay the JVM was stopped.
        #[serde(default)]
        pub stopped_share: Option<Share>,
        /// Of the rest, those that a recording shows waiting for one lock or pool.
        #[serde(default)]
        pub waits: Option<RequestWaits>,
        /// The evidence shows safepoints too, not GC pauses alone.
        pub sees_safepoints: bool,
        pub reading: RequestReading,
        /// With a doubtful clock: stops would explain the requests if they were this much later.
        #[serde(rename = "better_shift_ms")]
        pub better_shift: Option<Nanos>,
        /// The slowest, slowest first.
        pub rows: Vec<SlowRequest>,
        /// Words: the answer in one sentence.
        pub summary: String,
        /// Words: the answer, the requests and the assumptions, ready to draw.
        pub panel: Panel,
    }

    #[derive(Default)]
    pub enum RequestsConclusion {
        /// Stops explain most slow requests, and far more than chance would.
        Stops,
        /// Stops explain some, and more than chance would.
        SomeStops,
        /// Stops explain few or none, but are a notable part of their delay.
        PartlyStops,
        /// Stops explain few or none, and are little of their delay.
        NotStops,
        /// The JVM is stopped so often that any request would overlap a stop.
        LikeChance,
        /// Stops would explain them under another zone or skew than the one assumed.
        DoubtfulClock,
        /// The unit that was assumed for the durations does not fit the evidence.
        DoubtfulUnit,
        NoneSlow,
        /// The evidence covers too little of the time of the requests.
        NoCommonTime,
        /// The log has uptimes and no dates.
        NeedsJvmStart,
        /// The time that was typed in cannot be read.
        UnreadTime,
        /// No stop has a time.
        #[default]
        NoTimedStops,
    }

    /// How the requests were put on the JVM's clock.
    #[derive(Copy, Default)]
    pub struct RequestReading {
        pub stamp: (RequestStamp, Basis),
        pub unit: (TimeUnit, Basis),
        #[serde(rename = "utc_offset_s")]
        pub utc_offset_secs: (i32, Basis),
        #[serde(rename = "skew_ms")]
        pub skew: (Nanos, Basis),
        #[serde(rename = "slow_ms")]
        pub slow: (Nanos, Basis),
        #[serde(rename = "jvm_start_epoch_s")]
        pub jvm_start: Option<WallTime>,
        /// Times have no fraction, so each request may lie up to a second later.
        pub whole_seconds: bool,
    }

    pub struct RequestWaits {
        /// Private: the method in which they wait.
        pub site: String,
        /// Those that hold one wait of at least half their delay.
        pub explained: u64,
        /// How many would if the same requests had come at random times.
        pub explained_by_chance: f64,
    }

    pub struct SlowRequest {
        pub span: Span,
        /// How many stops it overlaps, and for how long.
        pub stops: u64,
        #[serde(rename = "stopped_ms")]
        pub stopped: Nanos,
        /// The kind of pause, or the VM operation, that overlaps it most.
        pub main_stop: Option<String>,
        pub explained: bool,
        /// Absent for a request that was typed in.
        pub location: Option<Location>,
    }
}

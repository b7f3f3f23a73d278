//! What the cells of one row say, given the names of their columns.

use pausetrail_model::{
    Bytes, Cause, Collector, JdkRange, JstatSample, Jvm, Nanos, Share, SpaceUse, Tally,
};

use crate::limits::MOST_COUNTED;

pub(super) struct Row<'a> {
    pub columns: &'a [String],
    pub cells: &'a [Option<f64>],
}

impl Row<'_> {
    /// `None` if there is no such column, and `Some(None)` if it holds a dash.
    fn cell(&self, column: &str) -> Option<Option<f64>> {
        self.cells.get(self.columns.iter().position(|name| name == column)?).copied()
    }

    pub fn get(&self, column: &str) -> Option<f64> {
        self.cell(column).flatten()
    }

    pub fn time(&self, column: &str) -> Option<Nanos> {
        self.get(column).map(Nanos::from_secs_f64)
    }

    /// `None` unless the cells fit their columns: whole counts, and times that add up.
    pub fn sample(&self) -> Option<JstatSample> {
        /// Each of the four times is rounded to a millisecond.
        const ROUNDING: Nanos = Nanos::from_millis(3);
        let [mut young, full, concurrent] = ["YGCT", "FGCT", "CGCT"].map(|it| self.time(it));
        let parts: Nanos = [young, full, concurrent].into_iter().flatten().sum();
        match self.time("GCT") {
            Some(total) if self.cell("YGCT").is_none() => {
                young = Some((total - parts).max(Nanos::ZERO))
            }
            Some(total) if (total - parts).abs() > ROUNDING => return None,
            _ => {}
        }
        let counts = ["YGC", "FGC", "CGC"].map(|column| self.get(column));
        let whole =
            counts.iter().flatten().all(|&count| count.fract() == 0.0 && count < MOST_COUNTED);
        let tally = |count: Option<f64>, time: Option<Nanos>| {
            Some(Tally { count: count? as u64, time: time.unwrap_or_default() })
        };
        (whole && self.cells.len() == self.columns.len() && counts != [None; 3]).then(|| {
            JstatSample {
                young: tally(counts[0], young),
                full: tally(counts[1], full),
                concurrent: tally(counts[2], concurrent),
                has_times: young.or(full).or(concurrent).is_some(),
                eden: self.space(["E", "EU", "EC"]),
                old: self.space(["O", "OU", "OC"]),
                metaspace: self.space(["M", "MU", "MC"]),
                ..JstatSample::default()
            }
        })
    }

    fn space(&self, columns: [&str; 3]) -> SpaceUse {
        let [percent, used, committed] = columns.map(|column| self.get(column));
        SpaceUse {
            fullness: percent.map(|it| Share(it / 100.0)).or_else(|| Share::of(used?, committed?)),
            used: used.map(|kib| Bytes::from_kib(1).scaled(kib)),
        }
    }

    /// What the dashes, the columns and the cause give away.
    pub fn jvm(&self, cause: Option<&Cause>) -> Jvm {
        let dash = |column| self.cell(column) == Some(None);
        let cause = cause.map_or("", Cause::name);
        let no_eden = dash("E") || dash("EC") || self.get("EC") == Some(0.0);
        let collector = if dash("YGC") || dash("FGC") {
            Some(Collector::Zgc)
        } else if no_eden && self.get("YGC") == Some(0.0) || cause == "Concurrent GC" {
            Some(Collector::Shenandoah)
        } else if cause.starts_with("G1 ")
            || self.get("S0C") == Some(0.0) && self.get("S1C") > Some(0.0)
        {
            Some(Collector::G1)
        } else if cause.starts_with("CMS ") {
            Some(Collector::Cms)
        } else {
            (cause == "Ergonomics").then_some(Collector::Parallel)
        };
        // JDK 9 and 10 lack the column too, but advice for them would fail on the likelier 8.
        let lacks_cgc = self.cell("FGC").is_some() && self.cell("CGC").is_none();
        Jvm {
            collector,
            generational: dash("FGC") && !dash("YGC"),
            jdk: if lacks_cgc { JdkRange::until(8) } else { JdkRange::default() },
            ..Jvm::default()
        }
    }
}

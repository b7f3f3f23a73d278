//! Small pieces of wording that every view shares.

use pausetrail_model::{Count, Span, plural};

use crate::{Distribution, JvmReport, Location, ReportClock};

/// Such as `gc.log:8, 12; out.txt:3`.
pub fn places(locations: &[Location]) -> String {
    let files = locations.chunk_by(|a, b| a.file == b.file).map(|same_file| {
        let file = match same_file[0].file.as_str() {
            "-" => "stdin",
            file => file,
        };
        let lines = same_file.iter().filter_map(|location| Some(location.line?.to_string()));
        match lines.collect::<Vec<_>>().join(", ") {
            lines if lines.is_empty() => file.to_owned(),
            lines => format!("{file}:{lines}"),
        }
    });
    files.collect::<Vec<_>>().join("; ")
}

/// When a span begins and ends, and how long it is.
pub fn period(clock: ReportClock, span: Span) -> String {
    let ends = clock.describe_span(span);
    if clock.is_timed() && span.from < span.to {
        format!("{ends} ({})", span.length())
    } else {
        ends
    }
}

/// How many there were, and how long they took.
pub fn spread(Distribution { count, total, median, p99, max, .. }: Distribution) -> String {
    format!("{} taking {total}; median {median}, p99 {p99}, longest {max}", Count(count))
}

/// The collector and JDK, then the name if the input gave one.
pub fn identity(jvm: &JvmReport) -> String {
    match jvm.name().as_str() {
        "" | "-" => jvm.runtime(),
        name => format!("{}; {name}", jvm.runtime()),
    }
}

/// The pauses of a JVM in one line, if it had any.
pub fn headline_numbers(jvm: &JvmReport) -> Option<String> {
    let pauses = spread(jvm.metrics.pauses?);
    let share = jvm.metrics.paused_share.map(|share| format!("; {share} of the time"));
    let full_gcs = plural(jvm.totals.full_gcs, "Full GC");
    Some(format!("{pauses}{}; {full_gcs}", share.unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_of_one_file_are_listed_together() {
        let at = |file: &str, line| Location { file: file.into(), line };
        let cited = [at("gc.log", Some(8)), at("gc.log", Some(12)), at("a.jfr", None)];
        assert_eq!(places(&cited), "gc.log:8, 12; a.jfr");
    }
}

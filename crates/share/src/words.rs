//! Small pieces of wording that the exports and the page share.

use pausetrail_model::{Count, Span, is_bidi_control};
use pausetrail_report::{Distribution, JvmReport, Location, ReportClock};

/// `text` on one line, with every character that a terminal would obey made visible.
pub fn printable(text: &str) -> String {
    let visible = |c: char| match c {
        '\t' | '\n' | '\r' => ' ',
        _ if is_control(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(visible).collect()
}

/// Control characters, line separators, and the marks that reverse the direction of text.
pub(crate) fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') || is_bidi_control(c)
}

/// The collector and JDK, then the name if the input gave one.
pub(crate) fn identity(jvm: &JvmReport) -> String {
    match jvm.name().as_str() {
        "" | "-" => jvm.runtime(),
        name => format!("{}; {name}", jvm.runtime()),
    }
}

pub(crate) fn place(location: &Location) -> String {
    places(std::slice::from_ref(location))
}

/// Such as `gc.log:8, 12; out.txt:3`.
pub(crate) fn places(locations: &[Location]) -> String {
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
pub(crate) fn spread(Distribution { count, total, median, p99, max, .. }: Distribution) -> String {
    format!("{} taking {total}; median {median}, p99 {p99}, longest {max}", Count(count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_a_terminal_obeys_is_printable() {
        assert_eq!(printable("a\x1b[2J\u{9b}\x07\u{202e}é\r\nb"), "a�[2J���é  b");
    }

    #[test]
    fn lines_of_one_file_are_listed_together() {
        let at = |file: &str, line| Location { file: file.into(), line };
        let cited = [at("gc.log", Some(8)), at("gc.log", Some(12)), at("a.jfr", None)];
        assert_eq!(places(&cited), "gc.log:8, 12; a.jfr");
    }
}

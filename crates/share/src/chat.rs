//! A few lines for an incident channel.

use pausetrail_model::plural;
use pausetrail_report::{Report, Severity};

use crate::sections::headline_numbers;
use crate::words::{period, printable};

const FINDINGS: usize = 3;

/// The verdict, its numbers, the worst findings and the next step, then `link` if there is one.
pub fn to_chat(report: &Report, link: Option<&str>) -> String {
    let status = report.verdict.status.label().to_uppercase();
    let mut lines = vec![format!("{status}: {}", report.verdict.summary)];
    lines.extend(report.comparison.iter().map(|it| format!("Before and after: {}", it.summary)));
    if let Some(jvm) = report.focused() {
        let when = jvm.window.or(jvm.span).filter(|_| jvm.clock.is_timed());
        let when = when.map(|span| format!(", {}", period(jvm.clock, span)));
        lines.push(format!("JVM: {}{}", jvm.runtime(), when.unwrap_or_default()));
        lines.extend(headline_numbers(jvm).map(|numbers| format!("Pauses: {numbers}")));
    }
    lines.extend(report.requests.iter().map(|requests| format!("Requests: {}", requests.summary)));

    let findings = report.findings_of(report.focus);
    let findings: Vec<_> = findings.filter(|it| it.severity > Severity::Note).collect();
    let listed = findings.iter().take(FINDINGS);
    lines.extend(listed.map(|it| format!("• {} ({})", it.title, it.severity.label())));
    if findings.len() > FINDINGS {
        lines.push(format!("• and {}", plural((findings.len() - FINDINGS) as u64, "more finding")));
    }
    let mut lines: Vec<String> = lines.iter().map(|line| inert(line)).collect();

    let steps = findings.iter().flat_map(|finding| &finding.next_steps);
    if let Some(step) = steps.chain(&report.verdict.next_steps).next() {
        let command = step.command.as_ref().map(|it| format!(" `{}`", inert(it)));
        lines.push(format!("Next: {}{}", inert(&step.action), command.unwrap_or_default()));
    }
    lines.extend(link.map(printable));
    lines.join("\n") + "\n"
}

/// Chat tools have no escape character, so look-alikes stand in for what would start a mention,
/// a tag or a disguised link.
fn inert(text: &str) -> String {
    let text = printable(text).replace("](", "] (").replace('`', "'");
    let starts_number = |at: usize| text[at + 1..].starts_with(|c: char| c.is_ascii_digit());
    let harmless = |(at, c)| match c {
        '@' => '＠',
        '<' if !starts_number(at) => '‹',
        _ => c,
    };
    text.char_indices().map(harmless).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_page_the_channel_or_disguise_a_link() {
        assert_eq!(inert("<!channel> @here [ok](https://x)"), "‹!channel> ＠here [ok] (https://x)");
        assert_eq!(inert("<0.01% of the time"), "<0.01% of the time");
    }
}

//! A few lines for an incident channel.

use pausetrail_report::{Report, period};

use crate::words::printable;

/// The diagnosis, its story and the next steps, then `link` if there is one.
pub fn to_chat(report: &Report, link: Option<&str>) -> String {
    let verdict = &report.verdict;
    let status = verdict.status.label().to_uppercase();
    let mut lines = vec![format!("{status}: {}", verdict.headline), verdict.summary.clone()];
    lines.extend(report.comparison.iter().map(|it| format!("Before and after: {}", it.summary)));
    if let Some(jvm) = report.focused() {
        let when = jvm.window.or(jvm.span).filter(|_| jvm.clock.is_timed());
        let when = when.map(|span| format!(", {}", period(jvm.clock, span)));
        lines.push(format!("JVM: {}{}", jvm.runtime(), when.unwrap_or_default()));
    }
    let mut lines: Vec<String> = lines.iter().map(|line| inert(line)).collect();
    for (number, step) in (1..).zip(&verdict.next_steps) {
        let command = step.command.as_ref().map(|it| format!(" `{}`", inert(it)));
        let (purpose, action) = (step.purpose.label(), inert(&step.action));
        lines.push(format!("{number}. {purpose}: {action}{}", command.unwrap_or_default()));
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

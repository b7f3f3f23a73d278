//! The first screen: the diagnosis, the picture that shows it, and what to do.

use pausetrail_model::Count;
use pausetrail_report::document::{Block, Inline, Table, Target, Text};
use pausetrail_report::{Finding, JvmReport, Report, Severity};

use super::findings::{anchor, incidents, whereabouts};
use crate::sections;

/// The list of JVMs goes on in the JSON report, and in the page.
const JVMS_LISTED: usize = 8;

pub fn first_screen(report: &Report) -> Vec<Block> {
    let verdict = &report.verdict;
    let incidents = incidents(report);
    let problems: Vec<_> = incidents.iter().filter(|it| it[0].severity > Severity::Note).collect();
    let worst = problems.first().map_or(&[][..], |incident| incident.as_slice());
    let exhibit = report.focused().and_then(|jvm| sections::exhibit(worst, jvm));
    let others: Vec<&Finding> = problems.iter().skip(1).map(|incident| incident[0]).collect();
    vec![
        Block::Verdict(verdict.status, verdict.headline.clone()),
        Block::paragraph(&verdict.summary),
        Block::Columns(vec![
            exhibit.into_iter().collect(),
            vec![Block::Steps(verdict.next_steps.clone())],
        ]),
        Block::fields([
            ("Shown by", worst.first().map(|cause| whereabouts(cause))),
            ("Explains", worst.get(1..).map(names)),
            ("Not proven", worst.first().map(|cause| Text::from(&cause.does_not_prove))),
            ("Also", Some(names(&others))),
        ]),
    ]
}

/// Findings by their ids, each leading to its entry.
fn names(findings: &[&Finding]) -> Text {
    let link = |finding: &&Finding| {
        Inline::Link(finding.id.to_string(), Target::Anchor(anchor(finding.id)))
    };
    let pieces = findings.iter().flat_map(|it| [Inline::Plain(", ".to_owned()), link(it)]);
    Text(pieces.skip(1).collect())
}

/// The numbers that people ask for first.
pub fn key_figures(jvm: &JvmReport) -> Block {
    let (totals, pauses) = (jvm.totals, jvm.metrics.pauses);
    let counted = |text: String| (pauses.is_some() || totals.pauses > 0).then_some(text);
    Block::figures([
        ("Pauses", counted(Count(totals.pauses).to_string())),
        ("Total", counted(totals.total_pause.to_string())),
        ("Median", pauses.map(|it| it.median.to_string())),
        ("p99", pauses.map(|it| it.p99.to_string())),
        ("Longest", totals.max_pause.map(|it| it.to_string())),
        ("Time paused", jvm.metrics.paused_share.map(|it| it.to_string())),
        ("Full GCs", counted(Count(totals.full_gcs).to_string())),
        ("Longest time to safepoint", totals.max_time_to_safepoint.map(|it| it.to_string())),
    ])
}

/// The JVMs, the odd one first, each with the number that `--jvm` takes.
pub(super) fn fleet(report: &Report) -> Vec<Block> {
    if report.jvms.len() < 2 {
        return Vec::new();
    }
    let listed = report.fleet_order.iter().take(JVMS_LISTED);
    let jvms: Vec<_> = listed.filter_map(|&at| Some((at, report.jvms.get(at)?))).collect();
    let table = Table::of("JVMs", &jvms)
        .number("#", |(index, _)| (index + 1).to_string())
        .text("JVM", |(index, jvm)| Inline::Link(jvm.name(), Target::Jvm(*index)))
        .text("Status", |(_, jvm)| jvm.status)
        .number("Longest", |(_, jvm)| jvm.totals.max_pause)
        .number("Paused", |(_, jvm)| jvm.metrics.paused_share)
        .text("Diagnosis", |(_, jvm)| &jvm.headline);
    let rest = u64::from(report.verdict.jvms).saturating_sub(jvms.len() as u64);
    let rest = (rest > 0).then(|| format!("And {} more, in no greater trouble.", Count(rest)));
    vec![table.block(), Block::small_print(rest)]
}

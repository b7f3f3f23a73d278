//! What was read, and what could not be.

use leptos::prelude::*;
use pausetrail_model::{Count, LineCounts, plural};
use pausetrail_report::{Ambiguity, JvmReport, Report, Shared};
use pausetrail_share::tables;
use pausetrail_share::words::period;

use crate::app::App;
use crate::ui::{self, Grid};

/// Of a long list of sources, problems or lines, this many are drawn.
const LISTED: usize = 100;

pub(super) fn header(app: App, report: &Report, jvm: &JvmReport) -> AnyView {
    let ambiguities = report.ambiguities.iter().filter(|_| app.slot.has_evidence()).take(LISTED);
    let ambiguities = ambiguities.map(|source| ambiguity(app, report, source)).collect_view();
    view! {
        <section class="what-was-read stack" aria-label="What was read">
            {facts(report, jvm)}
            {(report.sources.len() > 1).then(|| sources(report))}
            {report.shared.as_ref().map(shared)}
            {(!report.problems.is_empty()).then(|| problems(report))}
            {(report.lines.unknown > 0).then(|| unknown_lines(app, report))}
            {ambiguities}
        </section>
    }
    .into_any()
}

fn facts(report: &Report, jvm: &JvmReport) -> AnyView {
    let LineCounts { understood, foreign, unknown } = report.lines;
    let [understood, foreign, unknown] = [understood, foreign, unknown].map(Count);
    let name = match report.verdict.jvms {
        0 | 1 => jvm.name(),
        jvms => format!("{}, one of {jvms}", jvm.name()),
    };
    let read = match report.sources.as_slice() {
        [] => None,
        [only] => Some(only.name.clone()),
        sources => Some(plural(sources.len() as u64, "source")),
    };
    let span = jvm.span.filter(|_| jvm.clock.is_timed()).map(|span| period(jvm.clock, span));
    let facts = [
        ("Read", read.filter(|read| *read != name)),
        ("JVM", Some(name)),
        ("Runtime", Some(jvm.runtime())),
        ("Covers", Some(span.unwrap_or_else(|| "no times in the input".to_owned()))),
        ("Lines", Some(format!("{understood} understood, {foreign} foreign, {unknown} unknown"))),
    ];
    ui::known("provenance", facts.into())
}

fn sources(report: &Report) -> AnyView {
    let mut table = tables::sources(report);
    table.rows.truncate(LISTED);
    let summary = match report.sources.len() {
        ..=LISTED => "Lines in each source".to_owned(),
        _ => format!("Lines in the first {LISTED} sources"),
    };
    ui::folded(summary, Grid::new("Sources", table).draw())
}

fn shared(Shared { left_out }: &Shared) -> AnyView {
    let words = format!("Opened from a link, which leaves out {}.", left_out.join("; "));
    ui::notice("note", ui::paragraph("", words))
}

fn problems(report: &Report) -> AnyView {
    /// More would push the verdict off a phone's screen.
    const LONGEST_UNFOLDED: usize = 320;
    let problems = &report.problems;
    let items = problems
        .iter()
        .take(LISTED)
        .map(|it| view! { <p><strong>{it.file.clone()}</strong>": "{it.message.clone()}</p> });
    let list = items.collect_view().into_any();
    let length: usize = problems.iter().map(|it| it.file.len() + it.message.len()).sum();
    let summary = format!("Not everything was read: {}.", plural(problems.len() as u64, "problem"));
    let folds = problems.len() > 1 && length > LONGEST_UNFOLDED;
    ui::notice("warning", if folds { ui::folded(summary, list) } else { list })
}

fn unknown_lines(app: App, report: &Report) -> AnyView {
    let count = plural(report.lines.unknown, "line");
    let words =
        format!("No rule reads {count} of what looks like JVM output, so events may be missing.");
    let lines = report.unknown_lines.iter().take(LISTED);
    let (places, texts) =
        lines.map(|line| (ui::place(app, &line.location), ui::code(&line.text))).unzip();
    let grid = Grid::of_columns("Unknown lines", vec![("Line", places), ("Text", texts)]);
    ui::notice("warning", ui::folded(words, grid.draw()))
}

fn ambiguity(app: App, report: &Report, source: &Ambiguity) -> AnyView {
    let candidates = source.candidates.iter().filter_map(|&index| report.jvms.get(index));
    let choices = candidates.map(|jvm| {
        let (file, run) = (source.file.clone(), format!("{}#{}", jvm.label, jvm.restart + 1));
        ui::button("", jvm.name(), move || app.sources.attach(file.clone(), run.clone()))
    });
    let words = format!("{} names no JVM and fits several. Which is it from?", source.file);
    let choices = view! { <div class="controls">{choices.collect_view()}</div> };
    ui::notice("note", (ui::paragraph("", words), choices).into_any())
}

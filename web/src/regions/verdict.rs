//! The answer: a sentence or two, the headline numbers, and the findings behind them.

use leptos::prelude::*;
use pausetrail_model::{Count, or_absent, plural};
use pausetrail_report::{Finding, JvmReport, Report, Step};
use pausetrail_share::words::period;

use crate::app::App;
use crate::ui::{self, Region};

/// The list of JVMs leads to the rest.
const FINDINGS_OF_OTHERS: usize = 6;

#[component]
pub(crate) fn Verdict() -> impl IntoView {
    let app = App::get();
    view! {
        <Region id="verdict" title="Verdict">
            <div aria-live="polite">{move || app.report().map(|report| sentence(&report))}</div>
            {app.draw(numbers)}
            {app.draw(findings)}
        </Region>
    }
}

fn sentence(report: &Report) -> AnyView {
    let status = report.verdict.status.label();
    let summary = ui::paragraph_with_figures(&report.verdict.summary);
    ui::block(format!("sentence {status}"), vec![ui::badge(status, status), summary])
}

fn numbers(_: App, report: &Report, jvm: &JvmReport) -> AnyView {
    let (totals, pauses) = (jvm.totals, jvm.metrics.pauses);
    let counted_any = pauses.is_some() || totals.pauses > 0;
    let count = |count: u64| or_absent(counted_any.then_some(Count(count)));
    let tiles = [
        ("Pauses", count(totals.pauses)),
        ("Total", or_absent(counted_any.then_some(totals.total_pause))),
        ("Median", or_absent(pauses.map(|it| it.median))),
        ("p99", or_absent(pauses.map(|it| it.p99))),
        ("Longest", or_absent(totals.max_pause)),
        ("Time paused", or_absent(jvm.metrics.paused_share)),
        ("Full GCs", count(totals.full_gcs)),
        ("Longest time to safepoint", or_absent(totals.max_time_to_safepoint)),
    ];
    let has_numbers = counted_any || totals.max_time_to_safepoint.is_some();
    let tiles = tiles.map(|(name, value)| (name, Some(value)));
    let tiles = has_numbers.then(|| ui::known("tiles", tiles.into()));
    let scope = scope(report, jvm).map(|scope| ui::paragraph("muted small", scope));
    ui::block("stack", tiles.into_iter().chain(scope).collect())
}

/// What the numbers are of, where that is not simply all of the input.
fn scope(report: &Report, jvm: &JvmReport) -> Option<String> {
    let window = jvm.window.map(|window| format!("Only {}.", period(jvm.clock, window)));
    let fleet = (report.verdict.jvms > 1).then(|| {
        format!(
            "These numbers are of {}. All {} JVMs together: {}, {} in all, {}.",
            jvm.name(),
            report.verdict.jvms,
            plural(report.totals.pauses, "pause"),
            report.totals.total_pause,
            plural(report.totals.full_gcs, "Full GC"),
        )
    });
    window.into_iter().chain(fleet).reduce(|first, second| format!("{first} {second}"))
}

fn findings(app: App, report: &Report, _: &JvmReport) -> AnyView {
    let own = report.findings_of(report.focus).enumerate();
    let mut parts: Vec<AnyView> = own.map(|(at, it)| finding(app, it, at == 0)).collect();
    let others = report.findings.iter().filter(|finding| finding.jvm != report.focus);
    let others: Vec<AnyView> =
        others.take(FINDINGS_OF_OTHERS).map(|it| finding_elsewhere(app, report, it)).collect();
    if !others.is_empty() {
        parts.push(aside("In other JVMs", ui::block("stack", others)));
    }
    if !report.verdict.next_steps.is_empty() {
        parts.push(aside("What the evidence leaves open", steps(&report.verdict.next_steps)));
    }
    ui::block("findings", parts)
}

fn finding(app: App, finding: &Finding, is_first: bool) -> AnyView {
    let severity = finding.severity.label();
    let (jvm, span) = (finding.jvm, finding.span.filter(|_| app.slot.has_evidence()));
    let zoom = span.map(|span| ui::button("lead", "Zoom to this", move || app.zoom_to(jvm, span)));
    let doubts = vec![
        ("Does not prove", finding.does_not_prove.clone().into_any()),
        ("Refuted by", finding.refuted_by.clone().into_any()),
    ];
    view! {
        <article class="finding">
            <div>{ui::badge(severity, severity)}</div>
            <div class="stack">
                <h3>{finding.title.clone()}" "<code class="muted">{finding.id.as_str()}</code></h3>
                <p>{finding.seen.clone()}</p>
                <p class="places">{ui::places(app, &finding.evidence)}<span>{zoom}</span></p>
                <details class="folded" open=is_first>
                    <summary>"What to do next, and what this does not prove"</summary>
                    <div class="advice">{steps(&finding.next_steps)}{ui::definitions("doubts", doubts)}</div>
                </details>
            </div>
        </article>
    }
    .into_any()
}

fn finding_elsewhere(app: App, report: &Report, finding: &Finding) -> AnyView {
    let (jvm, severity) = (finding.jvm, finding.severity.label());
    let name = report.jvms.get(jvm).map(JvmReport::name).unwrap_or_default();
    let name = ui::button("lead", name, move || app.show_jvm(jvm));
    ui::block(
        "controls",
        vec![ui::badge(severity, severity), ui::paragraph("", &finding.title), name],
    )
}

fn aside(title: &str, content: AnyView) -> AnyView {
    ui::block("aside stack", vec![ui::heading(title), content])
}

fn steps(steps: &[Step]) -> AnyView {
    ui::block("steps", steps.iter().map(ui::step).collect())
}

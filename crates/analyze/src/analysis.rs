//! Puts a report together: measures each run, diagnoses it, and chooses the JVM to show.

use std::cmp::Reverse;

use pausetrail_model::{Evidence, Jvm, LineCounts, Moment, Run, Span, StableSort};
use pausetrail_report::{
    Ambiguity, JvmReport, Problem, Question, Report, ReportClock, SCHEMA, Setup, SourceSummary,
    Status, UnknownLine,
};

use crate::scope::{Scope, location};
use crate::sections::{self, Outcome};
use crate::verdict::completeness::shows_loss;
use crate::{evidence, findings, metrics, narrate, verdict};

/// With more JVMs than this, only the one in focus gets a timeline at full width.
const MOST_WIDE_TIMELINES: usize = 4;

pub fn analyze(evidence: &Evidence, question: &Question) -> Report {
    let mut report = measure(evidence, question);
    narrate(&mut report);
    report
}

/// A report with no words yet. The page writes those itself, so its readers need not hold them.
pub fn measure(evidence: &Evidence, question: &Question) -> Report {
    let asked = question.focus.filter(|&focus| focus < evidence.runs.len());
    // A window is on the axis of the JVM in focus, so that must be settled first.
    let whole = || measure(evidence, &Question { window: None, ..question.clone() }).focus;
    let asked = asked.or_else(|| question.window.map(|_| whole()));
    let scopes = scopes(evidence, asked.zip(question.window));

    let mut report = account_of_input(evidence);
    for (index, scope) in scopes.iter().enumerate() {
        let mut jvm = measure_jvm(scope, question);
        let found = findings::detect(scope, &jvm, index);
        jvm.status = verdict::status(scope, &found);
        report.totals = metrics::combined(report.totals, jvm.totals);
        report.findings.extend(found);
        report.jvms.push(jvm);
    }
    report.fleet_order = fleet_order(&report);
    report.focus = asked.or(report.fleet_order.first().copied()).unwrap_or_default();

    let in_focus = scopes.get(report.focus).zip(report.focused());
    let (requests, slow_requests) = evidence::requests(evidence, in_focus, &question.assumptions);
    report.requests = requests;
    let mut findings = report.findings.as_slice();
    for (index, (jvm, scope)) in report.jvms.iter_mut().zip(&scopes).enumerate() {
        let in_focus = index == report.focus;
        let own;
        (own, findings) = findings.split_at(findings.partition_point(|it| it.jvm == index));
        let outcome = Outcome {
            findings: own,
            slow_requests: if in_focus { &slow_requests } else { &[] },
            is_prominent: in_focus || scopes.len() <= MOST_WIDE_TIMELINES,
        };
        sections::conclude(scope, &outcome, jvm);
    }
    verdict::conclude(&mut report);
    report
}

fn scopes(evidence: &Evidence, window: Option<(usize, Span)>) -> Vec<Scope<'_>> {
    let window_of = |index: usize, run: &Run| {
        let (focus, window) = window?;
        let clock = &evidence.runs.get(focus)?.clock;
        let translated = |at| run.clock.moment(clock.wall_time(at)?);
        if index == focus {
            return Some(window);
        }
        Some(Span::new(translated(window.from)?, translated(window.to)?))
    };
    let runs = evidence.runs.iter().enumerate();
    runs.map(|(index, run)| Scope::new(evidence, run, window_of(index, run))).collect()
}

fn measure_jvm(scope: &Scope, question: &Question) -> JvmReport {
    let run = scope.run;
    let mut jvm = JvmReport {
        label: run.label.to_string(),
        restart: run.restart,
        collector: run.jvm.collector,
        setup: setup(&run.jvm),
        layers: run.layers.clone(),
        clock: clock(scope),
        span: run.span,
        window: scope.window,
        totals: metrics::totals(scope),
        implied_counters: metrics::implied_counters(&run.jvm, scope.pauses, scope.cycles),
        ..JvmReport::default()
    };
    sections::measure(scope, question, &mut jvm);
    jvm
}

fn setup(jvm: &Jvm) -> Setup {
    let chosen = jvm
        .flags
        .iter()
        .filter(|(name, flag)| flag.set_by_user != Some(false) && !name.starts_with("-D"));
    let container_limit = jvm.container.as_ref().and_then(|container| container.memory_limit);
    Setup {
        collector_inferred: jvm.collector.is_some() && !jvm.collector_stated,
        generational: jvm.generational,
        native_image: jvm.native_image,
        jdk: jvm.jdk,
        version: jvm.version.as_deref().map(str::to_owned),
        cpus: jvm.cpus,
        max_heap: jvm.max_heap,
        region_size: jvm.region_size,
        memory_limit: container_limit.or(jvm.machine_memory),
        flags: chosen.map(|(name, flag)| (name.to_string(), flag.value.to_string())).collect(),
    }
}

/// The wall clock drifts against uptime, so the dates are made exact in the middle of what is shown.
fn clock(scope: &Scope) -> ReportClock {
    let clock = &scope.run.clock;
    let middle = scope.span.unwrap_or_default().middle();
    ReportClock {
        axis: clock.axis,
        zero: clock.wall_time(middle).map(|wall| wall - (middle - Moment::default())),
        utc_offset_secs: clock.utc_offset_secs,
        ..ReportClock::default()
    }
}

/// The worst verdict first and, within one, the JVM that loses most time. Where none can be called
/// healthy, even a note is a lead, and missing evidence always is.
fn fleet_order(Report { jvms, findings, .. }: &Report) -> Vec<usize> {
    let notes_lead = jvms.iter().all(|jvm| jvm.status != Status::Healthy);
    let mut has_lead = vec![false; jvms.len()];
    findings.iter().for_each(|it| has_lead[it.jvm] |= notes_lead || shows_loss(it));
    let mut order: Vec<usize> = (0..jvms.len()).collect();
    order.stable_sort_by_key(|&index| {
        let JvmReport { status, totals, metrics, .. } = &jvms[index];
        let troubled = (*status).max(Status::Inconclusive);
        let per_million = metrics.paused_share.map(|share| (share.0 * 1e6) as u64);
        Reverse((troubled, has_lead[index], per_million, totals.max_pause, totals.safepoints))
    });
    order
}

fn account_of_input(evidence: &Evidence) -> Report {
    let file = |source| evidence.source_name(source).to_owned();
    let mut lines = LineCounts::default();
    evidence.sources.iter().for_each(|source| lines += source.lines);
    let sources = evidence.sources.iter().map(|source| SourceSummary {
        name: source.name.to_string(),
        size: source.size,
        layers: source.layers.clone(),
        lines: source.lines,
    });
    let unknown_lines = evidence.unknown_lines.iter().map(|line| UnknownLine {
        location: location(evidence, line.place),
        text: line.text.clone(),
    });
    let problems = evidence.problems.iter();
    let ambiguities = evidence.ambiguities.iter();
    Report {
        schema: SCHEMA,
        lines,
        sources: sources.collect(),
        unknown_lines: unknown_lines.collect(),
        problems: problems
            .map(|it| Problem { file: file(it.source), message: it.message.clone() })
            .collect(),
        ambiguities: ambiguities
            .map(|it| Ambiguity { file: file(it.source), candidates: it.candidates.clone() })
            .collect(),
        ..Report::default()
    }
}

//! Version 1 of the link: every field that it may hold, in order, each with its spelling.
//!
//! A field of the report that is not listed here never enters a link. Links live for years in
//! tickets, so this layout is frozen, except that a list of choices or terms may grow at its end.
//! If the report changes, keep these bits and convert; if a link must hold more, add a version.

mod choices;
mod layers;
mod terms;
mod timeline;

use std::collections::BTreeMap;

use pausetrail_analyze::{FindingKind, finding_kind};
use pausetrail_model::{JdkRange, LineCounts};
use pausetrail_report::*;

use self::terms::Term;
pub(super) use self::timeline::Point;
use super::Error;
use super::privacy::{CodeName, FileName, FlagName, JvmName, OptIn, Quotation, Version};
use super::shed::Summary;
use super::wire::{
    Bit, Int, List, Maybe, Ratio, Reader, Signed, Size, Time, Wire, Writer, records,
};

pub(super) struct V1;

records! { V1;
    Summary {
        report: V1,
        bare: List<Bit>,
        omissions: List<V1>,
    }
    Report {
        verdict: V1,
        totals: V1,
        lines: V1,
        jvms: List<V1>,
        findings: List<V1>,
        focus: Int,
        fleet_order: List<Int>,
        sources: List<V1>,
        unknown_lines: OptIn<List<V1>>,
        problems: List<V1>,
        ambiguities: List<V1>,
        requests: Maybe<V1>,
        comparison: Maybe<V1>,
        .. others
    }
    Verdict {
        status: V1,
        jvms: Int,
        jvms_in_trouble: Int,
        .. others
    }
    Totals {
        pauses: Int,
        total_pause: Time,
        max_pause: Maybe<Time>,
        full_gcs: Int,
        concurrent_cycles: Int,
        safepoints: Int,
        max_time_to_safepoint: Maybe<Time>,
    }
    LineCounts { understood: Int, foreign: Int, unknown: Int, }
    Location { file: FileName, line: Maybe<Int>, }
    SourceSummary { name: FileName, size: Size, layers: List<V1>, lines: V1, }
    UnknownLine { location: V1, text: Quotation, }
    Problem { file: FileName, message: Quotation, }
    Ambiguity { file: FileName, candidates: List<Int>, }

    JvmReport {
        label: JvmName,
        restart: Int,
        status: V1,
        collector: Maybe<V1>,
        setup: V1,
        layers: List<V1>,
        clock: V1,
        span: Maybe<Time>,
        window: Maybe<Time>,
        totals: V1,
        metrics: V1,
        causes: List<V1>,
        chains: List<V1>,
        tlab: Maybe<V1>,
        ooms: List<V1>,
        safepoints: Maybe<V1>,
        timeline: V1,
        evidence: V1,
        .. others
    }
    Setup {
        collector_inferred: Bit,
        generational: Bit,
        native_image: Bit,
        jdk: V1,
        version: Maybe<Version>,
        cpus: Maybe<Int>,
        max_heap: Maybe<Size>,
        region_size: Maybe<Size>,
        memory_limit: Maybe<Size>,
        flags: OptIn<Flags>,
    }
    JdkRange { oldest: Maybe<Int>, newest: Maybe<Int>, }
    ReportClock { axis: V1, zero: Maybe<Time>, utc_offset_secs: Maybe<Signed>, .. shown }

    Metrics {
        observed: Maybe<Time>,
        pauses: Maybe<V1>,
        pauses_by_kind: List<V1>,
        paused_share: Maybe<Ratio>,
        worst_window: Maybe<V1>,
        allocation_rate: Maybe<Size>,
        promotion_rate: Maybe<Size>,
        live_set: Maybe<V1>,
        metaspace: Maybe<V1>,
        peak_capacity: Maybe<Size>,
        phases: List<V1>,
        cycles: Maybe<V1>,
        stalls: Maybe<V1>,
    }
    Distribution { count: Int, total: Time, median: Time, p90: Time, p99: Time, max: Time, }
    KindDistribution { kind: V1, pauses: V1, }
    WorstWindow { span: Time, paused_share: Ratio, }
    SizeRange { first: Size, last: Size, peak: Size, }
    PhaseTotal { name: Term, total: Time, max: Time, }
    CycleCounts { started: Int, completed: Int, aborted: Int, undone: Int, }
    HistogramBin { from: Time, to: Time, count: Int, }

    CauseRow { cause: Maybe<Term>, class: V1, by_kind: List<V1>, cycles: Int, .. enquiry }
    KindTally { kind: V1, count: Int, paused: Time, }
    Chain {
        trigger: V1,
        count: Int,
        span: Time,
        paused: Time,
        rungs: List<V1>,
        soft_references: V1,
        end: V1,
        oom: Maybe<V1>,
        .. title, outcome
    }
    Rung {
        step: V1,
        repeats: Int,
        gc_id: Maybe<Int>,
        cause: Maybe<Term>,
        span: Time,
        before: Maybe<Size>,
        after: Maybe<Size>,
        capacity: Maybe<Size>,
        lost: Time,
        location: V1,
        .. label
    }
    OomTriage {
        kind: V1,
        count: Int,
        first_at: Maybe<Time>,
        message: OptIn<Maybe<Quotation>>,
        thread: Maybe<CodeName>,
        frames: OptIn<List<CodeName>>,
        chain: Maybe<Int>,
        location: V1,
        .. title, points_at, first_step, heap_dump
    }

    SafepointsView {
        stops: V1,
        waiting: Maybe<V1>,
        stopped_share: Maybe<Ratio>,
        operations: List<V1>,
        worst: List<V1>,
    }
    OperationRow {
        operation: Maybe<Term>,
        class: V1,
        count: Int,
        waiting: Maybe<Time>,
        working: Time,
        max_waiting: Maybe<Time>,
    }
    Stop { at: Time, operation: Maybe<Term>, waiting: Maybe<Time>, working: Time, location: V1, }

    TlabView {
        collections: Int,
        median_threads: Int,
        median_wasted: Size,
        median_eden_share: Maybe<Ratio>,
        matters: Bit,
        rows: List<V1>,
        threads_seen: Int,
        threads: List<V1>,
        .. others
    }
    TlabRow {
        at: Time,
        gc_id: Maybe<Int>,
        threads: Int,
        usage: V1,
        eden_share: Maybe<Ratio>,
        location: V1,
    }
    TlabThreadRow { id: Int, collections: Int, desired_size: Size, usage: V1, }
    TlabFigures {
        refills: Int,
        slow_allocations: Int,
        waste: Ratio,
        gc_waste: Size,
        refill_waste: Size,
    }

    Comparison {
        before: V1,
        after: V1,
        rows: List<V1>,
        findings: List<V1>,
        flags: List<V1>,
        caveats: List<V1>,
        .. others
    }
    ComparisonRow { measure: V1, before: Maybe<V1>, after: Maybe<V1>, change: V1, }
    FindingChange { id: V1, before: Maybe<V1>, after: Maybe<V1>, }
    FlagChange { name: FlagName, before: Maybe<Quotation>, after: Maybe<Quotation>, }
}

impl Wire<FindingId> for V1 {
    fn put(id: &FindingId, out: &mut Writer) {
        Int::put(&id.number().unwrap_or(u32::MAX), out);
    }

    fn take(input: &mut Reader) -> Result<FindingId, Error> {
        Ok(take_kind(input)?.id)
    }
}

fn take_kind(input: &mut Reader) -> Result<&'static FindingKind, Error> {
    finding_kind(FindingId::from_number(Int::take(input)?)).ok_or(Error::TooNew)
}

/// Facts travel by position, and the registry gives their names back.
impl Wire<Finding> for V1 {
    fn put(finding: &Finding, out: &mut Writer) {
        V1::put(&finding.id, out);
        Int::put(&finding.facts.len(), out);
        finding.facts.iter().for_each(|fact| Maybe::<V1>::put(&fact.value, out));
        V1::put(&finding.severity, out);
        Int::put(&finding.jvm, out);
        List::<V1>::put(&finding.evidence, out);
    }

    fn take(input: &mut Reader) -> Result<Finding, Error> {
        let kind = take_kind(input)?;
        let values: Vec<Option<Fact>> = List::<Maybe<V1>>::take(input)?;
        let facts = kind.facts().zip(values);
        Ok(Finding {
            id: kind.id,
            facts: facts.map(|((name, _), value)| NamedFact { name: name.into(), value }).collect(),
            severity: V1::take(input)?,
            jvm: Int::take(input)?,
            evidence: List::<V1>::take(input)?,
            ..Finding::default()
        })
    }
}

impl Wire<Fact> for V1 {
    fn put(fact: &Fact, out: &mut Writer) {
        fn tagged<T, W: Wire<T>>(tag: u64, value: &T, out: &mut Writer) {
            out.bits(4, tag);
            W::put(value, out);
        }
        match fact {
            Fact::Flag(flag) => tagged::<_, Bit>(0, flag, out),
            Fact::Count(count) => tagged::<_, Int>(1, count, out),
            Fact::Time(time) => tagged::<_, Time>(2, time, out),
            Fact::Bytes(bytes) => tagged::<_, Size>(3, bytes, out),
            Fact::Share(share) => tagged::<_, Ratio>(4, share, out),
            Fact::Moment(moment) => tagged::<_, Time>(5, moment, out),
            Fact::Term(term) => tagged::<_, Term>(6, term, out),
            Fact::Name(name) => tagged::<_, CodeName>(7, name, out),
        }
    }

    fn take(input: &mut Reader) -> Result<Fact, Error> {
        match input.bits(4)? {
            0 => Bit::take(input).map(Fact::Flag),
            1 => Int::take(input).map(Fact::Count),
            2 => Time::take(input).map(Fact::Time),
            3 => Size::take(input).map(Fact::Bytes),
            4 => Ratio::take(input).map(Fact::Share),
            5 => Time::take(input).map(Fact::Moment),
            6 => Term::take(input).map(Fact::Term),
            7 => CodeName::take(input).map(Fact::Name),
            _ => Err(Error::TooNew),
        }
    }
}

/// Flags by name, with their values.
struct Flags;

impl Wire<BTreeMap<String, String>> for Flags {
    fn put(flags: &BTreeMap<String, String>, out: &mut Writer) {
        Int::put(&flags.len(), out);
        for (name, value) in flags {
            FlagName::put(name, out);
            Quotation::put(value, out);
        }
    }

    fn take(input: &mut Reader) -> Result<BTreeMap<String, String>, Error> {
        let flags = input.list(|input| Ok((FlagName::take(input)?, Quotation::take(input)?)))?;
        Ok(flags.into_iter().collect())
    }
}

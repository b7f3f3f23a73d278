//! The parts of a link that are about the whole report, and the order in which all parts stand.
//!
//! A field of the report that no record lists never enters a link.

use pausetrail_analyze::{finding_kind, sections};
use pausetrail_link::*;
use pausetrail_model::JdkRange;
use pausetrail_report::*;

use super::requests::Requests;

const CORE: u32 = 1;
const FINDING: u32 = 2;
const INPUT: u32 = 3;
const REQUESTS: u32 = 4;
const COMPARISON: u32 = 5;

/// The JVMs and their verdict, without which a link cannot be opened.
pub(super) struct Core;

records! { Core;
    Report {
        verdict: Core,
        totals: Plain,
        lines: Plain,
        jvms: List<Core>,
        focus: Int,
        fleet_order: List<Int>,
        shared: Maybe<Core>,
        .. others
    }
    Shared { omissions: Known<Plain>, sources: Maybe<Int>, .. left_out }
    Verdict {
        status: Plain,
        jvms: Int,
        jvms_in_trouble: Int,
        gate: Since2<Maybe<Core>>,
        .. others
    }
    GateFigures { stopped: Plain, is_whole: Bit, }
    JvmReport {
        label: JvmName,
        restart: Int,
        status: Plain,
        collector: Maybe<Plain>,
        setup: Core,
        layers: Known<Plain>,
        clock: Core,
        span: Maybe<Time>,
        window: Maybe<Time>,
        totals: Plain,
        is_abridged: Since2<Bit>,
        .. others
    }
    Setup {
        collector_inferred: Bit,
        generational: Bit,
        native_image: Bit,
        jdk: Core,
        version: Maybe<Version>,
        cpus: Maybe<Int>,
        max_heap: Maybe<Size>,
        region_size: Maybe<Size>,
        memory_limit: Maybe<Size>,
        flags: OptIn<Plain>,
    }
    JdkRange { oldest: Maybe<Int>, newest: Maybe<Int>, }
    ReportClock { axis: Plain, zero: Maybe<Time>, utc_offset_secs: Maybe<Signed>, .. shown }
    SourceSummary { name: FileName, size: Size, layers: Known<Plain>, lines: Plain, }
    UnknownLine { location: Plain, text: Quotation, }
    Problem { file: FileName, message: Quotation, }
    Ambiguity { file: FileName, candidates: List<Int>, }
    Comparison {
        before: Plain,
        after: Plain,
        rows: List<Core>,
        findings: List<Core>,
        flags: List<Core>,
        caveats: Known<Plain>,
        shown: Since2<Maybe<Plain>>,
        .. others
    }
    ComparisonRow { measure: Plain, before: Maybe<Plain>, after: Maybe<Plain>, change: Plain, }
    FindingChange { id: Plain, before: Maybe<Plain>, after: Maybe<Plain>, }
    FlagChange { name: FlagName, before: Maybe<Quotation>, after: Maybe<Quotation>, }
}

/// Facts travel by position, and the finding's rule gives their names back.
impl Wire<Finding> for Core {
    fn put(finding: &Finding, out: &mut Writer) {
        Plain::put(&finding.id, out);
        Int::put(&finding.facts.len(), out);
        finding.facts.iter().for_each(|fact| Maybe::<Plain>::put(&fact.value, out));
        Plain::put(&finding.severity, out);
        Int::put(&finding.jvm, out);
        List::<Plain>::put(&finding.evidence, out);
    }

    fn take(input: &mut Reader) -> Result<Finding, Error> {
        let kind = finding_kind(Plain::take(input)?).ok_or(Error::TooNew)?;
        let values: Vec<Option<Fact>> = List::<Maybe<Plain>>::take(input)?;
        let facts = kind.facts().zip(values);
        Ok(Finding {
            id: kind.id,
            facts: facts.map(|((name, _), value)| NamedFact { name: name.into(), value }).collect(),
            severity: Plain::take(input)?,
            jvm: Int::take(input)?,
            evidence: List::<Plain>::take(input)?,
            ..Finding::default()
        })
    }
}

/// Writes every part, and gives the titles of the sections among them.
pub(super) fn put(report: &mut Report, out: &mut Writer) -> Vec<&'static str> {
    out.section(CORE, 0, |out| Core::put(report, out));
    for finding in &report.findings {
        out.section(FINDING, 0, |out| Core::put(finding, out));
    }
    out.section(INPUT, 0, |out| {
        List::<Core>::put(&report.sources, out);
        OptIn::<List<Core>>::put(&report.unknown_lines, out);
        List::<Core>::put(&report.problems, out);
        List::<Core>::put(&report.ambiguities, out);
    });
    if let Some(requests) = &report.requests {
        out.section(REQUESTS, 0, |out| Requests::put(requests, out));
    }
    if let Some(comparison) = &report.comparison {
        out.section(COMPARISON, 0, |out| Core::put(comparison, out));
    }
    let mut titles = Vec::new();
    for (index, jvm) in report.jvms.iter_mut().enumerate() {
        let mut more = sections::put(jvm, index, out);
        more.retain(|title| !titles.contains(title));
        titles.extend(more);
    }
    titles
}

/// Reads every part that this release knows, and notes if there were others.
pub(super) fn take(input: &mut Reader) -> Result<Report, Error> {
    let core = input.next_section()?.filter(|it| it.number == CORE).ok_or(Error::Altered)?;
    let mut report: Report = input.within(&core, Core::take)?;
    while let Some(section) = input.next_section()? {
        match input.within(&section, |input| take_part(&section, &mut report, input)) {
            Err(Error::TooNew) => super::omit(&mut report, Omission::Newer),
            result => result?,
        }
    }
    Ok(report)
}

fn take_part(section: &RawSection, report: &mut Report, input: &mut Reader) -> Result<(), Error> {
    match section.number {
        FINDING => report.findings.push(Core::take(input)?),
        INPUT => take_input(report, input)?,
        REQUESTS => report.requests = Some(Requests::take(input)?),
        COMPARISON => report.comparison = Some(Core::take(input)?),
        number => {
            let jvm = report.jvms.get_mut(section.jvm).ok_or(Error::Altered)?;
            // A section that only a later release can read must not pass for an empty one.
            sections::take(number, jvm, input).inspect_err(|_| {
                jvm.is_abridged |= sections::NUMBERS.contains(&number);
            })?;
        }
    }
    Ok(())
}

pub(super) fn take_input(report: &mut Report, input: &mut Reader) -> Result<(), Error> {
    report.sources = List::<Core>::take(input)?;
    report.unknown_lines = List::<Core>::take(input)?;
    report.problems = List::<Core>::take(input)?;
    report.ambiguities = List::<Core>::take(input)?;
    Ok(())
}

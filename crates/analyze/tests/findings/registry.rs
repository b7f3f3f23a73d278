//! What must hold for every finding: its place in links, its words, and its page in the manual.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use pausetrail_analyze::{FactKind, FindingKind, finding_kinds, narrate};
use pausetrail_model::{Axis, Bytes, Collector, Moment, Nanos, Share, WallTime};
use pausetrail_report::{Fact, Finding, JvmReport, NamedFact, Report, Severity, Status};

/// Links hold findings by number and facts by position. Lines may be added to this snapshot, and
/// facts at the end of a line; any other change breaks old links.
#[test]
fn links_can_rely_on_the_order_of_findings_and_facts() {
    let line = |kind: &FindingKind| {
        let facts = kind.facts().map(|(name, kind)| format!(" {name}:{kind:?}"));
        format!("{} {}{}\n", kind.id.number().unwrap(), kind.id, facts.collect::<String>())
    };
    insta::assert_snapshot!("registry", finding_kinds().map(line).collect::<String>());
}

fn extreme(kind: FactKind, sign: i64) -> Fact {
    let size = if sign > 0 { u64::MAX } else { 0 };
    let time = sign.saturating_mul(i64::MAX).saturating_add(sign);
    match kind {
        FactKind::Flag => Fact::Flag(sign > 0),
        FactKind::Count => Fact::Count(size),
        FactKind::Time => Fact::Time(Nanos(time)),
        FactKind::Bytes => Fact::Bytes(Bytes(size)),
        FactKind::Share => Fact::Share(Share(sign as f64 * f64::MAX)),
        FactKind::Moment => Fact::Moment(Moment(time)),
        FactKind::Term => Fact::Term("$(reboot)".into()),
        FactKind::Name => Fact::Name("$(reboot)".into()),
    }
}

#[test]
fn any_facts_give_all_five_parts_and_reach_no_command() {
    let values: [&dyn Fn(usize, FactKind) -> Option<Fact>; 7] = [
        &|_, _| None,
        &|_, _| Some(Fact::Flag(true)),
        &|_, kind| Some(extreme(kind, 1)),
        &|_, kind| Some(extreme(kind, 0)),
        &|_, kind| Some(extreme(kind, -1)),
        &|index, kind| Some(extreme(kind, if index % 2 == 0 { 1 } else { -1 })),
        &|index, kind| Some(extreme(kind, if index % 2 == 0 { -1 } else { 1 })),
    ];
    for (value, collector) in values.iter().flat_map(|it| [(it, None), (it, Some(Collector::G1))]) {
        let finding = |kind: &FindingKind| {
            let facts = kind.facts().enumerate();
            let facts = facts
                .map(|(at, (name, kind))| NamedFact { name: name.into(), value: value(at, kind) });
            let (id, severity) = (kind.id, Severity::Critical);
            Finding { id, severity, facts: facts.collect(), ..Finding::default() }
        };
        let mut jvm = JvmReport { collector, status: Status::Critical, ..JvmReport::default() };
        (jvm.clock.axis, jvm.clock.zero) = (Axis::Uptime, Some(WallTime(i64::MAX)));
        jvm.setup.max_heap = collector.map(|_| Bytes(u64::MAX));
        let findings = finding_kinds().map(finding).collect();
        let mut report = Report { jvms: vec![jvm], findings, ..Report::default() };
        narrate(&mut report);
        assert!(!report.verdict.summary.is_empty());
        for finding in &report.findings {
            let parts =
                [&finding.title, &finding.seen, &finding.does_not_prove, &finding.refuted_by];
            assert!(parts.iter().all(|part| !part.is_empty()), "{finding:?}");
            assert!(!finding.seen.contains("NaN"), "{finding:?}");
            assert!(finding.next_steps.iter().all(|step| !step.cost.is_empty()));
            assert!(!crate::log::commands(finding).contains("reboot"));
        }
    }
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// The lab tries only the flags in the tables of advice.
#[test]
fn no_flag_is_advised_outside_the_tables() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = [sources(&root.join("findings")), sources(&root.join("verdict"))].concat();
    files.push(root.join("triage.rs"));
    for file in files {
        assert!(!std::fs::read_to_string(&file).unwrap().contains("-X"), "{}", file.display());
    }
}

fn manual() -> String {
    let mut kinds: Vec<_> = finding_kinds().collect();
    kinds.sort_by_key(|kind| kind.id.as_str());
    let mut page = format!(
        "# Findings\n\n\
         <!-- Generated: UPDATE_DOCS=1 cargo test -p pausetrail-analyze --test findings -->\n\n\
         Each finding says what was seen, where, what that does not prove, what to do next and at \
         what cost, and what would refute it. Ids are stable. `pausetrail explain ID` prints an \
         entry of this page.\n\n## Severity and the verdict\n\n{}\n\n## Index\n\n\
         | Id | Title |\n|---|---|\n",
        pausetrail_analyze::severity_criteria().join("\n\n"),
    );
    for kind in &kinds {
        writeln!(page, "| [`{0}`](#{0}) | {1} |", kind.id, kind.definition.title).unwrap();
    }
    for kind in &kinds {
        let definition = &kind.definition;
        writeln!(page, "\n## {}\n\n**{}.** {}\n", kind.id, definition.title, definition.meaning)
            .unwrap();
        writeln!(page, "- **Raised when:** {}", kind.criteria()).unwrap();
        writeln!(page, "- **Does not prove:** {}", definition.does_not_prove).unwrap();
        writeln!(page, "- **Refuted by:** {}", definition.refuted_by).unwrap();
    }
    page
}

#[test]
fn the_manual_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/findings.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, manual()).unwrap();
    }
    let written = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(written == manual(), "docs/findings.md is stale: run this test with UPDATE_DOCS=1");
}

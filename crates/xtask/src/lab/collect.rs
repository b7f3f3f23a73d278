//! `pausetrail collect` on each JDK, against a steady program and against three leaks.

use anyhow::{Context, Result};
use pausetrail_model::EvidenceKind;
use pausetrail_report::{Report, Severity};

use super::jdk::Jdk;
use super::process::Process;
use super::{Lab, jvm_of};

const TRACKED: &str = "-XX:NativeMemoryTracking=summary";

/// The finding that a program must raise, and words of its headline.
type Culprit = Option<(&'static str, &'static str)>;

/// The program's argument, its flags and its culprit.
const PROGRAMS: [(&str, &str, Culprit); 4] = [
    ("steady", TRACKED, None),
    (
        "direct",
        "-XX:NativeMemoryTracking=summary -XX:MaxDirectMemorySize=2g",
        Some(("native-growth", "direct buffers")),
    ),
    ("zlib", "", Some(("untracked-native-memory", "native leak"))),
    ("loaders", "", Some(("class-loader-copies", "ApplicationLoader"))),
];
const LEAKS: [&str; 4] =
    ["native-growth", "untracked-native-memory", "class-loader-copies", "large-direct-memory"];

pub fn each_jdk(lab: &mut Lab) -> Result<()> {
    for jdk in lab.jdks.clone() {
        for (program, flags, culprit) in PROGRAMS {
            let subject = format!("{jdk}, {program}");
            let report = collect(lab, &jdk, program, flags)?;
            let raised = report.findings.iter().filter(|it| it.severity > Severity::Note);
            let leaks: Vec<_> = raised.filter(|it| LEAKS.contains(&it.id.as_str())).collect();
            let named = leaks.iter().map(|it| (it.id.as_str(), &it.headline)).collect::<Vec<_>>();
            let holds = match culprit {
                Some((id, word)) => {
                    matches!(named[..], [(found, said)] if found == id && said.contains(word))
                }
                None => named.is_empty(),
            };
            let claim = culprit.map_or("no leak is reported", |(id, _)| id);
            lab.check(format_args!("{subject}: {claim}"), holds, format_args!("{named:?}"));

            let kinds = &jvm_of(&report)?.layers;
            let wanted =
                [EvidenceKind::GcLog, EvidenceKind::ThreadDump, EvidenceKind::ClassLoaders];
            let holds = wanted.iter().all(|kind| kinds.contains(kind))
                && kinds.contains(&EvidenceKind::NativeMemory) == flags.contains(TRACKED)
                && report.totals.full_gcs == 0;
            let claim = format_args!("{subject}: all is gathered, with no Full GC");
            lab.check(claim, holds, format_args!("{kinds:?}, {:?}", report.totals));
        }
    }
    Ok(())
}

fn collect(lab: &mut Lab, jdk: &Jdk, program: &str, flags: &str) -> Result<Report> {
    let run = lab.workshop.prepare_on(jdk, &format!("collect-{}-{program}", jdk.release))?;
    // The lab's small loaders would otherwise start collections for metaspace.
    let sizes = "-Xms128m -Xmx128m -Xmn16m -XX:MetaspaceSize=256m";
    let mut jvm = run.start(&format!("-XX:+UseSerialGC {sizes} {flags} Native {program}"))?;
    let mut collect = lab.product.command();
    collect.args(["collect", &jvm.id(), "--every=3s", "--timeout=2m", "--output=evidence.zip"]);
    jvm.while_still(|| {
        let process = Process::start(&mut collect, &run.folder, "collect.txt");
        process?.finish().context("collect failed")
    })?;
    jvm.finish()?;
    lab.analyse(&run, &["evidence.zip"])
}

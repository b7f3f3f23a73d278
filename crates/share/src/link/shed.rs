//! Making a report fit a link: what goes first, and how the link says that it went.

use std::collections::BTreeSet;
use std::mem::replace;

use pausetrail_analyze::sections::{self, Cut, each, keep, keep_at};
use pausetrail_report::{Omission, Report};

/// Cuts are made in this order until the link fits. Columns halve, so each holds whole older ones.
#[rustfmt::skip]
pub(super) const ORDER: &[Cut] = {
    use Cut::*;
    &[
        Jvms(200), Columns(256), Rows(50), Sources(50), Columns(128), Views(3), Rows(20), Jvms(100),
        Jvms(50), Columns(64), Sources(10), Jvms(20), Rows(10), Chains(10), Rungs(12), Changes(20),
        Jvms(10), MinorTracks, Rows(5), Views(2), Columns(32), Chains(5), Sources(5), Rows(3),
        Views(1), Jvms(5), Evidence(4), Columns(16), Chains(3), Rungs(8), Quotations, Changes(5),
        Jvms(3), Rows(2), Evidence(2), Chains(2), Jvms(2), Columns(8), Rows(1), Sources(1),
        Evidence(1), Jvms(1), Chains(1), Rungs(4), Changes(1), Views(0), Names, Findings(12),
        Findings(6), Findings(2),
    ]
};

/// Makes one cut, and notes in the report what was lost by it.
pub(super) fn cut(report: &mut Report, cut: Cut) {
    let in_sections = each(&mut report.jvms, |jvm| sections::shrink(jvm, cut));
    let (omission, elsewhere) = match cut {
        // Every link says that its timeline is reduced.
        Cut::Columns(_) => return,
        Cut::MinorTracks => (Omission::Tracks, false),
        Cut::Chains(_) => (Omission::Chains, false),
        Cut::Rungs(_) => (Omission::Rungs, false),
        Cut::Rows(rows) => {
            let requests = each(&mut report.requests, |view| keep(&mut view.rows, rows));
            (Omission::Rows, requests | keep(&mut report.unknown_lines, rows))
        }
        Cut::Sources(files) => (Omission::Sources, keep_sources(report, files)),
        Cut::Evidence(lines) => {
            (Omission::Evidence, each(&mut report.findings, |it| keep(&mut it.evidence, lines)))
        }
        Cut::Changes(flags) => {
            (Omission::Changes, each(&mut report.comparison, |it| keep(&mut it.flags, flags)))
        }
        Cut::Findings(findings) => (Omission::Findings, keep(&mut report.findings, findings)),
        Cut::Quotations => (Omission::Quotations, keep(&mut report.unknown_lines, 0)),
        Cut::Jvms(jvms) => (Omission::Jvms, keep_jvms(report, jvms)),
        Cut::Views(0) => (Omission::Views, keep_views(report, 0)),
        Cut::Views(jvms) => (Omission::OtherViews, keep_views(report, jvms)),
        Cut::Names => (Omission::Names, true),
    };
    if in_sections || elsewhere {
        super::omit(report, omission);
    }
}

/// The JVM that the verdict is about and then those that stand out most, in index order.
fn foremost(Report { focus, fleet_order, .. }: &Report, count: usize) -> Vec<usize> {
    let others = fleet_order.iter().filter(|&jvm| jvm != focus);
    let foremost: BTreeSet<usize> =
        [focus].into_iter().chain(others).take(count).copied().collect();
    foremost.into_iter().collect()
}

fn keep_views(report: &mut Report, count: usize) -> bool {
    let kept = foremost(report, count);
    let others = report.jvms.iter_mut().enumerate().filter(|(index, _)| !kept.contains(index));
    each(others, |(_, jvm)| {
        sections::strip(jvm);
        jvm.setup.flags.clear();
        !replace(&mut jvm.is_abridged, true)
    })
}

fn keep_jvms(report: &mut Report, count: usize) -> bool {
    let kept = foremost(report, count);
    let renumber = |jvm: &mut usize| kept.binary_search(jvm).map(|new| *jvm = new).is_ok();
    renumber(&mut report.focus);
    report.fleet_order.retain_mut(renumber);
    report.findings.retain_mut(|finding| renumber(&mut finding.jvm));
    report.ambiguities.iter_mut().for_each(|source| source.candidates.retain_mut(renumber));
    keep_at(&mut report.jvms, &kept)
}

fn keep_sources(report: &mut Report, count: usize) -> bool {
    keep(&mut report.sources, count)
        | keep(&mut report.problems, count)
        | keep(&mut report.ambiguities, count)
}

//! Making a report fit a link: what goes first, and how the link says that it went.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::mem::{replace, take};

use pausetrail_model::StableSort;
use pausetrail_report::{EvidenceView, JvmReport, Metrics, Report, Timeline, TlabRow};

use super::reduce::reduce;

/// What is left of a report, and an account of the rest.
pub(super) struct Summary {
    pub(super) report: Report,
    /// For each JVM, whether its views were dropped, so that none is taken for an empty one.
    pub(super) bare: Vec<bool>,
    pub(super) omissions: Vec<Omission>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Omission {
    Rows,
    Tracks,
    Sources,
    OtherViews,
    Jvms,
    Chains,
    Rungs,
    Evidence,
    Quotations,
    Views,
    Names,
    Findings,
    Changes,
    Private,
}

const PHRASES: [(Omission, &str); 14] = [
    (Omission::Private, "private names, flag values, messages and stack traces"),
    (Omission::Rows, "the lesser rows of long tables"),
    (Omission::Tracks, "the allocation, promotion, metaspace and cycle tracks"),
    (Omission::Sources, "part of the list of files, and of their problems"),
    (Omission::OtherViews, "the tables and timelines of other JVMs"),
    (Omission::Jvms, "the JVMs in least trouble, with their findings"),
    (Omission::Chains, "the lesser chains"),
    (Omission::Rungs, "the middle rungs of long chains"),
    (Omission::Evidence, "some of the line numbers that findings cite"),
    (Omission::Quotations, "flags, messages and stack traces, for lack of room"),
    (Omission::Views, "all tables and the timeline"),
    (Omission::Names, "the names asked for, for lack of room"),
    (Omission::Findings, "the least severe findings"),
    (Omission::Changes, "some of the flags that changed"),
];

/// Why a view of a bare JVM is empty.
pub(super) const NO_ROOM: &str =
    "The link had no room for this. Ask the sender for the saved report.";

impl Omission {
    pub(super) fn phrase(self) -> &'static str {
        PHRASES.iter().find(|entry| entry.0 == self).map_or("some detail", |entry| entry.1)
    }

    fn with_phrase(phrase: &str) -> Option<Self> {
        PHRASES.iter().find(|entry| entry.1 == phrase).map(|entry| entry.0)
    }
}

/// One way to make the report smaller. A number is how many are kept.
#[derive(Clone, Copy)]
pub(super) enum Cut {
    Columns(usize),
    Rows(usize),
    Sources(usize),
    Jvms(usize),
    Chains(usize),
    Rungs(usize),
    Evidence(usize),
    Findings(usize),
    Changes(usize),
    /// How many JVMs keep their tables and timeline.
    Views(usize),
    MinorTracks,
    Quotations,
    Names,
}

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

/// However few rows are kept, each cause has its own line of enquiry, so these many stay.
const CAUSES_KEPT: usize = 12;

impl Summary {
    pub(super) fn of(report: &Report) -> Self {
        // A report that came from a link still lacks what that link left out.
        let left_out = report.shared.iter().flat_map(|shared| &shared.left_out);
        let omissions = left_out.filter_map(|phrase| Omission::with_phrase(phrase)).collect();
        let is_bare = |jvm: &JvmReport| jvm.empty.causes.iter().any(|it| it.reason == NO_ROOM);
        Self { report: report.clone(), bare: report.jvms.iter().map(is_bare).collect(), omissions }
    }

    pub(super) fn cut(&mut self, cut: Cut) {
        let report = &mut self.report;
        let (omission, lost) = match cut {
            Cut::Columns(columns) => {
                return report.jvms.iter_mut().for_each(|jvm| reduce(&mut jvm.timeline, columns));
            }
            Cut::MinorTracks => (Omission::Tracks, each(&mut report.jvms, drop_minor_tracks)),
            Cut::Rows(rows) => {
                let requests = each(&mut report.requests, |view| keep(&mut view.rows, rows));
                let lines = keep(&mut report.unknown_lines, rows);
                let tables = each(&mut report.jvms, |jvm| keep_rows(jvm, rows));
                (Omission::Rows, requests | lines | tables)
            }
            Cut::Sources(files) => (Omission::Sources, keep_sources(report, files)),
            Cut::Chains(chains) => {
                (Omission::Chains, each(&mut report.jvms, |jvm| keep_chains(jvm, chains)))
            }
            Cut::Rungs(rungs) => {
                let chains = report.jvms.iter_mut().flat_map(|jvm| &mut jvm.chains);
                (Omission::Rungs, each(chains, |chain| keep_ends(&mut chain.rungs, rungs)))
            }
            Cut::Evidence(lines) => {
                (Omission::Evidence, each(&mut report.findings, |it| keep(&mut it.evidence, lines)))
            }
            Cut::Changes(flags) => {
                (Omission::Changes, each(&mut report.comparison, |it| keep(&mut it.flags, flags)))
            }
            Cut::Findings(findings) => (Omission::Findings, keep(&mut report.findings, findings)),
            Cut::Quotations => (Omission::Quotations, drop_quotations(report)),
            Cut::Jvms(jvms) => (Omission::Jvms, self.keep_jvms(jvms)),
            Cut::Views(0) => (Omission::Views, self.keep_views(0)),
            Cut::Views(jvms) => (Omission::OtherViews, self.keep_views(jvms)),
            Cut::Names => (Omission::Names, true),
        };
        if lost {
            self.omit(omission);
        }
    }

    pub(super) fn omit(&mut self, omission: Omission) {
        if !self.omissions.contains(&omission) {
            self.omissions.push(omission);
        }
    }

    /// The JVM that the verdict is about and then those that stand out most, in index order.
    fn foremost(&self, count: usize) -> Vec<usize> {
        let Report { focus, fleet_order, .. } = &self.report;
        let others = fleet_order.iter().filter(|&jvm| jvm != focus);
        let foremost: BTreeSet<usize> =
            [focus].into_iter().chain(others).take(count).copied().collect();
        foremost.into_iter().collect()
    }

    fn keep_views(&mut self, count: usize) -> bool {
        let kept = self.foremost(count);
        let jvms = self.report.jvms.iter_mut().zip(&mut self.bare).enumerate();
        each(jvms.filter(|(index, _)| !kept.contains(index)), |(_, (jvm, bare))| {
            drop_views(jvm);
            !replace(bare, true)
        })
    }

    fn keep_jvms(&mut self, count: usize) -> bool {
        let kept = self.foremost(count);
        let report = &mut self.report;
        let renumber = |jvm: &mut usize| kept.binary_search(jvm).map(|new| *jvm = new).is_ok();
        renumber(&mut report.focus);
        report.fleet_order.retain_mut(renumber);
        report.findings.retain_mut(|finding| renumber(&mut finding.jvm));
        report.ambiguities.iter_mut().for_each(|source| source.candidates.retain_mut(renumber));
        keep_at(&mut self.bare, &kept);
        keep_at(&mut report.jvms, &kept)
    }
}

/// Cuts every item, and says whether any lost something.
fn each<T>(items: impl IntoIterator<Item = T>, mut cut: impl FnMut(T) -> bool) -> bool {
    items.into_iter().fold(false, |lost, item| cut(item) | lost)
}

fn keep<T>(items: &mut Vec<T>, count: usize) -> bool {
    let lost = items.len() > count;
    items.truncate(count);
    lost
}

/// `indexes` is sorted.
fn keep_at<T>(items: &mut Vec<T>, indexes: &[usize]) -> bool {
    let (before, mut places) = (items.len(), 0..);
    items.retain(|_| places.next().is_some_and(|place| indexes.binary_search(&place).is_ok()));
    items.len() < before
}

fn keep_ends<T>(items: &mut Vec<T>, count: usize) -> bool {
    let excess = items.len().saturating_sub(count);
    let head = items.len().min(count / 2);
    items.drain(head..head + excess);
    excess > 0
}

fn keep_sources(report: &mut Report, count: usize) -> bool {
    keep(&mut report.sources, count)
        | keep(&mut report.problems, count)
        | keep(&mut report.ambiguities, count)
}

fn keep_rows(jvm: &mut JvmReport, rows: usize) -> bool {
    let EvidenceView { counters, observer, stacks, histogram, .. } = &mut jvm.evidence;
    keep(&mut jvm.causes, rows.max(CAUSES_KEPT))
        | keep(&mut jvm.metrics.phases, rows)
        | each(&mut jvm.safepoints, |it| {
            keep(&mut it.operations, 2 * rows) | keep(&mut it.worst, rows)
        })
        | each(&mut jvm.tlab, |it| keep_wasteful(&mut it.rows, rows) | keep(&mut it.threads, rows))
        | each(&mut jvm.ooms, |oom| keep(&mut oom.frames, rows))
        | each(counters, |window| keep(&mut window.causes, rows.max(CAUSES_KEPT)))
        | keep(observer, rows.max(CAUSES_KEPT))
        | each(histogram, |it| keep(&mut it.largest, rows) | keep(&mut it.grown, rows))
        | each(stacks, |answer| {
            keep(&mut answer.rows, rows) | each(&mut answer.rows, |row| keep(&mut row.frames, rows))
        })
}

fn keep_wasteful(rows: &mut Vec<TlabRow>, count: usize) -> bool {
    let mut kept: Vec<usize> = (0..rows.len()).collect();
    kept.stable_sort_by_key(|&row| Reverse(rows[row].usage.wasted()));
    kept.truncate(count);
    kept.stable_sort();
    keep_at(rows, &kept)
}

/// Keeps the first chains, and every one that led to an OutOfMemoryError.
fn keep_chains(jvm: &mut JvmReport, count: usize) -> bool {
    let led_to_oom = |chain: usize| jvm.ooms.iter().any(|oom| oom.chain == Some(chain));
    let kept: Vec<usize> =
        (0..jvm.chains.len()).filter(|&it| it < count || led_to_oom(it)).collect();
    for oom in &mut jvm.ooms {
        oom.chain = oom.chain.and_then(|chain| kept.binary_search(&chain).ok());
    }
    keep_at(&mut jvm.chains, &kept)
}

fn drop_quotations(report: &mut Report) -> bool {
    keep(&mut report.unknown_lines, 0)
        | each(&mut report.jvms, |jvm| {
            !take(&mut jvm.setup.flags).is_empty()
                | each(&mut jvm.ooms, |oom| oom.message.take().is_some() | keep(&mut oom.frames, 0))
        })
}

fn drop_minor_tracks(jvm: &mut JvmReport) -> bool {
    let timeline = &mut jvm.timeline;
    keep(&mut timeline.allocation_rate, 0)
        | keep(&mut timeline.promotion_rate, 0)
        | keep(&mut timeline.metaspace, 0)
        | keep(&mut timeline.cycles, 0)
        | keep(&mut timeline.pause_histogram, 0)
}

/// Leaves what the verdict, the findings and a list of JVMs are written from.
fn drop_views(jvm: &mut JvmReport) {
    let Metrics { observed, pauses, paused_share, .. } = jvm.metrics;
    jvm.metrics = Metrics { observed, pauses, paused_share, ..Metrics::default() };
    jvm.setup.flags.clear();
    jvm.causes.clear();
    jvm.chains.clear();
    jvm.ooms.clear();
    jvm.tlab = None;
    jvm.safepoints = None;
    jvm.timeline = Timeline::default();
    jvm.evidence =
        EvidenceView { counters: take(&mut jvm.evidence.counters), ..Default::default() };
}

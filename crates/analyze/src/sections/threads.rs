//! Who waits for whom, and the threads of a dump grouped by stack.

mod flows;
mod spelling;

use pausetrail_model::Activity;
use pausetrail_model::frame::{self, Origin};

use super::prelude::*;
use crate::threads::words::in_method;

/// The stacks of so many groups are open at first, if their threads are part of the trouble.
const MOST_OPEN: usize = 3;

/// A link keeps at least the dumps that `collect` takes.
const FEWEST_DUMPS: usize = 3;

pub(super) struct Threads;

impl Section for Threads {
    const NUMBER: u32 = 40;
    const ID: &str = "threads";
    const TITLE: &str = "Threads";
    const ABOUT: &str = "Who waits for whom, and in which code";

    type Data = Option<ThreadsView>;
    type Spelling = Maybe<Self>;

    fn measure(scope: &Scope, _: &Question, jvm: &mut JvmReport) {
        jvm.threads = crate::threads::measure(scope);
    }

    fn describe(_: &Report, jvm: &JvmReport) -> Vec<Block> {
        let Some(view) = &jvm.threads else {
            let reason = "No thread dump is in the input, and no recorded wait for a lock.";
            return not_given(reason, Some("pausetrail collect PID"));
        };
        let profile = view.profile.iter().flat_map(profile).collect();
        [waits(view), busy(view), dumps(view), groups(view), profile].concat()
    }

    fn exhibit(incident: &[&Finding], jvm: &JvmReport) -> Option<Block> {
        let view = jvm.threads.as_ref()?;
        let bottleneck = |is_lock| {
            view.bottlenecks.iter().find(|it| (it.kind == BottleneckKind::Lock) == is_lock)
        };
        match incident.first()?.id {
            FindingId::Deadlock => view.deadlocks.first().map(flows::deadlock),
            FindingId::LockContention => bottleneck(true).map(flows::bottleneck),
            FindingId::PoolExhaustion => bottleneck(false).map(flows::bottleneck),
            FindingId::HotThread | FindingId::ThreadGrowth => view.groups.first().map(stack),
            _ => None,
        }
        .filter(|block| !block.is_blank())
    }

    fn shrink(jvm: &mut JvmReport, cut: Cut) -> bool {
        let Some(view) = &mut jvm.threads else { return false };
        match cut {
            Cut::Rows(rows) => {
                let dropped = view.dumps.len().saturating_sub(rows.max(FEWEST_DUMPS));
                view.dumps.drain(..dropped);
                view.grouped_dump = view.grouped_dump.and_then(|at| at.checked_sub(dropped));
                (dropped > 0)
                    | keep(&mut view.groups, rows)
                    | keep(&mut view.deadlocks, rows.max(1))
                    | keep(&mut view.bottlenecks, rows.max(1))
                    | keep(&mut view.busy, rows.max(1))
                    | each(&mut view.profile, |profile| keep(&mut profile.rows, rows.max(1)))
            }
            Cut::Quotations => each(&mut view.groups, |group| keep(&mut group.frames, 0)),
            _ => false,
        }
    }

    fn strip(data: &mut Self::Data) {
        *data = data.take().map(|view| ThreadsView {
            dumps: view.dumps,
            profile: view.profile,
            ..ThreadsView::default()
        });
    }
}

fn waits(view: &ThreadsView) -> Vec<Block> {
    let mut blocks = vec![Block::Subheading("Who waits for whom".to_owned())];
    for deadlock in &view.deadlocks {
        let caption = format!(" Deadlock of {}", plural(deadlock.cycle.len() as u64, "thread"));
        let places = deadlock.cycle.iter().filter_map(|it| it.location.clone()).take(4).collect();
        blocks.push(Block::paragraph(
            Text::from(Severity::Critical).and(caption).and(" ").and(Inline::Places(places)),
        ));
        blocks.push(flows::deadlock(deadlock));
    }
    for found in &view.bottlenecks {
        let caption = Text::from(found.severity).and(format!(" {} ", extent(found)));
        blocks.push(Block::paragraph(caption.and(Inline::Places(found.evidence.clone()))));
        blocks.push(flows::bottleneck(found));
    }
    match blocks.len() {
        1 if view.dumps.is_empty() => blocks.clear(),
        1 => blocks.push(Block::paragraph(
            "No threads queue for a lock or a pool, and none are deadlocked.",
        )),
        _ => {}
    }
    blocks
}

fn extent(found: &Bottleneck) -> String {
    let stuck = if found.is_stuck { ", without moving" } else { "" };
    let dumps =
        (found.seen_in > 0).then(|| format!("In {}{stuck}.", plural(found.seen_in, "dump")));
    let recorded = found.recorded.as_ref().map(|RecordedWaits { waits, total, longest }| {
        format!("Recorded {}, for {total} in all and {longest} at worst.", plural(*waits, "time"))
    });
    dumps.into_iter().chain(recorded).collect::<Vec<_>>().join(" ")
}

fn busy(view: &ThreadsView) -> Vec<Block> {
    let table = Table::of("Busy threads", &view.busy)
        .text("Thread", |it| code(&it.name))
        .number("Threads", |it| it.threads)
        .number("Of one CPU", |it| it.cpu)
        .text("In", |it| code(&it.site))
        .then_minor()
        .text("Line", |it| it.evidence.first())
        .block();
    if view.busy.is_empty() {
        Vec::new()
    } else {
        vec![Block::Subheading("Busy threads".to_owned()), table]
    }
}

fn dumps(view: &ThreadsView) -> Vec<Block> {
    let table = Table::of("Thread dumps", &view.dumps)
        .text("Dump", |it| {
            Text::from(it.location.as_ref()).and((!it.is_whole).then_some(" (incomplete)"))
        })
        .number("Threads", |it| it.threads)
        .number("Virtual", |it| Some(it.virtual_threads).filter(|&count| count > 0))
        .number("Held up", |it| it.held_up)
        .number("Running", |it| it.running)
        .then_minor()
        .text("Its own time", |it| {
            it.taken.and_then(|at| Some(at.civil(0).split('.').next()?.to_owned()))
        })
        .flagged(|it| !it.is_whole)
        .block();
    let caveat = match view.dumps.len() {
        0 => return Vec::new(),
        1 => {
            "One dump is one moment. It cannot show how long a wait lasts, what uses the CPU, or whether threads multiply. "
        }
        _ => "",
    };
    let key = "Only threads with Java frames count. Those held up wait for a lock or a pool.";
    let hidden = match view.dumps.iter().all(|dump| dump.hides_virtual_threads) {
        true => " This JVM runs virtual threads, which only Thread.dump_to_file shows.",
        false => "",
    };
    vec![
        Block::Subheading("Dumps".to_owned()),
        table,
        Block::small_print(format!("{caveat}{key}{hidden}")),
    ]
}

fn groups(view: &ThreadsView) -> Vec<Block> {
    if view.groups.is_empty() {
        return Vec::new();
    }
    let folds = view.groups.iter().enumerate().map(|(index, group)| {
        let others = (group.others > 0).then(|| format!(" and {} more", Count(group.others)));
        let site =
            if group.activity == Activity::Idle { String::new() } else { in_method(&group.site) };
        let summary = Text::from(Inline::Strong(Count(group.threads).to_string()))
            .and(" ")
            .and(code(&group.name))
            .and(others)
            .and(Inline::Muted(format!(" {}{site}", group.activity.label())));
        let blocks = vec![stack(group), Block::small_print(group.location.as_ref())];
        let is_open = group.is_involved && index < MOST_OPEN;
        Block::Fold(Fold { summary, is_open, anchor: None, blocks })
    });
    let dump = view.grouped_dump.and_then(|at| view.dumps.get(at));
    let shown = view.groups.iter().fold(0u64, |sum, group| sum.saturating_add(group.threads));
    let rest = dump.map(|dump| dump.threads.saturating_sub(shown)).filter(|&rest| rest > 0);
    let rest = rest.map(|rest| format!(" ({} with other stacks left out)", plural(rest, "thread")));
    let source =
        dump.and_then(|dump| Some(Text::from("From the dump at ").and(dump.location.as_ref()?)));
    vec![
        Block::Subheading("Threads by stack".to_owned()),
        Block::small_print(Text::from(source).and(rest)),
        Block::Nested(folds.collect()),
    ]
}

fn stack(group: &StackGroup) -> Block {
    let lines = group.frames.iter().flat_map(|it| {
        let skipped =
            (it.skipped > 0).then(|| (format!("… {}", plural(it.skipped.into(), "frame")), false));
        [(it.frame.clone(), it.origin == Origin::Application)].into_iter().chain(skipped)
    });
    Block::Stack(lines.collect())
}

fn profile(profile: &ProfileView) -> [Block; 3] {
    let (title, meaning) = match profile.is_of_safepoints {
        Some(true) => {
            ("Code that was late for safepoints", "It sampled only while a safepoint waited.")
        }
        Some(false) => (
            "Where the CPU time goes",
            "It was not taken with --ttsp, so it cannot show who is late for a safepoint.",
        ),
        None => (
            "Profile",
            "If it was taken with --ttsp, this is the code that is late for safepoints. Nothing in the file says so.",
        ),
    };
    let table = Table::of(title, &profile.rows)
        .text("Top frames", |it| {
            code(&it.frames.iter().map(|it| frame::method(it)).collect::<Vec<_>>().join("\n"))
        })
        .number("Share", |it| it.share)
        .then_minor()
        .number("Samples", |it| it.samples)
        .text("Thread", |it| code(&it.subject))
        .block();
    let samples = plural(profile.samples, "sample");
    [
        Block::Subheading(title.to_owned()),
        table,
        Block::small_print(format!("The profile has {samples} of Java code. {meaning}")),
    ]
}

fn code(name: &str) -> Text {
    (!name.is_empty()).then(|| Inline::Code(name.to_owned())).into()
}

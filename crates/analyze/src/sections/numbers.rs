//! The figures behind the verdict. What the input lacks is left out, never shown as zero.

use super::prelude::*;

pub(super) struct Numbers;

records! { Numbers;
    Metrics {
        observed: Maybe<Time>,
        pauses: Maybe<Plain>,
        pauses_by_kind: List<Numbers>,
        paused_share: Maybe<Ratio>,
        worst_window: Maybe<Numbers>,
        allocation_rate: Maybe<Size>,
        promotion_rate: Maybe<Size>,
        live_set: Maybe<Numbers>,
        metaspace: Maybe<Numbers>,
        peak_capacity: Maybe<Size>,
        phases: List<Numbers>,
        cycles: Maybe<Numbers>,
        stalls: Maybe<Plain>,
        stopped: Since2<Maybe<Plain>>,
        .. heap_growth, metaspace_growth
    }
    KindDistribution { kind: Plain, pauses: Plain, }
    WorstWindow { span: Time, paused_share: Ratio, }
    SizeRange { first: Size, last: Size, peak: Size, }
    PhaseTotal { name: Term, total: Time, max: Time, }
    CycleCounts { started: Int, completed: Int, aborted: Int, undone: Int, }
}

impl Section for Numbers {
    const NUMBER: u32 = 16;
    const ID: &str = "numbers";
    const TITLE: &str = "Numbers";
    const ABOUT: &str = "What the input does not record is left out";

    type Data = Metrics;
    type Spelling = Self;

    fn measure(scope: &Scope, _: &Question, jvm: &mut JvmReport) {
        jvm.metrics = crate::metrics::measure(scope, &scope.derived);
    }

    fn describe(_: &Report, jvm: &JvmReport) -> Vec<Block> {
        let phases = Table::of("Phases of pauses", &jvm.metrics.phases)
            .text("Phase", |phase| &phase.name)
            .number("Total", |phase| phase.total)
            .number("Longest", |phase| phase.max);
        let numbers = Block::Columns(vec![
            vec![figures(jvm)],
            vec![Block::folded("Phases of pauses", vec![phases.block()]), flags(jvm)],
        ]);
        if numbers.is_blank() {
            return not_given("The input records no sizes or rates.", None);
        }
        vec![numbers]
    }

    fn shrink(jvm: &mut JvmReport, cut: Cut) -> bool {
        match cut {
            Cut::Rows(rows) => keep(&mut jvm.metrics.phases, rows),
            Cut::Quotations => !std::mem::take(&mut jvm.setup.flags).is_empty(),
            _ => false,
        }
    }

    fn strip(metrics: &mut Metrics) {
        let Metrics { observed, pauses, paused_share, .. } = *metrics;
        *metrics = Metrics { observed, pauses, paused_share, ..Metrics::default() };
    }
}

fn figures(jvm: &JvmReport) -> Block {
    let metrics = &jvm.metrics;
    let sizes = |SizeRange { first, last, peak }| format!("{first} to {last}, peak {peak}");
    let cycles = |CycleCounts { started, completed, aborted, undone }| {
        let [started, completed, aborted, undone] =
            [started, completed, aborted, undone].map(Count);
        format!("{started} started, {completed} completed, {aborted} aborted, {undone} undone")
    };
    let worst = metrics
        .worst_window
        .map(|worst| format!("{} paused, {}", worst.paused_share, period(jvm.clock, worst.span)));
    let stopped = metrics.stopped.and_then(|it| Some((it.longest?, it.share)));
    let stopped = stopped.map(|(longest, share)| match share {
        Some(share) => format!("{share} of the time, the longest {longest}"),
        None => format!("the longest {longest}"),
    });
    Block::fields([
        ("Stops of all kinds", stopped),
        ("Worst window", worst),
        ("Allocation", metrics.allocation_rate.map(|rate| format!("{rate} a second"))),
        ("Promotion", metrics.promotion_rate.map(|rate| format!("{rate} a second"))),
        ("Live set", metrics.live_set.map(sizes)),
        ("Metaspace", metrics.metaspace.map(sizes)),
        ("Largest committed heap", metrics.peak_capacity.map(|size| size.to_string())),
        ("Maximum heap", jvm.setup.max_heap.map(|size| size.to_string())),
        ("Memory limit", jvm.setup.memory_limit.map(|size| size.to_string())),
        ("Concurrent cycles", metrics.cycles.map(cycles)),
        ("Stalls", metrics.stalls.map(spread)),
    ])
}

fn flags(jvm: &JvmReport) -> Block {
    let flags = &jvm.setup.flags;
    let lines = flags.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    let seen = plural(flags.len() as u64, "flag");
    Block::folded(format!("{seen} seen; defaults assumed for the rest"), vec![Block::Lines(lines)])
}

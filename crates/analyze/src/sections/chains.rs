//! Each climb towards a Full GC, rung by rung.

use super::prelude::*;

/// Later chains are folded away.
const UNFOLDED: usize = 2;

pub(super) struct Chains;

records! { Chains;
    Chain {
        trigger: Plain,
        count: Int,
        span: Time,
        paused: Time,
        rungs: List<Chains>,
        soft_references: Plain,
        end: Plain,
        oom: Maybe<Plain>,
        .. title, outcome
    }
    Rung {
        step: Plain,
        repeats: Int,
        gc_id: Maybe<Int>,
        cause: Maybe<Term>,
        span: Time,
        before: Maybe<Size>,
        after: Maybe<Size>,
        capacity: Maybe<Size>,
        lost: Time,
        location: Plain,
        .. label
    }
}

impl Section for Chains {
    const NUMBER: u32 = 12;
    const ID: &str = "chains";
    const TITLE: &str = "Escalation chains";
    const ABOUT: &str = "Each climb to a Full GC, rung by rung";

    type Data = Vec<Chain>;
    type Spelling = List<Self>;

    fn measure(scope: &Scope, _: &Question, jvm: &mut JvmReport) {
        jvm.chains = crate::chains::fold(scope, scope.climbs());
    }

    fn narrate(jvm: &mut JvmReport) {
        for chain in &mut jvm.chains {
            crate::chains::narrate(chain, jvm.collector, jvm.setup.jdk);
        }
    }

    fn describe(_: &Report, jvm: &JvmReport) -> Vec<Block> {
        let chains = jvm.chains.iter().enumerate().map(|(index, it)| describe(it, index, jvm));
        nothing(&jvm.empty.chains).unwrap_or_else(|| chains.collect())
    }

    fn shrink(jvm: &mut JvmReport, cut: Cut) -> bool {
        match cut {
            Cut::Chains(count) => keep_chains(jvm, count),
            Cut::Rungs(count) => each(&mut jvm.chains, |chain| keep_ends(&mut chain.rungs, count)),
            _ => false,
        }
    }
}

pub(super) fn anchor(index: usize) -> String {
    format!("chain-{index}")
}

fn describe(chain: &Chain, index: usize, jvm: &JvmReport) -> Block {
    let tone = match chain.end {
        ChainEnd::Completed | ChainEnd::Recovered => Tone::Note,
        ChainEnd::BarelyRecovered => Tone::Warning,
        ChainEnd::LastStepBeforeOom | ChainEnd::OomSeen => Tone::Critical,
    };
    // A stall holds up one thread, and is no part of the stopped time.
    let stalls =
        chain.rungs.iter().filter(|it| matches!(it.step, RungStep::Stall | RungStep::Pacing));
    let waited = stalls.map(|rung| rung.lost).max().map(|it| format!(", a thread waited {it}"));
    let stopped = (chain.paused > Nanos::ZERO).then(|| format!(", stopped for {}", chain.paused));
    let cost: String = stopped.into_iter().chain(waited).collect();
    let summary = Text::from(Inline::Strong(chain.title.clone()))
        .and(" ")
        .and(Inline::Badge(tone, chain.end.label()))
        .and(Inline::Muted(format!(" ({}{cost})", plural(chain.count, "climb"))));
    let alike = (chain.count > 1).then(|| format!("The worst of {} alike, ", Count(chain.count)));
    let when = Inline::Link(period(jvm.clock, chain.span), Target::Zoom(chain.span));
    let blocks = vec![
        rungs(chain),
        Block::paragraph(&chain.outcome),
        Block::small_print(Text::from(alike).and(when)),
    ];
    Block::Fold(Fold { summary, is_open: index < UNFOLDED, anchor: Some(anchor(index)), blocks })
}

fn rungs(chain: &Chain) -> Block {
    let sizes = chain.rungs.iter().flat_map(|rung| [rung.before, rung.after, rung.capacity]);
    let scale: Bytes = sizes.flatten().max().unwrap_or_default();
    let step = |rung: &Rung| {
        let events = EventQuery { window: Some(rung.span), ..EventQuery::default() };
        let repeats = (rung.repeats > 1).then(|| format!(" ×{}", Count(rung.repeats)));
        Text::from(Inline::Link(rung.label.clone(), Target::Events(events))).and(repeats)
    };
    let meter = |rung: &Rung| {
        let (before, after) = rung.before.zip(rung.after)?;
        let freed = (before - after).share_of(scale);
        Some(Inline::Meter([(Fill::Kept, after.share_of(scale)), (Fill::Freed, freed)]))
    };
    Table::of(&chain.title, &chain.rungs)
        .text("Rung", step)
        .number("Before", |rung| rung.before)
        .number("After", |rung| rung.after)
        .number("Lost", |rung| rung.lost)
        .then_minor()
        .text("Kept and freed", meter)
        .number("Of", |rung| rung.capacity)
        .text("Cause", |rung| rung.cause.as_ref())
        .number("GC", |rung| rung.gc_id.map(|id| id.to_string()))
        .text("Line", |rung| &rung.location)
        .block()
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

fn keep_ends<T>(items: &mut Vec<T>, count: usize) -> bool {
    let excess = items.len().saturating_sub(count);
    let head = items.len().min(count / 2);
    items.drain(head..head + excess);
    excess > 0
}

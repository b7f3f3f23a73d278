//! Failures grouped by kind, each with the chain that led to it.

use super::prelude::*;

const FRAMES_LISTED: usize = 6;

pub(super) struct Ooms;

records! { Ooms;
    OomTriage {
        kind: Plain,
        count: Int,
        first_at: Maybe<Time>,
        message: OptIn<Maybe<Quotation>>,
        thread: Maybe<CodeName>,
        frames: OptIn<List<CodeName>>,
        chain: Maybe<Int>,
        location: Plain,
        .. title, points_at, first_step, heap_dump
    }
}

impl Section for Ooms {
    const NUMBER: u32 = 13;
    const ID: &str = "ooms";
    const TITLE: &str = "OOM triage";
    const ABOUT: &str = "What ran out, and the first step";

    type Data = Vec<OomTriage>;
    type Spelling = List<Self>;

    fn measure(scope: &Scope, _: &Question, jvm: &mut JvmReport) {
        jvm.ooms = measure(scope, &jvm.chains);
    }

    fn narrate(jvm: &mut JvmReport) {
        crate::triage::narrate(jvm);
    }

    fn describe(_: &Report, jvm: &JvmReport) -> Vec<Block> {
        let ooms = jvm.ooms.iter().flat_map(|oom| describe(oom, jvm));
        nothing(&jvm.empty.ooms).unwrap_or_else(|| ooms.collect())
    }

    fn shrink(jvm: &mut JvmReport, cut: Cut) -> bool {
        each(&mut jvm.ooms, |oom| match cut {
            Cut::Rows(rows) => keep(&mut oom.frames, rows),
            Cut::Quotations => oom.message.take().is_some() | keep(&mut oom.frames, 0),
            _ => false,
        })
    }
}

fn measure(scope: &Scope, chains: &[Chain]) -> Vec<OomTriage> {
    let mut kinds: Vec<OomTriage> = Vec::new();
    for oom in &scope.ooms {
        if let Some(seen) = kinds.iter_mut().find(|seen| seen.kind == oom.kind) {
            seen.count += 1;
            continue;
        }
        kinds.push(OomTriage {
            kind: oom.kind,
            count: 1,
            first_at: oom.at.filter(|_| scope.is_timed()),
            message: oom.message.as_deref().map(str::to_owned),
            thread: oom.thread.as_deref().map(str::to_owned),
            frames: oom.frames.iter().take(FRAMES_LISTED).map(|frame| frame.to_string()).collect(),
            chain: chains.iter().position(|chain| chain.oom == Some(oom.kind)),
            location: scope.location(oom.place),
            title: String::new(),
            points_at: String::new(),
            first_step: Step::default(),
            heap_dump: String::new(),
        });
    }
    kinds
}

fn describe(oom: &OomTriage, jvm: &JvmReport) -> [Block; 4] {
    let times = match oom.count {
        0 | 1 => "Once, at ".to_owned(),
        count => format!("{}, first at ", plural(count, "time")),
    };
    let when = oom.first_at.map(|at| format!(", {}", jvm.clock.describe(at)));
    let thread = oom.thread.as_ref().map(|thread| format!(", in thread {thread}"));
    let chain = oom.chain.and_then(|index| {
        let target = Target::Anchor(super::chains::anchor(index));
        Some(Inline::Link(jvm.chains.get(index)?.title.clone(), target).into())
    });
    let fields = Block::fields([
        ("Points at", Some(Text::from(&oom.points_at))),
        ("Seen", Some(Text::from(times).and(&oom.location).and(when).and(thread))),
        ("Led to by", chain),
        ("Automatic heap dump", Some(Text::from(&oom.heap_dump))),
    ]);
    let frames = oom.frames.iter().map(|frame| format!("  at {frame}"));
    [
        Block::Subheading(oom.title.clone()),
        fields,
        Block::Lines(oom.message.iter().cloned().chain(frames).collect()),
        Block::Steps(vec![oom.first_step.clone()]),
    ]
}

//! Failures grouped by kind, each with the chain that led to it.

use pausetrail_report::{Chain, OomTriage, Step};

use crate::scope::Scope;

const FRAMES_LISTED: usize = 6;

pub(crate) fn measure(scope: &Scope, chains: &[Chain]) -> Vec<OomTriage> {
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

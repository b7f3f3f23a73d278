//! What thread dumps and a recording's waits show. The measuring is in [`crate::threads`].

pub(super) mod deadlock;
pub(super) mod hot_thread;
pub(super) mod lock_contention;
pub(super) mod pool_exhaustion;
pub(super) mod thread_growth;

use pausetrail_report::{Bottleneck, BottleneckKind, Ownership, ThreadsView};

use super::prelude::*;
use crate::threads::words::{at_line, called_from, in_method, lock, specific_class, threads};

fn view<'c>(context: &'c Context) -> Option<&'c ThreadsView> {
    context.report.threads.as_ref()
}

fn private(name: &str) -> Option<PrivateName> {
    (!name.is_empty()).then(|| PrivateName::new(name))
}

/// A recording's waits overlap, so they are no time that the whole JVM lost.
fn of_bottleneck<F>(found: &Bottleneck, facts: F) -> Detection<F> {
    Detection::undated(found.severity, facts, found.evidence.clone()).during(found.span)
}

/// The first of the headlines that fits, or else the last.
fn set_gist(words: &mut Words, choices: &[String]) {
    const ROOM: usize = 138;
    let fits = |gist: &&String| words.diagnosis.len() + gist.chars().count() <= ROOM;
    words.gist = choices.iter().find(fits).or(choices.last()).cloned();
}

fn wait(count: u64) -> String {
    format!("{} {}", plural(count, "thread"), if count == 1 { "waits" } else { "wait" })
}

facts! {
    /// How long a bottleneck lasted, as far as dumps can show.
    struct InDumps {
        dumps: u64,
        seen_in: u64,
        is_stuck: bool,
    }
}

facts! {
    /// What a recording timed of a bottleneck.
    struct InRecording {
        waits: Option<u64>,
        waited: Option<Nanos>,
        longest_wait: Option<Nanos>,
    }
}

impl InRecording {
    fn of(found: &Bottleneck) -> Self {
        found.recorded.as_ref().map_or_else(Self::default, |it| Self {
            waits: Some(it.waits),
            waited: Some(it.total),
            longest_wait: Some(it.longest),
        })
    }

    fn tell(&self, words: &mut Words) {
        if let (Some(waits), Some(waited), Some(longest)) =
            (self.waits, self.waited, self.longest_wait)
        {
            let waits = plural(waits, "such wait");
            words.say(format!(
                "The recording has {waits}, of {waited} in all and {longest} at worst."
            ));
        }
    }
}

impl InDumps {
    fn of(found: &Bottleneck, view: &ThreadsView) -> Self {
        Self { dumps: view.dumps.len() as u64, seen_in: found.seen_in, is_stuck: found.is_stuck }
    }

    /// The threads that waited, as the subject of a sentence.
    fn waiters(&self, count: u64, family: &Option<PrivateName>) -> String {
        let opening = match (self.seen_in, count) {
            (0, _) => "Up to ",
            (_, 1) => "The thread ",
            _ => "",
        };
        format!("{opening}{}", threads(count, text(family)))
    }

    fn tell(&self, words: &mut Words) {
        let showing = match (self.seen_in, self.dumps) {
            (0, _) => return,
            (1, 1) => {
                return words.say("One dump is one moment: it cannot show how long they waited.");
            }
            (1, dumps) => format!("Only one of {} dumps shows it", Count(dumps)),
            (2, 2) => "Both dumps show it".to_owned(),
            (seen, dumps) if seen == dumps => format!("All {} dumps show it", Count(dumps)),
            (seen, dumps) => format!("{} of {} dumps show it", Count(seen), Count(dumps)),
        };
        let stuck =
            if self.is_stuck { ", and the same threads did not move in between" } else { "" };
        words.say(format!("{showing}{stuck}."));
    }

    fn advise(&self, recording: &InRecording, words: &mut Words) {
        if self.dumps < 2 && recording.waits.is_none() {
            words.advise(&[DUMP_SERIES]);
        } else if !self.is_stuck {
            // A recording has only the waits that end.
            words.advise(&[RECORD_WAITS]);
        }
    }
}

//! What thread dumps and a recording's waits show. The measuring is in [`crate::threads`].

pub(super) mod deadlock;
pub(super) mod hot_thread;
pub(super) mod lock_contention;
pub(super) mod pool_exhaustion;
pub(super) mod thread_growth;

use pausetrail_model::Activity;
use pausetrail_report::{Bottleneck, BottleneckKind, Fact, Location, Ownership, ThreadsView};

use super::facts::{FactKind, FactValue};
use super::prelude::*;

/// Spells each variant of an enum by its name, which is then fixed.
macro_rules! named_variants {
    ($($type:ident { $($variant:ident)* })*) => {$(
        impl FactValue for $type {
            const KIND: FactKind = FactKind::Term;

            fn to_fact(&self) -> Option<Fact> {
                Some(Fact::Term(match self { $(Self::$variant => stringify!($variant),)* }.to_owned()))
            }

            fn from_fact(fact: &Fact) -> Option<Self> {
                let Fact::Term(term) = fact else { return None };
                match term.as_str() {
                    $(stringify!($variant) => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    )*};
}

named_variants! {
    Activity {
        Monitor Lock ClassInit Pool Permit QueueRoom Result Running Native Unknown Network File
        Sleep Signal Selector Idle
    }
    BottleneckKind { Lock Pool Workers Carriers }
    Ownership { Unknown Named Inferred Nobody }
}

fn view<'c>(context: &'c Context) -> Option<&'c ThreadsView> {
    context.report.threads.as_ref()
}

fn private(name: &str) -> Option<PrivateName> {
    (!name.is_empty()).then(|| PrivateName(name.to_owned()))
}

fn text(name: &Option<PrivateName>) -> &str {
    name.as_ref().map_or("", |name| &name.0)
}

fn detection<F>(
    severity: Severity,
    facts: F,
    span: Option<Span>,
    evidence: &[Location],
) -> Detection<F> {
    let extent = span.map_or(Extent::undated(1), Extent::during);
    Detection { severity, facts, extent, evidence: evidence.to_vec() }
}

/// A recording's waits overlap, so they are no time that the whole JVM lost.
fn of_bottleneck<F>(found: &Bottleneck, facts: F) -> Detection<F> {
    detection(found.severity, facts, found.span, &found.evidence)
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

/// How long a bottleneck lasted, as far as the evidence can show.
struct Duration {
    dumps: u64,
    seen_in: u64,
    is_stuck: bool,
    waits: Option<u64>,
    waited: Option<Nanos>,
    longest: Option<Nanos>,
}

impl Duration {
    fn tell(&self, words: &mut Words) {
        if let (Some(waits), Some(waited), Some(longest)) = (self.waits, self.waited, self.longest)
        {
            let waits = plural(waits, "such wait");
            words.say(format!(
                "The recording has {waits}, of {waited} in all and {longest} at worst."
            ));
        }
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

    fn advise(&self, words: &mut Words) {
        if self.dumps < 2 && self.waits.is_none() {
            words.advise(&[DUMP_SERIES]);
        } else if !self.is_stuck {
            // A recording has only the waits that end.
            words.advise(&[RECORD_WAITS]);
        }
    }
}

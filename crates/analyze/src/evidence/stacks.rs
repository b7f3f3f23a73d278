//! The three questions that a recording's stacks answer.

use std::collections::BTreeMap;

use pausetrail_model::frame::{self, Origin};
use pausetrail_model::{Bytes, Name, Nanos, SampleKind, Share, Span, StackSample};
use pausetrail_report::{StackAnswer, StackQuestion, StackRow};

use crate::scope::{Scope, touching};
use crate::sections::largest;
use crate::vocabulary::is_gc_call;

const MOST_ROWS: usize = 8;
/// A site with less of the allocation than this is noise.
const LEAST_ALLOCATION: Share = Share(0.005);
/// A wait for threads from this length on is worth an explanation.
pub(super) const SLOW_WAIT: Nanos = Nanos::from_millis(50);
/// How far back to look, where no sample was taken during the wait itself.
pub(super) const JUST_BEFORE: Nanos = Nanos::from_millis(250);

pub(super) fn measure(scope: &Scope) -> Vec<StackAnswer> {
    let samples = within(&scope.run.samples, scope.window);
    let ask = |question, wanted: fn(&SampleKind) -> bool| {
        answer(question, samples.iter().filter(|it| wanted(&it.kind)).collect())
    };
    let calls = ask(StackQuestion::SystemGcCallers, |it| matches!(it, SampleKind::SystemGc { .. }));
    let allocation =
        ask(StackQuestion::Allocation, |it| matches!(it, SampleKind::Allocation { .. }));
    let answers = [calls, allocation].into_iter().filter(|answer| answer.samples > 0);
    answers.chain(before_slow_safepoints(scope)).collect()
}

fn within(samples: &[StackSample], span: Option<Span>) -> &[StackSample] {
    touching(samples, span, |sample| Span::new(sample.at, sample.at))
}

fn is_execution(sample: &&StackSample) -> bool {
    matches!(sample.kind, SampleKind::Execution { .. })
}

fn before_slow_safepoints(scope: &Scope) -> Option<StackAnswer> {
    let all = &scope.run.samples;
    all.iter().find(is_execution).filter(|_| scope.is_timed())?;
    let sampled = Span::new(all.first()?.at, all.last()?.at + JUST_BEFORE);
    let waits =
        scope.safepoints.iter().filter_map(|stop| Some(Span::starting(stop.start, stop.waiting?)));
    let slow: Vec<Span> =
        waits.filter(|it| it.length() >= SLOW_WAIT && sampled.contains(it.from)).collect();
    slow.first()?;
    let running = |span: fn(Span) -> Span| -> Vec<_> {
        slow.iter().flat_map(|&wait| within(all, Some(span(wait)))).filter(is_execution).collect()
    };
    // During the wait, the only threads still running are the late ones.
    let during = running(|wait| wait);
    let circumstantial = during.is_empty();
    let samples = if circumstantial {
        running(|wait| Span::new(wait.from - JUST_BEFORE, wait.from))
    } else {
        during
    };
    Some(StackAnswer { circumstantial, ..answer(StackQuestion::BeforeSlowSafepoints, samples) })
}

fn answer(question: StackQuestion, samples: Vec<&StackSample>) -> StackAnswer {
    // Samples share their stacks, so grouping by address first saves comparing every name.
    let mut by_address: BTreeMap<_, (&StackSample, Sum)> = BTreeMap::new();
    for sample in samples {
        let key = (sample.stack.as_ptr().addr(), subject(sample).as_ptr().addr());
        by_address.entry(key).or_insert((sample, Sum::default())).1.add(Sum::of(sample));
    }
    let (mut sites, mut total) = (BTreeMap::<_, Sum>::new(), Sum::default());
    for (sample, sum) in by_address.into_values() {
        sites.entry((site(question, &sample.stack), subject(sample))).or_default().add(sum);
        total.add(sum);
    }
    let weighed = total.weight > Bytes::ZERO;
    let size = |sum: Sum| if weighed { sum.weight.0 } else { sum.samples };
    let sites: Vec<_> = sites.into_iter().collect();
    let top = largest(&sites, MOST_ROWS, |&(_, sum)| i64::try_from(size(sum)).unwrap_or(i64::MAX));
    let rows = top.into_iter().map(|&((frames, subject), sum)| StackRow {
        subject: subject.to_owned(),
        frames: frames.iter().map(Name::to_string).collect(),
        samples: sum.samples,
        weight: weighed.then_some(sum.weight),
        share: Share::of(size(sum) as f64, size(total) as f64).unwrap_or_default(),
    });
    let rows = rows.filter(|row| !weighed || row.share >= LEAST_ALLOCATION).collect();
    StackAnswer { question, samples: total.samples, circumstantial: false, rows }
}

#[derive(Clone, Copy, Default)]
struct Sum {
    samples: u64,
    weight: Bytes,
}

impl Sum {
    fn of(sample: &StackSample) -> Self {
        let weight = match sample.kind {
            SampleKind::Allocation { weight, .. } => weight,
            _ => Bytes::ZERO,
        };
        Self { samples: sample.count.into(), weight }
    }

    fn add(&mut self, other: Self) {
        self.samples += other.samples;
        self.weight += other.weight;
    }
}

fn subject(sample: &StackSample) -> &str {
    match &sample.kind {
        SampleKind::SystemGc { thread } | SampleKind::Execution { thread } => {
            thread.as_deref().unwrap_or("")
        }
        SampleKind::Allocation { class, .. } => class,
        SampleKind::Wait(wait) => wait.thread.as_deref().unwrap_or(""),
    }
}

/// The frames that tell one site from another: down to the first that is not the JDK's.
fn site(question: StackQuestion, stack: &[Name]) -> &[Name] {
    let stack = &stack[stack.iter().take_while(|frame| is_gc_call(frame)).count()..];
    let own = frame::innermost(stack, Origin::Library);
    // A call to `System.gc()` is often in a helper, whose own callers matter.
    let callers = if question == StackQuestion::SystemGcCallers { 2 } else { 0 };
    &stack[..own.map_or(4, |own| own + 1 + callers).min(stack.len())]
}

use pausetrail_model::SampleKind;

use crate::findings::prelude::*;
use crate::findings::triggered::Triggered;
use crate::vocabulary::is_gc_call;

facts! {
    struct ExplicitGc {
        full_gcs: u64,
        usual_interval: Option<Nanos>,
        /// The calls keep to that interval, as a timer's do.
        regular: bool,
        /// Calls in quick succession, with most of the heap free.
        bursts_on_empty_heap: bool,
        direct_buffer_error: bool,
        caller: Option<PrivateName>,
 /// The log prints no causes, and only their timing shows that a timer asks for them.
 inferred: bool,
 }
}

impl Rule for ExplicitGc {
    const DEFINITION: Definition = Definition {
        diagnosis: "Explicit GC",
        title: "Code calls System.gc()",
        meaning: "Collections ran because code asked for them, not because the heap was full. RMI \
            and the reservation of direct buffers call it too, and on JDK 8 jcmd GC.run leaves the \
            same cause.",
        does_not_prove: "Who calls it: timing only suggests a caller. It says nothing of whether \
            the heap is large enough.",
        refuted_by: "Collections that keep coming, under another cause, once the calls are gone.",
        stage: Stage::Cause,
        explains: &[GcOverhead, SlowRequests, OomDirectBuffer, OomNative],
    };

    fn criteria() -> String {
        format!(
            "A collection has the cause System.gc(); or, in a log without causes, Full GCs come \
             {RMI_INTERVAL} after the one before, or keep to another whole number of minutes, to \
             within {TIMER_PRECISION}. Its severity follows the \
             harm, and {RECURRING} Full GCs that take {NEEDLESS_SHARE} of the time are a warning."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let by_pause = |pause: &Pause| pause.cause.as_ref().is_some_and(is_explicit);
        let Triggered { occurrences, full_gcs, .. } = Triggered::by(context, &is_explicit);
        let intervals =
            occurrences.windows(2).map(|pair| (pair[1].span.from - pair[0].span.from).secs());
        let intervals: Vec<f64> = intervals.filter(|_| context.is_timed()).collect();
        let usual = median(intervals.clone());
        let on_time = |interval: &&f64| {
            usual.is_some_and(|usual| (**interval - usual).abs() <= usual * TIMER_TOLERANCE.0)
        };
        let on_time = Share::of_counts(intervals.iter().filter(on_time).count(), intervals.len());
        let regular = intervals.len() >= 2 && on_time >= Some(TIMER_REGULARITY);
        let quick = intervals.iter().filter(|&&interval| interval <= BURST_INTERVAL.secs()).count();
        let usual_interval = usual.map(Nanos::from_secs_f64);
        let heaps = context.pauses.iter().filter(|pause| by_pause(pause)).filter_map(|it| it.heap);
        let fullness =
            heaps.filter_map(|it| Some(it.before().share_of(context.ceiling(it.capacity())?)?.0));
        let facts = Self {
            full_gcs,
            usual_interval,
            regular,
            bursts_on_empty_heap: !regular
                && intervals.len() >= 2
                && Share::of_counts(quick, intervals.len()) > Some(MOST)
                && median(fullness.collect()).is_some_and(|full| full < HALF_FULL.0),
            direct_buffer_error: context.threw(&[OomKind::DirectBuffer]),
            caller: caller(context),
            inferred: false,
        };
        let Some(impact) = Impact::new(context, occurrences) else {
            return on_a_timer(context)
                .or_else(|| context.requested_in_counters(is_explicit, facts));
        };

        Some(impact.finding(impact.needless(full_gcs), facts))
    }

    fn tell(&self, words: &mut Words) {
        let count = words.extent.count;
        let mostly_full = self.full_gcs > count / 2;
        let collections = match mostly_full {
            true => format!("{} of {}", some(self.full_gcs, "Full GC"), words.up_to()),
            false => words.counted("collection"),
        };
        let calls = if count == 1 { "a call" } else { "calls" };
        match self.usual_interval.filter(|_| self.inferred) {
            Some(interval) => {
                words.diagnosis = "Likely explicit GC".to_owned();
                words.open(format!(
                    "{collections} came on a timer, {interval} after the one before"
                ));
                words.say(
                    "The log prints no causes, but only a call to System.gc() keeps such time.",
                );
            }
            None => words.open(format!("{calls} to System.gc() forced {collections}")),
        }
        if !mostly_full {
            words.say_full_gcs(self.full_gcs);
        }
        words.takeaway = Some("Code asked for that, and the heap did not need it.");
        let hourly = self.usual_interval.is_some_and(|interval| {
            (interval - RMI_INTERVAL).abs() <= RMI_INTERVAL.scaled(TIMER_TOLERANCE.0)
        });
        let by_buffers = |PrivateName(caller): &PrivateName| caller.starts_with("java.nio.Bits");
        let direct = self.direct_buffer_error
            || self.caller.as_ref().map_or(self.bursts_on_empty_heap, by_buffers);
        if let Some(PrivateName(caller)) = &self.caller {
            words.say(format!("The recording shows the calls coming from {caller}."));
        } else if self.direct_buffer_error {
            words.say("The JDK itself calls it before it gives up on a direct buffer.");
        } else if hourly {
            words.takeaway = Some("They come an hour apart, which suggests RMI or remote JMX.");
            words.say("They come an hour apart, which suggests RMI or remote JMX.");
            words.advise(&[RARER_RMI_GC]);
        } else if direct {
            words.say(
                "They come in bursts while most of the heap is free. That fits direct buffers at \
                 their limit, for which the JDK calls it, or code that calls it after each job.",
            );
        } else if let Some(interval) = self.usual_interval.filter(|_| self.regular) {
            words.say(format!("They come every {interval}, which suggests a timer."));
        }
        if self.caller.is_none() && !self.direct_buffer_error {
            words.advise(&[SYSTEM_GC_CALLER]);
        }
        if direct {
            words.advise(&[RETURN_BUFFERS]);
        }
        if self.full_gcs > 0 {
            words.advise(&[CONCURRENT_EXPLICIT_GC]);
        }
        if !direct {
            words.advise(&[IGNORE_EXPLICIT_GC]);
        }
    }
}

fn on_a_timer(context: &Context) -> Option<Detection<ExplicitGc>> {
    let timed = context.full_gcs().filter_map(|it| Some((it, timer_interval(context, it)?)));
    let timed: Vec<_> = timed.collect();
    let impact = Impact::of(context, timed.iter().map(|&(pause, _)| pause))?;
    let facts = ExplicitGc {
        full_gcs: impact.count,
        usual_interval: heaviest(timed.iter().map(|&(_, interval)| (interval, 1))).map(|it| it.0),
        regular: true,
        inferred: true,
        ..Default::default()
    };
    Some(impact.finding(impact.needless(impact.count), facts))
}

/// The method that most recorded calls came from.
fn caller(context: &Context) -> Option<PrivateName> {
    let in_window = |at| context.window.is_none_or(|window| window.contains(at));
    let calls = context.run.samples.iter().filter(|sample| {
        matches!(sample.kind, SampleKind::SystemGc { .. }) && in_window(sample.at)
    });
    let callers = calls.filter_map(|call| {
        Some((call.stack.iter().find(|frame| !is_gc_call(frame))?, i64::from(call.count)))
    });
    heaviest(callers).map(|(frame, _)| PrivateName(frame.to_string()))
}

use pausetrail_model::CpuThrottling as Counters;

use super::pace::of_readings;
use crate::findings::prelude::*;
use crate::native::series::snapshots;

/// A request that meets a throttled period waits for up to 100 ms, so at this share many do.
const HARMFUL: Share = Share(0.25);
const NOTABLE: Share = Share(0.05);
/// Fewer periods between two readings are one burst.
const PERIODS_BETWEEN: u64 = 20;
/// Five busy minutes. Before that, the counts are those of starting up.
const PERIODS_IN_ALL: u64 = 3_000;

facts! {
    struct CpuThrottling {
        share: Share,
        periods: u64,
        /// Otherwise the counts are from the start of the container.
        between_readings: bool,
        over: Option<Nanos>,
        /// In thousandths of a CPU.
        quota: Option<u64>,
        starting: bool,
    }
}

impl Rule for CpuThrottling {
    const DEFINITION: Definition = Definition {
        diagnosis: "CPU throttling",
        title: "The container keeps running out of its CPU quota",
        meaning: "When a container has used its quota for a period, usually 100 ms, the kernel \
            stops all its threads until the next. That stretches requests and pauses alike, and no \
            GC log shows it.",
        does_not_prove: "That the JVM used the quota, since the counts are the whole container's; \
            or that it needs to, since a spinning thread or busy collector uses any quota.",
        refuted_by: "The same latency with the limit removed.",
        stage: Stage::Cause,
        explains: &[CpuStarvation, SlowSafepoint, UnexplainedStall, LongPauses, SlowRequests],
    };

    fn criteria() -> String {
        format!(
            "A warning when {HARMFUL} of the periods are throttled, in {PERIODS_BETWEEN} or more \
             between two readings or else in {} or more since the container started. A note from \
             {NOTABLE}, and in the JVM's first {STARTUP}.",
            Count(PERIODS_IN_ALL)
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let readings = snapshots::<Counters>(context);
        let (&(from, first), &(to, last)) = (readings.first()?, readings.last()?);
        let added = last.periods.saturating_sub(first.periods);
        let between_readings = added >= PERIODS_BETWEEN && last.throttled >= first.throttled;
        let (periods, throttled) = match between_readings {
            true => (added, last.throttled - first.throttled),
            false => (last.periods, last.throttled),
        };
        let share =
            Share::of(throttled.min(periods) as f64, periods as f64).filter(|&it| it >= NOTABLE)?;
        let is_young = to.uptime.is_some_and(|uptime| uptime < STARTUP);
        let starting = if between_readings { is_young } else { periods < PERIODS_IN_ALL };
        let over = to.since(&from).filter(|_| between_readings);
        let facts =
            Self { share, periods, between_readings, over, quota: last.quota_millis, starting };
        let stretches_pauses = context.has_problem(CpuStarvation);
        let severity = warning_if((share >= HARMFUL && !starting) || stretches_pauses);
        Some(of_readings(context, severity, facts, [from, to]))
    }

    fn tell(&self, words: &mut Words) {
        let quota = self.quota.map_or("CPU quota".to_owned(), |millis| {
            format!("quota of {} CPU", millis as f64 / 1e3)
        });
        let (share, periods) = (roughly(self.share), plural(self.periods, "period"));
        words.open_plainly(format!(
            "the container ran out of its {quota} in {share} of {periods}{}",
            phrase(" in ", self.over)
        ));
        words.say("Each time, all its threads stood still until the next period.");
        if !self.between_readings {
            words.say("That is since it started, so it need not be so now.");
            words.advise(&[COLLECT_AGAIN]);
        }
        if self.starting {
            words.say("A JVM that is starting compiles a lot, so this may pass.");
        }
        words.advise(&[MORE_CPU_QUOTA]);
    }
}

use super::loss::MachineLoss;
use crate::findings::prelude::*;

facts! {
    struct CpuStarvation {
        /// The worst pause, and the CPU time that it used.
        real: Nanos,
        cpu: Nanos,
        of_paused_time: Share,
    }
}

impl Rule for CpuStarvation {
    const DEFINITION: Definition = Definition {
        diagnosis: "CPU starvation",
        title: "The JVM is kept off the CPU during pauses",
        meaning: "Pauses last far longer than the CPU time that they use, so the collector was \
            waiting, not working: for a CPU quota, a busy host, swap or a blocked write \
            to the log.",
        does_not_prove: "Which of those it was. The application is probably held up between \
            pauses too, where no GC log looks.",
        refuted_by: "Pauses that stay as long while their CPU time matches them.",
        stage: Stage::Cause,
        explains: &[
            PromotionGuarantee,
            SlowSafepoint,
            LongVmOperation,
            UnexplainedStall,
            LongPauses,
            HighSysTime,
            GcOverhead,
            SlowRequests,
        ],
    };

    fn criteria() -> String {
        format!(
            "Pauses use under {STARVED_CPU} of one CPU, beyond the {CPU_RESOLUTION} that the \
             figures cannot resolve, and lose {MACHINE_LOSS} in all. A warning when {RECURRING} \
             or more lose {MACHINE_SHARE} of all paused time, and otherwise by their harm."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        // Some sandboxes report no CPU time at all.
        let mut times = context.pauses.iter().filter_map(Pause::cpu);
        times.find(|cpu| cpu.user + cpu.sys > Nanos::ZERO)?;
        let loss = MachineLoss::of(context, time_off_cpu)?;
        let cpu = loss.worst.cpu()?;
        let facts = Self {
            real: loss.worst.duration,
            cpu: cpu.user + cpu.sys,
            of_paused_time: loss.of_paused_time,
        };
        Some(loss.impact.finding(loss.severity, facts))
    }

    fn tell(&self, words: &mut Words) {
        let Self { real, cpu, .. } = *self;
        let (pauses, lost) = (words.counted("pause"), words.lost().unwrap_or_default());
        words.open_plainly(format!("the JVM was kept off the CPU for {lost} in {pauses}"));
        let share = roughly(self.of_paused_time);
        words.say(format!(
            "One took {real} and used {cpu} of CPU time, and such waiting was {share} of all \
             paused time."
        ));
        // A quota or a busy host still gives out a slice of CPU several times a second.
        if real >= OUTAGE_STOP && cpu < real.scaled(PAGING_CPU.0) {
            words.diagnosis = "The host stalls the JVM, most likely by swapping".to_owned();
            words.gist = Some(format!("a pause took {real} for {cpu} of CPU time"));
            words.seen[1] = format!("That was {share} of all paused time.");
            words.advise(&[SWAP, KEEP_IN_MEMORY, THROTTLING]);
        } else {
            words.takeaway = Some("That points at the host, not at the collector.");
            words.advise(&[THROTTLING, GUARANTEE_CPU, SWAP, ASYNC_LOG]);
        }
    }
}

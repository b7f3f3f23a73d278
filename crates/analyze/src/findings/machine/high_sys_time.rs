use super::loss::MachineLoss;
use crate::findings::prelude::*;

facts! {
    struct HighSysTime {
        /// Of the worst pause.
        sys: Nanos,
        user: Nanos,
        of_paused_time: Share,
    }
}

impl Rule for HighSysTime {
    const DEFINITION: Definition = Definition {
        diagnosis: "The host's memory is slow",
        title: "Pauses spend their time in the kernel",
        meaning: "Collecting is work in user space. More sys than user time points at page \
            faults, a growing heap, huge-page compaction or swap.",
        does_not_prove: "Which of those it was. CPU times are of the whole process.",
        refuted_by: "Pauses that stay as long once their sys time is gone.",
        stage: Stage::Cause,
        explains: &[LongPauses, GcOverhead, SlowRequests],
    };

    fn criteria() -> String {
        format!(
            "Pauses use {KERNEL_TIME} of sys time and more sys than user, and lose \
             {MACHINE_LOSS} to it in all. A warning when {RECURRING} or more lose \
             {MACHINE_SHARE} of all paused time, and otherwise by their harm, \
             unless that is under {NOTABLE_CAUSE} of the time in long pauses."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let loss = MachineLoss::of(context, time_in_kernel)?;
        let cpu = loss.worst.cpu()?;
        let facts = Self { sys: cpu.sys, user: cpu.user, of_paused_time: loss.of_paused_time };
        Some(loss.impact.finding(loss.severity, facts))
    }

    fn tell(&self, words: &mut Words) {
        let Self { sys, user, .. } = *self;
        words.takeaway = Some("That points at the host's memory, not at the collector.");
        let (pauses, lost) = (words.counted("pause"), words.lost().unwrap_or_default());
        words.open_plainly(format!("kernel work stretched {pauses} by {lost}"));
        words.say(format!("One used {sys} of sys time against {user} of user time."));
        words.say(format!("That was {} of all paused time.", roughly(self.of_paused_time)));
        words.advise(&[SWAP, HUGE_PAGES, PRETOUCH]);
    }
}

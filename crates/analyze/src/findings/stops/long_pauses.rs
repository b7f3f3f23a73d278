use crate::chains::is_ergonomic_full;
use crate::findings::prelude::*;

facts! {
    struct LongPauses {
        /// This and the next four are of the longest pause.
        kind: Option<PauseKind>,
        phase: Option<Term>,
        phase_time: Option<Nanos>,
        one_thread: bool,
        heap_after: Option<Bytes>,
        of_pauses: u64,
        /// The other long pauses are of the same kind.
        one_kind: bool,
    }
}

impl Rule for LongPauses {
    const DEFINITION: Definition = Definition {
        id: FindingId::LongPauses,
        diagnosis: "Long GC pauses",
        title: "Long GC pauses",
        meaning: "Ordinary collections stop the application for long enough to notice. Pauses that \
            another finding explains are left to it.",
        does_not_prove: "That they made any request slow, which takes an overlap on one clock, or \
            that they matter to a batch job.",
        refuted_by: "Slow requests that do not overlap these pauses.",
        stage: Stage::Symptom,
        explains: &[FindingId::GcOverhead, FindingId::SlowRequests],
    };

    fn criteria() -> String {
        format!(
            "A pause that no other finding accounts for lasts {NOTICEABLE_STOP}. Its severity \
             follows the harm."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let long = context.pauses.iter().filter(|pause| pause.duration >= NOTICEABLE_STOP);
        let long: Vec<_> = long.filter(|pause| !has_own_finding(context, pause)).collect();
        let impact = Impact::of(context, long.iter().copied())?;
        let worst = long.iter().rev().max_by_key(|pause| pause.duration)?;
        let phase = worst.phases().iter().max_by_key(|phase| phase.duration);
        let phase = phase.filter(|phase| phase.duration >= worst.duration.scaled(MAIN_PHASE.0));
        let one_thread = worst.cpu().is_some_and(|cpu| cpu.user + cpu.sys < cpu.real.scaled(1.2));
        let facts = Self {
            kind: Some(worst.kind),
            phase: phase.map(|phase| Term(phase.name.to_string())),
            phase_time: phase.map(|phase| phase.duration),
            one_thread,
            heap_after: heap_after(worst),
            one_kind: long.iter().all(|pause| pause.kind == worst.kind),
            of_pauses: context.pauses.len() as u64,
        };
        Some(impact.finding(impact.harm(), facts))
    }

    /// What is wrong with the heap lengthens only its Full GCs.
    fn can_follow(&self, _cause: FindingId) -> bool {
        self.kind == Some(PauseKind::Full)
    }

    fn tell(&self, words: &mut Words) {
        let kind = match self.kind {
            Some(PauseKind::Full) => "Full GC".to_owned(),
            Some(kind) => format!("{} pause", kind.label().to_lowercase()),
            None => "pause".to_owned(),
        };
        let longest = words.longest();
        words.open_plainly(if self.one_kind {
            format!("{} stopped the JVM for {}", words.counted(&kind), words.up_to())
        } else {
            let (pauses, worst) = (words.counted("pause"), some(1, &kind));
            format!("{pauses} took over {NOTICEABLE_STOP} (at worst {worst} of {longest})")
        });
        words.say(format!("The input has {} in all.", plural(self.of_pauses, "pause")));
        let phase = self.phase.as_ref().zip(self.phase_time);
        if let Some((Term(name), time)) = phase {
            words.say(format!("The main phase of the longest was {name}, at {time}."));
        }
        if self.one_thread {
            words.say("It used about one CPU.");
        }
        let in_references = phase.is_some_and(|(Term(name), time)| {
            name.to_lowercase().contains("ref") && time >= longest.scaled(MOST.0)
        });
        if in_references {
            words.moral = Some("Most of the longest went to processing references.");
            words.say("That phase handles weak, soft, final and phantom references.");
            words.advise(&[PARALLEL_REFERENCES, CLASS_HISTOGRAM]);
        } else {
            self.tell_usual_reason(words);
        }
        if phase.is_none() {
            words.advise(&[PHASE_LOG]);
        }
        words.advise(&[ALIGN_REQUESTS]);
    }
}

impl LongPauses {
    fn tell_usual_reason(&self, words: &mut Words) {
        match self.kind {
            Some(PauseKind::Full) => {
                let here = self.heap_after.map(|after| format!(", here {after}"));
                let here = here.unwrap_or_default();
                words.say(format!("A Full GC takes time in proportion to the live data{here}."));
                words.moral =
                    Some("That is how this collector works: for shorter stops, choose another.");
                words.advise(&[USE_G1]);
            }
            Some(PauseKind::Young | PauseKind::Mixed) => {
                words.say("Such a pause mostly grows with what survives it, not with the garbage.");
                words.moral = Some("Such pauses mostly grow with how much survives them.");
                words.advise(&[LOWER_PAUSE_GOAL, AGE_LOG]);
            }
            Some(PauseKind::InitialMark | PauseKind::Remark) if words.uses(Collector::Cms) => {
                words.say(
                    "CMS scans the whole young generation in this pause, so a full eden slows it.",
                );
                words.advise(&[SCAVENGE_BEFORE_REMARK, USE_G1]);
            }
            _ => {}
        }
    }
}

fn has_own_finding(context: &Context, pause: &Pause) -> bool {
    let fell_back = pause.is_full()
        && [Collector::G1, Collector::Cms, Collector::Shenandoah]
            .iter()
            .any(|&it| context.uses(it));
    fell_back
        || is_requested(pause)
        || is_for_metadata(pause)
        || is_ergonomic_full(context, pause)
        || is_degenerated(pause)
        || failed_evacuation(pause)
        || failed_promotion(pause)
        || time_off_cpu(pause).or(time_in_kernel(pause)).is_some()
        || context.is_part_of_exhaustion(pause)
}

use pausetrail_report::Purpose;

use super::slow_group::{Group, Reason};
use crate::chains::is_ergonomic_full;
use crate::findings::prelude::*;

facts! {
    struct LongPauses {
        /// This and the next four are of the pauses that cost most: young, marking or Full.
        kind: Option<PauseKind>,
        phase: Option<Term>,
        phase_time: Option<Nanos>,
        one_thread: bool,
        heap_after: Option<Bytes>,
        of_pauses: u64,
        /// There are no long pauses but those.
        one_kind: bool,
        /// These are of the same pauses.
        main_count: Option<u64>,
        main_lost: Option<Nanos>,
        main_longest: Option<Nanos>,
        /// They are young and mixed ones, or more than one kind of marking pause.
 with_others: bool,
        /// What a usual one had to copy or mark, and the CPUs that it kept busy.
        work: Option<Bytes>,
        cpus: Option<u64>,
        survivors_overflow: bool,
        ages_logged: bool,
        /// The longest took far more time than that much work can, and how much CPU time it used.
        beyond_its_work: bool,
        cpu_time: Option<Nanos>,
        /// The pauses that cost most after those, if they cost much.
        second_kind: Option<PauseKind>,
        second_count: Option<u64>,
        second_lost: Option<Nanos>,
        second_in_references: bool,
 second_with_others: bool,
        /// The host took more time from other pauses than these cost in all.
        host_is_slow: bool,
 /// A usual young pause used far more CPU time than its copying explains.
 copies_slowly: bool,
 }
}

impl Rule for LongPauses {
    const DEFINITION: Definition = Definition {
        diagnosis: "Long GC pauses",
        title: "Long GC pauses",
        meaning: "Ordinary collections stop the application for long enough to notice. Pauses that \
            another finding explains are left to it.",
        does_not_prove: "That they made any request slow, which takes an overlap on one clock, or \
            that they matter to a batch job.",
        refuted_by: "Slow requests that do not overlap these pauses.",
        stage: Stage::Symptom,
        explains: &[GcOverhead, SlowRequests],
    };

    fn criteria() -> String {
        format!(
            "A pause that no other finding accounts for lasts {NOTICEABLE_STOP}. Its severity \
             follows the harm, and the kind of pause that cost most in all is the one explained."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let long = context.pauses.iter().filter(|pause| pause.duration >= NOTICEABLE_STOP);
        let long: Vec<_> = long.filter(|pause| !has_own_finding(context, pause)).collect();
        let impact = Impact::of(context, long.iter().copied())?;
        let groups = Group::by_harm(&long);
        let main = groups.first()?;
        let second = groups.get(1).filter(|it| it.lost >= impact.lost.scaled(NOTABLE_CAUSE.0));
        let Reason { phase, work, cpus, beyond_its_work, copies_slowly, survivors_overflow } =
            main.reason();
        let lost_to = |id| context.finding(id).and_then(|it| Extent::of(it).lost);
        let by_host = lost_to(CpuStarvation).max(lost_to(HighSysTime));
        let facts = Self {
            kind: Some(main.kind),
            phase_time: phase.map(|(_, time)| time),
            phase: phase.map(|(name, _)| Term(name.to_owned())),
            one_thread: cpus == Some(1),
            heap_after: heap_after(main.longest),
            of_pauses: context.pauses.len() as u64,
            one_kind: groups.len() == 1,
            main_count: Some(main.pauses.len() as u64),
            main_lost: Some(main.lost),
            main_longest: Some(main.longest.duration),
            with_others: main.has_other_kinds(),
            second_with_others: second.is_some_and(Group::has_other_kinds),
            work,
            cpus,
            survivors_overflow,
            copies_slowly,
            ages_logged: main.pauses.iter().any(|pause| pause.tenuring().is_some()),
            beyond_its_work,
            cpu_time: main.longest.cpu().map(|cpu| cpu.user + cpu.sys),
            second_kind: second.map(|group| group.kind),
            second_count: second.map(|group| group.pauses.len() as u64),
            second_lost: second.map(|group| group.lost),
            second_in_references: second.is_some_and(|group| {
                group
                    .reason()
                    .phase
                    .is_some_and(|(name, time)| is_references(name, time, group.lost))
            }),
            host_is_slow: by_host > Some(impact.lost),
        };
        Some(impact.finding(impact.harm(), facts).citing(context.locate(&[main.longest.place])))
    }

    fn can_follow(&self, cause: FindingId) -> bool {
        match cause {
            HostMemoryShort => self.host_is_slow || self.beyond_its_work,
            CpuStarvation | HighSysTime => self.host_is_slow,
            _ if self.beyond_its_work => false,
            // A young pause does not grow with the old generation. Marking and a Full GC do.
            PrematurePromotion => self.kind == Some(PauseKind::Full),
            _ => !matches!(self.kind, Some(PauseKind::Young | PauseKind::Mixed)),
        }
    }

    fn tell(&self, words: &mut Words) {
        let count = self.main_count.unwrap_or(words.extent.count);
        let lost = self.main_lost.or(words.lost()).unwrap_or_default();
        let longest = self.main_longest.unwrap_or(words.longest());
        let pauses = some(count, &noun(self.kind, self.with_others));
        // Pauses of other kinds, or with findings of their own, may be longer.
        let is_longest = words.jvm.totals.max_pause.is_none_or(|it| it <= longest.scaled(1.01));
        words.open_plainly(match count {
            1 => format!("{pauses} stopped the JVM for {longest}"),
            _ if is_longest => {
                format!("{pauses} of up to {longest} stopped the JVM for {lost} in all")
            }
            _ => format!("{pauses} of over {NOTICEABLE_STOP} stopped the JVM for {lost} in all"),
        });
        if self.beyond_its_work {
            self.tell_unexplained(longest, words);
        } else {
            self.tell_reason(lost, words);
        }
        self.tell_of_second(words);
        if let Some((Term(name), time)) = self.phase.as_ref().zip(self.phase_time) {
            words.say(format!("The main phase was {name}, at {time}."));
        }
        if words.longest() > longest {
            words.say(format!("A pause of another kind lasted {}.", words.longest()));
        }
        if self.phase.is_none() && self.cpu_time.is_none() {
            words.advise(&[PHASE_LOG]);
        }
        words.advise(&[ALIGN_REQUESTS]);
    }
}

impl LongPauses {
    /// The verdict has room for one sentence and one more fix, so the second kind joins the first's.
    fn tell_of_second(&self, words: &mut Words) {
        let Some((count, lost)) = self.second_count.zip(self.second_lost) else { return };
        let pauses = some(count, &noun(self.second_kind, self.second_with_others));
        let over = if count > 1 { format!(" of over {NOTICEABLE_STOP}") } else { String::new() };
        let clause = format!("{pauses}{over} took another {lost}.");
        match words.seen.get_mut(1).filter(|_| !self.beyond_its_work) {
            Some(reason) => *reason = format!("{}; {clause}", reason.trim_end_matches('.')),
            None => words.say(capitalised(&clause)),
        }
        if !self.beyond_its_work {
            let given = words.steps.len();
            advise_on(self.second_kind, self.second_in_references, words);
            let first_fix = words.steps[..given].iter().position(|it| it.purpose == Purpose::Fix);
            let added = words.steps.len() - given;
            words.steps[first_fix.map_or(given, |at| at + 1)..].rotate_right(added);
        }
    }

    fn tell_unexplained(&self, longest: Nanos, words: &mut Words) {
        let (pause, work) = (some(1, &noun(self.kind, false)), self.work.unwrap_or_default());
        words.gist = Some(format!("{pause} took {longest} for only {work} of live data"));
        if let Some(cpu) = self.cpu_time {
            words.diagnosis = "Unexplained long pause".to_owned();
            words.say(format!(
                "It used {cpu} of CPU time, which neither so little data nor a wait for the host \
                 explains."
            ));
            words
                .say("References, classes and a long linked list are slow however small they are.");
            words.advise(&[PHASE_LOG, CLASS_HISTOGRAM, SWAP]);
        } else {
            words.diagnosis = "Likely swapping".to_owned();
            words.say(
                "No collector needs that long for so little, so suspect the host, though the log \
                 has no CPU times to prove it.",
            );
            words.advise(&[SWAP, KEEP_IN_MEMORY]);
        }
    }

    fn tell_reason(&self, lost: Nanos, words: &mut Words) {
        let phase = self.phase.as_ref().zip(self.phase_time);
        let in_references = phase.is_some_and(|(Term(name), time)| is_references(name, time, lost));
        let (each, they) =
            if self.main_count > Some(1) { ("A usual one", "them") } else { ("It", "it") };
        let on =
            self.cpus.map(|cpus| format!(" on about {}", plural(cpus, "CPU"))).unwrap_or_default();
        match (self.kind, self.work.or(self.heap_after.filter(|_| self.main_count.is_none()))) {
            _ if in_references => {
                words.say(format!(
                    "Most of {they} went to weak, soft, final and phantom references."
                ));
            }
            (Some(PauseKind::Young | PauseKind::Mixed), Some(work)) if self.copies_slowly => {
                words.say(format!(
                    "{each} copied only {work}{on}, which does not explain it: suspect GC threads \
                     that wait for each other or for the kernel, or references."
                ));
                return words.advise(&[THROTTLING, HUGE_PAGES, GUARANTEE_CPU]);
            }
            (Some(PauseKind::Young | PauseKind::Mixed), work) => {
                let overflow = if self.survivors_overflow {
                    ", more than the survivor space holds"
                } else {
                    ""
                };
                words.say(match work {
                    Some(work) => format!("{each} had to copy {work} of survivors{on}{overflow}."),
                    None => {
                        "Such a pause grows with what survives it, not with the garbage.".to_owned()
                    }
                });
                words.advise(&[LOWER_PAUSE_GOAL]);
                if self.cpus.is_some_and(|cpus| cpus <= 2) && !words.uses(Collector::Serial) {
                    words.advise(&[MORE_CPUS]);
                }
                // G1 copies into the old generation as fast as into survivor regions.
                if self.survivors_overflow && !words.uses(Collector::G1) {
                    words.advise(&[LARGER_SURVIVORS]);
                }
                words.advise(&[
                    FEWER_SURVIVORS,
                    if self.ages_logged { ALLOCATION_PROFILE } else { AGE_LOG },
                ]);
            }
            (Some(PauseKind::Full), work) => {
                let here = work.map(|work| format!(", here {work}{on}")).unwrap_or_default();
                words.say(format!("A Full GC takes time in proportion to the live data{here}."));
            }
            (Some(PauseKind::InitialMark | PauseKind::Remark), _) if words.uses(Collector::Cms) => {
                words.say(
                    "CMS scans all of eden in these pauses, so they are slow when it is full.",
                );
            }
            _ => {}
        }
        advise_on(self.kind, in_references, words);
    }
}

/// The fixes for one kind of pause, less any that another kind has brought already.
fn advise_on(kind: Option<PauseKind>, in_references: bool, words: &mut Words) {
    let advice: &[&Advice] = match kind {
        _ if in_references => &[FEWER_REFERENCES, CLASS_HISTOGRAM],
        Some(PauseKind::Young | PauseKind::Mixed) => &[LOWER_PAUSE_GOAL, USE_G1],
        Some(PauseKind::InitialMark | PauseKind::Remark) => &[SCAVENGE_BEFORE_REMARK, USE_G1],
        _ => &[USE_G1],
    };
    let given = words.steps.len();
    words.advise(advice);
    let added = words.steps.split_off(given);
    let added: Vec<_> = added.into_iter().filter(|step| !words.steps.contains(step)).collect();
    words.steps.extend(added);
}

fn noun(kind: Option<PauseKind>, with_others: bool) -> String {
    match kind {
        Some(PauseKind::Full) => "Full GC".to_owned(),
        Some(PauseKind::Young | PauseKind::Mixed) if with_others => {
            "young or mixed pause".to_owned()
        }
        Some(_) if with_others => "marking pause".to_owned(),
        Some(kind) => format!("{} pause", kind.label().to_lowercase()),
        None => "pause".to_owned(),
    }
}

fn is_references(phase: &str, time: Nanos, of: Nanos) -> bool {
    phase.to_lowercase().contains("ref") && time >= of.scaled(MOST.0)
}

fn has_own_finding(context: &Context, pause: &Pause) -> bool {
    let concurrent = [Collector::G1, Collector::Cms, Collector::Shenandoah];
    let fell_back = pause.is_full() && concurrent.iter().any(|&it| context.uses(it));
    let is_found = |id| context.finding(id).is_some();
    fell_back
        || is_requested(pause)
        || is_for_metadata(pause)
        || is_ergonomic_full(context, pause)
        || is_degenerated(pause)
        || failed_evacuation(pause)
        || failed_promotion(pause)
        || timer_interval(context, pause).is_some()
        || (time_off_cpu(pause).is_some() && is_found(CpuStarvation))
        || (time_in_kernel(pause).is_some() && is_found(HighSysTime))
        || (context.enlarged_heap(pause) && is_found(HeapResizing))
        || (allocated_in_old(context, pause).is_some() && is_found(LargeAllocations))
        || context.is_part_of_exhaustion(pause)
}

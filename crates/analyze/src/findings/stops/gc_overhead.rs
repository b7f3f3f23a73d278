use crate::findings::lifetime::Lifetime;
use crate::findings::prelude::*;

facts! {
    struct GcOverhead {
        paused: Share,
        over: Nanos,
        /// Over all the observed time, where that is much longer.
        overall: Option<Share>,
        main_kind: Option<PauseKind>,
        main_cause: Option<Cause>,
        allocated_per_second: Option<Bytes>,
    }
}

impl Rule for GcOverhead {
    const DEFINITION: Definition = Definition {
        diagnosis: "Too much time in GC",
        title: "GC takes a large share of the time",
        meaning: "The application is stopped for collections so much of the time that throughput \
            suffers and queues build, however short each pause is.",
        does_not_prove: "Why. Concurrent work and time to safepoint come on top.",
        refuted_by: "Throughput that stays the same when the share falls.",
        stage: Stage::Symptom,
        explains: &[SlowRequests, OomHeap, OomGcOverhead],
    };

    fn criteria() -> String {
        format!(
            "{OVERHEAD_PAUSES} or more pauses take {OVERHEAD_SHARE} of an unbroken {BUSY_WINDOW} \
             (or of a shorter log), and {OVERHEAD_TIME} in all; or counters or the application \
             report that share. Critical from {CRIPPLING_SHARE}."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        logged(context)
            .or_else(|| reported(context))
            .or_else(|| counted(context))
            .or_else(|| over_its_life(context))
    }

    fn can_follow(&self, cause: FindingId) -> bool {
        match self.requester() {
            Some(requester) => cause == requester,
            None => !matches!(cause, ExplicitGc | DiagnosticGc | MetaspacePressure),
        }
    }

    fn tell(&self, words: &mut Words) {
        let Self { over, .. } = *self;
        words.open_plainly(format!("GC pauses took {} of {over}", roughly(self.paused)));
        if self.main_kind == Some(PauseKind::Young) {
            words.clause.push_str(" (mostly young collections)");
        }
        if let Some(overall) = self.overall {
            words.say(format!("Over the whole input they took {overall}."));
        }
        if let Some(kind) = self.main_kind {
            let (kind, cause) =
                (kind.label(), phrase(" with the cause ", self.main_cause.as_ref()));
            words.say(format!("The largest part went to {kind} pauses{cause}."));
        }
        if self.requester().is_none() {
            self.tell_of_heap(words);
        }
        words.advise(&[ALIGN_REQUESTS]);
    }
}

impl GcOverhead {
    /// The finding for whatever asked for most of the collections, unless the heap did.
    fn requester(&self) -> Option<FindingId> {
        match self.main_cause.as_ref()? {
            cause if is_explicit(cause) => Some(ExplicitGc),
            cause if is_diagnostic(cause) => Some(DiagnosticGc),
            cause if crate::vocabulary::is_metaspace(cause) => Some(MetaspacePressure),
            _ => None,
        }
    }

    fn tell_of_heap(&self, words: &mut Words) {
        if self.main_kind == Some(PauseKind::Young) {
            if let Some(rate) = self.allocated_per_second {
                words.say(format!("The application allocates about {rate} a second."));
            }
            words.takeaway = Some("Look at what is allocated, and at how much of it survives.");
            words.advise(&[ALLOCATION_PROFILE]);
        } else {
            words.advise(&[CLASS_HISTOGRAM]);
        }
        words.advise_more_heap(None);
    }

    fn of(paused: Nanos, over: Nanos) -> Option<Self> {
        let share = paused.min(over).share_of(over)?;
        let heavy = share >= OVERHEAD_SHARE && paused >= OVERHEAD_TIME;
        heavy.then(|| Self { paused: share, over, ..Self::default() })
    }

    fn severity(&self) -> Severity {
        if self.paused >= CRIPPLING_SHARE { Severity::Critical } else { Severity::Warning }
    }
}

fn logged(context: &Context) -> Option<Detection<GcOverhead>> {
    // An application reports only the collections that it found slow, over windows of its own.
    if context.pauses.first()?.marks.contains(Marks::SECOND_HAND) && reported(context).is_some() {
        return None;
    }
    let episodes = context.stretches().into_iter().flat_map(|stretch| episodes(context, stretch));
    let weighed = episodes.map(|span| (paused_in(context, span), span));
    let weighed =
        weighed.filter_map(|(lost, span)| Some((GcOverhead::of(lost, span.length())?, lost, span)));
    let (mut facts, _, span) = weighed.max_by_key(|(facts, lost, _)| (facts.severity(), *lost))?;
    let pauses = context.pauses_in(span);
    let by_kind = pauses.iter().map(|pause| ((pause.kind, pause.cause.as_ref()), pause.duration.0));
    let ((kind, cause), _) = heaviest(by_kind)?;
    let metrics = &context.report.metrics;
    facts.main_kind = Some(kind);
    facts.main_cause = cause.cloned();
    facts.overall =
        metrics.paused_share.filter(|_| metrics.observed >= Some(facts.over.scaled(2.0)));
    facts.allocated_per_second = metrics.allocation_rate.filter(|_| facts.overall.is_none());
    Some(Impact::of(context, pauses.iter())?.finding(facts.severity(), facts))
}

fn paused_in(context: &Context, span: Span) -> Nanos {
    context.pauses_in(span).iter().map(|pause| pause.span().overlap(span)).sum()
}

/// The spans covered by overlapping windows in which pauses take a large share.
fn episodes(context: &Context, stretch: Span) -> Vec<Span> {
    let pauses = context.pauses_in(stretch);
    if stretch.length() <= BUSY_WINDOW {
        return Vec::from_iter((pauses.len() as u64 >= OVERHEAD_PAUSES).then_some(stretch));
    }
    let (mut episodes, mut first, mut held) = (Vec::<Span>::new(), 0, Nanos::ZERO);
    for (index, pause) in pauses.iter().enumerate() {
        held += pause.duration;
        // Pauses of many seconds need a longer window to hold enough of them.
        let fewest = OVERHEAD_PAUSES as usize;
        while index - first >= fewest && pause.end() - pauses[first + 1].start >= BUSY_WINDOW {
            held = held - pauses[first].duration;
            first += 1;
        }
        let span = Span::new(pauses[first].start, pause.end());
        let heavy = held >= span.length().max(BUSY_WINDOW).scaled(OVERHEAD_SHARE.0);
        // One long pause among short ones is a long pause, and no lasting load.
        if heavy && index + 1 - first >= fewest && pause.duration < held.scaled(MOST.0) {
            let joined = episodes.pop_if(|last| last.to >= span.from);
            episodes.push(joined.map_or(span, |last| last.union(span)));
        }
    }
    episodes.retain(|&span| {
        let longest = context.pauses_in(span).iter().map(|pause| pause.duration).max();
        longest < Some(paused_in(context, span).scaled(MOST.0))
    });
    episodes
}

fn reported(context: &Context) -> Option<Detection<GcOverhead>> {
    let (mut paused, mut over) = (Nanos::ZERO, Nanos::ZERO);
    for signal in &context.signals {
        if let SignalKind::ReportedOverhead { collecting, window } = signal.kind {
            paused += collecting;
            over += window;
        }
    }
    let facts = GcOverhead::of(paused, over)?;
    let reports = context.signalled(|kind| matches!(kind, SignalKind::ReportedOverhead { .. }));
    let impact = Impact::new(context, reports)?;
    // Each report covers a second or so that was picked for being bad.
    let lasting = impact.is_frequent() && over >= impact.incident_span().length().scaled(MOST.0);
    Some(impact.finding(if lasting { facts.severity() } else { Severity::Note }, facts))
}

fn counted(context: &Context) -> Option<Detection<GcOverhead>> {
    let counters = context.counters()?;
    let (count, paused) = counters.sum(Counted::is_pauses)?;
    let mut facts = GcOverhead::of(paused, counters.length?)?;
    let young = counters.sum_of(Counted::YoungPauses);
    facts.main_kind =
        young.filter(|&(_, time)| time > paused.scaled(MOST.0)).map(|_| PauseKind::Young);
    context.counted(facts.severity(), facts, count, None).filter(|_| count >= RECURRING)
}

/// jstat's totals against the uptime, where its rows give no rate of their own.
fn over_its_life(context: &Context) -> Option<Detection<GcOverhead>> {
    let has_rate = context.counters().is_some_and(|it| it.length >= Some(BUSY_WINDOW));
    let life = Lifetime::of(context).filter(|_| !has_rate)?;
    let mut facts = GcOverhead::of(life.paused.time, life.uptime.filter(|&it| it >= STARTUP)?)?;
    facts.main_kind = (life.full.time > life.paused.time.scaled(MOST.0)).then_some(PauseKind::Full);
    Some(life.finding(context, facts.severity(), facts, life.paused))
}

use super::growth::{forecast, from_to, pace};
use crate::findings::prelude::*;
use crate::findings::triggered::Triggered;
use crate::metrics::MetaspaceTrend;
use crate::vocabulary::is_metaspace;

facts! {
    struct MetaspacePressure {
        first_used: Option<Bytes>,
        peak_used: Option<Bytes>,
        /// The collector went on to its last resort.
        exhausted: bool,
        only_startup: bool,
        /// Some are CMS cycles, which name no cause.
        inferred: bool,
        /// It rose from `first_used` to `peak_used`, and unloading classes did not undo that.
        leaking: bool,
        over: Option<Nanos>,
        /// MaxMetaspaceSize.
        limit: Option<Bytes>,
        /// The time to that limit at the faster of the overall and the recent rate, and the slower.
        soonest: Option<Nanos>,
        latest: Option<Nanos>,
    }
}

impl Rule for MetaspacePressure {
    const DEFINITION: Definition = Definition {
        diagnosis: "Metaspace pressure",
        title: "Class metadata drives collections",
        meaning: "Collections run to unload classes, not because the heap is full. A few while an \
            application starts are normal; later they mean that classes keep being made.",
        does_not_prove: "A leak of class loaders, unless metaspace keeps rising after these \
            collections. A larger heap does not help either way.",
        refuted_by: "A count of loaded classes that levels off, and the collections with it.",
        stage: Stage::Cause,
        explains: &[GcOverhead, OomMetaspace, OomClassSpace, OomUnknown],
    };

    fn criteria() -> String {
        format!(
            "Critical when the collector clears soft references for metadata. A warning when \
             metaspace rises as the heap does in a leak, after the first {STARTUP} or to \
             {NEAR_METASPACE_LIMIT} of its limit. Also a warning when \
             {RECURRING} such collections come after the first {STARTUP} and more than one an \
             hour, or when {STARTUP_METADATA_COLLECTIONS} make up {DOMINANT_CAUSE} of all \
             collections, go on to the end and do not look like an application loading. \
             Otherwise a note, from two. A CMS cycle counts if it was not requested and the old \
             generation was under {EMPTY_OLD} full."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let collections = Self::collections(context);
        let Some(mut leak) = Self::leak(context) else { return collections };
        if let Some(Detection { severity, facts, extent, evidence }) = collections {
            leak.severity = leak.severity.max(severity);
            leak.facts.exhausted = facts.exhausted;
            leak.extent.lost = extent.lost;
            leak = leak.citing(evidence);
        }
        Some(leak)
    }

    fn tell(&self, words: &mut Words) {
        if self.leaking { self.tell_of_leak(words) } else { self.tell_of_collections(words) }
    }
}

impl MetaspacePressure {
    fn leak(context: &Context) -> Option<Detection<Self>> {
        let &MetaspaceTrend { trend: Trend::Rising(rise), limit, latest, committed } =
            context.metaspace_trend()
        else {
            return None;
        };
        let latest = latest?;
        let exhausted = context.ran_out_of_metaspace();
        let near_limit = limit.is_some_and(|it| committed >= it.scaled(NEAR_METASPACE_LIMIT.0));
        let is_past_startup = !context.may_be_starting(rise.span().middle());
        // The limit is on committed space, which grows faster than what is in use.
        let used_share = latest.size.share_of(committed)?;
        let room = limit.filter(|_| context.is_timed() && !exhausted);
        let room = room.map(|limit| (limit - committed).scaled(used_share.0));
        let (soonest, at_latest) = room.and_then(|room| rise.time_to_gain(room)).unzip();
        let span = Span::new(rise.first.at, latest.at);
        let facts = Self {
            first_used: Some(rise.first.size),
            peak_used: Some(latest.size),
            exhausted,
            leaking: true,
            over: context.is_timed().then(|| span.length()),
            limit,
            soonest,
            latest: at_latest,
            ..Self::default()
        };
        let severity = if exhausted { Severity::Critical } else { Severity::Warning };
        let found = context.detection(severity, facts, &[rise.first.place, latest.place]);
        let is_leak = rise.firm && (exhausted || near_limit || is_past_startup);
        is_leak.then(|| found.during(span).counting(rise.collections as u64))
    }

    fn tell_of_leak(&self, words: &mut Words) {
        let (first, last) =
            (self.first_used.unwrap_or_default(), self.peak_used.unwrap_or_default());
        let limit = self.limit.map_or("its limit".to_owned(), |it| format!("its limit of {it}"));
        let outcome = match self.soonest.zip(self.latest) {
            _ if self.exhausted => format!(", until it reached {limit}"),
            Some((soonest, latest)) => {
                format!(", and reaches {limit} {}", forecast(soonest, latest))
            }
            None => String::new(),
        };
        words.urgent = true;
        words.title = "Class metadata keeps growing".to_owned();
        words.diagnosis = "Likely class loader leak".to_owned();
        words.open_plainly(format!("metaspace grew {}{outcome}", from_to(first, last, self.over)));
        let pace = self.over.and_then(|over| pace(last - first, over));
        let (pace, collections) =
            (pace.unwrap_or("growth".to_owned()), words.counted("collection"));
        words.say(format!("That is {pace}, which {collections} that unload classes did not undo."));
        words.takeaway = Some("Classes keep being loaded, and a larger heap will not help.");
        if self.exhausted || self.soonest.is_some_and(|left| left <= Nanos::DAY) {
            words.advise(&[DUMP_THEN_RESTART]);
        }
        words.advise(&[CLASS_LOADERS, RELEASE_CLASS_LOADERS]);
        if self.exhausted || self.limit.is_some() {
            words.advise_more_metaspace(self.peak_used);
        }
    }

    fn collections(context: &Context) -> Option<Detection<Self>> {
        let mut triggered = Triggered::gather(context, &is_for_metadata, &is_metaspace);
        let unnamed = context.cycles.iter().filter(|cycle| is_cms_for_metadata(context, cycle));
        let named = triggered.occurrences.len();
        triggered.add_cycles(context, unnamed);
        let inferred = triggered.occurrences.len() > named;
        let late = triggered
            .occurrences
            .iter()
            .filter(|occurrence| !context.may_be_starting(occurrence.span.from));
        let late = Impact::new(context, late.copied().collect());
        let last = triggered.occurrences.last()?.span.to;
        let impact = Impact::new(context, triggered.occurrences)?;
        let last_resort = |cause: &Option<Cause>| {
            matches!(cause, Some(Cause::MetadataClearSoftReferences | Cause::LastDitch))
        };
        let exhausted = context.pauses.iter().any(|pause| last_resort(&pause.cause))
            || context.cycles.iter().any(|cycle| last_resort(&cycle.cause))
            || context.ran_out_of_metaspace();
        let goes_on =
            context.span.is_some_and(|span| span.to - last <= span.length().scaled(MOST.0));
        let dominates = impact.count >= STARTUP_METADATA_COLLECTIONS
            && Share::of_counts(triggered.collections, triggered.all) >= Some(DOMINANT_CAUSE)
            && goes_on
            && !only_loads(context);
        let severity = match &late {
            _ if exhausted => Severity::Critical,
            // Nobody waits for an application that is still starting.
            None => warning_if(dominates),
            Some(late) => {
                // Each time that a busy application loads its next part, the mark is raised again.
                let recurs = late.count >= RECURRING && !late.is_rare() && !only_loads(context);
                late.harm_or_warning_if(dominates || recurs)
            }
        };
        let used = context.report.metrics.metaspace;
        let facts = Self {
            first_used: used.map(|used| used.first),
            peak_used: used.map(|used| used.peak),
            exhausted,
            only_startup: late.is_none() && severity == Severity::Note,
            inferred,
            limit: context.metaspace_trend().limit,
            ..Self::default()
        };
        (impact.count >= 2 || severity > Severity::Note).then(|| impact.finding(severity, facts))
    }

    fn tell_of_collections(&self, words: &mut Words) {
        let mut forced = format!("class metadata forced {}", words.counted("collection"));
        if self.exhausted {
            words.diagnosis = "Metaspace full".to_owned();
            forced.extend(self.peak_used.map(|used| format!(", which left it full at {used}")));
        }
        words.open(forced);
        if let Some((first, peak)) = self.first_used.zip(self.peak_used)
            && (!self.exhausted || has_grown(first, peak))
        {
            words.say(match has_grown(first, peak) {
                true => format!("Its use grew from {first} to {peak}."),
                false => format!("Its use stood at about {peak}."),
            });
        }
        if self.inferred {
            words.say("This is inferred from CMS cycles on a nearly empty old generation.");
        }
        let roomy = self.peak_used.map(|peak| round_up(peak.scaled(2.0).max(Bytes::from_mib(128))));
        if self.only_startup {
            words.title = "Class loading started collections at startup".to_owned();
            words.say("That is normal while an application loads.");
        } else {
            words.takeaway =
                Some("It is classes that need the room, so a larger heap will not help.");
            words.advise(&[CLASS_LOADERS]);
        }
        if self.exhausted {
            words.say("Unloading classes did not free enough: the space had reached its limit.");
            words.advise_more_metaspace(self.peak_used);
        } else {
            let mark = roomy.unwrap_or(SMALL_METASPACE);
            let mark = self.limit.map_or(mark, |limit| mark.min(limit));
            words.advise_size(HIGHER_METASPACE_MARK, Some(mark));
        }
    }
}

fn has_grown(first: Bytes, peak: Bytes) -> bool {
    peak > first.scaled(1.0 + FUTILE_FREED.0)
}

/// At startup nothing is unloaded, so each collection finds much more in use than the last.
fn only_loads(context: &Context) -> bool {
    let pauses = context.pauses.iter().filter(|pause| is_for_metadata(pause));
    let cycles = context.cycles.iter().filter(|it| it.cause.as_ref().is_some_and(is_metaspace));
    let mut used: Vec<_> = cycles.filter_map(|cycle| cycle.metaspace_used).collect();
    if used.is_empty() {
        // Parallel runs a young collection first, which unloads nothing.
        let unloading = pauses.filter(|pause| pause.is_full() || context.uses(Collector::G1));
        used.extend(unloading.filter_map(|pause| Some(pause.metaspace()?.after())));
    }
    used.first() >= Some(&STARTUP_METADATA)
        && used.windows(2).all(|pair| pair[1] >= pair[0].scaled(1.0 + STARTUP_METADATA_GROWTH.0))
}

fn is_cms_for_metadata(context: &Context, cycle: &Cycle) -> bool {
    let for_nothing_else = || {
        let near = context.pauses_in(Span::new(cycle.start - LONG_STOP, cycle.start));
        let opening = near.iter().rfind(|pause| pause.kind == PauseKind::InitialMark);
        let old = cycle.old.or_else(|| opening?.old())?;
        let empty = old.before().share_of(old.capacity()?)? < EMPTY_OLD;
        Some(empty && !near.iter().any(is_requested))
    };
    let flat =
        context.report.metrics.metaspace.is_some_and(|used| !has_grown(used.first, used.peak));
    context.uses(Collector::Cms) && !flat && for_nothing_else() == Some(true)
}

use crate::findings::prelude::*;

facts! {
    struct BufferLeak {
        allocated_in: Option<PrivateName>,
    }
}

impl Rule for BufferLeak {
    const DEFINITION: Definition = Definition {
        diagnosis: "Netty buffer leak",
        title: "Netty buffers are never released",
        meaning: "A pooled buffer became garbage before it was released, so its memory never goes \
            back to the pool. That memory is usually outside the heap, where no GC log shows it.",
        does_not_prove: "How fast it leaks, or that the code that allocated the buffer is the code \
            that should have released it.",
        refuted_by: "Use of direct memory that stays flat for days.",
        stage: Stage::Cause,
        explains: &[
            NativeGrowth,
            LargeDirectMemory,
            UntrackedNativeMemory,
            OomDirectBuffer,
            OomKilled,
            KilledBySignal,
        ],
    };

    fn criteria() -> String {
        "Netty's leak detector reports a buffer. Always a warning.".to_owned()
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let (signals, places): (Vec<_>, Vec<_>) = (context.signals.iter())
            .filter_map(|&signal| match &signal.kind {
                SignalKind::BufferLeak { allocated_in } => Some((signal, allocated_in.as_deref())),
                _ => None,
            })
            .unzip();
        let commonest = heaviest(places.into_iter().flatten().map(|method| (method, 1)));
        let facts = Self { allocated_in: commonest.map(|(method, _)| super::short(method)) };
        let found = super::of_signals(context, Severity::Warning, facts, &signals)?;
        // The leak goes on between the reports, so they do not date it.
        Some(found.during(None))
    }

    fn tell(&self, words: &mut Words) {
        let was = if words.extent.count == 1 { "was" } else { "were" };
        let method = phrase(" allocated in ", self.allocated_in.as_ref());
        let buffers = words.counted("ByteBuf");
        words.open(format!("{buffers}{method} {was} never released"));
        words.say("Netty watches only a sample of its buffers, so each report stands for many.");
        words.takeaway =
            Some("That memory is usually outside the heap, and no collection frees it.");
        words.advise(&[NETTY_LEAK_DETECTOR, NETTY_GAUGE, RELEASE_BUFFERS]);
    }
}

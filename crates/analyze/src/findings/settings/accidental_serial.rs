use crate::findings::prelude::*;

facts! {
    struct AccidentalSerial {
        one_cpu: bool,
        small_memory: Option<Bytes>,
    }
}

impl Rule for AccidentalSerial {
    const DEFINITION: Definition = Definition {
        diagnosis: "Serial by default",
        title: "The JVM probably chose Serial by itself",
        meaning: "On a small machine or pod the JVM picks Serial instead of its usual collector. \
            That suits a small heap, but every old collection is then a Full GC on one thread.",
        does_not_prove: "That Serial is the wrong choice here.",
        refuted_by: "UseSerialGC on the command line.",
        stage: Stage::Setting,
        explains: &[],
    };

    fn criteria() -> String {
        format!(
            "Serial runs with one CPU or under {SERVER_MEMORY} of memory, and no flag is known to \
             ask for it. Always a note."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let quota = context.jvm.container.as_ref().and_then(|it| it.cpu_limit_millis);
        let facts = Self {
            one_cpu: context.jvm.cpus.or(quota.map(|millis| millis.div_ceil(1000))) == Some(1),
            small_memory: context.report.setup.memory_limit.filter(|&limit| limit < SERVER_MEMORY),
        };
        let by_default = !context.was_chosen("UseSerialGC") && !context.jvm.native_image;
        (context.uses(Collector::Serial)
            && by_default
            && (facts.one_cpu || facts.small_memory.is_some()))
        .then(|| Detection::undated(Severity::Note, facts, context.settings()))
    }

    fn tell(&self, words: &mut Words) {
        let cpu = self.one_cpu.then(|| "one CPU".to_owned());
        let memory = self.small_memory.map(|memory| format!("{memory} of memory"));
        let seen: Vec<_> = cpu.into_iter().chain(memory).collect();
        words.open(format!("the JVM saw {}, for which it chooses Serial", listed(&seen)));
        words.advise(&[USE_G1]);
    }
}

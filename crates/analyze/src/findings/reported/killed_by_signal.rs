use crate::findings::prelude::*;

facts! {
    struct KilledBySignal {
        platform: Option<Killer>,
    }
}

impl Rule for KilledBySignal {
    const DEFINITION: Definition = Definition {
        diagnosis: "Killed from outside",
        title: "The process was killed with SIGKILL",
        meaning: "Exit code 137 is a process that was sent SIGKILL. Most often the kernel did that \
            at a memory limit.",
        does_not_prove: "That memory was the reason: a failed health check, a slow shutdown or a \
            person ends the same way.",
        refuted_by: "A stop or a deployment at the same time.",
        stage: Stage::Outcome,
        explains: &[],
    };

    fn criteria() -> String {
        "A platform or a tool reports exit code 137, and nothing shows a lack of memory. Always a \
         warning."
            .to_owned()
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let (signal, platform) = context.signals.iter().find_map(|&it| match it.kind {
            SignalKind::Sigkill { platform } => Some((it, platform)),
            _ => None,
        })?;
        // An agent or a flag may kill the JVM after an OutOfMemoryError. A platform repeats the
        // code in several lines, so they are not counted.
        let found = super::of_signals(context, Severity::Warning, Self { platform }, &[signal]);
        found.filter(|_| context.ooms.is_empty())
    }

    fn tell(&self, words: &mut Words) {
        words.urgent = true;
        words.open(
            "the process ended with exit code 137, and nothing here says who killed it".into(),
        );
        words.say("Most often the whole process passed a memory limit, with no OutOfMemoryError.");
        words.takeaway = Some("A failed health check or a slow shutdown ends the same way.");
        words.advise(match self.platform {
            Some(Killer::CloudFoundry) => &[CLOUD_FOUNDRY_EVENTS, BUILDPACK_HEADROOM],
            Some(Killer::Docker) => &[DOCKER_STATE, RAISE_LIMIT],
            Some(Killer::Yarn) => &[KERNEL_LOG, YARN_CONTAINER],
            _ => &[KERNEL_LOG, RAISE_LIMIT],
        });
    }
}

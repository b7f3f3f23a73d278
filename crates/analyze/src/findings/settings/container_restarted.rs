use crate::findings::prelude::*;

/// The exit code of a process that SIGKILL ended.
const KILLED: u64 = 137;

facts! {
    struct ContainerRestarted {
        restarts: u64,
        exit_code: Option<u64>,
    }
}

impl Rule for ContainerRestarted {
    const DEFINITION: Definition = Definition {
        diagnosis: "Restarted",
        title: "The JVM that failed is not in the input",
        meaning: "The container was restarted, and the input holds at most the new JVM. Low \
            memory after a restart proves only that there was a restart.",
        does_not_prove: "Why the container ended.",
        refuted_by: "A log that ends where the previous container did.",
        stage: Stage::Caveat,
        explains: &[],
    };

    fn criteria() -> String {
        "The pod's description shows a restart, and the input has no earlier run. Always a note, \
         but the JVM is then not called healthy."
            .to_owned()
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let container = context.jvm.container.as_ref()?;
        let facts = Self {
            restarts: container.restarts.filter(|&restarts| restarts > 0)?.into(),
            exit_code: container.last_exit_code.and_then(|code| code.try_into().ok()),
        };
        let logged = context.evidence.runs.iter().filter(|run| !run.pauses.is_empty());
        let alone = context.run.restart == 0 && logged.take(2).count() < 2;
        alone.then(|| context.detection(Severity::Note, facts, &[container.place]))
    }

    fn tell(&self, words: &mut Words) {
        words.open(format!("the container was restarted {}", times(self.restarts)));
        match self.exit_code {
            Some(KILLED) => words.say("Its exit code, 137, proves only that it was sent SIGKILL."),
            Some(code) => words.say(format!("The last one ended with exit code {code}.")),
            None => {}
        }
        words.advise(&[PREVIOUS_LOGS]);
    }
}

use pausetrail_report::{Report, RequestsConclusion};

use crate::findings::prelude::*;

facts! {
    struct SlowRequests {
        slow: u64,
        explained: u64,
        explained_by_gc: u64,
    }
}

impl Rule for SlowRequests {
    const DEFINITION: Definition = Definition {
        diagnosis: "Slow requests",
        title: "Stops explain slow requests",
        meaning: "On one clock, slow requests overlap stops that are long enough to make up most \
            of their delay, far more often than chance would give.",
        does_not_prove: "Cause: overlap is only first evidence, and rests on the clocks agreeing.",
        refuted_by: "Requests that stay as slow once the stops are shortened.",
        stage: Stage::Outcome,
        explains: &[],
    };

    fn criteria() -> String {
        "Stops explain slow requests beyond chance. A warning when they explain most.".to_owned()
    }

    /// Requests are set against the JVM in focus, which the other findings help to choose.
    fn check(_: &Context) -> Option<Detection<Self>> {
        None
    }

    fn tell(&self, words: &mut Words) {
        let slow = plural(self.slow, "slow request");
        words.open(format!("stops explain {} of {slow}", Count(self.explained)));
        words.say(format!("GC pauses alone explain {}.", Count(self.explained_by_gc)));
        words.advise(&[CHANGE_ONE_THING]);
    }
}

pub(in crate::findings) fn weigh(report: &Report) -> Option<Detection<SlowRequests>> {
    let view = report.requests.as_ref()?;
    let severity = match view.conclusion {
        RequestsConclusion::Stops => Severity::Warning,
        RequestsConclusion::SomeStops => Severity::Note,
        _ => return None,
    };
    let explained = view.rows.iter().filter(|row| row.explained);
    let cited = explained.filter_map(|row| row.location.clone()).take(RECURRING as usize);
    let (slow, explained, explained_by_gc) = (view.slow, view.explained, view.explained_by_gc);
    let facts = SlowRequests { slow, explained, explained_by_gc };
    Some(Detection::undated(severity, facts, cited.collect()))
}

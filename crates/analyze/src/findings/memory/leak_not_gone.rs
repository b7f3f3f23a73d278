use pausetrail_report::{Caveat, Finding, Growth};

use super::growth::{from_to, pace};
use crate::findings::prelude::*;

facts! {
    struct LeakNotGone {
        in_metaspace: bool,
        /// How much the leak grew before the change, and in what time.
        leaked: Bytes,
        leaked_over: Nanos,
        /// Use after the change, where it rises as the leak did.
        first: Option<Bytes>,
        last: Option<Bytes>,
    }
}

impl Rule for LeakNotGone {
    const DEFINITION: Definition = Definition {
        diagnosis: "The leak is likely still there",
        title: "The growth goes on after the change",
        meaning: "The side before a change had a leak, and the side after it does not show that \
            the leak is gone. A larger limit and a fresh start both hide one for a while.",
        does_not_prove: "That what grows is live, until a collection of the whole space leaves it.",
        refuted_by: "A floor that stays level for as long as the leak took to show.",
        stage: Stage::Cause,
        explains: &[],
    };

    fn criteria() -> String {
        "Only in a comparison whose first side has a leak. A warning when use on the second side \
         rises at about the same rate. A note, which leaves the verdict inconclusive, when that \
         side shows neither this nor a level floor."
            .to_owned()
    }

    /// It takes two reports: see [`LeakNotGone::between`].
    fn check(_: &Context) -> Option<Detection<Self>> {
        None
    }

    fn tell(&self, words: &mut Words) {
        let space = if self.in_metaspace { "metaspace" } else { "use after collections" };
        let before = pace(self.leaked, self.leaked_over).unwrap_or(self.leaked.to_string());
        let (Some(first), Some(last)) = (self.first, self.last) else {
            words.title = "The leak is not shown to be gone".to_owned();
            words.open(format!("this run does not show whether the leak of {before} is gone"));
            words.say("That takes a floor that stays level for as long as the leak took to show.");
            return words.advise(&[VERIFY_FIX]);
        };
        let over = words.span().map(Span::length);
        words.urgent = true;
        words.open(format!(
            "{space} grew {}, much as before the change",
            from_to(first, last, over)
        ));
        let after = over.and_then(|over| pace(last - first, over)).unwrap_or_default();
        words.say(format!("That is {after}, against {before} before."));
        words.takeaway = Some("A larger limit only postpones the failure.");
        words.advise(match self.in_metaspace {
            true => &[CLASS_LOADERS, RELEASE_CLASS_LOADERS],
            false => &[MEASURE_LIVE_SET, BOUND_WHAT_GROWS],
        });
    }
}

impl LeakNotGone {
    /// The finding for the second side of a comparison, unless that is full and so has its own.
    pub(in crate::findings) fn between(
        (id, why): (FindingId, Caveat),
        (leaked, leaked_over): (Bytes, Nanos),
        after: Option<&Growth>,
    ) -> Option<Finding> {
        let rising = after.filter(|_| why == Caveat::GrowthGoesOn);
        let facts = Self {
            in_metaspace: id == MetaspacePressure,
            leaked,
            leaked_over,
            first: rising.map(|growth| growth.first),
            last: rising.map(|growth| growth.last),
        };
        let evidence = rising.map(|it| it.evidence.clone()).unwrap_or_default();
        let found = Detection::undated(warning_if(rising.is_some()), facts, evidence);
        let found = found.during(rising.map(|growth| growth.span));
        (why != Caveat::StillFull).then(|| found.into_finding(LeakNotGone))
    }
}

//! What a zip of `pausetrail collect` says of itself, and the answer to `jcmd VM.version`.

use pausetrail_model::{EvidenceKind, JdkRange, LossKind, Nanos};

use crate::cursor::{self, Cursor, find};
use crate::dialect::{Claim, Dialect, Line};
use crate::record::{Sink, Stamp};

const CUT_SHORT: &str = "pausetrail collect: no answer from ";
const VERSION: &str = "Server VM version ";
const LONGEST_CAUSE: usize = 400;

#[derive(Default)]
pub(crate) struct Collected {
    /// The last line named the virtual machine, and the next gives the JDK.
    awaits_jdk: bool,
}

impl Dialect for Collected {
    fn keywords() -> Vec<&'static str> {
        vec![CUT_SHORT, VERSION]
    }

    fn locate(raw: &[u8]) -> Option<usize> {
        let is_answer =
            |_: &usize| raw.starts_with(b"OpenJDK ") || raw.starts_with(b"Java HotSpot");
        raw.starts_with(CUT_SHORT.as_bytes())
            .then_some(0)
            .or_else(|| find(raw, VERSION).filter(is_answer).map(|_| 0))
    }

    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        let mut text = Cursor::new(line.text);
        if std::mem::take(&mut self.awaits_jdk) && text.eat("JDK ") {
            let Some(release) = { text }.int() else { return Claim::NotMine };
            let jvm = sink.jvm(EvidenceKind::Settings);
            (jvm.jdk, jvm.version) = (JdkRange::exactly(release), Some(cursor::name(text.word())));
        } else if text.eat(CUT_SHORT) {
            sink.jvm(EvidenceKind::Settings).pid = text.int();
            sink.loss(Stamp::default(), Nanos::ZERO, line.place, LossKind::Unanswered);
            text.eat(": ");
            let cause = cursor::name(text.take(LONGEST_CAUSE));
            sink.problem(format!("The collection is incomplete. {cause}"));
        } else if Self::locate(line.text).is_some() {
            self.awaits_jdk = true;
        } else {
            return Claim::NotMine;
        }
        Claim::Understood
    }
}

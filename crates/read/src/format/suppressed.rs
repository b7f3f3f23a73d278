//! Notices by which a log's carrier says that it dropped lines.

use pausetrail_model::{LossKind, Nanos};

use crate::cursor::{self, Cursor};
use crate::dialect::{Claim, Dialect, Line};
use crate::record::{Sink, Stamp};

struct Notice {
    opening: &'static str,
    /// What follows the number of lines. Empty for a notice that gives none.
    after_count: &'static str,
}

const NOTICES: [Notice; 7] = [
    // journald
    Notice { opening: "Suppressed ", after_count: " messages from " },
    // rsyslog
    Notice { opening: "imuxsock lost ", after_count: " messages from " },
    Notice { opening: "imjournal: ", after_count: " messages lost due to rate-limiting" },
    Notice { opening: "begin to drop messages due to rate-limiting", after_count: "" },
    Notice { opening: "imuxsock begins to drop messages", after_count: "" },
    // Heroku
    Notice { opening: "(output buffer overflow): ", after_count: " messages dropped" },
    // Cloud Foundry
    Notice { opening: "app instance exceeded log rate limit", after_count: "" },
];

#[derive(Default)]
pub(super) struct Suppressed;

impl Dialect for Suppressed {
    fn keywords() -> Vec<&'static str> {
        NOTICES.iter().map(|notice| notice.opening).collect()
    }

    fn locate(raw: &[u8]) -> Option<usize> {
        NOTICES.iter().find_map(|notice| {
            cursor::find(raw, notice.opening).filter(|&at| notice.read(&raw[at..]).is_some())
        })
    }

    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        let Some(loss) = NOTICES.iter().find_map(|notice| notice.read(line.text)) else {
            return Claim::NotMine;
        };
        // The notice comes when the dropping is over, so its time is not that of the loss.
        sink.loss(Stamp::default(), Nanos::ZERO, line.place, loss);
        Claim::Understood
    }
}

impl Notice {
    fn read(&self, text: &[u8]) -> Option<LossKind> {
        let mut text = Cursor::new(text);
        let count = text.expect(self.opening)?.integer();
        let is_whole =
            self.after_count.is_empty() || (count.is_some() && text.eat(self.after_count));
        is_whole.then_some(LossKind::SuppressedLines { count })
    }
}

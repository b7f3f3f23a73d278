//! Picks the text, the time and the origin out of a row's named values.

use pausetrail_model::WallTime;

use super::Row;
use crate::cursor::{Cursor, contains_any};
use crate::record::Stamp;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Text,
    /// A stack trace that a logger keeps apart from its message, or JVM output under any name.
    Trace,
    Time,
    /// A pod or a host.
    Machine,
    /// What tells the JVMs of one machine apart.
    Process,
}

/// Names in lower case and without punctuation, the best first.
const NAMES: [(Role, &[&str]); 5] = [
    (
        Role::Text,
        &[
            "log",
            "textpayload",
            "message",
            "raw",
            "line",
            "logline",
            "msg",
            "logmessage",
            "logentry",
            "body",
            "content",
            "shortmessage",
            "text",
        ],
    ),
    (
        Role::Trace,
        &["stacktrace", "exception", "errorstack", "throwable", "thrown", "error", "err"],
    ),
    (
        Role::Time,
        &[
            "timestamp",
            "time",
            "date",
            "datetime",
            "ts",
            "tsns",
            "timeunixnano",
            "timemillis",
            "realtimetimestamp",
            "timegenerated",
            "timegeneratedutc",
            "timestamputc",
            "messagetime",
            "messagetimems",
        ],
    ),
    (
        Role::Machine,
        &[
            "podname",
            "pod",
            "logstream",
            "logstreamname",
            "containerid",
            "nodename",
            "hostname",
            "host",
            "instanceid",
            "instance",
            "computer",
            "sourcehost",
        ],
    ),
    (Role::Process, &["containername", "container", "pid"]),
];

/// What a field is for, and how well its name says so. Lower is better.
pub(super) type Rank = (Role, usize);

/// The rank of the field at a path such as `kubernetes.pod_name` or `_source.pod.name`.
pub(super) fn rank(path: &str) -> Option<Rank> {
    let mut parts = path.trim_end_matches(".keyword").rsplit('.');
    let (leaf, parent) = (parts.next()?, parts.next().unwrap_or_default());
    let letters = parent.bytes().chain(leaf.bytes()).filter(u8::is_ascii_alphanumeric);
    let qualified: Vec<u8> = letters.map(|letter| letter.to_ascii_lowercase()).collect();
    let leaf_starts = parent.bytes().filter(u8::is_ascii_alphanumeric).count();
    [&qualified[..], &qualified[leaf_starts..]].into_iter().find_map(|name| {
        NAMES.iter().find_map(|(role, names)| {
            Some((*role, names.iter().position(|known| known.as_bytes() == name)?))
        })
    })
}

/// The best value so far for each role.
#[derive(Clone, Default)]
pub(super) struct Fields {
    best: [Option<(usize, String)>; NAMES.len()],
    /// The line on which the text stands.
    line: u32,
    has_ambiguous_date: bool,
}

impl Fields {
    /// A row that has no field of a known name may still have one that reads like a sentence.
    const LAST_RESORT: Rank = (Role::Text, usize::MAX);

    pub fn add(&mut self, rank: Option<Rank>, value: &str, line: u32) {
        let rank = rank.or_else(|| is_from_jvm(value).then_some((Role::Trace, usize::MAX)));
        let is_sentence = || value.bytes().filter(|&byte| byte == b' ').count() >= 3;
        let Some((role, rank)) = rank.or_else(|| is_sentence().then_some(Self::LAST_RESORT)) else {
            return;
        };
        self.has_ambiguous_date |= role == Role::Time && is_ambiguous_date(value);
        let slot = &mut self.best[role as usize];
        let is_better = slot.as_ref().is_none_or(|(best, earlier)| {
            rank < *best || (rank == *best && rank == usize::MAX && value.len() > earlier.len())
        });
        if is_better && !value.is_empty() && (role != Role::Time || time(value).is_some()) {
            *slot = Some((rank, value.to_owned()));
            if role == Role::Text || (role == Role::Trace && self.line == 0) {
                self.line = line;
            }
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.has_ambiguous_date |= other.has_ambiguous_date;
        for ((role, _), slot) in NAMES.iter().zip(other.best) {
            if let Some((rank, value)) = slot {
                self.add(Some((*role, rank)), &value, other.line);
            }
        }
    }

    pub fn has_text(&self) -> bool {
        [Role::Text, Role::Trace].iter().any(|&role| self.best[role as usize].is_some())
    }

    pub fn has_named_text(&self) -> bool {
        self.best[Role::Text as usize].as_ref().is_some_and(|(rank, _)| *rank != usize::MAX)
    }

    /// The fields that the rows nested in this one take over.
    pub fn inherited(&self) -> Self {
        let mut inherited = Self::default();
        for role in [Role::Machine, Role::Process] {
            let value = self.best[role as usize].as_ref();
            inherited.best[role as usize] = value.map(|(_, value)| (usize::MAX, value.clone()));
        }
        inherited
    }

    pub fn into_row(self) -> Option<Row> {
        let [text, trace, shipped, machine, process] = self.best.map(|slot| slot.map(|it| it.1));
        let text = match (text, trace) {
            (Some(text), Some(trace)) if !text.contains(trace.trim()) => {
                format!("{}\n{trace}", text.trim_end())
            }
            (text, trace) => text.or(trace)?,
        };
        let origin: Vec<String> = machine.into_iter().chain(process).collect();
        Some(Row {
            text: text.into_bytes(),
            line: self.line,
            has_ambiguous_date: self.has_ambiguous_date && shipped.is_none(),
            shipped: shipped.as_deref().and_then(time).unwrap_or_default(),
            origin: origin.join("/"),
        })
    }
}

pub(super) fn is_from_jvm(value: &str) -> bool {
    const SIGNS: [&str; 5] = ["GC(", "[GC ", "[Full GC", "Safepoint \"", "lang.OutOfMemoryError"];
    contains_any(value.as_bytes(), &SIGNS)
}

/// Such as `03/11/2026 09:14`.
fn is_ambiguous_date(value: &str) -> bool {
    let mut text = Cursor::new(value.trim().as_bytes());
    let mut day_or_month = || text.integer().is_some_and(|it| it < 32) && text.eat_any(&["/", "-"]);
    day_or_month() && day_or_month() && text.integer().is_some()
}

/// A date, or a count since 1970 whose size tells its unit.
pub(super) fn time(value: &str) -> Option<Stamp> {
    let mut text = Cursor::new(value.trim().as_bytes());
    text.date_time().or_else(|| {
        let count = text.integer()?;
        let nanos_each = match count.checked_ilog10()? {
            9 => 1_000_000_000,
            12 => 1_000_000,
            15 => 1_000,
            18 => 1,
            _ => return None,
        };
        let fraction = if text.eat(".") { u64::from(text.billionths()) } else { 0 };
        let nanos = count.checked_mul(nanos_each)? + fraction * nanos_each / 1_000_000_000;
        let wall = Some(WallTime(i64::try_from(nanos).ok()?));
        text.is_empty().then_some(Stamp { uptime: None, wall, utc_offset_secs: None })
    })
}

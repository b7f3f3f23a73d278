//! Which columns of a table hold times, memory, and the name of a process.

use pausetrail_model::Gauge;

use super::cell::{UNITS, cells};

#[rustfmt::skip]
pub(super) const KEYWORDS: &[&str] = &[
    "rss_", "_rss", ",rss", ";rss", "\trss", " rss", "rss ", "rss,", "rss;",
    "RSS_", "_RSS", ",RSS", ";RSS", "\tRSS", " RSS", "RSS ", "RSS,", "RSS;", "mRSS", "Rss_",
    "rssB", "esident", "ESIDENT", "orking_set", "orking set", "orking Set", "orkingSet",
];
const TIMES: [&str; 7] = ["time", "timestamp", "date", "datetime", "ts", "epoch", "uptime"];
const LONGEST: usize = 2_000;

pub(super) struct Header {
    pub delimiter: u8,
    /// The number of its columns.
    pub width: usize,
    pub time: usize,
    pub is_uptime: bool,
    /// The column that names a pod or process, and whether it does so by pid.
    pub subject: Option<(usize, bool)>,
    pub columns: Vec<Column>,
}

pub(super) struct Column {
    pub index: usize,
    pub name: String,
    pub gauge: Gauge,
    pub unit: Option<u64>,
}

impl Header {
    pub fn of(text: &[u8]) -> Option<Self> {
        let count = |&delimiter: &u8| memchr::memchr_iter(delimiter, text).count();
        let delimiter = b"\t;,".iter().copied().max_by_key(count).filter(|it| count(it) > 0)?;
        let mentions = |word: &&str| {
            text.windows(word.len()).any(|it| it.eq_ignore_ascii_case(word.as_bytes()))
        };
        let starts_with_name = !text[0].is_ascii_digit() && !b"[{".contains(&text[0]);
        if !(starts_with_name
            && text.len() <= LONGEST
            && ["rss", "resident", "working"].iter().any(mentions))
        {
            return None;
        }
        let names = cells(text, delimiter);
        // A name with more words is a phrase, or a metric with its labels.
        let named = |wanted: &[&str]| {
            names.iter().position(|name| {
                words(name).len() <= 2 && has(name, wanted) && gauge(name).is_none()
            })
        };
        let time = named(&TIMES)?;
        let by_name = named(&["pod", "instance", "host"]).map(|index| (index, false));
        Some(Self {
            delimiter,
            width: names.len(),
            time,
            is_uptime: has(&names[time], &["uptime"]),
            subject: by_name.or(named(&["pid"]).map(|index| (index, true))),
            columns: columns(&names)?,
        })
    }
}

/// The best column or, where labels say whose each is, one for each process.
fn columns(names: &[String]) -> Option<Vec<Column>> {
    let column = |(index, name): (usize, &String)| {
        let metric = name.split('{').next()?;
        let unit = UNITS.iter().find(|(spellings, _)| has(metric, spellings)).map(|it| it.1);
        Some(Column { index, name: name.clone(), gauge: gauge(metric)?, unit })
    };
    let mut columns: Vec<Column> = names.iter().enumerate().filter_map(column).collect();
    let best = columns.iter().map(|column| column.gauge).min()?;
    columns.retain(|column| column.gauge == best);
    if !columns.iter().all(|column| column.name.contains('{')) {
        columns.truncate(1);
    }
    Some(columns)
}

fn gauge(name: &str) -> Option<Gauge> {
    if name.contains(['=', ':', '%']) || has(name, &["peak", "max", "limit", "percent", "pct"]) {
        None
    } else if has(name, &["rss", "vmrss", "resident"]) {
        Some(Gauge::Resident)
    } else {
        words(name).concat().contains("workingset").then_some(Gauge::ContainerWorkingSet)
    }
}

fn has(name: &str, wanted: &[&str]) -> bool {
    words(name).iter().any(|word| wanted.contains(&word.as_str()))
}

/// The words of `rss_bytes`, `RSS (MiB)` or `rssBytes`, in lower case.
fn words(name: &str) -> Vec<String> {
    let name = name.replace("Bytes", " bytes");
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_ascii_lowercase).collect()
}

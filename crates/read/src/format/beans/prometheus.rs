//! Prometheus text from the JMX exporter, the Java client, Micrometer and OpenTelemetry.

use pausetrail_model::{Name, Place, WallTime};

use super::memory::MemorySeries;
use super::scrapes::{Bean, Feed, Reading, Readings, Series};
use crate::cursor::{Cursor, name};
use crate::dialect::{Claim, Line};

/// The families that hold a bean: name, the endings of count and time, and seconds in a unit.
const FAMILIES: [(&str, [&str; 2], f64, Feed); 6] = [
    ("jvm_gc_collection", ["_count", "_sum"], 1.0, Feed::Collector),
    ("jvm_gc_pause", ["_count", "_sum"], 1.0, Feed::Micrometer),
    ("jvm_gc_concurrent_phase_time", ["_count", "_sum"], 1.0, Feed::Micrometer),
    ("jvm_gc_duration", ["_count", "_sum"], 1.0, Feed::OpenTelemetry),
    ("process_runtime_jvm_gc_duration", ["_count", "_sum"], 1e-3, Feed::OpenTelemetry),
    ("java_lang_garbagecollector_collection", ["count", "time"], 1e-3, Feed::Attribute),
];

/// A unit after the name of a family outranks the family's own.
const UNITS: [(&str, f64); 2] = [("_seconds", 1.0), ("_milliseconds", 1e-3)];

/// The collectors' beans, to restore the names that an exporter has put into lower case.
const BEANS: [&str; 18] = [
    "Copy",
    "MarkSweepCompact",
    "PS Scavenge",
    "PS MarkSweep",
    "ParNew",
    "ConcurrentMarkSweep",
    "G1 Young Generation",
    "G1 Old Generation",
    "G1 Concurrent GC",
    "ZGC",
    "ZGC Cycles",
    "ZGC Pauses",
    "ZGC Minor Cycles",
    "ZGC Minor Pauses",
    "ZGC Major Cycles",
    "ZGC Major Pauses",
    "Shenandoah Cycles",
    "Shenandoah Pauses",
];

/// A series starts its line, but for indentation and the marks of a quotation. One about the
/// collectors is believed behind anything, if it has a value.
pub(super) fn locate(raw: &[u8]) -> Option<usize> {
    let mut text = Cursor::new(raw);
    text.take_while(|byte| byte.is_ascii_whitespace() || byte == b'>');
    if starts_series(text) {
        return Some(raw.len() - text.rest().len());
    }
    let mut rest = Cursor::new(raw);
    loop {
        let at = raw.len() - rest.skip_past("jvm_gc_")?.rest().len() - "jvm_gc_".len();
        rest.take_while(is_name_byte);
        let is_whole_name = at > 0 && !is_name_byte(raw[at - 1]);
        if is_whole_name
            && rest.starts_with("{")
            && labels(&mut rest).and(number(rest.word())).is_some()
        {
            return Some(at);
        }
    }
}

fn starts_series(mut text: Cursor<'_>) -> bool {
    text.eat_any(&["jvm_", "java_lang_", "process_"]) && {
        text.take_while(is_name_byte);
        text.eat("{") || (text.eat(" ") && text.skip_spaces().integer().is_some())
    }
}

/// Reads the series of a line: one, unless the text was flattened.
pub(super) fn read(line: &Line<'_>, readings: &mut Readings) -> Claim {
    let (mut text, mut claim) = (Cursor::new(line.text), Claim::NotMine);
    while !text.skip_spaces().is_empty() {
        if starts_series(text) {
            claim = claim.and(read_series(&mut text, line.place, readings));
        } else {
            text.word();
        }
    }
    claim
}

fn read_series(text: &mut Cursor<'_>, place: Place, readings: &mut Readings) -> Claim {
    let metric = String::from_utf8_lossy(text.take_while(is_name_byte)).to_lowercase();
    let parsed = labels(text).zip(number(text.word()));
    let Some((labels, value)) = parsed else {
        return if FAMILIES.iter().any(|it| metric.starts_with(it.0)) {
            Claim::Unknown
        } else {
            Claim::NotMine
        };
    };
    // Prometheus writes milliseconds, and OpenMetrics seconds.
    let at = text.attempt(|text| number(text.word()));
    let at = at.map(|at| WallTime::from(if at > 1e11 { at / 1e3 } else { at }));
    let of_collections = series(&metric, &labels, value).or_else(|| named_series(&metric, value));
    let area = labels.any(&["area", "jvm_memory_type"]);
    let of_memory = MemorySeries::of(&metric, area.as_deref(), &labels.pool());
    for (series, value) in
        of_collections.into_iter().chain(of_memory.map(|it| (Series::Memory(it), value)))
    {
        let instance = labels.any(&["pod", "instance", "service_instance_id"]);
        readings.0.push(Reading { instance, at, series, value, place });
    }
    Claim::Understood
}

fn series(metric: &str, labels: &Labels<'_>, value: f64) -> Option<(Series, f64)> {
    for (family, [count, time], unit, feed) in FAMILIES {
        let Some(ending) = metric.strip_prefix(family) else { continue };
        let stated =
            UNITS.iter().find_map(|&(name, unit)| Some((ending.strip_prefix(name)?, unit)));
        let (ending, unit) = stated.unwrap_or((ending, unit));
        let ending = ending.strip_suffix("_total").unwrap_or(ending);
        if ending == count {
            return Some((Series::Count(bean(family, feed, labels)?), value));
        } else if ending == time {
            return Some((Series::Seconds(bean(family, feed, labels)?), value * unit));
        }
    }
    let pool = labels.pool();
    let is_old = pool.ends_with("Old Gen") || pool.starts_with("Tenured");
    Some(match metric.replace("_pool", "").as_str() {
        "process_uptime_seconds" => (Series::UptimeSeconds, value),
        "java_lang_runtime_uptime" | "process_uptime_milliseconds" => {
            (Series::UptimeSeconds, value / 1e3)
        }
        "process_start_time_seconds" => (Series::StartEpochSeconds, value),
        "jvm_memory_used_bytes" | "jvm_memory_bytes_used" if is_old => {
            (Series::OldUsedBytes, value)
        }
        "jvm_memory_committed_bytes" | "jvm_memory_bytes_committed" if is_old => {
            (Series::OldCommittedBytes, value)
        }
        "jvm_info" | "jvm_info_total" | "jvm_runtime_info" => {
            let version = labels.any(&["version"])?;
            let release = Cursor::new(version.trim_start_matches("1.").as_bytes()).int::<u8>()?;
            (Series::JdkRelease, release.into())
        }
        _ => return None,
    })
}

/// Without rules, the JMX exporter may put the bean into the name: `java_lang_Copy_CollectionCount`.
fn named_series(metric: &str, value: f64) -> Option<(Series, f64)> {
    let metric = metric.strip_suffix("_total").unwrap_or(metric);
    let (name, attribute) = metric.strip_prefix("java_lang_")?.rsplit_once('_')?;
    let bean = || {
        let name = bean_name(name).unwrap_or_else(|| name.replace('_', " ").into());
        Bean { feed: Feed::Attribute, name, action: None, cause: None }
    };
    match attribute {
        "collectioncount" => Some((Series::Count(bean()), value)),
        "collectiontime" => Some((Series::Seconds(bean()), value / 1e3)),
        _ => None,
    }
}

fn bean_name(spelled: &str) -> Option<Name> {
    let spelled = spelled.replace('_', " ");
    BEANS.into_iter().find(|name| name.eq_ignore_ascii_case(&spelled)).map(Name::from)
}

fn bean(family: &str, feed: Feed, labels: &Labels<'_>) -> Option<Bean> {
    let action = labels.any(&["action", "jvm_gc_action"]);
    // Without the bean's name, Micrometer's concurrent time would pass for a major collection.
    let unnamed = if family.contains("concurrent") {
        Some("concurrent phase".into())
    } else {
        action.clone()
    };
    let name = labels.any(&["gc", "jvm_gc_name", "name"]).or(unnamed)?;
    let name = bean_name(&name).unwrap_or(name);
    Some(Bean { feed, name, action, cause: labels.any(&["cause", "jvm_gc_cause"]) })
}

struct Labels<'a>(Vec<(&'a [u8], &'a [u8])>);

impl Labels<'_> {
    fn pool(&self) -> Name {
        self.any(&["pool", "id", "jvm_memory_pool_name"]).unwrap_or_default()
    }

    fn any(&self, keys: &[&str]) -> Option<Name> {
        let value = |key: &&str| {
            self.0.iter().find(|(label, _)| label.eq_ignore_ascii_case(key.as_bytes()))
        };
        keys.iter().find_map(value).map(|(_, value)| name(value))
    }
}

/// `{gc="G1 Young Generation",}`, or nothing.
fn labels<'a>(text: &mut Cursor<'a>) -> Option<Labels<'a>> {
    let mut labels = Vec::new();
    if text.eat("{") {
        while !text.skip_spaces().eat("}") {
            let key = text.take_while(is_name_byte);
            labels.push((key, quoted(text.expect("=\"")?)?));
            text.eat(",");
        }
    }
    Some(Labels(labels))
}

/// The rest of a label's value, in which a backslash escapes the next byte.
fn quoted<'a>(text: &mut Cursor<'a>) -> Option<&'a [u8]> {
    let mut is_escaped = false;
    let length = text.rest().iter().position(|&byte| {
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    })?;
    Some(&text.take(length + 1)[..length])
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn number(word: &[u8]) -> Option<f64> {
    str::from_utf8(word).ok()?.parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0)
}

#[cfg(test)]
mod tests {
    use pausetrail_model::{BeanSample, Collector};

    use crate::testing::run;

    #[test]
    fn each_exporter_spelling_gives_the_same_bean() {
        for scrape in [
            r#"jvm_gc_collection_seconds_count{app="a \"b\" \\",gc="PS MarkSweep",} 4.0
               jvm_gc_collection_seconds_sum{app="a \"b\" \\",gc="PS MarkSweep",} 2.5"#,
            r#"java_lang_ps_marksweep_collectioncount{type="GarbageCollector",} 4.0
               java_lang_ps_marksweep_collectiontime{type="GarbageCollector",} 2500.0"#,
            r#"java_lang_PS_MarkSweep_CollectionCount 4
               java_lang_PS_MarkSweep_CollectionTime 2500"#,
            r#"jvm_gc_duration_milliseconds_count{jvm_gc_name="PS MarkSweep"} 4
               jvm_gc_duration_milliseconds_sum{jvm_gc_name="PS MarkSweep"} 2500"#,
            r#"jvm_gc_pause_milliseconds_count{gc="PS MarkSweep",action="end of major GC"} 4
               jvm_gc_pause_milliseconds_sum{gc="PS MarkSweep",action="end of major GC"} 2500"#,
        ] {
            let run = run(scrape);
            let bean = &run.snapshots_of::<BeanSample>().next().unwrap().content.beans[0];
            let read = (&*bean.name, bean.tally.count, bean.tally.time.millis());
            assert_eq!(read, ("PS MarkSweep", 4, 2_500.0), "{scrape}");
            assert_eq!(run.jvm.collector, Some(Collector::Parallel));
        }
    }
}

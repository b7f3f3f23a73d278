//! JVM options as a command line has them, and as `-XX:+PrintFlagsFinal` tabulates them.

use pausetrail_model::{Bytes, Collector, Flag, Jvm, Name, Place};

use super::arguments;
use crate::cursor::{self, Cursor};

/// What introduces a list of options, and whether someone chose all of them. A flag after
/// anything else may be a suggestion in prose, or the JVM's own advice.
const LABELS: &[(&str, bool)] = &[
    ("CommandLine flags:", false),
    ("Non-default VM flags:", false),
    ("Picked up ", true),
    ("jvm_args:", true),
    ("Command Line:", true),
    ("Command line:", true),
    ("Command line argument:", true),
    ("JVM arguments", true),
    ("JVM Arguments", true),
    ("_OPTIONS", true),
    ("_OPTS", true),
    ("_ARGS", true),
];

const TYPES: [&[u8]; 10] = [
    b"bool",
    b"int",
    b"intx",
    b"uint",
    b"uintx",
    b"size_t",
    b"uint64_t",
    b"double",
    b"ccstr",
    b"ccstrlist",
];

const SHORT_FORMS: [(&str, &str); 4] = [
    ("-Xmx", "MaxHeapSize"),
    ("-Xms", "InitialHeapSize"),
    ("-Xmn", "MaxNewSize"),
    ("-Xss", "ThreadStackSize"),
];

const COLLECTORS: [(&str, Collector); 7] = [
    ("UseG1GC", Collector::G1),
    ("UseParallelGC", Collector::Parallel),
    ("UseParallelOldGC", Collector::Parallel),
    ("UseSerialGC", Collector::Serial),
    ("UseConcMarkSweepGC", Collector::Cms),
    ("UseZGC", Collector::Zgc),
    ("UseShenandoahGC", Collector::Shenandoah),
];

pub(super) fn locate(raw: &[u8]) -> Option<usize> {
    if raw.ends_with(b"}") && table_row(raw).is_some() {
        return Some(0);
    }
    let first = memchr::memchr_iter(b'X', raw).find(|&at| at > 0 && is_option(&raw[at - 1..]))?;
    let before = &raw[..first - 1];
    if before.trim_ascii_start().starts_with(b"#") {
        return None;
    }
    // The name of a property, as in `-Dchild.JAVA_OPTS=`, is no label.
    let before = &before[..property(before).unwrap_or(before.len())];
    let label = LABELS.iter().find_map(|(label, _)| cursor::find(before, label));
    let is_list = || words(raw).all(|word| word.starts_with(b"-") || word == b"\\");
    label.or_else(|| launcher(raw, first)).or_else(|| is_list().then_some(0))
}

fn property(text: &[u8]) -> Option<usize> {
    memchr::memmem::find_iter(text, "-D").find(|&at| at == 0 || b" \t\"'".contains(&text[at - 1]))
}

fn is_option(text: &[u8]) -> bool {
    matches!(text, [b'-', b'X', b'X', b':', ..] | [b'-', b'X', b'm' | b's', _, b'0'..=b'9', ..])
}

/// Where `java -` starts, as `ps` and a shell show it, unless it only asks for the defaults.
fn launcher(raw: &[u8], before: usize) -> Option<usize> {
    let at = ["java -", "java.exe -"].iter().find_map(|it| cursor::find(&raw[..before], it))?;
    (!words(raw).any(|word| word == b"-version")).then_some(at)
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| b" \t[]\"'`".contains(byte)).filter(|word| !word.is_empty())
}

/// Reads a line from where [`locate`] found it to start.
pub(super) fn read(text: &[u8], place: Place, jvm: &mut Jvm) {
    if let Some((name, value, set_by_user)) = table_row(text) {
        return set(jvm, cursor::name(name), Flag { value: plain(value), set_by_user, place });
    }
    let label = LABELS.iter().find(|(label, _)| text.starts_with(label.as_bytes()));
    let is_chosen = label.map_or(text.starts_with(b"java"), |&(_, is_chosen)| is_chosen);
    for word in arguments::options(text) {
        let Some((name, value)) = option(&word) else { continue };
        let flag = Flag { value, set_by_user: is_chosen.then_some(true), place };
        // `-Xmn` fixes the young generation at both ends.
        if word.starts_with(b"-Xmn") {
            set(jvm, "NewSize".into(), flag.clone());
        }
        set(jvm, name, flag);
    }
}

fn option(word: &[u8]) -> Option<(Name, Name)> {
    let mut word = Cursor::new(word);
    if let Some((_, name)) = SHORT_FORMS.iter().find(|(short, _)| word.eat(short)) {
        let size = number(word.rest())?;
        // The JVM keeps this one size in KiB.
        let size = if *name == "ThreadStackSize" { size >> 10 } else { size };
        return Some(((*name).into(), size.to_string().into()));
    }
    if word.starts_with("-D") {
        let name = word.take_while(|byte| byte != b'=');
        word.eat("=");
        return Some((cursor::name(name), cursor::name(word.rest())));
    }
    word.expect("-XX:")?;
    let switch = [("+", "true"), ("-", "false")].into_iter().find(|(sign, _)| word.eat(sign));
    let name = cursor::name(word.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_'));
    let value = match switch {
        Some((_, value)) => value.into(),
        None => plain(word.expect("=")?.rest()),
    };
    (!name.is_empty()).then_some((name, value))
}

/// `uintx MaxHeapSize := 33554432 {product}`. From JDK 9, a second `{...}` says who set it.
fn table_row(text: &[u8]) -> Option<(&[u8], &[u8], Option<bool>)> {
    let mut row = Cursor::new(text);
    TYPES.contains(&row.word()).then_some(())?;
    let name = row.skip_spaces().take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let is_changed = row.skip_spaces().eat(":");
    let value = row.expect("=")?.until("{")?.trim_ascii();
    let set_by_user = match row.skip_past("{").map(|origin| origin.rest()) {
        Some(origin) => Some(!origin.starts_with(b"default") && !origin.starts_with(b"ergonomic")),
        None => (!is_changed).then_some(false),
    };
    Some((name, value, set_by_user))
}

/// A value, with any size spelled out in bytes.
fn plain(value: &[u8]) -> Name {
    number(value).map_or_else(|| cursor::name(value), |number| number.to_string().into())
}

fn number(text: &[u8]) -> Option<u64> {
    let mut text = Cursor::new(text);
    let number = text.size().map(|size| size.0).or_else(|| text.integer())?;
    (text.is_empty() && number != u64::MAX).then_some(number)
}

fn set(jvm: &mut Jvm, name: Name, mut flag: Flag) {
    let number = flag.value.parse::<u64>().ok().filter(|number| *number > 0);
    let count = number.and_then(|number| u32::try_from(number).ok());
    match (&*name, &*flag.value) {
        ("MaxHeapSize", _) => jvm.max_heap = number.map(Bytes).or(jvm.max_heap),
        ("G1HeapRegionSize", _) => jvm.region_size = number.map(Bytes).or(jvm.region_size),
        ("ActiveProcessorCount", _) => jvm.cpus = count.or(jvm.cpus),
        ("ZGenerational", "true") | ("ShenandoahGCMode", "generational") => jvm.generational = true,
        (name, "true") => {
            if let Some(&(_, collector)) = COLLECTORS.iter().find(|(flag, _)| *flag == name) {
                jvm.collector = Some(collector);
                jvm.collector_stated = true;
            }
        }
        _ => {}
    }
    if let Some(earlier) = jvm.flags.get(&name).filter(|earlier| earlier.value == flag.value) {
        flag.set_by_user = flag.set_by_user.or(earlier.set_by_user);
    }
    jvm.flags.insert(name, flag);
}

//! What Linux says of a process and its container: `/proc/PID/status` and the files of a cgroup,
//! and the same figures as `VM.info` and crash files repeat them.

use pausetrail_model::{Bytes, CpuThrottling, Gauge, Jvm, MemoryReading, Place};

use crate::cursor::{Cursor, find, indent};
use crate::dialect::{Claim, Dialect, Line};
use crate::record::{Sink, Stamp};

/// How `pausetrail collect` opens its readings: ` of 4711 at TIME, uptime 12.3s` follows.
const HEADING: &str = "pausetrail collect: readings";
const PROCESS_ID: &str = "Tgid:";
const VM_INFO: &str = "Resident Set Size:";

/// Followed by a size.
const SIZES: [(&str, Gauge); 7] = [
    ("VmRSS:", Gauge::Resident),
    ("RssAnon:", Gauge::Anonymous),
    ("RssShmem:", Gauge::Shared),
    ("VmSwap:", Gauge::Swapped),
    ("JavaHeapTouched:", Gauge::HeapTouched),
    ("Swapped out:", Gauge::Swapped),
    (VM_INFO, Gauge::Resident),
];

/// In `memory.stat`. Version 1 gives a group's own figures and then totals, which replace them.
const STATISTICS: [(&str, Gauge); 7] = [
    ("anon ", Gauge::ContainerAnonymous),
    ("total_rss ", Gauge::ContainerAnonymous),
    ("hierarchical_memory_limit ", Gauge::ContainerLimit),
    ("rss ", Gauge::ContainerAnonymous),
    ("shmem ", Gauge::ContainerShared),
    ("total_shmem ", Gauge::ContainerShared),
    ("kernel ", Gauge::ContainerKernel),
];
/// How many of those are distinct enough to begin a reading.
const OPENING_STATISTICS: usize = 3;
const PERIODS: &str = "nr_periods ";

/// Files that hold one bare value, known by the command or heading above it.
const LIMIT_FILES: [(&str, Limit); 5] = [
    ("memory.max", Limit::Memory),
    ("memory.limit_in_bytes", Limit::Memory),
    ("cpu.max", Limit::Quota),
    ("cpu.cfs_quota_us", Limit::Quota),
    ("cpu.cfs_period_us", Limit::Period),
];
/// No limit is spelled as nearly 2^63.
const UNLIMITED: u64 = 1 << 62;
/// Figures further apart than this many lines are of different readings.
const REACH: u32 = 6;

#[derive(Clone, Copy)]
enum Limit {
    Memory,
    Quota,
    Period,
}

#[derive(Default)]
pub(crate) struct KernelFiles {
    open: Option<Reading>,
    /// The file whose value is on the next line.
    awaited: Option<Limit>,
}

#[derive(Default)]
struct Reading {
    place: Place,
    last_line: u32,
    taken: Stamp,
    pid: Option<u32>,
    /// The keys so far. One that comes round again begins the next reading.
    keys: Vec<&'static str>,
    memory: MemoryReading,
    throttling: CpuThrottling,
    quota_micros: Option<u64>,
    period_micros: Option<u64>,
}

impl Dialect for KernelFiles {
    fn keywords() -> Vec<&'static str> {
        let sizes = SIZES.iter().map(|it| it.0);
        let statistics = STATISTICS[..OPENING_STATISTICS].iter().map(|it| it.0);
        let files = LIMIT_FILES.iter().map(|it| it.0);
        sizes.chain(statistics).chain(files).chain([HEADING, PROCESS_ID, PERIODS]).collect()
    }

    fn locate(raw: &[u8]) -> Option<usize> {
        let has_size = |&(key, _): &(&str, _)| {
            let at = find(raw, key)?;
            Cursor::new(&raw[at + key.len()..]).skip_spaces().size().map(|_| at)
        };
        let is_counter = |key: &str| {
            let at = find(raw, key).filter(|&at| at == 0 || b" \t:".contains(&raw[at - 1]))?;
            // Prose may end in these short words and a number.
            let is_alone = key.len() > "anon ".len() || at == indent(raw) || raw[at - 1] == b':';
            whole_number(&raw[at + key.len()..]).filter(|_| is_alone).map(|_| at)
        };
        let counters = STATISTICS[..OPENING_STATISTICS].iter().map(|it| it.0);
        let found = find(raw, HEADING)
            .or_else(|| counters.chain([PERIODS, PROCESS_ID]).find_map(is_counter))
            .or_else(|| SIZES.iter().filter_map(has_size).min())
            .or_else(|| limit_file(raw).map(|(at, ..)| at))?;
        // `grep VmRSS /proc/*/status` names the process before each figure.
        Some(
            find(&raw[..found], "/proc/")
                .filter(|&at| pid_in_path(&raw[at..]).is_some())
                .unwrap_or(found),
        )
    }

    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        let is_far = |open: &Reading| line.place.line_number().abs_diff(open.last_line) > REACH;
        let mut text = Cursor::new(line.text);
        if self.open.as_ref().is_some_and(is_far) || { text }.date_time().is_some() {
            self.finish(sink);
        }
        if self.open.is_none() && Self::locate(line.text).is_none() {
            return Claim::NotMine;
        }
        if let Some((pid, rest)) = pid_in_path(line.text) {
            self.of_process(pid, line, sink);
            text = rest;
        }
        if self.take(*text.skip_spaces(), line, sink).is_none() {
            return Claim::NotMine;
        }
        if let Some(open) = &mut self.open {
            open.last_line = line.place.line_number();
        }
        Claim::Understood
    }

    fn is_open(&self) -> bool {
        self.awaited.is_some()
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        self.awaited = None;
        let Some(reading) = self.open.take() else { return };
        let Reading { place, taken, pid, mut memory, mut throttling, .. } = reading;
        let limit = memory.get(Gauge::ContainerLimit).map(Bytes);
        let jvm = Jvm { pid, ..Jvm::default() };
        if reading.keys.contains(&"nr_throttled ") {
            let quota = reading.quota_micros.zip(reading.period_micros);
            throttling.quota_millis =
                quota.and_then(|(quota, period)| quota.saturating_mul(1_000).checked_div(period));
            sink.snapshot(taken, place, jvm.clone(), throttling.into());
        }
        if !memory.is_empty() {
            if let Some(uptime) = taken.uptime {
                memory.set(Gauge::Uptime, uptime.secs() as u64);
            }
            let jvm = Jvm { machine_memory: limit, memory_place: limit.and(Some(place)), ..jvm };
            sink.snapshot(taken, place, jvm, memory.into());
        }
    }
}

impl KernelFiles {
    fn take(&mut self, mut text: Cursor<'_>, line: &Line<'_>, sink: &mut dyn Sink) -> Option<()> {
        if let Some(limit) = self.awaited.take()
            && self.open.as_mut()?.set_limit(limit, text).is_some()
        {
            return Some(());
        }
        if text.eat(HEADING) {
            self.finish(sink);
            self.reading_with(HEADING, line, sink).take_heading(text);
        } else if text.eat(PROCESS_ID) {
            let pid = text.skip_spaces().int()?;
            self.reading_with(PROCESS_ID, line, sink).pid = Some(pid);
        } else if let Some(&(key, gauge)) = SIZES.iter().find(|(key, _)| text.eat(key)) {
            let size = text.skip_spaces().size()?;
            let memory = &mut self.reading_with(key, line, sink).memory;
            memory.set(gauge, size.0);
            for (label, gauge) in [("anon: ", Gauge::Anonymous), ("shmem: ", Gauge::Shared)] {
                if let Some(size) = text.skip_past(label).and_then(Cursor::size) {
                    memory.set(gauge, size.0);
                }
            }
        } else if let Some(&(key, gauge)) = STATISTICS.iter().find(|(key, _)| text.eat(key)) {
            let value = whole_number(text.rest())?;
            let memory = &mut self.reading_with(key, line, sink).memory;
            if value < UNLIMITED {
                memory.set(gauge, value);
            }
        } else if let Some((_, key, limit, value)) = limit_file(text.rest()) {
            let is_set = self.reading_with(key, line, sink).set_limit(limit, value).is_some();
            self.awaited = (!is_set).then_some(limit);
        } else if text.eat(PERIODS) {
            let periods = whole_number(text.rest())?;
            self.reading_with(PERIODS, line, sink).throttling.periods = periods;
        } else {
            self.open.as_mut()?.take_other(text)?;
        }
        Some(())
    }

    fn reading_with(
        &mut self,
        key: &'static str,
        line: &Line<'_>,
        sink: &mut dyn Sink,
    ) -> &mut Reading {
        if self.open.as_ref().is_some_and(|open| open.keys.contains(&key)) {
            self.finish(sink);
        }
        let fresh = || Reading { place: line.place, taken: *line.shipped, ..Reading::default() };
        let reading = self.open.get_or_insert_with(fresh);
        reading.keys.push(key);
        reading
    }

    fn of_process(&mut self, pid: u32, line: &Line<'_>, sink: &mut dyn Sink) {
        if self.open.as_ref().is_none_or(|open| open.pid != Some(pid)) {
            self.finish(sink);
            self.reading_with("/proc/", line, sink).pid = Some(pid);
        }
    }
}

impl Reading {
    fn take_heading(&mut self, mut text: Cursor<'_>) {
        self.pid = text.expect(" of ").and_then(Cursor::int);
        self.taken = text.expect(" at ").and_then(Cursor::date_time).unwrap_or_default();
        self.taken.uptime = text.expect(", uptime ").and_then(Cursor::duration);
    }

    /// `2147483648`, `50000 100000` or `max`.
    fn set_limit(&mut self, limit: Limit, mut text: Cursor<'_>) -> Option<()> {
        if text.eat_any(&["max", "-1"]) {
            return Some(());
        }
        let (value, period) = (text.integer()?, text.skip_spaces().integer());
        text.is_empty().then_some(())?;
        match limit {
            Limit::Memory if value < UNLIMITED => self.memory.set(Gauge::ContainerLimit, value),
            Limit::Memory => {}
            Limit::Quota => {
                (self.quota_micros, self.period_micros) =
                    (Some(value), period.or(self.period_micros))
            }
            Limit::Period => self.period_micros = Some(value),
        }
        Some(())
    }

    /// A line that cannot begin a reading: one more field of the status or of a cgroup's file.
    fn take_other(&mut self, mut text: Cursor<'_>) -> Option<()> {
        if text.eat("C-Heap outstanding allocations:") {
            let retained = text.skip_past("retained: ").and_then(Cursor::size);
            return retained.map(|size| self.memory.set(Gauge::AllocatorRetained, size.0));
        }
        if text.eat("==> ") {
            return text.skip_past(".stat <==").map(drop);
        }
        let key = text.take_while(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte));
        let is_status = self.keys.contains(&PROCESS_ID) && text.starts_with(":");
        match (key, whole_number(text.rest().strip_prefix(b":").unwrap_or(text.rest()))) {
            (b"Threads", Some(count)) => self.memory.set(Gauge::Threads, count),
            (b"nr_throttled", Some(count)) => {
                self.keys.push("nr_throttled ");
                self.throttling.throttled = count;
            }
            ([b'a'..=b'z', ..], Some(_)) => {}
            ([b'V', b'm', ..] | [b'R', b's', b's', ..], _) => {}
            // The status parts its keys from their values with a tab, unlike a pod's description.
            _ => (is_status && matches!(text.rest(), [b':'] | [b':', b'\t', ..])).then_some(())?,
        }
        Some(())
    }
}

fn whole_number(text: &[u8]) -> Option<u64> {
    let mut text = Cursor::new(text);
    text.skip_spaces().integer().filter(|_| text.is_empty())
}

/// `/proc/4711/status:`, and what follows it.
fn pid_in_path(text: &[u8]) -> Option<(u32, Cursor<'_>)> {
    let mut text = Cursor::new(text);
    let pid = text.expect("/proc/")?.int()?;
    text.expect("/status:")?;
    Some((pid, text))
}

/// The name of a limit's file in `cat …/memory.max`, `==> memory.max <==` or `memory.max:123`,
/// where it starts, and any value after it.
fn limit_file(raw: &[u8]) -> Option<(usize, &'static str, Limit, Cursor<'_>)> {
    LIMIT_FILES.iter().find_map(|&(name, limit)| {
        let at = find(raw, name)?;
        let is_named = at == 0
            || raw[..at].ends_with(b"/")
            || raw[..at].ends_with(b"==> ")
            || raw[..at].ends_with(b"cat ");
        let mut after = Cursor::new(&raw[at + name.len()..]);
        let ends = after.is_empty() || after.eat_any(&[" <==", ":"]);
        (is_named && ends).then_some((at, name, limit, *after.skip_spaces()))
    })
}

//! What tells the JVM of one piece from that of another.

use pausetrail_model::{
    Axis, Bytes, EvidenceKind, Jvm, Moment, Name, Nanos, Place, Source, SourceId, WallTime,
};

use super::piece::{Piece, differ};
use crate::host;

/// Where a piece comes from. Its flags and heap size are in its [`Jvm`], and its start in its clock.
#[derive(Clone, Default)]
pub(crate) struct Identity {
    pub role: Role,
    /// The stable words of the prefix on its lines, or empty.
    pub stream: Name,
    /// The stream or else the file, without the suffix that rotation adds.
    pub name: Name,
    pub folder: Name,
    /// Where its first record stands, or that of the piece that last continued it.
    pub place: Place,
    /// It begins with the start of a JVM.
    pub started: bool,
    /// Its lines were put in order, so their numbers say nothing of time.
    pub reordered: bool,
    /// Other JVMs wrote to its stream at the same time, so the name does not tell it from them.
    pub shares_stream: bool,
    /// The process id as the JVM knows it.
    pub own_pid: Option<u32>,
    /// The process id that a tool was given. From outside a container, that is another one.
    pub tool_pid: Option<u32>,
    /// The lowest and highest GC id of a pause that opens a collection.
    pub ids: Option<(u32, u32)>,
    /// The highest GC id of any pause or cycle.
    pub highest_id: Option<u32>,
    /// Where its recordings and readings were found.
    captures: Vec<Capture>,
}

/// One recording, or one series of readings.
#[derive(Clone)]
struct Capture {
    kind: EvidenceKind,
    source: SourceId,
    stream: Name,
    started: bool,
}

impl Capture {
    /// Whether the scanner told the two apart: as two subjects, or on either side of a restart.
    fn is_apart_from(&self, other: &Self) -> bool {
        (self.kind, self.source) == (other.kind, other.source)
            && (self.stream != other.stream || self.started || other.started)
    }
}

/// What a piece mainly holds, from what says most about its JVM to what says least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    #[default]
    Collections,
    /// Safepoints or stalls, and no collection.
    Stops,
    /// Errors, settings, or what an application says of its own pauses.
    Notes,
    Recording,
    /// jstat rows or snapshots.
    Readings,
}

impl Identity {
    pub fn merge(&mut self, other: Self) {
        if self.stream.is_empty() && !other.stream.is_empty() && other.ids.is_some() {
            (self.stream, self.name) = (other.stream, other.name);
        }
        self.captures.extend(other.captures);
        self.shares_stream |= other.shares_stream;
        self.own_pid = self.own_pid.or(other.own_pid);
        self.tool_pid = self.tool_pid.or(other.tool_pid);
        self.ids =
            self.ids.into_iter().chain(other.ids).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        self.highest_id = self.highest_id.max(other.highest_id);
    }

    /// The last part of its name, which stays the same when a file is moved.
    pub fn file_name(&self) -> &str {
        self.name.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

impl Piece {
    /// Completes its identity, once all of its records are there.
    pub(super) fn identify(&mut self, sources: &[Source]) {
        let role = match self.run.layers[..] {
            [EvidenceKind::Jfr] => Role::Recording,
            _ if self.is_readings() => Role::Readings,
            _ if self.is_second_hand() || !self.has_events() => Role::Notes,
            _ if self.has_collections() => Role::Collections,
            _ => Role::Stops,
        };
        let identity = &mut self.identity;
        let file = &*sources[identity.place.source.0 as usize].name;
        let (name, number) = match &*identity.stream {
            "" => without_rotation(file, true),
            stream if stream.contains(' ') => (stream, None),
            stream => without_rotation(stream, false),
        };
        let folder = file.rsplit_once(['/', '\\']).map_or("", |(folder, _)| folder);
        (identity.role, identity.name, identity.folder) = (role, name.into(), folder.into());
        let pid =
            if role == Role::Readings { &mut identity.tool_pid } else { &mut identity.own_pid };
        *pid = self.run.jvm.pid;
        if let (Role::Recording | Role::Readings, Some(&kind)) = (role, self.run.layers.first()) {
            let (source, stream) = (identity.place.source, identity.stream.clone());
            identity.captures = vec![Capture { kind, source, stream, started: identity.started }];
        }
        self.parts = self.part(number).into_iter().collect();
    }

    /// When the JVM started, as the clocks stood at `moment`.
    pub(super) fn jvm_start(&self, moment: Moment) -> Option<WallTime> {
        let wall = self.run.clock.wall_time(moment).filter(|_| self.axis() == Axis::Uptime)?;
        Some(wall - Nanos(moment.0))
    }

    /// How the start times of two logs compare, if both give one.
    pub(super) fn start_times(&self, other: &Self) -> Option<StartTimes> {
        const PRINTING: Nanos = Nanos::from_millis(50);
        const CORRECTION: Nanos = Nanos::from_secs(2);
        const DRIFT: f64 = 0.000_5;
        let at = other.first_moment();
        let unseen = self.run.span.map_or(Nanos::ZERO, |span| (at - span.to).max(Nanos::ZERO));
        let apart = (self.jvm_start(at)? - other.jvm_start(at)?).abs() - unseen.scaled(DRIFT);
        // A time without a zone comes from a log shipper, and often has whole seconds.
        let is_exact = [self, other].iter().all(|it| it.run.clock.utc_offset_secs.is_some());
        Some(match apart {
            _ if apart > CORRECTION => StartTimes::Apart,
            _ if apart > PRINTING && is_exact => StartTimes::Close,
            _ => StartTimes::Same,
        })
    }

    /// Whether the two state things that cannot both be true of one JVM.
    pub(super) fn contradicts(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.run.jvm, &other.run.jvm);
        let is_version_stated = ours.version.is_some() && theirs.version.is_some();
        differ(ours.collector, theirs.collector)
            || differ(self.identity.own_pid, other.identity.own_pid)
            || differ(ours.fingerprint, theirs.fingerprint)
            || (is_version_stated && ours.jdk != theirs.jdk)
    }

    /// Whether a tool's readings are known to be of another JVM than those that this run has.
    pub(super) fn has_other_subject(&self, readings: &Self) -> bool {
        let (ours, theirs) = (self.identity.tool_pid, readings.identity.tool_pid);
        let (our_host, their_host) = (&self.run.jvm.host, &readings.run.jvm.host);
        let is_same_tool = readings.run.layers.iter().all(|&kind| self.run.has(kind));
        let is_same_side = ours.map(host::is_in_container) == theirs.map(host::is_in_container);
        let is_apart = |theirs| self.identity.captures.iter().any(|it| it.is_apart_from(theirs));
        readings.identity.captures.iter().any(is_apart)
            || (differ(ours, theirs) && (is_same_side || self.run.layers == readings.run.layers))
            || (is_same_tool
                && host::are_apart((our_host.as_deref(), ours), (their_host.as_deref(), theirs)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StartTimes {
    Same,
    /// One JVM whose clock was corrected, or two that were started together.
    Close,
    Apart,
}

/// Whether the heap sizes or the switches that both state are not the same.
pub(super) fn settings_differ(ours: &Jvm, theirs: &Jvm) -> bool {
    heaps_differ(ours, theirs)
        || differ(ours.region_size, theirs.region_size)
        || theirs.flags.keys().any(|name| differ(ours.switch(name), theirs.switch(name)))
}

/// The JVM rounds `-Xmx`, and some of its reports leave a survivor space out.
pub(super) fn heaps_differ(ours: &Jvm, theirs: &Jvm) -> bool {
    let differs = |(a, b): (Bytes, Bytes)| a.0.abs_diff(b.0) > a.0.max(b.0) / 6;
    ours.max_heap.zip(theirs.max_heap).is_some_and(differs)
}

/// What the files of one rotated set have in common, and this one's number among them.
fn without_rotation(mut name: &str, is_file: bool) -> (&str, Option<u32>) {
    let mut number = None;
    while let Some((stem, suffix)) = name.rsplit_once(['.', '-']) {
        let is_number = !suffix.is_empty() && suffix.bytes().all(|byte| byte.is_ascii_digit());
        let follows_dot = name[stem.len()..].starts_with('.');
        if is_number && (stem.contains(".log") || (is_file && follows_dot)) {
            // A longer number is a date or a process id.
            number = suffix.parse().ok().filter(|_| follows_dot && suffix.len() <= 3);
        } else if !matches!(suffix, "current" | "gz" | "xz" | "zst") {
            break;
        }
        name = stem;
    }
    (name, number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rotation_and_packing_are_no_part_of_a_name() {
        assert_eq!(without_rotation("a/gc.log.3.current", true), ("a/gc.log", Some(3)));
        assert_eq!(without_rotation("gc.log-20260311.gz", true), ("gc.log", None));
        assert_eq!(without_rotation("gc-411.log", true), ("gc-411.log", None));
        assert_eq!(without_rotation("10.0.0.12", false), ("10.0.0.12", None));
    }
}

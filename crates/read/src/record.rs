//! What dialects and recordings produce, before it is known which JVM it belongs to.

use pausetrail_model::{
    Bytes, Cycle, EvidenceKind, JstatSample, Jvm, LossKind, Nanos, Occupancy, Oom, Pause, Place,
    Request, Safepoint, Signal, SnapshotContent, StackSample, Stall, TlabTotals, WallTime,
};

/// The times that the input gives for the *start* of an event.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stamp {
    pub uptime: Option<Nanos>,
    pub wall: Option<WallTime>,
    /// The zone that `wall` was printed in. Without one, it was read as UTC.
    pub utc_offset_secs: Option<i32>,
}

/// The moments inside a record are left at their defaults. Assembly sets them from its stamp.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Record {
    Pause(Pause),
    Cycle(Cycle),
    Stall(Stall),
    Safepoint(Safepoint),
    Tlab(TlabTotals),
    Oom(Oom),
    Signal(Signal),
    Jstat(JstatSample),
    Sample(StackSample),
    Request(Request),
}

/// The sizes of a space around a collection, as far as they are known yet.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sizes {
    pub before: Option<Bytes>,
    pub after: Option<Bytes>,
    pub capacity: Option<Bytes>,
}

impl Sizes {
    pub fn occupancy(self) -> Option<Occupancy> {
        Occupancy::new(self.before?, self.after?, self.capacity)
    }
}

/// Takes the records of one stream: the lines of one source that share a prefix, or a recording.
pub(crate) trait Sink {
    fn push(&mut self, layer: EvidenceKind, stamp: Stamp, record: Record);

    /// One look at a JVM. `jvm` is what it says of whose it is: pid, host, flags, heap size.
    fn snapshot(&mut self, taken: Stamp, place: Place, jvm: Jvm, content: SnapshotContent);

    /// Evidence is missing for `length` from `start`. Give an empty stamp if the time is unknown.
    /// In a stream that holds nothing else, the loss is one of every JVM in the source.
    fn loss(&mut self, start: Stamp, length: Nanos, place: Place, kind: LossKind);

    /// What is known of the JVM that is writing now, for the caller to add to.
    fn jvm(&mut self, layer: EvidenceKind) -> &mut Jvm;

    /// The failure that this JVM pushed last, for the lines after it to add to.
    fn last_oom(&mut self) -> Option<&mut Oom>;

    /// A header that only a starting JVM prints: what follows belongs to a new run.
    fn jvm_started(&mut self);

    /// Something about this source that the user should know, as a whole sentence.
    fn problem(&mut self, message: String);
}

//! What a JVM looked like at one moment: a class histogram, a scrape, a dump.

use crate::{EvidenceKind, Moment, Place, Run, WallTime};

/// One look at a JVM. `Snapshot<&T>` is a view of one that is known to hold a `T`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snapshot<T = SnapshotContent> {
    /// On the run's axis, if the clocks allow it to be placed there.
    pub at: Option<Moment>,
    /// The time that the input gave it. Without a zone, it was read as UTC.
    pub taken: Option<WallTime>,
    /// Its first line.
    pub place: Place,
    pub content: T,
}

/// A type that a snapshot can hold.
pub trait SnapshotKind: Into<SnapshotContent> {
    fn within(content: &SnapshotContent) -> Option<&Self>;
}

/// Each line is a variant, the type that it holds, and the kind of evidence that it counts as.
macro_rules! snapshot_kinds {
    ($($variant:ident($content:ty) => $evidence:ident,)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum SnapshotContent {
            $($variant(Box<$content>),)*
        }

        impl SnapshotContent {
            pub fn evidence_kind(&self) -> EvidenceKind {
                match self {
                    $(Self::$variant(_) => EvidenceKind::$evidence,)*
                }
            }
        }

        $(
            impl From<$content> for SnapshotContent {
                fn from(content: $content) -> Self {
                    Self::$variant(Box::new(content))
                }
            }

            impl SnapshotKind for $content {
                fn within(content: &SnapshotContent) -> Option<&Self> {
                    if let SnapshotContent::$variant(it) = content { Some(it) } else { None }
                }
            }
        )*
    };
}

snapshot_kinds! {
    Histogram(crate::ClassHistogram) => Histogram,
    Scrape(crate::BeanSample) => Beans,
    HeapUse(crate::HeapUse) => HeapSummary,
    Host(crate::HostMemory) => Settings,
    Memory(crate::MemoryReading) => MemoryUse,
    Tracked(crate::TrackedMemory) => NativeMemory,
    Throttling(crate::CpuThrottling) => CpuQuota,
    Loaders(crate::ClassLoaders) => ClassLoaders,
    Threads(crate::ThreadDump) => ThreadDump,
    Profile(crate::Profile) => Profile,
    HeapDump(crate::HeapDump) => HeapDump,
    OldObjects(crate::OldObjects) => Jfr,
}

impl Snapshot {
    pub fn of_kind<T: SnapshotKind>(&self) -> Option<Snapshot<&T>> {
        let &Self { at, taken, place, .. } = self;
        Some(Snapshot { at, taken, place, content: T::within(&self.content)? })
    }
}

impl Run {
    /// The snapshots that hold a `T`, oldest first.
    pub fn snapshots_of<'a, T: SnapshotKind + 'a>(
        &'a self,
    ) -> impl DoubleEndedIterator<Item = Snapshot<&'a T>> + Clone {
        self.snapshots.iter().filter_map(Snapshot::of_kind)
    }
}

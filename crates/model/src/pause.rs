//! Stop-the-world GC pauses. A large log has millions, so the rarely logged parts are boxed.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use crate::labelled::labelled;
use crate::{Bytes, Cause, Moment, Name, Nanos, Place, Share, Span};

/// One GC pause. Its duration leaves out the time to safepoint.
#[derive(Clone, Debug, PartialEq)]
pub struct Pause {
    pub start: Moment,
    pub duration: Nanos,
    pub kind: PauseKind,
    pub cause: Option<Cause>,
    pub gc_id: Option<u32>,
    pub heap: Option<Occupancy>,
    pub marks: Marks,
    /// The line that names the pause: its summary line in a unified log, its first in a legacy one.
    pub place: Place,
    pub detail: Option<Box<PauseDetail>>,
}

impl Pause {
    pub fn new(kind: PauseKind, duration: Nanos, place: Place) -> Self {
        Self {
            start: Moment::default(),
            duration,
            kind,
            cause: None,
            gc_id: None,
            heap: None,
            marks: Marks::empty(),
            place,
            detail: None,
        }
    }

    pub fn end(&self) -> Moment {
        self.start + self.duration
    }

    pub fn span(&self) -> Span {
        Span::starting(self.start, self.duration)
    }

    /// How many things are known of it beyond its kind and length.
    pub fn details(&self) -> usize {
        let figures = usize::from(self.heap.is_some()) + usize::from(self.cpu().is_some());
        let ages = usize::from(self.tenuring().is_some());
        figures + ages + self.marks.iter().count() + self.phases().len()
    }

    pub fn is_full(&self) -> bool {
        self.kind == PauseKind::Full
    }

    pub fn detail_mut(&mut self) -> &mut PauseDetail {
        self.detail.get_or_insert_default()
    }

    pub fn young(&self) -> Option<Occupancy> {
        self.detail.as_ref()?.young
    }

    pub fn old(&self) -> Option<Occupancy> {
        self.detail.as_ref()?.old
    }

    pub fn humongous(&self) -> Option<Occupancy> {
        self.detail.as_ref()?.humongous
    }

    pub fn metaspace(&self) -> Option<Occupancy> {
        self.detail.as_ref()?.metaspace
    }

    pub fn cpu(&self) -> Option<CpuTimes> {
        self.detail.as_ref()?.cpu
    }

    pub fn tenuring(&self) -> Option<&Tenuring> {
        self.detail.as_ref()?.tenuring.as_deref()
    }

    pub fn phases(&self) -> &[Phase] {
        self.detail.as_ref().map_or(&[], |detail| &detail.phases)
    }
}

labelled! {
    /// What a pause did.
    #[derive(Hash, Serialize, Deserialize)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    #[serde(rename_all = "kebab-case")]
    pub enum PauseKind {
        Young = "Young",
        Mixed = "Mixed",
        Full = "Full",
        /// Opens a cycle: CMS's initial mark, ZGC's Mark Start, Shenandoah's Init Mark.
        InitialMark = "Initial mark",
        /// Ends marking: Remark in G1 and CMS, ZGC's Mark End, Shenandoah's Final Mark.
        Remark = "Remark",
        Cleanup = "Cleanup",
        /// Any other pause inside a ZGC or Shenandoah cycle.
        CyclePhase = "Cycle phase",
        Degenerated = "Degenerated",
    }
}

impl PauseKind {
    pub const ALL: [Self; 8] = [
        Self::Young,
        Self::Mixed,
        Self::Full,
        Self::InitialMark,
        Self::Remark,
        Self::Cleanup,
        Self::CyclePhase,
        Self::Degenerated,
    ];

    /// Whether the pause is a step of a concurrent cycle rather than a collection of its own.
    pub fn is_part_of_cycle(self) -> bool {
        matches!(self, Self::InitialMark | Self::Remark | Self::Cleanup | Self::CyclePhase)
    }
}

bitflags::bitflags! {
    /// What the JVM stated about a pause. Readers never infer these.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Marks: u16 {
        /// A G1 young pause that starts marking: `Concurrent Start` or `initial-mark`.
        const STARTS_MARKING = 1;
        const PREPARES_MIXED = 1 << 1;
        /// G1 had no region to copy into.
        const EVACUATION_FAILURE = 1 << 2;
        /// G1 left pinned objects in place, which is no lack of space.
        const PINNED = 1 << 3;
        const PROMOTION_FAILURE = 1 << 4;
        const CONCURRENT_MODE_FAILURE = 1 << 5;
        const CONCURRENT_MODE_INTERRUPTED = 1 << 6;
        const CLEARS_SOFT_REFERENCES = 1 << 7;
        /// A young collection ran inside this Full GC or remark, and the JVM counted both.
        const HOLDS_YOUNG = 1 << 8;
        /// A Full GC ran inside this degenerated pause.
        const UPGRADED_TO_FULL = 1 << 9;
        /// A pause of a minor cycle of generational ZGC.
        const MINOR_CYCLE = 1 << 10;
        /// Reported by the application rather than by the JVM, so rounded and incomplete.
        const SECOND_HAND = 1 << 11;
    }
}

/// The parts of a pause that only detailed logs have.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PauseDetail {
    /// Eden and survivors together.
    pub young: Option<Occupancy>,
    pub survivor: Option<Occupancy>,
    /// Without humongous regions, where those are logged apart.
    pub old: Option<Occupancy>,
    pub humongous: Option<Occupancy>,
    /// The permanent generation before JDK 8.
    pub metaspace: Option<Occupancy>,
    /// Of the old generation before the pause, from CMS's free-list statistics.
    pub largest_free_block: Option<Bytes>,
    pub cpu: Option<CpuTimes>,
    pub tenuring: Option<Box<Tenuring>>,
    /// Top-level phases only, so that they add up to no more than the pause.
    pub phases: Box<[Phase]>,
}

/// Use of a space before and after a collection, kept in KiB to stay small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occupancy {
    before_kib: u32,
    after_kib: u32,
    /// [`Self::UNKNOWN`] rather than an `Option`, so that an absent occupancy takes no more room.
    capacity_kib: NonZeroU32,
}

impl Occupancy {
    const UNKNOWN: NonZeroU32 = NonZeroU32::MAX;

    /// `None` for 4 TiB or more, which is taken for damage. A capacity of zero is an unknown one.
    pub fn new(before: Bytes, after: Bytes, capacity: Option<Bytes>) -> Option<Self> {
        let kib = |bytes: Bytes| u32::try_from(bytes.0 >> 10).ok();
        Some(Self {
            before_kib: kib(before)?,
            after_kib: kib(after)?,
            capacity_kib: NonZeroU32::new(capacity.map_or(Some(0), kib)?).unwrap_or(Self::UNKNOWN),
        })
    }

    pub fn before(self) -> Bytes {
        Bytes::from_kib(self.before_kib.into())
    }

    pub fn after(self) -> Bytes {
        Bytes::from_kib(self.after_kib.into())
    }

    /// Committed size after the collection. It is neither `-Xmx` nor resident memory.
    pub fn capacity(self) -> Option<Bytes> {
        (self.capacity_kib != Self::UNKNOWN)
            .then(|| Bytes::from_kib(self.capacity_kib.get().into()))
    }

    /// Zero when use stayed flat or rose, both of which are valid.
    pub fn freed(self) -> Bytes {
        self.before() - self.after()
    }

    pub fn fullness_after(self) -> Option<Share> {
        self.after().share_of(self.capacity()?)
    }
}

/// CPU time of the whole process during a pause, and the time that passed. Good to 10 ms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CpuTimes {
    pub user: Nanos,
    pub sys: Nanos,
    pub real: Nanos,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phase {
    pub name: Name,
    pub duration: Nanos,
}

/// The survivor age table that a young collection printed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tenuring {
    pub threshold: u8,
    pub max_threshold: u8,
    /// Surviving bytes by age, from age 1.
    pub ages: Vec<Bytes>,
}

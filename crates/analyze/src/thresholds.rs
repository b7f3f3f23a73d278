//! The lines that findings draw, each with the reason for it.
//!
//! Sizes are judged as shares of the heap and frequencies as shares of time, so that the same
//! lines serve a 32 MiB heap over five seconds and a 64 GiB heap over a month. Only the length
//! of a stop is absolute, because users and timeouts do not scale with the heap.

use pausetrail_model::{Bytes, Nanos, Share};

const fn minutes(minutes: i64) -> Nanos {
    Nanos::from_secs(minutes * 60)
}

// Harm: what turns a note into a warning, and a warning into a crisis.

/// Users notice a stop this long, once it keeps coming back.
pub(crate) const NOTICEABLE_STOP: Nanos = Nanos::from_millis(500);
/// One stop this long breaks common latency targets and health checks.
pub(crate) const LONG_STOP: Nanos = Nanos::from_secs(1);
/// One stop this long outlasts common session timeouts, so that a cluster drops the node.
pub(crate) const OUTAGE_STOP: Nanos = Nanos::from_secs(10);
/// Twice may be chance.
pub(crate) const RECURRING: u64 = 3;
/// Shares of time are taken over this stretch, so that a quiet week cannot hide an incident.
pub(crate) const BUSY_WINDOW: Nanos = minutes(1);
/// An excerpt shorter than this is judged as if it were this long: it may be one chosen burst.
pub(crate) const SHORTEST_WINDOW: Nanos = Nanos::from_secs(1);
/// One cause alone takes about as much as G1 budgets for all its work.
pub(crate) const COSTLY_SHARE: Share = Share(0.08);
/// Needless Full GCs are worth a fix from this share of the time.
pub(crate) const NEEDLESS_SHARE: Share = Share(0.01);
/// Threads that waited less than this in all lost nothing that a user could notice.
pub(crate) const NEGLIGIBLE_WAIT: Nanos = Nanos::from_millis(5);
/// The application has lost so much of its time that queues no longer drain.
pub(crate) const CRIPPLING_SHARE: Share = Share(0.4);
/// A short failure that comes less often than this is a blemish, not a fault.
pub(crate) const RARE_INTERVAL: Nanos = minutes(60);
/// Events further apart than this are separate incidents.
pub(crate) const INCIDENT_GAP: Nanos = minutes(10);

// Enough evidence to call a JVM healthy.

/// Pauses and cycles together. Fewer are lines that someone picked out.
pub(crate) const HEALTHY_EVENTS: usize = 5;
/// A log that begins with its JVM has left nothing out, so it needs fewer.
pub(crate) const HEALTHY_EVENTS_FROM_START: usize = 3;
/// Class loading and heap sizing have settled by this uptime.
pub(crate) const STARTUP: Nanos = minutes(5);

// Time spent collecting.

/// Twice the share that G1 aims for, held for a whole window.
pub(crate) const OVERHEAD_SHARE: Share = Share(0.15);
/// Fewer pauses than this give no share worth the name.
pub(crate) const OVERHEAD_PAUSES: u64 = 5;
/// Less paused time than this harms nobody, whatever its share.
pub(crate) const OVERHEAD_TIME: Nanos = Nanos::from_millis(250);
/// The collector has no idle time left in which to absorb a burst.
pub(crate) const CONSTANT_MARKING_SHARE: Share = Share(0.8);
/// Cycles enough to show a habit.
pub(crate) const CONSTANT_MARKING_CYCLES: u64 = 20;

/// A phase with less of a pause than this does not explain it.
pub(crate) const MAIN_PHASE: Share = Share(0.25);

/// One slow thread gets through a GiB of live data, and a GiB of heap, in a third of these times.
pub(crate) const SLOWEST_LIVE_GIB: Nanos = Nanos::from_secs(30);
pub(crate) const SLOWEST_HEAP_GIB: Nanos = Nanos::from_secs(2);
/// A GC thread copies many times this much in a second.
pub(crate) const SLOWEST_COPYING: Bytes = Bytes::from_mib(10);
/// Roots, classes and tables take no longer than this, however little is live.
pub(crate) const SLOWEST_PAUSE_BASE: Nanos = Nanos::from_secs(3);

// A full heap.

/// A Full GC that frees less of what was in use has bought no time.
pub(crate) const FUTILE_FREED: Share = Share(0.05);
/// Survivor space, reserves and region waste make a heap unusable from about here.
pub(crate) const FULL_HEAP: Share = Share(0.8);
/// A live set this large leaves no collector room to work in.
pub(crate) const TIGHT_HEAP: Share = Share(0.85);
/// A space with a fixed boundary has nothing more to give.
pub(crate) const FULL_SPACE: Share = Share(0.97);
/// Between two Full GCs in a row, G1 still tries a few young pauses and a marking cycle.
pub(crate) const PAUSES_BETWEEN_FULLS: usize = 6;
/// Committed capacity this close to the maximum is the maximum, less the survivor spaces.
pub(crate) const GROWN_HEAP: Share = Share(0.7);
/// Parallel moves its capacity by a few percent all the time. This factor is growth.
pub(crate) const HEAP_ENLARGED: f64 = 1.1;
/// With less of the old generation free than this, a failed promotion needs no other reason.
pub(crate) const FRAGMENTED_FREE: Share = Share(0.1);
/// Survivors may come in a burst, but hardly of this many times the largest one known.
pub(crate) const FRAGMENTED_PROMOTIONS: f64 = 2.0;
/// An old generation this full in jstat alarms people, though it may hold only garbage.
pub(crate) const HIGH_OLD: Share = Share(0.9);

// Leaks.

/// Two points always make a line.
pub(crate) const LEAK_POINTS: usize = 3;
/// This many old collections make a trend, however small a part of the log they cover.
pub(crate) const MANY_LEAK_POINTS: usize = 8;
/// Collections of any kind that it takes to see a shape.
pub(crate) const LEAK_READINGS: usize = 5;
/// The floor is compared over this many stretches, and must rise in each.
pub(crate) const LEAK_STRETCHES: usize = 4;
/// A smaller rise, as a share of the heap, is within the swing of load and floating garbage.
pub(crate) const LEAK_RISE: Share = Share(0.1);
/// A rise of this share of the heap alarms whoever sees its chart, garbage or not.
pub(crate) const UNCONFIRMED_RISE: Share = Share(0.25);
/// Watched for this long, a floor is past any warm-up.
pub(crate) const SLOW_LEAK_TIME: Nanos = minutes(12 * 60);
/// Enough of a rise near a full heap, or where the live set grew by this factor in that time.
pub(crate) const SLOW_LEAK_RISE: Share = Share(0.03);
pub(crate) const SLOW_LEAK_FACTOR: f64 = 1.5;
/// A stretch that grows at less than this share of the overall rate is levelling off.
pub(crate) const LEAK_STEADINESS: Share = Share(0.35);
/// The same, for a rise to a tight heap, and for one that went on until the heap was exhausted.
pub(crate) const TIGHT_LEAK_STEADINESS: Share = Share(0.2);
pub(crate) const FILLING_STEADINESS: Share = Share(0.1);
/// Growth at less than this share of an earlier or a later rate is none.
pub(crate) const LEVEL_PACE: Share = Share(0.15);
/// A second half that grows at less than this share of the overall rate is visibly slower.
pub(crate) const SLOWING_LEAK: Share = Share(0.75);
/// A rise seen at only a few collections must last this share of the log, or it is one job's.
pub(crate) const LEAK_PERSISTENCE: Share = Share(0.3);
/// Or it must last this long.
pub(crate) const LASTING_RISE: Nanos = minutes(120);
/// A JVM that had run this many times as long as a rise took was not leaking all along.
pub(crate) const SUDDEN_RISE: f64 = 20.0;
/// A log this long shows a trend without its first minutes.
pub(crate) const LONG_LOG: Nanos = minutes(30);
/// A full heap this close leaves no time for a fix, once half of the heap is gone.
pub(crate) const LEAK_URGENT: Nanos = minutes(60);
/// A full heap this close cannot be waited out as warm-up.
pub(crate) const LEAK_IMMINENT: Nanos = minutes(1);
/// From here on, the size of the heap is part of the problem.
pub(crate) const HALF_FULL: Share = Share(0.5);
/// Most applications' classes fit in this.
pub(crate) const SMALL_METASPACE: Bytes = Bytes::from_mib(256);
/// Metaspace that is this close to its limit and still growing cannot be waited out as startup.
pub(crate) const NEAR_METASPACE_LIMIT: Share = Share(0.75);

// Causes that are harmless now and then.

/// A cause behind this share of the collections is worth knowing about.
pub(crate) const NOTABLE_CAUSE: Share = Share(0.1);
/// A cause behind this share, rather than the filling of eden, sets the collector's pace.
pub(crate) const DRIVING_CAUSE: Share = Share(0.3);
/// A cause behind this share leaves little else.
pub(crate) const DOMINANT_CAUSE: Share = Share(0.66);
/// Collections that come less often than this cost too little to matter, whatever starts them.
pub(crate) const FREQUENT_INTERVAL: Nanos = minutes(1);
/// Startup raises the metadata mark a few times. This many, and little else, is class churn.
pub(crate) const STARTUP_METADATA_COLLECTIONS: u64 = 4;
/// An application's own classes fill most of the first mark. Throwaway loaders waste most of it.
pub(crate) const STARTUP_METADATA: Bytes = Bytes::from_mib(16);
/// While nothing is unloaded, each metadata collection finds at least this much more in use.
pub(crate) const STARTUP_METADATA_GROWTH: Share = Share(0.25);
/// CMS has no reason but class metadata to collect an old generation this empty.
pub(crate) const EMPTY_OLD: Share = Share(0.1);
/// RMI asks for a collection an hour after the last one of the old generation.
pub(crate) const RMI_INTERVAL: Nanos = minutes(60);
/// How far a timer's spacing may stray, given the collection itself and a busy host.
pub(crate) const TIMER_TOLERANCE: Share = Share(0.05);
/// A timer wakes this close to its time, as a heap that fills does only by chance.
pub(crate) const TIMER_PRECISION: Nanos = Nanos::from_secs(1);
/// A timer keeps to its interval this often. Other calls may fall between its own.
pub(crate) const TIMER_REGULARITY: Share = Share(0.75);
/// Requests this close together come from work, not from a housekeeping timer.
pub(crate) const BURST_INTERVAL: Nanos = Nanos::from_secs(10);

// Promotion.

/// Young collections enough to outlast the loading of a cache.
pub(crate) const PROMOTION_COLLECTIONS: u64 = 10;
/// Healthy services promote a few percent of what they allocate.
pub(crate) const HEAVY_PROMOTION: Share = Share(0.1);
/// Promotion this heavy means overflow, whether or not the log shows the survivor space.
pub(crate) const EXTREME_PROMOTION: Share = Share(0.3);
/// The JVM lowers the tenuring age this far only when survivors do not fit.
pub(crate) const LOW_TENURING_AGE: u8 = 2;
/// A survivor space this full has spilled.
pub(crate) const FULL_SURVIVOR: Share = Share(0.9);
/// "Most", wherever a rule asks for most collections or most of the time.
pub(crate) const MOST: Share = Share(0.5);

// The machine.

/// CPU times come in ticks of 10 ms, so a smaller difference between two says nothing.
pub(crate) const CPU_RESOLUTION: Nanos = Nanos::from_millis(20);
/// Even one GC thread keeps a CPU busy, so at half of one the JVM was kept waiting.
pub(crate) const STARVED_CPU: Share = Share(0.5);
/// With less of one CPU than this for many seconds, the JVM was waiting for a disk.
pub(crate) const PAGING_CPU: Share = Share(0.1);
/// Kernel time below this is the ordinary cost of growing the heap.
pub(crate) const KERNEL_TIME: Nanos = Nanos::from_millis(100);
/// Any host has hiccups. Less time than this lost to them in all is not worth a word.
pub(crate) const MACHINE_LOSS: Nanos = Nanos::from_millis(200);
/// The machine, not the collector, decides how long pauses are.
pub(crate) const MACHINE_SHARE: Share = Share(0.3);

// Safepoints.

/// Threads normally stop within a millisecond, and within tens on a busy host.
pub(crate) const NOTABLE_WAIT: Nanos = Nanos::from_millis(50);
/// As long as G1's default goal for a whole pause, spent before any work begins.
pub(crate) const SLOW_WAIT: Nanos = Nanos::from_millis(200);
/// A VM operation other than a collection that works this long is no housekeeping.
pub(crate) const LONG_OPERATION: Nanos = Nanos::from_millis(200);
/// Stops in one window. Startup revokes fewer biased locks than this.
pub(crate) const STORM_STOPS: u64 = 200;
/// Fewer stops make a storm too, if they take a costly share of the time.
pub(crate) const COSTLY_STORM_STOPS: u64 = 20;
/// Stops a second. Housekeeping makes one, and a person with jcmd a few.
pub(crate) const STORM_RATE: f64 = 10.0;
/// Stops a second that hurt the tail of latency however short each is.
pub(crate) const HEAVY_STORM_RATE: f64 = 50.0;
/// Shenandoah delays threads a little by design. This share of the time is a slowdown.
pub(crate) const HEAVY_PACING: Share = Share(0.2);

// Settings.

/// Metaspace, stacks, code and the collector's own tables need the rest of a memory limit.
pub(crate) const HEAP_OF_LIMIT: Share = Share(0.85);
/// With this much left outside the heap, its share of the limit no longer matters.
pub(crate) const AMPLE_HEADROOM: Bytes = Bytes::from_gib(2);
/// The JVM's own choice of maximum heap, as a share of the memory that it sees.
pub(crate) const DEFAULT_HEAP: Share = Share(0.25);
/// With less memory than this, or one CPU, the JVM chooses Serial.
pub(crate) const SERVER_MEMORY: Bytes = Bytes::from_mib(1792);
/// Below this goal, G1 mostly answers with a tiny young generation.
pub(crate) const TIGHT_PAUSE_GOAL: Nanos = Nanos::from_millis(50);
/// Pointers double in size from the first of these heaps, and only the second makes up for it.
pub(crate) const WIDE_POINTER_HEAPS: (Bytes, Bytes) = (Bytes::from_gib(32), Bytes::from_gib(40));

//! Which JVM this is and how it was set up.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Bytes, Name, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Collector {
    G1,
    Parallel,
    Serial,
    #[serde(rename = "CMS")]
    Cms,
    #[serde(rename = "ZGC")]
    Zgc,
    Shenandoah,
}

impl fmt::Display for Collector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::G1 => "G1",
            Self::Parallel => "Parallel",
            Self::Serial => "Serial",
            Self::Cms => "CMS",
            Self::Zgc => "ZGC",
            Self::Shenandoah => "Shenandoah",
        })
    }
}

/// The JDK feature releases that could have produced the evidence, both ends included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct JdkRange {
    pub oldest: Option<u8>,
    pub newest: Option<u8>,
}

impl JdkRange {
    pub const fn exactly(release: u8) -> Self {
        Self::between(release, release)
    }

    pub const fn between(oldest: u8, newest: u8) -> Self {
        Self { oldest: Some(oldest), newest: Some(newest) }
    }

    pub const fn since(oldest: u8) -> Self {
        Self { oldest: Some(oldest), newest: None }
    }

    pub const fn until(newest: u8) -> Self {
        Self { oldest: None, newest: Some(newest) }
    }

    /// The releases in both ranges, if there are any.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let oldest = self.oldest.max(other.oldest);
        let newest = self.newest.into_iter().chain(other.newest).min();
        let empty = oldest.zip(newest).is_some_and(|(oldest, newest)| oldest > newest);
        (!empty).then_some(Self { oldest, newest })
    }

    pub fn surely_at_least(self, release: u8) -> bool {
        self.oldest.is_some_and(|oldest| oldest >= release)
    }

    pub fn surely_at_most(self, release: u8) -> bool {
        self.newest.is_some_and(|newest| newest <= release)
    }
}

impl fmt::Display for JdkRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match (self.oldest, self.newest) {
            (Some(oldest), Some(newest)) if oldest == newest => format!("JDK {oldest}"),
            (Some(oldest), Some(newest)) => format!("JDK {oldest} to {newest}"),
            (Some(oldest), None) => format!("JDK {oldest} or later"),
            (None, Some(newest)) => format!("JDK {newest} or earlier"),
            (None, None) => "JDK unknown".to_owned(),
        })
    }
}

/// What the evidence says of a JVM. Each record fills in what it knows, and they are merged.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Jvm {
    pub collector: Option<Collector>,
    /// A header or a flag named the collector. Otherwise it is inferred from the records.
    pub collector_stated: bool,
    /// ZGC or Shenandoah in generational mode.
    pub generational: bool,
    pub native_image: bool,
    pub jdk: JdkRange,
    /// The version as the JVM stated it. Without it, `jdk` is inferred.
    pub version: Option<Name>,
    /// The machine or pod on which a tool was run.
    pub host: Option<Name>,
    pub pid: Option<u32>,
    /// The address of a thread that lives as long as the JVM. It tells the thread dumps of two JVMs
    /// apart, even where both have one pid.
    pub fingerprint: Option<u64>,
    pub cpus: Option<u32>,
    /// The memory that the JVM saw, which in a container is its limit.
    pub machine_memory: Option<Bytes>,
    /// The line of a log's header that states that memory, among the other sizes.
    pub memory_place: Option<Place>,
    pub max_heap: Option<Bytes>,
    pub region_size: Option<Bytes>,
    /// By the name after `-XX:`; `-Xmx` and its kin are stored under their `-XX:` names.
    /// System properties keep their `-D`. A flag that is not here has its default, we assume.
    pub flags: BTreeMap<Name, Flag>,
    pub container: Option<Container>,
}

impl Jvm {
    /// Fills in what `other` knows and we do not. What was stated outranks what was inferred.
    pub fn merge(&mut self, other: Self) {
        if self.collector.is_none() || (other.collector_stated && !self.collector_stated) {
            self.collector = other.collector;
            self.collector_stated = other.collector_stated;
        }
        self.jdk = match (&self.version, &other.version) {
            (None, Some(_)) => other.jdk,
            _ => self.jdk.intersection(other.jdk).unwrap_or(self.jdk),
        };
        self.generational |= other.generational;
        self.native_image |= other.native_image;
        self.version = self.version.take().or(other.version);
        self.host = self.host.take().or(other.host);
        self.pid = self.pid.or(other.pid);
        self.fingerprint = self.fingerprint.or(other.fingerprint);
        self.cpus = self.cpus.or(other.cpus);
        self.machine_memory = self.machine_memory.or(other.machine_memory);
        self.memory_place = self.memory_place.or(other.memory_place);
        self.max_heap = self.max_heap.or(other.max_heap);
        self.region_size = self.region_size.or(other.region_size);
        self.container = self.container.take().or(other.container);
        for (name, flag) in other.flags {
            self.flags.entry(name).or_insert(flag);
        }
    }

    /// A `-XX:+Name` or `-XX:-Name` flag, if it was seen.
    pub fn switch(&self, name: &str) -> Option<bool> {
        self.flags.get(name)?.value.parse().ok()
    }

    /// A numeric flag, if it was seen. Sizes are in bytes.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.flags.get(name)?.value.parse().ok().filter(|number: &f64| number.is_finite())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Flag {
    /// `true` or `false` for a switch, and plain bytes for a size.
    pub value: Name,
    /// `Some(true)` if someone set it, `Some(false)` if it is a default or the JVM's own choice.
    pub set_by_user: Option<bool>,
    pub place: Place,
}

/// The limits and history of the container, as `kubectl describe pod` gives them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Container {
    pub memory_limit: Option<Bytes>,
    pub cpu_limit_millis: Option<u32>,
    pub restarts: Option<u32>,
    /// Why the previous container ended, such as `OOMKilled` or `Error`.
    pub last_reason: Option<Name>,
    pub last_exit_code: Option<i32>,
    pub place: Place,
}

//! An application's own check of its memory, which refuses work before the JVM would fail.

use crate::Bytes;
use crate::labelled::labelled;

labelled! {
    pub enum Guard {
        /// The breaker of Elasticsearch and OpenSearch that watches the whole heap.
        ParentBreaker = "Parent breaker",
        FieldDataBreaker = "Fielddata breaker",
        /// Any other breaker: each counts what requests have reserved.
        RequestBreaker = "Request breaker",
        GradleHeap = "Gradle heap",
        GradleMetaspace = "Gradle metaspace",
        /// Spark's share of the heap for sorting, joining and aggregating.
        SparkExecution = "Spark execution",
    }
}

/// One time that a guard acted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GuardTrip {
    pub guard: Guard,
    pub used: Option<Bytes>,
    pub limit: Option<Bytes>,
    pub requested: Option<Bytes>,
    pub field_data: Option<Bytes>,
    /// The guard stopped the JVM.
    pub fatal: bool,
}

impl GuardTrip {
    pub fn new(guard: Guard) -> Self {
        Self { guard, used: None, limit: None, requested: None, field_data: None, fatal: false }
    }
}

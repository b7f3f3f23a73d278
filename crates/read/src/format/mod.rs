//! The dialects. A new one is a module here and a line in [`DIALECTS`].

pub(crate) mod beans;
mod crash;
mod heap_summary;
mod histogram;
mod jfr_print;
mod jstat;
mod legacy;
mod memory;
mod monitor;
pub(crate) mod oom;
pub(crate) mod profile;
pub(crate) mod requests;
mod settings;
mod suppressed;
mod tenuring;
pub(crate) mod threads;
mod unended;
pub(crate) mod unified;
mod warnings;

use crate::dialect::Dialect;

/// The record that starts first in a line is read first. In a tie, the dialect listed first wins.
pub(crate) const DIALECTS: &[Registration] = &[
    // Elasticsearch's `[gc][` would otherwise be taken for a decorator.
    register::<monitor::Monitor>(),
    register::<unified::Unified>().written_by_jvm(),
    register::<legacy::Legacy>().written_by_jvm(),
    register::<crash::CrashReports>().table(),
    register::<oom::OutOfMemory>(),
    register::<warnings::Warnings>(),
    register::<heap_summary::HeapSummary>().table().reading(),
    register::<settings::Settings>(),
    register::<suppressed::Suppressed>(),
    register::<jstat::Jstat>().table().reading(),
    register::<beans::Beans>().reading(),
    register::<jfr_print::JfrPrint>().table(),
    register::<histogram::Histogram>().table().reading(),
    register::<threads::Threads>().table().reading(),
    register::<memory::Tracking>().table().reading(),
    register::<memory::KernelFiles>().table().reading(),
    register::<memory::MetaspaceReport>().table().reading(),
    register::<memory::LoaderStatistics>().table().reading(),
    register::<memory::ResidentTable>(),
    register::<memory::Collected>(),
    register::<requests::Requests>(),
];

pub(crate) struct Registration {
    pub keywords: fn() -> Vec<&'static str>,
    pub locate: fn(&[u8]) -> Option<usize>,
    pub jvm_named: fn(&[u8]) -> Option<&[u8]>,
    pub create: fn() -> Box<dyn Dialect>,
    /// All that precedes its records comes from a log shipper, and so names the source. Before
    /// other records an application may have put a thread or a class.
    pub is_jvm_log: bool,
    /// Only its first line can be located, and the others have the same prefix.
    pub is_table: bool,
    /// A tool's look at a JVM, which only the command or heading above it may name.
    pub is_reading: bool,
}

impl Registration {
    const fn written_by_jvm(self) -> Self {
        Self { is_jvm_log: true, ..self }
    }

    const fn table(self) -> Self {
        Self { is_table: true, ..self }
    }

    const fn reading(self) -> Self {
        Self { is_reading: true, ..self }
    }
}

const fn register<D: Dialect + Default + 'static>() -> Registration {
    Registration {
        keywords: D::keywords,
        locate: D::locate,
        jvm_named: D::jvm_named,
        create: || Box::new(D::default()),
        is_jvm_log: false,
        is_table: false,
        is_reading: false,
    }
}

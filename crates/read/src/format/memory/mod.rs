//! Readings of memory outside the heap, and of a container's limits.

mod class_loaders;
mod collected;
mod kernel;
mod metaspace;
mod table;
#[cfg(test)]
mod tests;
mod tracking;

pub(super) use self::class_loaders::LoaderStatistics;
pub(super) use self::collected::Collected;
pub(super) use self::kernel::KernelFiles;
pub(super) use self::metaspace::MetaspaceReport;
pub(super) use self::table::ResidentTable;
pub(super) use self::tracking::Tracking;

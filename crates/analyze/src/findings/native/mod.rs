//! Findings about memory outside the heap, and about the limits of a container.

pub(super) mod class_loader_copies;
pub(super) mod cpu_throttling;
pub(super) mod large_direct_memory;
pub(super) mod memory_limit;
pub(super) mod native_growth;
mod pace;
pub(super) mod untracked;

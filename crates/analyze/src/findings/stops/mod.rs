//! Findings about how long and how often the application is stopped.

pub(super) mod gc_overhead;
pub(super) mod long_pauses;
pub(super) mod long_vm_operation;
pub(super) mod pause_overrun;
pub(super) mod safepoint_storm;
mod slow_group;
pub(super) mod slow_requests;
pub(super) mod slow_safepoint;
pub(super) mod unfinished_stop;

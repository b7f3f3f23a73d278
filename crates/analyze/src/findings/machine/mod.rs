//! Findings that point at the host.

pub(super) mod cpu_starvation;
pub(super) mod high_sys_time;
pub(super) mod host_memory_short;
mod loss;
pub(super) mod thread_start_failure;
pub(super) mod unexplained_stall;

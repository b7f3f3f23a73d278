//! Findings that point at the host.

pub(super) mod cpu_starvation;
pub(super) mod high_sys_time;
mod loss;
pub(super) mod thread_start_failure;
pub(super) mod unexplained_stall;

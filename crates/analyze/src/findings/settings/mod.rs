//! Findings about how the JVM, its container and its log are set up.

pub(super) mod accidental_serial;
pub(super) mod container_headroom;
pub(super) mod container_restarted;
pub(super) mod counterproductive_flags;
pub(super) mod default_heap;
pub(super) mod dropped_lines;
pub(super) mod missing_evidence;

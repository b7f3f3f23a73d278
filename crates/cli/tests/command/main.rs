//! The command, run as a user would run it.

#[cfg(target_os = "linux")]
mod collect;
mod common;
mod gates;
mod heap_dumps;
mod inputs;
mod outputs;
mod questions;

//! The command, run as a user would run it.

mod common;
mod inputs;
mod outputs;
mod questions;

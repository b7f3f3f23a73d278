//! Text in, findings out.

mod examples;
mod explanations;
mod leaks;
mod log;
mod misreadings;
mod proportion;
mod registry;
mod verdict;

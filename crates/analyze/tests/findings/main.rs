//! Text in, findings out.

mod examples;
mod log;
mod misreadings;
mod registry;
mod verdict;

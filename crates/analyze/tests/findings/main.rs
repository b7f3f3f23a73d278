//! Text in, findings out.

mod dumps;
mod examples;
mod explanations;
mod heap;
mod leaks;
mod log;
mod misreadings;
mod native;
mod proportion;
mod real_threads;
mod registry;
mod reported;
mod threads;
mod verdict;

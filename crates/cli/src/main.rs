//! The `pausetrail` command: arguments, files and terminal output. It holds no analysis.

mod arguments;
mod collect;
mod commands;
mod heap_dump;
mod input;
mod output;
mod progress;
mod question;
mod terminal;

use std::process::ExitCode;

use crate::arguments::Arguments;

const GATE_FAILED: u8 = 1;
const NO_ANSWER: u8 = 2;

/// It asks for huge pages, which saves a large input many page faults and misses of the TLB.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match commands::run(Arguments::read()) {
        Ok(breaches) if breaches.is_empty() => ExitCode::SUCCESS,
        Ok(breaches) => {
            breaches.iter().for_each(|breach| terminal::complain("gate failed", breach));
            ExitCode::from(GATE_FAILED)
        }
        Err(failure) => {
            terminal::complain("error", &format!("{failure:#}"));
            ExitCode::from(NO_ANSWER)
        }
    }
}

//! Any bytes as a flight recording, through to the finished report.

#![no_main]

use libfuzzer_sys::Corpus;

libfuzzer_sys::fuzz_target!(|input: &[u8]| -> Corpus {
    if !input.starts_with(pausetrail_jfr::MAGIC) {
        return Corpus::Reject;
    }
    if let Some(report) = pausetrail_fuzz::report(input) {
        pausetrail_fuzz::show(&report);
    }
    Corpus::Keep
});

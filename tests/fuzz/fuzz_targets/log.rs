//! Any bytes as a log, an export or an archive, through to the finished report.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some(report) = pausetrail_fuzz::report(input) {
        pausetrail_fuzz::show(&report);
    }
});

//! Any bytes as the text of a link, and as the payload of a link whose checksum is right.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for link in [String::from_utf8_lossy(input).into_owned(), pausetrail_fuzz::link_around(input)] {
        if let Ok(report) = pausetrail_share::link::decode(&link) {
            pausetrail_fuzz::show(&report);
        }
    }
});

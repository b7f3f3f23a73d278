//! Reads a real recording, whole and damaged.

use pausetrail_jfr::{Chunks, Error, MAX_CHUNK_SIZE};

const RECORDING: &[u8] = include_bytes!("../../../tests/samples/17-g1-system-gc-once.jfr");

/// The cause of each collection, whether every chunk was complete, and how the reading ended.
fn causes(bytes: &[u8]) -> (Vec<String>, bool, Option<Error>) {
    let (mut chunks, mut causes, mut complete) = (Chunks::new(bytes), Vec::new(), true);
    loop {
        let chunk = match chunks.next_chunk() {
            Ok(Some(chunk)) => chunk,
            end => return (causes, complete, end.err()),
        };
        complete &= chunk.is_complete();
        for ((), event) in chunk.events(|name| (name == "jdk.GarbageCollection").then_some(())) {
            causes.extend(event.get("cause").and_then(|cause| cause.text()).map(String::from));
        }
    }
}

#[test]
fn fields_are_decoded_through_the_pools() {
    let mut chunks = Chunks::new(RECORDING);
    let chunk = chunks.next_chunk().unwrap().unwrap();
    let ((), call) = chunk.events(|name| (name == "jdk.SystemGC").then_some(())).next().unwrap();
    let frames = call.get("stackTrace").unwrap().get("frames").unwrap().items();
    let methods: Vec<_> = frames.filter_map(|it| it.get("method")?.get("name")?.text()).collect();
    assert_eq!(methods[..3], ["gc", "gc", "explicitGc"]);
    assert_eq!(call.get("invokedConcurrent").unwrap().boolean(), Some(false));
    assert_eq!(call.get("duration").unwrap().nanos().unwrap() / 1_000_000, 15);
    assert!(call.get("noSuchField").is_none());
}

#[test]
fn every_chunk_is_read() {
    let (causes, complete, error) = causes(&RECORDING.repeat(3));
    assert_eq!(causes.len(), 18);
    assert_eq!(causes.iter().filter(|cause| *cause == "System.gc()").count(), 3);
    assert!(complete && error.is_none());
}

#[test]
fn a_recording_cut_anywhere_is_known_to_be_cut() {
    for length in (1..RECORDING.len()).step_by(4_999) {
        let (_, complete, error) = causes(&RECORDING[..length]);
        assert!(!complete || error.is_some(), "cut at {length}");
    }
    assert_eq!(causes(&RECORDING[..RECORDING.len() - 1]).0.len(), 6);
}

#[test]
fn a_size_that_lies_is_not_believed() {
    let with_size = |size: u64| [&RECORDING[..8], &size.to_be_bytes(), &RECORDING[16..]].concat();
    assert!(matches!(causes(&with_size(MAX_CHUNK_SIZE + 1)).2, Some(Error::TooLarge)));
    for size in [0, MAX_CHUNK_SIZE] {
        let (causes, complete, _) = causes(&with_size(size));
        assert_eq!((causes.len(), complete), (6, false));
    }
}

#[test]
fn the_format_of_jdk_7_and_early_8_is_named() {
    let old = [b"FLR\0\0\0\0\x09", &RECORDING[8..]].concat();
    assert!(causes(&old).2.unwrap().to_string().contains("format 0.9"));
}

#[test]
fn damage_invents_no_collection() {
    for at in (4..RECORDING.len()).step_by(3_001) {
        let mut damaged = RECORDING.to_vec();
        damaged[at] ^= 0xff;
        assert!(causes(&damaged).0.len() <= 6, "damaged at {at}");
    }
}

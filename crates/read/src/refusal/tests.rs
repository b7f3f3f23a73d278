use std::io::Cursor;

use crate::Reader;
use crate::testing::refusal;

const GO: &str = "gc 7 @0.140s 1%: 0.031+2.0+0.042 ms clock, 0.12+0.43/1.8/0.049+0.17 ms cpu";

#[test]
fn a_refusal_names_what_the_input_is() {
    let long_log = "served a request\n".repeat(50_000);
    for (input, name) in [
        ("<gc-op id=\"315\" type=\"scavenge\" timems=\"8.412\" />", "OpenJ9"),
        (&format!("{long_log}FATAL ERROR: JavaScript heap out of memory"), "V8"),
        (GO, "Go runtime"),
        (
            "java.lang.OutOfMemoryError: Failed to allocate a 16 byte allocation with 0 free",
            "Android",
        ),
        ("Unhandled exception. System.OutOfMemoryException", ".NET"),
        ("$ cat heap.hprof\nJAVA PROFILE 1.0.2", "heap dump"),
        ("\"main\" #1 prio=5 nid=0x2 runnable", "thread dump"),
        (" Event Type   Count  Size (bytes)\n jdk.SafepointBegin  312  7488", "`jfr print"),
        ("<verbosegc>\n<vmarg name=\"java -Xmx512m -XX:+UseCompressedOops\" />", "OpenJ9"),
        ("JVMDUMP039I Processing dump\njava.lang.OutOfMemoryError: Java heap space", "OpenJ9"),
        ("java.lang.OutOfMemoryError: pthread_create (1040KB stack) failed", "Android"),
        ("Picked up JAVA_TOOL_OPTIONS: -Xmx1g\nFull thread dump OpenJDK", "thread dump"),
        ("[INFO ][memory ] [YC#1] 1.531-1.532: YC 156691KB->26100KB (524288KB)", "JRockit"),
        ("[{\"time\":\"09:14:07\",\"duration_ms\":12}]", "`jq -c"),
        ("GIF89a", "picture"),
        (&"\x01\x02\x03abc".repeat(20), "binary file"),
        ("", "empty"),
        (" \r\n\n", "empty"),
        ("It is slow again", "No JVM output"),
        ("1.000: [Full GC (Ergonomics) [PSYoungGen: 9K->", "has no end"),
    ] {
        let message = refusal(input);
        assert!(message.contains(name), "{name}: {message}");
    }
}

#[test]
fn several_files_are_refused_each_by_name() {
    let mut reader = Reader::new();
    reader.read("go.log", Cursor::new(GO));
    reader.text("paste").finish();
    let message = reader.finish().unwrap_err().to_string();
    assert!(message.contains("\ngo.log: This is output of the Go runtime"), "{message}");
    assert!(message.contains("\npaste: The input is empty."), "{message}");
}

#[test]
fn one_bad_file_does_not_stop_the_others() {
    let mut reader = Reader::new();
    reader.read("go.log", Cursor::new(GO));
    reader.read("gc.log", Cursor::new("1.000: [GC 9K->1K(20K), 0.001 secs]"));
    let evidence = reader.finish().unwrap();
    assert_eq!((evidence.runs.len(), evidence.problems.len()), (1, 1));
    assert_eq!(evidence.source_name(evidence.problems[0].source), "go.log");
}

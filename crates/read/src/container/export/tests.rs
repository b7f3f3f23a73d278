use std::io::{self, BufReader, Read};

use super::{Export, Row};
use crate::testing::{pause_micros, refusal, run};

fn rows(text: &str) -> Vec<Row> {
    let mut rows = Vec::new();
    let export = Export::recognise(text.as_bytes()).unwrap_or_else(|| panic!("{text}"));
    let mut keep = |row| {
        rows.push(row);
        true
    };
    export.read(&mut text.as_bytes(), &mut keep).unwrap();
    rows
}

fn texts(text: &str) -> Vec<String> {
    let trimmed = |row: Row| String::from_utf8(row.text).unwrap().trim_end().to_owned();
    rows(text).into_iter().map(trimmed).collect()
}

#[test]
fn each_platform_gives_the_same_text_time_and_pod() {
    for export in [
        r#"{"log":"a -\u003e b, c\n","time":"2026-03-11T09:14:00.5Z","kubernetes":{"pod_name":"p"}}"#,
        r#"{"events":[{"logStreamName":"p","timestamp":1773220440500,"message":"a -> b, c"}]}"#,
        r#"{"results":[[{"field":"@timestamp","value":"2026-03-11 09:14:00.500"},{"field":"@message","value":"a -> b, c"},{"field":"@logStream","value":"p"}]]}"#,
        r#"{"data":{"result":[{"stream":{"pod":"p"},"values":[["1773220440500000000","a -> b, c"]]}]}}"#,
        r#"{"hits":{"hits":[{"_source":{"@timestamp":"2026-03-11T09:14:00.500Z","log":{"level":"info"},"message":"a -> b, c","kubernetes":{"pod":{"name":"p"}}}}]}}"#,
        r#"[{"fields":{"@timestamp":["2026-03-11T09:14:00.500Z"],"message":["a -> b, c"],"host.name":["p"]}}]"#,
        r#"{"preview":false,"result":{"_raw":"a -> b, c","_time":"2026-03-11T10:14:00.500+0100","host":"p"}}"#,
        r#"[{"resource":{"labels":{"pod_name":"p"}},"textPayload":"a -> b, c","timestamp":"2026-03-11T09:14:00.5Z"}]"#,
        r#"{"__REALTIME_TIMESTAMP":"1773220440500000","_HOSTNAME":"p","MESSAGE":"a -> b, c"}"#,
        r#"{"resourceLogs":[{"resource":{"attributes":[{"key":"k8s.pod.name","value":{"stringValue":"p"}}]},"scopeLogs":[{"logRecords":[{"timeUnixNano":"1773220440500000000","body":{"stringValue":"a -> b, c"}}]}]}]}"#,
        r#"{"date":1773220440.5,"host":"p","payload":"a -> b, c"}"#,
        "Date,Host,Content\r\n2026-03-11T09:14:00.500Z,p,\"a -> b, c\"\r\n",
        "Export of orders\n\n\"@timestamp\";kubernetes.pod.name;Message\n\n\"Mar 11, 2026 @ 09:14:00.500\";p;a -> b, c\n;;\n",
        "_time,host,_raw\n1773220440.5,p,a -> b, c",
        "@timestamp,@message\n1773220440500,\"{\"\"log\"\":\"\"a -> b, c\"\",\"\"pod\"\":\"\"p\"\"}\"",
    ] {
        let row = &rows(export)[0];
        assert_eq!(texts(export), ["a -> b, c"], "{export}");
        let wall = row.shipped.wall.map(|wall| wall.civil(0));
        assert_eq!(
            (wall.as_deref(), &*row.origin),
            (Some("2026-03-11 09:14:00.500"), "p"),
            "{export}"
        );
    }
}

#[test]
fn rows_keep_the_line_that_their_text_is_on() {
    let lines = |text| rows(text).iter().map(|row| row.line).collect::<Vec<_>>();
    assert_eq!(lines("title\r\nlevel,message\r\nI,a\r\n\r\nI,\"b\r\nc\"\r\nI,d"), [3, 5, 7]);
    assert_eq!(lines("[\n{\n\"log\": \"a\"\n},\n{\n\"log\": \"b\"\n}\n]"), [3, 6]);
    assert_eq!(lines(r#"[{"log":"a"},{"log":"b"}]"#), [1, 2]);
}

#[test]
fn an_event_of_several_rows_survives_being_newest_first() {
    let export = "time,message
2026-03-11 09:14:02,\": 9K->1K(9K), 0.02 secs] 19K->12K(29K), 0.02 secs]\"
2026-03-11 09:14:02,2.000: [GC 2.000: [ParNew
2026-03-11 09:14:01,\": 9K->1K(9K), 0.01 secs] 19K->12K(29K), 0.01 secs]\"
2026-03-11 09:14:01,1.000: [GC 1.000: [ParNew";
    assert_eq!(pause_micros(&run(export)), [10_000, 20_000]);
    let untimed = export.replace(":02,", ":01,");
    assert_eq!(pause_micros(&run(untimed)), [10_000, 20_000]);
}

#[test]
fn a_json_logger_may_share_its_output_with_the_jvm() {
    let text =
        "$ kubectl logs orders\n{\"msg\":\"failed\",\"stack_trace\":\"a\\nb\"}\nplain\n{\"cut";
    assert_eq!(texts(text), ["$ kubectl logs orders", "failed\na\nb", "plain", "{\"cut"]);
}

#[test]
fn logs_and_prose_are_not_exports() {
    for text in ["{Heap before GC", "[0.1s][gc] Using G1", "log\n[GC", "Hi, see the log, thanks"] {
        assert_eq!(Export::recognise(text.as_bytes()), None, "{text}");
    }
}

#[test]
fn json_that_is_cut_short_gives_its_whole_rows() {
    let evidence =
        crate::testing::read("[\n{\"log\":\"[GC 9K->1K(20K), 0.001 secs]\"},\n{\"log\":\"[G")
            .unwrap();
    assert_eq!(evidence.runs[0].pauses.len(), 1);
    assert!(evidence.problems[0].message.contains("cut short or damaged on line 3"));
}

#[test]
fn deep_nesting_is_refused() {
    for level in ["[", "{\"a\":"] {
        assert!(refusal(level.repeat(100_000)).contains("nested deeper than the limit of 64"));
    }
}

#[test]
fn a_string_without_end_is_refused() {
    let head = &b"level,message\nI,\""[..];
    let mut endless = BufReader::new(head.chain(io::repeat(b'x')));
    let outcome = Export::recognise(head).unwrap().read(&mut endless, &mut |_| true);
    assert!(outcome.unwrap_err().contains("limit of 64 MiB"));
}

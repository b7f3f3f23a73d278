//! Each export says what the report says, and lets no text from the input act.

use pausetrail_report::{EventQuery, Report};
use pausetrail_share::{Conditions, DecisionRecord, OpenError, may_be_report, open};
use pausetrail_share::{
    events_csv, from_json, to_chat, to_full_text, to_html, to_json, to_markdown,
};
use serde_json::Value;

use crate::common::{every_report, evidence, incident, sample};

const REGIONS: [&str; 7] = [
    "Findings",
    "Causes",
    "Escalation chains",
    "OOM triage",
    "Safepoints",
    "TLAB waste",
    "Timeline",
];

fn plain(report: &Report, width: usize) -> String {
    anstream::adapter::strip_str(&to_full_text(report, width)).to_string()
}

#[test]
fn text_markdown_and_html_have_every_region() {
    let report = incident();
    let (text, markdown, html) = (plain(&report, 100), to_markdown(&report), to_html(&report));
    for region in REGIONS {
        assert!(text.contains(&format!("\n{region} ─")), "{region}");
        assert!(markdown.contains(&format!("\n## {region}\n")), "{region}");
        assert!(html.contains(&format!("<h2>{region}</h2>")), "{region}");
    }
    assert!(text.starts_with("CRITICAL  "));
    assert!(html.contains("<svg"));
}

#[test]
fn every_sample_exports_without_a_hole() {
    for (name, report) in every_report() {
        let record = DecisionRecord::new(&report, Conditions::of(&report)).to_markdown();
        for export in [plain(&report, 40), to_markdown(&report), to_html(&report), record] {
            assert!(!export.contains("NaN") && !export.contains("Some("), "{name}");
        }
        assert!(to_chat(&report, None).lines().count() <= 10, "{name}");
    }
}

#[test]
fn chat_has_the_verdict_first_and_the_link_last() {
    let report = incident();
    let chat = to_chat(&report, Some("https://gc.example.com/#pt1.3.abc"));
    assert!(chat.starts_with(&format!("CRITICAL: {}\n", report.verdict.headline)));
    assert!(chat.contains("\n1. Now: "));
    assert!(chat.ends_with("\nhttps://gc.example.com/#pt1.3.abc\n"));
}

#[test]
fn an_export_that_is_opened_again_is_named_rather_than_read_as_a_log() {
    let report = incident();
    let record = DecisionRecord::new(&report, Conditions::of(&report)).to_markdown();
    for export in [to_markdown(&report), to_html(&report), record] {
        assert!(may_be_report(export.as_bytes()));
        assert_eq!(open(&export), Some(Err(OpenError::Export)));
    }
}

const HOSTILE: &str =
    "<script>alert(1)</script>\x1b]0;x\x07\u{9b}2J\u{202e}\n![i](//x) @all ```<img src=x>";

/// The incident, with every piece of text that can be any text replaced.
fn hostile_report() -> Report {
    fn strings(value: &Value, path: String, found: &mut Vec<String>) {
        match value {
            Value::String(_) => found.push(path),
            Value::Array(items) => {
                items
                    .iter()
                    .enumerate()
                    .for_each(|(at, it)| strings(it, format!("{path}/{at}"), found));
            }
            Value::Object(map) => {
                map.iter().for_each(|(key, it)| strings(it, format!("{path}/{key}"), found));
            }
            _ => {}
        }
    }
    let mut json = serde_json::to_value(incident()).unwrap();
    let mut paths = Vec::new();
    strings(&json, String::new(), &mut paths);
    for path in paths {
        let before = std::mem::replace(json.pointer_mut(&path).unwrap(), HOSTILE.into());
        if serde_json::from_value::<Report>(json.clone()).is_err() {
            *json.pointer_mut(&path).unwrap() = before;
        }
    }
    serde_json::from_value(json).unwrap()
}

/// The lines of Markdown that are not inside a fence.
fn outside_fences(markdown: &str) -> String {
    let mut fence = None;
    let is_outside = |line: &&str| {
        let ticks = line.trim_start().bytes().take_while(|&byte| byte == b'`').count();
        let was_outside = fence.is_none();
        fence = match fence {
            None if ticks >= 3 => Some(ticks),
            Some(open) if ticks >= open => None,
            unchanged => unchanged,
        };
        was_outside
    };
    markdown.lines().filter(is_outside).collect()
}

#[test]
fn text_from_the_input_stays_text() {
    let report = hostile_report();
    let record = DecisionRecord::new(&report, Conditions::default()).to_markdown();
    let (html, markdown, chat) = (to_html(&report), to_markdown(&report), to_chat(&report, None));
    let unstyled = to_full_text(&report, 100).replace("\x1b[", "");
    for export in [&html, &markdown, &chat, &record, &unstyled, &to_json(&report)] {
        assert!(export.contains("alert(1)"));
        assert_eq!(
            export.chars().find(|&c| (c.is_control() && c != '\n') || c == '\u{202e}'),
            None
        );
    }
    for export in [html, outside_fences(&markdown), outside_fences(&record), chat.clone()] {
        assert!(!export.contains("<script") && !export.contains("<img"));
    }
    for export in [outside_fences(&markdown), outside_fences(&record), chat] {
        assert!(!export.contains("![i](") && !export.contains("@all"));
    }
    assert_eq!(from_json(&to_json(&report)).unwrap().verdict.summary, HOSTILE);
}

#[test]
fn csv_has_a_row_for_each_pause_and_no_formula() {
    let evidence = evidence([("=cmd|' /C calc'!A0", sample("17-g1-oom-ladder.log").as_str())]);
    let mut bytes = Vec::new();
    events_csv(&mut bytes, &evidence, &[EventQuery::default()]).unwrap();
    let rows: Vec<_> = csv::Reader::from_reader(&bytes[..]).into_records().flatten().collect();
    let fulls: Vec<_> = rows.iter().filter(|row| &row[4] == "Full").collect();
    assert_eq!(fulls.len() as u64, incident().totals.full_gcs);
    assert!(fulls[0][3].starts_with("2026-12-25 17:52:53."));
    assert!(fulls[0][7].parse::<f64>().unwrap() > 0.0);
    assert_eq!(&fulls[0][16], "'=cmd|' /C calc'!A0");
}

//! The report as JSON, which opens again as a report.

use pausetrail_report::{Report, SCHEMA};
use serde::Deserialize;

use crate::{OpenError, indexes_hold};

pub fn to_json(report: &Report) -> String {
    // A report has only text for keys, so this cannot fail.
    let json = serde_json::to_string_pretty(report).unwrap_or_default();
    // JSON escapes the first 32 control characters, but a terminal obeys more than those.
    let mut safe = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        match c {
            '\n' => safe.push(c),
            _ if crate::words::is_control(c) => safe += &format!("\\u{:04x}", u32::from(c)),
            _ => safe.push(c),
        }
    }
    safe + "\n"
}

/// Opens a saved report. Fields that a later release added are ignored.
pub fn from_json(json: &str) -> Result<Report, OpenError> {
    #[derive(Deserialize)]
    struct Versioned {
        schema: u32,
    }
    let json = json.trim_start_matches('\u{feff}');
    let damaged = |error: serde_json::Error| OpenError::Damaged(error.to_string());
    let Versioned { schema } = serde_json::from_str(json).map_err(damaged)?;
    if schema > SCHEMA {
        return Err(OpenError::TooNew(schema));
    }
    let mut report: Report = serde_json::from_str(json).map_err(damaged)?;
    if !indexes_hold(&report) {
        return Err(OpenError::Damaged("it refers to a JVM or chain that it lacks".to_owned()));
    }
    // The first release wrote no headline, and did not say which findings are symptoms.
    if report.verdict.headline.is_empty() {
        pausetrail_analyze::narrate_verdict(&mut report);
    }
    Ok(report)
}

/// Whether text that starts with `head` is a saved report rather than an export of logs. The keys
/// may be in any order, as they are after `jq -S`.
pub(crate) fn starts_like_report(head: &str) -> bool {
    let head = &head[..head.floor_char_boundary(4_096)];
    let has_key = |key: &str| head.contains(&format!("\"{key}\":"));
    head.trim_start_matches('\u{feff}').trim_start().starts_with('{')
        && ((has_key("schema") && has_key("verdict"))
            || (has_key("ambiguities") && has_key("findings")))
}

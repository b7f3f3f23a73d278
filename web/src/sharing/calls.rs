//! Links and exports are made in the worker, since a large report takes a while to pack.

use leptos::prelude::*;
use pausetrail_report::{Comparison, Question, Report};
use pausetrail_share::link::{self, Names, Options};
use serde::{Deserialize, Serialize};
use web_sys::Blob;

use crate::app::App;
use crate::browser;
use crate::engine::{Call, Json};
use crate::worker::{Handler, Session};

pub(crate) const CALLS: &[Handler] = &[Handler::of::<MakeLink>(), Handler::of::<Export>()];

/// Names the report on show.
#[derive(Serialize, Deserialize)]
pub(super) struct Shown {
    question: Question,
    comparison: Json<Option<Comparison>>,
}

impl Shown {
    pub fn in_app(app: App) -> Self {
        Self { question: untrack(|| app.question()), comparison: Json(app.comparison.get()) }
    }

    fn report(self, session: &Session) -> Report {
        let mut report = session.report(&self.question);
        report.comparison = self.comparison.0.or(report.comparison);
        report
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct MakeLink {
    pub shown: Shown,
    pub address: String,
    pub cited_names: bool,
    pub fuller: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct MadeLink {
    pub url: String,
    /// The verdict in a few lines, and then the link.
    pub message: String,
    pub fuller_length: usize,
    pub holds: Vec<String>,
    pub left_out: Vec<String>,
    pub aliases: Vec<(String, String)>,
    /// The names that the verdict cites, whether or not they are in the link.
    pub cited: Vec<String>,
}

impl Call for MakeLink {
    const NAME: &str = "link";
    type Reply = MadeLink;

    fn answer(self, session: &mut Session) -> Result<MadeLink, String> {
        let report = self.shown.report(session);
        let names = if self.cited_names { Names::Cited } else { Names::Aliases };
        let encode = |fuller| {
            link::encode(&report, &self.address, Options { names, fuller })
                .map_err(|it| it.to_string())
        };
        let fuller = encode(true)?;
        let fuller_length = fuller.url.len();
        let link::Link { url, holds, left_out, aliases, cited, .. } =
            if self.fuller { fuller } else { encode(false)? };
        // The words come from the link itself, so that they give away no name that it withholds.
        let opened = link::decode(&url).map_err(|error| error.to_string())?;
        let message = pausetrail_share::to_chat(&opened, Some(&url));
        Ok(MadeLink { url, message, fuller_length, holds, left_out, aliases, cited })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Format {
    Markdown,
    Html,
    Json,
    Csv,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Export(pub Shown, pub Format);

#[derive(Serialize, Deserialize)]
pub(super) struct Exported(#[serde(with = "serde_wasm_bindgen::preserve")] pub Blob);

impl Call for Export {
    const NAME: &str = "export";
    type Reply = Exported;

    fn answer(self, session: &mut Session) -> Result<Exported, String> {
        let Self(shown, format) = self;
        let report = shown.report(session);
        let bytes = match format {
            Format::Markdown => pausetrail_share::to_markdown(&report).into_bytes(),
            Format::Html => pausetrail_share::to_html(&report).into_bytes(),
            Format::Json => pausetrail_share::to_json(&report).into_bytes(),
            Format::Csv => events(session, &report)?,
        };
        Ok(Exported(browser::blob_of(&js_sys::Uint8Array::from(bytes.as_slice()))))
    }
}

fn events(session: &mut Session, report: &Report) -> Result<Vec<u8>, String> {
    let (evidence, _) = session.evidence()?;
    let mut csv = Vec::new();
    pausetrail_share::events_csv(&mut csv, evidence, &report.event_queries())
        .map_err(|it| it.to_string())?;
    Ok(csv)
}

//! Links and exports are made in the worker, since a large report takes a while to pack.

use pausetrail_report::Report;
use pausetrail_share::link::{self, Names, Options};
use web_sys::Blob;

use super::{Answer, Session};
use crate::protocol::{Export, Exported, Format, MadeLink, MakeLink, Shown};

impl Shown {
    fn report(self, session: &Session) -> Report {
        let mut report = session.report(&self.question);
        report.comparison = self.comparison.0.or(report.comparison);
        report
    }
}

impl Answer for MakeLink {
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

impl Answer for Export {
    fn answer(self, session: &mut Session) -> Result<Exported, String> {
        let Self(shown, format) = self;
        let report = shown.report(session);
        let bytes = match format {
            Format::Markdown => pausetrail_share::to_markdown(&report).into_bytes(),
            Format::Html => pausetrail_share::to_html(&report).into_bytes(),
            Format::Json => pausetrail_share::to_json(&report).into_bytes(),
            Format::Csv => events(session, &report)?,
        };
        let parts = js_sys::Array::of1(&js_sys::Uint8Array::from(bytes.as_slice()));
        let blob = Blob::new_with_u8_array_sequence(&parts);
        blob.map(Exported).map_err(|_| "The browser has no room for this file.".to_owned())
    }
}

fn events(session: &mut Session, report: &Report) -> Result<Vec<u8>, String> {
    let (evidence, _) = session.evidence()?;
    let mut csv = Vec::new();
    pausetrail_share::events_csv(&mut csv, evidence, &report.event_queries())
        .map_err(|it| it.to_string())?;
    Ok(csv)
}

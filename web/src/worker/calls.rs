//! The calls behind the report and its raw lines.

use std::ops::Range;

use pausetrail_report::{Question, Report};
use serde::{Deserialize, Serialize};

use super::{Handler, Session, blob};
use crate::engine::{Call, Json};

pub(super) const CALLS: &[Handler] = &[Handler::of::<Ask>(), Handler::of::<FetchLines>()];

#[derive(Serialize, Deserialize)]
pub(crate) struct Ask(pub Question);

impl Call for Ask {
    const NAME: &str = "ask";
    type Reply = Json<Report>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, String> {
        Ok(Json(session.report(&self.0)))
    }
}

/// Reads some lines of a source again, each with its number.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct FetchLines {
    /// As a `Location` names it.
    pub file: String,
    pub lines: Range<u32>,
}

impl Call for FetchLines {
    const NAME: &str = "lines";
    type Reply = Vec<(u32, String)>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, String> {
        session.evidence()?;
        // A member of an archive is named after the archive.
        let holders = session.inputs.iter().filter(|input| self.file.starts_with(&input.name));
        let input = holders.max_by_key(|input| input.name.len());
        let input = input.ok_or_else(|| format!("{} is no longer open.", self.file))?;
        blob::head(&input.blob, 1)
            .map_err(|error| format!("{} cannot be read: {error}.", input.name))?;
        let bytes = blob::seekable(&input.blob, &|_| ());
        let lines = self.lines.start..=self.lines.end.saturating_sub(1);
        Ok(pausetrail_read::fetch_lines(&input.name, bytes, &self.file, lines))
    }
}

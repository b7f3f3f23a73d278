//! The calls behind the report and its raw lines.

use web_sys::Blob;

use crate::{Answer, Session, blob};
use pausetrail_web_protocol::{ExportEvents, Exported, FetchLines, Json, Measure};

impl Answer for Measure {
    fn answer(self, session: &mut Session) -> Result<Self::Reply, String> {
        Ok(Json(pausetrail_analyze::measure(&session.evidence, &self.0)))
    }
}

impl Answer for ExportEvents {
    fn answer(self, session: &mut Session) -> Result<Exported, String> {
        let mut csv = Vec::new();
        pausetrail_share::events_csv(&mut csv, &session.evidence, &self.0)
            .map_err(|it| it.to_string())?;
        let parts = js_sys::Array::of1(&js_sys::Uint8Array::from(csv.as_slice()));
        let blob = Blob::new_with_u8_array_sequence(&parts);
        blob.map(Exported).map_err(|_| "The browser has no room for this file.".to_owned())
    }
}

impl Answer for FetchLines {
    fn answer(self, session: &mut Session) -> Result<Self::Reply, String> {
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

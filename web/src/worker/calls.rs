//! The calls behind the report and its raw lines.

use pausetrail_report::ShownAs;

use super::{Answer, Session, blob};
use crate::protocol::{Ask, FetchLines, Json};

impl Answer for Ask {
    fn answer(self, session: &mut Session) -> Result<Self::Reply, String> {
        let mut report = session.report(&self.question);
        let shown = self.clock.into();
        if shown != ShownAs::Utc {
            report.show_times_as(shown);
            pausetrail_analyze::narrate(&mut report);
        }
        Ok(Json(report))
    }
}

impl Answer for FetchLines {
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

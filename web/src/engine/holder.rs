//! What stands behind a report: a worker with its evidence, or a link or saved report.

use std::cell::OnceCell;

use pausetrail_analyze::narrate;
use pausetrail_report::{Report, ShownAs};
use web_sys::Blob;

use super::client::Client;
use crate::browser::{HEAD, bytes_of, slice};
use crate::protocol::{Ask, Call, Failure, Json, Measure, Open, Opened, Progress, decode, encode};

/// A saved report is read whole. None is nearly as large as this.
const LARGEST_REPORT: f64 = 134_217_728.0;

pub(super) struct Holder {
    client: Client,
    saved: OnceCell<Report>,
}

impl Holder {
    pub fn start(on_progress: impl Fn(Progress) + 'static) -> Result<Self, Failure> {
        Ok(Self { client: Client::start(on_progress)?, saved: OnceCell::new() })
    }

    /// Reads an input, and reports on all of it.
    pub async fn open(&self, open: Open) -> Result<(Opened, Report), Failure> {
        // A link or a saved report cannot join other input, so it comes alone.
        if let [only] = open.inputs.as_slice()
            && let Some(saved) = saved_report(&only.blob).await
        {
            self.client.stop();
            let saved = saved?;
            return Ok((Opened::default(), self.saved.get_or_init(|| saved).clone()));
        }
        let (opened, Json(mut report)) = self.client.open(open).await?;
        narrate(&mut report);
        Ok((opened, report))
    }

    pub async fn ask(&self, Ask { question, clock }: Ask) -> Result<Report, Failure> {
        let mut report = match self.saved.get() {
            Some(saved) => {
                let focus = question.focus.filter(|&jvm| jvm < saved.jvms.len());
                Report { focus: focus.unwrap_or(saved.focus), ..saved.clone() }
            }
            None => self.client.call(Measure(question)).await?.0,
        };
        let is_as_saved = self.saved.get().is_some_and(|saved| saved.focus == report.focus);
        if !is_as_saved || ShownAs::from(clock) != ShownAs::Utc {
            report.show_times_as(clock.into());
            narrate(&mut report);
        }
        Ok(report)
    }

    pub async fn call<C: Call>(&self, call: C) -> Result<C::Reply, Failure> {
        match self.saved.get() {
            Some(_) => Err(Failure::Refused(
                "A link or a saved report holds no events or lines. Open the log to see them."
                    .to_owned(),
            )),
            None => self.client.call(call).await,
        }
    }

    /// Ends the worker, whatever it is doing, and frees its memory.
    pub fn stop(&self) {
        self.client.stop();
    }
}

/// `None` for any other input, and for one that cannot be read, which the worker explains.
async fn saved_report(blob: &Blob) -> Option<Result<Report, Failure>> {
    let start = async |length| Some(bytes_of(slice(blob, 0.0, length)).await?.to_vec());
    if !pausetrail_share::may_be_report(&start(HEAD.into()).await?) {
        return None;
    }
    let opened = pausetrail_share::open(&String::from_utf8_lossy(&start(LARGEST_REPORT).await?))?;
    let opened = opened.map_err(|error| Failure::Refused(error.to_string()));
    // Like a worker's report, it passes through the step that makes its text safe to show.
    Some(opened.and_then(|it| decode(encode(&Json(it))?)).map(|Json(report)| report))
}

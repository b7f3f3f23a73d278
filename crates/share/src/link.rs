//! A report as a link. It carries numbers and aliases, and whoever opens it writes the words.

mod frame;
mod privacy;
mod reduce;
mod shed;
mod v1;
mod wire;

use pausetrail_analyze::{finding_kind, narrate};
use pausetrail_model::{Count, StableSort, plural};
use pausetrail_report::{EmptyReason, EmptyReasons, JvmReport, Report, SCHEMA, Shared, TimePoint};

use self::privacy::Disclosure;
use self::shed::{Cut, NO_ROOM, ORDER, Omission, Summary};
use self::v1::V1;
use self::wire::{Reader, Wire, Writer};
use crate::indexes_hold;

/// The most characters in a link, its address included. The common chat tools carry that many.
pub const MAX_LENGTH: usize = 2_000;

/// The most characters in a fuller link.
pub const FULLER_LENGTH: usize = 16_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub names: Names,
    /// Allows [`FULLER_LENGTH`] characters instead of [`MAX_LENGTH`].
    pub fuller: bool,
}

/// How much text from the input the sender lets into a link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Names {
    /// None. Aliases such as `JVM 2` and `file 1` stand in for names.
    #[default]
    Aliases,
    /// The names that the verdict and its findings cite.
    Cited,
    /// All names, and flags, messages, stack frames and unknown lines too.
    All,
}

/// A link, and what its sender should know of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    pub url: String,
    /// What it holds, a phrase each.
    pub holds: Vec<String>,
    /// What it does not hold, as whoever opens it is told.
    pub left_out: Vec<String>,
    /// Each alias in it, with the name that it stands for.
    pub aliases: Vec<(String, String)>,
    /// Every name and quotation from the input that is in it.
    pub names: Vec<String>,
    /// The names that [`Names::Cited`] allows.
    pub cited: Vec<String>,
}

/// Why a link cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EncodeError {
    #[error("The page's address leaves no room for the report. Use a shorter one.")]
    NoRoom,
    #[error("This report was saved by a newer version of Pausetrail. Update to link to it.")]
    UnknownFinding,
}

/// Why a link cannot be opened. Each message is whole, and says what to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("This link holds no report. Copy all of it, with the part after #.")]
    NotALink,
    #[error("This link was cut short. Copy all of it, or ask the sender for it again.")]
    CutShort,
    #[error("This link was altered or damaged on its way. Ask the sender for it again.")]
    Altered,
    #[error("This link was made by a newer version of Pausetrail. Reload the page, or update.")]
    TooNew,
    #[error("This link unpacks to more than the size limit, so Pausetrail did not make it.")]
    TooLarge,
}

/// A link to the page at `base_url` that opens `report`, less whatever detail does not fit.
pub fn encode(report: &Report, base_url: &str, options: Options) -> Result<Link, EncodeError> {
    let compared = report.comparison.iter().flat_map(|it| &it.findings).map(|it| &it.id);
    if report.findings.iter().map(|it| &it.id).chain(compared).any(|id| finding_kind(*id).is_none())
    {
        return Err(EncodeError::UnknownFinding);
    }
    let address = base_url.split('#').next().unwrap_or_default();
    let length = if options.fuller { FULLER_LENGTH } else { MAX_LENGTH };
    let room = length.saturating_sub(address.len() + 1);
    let mut allowed = Disclosure::new(report, options.names);
    let mut summary = Summary::of(report);
    if options.names != Names::All {
        summary.omit(Omission::Private);
    }
    for &cut in ORDER {
        match (cut, options.names) {
            (Cut::Names, Names::Aliases) => continue,
            (Cut::Quotations, Names::Aliases | Names::Cited) => continue,
            (Cut::Names, _) => allowed.withhold_names(),
            _ => {}
        }
        summary.cut(cut);
        let mut out = Writer::new(allowed.clone());
        V1::put(&summary, &mut out);
        let (payload, disclosed) = out.finish();
        if let Some(fragment) = frame::seal(payload, room) {
            return Ok(Link {
                url: format!("{address}#{fragment}"),
                holds: holds(&summary.report),
                left_out: left_out(&summary.omissions),
                aliases: disclosed.aliases(),
                names: disclosed.revealed.into_iter().collect(),
                cited: privacy::cited_names(report),
            });
        }
    }
    Err(EncodeError::NoRoom)
}

/// The report of the first link in `text`, with its words written.
pub fn decode(text: &str) -> Result<Report, Error> {
    let payload = frame::unseal(&frame::find(text).ok_or(Error::NotALink)?)?;
    let mut input = Reader::new(&payload);
    let Summary { mut report, bare, omissions } = V1::take(&mut input)?;
    if !indexes_hold(&report) {
        return Err(Error::Altered);
    }
    report.schema = SCHEMA;
    report.shared = Some(Shared { left_out: left_out(&omissions) });
    narrate(&mut report);
    for (jvm, bare) in report.jvms.iter_mut().zip(bare) {
        if bare { explain_absence(jvm) } else { restore_overview(jvm) }
    }
    Ok(report)
}

/// The part after `#` of the first link in `text`, whole or not, even if a mail filter wrapped or
/// encoded it. Text as long as a log is not searched.
pub fn find_in_text(text: &str) -> Option<String> {
    frame::find(text)
}

/// A view that was dropped must not say that the JVM logged nothing.
fn explain_absence(jvm: &mut JvmReport) {
    let reason = || Some(EmptyReason { reason: NO_ROOM.to_owned(), flags: None });
    jvm.empty = EmptyReasons {
        causes: reason(),
        chains: reason(),
        tlab: reason(),
        ooms: reason(),
        safepoints: reason(),
        timeline: reason(),
    };
    jvm.evidence.panels.clear();
}

fn restore_overview(jvm: &mut JvmReport) {
    let pauses = jvm.timeline.pauses.iter().flat_map(|series| &series.points);
    jvm.timeline.overview = pauses.copied().collect();
    jvm.timeline.overview.stable_sort_by_key(|&TimePoint(at, _)| at);
}

fn left_out(omissions: &[Omission]) -> Vec<String> {
    let always =
        ["the log's lines and events", "timeline points other than peaks, which are rounded"];
    let shed = omissions.iter().map(|omission| omission.phrase());
    always.into_iter().chain(shed).map(str::to_owned).collect()
}

fn holds(report: &Report) -> Vec<String> {
    let any = |has: fn(&JvmReport) -> bool| report.jvms.iter().any(has);
    let jvms = match (report.jvms.len() as u64, u64::from(report.verdict.jvms)) {
        (kept, all) if kept < all => format!("{} of {}", Count(kept), plural(all, "JVM")),
        (kept, _) => plural(kept, "JVM"),
    };
    let mut holds = vec![
        format!("the verdict and {}", plural(report.findings.len() as u64, "finding")),
        format!("the collector, JDK, sizes and totals of {jvms}"),
    ];
    let parts = [
        (any(|jvm| jvm.clock.zero.is_some()), "the dates and the time zone"),
        (any(|jvm| jvm.window.is_some()), "the chosen window"),
        (any(|jvm| !jvm.causes.is_empty()), "the causes"),
        (any(|jvm| !jvm.chains.is_empty()), "the escalation chains"),
        (any(|jvm| jvm.tlab.is_some()), "TLAB waste"),
        (any(|jvm| !jvm.ooms.is_empty()), "the OOM triage"),
        (any(|jvm| jvm.safepoints.is_some()), "the safepoints"),
        (any(|jvm| !jvm.timeline.pauses.is_empty()), "a reduced timeline"),
        (any(|jvm| !jvm.evidence.counters.is_empty()), "the counters"),
        (report.requests.is_some(), "the times and lengths of slow requests"),
        (report.comparison.is_some(), "the comparison"),
    ];
    holds.extend(parts.into_iter().filter(|part| part.0).map(|part| part.1.to_owned()));
    holds
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;
    use crate::{Conditions, DecisionRecord};

    fn frozen_payload() -> Vec<u8> {
        frame::unseal(&frame::find(include_str!("../tests/frozen/link-v1.txt")).unwrap()).unwrap()
    }

    fn sealed(payload: Vec<u8>) -> String {
        frame::seal(payload, FULLER_LENGTH).unwrap()
    }

    proptest! {
        /// A forger can set the checksum right, so the reading behind it must stand alone.
        #[test]
        fn a_forged_link_is_refused_or_can_be_shown(flips: Vec<(Index, u8)>, count in 1..4usize) {
            let mut payload = frozen_payload();
            for (at, bit) in flips.into_iter().take(count) {
                *at.get_mut(&mut payload) ^= 1 << (bit % 8);
            }
            if let Ok(report) = decode(&sealed(payload)) {
                prop_assert!(indexes_hold(&report));
                prop_assert!(!crate::to_text(&report, 80).contains("NaN"));
                prop_assert!(!crate::to_html(&report).contains("NaN"));
                prop_assert!(!DecisionRecord::new(&report, Conditions::of(&report)).fields.is_empty());
                prop_assert!(encode(&report, "", Options::default()).is_ok());
            }
        }
    }

    #[test]
    fn counts_near_the_largest_number_can_be_shown() {
        let payload = include_bytes!("../tests/fuzzed/huge-counts.payload");
        let report = decode(&sealed(payload.to_vec())).unwrap();
        assert!(report.requests.as_ref().unwrap().explained_by_gc > u64::MAX / 2);
        assert!(crate::to_text(&report, 80).contains("slow request"));
    }

    #[test]
    fn an_index_that_points_at_nothing_is_refused() {
        let mut report = decode(&sealed(frozen_payload())).unwrap();
        report.findings[0].jvm = 99;
        let mut out = Writer::new(Disclosure::new(&report, Names::Aliases));
        V1::put(&Summary::of(&report), &mut out);
        assert_eq!(decode(&sealed(out.finish().0)), Err(Error::Altered));
    }
}

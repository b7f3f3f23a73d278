//! A report as a link. It carries numbers and aliases, and whoever opens it writes the words.

mod parts;
mod requests;
mod shed;
mod v1;

use pausetrail_analyze::narrate;
use pausetrail_analyze::sections::Cut;
use pausetrail_link::{Disclosure, Reader, Writer, cited_names, frame};
pub use pausetrail_link::{Error, FULLER_LENGTH, Names};
use pausetrail_model::{Count, plural};
use pausetrail_report::{FindingId, JvmReport, Omission, Report, SCHEMA};

use crate::indexes_hold;

/// The most characters in a link, its address included. The common chat tools carry that many.
pub const MAX_LENGTH: usize = 2_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub names: Names,
    /// Allows [`FULLER_LENGTH`] characters instead of [`MAX_LENGTH`].
    pub fuller: bool,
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

/// A link to the page at `base_url` that opens `report`, less whatever detail does not fit.
pub fn encode(report: &Report, base_url: &str, options: Options) -> Result<Link, EncodeError> {
    let compared = report.comparison.iter().flat_map(|it| &it.findings).map(|it| it.id);
    if report.findings.iter().map(|it| it.id).chain(compared).any(|id| id == FindingId::Unknown) {
        return Err(EncodeError::UnknownFinding);
    }
    let address = base_url.split('#').next().unwrap_or_default();
    let length = if options.fuller { FULLER_LENGTH } else { MAX_LENGTH };
    let room = length.saturating_sub(address.len() + 1);
    let mut allowed = Disclosure::new(report, options.names);
    let mut summary = report.clone();
    summary.shared.get_or_insert_default().sources = Some(report.source_count());
    if options.names != Names::All {
        omit(&mut summary, Omission::Private);
    }
    for &cut in shed::ORDER {
        match (cut, options.names) {
            (Cut::Names, Names::Aliases) => continue,
            (Cut::Quotations, Names::Aliases | Names::Cited) => continue,
            (Cut::Names, _) => allowed.withhold_names(),
            _ => {}
        }
        shed::cut(&mut summary, cut);
        let mut out = Writer::new(allowed.clone());
        let sections = parts::put(&mut summary, &mut out);
        let (payload, disclosed) = out.finish();
        if let Some(fragment) = frame::seal(payload, room) {
            return Ok(Link {
                url: format!("{address}#{fragment}"),
                holds: holds(&summary, &sections),
                left_out: left_out(&summary),
                aliases: disclosed.aliases(),
                names: disclosed.revealed.into_iter().collect(),
                cited: cited_names(report),
            });
        }
    }
    Err(EncodeError::NoRoom)
}

/// The report of the first link in `text`, with its words written.
pub fn decode(text: &str) -> Result<Report, Error> {
    let (version, payload) = frame::unseal(&frame::find(text).ok_or(Error::NotALink)?)?;
    open(version, &payload)
}

fn open(version: usize, payload: &[u8]) -> Result<Report, Error> {
    let mut input = Reader::new(version, payload)?;
    let mut report = if version == 1 { v1::take(&mut input)? } else { parts::take(&mut input)? };
    if !indexes_hold(&report) {
        return Err(Error::Altered);
    }
    report.schema = SCHEMA;
    report.shared.get_or_insert_default().left_out = left_out(&report);
    narrate(&mut report);
    Ok(report)
}

/// The part after `#` of the first link in `text`, whole or not, even if a mail filter wrapped or
/// encoded it. Text as long as a log is not searched.
pub fn find_in_text(text: &str) -> Option<String> {
    frame::find(text)
}

fn omit(report: &mut Report, omission: Omission) {
    let omissions = &mut report.shared.get_or_insert_default().omissions;
    if !omissions.contains(&omission) {
        omissions.push(omission);
    }
}

fn left_out(report: &Report) -> Vec<String> {
    let always =
        ["the log's lines and events", "timeline points other than peaks, which are rounded"];
    let shed = report.shared.iter().flat_map(|it| &it.omissions).map(|it| it.phrase());
    always.into_iter().chain(shed).map(str::to_owned).collect()
}

fn holds(report: &Report, sections: &[&str]) -> Vec<String> {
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
        (report.requests.is_some(), "the times and lengths of slow requests"),
        (report.comparison.is_some(), "the comparison"),
    ];
    holds.extend(parts.into_iter().filter(|part| part.0).map(|part| part.1.to_owned()));
    holds.extend((!sections.is_empty()).then(|| format!("the sections {}", sections.join(", "))));
    holds
}

#[cfg(test)]
mod tests {
    use pausetrail_link::VERSION;
    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;
    use crate::{Conditions, DecisionRecord};

    fn frozen() -> (usize, Vec<u8>) {
        frame::unseal(&frame::find(include_str!("../tests/frozen/link-v1.txt")).unwrap()).unwrap()
    }

    fn frozen_report() -> Report {
        open(1, &frozen().1).unwrap()
    }

    /// The payload of a link to `report`, with whatever `more` adds.
    fn written(mut report: Report, more: impl FnOnce(&mut Writer)) -> Vec<u8> {
        let mut out = Writer::new(Disclosure::new(&report, Names::Aliases));
        parts::put(&mut report, &mut out);
        more(&mut out);
        out.finish().0
    }

    proptest! {
        /// A forger can set the checksum right, so the reading behind it must stand alone.
        #[test]
        fn a_forged_link_is_refused_or_can_be_shown(flips: Vec<(Index, u8)>, count in 1..4usize, old: bool) {
            let (version, mut payload) =
                if old { frozen() } else { (VERSION, written(frozen_report(), |_| {})) };
            for (at, bit) in flips.into_iter().take(count) {
                *at.get_mut(&mut payload) ^= 1 << (bit % 8);
            }
            if let Ok(report) = open(version, &payload) {
                prop_assert!(indexes_hold(&report));
                prop_assert!(!crate::to_full_text(&report, 80).contains("NaN"));
                prop_assert!(!crate::to_html(&report).contains("NaN"));
                prop_assert!(!DecisionRecord::new(&report, Conditions::of(&report)).fields.is_empty());
                prop_assert!(encode(&report, "", Options::default()).is_ok());
            }
        }
    }

    #[test]
    fn counts_near_the_largest_number_can_be_shown() {
        let payload = include_bytes!("../tests/fuzzed/huge-counts.payload");
        let report = open(1, payload).unwrap();
        assert!(report.requests.as_ref().unwrap().explained_by_gc > u64::MAX / 2);
        assert!(crate::to_full_text(&report, 200).contains("low request"));
    }

    #[test]
    fn an_index_that_points_at_nothing_is_refused() {
        let mut report = frozen_report();
        report.findings[0].jvm = 99;
        assert_eq!(open(VERSION, &written(report, |_| {})), Err(Error::Altered));
    }

    #[test]
    fn a_section_or_a_finding_of_a_later_release_is_skipped_and_named() {
        let plain = open(VERSION, &written(frozen_report(), |_| {})).unwrap();
        for (section, first_number) in [(900, 1), (2, 9_000)] {
            let later = written(frozen_report(), |out| {
                out.section(section, 0, |out| {
                    out.number(first_number);
                    out.text("something new");
                });
            });
            let opened = open(VERSION, &later).unwrap();
            assert_eq!((&opened.jvms, &opened.findings), (&plain.jvms, &plain.findings));
            assert!(crate::to_text(&opened, 200).contains("from a newer Pausetrail"));
        }
    }
}

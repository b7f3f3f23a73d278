//! Opens a version 1 link, which has today's records in one fixed order and no sections.

use pausetrail_analyze::sections;
use pausetrail_link::{Bit, Error, Int, List, Maybe, Plain, Reader, Wire};
use pausetrail_report::{JvmReport, Report, Shared};

use super::parts::{Core, take_input};
use super::requests::Requests;

/// The numbers of the sections that follow each JVM.
const SECTIONS: [u32; 8] = [16, 11, 12, 15, 13, 14, 10, 17];

pub(super) fn take(input: &mut Reader) -> Result<Report, Error> {
    let mut report = Report {
        verdict: Core::take(input)?,
        totals: Plain::take(input)?,
        lines: Plain::take(input)?,
        jvms: input.list(take_jvm)?,
        findings: List::<Core>::take(input)?,
        focus: Int::take(input)?,
        fleet_order: List::<Int>::take(input)?,
        ..Report::default()
    };
    take_input(&mut report, input)?;
    report.requests = Maybe::<Requests>::take(input)?;
    report.comparison = Maybe::<Core>::take(input)?;
    let abridged: Vec<bool> = List::<Bit>::take(input)?;
    report.jvms.iter_mut().zip(abridged).for_each(|(jvm, it)| jvm.is_abridged = it);
    report.shared = Some(Shared { omissions: List::<Plain>::take(input)?, ..Shared::default() });
    Ok(report)
}

fn take_jvm(input: &mut Reader) -> Result<JvmReport, Error> {
    let mut jvm = Core::take(input)?;
    SECTIONS.iter().try_for_each(|&number| sections::take(number, &mut jvm, input))?;
    Ok(jvm)
}

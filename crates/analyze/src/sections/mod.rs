//! The sections of a JVM's report. Each is one module: how it is measured, how it is described as
//! blocks, and how it travels in a link.

pub(crate) mod causes;
mod chains;
mod empty;
mod evidence;
mod heap;
mod memory;
mod numbers;
mod ooms;
mod safepoints;
mod shrink;
mod threads;
mod timeline;
pub(crate) mod tlab;

use pausetrail_link::{Error, Reader, Wire, Writer};
use pausetrail_model::Span;
use pausetrail_report::document::Block;
use pausetrail_report::{Finding, JvmReport, Question, Report};

pub(crate) use self::evidence::panel;
pub use self::shrink::{Cut, each, keep, keep_at};
use crate::scope::Scope;

sections! {
    timeline: timeline::TimelineSection,
    heap_dumps: heap::Heap,
    threads: threads::Threads,
    memory: memory::Memory,
    causes: causes::Causes,
    chains: chains::Chains,
    ooms: ooms::Ooms,
    safepoints: safepoints::Safepoints,
    tlab: tlab::Tlab,
    metrics: numbers::Numbers,
    evidence: evidence::EvidenceSection,
}

pub(crate) trait Section {
    /// Its number in links, which is never reused. Those below 10 are parts of the whole report.
    const NUMBER: u32;
    /// The id of its region in the page.
    const ID: &str;
    const TITLE: &str;
    /// The question that it answers.
    const ABOUT: &str;

    /// The type of its field of a [`JvmReport`], and how a link spells that.
    type Data: Default + PartialEq;
    type Spelling: Wire<Self::Data>;

    /// Runs before the checks, which may read what it measured.
    fn measure(_scope: &Scope, _question: &Question, _jvm: &mut JvmReport) {}

    /// Runs after the checks.
    fn conclude(_scope: &Scope, _outcome: &Outcome, _jvm: &mut JvmReport) {}

    /// Writes the fields of its data that are marked *Words*.
    fn narrate(_jvm: &mut JvmReport) {}

    /// With nothing to show, it gives one [`Block::Empty`].
    fn describe(report: &Report, jvm: &JvmReport) -> Vec<Block>;

    /// The picture that it offers for the first screen, given the cause and its symptoms. Of
    /// several offers, that of the section listed last is taken.
    fn exhibit(_incident: &[&Finding], _jvm: &JvmReport) -> Option<Block> {
        None
    }

    /// Makes a cut for a link, and says whether anything was lost by it.
    fn shrink(jvm: &mut JvmReport, cut: Cut) -> bool;

    /// Leaves only what the verdict is written from.
    fn strip(data: &mut Self::Data) {
        *data = Self::Data::default();
    }
}

/// What is known of a JVM once every check has run.
pub(crate) struct Outcome<'a> {
    pub findings: &'a [Finding],
    pub slow_requests: &'a [Span],
    /// It is on show, or one of only a few.
    pub is_prominent: bool,
}

/// A section, for those who draw it.
#[derive(Clone, Copy)]
pub struct Region {
    pub id: &'static str,
    pub title: &'static str,
    pub about: &'static str,
    pub describe: fn(&Report, &JvmReport) -> Vec<Block>,
}

/// Lists the sections with their fields, in the order in which they are measured and shown.
macro_rules! sections {
    ($($field:ident: $section:ty,)*) => {
        pub const REGIONS: &[Region] = &[$(Region {
            id: <$section>::ID,
            title: <$section>::TITLE,
            about: <$section>::ABOUT,
            describe: |report, jvm| empty::or_withheld(<$section>::describe(report, jvm), jvm),
        }),*];

        pub const NUMBERS: &[u32] = &[$(<$section>::NUMBER),*];

        pub(crate) fn measure(scope: &Scope, question: &Question, jvm: &mut JvmReport) {
            $(<$section>::measure(scope, question, jvm);)*
        }

        pub(crate) fn conclude(scope: &Scope, outcome: &Outcome, jvm: &mut JvmReport) {
            $(<$section>::conclude(scope, outcome, jvm);)*
        }

        pub(crate) fn narrate(jvm: &mut JvmReport) {
            $(<$section>::narrate(jvm);)*
            jvm.empty = empty::reasons(jvm);
        }

        pub(crate) fn exhibit(incident: &[&Finding], jvm: &JvmReport) -> Option<Block> {
            [$(<$section>::exhibit(incident, jvm)),*].into_iter().flatten().next_back()
        }

        /// Makes a cut in every section, and says whether any lost something.
        pub fn shrink(jvm: &mut JvmReport, cut: Cut) -> bool {
            $(<$section>::shrink(jvm, cut))|*
        }

        /// Leaves what the verdict, the findings and a list of JVMs are written from.
        pub fn strip(jvm: &mut JvmReport) {
            $(<$section>::strip(&mut jvm.$field);)*
        }

        /// Writes each section that has something, and gives their titles.
        pub fn put(jvm: &mut JvmReport, index: usize, out: &mut Writer) -> Vec<&'static str> {
            [$(put_one::<$section>(&jvm.$field, index, out)),*].into_iter().flatten().collect()
        }

        /// Reads the section with this number.
        #[deny(unreachable_patterns, reason = "two sections would share a number")]
        pub fn take(number: u32, jvm: &mut JvmReport, input: &mut Reader) -> Result<(), Error> {
            match number {
                $(<$section>::NUMBER => jvm.$field = <$section as Section>::Spelling::take(input)?,)*
                _ => return Err(Error::TooNew),
            }
            Ok(())
        }
    };
}
use sections;

fn put_one<S: Section>(data: &S::Data, index: usize, out: &mut Writer) -> Option<&'static str> {
    (*data != S::Data::default()).then(|| {
        out.section(S::NUMBER, index, |out| S::Spelling::put(data, out));
        S::TITLE
    })
}

/// The `count` items with the largest keys, largest first. Of equals, the earlier wins.
pub(crate) fn largest<T>(items: &[T], count: usize, key: impl Fn(&T) -> i64) -> Vec<&T> {
    let mut ranked: Vec<&T> = Vec::new();
    for item in items {
        if ranked.len() < count || ranked.last().is_some_and(|last| key(last) < key(item)) {
            ranked.insert(ranked.partition_point(|ahead| key(ahead) >= key(item)), item);
            ranked.truncate(count);
        }
    }
    ranked
}

/// What the file of every section needs.
mod prelude {
    pub(in crate::sections) use pausetrail_link::*;
    pub(in crate::sections) use pausetrail_model::{
        Bytes, Count, Nanos, Share, Span, StableSort, plural,
    };
    pub(in crate::sections) use pausetrail_report::document::*;
    pub(in crate::sections) use pausetrail_report::*;

    pub(in crate::sections) use super::empty::{not_given, nothing};
    pub(in crate::sections) use super::{Cut, Outcome, Section, each, keep, keep_at, largest};
    pub(in crate::sections) use crate::scope::Scope;
}

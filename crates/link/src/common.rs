//! The records that several sections hold.

use std::collections::BTreeMap;

use pausetrail_model::LineCounts;
use pausetrail_report::{Distribution, Fact, FindingId, Location, Stopped, Totals};

use crate::*;

/// The one spelling of a type that needs no other.
pub struct Plain;

records! { Plain;
    Totals {
        pauses: Int,
        total_pause: Time,
        max_pause: Maybe<Time>,
        full_gcs: Int,
        concurrent_cycles: Int,
        safepoints: Int,
        max_time_to_safepoint: Maybe<Time>,
    }
    LineCounts { understood: Int, foreign: Int, unknown: Int, }
    Location { file: FileName, line: Maybe<Int>, }
    Stopped { longest: Maybe<Time>, share: Maybe<Ratio>, knows_longest: Bit, knows_share: Bit, }
    Distribution { count: Int, total: Time, median: Time, p90: Time, p99: Time, max: Time, }
}

impl Wire<FindingId> for Plain {
    fn put(id: &FindingId, out: &mut Writer) {
        Int::put(&id.number().unwrap_or(u32::MAX), out);
    }

    fn take(input: &mut Reader) -> Result<FindingId, Error> {
        match FindingId::from_number(Int::take(input)?) {
            FindingId::Unknown => Err(Error::TooNew),
            id => Ok(id),
        }
    }
}

impl Wire<Fact> for Plain {
    fn put(fact: &Fact, out: &mut Writer) {
        fn tagged<T, W: Wire<T>>(tag: u64, value: &T, out: &mut Writer) {
            out.bits(4, tag);
            W::put(value, out);
        }
        match fact {
            Fact::Flag(flag) => tagged::<_, Bit>(0, flag, out),
            Fact::Count(count) => tagged::<_, Int>(1, count, out),
            Fact::Time(time) => tagged::<_, Time>(2, time, out),
            Fact::Bytes(bytes) => tagged::<_, Size>(3, bytes, out),
            Fact::Share(share) => tagged::<_, Ratio>(4, share, out),
            Fact::Moment(moment) => tagged::<_, Time>(5, moment, out),
            Fact::Term(term) => tagged::<_, Term>(6, term, out),
            Fact::Name(name) => tagged::<_, CodeName>(7, name, out),
        }
    }

    fn take(input: &mut Reader) -> Result<Fact, Error> {
        match input.bits(4)? {
            0 => Bit::take(input).map(Fact::Flag),
            1 => Int::take(input).map(Fact::Count),
            2 => Time::take(input).map(Fact::Time),
            3 => Size::take(input).map(Fact::Bytes),
            4 => Ratio::take(input).map(Fact::Share),
            5 => Time::take(input).map(Fact::Moment),
            6 => Term::take(input).map(Fact::Term),
            7 => CodeName::take(input).map(Fact::Name),
            _ => Err(Error::TooNew),
        }
    }
}

/// Flags by name, with their values.
impl Wire<BTreeMap<String, String>> for Plain {
    fn put(flags: &BTreeMap<String, String>, out: &mut Writer) {
        Int::put(&flags.len(), out);
        for (name, value) in flags {
            FlagName::put(name, out);
            Quotation::put(value, out);
        }
    }

    fn take(input: &mut Reader) -> Result<BTreeMap<String, String>, Error> {
        let flags = input.list(|input| Ok((FlagName::take(input)?, Quotation::take(input)?)))?;
        Ok(flags.into_iter().collect())
    }
}

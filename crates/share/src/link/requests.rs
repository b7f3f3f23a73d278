//! What a link holds of slow requests.

use std::marker::PhantomData;

use pausetrail_link::*;
use pausetrail_report::{Basis, RequestReading, RequestWaits, RequestsView, SlowRequest};

pub(super) struct Requests;

records! { Requests;
    RequestsView {
        conclusion: Plain,
        requests: Int,
        usual: Time,
        slow: Int,
        uncovered: Int,
        overlapping: Int,
        explained: Int,
        explained_by_gc: Int,
        explained_by_chance: Ratio,
        sees_safepoints: Bit,
        reading: Requests,
        better_shift: Maybe<Time>,
        rows: List<Requests>,
        stopped_share: Since2<Maybe<Ratio>>,
        waits: Since2<Maybe<Requests>>,
        .. others
    }
    RequestReading {
        stamp: Based<Plain>,
        unit: Based<Plain>,
        utc_offset_secs: Based<Signed>,
        skew: Based<Time>,
        slow: Based<Time>,
        jvm_start: Maybe<Time>,
        whole_seconds: Bit,
    }
    RequestWaits { site: CodeName, explained: Int, explained_by_chance: Ratio, }
    SlowRequest {
        span: Time,
        stops: Int,
        stopped: Time,
        main_stop: Maybe<Term>,
        explained: Bit,
        location: Maybe<Plain>,
    }
}

/// A value and where it came from.
struct Based<W>(PhantomData<W>);

impl<T, W: Wire<T>> Wire<(T, Basis)> for Based<W> {
    fn put((value, basis): &(T, Basis), out: &mut Writer) {
        W::put(value, out);
        Plain::put(basis, out);
    }

    fn take(input: &mut Reader) -> Result<(T, Basis), Error> {
        Ok((W::take(input)?, Plain::take(input)?))
    }
}

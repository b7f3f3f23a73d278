//! What a link holds of counters, recordings, histograms and slow requests.

use std::marker::PhantomData;

use pausetrail_report::*;

use super::{Term, V1};
use crate::link::Error;
use crate::link::privacy::CodeName;
use crate::link::wire::{
    Bit, Int, List, Maybe, Ratio, Reader, Signed, Size, Time, Wire, Writer, records,
};

records! { V1;
    EvidenceView {
        counters: List<V1>,
        cross_check: List<V1>,
        observer: List<V1>,
        stacks: List<V1>,
        histogram: Maybe<V1>,
        .. others
    }
    CounterWindow {
        layer: V1,
        readings: Int,
        length: Maybe<Time>,
        needs_interval: Bit,
        has_times: Bit,
        counters: List<V1>,
        spaces: List<V1>,
        causes: List<V1>,
        location: V1,
    }
    CounterRow { name: Term, counts: V1, count: Int, time: Time, }
    SpaceRow {
        space: V1,
        first: Ratio,
        last: Ratio,
        lowest: Ratio,
        highest: Ratio,
        last_used: Maybe<Size>,
    }
    CauseCount { cause: Term, count: Int, }
    CrossCheck {
        layer: V1,
        counter: V1,
        implied_count: Int,
        implied_time: Maybe<Time>,
        agreement: V1,
    }
    ObserverRow { layer: V1, shown_as: Term, count: Int, time: Time, location: V1, }
    StackAnswer { question: V1, samples: Int, circumstantial: Bit, rows: List<V1>, }
    StackRow {
        subject: CodeName,
        frames: List<CodeName>,
        samples: Int,
        weight: Maybe<Size>,
        share: Ratio,
    }
    HistogramView {
        histograms: Int,
        size: Size,
        cut_short: Bit,
        largest: List<V1>,
        grown: List<V1>,
        first_size: Size,
        first: V1,
        last: V1,
    }
    ClassRow { class: CodeName, instances: Int, size: Size, }

    RequestsView {
        conclusion: V1,
        requests: Int,
        usual: Time,
        slow: Int,
        uncovered: Int,
        overlapping: Int,
        explained: Int,
        explained_by_gc: Int,
        explained_by_chance: Ratio,
        sees_safepoints: Bit,
        reading: V1,
        better_shift: Maybe<Time>,
        rows: List<V1>,
        .. others
    }
    RequestReading {
        stamp: Based<V1>,
        unit: Based<V1>,
        utc_offset_secs: Based<Signed>,
        skew: Based<Time>,
        slow: Based<Time>,
        jvm_start: Maybe<Time>,
        whole_seconds: Bit,
    }
    SlowRequest {
        span: Time,
        stops: Int,
        stopped: Time,
        main_stop: Maybe<Term>,
        explained: Bit,
        location: Maybe<V1>,
    }
}

/// A value and where it came from.
struct Based<W>(PhantomData<W>);

impl<T, W: Wire<T>> Wire<(T, Basis)> for Based<W> {
    fn put((value, basis): &(T, Basis), out: &mut Writer) {
        W::put(value, out);
        V1::put(basis, out);
    }

    fn take(input: &mut Reader) -> Result<(T, Basis), Error> {
        Ok((W::take(input)?, V1::take(input)?))
    }
}

//! What the findings about growth and a lack of room share.

use crate::findings::prelude::*;

/// What a heap with too little room for its live data leads to.
pub(super) const SYMPTOMS_OF_A_FULL_HEAP: &[FindingId] = &[
    HeapExhaustion,
    HeapResizing,
    PrematurePromotion,
    EvacuationFailure,
    PromotionFailure,
    PromotionGuarantee,
    ConcurrentModeFailure,
    FullGcFallback,
    AbortedMarking,
    AllocationStall,
    AllocationPacing,
    DegeneratedGc,
    ConstantMarking,
    LongPauses,
    GcOverhead,
    OomHeap,
    OomGcOverhead,
];

/// Such as "from 12 to 61 MiB in 40 s".
pub(super) fn from_to(first: Bytes, last: Bytes, over: Option<Nanos>) -> String {
    let (first, last) = (first.to_string(), last.to_string());
    let unit = last.find(' ').map_or("", |at| &last[at..]);
    let over = phrase(" in ", over);
    format!("from {} to {last}{over}", first.strip_suffix(unit).unwrap_or(&first))
}

/// Growth in the unit of time that suits how long it was watched, such as "70 MiB an hour".
pub(super) fn pace(growth: Bytes, over: Nanos) -> Option<String> {
    const UNITS: [(f64, &str); 4] =
        [(86_400.0, "a day"), (3_600.0, "an hour"), (60.0, "a minute"), (1.0, "a second")];
    let (secs, unit) = UNITS.into_iter().find(|&(secs, _)| secs <= over.secs().max(1.0))?;
    Some(format!("{} {unit}", growth.per_second(over.scaled(1.0 / secs))?))
}

/// A forecast, to the two figures that it is good for at best.
pub(super) fn about(time: Nanos) -> Nanos {
    let secs = time.secs().max(1.0);
    let unit = match secs {
        ..120.0 => 1.0,
        ..7_200.0 => 60.0,
        ..172_800.0 => 3_600.0,
        _ => 86_400.0,
    };
    let step = unit * if secs / unit >= 30.0 { 5.0 } else { 1.0 };
    Nanos::from_secs_f64((secs / step).round() * step)
}

/// Such as "in about 30 days", or "in 20 min to 45 min".
pub(super) fn forecast(soonest: Nanos, latest: Nanos) -> String {
    match latest > soonest.scaled(1.3) && about(soonest) != about(latest) {
        true => format!("in {} to {}", about(soonest), about(latest)),
        false => format!("in about {}", about(soonest)),
    }
}

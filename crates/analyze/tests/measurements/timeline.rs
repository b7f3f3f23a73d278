use pausetrail_report::MarkerKind;

use crate::{jvm, span, young};

#[test]
fn no_spike_is_lost_when_pauses_outnumber_columns() {
    let timeline = jvm(&young(1..20_001, |id| if id == 7777 { 900.0 } else { 5.0 })).timeline;
    let points = &timeline.pauses[0].points;
    assert!(timeline.reduced && points.len() <= 1002);
    let spikes: Vec<_> =
        points.iter().filter(|it| it.1.millis() == 900.0).map(|it| it.0.secs()).collect();
    assert_eq!(spikes, [7777.0]);
    assert_eq!(timeline.pause_histogram.iter().map(|bin| bin.count).sum::<u64>(), 20_000);
}

#[test]
fn missing_collections_are_marked_as_a_gap() {
    let markers = jvm(&(young(10..20, |_| 10.0) + &young(500..510, |_| 10.0))).timeline.markers;
    let markers: Vec<_> = markers.iter().map(|marker| (marker.kind, marker.span)).collect();
    assert_eq!(markers, [(MarkerKind::Gap, span(19.01, 500.0))]);
}

#[test]
fn metaspace_that_zgc_rounds_to_zero_is_not_charted() {
    let points = |used: u32| {
        let log = format!(
            "[1.000s][info][gc,start] GC(0) Garbage Collection (Warmup)\n\
             [1.100s][info][gc,metaspace] GC(0) Metaspace: {used}M used, 4M committed, 1088M reserved\n\
             [1.100s][info][gc] GC(0) Garbage Collection (Warmup) 26M(10%)->12M(5%)\n"
        );
        jvm(&log).timeline.metaspace.len()
    };
    assert_eq!([points(0), points(3)], [0, 1]);
}

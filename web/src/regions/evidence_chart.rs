//! The chart of the first screen.

use leptos::prelude::*;
use pausetrail_chart::Track;
use pausetrail_model::Span;
use pausetrail_report::document::Plot;

use crate::workbench::{Bench, Chart, Swatch};

pub(super) fn evidence_chart(plot: Plot, marked: Option<Span>) -> AnyView {
    let (bench, track) = (Bench::get(), Track::from(plot));
    let layout = Callback::new(move |width| {
        let format = bench.format();
        bench.jvm(|jvm| {
            let axis = format.axis(jvm.timeline.span, width);
            track.evidence(jvm, marked, format, width).above(axis)
        })
    });
    let label = Signal::derive(move || bench.jvm(|jvm| track.summary(jvm)));
    let legend = move || {
        let all = bench.jvm(|jvm| track.main_series(jvm)).into_iter();
        all.map(|series| view! { <li><Swatch series/>{series.label()}</li> }).collect_view()
    };
    view! {
        <figure class="evidence-chart">
            <figcaption><span>{track.title()}</span><ul class="legend">{legend}</ul></figcaption>
            <Chart layout label />
        </figure>
    }
    .into_any()
}

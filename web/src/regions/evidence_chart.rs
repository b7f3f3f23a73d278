//! The chart of the first screen.

use leptos::prelude::*;
use pausetrail_chart::Track;
use pausetrail_model::Span;
use pausetrail_report::document::Plot;

use crate::app::App;
use crate::workbench::{Chart, legend};

pub(super) fn evidence_chart(plot: Plot, marked: Option<Span>) -> AnyView {
    let (app, track) = (App::get(), Track::from(plot));
    let layout = Callback::new(move |width| {
        let format = app.format();
        app.jvm(|jvm| {
            let axis = format.axis(jvm.timeline.span, width);
            track.evidence(jvm, marked, format, width).above(axis)
        })
    });
    let label = Signal::derive(move || app.jvm(|jvm| track.summary(jvm)));
    let legend = move || legend(app.jvm(|jvm| track.main_series(jvm)));
    view! {
        <figure class="evidence-chart">
            <figcaption><span>{track.title()}</span><ul class="legend">{legend}{marked.map(|_| view! { <li class="marked">"The trouble"</li> })}</ul></figcaption>
            <Chart layout label />
        </figure>
    }
    .into_any()
}

//! The histograms of causes.

use leptos::prelude::*;
use pausetrail_chart::CauseMeasure;

use super::Bench;
use super::chart::{Chart, Swatch};

/// The causes of the JVM in focus, by count and by paused time. A bar leads to its events.
#[component]
pub(crate) fn CausesChart() -> impl IntoView {
    let bench = Bench::get();
    let on_pick = Callback::new(move |index: usize| {
        if let Some(cause) = bench.jvm(|jvm| jvm.causes.get(index).cloned()) {
            bench.list_events(cause.events());
        }
    });
    let chart = move |measure: CauseMeasure| {
        let layout =
            Callback::new(move |width| bench.jvm(|jvm| measure.figure(&jvm.causes, width)));
        let label = Signal::derive(move || bench.jvm(|jvm| measure.summary(&jvm.causes)));
        view! {
            <figure>
                <figcaption>{measure.title()}</figcaption>
                <Chart layout label on_pick/>
            </figure>
        }
    };
    let legend = move || {
        let all = bench.jvm(|jvm| CauseMeasure::Count.series(&jvm.causes)).into_iter();
        all.map(|series| view! { <li><Swatch series/>{series.label()}</li> }).collect_view()
    };
    view! {
        <div class="side-by-side" hidden=move || bench.jvm(|jvm| jvm.causes.is_empty())>{CauseMeasure::ALL.map(chart).collect_view()}</div>
        <ul class="legend">{legend}</ul>
    }
}

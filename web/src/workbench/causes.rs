//! The histograms of causes.

use leptos::prelude::*;
use pausetrail_chart::CauseMeasure;

use super::chart::{Chart, legend};
use crate::app::App;

/// The causes of the JVM in focus, by count and by paused time. A bar leads to its events.
#[component]
pub(crate) fn CausesChart() -> impl IntoView {
    let app = App::get();
    let on_pick = Callback::new(move |index: usize| {
        if let Some(cause) = app.jvm(|jvm| jvm.causes.get(index).cloned()) {
            app.list_events(cause.events());
        }
    });
    let chart = move |measure: CauseMeasure| {
        let layout = Callback::new(move |width| app.jvm(|jvm| measure.figure(&jvm.causes, width)));
        let label = Signal::derive(move || app.jvm(|jvm| measure.summary(&jvm.causes)));
        view! {
            <figure>
                <figcaption>{measure.title()}</figcaption>
                <Chart layout label on_pick/>
            </figure>
        }
    };
    let legend = move || legend(app.jvm(|jvm| CauseMeasure::Count.series(&jvm.causes)));
    view! {
        <div class="side-by-side" hidden=move || app.jvm(|jvm| jvm.causes.is_empty())>{CauseMeasure::ALL.map(chart).collect_view()}</div>
        <ul class="legend">{legend}</ul>
    }
}

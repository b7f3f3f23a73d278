//! The Timeline region: tracks on one axis, where the range for the whole page is chosen.

mod surface;
mod toolbar;
mod tracks;

use leptos::prelude::*;
use pausetrail_analyze::document::REGIONS;
use pausetrail_chart::{DataTable, Track, histogram, histogram_summary, histogram_table};
use pausetrail_model::PauseKind;
use pausetrail_report::document::Table;
use pausetrail_report::{EventKind, EventQuery, JvmReport};

use self::toolbar::{Toolbar, Trail};
pub(super) use self::tracks::track_of;
use self::tracks::{Overview, Tracks};
use super::TIMELINE;
use super::chart::Chart;
use crate::app::App;
use crate::regions;
use crate::ui::Region;

#[component]
pub(crate) fn Timeline() -> impl IntoView {
    let app = App::get();
    let tracks = tracks_so_far(app);
    let has_tracks = Memo::new(move |_| !tracks.read().is_empty());
    let charts = move || {
        view! {
            <div class="stack" aria-busy=move || app.is_busy().to_string()>
                <Toolbar/>
                <Trail/>
                <Overview/>
                <Tracks tracks/>
                <PauseLengths/>
                <Data/>
            </div>
        }
    };
    let reason = move || described(app);
    view! {
        <Region id=TIMELINE title="Timeline" about="What happened when?">
            {move || if has_tracks.get() { charts().into_any() } else { reason.into_any() }}
        </Region>
    }
}

/// A track that a zoom leaves empty keeps its place, or the others would jump under the pointer.
fn tracks_so_far(app: App) -> Memo<Vec<Track>> {
    Memo::new(move |earlier: Option<&Vec<Track>>| {
        let zoomed = app.jvm(|jvm| jvm.window.is_some());
        let kept = earlier.filter(|_| zoomed).cloned().unwrap_or_default();
        let present = app.jvm(|jvm| Track::present(&jvm.timeline));
        Track::ALL.into_iter().filter(|it| present.contains(it) || kept.contains(it)).collect()
    })
}

pub(super) fn pause_kinds() -> Vec<EventKind> {
    PauseKind::ALL.map(EventKind::Pause).into()
}

#[component]
fn PauseLengths() -> impl IntoView {
    let app = App::get();
    let bins = Memo::new(move |_| app.jvm(|jvm| jvm.timeline.pause_histogram.clone()));
    let layout = Callback::new(move |width| histogram(&bins.read(), width));
    let label = Signal::derive(move || histogram_summary(&bins.read()));
    let on_pick = Callback::new(move |index: usize| {
        let Some(bin) = bins.read_untracked().get(index).copied() else { return };
        let (at_least, shorter_than) = (Some(bin.from), Some(bin.to));
        let all = EventQuery::default();
        app.list_events(EventQuery { kinds: pause_kinds(), at_least, shorter_than, ..all });
    });
    view! {
        <div class="side-by-side pause-lengths" hidden=move || bins.read().is_empty()>
            <figure>
                <figcaption>"Pause lengths " <span class="summary">{label}</span></figcaption>
                <Chart layout label on_pick/>
            </figure>
            {described(app)}
        </div>
    }
}

/// What the report says of the timeline, beside its charts.
fn described(app: App) -> AnyView {
    let region = REGIONS.iter().find(|region| region.id == TIMELINE);
    region.map(|region| regions::contents(app, region.describe)).into_any()
}

/// A table for each chart. They are built only while they are on show.
#[component]
fn Data() -> impl IntoView {
    let (app, open) = (App::get(), RwSignal::new(false));
    let tables = move |JvmReport { timeline, .. }: &JvmReport| {
        let tracks = Track::present(timeline).into_iter();
        let mut tables: Vec<_> = tracks.map(|track| track.table(timeline, app.format())).collect();
        tables.push(histogram_table(&timeline.pause_histogram));
        tables.retain(|table| !table.rows.is_empty());
        tables
    };
    view! {
        <details on:toggle=move |_| open.update(|open| *open = !*open)>
            <summary class="muted small">"The charts as tables"</summary>
            <div class="side-by-side">
                {move || open.get().then(|| app.jvm(tables).into_iter().map(data_table).collect_view())}
            </div>
        </details>
    }
}

fn data_table(DataTable { caption, head, rows }: DataTable) -> impl IntoView {
    let columns = head.iter().enumerate();
    let table = columns.fold(Table::of(&caption, &rows), |table, (at, title)| {
        table.column(title, at > 0, &|row| row.get(at).into())
    });
    let table = regions::blocks(App::get(), &[table.block()]);
    view! { <figure class="data-table"><figcaption>{caption}</figcaption>{table}</figure> }
}

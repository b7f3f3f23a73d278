//! The stack of tracks with their legends, and the overview strip.

use leptos::prelude::*;
use leptos::task::spawn_local;
use pausetrail_chart::{Sample, Series, Track, overview};
use pausetrail_model::PauseKind;
use pausetrail_report::EventKind;

use super::surface::{Pointer, Surface, band};
use crate::app::App;
use crate::investigation::Step;
use crate::protocol::{ListEvents, instant};
use crate::scroll;
use crate::workbench::chart::{Chart, Swatch};
use crate::workbench::keys::selected_span;
use crate::workbench::range;

/// How many pixels from the pointer a point may be and still be meant.
const REACH: f64 = 6.0;

/// The whole run, and where in it the range is. A click moves the range.
#[component]
pub(super) fn Overview() -> impl IntoView {
    let (app, pointer) = (App::get(), Pointer::new(App::whole));
    let layout = Callback::new(move |width| app.jvm(|jvm| overview(jvm, width)));
    let label = Signal::derive(move || {
        format!("The longest pauses of the whole run, {}.", app.format().span(app.whole()))
    });
    let on_click = Callback::new(move |()| {
        if let Some(moment) = pointer.moment() {
            app.zoom(range::centred(moment, app.range().length()), Step::Gradual);
        }
    });
    let window = Signal::derive(move || Some(app.range()).filter(|&it| it != app.whole()));
    view! {
        <div class="overview" hidden=move || app.jvm(|jvm| jvm.timeline.overview.is_empty())>
            <Surface pointer on_click>
                <Chart layout label/>
                {band("window", pointer, window)}
            </Surface>
        </div>
    }
}

#[component]
pub(super) fn Tracks(tracks: Memo<Vec<Track>>) -> impl IntoView {
    let app = App::get();
    let drawn = |app: App| app.jvm(|jvm| jvm.timeline.span);
    let (pointer, pressed) = (Pointer::new(drawn), StoredValue::new(Vec::new()));
    let on_click = Callback::new(move |()| open_event(app, pointer, &pressed.read_value()));
    let row = move |track: Track| {
        let is_present = Memo::new(move |_| tracks.read().contains(&track));
        move || is_present.get().then(|| view! { <TrackRow track pointer pressed/> })
    };
    let layout = Callback::new(move |width| app.format().axis(drawn(app), width));
    let label = Signal::derive(move || format!("Time axis: {}.", app.format().span(drawn(app))));
    let selected = Signal::derive(move || selected_span(app)?.intersection(drawn(app)));
    view! {
        <div class="tracks">
            <Surface pointer on_click>
                {Track::ALL.map(row).collect_view()}
                <Chart layout label on:pointerdown=move |_| pressed.set_value(Vec::new())/>
                {band("selected", pointer, selected)}
            </Surface>
        </div>
    }
}

/// Selects the longest event of these series under the pointer. A size or a marker leads to a pause.
fn open_event(app: App, pointer: Pointer, pressed: &[Series]) {
    let candidates = match pressed.first() {
        Some(&series) if kind_of(series).is_none() => PauseKind::ALL.map(Series::Pause).into(),
        _ => pressed.to_vec(),
    };
    let near = |series| Some((kind_of(series)?, sample_at(app, pointer, series)?.span));
    let longest = candidates.into_iter().filter_map(near).max_by_key(|(_, span)| span.length());
    let Some((kind, span)) = longest else { return };
    let call = ListEvents::longest(app.focus.get(), instant(span.from), vec![kind]);
    spawn_local(async move {
        if let Some(event) = app.analysis.call(call).await.ok().and_then(|mut it| it.rows.pop()) {
            app.select_event(event);
            scroll::keep_in_sight(&track_of(kind));
        }
    });
}

#[component]
fn TrackRow(track: Track, pointer: Pointer, pressed: StoredValue<Vec<Series>>) -> impl IntoView {
    let app = App::get();
    let legend = Memo::new(move |_| app.jvm(|jvm| track.series(&jvm.timeline)));
    let chosen = RwSignal::new(None::<Series>);
    let isolated = Memo::new(move |_| chosen.get().filter(|series| legend.read().contains(series)));
    let shown = move || isolated.get().map_or_else(|| legend.get(), |series| vec![series]);
    let layout = Callback::new(move |width| {
        app.jvm(|jvm| track.figure(&jvm.timeline, &shown(), app.format(), width))
    });
    let summary = Memo::new(move |_| app.jvm(|jvm| track.summary(jvm)));
    let label = Signal::derive(move || format!("{}. {}", track.title(), summary.read()));
    let entry = move |series: Series| {
        let is_alone = move || isolated.get() == Some(series);
        view! {
            <li>
                <button
                    type="button"
                    title="Show this series alone"
                    aria-pressed=move || is_alone().to_string()
                    class:dimmed=move || isolated.read().is_some() && !is_alone()
                    on:click=move |_| chosen.set((!is_alone()).then_some(series))
                >
                    <Swatch series/>
                    {series.label()}
                    <span class="value">{move || sample_at(app, pointer, series).map(|it| series.show(it))}</span>
                </button>
            </li>
        }
    };
    view! {
        <figure class="track" id=track_id(track) on:pointerdown=move |_| pressed.set_value(shown())>
            <figcaption>
                <span>{track.title()} " " <span class="summary">{summary}</span></span>
                <ul class="legend">{move || legend.get().into_iter().map(entry).collect_view()}</ul>
            </figcaption>
            <Chart layout label/>
        </figure>
    }
}

fn sample_at(app: App, pointer: Pointer, series: Series) -> Option<Sample> {
    let (moment, reach) = (pointer.moment()?, pointer.scale.get().length(REACH));
    app.jvm(|jvm| series.sample_near(&jvm.timeline, moment, reach))
}

fn track_id(track: Track) -> String {
    format!("track-{}", track as usize)
}

/// The id of the track that draws this kind of event.
pub(in crate::workbench) fn track_of(kind: EventKind) -> String {
    track_id(match kind {
        EventKind::Pause(_) => Track::Pauses,
        EventKind::Cycle => Track::Cycles,
        EventKind::Safepoint | EventKind::Stall => Track::Waits,
    })
}

fn kind_of(series: Series) -> Option<EventKind> {
    match series {
        Series::Pause(kind) => Some(EventKind::Pause(kind)),
        Series::Cycle(_) => Some(EventKind::Cycle),
        Series::TimeToSafepoint => Some(EventKind::Safepoint),
        Series::Stall => Some(EventKind::Stall),
        _ => None,
    }
}

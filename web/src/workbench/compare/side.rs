//! One side of a comparison. Until it is pinned or given a log, it follows the page.

use leptos::prelude::*;
use pausetrail_chart::{TimeFormat, Track, sparkline};
use pausetrail_report::{JvmReport, ReportClock};
use web_sys::ClipboardEvent;

use crate::app::App;
use crate::input::{chosen_files, give_to_side, paste_to_side};
use crate::investigation::{Action, Compared, Side};
use crate::workbench::chart::Chart;
use crate::{focus, ui};

#[component]
pub(super) fn SideCard(side: Side) -> impl IntoView {
    let app = App::get();
    let name = if side == Side::Before { "Before" } else { "After" };
    let analysis = app.side_analyses[side as usize];
    let compared = Memo::new(move |_| app.compared.read()[side as usize].clone());
    let origin = move || match (analysis.progress.get(), compared.get()) {
        (Some(progress), _) => format!("reading, {}", progress.share()),
        (_, Compared::Log { .. }) => "another log".to_owned(),
        (_, Compared::Pinned(_)) => "pinned".to_owned(),
        (_, Compared::FollowsPage) => "follows the page".to_owned(),
    };
    let describe = move |jvm: &JvmReport| {
        let format =
            TimeFormat { clock: ReportClock { shown: app.clock.get().into(), ..jvm.clock } };
        format!("{}, {}", jvm.name(), format.span(jvm.timeline.span))
    };
    let layout =
        Callback::new(move |width| of_jvm(app, side, |jvm| sparkline(&jvm.timeline, width)));
    let label = Signal::derive(move || of_jvm(app, side, |jvm| Track::Heap.summary(jvm)));
    let set = move |compared| app.act(Action::Compare(side, compared));
    let on_paste = move |event: ClipboardEvent| {
        event.prevent_default();
        if let Some(text) = event.clipboard_data().and_then(|data| data.get_data("text").ok()) {
            paste_to_side(app, side, &text.into());
        }
    };
    let choose = move |event| give_to_side(app, side, chosen_files(&event_target(&event)));
    let clear = move || {
        focus::give_to_id(name);
        set(Compared::FollowsPage);
    };
    view! {
        <div class="side stack" id=name role="group" aria-label=name>
            <h3>{name} " " <span class="summary">{origin}</span></h3>
            <p class="small">{move || of_jvm(app, side, describe)}</p>
            <Chart layout label/>
            <JvmChoice side/>
            <div class="controls">
                {ui::button("", "Pin this range", move || app.report().map(Compared::Pinned).into_iter().for_each(set))}
                <label class="button">
                    "Choose a log"
                    <input type="file" class="unseen" multiple on:change=choose />
                </label>
                <input
                    type="text"
                    aria-label=format!("Paste the {} log", name.to_lowercase())
                    placeholder="or paste one here"
                    on:paste=on_paste
                />
                {move || (compared.get() != Compared::FollowsPage).then(|| ui::button("quiet", "Clear", clear))}
            </div>
            {move || analysis.failure.get().map(ui::complaint)}
        </div>
    }
}

fn of_jvm<T: Default>(app: App, side: Side, read: impl FnOnce(&JvmReport) -> T) -> T {
    app.side_report(side).and_then(|report| report.focused().map(read)).unwrap_or_default()
}

/// Offered when the side's own log holds several JVMs.
#[component]
fn JvmChoice(side: Side) -> impl IntoView {
    let app = App::get();
    let report =
        move || app.side_analyses[side as usize].report.get().filter(|it| it.jvms.len() > 1);
    let options = move || {
        let report = report()?;
        let option = |(index, jvm): (usize, &JvmReport)| {
            view! { <option value=index prop:selected=index == report.focus>{jvm.name()}</option> }
        };
        Some(report.jvms.iter().enumerate().map(option).collect_view())
    };
    let choose = move |jvm: Option<usize>| {
        if let Compared::Log { sources, .. } = app.compared.get_untracked()[side as usize].clone() {
            app.act(Action::Compare(side, Compared::Log { sources, jvm }));
        }
    };
    view! {
        <select
            aria-label="JVM to compare"
            hidden=move || report().is_none()
            on:change:target=move |event| choose(event.target().value().parse().ok())
        >
            {options}
        </select>
    }
}

//! Each kind of OutOfMemoryError in the input, and what to do first.

use leptos::prelude::*;
use pausetrail_model::plural;
use pausetrail_report::{JvmReport, OomTriage, Report};

use super::chains;
use crate::app::App;
use crate::ui::{self, Region};
use crate::workbench;

#[component]
pub(crate) fn Ooms() -> impl IntoView {
    view! {
        <Region id="ooms" title="OOM triage" about="What ran out, and the first step">
            {App::get().draw(ooms)}
        </Region>
    }
}

fn ooms(app: App, _: &Report, jvm: &JvmReport) -> AnyView {
    match &jvm.empty.ooms {
        Some(empty) => ui::empty_reason(empty),
        None => ui::block("stack", jvm.ooms.iter().map(|it| oom(app, jvm, it)).collect()),
    }
}

fn oom(app: App, jvm: &JvmReport, oom: &OomTriage) -> AnyView {
    let chain = oom.chain.and_then(|index| Some((index, jvm.chains.get(index)?)));
    let chain = chain.map(|(index, chain)| {
        ui::button("lead", &chain.title, move || workbench::reveal(&chains::anchor(index)))
    });
    let rows = [
        ("Points at", Some(oom.points_at.clone().into_any())),
        ("First step", Some(ui::step(&oom.first_step))),
        ("Automatic heap dump", Some(oom.heap_dump.clone().into_any())),
        ("Led to by", chain),
        ("Seen", Some(sighting(app, jvm, oom))),
    ];
    let rows = rows.into_iter().filter_map(|(term, said)| Some((term, said?))).collect();
    ui::block("oom stack", vec![ui::heading(&oom.title), ui::definitions("terms", rows)])
}

fn sighting(app: App, jvm: &JvmReport, oom: &OomTriage) -> AnyView {
    let at = oom.first_at.filter(|_| jvm.clock.is_timed());
    let at = at.map(|at| format!(", {}", app.time_label(jvm.clock, at)));
    let thread = oom.thread.as_ref().map(|thread| format!(", in thread {thread}"));
    let frames = oom.frames.iter().map(|frame| format!("  at {frame}"));
    let trace: Vec<String> = oom.message.iter().cloned().chain(frames).collect();
    let times = match oom.count {
        1 => "Once, at ".to_owned(),
        count => format!("{}, first at ", plural(count, "time")),
    };
    view! {
        <p>{times}{ui::place(app, &oom.location)}{at}{thread}</p>
        {(!trace.is_empty()).then(|| ui::code(&trace.join("\n")))}
    }
    .into_any()
}

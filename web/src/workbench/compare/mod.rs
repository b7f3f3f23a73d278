//! Before and after: two inputs, two JVMs or two ranges.

mod side;

use leptos::prelude::*;
use pausetrail_analyze::{compare, document};

use self::side::{Side, SideCard};
use super::Bench;
use crate::regions;
use crate::ui::Region;

#[component]
pub(crate) fn Compare() -> impl IntoView {
    let app = Bench::get().app;
    let [before, after] = [Side::new(app, "Before"), Side::new(app, "After")];
    Effect::new(move || {
        app.slot.opened.track();
        before.clear();
        after.clear();
    });
    Effect::new(move || {
        let sides = before.report().zip(after.report()).filter(|_| before.differs_from(after));
        app.comparison.set(sides.map(|(before, after)| compare(&before, &after)));
    });
    on_cleanup(move || app.comparison.set(None));
    let carried = move || app.report()?.comparison.clone();
    let show = move |it| regions::blocks(app, &document::comparison(&it));
    let outcome = move || app.comparison.get().or_else(carried).map(show);
    let is_carried = move || app.comparison.read().is_none() && carried().is_some();
    let hint = move || match (is_carried(), app.comparison.read().is_some()) {
        (true, _) => "This comparison came with the report.",
        (_, true) => "Counts are turned into rates, so the sides need not be equally long.",
        _ if before.is_set() || after.is_set() => {
            "Now zoom to another range, switch JVM, or give the other side a log."
        }
        _ => "Give one side another log, or pin this range and then zoom to another.",
    };
    view! {
        <Region id="compare" title="Compare" about="Did the fix work?">
            <p class="muted">{hint}</p>
            <div class="side-by-side" hidden=is_carried><SideCard side=before/><SideCard side=after/></div>
            {outcome}
        </Region>
    }
}

//! Before and after: two inputs, two JVMs or two ranges.

mod side;

use leptos::prelude::*;
use pausetrail_analyze::document;
use pausetrail_report::document::Block;
use pausetrail_report::{FindingId, Report};

use self::side::SideCard;
use crate::app::App;
use crate::investigation::{Compared, Side};
use crate::regions;
use crate::ui::Region;

#[component]
pub(crate) fn Compare() -> impl IntoView {
    let app = App::get();
    let carried = move || app.report()?.comparison.clone();
    let show = move |it| regions::blocks(app, &document::comparison(&it));
    let outcome = move || app.comparison.get().or_else(carried).map(show);
    let open_leak = move || Some(regions::blocks(app, &leak_not_gone(&app.open_leak()?)?));
    let is_carried = move || app.comparison.read().is_none() && carried().is_some();
    let hint = move || match (is_carried(), app.comparison.read().is_some()) {
        (true, _) => "This comparison came with the report.",
        (_, true) => "Counts are turned into rates, so the sides need not be equally long.",
        _ if app.compared.read().iter().any(|side| *side != Compared::FollowsPage) => {
            "Now zoom to another range, switch JVM, or give the other side a log."
        }
        _ => "Give one side another log, or pin this range and then zoom to another.",
    };
    view! {
        <Region id="compare" title="Compare" about="Did the fix work?">
            <p class="muted">{hint}</p>
            <div class="side-by-side" hidden=is_carried><SideCard side=Side::Before/><SideCard side=Side::After/></div>
            {open_leak}
            {outcome}
        </Region>
    }
}

/// The Verdict region is of the page's own input alone, so this finding is told here.
fn leak_not_gone(after: &Report) -> Option<[Block; 3]> {
    let finding = after.findings.iter().find(|finding| finding.id == FindingId::LeakNotGone)?;
    let steps = Block::Steps(finding.next_steps.clone());
    Some([Block::Subheading(finding.title.clone()), Block::paragraph(&finding.seen), steps])
}

//! The empty page.

use leptos::prelude::*;
use pausetrail_analyze::ways_to_log;

use crate::input::Examples;
use crate::sharing::SavedRecords;
use crate::ui;

pub(super) fn introduction() -> AnyView {
    // The shell in index.html says it first.
    let words = document().get_element_by_id("introduction").map(|it| it.inner_html());
    view! { <div class="introduction" inner_html=words></div> }.into_any()
}

pub(super) fn guidance() -> AnyView {
    let logging = ways_to_log().into_iter().map(|(whom, how)| (whom, ui::command(how)));
    view! {
        <div class="guidance stack">
            <p class="muted small">
                "It reads GC and safepoint logs of HotSpot, JDK 6 to 25, as kubectl, journald or a log platform left them; "
                "errors and crash files; heap and thread dumps; jstat, JMX, JFR and class histograms; native memory; "
                "request logs; archives; a saved report."
            </p>
            <p class="muted small">
                "Followed a link and landed on this empty page? A login can drop the part after #, so paste the whole link into the box."
            </p>
            <h3>"Try a real JVM's output"</h3>
            <Examples />
            <SavedRecords />
            <h3>"Get a good log"</h3>
            {ui::definitions("terms", logging.collect())}
        </div>
    }
    .into_any()
}

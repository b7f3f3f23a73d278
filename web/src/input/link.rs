//! A report in the page's own address.

use leptos::ev;
use leptos::prelude::*;
use pausetrail_share::link;

use super::sources::Sources;
use crate::browser;
use crate::engine::{Failure, Input, Slot};

const NAME: &str = "received report";

/// Opens the link in the address, now and when it changes. Once other input takes its place, the
/// address stops claiming to be that report.
pub(crate) fn follow_address(sources: Sources, slot: Slot) {
    let open = move || {
        let fragment = window().location().hash().unwrap_or_default();
        if link::find_in_text(&fragment).is_some() {
            let blob = browser::blob_of(&fragment.into());
            sources.visit(vec![Input { name: NAME.to_owned(), blob }]);
        } else if !fragment.is_empty() {
            slot.failure.set(Some(Failure::Refused(link::Error::NotALink.to_string())));
        }
    };
    open();
    window_event_listener(ev::hashchange, move |_| open());
    Effect::new(move |was_listed: Option<bool>| {
        let is_listed = sources.listed.read().iter().any(|entry| entry.input.name == NAME);
        if was_listed == Some(true) && !is_listed {
            browser::drop_fragment();
        }
        is_listed
    });
}

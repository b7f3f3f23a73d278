//! The tools for the investigation that follows the verdict.

mod bench;
pub(crate) mod calls;
mod causes;
mod chart;
mod compare;
mod drawer;
mod events;
mod fleet;
mod history;
mod keys;
pub(crate) mod range;
mod time_mode;
mod timeline;

pub(crate) use bench::Bench;
pub(crate) use causes::CausesChart;
pub(crate) use chart::{Chart, Swatch};
pub(crate) use compare::Compare;
pub(crate) use drawer::Drawer;
pub(crate) use events::Events;
pub(crate) use fleet::Fleet;
pub(crate) use history::Step;
pub(crate) use timeline::Timeline;

use crate::app::App;

/// The ids of the regions that drilling down leads to.
pub(crate) const TIMELINE: &str = "timeline";
const EVENTS: &str = "events";

/// Starts listening to the keyboard and to Back and Forward. It comes before any view.
pub(crate) fn install() {
    keys::listen(Bench::provide(App::get()));
}

/// Scrolls to the element with this id.
pub(crate) fn reveal(id: &str) {
    if let Some(element) = leptos::prelude::document().get_element_by_id(id) {
        element.scroll_into_view();
    }
}

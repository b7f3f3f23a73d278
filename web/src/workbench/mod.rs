//! The tools for the investigation that follows the verdict.

mod causes;
mod chart;
mod compare;
mod drawer;
mod events;
mod fleet;
mod keys;
pub(crate) mod range;
mod timeline;

pub(crate) use causes::CausesChart;
pub(crate) use chart::{Chart, Swatch, legend};
pub(crate) use compare::Compare;
pub(crate) use drawer::Drawer;
pub(crate) use events::{Events, VISIBLE_ROWS};
pub(crate) use fleet::Fleet;
pub(crate) use timeline::Timeline;

use crate::app::App;

/// The ids of the regions that drilling down leads to.
pub(crate) const TIMELINE: &str = "timeline";
pub(crate) const EVENTS: &str = "events";

/// Starts listening to the keyboard and to the screen. It comes before any view.
pub(crate) fn install(app: App) {
    keys::listen(app);
    chart::provide_pixel_ratio();
}

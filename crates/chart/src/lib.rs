//! Charts of a report.
//!
//! A chart is laid out as a [`Figure`], a list of marks in CSS pixels that knows no backend, theme
//! or screen density. [`Figure::draw`] then paints it on any plotters backend. Only that last step
//! is generic, which keeps the page small.

mod causes;
mod evidence;
#[cfg(feature = "svg")]
mod exhibit;
mod figure;
mod histogram;
mod miniature;
mod paint;
mod palette;
mod reading;
mod series;
mod ticks;
mod time;
mod track;

pub use causes::CauseMeasure;
#[cfg(feature = "svg")]
pub use exhibit::{Exhibit, exhibits};
pub use figure::Figure;
pub use histogram::{histogram, histogram_summary, histogram_table};
pub use miniature::{overview, sparkline};
pub use palette::{Colour, Symbol, Theme};
pub use reading::DataTable;
pub use series::{Sample, Series};
pub use time::{TimeFormat, TimeScale};
pub use track::Track;

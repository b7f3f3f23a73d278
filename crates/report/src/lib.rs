//! The report: all that a view may know. Its JSON form is a public contract.
//!
//! Numbers are measured and words are derived. A field marked *Words* is written by
//! `pausetrail_analyze::narrate` from the report's other fields, so a link need not carry it.
//! A field marked *Private* holds text from the input, which leaves the page only on request.

/// Declares report types with the derives that they all share.
macro_rules! report_types {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        $item
    )*};
}

mod chain;
mod clock;
mod columns;
mod compare;
pub mod document;
mod events;
mod evidence;
mod explanation;
mod finding;
mod finding_id;
mod jvm;
mod memory;
mod metrics;
mod question;
mod report;
mod shared;
mod threads;
mod timeline;
mod views;
mod wording;

pub use chain::*;
pub use clock::*;
pub use columns::*;
pub use compare::*;
pub use events::*;
pub use evidence::*;
pub use explanation::*;
pub use finding::*;
pub use finding_id::*;
pub use jvm::*;
pub use memory::*;
pub use metrics::*;
pub use question::*;
pub use report::*;
pub use shared::*;
pub use threads::*;
pub use timeline::*;
pub use views::*;
pub use wording::*;

//! The report: all that a view may know. Its JSON form is a public contract.
//!
//! Numbers are measured and words are derived. A field marked *Words* is written by
//! `pausetrail_analyze::narrate` from the report's other fields, so a link need not carry it.
//! A field marked *Private* holds text from the input, which leaves the page only on request.

/// Declares report types with the derives that they all share.
///
/// An enum without data is `Copy` and ordered, and JSON has its variants in kebab case. Where
/// each is written `Variant = "words"`, those are its `label`.
macro_rules! report_types {
    () => {};
    (
        $(#[$attribute:meta])*
        pub enum $name:ident { $($(#[$about:meta])* $variant:ident = $label:literal,)* }
        $($rest:tt)*
    ) => {
        impl $name {
            pub fn label(self) -> &'static str {
                match self {
                    $(Self::$variant => $label,)*
                }
            }

            pub fn from_label(label: &str) -> Option<Self> {
                [$(Self::$variant),*].into_iter().find(|variant| variant.label() == label)
            }
        }
        report_types! { $(#[$attribute])* pub enum $name { $($(#[$about])* $variant,)* } $($rest)* }
    };
    (
        $(#[$attribute:meta])*
        pub enum $name:ident { $($(#[$about:meta])* $variant:ident,)* }
        $($rest:tt)*
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "kebab-case")]
        $(#[$attribute])*
        pub enum $name { $($(#[$about])* $variant,)* }
        report_types! { $($rest)* }
    };
    ($item:item $($rest:tt)*) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        $item
        report_types! { $($rest)* }
    };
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

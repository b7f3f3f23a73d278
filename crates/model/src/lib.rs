//! What a JVM did, in terms that owe nothing to the text or recording that told us.
//!
//! A [`Run`] is one JVM's life. What was not recorded is `None` or an empty list, never zero.

mod activity;
mod cause;
mod clock;
mod counters;
mod crash;
mod cycle;
mod evidence;
mod evidence_kind;
pub mod frame;
mod guard;
mod heap;
mod heap_tree;
mod heap_use;
mod jvm;
mod labelled;
mod loss;
mod memory;
mod oom;
mod origin;
mod pause;
mod profile;
mod request;
mod run;
mod safepoint;
mod signal;
mod snapshot;
mod stable_sort;
mod threads;
mod tlab;
mod units;
mod wording;

pub use activity::*;
pub use cause::*;
pub use clock::*;
pub use counters::*;
pub use crash::*;
pub use cycle::*;
pub use evidence::*;
pub use evidence_kind::*;
pub use guard::*;
pub use heap::*;
pub use heap_tree::*;
pub use heap_use::*;
pub use jvm::*;
pub use loss::*;
pub use memory::*;
pub use oom::*;
pub use origin::*;
pub use pause::*;
pub use profile::*;
pub use request::*;
pub use run::*;
pub use safepoint::*;
pub use signal::*;
pub use snapshot::*;
pub use stable_sort::*;
pub use threads::*;
pub use tlab::*;
pub use units::*;
pub use wording::*;

/// Text from the input that many events share, such as a phase, operation or thread name.
pub type Name = std::sync::Arc<str>;

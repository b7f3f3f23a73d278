//! How a link spells values and names. It knows nothing of which sections a report has.
//!
//! A link lives for years in a ticket, so a released spelling never changes. Lists of choices and
//! terms grow at their ends, and a new field goes into a new section, which older pages skip.

mod choices;
mod common;
pub mod frame;
mod privacy;
mod terms;
mod wire;

pub use self::common::Plain;
pub use self::privacy::*;
pub use self::terms::Term;
pub use self::wire::*;

/// The version that links are written in.
pub const VERSION: usize = 2;

/// The most characters in any link.
pub const FULLER_LENGTH: usize = 16_000;

/// How much text from the input the sender lets into a link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Names {
    /// None. Aliases such as `JVM 2` and `file 1` stand in for names.
    #[default]
    Aliases,
    /// The names that the verdict and its findings cite.
    Cited,
    /// All names, and flags, messages, stack frames and unknown lines too.
    All,
}

/// Why a link cannot be opened. Each message is whole, and says what to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("This link holds no report. Copy all of it, with the part after #.")]
    NotALink,
    #[error("This link was cut short. Copy all of it, or ask the sender for it again.")]
    CutShort,
    #[error("This link was altered or damaged on its way. Ask the sender for it again.")]
    Altered,
    #[error("This link was made by a newer version of Pausetrail. Reload the page, or update.")]
    TooNew,
    #[error("This link unpacks to more than the size limit, so Pausetrail did not make it.")]
    TooLarge,
}

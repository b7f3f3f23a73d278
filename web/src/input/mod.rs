//! How input gets into the page, and the list of what is open.

mod files;
mod sources;

pub(crate) use files::chosen_files;
pub(crate) use sources::Sources;

//! How input gets into the page, and the list of what is open.

mod anywhere;
mod examples;
mod files;
mod link;
mod panel;
mod paste;
mod sources;

pub(crate) use anywhere::DropAnywhere;
pub(crate) use examples::Examples;
pub(crate) use files::chosen_files;
pub(crate) use link::follow_address;
pub(crate) use panel::InputPanel;
pub(crate) use sources::Sources;

//! How input gets into the page, and the list of all that the report is made from.

mod anywhere;
mod chips;
mod early;
mod examples;
mod files;
mod intake;
mod messages;
mod panel;
mod paste;

pub(crate) use anywhere::DropAnywhere;
pub(crate) use chips::chip;
pub(crate) use early::take_over;
pub(crate) use examples::Examples;
pub(crate) use files::chosen_files;
pub(crate) use intake::{add_files, give_to_side, paste_to_side};
pub(crate) use panel::InputPanel;

//! The page's side of the workers.

mod analysis;
mod client;
mod follow;
mod holder;

pub(crate) use analysis::Analysis;
pub(crate) use client::warm_up;
pub(crate) use follow::follow;

//! The workbench's calls to the worker.

use crate::worker::Handler;

pub(crate) const CALLS: &[Handler] = &[];

/// What the worker keeps between these calls.
#[derive(Default)]
pub(crate) struct Cache {}

//! The dialects. A new one is a module here and a line in [`DIALECTS`].

use crate::dialect::Dialect;

/// The record that starts first in a line is read first. In a tie, the dialect listed first wins.
pub(crate) const DIALECTS: &[Registration] = &[
    // register::<unified::Unified>(),
];

pub(crate) struct Registration {
    pub locate: fn(&[u8]) -> Option<usize>,
    pub create: fn() -> Box<dyn Dialect>,
}

const fn register<D: Dialect + Default + 'static>() -> Registration {
    Registration { locate: D::locate, create: || Box::new(D::default()) }
}

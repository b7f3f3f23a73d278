//! The tools for the investigation that follows the verdict.

pub(crate) mod calls;

use leptos::prelude::*;

/// Starts listening to the keyboard and to Back and Forward.
pub(crate) fn install() {}

#[component]
pub(crate) fn Fleet() -> impl IntoView {}

#[component]
pub(crate) fn Timeline() -> impl IntoView {}

#[component]
pub(crate) fn Events() -> impl IntoView {}

#[component]
pub(crate) fn Compare() -> impl IntoView {}

#[component]
pub(crate) fn Drawer() -> impl IntoView {}

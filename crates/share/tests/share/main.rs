//! Links and exports of reports made from real logs.

mod common;
mod exports;
mod frozen;
mod json;
mod link;
mod record;
mod reports;

//! From the bytes of an HPROF file to a [`Graph`](crate::graph::Graph).

mod addresses;
mod classes;
mod cursor;
mod layout;
mod link;
mod lookup;
mod records;
mod roots;
mod scan;

pub use lookup::Lookup;
pub use scan::Scan;

//! What the page asks of a heap dump whose graph is still in memory, and what it is told.

use serde::{Deserialize, Serialize};

use crate::{Bytes, PathStep};

/// A row of the tree that the page opens on demand, or of its list of classes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeapRow {
    pub id: u32,
    /// A holder or a class.
    pub name: String,
    /// The field that leads to these objects, or the kind of a holder.
    pub note: String,
    pub objects: u64,
    pub own_bytes: Bytes,
    pub retained_bytes: Bytes,
    pub has_children: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum HeapQuestion {
    Holders,
    Children { row: u32 },
    Classes { search: String },
    Path { row: u32 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum HeapAnswer {
    /// The largest rows, and how many smaller ones are left out.
    Rows { rows: Vec<HeapRow>, more: u64 },
    /// To the largest object of the row. It is empty if none is strongly reachable.
    Path(Vec<PathStep>),
}

//! A report laid out as typed blocks, which the page, the terminal, Markdown and HTML each draw.
//!
//! All text in a block is plain and unescaped. No renderer knows a section by its title.

mod table;
mod text;
mod waterfall;

use pausetrail_model::Span;

pub use self::table::*;
pub use self::text::*;
pub use self::waterfall::*;
use crate::{AssumptionRow, EmptyReason, Status, Step};

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Verdict(Status, String),
    /// Opens a region. The page puts each region in a frame of its own instead.
    Heading(String),
    Subheading(String),
    Paragraph(Text),
    SmallPrint(Text),
    /// Labels with their values.
    Fields(Vec<(String, Text)>),
    /// A few numbers to be read at a glance.
    Figures(Vec<(&'static str, String)>),
    Steps(Vec<Step>),
    Table(Table),
    Waterfall(Waterfall),
    /// Lines from the input, shown as they are.
    Lines(Vec<String>),
    /// Frames from the top, each with whether it is the application's own.
    Stack(Vec<(String, bool)>),
    /// Boxes in a row, with an arrow from each to the next.
    Flow(Vec<FlowStop>),
    Chart(Chart),
    /// What the user may correct.
    Assumptions(Vec<AssumptionRow>),
    /// Why a region has nothing to show.
    Empty(EmptyReason),
    Fold(Fold),
    /// Blocks that belong to the one before them.
    Nested(Vec<Block>),
    /// Side by side where there is room, and otherwise in this order.
    Columns(Vec<Vec<Block>>),
    Notice(Tone, Vec<Block>),
}

/// A line that opens to more.
#[derive(Clone, Debug, PartialEq)]
pub struct Fold {
    pub summary: Text,
    pub is_open: bool,
    /// The name by which a [`Target::Anchor`] leads here.
    pub anchor: Option<String>,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FlowStop {
    /// The words on the arrow that leads here. The first box has none.
    pub arrow: &'static str,
    pub title: String,
    pub detail: String,
    pub tone: Tone,
}

/// A picture of the JVM in focus.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Chart {
    /// The one plot that shows a diagnosis, with the stretch of its evidence marked.
    Evidence(Plot, Option<Span>),
    Timeline,
    Causes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plot {
    Heap,
    Pauses,
    Waits,
    Metaspace,
}

impl Block {
    pub fn paragraph(text: impl Into<Text>) -> Self {
        Self::Paragraph(text.into())
    }

    pub fn small_print(text: impl Into<Text>) -> Self {
        Self::SmallPrint(text.into())
    }

    /// Fields with no value are left out.
    pub fn fields<'a, T: Into<Text>>(
        fields: impl IntoIterator<Item = (&'a str, Option<T>)>,
    ) -> Self {
        let given =
            fields.into_iter().filter_map(|(label, it)| Some((label.to_owned(), it?.into())));
        Self::Fields(given.filter(|(_, value): &(_, Text)| !value.is_empty()).collect())
    }

    pub fn folded(summary: impl Into<Text>, blocks: Vec<Self>) -> Self {
        Self::Fold(Fold { summary: summary.into(), is_open: false, anchor: None, blocks })
    }

    /// As [`Self::folded`], but open at first.
    pub fn unfolded(summary: impl Into<Text>, blocks: Vec<Self>) -> Self {
        Self::Fold(Fold { summary: summary.into(), is_open: true, anchor: None, blocks })
    }

    /// Figures with no value are left out.
    pub fn figures(figures: impl IntoIterator<Item = (&'static str, Option<String>)>) -> Self {
        Self::Figures(figures.into_iter().filter_map(|(name, it)| Some((name, it?))).collect())
    }

    /// Whether there is nothing in it. Renderers pass over such a block, so a section need not.
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Paragraph(text) | Self::SmallPrint(text) => text.is_empty(),
            Self::Fields(fields) => fields.is_empty(),
            Self::Figures(figures) => figures.is_empty(),
            Self::Steps(steps) => steps.is_empty(),
            Self::Table(table) => table.rows.is_empty(),
            Self::Waterfall(waterfall) => waterfall.slices.is_empty(),
            Self::Lines(lines) => lines.is_empty(),
            Self::Stack(frames) => frames.is_empty(),
            Self::Flow(stops) => stops.is_empty(),
            Self::Assumptions(rows) => rows.is_empty(),
            Self::Fold(Fold { blocks, .. }) | Self::Nested(blocks) | Self::Notice(_, blocks) => {
                blocks.iter().all(Self::is_blank)
            }
            Self::Columns(columns) => columns.iter().flatten().all(Self::is_blank),
            Self::Verdict(..)
            | Self::Heading(_)
            | Self::Subheading(_)
            | Self::Chart(_)
            | Self::Empty(_) => false,
        }
    }
}

//! Running text, in which a piece may be code, a badge, or a way to the events behind it.

use pausetrail_model::{Count, PauseKind, Share, Span};

use crate::{EventQuery, Location, Severity, Status};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text(pub Vec<Inline>);

#[derive(Clone, Debug, PartialEq)]
pub enum Inline {
    Plain(String),
    Strong(String),
    Muted(String),
    /// Names from the program. A stack has one method on each line.
    Code(String),
    Badge(Tone, &'static str),
    /// Places in the input, which the page leads to.
    Places(Vec<Location>),
    /// Words that the page turns into a way to the target.
    Link(String, Target),
    /// A control that exists only where its target can be reached.
    Action(String, Target),
    /// Two parts of a whole as a bar. It only repeats figures that stand beside it.
    Meter([(Fill, Option<Share>); 2]),
    /// The symbol that charts give to pauses of this kind.
    Swatch(PauseKind),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// Events of the JVM in focus.
    Events(EventQuery),
    /// A stretch of the timeline of the JVM in focus.
    Zoom(Span),
    Jvm(usize),
    Anchor(String),
    /// Says that a source belongs to a run, as `--attach` does.
    Attach {
        source: String,
        run: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Critical,
    Warning,
    Healthy,
    Note,
    /// Someone asked for it.
    Requested,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    Waiting,
    Working,
    Kept,
    Freed,
}

impl Tone {
    /// Its class in style sheets.
    pub fn name(self) -> &'static str {
        match self {
            Self::Critical => "critical",
            Self::Warning => "warning",
            Self::Healthy => "healthy",
            Self::Note => "note",
            Self::Requested => "requested",
        }
    }
}

impl From<Status> for Tone {
    fn from(status: Status) -> Self {
        match status {
            Status::Critical => Self::Critical,
            Status::Warning => Self::Warning,
            Status::Healthy => Self::Healthy,
            Status::Inconclusive => Self::Note,
        }
    }
}

impl Text {
    /// This text, then `more`.
    pub fn and(mut self, more: impl Into<Self>) -> Self {
        self.0.extend(more.into().0);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|piece| matches!(piece, Inline::Plain(text) if text.is_empty()))
    }

    /// The words alone.
    pub fn plain(&self) -> String {
        self.0.iter().map(Inline::plain).collect::<String>().trim().to_owned()
    }
}

impl Inline {
    pub fn plain(&self) -> String {
        match self {
            Self::Plain(text)
            | Self::Strong(text)
            | Self::Muted(text)
            | Self::Code(text)
            | Self::Link(text, _) => text.clone(),
            Self::Badge(_, text) => (*text).to_owned(),
            Self::Places(locations) => crate::places(locations),
            Self::Action(..) | Self::Meter(_) | Self::Swatch(_) => String::new(),
        }
    }
}

macro_rules! texts {
    ($($type:ty => |$value:ident| $inline:expr;)*) => {$(
        impl From<$type> for Text {
            fn from($value: $type) -> Self {
                Self(vec![$inline])
            }
        }
    )*};
}

texts! {
    Inline => |inline| inline;
    String => |text| Inline::Plain(text);
    &String => |text| Inline::Plain(text.clone());
    &str => |text| Inline::Plain(text.to_owned());
    u64 => |count| Inline::Plain(Count(count).to_string());
    pausetrail_model::Bytes => |size| Inline::Plain(size.to_string());
    pausetrail_model::Nanos => |time| Inline::Plain(time.to_string());
    Share => |share| Inline::Plain(share.to_string());
    &Location => |location| Inline::Places(vec![location.clone()]);
    Status => |status| Inline::Badge(status.into(), status.label());
    Severity => |severity| Inline::Badge(match severity {
        Severity::Critical => Tone::Critical,
        Severity::Warning => Tone::Warning,
        Severity::Note => Tone::Note,
    }, severity.label());
}

/// What was not recorded has no text, which a table shows as a dash.
impl<T: Into<Text>> From<Option<T>> for Text {
    fn from(value: Option<T>) -> Self {
        value.map_or_else(|| Self(Vec::new()), Into::into)
    }
}

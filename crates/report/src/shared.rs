//! What a report that came from a link lacks.

report_types! {
    #[derive(Default)]
    pub struct Shared {
        /// Words: what the link does not hold, a phrase each.
        pub left_out: Vec<String>,
        #[serde(default)]
        pub omissions: Vec<Omission>,
        /// How many sources the sender read. `sources` may list fewer.
        pub sources: Option<u64>,
    }

    /// Something that a link was made without.
    pub enum Omission {
        Rows,
        Tracks,
        Sources,
        OtherViews,
        Jvms,
        Chains,
        Rungs,
        Evidence,
        Quotations,
        Views,
        Names,
        Findings,
        Changes,
        Private,
        /// Findings or sections that only a later release can read.
        Newer,
    }
}

impl Omission {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Private => "private names, flag values, messages and stack traces",
            Self::Rows => "the lesser rows of long tables",
            Self::Tracks => "the allocation, promotion, metaspace and cycle tracks",
            Self::Sources => "part of the list of files, and of their problems",
            Self::OtherViews => "the tables and timelines of other JVMs",
            Self::Jvms => "the JVMs in least trouble, with their findings",
            Self::Chains => "the lesser chains",
            Self::Rungs => "the middle rungs of long chains",
            Self::Evidence => "some of the line numbers that findings cite",
            Self::Quotations => "flags, messages and stack traces, for lack of room",
            Self::Views => "all tables and the timeline",
            Self::Names => "the names asked for, for lack of room",
            Self::Findings => "the least severe findings",
            Self::Changes => "some of the flags that changed",
            Self::Newer => "findings or sections from a newer Pausetrail (reload, or update)",
        }
    }
}

//! What the user asks of the evidence.

use pausetrail_model::Span;

use crate::Assumptions;

report_types! {
    #[derive(Default)]
    pub struct Question {
        /// The index of the JVM to show. Without it, the one in most trouble.
        pub focus: Option<usize>,
        /// A stretch of the axis of the JVM in focus. Other JVMs are cut to the same wall time
        /// where both have dates, and are otherwise left whole.
        pub window: Option<Span>,
        pub assumptions: Assumptions,
    }
}

//! Explanations of terms and log lines.

report_types! {
    pub struct Explanation {
        pub title: String,
        /// Each piece of a log line, or each heading of a term, with what it means.
        pub parts: Vec<(String, String)>,
    }
}

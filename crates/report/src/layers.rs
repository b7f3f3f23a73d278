//! What counters, recordings, histograms and requests add to the log.

report_types! {
    #[derive(Default)]
    pub struct LayersView {}

    #[derive(Default)]
    pub struct RequestsView {}

    /// What the input leaves open and the user may settle.
    #[derive(Default)]
    pub struct Assumptions {}
}

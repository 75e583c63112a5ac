//! What the user may ask of any runner, in the same words whichever it is.

use serde::Serialize;

/// A runner's plugin may read this as JSON, so the names of the fields are shared with it.
#[derive(Debug, Clone, Default, Serialize)]
pub struct RunOptions {
    /// Only the tests whose names match this expression run.
    pub keyword: Option<String>,
    pub stops_at_first_failure: bool,
    /// What the tests print is shown as it comes.
    pub shows_output: bool,
    /// The debugger opens where a test fails.
    pub debugs_failures: bool,
    /// Nobody will read the trace of a failure, which may take long to write.
    pub needs_no_traces: bool,
}

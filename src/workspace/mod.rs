//! The open repository: its index, its record, its caches, and test runs that are recorded.

mod change_range;
pub mod change_text;
mod environment_hash;
pub mod faults;
mod generation_checkout;
pub mod index;
pub mod inventory;
pub mod known_failures;
pub mod labels;
pub mod leftovers;
mod merged_runs;
mod neural_models;
mod open;
pub mod overlay;
pub mod project_layout;
mod project_runners;
mod pruning;
pub mod recording_runner;
mod run_watch;
pub mod runner_detection;
mod scratch_checkout;
pub mod selector;
mod settings;
pub mod surroundings;
pub mod test_history;
mod tested_code;
pub mod wirings;

pub use change_range::ChangeRange;
pub use generation_checkout::{CheckoutRunner, GenerationCheckout};
pub use open::{Workspace, risk_settings};
pub use project_runners::ProjectRunners;
pub use pruning::prune;
pub use runner_detection::detect_runner;
pub use scratch_checkout::Edits;
pub use settings::user_config;
pub use tested_code::TestedCode;

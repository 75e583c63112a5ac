//! `generate`, which writes tests for a change and runs them on both of its sides.

mod amplify;
mod java_amplify;
mod llm;
mod oracle;
mod search;

//! `generate`, which writes tests on a commit's parent and runs them on the commit.

mod llm;
mod oracle;
mod search;

//! How tests are generated for Java: their syntax, their frameworks, and EvoSuite.

mod amplifier_sources;
pub(super) mod amplify;
mod evosuite;
mod evosuite_methods;
pub(super) mod framework;
mod modules;
mod rules;
mod test_layout;
mod test_syntax;

pub use rules::JavaGeneration;

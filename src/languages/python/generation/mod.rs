//! How tests are generated for Python: their syntax, what their failures mean, and the two
//! generators.

mod amplify;
mod failures;
mod module_name;
mod pynguin;
mod pynguin_cleanup;
mod rules;
mod test_layout;
mod test_syntax;

pub use rules::PythonGeneration;

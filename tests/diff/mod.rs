//! `diff`: the methods that a change touched, and the changed lines that no test ran.

mod coverage;
mod gate;
mod methods;
mod new_syntax;

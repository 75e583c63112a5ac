//! The libtorch worker, and the neural methods that run in it.

mod methods;
mod worker;

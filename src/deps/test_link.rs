//! The ways in which a test can depend on a change.

/// One tie between a test and the change. `impact` finds them, and `test_order` weighs them.
#[derive(Debug, Clone, PartialEq)]
pub enum TestLink {
    /// The test's own code is new or changed.
    Edited,
    /// The test ran changed methods when its coverage was recorded.
    Covers {
        /// Of those methods, the one that the fewest tests ran.
        rarest_method: String,
        /// The share of all tests that ran that method.
        share_of_tests: f32,
        /// How many changed methods the test ran in all.
        method_count: usize,
    },
    /// The test's coverage is known, and holds no changed method.
    Misses,
    /// The test's code has the name of this changed method.
    Names { method: String },
    /// A chain of imports of this length leads from the test's file to this changed one.
    Imports { length: u32, path: String },
}

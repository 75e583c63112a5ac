//! What the user can choose about how classes are ordered.

use std::time::Duration;

/// The ways to find an order. The comments on the variants are the command line's help.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Solver {
    /// The cheapest order, with proof
    #[default]
    Exact,
    /// Eades, Lin and Smyth's heuristic
    Greedy,
    /// The paper's reinforcement learning; needs the libtorch worker
    LmCito,
    /// LM-CITO without its Lyapunov reward
    DaoCito,
    /// LM-CITO without its Lyapunov reward or its aggregation
    CdCito,
}

/// Which solver runs, and within what limits.
#[derive(Debug, Clone, Copy)]
pub struct Settings {
    pub solver: Solver,
    /// After this long, the best order so far is the answer.
    pub time_limit: Duration,
    /// The cost worth paying to move the class of the highest priority from last place to first.
    pub priority_weight: f64,
    /// How many episodes a learning solver trains for.
    pub episodes: u32,
    /// The seed of a learning solver's random numbers.
    pub seed: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            solver: Solver::Exact,
            time_limit: Duration::from_secs(60),
            priority_weight: 0.0,
            episodes: 32_000,
            seed: 1,
        }
    }
}

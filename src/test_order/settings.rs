//! The ways in which tests can be ordered. The comments on the variants are the help text of the
//! command line.

/// What gives each test its chance of failing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum OrderModel {
    /// Past results, coverage, imports and text together
    #[default]
    #[value(alias = "history")]
    Default,
    /// The paper's method, with logistic regression
    #[value(alias = "lr", alias = "logistic-regression")]
    Logistic,
    /// The paper's method, with k-nearest neighbours
    Knn,
    /// The paper's method, with a random forest
    #[value(alias = "rf", alias = "random-forest")]
    Forest,
    /// The paper's method, with gradient boosting
    #[value(alias = "gb", alias = "gradient-boosting", alias = "xgboost")]
    Boosting,
    /// The paper's method, with a multi-layer perceptron; needs the libtorch worker
    Mlp,
}

/// How the text of a test is compared with that of the change.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Encoder {
    /// Shared words, weighted by their rarity
    #[default]
    Tfidf,
    /// Sentence-BERT, which compares meanings; needs the libtorch worker
    Sbert,
}

/// What the order should find soonest.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Objective {
    /// Most likely to fail first
    #[default]
    Failures,
    /// Most likely to fail per second first
    Time,
}

/// How tests are to be ordered.
#[derive(Debug, Clone, Copy, Default)]
pub struct OrderSettings {
    pub model: OrderModel,
    pub encoder: Encoder,
    pub objective: Objective,
}

impl OrderSettings {
    pub(super) fn needs_neural_models(self) -> bool {
        self.encoder == Encoder::Sbert || self.model == OrderModel::Mlp
    }
}

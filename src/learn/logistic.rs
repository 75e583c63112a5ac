//! Weighted logistic regression, shrunk toward given coefficients.
//!
//! linfa's logistic regression takes no sample weights and no warm start. The risk model needs
//! both, because one run of indexing refits it hundreds of times.

const MAX_STEPS: usize = 60;
/// The Hessian is the costly part of a step. It barely changes over a step shorter than this, so
/// it is reused after one.
const REUSE_HESSIAN_BELOW: f64 = 0.1;
/// Sums run in `f32` for speed, over blocks of samples short enough to keep their precision.
const SAMPLES_PER_BLOCK: usize = 256;
/// This many running sums let the compiler use vector instructions for a dot product.
const LANES: usize = 4;
/// This floor keeps rounding errors from making a squared Cholesky pivot zero or negative.
const MIN_SQUARED_PIVOT: f64 = 1e-6;

type Matrix<const N: usize> = [[f64; N]; N];

/// A labelled example with `N` inputs.
#[derive(Debug, Clone, Copy)]
pub struct Sample<const N: usize> {
    pub inputs: [f32; N],
    /// The log-odds that another model gives it, to which the fitted model adds.
    pub offset: f32,
    pub positive: bool,
    pub weight: f32,
}

/// A ridge penalty: for each coefficient, half of its `strength` times its squared distance from
/// its `centre`.
pub struct Penalty<'a, const N: usize> {
    pub centre: &'a [f32; N],
    pub strength: [f64; N],
}

/// The chance that an example with these inputs is positive.
pub fn probability<const N: usize>(coefficients: &[f32; N], inputs: &[f32; N]) -> f32 {
    sigmoid(log_odds(coefficients, inputs))
}

/// Turns log-odds into a chance.
pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

pub fn log_odds<const N: usize>(coefficients: &[f32; N], inputs: &[f32; N]) -> f32 {
    let mut sums = [0.0_f32; LANES];
    for (coefficients, inputs) in coefficients.chunks(LANES).zip(inputs.chunks(LANES)) {
        for (sum, (coefficient, input)) in sums.iter_mut().zip(coefficients.iter().zip(inputs)) {
            *sum += coefficient * input;
        }
    }
    sums.iter().sum()
}

/// One step of Newton's method, as it was taken.
struct NewtonStep<const N: usize> {
    change: [f64; N],
    /// The largest change to any one coefficient.
    length: f64,
    /// How steeply the objective rose along the step, at its start.
    slope: f64,
}

/// Runs Newton's method from `start`, until no coefficient moves by more than `tolerance`.
pub fn fit<const N: usize>(
    samples: &[Sample<N>],
    penalty: &Penalty<N>,
    start: &[f32; N],
    tolerance: f64,
) -> [f32; N] {
    let mut coefficients = *start;
    let mut factored_hessian = [[0.0; N]; N];
    let mut max_length = 1.0;
    let mut previous = NewtonStep {
        change: [0.0; N],
        length: f64::MAX,
        slope: f64::MAX,
    };
    for _ in 0..MAX_STEPS {
        let probabilities: Vec<f32> = samples
            .iter()
            .map(|sample| sigmoid(sample.offset + log_odds(&coefficients, &sample.inputs)))
            .collect();
        let gradient = gradient(samples, &probabilities, penalty, &coefficients);
        let went_far_past_optimum = dot(&gradient, &previous.change) < -0.5 * previous.slope;
        if went_far_past_optimum {
            max_length = previous.length / 2.0;
        }
        if previous.length > REUSE_HESSIAN_BELOW {
            factored_hessian = cholesky(hessian(samples, &probabilities, &penalty.strength));
        }

        let mut change = solve(&factored_hessian, gradient);
        let full_length = change.iter().map(|part| part.abs()).fold(0.0, f64::max);
        if full_length > max_length {
            change = change.map(|part| part * max_length / full_length);
        }
        for (coefficient, part) in coefficients.iter_mut().zip(change) {
            *coefficient += part as f32;
        }
        if full_length < tolerance {
            break;
        }
        previous = NewtonStep {
            change,
            length: full_length.min(max_length),
            slope: dot(&gradient, &change),
        };
    }
    coefficients
}

/// The gradient of the penalized log-likelihood.
fn gradient<const N: usize>(
    samples: &[Sample<N>],
    probabilities: &[f32],
    penalty: &Penalty<N>,
    coefficients: &[f32; N],
) -> [f64; N] {
    let mut gradient: [f64; N] = std::array::from_fn(|i| {
        penalty.strength[i] * f64::from(penalty.centre[i] - coefficients[i])
    });
    let probability_blocks = probabilities.chunks(SAMPLES_PER_BLOCK);
    for (samples, probabilities) in samples.chunks(SAMPLES_PER_BLOCK).zip(probability_blocks) {
        let mut block_sums = [0.0_f32; N];
        for (sample, probability) in samples.iter().zip(probabilities) {
            let residual = sample.weight * (f32::from(sample.positive) - probability);
            for (sum, input) in block_sums.iter_mut().zip(&sample.inputs) {
                *sum += residual * input;
            }
        }
        for (total, sum) in gradient.iter_mut().zip(block_sums) {
            *total += f64::from(sum);
        }
    }
    gradient
}

/// The negated Hessian of the penalized log-likelihood, which is positive definite.
fn hessian<const N: usize>(
    samples: &[Sample<N>],
    probabilities: &[f32],
    penalty_strength: &[f64; N],
) -> Matrix<N> {
    let mut hessian = [[0.0; N]; N];
    let probability_blocks = probabilities.chunks(SAMPLES_PER_BLOCK);
    for (samples, probabilities) in samples.chunks(SAMPLES_PER_BLOCK).zip(probability_blocks) {
        // Going row by row keeps the sums in registers while the block stays in the cache.
        for (i, row) in hessian.iter_mut().enumerate() {
            let mut block_sums = [0.0_f32; N];
            for (sample, probability) in samples.iter().zip(probabilities) {
                let scale = sample.weight * probability * (1.0 - probability) * sample.inputs[i];
                for (sum, input) in block_sums.iter_mut().zip(&sample.inputs) {
                    *sum += scale * input;
                }
            }
            for (total, sum) in row.iter_mut().zip(block_sums) {
                *total += f64::from(sum);
            }
        }
    }
    for (i, row) in hessian.iter_mut().enumerate() {
        row[i] += penalty_strength[i];
    }
    hessian
}

/// Overwrites the lower triangle with `L`, where the matrix is `L` times its transpose.
fn cholesky<const N: usize>(mut matrix: Matrix<N>) -> Matrix<N> {
    for i in 0..N {
        for j in 0..=i {
            let remainder = matrix[i][j] - dot(&matrix[i][..j], &matrix[j][..j]);
            matrix[i][j] = if i == j {
                remainder.max(MIN_SQUARED_PIVOT).sqrt()
            } else {
                remainder / matrix[j][j]
            };
        }
    }
    matrix
}

/// Solves `L Lᵀ x = b` by forward and then back substitution, where `lower` holds `L`.
fn solve<const N: usize>(lower: &Matrix<N>, b: [f64; N]) -> [f64; N] {
    let mut x = b;
    for i in 0..N {
        x[i] = (x[i] - dot(&lower[i][..i], &x[..i])) / lower[i][i];
    }
    for i in (0..N).rev() {
        let solved_part: f64 = (i + 1..N).map(|j| lower[j][i] * x[j]).sum();
        x[i] = (x[i] - solved_part) / lower[i][i];
    }
    x
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use linfa::Dataset;
    use linfa::traits::Fit;
    use ndarray::{Array1, Array2};
    use rand::rngs::SmallRng;
    use rand::{Rng, SeedableRng};

    use super::*;

    const STRENGTH: f64 = 10.0;
    const ZEROS: [f32; 3] = [0.0; 3];

    /// Draws the same 800 samples from a known model each time.
    fn samples(weight: f32) -> Vec<Sample<3>> {
        let true_coefficients = [-1.0, 1.5, -0.5];
        let mut random = SmallRng::seed_from_u64(7);
        let mut samples = Vec::new();
        for _ in 0..800 {
            let inputs = [
                1.0,
                random.gen_range(-2.0..2.0),
                random.gen_range(-2.0..2.0),
            ];
            samples.push(Sample {
                inputs,
                offset: 0.0,
                positive: random.gen_bool(probability(&true_coefficients, &inputs).into()),
                weight,
            });
        }
        samples
    }

    fn fitted(samples: &[Sample<3>], centre: [f32; 3], start: [f32; 3]) -> [f32; 3] {
        let penalty = Penalty {
            centre: &centre,
            strength: [STRENGTH; 3],
        };
        fit(samples, &penalty, &start, 1e-6)
    }

    fn fitted_by_linfa(samples: &[Sample<3>]) -> [f32; 3] {
        let inputs = Array2::from_shape_fn((samples.len(), 3), |(row, column)| {
            f64::from(samples[row].inputs[column])
        });
        let labels: Array1<bool> = samples.iter().map(|sample| sample.positive).collect();
        let model = linfa_logistic::LogisticRegression::new()
            .alpha(STRENGTH)
            .with_intercept(false)
            .fit(&Dataset::new(inputs, labels))
            .unwrap();
        let sign = if model.labels().pos.class { 1.0 } else { -1.0 };
        std::array::from_fn(|i| sign * model.params()[i] as f32)
    }

    #[track_caller]
    fn assert_close(actual: [f32; 3], expected: [f32; 3]) {
        for i in 0..3 {
            let difference = (actual[i] - expected[i]).abs();
            assert!(difference < 1e-3, "{actual:?} against {expected:?}");
        }
    }

    #[test]
    fn it_equals_linfa_at_equal_weights_from_any_start() {
        let samples = samples(1.0);
        let expected = fitted_by_linfa(&samples);
        for start in [ZEROS, [9.0, -9.0, 9.0]] {
            assert_close(fitted(&samples, ZEROS, start), expected);
        }
    }

    #[test]
    fn a_weight_of_two_is_a_repeated_sample() {
        let centre = [0.5; 3];
        let weighted = fitted(&samples(2.0), centre, ZEROS);
        let repeated = fitted(&samples(1.0).repeat(2), centre, ZEROS);
        assert_close(weighted, repeated);
    }

    #[test]
    fn no_data_gives_the_centre() {
        let centre = [0.5, -2.0, 3.0];
        assert_close(fitted(&[], centre, ZEROS), centre);
    }
}

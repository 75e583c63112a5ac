//! Weighted logistic regression, shrunk toward given coefficients.
//!
//! linfa's takes no sample weights and no warm start, and one index refits hundreds of times.

const MAX_STEPS: usize = 60;
/// Curvature is the costly part of a step, and it barely changes over steps shorter than this.
const STALE_CURVATURE_STEP: f64 = 0.1;
/// Sums run in `f32` for speed, in blocks short enough to keep their precision.
const BLOCK: usize = 256;

#[derive(Debug, Clone, Copy)]
pub struct Sample<const N: usize> {
    pub inputs: [f32; N],
    pub positive: bool,
    pub weight: f32,
}

/// A ridge penalty: half of each coefficient's `strength` times its squared distance from `centre`.
pub struct Penalty<'a, const N: usize> {
    pub centre: &'a [f32; N],
    pub strength: [f64; N],
}

pub fn probability<const N: usize>(coefficients: &[f32; N], inputs: &[f32; N]) -> f32 {
    // Four running sums let the compiler use vector instructions.
    let mut sums = [0.0_f32; 4];
    for (a, b) in coefficients.chunks(4).zip(inputs.chunks(4)) {
        for (sum, (a, b)) in sums.iter_mut().zip(a.iter().zip(b)) {
            *sum += a * b;
        }
    }
    1.0 / (1.0 + (-sums.iter().sum::<f32>()).exp())
}

/// Newton's method from `start`, until no coefficient moves by more than `tolerance`.
pub fn fit<const N: usize>(
    samples: &[Sample<N>],
    penalty: &Penalty<N>,
    start: &[f32; N],
    tolerance: f64,
) -> [f32; N] {
    let mut coefficients = *start;
    let mut curvature = [[0.0; N]; N];
    let (mut last_step, mut last_length, mut last_slope, mut reach) =
        ([0.0; N], f64::MAX, f64::MAX, 1.0);
    for _ in 0..MAX_STEPS {
        let chances: Vec<f32> = samples
            .iter()
            .map(|sample| probability(&coefficients, &sample.inputs))
            .collect();
        let ascent = gradient(samples, &chances, penalty, &coefficients);
        if dot(&ascent, &last_step) < -0.5 * last_slope {
            // The last step went far past the optimum.
            reach = last_length / 2.0;
        }
        if last_length > STALE_CURVATURE_STEP {
            curvature = cholesky(hessian(samples, &chances, penalty.strength));
        }
        let step = solve(&curvature, ascent);
        let length = step
            .iter()
            .fold(0.0_f64, |longest, part| longest.max(part.abs()));
        last_length = length.min(reach);
        last_step = step.map(|part| {
            if length > reach {
                part * reach / length
            } else {
                part
            }
        });
        last_slope = dot(&ascent, &last_step);
        for (coefficient, part) in coefficients.iter_mut().zip(last_step) {
            *coefficient += part as f32;
        }
        if length < tolerance {
            break;
        }
    }
    coefficients
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn gradient<const N: usize>(
    samples: &[Sample<N>],
    chances: &[f32],
    penalty: &Penalty<N>,
    at: &[f32; N],
) -> [f64; N] {
    let mut total: [f64; N] =
        std::array::from_fn(|i| penalty.strength[i] * f64::from(penalty.centre[i] - at[i]));
    for (samples, chances) in samples.chunks(BLOCK).zip(chances.chunks(BLOCK)) {
        let mut block = [0.0_f32; N];
        for (sample, chance) in samples.iter().zip(chances) {
            let residual = sample.weight * (f32::from(u8::from(sample.positive)) - chance);
            block
                .iter_mut()
                .zip(&sample.inputs)
                .for_each(|(sum, input)| *sum += residual * input);
        }
        total
            .iter_mut()
            .zip(block)
            .for_each(|(total, sum)| *total += f64::from(sum));
    }
    total
}

fn hessian<const N: usize>(
    samples: &[Sample<N>],
    chances: &[f32],
    ridge: [f64; N],
) -> [[f64; N]; N] {
    let mut total = [[0.0; N]; N];
    for (samples, chances) in samples.chunks(BLOCK).zip(chances.chunks(BLOCK)) {
        // Row by row, so that the sums stay in registers while the block stays in cache.
        for (i, row) in total.iter_mut().enumerate() {
            let mut block = [0.0_f32; N];
            for (sample, chance) in samples.iter().zip(chances) {
                let scale = sample.weight * chance * (1.0 - chance) * sample.inputs[i];
                block
                    .iter_mut()
                    .zip(&sample.inputs)
                    .for_each(|(sum, input)| *sum += scale * input);
            }
            row.iter_mut()
                .zip(block)
                .for_each(|(total, sum)| *total += f64::from(sum));
        }
    }
    for (i, row) in total.iter_mut().enumerate() {
        row[i] += ridge[i];
    }
    total
}

/// Overwrites the lower triangle with `L`, where the matrix is `L` times its transpose.
fn cholesky<const N: usize>(mut matrix: [[f64; N]; N]) -> [[f64; N]; N] {
    for i in 0..N {
        for j in 0..=i {
            let rest = matrix[i][j] - dot(&matrix[i][..j], &matrix[j][..j]);
            matrix[i][j] = if i == j {
                rest.max(1e-6).sqrt()
            } else {
                rest / matrix[j][j]
            };
        }
    }
    matrix
}

fn solve<const N: usize>(lower: &[[f64; N]; N], mut x: [f64; N]) -> [f64; N] {
    for i in 0..N {
        x[i] = (x[i] - dot(&lower[i][..i], &x[..i])) / lower[i][i];
    }
    for i in (0..N).rev() {
        x[i] = (x[i] - (i + 1..N).map(|j| lower[j][i] * x[j]).sum::<f64>()) / lower[i][i];
    }
    x
}

#[cfg(test)]
mod tests {
    use linfa::prelude::*;

    use super::*;

    fn data() -> Vec<([f32; 3], bool)> {
        let mut random = fastrand::Rng::with_seed(7);
        let row = |_| {
            let inputs = [1.0, random.f32() * 4.0 - 2.0, random.f32() * 4.0 - 2.0];
            (
                inputs,
                random.f32() < probability(&[-1.0, 1.5, -0.5], &inputs),
            )
        };
        (0..800).map(row).collect()
    }

    fn fitted(
        rows: &[([f32; 3], bool)],
        weight: f32,
        centre: [f32; 3],
        start: [f32; 3],
    ) -> [f32; 3] {
        let samples: Vec<_> = rows
            .iter()
            .map(|(inputs, positive)| Sample {
                inputs: *inputs,
                positive: *positive,
                weight,
            })
            .collect();
        fit(
            &samples,
            &Penalty {
                centre: &centre,
                strength: [10.0; 3],
            },
            &start,
            1e-6,
        )
    }

    fn assert_close(a: [f32; 3], b: [f32; 3]) {
        assert!(
            a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-3),
            "{a:?} against {b:?}"
        );
    }

    #[test]
    fn equals_linfa_at_equal_weights() {
        let rows = data();
        let inputs = ndarray::Array2::from_shape_fn((rows.len(), 3), |(row, column)| {
            f64::from(rows[row].0[column])
        });
        let dataset = Dataset::new(
            inputs,
            rows.iter().map(|row| row.1).collect::<ndarray::Array1<_>>(),
        );
        let model = linfa_logistic::LogisticRegression::new()
            .alpha(10.0)
            .with_intercept(false)
            .fit(&dataset)
            .unwrap();
        let sign = if model.labels().pos.class { 1.0 } else { -1.0 };
        let expected = std::array::from_fn(|i| sign * model.params()[i] as f32);
        assert_close(fitted(&rows, 1.0, [0.0; 3], [0.0; 3]), expected);
        assert_close(fitted(&rows, 1.0, [0.0; 3], [9.0, -9.0, 9.0]), expected);
    }

    #[test]
    fn a_weight_of_two_is_a_repeated_row() {
        let rows = data();
        assert_close(
            fitted(&rows, 2.0, [0.5; 3], [0.0; 3]),
            fitted(&rows.repeat(2), 1.0, [0.5; 3], [0.0; 3]),
        );
    }

    #[test]
    fn no_data_gives_the_centre() {
        assert_close(
            fitted(&[], 1.0, [0.5, -2.0, 3.0], [0.0; 3]),
            [0.5, -2.0, 3.0],
        );
    }
}

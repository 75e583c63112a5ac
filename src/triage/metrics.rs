//! How good a ranking is. Tied methods are taken in random order, and the expected value counts.

pub const TOPS: [usize; 4] = [1, 3, 5, 10];

/// For each of [`TOPS`] whether a faulty method is within it, then average precision, then reciprocal rank.
pub type Quality = [f64; 6];

/// `ranking` has each score with whether that method is faulty, best first.
pub fn quality(ranking: &[(f64, bool)], faulty: usize) -> Quality {
    let mut quality = Quality::default();
    // `none_yet` is the chance that no faulty method stands before this place.
    let (mut place, mut found, mut none_yet) = (0, 0.0, 1.0);
    for tie in ranking.chunk_by(|a, b| a.0 == b.0) {
        let (size, hits) = (
            tie.len() as f64,
            tie.iter().filter(|method| method.1).count() as f64,
        );
        for before in (0..tie.len()).map(|before| before as f64) {
            place += 1;
            let first_here = none_yet * (hits / (size - before)).min(1.0);
            none_yet -= first_here;
            (0..TOPS.len())
                .filter(|top| place <= TOPS[*top])
                .for_each(|top| quality[top] += first_here);
            let faulty_so_far = found + 1.0 + before * (hits - 1.0) / (size - 1.0).max(1.0);
            quality[4] += hits / size * faulty_so_far / place as f64 / faulty as f64;
            quality[5] += first_here / place as f64;
        }
        found += hits;
    }
    quality
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_tie_counts_as_the_mean_of_its_orders() {
        let quality = super::quality(&[(1.0, true), (1.0, false), (0.5, false), (0.1, true)], 2);
        assert_eq!(quality, [0.5, 1.0, 1.0, 1.0, (0.75 + 0.5) / 2.0, 0.75]);
    }
}

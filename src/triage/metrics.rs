//! Measures how good a ranking is, where the faulty methods are known.
//!
//! Tied methods are taken in random order, and the expected value of each measure counts.

/// One place in a ranking.
pub struct JudgedMethod {
    pub score: f64,
    pub is_faulty: bool,
}

/// The measures of one ranking, or their sums or means over several.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct RankingQuality {
    /// The chance that the first method is faulty.
    pub top1: f64,
    /// The chance that a faulty method is among the first three, and so on below.
    pub top3: f64,
    pub top5: f64,
    pub top10: f64,
    pub average_precision: f64,
    /// One over the place of the first faulty method.
    pub reciprocal_rank: f64,
}

impl RankingQuality {
    /// Measures a ranking that has its best method first. `all_faulty` also counts the faulty
    /// methods that the ranking lacks.
    pub fn of(ranking: &[JudgedMethod], all_faulty: usize) -> Self {
        let mut quality = Self::default();
        let mut place = 0;
        let mut faulty_before_tie = 0.0;
        let mut chance_of_none_yet = 1.0;
        for tie in ranking.chunk_by(|first, second| first.score == second.score) {
            let tied = tie.len() as f64;
            let faulty_in_tie = tie.iter().filter(|method| method.is_faulty).count() as f64;
            for earlier_in_tie in (0..tie.len()).map(|earlier| earlier as f64) {
                place += 1;
                let chance_if_none_yet = (faulty_in_tie / (tied - earlier_in_tie)).min(1.0);
                let chance_of_first = chance_of_none_yet * chance_if_none_yet;
                chance_of_none_yet -= chance_of_first;
                quality.add_first_find(place, chance_of_first);

                // If this method is faulty, the tie's other faulty ones are spread evenly.
                let earlier_faulty = earlier_in_tie * (faulty_in_tie - 1.0) / (tied - 1.0).max(1.0);
                let faulty_up_to_here = faulty_before_tie + 1.0 + earlier_faulty;
                let chance_of_faulty = faulty_in_tie / tied;
                quality.average_precision +=
                    chance_of_faulty * faulty_up_to_here / place as f64 / all_faulty as f64;
            }
            faulty_before_tie += faulty_in_tie;
        }
        quality
    }

    /// Takes in the chance that the first faulty method stands at this place.
    fn add_first_find(&mut self, place: usize, chance: f64) {
        let tops = [
            (1, &mut self.top1),
            (3, &mut self.top3),
            (5, &mut self.top5),
            (10, &mut self.top10),
        ];
        for (last_place, top) in tops {
            if place <= last_place {
                *top += chance;
            }
        }
        self.reciprocal_rank += chance / place as f64;
    }

    pub fn sum(qualities: &[Self]) -> Self {
        Self::from_measures(|measure| qualities.iter().map(measure).sum())
    }

    pub fn mean(qualities: &[Self]) -> Self {
        let sum = Self::sum(qualities);
        Self::from_measures(|measure| measure(&sum) / qualities.len() as f64)
    }

    /// Works out each measure in the same way. `combine` is given the function that reads it.
    fn from_measures(combine: impl Fn(fn(&Self) -> f64) -> f64) -> Self {
        Self {
            top1: combine(|quality| quality.top1),
            top3: combine(|quality| quality.top3),
            top5: combine(|quality| quality.top5),
            top10: combine(|quality| quality.top10),
            average_precision: combine(|quality| quality.average_precision),
            reciprocal_rank: combine(|quality| quality.reciprocal_rank),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tie_counts_as_the_mean_of_its_orders() {
        let ranking = [(1.0, true), (1.0, false), (0.5, false), (0.1, true)]
            .map(|(score, is_faulty)| JudgedMethod { score, is_faulty });
        let expected = RankingQuality {
            top1: 0.5,
            top3: 1.0,
            top5: 1.0,
            top10: 1.0,
            average_precision: (0.75 + 0.5) / 2.0,
            reciprocal_rank: 0.75,
        };
        assert_eq!(RankingQuality::of(&ranking, 2), expected);
    }
}

//! Where state is saved: densely near the tip, where amends and rebases land, sparsely far back.

use crate::domain::Result;
use crate::history::stream::Step;
use crate::store::Cache;

const FIRST_PARENTS_FROM_TIP: [usize; 6] = [0, 1, 4, 16, 64, 256];
/// Bounds the work that a kill loses.
const MAX_GAP: usize = 4096;
const MAX_KEPT: usize = 32;

/// Whether to save after each step.
pub(super) fn plan(steps: &[Step], base: u32) -> Vec<bool> {
    let mut from_tip = steps.iter().filter(|step| step.on_first_parent).count();
    let mut era = base as usize / MAX_GAP;
    let saves = |(index, step): (usize, &Step)| {
        step.on_first_parent && {
            from_tip -= 1;
            let earlier = std::mem::replace(&mut era, (base as usize + index) / MAX_GAP);
            earlier != era || FIRST_PARENTS_FROM_TIP.contains(&from_tip)
        }
    };
    steps.iter().enumerate().map(saves).collect()
}

/// Drops those whose loss leaves the smallest gap for its distance from the tip.
pub(super) fn thin(cache: &Cache) -> Result<()> {
    let mut lengths: Vec<u32> = std::iter::once(0)
        .chain(
            cache
                .checkpoints()?
                .iter()
                .map(|checkpoint| checkpoint.length),
        )
        .collect();
    while lengths.len() > MAX_KEPT {
        let tip = lengths[lengths.len() - 1];
        let loss =
            |i: usize| f64::from(lengths[i + 1] - lengths[i - 1]) / f64::from(tip - lengths[i]);
        let Some(i) = (1..lengths.len() - 1).min_by(|&a, &b| loss(a).total_cmp(&loss(b))) else {
            break;
        };
        cache.drop_checkpoint([lengths[i - 1], lengths[i], lengths[i + 1]])?;
        lengths.remove(i);
    }
    Ok(())
}

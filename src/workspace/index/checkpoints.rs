//! Decides where along the stream its state is saved: densely near the tip, where amends and
//! rebases land, and sparsely far back.

use crate::domain::Result;
use crate::history::stream::StreamCommit;
use crate::store::Cache;

/// There is a checkpoint at each of these numbers of first parents before the tip.
const DISTANCES_FROM_TIP: [usize; 6] = [0, 1, 4, 16, 64, 256];
/// There is also one in each block of this many commits, which bounds the work that a kill loses.
const COMMITS_PER_BLOCK: usize = 4096;
const MAX_CHECKPOINTS: usize = 31;

/// Says for each commit whether to save after it. The commits follow a stream of `base_length`.
pub(super) fn plan(commits: &[StreamCommit], base_length: u32) -> Vec<bool> {
    let block_of = |index: usize| (base_length as usize + index) / COMMITS_PER_BLOCK;
    let mut distance_from_tip = commits
        .iter()
        .filter(|commit| commit.is_on_mainline)
        .count();
    let mut previous_block = block_of(0);
    let mut saves_after = vec![false; commits.len()];
    for (index, commit) in commits.iter().enumerate() {
        if commit.is_on_mainline {
            distance_from_tip -= 1;
            let starts_block = block_of(index) != previous_block;
            saves_after[index] = starts_block || DISTANCES_FROM_TIP.contains(&distance_from_tip);
            previous_block = block_of(index);
        }
    }
    saves_after
}

/// Removes the least useful checkpoints while there are too many.
pub(super) fn thin_out(cache: &Cache) -> Result<()> {
    // The empty stream stands in as the neighbour of the oldest checkpoint.
    let mut lengths = vec![0];
    lengths.extend(
        cache
            .checkpoints()?
            .iter()
            .map(|checkpoint| checkpoint.length),
    );
    while lengths.len() - 1 > MAX_CHECKPOINTS
        && let Some(index) = least_useful(&lengths)
    {
        cache.remove_checkpoint(lengths[index - 1], lengths[index], lengths[index + 1])?;
        lengths.remove(index);
    }
    Ok(())
}

/// Finds the checkpoint whose loss would leave the smallest gap for its distance from the tip.
/// Checkpoints are given by their stream lengths, and the first and the last are never chosen.
fn least_useful(lengths: &[u32]) -> Option<usize> {
    let tip = *lengths.last()?;
    let usefulness = |index: usize| {
        let gap = lengths[index + 1] - lengths[index - 1];
        f64::from(gap) / f64::from(tip - lengths[index])
    };
    (1..lengths.len() - 1).min_by(|&a, &b| usefulness(a).total_cmp(&usefulness(b)))
}

//! Finds the public methods through which a test can reach private ones.

use crate::language::generation::{GenerationRules, lines_mentioning};
use crate::syntax::{Unit, UnitKind};

const MOST_CALLERS: usize = 6;

/// The public methods that call the private ones among `chosen`, directly or through other private
/// ones, nearest first. `chosen` are indexes into the `units` of the file with this `source`. Any
/// mention of a method's name counts as a call.
pub(super) fn public_callers(
    rules: &dyn GenerationRules,
    source: &[u8],
    units: &[Unit],
    chosen: &[usize],
) -> Vec<Unit> {
    // The list grows while it is walked, which makes this a breadth-first search.
    let mut reached = chosen.to_vec();
    let mut next = 0;
    while let Some(&callee) = reached.get(next) {
        next += 1;
        if !rules.is_private(&units[callee], source) {
            continue;
        }
        let name = [units[callee].simple_name()].into();
        for (index, unit) in units.iter().enumerate() {
            let is_new_method = unit.kind == UnitKind::Method && !reached.contains(&index);
            if is_new_method && !lines_mentioning(source, &unit.lines, &name).is_empty() {
                reached.push(index);
            }
        }
    }
    reached[chosen.len()..]
        .iter()
        .map(|&index| &units[index])
        .filter(|caller| !rules.is_private(caller, source))
        .take(MOST_CALLERS)
        .cloned()
        .collect()
}

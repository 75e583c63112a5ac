//! Compares the declarations of two versions of a source file.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use crate::language::declarations::{Declaration, DeclarationKind, Step};

/// What differs between two versions. A declaration that was edited, apart from a function's body,
/// counts as removed and added.
#[derive(Default)]
pub struct SourceEdit {
    pub bodies: Vec<BodyEdit>,
    /// These are indices into the old declarations.
    pub removed: Vec<usize>,
    /// These are indices into the new declarations.
    pub added: Vec<usize>,
    /// The old declarations that now run in another order, where the order can matter.
    pub moved: Vec<usize>,
}

/// A change within a function.
pub struct BodyEdit {
    /// The function's index in the old declarations.
    pub function: usize,
    /// Whoever would reach the change has run one of these old lines.
    pub lines: RangeInclusive<u32>,
}

/// The indices of one declaration in the two versions.
#[derive(Clone, Copy)]
struct Pair {
    old: usize,
    new: usize,
}

impl SourceEdit {
    pub fn between(old: &[Declaration], new: &[Declaration]) -> Self {
        let mut unpaired = FxHashMap::<u64, VecDeque<usize>>::default();
        for (index, declaration) in new.iter().enumerate() {
            let equals = unpaired.entry(declaration.fingerprint).or_default();
            equals.push_back(index);
        }

        let mut edit = Self::default();
        let mut pairs = Vec::new();
        for (index, declaration) in old.iter().enumerate() {
            let equals = unpaired.get_mut(&declaration.fingerprint);
            match equals.and_then(VecDeque::pop_front) {
                Some(new) => pairs.push(Pair { old: index, new }),
                None => edit.removed.push(index),
            }
        }
        edit.added = unpaired.into_values().flatten().collect();
        edit.added.sort_unstable();

        for pair in &pairs {
            if let (Some(old_body), Some(new_body)) = (old[pair.old].body(), new[pair.new].body()) {
                let mut changed_lines = Vec::new();
                compare_steps(old_body, new_body, &mut changed_lines);
                let function = pair.old;
                let edits = changed_lines.into_iter();
                edit.bodies
                    .extend(edits.map(|lines| BodyEdit { function, lines }));
            }
        }
        pairs.retain(|pair| order_matters(&old[pair.old], old));
        edit.moved = out_of_order(&pairs);
        edit
    }
}

fn compare_steps(old: &Step, new: &Step, changed_lines: &mut Vec<RangeInclusive<u32>>) {
    if !have_one_header(old, new) {
        changed_lines.push(old.lines.clone());
        return;
    }
    for (old_block, new_block) in old.blocks.iter().zip(&new.blocks) {
        let pairs = old_block.iter().zip(new_block);
        let equal_count = pairs
            .take_while(|(old, new)| have_one_header(old, new))
            .count();
        for index in 0..equal_count {
            compare_steps(&old_block[index], &new_block[index], changed_lines);
        }
        if equal_count < old_block.len().max(new_block.len()) {
            let lines = lines_on_the_way_to(old_block, equal_count);
            changed_lines.push(lines.unwrap_or(old.lines.clone()));
        }
    }
}

fn have_one_header(old: &Step, new: &Step) -> bool {
    old.fingerprint == new.fingerprint && old.blocks.len() == new.blocks.len()
}

/// Whoever got as far as the step at `index`, or to the end of the block, has run one of these
/// lines. There are none if the block may have left no trace by then.
fn lines_on_the_way_to(block: &[Step], index: usize) -> Option<RangeInclusive<u32>> {
    let witness = block
        .iter()
        .take(index + 1)
        .rfind(|step| step.leaves_a_trace)?;
    Some(witness.lines.clone())
}

/// A function or an import from the standard library may stand anywhere, unless it competes with
/// another declaration for its name.
fn order_matters(declaration: &Declaration, all: &[Declaration]) -> bool {
    let may_stand_anywhere = match &declaration.kind {
        DeclarationKind::Function { is_test, .. } => *is_test || !declaration.has_effects,
        DeclarationKind::Import(import) => {
            declaration.is_private || import.is_standard && !import.is_wildcard
        }
        _ => false,
    };
    let is_rival = |other: &&Declaration| {
        other.class == declaration.class
            && other
                .names
                .iter()
                .any(|name| declaration.names.contains(name))
    };
    !may_stand_anywhere || all.iter().filter(is_rival).count() > 1
}

/// The old indices from the first pair that is out of order to the last.
fn out_of_order(pairs: &[Pair]) -> Vec<usize> {
    let mut new_order: Vec<_> = pairs.iter().map(|pair| pair.new).collect();
    new_order.sort_unstable();
    let is_displaced = |&position: &usize| pairs[position].new != new_order[position];
    let first = (0..pairs.len()).find(is_displaced);
    let last = (0..pairs.len()).rfind(is_displaced);
    match first.zip(last) {
        Some((first, last)) => pairs[first..=last].iter().map(|pair| pair.old).collect(),
        None => Vec::new(),
    }
}

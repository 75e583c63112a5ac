//! Finds the few stretches of a file that must be hidden so that all the rest parses.
//!
//! Grammars lag behind their languages, and the parser's own recovery can misplace everything that
//! follows an error. So we hide all that is near an error, and uncover as much of it again as we
//! can, from the outside in.

use std::cmp::Reverse;
use std::ops::Range;

use super::grammar::Grammar;
use super::masks::Mask;
use super::tree::{SourceTree, descend};

/// Once this much has been parsed for one file, all that is still hidden stays so.
const MOST_BYTES_PARSED: usize = 16 << 20;

/// A tree without errors, and the stretches of source that it does not show.
pub struct Recovered<'a> {
    pub tree: SourceTree<'a>,
    pub opaque_spans: Vec<Range<usize>>,
}

/// Gives `None` if the file does not parse even with every mask on.
pub fn recover<'a>(
    grammar: &'static dyn Grammar,
    broken: &SourceTree<'a>,
) -> Option<Recovered<'a>> {
    let source = broken.source();
    let spelled = grammar.respell(source).unwrap_or_else(|| source.to_vec());
    let mut masks = grammar.masks(&spelled);
    masks.retain(|mask| mask.fits(source));
    masks.sort_by_key(|mask| (mask.bytes.start, Reverse(mask.bytes.end)));

    let errors = error_spans(broken);
    let state_by_errors = |mask: &Mask| {
        let touches =
            |error: &Range<usize>| error.start <= mask.bytes.end && mask.bytes.start <= error.end;
        if errors.iter().any(touches) {
            MaskState::OnUntried
        } else {
            MaskState::Off
        }
    };
    let mut search = Search {
        grammar,
        source,
        spelled,
        states: masks.iter().map(state_by_errors).collect(),
        masks,
        parsed_bytes: 0,
    };
    if search.parse().root().has_error() {
        // The parser may notice an error only well after its cause.
        search.states.fill(MaskState::OnUntried);
        if search.parse().root().has_error() {
            return None;
        }
    }
    search.lift_all_that_parse();
    let hidden = search.outermost_masks().into_iter();
    let opaque_spans = hidden.map(|it| search.masks[it].bytes.clone()).collect();
    Some(Recovered {
        tree: search.parse(),
        opaque_spans,
    })
}

fn error_spans(tree: &SourceTree) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    descend(tree.root(), |node| {
        if node.is_error() || node.is_missing() {
            spans.push(node.byte_range());
            return false;
        }
        node.has_error()
    });
    spans
}

#[derive(Clone, Copy, PartialEq)]
enum MaskState {
    Off,
    /// It has not been tried without.
    OnUntried,
    /// The file did not parse without it, or there was no time left to try.
    OnForGood,
}

struct Search<'a> {
    grammar: &'static dyn Grammar,
    source: &'a [u8],
    /// The source as it is given to the parser, before any mask.
    spelled: Vec<u8>,
    /// These are in source order, with each before those inside it.
    masks: Vec<Mask>,
    states: Vec<MaskState>,
    parsed_bytes: usize,
}

impl<'a> Search<'a> {
    fn lift_all_that_parse(&mut self) {
        loop {
            let mut level = self.outermost_masks();
            level.retain(|&index| self.states[index] == MaskState::OnUntried);
            if level.is_empty() {
                return;
            }
            self.lift(&level);
        }
    }

    /// The first half goes first, since a statement may parse only after those before it.
    fn lift(&mut self, group: &[usize]) {
        if self.parsed_bytes > MOST_BYTES_PARSED {
            self.set(group, MaskState::OnForGood);
            return;
        }
        self.set(group, MaskState::Off);
        if !self.parse().root().has_error() {
            return;
        }
        self.set(group, MaskState::OnForGood);
        if group.len() > 1 {
            let (first_half, second_half) = group.split_at(group.len() / 2);
            self.lift(first_half);
            self.lift(second_half);
        }
    }

    fn set(&mut self, group: &[usize], state: MaskState) {
        for &index in group {
            self.states[index] = state;
        }
    }

    /// The indices of the masks that are on, and that lie in no other which is.
    fn outermost_masks(&self) -> Vec<usize> {
        let mut outermost = Vec::new();
        let mut hidden_until = 0;
        for (index, mask) in self.masks.iter().enumerate() {
            if self.states[index] != MaskState::Off && mask.bytes.start >= hidden_until {
                outermost.push(index);
                hidden_until = mask.bytes.end;
            }
        }
        outermost
    }

    fn parse(&mut self) -> SourceTree<'a> {
        let mut text = self.spelled.clone();
        for index in self.outermost_masks() {
            self.masks[index].apply(&mut text);
        }
        self.parsed_bytes += text.len();
        SourceTree::parse_as(&self.grammar.tree_sitter_language(), self.source, &text)
    }
}

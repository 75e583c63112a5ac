//! Gathers the pieces of a change by method, in the order in which they are worth undoing.

use super::case_builder::MethodSite;
use super::suspects::Suspect;
use crate::change::{Piece, PieceKind, Pieces};
use crate::coverage::is_source_file;

/// The edits to one method, or else one thing that was added or removed whole.
#[derive(Clone)]
pub struct ChangedMethod {
    /// These are indices into [`Pieces::all`].
    pub pieces: Vec<usize>,
}

/// Whether undoing the piece changes this method or takes it away.
pub fn is_part_of(piece: &Piece, site: &MethodSite) -> bool {
    let is_in_method =
        piece.method == site.name && (site.is_removed || piece.method_line == site.line);
    let adds_method = piece.kind == PieceKind::Added && piece.new_lines.contains(&site.line);
    piece.path == site.path && (is_in_method || (adds_method && !site.is_removed))
}

/// `suspects` are ranked, best first. A new helper cannot go without its callers, and need not go
/// with them. So it passes its rank on to those that ran, and itself comes last.
pub fn in_order_of_suspicion(pieces: &Pieces, suspects: &[Suspect]) -> Vec<ChangedMethod> {
    let changed: Vec<_> = suspects.iter().filter(|it| it.site.has_change).collect();
    let own_rank = |piece: &Piece| {
        let rank = changed.iter().position(|it| is_part_of(piece, &it.site));
        rank.unwrap_or(changed.len())
    };
    let mut ranks: Vec<_> = pieces.all.iter().map(own_rank).collect();
    let mut only_serves_others: Vec<_> = pieces.all.iter().map(|it| it.is_import).collect();
    for (index, piece) in pieces.all.iter().enumerate() {
        if piece.kind == PieceKind::Added && !pieces.must_be_undone_with(index).is_empty() {
            only_serves_others[index] = true;
            for user in pieces.with_all_needed([index]) {
                let has_run = |it: &&Suspect| it.was_run && is_part_of(&pieces.all[user], &it.site);
                if changed.iter().any(has_run) {
                    ranks[user] = ranks[user].min(ranks[index]);
                }
            }
        }
        for &needed in pieces.must_be_undone_with(index) {
            only_serves_others[needed] |= pieces.all[needed].kind == PieceKind::Removed;
        }
    }

    let mut order: Vec<_> = (0..pieces.all.len()).collect();
    order.sort_by_key(|&index| {
        let piece = &pieces.all[index];
        let is_data = !is_source_file(&piece.path);
        (
            only_serves_others[index],
            ranks[index],
            is_data,
            own_rank(piece),
        )
    });
    let mut methods: Vec<ChangedMethod> = Vec::new();
    for index in order {
        let piece = &pieces.all[index];
        let is_own_method = |method: &&mut ChangedMethod| {
            let first = &pieces.all[method.pieces[0]];
            let are_edits = [first.kind, piece.kind] == [PieceKind::Edited; 2];
            are_edits && first.shares_method_with(piece)
        };
        match methods.iter_mut().find(is_own_method) {
            Some(method) => method.pieces.push(index),
            None => methods.push(ChangedMethod {
                pieces: vec![index],
            }),
        }
    }
    methods
}

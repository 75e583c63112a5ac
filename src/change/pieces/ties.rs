//! Finds, by the names that they use, the pieces that cannot be undone without others.

use std::collections::{HashMap, HashSet};

use super::{Piece, PieceKind};

/// For each piece, the others that must be undone with it.
///
/// Old code that comes back needs what was removed and that it names. New code must go if it names
/// something that goes. `old_words` are all those of the changed files before the change.
pub fn needs_of(pieces: &[Piece], old_words: &HashSet<String>) -> Vec<Vec<usize>> {
    let removed = definitions_by_name(pieces, PieceKind::Removed);
    let mut added = definitions_by_name(pieces, PieceKind::Added);
    for (name, definitions) in &mut added {
        // A name that was in use before, and was not removed, has another definition to fall back
        // on, as an overriding method has.
        if old_words.contains(*name) && !removed.contains_key(name) {
            definitions.retain(|&index| pieces[index].is_import);
        }
    }

    let mut needs = vec![Vec::new(); pieces.len()];
    for (index, piece) in pieces.iter().enumerate() {
        let is_in_scope = |other: &&usize| {
            let definition = &pieces[**other];
            **other != index && (!definition.is_import || definition.path == piece.path)
        };
        for word in &piece.old_words {
            let definitions = removed.get(word.as_str()).into_iter().flatten();
            needs[index].extend(definitions.filter(is_in_scope));
        }
        for word in &piece.new_words {
            let definitions = added.get(word.as_str()).into_iter().flatten();
            for &definition in definitions.filter(is_in_scope) {
                needs[definition].push(index);
            }
        }
    }
    needs
}

fn definitions_by_name(pieces: &[Piece], kind: PieceKind) -> HashMap<&str, Vec<usize>> {
    let mut definitions = HashMap::<&str, Vec<usize>>::new();
    for (index, piece) in pieces.iter().enumerate() {
        if piece.kind == kind {
            for name in &piece.names {
                definitions.entry(name).or_default().push(index);
            }
        }
    }
    definitions
}

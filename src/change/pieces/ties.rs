//! Finds, by the names that they use, the pieces that cannot be undone without others.

use std::collections::{HashMap, HashSet};

use super::piece::{Piece, PieceKind};

/// The words that each changed file had before the change, by its path.
pub type WordsByPath = HashMap<String, HashSet<String>>;

/// For each piece, the others that must be undone with it.
///
/// Old code that comes back needs what was removed and that it names. New code must go if it names
/// something that goes.
pub fn needs_of(pieces: &[Piece], old_words: &WordsByPath) -> Vec<Vec<usize>> {
    let removed = definitions_by_name(pieces, PieceKind::Removed);
    let added = definitions_by_name(pieces, PieceKind::Added);
    let is_visible = |definition: usize, user: usize| {
        let is_same_file = pieces[definition].path == pieces[user].path;
        definition != user && (is_same_file || !pieces[definition].is_private)
    };
    // Such a name has another definition to fall back on, as that of an overriding method has.
    let has_fallback_definition = |name: &str, user: &Piece, definition: &Piece| {
        let has_name = |path: &String| old_words.get(path).is_some_and(|it| it.contains(name));
        !removed.contains_key(name)
            && !definition.is_private
            && (has_name(&user.path) || has_name(&definition.path))
    };

    let mut needs = vec![Vec::new(); pieces.len()];
    for (index, piece) in pieces.iter().enumerate() {
        for word in &piece.old_words {
            let definitions = removed.get(word.as_str()).into_iter().flatten();
            needs[index].extend(definitions.filter(|&&it| is_visible(it, index)));
        }
        for word in &piece.new_words {
            for &definition in added.get(word.as_str()).into_iter().flatten() {
                if is_visible(definition, index)
                    && !has_fallback_definition(word, piece, &pieces[definition])
                {
                    needs[definition].push(index);
                }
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

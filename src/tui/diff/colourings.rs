//! Colours the files of a diff in the background, as they come into sight.

use std::collections::HashMap;
use std::sync::Arc;

use crate::ops::changes::Changes;
use crate::ops::view::diff::FileDiff;
use crate::tui::shared::SharedState;
use crate::tui::task::Task;
use crate::tui::widgets::source::Colouring;

/// The colourings of both versions of one file.
pub struct FileColouring {
    pub old: Colouring,
    pub new: Colouring,
}

/// The colourings of the files that have been in sight, by their index among the changed files.
#[derive(Default)]
pub struct Colourings {
    by_file: HashMap<usize, FileColouring>,
    /// The files that are still plain. The one that came into sight last is highlighted first.
    awaiting_highlights: Vec<usize>,
    highlighting: Task<HighlightedFile>,
}

struct HighlightedFile {
    file: usize,
    colouring: FileColouring,
}

impl Colourings {
    /// The first call for a file gives a plain colouring, and asks for the highlighted one.
    pub fn of_file(&mut self, file: usize, diff: &FileDiff) -> &FileColouring {
        self.by_file.entry(file).or_insert_with(|| {
            self.awaiting_highlights.push(file);
            FileColouring {
                old: Colouring::plain(&diff.old.text),
                new: Colouring::plain(&diff.new.text),
            }
        })
    }

    pub fn clear(&mut self) {
        self.highlighting.cancel();
        self.by_file.clear();
        self.awaiting_highlights.clear();
    }

    pub fn is_busy(&self) -> bool {
        self.highlighting.is_running() || !self.awaiting_highlights.is_empty()
    }

    /// Takes in a file that has been highlighted, and says whether there was one.
    pub fn poll(&mut self, shared: &mut SharedState) -> bool {
        let Some(result) = self.highlighting.take_result() else {
            return false;
        };
        if let Some(highlighted) = shared.ok_or_show_error(result) {
            self.by_file.insert(highlighted.file, highlighted.colouring);
        }
        true
    }

    /// Starts on the next file that is still plain, unless one is being highlighted.
    pub fn highlight_next(&mut self, changes: &Arc<Changes>) {
        if self.highlighting.is_running() {
            return;
        }
        let Some(file) = self.awaiting_highlights.pop() else {
            return;
        };
        let changes = changes.clone();
        self.highlighting.queue(move |_| {
            let diff = &changes.files[file].diff;
            let colouring = FileColouring {
                old: Colouring::highlighted(&diff.path, &diff.old.text),
                new: Colouring::highlighted(&diff.path, &diff.new.text),
            };
            Ok(HighlightedFile { file, colouring })
        });
    }
}

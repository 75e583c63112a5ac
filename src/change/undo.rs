//! Builds the new version of a file with the change to one of its methods taken back.

use std::ops::Range;

use bstr::ByteSlice;

use super::file_diff::FileDiff;
use super::method_change::{ChangeKind, MethodChange};
use crate::git::Hunk;
use crate::languages;
use crate::syntax::{Outline, Unit, UnitKind};

/// Puts some lines of the old version in place of some of the new. Both are counted from zero.
struct Splice {
    new_lines: Range<usize>,
    old_lines: Range<usize>,
}

impl Splice {
    fn removal(new_lines: Range<usize>) -> Self {
        Self {
            new_lines,
            old_lines: 0..0,
        }
    }

    fn insertion(before_new_line: usize, old_lines: Range<usize>) -> Self {
        Self {
            new_lines: before_new_line..before_new_line,
            old_lines,
        }
    }
}

/// How much is undone along with a method's change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UndoScope {
    MethodAlone,
    /// The methods and imports that the change removed come back too, since the old method may
    /// need them.
    WithHelpers,
}

impl FileDiff {
    /// The new text, but with the method as it was.
    pub fn text_with_method_undone(&self, method: &MethodChange, scope: UndoScope) -> Vec<u8> {
        let mut splices = splices_undoing(self, method);
        if scope == UndoScope::WithHelpers {
            for other in &self.methods {
                if other.kind == ChangeKind::Removed && other.line != method.line {
                    splices.extend(splices_undoing(self, other));
                }
            }
            splices.extend(splices_restoring_imports(self));
        }
        apply(self, splices)
    }
}

fn splices_undoing(diff: &FileDiff, method: &MethodChange) -> Vec<Splice> {
    let Some(old_outline) = &diff.old.outline else {
        return Vec::new();
    };
    let Some(new_outline) = &diff.new.outline else {
        return Vec::new();
    };
    let old_side = UnitInOutline {
        outline: old_outline,
        index: method.origin.as_ref().map(|origin| origin.unit),
    };
    let new_side = UnitInOutline {
        outline: new_outline,
        index: method.unit,
    };
    let kind = match new_side.unit() {
        Some(new) => Some(new.kind),
        None => old_side.unit().map(|old| old.kind),
    };
    match (kind, old_side.index, new_side.index) {
        (Some(UnitKind::Method), Some(old), Some(new)) => vec![Splice {
            new_lines: line_indices(&new_outline.units[new]),
            old_lines: line_indices(&old_outline.units[old]),
        }],
        (Some(UnitKind::Method | UnitKind::Class), None, Some(added)) => {
            vec![Splice::removal(line_indices(&new_outline.units[added]))]
        }
        (Some(UnitKind::Method | UnitKind::Class), Some(removed), None) => {
            vec![restore(diff, line_indices(&old_outline.units[removed]))]
        }
        // The lines of a file or a class lie between its methods, so they go back one by one.
        _ => diff
            .hunks
            .iter()
            .flat_map(|hunk| splices_by_line(hunk, &old_side, &new_side))
            .collect(),
    }
}

/// The unit that is being undone, in one version. It has no index in a version that lacks it.
struct UnitInOutline<'a> {
    outline: &'a Outline,
    index: Option<usize>,
}

impl UnitInOutline<'_> {
    fn unit(&self) -> Option<&Unit> {
        Some(&self.outline.units[self.index?])
    }

    /// Those of the lines that belong to the unit itself. All are counted from zero.
    fn own_lines(&self, lines: Range<u32>) -> impl Iterator<Item = usize> {
        lines
            .filter(|line| Some(self.outline.unit_on_line(line + 1)) == self.index)
            .map(|line| line as usize)
    }
}

/// Takes the unit's own new lines out of a hunk, and puts its old ones where the first of them was.
fn splices_by_line(hunk: &Hunk, old_side: &UnitInOutline, new_side: &UnitInOutline) -> Vec<Splice> {
    let first_new_line = new_side.own_lines(hunk.new.clone()).next();
    let insert_before = first_new_line.unwrap_or(hunk.new.start as usize);
    let mut splices = Vec::new();
    for line in old_side.own_lines(hunk.old.clone()) {
        splices.push(Splice::insertion(insert_before, line..line + 1));
    }
    for line in new_side.own_lines(hunk.new.clone()) {
        splices.push(Splice::removal(line..line + 1));
    }
    splices
}

fn splices_restoring_imports(diff: &FileDiff) -> Vec<Splice> {
    let Some(old_outline) = &diff.old.outline else {
        return Vec::new();
    };
    let Some(language) = languages::of_path(&diff.path) else {
        return Vec::new();
    };
    let old_lines: Vec<_> = diff.old.text.lines().collect();
    let mut splices = Vec::new();
    for line in diff.removed_lines().iter() {
        let index = line as usize - 1;
        let is_top_level = old_outline.unit_on_line(line) == Outline::FILE_UNIT;
        if is_top_level && language.grammar().is_complete_import(old_lines[index]) {
            splices.push(restore(diff, index..index + 1));
        }
    }
    splices
}

/// Puts removed lines back where they were.
fn restore(diff: &FileDiff, old_lines: Range<usize>) -> Splice {
    let new_line = diff.nearest_new_line(old_lines.start as u32 + 1);
    Splice::insertion(new_line as usize - 1, old_lines)
}

/// The unit's lines, counted from zero.
fn line_indices(unit: &Unit) -> Range<usize> {
    *unit.lines.start() as usize - 1..*unit.lines.end() as usize
}

fn apply(diff: &FileDiff, mut splices: Vec<Splice>) -> Vec<u8> {
    splices.sort_by_key(|splice| {
        let Range { start, end } = splice.new_lines;
        (start, end, splice.old_lines.start)
    });
    let old_lines: Vec<_> = diff.old.text.lines_with_terminator().collect();
    let new_lines: Vec<_> = diff.new.text.lines_with_terminator().collect();

    let mut text = Vec::new();
    let mut next_new_line = 0;
    let mut restored: Vec<Range<usize>> = Vec::new();
    for splice in splices {
        // A removed class brings its methods back with it.
        let is_already_restored = !splice.old_lines.is_empty()
            && restored
                .iter()
                .any(|lines| lines.contains(&splice.old_lines.start));
        if is_already_restored {
            continue;
        }
        let kept_until = splice.new_lines.start.clamp(next_new_line, new_lines.len());
        append_lines(&mut text, &new_lines[next_new_line..kept_until]);
        append_lines(&mut text, &old_lines[splice.old_lines.clone()]);
        next_new_line = splice.new_lines.end.clamp(next_new_line, new_lines.len());
        restored.push(splice.old_lines);
    }
    append_lines(&mut text, &new_lines[next_new_line..]);
    text
}

/// The last line of a version may lack its line break, which it needs once others follow it.
fn append_lines(text: &mut Vec<u8>, lines: &[&[u8]]) {
    for line in lines {
        text.extend_from_slice(line);
        if !line.ends_with(b"\n") {
            text.push(b'\n');
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;
    use crate::change::methods::find_methods;
    use crate::change::outlines::OutlineDetail;
    use crate::domain::Job;

    /// Its last line has no line break.
    const OLD: &str = indoc! {"
        import a
        N = 1
        def f():
            return g()
        def g():
            return a.b
        def h():
            return 1"};

    const NEW: &str = indoc! {"
        N = 2
        def f():
            return 2
        def h():
            return 3
        def k(x): pass
    "};

    fn undo(name: &str, scope: UndoScope) -> String {
        let mut diff = FileDiff::between("a.py", OLD.into(), NEW.into());
        find_methods(&mut [&mut diff], OutlineDetail::AllUnits, &Job::default()).unwrap();
        let method = diff.methods.iter().find(|method| method.name == name);
        String::from_utf8(diff.text_with_method_undone(method.unwrap(), scope)).unwrap()
    }

    #[test]
    fn only_the_named_method_goes_back() {
        assert_eq!(
            undo("h", UndoScope::MethodAlone),
            NEW.replace("return 3", "return 1")
        );
    }

    #[test]
    fn an_added_method_goes_away() {
        assert_eq!(
            undo("k", UndoScope::MethodAlone),
            NEW.replace("def k(x): pass\n", "")
        );
    }

    #[test]
    fn the_lines_outside_all_methods_go_back_together() {
        let expected = NEW.replace("N = 2", "import a\nN = 1");
        assert_eq!(undo("<module>", UndoScope::MethodAlone), expected);
    }

    #[test]
    fn removed_methods_and_imports_come_back_as_helpers() {
        let expected = indoc! {"
            import a
            N = 2
            def f():
                return g()
            def g():
                return a.b
            def h():
                return 3
            def k(x): pass
        "};
        assert_eq!(undo("f", UndoScope::WithHelpers), expected);
    }
}

//! The new version of a file, with the change to some of its methods taken back.

use std::ops::Range;

use bstr::ByteSlice;

use super::{ChangeKind, FileDiff, MethodChange};
use crate::syntax::{Outline, UnitKind};

/// Lines of the new version, and the lines of the old one that take their place. Counted from zero.
type Splice = (Range<usize>, Range<usize>);

impl FileDiff {
    /// `with_helpers` also brings back what the old method may need: removed methods and imports.
    pub fn undoing(&self, method: &MethodChange, with_helpers: bool) -> Vec<u8> {
        let mut splices = self.splices(method);
        if let Some(old) = self.old.outline.as_ref().filter(|_| with_helpers) {
            let removed = self
                .methods
                .iter()
                .filter(|other| other.kind == ChangeKind::Removed && other.line != method.line);
            splices.extend(removed.flat_map(|other| self.splices(other)));
            let lines: Vec<_> = self.old.text.lines().collect();
            let is_import = |line: u32| {
                let text = lines[line as usize - 1];
                old.owner(line) == 0
                    && (text.starts_with(b"import ") || text.starts_with(b"from "))
                    && !text.ends_with(b"(")
            };
            splices.extend(
                self.removed()
                    .iter()
                    .filter(|line| is_import(*line))
                    .map(|line| {
                        let at = self.place_of(line) as usize - 1;
                        (at..at, line as usize - 1..line as usize)
                    }),
            );
        }
        splices.sort_by_key(|(new, old)| (new.start, new.end, old.start));

        let [old, new] = [&self.old, &self.new]
            .map(|side| side.text.lines_with_terminator().collect::<Vec<_>>());
        let (mut lines, mut next, mut restored) = (Vec::new(), 0, Vec::<Range<usize>>::new());
        for (replaced, former) in splices {
            // A removed class brings its methods with it.
            if !former.is_empty() && restored.iter().any(|done| done.contains(&former.start)) {
                continue;
            }
            lines.extend(&new[next..replaced.start.clamp(next, new.len())]);
            lines.extend(&old[former.clone()]);
            next = replaced.end.clamp(next, new.len());
            restored.push(former);
        }
        lines.extend(&new[next..]);
        lines
            .into_iter()
            .flat_map(|line: &&[u8]| [*line, if line.ends_with(b"\n") { b"" } else { b"\n" }])
            .flatten()
            .copied()
            .collect()
    }

    fn splices(&self, method: &MethodChange) -> Vec<Splice> {
        let (Some(old), Some(new)) = (&self.old.outline, &self.new.outline) else {
            return Vec::new();
        };
        let extent = |outline: &Outline, unit: usize| {
            *outline.units[unit].lines.start() as usize - 1
                ..*outline.units[unit].lines.end() as usize
        };
        let origin = method.origin.as_ref().map(|origin| origin.unit);
        let kind = method
            .unit
            .map(|unit| new.units[unit].kind)
            .or(origin.map(|unit| old.units[unit].kind));
        match (kind, origin, method.unit) {
            (Some(UnitKind::Method), Some(was), Some(is)) => {
                vec![(extent(new, is), extent(old, was))]
            }
            (Some(UnitKind::Method | UnitKind::Class), None, Some(is)) => {
                vec![(extent(new, is), 0..0)]
            }
            (Some(UnitKind::Method | UnitKind::Class), Some(was), None) => {
                let at = self.place_of(*old.units[was].lines.start()) as usize - 1;
                vec![(at..at, extent(old, was))]
            }
            // The lines of a file or class lie between its methods, so they go back one by one.
            _ => {
                let own = |outline: &Outline, unit: Option<usize>, line: u32| {
                    Some(outline.owner(line + 1)) == unit
                };
                let each = |hunk: &crate::git::Hunk| {
                    let at = hunk
                        .new
                        .clone()
                        .find(|line| own(new, method.unit, *line))
                        .unwrap_or(hunk.new.start) as usize;
                    let back = hunk
                        .old
                        .clone()
                        .filter(|line| own(old, origin, *line))
                        .map(|line| (at..at, line as usize..line as usize + 1));
                    let out = hunk
                        .new
                        .clone()
                        .filter(|line| own(new, method.unit, *line))
                        .map(|line| (line as usize..line as usize + 1, 0..0));
                    back.chain(out).collect::<Vec<_>>()
                };
                self.hunks.iter().flat_map(each).collect()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::find_methods;

    #[test]
    fn only_the_named_method_goes_back() {
        let old = "import a\nN = 1\ndef f():\n    return g()\ndef g():\n    return a.b\ndef h():\n    return 1";
        let mut diff = FileDiff::between(
            "a.py",
            old.into(),
            "N = 2\ndef f():\n    return 2\ndef h():\n    return 3\ndef k(x): pass\n".into(),
        );
        find_methods(
            &mut [&mut diff],
            crate::change::Detail::Whole,
            &Default::default(),
        )
        .unwrap();
        let undone = |name, helpers| {
            String::from_utf8(
                diff.undoing(
                    diff.methods
                        .iter()
                        .find(|method| method.name == name)
                        .unwrap(),
                    helpers,
                ),
            )
            .unwrap()
        };
        assert_eq!(
            undone("h", false),
            "N = 2\ndef f():\n    return 2\ndef h():\n    return 1\ndef k(x): pass\n"
        );
        assert_eq!(
            undone("k", false),
            "N = 2\ndef f():\n    return 2\ndef h():\n    return 3\n"
        );
        assert!(undone("<module>", false).starts_with("import a\nN = 1\ndef f():\n    return 2\n"));
        assert!(undone("f", true).starts_with(
            "import a\nN = 2\ndef f():\n    return g()\ndef g():\n    return a.b\ndef h():\n    return 3"
        ));
    }
}

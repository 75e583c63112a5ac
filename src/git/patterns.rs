//! Sets of paths, written as in `.gitignore` or marked in `.gitattributes`.

use gix_attributes::StateRef;
use gix_attributes::parse::Kind;
use gix_glob::Pattern;
use gix_glob::pattern::Case;
use gix_glob::wildmatch::Mode;

/// Patterns with whether a match is in or out. The last match decides.
#[derive(Default)]
pub struct PathPatterns(Vec<(Pattern, bool)>);

impl PathPatterns {
    /// The paths that a `.gitattributes` file marks as generated, vendored or binary.
    pub fn not_handwritten(attributes: &str) -> Self {
        let mut patterns = Vec::new();
        for (kind, assignments, _) in gix_attributes::parse(attributes.as_bytes()).flatten() {
            let Kind::Pattern(pattern) = kind else {
                continue;
            };
            for assignment in assignments.flatten() {
                if matches!(
                    assignment.name.as_str(),
                    "linguist-generated" | "linguist-vendored" | "binary"
                ) {
                    let marked = match assignment.state {
                        StateRef::Set => true,
                        StateRef::Value(value) => value.as_bstr() != "false",
                        StateRef::Unset | StateRef::Unspecified => false,
                    };
                    patterns.push((pattern.clone(), marked));
                }
            }
        }
        Self(patterns)
    }

    pub fn with_ignore_patterns(mut self, lines: &[String]) -> Self {
        for pattern in lines.iter().filter_map(gix_glob::parse) {
            let inside = !pattern.is_negative();
            self.0.push((pattern, inside));
        }
        self
    }

    pub fn contains(&self, path: &str) -> bool {
        let matches = |pattern: &Pattern, end: usize| {
            let prefix = &path[..end];
            let name_start = prefix.rfind('/').map(|slash| slash + 1);
            let is_folder = Some(end < path.len());
            pattern.matches_repo_relative_path(
                prefix.into(),
                name_start,
                is_folder,
                Case::Sensitive,
                Mode::NO_MATCH_SLASH_LITERAL,
            )
        };
        let ends = || {
            path.match_indices('/')
                .map(|(at, _)| at)
                .chain([path.len()])
        };
        let last = self
            .0
            .iter()
            .rev()
            .find(|(pattern, _)| ends().any(|end| matches(pattern, end)));
        last.is_some_and(|(_, inside)| *inside)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attributes_and_patterns_mark_paths() {
        let attributes =
            "api/** linguist-generated=true\napi/hand.py -linguist-generated\n*.py text\n";
        let patterns = PathPatterns::not_handwritten(attributes)
            .with_ignore_patterns(&["legacy/".into(), "*.inc".into()]);
        let marked = [
            "api/v1/user.py",
            "api/hand.py",
            "src/legacy/a.c",
            "src/table.inc",
            "src/app.py",
        ]
        .map(|path| patterns.contains(path));
        assert_eq!(marked, [true, false, true, true, false]);
    }
}

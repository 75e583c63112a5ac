//! Sets of paths, written as in `.gitignore` or marked in `.gitattributes`.

use gix_attributes::StateRef;
use gix_attributes::parse::Kind;
use gix_glob::Pattern;
use gix_glob::pattern::Case;
use gix_glob::wildmatch::Mode;

const NOT_HANDWRITTEN_ATTRIBUTES: [&str; 3] = ["linguist-generated", "linguist-vendored", "binary"];

/// A set of paths. The last rule that matches a path decides whether it is in the set.
#[derive(Default)]
pub struct PathPatterns {
    rules: Vec<Rule>,
}

struct Rule {
    pattern: Pattern,
    /// Whether the paths that match are in the set, or are taken out of it again.
    includes: bool,
}

impl PathPatterns {
    /// The paths that a `.gitattributes` file marks as generated, vendored or binary.
    pub fn not_handwritten(attributes: &str) -> Self {
        let mut rules = Vec::new();
        for (kind, assignments, _) in gix_attributes::parse(attributes.as_bytes()).flatten() {
            let Kind::Pattern(pattern) = kind else {
                continue;
            };
            for assignment in assignments.flatten() {
                if NOT_HANDWRITTEN_ATTRIBUTES.contains(&assignment.name.as_str()) {
                    rules.push(Rule {
                        pattern: pattern.clone(),
                        includes: is_switched_on(assignment.state),
                    });
                }
            }
        }
        Self { rules }
    }

    /// Adds lines that are written as in `.gitignore`. They outrank the rules before them.
    pub fn with_ignore_patterns(mut self, lines: &[String]) -> Self {
        for pattern in lines.iter().filter_map(gix_glob::parse) {
            let includes = !pattern.is_negative();
            self.rules.push(Rule { pattern, includes });
        }
        self
    }

    /// Whether the file at `path`, from the repository's root, is in the set.
    pub fn contains(&self, path: &str) -> bool {
        let last_match = self.rules.iter().rfind(|rule| rule.matches(path));
        last_match.is_some_and(|rule| rule.includes)
    }
}

impl Rule {
    /// Whether the pattern matches the file or any folder above it.
    fn matches(&self, path: &str) -> bool {
        let slashes = path.match_indices('/').map(|(slash, _)| slash);
        slashes.chain([path.len()]).any(|end| {
            let prefix = &path[..end];
            let name_start = prefix.rfind('/').map(|slash| slash + 1);
            let is_folder = end < path.len();
            self.pattern.matches_repo_relative_path(
                prefix.into(),
                name_start,
                Some(is_folder),
                Case::Sensitive,
                Mode::NO_MATCH_SLASH_LITERAL,
            )
        })
    }
}

fn is_switched_on(state: StateRef) -> bool {
    match state {
        StateRef::Set => true,
        StateRef::Value(value) => value.as_bstr() != "false",
        StateRef::Unset | StateRef::Unspecified => false,
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;

    #[test]
    fn attributes_and_patterns_mark_paths() {
        let attributes = indoc! {"
            api/** linguist-generated=true
            api/hand.c -linguist-generated
            *.c text
        "};
        let patterns = PathPatterns::not_handwritten(attributes)
            .with_ignore_patterns(&["legacy/".into(), "*.inc".into()]);
        let cases = [
            ("api/v1/user.c", true),
            ("api/hand.c", false),
            ("src/legacy/a.c", true),
            ("src/table.inc", true),
            ("src/app.c", false),
        ];
        for (path, expected) in cases {
            assert_eq!(patterns.contains(path), expected, "{path}");
        }
    }
}

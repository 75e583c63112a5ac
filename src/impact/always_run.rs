//! Matches tests against `test.always_run`, by which the user overrules what was seen.

use globset::{Glob, GlobMatcher};

use crate::domain::{Error, Result, TestId};

/// One of these follows the name of a folder, package, suite or function in a test's id.
const SEPARATORS: [&str; 6] = ["/", "::", ".", "$", "#", "["];

/// One entry of the setting.
pub struct TestPattern<'a> {
    text: &'a str,
    glob: Option<GlobMatcher>,
}

impl<'a> TestPattern<'a> {
    pub fn parse(entry: &'a str) -> Result<Self> {
        let text = entry.trim().trim_start_matches("./").trim_end_matches('/');
        if !text.contains('*') {
            return Ok(Self { text, glob: None });
        }
        // Brackets and the like are common in ids, so a star is the only wildcard.
        let parts: Vec<_> = text.split('*').map(globset::escape).collect();
        let glob = Glob::new(&parts.join("*"))
            .map_err(|error| Error::input(format!("test.always_run has `{entry}`: {error}")))?;
        let glob = Some(glob.compile_matcher());
        Ok(Self { text, glob })
    }

    /// `path` is that of the file which holds the test.
    pub fn matches(&self, test: &TestId, path: Option<&str>) -> bool {
        let mut names = [test.0.as_str(), test.without_parameters(), test.suite()]
            .into_iter()
            .chain(path);
        names.any(|name| match &self.glob {
            Some(glob) => glob.is_match(name),
            None => name.strip_prefix(self.text).is_some_and(|rest| {
                rest.is_empty() || SEPARATORS.iter().any(|mark| rest.starts_with(mark))
            }),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_names_a_test_or_anything_that_holds_it() {
        let test = TestId("shop.net.PingTest#waits[2]".into());
        let path = Some("src/test/shop/net/PingTest.x");
        let cases = [
            ("shop.net.PingTest#waits[2]", true),
            ("shop.net.PingTest#waits", true),
            ("shop.net.PingTest", true),
            ("shop.net", true),
            (" ./src/test/shop/ ", true),
            ("*PingTest", true),
            ("*#waits[2]", true),
            ("src/**/PingTest.x", true),
            ("shop.net.Ping", false),
            ("shop.net.PingTest#waits[1]", false),
            ("*PongTest", false),
        ];
        for (entry, expected) in cases {
            let pattern = TestPattern::parse(entry).unwrap();
            assert_eq!(pattern.matches(&test, path), expected, "{entry}");
        }
    }
}

//! A changed constant or field counts as run by the tests that ran a line which names it. Coverage cannot tell:
//! Python runs it once on import, and Java inlines it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use crate::domain::{Footprint, LineSet};
use crate::syntax::Outline;

/// The lines that name it, by path.
pub struct Uses(BTreeMap<String, LineSet>);

impl Uses {
    /// Of the names that are assigned on `changed` lines, or by the statements that those lines continue.
    pub fn find<'a>(
        text: &[u8],
        outline: &Outline,
        changed: &LineSet,
        files: impl Iterator<Item = (&'a String, &'a [u8])>,
    ) -> Option<Self> {
        static ASSIGNED: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"^[^(={]*?(\w+)\s*(:[^=]+)?=([^=]|$)").expect("the pattern is valid")
        });
        let lines: Vec<_> = text.lines().collect();
        let name = |line: u32| {
            let mut upward = (1..=line)
                .rev()
                .take_while(|above| outline.owner(*above) == outline.owner(line));
            upward.find_map(|above| {
                Some(
                    ASSIGNED.captures(lines.get(above as usize - 1)?)?[1]
                        .to_str_lossy()
                        .into_owned(),
                )
            })
        };
        let is_import = |line: &u32| {
            lines
                .get(*line as usize - 1)
                .is_some_and(|text| is_import(text))
        };
        let names: Vec<_> = changed
            .iter()
            .filter(|line| outline.has_code(*line) && !is_import(line))
            .filter_map(name)
            .collect();
        let mention = Regex::new(&format!(r"\b({})\b", names.join("|")))
            .ok()
            .filter(|_| !names.is_empty())?;
        let naming = |text: &[u8]| {
            (1..)
                .zip(text.lines())
                .filter(|(_, line)| mention.is_match(line))
                .map(|(number, _)| number)
                .collect()
        };
        Some(Self(
            files
                .map(|(path, text)| (path.clone(), naming(text)))
                .collect(),
        ))
    }

    pub fn are_in(&self, footprint: &Footprint) -> bool {
        self.0.iter().any(|(path, lines)| {
            footprint
                .files
                .get(path)
                .is_some_and(|ran| lines.iter().any(|line| ran.lines.contains(line)))
        })
    }
}

pub fn is_import(line: &[u8]) -> bool {
    [&b"import "[..], b"from "]
        .iter()
        .any(|word| line.trim_start().starts_with(word))
}

//! Reads one version of a file as a list of members that can be matched with the other version's.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use crate::domain::text::identifiers;
use crate::language::Language;
use crate::syntax::{Outline, Unit, UnitKind, member_lines};

static FIELD_WITHOUT_VALUE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[^(;]*\S\s+(\w+)\s*;").expect("the pattern is valid"));

/// A method, a field, an import, a class's first line, or any other statement outside methods.
pub struct Member {
    /// This is the same in both versions, and unique in each.
    pub key: String,
    pub lines: RangeInclusive<u32>,
    /// It is a method, or a class that only this version has.
    pub is_whole_unit: bool,
    pub is_import: bool,
    /// The name by which other code uses it, if that is plain to see.
    pub name: Option<String>,
}

pub struct Version<'a> {
    pub outline: &'a Outline,
    pub members: Vec<Member>,
    lines: Vec<&'a [u8]>,
    language: &'static dyn Language,
}

impl<'a> Version<'a> {
    /// A class that the `other` version lacks is one member, since it comes and goes as a whole.
    pub fn new(
        text: &'a [u8],
        outline: &'a Outline,
        other: &Outline,
        language: &'static dyn Language,
    ) -> Self {
        let mut wholes: Vec<&Unit> = Vec::new();
        let mut end_of_outer_unit = 0;
        for unit in &outline.units {
            let is_unmatched_class = unit.kind == UnitKind::Class
                && !unit.is_anonymous_class()
                && other.units.iter().all(|each| each.name != unit.name);
            if unit.line <= end_of_outer_unit {
                continue;
            }
            if unit.kind == UnitKind::Method || is_unmatched_class {
                wholes.push(unit);
                end_of_outer_unit = *unit.lines.end();
            } else if unit.is_anonymous_class() {
                // Its methods are part of the field that it is the value of.
                end_of_outer_unit = *unit.lines.end();
            }
        }
        let mut version = Self {
            outline,
            members: Vec::new(),
            lines: text.lines().collect(),
            language,
        };
        let whole_lines: Vec<_> = wholes.iter().map(|unit| unit.lines.clone()).collect();
        let mut counts_by_key = HashMap::<String, usize>::new();
        for lines in member_lines(&language.parse(text).recovered(), &whole_lines) {
            if version.code_lines(&lines).is_empty() {
                continue;
            }
            let mut member = match wholes.iter().find(|unit| lines.contains(&unit.line)) {
                Some(unit) => version.whole_member(unit, lines),
                None => version.statement_member(lines),
            };
            let count = counts_by_key.entry(member.key.clone()).or_default();
            *count += 1;
            member.key = format!("{} {count}", member.key);
            version.members.push(member);
        }
        version
    }

    fn whole_member(&self, unit: &Unit, lines: RangeInclusive<u32>) -> Member {
        let mut names = unit.name_without_parameters().rsplit('.');
        let mut name = names.next();
        // Other code calls a constructor by the name of its class.
        if self.language.imports().is_constructor(unit.simple_name()) {
            name = names.next();
        }
        Member {
            key: unit.name.clone(),
            lines,
            is_whole_unit: true,
            is_import: false,
            name: name.map(String::from),
        }
    }

    fn statement_member(&self, lines: RangeInclusive<u32>) -> Member {
        let first_line = self.line(*lines.start());
        let owner = self.unit_on_line(*lines.start());
        let is_import = self.language.imports().is_import_line(first_line);
        let mut name = self.language.failures().assigned_name(first_line);
        if name.is_none() && owner.kind == UnitKind::Initializer {
            let declaration = FIELD_WITHOUT_VALUE.captures(first_line);
            name = declaration.map(|found| found[1].to_str_lossy().into());
        }
        let key = if owner.kind == UnitKind::Class && lines.contains(&owner.line) {
            owner.name.clone()
        } else if let Some(name) = &name {
            format!("{} {name}", owner.name)
        } else {
            let text = self.text_of(&self.code_lines(&lines));
            format!("{} {:?}", owner.name, text.as_bstr())
        };
        Member {
            key,
            lines,
            is_whole_unit: false,
            is_import,
            name,
        }
    }

    pub fn unit_on_line(&self, line: u32) -> &'a Unit {
        &self.outline.units[self.outline.unit_on_line(line)]
    }

    pub fn code_lines(&self, lines: &RangeInclusive<u32>) -> Vec<u32> {
        // An outline passes over brackets and commas, since formatters add and remove those.
        let is_punctuation = |line: u32| {
            let before_comment = self.line(line).split_str(" #").next().unwrap_or_default();
            let text = before_comment.trim();
            !text.is_empty() && text.find_not_byteset("(), ").is_none()
        };
        let has_code = |line: &u32| self.outline.has_code(*line) || is_punctuation(*line);
        lines.clone().filter(has_code).collect()
    }

    /// Each of the lines ends with a line break.
    pub fn text_of(&self, lines: &[u32]) -> Vec<u8> {
        let pieces = lines.iter().flat_map(|line| [self.line(*line), b"\n"]);
        bstr::concat(pieces)
    }

    pub fn indentation_of(&self, member: &Member) -> usize {
        let line = self.line(*member.lines.start());
        line.len() - line.trim_start().len()
    }

    /// An import serves only its own file, and so does what is declared as private.
    pub fn is_private(&self, member: &Member) -> bool {
        let lines = member
            .lines
            .clone()
            .map(|line| self.line(line).trim_start());
        let mut after_annotations = lines.skip_while(|line| line.starts_with(b"@"));
        let first_line = after_annotations.next().unwrap_or_default();
        member.is_import || self.language.failures().declares_private(first_line)
    }

    pub fn words_of(&self, member: &Member) -> HashSet<String> {
        identifiers(&self.text_of(&self.code_lines(&member.lines)))
    }

    pub fn words_outside_methods(&self) -> HashSet<String> {
        let statements = self.members.iter().filter(|member| !member.is_whole_unit);
        statements.flat_map(|each| self.words_of(each)).collect()
    }

    fn line(&self, number: u32) -> &'a [u8] {
        let line = self.lines.get(number as usize - 1);
        line.copied().unwrap_or_default()
    }
}

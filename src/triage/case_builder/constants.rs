//! Finds the lines that use a changed constant or field.
//!
//! Coverage cannot tell which tests depend on a constant, since it is assigned once on import or is
//! inlined by the compiler. So a changed one counts as run by the tests that ran a line naming it.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::method_table::{MethodSite, MethodTable, OutlinedFile};
use crate::domain::{Footprint, LineSet};
use crate::syntax::UnitKind;
use crate::triage::case::MethodIndex;

/// The uses of the changed constants of one class or file.
pub struct ConstantUses<'a> {
    /// The method that stands for the lines of that class or file.
    pub defined_in: MethodIndex,
    /// The lines that name one of the constants, by path.
    mentions: BTreeMap<&'a str, LineSet>,
}

impl ConstantUses<'_> {
    pub fn are_in(&self, footprint: &Footprint) -> bool {
        self.mentions.iter().any(|(&path, lines)| {
            let executed = footprint.files.get(path);
            executed.is_some_and(|executed| lines.iter().any(|line| executed.lines.contains(line)))
        })
    }
}

/// Finds the uses of all changed constants, within the files of the table.
pub fn find_constant_uses<'a>(table: &MethodTable<'a>) -> Vec<ConstantUses<'a>> {
    let mut uses = Vec::new();
    for site in &table.sites {
        if !site.has_change || site.is_removed {
            continue;
        }
        let names = changed_constants(&table.files[site.path.as_str()], site);
        if names.is_empty() {
            continue;
        }
        let Ok(any_name) = Regex::new(&format!(r"\b({})\b", names.join("|"))) else {
            continue;
        };
        let mut mentions = BTreeMap::new();
        for (&path, file) in &table.files {
            mentions.insert(path, matching_lines(&any_name, file.text));
        }
        uses.push(ConstantUses {
            defined_in: site.id,
            mentions,
        });
    }
    uses
}

/// The names that are assigned on the site's changed lines, or by the statements that those lines
/// continue. A real method has none, since its variables are its own, but one that is inlined
/// counts as a constant itself.
fn changed_constants(file: &OutlinedFile, site: &MethodSite) -> Vec<String> {
    let Some(language) = file.language else {
        return Vec::new();
    };
    let Some(outline) = &file.outline else {
        return Vec::new();
    };
    let Some(unit) = file.unit_of(site.id) else {
        return Vec::new();
    };
    let lines: Vec<_> = file.text.lines().collect();
    let text_of = |line: u32| lines.get(line as usize - 1).copied();
    if unit.kind == UnitKind::Method {
        if !text_of(unit.line).is_some_and(|text| language.coverage().is_inlined(text)) {
            return Vec::new();
        }
        let own_name = unit.name_without_parameters().rsplit('.').next();
        return Vec::from_iter(own_name.map(regex::escape));
    }

    let mut names = Vec::new();
    for line in site.changed.iter() {
        let is_import = text_of(line).is_some_and(|text| file.is_import_line(text));
        if is_import || !outline.has_code(line) {
            continue;
        }
        let nearest_assignment = (1..=line)
            .rev()
            .take_while(|&above| outline.unit_on_line(above) == outline.unit_on_line(line))
            .find_map(|above| language.failures().assigned_name(text_of(above)?));
        names.extend(nearest_assignment);
    }
    names
}

fn matching_lines(pattern: &Regex, text: &[u8]) -> LineSet {
    (1..)
        .zip(text.lines())
        .filter(|(_, line)| pattern.is_match(line))
        .map(|(number, _)| number)
        .collect()
}

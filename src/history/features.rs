//! What a commit is like, measured against the commits before it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::authors::Experience;
use super::diff::LineCounts;
use super::files::{Files, Touched};
use crate::domain::text::folder;
use crate::domain::time::{YEAR, days_between};
use crate::domain::{Result, Role};

/// A commit of more files says nothing about which belong together.
pub(super) const MAX_COMPANY: usize = 20;
const MAX_MISSING: usize = 3;

/// The numeric ones of Kamei's 14 features, in the order of [`Features::kamei`].
pub const KAMEI_NAMES: [&str; 13] = [
    "ns", "nd", "nf", "entropy", "la", "ld", "lt", "ndev", "age", "nuc", "exp", "rexp", "sexp",
];

/// Kamei's features under their usual names (docs/risk.md defines them), and three of our own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Features {
    pub fix: bool,
    pub ns: f32,
    pub nd: f32,
    pub nf: f32,
    pub entropy: f32,
    pub la: f32,
    pub ld: f32,
    pub lt: f32,
    pub ndev: f32,
    pub age: f32,
    pub nuc: f32,
    pub exp: f32,
    pub rexp: f32,
    pub sexp: f32,
    pub code_added: f32,
    pub code_deleted: f32,
    /// The most fixes that one of the changed code files had in the past year.
    pub recent_fixes: f32,
}

impl Features {
    pub fn kamei(&self) -> [f32; 13] {
        let Self {
            ns,
            nd,
            nf,
            entropy,
            la,
            ld,
            lt,
            ndev,
            age,
            nuc,
            exp,
            rexp,
            sexp,
            ..
        } = *self;
        [
            ns, nd, nf, entropy, la, ld, lt, ndev, age, nuc, exp, rexp, sexp,
        ]
    }

    /// For data sets, which do not say which lines are production code: all are taken to be.
    pub fn from_kamei(
        fix: bool,
        [
            ns,
            nd,
            nf,
            entropy,
            la,
            ld,
            lt,
            ndev,
            age,
            nuc,
            exp,
            rexp,
            sexp,
        ]: [f32; 13],
    ) -> Self {
        Self {
            fix,
            ns,
            nd,
            nf,
            entropy,
            la,
            ld,
            lt,
            ndev,
            age,
            nuc,
            exp,
            rexp,
            sexp,
            code_added: la,
            code_deleted: ld,
            recent_fixes: 0.0,
        }
    }

    pub fn changes_code(&self) -> bool {
        self.code_added + self.code_deleted > 0.0
    }
}

/// The code file that best explains a commit's risk.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Hotspot {
    pub path: String,
    pub added: u32,
    pub deleted: u32,
    pub is_new: bool,
    pub recent_fixes: u32,
    pub new_to_author: bool,
}

/// A file that nearly always changes with one of the commit's, and did not.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Companion {
    pub path: String,
    pub follows: String,
    pub together: u8,
    pub out_of: u8,
}

pub(super) struct Change<'c> {
    pub touched: &'c [Touched<'c>],
    pub author: u64,
    pub time: i64,
    pub position: u32,
    pub is_fix: bool,
}

impl Change<'_> {
    pub fn subsystems(&self) -> BTreeSet<String> {
        let top_folder = |file: &Touched| {
            file.diff
                .path
                .split_once('/')
                .map_or("", |(top, _)| top)
                .to_owned()
        };
        self.touched.iter().map(top_folder).collect()
    }

    pub fn features(
        &self,
        files: &mut Files,
        experience: &Experience,
    ) -> Result<(Features, Option<Hotspot>)> {
        let (mut authors, mut idle_days, mut hotspots) = (BTreeSet::new(), 0.0, Vec::new());
        let (mut seen, mut earlier_changes) = (vec![0_u64; self.position as usize / 64 + 1], 0);
        for file in self.touched {
            let history = files.get(file.id)?;
            authors.extend(&history.authors);
            for position in &history.changes {
                let (word, bit) = (&mut seen[*position as usize / 64], 1 << (position % 64));
                earlier_changes += u32::from(*word & bit == 0);
                *word |= bit;
            }
            if !history.changes.is_empty() {
                idle_days += days_between(history.last_changed, self.time);
            }
            let LineCounts {
                code_added: added,
                code_deleted: deleted,
                ..
            } = file.diff.lines;
            if added + deleted > 0 {
                hotspots.push(Hotspot {
                    path: file.diff.path.clone(),
                    added,
                    deleted,
                    is_new: file.diff.sources.is_empty(),
                    recent_fixes: history
                        .fixed_at
                        .iter()
                        .filter(|&&time| time > self.time.saturating_sub(YEAR))
                        .count() as u32,
                    new_to_author: !history.authors.is_empty()
                        && !history.authors.contains(&self.author),
                });
            }
        }
        let authors: BTreeSet<u64> = authors;
        let total = |count: fn(&LineCounts) -> u32| {
            self.touched
                .iter()
                .map(|file| u64::from(count(&file.diff.lines)))
                .sum::<u64>() as f32
        };
        let (subsystems, file_count) = (self.subsystems(), self.touched.len() as f32);
        let features = Features {
            fix: self.is_fix,
            ns: subsystems.len() as f32,
            nd: self
                .touched
                .iter()
                .map(|file| folder(&file.diff.path))
                .collect::<BTreeSet<_>>()
                .len() as f32,
            nf: file_count,
            entropy: self.entropy(total(|lines| lines.added + lines.deleted)),
            la: total(|lines| lines.added),
            ld: total(|lines| lines.deleted),
            lt: total(|lines| lines.before) / file_count.max(1.0),
            ndev: authors.len() as f32,
            age: idle_days as f32 / file_count.max(1.0),
            nuc: earlier_changes as f32,
            exp: experience.overall() as f32,
            rexp: experience.recent(self.time),
            sexp: experience.within(&subsystems) as f32,
            code_added: total(|lines| lines.code_added),
            code_deleted: total(|lines| lines.code_deleted),
            recent_fixes: hotspots
                .iter()
                .map(|file| file.recent_fixes)
                .max()
                .unwrap_or(0) as f32,
        };
        let heat = |file: &Hotspot| {
            u64::from(2 * file.added + file.deleted) * u64::from(2 + file.recent_fixes)
        };
        Ok((features, hotspots.into_iter().max_by_key(heat)))
    }

    fn entropy(&self, changed_lines: f32) -> f32 {
        let shares = self
            .touched
            .iter()
            .map(|file| (file.diff.lines.added + file.diff.lines.deleted) as f32 / changed_lines);
        shares
            .filter(|share| *share > 0.0)
            .fold(0.0, |sum, share| sum - share * share.log2())
    }

    pub fn missing_companions(&self, files: &mut Files) -> Result<Vec<Companion>> {
        let mut missing: Vec<Companion> = Vec::new();
        let edited = |file: &&Touched| {
            file.diff.role != Role::Test && file.diff.lines.added + file.diff.lines.deleted > 0
        };
        let matters = |file: &&Touched| {
            file.diff.role != Role::Code
                || file.diff.lines.code_added + file.diff.lines.code_deleted > 0
        };
        for file in self
            .touched
            .iter()
            .filter(|_| self.touched.len() <= MAX_COMPANY)
            .filter(edited)
            .filter(matters)
        {
            let history = files.get(file.id)?;
            let out_of = history.company.len() as u8;
            for (other, together) in history.habitual_company() {
                if self.touched.iter().all(|file| file.id != other)
                    && let Some(path) = &files.get(other)?.path
                    && missing.iter().all(|known| known.path != *path)
                {
                    missing.push(Companion {
                        path: path.clone(),
                        follows: file.diff.path.clone(),
                        together: together as u8,
                        out_of,
                    });
                }
            }
        }
        missing.truncate(MAX_MISSING);
        Ok(missing)
    }
}

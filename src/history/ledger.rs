//! Reads commits in stream order: measures each against the past, then adds it to the past.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::authors::{Experience, author_key};
use super::facts::{Facts, Past, Topic};
use super::features::{Change, MAX_COMPANY};
use super::files::{Files, Touched};
use super::fixes::{self, Fix};
use super::origins::{self, Writer};
use super::{Clock, CommitDiff, Companion, Features, Hotspot, Rules};
use crate::domain::{CommitId, ObjectId, PatchId, Result, Role};
use crate::store::Cache;

/// A fix that is larger than this is a clean-up, and its deleted lines say little.
const SWEEPING_FILES: usize = 50;
const SWEEPING_DELETED_LINES: f32 = 2000.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Ordinary,
    /// Code that was written elsewhere arrives at once. Scored, but not learned from.
    Import,
    /// The oldest commit of a shallow clone: what it changed cannot be known.
    ShallowEdge,
    Merge,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MinedCommit {
    pub id: CommitId,
    pub patch: Option<PatchId>,
    pub kind: Kind,
    pub subject: String,
    pub authored_at: i64,
    /// The commit date, from which its wait for a fix is counted. Never after `clock`.
    pub made_at: i64,
    /// Stream time.
    pub clock: i64,
    /// When what this commit says of others became known.
    pub landed_at: i64,
    pub features: Features,
    pub changes_tests: bool,
    pub hotspot: Option<Hotspot>,
    pub missing: Vec<Companion>,
    /// The stream positions of the commits that this fix shows to be defective.
    pub indicts: Vec<u32>,
}

impl MinedCommit {
    /// Drops what would be said wrongly of a commit that was read out of order.
    pub fn forget_context(&mut self) {
        self.missing.clear();
        self.features.exp = self.features.exp.max(1.0);
        if let Some(hotspot) = &mut self.hotspot {
            (hotspot.recent_fixes, hotspot.new_to_author) = (0, false);
        }
    }
}

/// What a checkpoint holds besides the facts.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct LedgerState {
    pub length: u32,
    pub clock: Clock,
    file_count: u32,
}

pub struct Ledger<'a> {
    rules: &'a Rules,
    past: Past<'a>,
    length: u32,
    clock: Clock,
    files: Files<'a>,
    authors: Facts<Experience>,
    /// The commits after `past`, for messages that name one.
    positions: BTreeMap<ObjectId, u32>,
}

impl<'a> Ledger<'a> {
    pub fn resume(cache: &'a Cache, state: LedgerState, rules: &'a Rules) -> Self {
        let past = Past {
            cache,
            length: state.length,
        };
        let (files, authors) = (
            Files::new(past, state.file_count),
            Facts::new(Topic::Author),
        );
        Self {
            rules,
            past,
            length: state.length,
            clock: state.clock,
            files,
            authors,
            positions: BTreeMap::new(),
        }
    }

    pub fn state(&self) -> LedgerState {
        LedgerState {
            length: self.length,
            clock: self.clock,
            file_count: self.files.count,
        }
    }

    pub fn save_facts(&mut self) -> Result<()> {
        self.files.save(self.length)?;
        self.authors.save(self.past.cache, self.length)
    }

    /// The files that still exist, by their present paths, each with its number of fixes.
    pub fn fixed_files(&mut self) -> Result<Vec<(String, usize)>> {
        let mut fixed = Vec::new();
        for id in 1..=self.files.count {
            let history = self.files.get(id)?;
            let fixes = history.fixed_at.len();
            fixed.extend(
                history
                    .path
                    .as_ref()
                    .filter(|_| fixes > 0)
                    .map(|path| (path.clone(), fixes)),
            );
        }
        Ok(fixed)
    }

    /// `brings_in` is as in [`super::stream::Step`].
    pub fn read(&mut self, diff: &CommitDiff, brings_in: u32) -> Result<MinedCommit> {
        let (commit, position) = (&diff.commit, self.length);
        self.files
            .prefer_first_parent(position - brings_in..position)?;
        let counted = diff
            .files
            .iter()
            .filter(|file| !self.rules.ignores(&file.path));
        let touched = counted
            .map(|file| self.files.identify(file))
            .collect::<Result<Vec<_>>>()?;
        let clock = self.clock.advance(commit.committed_at);
        let mut mined = MinedCommit {
            id: commit.id,
            patch: diff.patch,
            kind: kind_of(diff, &touched),
            subject: commit.subject(),
            authored_at: commit.authored_at,
            made_at: commit.committed_at.min(clock),
            clock,
            landed_at: if Clock::is_absurd(commit.committed_at) {
                clock
            } else {
                clock.max(commit.committed_at)
            },
            features: Features::default(),
            changes_tests: touched.iter().any(|file| file.diff.role == Role::Test),
            hotspot: None,
            missing: Vec::new(),
            indicts: Vec::new(),
        };

        let mut writer = Writer::Unknown;
        if matches!(mined.kind, Kind::Ordinary | Kind::Import) {
            let is_reformat = self.rules.ignored_revisions.contains(&commit.id);
            writer = if is_reformat {
                Writer::Reformat
            } else {
                Writer::Commit(position)
            };
            let fix = fixes::recognize(&commit.message, self.rules.fix_pattern.as_ref());
            let author = author_key(&self.rules.mailmap.resolve(&commit.author));
            let change = Change {
                touched: &touched,
                author,
                time: commit.authored_at,
                position,
                is_fix: fix.is_some(),
            };
            (mined.features, mined.hotspot) =
                change.features(&mut self.files, self.authors.get(self.past, author)?)?;
            mined.missing = change.missing_companions(&mut self.files)?;

            let sweeping =
                touched.len() > SWEEPING_FILES || mined.features.ld > SWEEPING_DELETED_LINES;
            let telling =
                fix.filter(|_| mined.features.changes_code() && !sweeping && !is_reformat);
            if let Some(fix) = &telling {
                mined.indicts = self.culprits(fix, &touched)?.into_iter().collect();
            }
            self.remember(&change, telling.is_some())?;
        }
        for file in &touched {
            self.files.add_version(file, writer, position)?;
        }
        self.positions.insert(commit.id.0, position);
        self.length += 1;
        Ok(mined)
    }

    /// The commits that the message names, since its author knows best; else SZZ.
    fn culprits(&mut self, fix: &Fix, touched: &[Touched]) -> Result<BTreeSet<u32>> {
        let mut culprits = BTreeSet::new();
        for abbreviation in &fix.named {
            culprits.extend(self.position_of(abbreviation)?);
        }
        if culprits.is_empty() {
            for file in touched {
                if let Some(Some(version)) = file.previous.first() {
                    let lines = file.diff.deleted_code.iter().cloned().flatten().collect();
                    origins::trace(&mut self.files, *version, lines, &mut culprits)?;
                }
            }
        }
        Ok(culprits)
    }

    fn position_of(&self, abbreviation: &str) -> Result<Option<u32>> {
        let digits = self.rules.id_digits;
        let padded = |digit: &str| {
            ObjectId::from_hex(
                (abbreviation.to_owned() + &digit.repeat(digits.checked_sub(abbreviation.len())?))
                    .as_bytes(),
            )
            .ok()
        };
        let (Some(first), Some(last)) = (padded("0"), padded("f")) else {
            return Ok(None);
        };
        let mut matches = self
            .past
            .cache
            .positions_between(first, last, self.past.length)?;
        matches.extend(
            self.positions
                .range(first..=last)
                .map(|(_, position)| position),
        );
        Ok(matches.pop().filter(|_| matches.is_empty()))
    }

    fn remember(&mut self, change: &Change, is_telling_fix: bool) -> Result<()> {
        let company: Vec<_> = change.touched.iter().map(|file| file.id).collect();
        for file in change.touched {
            let history = self.files.edit(file.id)?;
            history.changes.push(change.position);
            history.last_changed = change.time;
            if !history.authors.contains(&change.author) {
                history.authors.push(change.author);
            }
            if is_telling_fix && file.diff.lines.code_added + file.diff.lines.code_deleted > 0 {
                history.fixed_at.push(change.time);
            }
            if company.len() <= MAX_COMPANY {
                history.remember_company(&company);
            }
        }
        self.authors
            .edit(self.past, change.author)?
            .add(change.time, change.subsystems());
        Ok(())
    }
}

fn kind_of(diff: &CommitDiff, touched: &[Touched]) -> Kind {
    let new_files = touched
        .iter()
        .filter(|file| file.diff.sources.is_empty())
        .count();
    match diff.commit.parents.len() {
        0 if diff.commit.at_shallow_edge => Kind::ShallowEdge,
        0 => Kind::Import,
        1 if new_files > SWEEPING_FILES && new_files * 10 >= touched.len() * 9 => Kind::Import,
        1 => Kind::Ordinary,
        _ => Kind::Merge,
    }
}

//! Turns traced jumps into covered statements and branches, counted as coverage.py counts them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use bstr::ByteSlice;
use fancy_regex::Regex;

use crate::domain::{Branches, Coverage, ExecutedLines, FileCoverage, LineSet};
use crate::git::Sources;
use crate::languages::python::grammar::PythonGrammar;
use crate::reports::Jump;
use crate::syntax::lexer::Lexer;
use crate::syntax::{Grammar, Parsed, Statements};

/// The lines that coverage.py leaves out unless it is told otherwise.
static DEFAULT_EXCLUSIONS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let patterns = [
        r"#\s*(pragma|PRAGMA)[:\s]?\s*(no|NO)\s*(cover|COVER)",
        r"^\s*(((async )?def .*?)?[\])]+(\s*->.*?)?:\s*)?\.\.\.\s*(#|$)",
        r"^\s*if (typing\.)?TYPE_CHECKING:",
    ];
    let compiled = patterns.map(|pattern| compile(pattern).expect("the pattern is valid"));
    compiled.into()
});

/// The bit of [`ExecutedLines::branches`] for a choice that went into its body.
const ENTERED_BODY: u32 = 1;
/// The bit for a choice that went past its body.
const SKIPPED_BODY: u32 = 2;
const BRANCHES_PER_CHOICE: u16 = 2;

/// Adds up the jumps that were traced in Python files. It parses each file once.
pub struct PythonTraces<'a> {
    sources: &'a Sources,
    exclusions: Vec<Regex>,
    files: BTreeMap<String, TracedFile>,
}

struct TracedFile {
    statements: Statements,
    /// If the file could not be parsed, some of its statements are not known.
    is_parsed: bool,
    /// What all the jumps so far ran.
    executed: ExecutedLines,
}

impl<'a> PythonTraces<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self {
            sources,
            exclusions: DEFAULT_EXCLUSIONS.clone(),
            files: BTreeMap::new(),
        }
    }

    /// Leaves out the lines that match the project's own patterns, in place of the defaults. Gives
    /// a warning for each pattern that cannot be used.
    pub fn exclude(&mut self, patterns: &[String]) -> Vec<String> {
        self.exclusions.clear();
        let mut warnings = Vec::new();
        for pattern in patterns {
            match compile(pattern) {
                Ok(regex) => self.exclusions.push(regex),
                Err(error) => warnings.push(format!(
                    "the coverage exclusion `{pattern}` excludes nothing here: {error}"
                )),
            }
        }
        warnings
    }

    /// Adds the jumps to the totals and returns what they ran, or `None` if the tree has no such
    /// file. A file that is added with no jumps counts as never run.
    pub fn add(&mut self, path: &str, jumps: &[Jump]) -> Option<ExecutedLines> {
        if !self.files.contains_key(path) {
            let file = self.parse(path)?;
            self.files.insert(path.into(), file);
        }
        let file = self.files.get_mut(path)?;
        let executed = executed_by(jumps, &file.statements);
        file.executed.add(&executed);
        Some(executed)
    }

    /// The coverage of every file that was added and could be parsed.
    pub fn totals(self) -> Coverage {
        // If no choice was traced in any file, the tracer recorded lines alone.
        let has_traced_branches = self
            .files
            .values()
            .any(|file| !file.executed.branches.is_empty());
        let mut coverage = Coverage::new();
        for (path, file) in self.files {
            if !file.is_parsed {
                continue;
            }
            let branches = if has_traced_branches {
                file.branches()
            } else {
                BTreeMap::new()
            };
            let executable = file.statements.executable;
            let total = FileCoverage {
                covered: file.executed.lines.intersection(&executable),
                executable,
                branches,
            };
            coverage.insert(path, total);
        }
        coverage
    }

    fn parse(&self, path: &str) -> Option<TracedFile> {
        let source = self.sources.read(path)?;
        let excluded = matching_lines(&self.exclusions, &source);
        let mut parsed = Parsed::new(&PythonGrammar, &source);
        let indented;
        if parsed.has_errors() {
            indented = with_continuations_indented(&source);
            parsed = Parsed::new(&PythonGrammar, &indented).recovered();
        }
        Some(TracedFile {
            statements: Statements::of(&parsed, &excluded),
            is_parsed: !parsed.has_errors(),
            executed: ExecutedLines::default(),
        })
    }
}

impl TracedFile {
    fn branches(&self) -> BTreeMap<u32, Branches> {
        let mut branches = BTreeMap::new();
        for line in self.statements.branches.keys() {
            let taken_bits = self.executed.branches.get(line).copied().unwrap_or(0);
            let counts = Branches::counted(taken_bits.count_ones() as u16, BRANCHES_PER_CHOICE);
            branches.insert(*line, counts.with_taken_bits("bodies", taken_bits));
        }
        branches
    }
}

/// The statements that the jumps ran, each by its first line, and the branches that they took.
fn executed_by(jumps: &[Jump], statements: &Statements) -> ExecutedLines {
    let lines = jumps
        .iter()
        .flat_map(|jump| jump.lines())
        .map(|line| statements.first_line_of(line))
        .collect();
    let mut branches: BTreeMap<u32, u32> = BTreeMap::new();
    for jump in jumps {
        if let Some(branch) = TakenBranch::of(*jump, statements) {
            *branches.entry(branch.line).or_default() |= branch.bit;
        }
    }
    ExecutedLines { lines, branches }
}

/// One way out of a statement that has two.
struct TakenBranch {
    line: u32,
    /// Either [`ENTERED_BODY`] or [`SKIPPED_BODY`].
    bit: u32,
}

impl TakenBranch {
    fn of(jump: Jump, statements: &Statements) -> Option<Self> {
        let line = statements.first_line_of(jump.source_line()?);
        // A generator expression or a lambda in a statement's header exits to the header's own
        // line, so neither kind of jump leaves the statement if it names the same one.
        let named_line = jump.target_line().or(jump.exited_function())?;
        let named_statement = statements.first_line_of(named_line);
        if named_statement == line {
            return None;
        }
        let body = statements.branches.get(&line)?;
        let bit = if jump.target_line().is_some() && body.contains(&named_statement) {
            ENTERED_BODY
        } else {
            SKIPPED_BODY
        };
        Some(Self { line, bit })
    }
}

/// The grammar takes a line inside brackets for the end of a block if it is indented less than its
/// statement. This moves such lines far to the right, and keeps their numbers.
fn with_continuations_indented(source: &[u8]) -> Vec<u8> {
    const INDENTATION: [u8; 120] = [b' '; 120];
    let mut indented = Vec::new();
    let mut copied = 0;
    let mut last_line = 0;
    for lexeme in Lexer::new(PythonGrammar.comment_syntax(), source) {
        if lexeme.depth > 0 && lexeme.line != last_line {
            indented.extend_from_slice(&source[copied..lexeme.start]);
            indented.extend_from_slice(&INDENTATION);
            copied = lexeme.start;
        }
        last_line = lexeme.line;
    }
    indented.extend_from_slice(&source[copied..]);
    indented
}

/// The lines that any match of the patterns touches.
fn matching_lines(patterns: &[Regex], source: &[u8]) -> LineSet {
    let text = source.to_str_lossy().replace("\r\n", "\n");
    let line_ends: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line_at = |offset: usize| line_ends.partition_point(|end| *end < offset) as u32 + 1;
    patterns
        .iter()
        .flat_map(|pattern| pattern.find_iter(&text).map_while(Result::ok))
        .flat_map(|found| line_at(found.start())..=line_at(found.end()))
        .collect()
}

/// coverage.py lets `^` and `$` match at each line. Python's `\Z` is the very end of the text.
fn compile(pattern: &str) -> Result<Regex, Box<fancy_regex::Error>> {
    Regex::new(&format!("(?m){}", pattern.replace(r"\Z", r"\z"))).map_err(Box::new)
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;

    #[test]
    fn the_default_exclusions_are_those_of_coverage_py() {
        let source = indoc! {"
            if TYPE_CHECKING:
                import cart
            def total(): ...
            debug()  # pragma: no cover
            run()
        "};
        let excluded = matching_lines(&DEFAULT_EXCLUSIONS, source.as_bytes());
        assert_eq!(Vec::from_iter(excluded.iter()), [1, 3, 4]);
    }
}

//! A test or coverage report of any kind, with its paths as it spells them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, Read};
use std::path::Path;

use quick_xml::encoding::DecodingReader;

use super::xml::Xml;
use super::{CaseName, cobertura, coverage_py, jacoco, junit, lcov};
use crate::domain::{Branches, Context, Error, FileCoverage, Job, Result, TestId, TestResult};

const MAX_GIGABYTES: u64 = 4;
pub(super) const KINDS: &str = "forewarn reads JUnit XML, JaCoCo XML, Cobertura XML, LCOV, coverage.py's data file, results or builds in .csv or .xlsx, and GitHub's or GitLab's builds in JSON";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Junit,
    Jacoco,
    Cobertura,
    Lcov,
    CoveragePy,
    /// A table of test results.
    Results,
    Builds,
}

impl Kind {
    pub fn into_str(self) -> &'static str {
        match self {
            Self::Junit => "junit",
            Self::Jacoco => "jacoco",
            Self::Cobertura => "cobertura",
            Self::Lcov => "lcov",
            Self::CoveragePy => "coverage.py",
            Self::Results => "results",
            Self::Builds => "builds",
        }
    }
}

/// Jumps from line to line. A line run alone is a jump to zero, and a function's exit is negative.
pub type Arcs = Vec<(i32, i32)>;

#[derive(Debug)]
pub struct Report {
    pub kind: Kind,
    pub cases: Vec<TestResult>,
    /// Suites that failed outside any test.
    pub broken_suites: Vec<TestResult>,
    pub files: BTreeMap<ReportedFile, FileCoverage>,
    /// Folders that relative paths start from.
    pub roots: Vec<String>,
    /// By path, then by context. coverage.py stores what ran, and not what could have.
    pub traces: BTreeMap<String, BTreeMap<String, Arcs>>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ReportedFile {
    /// With forward slashes.
    pub path: String,
    /// The module, where the report names one.
    pub group: String,
}

impl Report {
    /// `name` gives each test case its id.
    pub fn read(path: &Path, name: &mut dyn FnMut(&CaseName) -> TestId, job: &Job) -> Result<Self> {
        let mut read = || {
            let mut start = Vec::new();
            File::open(path)
                .and_then(|file| file.take(16).read_to_end(&mut start))
                .or_input("cannot be read")?;
            if path.metadata()?.len() > MAX_GIGABYTES << 30 {
                return Err(
                    Error::input(format!("is over the limit of {MAX_GIGABYTES} GB"))
                        .hint("import it in parts"),
                );
            }
            if start.starts_with(b"SQLite format 3") {
                return coverage_py::read(path);
            }
            if start.starts_with(b"\x01\xc0\xc0") {
                return Err(Error::input("is JaCoCo's binary data")
                    .hint("import the jacoco.xml that its report task writes"));
            }
            let mut text = DecodingReader::new(std::io::BufReader::new(File::open(path)?));
            let first = text
                .fill_buf()
                .or_input("is not text")?
                .trim_ascii_start()
                .first()
                .copied();
            match first {
                Some(b'<') => Self::from_xml(&mut Xml::new(text, job), name),
                Some(_) => lcov::read(text, job)?
                    .ok_or_else(|| Error::input("is not a report").hint(KINDS)),
                None => Err(Error::input("is empty")),
            }
        };
        read().map_err(|error| Error {
            message: format!("{} {}", path.display(), error.message),
            ..error
        })
    }

    fn from_xml(xml: &mut Xml, name: &mut dyn FnMut(&CaseName) -> TestId) -> Result<Self> {
        let root = xml.root()?;
        match root.name() {
            "testsuite" | "testsuites" | "testrun" | "testcase" => junit::read(xml, root, name),
            "report" => jacoco::read(xml, &root),
            "coverage"
                if root.attribute("clover").is_none() && root.attribute("generated").is_none() =>
            {
                cobertura::read(xml)
            }
            "coverage" => Err(Error::input("is a Clover report").hint(KINDS)),
            other => {
                Err(Error::input(format!("is not a report: it starts with <{other}>")).hint(KINDS))
            }
        }
    }

    pub(super) fn new(kind: Kind) -> Self {
        let (files, traces) = Default::default();
        Self {
            kind,
            cases: Vec::new(),
            broken_suites: Vec::new(),
            files,
            roots: Vec::new(),
            traces,
        }
    }

    pub(super) fn add_file(&mut self, group: &str, path: &str, lines: Lines) {
        if !lines.all.is_empty() {
            let (executable, covered) = (
                lines.all.into_iter().collect(),
                lines.hit.into_iter().collect(),
            );
            let file = ReportedFile {
                path: path.trim().replace('\\', "/"),
                group: group.into(),
            };
            let found = FileCoverage {
                executable,
                covered,
                branches: lines.branches,
            };
            self.files
                .entry(file)
                .and_modify(|known| known.add(&found))
                .or_insert(found);
        }
    }
}

/// One file's records, as they come.
#[derive(Default)]
pub(super) struct Lines {
    all: Vec<u32>,
    hit: Vec<u32>,
    pub branches: BTreeMap<u32, Branches>,
}

impl Lines {
    /// Counts overflow every integer type, and some tools write them as `1.0` or `1e+06`.
    pub fn add(&mut self, line: &str, hits: &str) -> Option<u32> {
        let (line, hits) = (line.trim().parse().ok()?, hits.trim().parse::<f64>().ok()?);
        self.all.push(line);
        self.hit.extend((hits > 0.0).then_some(line));
        Some(line)
    }
}

//! Recognizes a test or coverage report by its content, and hands it to the reader of its format.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use quick_xml::encoding::DecodingReader;

use super::content::ReportContent;
use super::junit::NameTest;
use super::kind::{KNOWN_KINDS_HINT, ReportKind};
use super::whole_file::MAX_MEGABYTES;
use super::xml::XmlReader;
use super::{cobertura, coverage_py, go_profile, jacoco, json, junit, lcov};
use crate::domain::text::extension;
use crate::domain::{Context, Error, Job, Result};

/// The reports whose extension alone does not tell them from other files.
const USUAL_NAMES: [&str; 4] = [".coverage", "coverage.json", "coverage.out", "cover.out"];
const OTHER_XML_PHRASE: &str = "is not a report: it starts with";
const MAX_GIGABYTES: u64 = 4;
/// This many bytes at the start of a file are enough to tell the binary formats.
const SIGNATURE_BYTES: u64 = 16;
const SQLITE_SIGNATURE: &[u8] = b"SQLite format 3";
const JACOCO_EXEC_SIGNATURE: &[u8] = b"\x01\xc0\xc0";

/// A test or coverage report, with its paths as it spells them.
#[derive(Debug)]
pub struct Report {
    pub kind: ReportKind,
    pub content: ReportContent,
}

impl Report {
    /// Reads a report of any format. `name_test` gives each test case its id.
    ///
    /// An error has a hint if the file is not a report that can be read, and most of those about
    /// a damaged report have none.
    pub fn read(path: &Path, name_test: &mut NameTest, job: &Job) -> Result<Self> {
        // The readers word their errors to follow the name of the file.
        read_any_format(path, name_test, job).map_err(|error| Error {
            message: format!("{} {}", path.display(), error.message),
            ..error
        })
    }
}

/// Whether a file that is found in a folder is named as reports usually are.
pub fn has_report_name(name: &str) -> bool {
    matches!(extension(name).as_str(), "xml" | "info" | "lcov") || USUAL_NAMES.contains(&name)
}

/// Whether the file was refused as XML that was never meant for a report, such as a build's own.
pub fn is_other_kind_of_xml(error: &Error) -> bool {
    error.message.contains(OTHER_XML_PHRASE)
}

fn read_any_format(path: &Path, name_test: &mut NameTest, job: &Job) -> Result<Report> {
    let mut signature = Vec::new();
    File::open(path)
        .and_then(|file| file.take(SIGNATURE_BYTES).read_to_end(&mut signature))
        .or_input("cannot be read")?;
    if path.metadata()?.len() > MAX_GIGABYTES << 30 {
        let message = format!("is over the limit of {MAX_GIGABYTES} GB");
        return Err(Error::input(message).hint("import it in parts"));
    }
    if signature.starts_with(JACOCO_EXEC_SIGNATURE) {
        return Err(Error::input("is JaCoCo's binary data")
            .hint("import the jacoco.xml that its report task writes"));
    }
    if signature.starts_with(SQLITE_SIGNATURE) {
        return Ok(Report {
            kind: ReportKind::CoveragePy,
            content: ReportContent::Traces(coverage_py::read(path)?),
        });
    }
    read_text(path, name_test, job)
}

fn read_text(path: &Path, name_test: &mut NameTest, job: &Job) -> Result<Report> {
    let mut text = DecodingReader::new(BufReader::new(File::open(path)?));
    let start = text.fill_buf().or_input("is not text")?.trim_ascii_start();
    if start.is_empty() {
        return Err(Error::input("is empty"));
    }
    if start.starts_with(b"<") {
        return read_xml(&mut XmlReader::new(text, job), name_test);
    }
    if start.starts_with(b"{") || start.starts_with(b"[{") {
        // JSON is the one format that is not streamed.
        if path.metadata()?.len() > MAX_MEGABYTES << 20 {
            let message = format!("is over the limit of {MAX_MEGABYTES} MB");
            return Err(Error::input(message).hint("import coverage.py's XML or LCOV instead"));
        }
        return Ok(Report {
            kind: ReportKind::CoveragePy,
            content: ReportContent::Lines(json::read(text)?),
        });
    }
    if start.starts_with(go_profile::HEADER_START.as_bytes()) {
        return Ok(Report {
            kind: ReportKind::Go,
            content: ReportContent::Lines(go_profile::read(text, job)?),
        });
    }
    match lcov::read(text, job)? {
        Some(lines) => Ok(Report {
            kind: ReportKind::Lcov,
            content: ReportContent::Lines(lines),
        }),
        None => Err(Error::input("is not a report").hint(KNOWN_KINDS_HINT)),
    }
}

fn read_xml(xml: &mut XmlReader, name_test: &mut NameTest) -> Result<Report> {
    let root = xml.root()?;
    match root.name() {
        "testsuite" | "testsuites" | "testrun" | "testcase" => Ok(Report {
            kind: ReportKind::Junit,
            content: ReportContent::Tests(junit::read(xml, root, name_test)?),
        }),
        "report" => Ok(Report {
            kind: ReportKind::Jacoco,
            content: ReportContent::Lines(jacoco::read(xml, &root)?),
        }),
        // Clover's root element has the same name as Cobertura's.
        "coverage" if root.has_attribute("clover") || root.has_attribute("generated") => {
            Err(Error::input("is a Clover report").hint(KNOWN_KINDS_HINT))
        }
        "coverage" => Ok(Report {
            kind: ReportKind::Cobertura,
            content: ReportContent::Lines(cobertura::read(xml)?),
        }),
        other => {
            let message = format!("{OTHER_XML_PHRASE} <{other}>");
            Err(Error::input(message).hint(KNOWN_KINDS_HINT))
        }
    }
}

//! Reads the file formats that other tools and people write: test results, coverage, tables and
//! histories of builds. Knows nothing of the repository, so paths stay as each file spells them.

pub mod builds;
mod cobertura;
mod content;
mod coverage_py;
mod go_profile;
mod jacoco;
mod json;
mod junit;
mod kind;
mod lcov;
mod line_records;
pub mod manual;
mod report;
pub mod table;
mod whole_file;
mod xml;
mod xml_text;

pub use content::{
    Jump, JumpsByContext, LineReport, ReportContent, ReportedFile, TestReport, TraceReport,
};
pub use junit::CaseName;
pub use kind::ReportKind;
pub use report::{Report, has_report_name, is_other_kind_of_xml};
pub use whole_file::read_whole_file;

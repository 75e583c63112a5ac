//! File formats that other tools and people write. Knows nothing of the repository.

pub mod builds;
mod cobertura;
mod coverage_py;
mod jacoco;
mod junit;
mod lcov;
pub mod manual;
mod report;
pub mod table;
mod whole;
mod xml;

pub use junit::CaseName;
pub use report::{Arcs, Kind, Report, ReportedFile};
pub use whole::read_whole;

//! What Python says about coverage.

use crate::language::coverage::CoverageRules;

pub struct PythonCoverage;

impl CoverageRules for PythonCoverage {}

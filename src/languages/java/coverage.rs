//! What Java says about coverage.

use crate::language::coverage::CoverageRules;

pub struct JavaCoverage;

impl CoverageRules for JavaCoverage {}

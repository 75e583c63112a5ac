//! What Python says about failures.

use crate::language::failures::FailureRules;

pub struct PythonFailures;

impl FailureRules for PythonFailures {}

//! What Java says about failures.

use crate::language::failures::FailureRules;

pub struct JavaFailures;

impl FailureRules for JavaFailures {}

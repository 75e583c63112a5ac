//! What Python says about imports.

use crate::language::imports::ImportRules;

pub struct PythonImports;

impl ImportRules for PythonImports {}

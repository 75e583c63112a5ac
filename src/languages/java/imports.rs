//! What Java says about imports.

use crate::language::imports::ImportRules;

pub struct JavaImports;

impl ImportRules for JavaImports {}

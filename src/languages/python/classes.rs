//! What Python says about classes.

use crate::language::classes::ClassModel;

pub struct PythonClasses;

impl ClassModel for PythonClasses {}

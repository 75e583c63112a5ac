//! What Java says about classes.

use crate::language::classes::ClassModel;

pub struct JavaClasses;

impl ClassModel for JavaClasses {}

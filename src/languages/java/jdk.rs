//! Finds the JDK's programs.

use std::path::{Path, PathBuf};

use crate::domain::Result;
use crate::language::tools::SystemPackage;

const JDK_PACKAGE: SystemPackage = SystemPackage {
    title: "a JDK",
    debian: "default-jdk",
    homebrew: "openjdk",
};

/// Our own programs end before the optimizing compiler would pay off.
pub const QUICK_START_OPTIONS: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"];

/// Looks in `JAVA_HOME` first, as Maven and Gradle do, and then on the PATH.
pub fn jdk_tool(name: &str) -> Result<PathBuf> {
    if let Some(home) = std::env::var_os("JAVA_HOME") {
        let tool = Path::new(&home).join("bin").join(name);
        if tool.is_file() {
            return Ok(tool);
        }
    }
    JDK_PACKAGE.find_program(name)
}

//! Finds the JDK's programs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::domain::{Context, Result};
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

/// A class path of the jar, and of the one in which JDK 8 keeps javac's API. `program` is any of
/// the JDK's, or of the JRE inside it.
pub fn with_compiler_api(jar: PathBuf, program: &Path) -> Result<OsString> {
    let program = program.canonicalize()?;
    let homes = program.ancestors().skip(2).take(2);
    let tools = homes
        .map(|home| home.join("lib/tools.jar"))
        .find(|it| it.exists());
    std::env::join_paths([jar].into_iter().chain(tools)).or_environment("cannot form a class path")
}

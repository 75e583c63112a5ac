//! Repositories made from the folders in `tests/projects/`. All their tests pass.

use std::fs;
use std::path::Path;

use indoc::indoc;
use walkdir::WalkDir;

use super::repo::Repo;
use super::tools::{ROOT, Tool, cache_path};

/// The Python shop's only module, with `discount`, `shipping` and `checkout`.
pub const PRICES: &str = "src/shop/prices.py";
/// The Python shop's tests: `test_small`, `test_light` and `test_checkout`.
pub const PRICE_TESTS: &str = "tests/test_prices.py";

/// The class of the Java shop's module `core`, which is tested with JUnit 4.
pub const CART: &str = "core/src/main/java/shop/Cart.java";
pub const CART_TESTS: &str = "core/src/test/java/shop/CartTest.java";
/// The class of the Java shop's module `app`, which uses `core` and is tested with JUnit 5.
pub const TILL: &str = "app/src/main/java/shop/app/Till.java";

/// The tests' JVMs end before the optimizing compiler pays off.
const QUICK_JVM_OPTIONS: &str = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

impl Repo {
    /// Copies the files of `tests/projects/NAME` into the folder, without committing them.
    pub fn copy_project(&self, name: &str) {
        let project = Path::new(ROOT).join("tests/projects").join(name);
        let entries = WalkDir::new(&project)
            .into_iter()
            .filter_entry(|entry| entry.file_name() != "__pycache__");
        for entry in entries {
            let source = entry.unwrap().into_path();
            if source.is_file() {
                let relative = source.strip_prefix(&project).unwrap();
                self.write(relative.to_str().unwrap(), fs::read(&source).unwrap());
            }
        }
    }

    /// Makes a repository with the Python shop as its one commit.
    pub fn python() -> Self {
        let repo = Self::new();
        repo.copy_project("python-shop");
        repo.commit("Add the shop", &[]);
        repo
    }

    /// Gives the Python shop's `shipping` a new condition on line 13, and on line 14 a
    /// `return 0` that no test reaches.
    pub fn add_free_shipping(&self) {
        let branch = indoc! {"
            if weight == 0:
                return 0
        "};
        self.insert_before_light_shipping(branch);
    }

    /// Inserts statements at line 13 of the Python shop, before the last `return` of `shipping`.
    pub fn insert_before_light_shipping(&self, statements: &str) {
        let last_line = "    return 3\n";
        let indented = textwrap::indent(statements, "    ");
        self.replace(PRICES, last_line, &format!("{indented}{last_line}"));
    }

    /// Makes a repository with the Java shop, built by Maven. Only heavy tests may call this.
    pub fn maven() -> Self {
        Self::java("maven-build").with_tool(Tool::Maven)
    }

    /// Makes a repository with the Java shop, built by Gradle. Only heavy tests may call this.
    pub fn gradle() -> Self {
        Self::java("gradle-build")
            .with_tool(Tool::Gradle)
            .with_variable("GRADLE_USER_HOME", cache_path("gradle-home"))
    }

    /// Makes a repository with the Java shop and the build files of that project, but no tool.
    pub fn java(build_project: &str) -> Self {
        let repo = Self::for_java(build_project);
        repo.copy_project("java-shop");
        repo.copy_project(build_project);
        repo.commit("Add the shop", &[]);
        repo
    }

    /// Makes a repository with a Java project that has its own build files, but no tool.
    pub fn java_project(name: &str) -> Self {
        let repo = Self::for_java("maven-build");
        repo.copy_project(name);
        repo.commit("Add the project", &[(".gitignore", "target/\n")]);
        repo
    }

    /// Tests with one `cache_name` share what forewarn downloads. Maven's own downloads go to the
    /// real home folder, whatever `HOME` says.
    fn for_java(cache_name: &str) -> Self {
        let downloads = Path::new(env!("CARGO_TARGET_TMPDIR")).join(cache_name);
        Self::new()
            .with_variable("JAVA_TOOL_OPTIONS", QUICK_JVM_OPTIONS)
            .with_variable("XDG_CACHE_HOME", downloads.display())
    }
}

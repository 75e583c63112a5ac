//! The files of a Python project: what each is for, and what its tools leave behind.

use std::fs;
use std::path::Path;

use crate::domain::text::{extension, file_name, folder};
use crate::language::files::{FileConventions, RoleWords, ScratchRules};

/// Folders that Python's tools fill by themselves.
const TOOL_FOLDERS: [&str; 9] = [
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".hypothesis",
    ".tox",
    ".nox",
    "htmlcov",
    "site-packages",
];

pub struct PythonFiles;

impl FileConventions for PythonFiles {
    fn role_words(&self) -> RoleWords {
        RoleWords {
            ignored_folders: "site-packages __pycache__",
            ignored_names: "pylock.toml",
            ignored_endings: "_pb2.py _pb2.pyi _pb2_grpc.py",
            ignored_extensions: "whl egg pyc",
            test_stems: "conftest",
            package_extensions: "py",
            docs_tool_names: "conf.py",
            config_names: "pipfile setup.py noxfile.py",
            ..RoleWords::default()
        }
    }

    fn is_config(&self, lowercase_path: &str) -> bool {
        lowercase_path.ends_with(".txt") && lowercase_path.contains("requirements")
    }

    fn is_leftover_file(&self, name: &str) -> bool {
        name == ".coverage" || name.starts_with(".coverage.") || extension(name) == "pyc"
    }

    fn is_leftover_folder(&self, folder: &Path, name: &str) -> bool {
        let is_virtual_environment = || folder.join("pyvenv.cfg").exists();
        TOOL_FOLDERS.contains(&name) || name.ends_with(".egg-info") || is_virtual_environment()
    }

    fn bytecode_example(&self) -> Option<&'static str> {
        Some("__pycache__/a.pyc")
    }

    fn scratch_rules(&self) -> ScratchRules {
        ScratchRules {
            // Many projects cannot be imported without these.
            carried: &[
                "*/_version.py",
                "*/version.py",
                "*.so",
                "*.pyd",
                "*.egg-info/*",
            ],
            never_carried: &["*site-packages/*"],
            // `forget_compiled` removes what would be stale.
            spared: &["__pycache__"],
            spared_while_only_adding: &[],
        }
    }

    /// Python would take an edit of the same size within the same second for no edit.
    fn forget_compiled(&self, checkout: &Path, path: &str) {
        // The dot stays, since `cart.py` is compiled to `cart.cpython-313.pyc`.
        let Some(module_and_dot) = file_name(path).strip_suffix("py") else {
            return;
        };
        let Ok(entries) = fs::read_dir(checkout.join(folder(path)).join("__pycache__")) else {
            return;
        };
        for entry in entries.flatten() {
            if entry
                .file_name()
                .to_string_lossy()
                .starts_with(module_and_dot)
            {
                // It may be gone already.
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

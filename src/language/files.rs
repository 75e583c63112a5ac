//! What a language says about the files of its projects, judged by their paths.

use std::path::Path;

/// How a language's projects name their files, and what its tools leave behind.
pub trait FileConventions: Sync {
    /// The words that the language adds to those by which any file's role is judged.
    fn role_words(&self) -> RoleWords;

    /// Whether this is a build or settings file by a rule that no list of words can express.
    fn is_config(&self, _lowercase_path: &str) -> bool {
        false
    }

    /// Whether an untracked file of this name is a tool's output, and so nobody's work.
    fn is_leftover_file(&self, name: &str) -> bool;

    /// Whether a folder in the user's checkout holds only a tool's output. `folder` is absolute.
    fn is_leftover_folder(&self, folder: &Path, name: &str) -> bool;

    /// A path like those of the compiled files that running tests leaves beside the source. If git
    /// does not ignore it, the runner is told to write none.
    fn bytecode_example(&self) -> Option<&'static str> {
        None
    }

    fn scratch_rules(&self) -> ScratchRules;

    /// Removes what was compiled from a file that is about to change, where the language's own
    /// tools might not notice the change.
    fn forget_compiled(&self, _checkout: &Path, _path: &str) {}

    /// Saves what is worth keeping of a scratch checkout's build output, before that is cleaned.
    fn set_output_aside(&self, _checkout: &Path) {}

    /// Words that mark a commit's message as one about comments, beyond those of any language.
    fn documentation_words(&self) -> &'static [&'static str] {
        &[]
    }
}

/// Lists of words, each separated by spaces. All are in lower case, but for `test_stems` and
/// `test_stem_endings`.
#[derive(Default, Clone, Copy)]
pub struct RoleWords {
    /// Paths below which folders are package names, and say nothing of a file's role.
    pub package_roots: &'static str,
    pub ignored_folders: &'static str,
    pub ignored_names: &'static str,
    pub ignored_endings: &'static str,
    pub ignored_extensions: &'static str,
    pub test_folders: &'static str,
    /// File names without their extension.
    pub test_stems: &'static str,
    pub test_stem_endings: &'static str,
    pub docs_folders: &'static str,
    pub docs_extensions: &'static str,
    /// Whole file names.
    pub docs_names: &'static str,
    /// A file with one of these extensions can be code in a folder that is named like the docs.
    pub package_extensions: &'static str,
    /// The whole names of such files that set up a documentation tool.
    pub docs_tool_names: &'static str,
    /// The first words of names with no extension, as in `LICENSE-MIT`.
    pub docs_titles: &'static str,
    /// A file with one of these extensions is config unless it lies among the docs.
    pub config_extensions: &'static str,
    pub config_names: &'static str,
}

/// Which ignored files a scratch checkout gets, and which survive when it switches trees.
pub struct ScratchRules {
    /// Git pathspecs of the ignored files that are copied from the user's checkout.
    pub carried: &'static [&'static str],
    /// Pathspecs that are excluded from those of `carried`, in every language.
    pub never_carried: &'static [&'static str],
    /// Ignore patterns of the build output that may stay for any other tree.
    pub spared: &'static [&'static str],
    /// Ignore patterns of the build output that may stay only while files are added to one tree.
    pub spared_while_only_adding: &'static [&'static str],
}

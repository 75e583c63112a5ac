//! Judges what a file is for, by its path alone.

use rustc_hash::FxHashSet;

use super::files::{FileConventions, RoleWords};
use crate::domain::Role;
use crate::domain::text::{extension, file_name, folder};

/// The words that hold in any project, and those of languages that have no folder of their own.
const GENERAL_WORDS: RoleWords = RoleWords {
    package_roots: "",
    ignored_folders: "vendor vendored _vendor third_party third-party thirdparty 3rdparty \
        node_modules bower_components generated __generated__ __snapshots__ .yarn",
    ignored_names: "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum go.work.sum \
        packages.lock.json package.resolved",
    ignored_endings: ".min.js .min.css .bundle.js .pb.go .pb.cc .pb.h .g.dart .designer.cs \
        .generated.cs .generated.ts _generated.go .lock.hcl",
    ignored_extensions: "lock lockb lockfile map snap csv tsv dat log png jpg jpeg gif ico icns \
        bmp webp svg psd tif tiff pdf ps eps doc docx xls xlsx ppt pptx odt ods odp zip gz tgz \
        bz2 xz zst 7z rar tar apk so dll dylib exe o a lib bin wasm ttf otf woff woff2 eot mp3 \
        mp4 mov avi wav ogg webm db sqlite parquet npy npz pkl pt onnx h5 mo",
    test_folders: "test tests __tests__ __mocks__ spec testdata test-data testsuite testfixtures \
        androidtest integrationtest integration-test integration-tests e2e",
    test_stems: "tests",
    test_stem_endings: "_test _tests _spec .test .spec -test _unittest Tests",
    docs_folders: "doc docs documentation changelog.d",
    docs_extensions: "md markdown mdx rst txt adoc asciidoc rdoc org tex pod po pot 1",
    docs_names: "",
    package_extensions: "",
    docs_tool_names: "",
    docs_titles: "readme license licence copying notice authors contributors changes changelog \
        news history todo install thanks credits maintainers unlicense",
    config_extensions: "json jsonc json5 yaml yml toml ini cfg conf properties xml xsd dtd iml \
        mod plist in cmake mk am ac csproj sln vcxproj",
    config_names: "makefile dockerfile jenkinsfile codeowners gemfile rakefile procfile justfile \
        version cmakelists.txt",
};

/// These folders, within one of documentation, hold its examples and its tools.
const DOCS_SUBFOLDERS: [&str; 12] = [
    "code",
    "example",
    "examples",
    "ext",
    "extensions",
    "includes",
    "scripts",
    "snippets",
    "source",
    "sphinxext",
    "src",
    "tutorial",
];

type WordSet = FxHashSet<&'static str>;

/// The general words and those of all languages, split once, since every path of every commit is
/// looked up. The fields are those of [`RoleWords`].
pub struct RoleTable {
    languages: Vec<&'static dyn FileConventions>,
    package_roots: Vec<&'static str>,
    ignored_folders: WordSet,
    ignored_names: WordSet,
    ignored_endings: Vec<&'static str>,
    ignored_extensions: WordSet,
    test_folders: WordSet,
    test_stems: WordSet,
    test_stem_endings: Vec<&'static str>,
    docs_folders: WordSet,
    docs_extensions: WordSet,
    docs_names: WordSet,
    package_extensions: WordSet,
    docs_tool_names: WordSet,
    docs_titles: WordSet,
    config_extensions: WordSet,
    config_names: WordSet,
}

/// The parts of a path that the rules look at, in lower case.
struct PathParts<'a> {
    whole: &'a str,
    name: &'a str,
    extension: &'a str,
    /// The folders that can say something of the file's role.
    folders: &'a str,
    /// Below a package root, `org/example/test/LoadTest` is production code.
    is_below_package_root: bool,
}

impl PathParts<'_> {
    fn is_under(&self, folder_names: &WordSet) -> bool {
        self.folders
            .split('/')
            .any(|name| folder_names.contains(name))
    }
}

impl RoleTable {
    pub fn new(languages: Vec<&'static dyn FileConventions>) -> Self {
        let mut lists = vec![GENERAL_WORDS];
        lists.extend(languages.iter().map(|language| language.role_words()));
        let words = |list: fn(&RoleWords) -> &'static str| {
            lists
                .iter()
                .flat_map(move |words| list(words).split_whitespace())
        };
        Self {
            package_roots: words(|list| list.package_roots).collect(),
            ignored_folders: words(|list| list.ignored_folders).collect(),
            ignored_names: words(|list| list.ignored_names).collect(),
            ignored_endings: words(|list| list.ignored_endings).collect(),
            ignored_extensions: words(|list| list.ignored_extensions).collect(),
            test_folders: words(|list| list.test_folders).collect(),
            test_stems: words(|list| list.test_stems).collect(),
            test_stem_endings: words(|list| list.test_stem_endings).collect(),
            docs_folders: words(|list| list.docs_folders).collect(),
            docs_extensions: words(|list| list.docs_extensions).collect(),
            docs_names: words(|list| list.docs_names).collect(),
            package_extensions: words(|list| list.package_extensions).collect(),
            docs_tool_names: words(|list| list.docs_tool_names).collect(),
            docs_titles: words(|list| list.docs_titles).collect(),
            config_extensions: words(|list| list.config_extensions).collect(),
            config_names: words(|list| list.config_names).collect(),
            languages,
        }
    }

    pub fn role_of(&self, path: &str) -> Role {
        let lowercase = path.to_ascii_lowercase();
        let package_root = self
            .package_roots
            .iter()
            .find_map(|root| lowercase.find(root));
        let parts = PathParts {
            whole: &lowercase,
            name: file_name(&lowercase),
            extension: &extension(&lowercase),
            folders: match package_root {
                Some(start) => &lowercase[..start],
                None => folder(&lowercase),
            },
            is_below_package_root: package_root.is_some(),
        };
        if self.is_ignored(&parts) {
            Role::Ignored
        } else if self.is_test(&parts, file_name(path)) {
            Role::Test
        } else if self.is_config_by_name(&parts) {
            Role::Config
        } else if self.is_docs(&parts) {
            Role::Docs
        } else if self.is_config_by_kind(&parts) {
            Role::Config
        } else {
            Role::Code
        }
    }

    fn is_ignored(&self, path: &PathParts) -> bool {
        path.is_under(&self.ignored_folders)
            || path.whole.starts_with("dist/")
            || self.ignored_names.contains(path.name)
            || self.ignored_extensions.contains(path.extension)
            || self
                .ignored_endings
                .iter()
                .any(|ending| path.name.ends_with(ending))
    }

    /// `name` has its own letter case, which tells `CartTest` from `Contest`.
    fn is_test(&self, path: &PathParts, name: &str) -> bool {
        if path.is_under(&self.test_folders) || path.whole.starts_with("testing/") {
            return true;
        }
        if path.is_below_package_root {
            return false;
        }
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        stem.starts_with("test_")
            || self.test_stems.contains(stem)
            || self
                .test_stem_endings
                .iter()
                .any(|ending| stem.ends_with(ending))
            || (stem.ends_with("Test") && stem != "Test")
    }

    fn is_config_by_name(&self, path: &PathParts) -> bool {
        self.config_names.contains(path.name)
            || self
                .languages
                .iter()
                .any(|language| language.is_config(path.whole))
    }

    fn is_docs(&self, path: &PathParts) -> bool {
        let first_word = path.name.split('-').next().unwrap_or(path.name);
        (path.is_under(&self.docs_folders) && !self.may_be_in_docs_package(path))
            || self.docs_extensions.contains(path.extension)
            || self.docs_names.contains(path.name)
            || (path.extension.is_empty() && self.docs_titles.contains(first_word))
    }

    /// A package can be named `docs` too. The source files that belong to real documentation are its
    /// tool's settings, and examples and extensions in folders of their own.
    fn may_be_in_docs_package(&self, path: &PathParts) -> bool {
        let folders = path.folders.split('/');
        let mut below_docs = folders.skip_while(|name| !self.docs_folders.contains(name));
        self.package_extensions.contains(path.extension)
            && !self.docs_tool_names.contains(path.name)
            && !below_docs.any(|name| name.starts_with('_') || DOCS_SUBFOLDERS.contains(&name))
    }

    fn is_config_by_kind(&self, path: &PathParts) -> bool {
        let is_hidden = path.whole.starts_with('.') || path.name.starts_with('.');
        is_hidden || self.config_extensions.contains(path.extension)
    }
}

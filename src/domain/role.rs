//! What a file is for, judged by its path alone.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::text::{extension, file_name, folder};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// Production code. Unknown kinds of file land here, so that any language works.
    Code,
    Test,
    Docs,
    /// Build files, settings and structured data.
    Config,
    /// Binary, generated, vendored, lock and bulk data files: nobody wrote these by hand.
    Ignored,
}

static IGNORED_FOLDERS: Words = Words::of(
    "vendor vendored _vendor third_party third-party thirdparty 3rdparty \
    node_modules bower_components site-packages generated generated-sources __generated__ \
    __snapshots__ __pycache__ .yarn",
);
static IGNORED_NAMES: Words = Words::of(
    "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum \
    go.work.sum packages.lock.json package.resolved pylock.toml gradlew gradlew.bat mvnw mvnw.cmd",
);
static IGNORED_ENDINGS: Words = Words::of(
    ".min.js .min.css .bundle.js _pb2.py _pb2.pyi _pb2_grpc.py .pb.go \
    .pb.cc .pb.h .g.dart .designer.cs .generated.cs .generated.ts _generated.go .lock.hcl",
);
static IGNORED_EXTENSIONS: Words = Words::of(
    "lock lockb lockfile map snap csv tsv dat log png jpg jpeg gif \
    ico icns bmp webp svg psd tif tiff pdf ps eps doc docx xls xlsx ppt pptx odt ods odp zip gz tgz \
    bz2 xz zst 7z rar tar jar war ear aar apk whl egg class pyc so dll dylib exe o a lib bin wasm \
    ttf otf woff woff2 eot mp3 mp4 mov avi wav ogg webm db sqlite parquet npy npz pkl pt onnx h5 mo",
);
static TEST_FOLDERS: Words = Words::of(
    "test tests __tests__ __mocks__ spec testdata test-data testsuite \
    testfixtures androidtest integrationtest integration-test integration-tests e2e",
);
static TEST_STEM_ENDINGS: Words = Words::of("_test _tests _spec .test .spec -test _unittest");
static DOCS_FOLDERS: Words = Words::of("doc docs documentation javadoc changelog.d");
static DOCS_EXTENSIONS: Words =
    Words::of("md markdown mdx rst txt adoc asciidoc rdoc org tex pod po pot 1");
static DOCS_NAMES: Words = Words::of(
    "readme license licence copying notice authors contributors changes \
    changelog news history todo install thanks credits maintainers unlicense",
);
static CONFIG_EXTENSIONS: Words = Words::of(
    "json jsonc json5 yaml yml toml ini cfg conf properties xml xsd \
    dtd iml gradle mod plist in cmake mk am ac csproj sln vcxproj",
);
static CONFIG_NAMES: Words = Words::of(
    "makefile dockerfile jenkinsfile codeowners gemfile rakefile pipfile \
    procfile justfile version cmakelists.txt setup.py noxfile.py",
);

/// Split once, since every path of every commit is looked up.
struct Words(&'static str, OnceLock<FxHashSet<&'static str>>);

impl Words {
    const fn of(list: &'static str) -> Self {
        Self(list, OnceLock::new())
    }

    fn all(&self) -> &FxHashSet<&str> {
        self.1.get_or_init(|| self.0.split(' ').collect())
    }

    fn has(&self, word: &str) -> bool {
        self.all().contains(word)
    }

    fn ends(&self, text: &str) -> bool {
        self.all().iter().any(|ending| text.ends_with(ending))
    }
}

impl Role {
    pub fn of(path: &str) -> Self {
        let lower = path.to_ascii_lowercase();
        let (name, extension) = (file_name(&lower), extension(&lower));
        // Below src/main, folders are package names: `org/example/test` is production code.
        let layout = lower
            .find("src/main/")
            .map_or(folder(&lower), |start| &lower[..start]);
        let under = |list: &Words| layout.split('/').any(|folder| list.has(folder));

        if under(&IGNORED_FOLDERS)
            || lower.starts_with("dist/")
            || IGNORED_NAMES.has(name)
            || IGNORED_EXTENSIONS.has(&extension)
            || IGNORED_ENDINGS.ends(name)
        {
            Self::Ignored
        } else if under(&TEST_FOLDERS)
            || lower.starts_with("testing/")
            || (!lower.contains("src/main/") && named_as_test(file_name(path)))
        {
            Self::Test
        } else if CONFIG_NAMES.has(name)
            || name.ends_with(".gradle.kts")
            || (extension == "txt" && lower.contains("requirements"))
        {
            Self::Config
        } else if under(&DOCS_FOLDERS)
            || DOCS_EXTENSIONS.has(&extension)
            || name == "package.html"
            || (extension.is_empty() && DOCS_NAMES.has(name.split('-').next().unwrap_or(name)))
        {
            Self::Docs
        } else if CONFIG_EXTENSIONS.has(&extension)
            || lower.starts_with('.')
            || name.starts_with('.')
        {
            Self::Config
        } else {
            Self::Code
        }
    }
}

fn named_as_test(name: &str) -> bool {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.starts_with("test_")
        || matches!(stem, "conftest" | "tests")
        || TEST_STEM_ENDINGS.ends(stem)
        || ((stem.ends_with("Test") || stem.ends_with("Tests")) && stem != "Test")
}

#[cfg(test)]
mod tests {
    use super::Role::{self, *};

    #[test]
    fn paths_get_their_role() {
        let cases = [
            ("src/flask/testing.py", Code),
            ("core/src/main/java/org/x/test/LoadTest.java", Code),
            ("src/Contest.java", Code),
            ("lib/thing.zig", Code),
            ("src/history.py", Code),
            ("core/src/test/java/Helper.java", Test),
            ("pkg/parse_test.go", Test),
            ("web/app.spec.ts", Test),
            ("testing/logging/helpers.py", Test),
            ("docs/conf.py", Docs),
            ("LICENSE-MIT", Docs),
            ("CHANGES.RST", Docs),
            ("pom.xml", Config),
            ("requirements/dev.txt", Config),
            (".github/release.sh", Config),
            ("Cargo.lock", Ignored),
            ("web/package-lock.json", Ignored),
            ("pip/_vendor/six.py", Ignored),
            ("api/user_pb2.py", Ignored),
            ("tests/logo.PNG", Ignored),
        ];
        for (path, role) in cases {
            assert_eq!(Role::of(path), role, "{path}");
        }
    }
}

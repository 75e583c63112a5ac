//! Keeps what is known of a build in the user's cache, and says whether it holds for a run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::resources::{self, Resource};
use super::unseen_inputs::UnseenInputs;
use crate::domain::{ObjectId, Role};
use crate::git::Sources;
use crate::language::runner::{RunnerInputs, Session};
use crate::languages::java::build::facts::BuildFacts;
use crate::languages::java::build::inputs::{BuildInputs, is_java_source};
use crate::languages::java::build::installation;
use crate::languages::java::build::jars::JarCache;
use crate::store::{derived, digest};

const FORMAT_VERSION: u64 = 2;
/// Stands for the root in stored facts, so that they serve any checkout.
const ROOT_MARK: &str = "{the root of the checkout}";
/// The settings of Maven and Gradle that lie in the user's home folder.
const USER_SETTINGS: [&str; 5] = [
    ".m2/settings.xml",
    ".m2/toolchains.xml",
    ".gradle/gradle.properties",
    ".gradle/init.gradle",
    ".gradle/init.d",
];

/// A build, as it was on one version of the project.
pub struct BuildModel {
    pub facts: BuildFacts,
    pub resources: Vec<Resource>,
    files: BTreeMap<String, KnownFile>,
    unseen_inputs: UnseenInputs,
}

#[derive(Serialize, Deserialize)]
struct StoredModel {
    /// This is JSON, with [`ROOT_MARK`] in its paths.
    facts: String,
    resources: Vec<Resource>,
    files: BTreeMap<String, KnownFile>,
    unseen_inputs: UnseenInputs,
}

#[derive(Clone, Serialize, Deserialize)]
struct KnownFile {
    content: Option<ObjectId>,
    /// A digest of what precedes a Java file's package, if the build checks licences.
    header: Option<u64>,
}

/// Why the build tool must run, in words that follow "since".
pub enum WhyCold {
    /// One run of the tool may mend this.
    Outdated(String),
    /// It stays so until the build's settings change.
    Lasting(String),
}

impl BuildModel {
    pub fn new(mut facts: BuildFacts, build_start: SystemTime, session: &Session) -> Self {
        let sources = session.request.sources;
        let mut files = BTreeMap::new();
        for path in project_files(session) {
            let mut file = KnownFile {
                content: sources.content_id(path),
                header: None,
            };
            if facts.checks_licences && path.ends_with(".java") {
                file.header = Some(header_of(path, sources));
            }
            files.insert(path.to_owned(), file);
        }
        let resources = resources::find(&facts, build_start, session).unwrap_or_else(|| {
            facts.add_obstacle("the build generates large resources");
            Vec::new()
        });
        Self {
            unseen_inputs: UnseenInputs::of(&facts, session),
            facts,
            resources,
            files,
        }
    }

    /// The model of the user's checkout, and then that of scratch checkouts if this is one. Those
    /// have other versions, and skip some checks, so they must not replace the user's.
    pub fn load_all(session: &Session) -> Vec<Self> {
        let mut places = vec![place_of(session, false)];
        if session.is_in_scratch_checkout() {
            places.push(place_of(session, true));
        }
        let load = |place: PathBuf| {
            let stored: StoredModel = derived::load(&place, FORMAT_VERSION)?;
            let facts = stored.facts.replace(ROOT_MARK, &root_as_json(session));
            Some(Self {
                facts: serde_json::from_str(&facts).ok()?,
                resources: stored.resources,
                files: stored.files,
                unseen_inputs: stored.unseen_inputs,
            })
        };
        places.into_iter().flatten().filter_map(load).collect()
    }

    pub fn save(&self, session: &Session) {
        let facts = serde_json::to_string(&self.facts).expect("plain values serialize");
        let stored = StoredModel {
            facts: facts.replace(&root_as_json(session), ROOT_MARK),
            resources: self.resources.clone(),
            files: self.files.clone(),
            unseen_inputs: self.unseen_inputs,
        };
        if let Some(place) = place_of(session, session.is_in_scratch_checkout()) {
            derived::save(&place, FORMAT_VERSION, &stored);
        }
    }

    /// A check of style keeps it from the user's checkout, and not from scratch ones.
    pub fn is_usable_somewhere(&self) -> bool {
        self.facts.obstacle.is_none()
    }

    pub fn why_cold(&self, session: &Session) -> Option<WhyCold> {
        if let Some(path) = self.changed_setting(session) {
            return Some(WhyCold::Outdated(format!("{path} changed")));
        }
        let inputs_now = UnseenInputs::of(&self.facts, session);
        if let Some(input) = self.unseen_inputs.first_change(&inputs_now) {
            return Some(WhyCold::Outdated(format!("{input} changed")));
        }
        let runs_style_checks = !session.is_in_scratch_checkout();
        if let Some(obstacle) = &self.facts.obstacle {
            return Some(WhyCold::Lasting(obstacle.clone()));
        }
        if runs_style_checks && let Some(check) = &self.facts.style_check {
            return Some(WhyCold::Lasting(format!("the build runs {check}")));
        }
        if self.facts.is_partial && session.request.only.is_none() {
            return Some(WhyCold::Outdated(
                "it has run only some tests so far".into(),
            ));
        }
        let checks_licences = runs_style_checks && self.facts.checks_licences;
        let mut changed = self.changed_paths(session).into_iter();
        let path = changed.find(|path| self.needs_build(path, checks_licences, session))?;
        Some(WhyCold::Outdated(format!("{path} changed")))
    }

    /// A changed file that the build reads its settings from.
    pub fn changed_setting<'a>(&'a self, session: &'a Session) -> Option<&'a str> {
        let sources = session.request.sources;
        let changed = self.changed_paths(session);
        if changed.is_empty() {
            return None;
        }
        // The warm build compiles only Java, so other source counts as a setting.
        BuildInputs.first_setting_among(&changed, sources, sources, is_java_source)
    }

    fn changed_paths<'a>(&'a self, session: &'a Session) -> Vec<&'a str> {
        let sources = session.request.sources;
        let mut paths: BTreeSet<_> = project_files(session).collect();
        paths.extend(self.files.keys().map(String::as_str));
        paths.retain(|path| {
            let known = self.files.get(*path).and_then(|file| file.content);
            known.is_none() || known != sources.content_id(path)
        });
        // A build script may also read a resource that it names, though hardly one of the docs.
        paths.retain(|path| {
            let may_be_setting = || {
                session.request.roles.role_of(path) != Role::Docs
                    && BuildInputs
                        .first_setting_among(&[path], sources, sources, is_java_source)
                        .is_some()
            };
            !resources::is_only_copied(path, &self.resources, sources) || may_be_setting()
        });
        paths.into_iter().collect()
    }

    /// Whether the build may make more of this changed file than javac does.
    fn needs_build(&self, path: &str, checks_licences: bool, session: &Session) -> bool {
        let request = session.request;
        let known = self.files.get(path);
        if !path.ends_with(".java") {
            let is_plain_text = request.roles.role_of(path) == Role::Docs && !path.contains("src/");
            let is_resource = self.resources.iter().any(|each| each.is_copy_of(path));
            return checks_licences || is_resource || !is_plain_text;
        }
        let file = request.root.join(path);
        let mut compilations = self.facts.compilations.iter();
        let Some(compilation) =
            compilations.find(|each| each.source_roots.iter().any(|root| file.starts_with(root)))
        else {
            return true;
        };
        let is_there = request.sources.has(path);
        let excluded = &compilation.excluded_sources;
        let may_be_excluded = known.is_none() && !excluded.is_empty();
        if may_be_excluded || excluded.iter().any(|each| file == Path::new(each)) {
            return true;
        }
        let known_header = known.and_then(|file| file.header);
        if checks_licences && is_there && known_header != Some(header_of(path, request.sources)) {
            return true;
        }
        let is_test = request.roles.role_of(path) == Role::Test;
        let has_come_or_gone = known.is_some() != is_there;
        // JJTree generates only those classes that nobody has written.
        if has_come_or_gone && !is_test && !self.facts.generated_folders.is_empty() {
            return true;
        }
        // Only the build knows whether it would take a new class for a test.
        let mut jvms = self.facts.jvms.iter();
        let finds_classes_itself = jvms.any(|jvm| {
            jvm.classes.is_none() && jvm.test_class_folders.contains(&compilation.output)
        });
        is_test && has_come_or_gone && request.only.is_none() && !finds_classes_itself
    }
}

fn project_files<'a>(session: &'a Session) -> impl Iterator<Item = &'a str> {
    let paths = session.request.sources.paths();
    // A build file further up may be the parent of this one.
    paths.filter(|path| {
        Path::new(path).starts_with(&session.setup.directory) || path.ends_with("pom.xml")
    })
}

fn header_of(path: &str, sources: &Sources) -> u64 {
    let text = sources.read(path).unwrap_or_default();
    digest(&&text[..text.find("\npackage ").unwrap_or(text.len())])
}

fn root_as_json(session: &Session) -> String {
    let quoted = serde_json::Value::from(session.request.root.to_string_lossy()).to_string();
    quoted[1..quoted.len() - 1].into()
}

/// Each way of starting the build has a model of its own.
fn place_of(session: &Session, is_for_scratch: bool) -> Option<PathBuf> {
    let setup = session.setup;
    let prefixes = BuildInputs.variable_prefixes();
    let variables: BTreeMap<_, _> = std::env::vars_os()
        .filter(|(name, _)| {
            prefixes
                .iter()
                .any(|prefix| name.to_string_lossy().starts_with(prefix))
        })
        .collect();
    let home = std::env::home_dir().unwrap_or_default();
    let user_settings =
        USER_SETTINGS.map(|name| home.join(name).metadata().and_then(|it| it.modified()).ok());
    let arguments: Vec<_> = session.arguments().cloned().collect();
    let key = digest(&(
        (&setup.user_checkout, &setup.directory, &setup.program),
        BuildInputs.arguments_that_matter(&arguments),
        installation::current(&BTreeMap::new()),
        variables,
        user_settings,
        is_for_scratch,
    ));
    Some(
        JarCache::open()
            .ok()?
            .folder
            .join(format!("builds/{key:016x}")),
    )
}

//! Our agent and JaCoCo's jars, which are made ready once and kept in the user's cache.

use std::fs;
use std::path::{Path, PathBuf};

use super::agent_sources::AGENT_SOURCES;
use super::build_tool::{Artifact, BuildTool};
use super::jars::{JarCache, fetch_jar};
use crate::domain::Result;
use crate::domain::text::file_name;
use crate::language::runner::Session;
use crate::languages::java::jdk::{jdk_tool, with_compiler_api};
use crate::store::digest;

const JACOCO_VERSION: &str = "0.8.16";

/// Puts probes into the classes that a test JVM loads.
const JACOCO_AGENT: Artifact = Artifact {
    group: "org.jacoco",
    name: "org.jacoco.agent",
    version: JACOCO_VERSION,
    classifier: Some("runtime"),
};

/// Holds JaCoCo's analysis and ASM, under names that clash with no project's.
const JACOCO_LIBRARY: Artifact = Artifact {
    group: "org.jacoco",
    name: "org.jacoco.cli",
    version: JACOCO_VERSION,
    classifier: Some("nodeps"),
};

/// An agent that forewarn carries as source.
pub struct AgentSource {
    pub name: &'static str,
    pub main_class: &'static str,
    /// Each file's path and text.
    pub files: &'static [(&'static str, &'static str)],
}

const TEST_AGENT: AgentSource = AgentSource {
    name: "agent",
    main_class: "forewarn.Agent",
    files: AGENT_SOURCES,
};

/// The two agents that a test JVM loads.
pub struct AgentJars {
    pub forewarn: PathBuf,
    pub jacoco: PathBuf,
}

impl AgentJars {
    /// Fetches and builds whatever the cache lacks.
    pub fn prepare(tool: &dyn BuildTool, session: &Session) -> Result<Self> {
        Ok(Self {
            jacoco: fetch_jar(tool, session, &JACOCO_AGENT)?,
            forewarn: TEST_AGENT.jar(tool, session)?,
        })
    }
}

impl AgentSource {
    /// Builds the jar, unless the cache has it.
    pub fn jar(&self, tool: &dyn BuildTool, session: &Session) -> Result<PathBuf> {
        let library = fetch_jar(tool, session, &JACOCO_LIBRARY)?;
        let cache = JarCache::open()?;
        // The name changes with the source, so that each version of forewarn has its own agent.
        let version = digest(&(self.files, JACOCO_LIBRARY.file_name()));
        let jar = cache
            .folder
            .join(format!("{}-{version:016x}.jar", self.name));
        if !jar.is_file() {
            let staging = cache.staging_folder()?;
            fs::rename(self.build(session, library, staging.path())?, &jar)?;
        }
        Ok(jar)
    }

    /// Compiles and packs the agent in `folder`, and gives the path of its jar.
    fn build(&self, session: &Session, library: PathBuf, folder: &Path) -> Result<PathBuf> {
        let what = format!("the one-time build of forewarn's {}", self.name);
        let classes = folder.join("classes");
        fs::create_dir(&classes)?;

        let mut compile = session.command(jdk_tool("javac")?);
        // The tests may run on an older JVM than the one that builds them.
        compile.args(["-nowarn", "-proc:none", "-source", "8", "-target", "8"]);
        compile
            .arg("-cp")
            .arg(with_compiler_api(library, &jdk_tool("javac")?)?);
        compile.arg("-d").arg(&classes);
        for (path, source) in self.files {
            let file = folder.join(file_name(path));
            fs::write(&file, source)?;
            compile.arg(file);
        }
        session.untimed().require(&mut compile, &what)?;

        // Each agent weaves classes of the JDK that are loaded before it starts.
        let manifest = folder.join("manifest");
        let manifest_text = format!(
            "Premain-Class: {}\nCan-Retransform-Classes: true\nClass-Path: {}\n",
            self.main_class,
            JACOCO_LIBRARY.file_name()
        );
        fs::write(&manifest, manifest_text)?;
        let jar = folder.join("agent.jar");
        let mut pack = session.command(jdk_tool("jar")?);
        pack.arg("cfm").arg(&jar).arg(manifest);
        pack.arg("-C").arg(classes).arg(".");
        session.untimed().require(&mut pack, &what)?;
        Ok(jar)
    }
}

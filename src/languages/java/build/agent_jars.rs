//! Our agent and JaCoCo's jars, which are made ready once and kept in the user's cache.

use std::fs;
use std::path::{Path, PathBuf};

use super::agent_sources::AGENT_SOURCES;
use super::build_tool::{Artifact, BuildTool};
use super::jars::{JarCache, fetch_jar};
use crate::domain::Result;
use crate::domain::text::file_name;
use crate::language::runner::Session;
use crate::languages::java::jdk::jdk_tool;
use crate::store::digest;

const JACOCO_VERSION: &str = "0.8.14";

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

/// The agent weaves classes of the JDK that are loaded before it starts.
const AGENT_MANIFEST: &str = "Premain-Class: forewarn.Agent\nCan-Retransform-Classes: true\n";

/// The two agents that a test JVM loads.
pub struct AgentJars {
    pub forewarn: PathBuf,
    pub jacoco: PathBuf,
}

impl AgentJars {
    /// Fetches and builds whatever the cache lacks.
    pub fn prepare(tool: &dyn BuildTool, session: &Session) -> Result<Self> {
        let jacoco = fetch_jar(tool, session, &JACOCO_AGENT)?;
        let library = fetch_jar(tool, session, &JACOCO_LIBRARY)?;
        let cache = JarCache::open()?;
        // The name changes with the source, so that each version of forewarn has its own agent.
        let version = digest(&(AGENT_SOURCES, JACOCO_LIBRARY.file_name()));
        let forewarn = cache.folder.join(format!("agent-{version:016x}.jar"));
        if !forewarn.is_file() {
            let staging = cache.staging_folder()?;
            let built = build_agent(session, &library, staging.path())?;
            fs::rename(built, &forewarn)?;
        }
        Ok(Self { forewarn, jacoco })
    }
}

/// Compiles and packs the agent in `folder`, and gives the path of its jar.
fn build_agent(session: &Session, library: &Path, folder: &Path) -> Result<PathBuf> {
    const WHAT: &str = "the one-time build of forewarn's test agent";
    let classes = folder.join("classes");
    fs::create_dir(&classes)?;

    let mut compile = session.command(jdk_tool("javac")?);
    // The tests may run on an older JVM than the one that builds them.
    compile.args(["-nowarn", "-proc:none", "-source", "8", "-target", "8"]);
    compile.arg("-cp").arg(library);
    compile.arg("-d").arg(&classes);
    for (path, source) in AGENT_SOURCES {
        let file = folder.join(file_name(path));
        fs::write(&file, source)?;
        compile.arg(file);
    }
    session.untimed().require(&mut compile, WHAT)?;

    let manifest = folder.join("manifest");
    let library_name = JACOCO_LIBRARY.file_name();
    fs::write(
        &manifest,
        format!("{AGENT_MANIFEST}Class-Path: {library_name}\n"),
    )?;
    let jar = folder.join("agent.jar");
    let mut pack = session.command(jdk_tool("jar")?);
    pack.arg("cfm").arg(&jar).arg(manifest);
    pack.arg("-C").arg(classes).arg(".");
    session.untimed().require(&mut pack, WHAT)?;
    Ok(jar)
}

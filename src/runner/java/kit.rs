//! Our agent and JaCoCo's jars, made ready once and kept in the user's cache.

use std::fs;
use std::path::PathBuf;

use super::jars;
use crate::domain::{Context, Result};
use crate::runner::detect::jdk_tool;
use crate::runner::session::Session;
use crate::store::digest;

const JACOCO_VERSION: &str = "0.8.14";
/// By artifact and classifier. The second holds JaCoCo's analysis and ASM, under names that clash with no project's.
const JARS: [(&str, &str); 2] = [
    ("org.jacoco.agent", "runtime"),
    ("org.jacoco.cli", "nodeps"),
];
const SOURCES: [(&str, &str); 8] = [
    (
        "Agent.java",
        include_str!("../../languages/java/agent/Agent.java"),
    ),
    (
        "Hooks.java",
        include_str!("../../languages/java/agent/Hooks.java"),
    ),
    (
        "Lines.java",
        include_str!("../../languages/java/agent/Lines.java"),
    ),
    (
        "Order.java",
        include_str!("../../languages/java/agent/Order.java"),
    ),
    (
        "Plan.java",
        include_str!("../../languages/java/agent/Plan.java"),
    ),
    (
        "ProbeMap.java",
        include_str!("../../languages/java/agent/ProbeMap.java"),
    ),
    (
        "Recorder.java",
        include_str!("../../languages/java/agent/Recorder.java"),
    ),
    (
        "Weaver.java",
        include_str!("../../languages/java/agent/Weaver.java"),
    ),
];

pub struct Kit {
    pub agent: PathBuf,
    pub jacoco: PathBuf,
}

impl Kit {
    pub fn ready(session: &Session) -> Result<Self> {
        let [jacoco, library] = JARS.map(|(artifact, classifier)| {
            session.fetched_jar(&format!(
                "org.jacoco:{artifact}:{JACOCO_VERSION}:{classifier}"
            ))
        });
        let (jacoco, cache) = (jacoco?, jars::cache()?);
        let library = library?
            .file_name()
            .unwrap_or_default()
            .display()
            .to_string();
        let agent = format!("agent-{:016x}.jar", digest(&(SOURCES, &library)));
        let kit = Self {
            agent: cache.join(&agent),
            jacoco,
        };
        if kit.agent.is_file() {
            return Ok(kit);
        }
        let javac = jdk_tool("javac")?;
        let staging = tempfile::tempdir_in(&cache)
            .or_environment(format_args!("cannot write to {}", cache.display()))?;
        let (classes, manifest) = (
            staging.path().join("classes"),
            staging.path().join("manifest"),
        );
        fs::create_dir(&classes)?;
        fs::write(
            &manifest,
            format!("Premain-Class: forewarn.Agent\nClass-Path: {library}\n"),
        )?;
        SOURCES
            .iter()
            .try_for_each(|(name, source)| fs::write(staging.path().join(name), source))?;
        let mut compile = session.command(javac);
        // The tests may run on an older JVM than the one that builds them.
        compile
            .args([
                "-nowarn",
                "-proc:none",
                "-source",
                "8",
                "-target",
                "8",
                "-cp",
            ])
            .arg(cache.join(&library));
        compile
            .arg("-d")
            .arg(&classes)
            .args(SOURCES.map(|(name, _)| staging.path().join(name)));
        let mut pack = session.command(jdk_tool("jar")?);
        pack.arg("cfm")
            .arg(staging.path().join(&agent))
            .arg(manifest)
            .arg("-C")
            .arg(classes)
            .arg(".");
        for command in [&mut compile, &mut pack] {
            session
                .untimed()
                .require(command, "the one-time build of forewarn's test agent")?;
        }
        fs::rename(staging.path().join(agent), &kit.agent)?;
        Ok(kit)
    }
}

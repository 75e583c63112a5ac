//! Our agent and JaCoCo's jars, made ready once and kept in the user's cache.

use std::fs;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::build_tool;
use crate::domain::{Context, Error, Result};
use crate::runner::detect::jdk_tool;
use crate::runner::session::Session;
use crate::store::digest;

const JACOCO_VERSION: &str = "0.8.14";
/// By artifact and classifier. The second holds JaCoCo's analysis and ASM, under names that clash with no project's.
const JARS: [(&str, &str); 2] = [("org.jacoco.agent", "runtime"), ("org.jacoco.cli", "nodeps")];
const SOURCES: [(&str, &str); 8] = [
    ("Agent.java", include_str!("Agent.java")),
    ("Hooks.java", include_str!("Hooks.java")),
    ("Lines.java", include_str!("Lines.java")),
    ("Order.java", include_str!("Order.java")),
    ("Plan.java", include_str!("Plan.java")),
    ("ProbeMap.java", include_str!("ProbeMap.java")),
    ("Recorder.java", include_str!("Recorder.java")),
    ("Weaver.java", include_str!("Weaver.java")),
];

pub struct Kit {
    pub agent: PathBuf,
    pub jacoco: PathBuf,
}

impl Kit {
    pub fn ready(session: &Session) -> Result<Self> {
        let home = etcetera::choose_base_strategy().or_environment("cannot find your cache folder")?;
        let cache = home.cache_dir().join("forewarn/java");
        let [jacoco, library] =
            JARS.map(|(artifact, classifier)| format!("{artifact}-{JACOCO_VERSION}-{classifier}.jar"));
        let agent = format!("agent-{:016x}.jar", digest(&(SOURCES, &library)));
        let kit = Self { agent: cache.join(&agent), jacoco: cache.join(&jacoco) };
        if [&agent, &jacoco, &library].iter().all(|name| cache.join(name).is_file()) {
            return Ok(kit);
        }
        let javac = jdk_tool("javac")?;
        // Files get their place only when whole, so other runs never see half of one.
        let staging = fs::create_dir_all(&cache).and_then(|()| tempfile::tempdir_in(&cache));
        let staging = staging.or_environment(format_args!("cannot write to {}", cache.display()))?;
        let publish = |name: &String| fs::rename(staging.path().join(name), cache.join(name));
        if [&jacoco, &library].iter().any(|name| !cache.join(name).is_file()) {
            fetch(session, home.home_dir(), staging.path())?;
            [&jacoco, &library].into_iter().try_for_each(publish)?;
        }

        let (classes, manifest) = (staging.path().join("classes"), staging.path().join("manifest"));
        fs::create_dir(&classes)?;
        fs::write(&manifest, format!("Premain-Class: forewarn.Agent\nClass-Path: {library}\n"))?;
        SOURCES.iter().try_for_each(|(name, source)| fs::write(staging.path().join(name), source))?;
        let mut compile = session.command(javac);
        // The tests may run on an older JVM than the one that builds them.
        compile.args(["-nowarn", "-proc:none", "-source", "8", "-target", "8", "-cp"]).arg(cache.join(&library));
        compile.arg("-d").arg(&classes).args(SOURCES.map(|(name, _)| staging.path().join(name)));
        let mut pack = session.command(jdk_tool("jar")?);
        pack.arg("cfm").arg(staging.path().join(&agent)).arg(manifest).arg("-C").arg(classes).arg(".");
        for command in [&mut compile, &mut pack] {
            session.untimed().step(command, "the one-time build of forewarn's test agent")?.map_or(Ok(()), Err)?;
        }
        publish(&agent)?;
        Ok(kit)
    }
}

fn fetch(session: &Session, home: &Path, into: &Path) -> Result<()> {
    let mut wanted = Vec::new();
    for (artifact, classifier) in JARS {
        let name = format!("{artifact}-{JACOCO_VERSION}-{classifier}.jar");
        let local = home.join(".m2/repository/org/jacoco").join(artifact).join(JACOCO_VERSION).join(&name);
        if fs::copy(local, into.join(name)).is_err() {
            wanted.push(format!("org.jacoco:{artifact}:{JACOCO_VERSION}:{classifier}"));
        }
    }
    if wanted.is_empty() {
        return Ok(());
    }
    for mut command in build_tool::fetch_commands(session, &wanted, into)? {
        if let Some(failure) = session.untimed().step(&mut command, "the download of JaCoCo")? {
            let hint = format!("the build's repositories must serve {}", wanted.join(" and "));
            return Err(Error::environment(failure.message).hint(hint));
        }
    }
    Ok(())
}

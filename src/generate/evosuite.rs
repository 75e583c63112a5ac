//! EvoSuite, for Java. Its tests are made plain, so that the project's own build runs them.

use std::fs;
use std::path::{Path, PathBuf};

use super::home::Framework;
use super::{GenerationRequest, Generator, Suite, Target, TestLocation};
use crate::config;
use crate::domain::{Context, Error, Result};
use crate::languages::java::{
    build::{Artifact, build_tool_of, fetch_jar},
    config_keys,
    jdk::jdk_tool,
};
use crate::process;
use crate::runner::Session;

const PUBLISHED: Artifact = Artifact {
    group: "org.evosuite",
    name: "evosuite-master",
    version: "1.0.6",
    classifier: None,
};
const JAVA_8_CLASS_FORMAT: u8 = 52;
const OTHER_WAYS: &str = "set generate.evosuite_jar to a newer EvoSuite, or use --generator llm";
/// The first two are the paper's.
const SETTINGS: [&str; 6] = [
    "-Dminimize=false",
    "-Dassertion_strategy=all",
    "-Dno_runtime_dependency=true",
    // Tests that its sandbox stopped would run without one here.
    "-Dfilter_sandbox_tests=true",
    "-Dshow_progress=false",
    "-generateMOSuite",
];

pub struct EvoSuite {
    java: PathBuf,
    /// In place of the published one.
    jar: Option<PathBuf>,
}

impl EvoSuite {
    pub fn find(settings: &config::Generate) -> Result<Self> {
        let java = settings
            .language
            .path(&config_keys::EVOSUITE_JDK)
            .map_or_else(|| jdk_tool("java"), |jdk| Ok(jdk.join("bin/java")))?;
        let said = process::command(&java)
            .arg("-version")
            .output()
            .or_environment(format_args!("cannot run {}", java.display()))?;
        let version = String::from_utf8_lossy(&said.stderr)
            .split('"')
            .nth(1)
            .unwrap_or("unknown")
            .to_owned();
        if settings.language.path(&config_keys::EVOSUITE_JAR).is_none()
            && !version.starts_with("1.8")
        {
            return Err(Error::environment(format!(
                "EvoSuite 1.0.6 needs JDK 8, and {} is version {version}",
                java.display()
            ))
            .hint(format!(
                "set generate.evosuite_jdk to a JDK 8, {OTHER_WAYS}"
            )));
        }
        let jar = settings
            .language
            .path(&config_keys::EVOSUITE_JAR)
            .map(|jar| {
                jar.canonicalize()
                    .or_input(format_args!("cannot read {}", jar.display()))
            });
        Ok(Self {
            java: java.canonicalize()?,
            jar: jar.transpose()?,
        })
    }

    /// The methods by name and descriptor. `None` if one lies in an inner class, which EvoSuite cannot be told.
    fn method_list(&self, target: &Target, class_file: &Path) -> Option<String> {
        // In JDK 8, `java` may be that of the runtime inside it.
        let javap = self
            .java
            .ancestors()
            .map(|folder| folder.join("bin/javap"))
            .find(|javap| javap.is_file())?;
        let listing = process::command(javap)
            .args(["-p", "-s"])
            .arg(class_file)
            .output()
            .ok()?
            .stdout;
        let listing = String::from_utf8_lossy(&listing);
        let names = target.methods.iter().map(|unit| {
            (unit.name_without_parameters().matches('.').count() == 1).then(|| unit.simple_name())
        });
        let names: Vec<_> = names.collect::<Option<_>>()?;
        let method = |(declaration, descriptor): (&str, &str)| {
            let name = declaration
                .split_once('(')?
                .0
                .rsplit([' ', '.'])
                .next()
                .filter(|name| names.contains(name))?;
            let name = if name == target.simple_name() {
                "<init>"
            } else {
                name
            };
            Some(format!(
                "{name}{}",
                descriptor.trim().strip_prefix("descriptor: ")?
            ))
        };
        let methods: Vec<_> = listing
            .lines()
            .zip(listing.lines().skip(1))
            .filter_map(method)
            .collect();
        (!methods.is_empty()).then(|| methods.join(":"))
    }
}

impl Generator for EvoSuite {
    fn write(
        &self,
        GenerationRequest {
            target,
            home,
            tag,
            seed,
            search_time,
            ..
        }: &GenerationRequest,
        session: &Session,
    ) -> Result<Vec<Suite>> {
        let class_path = build_tool_of(session).class_path(session, &home.module)?;
        let relative = target.name.replace('.', "/");
        let class_file = class_path
            .iter()
            .map(|entry| entry.join(format!("{relative}.class")))
            .find(|file| file.is_file());
        let class_file = class_file.ok_or_else(|| {
            Error::environment(format!("the build made no class {}", target.name))
        })?;
        if let Some(format) = fs::read(&class_file)?
            .get(7)
            .filter(|format| self.jar.is_none() && **format > JAVA_8_CLASS_FORMAT)
        {
            let release = format - JAVA_8_CLASS_FORMAT + 8;
            let message = format!(
                "EvoSuite 1.0.6 reads classes built for Java 8, and {} is built for {release}",
                target.name
            );
            return Err(Error::environment(message).hint(OTHER_WAYS));
        }
        let jar = self.jar.clone().map_or_else(
            || fetch_jar(build_tool_of(session), session, &PUBLISHED),
            Ok,
        )?;
        // 1.0.6 has only DynaMOSA's forerunner. A jar lists its files uncompressed.
        let algorithm = if memchr::memmem::find(&fs::read(&jar)?, b"/DynaMOSA.class").is_some() {
            "DYNAMOSA"
        } else {
            "MOSA"
        };

        let yard = session.file("yard");
        fs::create_dir(&yard)?;
        let mut command = session.command(&self.java);
        // It starts its own JVM from there.
        command
            .env("JAVA_HOME", self.java.ancestors().nth(2).unwrap_or(&yard))
            .current_dir(&yard);
        command.arg("-jar").arg(jar).args(SETTINGS).args([
            "-class",
            &target.name,
            "-seed",
            &seed.to_string(),
        ]);
        command
            .arg("-projectCP")
            .arg(std::env::join_paths(class_path).or_environment("cannot pass on the class path")?);
        command.args(
            ["search_budget", "assertion_timeout"]
                .map(|limit| format!("-D{limit}={}", search_time.as_secs())),
        );
        command.arg(format!("-Dalgorithm={algorithm}"));
        command.args(
            self.method_list(target, &class_file)
                .map(|methods| format!("-Dtarget_method_list={methods}")),
        );
        let end = session.wait(&mut command, "EvoSuite")?;

        let name = format!("{relative}_ESTest.java");
        let Ok(source) = fs::read(yard.join("evosuite-tests").join(&name)) else {
            return Err(session.failure("EvoSuite", &end));
        };
        let written = Suite::new(
            &name,
            &for_framework(&String::from_utf8_lossy(&source), home.framework),
        );
        Ok(vec![written.moved_to(&TestLocation::path_in(
            &home.folder,
            target,
            tag,
        ))])
    }

    fn warning(&self) -> String {
        super::random_input_warning("EvoSuite")
    }
}

/// It writes JUnit 4, with a limit that a busy machine would pass.
fn for_framework(source: &str, framework: Framework) -> String {
    let annotation = match framework {
        Framework::JUnit4 => "@Test(timeout = 20000)",
        Framework::Jupiter => "@Test",
        Framework::TestNg => "@Test(timeOut = 20000)",
    };
    let (test, assertions) = framework.imports();
    let source = source.replace("import org.junit.Test;", &format!("import {test};"));
    source
        .replace("org.junit.Assert.*", assertions)
        .replace("@Test(timeout = 4000)", annotation)
}

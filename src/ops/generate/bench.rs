//! One scratch checkout that holds the parent and the commit in turn, so that no test sees its paths differ.
//! These runs are not recorded: the tests are not the project's.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::coverage::Sources;
use crate::domain::{Error, Footprint, Job, Result};
use crate::generate::{Suite, Watched};
use crate::languages::LegacyLanguage;
use crate::runner::{
    DetectedRunner, Edits, FinishedRun, RunPlan, RunRequest, ScratchCheckout, Session,
};
use crate::workspace::ChangeRange;
use crate::workspace::Workspace;

/// For one Python test. Java's limit also covers a silent build, so it stays as configured.
const HANG: Duration = Duration::from_secs(20);

#[derive(Clone, Copy)]
pub enum Side {
    Parent,
    Commit,
}

pub struct GenerationCheckout<'a> {
    workspace: &'a Workspace,
    span: &'a ChangeRange,
    arguments: &'a [String],
    deadline: Instant,
    watched: [Watched; 2],
    scratch: ScratchCheckout,
    log: PathBuf,
}

impl<'a> GenerationCheckout<'a> {
    pub fn new(
        workspace: &'a Workspace,
        span: &'a ChangeRange,
        arguments: &'a [String],
        deadline: Instant,
        watched: [Watched; 2],
    ) -> Result<Self> {
        let scratch =
            ScratchCheckout::new(&workspace.repository, &span.objects, &workspace.config.test)?;
        Ok(Self {
            workspace,
            span,
            arguments,
            deadline,
            watched,
            scratch,
            log: workspace.state_dir.join("generate.log"),
        })
    }

    /// The language's own runner, since a configured command cannot choose tests.
    pub fn runner(&self, language: LegacyLanguage, for_tests: bool) -> Result<DetectedRunner> {
        let (root, mut settings) = (
            self.workspace.repository.root(),
            self.workspace.config.test.clone(),
        );
        let sources = Sources::of(&self.span.objects, self.span.old_tree, root)?;
        let usual = crate::workspace::detect_runner(&settings, &sources, root)
            .map(|runner| runner.setup.name)
            .ok();
        let kind = match (language, usual) {
            (LegacyLanguage::Python, _) => "pytest",
            (_, Some(kind @ ("maven" | "gradle"))) => kind,
            _ if sources.paths().any(|path| path.ends_with("pom.xml")) => "maven",
            _ if sources.paths().any(|path| path.contains(".gradle")) => "gradle",
            _ => {
                return Err(Error::environment(
                    "generating Java tests needs a Maven or Gradle build",
                ));
            }
        };
        if usual.is_some_and(|usual| usual != kind) {
            (settings.arguments, settings.directory) = (Vec::new(), None);
        }
        if for_tests && language == LegacyLanguage::Python {
            settings.timeout = settings.timeout.min(HANG);
        }
        settings.runner = Some(kind.into());
        crate::workspace::detect_runner(&settings, &sources, root)
    }

    pub fn on_parent<T>(
        &mut self,
        language: LegacyLanguage,
        job: &Job,
        work: impl FnOnce(&Session) -> Result<T>,
    ) -> Result<T> {
        let runner = self.runner(language, false)?;
        self.with_request(Side::Parent, &Edits::new(), |request| {
            let session = Session::new(&runner.setup, &request, job)?;
            session
                .run_setup_command()?
                .map_or_else(|| work(&session), Err)
        })
    }

    /// Running out of time is an error, since it says nothing of the tests.
    pub fn test(
        &mut self,
        side: Side,
        suite: &Suite,
        coverage: bool,
        job: &Job,
    ) -> Result<FinishedRun> {
        let (runner, only) = (self.runner(suite.language(), true)?, [suite.id()]);
        let edits = [(suite.path.clone(), Some(suite.source.clone().into_bytes()))].into();
        let job = &job.prefixed(match side {
            Side::Parent => "on the parent, ".into(),
            Side::Commit => "on the commit, ".into(),
        });
        let finished = self.with_request(side, &edits, |request| {
            runner.run(
                &RunRequest {
                    only: Some(&only),
                    coverage,
                    ..request
                },
                job,
            )
        })?;
        if finished.cut_short && Instant::now() >= self.deadline {
            return Err(Error::environment("the budget ran out"));
        }
        Ok(finished)
    }

    fn with_request<T>(
        &mut self,
        side: Side,
        edits: &Edits,
        work: impl FnOnce(RunRequest) -> Result<T>,
    ) -> Result<T> {
        let (tree, head) = match side {
            Side::Parent => (self.span.old_tree, self.span.base),
            Side::Commit => (self.span.new_tree, self.span.tip),
        };
        self.scratch.switch(tree, head, edits)?;
        let root = self.scratch.root();
        work(RunRequest {
            root,
            sources: &Sources::edited(&self.span.objects, tree, root, edits)?,
            arguments: self.arguments,
            only: None,
            neighbours: None,
            plan: &RunPlan::default(),
            coverage: false,
            roles: crate::languages::roles(),
            readers: crate::workspace::REPORT_READERS,
            may_cache_bytecode: true,
            deadline: Some(self.deadline),
            log: &self.log,
        })
    }

    pub fn reaches_change(&self, side: Side, footprint: &Footprint) -> bool {
        self.watched[side as usize].is_reached_by(footprint)
    }
}

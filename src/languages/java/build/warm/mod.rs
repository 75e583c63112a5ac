//! Runs a build's tests without its tool, once one run of the tool has shown what it does.
//!
//! That covers edits to Java sources. Whatever else the build might make of a change, the tool gets
//! the run, and the user is told why.

mod compiling;
mod launching;
mod model;
mod resources;
pub mod shelf;
mod unseen_inputs;

use std::path::Path;
use std::time::SystemTime;

use super::agent_jars::AgentJars;
use super::agent_plan::write_plan;
use super::build_tool::BuildTool;
use super::facts::{BuildFacts, TestJvm};
use crate::domain::Result;
use crate::language::runner::{FinishedRun, Session};
use compiling::{Compiled, SourceStamps};
use launching::WarmRun;
use model::{BuildModel, WhyCold};

pub enum Attempt {
    Finished(Box<FinishedRun>),
    /// The build tool must run the tests. The state is present if that run is worth learning
    /// from, so that the next can be warm.
    NeedsBuild(Option<StateBeforeBuild>),
}

/// What must be noted before the build runs, in order to learn from it.
pub struct StateBeforeBuild {
    time: SystemTime,
    sources: SourceStamps,
    earlier_model: Option<Box<BuildModel>>,
}

pub fn try_run(tool: &dyn BuildTool, session: &Session, jars: &AgentJars) -> Result<Attempt> {
    if !session.may_run_warm() {
        return Ok(Attempt::NeedsBuild(None));
    }
    let mut why_not = None;
    let mut earlier_model = None;
    for model in BuildModel::load_all(session) {
        let why_cold = match model.why_cold(session) {
            Some(why_cold) => why_cold,
            None => match run(tool, session, jars, &model)? {
                WarmRun::Finished(finished) => return Ok(Attempt::Finished(finished)),
                WarmRun::GivenUp(reason) => WhyCold::Outdated(reason),
            },
        };
        why_not = Some(why_cold);
        earlier_model = Some(Box::new(model));
    }
    if let Some(WhyCold::Outdated(reason) | WhyCold::Lasting(reason)) = &why_not {
        let title = session.setup.name;
        session
            .job
            .announce(&format!("starting {title}, since {reason}"));
    }
    if matches!(why_not, Some(WhyCold::Lasting(_))) {
        return Ok(Attempt::NeedsBuild(None));
    }
    Ok(Attempt::NeedsBuild(Some(StateBeforeBuild {
        time: SystemTime::now(),
        sources: SourceStamps::of_checkout(session),
        earlier_model,
    })))
}

/// Brings the classes up to date without the build tool, and gives the JVM in which the tests of
/// the module in this folder run. Gives `None` if only the tool can build this checkout.
pub fn try_build(
    tool: &dyn BuildTool,
    session: &Session,
    module: &Path,
) -> Result<Option<TestJvm>> {
    if !session.may_run_warm() {
        return Ok(None);
    }
    for model in BuildModel::load_all(session) {
        let mut jvms = model.facts.jvms.iter();
        if let Some(jvm) = jvms.find(|jvm| Path::new(&jvm.directory) == module)
            && model.why_cold(session).is_none()
        {
            let jars = AgentJars::prepare(tool, session)?;
            if matches!(
                compiling::bring_up_to_date(session, &jars, &model)?,
                Compiled::Ready
            ) {
                return Ok(Some(jvm.clone()));
            }
            shelf::set_aside(session.request.root);
        }
    }
    Ok(None)
}

fn run(
    tool: &dyn BuildTool,
    outer_session: &Session,
    jars: &AgentJars,
    model: &BuildModel,
) -> Result<WarmRun> {
    // A run that is given up must leave no events behind for the one that follows.
    let session = &Session::new(
        outer_session.setup,
        outer_session.request,
        outer_session.job,
    )?;
    let mut outcome = match compiling::bring_up_to_date(session, jars, model)? {
        Compiled::Ready => {
            write_plan(tool, session, jars, false)?;
            launching::run_tests(session, jars, &model.facts)?
        }
        Compiled::Stopped(finished) => WarmRun::Finished(finished),
        Compiled::NeedsBuild(reason) => WarmRun::GivenUp(reason),
    };
    // The log of a run that is given up would mislead those who read the build's.
    if let WarmRun::Finished(finished) = &mut outcome {
        finished.was_warm = true;
        outer_session.take_over_log(session)?;
    } else if session.is_in_scratch_checkout() {
        shelf::set_aside(session.request.root);
    }
    Ok(outcome)
}

impl StateBeforeBuild {
    /// Stores the facts of the build that has just run, and checks them against what it made.
    pub fn learn(self, mut facts: BuildFacts, session: &Session, jars: &AgentJars) -> Result<()> {
        for compilation in &mut facts.compilations {
            compilation.excluded_sources = compiling::find_excluded_sources(compilation);
        }
        for jvm in &mut facts.jvms {
            jvm.known_classes = launching::compiled_classes(jvm);
        }
        let mut is_known_to_match = false;
        if let Some(earlier) = self
            .earlier_model
            .filter(|each| each.facts.obstacle.is_none())
        {
            let has_same_settings = earlier.changed_setting(session).is_none();
            is_known_to_match =
                has_same_settings && earlier.facts.compilations == facts.compilations;
            if facts.is_partial && has_same_settings {
                keep_other_jvms(earlier.facts, &mut facts);
            }
        }
        if facts.jvms.is_empty() && facts.obstacle.is_none() {
            return Ok(());
        }
        let is_outside = |folder: &String| !Path::new(folder).starts_with(session.request.root);
        if facts.output_folders().any(is_outside) {
            facts.add_obstacle("the build writes its classes outside the checkout");
        }
        let mut model = BuildModel::new(facts, self.time, session);
        if !is_known_to_match && model.is_usable_somewhere() {
            session
                .job
                .report("checking that javac alone gives the same classes", 0, 0);
            if !compiling::gives_same_classes(session, jars, &model.facts)? {
                // A file that was edited meanwhile would explain that too.
                if self.sources != SourceStamps::of_checkout(session) || session.is_out_of_time() {
                    return Ok(());
                }
                model
                    .facts
                    .add_obstacle("javac alone does not give the build's classes");
            }
        }
        model.save(session);
        compiling::note_as_compiled(session, &model, self.sources.with_generated(&model.facts));
        Ok(())
    }
}

/// A run of chosen classes shows only the JVMs of their modules.
fn keep_other_jvms(earlier: BuildFacts, facts: &mut BuildFacts) {
    for jvm in earlier.jvms {
        let folders = &jvm.test_class_folders;
        if !facts
            .jvms
            .iter()
            .any(|new| new.test_class_folders == *folders)
        {
            facts.jvms.push(jvm);
        }
    }
}

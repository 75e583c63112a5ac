//! Runs a build's tests without its tool, once one run of the tool has shown what it does.
//!
//! That covers edits to Java sources. Whatever else the build might make of a change, the tool gets
//! the run, and the user is told why.

mod compiling;
mod launching;
mod model;
mod resources;

use std::path::Path;

use super::agent_jars::AgentJars;
use super::agent_plan::write_plan;
use super::build_tool::BuildTool;
use super::facts::BuildFacts;
use crate::domain::Result;
use crate::language::runner::{FinishedRun, Session};
use compiling::{Compiled, SourceStamps};
use model::{BuildModel, Misfit};

pub enum Attempt {
    Finished(Box<FinishedRun>),
    /// The build tool must run the tests. There is a lesson if that may spare it next time.
    NeedsBuild(Option<Lesson>),
}

/// What must be noted before the build runs, in order to learn from it.
pub struct Lesson {
    sources: SourceStamps,
    earlier_model: Option<BuildModel>,
}

pub fn try_run(tool: &dyn BuildTool, session: &Session, jars: &AgentJars) -> Result<Attempt> {
    if !session.may_run_warm() {
        return Ok(Attempt::NeedsBuild(None));
    }
    let mut why_not = None;
    let mut earlier_model = None;
    for model in BuildModel::load_all(session) {
        let misfit = match model.misfit(session) {
            Some(misfit) => misfit,
            None => match run(tool, session, jars, &model)? {
                Ok(finished) => return Ok(Attempt::Finished(Box::new(finished))),
                Err(reason) => Misfit::Outdated(reason),
            },
        };
        why_not = Some(misfit);
        earlier_model = Some(model);
    }
    if let Some(Misfit::Outdated(reason) | Misfit::Lasting(reason)) = &why_not {
        let title = session.setup.name;
        session
            .job
            .announce(&format!("starting {title}, since {reason}"));
    }
    if matches!(why_not, Some(Misfit::Lasting(_))) {
        return Ok(Attempt::NeedsBuild(None));
    }
    Ok(Attempt::NeedsBuild(Some(Lesson {
        sources: SourceStamps::of_checkout(session),
        earlier_model,
    })))
}

/// The inner error says why the build tool must have the run after all.
fn run(
    tool: &dyn BuildTool,
    outer_session: &Session,
    jars: &AgentJars,
    model: &BuildModel,
) -> Result<std::result::Result<FinishedRun, String>> {
    // A run that is given up must leave no events behind for the one that follows.
    let session = &Session::new(
        outer_session.setup,
        outer_session.request,
        outer_session.job,
    )?;
    let outcome = match compiling::bring_up_to_date(session, jars, model)? {
        Compiled::Ready => {
            write_plan(tool, session, jars, false)?;
            launching::run_tests(session, jars, &model.facts)?
        }
        Compiled::Stopped(finished) => Ok(*finished),
        Compiled::Unknown => Err("javac could not be run without it".into()),
    };
    // The log of a run that is given up would mislead those who read the build's.
    if outcome.is_ok() {
        outer_session.take_over_log(session)?;
    }
    Ok(outcome.map(|finished| FinishedRun {
        was_warm: true,
        ..finished
    }))
}

impl Lesson {
    /// Stores the facts of the build that has just run, and checks them against what it made.
    pub fn learn(self, mut facts: BuildFacts, session: &Session, jars: &AgentJars) -> Result<()> {
        for compilation in &mut facts.compilations {
            compilation.excluded_sources = compiling::find_excluded_sources(compilation);
        }
        let mut is_checked = false;
        if let Some(earlier) = self
            .earlier_model
            .filter(|each| each.facts.obstacle.is_none())
        {
            is_checked = earlier.facts.compilations == facts.compilations;
            if facts.is_partial && earlier.changed_setting(session).is_none() {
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
        let mut model = BuildModel::new(facts, session);
        if !is_checked && model.is_usable_somewhere() {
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
        compiling::note_as_compiled(&model, self.sources);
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

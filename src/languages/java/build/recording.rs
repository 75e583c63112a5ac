//! Gathers what our agent reports of one run, whoever starts the JVMs that it is in.

use std::process::Command;

use super::agent_jars::AgentJars;
use super::measurement::AgentMeasurement;
use crate::domain::Result;
use crate::language::runner::{EventReader, FinishedRun, ProcessEnd, Session, Tally};
use crate::languages::java::jdk::{QUICK_START_OPTIONS, jdk_tool};

pub struct Recording<'a> {
    pub tally: Tally,
    session: &'a Session<'a>,
    jars: &'a AgentJars,
    events: EventReader,
    measurement: AgentMeasurement<'a>,
}

impl<'a> Recording<'a> {
    pub fn start(session: &'a Session<'a>, jars: &'a AgentJars) -> Result<Self> {
        let mut tally = Tally::default();
        tally.ends_at_first_failure = session.request.plan.options.stops_at_first_failure;
        Ok(Self {
            tally,
            session,
            jars,
            events: EventReader::create(&session.file("events"))?,
            measurement: AgentMeasurement::new(session.request),
        })
    }

    /// The option that puts the agent into a JVM.
    pub fn agent_option(&self) -> String {
        let agent = self.jars.forewarn.display();
        format!("-javaagent:{agent}={}", self.session.file("").display())
    }

    pub fn follow(&mut self, command: &mut Command) -> Result<ProcessEnd> {
        let events = &mut self.events;
        self.tally
            .follow(self.session, command, events, &mut self.measurement)
    }

    /// Adds the coverage. `unheard_count` of the results came from the build's reports alone.
    pub fn finish(mut self, end: &ProcessEnd, unheard_count: usize) -> Result<FinishedRun> {
        let request = self.session.request;
        let mut notes = Vec::new();
        if request.measures_coverage && !self.tally.results.is_empty() {
            let mut analysis = self.coverage_analysis_command()?;
            self.tally.ends_at_first_failure = false;
            self.session.untimed();
            let analysis_end = self.follow(&mut analysis)?;
            if !analysis_end.succeeded() {
                let failure = self.session.failure("reading the coverage", &analysis_end);
                notes.push(failure.one_line());
            }
        }
        let mut finished = self.tally.close(end, "", request);
        finished.notes.extend(notes);
        finished.usage = std::mem::take(&mut self.measurement.jvm_logs).finish(request);
        self.measurement
            .finish(unheard_count, &mut finished.observations);
        Ok(finished)
    }

    /// The agent stores only probes while tests run. This turns them into events about lines.
    fn coverage_analysis_command(&self) -> Result<Command> {
        let mut command = self.session.command(jdk_tool("java")?);
        command.args(QUICK_START_OPTIONS);
        command.arg("-cp").arg(&self.jars.forewarn);
        command.arg("forewarn.Lines").arg(self.session.file(""));
        Ok(command)
    }
}

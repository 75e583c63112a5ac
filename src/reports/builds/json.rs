//! Reads builds from what `gh run list --json` prints, and from the REST APIs of GitHub and GitLab.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::UTF_8;
use serde_json::{Deserializer, Value};

use super::history::BuildsInFile;
use super::status::BuildStatus;
use crate::domain::{Build, BuildOutcome, Context, Error, Result};
use crate::reports::whole_file::read_whole_file;

const FORMATS_HINT: &str = "forewarn reads GitLab's pipelines, and `gh run list --limit 1000 \
    --json databaseId,attempt,workflowName,event,headBranch,headSha,conclusion,createdAt,\
    startedAt,updatedAt`";
/// The first character of a JSON file is looked for in this many bytes.
const PROBE_BYTES: u64 = 256;
/// GitHub also runs workflows for issues, timers and much else. A listing may lack the event.
const GITHUB_PUSH_EVENTS: [&str; 4] = ["", "push", "pull_request", "merge_group"];
const GITLAB_EVENTS_WITHOUT_PUSH: [&str; 2] = ["schedule", "parent_pipeline"];
const PULL_REQUEST_EVENTS: [&str; 3] = [
    "pull_request",
    "merge_request_event",
    "external_pull_request_event",
];
/// Go writes a time that is not set as one in the year 1.
const UNSET_TIME_START: &str = "0001-";
/// Only GitLab has this, and only when it is asked for one pipeline at a time.
const TRUE_END_FIELD: &str = "finished_at";
const MAX_ATTEMPT: u64 = 10_000;
/// A build has at least one of these fields.
const BUILD_FIELDS: [&str; 6] = [
    "conclusion",
    "status",
    "databaseId",
    "headSha",
    "head_sha",
    "sha",
];
/// This is GitHub's limit for a job.
const ALWAYS_PLAUSIBLE_SECONDS: f64 = 6.0 * 3600.0;
const NEVER_PLAUSIBLE_SECONDS: f64 = 24.0 * 3600.0;
const LONGEST_MULTIPLE_OF_USUAL: f64 = 10.0;

/// Returns `None` if the file is not JSON, or is JSON of another kind.
pub(super) fn read_if_json(path: &Path) -> Result<Option<BuildsInFile>> {
    if !starts_as_json(path)? {
        return Ok(None);
    }
    let file_name = path.display();
    let bytes = read_whole_file(path)?;
    let (text, _, _) = UTF_8.decode(&bytes);
    let mut history = BuildsInFile::default();
    let mut builds_without_end = Vec::new();
    // Tools that fetch page after page print one value after another.
    for page in Deserializer::from_str(&text).into_iter::<Value>() {
        let values = match page.or_input(format_args!("{file_name} is not JSON"))? {
            Value::Array(values) => values,
            Value::Object(mut page) if page.contains_key("workflow_runs") => {
                let runs = page["workflow_runs"].as_array_mut();
                runs.map(std::mem::take).unwrap_or_default()
            }
            single => vec![single],
        };
        let is_first_page = history.builds.is_empty() && history.left_out == 0;
        if is_first_page && !values.first().is_none_or(may_be_build) {
            return Ok(None);
        }
        for value in &values {
            match BuildJson::new(value).build() {
                Ok(Some(build)) => {
                    if !value[TRUE_END_FIELD].is_string() {
                        builds_without_end.push(history.builds.len());
                    }
                    history.builds.push(build);
                }
                Ok(None) => history.left_out += 1,
                Err(error) => {
                    let number = history.builds.len() + history.left_out + 1;
                    let message = format!("{file_name}, build {number}: {}", error.message);
                    return Err(Error::input(message).hint(FORMATS_HINT));
                }
            }
        }
    }
    history.guessed_durations = mend_late_ends(&mut history.builds, &builds_without_end);
    Ok(Some(history))
}

fn may_be_build(value: &Value) -> bool {
    // A service's error has a status too.
    let is_error = value.get("message").is_some() && value.get("id").is_none();
    !is_error && BUILD_FIELDS.iter().any(|field| value.get(field).is_some())
}

/// Of the builds at these indices, only the time of the last update is known, and an old build is
/// updated again when its logs expire or someone deploys it. One that would have taken implausibly
/// long gets the usual duration. Gives the number of those.
fn mend_late_ends(builds: &mut [Build], without_end: &[usize]) -> usize {
    let mut durations = Vec::from_iter(builds.iter().map(|build| build.seconds));
    durations.retain(|seconds| *seconds <= NEVER_PLAUSIBLE_SECONDS);
    durations.sort_by(f64::total_cmp);
    let usual = durations.get(durations.len() / 2).copied().unwrap_or(0.0);
    let longest = (usual * LONGEST_MULTIPLE_OF_USUAL)
        .clamp(ALWAYS_PLAUSIBLE_SECONDS, NEVER_PLAUSIBLE_SECONDS);
    let mut mended_count = 0;
    for &index in without_end {
        if builds[index].seconds > longest {
            builds[index].seconds = usual;
            mended_count += 1;
        }
    }
    mended_count
}

fn starts_as_json(path: &Path) -> Result<bool> {
    let mut start = Vec::new();
    File::open(path)
        .and_then(|file| file.take(PROBE_BYTES).read_to_end(&mut start))
        .or_input(format_args!("{} cannot be read", path.display()))?;
    let (text, _, _) = UTF_8.decode(&start);
    Ok(text.trim_start().starts_with(['[', '{']))
}

/// A CI service whose JSON can be read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Service {
    GitHub,
    GitLab,
}

impl Service {
    /// The name that the record keeps as the source of a build.
    fn name(self) -> &'static str {
        match self {
            Self::GitHub => "github",
            Self::GitLab => "gitlab",
        }
    }

    fn is_push(self, event: &str) -> bool {
        match self {
            Self::GitHub => GITHUB_PUSH_EVENTS.contains(&event),
            Self::GitLab => !GITLAB_EVENTS_WITHOUT_PUSH.contains(&event),
        }
    }

    fn start_time_fields(self) -> &'static [&'static str] {
        match self {
            Self::GitHub => &["startedAt", "createdAt", "run_started_at", "created_at"],
            Self::GitLab => &["started_at", "created_at"],
        }
    }

    fn end_time_fields(self) -> &'static [&'static str] {
        match self {
            Self::GitHub => &["updatedAt", "updated_at"],
            Self::GitLab => &[TRUE_END_FIELD, "updated_at"],
        }
    }
}

/// One workflow run or pipeline.
struct BuildJson<'a> {
    value: &'a Value,
    service: Service,
}

impl<'a> BuildJson<'a> {
    fn new(value: &'a Value) -> Self {
        let service = match value.get("sha") {
            Some(_) => Service::GitLab,
            None => Service::GitHub,
        };
        Self { value, service }
    }

    /// Returns `None` for a build that has not ended, or that no push started.
    fn build(&self) -> Result<Option<Build>> {
        let Some(outcome) = self.outcome()? else {
            return Ok(None);
        };
        let event = self.text(&["event", "source"]).unwrap_or_default();
        if !self.service.is_push(&event) {
            return Ok(None);
        }
        let started_at = self.time(self.service.start_time_fields())?;
        let ended_at = self.time(self.service.end_time_fields())?;
        let commit = self.text(&["headSha", "head_sha", "sha"]);
        let branch = self
            .text(&["headBranch", "head_branch", "ref"])
            .unwrap_or_default();
        let is_pull_request = PULL_REQUEST_EVENTS.contains(&event.as_str())
            || branch.starts_with("refs/merge-requests/");
        let workflow = match self.service {
            Service::GitHub => self.text(&["workflowName", "workflowDatabaseId", "name"]),
            Service::GitLab => None,
        };
        let attempt = self.text(&["attempt", "run_attempt"]);
        let attempt: u64 = attempt.and_then(|it| it.parse().ok()).unwrap_or(1);
        Ok(Some(Build {
            source: self.service.name().into(),
            id: self.required_text(&["databaseId", "id", "url"])?,
            attempt: attempt.clamp(1, MAX_ATTEMPT) as u32,
            workflow: workflow.unwrap_or_default(),
            commit: commit.and_then(|commit| commit.parse().ok()),
            branch,
            is_main: None,
            is_pull_request,
            started_at,
            seconds: (ended_at - started_at).max(0) as f64,
            outcome,
            change: None,
        }))
    }

    /// Returns `None` for a build that has not ended.
    fn outcome(&self) -> Result<Option<BuildOutcome>> {
        let word = match self.service {
            Service::GitLab => self.required_text(&["status"])?,
            Service::GitHub if self.is_awaiting_conclusion() => return Ok(None),
            Service::GitHub => self.required_text(&["conclusion"])?,
        };
        // GitLab reports a pipeline whose configuration does not parse as failed.
        let has_bad_configuration = self.value["yaml_errors"].is_string();
        match BuildStatus::parse(&word) {
            BuildStatus::Ended(_) if has_bad_configuration => Ok(Some(BuildOutcome::Errored)),
            BuildStatus::Ended(outcome) => Ok(Some(outcome)),
            BuildStatus::Unfinished => Ok(None),
            BuildStatus::Unknown => Err(Error::input(format!("the result `{word}` is not known"))),
        }
    }

    fn is_awaiting_conclusion(&self) -> bool {
        let status = self.text(&["status"]);
        self.value["conclusion"].is_null() && status.is_some_and(|status| status != "completed")
    }

    /// The first of these fields that holds a text or a whole number.
    fn text(&self, fields: &[&str]) -> Option<String> {
        fields.iter().find_map(|field| match &self.value[field] {
            Value::String(text) if !text.starts_with(UNSET_TIME_START) => Some(text.clone()),
            Value::Number(number) if number.is_u64() => Some(number.to_string()),
            _ => None,
        })
    }

    fn required_text(&self, fields: &[&str]) -> Result<String> {
        self.text(fields)
            .ok_or_else(|| Error::input(format!("it has no `{}`", fields[0])))
    }

    fn time(&self, fields: &[&str]) -> Result<i64> {
        let text = self.required_text(fields)?;
        match text.parse::<jiff::Timestamp>() {
            Ok(timestamp) => Ok(timestamp.as_second()),
            Err(_) => Err(Error::input(format!("`{text}` is not a time"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(json: &Value) -> Option<BuildsInFile> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, json.to_string()).unwrap();
        read_if_json(file.path()).unwrap()
    }

    #[test]
    fn a_true_end_is_believed_however_late() {
        let pipeline = |end_field: &str| {
            json!({"id": 1, "sha": "a", "status": "success",
                "started_at": "2026-03-04T00:00:00Z", end_field: "2026-03-05T06:00:00Z"})
        };
        let history = read(&json!([pipeline("finished_at"), pipeline("updated_at")])).unwrap();
        assert_eq!(history.builds[0].seconds, 30.0 * 3600.0);
        assert_eq!(history.guessed_durations, 1);
    }

    #[test]
    fn a_services_error_is_no_build() {
        assert!(read(&json!({"message": "Bad credentials", "status": "401"})).is_none());
    }
}

//! What `gh run list --json` prints, and GitLab's pipelines API.

use std::io::Read;
use std::path::Path;

use serde_json::Value;

use super::{Builds, ending};
use crate::domain::{Build, BuildOutcome, Context, Error, Result};

const GH_COMMAND: &str = "forewarn reads GitLab's pipelines, and `gh run list --limit 1000 --json \
    databaseId,attempt,workflowName,event,headBranch,headSha,conclusion,createdAt,startedAt,updatedAt`";
/// GitHub also runs workflows for issues, timers and much else.
const GITHUB_PUSHES: [&str; 4] = ["", "push", "pull_request", "merge_group"];
const GITLAB_OTHERS: [&str; 2] = ["schedule", "parent_pipeline"];
const PULL_REQUESTS: [&str; 3] = [
    "pull_request",
    "merge_request_event",
    "external_pull_request_event",
];

pub(super) fn read(path: &Path) -> Result<Option<Builds>> {
    let (name, mut start) = (path.display(), Vec::new());
    std::fs::File::open(path)
        .and_then(|file| file.take(256).read_to_end(&mut start))
        .or_input(format_args!("{name} cannot be read"))?;
    if !encoding_rs::UTF_8
        .decode(&start)
        .0
        .trim_start()
        .starts_with(['[', '{'])
    {
        return Ok(None);
    }
    let (bytes, mut read) = (crate::reports::read_whole(path)?, Builds::default());
    // Paging tools print one value after another.
    for page in serde_json::Deserializer::from_str(&encoding_rs::UTF_8.decode(&bytes).0)
        .into_iter::<Value>()
    {
        let page = page.or_input(format_args!("{name} is not JSON"))?;
        for run in page
            .as_array()
            .map_or(std::slice::from_ref(&page), Vec::as_slice)
        {
            let number = read.builds.len() + read.left_out + 1;
            match build(run).map_err(|problem| {
                Error::input(format!("{name}, build {number}: {problem}")).hint(GH_COMMAND)
            })? {
                Some(build) => read.builds.push(build),
                None => read.left_out += 1,
            }
        }
    }
    Ok(Some(read))
}

fn build(run: &Value) -> std::result::Result<Option<Build>, String> {
    let is_gitlab = run.get("sha").is_some();
    // The first that is there. Go writes a time that is not set as the year 1.
    let text = |names: &[&str]| {
        let spelled = |value: &Value| {
            value
                .as_str()
                .map(str::to_owned)
                .or(value.as_u64().map(|number| number.to_string()))
        };
        names
            .iter()
            .filter_map(|name| spelled(&run[name]))
            .find(|text| !text.starts_with("0001-"))
    };
    let required = |names: &[&str]| text(names).ok_or_else(|| format!("it has no `{}`", names[0]));
    let time = |names: &[&str]| {
        let spelled = required(names)?;
        spelled
            .parse()
            .map(jiff::Timestamp::as_second)
            .map_err(|_| format!("`{spelled}` is not a time"))
    };

    let word = match &run["conclusion"] {
        _ if is_gitlab => required(&["status"])?,
        Value::Null if text(&["status"]).is_some_and(|status| status != "completed") => {
            return Ok(None);
        }
        _ => required(&["conclusion"])?,
    };
    let event = text(&["event", "source"]).unwrap_or_default();
    let is_push = if is_gitlab {
        !GITLAB_OTHERS.contains(&&*event)
    } else {
        GITHUB_PUSHES.contains(&&*event)
    };
    let Some(ending) = ending(&word)
        .ok_or(format!("the result `{word}` is not known"))?
        .filter(|_| is_push)
    else {
        return Ok(None);
    };
    let (started_at, ended_at) = match is_gitlab {
        true => (
            time(&["started_at", "created_at"])?,
            time(&["finished_at", "updated_at"])?,
        ),
        false => (time(&["startedAt", "createdAt"])?, time(&["updatedAt"])?),
    };
    let (commit, branch) = (
        text(&["headSha", "sha"]),
        text(&["headBranch", "ref"]).unwrap_or_default(),
    );
    let workflow = text(&["workflowName", "workflowDatabaseId", "name"])
        .filter(|_| !is_gitlab)
        .unwrap_or_default();
    Ok(Some(Build {
        source: if is_gitlab { "gitlab" } else { "github" }.into(),
        id: required(&["databaseId", "id", "url"])?,
        attempt: run["attempt"].as_u64().unwrap_or(1).clamp(1, 10_000) as u32,
        workflow,
        commit: commit.and_then(|commit| commit.parse().ok()),
        is_main: None,
        is_pull_request: PULL_REQUESTS.contains(&&*event)
            || branch.starts_with("refs/merge-requests/"),
        branch,
        started_at,
        seconds: (ended_at - started_at).max(0) as f64,
        outcome: if run["yaml_errors"].is_string() {
            BuildOutcome::Errored
        } else {
            ending
        },
        change: None,
    }))
}

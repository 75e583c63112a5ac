//! Reads a calibration from the text of a JSON file.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::limits;
use super::numbers::Calibration;
use crate::domain::{Context, Error, Result};

impl Calibration {
    /// Reads the text of a file, whose name is needed only for messages.
    ///
    /// The file holds one calibration, either alone or under `calibration` as `ci simulate` prints
    /// it. Or it holds several by name under `projects`, among which `project` chooses.
    pub fn from_json(text: &str, file: &str, project: Option<&str>) -> Result<Self> {
        let document: Value =
            serde_json::from_str(text).or_input(format_args!("{file} is not JSON"))?;
        let numbers = match document["projects"].as_object() {
            Some(projects) => choose_project(projects, project, file)?,
            None => document.get("calibration").unwrap_or(&document),
        };
        let calibration =
            Self::deserialize(numbers).or_input(format_args!("{file} is not a calibration"))?;
        limits::check(&calibration).or_input(file)?;
        Ok(calibration)
    }
}

/// A file with a single project needs no choice.
fn choose_project<'a>(
    projects: &'a Map<String, Value>,
    wanted: Option<&str>,
    file: &str,
) -> Result<&'a Value> {
    for (name, numbers) in projects {
        let is_chosen = match wanted {
            Some(wanted) => name.eq_ignore_ascii_case(wanted.trim()),
            None => projects.len() == 1,
        };
        if is_chosen {
            return Ok(numbers);
        }
    }
    let message = match wanted {
        Some(wanted) => format!("{file} has no project `{wanted}`"),
        None => format!("{file} needs --project"),
    };
    let names: Vec<&str> = projects.keys().map(String::as_str).collect();
    Err(Error::input(message).hint(format!("it has {}", names.join(", "))))
}

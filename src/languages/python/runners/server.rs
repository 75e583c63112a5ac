//! Keeps a Python process at hand that has imported the project's libraries, and forks for each
//! run. The plugin's `forewarn_server.py` says what it imports, and when it refuses a run.

use std::fs::{self, DirBuilder};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use serde::Deserialize;

use crate::language::runner::Session;
use crate::process;
use crate::store::digest;

/// In the session's folder, the file in which the plugin lists the libraries that the tests load.
pub const SURVEY_FILE: &str = "survey";
const OWNER_ONLY: u32 = 0o700;

/// The parts of the plugin's survey that matter here.
#[derive(Deserialize)]
struct Survey {
    /// The real interpreter, which the project's may only stand in for.
    executable: PathBuf,
    was_warm: bool,
}

/// The place of one project's server, whether or not that is running.
pub struct Server {
    folder: PathBuf,
    plugin_folder: PathBuf,
}

impl Server {
    /// Gives `None` if the user has no cache that can be written to.
    pub fn of(session: &Session, plugin_folder: &Path) -> Option<Self> {
        let setup = session.setup;
        let project = (&setup.user_checkout, &setup.directory, setup.name);
        let name = format!("{:016x}", digest(&(project, &setup.program, plugin_folder)));
        let cache = etcetera::choose_base_strategy().ok()?.cache_dir();
        let folder = cache.join("forewarn/python/servers").join(name);
        // Whoever can reach the socket can have code run as this user.
        let mut builder = DirBuilder::new();
        builder.recursive(true).mode(OWNER_ONLY);
        builder.create(&folder).ok()?;
        Some(Self {
            folder,
            plugin_folder: plugin_folder.into(),
        })
    }

    /// What goes before Python's arguments to have the server run them, if it seems to be there.
    /// The client starts Python in the usual way if the server does not take the run.
    pub fn client_arguments(&self) -> Vec<PathBuf> {
        if !self.folder.join("socket").exists() {
            return Vec::new();
        }
        let client = self.plugin_folder.join("forewarn_client.py");
        vec!["-I".into(), "-S".into(), client, self.folder.clone()]
    }

    /// Tells the server what this run loaded, and starts it if the run had to do without. Says
    /// whether the run was warm. Trouble here only makes the next run a cold one.
    pub fn follow_up(&self, session: &Session) -> bool {
        let text = fs::read(session.file(SURVEY_FILE)).unwrap_or_default();
        let Ok(survey) = serde_json::from_slice::<Survey>(&text) else {
            return false;
        };
        if fs::write(self.folder.join(SURVEY_FILE), text).is_ok() && !survey.was_warm {
            let mut command = process::command(survey.executable);
            command.arg(self.plugin_folder.join("forewarn_server.py"));
            command.current_dir(&self.folder);
            command.envs(session.setup.variables.iter().cloned());
            command.env("PYTHONUNBUFFERED", "1");
            command.env_remove("PYTHONPATH");
            let _ = process::detach(&mut command, None);
        }
        survey.was_warm
    }
}

//! Opens the user's editor at a line.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use crate::domain::{Context, Error, Result};
use crate::ops::Workspace;
use crate::process;

pub struct Place {
    /// Absolute, so that no editor takes it for an option.
    file: PathBuf,
    line: u32,
}

impl Place {
    pub fn in_work_tree(workspace: &Workspace, path: &str, line: u32) -> Result<Self> {
        let file = workspace.repository.require_work_tree()?.join(path);
        if file.is_file() {
            Ok(Self {
                file,
                line: line.max(1),
            })
        } else {
            Err(Error::input(format!("{path} is not in the working tree")))
        }
    }
}

/// Returns when the editor does.
pub fn open(workspace: &Workspace, place: &Place) -> Result<()> {
    let chosen = ["VISUAL", "EDITOR"]
        .into_iter()
        .filter_map(|name| std::env::var(name).ok());
    let editor = workspace
        .config
        .tui
        .editor
        .clone()
        .into_iter()
        .chain(chosen)
        .find(|editor| !editor.trim().is_empty());
    let editor = editor.unwrap_or("vi".into());
    let mut shell = process::command("sh");
    shell
        .args(["-c", &script(&editor), "sh"])
        .arg(&place.file)
        .arg(place.line.to_string());
    let status = shell
        .current_dir(workspace.repository.root())
        .stdin(Stdio::inherit())
        .status()
        .or_environment("cannot run the editor")?;
    if status.success() {
        return Ok(());
    }
    Err(Error::environment(format!("`{editor}` failed ({status})"))
        .hint("set EDITOR, or tui.editor in your config"))
}

/// The file and line are the shell's `$1` and `$2`, so neither is ever read as code.
fn script(editor: &str) -> String {
    let words = shlex::split(editor).unwrap_or_default();
    let program = words
        .first()
        .and_then(|program| Path::new(program).file_stem()?.to_str())
        .unwrap_or_default();
    let place = match program {
        _ if editor.contains("{file}") => "",
        "code" | "code-insiders" | "codium" | "cursor" => "--goto {file}:{line}",
        "subl" | "zed" | "hx" | "helix" => "{file}:{line}",
        "idea" | "pycharm" | "kate" | "mate" => "--line {line} {file}",
        _ => "+{line} {file}",
    };
    format!("{editor} {place}")
        .replace("{file}", "\"$1\"")
        .replace("{line}", "\"$2\"")
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_editor_gets_the_line_in_its_own_way() {
        assert_eq!(super::script("nvim"), r#"nvim +"$2" "$1""#);
        assert_eq!(
            super::script("'/opt/VS Code/code' -w"),
            r#"'/opt/VS Code/code' -w --goto "$1":"$2""#
        );
        assert_eq!(super::script("e -l {line} {file}"), r#"e -l "$2" "$1" "#);
    }
}

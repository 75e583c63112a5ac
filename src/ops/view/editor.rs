//! Opens the user's editor at a line.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use crate::domain::{Context, Error, Result};
use crate::process;
use crate::workspace::Workspace;

/// A line of a file that exists in the working tree.
pub struct EditTarget {
    /// The path is absolute, so that no editor takes it for an option.
    file: PathBuf,
    line: u32,
}

impl EditTarget {
    pub fn in_work_tree(workspace: &Workspace, path: &str, line: u32) -> Result<Self> {
        let file = workspace.repository.require_work_tree()?.join(path);
        if !file.is_file() {
            return Err(Error::input(format!("{path} is not in the working tree")));
        }
        Ok(Self {
            file,
            line: line.max(1),
        })
    }
}

/// Runs the editor on this process's terminal, and returns when it exits.
pub fn open(workspace: &Workspace, target: &EditTarget) -> Result<()> {
    let editor = chosen_editor(workspace);
    let status = process::command("sh")
        .args(["-c", &shell_script(&editor), "sh"])
        .arg(&target.file)
        .arg(target.line.to_string())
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

fn chosen_editor(workspace: &Workspace) -> String {
    let choices = [
        workspace.config.tui.editor.clone(),
        std::env::var("VISUAL").ok(),
        std::env::var("EDITOR").ok(),
    ];
    for editor in choices.into_iter().flatten() {
        if !editor.trim().is_empty() {
            return editor;
        }
    }
    "vi".into()
}

/// The file and the line are the shell's `$1` and `$2`, so neither is ever read as code.
fn shell_script(editor: &str) -> String {
    format!("{editor} {}", location_arguments(editor))
        .replace("{file}", "\"$1\"")
        .replace("{line}", "\"$2\"")
}

/// The arguments that take this editor to a line, unless the user has written their own.
fn location_arguments(editor: &str) -> &'static str {
    if editor.contains("{file}") {
        return "";
    }
    match program_name(editor).as_deref() {
        Some("code" | "code-insiders" | "codium" | "cursor") => "--goto {file}:{line}",
        Some("subl" | "zed" | "hx" | "helix") => "{file}:{line}",
        Some("idea" | "pycharm" | "kate" | "mate") => "--line {line} {file}",
        _ => "+{line} {file}",
    }
}

fn program_name(command: &str) -> Option<String> {
    let words = shlex::split(command)?;
    let name = Path::new(words.first()?).file_stem()?.to_str()?;
    Some(name.into())
}

#[cfg(test)]
mod tests {
    use super::shell_script;

    #[test]
    fn each_editor_gets_the_line_in_its_own_way() {
        assert_eq!(shell_script("nvim"), r#"nvim +"$2" "$1""#);
        assert_eq!(
            shell_script("'/opt/VS Code/code' -w"),
            r#"'/opt/VS Code/code' -w --goto "$1":"$2""#
        );
        assert_eq!(shell_script("e -l {line} {file}"), r#"e -l "$2" "$1" "#);
    }
}

//! Puts our block of shell lines into a hook script and takes it out again, so that whatever else
//! the script did keeps working.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::Duration;

use bstr::ByteSlice;

// Installed hooks hold these texts, so later releases must still recognise them.
const BLOCK: &str = include_str!("block.sh");
const BLOCK_START: &str = "# >>> forewarn";
const BLOCK_END: &str = "# <<< forewarn\n";
const NEW_HOOK_HEADER: &str = "#!/bin/sh\n# Created by forewarn.\n";
/// The extension given to an earlier hook that could not take our lines.
const MOVED_EXTENSION: &str = "before-forewarn";

/// The last lines of a hook that we create where there was none.
const LARGE_FILE_LINES: &str = include_str!("large_files.sh");
const SHELLS: [&str; 5] = ["sh", "bash", "dash", "ksh", "zsh"];
const EXECUTABLE_MODE: u32 = 0o755;
const OWNER_MAY_EXECUTE: u32 = 0o100;

/// Our lines. With a `check_budget`, they have each push checked for that long.
pub fn block(check_budget: Option<Duration>) -> String {
    BLOCK.replace("hook pre-push", &hook_command(check_budget))
}

/// The arguments of forewarn that a hook starts with.
pub fn hook_command(check_budget: Option<Duration>) -> String {
    match check_budget {
        Some(budget) => format!("hook pre-push --check {}s", budget.as_secs_f64().ceil()),
        None => "hook pre-push".into(),
    }
}

/// Adds our block to the hook, which is created if need be. A hook that is no shell script is moved
/// aside and run after our lines, and then its new path is returned. `is_run_by_sh` says that a
/// hook manager hands the file to a shell, whatever its mode and first line.
pub fn add_block(hook: &Path, block: &str, is_run_by_sh: bool) -> io::Result<Option<PathBuf>> {
    let Ok(metadata) = hook.symlink_metadata() else {
        fs::create_dir_all(folder_of(hook))?;
        // A hook manager's own hook is there with or without ours.
        write_new_hook(
            hook,
            block,
            if is_run_by_sh { "" } else { LARGE_FILE_LINES },
        )?;
        return Ok(None);
    };
    let script = fs::read(hook).unwrap_or_default();
    let mode = metadata.permissions().mode();
    let is_executable_shell_script = mode & OWNER_MAY_EXECUTE != 0 && is_shell_script(&script);
    if metadata.is_file() && (is_run_by_sh || is_executable_shell_script) {
        replace_file(hook, &with_block_inserted(&script, block), mode)?;
        return Ok(None);
    }
    // One program that serves many hooks tells them apart by the name that it is run under.
    let goes_by_its_name = metadata.is_symlink() || script.contains_str("basename");
    move_aside_and_chain(hook, block, goes_by_its_name).map(Some)
}

/// Takes our block out of the hook, and says whether it was there. A hook that we moved aside is
/// put back.
pub fn remove_block(hook: &Path) -> io::Result<bool> {
    let script = fs::read(hook).unwrap_or_default();
    let Some(start) = script.find(BLOCK_START) else {
        return Ok(false);
    };
    let Some(length) = script[start..].find(BLOCK_END) else {
        return Err(io::Error::other(
            "forewarn's lines have lost their end mark",
        ));
    };
    let end = start + length + BLOCK_END.len();
    let runs_moved_hook = script[start..end].contains_str(MOVED_EXTENSION);
    let remainder = [&script[..start], &script[end..]].concat();
    let is_all_ours = remainder == NEW_HOOK_HEADER.as_bytes();

    if is_all_ours {
        fs::remove_file(hook)?;
        if runs_moved_hook {
            restore_moved_hook(hook)?;
        }
    } else if runs_moved_hook {
        return Err(io::Error::other(format!(
            "it has gained lines of its own; merge them with {} by hand",
            moved_path(hook).display()
        )));
    } else {
        replace_file(hook, &remainder, hook.metadata()?.permissions().mode())?;
    }
    Ok(true)
}

/// Whether we created this hook where there was none, and nothing in it runs Git LFS.
pub fn keeps_large_files_from_uploading(script: &[u8]) -> bool {
    script.starts_with(NEW_HOOK_HEADER.as_bytes())
        && !script.contains_str(MOVED_EXTENSION)
        && !script.contains_str("lfs pre-push")
}

fn write_new_hook(hook: &Path, block: &str, last_lines: &str) -> io::Result<()> {
    let script = [NEW_HOOK_HEADER, block, last_lines, BLOCK_END].concat();
    replace_file(hook, script.as_bytes(), EXECUTABLE_MODE)
}

/// Our block comes as early as it can, since the script may exit at any line.
fn with_block_inserted(script: &[u8], block: &str) -> Vec<u8> {
    let (preamble, body) = script.split_at(preamble_length(script));
    let mut result = preamble.to_vec();
    if !preamble.is_empty() && !preamble.ends_with(b"\n") {
        result.push(b'\n');
    }
    result.extend_from_slice(block.as_bytes());
    result.extend_from_slice(BLOCK_END.as_bytes());
    result.extend_from_slice(body);
    result
}

/// The preamble ends after the line with which husky 8 runs the whole file over again, or else
/// after the interpreter line.
fn preamble_length(script: &[u8]) -> usize {
    let in_last_line = match script.find("_/husky.sh") {
        Some(position) => position,
        None if script.starts_with(b"#!") => 0,
        None => return 0,
    };
    match script[in_last_line..].find_byte(b'\n') {
        Some(distance) => in_last_line + distance + 1,
        None => script.len(),
    }
}

fn is_shell_script(script: &[u8]) -> bool {
    let first_line = script.lines().next().unwrap_or_default();
    let Some(interpreter) = first_line.strip_prefix(b"#!") else {
        // Git hands a text file with no interpreter line to sh.
        return !script.contains(&0);
    };
    interpreter.fields().any(|word| {
        let program = word.rsplit_str("/").next().unwrap_or_default();
        SHELLS.iter().any(|shell| program == shell.as_bytes())
    })
}

/// Replaces the hook by ours, which ends by running the earlier one. Gives that one's new path.
fn move_aside_and_chain(hook: &Path, block: &str, goes_by_its_name: bool) -> io::Result<PathBuf> {
    let moved = moved_path(hook);
    if moved.symlink_metadata().is_ok() {
        let problem = format!("{} is in the way; remove or rename it", moved.display());
        return Err(io::Error::other(problem));
    }
    let earlier_hook = if goes_by_its_name {
        create_alias(hook)?;
        format!("$(cd \"$(dirname \"$0\")\" && pwd -P).{MOVED_EXTENSION}/pre-push")
    } else {
        format!("$(dirname \"$0\")/pre-push.{MOVED_EXTENSION}")
    };
    fs::rename(hook, &moved)?;
    let run_earlier_hook = format!(
        "forewarn_earlier=\"{earlier_hook}\"\n\
         [ ! -x \"$forewarn_earlier\" ] || exec \"$forewarn_earlier\" \"$@\"\n"
    );
    write_new_hook(hook, block, &run_earlier_hook)?;
    Ok(moved)
}

/// Makes a link to the moved hook that is still named `pre-push`.
fn create_alias(hook: &Path) -> io::Result<()> {
    let alias = alias_path(hook);
    let hooks_folder_name = folder_of(hook).file_name().unwrap_or_default();
    let target = Path::new("..")
        .join(hooks_folder_name)
        .join(format!("pre-push.{MOVED_EXTENSION}"));
    fs::create_dir_all(folder_of(&alias))?;
    symlink(target, alias)
}

fn restore_moved_hook(hook: &Path) -> io::Result<()> {
    let moved = moved_path(hook);
    if moved.symlink_metadata().is_ok() {
        fs::rename(moved, hook)?;
    }
    let alias = alias_path(hook);
    if alias.is_symlink() {
        fs::remove_file(&alias)?;
        fs::remove_dir(folder_of(&alias))?;
    }
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().expect("hooks lie in a folder")
}

fn moved_path(hook: &Path) -> PathBuf {
    hook.with_file_name(format!("pre-push.{MOVED_EXTENSION}"))
}

/// The alias lies as deep as the hook did, so that paths which climb from it still hold.
fn alias_path(hook: &Path) -> PathBuf {
    folder_of(hook)
        .with_added_extension(MOVED_EXTENSION)
        .join("pre-push")
}

/// Replaces the file all at once, so that a kill leaves either the old hook or the new one.
fn replace_file(path: &Path, content: &[u8], mode: u32) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(folder_of(path))?;
    file.write_all(content)?;
    file.as_file()
        .set_permissions(Permissions::from_mode(mode))?;
    file.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}

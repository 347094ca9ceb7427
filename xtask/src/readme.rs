//! Runs every command that the README shows, as written, as on a machine with no headset or display.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::workspace::{VIRTUAL_PICTURE, Workspace};

/// Text in backticks is a command if it starts with one of these.
const PROGRAMS: [&str; 2] = ["cargo", "onigokko"];
/// The command that runs this check.
const OWN_COMMAND: &str = "cargo xtask test";
/// The files that the README leaves to its reader, and the project's models that stand in for them.
const READERS_FILES: [(&str, &str); 2] =
    [("mine.glb", "assets/models/tanuki.glb"), ("level.glb", "assets/models/storehouse.glb")];
/// What `doctor` exits with when there is no headset.
const NO_HEADSET_STATUS: i32 = 1;

pub fn run(workspace: &Workspace, skip_monado: bool) -> Result<()> {
    let readme = fs::read_to_string(workspace.root.join("README.md"))?;
    let blocks = commands_by_block(&readme);
    ensure!(blocks.concat().contains(&OWN_COMMAND), "README.md no longer shows `{OWN_COMMAND}`");

    // Cargo finds the workspace from any folder inside it.
    let folder = workspace.root.join("target/readme");
    for block in blocks {
        prepare_folder(workspace, &folder)?;
        for command in block {
            let needs_monado = command.contains("--virtual");
            let would_recurse = command.starts_with(OWN_COMMAND);
            if would_recurse || (needs_monado && skip_monado) {
                continue;
            }
            let picture = workspace.target.join(VIRTUAL_PICTURE);
            if needs_monado && picture.exists() {
                fs::remove_file(&picture)?;
            }
            run_command(workspace, &folder, command)?;
            ensure!(!needs_monado || picture.exists(), "`{command}` saved no picture");
        }
    }
    Ok(fs::remove_dir_all(folder)?)
}

/// The commands of each `sh` block, and of each other line that has some in backticks.
/// Commands of one block may use each other's files.
fn commands_by_block(readme: &str) -> Vec<Vec<&str>> {
    let mut blocks = Vec::new();
    for (number, section) in readme.split("```").enumerate() {
        let is_fenced = number % 2 == 1;
        if !is_fenced {
            blocks.extend(section.lines().map(|line| inline_commands(line).collect()));
        } else if let Some(script) = section.strip_prefix("sh\n") {
            blocks.push(script.lines().flat_map(commands_of_script_line).collect());
        }
    }
    blocks.retain(|block: &Vec<_>| !block.is_empty());
    blocks
}

/// The line's own command, and then any that its comment shows.
fn commands_of_script_line(line: &str) -> impl Iterator<Item = &str> {
    let (command, comment) = line.split_once('#').unwrap_or((line, ""));
    let command = Some(command.trim()).filter(|command| !command.is_empty());
    command.into_iter().chain(inline_commands(comment))
}

/// The commands that `text` shows between backticks.
fn inline_commands(text: &str) -> impl Iterator<Item = &str> {
    let code_spans = text.split('`').skip(1).step_by(2);
    code_spans.filter(|span| span.split_once(' ').is_some_and(|(word, _)| PROGRAMS.contains(&word)))
}

/// Empties `folder`, and puts the stand-ins for the reader's files in it.
fn prepare_folder(workspace: &Workspace, folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir_all(folder)?;
    for (name, source) in READERS_FILES {
        fs::copy(workspace.root.join(source), folder.join(name))
            .with_context(|| format!("cannot copy {source}"))?;
    }
    Ok(())
}

/// Runs `line` with `sh` in `folder`, with the debug build of the game first on `PATH`.
fn run_command(workspace: &Workspace, folder: &Path, line: &str) -> Result<()> {
    eprintln!("$ {line}");
    let users_path = env::var_os("PATH").unwrap_or_default();
    let path = [workspace.target.join("debug")].into_iter().chain(env::split_paths(&users_path));
    let mut shell = Command::new("sh");
    shell.args(["-c", line]).current_dir(folder).stdin(Stdio::null());
    shell.env("PATH", env::join_paths(path)?).env("CARGO_TARGET_DIR", &workspace.target);
    crate::shell::isolate_from_desktop(&mut shell, folder);

    let output = shell.output().context("cannot run sh")?;
    let expected = if line == "onigokko doctor" { NO_HEADSET_STATUS } else { 0 };
    ensure!(
        output.status.code() == Some(expected),
        "the README's `{line}` failed ({})\n{}{}",
        output.status,
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_found_in_blocks_comments_and_sentences() {
        let readme = "Try `onigokko play a.glb` with `grab = true`.\n\
            ```sh\n# First:\nonigokko new a.toml  # then `onigokko a.toml`\nls\n```\n\
            ```toml\nsay = '`cargo run`'\n```\n`cargo run --bin it`";
        let expected = [
            vec!["onigokko play a.glb"],
            vec!["onigokko new a.toml", "onigokko a.toml", "ls"],
            vec!["cargo run --bin it"],
        ];
        assert_eq!(commands_by_block(readme), expected);
    }
}

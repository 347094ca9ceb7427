//! `replay --to-script`: writes the script, and the files that it needs beside it.

use std::path::Path;

use onigokko_document::printable;
use onigokko_replay::script::ScriptWriter;

use super::own_files::OwnFiles;
use crate::assets::OpenRecording;
use crate::failure::{Failure, Result};
use crate::options::Replay;
use crate::output::{self, is_standard_output};
use crate::runtime::run::Run;

/// Refuses an existing output file before the run is played, because playing may take a long time.
pub fn check_output(options: &Replay) -> Result<()> {
    match &options.to_script {
        Some(path) if !is_standard_output(path) && path.exists() => Err(Failure::Input(format!(
            "{} already exists; choose another name",
            printable(path.display())
        ))),
        _ => Ok(()),
    }
}

/// Writes the script for `run`, which has just been played from `recording` and observed by
/// `writer`.
///
/// Two kinds of file may be written beside the script at `path`: a copy of each scene whose own
/// file was not found, and a recording that leads up to the script's first tick.
pub fn write(
    path: &Path,
    writer: &ScriptWriter,
    run: &Run,
    recording: &mut OpenRecording,
    recording_path: &Path,
) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_to_a_file = !is_standard_output(path);
    let mut files = Vec::new();

    let search = run.models.clone().also_in(folder);
    let own_files = OwnFiles { app: run.app, search: &search, script_folder: folder };
    let mut choices = own_files.choose(writer.scenes());
    // A copied scene goes into a file of its own, unless the script goes to standard output.
    for choice in &mut choices {
        if is_to_a_file && let Some(text) = choice.text.take() {
            choice.scene = format!("{stem}.scene{}.toml", files.len() + 1);
            files.push((folder.join(&choice.scene), text.into_bytes()));
        }
    }

    // A script that starts in mid-run needs a recording that leads up to its first tick.
    let lead_in = if writer.first_tick() == 0 {
        None
    } else if is_to_a_file {
        let name = format!("{stem}.start.onirec");
        files.push((folder.join(&name), recording.lead_in(writer.first_tick())?));
        Some(name)
    } else {
        Some(recording_path.to_string_lossy().into_owned())
    };

    let text = writer.finish(&run.sim, &choices, lead_in.as_deref()).map_err(|cause| {
        Failure::Input(format!("cannot write {}: {cause}", printable(path.display())))
    })?;
    files.push((path.to_owned(), text.into_bytes()));
    output::create_all(&files)?;
    if is_to_a_file {
        for (path, _) in &files {
            tracing::info!("wrote {}", printable(path.display()));
        }
    }
    Ok(())
}

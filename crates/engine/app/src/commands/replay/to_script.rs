//! `replay --to-script`: writes the script, and the files that it needs beside it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use onigokko_document::printable;
use onigokko_replay::script::{SceneChoice, ScriptWriter};
use onigokko_world::Scene;

use super::own_files::OwnFiles;
use crate::assets::OpenRecording;
use crate::failure::{Failure, Result};
use crate::options::Replay;
use crate::output::{self, is_standard_output};
use crate::runtime::run::Run;

/// Refuses an existing output file before the run is played, because playing may take a long time.
pub fn check_output(options: &Replay) -> Result<()> {
    match options.written_script() {
        Some(path) if !is_standard_output(path) && path.exists() => Err(Failure::Input(format!(
            "{} already exists; choose another name",
            printable(path.display())
        ))),
        _ => Ok(()),
    }
}

/// The files that a generated script needs beside it, and how it refers to its scenes.
pub struct Companions<'a> {
    script_path: &'a Path,
    files: Vec<(PathBuf, Vec<u8>)>,
}

impl<'a> Companions<'a> {
    pub fn new(script_path: &'a Path) -> Self {
        Self { script_path, files: Vec::new() }
    }

    fn folder(&self) -> &'a Path {
        self.script_path.parent().unwrap_or(self.script_path)
    }

    /// Adds a file whose name is the script's stem followed by `suffix`, and returns that name.
    fn add(&mut self, suffix: &str, bytes: Vec<u8>) -> String {
        let stem = self.script_path.file_stem().unwrap_or_default().to_string_lossy();
        let name = format!("{stem}{suffix}");
        self.files.push((self.folder().join(&name), bytes));
        name
    }

    /// Decides how the script refers to each of `scenes`, and returns those choices with the scenes
    /// that they load. A scene whose own file is not found is copied to a file beside the script.
    pub fn choose_scenes(
        &mut self,
        run: &Run,
        scenes: &[Arc<Scene>],
    ) -> Vec<(SceneChoice, Result<Arc<Scene>>)> {
        let script_folder = self.folder();
        let search = run.models.clone().also_in(script_folder);
        let mut chosen = OwnFiles { app: run.app, search: &search, script_folder }.choose(scenes);
        // A script that goes to standard output has no folder, so it holds the copy itself.
        for (choice, _) in &mut chosen {
            if !is_standard_output(self.script_path)
                && let Some(text) = choice.text.take()
            {
                let suffix = format!(".scene{}.toml", self.files.len() + 1);
                choice.scene = self.add(&suffix, text.into_bytes());
            }
        }
        chosen
    }

    /// Names a recording that leads up to `first_tick`, or returns `None` if that is the run's very
    /// beginning.
    pub fn lead_in(
        &mut self,
        first_tick: u64,
        recording: &mut OpenRecording,
        recording_path: &Path,
    ) -> Result<Option<String>> {
        Ok(if first_tick == 0 {
            None
        } else if is_standard_output(self.script_path) {
            Some(recording_path.to_string_lossy().into_owned())
        } else {
            Some(self.add(".start.onirec", recording.lead_in(first_tick)?))
        })
    }

    /// Writes the script, with this `text`, and the files beside it.
    pub fn write_with(mut self, text: String) -> Result<()> {
        self.files.push((self.script_path.to_owned(), text.into_bytes()));
        output::create_all(&self.files)?;
        if !is_standard_output(self.script_path) {
            for (path, _) in &self.files {
                tracing::info!("wrote {}", printable(path.display()));
            }
        }
        Ok(())
    }
}

/// Writes the script for `run`, which has just been played from `recording` and observed by
/// `writer`.
pub fn write(
    path: &Path,
    writer: &ScriptWriter,
    run: &Run,
    recording: &mut OpenRecording,
    recording_path: &Path,
) -> Result<()> {
    let mut companions = Companions::new(path);
    let chosen = companions.choose_scenes(run, writer.scenes());
    let choices = Vec::from_iter(chosen.into_iter().map(|(choice, _)| choice));
    let lead_in = companions.lead_in(writer.first_tick(), recording, recording_path)?;
    let text = writer.finish(&run.sim, &choices, lead_in.as_deref()).map_err(|cause| {
        Failure::Input(format!("cannot write {}: {cause}", printable(path.display())))
    })?;
    companions.write_with(text)
}

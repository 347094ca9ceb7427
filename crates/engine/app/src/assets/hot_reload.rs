//! Hot reload: loads the scene again, off the frame thread, whenever one of its files is saved.

use std::path::{self, Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use notify::{EventKind, RecursiveMode, Watcher};

use crate::assets::SceneSource;
use crate::assets::loaded::LoadedScene;
use crate::failure::Result;

/// Editors save in several steps; a load waits until the files have been still this long.
const SETTLE: Duration = Duration::from_millis(120);

/// Gives the outcome of each reload. `files` are those that the first load read.
pub fn watch(source: SceneSource, files: Vec<PathBuf>) -> Receiver<Result<LoadedScene>> {
    let (sender, reloads) = mpsc::channel();
    if !files.is_empty()
        && let Err(error) = start(source, files, sender)
    {
        tracing::warn!("saving the scene will not reload it: {error}");
    }
    reloads
}

fn start(
    source: SceneSource,
    files: Vec<PathBuf>,
    reloads: Sender<Result<LoadedScene>>,
) -> notify::Result<()> {
    let (sender, changes) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let written = event.into_iter().filter(|event| !matches!(event.kind, EventKind::Access(_)));
        written.flat_map(|event| event.paths).try_for_each(|path| sender.send(path)).ok();
    })?;
    let mut watched = follow(&mut watcher, &files);
    thread::Builder::new().name("reload".into()).spawn(move || {
        while changes.iter().any(|path| watched.contains(&path)) {
            // Other files in the folder, such as a trace, may never be still.
            while {
                thread::sleep(SETTLE);
                changes.try_iter().filter(|path| watched.contains(path)).count() > 0
            } {}
            let mut files = Vec::new();
            let outcome = source.load(&mut files).inspect(LoadedScene::prepare);
            watched.extend(
                follow(&mut watcher, &files)
                    .into_iter()
                    .filter(|file| !watched.contains(file))
                    .collect::<Vec<_>>(),
            );
            if reloads.send(outcome).is_err() {
                break;
            }
        }
    })?;
    Ok(())
}

/// Watches the files' folders, since many editors save by replacing the file. Gives the paths that
/// events will have.
fn follow(watcher: &mut impl Watcher, files: &[PathBuf]) -> Vec<PathBuf> {
    let mut real = |file: &Path| {
        let file = file.canonicalize().or_else(|_| path::absolute(file)).ok()?;
        let folder = file.parent()?.canonicalize().ok()?;
        watcher
            .watch(&folder, RecursiveMode::NonRecursive)
            .inspect_err(|error| tracing::warn!("cannot watch {}: {error}", folder.display()))
            .ok()?;
        Some(folder.join(file.file_name()?))
    };
    files.iter().filter_map(|file| real(file)).collect()
}

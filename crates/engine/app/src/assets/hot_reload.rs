//! Hot reload: loads the scene again, off the frame thread, whenever one of its files is saved.

use std::path::{self, Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use notify::{EventKind, RecursiveMode, Watcher};

use crate::assets::SceneSource;
use crate::assets::loaded::LoadedScene;
use crate::failure::Result;

/// Editors save in several steps, so a reload waits until the files have not changed for this long.
const QUIET_PERIOD: Duration = Duration::from_millis(120);

/// Watches `files`, and loads the scene from `source` again whenever one of them is saved. The
/// returned channel delivers each reloaded scene, or its error.
///
/// If watching cannot start, a warning is logged and the channel stays empty.
pub fn watch(source: SceneSource, files: Vec<PathBuf>) -> Receiver<Result<LoadedScene>> {
    let (sender, reloads) = mpsc::channel();
    if !files.is_empty()
        && let Err(error) = start(source, files, sender)
    {
        tracing::warn!("saving the scene will not reload it: {error}");
    }
    reloads
}

/// Starts watching `files`, and starts a thread that reloads the scene from `source` whenever one
/// of them changes. The thread sends each reloaded scene, or its error, to `reloads`. It ends when
/// nobody receives from that channel any more.
fn start(
    source: SceneSource,
    files: Vec<PathBuf>,
    reloads: Sender<Result<LoadedScene>>,
) -> notify::Result<()> {
    let (sender, changes) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        if let Ok(event) = event
            && !matches!(event.kind, EventKind::Access(_))
        {
            for path in event.paths {
                sender.send(path).ok();
            }
        }
    })?;
    let mut watched = watch_folders(&mut watcher, &files);

    thread::Builder::new().name("reload".into()).spawn(move || {
        // This blocks until one of the watched files changes.
        while changes.iter().any(|path| watched.contains(&path)) {
            wait_until_quiet(&changes, &watched);
            let mut files = Vec::new();
            let outcome = source.load(&mut files).inspect(LoadedScene::prepare);

            // The edited scene may use more files.
            let mut new_files = watch_folders(&mut watcher, &files);
            new_files.retain(|file| !watched.contains(file));
            watched.extend(new_files);

            if reloads.send(outcome).is_err() {
                break;
            }
        }
    })?;
    Ok(())
}

/// Consumes change events until none of the `watched` files has changed for [`QUIET_PERIOD`]. Other
/// files in the same folders are ignored, because one such as a trace may never stop changing.
fn wait_until_quiet(changes: &Receiver<PathBuf>, watched: &[PathBuf]) {
    loop {
        thread::sleep(QUIET_PERIOD);
        // Counting drains the whole queue, which `any` would not.
        let change_count = changes.try_iter().filter(|path| watched.contains(path)).count();
        if change_count == 0 {
            return;
        }
    }
}

/// Watches the files' folders, because many editors save by replacing the file. Returns the files'
/// paths as change events will report them.
fn watch_folders(watcher: &mut impl Watcher, files: &[PathBuf]) -> Vec<PathBuf> {
    let mut watch_folder_of = |file: &Path| {
        let file = file.canonicalize().or_else(|_| path::absolute(file)).ok()?;
        let folder = file.parent()?.canonicalize().ok()?;
        watcher
            .watch(&folder, RecursiveMode::NonRecursive)
            .inspect_err(|error| tracing::warn!("cannot watch {}: {error}", folder.display()))
            .ok()?;
        Some(folder.join(file.file_name()?))
    };
    files.iter().filter_map(|file| watch_folder_of(file)).collect()
}

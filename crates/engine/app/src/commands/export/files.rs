//! Copies a scene and every file that it uses.
//!
//! The files keep their places relative to each other, so the relative paths in scenes and models
//! still hold. Only absolute paths are rewritten.

use std::path::{self, Component, Path, PathBuf};
use std::{fs, io};

use onigokko_document::printable;
use toml_edit::visit_mut::VisitMut;
use toml_edit::{DocumentMut, Formatted};

use crate::app::App;
use crate::assets::SceneSource;
use crate::failure::{Failure, Result};

/// The name of the copy of a built-in scene.
const BUILT_IN_COPY: &str = "scene.toml";

/// Copies the scene of `source`, which uses `used_files`, into `folder`. Returns the path of the scene
/// from there.
pub fn copy_scene(
    app: &'static App,
    source: &SceneSource,
    used_files: &[PathBuf],
    folder: &Path,
) -> Result<String> {
    let failed = |error| Failure::writing(folder, error);
    fs::create_dir_all(folder).map_err(failed)?;
    let Some(scene_file) = &source.file else {
        fs::write(folder.join(BUILT_IN_COPY), source.text()?).map_err(failed)?;
        return Ok(BUILT_IN_COPY.into());
    };

    // The loader also lists the places where it looked for a file in vain.
    let originals = Vec::from_iter(used_files.iter().filter(|file| file.is_file()));
    let layout = Layout::of(&originals).map_err(failed)?;
    for original in originals {
        layout.copy(original, folder).map_err(|error| Failure::writing(original, error))?;
    }

    let scene = layout.place_of(scene_file).map_err(failed)?;
    let scene = with_forward_slashes(&scene);
    check_it_stands_alone(app, &scene, folder)?;
    Ok(scene)
}

/// Loads the copy, and fails if it still uses a file outside `folder`.
fn check_it_stands_alone(app: &'static App, scene: &str, folder: &Path) -> Result<()> {
    let mut used_files = Vec::new();
    SceneSource::new(app, &format!("./{scene}"), folder, &[]).load(&mut used_files)?;
    let is_outside = |file: &&PathBuf| {
        file.is_file()
            && normalised(file)
                .is_ok_and(|file| !file.starts_with(normalised(folder).unwrap_or_default()))
    };
    match used_files.iter().find(is_outside) {
        Some(file) => Err(Failure::Input(format!(
            "{} would not go with the export\n  help: name it by a relative path",
            printable(file.display())
        ))),
        None => Ok(()),
    }
}

/// Where the files go.
struct Layout {
    /// The deepest folder that holds all of them.
    root: PathBuf,
    files: Vec<PathBuf>,
}

impl Layout {
    fn of(originals: &[&PathBuf]) -> io::Result<Self> {
        let files =
            originals.iter().map(|file| normalised(file)).collect::<io::Result<Vec<_>>>()?;
        let mut root = files.first().cloned().unwrap_or_default();
        root.pop();
        while !files.iter().all(|file| file.starts_with(&root)) && root.pop() {}
        Ok(Self { root, files })
    }

    /// The path of the copy of `file`, from the folder of copies.
    fn place_of(&self, file: &Path) -> io::Result<PathBuf> {
        let file = normalised(file)?;
        // On Windows, files on different drives have no folder in common.
        let relative = file.strip_prefix(&self.root).unwrap_or(&file);
        Ok(relative.components().filter(|part| matches!(part, Component::Normal(_))).collect())
    }

    fn copy(&self, original: &Path, folder: &Path) -> io::Result<()> {
        let place = self.place_of(original)?;
        let copy = folder.join(&place);
        fs::create_dir_all(copy.parent().unwrap_or(folder))?;
        let bytes = fs::read(original)?;
        let relocated = self.with_relative_paths(&bytes, place.parent().unwrap_or(Path::new("")));
        fs::write(copy, relocated.map_or(bytes, String::into_bytes))
    }

    /// If `bytes` is a scene that names one of the files by an absolute path, its text with those paths
    /// made relative to `own_folder`.
    fn with_relative_paths(&self, bytes: &[u8], own_folder: &Path) -> Option<String> {
        if bytes.len() > onigokko_world::scene::MAX_BYTES {
            return None;
        }
        let mut document: DocumentMut = onigokko_document::text("", bytes).ok()?.parse().ok()?;
        let mut relocator = Relocator { layout: self, own_folder, has_changed: false };
        relocator.visit_document_mut(&mut document);
        relocator.has_changed.then(|| document.to_string())
    }
}

struct Relocator<'a> {
    layout: &'a Layout,
    own_folder: &'a Path,
    has_changed: bool,
}

impl VisitMut for Relocator<'_> {
    fn visit_string_mut(&mut self, text: &mut Formatted<String>) {
        let path = Path::new(text.value());
        if path.is_absolute()
            && normalised(path).is_ok_and(|file| self.layout.files.contains(&file))
            && let Ok(place) = self.layout.place_of(path)
            && let Some(relative) = pathdiff::diff_paths(place, self.own_folder)
        {
            *text = Formatted::new(format!("./{}", with_forward_slashes(&relative)));
            self.has_changed = true;
        }
    }
}

fn with_forward_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
}

/// The absolute form of `path`, with each `..` resolved as written. Links are not followed, since the
/// copies are plain files.
fn normalised(path: &Path) -> io::Result<PathBuf> {
    let mut result = PathBuf::new();
    for part in path::absolute(path)?.components() {
        if part == Component::ParentDir {
            result.pop();
        } else {
            result.push(part);
        }
    }
    Ok(result)
}

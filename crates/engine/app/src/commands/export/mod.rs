//! The command `export`, which writes a folder that plays one scene alone.
//!
//! It copies the running program, so it needs no compiler. See `exported.rs` for how the copy knows.

mod files;
mod icon;
mod licences;

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{self, Path};

use onigokko_document::printable;

use crate::app::App;
use crate::assets::SceneSource;
use crate::exported::{DATA_FOLDER, Exported, ICON_FILE, MANIFEST_FILE, Manifest, VERSION};
use crate::failure::{Failure, Result};
use crate::options::Export;

/// OpenXR allows 127 bytes for an application's name.
const LONGEST_NAME_BYTES: usize = 120;
/// The folder in the data folder that has the scene and its files.
const SCENE_FOLDER: &str = "scene";

pub fn run(app: &'static App, options: &Export) -> Result<()> {
    let name = options.name.trim();
    let program = program_name(name, app)?;
    let source = SceneSource::new(app, &options.scene, Path::new(""), &[]);
    let mut used_files = Vec::new();
    let scene = source.load(&mut used_files)?.scene;
    let icon = icon::read_or_draw(options.icon.as_deref(), name)?;

    // The folder is built beside its place and then moved there, so that a failure leaves nothing.
    let out =
        path::absolute(&options.out).map_err(|error| Failure::writing(&options.out, error))?;
    let earlier = earlier_export(&out, &used_files)?;
    let failed = |error| Failure::writing(&out, error);
    let parent = out.parent().unwrap_or(&out);
    fs::create_dir_all(parent).map_err(failed)?;
    let draft = tempfile::Builder::new().prefix(".export").tempdir_in(parent).map_err(failed)?;
    let data = draft.path().join(DATA_FOLDER);

    let scene_file = files::copy_scene(app, &source, &used_files, &data.join(SCENE_FOLDER))?;
    let manifest = Manifest {
        version: VERSION,
        name: name.to_owned(),
        program: program.clone(),
        scene: format!("{SCENE_FOLDER}/{scene_file}"),
        has_game_controls: (app.uses_game_controls)(&scene),
    };
    let json = serde_json::to_vec_pretty(&manifest).expect("a manifest is plain data");
    fs::write(data.join(MANIFEST_FILE), json).map_err(failed)?;
    icon.save(data.join(ICON_FILE)).map_err(|error| failed(std::io::Error::other(error)))?;
    licences::write(app, &data.join("licences")).map_err(failed)?;

    let program_file = format!("{program}{EXE_SUFFIX}");
    let copy = draft.path().join(&program_file);
    std::env::current_exe().and_then(|original| fs::copy(original, &copy)).map_err(failed)?;
    if cfg!(windows) {
        icon::brand_windows_program(&copy, &icon, name).map_err(failed)?;
    }

    move_into_place(draft.path(), &out, &program_file, earlier).map_err(failed)?;
    if manifest.has_game_controls {
        tracing::info!("the scene uses the game's own controls, so the export's menus show them");
    }
    tracing::info!("wrote {}", printable(options.out.join(program_file).display()));
    Ok(())
}

/// The program's name, which is `name` in lower case. It must be a file's name on every system.
fn program_name(name: &str, app: &App) -> Result<String> {
    const RESERVED_ON_WINDOWS: [&str; 4] = ["con", "prn", "aux", "nul"];
    let program = name.to_lowercase();
    let is_forbidden = |letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
    let cause = if name.is_empty() || name.len() > LONGEST_NAME_BYTES {
        format!("it must have 1 to {LONGEST_NAME_BYTES} bytes")
    } else if name.contains(is_forbidden) || name.starts_with('.') || name.ends_with('.') {
        r#"a file's name cannot start or end with a dot, or have any of / \ : * ? " < > |"#.into()
    } else if program == DATA_FOLDER || RESERVED_ON_WINDOWS.contains(&program.as_str()) {
        "that name is reserved".into()
    } else if program == app.id() {
        "the export would share this program's settings".into()
    } else {
        return Ok(program);
    };
    Err(Failure::Input(format!("--name `{}`: {cause}", printable(name))))
}

/// The export that is in `out` already, if there is one. Fails if `out` has anything else, or if
/// replacing that export would delete one of the `used_files`.
fn earlier_export(out: &Path, used_files: &[path::PathBuf]) -> Result<Option<Exported>> {
    let refuse = |cause: &str| {
        let out = printable(out.display());
        Failure::Input(format!("{out} {cause}\n  help: choose another folder for `--out`"))
    };
    let Some(earlier) = Exported::in_folder(out)? else {
        let is_empty = fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_none());
        return if is_empty || !out.exists() { Ok(None) } else { Err(refuse("is not empty")) };
    };

    let data =
        out.join(DATA_FOLDER).canonicalize().map_err(|error| Failure::writing(out, error))?;
    let is_inside =
        |file: &path::PathBuf| file.canonicalize().is_ok_and(|file| file.starts_with(&data));
    if used_files.iter().any(is_inside) {
        return Err(refuse("holds a file that the scene uses"));
    }
    Ok(Some(earlier))
}

/// Moves the program and its data from `draft` to `out`. They replace those of an `earlier` export, and
/// anything else in `out` is left alone.
fn move_into_place(
    draft: &Path,
    out: &Path,
    program_file: &str,
    earlier: Option<Exported>,
) -> std::io::Result<()> {
    fs::create_dir_all(out)?;
    if let Some(earlier) = earlier {
        // The old files go into the draft, and are deleted with it.
        let old_program = format!("{}{EXE_SUFFIX}", earlier.manifest.program);
        if let Some(file) =
            Path::new(&old_program).file_name().filter(|file| out.join(file).is_file())
        {
            fs::rename(out.join(file), draft.join(".old-program"))?;
        }
        fs::rename(out.join(DATA_FOLDER), draft.join(".old-data"))?;
    }
    fs::rename(draft.join(DATA_FOLDER), out.join(DATA_FOLDER))?;
    fs::rename(draft.join(program_file), out.join(program_file))
}
